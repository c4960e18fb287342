"""Join the halves of channels into steps. Internal.

A value is put into a place, may flow on to others, and is called in the last. If it came there as
an argument, the step holds only within the call that passed it, which is the step's *context*: of
all that `retry` is handed, a walk that came from one caller goes on to that caller's callback.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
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
_Exit = tuple[Call | Flow, Keys, str]  # a half that takes a value on, with its keys and member then

MAX_KEYS = 3
"""A value is followed into this many containers, one inside the other."""

MAX_MEMBERS = 2
"""The way of an object may rest on that of another, whose member holds it, this many times."""

_PUTTER = ""  # the context of an argument, whoever passes it
CALLABLE = ("function", "method", "class", "entity")


class Join(NamedTuple):
    """A step from the source of `call` to `target`."""

    call: Call
    put: Put
    target: str
    route: Route = ()  # the arguments that last handed it on; the first one's source is the context


class Use(NamedTuple):
    """A call that finds whatever is put in one way, whichever value that is."""

    call: Call
    member: str  # the put's, or the method that was taken from it on the way
    route: Route  # as for a `Join`, but without the put
    is_direct: bool  # whether nothing stored it since the put

    def join(self, put: Put, target: str) -> Join:
        route = (put, *self.route) if self.is_direct and put.passed else self.route
        return Join(self.call, put, target, route)


class Arrival(NamedTuple):
    """The steps to one node through one put. Values that are put alike share their `uses`."""

    put: Put
    target: str
    uses: Sequence[Use]


class Evidence(Protocol):
    """All that a join asks of the graph."""

    @property
    def halves(self) -> Callable[[Side, str], Sequence[Half]]: ...
    def kind(self, id: str) -> str: ...
    def bases(self, id: str) -> Sequence[str]: ...
    def methods(self, id: str) -> Sequence[str]: ...


class _Stored:
    """The evidence as the store has it. Without `members`, indirect halves are left out."""

    def __init__(self, graph: Graph, members: Members | None = None) -> None:
        self._graph = graph
        self.halves: Callable[[Side, str], Sequence[Half]] = (
            members.at if members else cache(partial(_direct, graph))
        )

    def kind(self, id: str) -> str:
        return node.kind if (node := self._graph.node(id)) else ""

    def bases(self, id: str) -> Sequence[str]:
        return [edge.target for edge in self._graph.edges_from(id, "inherits")]

    def methods(self, id: str) -> Sequence[str]:
        nodes = () if id.startswith("external:") else self._graph.nodes_in(path_of(id))
        return [it.name for it in nodes if it.parent == id and it.kind == "method"]


def _direct(graph: Graph, side: Side, name: str) -> Sequence[Half]:
    return [it for it in graph.halves.at(side, name) if not is_indirect(it)]


class Joins:
    """It keeps what it has worked out, and so asks its evidence some things only once."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._exits: dict[tuple[str, Keys, str, bool], list[_Exit]] = {}
        self._puts: dict[tuple[str, str, bool], list[Put]] = {}
        self._orders: dict[str, list[str]] = {}
        self._runs: dict[tuple[str, str], list[str]] = {}

    def made_by(self, call: Call, *, any_context: bool) -> Iterator[Join]:
        """Where a call leads. Without `any_context`, only the steps that need none."""
        for put, target in self._found_by(call, any_context):
            yield Join(call, put, target)

    def _found_by(self, call: Call, any_context: bool) -> list[tuple[Put, str]]:
        if (asked := (call.place, call.taken, any_context)) not in self._puts:
            puts = self._values(call.place, _keys(call.taken), arguments=any_context)
            self._puts[asked] = list(puts)
        return [
            (put, target)
            for put in self._puts[asked]
            for target in self._targets(put.target, call.member or put.member)
        ]

    def begun_by(self, argument: Put | Flow, *, any_context: bool) -> Iterator[Join]:
        """The steps in the context of one argument.

        With `any_context`, it may also be one that its source was handed.
        """
        if isinstance(argument, Put):
            for use in self._uses_of(argument, leave_context=False):
                for target in self._targets(argument.target, use.call.member or use.member):
                    yield use.join(argument, target)
            return
        for call, route, asked in self._uses(argument):
            wanted = _before(argument, asked)
            if wanted is not None:
                for put in self._values(argument.origin, wanted, arguments=any_context):
                    for target in self._targets(put.target, call.member or put.member):
                        yield Join(call, put, target, route)

    def _values(self, place: str, wanted: Keys, *, arguments: bool) -> Iterator[Put]:
        """What reaches a place under some keys. Without `arguments`, only what is stored there."""
        sides = (Side.STORED, Side.PASSED) if arguments else (Side.STORED,)
        waiting = [(side, place, wanted) for side in sides]
        seen = set(waiting)
        for side, place, wanted in waiting:
            for half in self._evidence.halves(side, place):
                if isinstance(half, Put):
                    rest = _without(wanted, _keys(half.within)) if half.within else wanted
                    if rest == ():
                        yield half
                    elif rest and _is_method(rest) and (member := _chosen(half.member, rest[0])):
                        yield half._replace(member=member)
                elif isinstance(half, Flow) and (before := _before(half, wanted)) is not None:
                    for earlier in (Side.STORED, Side.PASSED):
                        if (state := (earlier, half.origin, before)) not in seen:
                            seen.add(state)
                            waiting.append(state)

    def _uses_of(self, put: Put, *, leave_context: bool) -> Iterator[Use]:
        """The calls that find what is put, once for each context."""
        waiting: list[tuple[str, Keys, str, Route, bool]]
        waiting = [(put.place, _keys(put.within), put.member, (), True)]
        seen = {(*waiting[0][:3], _PUTTER if put.passed else None)}
        for place, keys, member, route, is_direct in waiting:
            for half, rest, chosen in self._leaving(place, keys, member, member == put.member):
                if isinstance(half, Call):
                    yield Use(half, chosen, route, is_direct)
                elif half.passed:
                    onward = (*route, half)
                    context = _PUTTER if is_direct and put.passed else onward[0].source
                    if (state := (half.place, rest, chosen, context)) not in seen:
                        seen.add(state)
                        waiting.append((half.place, rest, chosen, onward, is_direct))
                elif leave_context and (stored := (half.place, rest, chosen, None)) not in seen:
                    seen.add(stored)
                    waiting.append((half.place, rest, chosen, (), False))

    def _leaving(self, place: str, keys: Keys, member: str, is_whole: bool) -> list[_Exit]:
        """What takes a value that lies under `keys`. A method is taken only from a whole one."""
        if (asked := (place, keys, member, is_whole)) in self._exits:
            return self._exits[asked]
        found: list[_Exit] = []
        for half in self._evidence.halves(Side.LEAVING, place):
            if isinstance(half, Put):
                continue
            rest: Keys | None = keys
            chosen = member
            if half.taken:
                taken = _keys(half.taken)
                if _is_method(taken[len(keys) :]):
                    if not (is_whole and (chosen := _chosen(member, taken[-1]))):
                        continue
                    taken = taken[:-1]
                rest = _without(keys, taken)
            if rest is None:
                continue
            if isinstance(half, Call):
                if not rest:
                    found.append((half, rest, chosen))
            elif len(rest := _keys(half.within) + rest) <= MAX_KEYS:
                found.append((half, rest, chosen))
        self._exits[asked] = found
        return found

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

    def _targets(self, value: str, name: str) -> list[str]:
        """What runs if a call finds this value, and calls its method `name` or else itself."""
        if (value, name) not in self._runs:
            self._runs[value, name] = self._find_targets(value, name)
        return self._runs[value, name]

    def _find_targets(self, value: str, name: str) -> list[str]:
        kind = self._evidence.kind(value)
        if not name:
            return [value] if kind in CALLABLE else []
        if kind not in ("class", "entity"):
            return []
        names = [name]
        if name.endswith(ANY):
            own = (it for id in self._search_order(value) for it in self._evidence.methods(id))
            names = list(dict.fromkeys(it for it in own if it.startswith(name[:-1])))
        return [method for it in names if (method := self._method(value, it))]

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
        if owner not in self._orders:
            self._orders[owner] = self._bases_in_order(owner)
        yield from self._orders[owner]

    def _bases_in_order(self, owner: str) -> list[str]:
        finished: list[str] = []
        seen, stack = {owner}, [(owner, list(self._evidence.bases(owner)))]
        while stack:
            if not (bases := stack[-1][1]):
                finished.append(stack.pop()[0])
            elif (base := bases.pop()) not in seen and len(stack) <= MAX_LEVELS:
                seen.add(base)
                stack.append((base, list(self._evidence.bases(base))))
        return finished[-2::-1]


