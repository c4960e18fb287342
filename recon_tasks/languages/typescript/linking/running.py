"""Runs formulas: finds the text, object or client that code computes. Internal.

The evaluator believes declared types. This follows values, through calls, fields and constructors,
and asks the evaluator only for what a name is and for the type of a value that it can't follow.

One *run* takes one way through each choice, so a method and an address that depend on the same
test stay together. `Runs.every_way` makes a run for each way.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.routing.addresses import (
    ANYTHING,
    CONFIGURED,
    ORIGIN,
    or_default,
    variable_in,
)
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.formulas import NOTHING, Formula
from recon_tasks.languages.typescript.linking import holders, strings
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.outcomes import (
    OPEN_PATH,
    OPEN_VALUE,
    UNREAD,
    Argument,
    Closure,
    Foreign,
    Frame,
    Hole,
    Later,
    Object,
    Outcome,
    Reference,
    Running,
    deferred,
    is_whole,
    names_address,
    text_in,
)
from recon_tasks.languages.typescript.linking.values import Context, Defined, External, Global

T = TypeVar("T")

MAX_WAYS = 24
_MAX_STEPS = 3000
_MAX_DEPTH = 60
_MAX_LENGTH = 1000

_Way = tuple[dict[Hashable, bool], Outcome]
"""How each choice went, and what came of that."""


class Runs:
    """Makes runs, and keeps for the later ones what an earlier one found without a choice.

    `is_opaque` names the project's functions to treat as a library's: generated ones. As it keeps
    what lookups gave, it must not outlive the file, or the `cached` result, that it was made for.
    """

    def __init__(
        self, evaluator: Evaluator, is_opaque: Callable[[Evaluator, Defined], bool]
    ) -> None:
        self.evaluator, self.is_opaque = evaluator, is_opaque
        self.frames: dict[Hashable, Frame] = {}
        self.certain: dict[tuple[Formula, Frame], Outcome] = {}

    def every_way(self, compute: Callable[[Run], T]) -> list[T]:
        """The result of each way. Where there are too many, later choices give unknown values."""
        found: list[T] = []
        waiting: list[list[bool]] = [[]]
        while waiting:
            plan = waiting.pop(0)
            run = Run(self, plan, MAX_WAYS - len(found) - len(waiting) - 1)
            found.append(compute(run))
            taken = list(run.taken.values())
            waiting += [[*taken[:at], False] for at in range(len(plan), len(taken))]
        return found


class Run:
    """One way. `plan` is how its first choices go, and it may make `spare` more."""

    def __init__(self, runs: Runs, plan: Sequence[bool], spare: int) -> None:
        self.evaluator, self._runs = runs.evaluator, runs
        self._plan, self._most = plan, len(plan) + spare
        self.taken: dict[Hashable, bool] = {}
        self._chosen: dict[tuple[Formula, Frame], Outcome] = {}  # what holds only for this way
        self._steps = self._depth = 0
        self._doubts = 0  # how often a value has rested on a choice or on a limit

    def value(self, formula: Formula, frame: Frame) -> Outcome:
        if formula is None or isinstance(formula, (str, f.Constant, f.Affix)):
            return formula
        if isinstance(formula, (f.Table, f.Routine)):
            return Closure(formula, frame)
        key, certain, doubts = (formula, frame), self._runs.certain, self._doubts
        if key in certain:
            return certain[key]
        if key in self._chosen:
            self._doubts += 1
            return self._chosen[key]
        self._steps += 1
        if self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            self._doubts += 1
            return None
        self._depth += 1
        outcome = self._value(formula, frame)
        self._depth -= 1
        (certain if self._doubts == doubts else self._chosen)[key] = outcome
        return outcome

    def frame(self, path: str, given: Mapping[str, Argument], this: Object | None) -> Frame:
        key = path, this, *given.items()
        return self._runs.frames.get(key) or self._runs.frames.setdefault(
            key, Frame(path, given, this)
        )

    def each(self, arguments: Sequence[Argument]) -> list[Outcome]:
        return [self.settled(it) for it in arguments]

    def settled(self, argument: Argument) -> Outcome:
        if isinstance(argument, Later):
            return self.value(argument.formula, argument.frame)
        return argument

    def read(self, owner: Argument, name: str) -> Outcome:
        """A member. It is NOTHING if the owner is known to have none."""
        return holders.read(self, self.settled(owner), name)

    def shared(self, key: Hashable, compute: Callable[[Running], Outcome]) -> Outcome:
        """What depends on no frame is worked out once for all files, for each of its ways."""
        for taken, outcome in (
            self.evaluator.lookups.cached(("ts ways of", key), self._ways, compute) or ()
        ):
            if not taken or all(self._choose(test) is holds for test, holds in taken.items()):
                return outcome
        return None

    def _ways(self, compute: Callable[[Running], Outcome]) -> list[_Way]:
        runs = Runs(self.evaluator, self._runs.is_opaque)
        ways = runs.every_way(lambda run: (run.taken, compute(run)))
        first = ways[0][1]
        return [({}, first)] if all(outcome == first for _, outcome in ways[1:]) else ways

    def _choose(self, test: Hashable) -> bool | None:
        self._doubts += 1
        if test not in self.taken and len(self.taken) < self._most:
            at = len(self.taken)
            self.taken[test] = self._plan[at] if at < len(self._plan) else True
        return self.taken.get(test)

    def _value(self, formula: Formula, frame: Frame) -> Outcome:
        match formula:  # the commonest come first, and capture nothing, which is faster
            case f.Read():
                return self._read(formula, frame)
            case f.Named():
                named = self.evaluator.name(formula.term, Context(frame.path))
                return holders.held_by(self, named, frame)
            case f.Given():
                return self._given(formula, frame)
            case f.Applied():
                return self._applied(formula, frame)
            case f.Declaring():
                found = self.value(formula.value, frame)
                if found is None or isinstance(found, Foreign):
                    type_ = self.evaluator.value(formula.term, Context(frame.path))
                    typed = holders.typed(self.evaluator, type_)
                    return found if typed is None else typed
                return found
            case f.Choice():
                holds = self.holds(formula.test, frame)
                if holds is not None:
                    return self.value(formula.yes if holds else formula.no, frame)
            case f.This():
                return frame.this or Object(Defined(Context(frame.path), formula.key), is_open=True)
            case f.Joined():
                text = ""
                for piece in formula.pieces:
                    text += text_in(self.value(piece, frame))
                    if "?" in text.replace(UNKNOWN, ""):  # the rest is the query
                        break
                return text if len(text) < _MAX_LENGTH else None
            case f.Fallback():
                return self._fallback(formula, frame)
        return None

    def _read(self, formula: f.Read, frame: Frame) -> Outcome:
        owner, name = formula.owner, self.value(formula.name, frame)
        if not isinstance(name, str) or UNKNOWN in name:
            return None
        found = self.value(owner, frame)
        if isinstance(owner, f.This) and owner.is_super and isinstance(found, Object):
            base = holders.base_of(self.evaluator, Defined(Context(frame.path), owner.key))
            return holders.member(self, found, base, name) if base else None
        return None if found is None else holders.read(self, found, name)

    def _given(self, given: f.Given, frame: Frame) -> Outcome:
        found = self.settled(frame.given.get(given.key))
        if found is not None and not isinstance(found, Hole):
            return found
        is_address = names_address(given.key.rpartition("~")[2].partition("@")[0])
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

    def holds(self, test: Formula, frame: Frame) -> bool | None:
        """How a test goes on this way. None if it can't be told, and no choice is left."""
        match test:
            case f.Present(subject):
                found = self.value(subject, frame)
                if isinstance(found, Hole) and found.text == UNKNOWN and found.is_optional:
                    return None
                if found is not None and not (isinstance(found, Hole) and found.is_optional):
                    return found != NOTHING
            case f.Same(left, right):
                both = self.value(left, frame), self.value(right, frame)
                if all(isinstance(it, f.Constant) or is_whole(it) for it in both):
                    return both[0] == both[1]
            case f.Choice(inner, yes, no):
                holds = self.holds(inner, frame)
                return None if holds is None else self.holds(yes if holds else no, frame)
            case _:
                found = self.value(test, frame)
                if isinstance(found, f.Constant):
                    return bool(found.value)
                if is_whole(found) or isinstance(found, Closure | Object):
                    return found not in ("", "0")
        subject = test.value if isinstance(test, f.Present) else test
        return self._choose(
            (frame.path, subject.first if isinstance(subject, f.Fallback) else subject)
        )

    def enter(
        self, slots: Sequence[f.Slot], arguments: Sequence[Argument] | None, outer: Frame
    ) -> Frame:
        """The inside of a function. `arguments` is None where they are not known."""
        given = dict(outer.given)
        for slot in slots:
            found: Argument = UNREAD if slot.is_optional else None
            if arguments is not None and slot.position < f.REST:
                found = arguments[slot.position] if slot.position < len(arguments) else NOTHING
            if slot.member:
                found = self.read(found, slot.member)
            if slot.default != NOTHING and (found := self.settled(found)) == NOTHING:
                found = Later(
                    slot.default, self.frame(outer.path, given | {slot.key: None}, outer.this)
                )
            given[slot.key] = found
        return self.frame(outer.path, given, outer.this)

    def _applied(self, call: f.Applied, frame: Frame) -> Outcome:
        callee = self.value(call.callee, frame)
        if callee is None:
            return None
        arguments = deferred(call.arguments, frame)
        if call.is_new and isinstance(callee, Reference) and isinstance(callee.value, Defined):
            return Object(Defined(Context(callee.value.at.path), callee.value.key), arguments)
        found = self.call(callee, arguments, frame.path)
        return replace(found, call=call) if isinstance(found, Foreign) and not found.call else found

    def call(self, callee: Outcome, arguments: Sequence[Argument], path: str) -> Outcome:
        match callee:
            case Reference(Defined() as own, home) if not self._runs.is_opaque(self.evaluator, own):
                return self._result(own, home or self.frame(own.at.path, {}, None), arguments, path)
            case Closure(f.Routine(slots, result), frame):
                return self.value(result, self.enter(slots, arguments, frame))
            case Hole(text) if text in (OPEN_PATH, ANYTHING):
                return Hole(text)
            case Reference(Global(name)) if name in strings.FUNCTIONS:
                return strings.function_result(name, *self.each((*arguments, NOTHING, NOTHING)[:2]))
            case Reference(External(names=[name])) if name in strings.KEEP_TEXT:
                return self.settled(arguments[0]) if arguments else NOTHING
            case Foreign(str(text), name):
                return strings.method_result(text, name, self.each(arguments))
            case Reference() | Foreign():
                return Foreign(callee, "", tuple(arguments), path)
        return None

    def _result(
        self, function: Defined, home: Frame, arguments: Sequence[Argument], path: str
    ) -> Outcome:
        """What one of the project's functions returns, or else what its type says."""
        held = self.evaluator.declared.formula(home.path, f.FORMULA + function.key)
        found = self.call(self.value(held.formula, home), arguments, path) if held else None
        if found is None or found == Hole(UNKNOWN):
            ways = self.evaluator.declared.typing(function).signatures
            returns = self.evaluator.value(ways[0].returns if len(ways) == 1 else None, function.at)
            typed = holders.typed(self.evaluator, returns)
            return None if isinstance(typed, str) else typed
        return found
