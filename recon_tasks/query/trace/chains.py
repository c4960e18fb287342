"""How one node leads to another. Internal."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.model import EDGE_KINDS, Node, path_of
from recon_tasks.query.places import Place, place
from recon_tasks.query.trace.caveats import Caveat, Mention, mentions, requests_for
from recon_tasks.query.trace.hops import (
    CALLING,
    DEPENDING,
    Hop,
    hops_back,
    hops_on,
    landings,
    members,
    namesakes,
    unresolved_callers,
)
from recon_tasks.query.trace.joined import Joined
from recon_tasks.query.trace.neighbours import split_kinds
from recon_tasks.query.trace.walks import Neighbour, Visit, visits
from recon_tasks.store.graph.view import Graph


class Gap(NamedTuple):
    """How far calls lead from each end, where no chain joins them."""

    from_source: tuple[Neighbour, ...]
    from_target: tuple[Neighbour, ...]  # against the calls
    stopped_at: tuple[Mention, ...]  # unresolved calls or requests at the end of `from_source`
    fits: bool  # whether their name is that of the end of `from_target`


class Chain(NamedTuple):
    source: Place
    target: Place
    found: bool
    steps: tuple[Neighbour, ...]
    gap: Gap | None = None
    caveats: tuple[Caveat, ...] = ()


class _Rules(NamedTuple):
    """Which steps one attempt may take."""

    kinds: Collection[str]
    overrides: bool = False
    namesakes: int = 0  # an unresolved call leads to the methods of its name, if at most so many


def chain(graph: Graph, source: Node, target: Node, kinds: Sequence[str], possible: bool) -> Chain:
    """The shortest chain of the surest sort: calls, or imports between files, before any edges."""
    edge_kinds, node_kinds = split_kinds(kinds)
    if node_kinds:
        raise UsageError(f"`{node_kinds[0]}` is no kind of edge; give {', '.join(EDGE_KINDS)}")
    if source.id == target.id:
        return Chain(place(source), place(target), True, ())
    first = edge_kinds or (("imports",) if source.kind == target.kind == "module" else CALLING)
    attempts = [_Rules(first)]
    if "calls" in first:
        attempts += [_Rules(first, True, most) for most in ((0, 2, 10) if possible else (0,))]
    if not edge_kinds:
        attempts.append(_Rules(DEPENDING, True))
    for rules in attempts:
        if steps := _shortest(graph, source, target, rules):
            return Chain(place(source), place(target), True, steps)
    gap = _gap(graph, source, target) if "calls" in first else None
    return Chain(place(source), place(target), False, (), gap)


def _gap(graph: Graph, source: Node, target: Node) -> Gap:
    """The shortest way across one unresolved call; failing that, the farthest from each end."""
    joined = Joined(graph)

    def back(node: Node) -> Iterator[Hop]:
        if "test" not in node.tags or "test" in source.tags or node.id == target.id:
            yield from (*hops_back(graph, node, CALLING), *joined.back(node))

    def own(walked: Iterator[Visit]) -> list[Visit]:
        with_tests = "test" in source.tags or "test" in target.tags
        return [it for it in walked if it.node.file and (with_tests or "test" not in it.node.tags)]

    ahead = [Visit(source), *own(_visits(graph, source, target, _Rules(CALLING, True)))]
    behind = [Visit(target), *own(visits(graph, [target], back, {target.id}))]
    reached = {it.node.id: it for it in reversed(ahead)}
    crossings = (
        Gap(reached[call.source].steps(), far.steps(), tuple(mentions([call])), True)
        for far in behind
        for call in (*unresolved_callers(graph, far.node), *requests_for(graph, [far.node]))
        if call.source in reached
    )
    if gap := min(crossings, key=lambda it: len(it.from_source + it.from_target), default=None):
        return gap
    for visit in reversed(ahead):
        if calls := [it for it in graph.unresolved_from(visit.node.id) if it.kind in CALLING]:
            return Gap(visit.steps(), behind[-1].steps(), tuple(mentions(calls)), False)
    return Gap(ahead[-1].steps(), behind[-1].steps(), (), False)


def _shortest(graph: Graph, source: Node, target: Node, rules: _Rules) -> tuple[Neighbour, ...]:
    goals = {target.id, *(node.id for node in members(graph, target))} - {source.id}
    arrivals = (it for it in _visits(graph, source, target, rules) if it.node.id in goals)
    return next((it.steps() for it in arrivals), ())


def _visits(graph: Graph, source: Node, target: Node, rules: _Rules) -> Iterator[Visit]:
    starts = {source.id, *(node.id for node in members(graph, source))}
    with_tests = "test" in source.tags or "test" in target.tags
    named: dict[tuple[str, str], list[Node]] = {}
    joined = Joined(graph)

    def hops(node: Node) -> Iterator[Hop]:
        if "test" in node.tags and not with_tests:  # an override in a test is no way through
            return
        yield from hops_on(graph, node, rules.kinds)
        if "calls" in rules.kinds:
            yield from joined.on(node, is_start=node.id in starts)
            yield from landings(graph, node, overrides=rules.overrides)
            if node.id == source.id or (node.kind == "class" and node.id in handlers):
                yield from (Hop(it.id, "contains", ()) for it in members(graph, node))
        for call in graph.unresolved_from(node.id) if rules.namesakes else ():
            if call.kind == "calls":
                key = call.name, path_of(call.source).rpartition(".")[2]
                if key not in named:
                    named[key] = namesakes(graph, call, rules.namesakes)
                yield from (Hop(it.id, "possible", call.lines) for it in named[key])

    handlers: set[str] = set()
    for visit in visits(graph, [source], hops, {source.id}):
        yield visit
        if visit.step and visit.step.via == "handled_by":
            handlers.add(visit.node.id)
