"""Writes the halves of one file, from the origins of values. Internal."""

from collections.abc import Iterable

from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.builder import record
from recon_tasks.languages.python.facts import Term
from recon_tasks.languages.python.linking.extension import Output
from recon_tasks.languages.python.linking.found import (
    ANY,
    MADE,
    Found,
    Origin,
    as_member,
    replaced,
    wrap,
)
from recon_tasks.languages.python.linking.origins import Origins
from recon_tasks.languages.python.linking.values import Class, Function, Instance
from recon_tasks.model import MEMBER, Call, Flow, Put

_VARIABLE = channels.variable("")
_REPLACED = replaced("").removeprefix(_VARIABLE)


class Halves:
    def __init__(self, output: Output, origins: Origins) -> None:
        self._halves, self._origins = output.halves, origins
        self.source = ""  # the id of the definition that is being linked
        self._own_places = 0
        self._written: set[str] = set()  # the places in whose objects this file sets a member

    def enter(self, source: str) -> None:
        """Go on to another definition."""
        self.source, self._own_places = source, 0

    def read(self) -> set[str]:
        """The places that this file has called, passed on or written into, frameworks included."""
        return self._written | {
            it.origin if type(it) is Flow else it.place
            for it in self._halves
            if type(it) is not Put
        }

    def put(self, place: str, line: int, found: Iterable[Origin], *, passed: bool = False) -> None:
        source = self.source
        for it in found:
            held, taken = it.held, it.taken
            keys = " ".join(it.within) if it.within else ""
            method = taken[-1][1:] if taken and taken[-1][0] == "." else ""
            if isinstance(held, str):
                if taken:
                    if not method.endswith(ANY):
                        taken = as_member(Origin(held, taken)) or taken
                    elif MADE in taken:
                        continue
                    if passed and MEMBER in [key[0] for key in taken]:
                        continue  # far more often data than anything that is called
                if held != place or taken != it.within:
                    flow = place, source, line, held, passed, keys, " ".join(taken)
                    self._halves.append(record(Flow, flow))
                continue
            owner = held.receiver if type(held) is Function else held
            cls = owner.cls if type(owner) is Instance else None
            if type(cls) is Class and self._origins.is_protocol(cls):
                continue  # no object is an instance of a protocol, and its methods are stubs
            if isinstance(held, Instance):
                assert type(cls) is Class
                member = method or "__call__"
                put = place, source, line, cls.id, member, passed, not it.is_exact, keys
            else:
                is_virtual = type(held) is Function and held.is_bound
                put = place, source, line, held.id, method, passed, is_virtual, keys
            self._halves.append(record(Put, put))

    def call(self, found: Iterable[Origin], line: int, via: str = "callback") -> None:
        """Call whatever a value may be. Those that are known go through a place of their own."""
        values = []
        for it in found:
            if it.within:
                continue
            if not isinstance(it.held, str):
                values.append(it)
                continue
            has_method = it.taken and it.taken[-1][0] == "." and it.taken[-1] != MADE
            member, taken = (it.taken[-1][1:], it.taken[:-1]) if has_method else ("", it.taken)
            call = it.held, self.source, line, member, via, " ".join(taken)
            self._halves.append(record(Call, call))
        if values:
            self._own_places += 1
            place = channels.variable(f"{self.source} {self._own_places}")
            self.put(place, line, values)
            self.call_place(place, line, via=via)

    def call_place(self, place: str, line: int, member: str = "", via: str = "callback") -> None:
        self._halves.append(record(Call, (place, self.source, line, member, via, "")))

    def add(self, container: Term, line: int, found: Found) -> None:
        """Add to a container, if a variable or attribute holds it."""
        for it in self._origins.of(container) if found else ():
            self.write(it, line, found)
            is_home = isinstance(it.held, str) and it.held.startswith(_VARIABLE) and not it.within
            if is_home and not any(key[0] in (".", MEMBER) for key in it.taken):
                inner = found
                for key in reversed(it.taken):
                    inner = wrap(inner, key)
                if not (place := str(it.held)).endswith(_REPLACED):
                    self.put(place, line, inner)

    def write(self, member: Origin, line: int, found: Found, *, passed: bool = False) -> None:
        """Put into a member of an object that is in a place, if the origin is one."""
        if found and (keys := as_member(member)):
            self._written.add(place := str(member.held))
            inside = [Origin(it.held, it.taken, keys + it.within, it.is_exact) for it in found]
            self.put(place, line, inside, passed=passed)
