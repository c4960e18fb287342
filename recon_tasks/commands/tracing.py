"""The questions that follow edges. Internal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from recon_tasks.commands import Names, Request, names
from recon_tasks.engine.engine import Engine
from recon_tasks.errors import NothingAsked
from recon_tasks.model import Node
from recon_tasks.store.graph.view import Graph

if TYPE_CHECKING:
    from recon_tasks.query.trace.caveats import Caveat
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

    def is_short(self) -> bool:
        return self.depth == 1

    def answer(self, engine: Engine) -> Neighbours:
        from recon_tasks.query.find.targets import choose_all, folder_named, without_parameters
        from recon_tasks.query.trace.caveats import unread_users, without_calls
        from recon_tasks.query.trace.hops import CALLING
        from recon_tasks.query.trace.neighbours import WALKS, neighbours

        walk, root = WALKS[self.direction], engine.root
        prefer = _CALLABLE if walk.kinds == CALLING else ()
        with engine.graph() as graph:
            folder, modules = folder_named(graph, root, self.target)
            if modules:
                path = f"{folder or '.'}/"
                target = Node(path, "module", folder.rpartition("/")[2], path, path)
                caveats: tuple[Caveat, ...] = ()
            else:
                named, caveats = choose_all(graph, root, self.target, prefer=prefer)
                target, modules = named[0], named if len(named) > 1 else []
            answer = neighbours(
                graph,
                target,
                walk,
                depth=self.depth,
                kinds=names(self.kind),
                possible=self.possible,
                limit=self.limit or None,
                folder=modules,
            )
        if len(modules) > 1 and target.kind != "module":  # it stands for all overloads
            answer = answer._replace(
                target=answer.target._replace(id=without_parameters(target.id))
            )
        if walk.backwards:
            caveats += unread_users(root, engine.unread_files, modules or [target])
        else:
            caveats += without_calls(modules or [target])
        return answer._replace(caveats=answer.caveats + caveats)


class PathRequest(Request["Chain"]):
    source: str
    target: str
    kind: Names = ()
    possible: bool = False

    def answer(self, engine: Engine) -> Chain:
        from recon_tasks.query.find.targets import choose
        from recon_tasks.query.trace.caveats import without_calls
        from recon_tasks.query.trace.chains import chain

        with engine.graph() as graph:
            start, first = choose(graph, engine.root, self.source)
            end, second = choose(graph, engine.root, self.target)
            answer = chain(graph, start, end, names(self.kind), self.possible)
        return answer._replace(caveats=first + second + without_calls([start, end]))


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
                return self._impact(engine, graph, Origins(()))
        from recon_tasks.sources import hunks, revision

        commit = revision.resolve(root, self.since)
        with engine.graph_at(commit) as old, engine.graph() as new:
            edits = hunks.edits_since(root, commit, new.paths_below(""))
            return self._impact(engine, new, origins(old, new, root, edits, possible=self.possible))

    def _impact(self, engine: Engine, graph: Graph, edited: Origins) -> Impact:
        from recon_tasks.query.find.targets import choose_all, folder_named
        from recon_tasks.query.trace.impact import impact
        from recon_tasks.query.trace.reach import steps_at

        root, nodes = engine.root, []
        caveats: list[Caveat] = []
        for target in self.targets:
            if modules := folder_named(graph, root, target)[1]:
                nodes += modules
            else:
                named, namesakes = choose_all(graph, root, target)
                nodes += named
                caveats += namesakes
        answer = impact(
            graph,
            root,
            engine.unread_files,
            edited._replace(steps=[*steps_at(graph, nodes), *edited.steps]),
            depth=self.depth or None,
            possible=self.possible,
            limit=self.limit or None,
        )
        return answer._replace(caveats=(*caveats, *answer.caveats))
