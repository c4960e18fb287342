"""The halves of channels, kept by part behind an index of places. Internal.

Joined steps are not stored: a thousand senders and a thousand receivers are two thousand halves,
but a million steps.
"""

from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from itertools import chain, starmap
from sqlite3 import Connection
from typing import Any

from recon_tasks.model import MEMBER, Call, Flow, Half, Put, members_in, path_of
from recon_tasks.store.disk.packing import inflate, shrink, unpack
from recon_tasks.store.graph.schema import PASSES, key

_ROLES = Put, Flow, Call
_NUMBERS = {role: (number,) for number, role in enumerate(_ROLES)}

PREFIXED = "*"
"""The name by which halves are found whose member is any that starts with a prefix."""


class Side(StrEnum):
    """How a half is found."""

    STORED = "stored"  # by the place that it enters, to stay
    PASSED = "passed"  # by the place that it enters, for one call
    LEAVING = "leaving"  # by the place that it calls, or that it flows from
    VALUE = "value"  # by the function or class that it puts
    READING = "reading"  # by the name of a member through which it takes its value
    WRITING = "writing"  # by the name of a member through which it enters


def side_key(side: Side, name: str) -> int:
    return key("\0".join((side, name)))


def owed_name(side_key: int) -> str:
    """What a stage is owed, in place of a path, when the halves under a key changed."""
    return f"place:{side_key}"


_STORED, _PASSED, _LEAVING, _VALUE, _READING, _WRITING = Side  # an enum's attributes are slow


def _sides(half: Half) -> tuple[tuple[Side, str], ...]:
    """An end that goes through members is found by the last one's name, and not by its place."""
    if isinstance(half, Put):
        leaving = _VALUE, half.target
    elif MEMBER in half.taken and (names := members_in(half.taken)):
        leaving = _READING, names[-1]
    else:
        leaving = _LEAVING, half.place if isinstance(half, Call) else half.origin
    if isinstance(half, Call):
        return (leaving,)
    if MEMBER in half.within and (names := members_in(half.within)):
        return (_WRITING, PREFIXED if names[-1].endswith(PREFIXED) else names[-1]), leaving
    return (_PASSED if half.passed else _STORED, half.place), leaving


def is_indirect(half: Half) -> bool:
    """Whether it goes through a member of an object: see `knowledge/members.py`."""
    if isinstance(half, Flow):
        keys = f"{half.taken} {half.within}"
    else:
        keys = half.within if isinstance(half, Put) else half.taken
    return MEMBER in keys and bool(members_in(keys))


def without_line(half: Half) -> Half:
    """For comparisons that moving code must not upset."""
    return tuple.__new__(type(half), (half.place, half.source, 0, *half[3:]))


class PartHalves:
    """The halves of one part, in source order."""

    def __init__(self, halves: Sequence[Half] = (), *, is_test: bool = False) -> None:
        self.all, self.is_test = halves, is_test

    @classmethod
    def decode(cls, content: bytes) -> "PartHalves":
        if not content:
            return cls()
        is_test, rows = unpack(inflate(content))
        halves: list[Any] = [tuple.__new__(_ROLES[row[0]], row[1:]) for row in rows]
        return cls(halves, is_test=is_test)

    def encode(self) -> bytes:
        rows = dict.fromkeys([_NUMBERS[type(half)] + half for half in self.all])
        return shrink((self.is_test, list(rows))) if rows else b""

    @cached_property
    def by_side(self) -> dict[tuple[Side, str], list[Half]]:
        groups: dict[tuple[Side, str], list[Half]] = {}
        for half in self.all:
            for side in _sides(half):
                groups.setdefault(side, []).append(half)
        return groups

    @cached_property
    def by_source(self) -> dict[str, list[Half]]:
        groups: dict[str, list[Half]] = {}
        for half in self.all:
            groups.setdefault(half.source, []).append(half)
        return groups

    def side_keys(self) -> list[int]:
        return list(starmap(side_key, set(chain.from_iterable(map(_sides, self.all)))))

    def differing(self, other: "PartHalves") -> set[int]:
        """The keys under which the two say something different. Lines do not count."""
        if self._said(self.all) == other._said(other.all):  # as after most edits
            return set()
        ours, theirs = self.by_side, other.by_side
        return {
            side_key(*side)
            for side in ours.keys() | theirs.keys()
            if self._said(ours.get(side, ())) != other._said(theirs.get(side, ()))
        }

    def _said(self, halves: Sequence[Half]) -> list[tuple[bool, Half]]:
        return [(self.is_test, without_line(half)) for half in halves]


class Halves:
    """Reads halves, ordered by path and then as their language gave them."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._parts: dict[int, PartHalves] = {}
        self._by_key: dict[tuple[int, bool], list[PartHalves]] = {}
        self._by_path: dict[str, list[PartHalves]] = {}

    def _read(self, sql: str, *values: Any) -> list[PartHalves]:
        numbers = [number for (number,) in self._db.execute(sql, values).fetchall()]
        for number in numbers:
            if number not in self._parts:
                row = self._db.execute("SELECT content FROM halves WHERE part = ?", (number,))
                self._parts[number] = PartHalves.decode(row.fetchone()[0])
        return [self._parts[number] for number in numbers]

    def at(self, side: Side, name: str, *, tests: bool = True) -> list[Half]:
        if (asked := (side_key(side, name), tests)) not in self._by_key:
            self._by_key[asked] = self._read(
                "SELECT part FROM places JOIN halves USING (part)"
                f" JOIN files ON file = part / {PASSES}"
                " WHERE key = ? AND (? OR NOT is_test) ORDER BY path, part",
                *asked,
            )
        return [half for part in self._by_key[asked] for half in part.by_side.get((side, name), ())]

    def of(self, source: str) -> list[Half]:
        """Those in the body of one node."""
        if (path := path_of(source)) not in self._by_path:
            self._by_path[path] = self._read(
                f"SELECT part FROM files JOIN halves ON part >= file * {PASSES}"
                f" AND part < (file + 1) * {PASSES} WHERE path = ? ORDER BY part",
                path,
            )
        return [half for part in self._by_path[path] for half in part.by_source.get(source, ())]

    def unordered(self) -> list[Half]:
        return [half for part in self._read("SELECT part FROM halves") for half in part.all]
