"""What formulas come to when they are run. Internal."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Protocol, TypeAlias, final

from msgspec import Struct, field

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.routing.addresses import ANYTHING, CONFIGURED
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.formulas import Formula
from recon_tasks.languages.typescript.linking import values
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.values import Defined

# In text, the holes that a caller fills: with any part of an address, or with one value.
OPEN_PATH, OPEN_VALUE = "\1", "\2"

_NAMES_ADDRESS = re.compile(
    rf"(?:api|relative|request|sub|base|full)?_?(?:{f.ADDRESS})(?:name)?", re.IGNORECASE
)
_HOLE = re.compile("|".join(map(re.escape, (UNKNOWN, ANYTHING, CONFIGURED, OPEN_PATH, OPEN_VALUE))))


class Frame(Struct, frozen=True, eq=False):
    """Where a formula runs: its file, its parameters by key, and its `this`.

    Frames are compared by identity. `Running.frame` gives the same one for the same contents.
    """

    path: str
    given: Mapping[str, Argument] = field(default_factory=dict)
    this: Object | None = None


class Hole(Struct, frozen=True):
    """A value that is not known, but for what it may stand for in an address."""

    text: str
    is_optional: bool = False
    type: values.Value = None


class Reference(Struct, frozen=True):
    """What the evaluator knows: a definition, a module or something outside the project."""

    value: values.Known
    frame: Frame | None = None  # of the function around it, or with the receiver of a method


class Object(Struct, frozen=True):
    """An instance of one of the project's classes or interfaces."""

    type: Defined
    arguments: tuple[Argument, ...] | None = None  # of `new`, if that was seen
    is_open: bool = False  # the `this` of a method whose caller is not known


class Closure(Struct, frozen=True):
    """An object literal or a function, with the frame that it was written in."""

    formula: f.Table | f.Routine
    frame: Frame


class Foreign(Struct, frozen=True):
    """What a call into a library gave, or for a name that member of it."""

    origin: Outcome
    name: str = ""
    arguments: tuple[Argument, ...] = ()
    path: str = ""  # of the file with the call
    call: Formula = None  # which tells it from others made there


Outcome: TypeAlias = (
    str | f.Constant | f.Affix | Hole | Reference | Object | Closure | Foreign | None
)


@final
class Later(Struct, frozen=True):
    """An argument that is worked out only if it is read. Most never are."""

    formula: Formula
    frame: Frame


Argument: TypeAlias = Outcome | Later

UNREAD = Hole(UNKNOWN, is_optional=True)
"""An argument that was not kept, and may not have been passed."""


class Running(Protocol):
    """What `holders` may ask of the run that calls it."""

    evaluator: Evaluator

    def value(self, formula: Formula, frame: Frame) -> Outcome: ...
    def call(self, callee: Outcome, arguments: Sequence[Argument], path: str) -> Outcome: ...
    def frame(self, path: str, given: Mapping[str, Argument], this: Object | None) -> Frame: ...
    def settled(self, argument: Argument) -> Outcome: ...
    def shared(self, key: Hashable, compute: Callable[[Running], Outcome]) -> Outcome: ...
    def enter(
        self, slots: Sequence[f.Slot], arguments: Sequence[Argument] | None, outer: Frame
    ) -> Frame: ...


def deferred(formulas: Sequence[Formula], frame: Frame) -> tuple[Argument, ...]:
    return tuple([it if it is None or isinstance(it, str) else Later(it, frame) for it in formulas])


def text_in(outcome: Outcome) -> str:
    """An outcome as a piece of an address."""
    if isinstance(outcome, str):
        return outcome
    return outcome.text if isinstance(outcome, Hole) else UNKNOWN


def is_whole(outcome: Outcome) -> bool:
    """Whether it is text without a hole."""
    return isinstance(outcome, str) and _HOLE.search(outcome) is None


@lru_cache(maxsize=4096)
def names_address(name: str) -> bool:
    return _NAMES_ADDRESS.fullmatch(name) is not None
