"""Expressions and types, which share one grammar as they do in Go: `a[b](c)` may be either.

Internal. None stands for what does not matter or can't be known. A *type* is a term without names
left to look up: its leaves are `Basic`, `Named`, `Library` and `TypeParameter`.
"""

from typing import TypeAlias

from msgspec import Struct


class _Term(Struct, array_like=True, frozen=True, gc=False, tag_field="t"):
    pass


class Name(_Term, frozen=True, tag=0):
    """A name that no function declares: the package's, a dot import's or a predeclared one."""

    name: str


class Imported(_Term, frozen=True, tag=1):
    """`http.Get`, with the import's path."""

    path: str
    name: str


class Slot(_Term, frozen=True, tag=2):
    """An earlier entry of `Body.slots`. Declarations hold none."""

    index: int


class Member(_Term, frozen=True, tag=3):
    owner: "Term"
    name: str


class Text(_Term, frozen=True, tag=4):
    value: str


class Call(_Term, frozen=True, tag=5):
    """A call or a conversion."""

    callee: "Term"
    arguments: "tuple[Term, ...]"
    source: int = 0  # in `Body.definitions`
    line: int = 0


class Composite(_Term, frozen=True, tag=6):
    """`T{…}`. Of a long one, only the start."""

    type: "Term"
    keys: tuple[str, ...]  # for each value its field's name, or ""
    values: "tuple[Term, ...]"
    source: int = 0
    line: int = 0

    def field(self, name: str) -> "Term":
        return self.values[self.keys.index(name)] if name in self.keys else None

    def fields(self) -> "list[tuple[str, Term]]":
        """The values that it gives by name."""
        return [it for it in zip(self.keys, self.values, strict=True) if it[0]]


class Index(_Term, frozen=True, tag=7):
    """An element, or an instance of something generic."""

    owner: "Term"
    arguments: "tuple[Term, ...]"


class Address(_Term, frozen=True, tag=8):
    of: "Term"


class Operation(_Term, frozen=True, tag=9):
    """Arithmetic, which has the type of its operands."""

    operands: "tuple[Term, ...]"
    is_sum: bool = False


class Result(_Term, frozen=True, tag=10):
    """One of several values that an expression gives."""

    of: "Term"
    position: int


class Ranged(_Term, frozen=True, tag=11):
    """A variable of a `range` clause. At position 0, also what a channel gives."""

    over: "Term"
    position: int


class Variable(_Term, frozen=True, tag=12):
    """A local variable as it is declared, or a type assertion."""

    type: "Term"  # if it is written
    value: "Term"


class Assigned(_Term, frozen=True, tag=13):
    """A local variable after an assignment, when it holds any one of `values`."""

    variable: Slot
    values: "tuple[Term, ...]"


class Parameter(_Term, frozen=True, tag=14):
    type: "Term"
    function: int  # in `Body.definitions`
    position: int  # -1 for a receiver


class Closure(_Term, frozen=True, tag=15):
    type: "Func"
    definition: int


class Pointer(_Term, frozen=True, tag=16):
    """`*x`: a pointer type, or in an expression what a pointer leads to."""

    to: "Term"


class Slice(_Term, frozen=True, tag=17):
    element: "Term"
    length: str = ""  # of an array, as written


class Map(_Term, frozen=True, tag=18):
    key: "Term"
    element: "Term"


class Channel(_Term, frozen=True, tag=19):
    element: "Term"
    direction: str = "chan"


class Func(_Term, frozen=True, tag=20):
    parameters: "tuple[Term, ...]"
    results: "tuple[Term, ...]"
    is_variadic: bool = False  # then the last parameter is a slice
    bounds: "tuple[Term, ...]" = ()  # of its type parameters
    given: "tuple[Term, ...]" = ()  # its first type arguments


class Structure(_Term, frozen=True, tag=21):
    """A struct or an interface. The members of a declared one have keys of their own."""

    is_interface: bool
    names: tuple[str, ...]
    types: "tuple[Term, ...]"
    embedded: "tuple[Term, ...]"  # None for a union, which only a constraint has


class TypeParameter(_Term, frozen=True, tag=22):
    position: int
    bound: "Term" = None
    owner: str = ""  # for a receiver's, the type that states the bound


class Basic(_Term, frozen=True, tag=23):
    name: str


class Named(_Term, frozen=True, tag=24):
    """A type that the project declares."""

    folder: str
    package: str
    name: str
    arguments: "tuple[Term, ...]" = ()


class Library(_Term, frozen=True, tag=25):
    """Something outside the project, by the way to it: `Context.JSON`, or `Default().Group()`."""

    path: str  # of the import
    name: str
    arguments: "tuple[Term, ...]" = ()


Term: TypeAlias = (
    Name | Imported | Slot | Member | Text | Call | Composite | Index | Address | Operation
    | Result | Ranged | Variable | Assigned | Parameter | Closure | Pointer | Slice | Map
    | Channel | Func | Structure | TypeParameter | Basic | Named | Library | None
)  # fmt: skip

BASIC_TYPES = frozenset((
    "any", "bool", "byte", "comparable", "complex64", "complex128", "error", "float32", "float64",
    "int", "int8", "int16", "int32", "int64", "rune", "string",
    "uint", "uint8", "uint16", "uint32", "uint64", "uintptr",
))  # fmt: skip


def without_pointer(type_: Term) -> Term:
    return type_.to if type(type_) is Pointer else type_


def written_name(term: Term) -> str:
    """The last name in `*pkg.T[int]` or `a.b`, which is also that of an embedded field."""
    match term:
        case Pointer(inner) | Index(inner):
            return written_name(inner)
        case Name() | Imported() | Member():
            return term.name
    return ""
