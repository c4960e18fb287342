"""Walk from node to node, nearest first. Internal."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from recon_tasks.model import Node
from recon_tasks.query.trace.hops import CALLING, Hop
from recon_tasks.store.graph.view import Graph

_STRENGTH = ("imports", "inherits", "overrides", "relates_to", *CALLING, "constructs", "dispatch")
_MENTIONS = ("uses", "reads_env", "contains", "possible")  # say less than a joined step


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
    via: str  # an edge's kind, a channel's, or `dispatch` or `constructs` for a call of `through`
    through: str | None
    lines: tuple[int, ...]  # in the file of whichever of the two depends on the other
    test: bool
    connection: str | None = None  # for a channel, the `file:line` that puts the callee there


class Visit(NamedTuple):
    """One arrival at a node."""

    node: Node
    step: Neighbour | None = None  # None at a start
    before: "Visit | None" = None
    then: tuple[Hop, ...] = ()  # if any, the only way on

    def steps(self) -> tuple[Neighbour, ...]:
        steps, visit = [], self
        while visit.step and visit.before:
            steps.append(visit.step)
            visit = visit.before
        return tuple(reversed(steps))


def walk(
    graph: Graph,
    starts: Sequence[Node],
    hops: Callable[[Node], Iterable[Hop]],
    skipped: Collection[str] = (),
    depth: int = 0,
) -> Iterator[Neighbour]:
    """Each node that `hops` leads to, once, nearest first."""
    listed = set(skipped)
    for visit in visits(graph, starts, hops, skipped, depth):
        if visit.step and visit.node.id not in listed:
            listed.add(visit.node.id)
            yield visit.step


def visits(
    graph: Graph,
    starts: Sequence[Node],
    hops: Callable[[Node], Iterable[Hop]],
    skipped: Collection[str] = (),
    depth: int = 0,
) -> Iterator[Visit]:
    """As `walk`, but a node may come again where it only lies on the way of a joined step."""
    seen, level, distance = set(skipped), [Visit(node) for node in starts], 0
    while level and (distance < depth or not depth):
        distance += 1
        following: list[Visit] = []
        for before in level:
            if before.then:
                onward: Iterable[Hop] = [before.then[0]._replace(then=before.then[1:])]
            else:
                onward = _strongest(hops(before.node))
            for hop in onward:
                if (hop.then or hop.id not in seen) and (node := graph.node(hop.id)):
                    if not hop.then:
                        seen.add(hop.id)
                    how = distance, before.node.id, hop.via, hop.through, hop.lines
                    step = Neighbour(*node[:7], *how, "test" in node.tags, hop.connection)
                    following.append(Visit(node, step, before, hop.then))
        following.sort(key=_lateness)
        yield from following
        level = [visit for visit in following if visit.node.file]


def _lateness(visit: Visit) -> tuple[bool, bool, bool]:
    is_dispatch = visit.step is not None and visit.step.via == "dispatch"
    return "test" in visit.node.tags, visit.node.file is None, is_dispatch


def _strongest(hops: Iterable[Hop]) -> Iterator[Hop]:
    """One hop for each node and way on, of the kind that says most."""
    best: dict[tuple[str, tuple[Hop, ...]], list[Hop]] = {}
    for hop in hops:
        known = best.get((hop.id, hop.then))
        if known and known[0].via == hop.via:
            known.append(hop)
        elif not known or _weakness(hop) < _weakness(known[0]):
            best[hop.id, hop.then] = [hop]
    for same in best.values():
        if len(same) == 1:
            yield same[0]
        else:
            yield same[0]._replace(lines=tuple(sorted({n for hop in same for n in hop.lines})))


def _weakness(hop: Hop) -> int:
    return (*_STRENGTH, hop.via).index(hop.via) + (hop.via in _MENTIONS)
