"""Runs formulas: finds the text, object or client that code computes. Internal.

The evaluator believes declared types. This follows values, through calls, fields and constructors,
and asks the evaluator only for what a name is and for the type of a value that it can't follow.

One *run* takes one way through each choice, so a method and an address that depend on the same
test stay together. `every_way` makes a run for each way.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypeVar

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.routing.addresses import (
    ANYTHING,
    CONFIGURED,
    ORIGIN,
    configured,
    or_default,
    variable_in,
)
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.formulas import NOTHING, Formula
from recon_tasks.languages.typescript.linking import members, values
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.targets import environment_variable
from recon_tasks.languages.typescript.linking.text import address_of
from recon_tasks.languages.typescript.linking.values import Context, Defined, External, Global

T = TypeVar("T")

MAX_WAYS = 24
_MAX_STEPS = 3000
_MAX_DEPTH = 60
_MAX_BASES = 12
_MAX_LENGTH = 1000

# In text, the holes that a caller fills: with any part of an address, or with one value.
OPEN_PATH, OPEN_VALUE = "\1", "\2"

_NAMES_ADDRESS = re.compile(
    rf"(?:api|relative|request|sub|base|full)?_?(?:{f.ADDRESS})(?:name)?", re.IGNORECASE
)
_ORIGINS = {"location.origin": "", "document.baseURI": "/", "location.protocol": "http:"}
_ORIGINS |= {"location.host": "localhost", "location.hostname": "localhost"}
_KEEP_TEXT = ("String", "encodeURI", "unref", "toValue")
_KEEP_RECEIVER = ("toString", "trim", "valueOf")


@dataclass(frozen=True, slots=True)
class Frame:
    """Where a formula runs: its file, its parameters by key, and its `this`."""

    path: str
    given: Mapping[str, Outcome] = field(default_factory=dict)
    this: Object | None = None


@dataclass(frozen=True, slots=True)
class Hole:
    """A value that is not known, but for what it may stand for in an address."""

    text: str
    is_optional: bool = False
    type: values.Value = None


@dataclass(frozen=True, slots=True)
class Reference:
    """What the evaluator knows: a definition, a module or something outside the project."""

    value: values.Known
    frame: Frame | None = None  # of the function around it, or with the receiver of a method


@dataclass(frozen=True, slots=True)
class Object:
    """An instance of one of the project's classes or interfaces."""

    type: Defined
    arguments: tuple[Outcome, ...] | None = None  # of `new`, if that was seen
    is_open: bool = False  # the `this` of a method whose caller is not known


@dataclass(frozen=True, slots=True)
class Closure:
    """An object literal or a function, with the frame that it was written in."""

    formula: f.Table | f.Routine
    frame: Frame


@dataclass(frozen=True, slots=True)
class Foreign:
    """What a call into a library gave, or for a name that member of it."""

    origin: Outcome
    name: str = ""
    arguments: tuple[Outcome, ...] = ()
    path: str = ""  # of the file with the call
    call: Formula = None  # which tells it from others made there


Outcome: TypeAlias = (
    str | f.Constant | f.Affix | Hole | Reference | Object | Closure | Foreign | None
)

UNREAD = Hole(UNKNOWN, is_optional=True)
"""An argument that was not kept, and may not have been passed."""


def every_way(
    evaluator: Evaluator,
    is_opaque: Callable[[Evaluator, Defined], bool],
    compute: Callable[[Run], T],
) -> list[T]:
    """The result of each way. Where there are too many, the later choices give unknown values."""
    found: list[T] = []
    waiting: list[list[bool]] = [[]]
    while waiting:
        plan = waiting.pop(0)
        run = Run(evaluator, is_opaque, plan, MAX_WAYS - len(found) - len(waiting) - 1)
        found.append(compute(run))
        taken = list(run.taken.values())
        waiting += [[*taken[:at], False] for at in range(len(plan), len(taken))]
    return found


