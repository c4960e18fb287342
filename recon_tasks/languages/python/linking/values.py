"""What expressions evaluate to. Internal.

Values are small, hashable and hold no lines, so they can be cached between files. None is the
unknown, and Python's own `None` too: neither has a member that an edge could name.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TypeAlias

from msgspec import Struct

from recon_tasks.model import SEPARATOR

MAX_OPTIONS = 12
"""What may be more different things than this is unknown."""

MAX_TYPE_DEPTH = 4
"""How deep type arguments may nest."""


class _Value(Struct, frozen=True, gc=False, cache_hash=True):
    pass


class Module(_Value, frozen=True):
    path: str  # empty for a namespace package
    folders: tuple[str, ...] = ()  # where its submodules are
    foreign: str = ""  # its name, if it is a namespace that installed packages may share


class Class(_Value, frozen=True):
    path: str
    name: str  # dotted within its file
    arguments: tuple[Value, ...] = ()  # as instances: `Box[User]` holds a User

    @property
    def id(self) -> str:
        return f"{self.path}{SEPARATOR}{self.name}"


class Function(_Value, frozen=True):
    path: str
    name: str
    receiver: Value = None  # the instance or class on which it was found
    is_bound: bool = False  # whether its first parameter is already given

    @property
    def id(self) -> str:
        return f"{self.path}{SEPARATOR}{self.name}"


class Variable(_Value, frozen=True):
    """A variable, attribute or property that has not been read yet. See `Variables.read`."""

    path: str
    name: str
    receiver: Value = None

    @property
    def id(self) -> str:
        return f"{self.path}{SEPARATOR}{self.name}"


class External(_Value, frozen=True):
    """Anything outside the project, under the dotted name by which it was reached."""

    name: str
    arguments: tuple[Value, ...] = ()
    receiver: Value = None


class Instance(_Value, frozen=True):
    cls: Class | External  # without arguments
    arguments: tuple[Value, ...] = ()


class Super(_Value, frozen=True):
    after: Class
    receiver: Instance | Class


class TypeVariable(_Value, frozen=True):
    name: str
    bound: Value = None
    is_class: bool = False  # `type[T]`


class Union(_Value, frozen=True):
    options: tuple[Value, ...]  # two or more, none of them unknown or a union


Value: TypeAlias = (
    Module | Class | Function | Variable | External | Instance | Super | TypeVariable | Union | None
)


GENERIC = (Instance, Class, External)
"""The values that have type arguments."""


def union(values: Iterable[Value]) -> Value:
    """Any of `values`. An unknown among them does not hide the others, which are still possible."""
    found: list[Value] = []
    for value in values:
        if value is None or value in found:
            continue
        if type(value) is Union:
            found += [option for option in value.options if option not in found]
        else:
            found.append(value)
        if len(found) > MAX_OPTIONS:
            return None
    return Union(tuple(found)) if len(found) > 1 else found[0] if found else None


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Union else () if value is None else (value,)


def builtin(name: str, *arguments: Value) -> Instance:
    """An instance of a builtin class."""
    return Instance(_builtin_class(name), arguments)


@cache
def _builtin_class(name: str) -> External:
    return External(f"builtins.{name}")


def bare(cls: Class | External) -> Class | External:
    """A class without its type arguments."""
    if not cls.arguments:
        return cls
    return Class(cls.path, cls.name) if isinstance(cls, Class) else External(cls.name)


def class_of(value: Value) -> Value:
    """What `type(value)` gives."""
    if type(value) is Instance:
        return with_arguments(value.cls, value.arguments) if value.arguments else value.cls
    if type(value) is TypeVariable:
        return TypeVariable(value.name, value.bound, True)
    return union(map(class_of, value.options)) if type(value) is Union else None


def with_arguments(value: Instance | Class | External, arguments: tuple[Value, ...]) -> Value:
    if isinstance(value, Instance):
        return Instance(value.cls, arguments)
    if isinstance(value, Class):
        return Class(value.path, value.name, arguments)
    return External(value.name, arguments)


def shallow(value: Value, depth: int = MAX_TYPE_DEPTH) -> Value:
    """Cut off deep nesting, which `x = (x, x)` would double with each line."""
    if type(value) is Union:
        return union([shallow(option, depth) for option in value.options])
    if isinstance(value, GENERIC) and value.arguments:
        kept = value.arguments[:MAX_OPTIONS] if depth else ()
        return with_arguments(value, tuple([shallow(it, depth - 1) for it in kept]))
    return value
