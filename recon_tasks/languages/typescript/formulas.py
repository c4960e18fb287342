"""The forms of a formula. Internal.

A term says what type a value has. A *formula* says how code computes it, as far as a request's
method and address can depend on that: text, objects, choices and calls. It is None for "can't be
known". A local variable is replaced by what it holds at that place. Formulas hold no lines.
"""

from __future__ import annotations

from typing import Final, TypeAlias

from msgspec import Struct

from recon_tasks.languages.typescript.terms import Frozen, Term

# Keys of `Facts.declarations`. All but the last are followed by a definition's key.
FORMULA: Final = "formula "  # a Held: a variable's value, or a function's Routine
FIELD: Final = "field "  # a Held: what a class sets a field of its instances to
CONSTRUCTOR: Final = "constructor "  # a Constructor, after the class's key
RELAYS: Final = "relays "  # a function's Relays
OPTIONS: Final = "options"  # an Option for each place that configures a client

REST: Final = 1000
"""The position of a parameter that is no single argument."""

ADDRESS: Final = r"ur[il]|path|endpoint|route|resource|href"
"""A pattern for the words that name an address."""


class Constant(Frozen, frozen=True, tag=0):
    value: bool | None  # None for `null` and `undefined`


class Named(Frozen, frozen=True, tag=1):
    """A name that is no parameter and no local variable."""

    term: Term


class Given(Frozen, frozen=True, tag=2):
    """A parameter, or a name in a parameter's pattern."""

    key: str
    is_optional: bool
    has_callers: bool  # false for a callback's or a component's, which no call in sight supplies


class This(Frozen, frozen=True, tag=3):
    key: str  # of the class
    is_super: bool = False


class Read(Frozen, frozen=True, tag=4):
    owner: Formula
    name: Formula


class Applied(Frozen, frozen=True, tag=5):
    callee: Formula
    arguments: tuple[Formula, ...]
    is_new: bool = False


class Joined(Frozen, frozen=True, tag=6):
    pieces: tuple[Formula, ...]


class Table(Frozen, frozen=True, tag=7):
    entries: tuple[tuple[str, Formula], ...]  # each under a name, or under SPREAD


class Choice(Frozen, frozen=True, tag=8):
    test: Formula
    yes: Formula
    no: Formula


class Fallback(Frozen, frozen=True, tag=9):
    """`first || second`, or `first ?? second`."""

    first: Formula
    second: Formula
    keeps_empty: bool


class Present(Frozen, frozen=True, tag=10):
    """The test that a value is not missing."""

    value: Formula


class Same(Frozen, frozen=True, tag=11):
    left: Formula
    right: Formula


class Undecided(Frozen, frozen=True, tag=12):
    """A test that can't be read. Tests that are written alike come out alike."""

    digest: int


class Slot(Frozen, frozen=True):
    """Where a parameter gets its value."""

    key: str
    position: int
    member: str  # of the argument, for a name in a pattern
    default: Formula
    is_optional: bool


class Routine(Frozen, frozen=True, tag=13):
    slots: tuple[Slot, ...]
    result: Formula


class Declaring(Frozen, frozen=True, tag=14):
    """A local variable's value, with the name whose type says more if the value is unknown."""

    value: Formula
    term: Term


class Left(Frozen, frozen=True, tag=15):
    """A member that an abstract class leaves to its subclasses."""

    is_abstract: bool  # itself, and not just without a value


class Affix(Frozen, frozen=True, tag=16):
    """A regular expression for fixed text at one end of a string."""

    text: str
    at_start: bool


Formula: TypeAlias = (
    str | Constant | Named | Given | This | Read | Applied | Joined | Table | Choice | Fallback
    | Present | Same | Undecided | Routine | Declaring | Left | Affix | None
)  # fmt: skip

NOTHING: Final = Constant(None)


class Held(Frozen, frozen=True):
    formula: Formula
    is_passed_up: bool = False  # to an abstract class, by a subclass's constructor


class Constructor(Frozen, frozen=True):
    slots: tuple[Slot, ...]
    passed: tuple[Formula, ...]  # to `super`


class Relays(Frozen, frozen=True):
    """A function's calls that may send a request which its parameters or its `this` decide."""

    slots: tuple[Slot, ...]
    calls: tuple[Applied, ...]
    tests: tuple[Formula, ...] = ()  # under which each is made, if there are several


class Option(Frozen, frozen=True):
    """`client.name = value`, or `client.name(value)`. The name may be dotted.

    A proxy's rule has the path that it stands under in place of a client.
    """

    client: Formula
    name: str
    value: Formula


class Send(Struct, array_like=True):
    """A call that may send a request."""

    source: int  # in `Body.symbols`
    call: Applied
    name: str  # the callee's last
    line: int
    is_relayed: bool  # it is among its function's Relays