class Run:
    """`is_opaque` names the project's functions to treat as a library's: generated ones."""

    def __init__(
        self,
        evaluator: Evaluator,
        is_opaque: Callable[[Evaluator, Defined], bool],
        plan: Sequence[bool],
        spare: int,
    ) -> None:
        self.evaluator, self._is_opaque = evaluator, is_opaque
        self._plan, self._most = plan, len(plan) + spare
        self.taken: dict[Hashable, bool] = {}
        self._steps = self._depth = 0

    def value(self, formula: Formula, frame: Frame) -> Outcome:
        self._steps += 1
        if self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        outcome = self._value(formula, frame)
        self._depth -= 1
        return outcome

    def each(self, many: Sequence[Formula], frame: Frame) -> tuple[Outcome, ...]:
        return tuple([self.value(it, frame) for it in many])

    def _value(self, formula: Formula, frame: Frame) -> Outcome:
        match formula:
            case None | str() | f.Constant() | f.Affix():
                return formula
            case f.Named(term):
                return self._known(self.evaluator.name(term, Context(frame.path)), frame)
            case f.Given():
                return self._given(formula, frame)
            case f.This(key):
                return frame.this or Object(Defined(Context(frame.path), key), is_open=True)
            case f.Read(f.This(key, True) as this, str(name)):
                base = self._base(Defined(Context(frame.path), key))
                itself = self.value(this, frame)
                assert isinstance(itself, Object)
                return self._member(itself, base, name) if base else None
            case f.Read(owner, key_formula):
                key_value = self.value(key_formula, frame)
                is_plain = isinstance(key_value, str) and UNKNOWN not in key_value
                return self.read(self.value(owner, frame), str(key_value)) if is_plain else None
            case f.Applied():
                return self._applied(formula, frame)
            case f.Joined(pieces):
                text = ""
                for piece in pieces:
                    text += self.text(self.value(piece, frame))
                    if "?" in text.replace(UNKNOWN, ""):  # the rest is the query
                        break
                return text if len(text) < _MAX_LENGTH else None
            case f.Table() | f.Routine():
                return Closure(formula, frame)
            case f.Choice(test, yes, no):
                holds = self._holds(test, frame)
                return None if holds is None else self.value(yes if holds else no, frame)
            case f.Fallback():
                return self._fallback(formula, frame)
            case f.Declaring(held, term):
                found = self.value(held, frame)
                if found is None or isinstance(found, Foreign):
                    typed = self._typed(self.evaluator.value(term, Context(frame.path)))
                    return found if typed is None else typed
                return found
        return None

    def _given(self, given: f.Given, frame: Frame) -> Outcome:
        name = given.key.rpartition("~")[2].partition("@")[0]
        is_address = _NAMES_ADDRESS.fullmatch(name) is not None
        found = frame.given.get(given.key)
        if found is not None and not isinstance(found, Hole):
            return found
        type_ = self.evaluator.content(Defined(Context(frame.path), given.key))
        if given.key not in frame.given and given.has_callers:
            return Hole(OPEN_PATH if is_address else OPEN_VALUE, given.is_optional, type_)
        found = found or Hole(UNKNOWN)
        text = {UNKNOWN: ANYTHING, OPEN_VALUE: OPEN_PATH}.get(found.text) if is_address else None
        return Hole(text or found.text, found.is_optional, found.type or type_)

    def _fallback(self, formula: f.Fallback, frame: Frame) -> Outcome:
        """What the environment or an unknown option may override stands as its default."""
        first = self.value(formula.first, frame)
        if first is None or isinstance(first, Hole):
            if formula.second == NOTHING:
                return first
            second = self.value(formula.second, frame)
            is_set = first is not None and first.text.startswith(CONFIGURED)
            if first and is_set and isinstance(second, str) and ORIGIN.match(second):
                return or_default(variable_in(first.text), second)
            if isinstance(second, Foreign | Reference | Object) or is_set:
                return second
            if isinstance(second, str) and second:  # so it is not missing
                return replace(first, is_optional=False) if first else Hole(UNKNOWN)
            return first
        if isinstance(first, Object) and first.arguments is None:  # only its type is known
            second = self.value(formula.second, frame)
            return second if isinstance(second, Foreign) else first
        is_empty = first in ("", f.Constant(False)) and not formula.keeps_empty
        return self.value(formula.second, frame) if first == NOTHING or is_empty else first

    def _holds(self, test: Formula, frame: Frame) -> bool | None:
        match test:
            case f.Present(subject):
                found = self.value(subject, frame)
                if isinstance(found, Hole) and found.text == UNKNOWN and found.is_optional:
                    return None
                if found is not None and not (isinstance(found, Hole) and found.is_optional):
                    return found != NOTHING
            case f.Same(left, right):
                both = self.each((left, right), frame)
                if all(isinstance(it, f.Constant) or _is_whole(it) for it in both):
                    return both[0] == both[1]
            case f.Choice(inner, yes, no):
                holds = self._holds(inner, frame)
                return None if holds is None else self._holds(yes if holds else no, frame)
            case _:
                found = self.value(test, frame)
                if isinstance(found, f.Constant):
                    return bool(found.value)
                if _is_whole(found) or isinstance(found, Closure | Object):
                    return found not in ("", "0")
        subject = test.value if isinstance(test, f.Present) else test
        key = frame.path, subject.first if isinstance(subject, f.Fallback) else subject
        if key not in self.taken and len(self.taken) < self._most:
            at = len(self.taken)
            self.taken[key] = self._plan[at] if at < len(self._plan) else True
        return self.taken.get(key)

    def _known(self, value: values.Value, frame: Frame | None) -> Outcome:
        """What a name holds."""
        if not isinstance(value, Defined | values.Module):
            return self._typed(value)
        if isinstance(value, values.Module):
            whole = members.whole(self.evaluator, value)
            return self._known(whole, None) if isinstance(whole, Defined) else Reference(value)
        path, declared = value.at.path, self.evaluator.declared
        is_inner = frame is not None and frame.path == path and "~" in value.key
        home = frame if frame and is_inner else Frame(path)
        head = declared.head(value)
        if head.kind in ("function", "method", "class", "object", "signature"):
            return Reference(value, home)
        held = declared.formula(path, f.FORMULA + value.key)
        found = self.value(held.formula, home) if held else None
        if found is None and head.alias is not None:
            found = self.value(f.Named(head.alias), home)
        return self._with_type(found, value)

    def _with_type(self, found: Outcome, definition: Defined) -> Outcome:
        """A value, or what the type of its variable or field says where that is more."""
        if isinstance(found, Hole) and found.type is None:
            return replace(found, type=self.evaluator.content(definition))
        if found is not None and not isinstance(found, Foreign):
            return found
        typed = self._typed(self.evaluator.content(definition))
        is_library = isinstance(typed, Reference) and isinstance(typed.value, External)
        is_injected = isinstance(found, Foreign) and any(
            isinstance(it, Reference) and isinstance(it.value, Defined | External)
            for it in found.arguments
        )
        if found is None or (typed is not None and is_injected):
            return typed
        return found if is_library or not isinstance(typed, Object) or _is_made(found) else typed

    def _typed(self, value: values.Value) -> Outcome:
        if variable := environment_variable(value):
            return Hole(configured(variable))
        match value:
            case values.Instance(type_):
                return Object(Defined(Context(type_.at.path), type_.key))
            case values.Text():
                return address_of(value)
            case Global(name) if name in _ORIGINS:
                return _ORIGINS[name]
            case External() | Global():
                return Reference(value)
            case Defined() if self.evaluator.declared.head(value).kind != "variable":
                return Reference(value)
            case values.Property(owner, name):
                inner = self._typed(owner)
                return Foreign(inner, name) if isinstance(inner, Reference) else None
            case values.Absent():
                return NOTHING
        return None

    def read(self, owner: Outcome, name: str) -> Outcome:
        """A member. It is NOTHING if the owner is known to have none."""
        match owner:
            case f.Constant():
                return NOTHING
            case str():
                return owner if name in ("href", "value") else Foreign(owner, name)
            case Closure(f.Table(entries), frame):
                return self._entry(entries, frame, name)
            case Object():
                return self._member(owner, owner.type, name)
            case Hole(text, _, type_):
                typed = self._typed(type_)
                is_interface = (
                    isinstance(typed, Object) and self.evaluator.declared.head(typed.type).is_type
                )
                found = self.read(typed, name) if typed is not None else None
                if isinstance(found, Reference | Foreign | Object) or text.startswith(CONFIGURED):
                    return found or owner
                if isinstance(found, str | Closure) and not is_interface:
                    return found
                is_wide = _NAMES_ADDRESS.fullmatch(name) is not None
                if text in (OPEN_PATH, OPEN_VALUE):
                    return Hole(OPEN_PATH if is_wide else OPEN_VALUE)
                return Hole(ANYTHING) if is_wide else None
            case Reference(External(is_instance=True)) | Foreign():
                return Foreign(owner, name)
            case Reference(value, frame):
                return self._known(members.member(self.evaluator, value, name), frame)
        return None

    def _entry(self, entries: Sequence[tuple[str, Formula]], frame: Frame, name: str) -> Outcome:
        """What is written out stands, unless a later spread is known to replace it."""
        unsure: Outcome = NOTHING
        for key, formula in reversed(entries):
            if key == name:
                return self.value(formula, frame)
            if key == terms.SPREAD:
                found = self.read(self.value(formula, frame), name)
                if found is None or isinstance(found, Hole | Foreign):
                    unsure = found if unsure in (NOTHING, None) else unsure
                elif found != NOTHING:
                    return found
        return unsure

    def _member(self, owner: Object, start: Defined, name: str) -> Outcome:
        """A member of an instance, looked for from the class `start` upwards."""
        declared = self.evaluator.declared
        member = members.inherited(self.evaluator, start, name)
        member = member if isinstance(member, Defined) else None
        kind = declared.head(member).kind if member else ""
        if member and kind == "method":
            frame = Frame(member.at.path, this=owner)
            typing = declared.typing(member)
            if typing.signatures:
                return Reference(member, frame)
            getter = declared.formula(frame.path, f.FORMULA + member.key)
            found = self.call(self.value(getter.formula, frame), (), "") if getter else None
            return self._with_type(found, member)
        found = self._field(owner, name)
        if member and kind == "signature" and found is None:
            return Reference(member)
        return self._with_type(found, member) if member else found

    def _field(self, owner: Object, name: str) -> Outcome:
        declared = self.evaluator.declared
        lineage: list[Defined] = []
        type_: Defined | None = owner.type
        while type_ is not None and len(lineage) < _MAX_BASES:
            lineage.append(type_)
            if held := declared.formula(type_.at.path, f"{f.FIELD}{type_.key}#{name}"):
                if not isinstance(held.formula, f.Left):
                    found = self.value(held.formula, self._constructing(owner, lineage))
                    if held.is_passed_up and isinstance(found, Hole) and len(lineage) == 1:
                        return replace(found, text=OPEN_PATH if owner.is_open else ANYTHING)
                    return found
                if held.formula.is_abstract or _NAMES_ADDRESS.fullmatch(name):
                    return Hole(OPEN_PATH if owner.is_open else ANYTHING)
                return None
            type_ = self._base(type_)
        return None

    def _constructing(self, owner: Object, lineage: Sequence[Defined]) -> Frame:
        """The frame of the last class's constructor, with what each subclass passes up."""
        arguments = owner.arguments
        for type_ in lineage:
            frame = Frame(type_.at.path, this=owner)
            if constructor := self.evaluator.declared.constructor(type_):
                if arguments is not None or not owner.is_open:
                    frame = self.enter(constructor.slots, arguments, frame)
                if type_ is not lineage[-1]:
                    arguments = self.each(constructor.passed, frame)
        return frame

    def _base(self, type_: Defined) -> Defined | None:
        base = self.evaluator.declared.typing(type_).superclass
        found = (
            self.evaluator.aliases(self.evaluator.name(base.callee, type_.at)) if base else [None]
        )
        return found[-1] if isinstance(found[-1], Defined) else None

    def enter(
        self, slots: Sequence[f.Slot], arguments: Sequence[Outcome] | None, outer: Frame
    ) -> Frame:
        """The inside of a function. `arguments` is None where they are not known."""
        given = dict(outer.given)
        frame = Frame(outer.path, given, outer.this)
        for slot in slots:
            found: Outcome = UNREAD if slot.is_optional else None
            if arguments is not None and slot.position < f.REST:
                found = arguments[slot.position] if slot.position < len(arguments) else NOTHING
            if slot.member:
                found = self.read(found, slot.member)
            given[slot.key] = None
            given[slot.key] = self.value(slot.default, frame) if found == NOTHING else found
        return frame

    def _applied(self, call: f.Applied, frame: Frame) -> Outcome:
        callee = self.value(call.callee, frame)
        if callee is None:
            return None
        arguments = self.each(call.arguments, frame)
        if call.is_new and isinstance(callee, Reference) and isinstance(callee.value, Defined):
            return Object(Defined(Context(callee.value.at.path), callee.value.key), arguments)
        found = self.call(callee, arguments, frame.path)
        return replace(found, call=call) if isinstance(found, Foreign) and not found.call else found

    def call(self, callee: Outcome, arguments: tuple[Outcome, ...], path: str) -> Outcome:
        first, second, *_ = *arguments, NOTHING, NOTHING
        match callee:
            case Closure(f.Routine(slots, result), frame):
                return self.value(result, self.enter(slots, arguments, frame))
            case Hole(text) if text in (OPEN_PATH, ANYTHING):
                return Hole(text)
            case Reference(Defined() as function, home) if not self._is_opaque(
                self.evaluator, function
            ):
                home = home or Frame(function.at.path)
                held = self.evaluator.declared.formula(home.path, f.FORMULA + function.key)
                found = self.call(self.value(held.formula, home), arguments, path) if held else None
                if found is None or found == Hole(UNKNOWN):
                    ways = self.evaluator.declared.typing(function).signatures
                    returns = ways[0].returns if len(ways) == 1 else None
                    typed = self._typed(self.evaluator.value(returns, function.at))
                    return None if isinstance(typed, str) else typed
                return found
            case Reference(Global("URL")):
                return _resolved(self.text(first), "" if second == NOTHING else self.text(second))
            case Reference(Global("encodeURIComponent")):
                return first if isinstance(first, str) and first.isalnum() else Hole(UNKNOWN)
            case Reference(Global("useRuntimeConfig")):
                return Hole(CONFIGURED)
            case Reference(Global("Object.freeze")):
                return first
            case Reference(Global(name) | External(names=[name])) if name in _KEEP_TEXT:
                return first
            case Foreign(str(text), name):
                return self._text_method(text, name, arguments)
            case Reference() | Foreign():
                return Foreign(callee, "", arguments, path)
        return None

    def _text_method(self, text: str, name: str, arguments: tuple[Outcome, ...]) -> Outcome:
        if name in _KEEP_RECEIVER:
            return text
        if name in ("toUpperCase", "toLowerCase"):
            return text.upper() if name == "toUpperCase" else text.lower()
        if name in ("includes", "startsWith") and arguments and _is_whole(arguments[0]):
            sought = self.text(arguments[0])
            is_there = sought in text if name == "includes" else text.startswith(sought)
            unknown = text if name == "includes" else text[: len(sought) + len(ANYTHING)]
            is_open = any(hole in unknown for hole in (ANYTHING, CONFIGURED, OPEN_PATH))
            return f.Constant(is_there) if is_there or not is_open else None
        if name == "concat":
            return text + "".join(map(self.text, arguments))
        if name in ("replace", "replaceAll") and len(arguments) == 2:
            old, new = arguments
            if isinstance(old, str) and _is_whole(old):
                return text.replace(old, self.text(new), 1 if name == "replace" else -1)
            if isinstance(old, f.Affix) and isinstance(new, str):
                rest = text.removeprefix(old.text) if old.at_start else text.removesuffix(old.text)
                return text if rest == text else new + rest if old.at_start else rest + new
        return None

    def text(self, outcome: Outcome) -> str:
        if isinstance(outcome, str):
            return outcome
        return outcome.text if isinstance(outcome, Hole) else UNKNOWN


def _is_whole(outcome: Outcome) -> bool:
    holes = (UNKNOWN, ANYTHING, CONFIGURED, OPEN_PATH, OPEN_VALUE)
    return isinstance(outcome, str) and not any(hole in outcome for hole in holes)


def _is_made(found: Outcome) -> bool:
    """Whether a generated function made it, whose declared type says less than its name."""
    return (
        isinstance(found, Foreign)
        and isinstance(found.origin, Reference)
        and isinstance(found.origin.value, Defined)
    )


def _resolved(address: str, base: str) -> str:
    """What `new URL(address, base)` is."""
    if not base or ORIGIN.match(address):
        return address
    origin = ORIGIN.match(base)
    if address.startswith(("/", OPEN_PATH)):
        return (origin[0] if origin else "" if base.startswith("/") else base) + address
    return base + address if base.endswith("/") else ANYTHING
