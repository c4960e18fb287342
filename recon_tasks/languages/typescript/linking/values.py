"""What terms evaluate to. Internal.

A value of None means "can't be known". Values are hashable, since they are parts of cache keys.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from msgspec import Struct

from recon_tasks.languages.typescript.terms import Signature, Term

# How wide and deep a bound value may be. They stop generics that grow without end.
MAX_SIZE = 60
MAX_NESTING = 4


class Known(Struct, frozen=True, cache_hash=True):
    """Anything that a term is known to be."""


Value: TypeAlias = Known | None


class Context(Known, frozen=True):
    """Where a term stands: its file, and what parameters and `this` are there, by key."""

    path: str
    bound: tuple[tuple[str, Value], ...] = ()

    def binding(self, pairs: Iterable[tuple[str, Value]]) -> Context:
        added = {key: value if _is_small(value) else None for key, value in pairs}
        if not added:
            return self
        return Context(self.path, tuple((dict(self.bound) | added).items()))


context_of = lru_cache(maxsize=8192)(Context)
"""The top of a file. It is the same object each time, so keys that hold it compare at once."""


class Module(Known, frozen=True):
    path: str


class Defined(Known, frozen=True):
    """A definition: the function, class or variable itself."""

    at: Context
    key: str


class Instance(Known, frozen=True):
    """A value whose type is a class or an interface. Its context holds the type arguments."""

    type: Defined


class External(Known, frozen=True):
    """A package, or a name in one."""

    package: str
    specifier: str
    stdlib: bool
    names: tuple[str, ...] = ()
    is_instance: bool = False  # a value of this type, not the type


class Global(Known, frozen=True):
    """A name that no scope declares, dotted if it is a member of one."""

    name: str


class Builtin(Known, frozen=True):
    """A value of a global type, such as `Array<User>`."""

    name: str
    arguments: tuple[Value, ...] = ()


class Result(Known, frozen=True):
    """What a call to something outside the project gave."""

    callee: Known
    arguments: tuple[Term, ...]
    at: Context
    label: str
    is_new: bool


class Property(Known, frozen=True):
    """A member of a builtin or of a result."""

    owner: Known
    name: str


class Shape(Known, frozen=True):
    """An object literal or type that is no definition."""

    entries: tuple[tuple[str, Term], ...]
    at: Context


class Function(Known, frozen=True):
    """A function or function type that is no definition."""

    signature: Signature
    at: Context


class Callback(Known, frozen=True):
    """The function that a builtin's method takes."""

    parameters: tuple[Value, ...]


class Text(Known, frozen=True):
    """Strings, and the values that are joined with them."""

    pieces: tuple[str | Value, ...]


class Row(Known, frozen=True):
    """A tuple, or an array literal."""

    items: tuple[Value, ...]


class Either(Known, frozen=True):
    options: tuple[Known, ...]


class Both(Known, frozen=True):
    types: tuple[Value, ...]


class Absent(Known, frozen=True):
    """An argument that was not passed, or a member that an object is known not to have."""


ABSENT = Absent()


def either(options: Iterable[Value]) -> Value:
    """One of the options. If any is unknown, so is this."""
    flat: dict[Known, None] = {}
    for option in options:
        if option is None:
            return None
        if type(option) is Either:
            flat.update(dict.fromkeys(option.options))
        else:
            flat[option] = None
        if len(flat) > MAX_SIZE + 1:  # the rest need not be evaluated
            return None
    if len(flat) > 1:
        flat.pop(ABSENT, None)
    if len(flat) == 1:
        return next(iter(flat))
    return Either(tuple(flat)) if 0 < len(flat) <= MAX_SIZE else None


def _is_small(value: Value) -> bool:
    level = _pieces(value)
    for _ in range(MAX_NESTING - 1):
        if not level or len(level) > MAX_SIZE:
            break
        level = [piece for whole in level for piece in _pieces(whole)]
    return not level


def _pieces(value: str | Value) -> Sequence[str | Value]:
    if type(value) is Instance:
        value = value.type
    if type(value) is Defined:
        return [piece for _, piece in value.at.bound] if value.at.bound else ()
    match value:
        case None | str():
            return ()
        case Builtin(_, many) | Text(many) | Row(many) | Either(many) | Both(many) | Callback(many):
            return many
        case Shape() | Function() | Result():
            return [piece for _, piece in value.at.bound]
        case Property():
            return (value.owner,)
    return ()
