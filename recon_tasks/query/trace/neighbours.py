"""Callers, callees, dependencies and dependents. Internal."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.knowledge.conventions import (
    conventions_of,
)
from recon_tasks.model import EDGE_KINDS, NODE_KINDS, Node, Unresolved, path_of
from recon_tasks.query.places import Place, place
from recon_tasks.query.trace.hops import (
    CALLING,
    DEPENDING,
    Hop,
    hops_back,
    hops_on,
    landings,
    members,
    namesakes,
)
from recon_tasks.store.graph.view import Graph

_FEW = 3
_OF_THE_CLASS = {"inherits", "relates_to", "contains"}  # its members' edges say nothing of these
_STRENGTH = ("imports", "inherits", "overrides", "relates_to", *CALLING, "constructs", "dispatch")


class Neighbour(NamedTuple):
    """A node, and the step that joins it to `previous`."""

    id: str
    kind: str
    name: str
    qualname: str
    file: str | None
    line: int | None
    end_line: int | None
    depth: int
    previous: str
    via: str  # an edge's kind; `dispatch` or `constructs` for a call that names `through`
    through: str | None
    lines: tuple[int, ...]  # in the file of whichever of the two depends on the other
    test: bool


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


class Walk(NamedTuple):
    backwards: bool
    kinds: tuple[str, ...]


CALLERS, CALLEES = Walk(True, CALLING), Walk(False, CALLING)
DEPENDENTS, DEPS = Walk(True, DEPENDING), Walk(False, DEPENDING)
WALKS = {"callers": CALLERS, "callees": CALLEES, "dependents": DEPENDENTS, "deps": DEPS}


def neighbours(
    graph: Graph,
    target: Node,
    way: Walk,
    *,
    depth: int = 1,
    kinds: Sequence[str] = (),
    possible: bool = False,
    limit: int | None = None,
) -> Neighbours:
    """`kinds` holds kinds of edges to follow, and kinds of nodes to list. A depth of 0 is any."""
    edge_kinds, node_kinds = split_kinds(kinds)
    followed = edge_kinds or way.kinds
    by_file = (
        target.kind == "module"
        and way.kinds == DEPENDING
        and not (edge_kinds or set(node_kinds) - {"module", "external"})
    )

    def actors(node: Node) -> list[Node]:
        """A file or library acts through its definitions, and a class through its methods."""
        whole = node.id == target.id and (
            node.kind in ("module", "external") or (node.kind == "class" and way != CALLERS)
        )
        if (whole and not _OF_THE_CLASS.issuperset(followed)) or by_file:
            return [node, *members(graph, node)]
        return [node]

    def hops(node: Node) -> Iterator[Hop]:
        if way == CALLEES and node.kind == "class" and node.id != target.id:
            yield from landings(graph, node, overrides=False)
            return
        for actor in actors(node):
            may_run = way == CALLERS and "calls" in followed and actor.file
            runs = may_run and conventions_of(actor.id).runs_when_used(actor)
            its = (*followed, "uses") if runs else followed
            for hop in (hops_back if way.backwards else hops_on)(graph, actor, its):
                if not by_file:
                    yield hop
                elif hop.via not in ("dispatch", "constructs") and (
                    hop.via in ("imports", "reads_env") or not hop.id.startswith("external:")
                ):
                    yield hop._replace(id=path_of(hop.id))

    own = actors(target)
    # Recursion makes a function its own caller; a class or file is never its own neighbour.
    inside = {node.id for node in own} if len(own) > 1 or by_file else set()
    walked = walk(graph, [target], hops, inside, depth)
    found = [it for it in walked if not node_kinds or it.kind in node_kinds]
    calls = _unresolved(graph, own, way.backwards) if "calls" in followed else []
    calls = [] if by_file else calls
    listed = _possible(graph, target, calls, way.backwards)[:limit] if possible else ()
    return Neighbours(place(target), tuple(found[:limit]), len(found), len(calls), listed)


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
        callable_ = own[0].kind in ("function", "method", "class")
        found = graph.unresolved_named(own[0].name) if callable_ else []
    elif len(own) == 1:
        found = graph.unresolved_from(own[0].id)
    else:
        ids = {node.id for node in own}
        found = [it for it in graph.unresolved_in(path_of(own[0].id)) if it.source in ids]
    return [it for it in found if it.kind == "calls"]


def _possible(
    graph: Graph, target: Node, calls: Sequence[Unresolved], backwards: bool
) -> tuple[PossibleCall, ...]:
    folders = path_of(target.id).split("/")

    def unlikelihood(call: Unresolved) -> tuple[bool, int]:
        caller = graph.node(call.source)
        shared = takewhile(bool, map(eq, path_of(call.source).split("/"), folders))
        return bool(caller and "test" in caller.tags), -len(list(shared))

    if backwards:
        return tuple(PossibleCall(s, n, at, ()) for s, _, n, at in sorted(calls, key=unlikelihood))
    return tuple(
        PossibleCall(source, name, lines, tuple(map(place, namesakes(graph, name, _FEW))))
        for source, _, name, lines in calls
    )


def walk(
    graph: Graph,
    starts: Sequence[Node],
    hops: Callable[[Node], Iterable[Hop]],
    skipped: Collection[str] = (),
    depth: int = 0,
) -> Iterator[Neighbour]:
    """Each node that `hops` leads to, once, nearest first."""
    seen, level, distance = set(skipped), list(starts), 0
    while level and (distance < depth or not depth):
        distance += 1
        following: list[tuple[Neighbour, Node]] = []
        for previous in level:
            for hop in _strongest(hops(previous)):
                if hop.id not in seen and (node := graph.node(hop.id)):
                    seen.add(hop.id)
                    step = distance, previous.id, hop.via, hop.through, hop.lines
                    following.append((Neighbour(*node[:7], *step, "test" in node.tags), node))
        following.sort(key=lambda it: (it[0].test, it[0].file is None, it[0].via == "dispatch"))
        yield from (neighbour for neighbour, _ in following)
        level = [node for _, node in following if node.file]


def _strongest(hops: Iterable[Hop]) -> Iterator[Hop]:
    """One hop for each node, of the kind that says most."""
    best: dict[str, list[Hop]] = {}
    for hop in hops:
        known = best.get(hop.id)
        if known and known[0].via == hop.via:
            known.append(hop)
        elif not known or _weakness(hop) < _weakness(known[0]):
            best[hop.id] = [hop]
    for same in best.values():
        if len(same) == 1:
            yield same[0]
        else:
            yield same[0]._replace(lines=tuple(sorted({n for hop in same for n in hop.lines})))


def _weakness(hop: Hop) -> int:
    return (*_STRENGTH, hop.via).index(hop.via)
