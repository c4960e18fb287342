"""The forms of a term. Internal.

A *term* is an expression or a type, reduced to what decides where a name leads, or None for
"can't be known". A type's term stands for the values that have the type, so one evaluator serves
both. Terms hold no lines, and equal ones are stored and evaluated once.

A failing `isinstance` or class pattern is slow for a struct, so hot paths ask `type(it) is Form`.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from msgspec import Struct

SPREAD: Final = "..."
INSTANCE_OF: Final = "<instanceof>"
TYPE_GUARD: Final = "<guard>"


class Frozen(Struct, array_like=True, frozen=True, cache_hash=True, gc=False):
    """Plain data that is stored as an array, and may be part of a cache key."""


class Declared(Frozen, frozen=True, tag=0):
    """A name for one of the file's definitions."""

    key: str


class Imported(Frozen, frozen=True, tag=1):
    specifier: str
    name: str = ""  # the exported name, or "" for the module itself


class Free(Frozen, frozen=True, tag=2):
    """A name that no scope declares."""

    name: str


class Member(Frozen, frozen=True, tag=3):
    owner: Form
    name: str


class _Application(Frozen, frozen=True):
    callee: Form
    types: tuple[Term, ...] = ()
    arguments: tuple[Term, ...] = ()
    label: str = ""  # tells a call of something imported from equal calls in the file


class Call(_Application, frozen=True, tag=4):
    pass


class New(_Application, frozen=True, tag=5):
    pass


class Await(Frozen, frozen=True, tag=6):
    promise: Form


class Item(Frozen, frozen=True, tag=7):
    whole: Form
    position: int | None = None  # None for any


class Each(Frozen, frozen=True, tag=8):
    """What `for … of` gives."""

    whole: Form


class Template(Frozen, frozen=True, tag=9):
    """Strings and terms, to be joined."""

    pieces: tuple[str | Term, ...]


class Argument(Frozen, frozen=True, tag=10):
    """What a call's callee expects at a position."""

    call: Form
    position: int


class Parameter(Frozen, frozen=True, tag=11):
    function: Form
    position: int


class Super(Frozen, frozen=True, tag=12):
    key: str  # of the subclass
    of_instances: bool


class Self(Frozen, frozen=True, tag=13):
    """`this` in a member of a class's instances."""

    key: str


class Typed(Frozen, frozen=True, tag=14):
    """A value of the type that a name stands for."""

    name: Form
    arguments: tuple[Term, ...] = ()


class OneOf(Frozen, frozen=True, tag=15):
    options: tuple[Form, ...]


class AllOf(Frozen, frozen=True, tag=16):
    types: tuple[Term, ...]


class Entries(Frozen, frozen=True, tag=17):
    """An object literal or type that is no definition."""

    entries: tuple[tuple[str, Term], ...]  # each under a name, or under SPREAD


class Items(Frozen, frozen=True, tag=18):
    """A tuple, or an array literal."""

    items: tuple[Term, ...]


class Lambda(Frozen, frozen=True, tag=19):
    """A function or function type that is no definition."""

    signature: Signature


class Narrowed(Frozen, frozen=True, tag=30):
    """A receiver, at a place where the outcome of a test of it is known."""

    subject: Form
    test: str  # INSTANCE_OF, TYPE_GUARD, or the name of the member that is compared
    against: tuple[Term, ...]  # the class, the function, or the values that the member may have
    holds: bool


class Signature(Frozen, frozen=True):
    """One way to call a function."""

    type_parameters: tuple[str, ...]  # keys
    parameters: tuple[Term, ...]
    required: int
    variadic: bool
    returns: Term
    predicate: Term = None  # the `T` of `first is T`


Name: TypeAlias = Declared | Imported | Free | Member
"""What leads to a definition, a module or something outside the project."""

Form: TypeAlias = (
    Name | Call | New | Await | Item | Each | Template | Argument | Parameter | Super | Self
    | Typed | OneOf | AllOf | Entries | Items | Lambda | Narrowed
)  # fmt: skip
Term: TypeAlias = Form | None
