"""Hops along the steps that channels join. Internal.

A step with a context comes with its way: the functions that handed the value on. A walk passes
through those without turning to their other callers or callbacks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from recon_tasks.knowledge.conventions import is_constructor
from recon_tasks.knowledge.inheritance import heirs
from recon_tasks.knowledge.joins import CALLABLE, Arrival, GraphJoins, Join, Use
from recon_tasks.model import Call, Node, path_of
from recon_tasks.query.trace.hops import Hop, overridden
from recon_tasks.store.graph.view import Graph

Share = Sequence[Hop]
"""Hops that many nodes may have, as the receivers of a signal have its senders. They get the same
object, so that a walk or a table need take it only once."""

_End = tuple[str, bool]  # an id, and whether it is that of an overridden method


class Joined:
    """It keeps what it has joined, so make one for each walk."""

    def __init__(self, graph: Graph, *, through_members: bool = True) -> None:
        self._graph, self._joins = graph, GraphJoins(graph, through_members=through_members)
        self._affected: dict[_End, list[Share]] = {}
        self._callers: dict[_End, list[Share]] = {}
        # These go by the identity of lists that the joins keep.
        self._callees: dict[tuple[int, str], Share] = {}
        self._calls: dict[int, Share] = {}
        self._by_uses: dict[tuple[int, bool], tuple[Sequence[str], Share]] = {}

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
        for end in self._ends(node):
            for put, target, uses in self._arriving(*end):
                through = None if target == node.id else target
                for join in (it.join(put, target) for it in uses):
                    way = [Hop(caller, via, lines) for caller, _, via, lines in self._way(join)]
                    hop = _hop(join.call.source, join)
                    yield hop._replace(through=through, then=tuple(way[::-1]))

    def callees(self, node: Node) -> Iterator[Share]:
        """The ends of `on` from a start, for one step."""
        for call in self._graph.halves.of(node.id):
            if isinstance(call, Call) and (ends := self._joins.ends_of(call)):
                if (key := (id(ends), call.via)) not in self._callees:
                    self._callees[key] = [Hop(it, call.via, ()) for it in ends]
                yield self._callees[key]

    def callers(self, node: Node) -> Iterator[Share]:
        """The ends of `back`."""
        for end in self._ends(node):
            if end not in self._callers:
                alike = {id(it.uses): it.uses for it in self._arriving(*end)}
                self._callers[end] = list(map(self._calls_among, alike.values()))
            yield from self._callers[end]

    def affected(self, node: Node) -> Iterator[Share]:
        """Who depends on `node` by a step."""
        for end in self._ends(node):
            if end not in self._affected:
                self._affected[end] = self._dependents(self._arriving(*end))
            yield from self._affected[end]

    def _calls_among(self, uses: Sequence[Use]) -> Share:
        if id(uses) not in self._calls:
            calls = dict.fromkeys(it.call for it in uses)
            self._calls[id(uses)] = [Hop(it.source, it.via, (it.line,)) for it in calls]
        return self._calls[id(uses)]

    def _dependents(self, arrivals: Iterable[Arrival]) -> list[Share]:
        putters: list[Hop] = []
        shares: dict[int, Share] = {id(putters): putters}
        for put, _, uses in arrivals:
            is_test = (putter := self._graph.node(put.source)) is not None and "test" in putter.tags
            if (key := (id(uses), is_test)) not in self._by_uses:
                self._by_uses[key] = self._dependent_uses(uses, put.passed, is_test)
            vias, others = self._by_uses[key]
            putters += (Hop(put.source, via, (put.line,)) for via in vias)
            shares[id(others)] = others
        return [it for it in shares.values() if it]

    def _dependent_uses(
        self, uses: Iterable[Use], is_passed: bool, is_test: bool
    ) -> tuple[Sequence[str], Share]:
        """The steps by which the code that puts a value depends on it, and who else does.

        An argument matters to whoever passes it. What a test stores, it stores only for itself.
        """
        vias, others = dict[str, None](), dict[Hop, None]()
        for call, _, route, is_direct in uses:
            if (is_passed and is_direct) or (is_test and not route and self._is_product(call)):
                vias[call.via] = None
            else:
                half = route[0] if route else call
                others[Hop(half.source, call.via, (half.line,))] = None
        return list(vias), list(others)

    def _is_product(self, call: Call) -> bool:
        return (node := self._graph.node(call.source)) is not None and "test" not in node.tags

    def _ends(self, node: Node) -> Iterator[_End]:
        """Where the steps end that may run `node`."""
        if node.kind not in CALLABLE:
            return
        yield node.id, False
        if node.kind != "method" or not node.parent:
            return
        if is_constructor(node.id):
            yield from ((owner, False) for owner in heirs(self._graph, node.parent, node.name))
        else:
            yield from ((base, True) for base in overridden(self._graph, node.id, {node.id}))

    def _arriving(self, id: str, is_base: bool) -> Iterator[Arrival]:
        return (it for it in self._joins.to(id) if it.put.or_subclass or not is_base)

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
