"""An `Origin`, and what becomes of some when they go into a container or come out. Internal.

Inference says what one file can show alone. The rest lies in *places* that other files fill, such
as a parameter or a registry. An origin is one or the other, and nothing is looked up to name a
place: `knowledge/joins.py` finds what is there.
"""

from collections.abc import Iterable

from msgspec import Struct

from recon_tasks.languages.kit import channels
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.generics import upper_bound
from recon_tasks.languages.python.linking.values import (
    Class,
    Function,
    Instance,
    Value,
    options,
)
from recon_tasks.model import MEMBER

MAX_KEYS = 3
ANY, MADE = channels.ANY, channels.MADE

_PARAMETER = channels.parameter("", "").split()[0]


class Origin(Struct, frozen=True, gc=False):
    held: str | Function | Class | Instance  # a place, or the value itself
    taken: tuple[str, ...] = ()  # as in a `Flow`
    within: tuple[str, ...] = ()
    is_exact: bool = False  # an instance of just that class

    @property
    def is_inferred(self) -> bool:
        """Whether it is a whole value that inference shows without any place."""
        return not (self.within or self.taken or type(self.held) is str)

    @property
    def is_in_parameter(self) -> bool:
        return type(self.held) is str and self.held.startswith(_PARAMETER)


Found = tuple[Origin, ...]


def replaced(id: str) -> str:
    """The place of what subclasses give a class's variable instead."""
    return channels.variable(f"{id} replaced")


def wrappers(function: str) -> str:
    """The place of what a function's decorators put in its stead."""
    return channels.variable(f"{function} decorated")


def take(found: Iterable[Origin], key: str) -> Found:
    """What lies under a key of a container, or with `.name`, the method of an instance."""
    kept = []
    for it in found:
        if it.within:
            if key[0] != "." and (key == it.within[0] or ANY in (key, it.within[0])):
                kept.append(Origin(it.held, it.taken, it.within[1:], it.is_exact))
        elif it.taken and it.taken[-1][0] == ".":
            if it.taken[-1] != MADE:
                if (
                    len(it.taken) < MAX_KEYS
                    and it.taken[-1][-1] != ANY
                    and (member := as_member(it))
                ):
                    kept.append(Origin(it.held, (*member, key)))
            elif key != MADE and (key[0] == "." or _is_result(it.taken)):
                kept.append(Origin(it.held, (*it.taken, key)))
        elif len(it.taken) >= MAX_KEYS:
            continue
        elif type(it.held) is str or (key[0] == "." and type(it.held) is not Function):
            kept.append(Origin(it.held, (*it.taken, key), (), it.is_exact))
    return tuple(kept)


def _is_result(taken: tuple[str, ...]) -> bool:
    return len(taken) > 1 and taken[-2][0] == MEMBER


def as_member(it: Origin) -> tuple[str, ...]:
    """If the last that is taken from a place is `.name`, the keys with that as a member."""
    if type(it.held) is not str or it.within or not it.taken:
        return ()
    *before, last = it.taken
    return (*before, MEMBER + last[1:]) if last[0] == "." and last != MADE else ()


def wrap(found: Iterable[Origin], key: str) -> Found:
    return tuple([
        Origin(it.held, it.taken, (key, *it.within), it.is_exact)
        for it in found
        if len(it.within) < MAX_KEYS
    ])  # fmt: skip


def known(value: Value, is_exact: bool = False) -> Found:
    """The project's functions, classes and instances in a value."""
    if value is None:
        return ()
    if type(value) is Instance:  # the commonest by far
        if type(value.cls) is Class:
            return (Origin(value, (), (), is_exact),)
        if not value.arguments:
            return ()
    elif type(value) is Function or type(value) is Class:
        return (Origin(value),)
    found: list[Origin] = []
    for it in options(upper_bound(value)):
        if type(it) is Function or type(it) is Class:
            found.append(Origin(it))
        elif type(it) is not Instance:
            continue
        elif type(it.cls) is Class:
            found.append(Origin(it, (), (), is_exact))
        elif it.arguments and (shape := library.shape(it)):
            if shape == "tuple" and library.ANY_LENGTH not in it.arguments:
                for position, item in enumerate(it.arguments):
                    found += wrap(known(item), str(position))
            elif shape in ("tuple", "items", "iterator", "mapping"):
                found += wrap(known(library.item(it, None)), ANY)
    return tuple(found)


def places(found: Found) -> Found:
    if len(found) == 1:
        return found if type(found[0].held) is str else ()
    return found and tuple([it for it in found if type(it.held) is str])
