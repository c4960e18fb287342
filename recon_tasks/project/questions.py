"""The methods of `Project` that ask about code. Internal.

A *target* is an id, a path, `path:line`, a route, a dotted name or a bare name. One that names
nothing raises `TargetNotFound`, and one that names several nodes `AmbiguousTarget`. A `limit` or
`depth` of 0 means none. Where a filter is a string, a list of strings does too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from recon_tasks.errors import ReconError, UsageError
from recon_tasks.project.arguments import Words, bound, words
from recon_tasks.project.base import Base

if TYPE_CHECKING:
    from threading import Event

    from recon_tasks.query.chains import Chain
    from recon_tasks.query.context import Context
    from recon_tasks.query.impact import Impact
    from recon_tasks.query.listings import Listing
    from recon_tasks.query.neighbours import Neighbours, Question
    from recon_tasks.query.search import SearchResults
    from recon_tasks.query.show import NodeReport
    from recon_tasks.stages.build import BuildReport

_CALLABLE = ("function", "method", "class")


class Questions(Base):
    def search(
        self, query: str, *, kind: Words = (), path: Words = (), tag: Words = (), limit: int = 10
    ) -> SearchResults:
        """The nodes whose names, signatures or docs fit `query` best."""
        from recon_tasks.query.search import filter_of, search

        only = filter_of(self.root, words(kind), words(path), words(tag))
        most = bound("limit", limit)
        with self._graph() as graph:
            return search(graph, query, only, most)

    def show(self, target: str) -> NodeReport:
        """A definition or a file: its source, its outline and its neighbours."""
        from recon_tasks.query.show import show
        from recon_tasks.query.targets import resolve

        with self._graph() as graph:
            return show(graph, self.root, resolve(graph, self.root, target))

    def context(self, task: str, *, budget: int = 4000, path: Words = ()) -> Context:
        """The definitions that matter most to `task`, in about `budget` tokens at most."""
        from recon_tasks.query.context import context
        from recon_tasks.query.search import filter_of

        only = filter_of(self.root, (), words(path), ())
        with self._graph() as graph:
            return context(graph, self.root, task, budget, only)

    def callers(
        self,
        target: str,
        *,
        depth: int = 1,
        kind: Words = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What calls `target`. With `possible`, also list the unresolved calls of its name."""
        from recon_tasks.query.neighbours import CALLERS

        return self._neighbours(CALLERS, target, depth, kind, possible, limit)

    def callees(
        self,
        target: str,
        *,
        depth: int = 1,
        kind: Words = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What `target` calls. With `possible`, also list its unresolved calls."""
        from recon_tasks.query.neighbours import CALLEES

        return self._neighbours(CALLEES, target, depth, kind, possible, limit)

    def deps(
        self,
        target: str,
        *,
        depth: int = 1,
        kind: Words = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What `target` depends on. `kind` names the edges to follow and the nodes to list."""
        from recon_tasks.query.neighbours import DEPS

        return self._neighbours(DEPS, target, depth, kind, possible, limit)

    def dependents(
        self,
        target: str,
        *,
        depth: int = 1,
        kind: Words = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What depends on `target`. With `kind="inherits"`, its subclasses."""
        from recon_tasks.query.neighbours import DEPENDENTS

        return self._neighbours(DEPENDENTS, target, depth, kind, possible, limit)

    def _neighbours(
        self, question: Question, target: str, depth: int, kind: Words, possible: bool, limit: int
    ) -> Neighbours:
        from recon_tasks.query.hops import CALLING
        from recon_tasks.query.neighbours import neighbours
        from recon_tasks.query.targets import resolve

        bound("depth", depth)
        most, prefer = bound("limit", limit), _CALLABLE if question.kinds == CALLING else ()
        with self._graph() as graph:
            node = resolve(graph, self.root, target, prefer=prefer)
            return neighbours(
                graph,
                node,
                question,
                depth=depth,
                kinds=words(kind),
                possible=possible,
                limit=most,
            )

    def path(self, source: str, target: str, *, kind: Words = (), possible: bool = False) -> Chain:
        """The shortest chain of edges from `source` to `target`, of calls if there is one.

        With `possible`, an unresolved call may lead to a method of its name.
        """
        from recon_tasks.query.chains import chain
        from recon_tasks.query.targets import resolve

        with self._graph() as graph:
            start, end = (resolve(graph, self.root, it) for it in (source, target))
            return chain(graph, start, end, words(kind), possible)

    def impact(
        self,
        *targets: str,
        since: str | None = None,
        depth: int = 0,
        possible: bool = False,
        limit: int = 0,
    ) -> Impact:
        """What a change to `targets` reaches, and what the edits `since` a git revision do."""
        from recon_tasks.query.edits import Origins, origins
        from recon_tasks.query.impact import impact
        from recon_tasks.query.reach import steps_at
        from recon_tasks.query.targets import resolve_all
        from recon_tasks.store.graph import Graph

        if not targets and since is None:
            raise UsageError("name what changes: give a target, or --since HEAD for your edits")
        deepest, most = bound("depth", depth), bound("limit", limit)

        def answer(graph: Graph, edited: Origins) -> Impact:
            nodes = [node for it in targets for node in resolve_all(graph, self.root, it)]
            edited = edited._replace(steps=[*steps_at(graph, nodes), *edited.steps])
            return impact(graph, edited, depth=deepest, possible=possible, limit=most)

        if since is None:
            with self._graph() as graph:
                return answer(graph, Origins(()))
        from recon_tasks.sources import hunks, revision

        commit = revision.resolve(self.root, since)
        with self._graph_at(commit) as old, self._graph() as new:
            edits = hunks.edits_since(self.root, commit)
            return answer(new, origins(old, new, self.root, edits, possible=possible))

    def endpoints(self, text: str = "", *, method: str | None = None, limit: int = 0) -> Listing:
        """The HTTP endpoints whose path, handler or file holds `text`."""
        from recon_tasks.query.listings import endpoints

        with self._graph() as graph:
            return endpoints(graph, text, method, bound("limit", limit))

    def entities(self, text: str = "", *, limit: int = 0) -> Listing:
        """The data models whose name, file or table holds `text`."""
        from recon_tasks.query.listings import entities

        with self._graph() as graph:
            return entities(graph, text, bound("limit", limit))

    def watch(
        self,
        *,
        stop: Event | None = None,
        on_error: Callable[[ReconError], object] | None = None,
    ) -> Iterator[BuildReport]:
        """Build now and after each change, until `stop` is set. Yields each build's report.

        A build that fails raises, unless `on_error` takes the error: then the watch goes on.
        """
        from recon_tasks.watch import watch

        return watch(self._layout, self._progress, stop, on_error)
