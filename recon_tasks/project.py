"""The Python API: build, then ask. Internal: import `Project` from `recon_tasks`.

It holds no logic: each question is a request of `commands/`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from recon_tasks.commands import Names
from recon_tasks.commands.describing import (
    DiffRequest,
    OverviewRequest,
    UnusedRequest,
    WorkflowsRequest,
)
from recon_tasks.commands.finding import (
    ContextRequest,
    EndpointsRequest,
    EntitiesRequest,
    SearchRequest,
    ShowRequest,
)
from recon_tasks.commands.rules import RulesRequest
from recon_tasks.commands.tracing import Direction, ImpactRequest, NeighboursRequest, PathRequest
from recon_tasks.commands.views import DrawRequest, ExportRequest, Page, ViewRequest
from recon_tasks.config import HOME, Layout, find_root
from recon_tasks.engine.engine import Engine
from recon_tasks.errors import ReconError
from recon_tasks.workspace.guards import Progress

if TYPE_CHECKING:
    from threading import Event

    from recon_tasks.engine.check import CheckReport
    from recon_tasks.engine.clean import CleanReport
    from recon_tasks.engine.explain import Explanation
    from recon_tasks.engine.report import BuildReport
    from recon_tasks.engine.setup import InitReport
    from recon_tasks.engine.status import Manifest, Status
    from recon_tasks.knowledge.architecture import Architecture
    from recon_tasks.query.diff.results import Diff
    from recon_tasks.query.export import Export
    from recon_tasks.query.find.context import Context
    from recon_tasks.query.find.listings import Listing
    from recon_tasks.query.find.search import SearchResults
    from recon_tasks.query.find.show import NodeReport
    from recon_tasks.query.find.workflows import Workflows
    from recon_tasks.query.rules.breaches import RulesReport
    from recon_tasks.query.trace.chains import Chain
    from recon_tasks.query.trace.impact import Impact
    from recon_tasks.query.trace.neighbours import Neighbours
    from recon_tasks.query.unused.sweep import Unused


class Project:
    """A repository and its graph. Each method gives what its command prints with `--json`.

    `root` defaults to the nearest folder upward that has `.ste/` or is a git work tree's top.
    Each question first brings the store up to date, unless `refresh` is false. `progress` is
    called with a stage's name, the items done and the items in all. With `keep_open` it listens
    for changes between calls, so that each costs only what changed.

    A *target* is an id, a path, `path:line`, a route, a dotted name or a bare name. One that names
    nothing raises `TargetNotFound`, and one that names several nodes `AmbiguousTarget`. A `limit`
    or `depth` of 0 means none. Where a filter is a string, a list of strings does too.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        refresh: bool = True,
        progress: Progress | None = None,
        keep_open: bool = True,
    ) -> None:
        layout = Layout.of(find_root(root))
        self._engine = Engine(layout, progress, refreshes=refresh, keep_open=keep_open)

    def close(self) -> None:
        """Stop listening for changes, as dropping the object does. It can still be used."""
        self._engine.close()

    @property
    def root(self) -> str:
        return self._engine.root

    def __repr__(self) -> str:
        return f"Project({self.root!r})"

    def build(self, *, full: bool = False, jobs: int | None = None) -> BuildReport:
        """Bring `.ste/state/` up to date. With `full`, trust nothing from earlier builds."""
        return self._engine.build(full=full, jobs=jobs)

    def clean(self, *, dry_run: bool = False) -> CleanReport:
        """Remove everything that recon generated."""
        from recon_tasks.engine.clean import clean

        return clean(self._engine.layout, dry_run=dry_run, progress=self._engine.progress)

    def init(self, *, agents: str | Iterable[str] = (), write: bool = False) -> InitReport:
        """Write a `dodo.py`, and have git ignore what doit leaves. Nothing is overwritten.

        With `agents`, give those coding agents' settings instead, and with `write` add them.
        """
        from recon_tasks.engine.agents import init_agents
        from recon_tasks.engine.setup import init

        if (names := [agents] if isinstance(agents, str) else list(agents)) or write:
            return init_agents(self._engine.layout, names, write=write)
        return init(self._engine.layout)

    def status(self) -> Status:
        """Whether `.ste/state/` is current, and what changed. It writes nothing."""
        from recon_tasks.engine.status import status

        return status(self._engine.layout)

    def explain(self, path: str | None = None) -> Explanation:
        """What the last build that did anything redid, and why; with `path`, for that alone."""
        from recon_tasks.engine.explain import explain

        return explain(self._engine.layout, path)

    def check(self, *, jobs: int | None = None, commit: str | None = None) -> CheckReport:
        """Compare `.ste/state/` with a first build. It needs no cache and changes nothing.

        With `commit`, the sources and slices are that revision's, and not the work tree's.
        """
        from tempfile import TemporaryDirectory

        from recon_tasks.engine.check import compare_state

        with TemporaryDirectory(prefix="recon-") as folder:
            root = self.root
            if commit is not None:
                from recon_tasks.engine.commits import unpack

                root = unpack(root, commit, folder)
            first = Layout(root, os.path.join(folder, HOME))
            Engine(first, self._engine.progress).build(jobs=jobs)
            return compare_state(Layout.of(root), first)

    def manifest(self) -> Manifest:
        """doit's record: each source as it was when it was last extracted."""
        from recon_tasks.engine.status import manifest

        return manifest(self._engine.layout)

    def watch(
        self,
        *,
        stop: Event | None = None,
        on_error: Callable[[ReconError], object] | None = None,
    ) -> Iterator[BuildReport]:
        """Build now and after each change, until `stop` is set. Yields each build's report.

        A build that fails raises, unless `on_error` takes the error: then the watch goes on.
        """
        from recon_tasks.engine.watch import watch

        return watch(self._engine, stop, on_error)

    def search(
        self,
        query: str,
        *,
        kind: Names = (),
        path: Names = (),
        tag: Names = (),
        limit: int = SearchRequest.limit,
    ) -> SearchResults:
        """The nodes whose names, signatures or docs fit `query` best."""
        request = SearchRequest(query=query, kind=kind, path=path, tag=tag, limit=limit)
        return request.answer(self._engine)

    def show(self, target: str) -> NodeReport:
        """A definition or a file: its source, its outline and its neighbours."""
        return ShowRequest(target=target).answer(self._engine)

    def context(
        self, task: str, *, budget: int = ContextRequest.budget, path: Names = ()
    ) -> Context:
        """The definitions that matter most to `task`, in about `budget` tokens at most."""
        return ContextRequest(task=task, budget=budget, path=path).answer(self._engine)

    def callers(
        self,
        target: str,
        *,
        depth: int = NeighboursRequest.depth,
        kind: Names = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What calls `target`. With `possible`, also list the unresolved calls of its name."""
        return self._neighbours("callers", target, depth, kind, possible, limit)

    def callees(
        self,
        target: str,
        *,
        depth: int = NeighboursRequest.depth,
        kind: Names = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What `target` calls. With `possible`, also list its unresolved calls."""
        return self._neighbours("callees", target, depth, kind, possible, limit)

    def deps(
        self,
        target: str,
        *,
        depth: int = NeighboursRequest.depth,
        kind: Names = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What `target` depends on. `kind` names the edges to follow and the nodes to list."""
        return self._neighbours("deps", target, depth, kind, possible, limit)

    def dependents(
        self,
        target: str,
        *,
        depth: int = NeighboursRequest.depth,
        kind: Names = (),
        possible: bool = False,
        limit: int = 0,
    ) -> Neighbours:
        """What depends on `target`. With `kind="inherits"`, its subclasses."""
        return self._neighbours("dependents", target, depth, kind, possible, limit)

    def _neighbours(
        self, way: Direction, target: str, depth: int, kind: Names, possible: bool, limit: int
    ) -> Neighbours:
        request = NeighboursRequest(
            target=target, direction=way, depth=depth, kind=kind, possible=possible, limit=limit
        )
        return request.answer(self._engine)

    def path(self, source: str, target: str, *, kind: Names = (), possible: bool = False) -> Chain:
        """The shortest chain of edges from `source` to `target`, of calls if there is one.

        With `possible`, an unresolved call may lead to a method of its name.
        """
        request = PathRequest(source=source, target=target, kind=kind, possible=possible)
        return request.answer(self._engine)

    def impact(
        self,
        *targets: str,
        since: str | None = None,
        depth: int = ImpactRequest.depth,
        possible: bool = False,
        limit: int = 0,
    ) -> Impact:
        """What a change to `targets` reaches, and what the edits `since` a git revision do."""
        request = ImpactRequest(
            targets=targets, since=since, depth=depth, possible=possible, limit=limit
        )
        return request.answer(self._engine)

    def endpoints(self, text: str = "", *, method: str | None = None, limit: int = 0) -> Listing:
        """The HTTP endpoints whose path, handler or file holds `text`."""
        return EndpointsRequest(text=text, method=method, limit=limit).answer(self._engine)

    def entities(self, text: str = "", *, limit: int = 0) -> Listing:
        """The data models whose name, file or table holds `text`."""
        return EntitiesRequest(text=text, limit=limit).answer(self._engine)

    def workflows(
        self, target: str | None = None, *, depth: int | None = None, limit: int | None = None
    ) -> Workflows:
        """What runs from each entry point, or from those that `target` names.

        `target` is a workflow's id or name, a route, a file or folder, or any function. `depth`
        and `limit` replace the limits on nested calls and on steps that the slices have; 0
        means none.
        """
        return WorkflowsRequest(target=target, depth=depth, limit=limit).answer(self._engine)

    def overview(self) -> Architecture:
        """Packages, layers, cycles and entry points, and the languages that recon did not read."""
        return OverviewRequest().answer(self._engine)

    def diff(
        self, old: str = DiffRequest.old, new: str | None = None, *, review: bool = False
    ) -> Diff:
        """What changed in the graph from the revision `old` to `new`, or to the work tree.

        `old` may also be a range: `A..B`, or `A...B` to start from where B left A. A `review`
        adds the rules that the change breaks and, against the work tree, what it reaches.
        """
        return DiffRequest(old=old, new=new, review=review).answer(self._engine)

    def rules(self, *, accept: bool = False) -> RulesReport:
        """The breaches of the settings' rules. With `accept`, record them all as known."""
        return RulesRequest(accept=accept).answer(self._engine)

    def unused(self, *, limit: int = 0) -> Unused:
        """The files and definitions that nothing reaches, and apart those that only tests do."""
        return UnusedRequest(limit=limit).answer(self._engine)

    def export(
        self, target: str | None = None, *, depth: int | None = None, kind: Names = ()
    ) -> Export:
        """The whole graph, or what lies within `depth` edges of `target` and its members.

        `depth` is 1 unless given, and 0 for no limit. `kind` names the kinds of edge to keep.
        """
        return ExportRequest(target=target, depth=depth, kind=kind).answer(self._engine)

    def draw(
        self,
        target: str | None = None,
        *,
        format: str = DrawRequest.format,
        depth: int | None = None,
        kind: Names = (),
        level: str | None = None,
    ) -> str:
        """What `export` gives, as the text of a `dot` or `mermaid` drawing.

        `level` is what a box stands for: a `symbol`, a `module` or a `package`. By default it is
        the finest that a renderer can lay out.
        """
        request = DrawRequest(target=target, format=format, depth=depth, kind=kind, level=level)
        return request.answer(self._engine)

    def view(
        self,
        output: str | os.PathLike[str] | None = None,
        *,
        since: str | None = None,
        unused: bool = False,
    ) -> Page:
        """Write the graph as one HTML page, by default where git does not see it.

        The page marks what changed `since` a git revision, and what that reaches. Of a project
        with over 1,000 modules, it lists the `unused` code only on request.
        """
        return ViewRequest(output=output, since=since, unused=unused).answer(self._engine)
