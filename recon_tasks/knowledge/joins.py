"""Join the halves of channels into steps. Internal.

A value is put into a place, may flow on to others, and is called in the last. If it came there as
an argument, the step holds only within the call that passed it, which is the step's *context*: of
all that `retry` is handed, a walk that came from one caller goes on to that caller's callback.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.knowledge.inheritance import heirs
from recon_tasks.model import Call, Edge, Flow, Half, Put
from recon_tasks.store.graph.halves import Side
from recon_tasks.store.graph.view import Graph

Route = tuple[Put | Flow, ...]

_CALLABLE = ("function", "method", "class", "entity")


class Join(NamedTuple):
    """A step from the source of `call` to `target`."""

    call: Call
    put: Put
    target: str
    route: Route = ()  # the arguments that last handed it on; the first one's source is the context


class Evidence(Protocol):
    """All that a join asks of the graph."""

    def halves(self, side: Side, name: str) -> Sequence[Half]: ...
    def kind(self, id: str) -> str: ...
    def bases(self, id: str) -> Sequence[str]: ...


class _Stored:
    """The evidence as the store has it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def halves(self, side: Side, name: str) -> Sequence[Half]:
        return self._graph.halves.at(side, name)

    def kind(self, id: str) -> str:
        return node.kind if (node := self._graph.node(id)) else ""

    def bases(self, id: str) -> Sequence[str]:
        return [edge.target for edge in self._graph.edges_from(id, "inherits")]


class Joins:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def made_by(self, call: Call, *, any_context: bool) -> Iterator[Join]:
        """Where a call leads. Without `any_context`, only the steps that need none."""
        for put in self._values(call.place, arguments=any_context):
            if target := self.target(put, call):
                yield Join(call, put, target)

    def begun_by(self, argument: Put | Flow, *, any_context: bool) -> Iterator[Join]:
        """The steps in the context of one argument.

        With `any_context`, it may also be one that its source was handed.
        """
        if not (ends := list(self._calls(argument, leave_context=False))):
            return
        if isinstance(argument, Put):
            puts = [argument]
        else:
            puts = list(self._values(argument.origin, arguments=any_context))
        yield from self._joined(puts, ends)

    def of_value(self, id: str) -> Iterator[Join]:
        """The steps to a function or class that is put somewhere, or to the class's methods."""
        for put in self._evidence.halves(Side.VALUE, id):
            if isinstance(put, Put):
                yield from self._joined([put], self._calls(put, leave_context=True))

    def _joined(self, puts: Sequence[Put], ends: Iterable[tuple[Call, Route]]) -> Iterator[Join]:
        for call, route in ends:
            for put in puts:
                if target := self.target(put, call):
                    yield Join(call, put, target, route)

    def _values(self, place: str, *, arguments: bool) -> Iterator[Put]:
        """What reaches a place. Without `arguments`, only what is stored there at the last."""
        waiting = [(Side.STORED, place), *([(Side.PASSED, place)] if arguments else ())]
        seen = set(waiting)
        for side in waiting:
            for half in self._evidence.halves(*side):
                if isinstance(half, Put):
                    yield half
                elif isinstance(half, Flow):
                    for earlier in ((Side.STORED, half.origin), (Side.PASSED, half.origin)):
                        if earlier not in seen:
                            seen.add(earlier)
                            waiting.append(earlier)

    def _calls(self, start: Put | Flow, *, leave_context: bool) -> Iterator[tuple[Call, Route]]:
        """The calls that a value comes to, once for each context."""
        first: Route = (start,) if start.passed else ()
        waiting, seen = [(start.place, first)], {(start.place, _context(first))}
        for place, route in waiting:
            for half in self._evidence.halves(Side.LEAVING, place):
                if isinstance(half, Call):
                    yield half, route
                elif half.passed or leave_context:
                    onward = (*route, half) if half.passed else ()
                    if (state := (half.place, _context(onward))) not in seen:
                        seen.add(state)
                        waiting.append((half.place, onward))

    def target(self, put: Put, call: Call) -> str | None:
        """What the call runs if it finds this value."""
        kind = self._evidence.kind(put.target)
        if not (name := call.member or put.member):
            return put.target if kind in _CALLABLE else None
        return self._method(put.target, name) if kind in ("class", "entity") else None

    def _method(self, owner: str, name: str) -> str | None:
        for id in self._search_order(owner):
            if id.startswith("external:"):  # a library's class may have the method
                if not id.split(":", 2)[2].startswith(conventions_of(owner).idle_bases):
                    return None
            elif kind := self._evidence.kind(f"{id}.{name}"):
                return f"{id}.{name}" if kind == "method" else None
        return None

    def _search_order(self, owner: str) -> Iterator[str]:
        """A class and its bases, from the left, and each base after all that inherit from it."""
        yield owner
        finished: list[str] = []
        seen, stack = {owner}, [(owner, list(self._evidence.bases(owner)))]
        while stack:
            if not (bases := stack[-1][1]):
                finished.append(stack.pop()[0])
            elif (base := bases.pop()) not in seen:
                seen.add(base)
                stack.append((base, list(self._evidence.bases(base))))
        yield from reversed(finished[:-1])


def _context(route: Route) -> str | None:
    return route[0].source if route else None


class GraphJoins(Joins):
    """Joins over the whole store, which can also be asked from a step's end."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(_Stored(graph))
        self._graph = graph
        self._by_value: dict[str, dict[str, list[Join]]] = {}
        self._targets: dict[tuple[str, str], set[str]] = {}

    def to(self, id: str) -> Iterator[Join]:
        """The steps that end at a node: it is put somewhere, or a class that has it is."""
        node, values = self._graph.node(id), [id]
        if node and node.kind == "method" and node.parent:
            values += heirs(self._graph, node.parent, node.name)
        for value in values:
            if value not in self._by_value:
                self._by_value[value] = {}
                for join in self.of_value(value):
                    self._by_value[value].setdefault(join.target, []).append(join)
            yield from self._by_value[value].get(id, ())

    def edges(self, halves: Iterable[Half]) -> Iterator[Edge]:
        """The steps that the calls among `halves` make, as edges tagged with their `via`."""
        for call in halves:
            if not isinstance(call, Call) or not self._graph.node(call.source):
                continue
            if (asked := (call.place, call.member)) not in self._targets:
                self._targets[asked] = {it.target for it in self.made_by(call, any_context=True)}
            for target in self._targets[asked]:
                yield Edge(call.source, target, "calls", (call.line,), (call.via,))
