"""Join the halves of channels into steps. Internal.

A value is put into a place, may flow on to others, and is called in the last. If it came there as
an argument, the step holds only within the call that passed it, which is the step's *context*: of
all that `retry` is handed, a walk that came from one caller goes on to that caller's callback.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.knowledge.inheritance import MAX_LEVELS, heirs
from recon_tasks.knowledge.members import Members
from recon_tasks.languages.kit.channels import ANY, MADE
from recon_tasks.model import Call, Edge, Flow, Half, Put, path_of
from recon_tasks.store.graph.halves import Side, is_indirect
from recon_tasks.store.graph.view import Graph

Route = tuple[Put | Flow, ...]
Keys = tuple[str, ...]

MAX_KEYS = 3
"""A value is followed into this many containers, one inside the other."""

MAX_MEMBERS = 2
"""The way of an object may rest on that of another, whose member holds it, this many times."""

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
    def methods(self, id: str) -> Sequence[str]: ...


class _Stored:
    """The evidence as the store has it. Without `members`, indirect halves are left out."""

    def __init__(self, graph: Graph, members: Members | None = None) -> None:
        self._graph, self._members = graph, members

    def halves(self, side: Side, name: str) -> Sequence[Half]:
        if self._members:
            return self._members.at(side, name)
        return [it for it in self._graph.halves.at(side, name) if not is_indirect(it)]

    def kind(self, id: str) -> str:
        return node.kind if (node := self._graph.node(id)) else ""

    def bases(self, id: str) -> Sequence[str]:
        return [edge.target for edge in self._graph.edges_from(id, "inherits")]

    def methods(self, id: str) -> Sequence[str]:
        nodes = () if id.startswith("external:") else self._graph.nodes_in(path_of(id))
        return [it.name for it in nodes if it.parent == id and it.kind == "method"]


class Joins:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def made_by(self, call: Call, *, any_context: bool) -> Iterator[Join]:
        """Where a call leads. Without `any_context`, only the steps that need none."""
        for put in self._values(call.place, _keys(call.taken), arguments=any_context):
            for target in self.targets(put, call):
                yield Join(call, put, target)

    def begun_by(self, argument: Put | Flow, *, any_context: bool) -> Iterator[Join]:
        """The steps in the context of one argument.

        With `any_context`, it may also be one that its source was handed.
        """
        if isinstance(argument, Put):
            yield from self._of(argument, leave_context=False)
            return
        for call, route, asked in self._uses(argument):
            wanted = _before(argument, asked)
            if wanted is not None:
                for put in self._values(argument.origin, wanted, arguments=any_context):
                    yield from (Join(call, put, it, route) for it in self.targets(put, call))

    def of_value(self, id: str) -> Iterator[Join]:
        """The steps to a function or class that is put somewhere, or to the class's methods."""
        for put in self._evidence.halves(Side.VALUE, id):
            if isinstance(put, Put):
                yield from self._of(put, leave_context=True)

    def _values(self, place: str, wanted: Keys, *, arguments: bool) -> Iterator[Put]:
        """What reaches a place under some keys. Without `arguments`, only what is stored there."""
        sides = (Side.STORED, Side.PASSED) if arguments else (Side.STORED,)
        waiting = [(side, place, wanted) for side in sides]
        seen = set(waiting)
        for side, place, wanted in waiting:
            for half in self._evidence.halves(side, place):
                if isinstance(half, Put):
                    rest = _without(wanted, _keys(half.within))
                    if rest == ():
                        yield half
                    elif rest and _is_method(rest) and (member := _chosen(half.member, rest[0])):
                        yield half._replace(member=member)
                elif isinstance(half, Flow) and (before := _before(half, wanted)) is not None:
                    for earlier in (Side.STORED, Side.PASSED):
                        if (state := (earlier, half.origin, before)) not in seen:
                            seen.add(state)
                            waiting.append(state)

    def _of(self, put: Put, *, leave_context: bool) -> Iterator[Join]:
        """The steps to a value that is put, once for each context."""
        first: Route = (put,) if put.passed else ()
        waiting = [(put.place, _keys(put.within), put.member, first)]
        seen = {(*waiting[0][:3], _context(first))}
        for place, keys, member, route in waiting:
            for half in self._evidence.halves(Side.LEAVING, place):
                if isinstance(half, Put):
                    continue
                taken, chosen = _keys(half.taken), member
                if _is_method(taken[len(keys) :]):
                    if member != put.member or not (chosen := _chosen(member, taken[-1])):
                        continue
                    taken = taken[:-1]
                if (rest := _without(keys, taken)) is None:
                    continue
                if isinstance(half, Call):
                    value = put if chosen == put.member else put._replace(member=chosen)
                    for target in () if rest else self.targets(value, half):
                        yield Join(half, value, target, route)
                elif half.passed or leave_context:
                    onward, rest = (*route, half) if half.passed else (), _keys(half.within) + rest
                    state = half.place, rest, chosen, _context(onward)
                    if len(rest) <= MAX_KEYS and state not in seen:
                        seen.add(state)
                        waiting.append((half.place, rest, chosen, onward))

    def _uses(self, argument: Flow) -> Iterator[tuple[Call, Route, Keys]]:
        """The calls that an argument comes to, with the keys that they take out of it."""
        # Each state has the keys taken out of the argument, and those put around it since.
        waiting: list[tuple[str, Keys, Keys, Route]] = [(argument.place, (), (), (argument,))]
        seen = {waiting[0][:3]}
        for place, asked, around, route in waiting:
            for half in self._evidence.halves(Side.LEAVING, place):
                if isinstance(half, Put):
                    continue
                taken = _keys(half.taken)
                if (left := _without(around, taken[: len(around)])) is None:
                    continue
                more = asked + taken[len(around) :]
                if isinstance(half, Call):
                    if not left:
                        yield half, route, more
                elif half.passed:
                    state = half.place, more, _keys(half.within) + left
                    if max(len(more), len(state[2])) <= MAX_KEYS and state not in seen:
                        seen.add(state)
                        waiting.append((*state, (*route, half)))

    def targets(self, put: Put, call: Call) -> list[str]:
        """What the call may run if it finds this value."""
        kind = self._evidence.kind(put.target)
        if not (name := call.member or put.member):
            return [put.target] if kind in _CALLABLE else []
        if kind not in ("class", "entity"):
            return []
        names = [name]
        if name.endswith(ANY):
            own = (it for id in self._search_order(put.target) for it in self._evidence.methods(id))
            names = list(dict.fromkeys(it for it in own if it.startswith(name[:-1])))
        return [method for it in names if (method := self._method(put.target, it))]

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
            elif (base := bases.pop()) not in seen and len(stack) <= MAX_LEVELS:
                seen.add(base)
                stack.append((base, list(self._evidence.bases(base))))
        yield from reversed(finished[:-1])