@lru_cache(1 << 12)
def _keys(written: str) -> Keys:
    return tuple(written.split()) if written else ()


def _is_method(keys: Keys) -> bool:
    return len(keys) == 1 and keys[0][0] == "."


def _chosen(member: str, key: str) -> str:
    """A put's `member` once `key` is taken from it. Empty if nothing can be."""
    if key != MADE:
        return key[1:]
    return "" if member else "__call__"


@lru_cache(1 << 12)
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
    rest = _without(wanted, _keys(flow.within)) if flow.within else wanted
    if rest is None:
        return None
    keys = _keys(flow.taken) + rest
    if len(keys) <= MAX_KEYS:
        return keys
    return keys if len(keys) == MAX_KEYS + 1 and _is_method(keys[-1:]) else None


class GraphJoins(Joins):
    """Joins over the whole store, which can also be asked from a step's end."""

    def __init__(self, graph: Graph, *, through_members: bool = True) -> None:
        """Steps `through_members` cost in proportion to all uses of those members' names."""
        inner = Joins(_Stored(graph))
        self._members: Members | None = None
        for _ in range(MAX_MEMBERS if through_members else 0):
            values = partial(inner._values, arguments=True)
            self._members = Members(graph, inner._evidence.halves, values, inner._search_order)
            inner = Joins(_Stored(graph, self._members))
        super().__init__(_Stored(graph, self._members))
        self._graph = graph
        self._by_value: dict[str, dict[str, list[Arrival]]] = {}
        self._by_end: dict[str, list[Arrival]] = {}
        self._by_put: dict[tuple[str, str, str, bool], dict[str, list[Use]]] = {}
        self._ends: dict[tuple[str, str, str], list[str]] = {}

    def made_by(self, call: Call, *, any_context: bool) -> Iterator[Join]:
        for half in self._plain(call):
            assert isinstance(half, Call)
            yield from super().made_by(half, any_context=any_context)

    def ends_of(self, call: Call) -> Sequence[str]:
        """Where a call leads in any context. Calls that are made alike share one list."""
        if (asked := (call.place, call.member, call.taken)) not in self._ends:
            joins = self.made_by(call, any_context=True)
            self._ends[asked] = list(dict.fromkeys(it.target for it in joins))
        return self._ends[asked]

    def begun_by(self, argument: Put | Flow, *, any_context: bool) -> Iterator[Join]:
        for half in self._plain(argument):
            assert not isinstance(half, Call)
            yield from super().begun_by(half, any_context=any_context)

    def _plain(self, half: Half) -> Sequence[Half]:
        if self._members:
            return self._members.plain(half)
        return () if is_indirect(half) else (half,)

    def to(self, id: str) -> Sequence[Arrival]:
        """The steps that end at a node: it is put somewhere, or a class that has it is."""
        if id not in self._by_end:  # each override of a method asks for that method's
            node, values = self._graph.node(id), [id]
            if node and node.kind == "method" and node.parent:
                values += heirs(self._graph, node.parent, node.name)
            self._by_end[id] = [it for value in values for it in self._of(value).get(id, ())]
        return self._by_end[id]

    def _of(self, value: str) -> dict[str, list[Arrival]]:
        """By their end, the steps to a function or class, or to the class's methods."""
        if value not in self._by_value:
            found: dict[str, list[Arrival]] = {}
            for put in self._evidence.halves(Side.VALUE, value):
                assert isinstance(put, Put)
                for name, uses in self._uses_by_name(put).items():
                    for target in self._targets(value, name):
                        found.setdefault(target, []).append(Arrival(put, target, uses))
            self._by_value[value] = found
        return self._by_value[value]

    def _uses_by_name(self, put: Put) -> dict[str, list[Use]]:
        """By the method that they call, if any."""
        if (alike := (put.place, put.within, put.member, put.passed)) not in self._by_put:
            found: dict[str, list[Use]] = {}
            for use in self._uses_of(put, leave_context=True):
                found.setdefault(use.call.member or use.member, []).append(use)
            self._by_put[alike] = found
        return self._by_put[alike]

    def edges(self, halves: Iterable[Half]) -> Iterator[Edge]:
        """The steps that the calls among `halves` make, as edges tagged with their `via`."""
        for call in halves:
            if isinstance(call, Call) and self._graph.node(call.source):
                for target in self.ends_of(call):
                    yield Edge(call.source, target, "calls", (call.line,), (call.via,))
