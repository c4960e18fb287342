"""Types as values. Internal."""

from collections.abc import Mapping
from typing import Final, TypeAlias

from msgspec import Struct

from recon_tasks.model import SEPARATOR

LIBRARY: Final = "\0"
"""Starts the path of a class that `library` describes."""

MISSING: Final = "missing"
"""The key of a class that has no path, and can't be shown to be a library's."""

OBJECT: Final = "java.lang.Object"
STRING: Final = "java.lang.String"
WILDCARD: Final = "?"
BOXES: Final = {
    "boolean": "java.lang.Boolean",
    "byte": "java.lang.Byte",
    "short": "java.lang.Short",
    "char": "java.lang.Character",
    "int": "java.lang.Integer",
    "long": "java.lang.Long",
    "float": "java.lang.Float",
    "double": "java.lang.Double",
}
UNBOXED: Final = {box: primitive for primitive, box in BOXES.items()}


class Class(Struct, frozen=True, gc=False, cache_hash=True):
    """A class in the project, in a library, or nowhere that can be seen."""

    qualname: str
    path: str = ""
    key: str = ""
    others: tuple[str, ...] = ()  # what else its qualified name may be, under wildcard imports

    @property
    def is_own(self) -> bool:
        """Whether the project defines it."""
        return bool(self.path) and self.path[0] != LIBRARY

    @property
    def is_missing(self) -> bool:
        """Whether it may be the project's, though no source has it: deleted, or generated."""
        return not self.path and self.key == MISSING

    @property
    def id(self) -> str | None:
        return f"{self.path}{SEPARATOR}{self.key}" if self.is_own else None

    @property
    def name(self) -> str:
        return self.qualname.rpartition(".")[2]

    @property
    def qualnames(self) -> tuple[str, ...]:
        return self.qualname, *self.others


class Instance(Struct, frozen=True, gc=False):
    of: Class
    arguments: "tuple[Type, ...]" = ()  # none for a raw type


class Array(Struct, frozen=True, gc=False):
    element: "Type"


class TypeVariable(Struct, frozen=True, gc=False, cache_hash=True):
    name: str
    path: str
    scope: str  # the key of the class or method that declares it


class Static(Struct, frozen=True, gc=False):
    """The name of a class, as a receiver."""

    of: Class


class Package(Struct, frozen=True, gc=False):
    name: str


class Function(Struct, frozen=True, gc=False):
    """A lambda or a method reference, whose type is whatever its place asks for."""

    arity: int | None = None  # None for a reference
    gives_value: bool | None = None


Type: TypeAlias = Instance | Array | TypeVariable | Static | Package | Function | str | None
"""A string is a primitive type, `null`, or as an argument WILDCARD. None is unknown."""

Bindings: TypeAlias = Mapping[TypeVariable, Type]


def substituted(type: Type, bindings: Bindings) -> Type:
    if isinstance(type, TypeVariable):
        return bindings.get(type, type)
    if isinstance(type, Instance) and type.arguments:
        return Instance(type.of, tuple([substituted(it, bindings) for it in type.arguments]))
    if isinstance(type, Array):
        return Array(substituted(type.element, bindings))
    return type


def bounded(type: Type, depth: int = 5) -> Type:
    """The type without its deepest arguments, so that a chain of calls can't make it huge."""
    if isinstance(type, Instance) and type.arguments:
        if not depth:
            return Instance(type.of, (None,) * len(type.arguments))
        return Instance(type.of, tuple([bounded(it, depth - 1) for it in type.arguments]))
    if isinstance(type, Array):
        return Array(bounded(type.element, depth - 1) if depth else None)
    return type


def unboxed(type: Type) -> Type:
    return UNBOXED.get(type.of.qualname, type) if isinstance(type, Instance) else type
