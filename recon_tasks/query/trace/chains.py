"""How one node leads to another. Internal."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.model import EDGE_KINDS, Node
from recon_tasks.query.places import Place, place
from recon_tasks.query.trace.hops import (
    CALLING,
    DEPENDING,
    Hop,
    hops_on,
    landings,
    members,
    namesakes,
)
from recon_tasks.query.trace.joined import Joined
from recon_tasks.query.trace.neighbours import split_kinds
from recon_tasks.query.trace.walks import Neighbour, visits
from recon_tasks.store.graph.view import Graph


class Chain(NamedTuple):
    source: Place
    target: Place
    found: bool
    steps: tuple[Neighbour, ...]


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
    return Chain(place(source), place(target), False, ())


def _shortest(graph: Graph, source: Node, target: Node, rules: _Rules) -> tuple[Neighbour, ...]:
    goals = {target.id, *(node.id for node in members(graph, target))} - {source.id}
    starts = {source.id, *(node.id for node in members(graph, source))}
    with_tests = "test" in source.tags or "test" in target.tags
    named = cache(lambda name: namesakes(graph, name, rules.namesakes))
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
                yield from (Hop(it.id, "possible", call.lines) for it in named(call.name))

    handlers: set[str] = set()
    for visit in visits(graph, [source], hops, {source.id}):
        if visit.node.id in goals:
            return visit.steps()
        if visit.step and visit.step.via == "handled_by":
            handlers.add(visit.node.id)
    return ()
