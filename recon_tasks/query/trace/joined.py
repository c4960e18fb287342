"""Hops along the steps that channels join. Internal.

A step with a context comes with its way: the functions that handed the value on. A walk passes
through those without turning to their other callers or callbacks.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise

from recon_tasks.knowledge.conventions import is_constructor
from recon_tasks.knowledge.inheritance import heirs
from recon_tasks.knowledge.joins import GraphJoins, Join
from recon_tasks.model import Call, Node, Put, path_of
from recon_tasks.query.trace.hops import Hop, overridden
from recon_tasks.store.graph.halves import Side
from recon_tasks.store.graph.view import Graph


class Joined:
    """It keeps what it has joined, so make one for each walk."""

    def __init__(self, graph: Graph, *, through_members: bool = True) -> None:
        self._graph, self._joins = graph, GraphJoins(graph, through_members=through_members)
        self._affected: dict[object, list[Hop]] = {}

    def on(self, node: Node, *, is_start: bool, goes_on: bool = True) -> Iterator[Hop]:
        """Where a walk starts, nothing says who called, so every context counts."""
        for half in self._graph.halves.of(node.id):
            if isinstance(half, Call):
                for join in self._joins.made_by(half, any_context=is_start):
                    yield _hop(join.target, join)
            elif half.passed and goes_on:
                for join in self._joins.begun_by(half, any_context=is_start):
                    way = [Hop(callee, via, lines) for _, callee, via, lines in self._way(join)]
                    first, *rest = *way, _hop(join.target, join)
                    yield first._replace(then=tuple(rest))

    def back(self, node: Node) -> Iterator[Hop]:
        for join in self._arriving(node):
            way = [Hop(caller, via, lines) for caller, _, via, lines in self._way(join)]
            through = None if join.target == node.id else join.target
            yield _hop(join.call.source, join)._replace(through=through, then=tuple(way[::-1]))

    def affected(self, node: Node) -> list[Hop]:
        """Who depends on `node` by a step. Functions that are stored alike share one list."""
        if (key := self._places_of(node) or node.id) not in self._affected:
            self._affected[key] = [it._replace(connection=None) for it in self._dependents(node)]
        return self._affected[key]

    def _places_of(self, node: Node) -> frozenset[Put]:
        """Where the product stores a function, if nothing else decides who calls it."""
        halves = self._graph.halves.at(Side.VALUE, node.id) if node.kind == "function" else ()
        puts = [it for it in halves if isinstance(it, Put)]
        if any(it.passed or not self._is_product(it.source) for it in puts):
            return frozenset()
        return frozenset(it._replace(source="", target="", line=0) for it in puts)

    def _dependents(self, node: Node) -> Iterator[Hop]:
        """What a test stores, it stores only for itself."""
        for join in self._arriving(node):
            putter = self._graph.node(join.put.source)
            if join.route:
                half = join.route[0]
            elif putter and "test" in putter.tags and self._is_product(join.call.source):
                half = join.put
            else:
                yield _hop(join.call.source, join)
                continue
            yield Hop(half.source, join.call.via, (half.line,))

    def _is_product(self, id: str) -> bool:
        return (node := self._graph.node(id)) is not None and "test" not in node.tags

    def _arriving(self, node: Node) -> Iterator[Join]:
        yield from self._joins.to(node.id)
        if node.kind != "method" or not node.parent:
            return
        if is_constructor(node.id):
            for owner in heirs(self._graph, node.parent, node.name):
                yield from self._joins.to(owner)
            return
        for base in overridden(self._graph, node.id, {node.id}):
            yield from (join for join in self._joins.to(base) if join.put.or_subclass)

    def _way(self, join: Join) -> Iterator[tuple[str, str, str, tuple[int, ...]]]:
        """Each caller and callee from the context to the call, with the step's name and line."""
        halves = groupby((*join.route, join.call), key=lambda half: half.source)
        stops = [[*same][-1] for _, same in halves]
        for half, following in pairwise(stops):
            edges = self._graph.file(path_of(half.source)).edges_to(following.source)
            is_call = any(it.source == half.source and it.kind == "calls" for it in edges)
            yield half.source, following.source, "calls" if is_call else "passes", (half.line,)


def _hop(id: str, join: Join) -> Hop:
    connection = f"{path_of(join.put.source)}:{join.put.line}"
    return Hop(id, join.call.via, (join.call.line,), connection=connection)
