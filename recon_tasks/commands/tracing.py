"""The questions that follow edges. Internal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from recon_tasks.commands import Names, Request, names
from recon_tasks.engine.engine import Engine
from recon_tasks.errors import NothingAsked
from recon_tasks.store.graph.view import Graph

if TYPE_CHECKING:
    from recon_tasks.query.trace.chains import Chain
    from recon_tasks.query.trace.edits import Origins
    from recon_tasks.query.trace.impact import Impact
    from recon_tasks.query.trace.neighbours import Neighbours

Direction = Literal["callers", "callees", "dependents", "deps"]

_CALLABLE = ("function", "method", "class")


class NeighboursRequest(Request["Neighbours"]):
    target: str
    direction: Direction = "callers"
    depth: int = 1
    kind: Names = ()
    possible: bool = False
    limit: int = 0

    LISTED = 50  # the limit where the answer is text

    def answer(self, engine: Engine) -> Neighbours:
        from recon_tasks.query.find.targets import resolve
        from recon_tasks.query.trace.hops import CALLING
        from recon_tasks.query.trace.neighbours import WALKS, neighbours

        walk = WALKS[self.direction]
        prefer = _CALLABLE if walk.kinds == CALLING else ()
        with engine.graph() as graph:
            return neighbours(
                graph,
                resolve(graph, engine.root, self.target, prefer=prefer),
                walk,
                depth=self.depth,
                kinds=names(self.kind),
                possible=self.possible,
                limit=self.limit or None,
            )


class PathRequest(Request["Chain"]):
    source: str
    target: str
    kind: Names = ()
    possible: bool = False

    def answer(self, engine: Engine) -> Chain:
        from recon_tasks.query.find.targets import resolve
        from recon_tasks.query.trace.chains import chain

        with engine.graph() as graph:
            start, end = (resolve(graph, engine.root, it) for it in (self.source, self.target))
            return chain(graph, start, end, names(self.kind), self.possible)


class ImpactRequest(Request["Impact"]):
    targets: Sequence[str] = ()
    since: str | None = None
    depth: int = 0
    possible: bool = False
    limit: int = 0

    LISTED = 15

    def check(self) -> None:
        if not self.targets and self.since is None:
            raise NothingAsked
        super().check()

    def answer(self, engine: Engine) -> Impact:
        from recon_tasks.query.trace.edits import Origins, origins

        root = engine.root
        if self.since is None:
            with engine.graph() as graph:
                return self._impact(graph, root, Origins(()))
        from recon_tasks.sources import hunks, revision

        commit = revision.resolve(root, self.since)
        with engine.graph_at(commit) as old, engine.graph() as new:
            edits = hunks.edits_since(root, commit, new.paths_below(""))
            return self._impact(new, root, origins(old, new, root, edits, possible=self.possible))

    def _impact(self, graph: Graph, root: str, edited: Origins) -> Impact:
        from recon_tasks.query.find.targets import resolve_all
        from recon_tasks.query.trace.impact import impact
        from recon_tasks.query.trace.reach import steps_at

        nodes = [node for it in self.targets for node in resolve_all(graph, root, it)]
        edited = edited._replace(steps=[*steps_at(graph, nodes), *edited.steps])
        depth, limit = self.depth or None, self.limit or None
        return impact(graph, edited, depth=depth, possible=self.possible, limit=limit)