def _keys(written: str) -> Keys:
    return tuple(written.split()) if written else ()


def _is_method(keys: Keys) -> bool:
    return len(keys) == 1 and keys[0][0] == "."


def _chosen(member: str, key: str) -> str:
    """A put's `member` once `key` is taken from it. Empty if nothing can be."""
    if key != MADE:
        return key[1:]
    return "" if member else "__call__"


def _without(keys: Keys, first: Keys) -> Keys | None:
    """`keys` less those that `first` matches. None if they do not start so."""
    if len(first) > len(keys):
        return None
    for one, other in zip(keys, first, strict=False):
        if (one != other and ANY not in (one, other)) or "." in (one[0], other[0]):
            return None
    return keys[len(first) :]


def _before(flow: Flow, wanted: Keys) -> Keys | None:
    """The keys in a flow's origin of what lies under `wanted` in its place."""
    rest = _without(wanted, _keys(flow.within))
    if rest is None:
        return None
    keys = _keys(flow.taken) + rest
    return keys if len(keys) - _is_method(keys[-1:]) <= MAX_KEYS else None


def _context(route: Route) -> str | None:
    return route[0].source if route else None


class GraphJoins(Joins):
    """Joins over the whole store, which can also be asked from a step's end."""

    def __init__(self, graph: Graph, *, through_members: bool = True) -> None:
        """Steps `through_members` cost in proportion to all uses of those members' names."""
        inner = Joins(_Stored(graph))
        self._members: Members | None = None
        for _ in range(MAX_MEMBERS if through_members else 0):
            values = partial(inner._values, arguments=True)
            self._members = Members(graph, values, inner._search_order)
            inner = Joins(_Stored(graph, self._members))
        super().__init__(_Stored(graph, self._members))
        self._graph = graph
        self._by_value: dict[str, dict[str, list[Join]]] = {}
        self._by_end: dict[str, list[Join]] = {}
        self._by_place: dict[tuple[str, str, str, bool], list[tuple[Put, str]]] = {}
        self._targets: dict[tuple[str, str, str], set[str]] = {}

    def made_by(self, call: Call, *, any_context: bool) -> Iterator[Join]:
        for half in self._plain(call):
            assert isinstance(half, Call)
            if (asked := (half.place, half.member, half.taken, any_context)) not in self._by_place:
                joins = super().made_by(half, any_context=any_context)
                self._by_place[asked] = [(it.put, it.target) for it in joins]
            yield from (Join(half, put, target) for put, target in self._by_place[asked])

    def begun_by(self, argument: Put | Flow, *, any_context: bool) -> Iterator[Join]:
        for half in self._plain(argument):
            assert not isinstance(half, Call)
            yield from super().begun_by(half, any_context=any_context)

    def _plain(self, half: Half) -> Sequence[Half]:
        if self._members:
            return self._members.plain(half)
        return () if is_indirect(half) else (half,)

    def to(self, id: str) -> Sequence[Join]:
        """The steps that end at a node: it is put somewhere, or a class that has it is."""
        if id not in self._by_end:  # each override of a method asks for that method's
            self._by_end[id] = list(self._ending_at(id))
        return self._by_end[id]

    def _ending_at(self, id: str) -> Iterator[Join]:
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
            if (asked := (call.place, call.member, call.taken)) not in self._targets:
                self._targets[asked] = {it.target for it in self.made_by(call, any_context=True)}
            for target in self._targets[asked]:
                yield Edge(call.source, target, "calls", (call.line,), (call.via,))
