"""Halves that go through a member of an object whose class only a join shows. Internal.

In `engine.filters.add()`, the file knows only that `engine` is a parameter. Once a join has found
its class, the call is one on the place of `Engine.filters`. Such an *indirect* half stands for one
plain half for each class, so joins need no rule of their own for it. The object itself is
found by a join that sees fewer such halves, which bounds the work and makes a step the same from
either end.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.channels import ARGUMENT, MADE
from recon_tasks.model import MEMBER, Call, Flow, Half, Put, members_in, path_of
from recon_tasks.store.graph.halves import PREFIXED, Side, is_indirect
from recon_tasks.store.graph.view import Graph

Keys = tuple[str, ...]
_Groups = dict[tuple[bool, str], list[Half]]  # by whether they are passed, and by their place

_FEW = 30  # so many uses of a member's name are simply all looked at
_STEPS = 2  # for each use of a name, how far the objects of one class are followed instead
_CLASSES = 3  # for one name, of how many classes that is tried


class Members:
    """The inner join gives its `halves`, the `values` in a place, and a class's `search_order`."""

    def __init__(
        self,
        graph: Graph,
        halves: Callable[[Side, str], Iterable[Half]],
        values: Callable[[str, Keys], Iterable[Put]],
        search_order: Callable[[str], Iterable[str]],
    ) -> None:
        self._graph, self._halves = graph, halves
        self._values, self._search_order = values, search_order
        self._at: dict[tuple[Side, str], list[Half]] = {}
        self._through: dict[tuple[Side, str], dict[str | None, _Groups]] = {}
        self._holders: dict[tuple[str, Keys], list[tuple[str, bool]]] = {}
        self._homes: dict[tuple[str, str], list[str]] = {}

    def at(self, side: Side, name: str) -> Sequence[Half]:
        """The plain halves at a place, and those that indirect ones stand for."""
        if (side, name) not in self._at:
            found = [it for half in self._graph.halves.at(side, name) for it in self.plain(half)]
            place = channels.result(name) if side is Side.VALUE else name
            if member := channels.member_of(place):
                is_read = side in (Side.LEAVING, Side.VALUE)
                through = Side.READING if is_read else Side.WRITING
                found += self._named(through, member, place).get((side is Side.PASSED, name), ())
                if side is Side.PASSED:
                    found += self._named(through, PREFIXED, place).get((True, name), ())
            self._at[side, name] = found
        return self._at[side, name]

    def plain(self, half: Half) -> Sequence[Half]:
        """The halves that one stands for, which may be only itself."""
        if not is_indirect(half):
            return (half,)
        found = self._read(half) if members_in(_taken(half)) else self._write(half)
        return [it for nearer in dict.fromkeys(found) for it in self.plain(nearer)]

    def _named(self, side: Side, member: str, place: str) -> _Groups:
        """What stands for the halves through a member, at least for the class that has `place`.

        Most uses of a common name are of other classes. To follow the objects of one class
        often costs less than to find the class at each use, and gives the same halves.
        """
        known = self._through.setdefault((side, member), {})
        if None in known:
            return known[None]
        if (owner := _owner_of(place)) in known:
            return known[owner]
        uses = self._graph.halves.at(side, member)
        if uses and not self._may_have_members(owner):
            return {}
        is_worth = len(uses) > _FEW and len(known) < _CLASSES
        places = self._places_with(owner, _STEPS * len(uses)) if is_worth else None
        if places is None:
            return known.setdefault(None, self._grouped(side, uses))
        names = set(map(channels.member_of, places))
        near = (it for it in uses if _may_come_from(side, it, places, names))
        return known.setdefault(owner, self._grouped(side, near))

    def _may_have_members(self, id: str) -> bool:
        return (node := self._graph.node(id)) is not None and node.kind not in (
            "function",
            "method",
        )

    def _places_with(self, owner: str, most: int) -> set[str] | None:
        """Where a class, a subclass or an instance may get, under any keys.

        None if those places and the classes' edges are more than `most`.
        """
        waiting = [(Side.VALUE, owner)]
        seen = set(waiting)
        for side, name in waiting:
            if side is Side.VALUE and (most := most - self._graph.count_edges_to(name)) < 0:
                return None
            onward = [
                (Side.LEAVING, it.place) for it in self._halves(side, name) if type(it) is not Call
            ]
            if side is Side.VALUE:
                onward += ((side, it.source) for it in self._graph.edges_to(name, "inherits"))
            waiting += (it for it in dict.fromkeys(onward) if it not in seen)
            seen.update(onward)
            if len(waiting) > most:
                return None
        return {name for side, name in waiting if side is Side.LEAVING}

    def _grouped(self, side: Side, uses: Iterable[Half]) -> _Groups:
        """What they stand for, by the place that it leaves or enters."""
        groups: _Groups = {}
        for half in (it for indirect in uses for it in self.plain(indirect)):
            if side is Side.READING:
                start = half.target if isinstance(half, Put) else _origin(half)
                groups.setdefault((False, start), []).append(half)
            elif not isinstance(half, Call):
                groups.setdefault((half.passed, half.place), []).append(half)
        return groups

    def _read(self, half: Half) -> Iterator[Half]:
        assert not isinstance(half, Put)
        before, name, after = _split(half.taken)
        for cls, is_instance in self._classes(_origin(half), before):
            for id in self._declaring(cls, name):
                node, rest = self._graph.node(id), after
                if node is None or node.kind == "variable":
                    places = [channels.variable(id), channels.inferred(id)]
                elif "property" in node.tags:
                    places = [channels.result(id)] * is_instance
                elif not after and isinstance(half, Flow):
                    places = []
                    yield Put(*half[:3], id, "", half.passed, False, half.within)
                else:
                    places, rest = [channels.result(id)] * (after[:1] == (MADE,)), after[1:]
                for place in places:
                    if isinstance(half, Call):
                        yield half._replace(place=place, taken=" ".join(rest))
                    else:
                        yield half._replace(origin=place, taken=" ".join(rest))

    def _write(self, half: Half) -> Iterator[Half]:
        assert not isinstance(half, Call)
        before, name, after = _split(half.within)
        for cls, is_instance in self._classes(half.place, before):
            for id in self._declaring(cls, name):
                node = self._graph.node(id)
                if not (after and after[0].startswith(ARGUMENT)):
                    if node is None or node.kind == "variable":
                        yield half._replace(place=channels.variable(id), within=" ".join(after))
                elif is_instance and node and node.kind == "method":
                    if (key := after[0][1:]).isdigit():
                        key = str(int(key) + ("static" not in node.tags))
                    place = channels.parameter(id, key)
                    yield half._replace(place=place, within=" ".join(after[1:]))

    def _classes(self, place: str, keys: Keys) -> list[tuple[str, bool]]:
        """The class of each object that is there, and whether it is an instance of it."""
        if (place, keys) not in self._holders:
            found = {(it.target, bool(it.member)): None for it in self._values(place, keys)}
            self._holders[place, keys] = [
                it for it in found if (node := self._graph.node(it[0])) and node.kind == "class"
            ]
        return self._holders[place, keys]

    def _declaring(self, cls: str, name: str) -> list[str]:
        """The ids that a member may have. One that only methods assign has no node to say which."""
        if name.endswith(PREFIXED):
            owners = [it for it in self._search_order(cls) if not it.startswith("external:")]
            nodes = (
                it for id in owners for it in self._graph.nodes_in(path_of(id)) if it.parent == id
            )
            names = dict.fromkeys(it.name for it in nodes if it.name.startswith(name[:-1]))
            return [id for it in names for id in self._declaring(cls, it)]
        if (cls, name) not in self._homes:
            found = []
            for owner in self._search_order(cls):
                if not owner.startswith("external:"):
                    found.append(id := f"{owner}.{name}")
                    if node := self._graph.node(id):
                        found = found if node.kind == "variable" else [id]
                        break
            self._homes[cls, name] = found
        return self._homes[cls, name]


def _owner_of(place: str) -> str:
    """The class whose member a place belongs to."""
    return place.partition(" ")[2].rpartition(".")[0]


def _may_come_from(side: Side, half: Half, places: set[str], names: set[str]) -> bool:
    """Whether the object of a half's last member lies in one of `places`, or a member so named."""
    if side is Side.READING or isinstance(half, Call):
        start, members = _origin(half), members_in(_taken(half))
    else:
        start, members = half.place, members_in(half.within)
    if len(members) == 1:
        return start in places
    return members[-2] in names or members[-2].endswith(PREFIXED)


def _taken(half: Half) -> str:
    return "" if isinstance(half, Put) else half.taken


def _origin(half: Half) -> str:
    return half.place if isinstance(half, Call | Put) else half.origin


def _split(written: str) -> tuple[Keys, str, Keys]:
    """The keys before the first member, its name, and the keys after it."""
    keys = tuple(written.split())
    at = next(at for at, key in enumerate(keys) if key.startswith(MEMBER))
    return keys[:at], keys[at][1:], keys[at + 1 :]
