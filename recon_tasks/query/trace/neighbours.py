"""Callers, callees, dependencies and dependents. Internal."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.knowledge.conventions import (
    conventions_of,
)
from recon_tasks.model import EDGE_KINDS, NODE_KINDS, Node, Unresolved, path_of
from recon_tasks.query.places import Place, place
from recon_tasks.query.trace.caveats import (
    Caveat,
    caveat,
    likeliest_first,
    mentions,
    unseen_clients,
)
from recon_tasks.query.trace.hops import (
    CALLING,
    DEPENDING,
    Dispatchers,
    Hop,
    dispatchers,
    hops_back,
    hops_on,
    landings,
    members,
    namesakes,
    unresolved_callers,
)
from recon_tasks.query.trace.joined import Joined
from recon_tasks.query.trace.walks import Neighbour, walk
from recon_tasks.store.graph.view import Graph

_FEW = 3
_OF_THE_CLASS = {"inherits", "relates_to", "contains"}  # its members' edges say nothing of these


class PossibleCall(NamedTuple):
    """A call whose target can't be shown."""

    source: str
    name: str
    lines: tuple[int, ...]
    candidates: tuple[Place, ...]  # for a callee, the methods of that name, if they are few


class Neighbours(NamedTuple):
    target: Place
    results: tuple[Neighbour, ...]  # nearest first, and product code before tests
    total: int
    unresolved_count: int  # calls that may belong here, but whose target can't be shown
    possible: tuple[PossibleCall, ...]  # those calls, if they were asked for
    caveats: tuple[Caveat, ...] = ()


class Walk(NamedTuple):
    backwards: bool
    kinds: tuple[str, ...]


CALLERS, CALLEES = Walk(True, CALLING), Walk(False, CALLING)
DEPENDENTS, DEPS = Walk(True, DEPENDING), Walk(False, DEPENDING)
WALKS = {"callers": CALLERS, "callees": CALLEES, "dependents": DEPENDENTS, "deps": DEPS}


class Around:
    """The hops of one walk. The viewer's page holds those of every node, as a start."""

    def __init__(
        self,
        graph: Graph,
        way: Walk,
        followed: Collection[str],
        joined: Joined | None,
        *,
        goes_on: bool = False,
        dispatch: Dispatchers = dispatchers,
    ) -> None:
        self._graph, self._way, self._followed = graph, way, followed
        self._joined = joined if "calls" in followed else None
        self._goes_on, self._dispatch = goes_on, dispatch

    def acts_through_members(self, start: Node) -> bool:
        """A file or library acts through its definitions, and a class through its methods."""
        whole = start.kind in ("module", "external") or (
            start.kind == "class" and self._way != CALLERS
        )
        return whole and not _OF_THE_CLASS.issuperset(self._followed)

    def hops(self, actor: Node, *, is_start: bool) -> Iterator[Hop]:
        kinds, joined = self._followed, self._joined
        if not self._way.backwards:
            yield from hops_on(self._graph, actor, kinds)
            yield from joined.on(actor, is_start=is_start, goes_on=self._goes_on) if joined else ()
            return
        may_run = self._way == CALLERS and "calls" in kinds and actor.file
        if may_run and conventions_of(actor.id).runs_when_used(actor):
            kinds = (*kinds, "uses")
        yield from hops_back(self._graph, actor, kinds, self._dispatch)
        yield from joined.back(actor) if joined else ()


def neighbours(
    graph: Graph,
    target: Node,
    way: Walk,
    *,
    depth: int = 1,
    kinds: Sequence[str] = (),
    possible: bool = False,
    limit: int | None = None,
    folder: Sequence[Node] = (),
    through_members: bool = True,
) -> Neighbours:
    """`kinds` holds kinds of edges to follow, and kinds of nodes to list. A depth of 0 is any.

    If `target` stands for a folder or for overloads, `folder` holds its modules or all of them.
    """
    starts = {it.id: it for it in folder or [target]}
    edge_kinds, node_kinds = split_kinds(kinds)
    followed = edge_kinds or way.kinds
    by_file = (
        target.kind == "module"
        and way.kinds == DEPENDING
        and not (edge_kinds or set(node_kinds) - {"module", "external"})
    )

    steps = None if by_file else Joined(graph, through_members=through_members)
    around = Around(graph, way, followed, steps, goes_on=depth != 1)

    def actors(node: Node) -> list[Node]:
        if by_file or (node.id in starts and around.acts_through_members(node)):
            return [node, *members(graph, node)]
        return [node]

    def hops(node: Node) -> Iterator[Hop]:
        if way == CALLEES and node.kind == "class" and node.id != target.id:
            yield from landings(graph, node, overrides=False)
            return
        for actor in actors(node):
            for hop in around.hops(actor, is_start=node.id in starts):
                if not by_file:
                    yield hop
                elif hop.via not in ("dispatch", "constructs") and (
                    hop.via in ("imports", "reads_env") or not hop.id.startswith("external:")
                ):
                    yield hop._replace(id=path_of(hop.id))

    own = [actor for start in starts.values() for actor in actors(start)]
    # Recursion makes a function its own caller; a class or file is never its own neighbour.
    inside = {node.id for node in own} if len(own) > 1 or by_file else set()
    walked = list(walk(graph, list(starts.values()), hops, inside, depth))
    found = [it for it in walked if not node_kinds or it.kind in node_kinds]
    calls = _unresolved(graph, own, way.backwards) if "calls" in followed else []
    calls = [] if by_file else calls
    if way.backwards:  # a step may show what the caller's own file could not
        joined = {(it.id, line) for it in walked if it.depth == 1 for line in it.lines}
        calls = [it for it in calls if not joined.issuperset((it.source, n) for n in it.lines)]
    listed = _possible(graph, calls, way.backwards)[:limit] if possible else ()
    caveats = caveat("unresolved_calls", mentions(calls))
    if "requests" in followed and way.backwards:
        reached = (graph.node(it.id) for it in walked if it.kind == "endpoint")
        caveats += unseen_clients(graph, [*own, *filter(None, reached)])
    elif "requests" in followed:
        sent = (it for node in own for it in graph.unresolved_from(node.id))
        caveats += caveat("unlinked_requests", mentions(it for it in sent if it.kind == "requests"))
    return Neighbours(place(target), tuple(found[:limit]), len(found), len(calls), listed, caveats)


def split_kinds(kinds: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    for kind in kinds:
        if kind not in EDGE_KINDS + NODE_KINDS:
            raise UsageError(
                f"unknown kind `{kind}`; edges are {', '.join(EDGE_KINDS)};"
                f" nodes are {', '.join(NODE_KINDS)}"
            )
    return tuple(k for k in kinds if k in EDGE_KINDS), tuple(k for k in kinds if k in NODE_KINDS)


def _unresolved(graph: Graph, own: Sequence[Node], backwards: bool) -> list[Unresolved]:
    if backwards:
        return likeliest_first(graph, own[0], unresolved_callers(graph, own[0]))
    return [it for node in own for it in graph.unresolved_from(node.id) if it.kind == "calls"]


def _possible(
    graph: Graph, calls: Sequence[Unresolved], backwards: bool
) -> tuple[PossibleCall, ...]:
    if backwards:
        return tuple(PossibleCall(source, name, lines, ()) for source, _, name, lines in calls)
    return tuple(
        PossibleCall(it.source, it.name, it.lines, tuple(map(place, namesakes(graph, it, _FEW))))
        for it in calls
    )
