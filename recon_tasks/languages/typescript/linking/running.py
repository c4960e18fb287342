"""Runs formulas: finds the text, object or client that code computes. Internal.

The evaluator believes declared types. This follows values, through calls, fields and constructors,
and asks the evaluator only for what a name is and for the type of a value that it can't follow.

One *run* takes one way through each choice, so a method and an address that depend on the same
test stay together. `Runs.every_way` makes a run for each way.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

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
from recon_tasks.languages.typescript.linking.values import Defined, External, Global, context_of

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
            if len(run.taken) > len(plan):
                taken = list(run.taken.values())
                waiting += [[*taken[:at], False] for at in range(len(plan), len(taken))]
        return found

    def known(self, formula: Formula, frame: Frame) -> Argument:
        """What a formula comes to if no choice bears on it. Else it is left for later."""
        run = Run(self, (), 0)
        outcome = run.value(formula, frame)
        return Later(formula, frame) if run.doubts else outcome


class Run:
    """One way. `plan` is how its first choices go, and it may make `spare` more."""

    def __init__(self, runs: Runs, plan: Sequence[bool], spare: int) -> None:
        self.evaluator, self._runs = runs.evaluator, runs
        self._plan, self._most = plan, len(plan) + spare
        self.taken: dict[Hashable, bool] = {}
        self._chosen: dict[tuple[Formula, Frame], Outcome] = {}  # what holds only for this way
        self._steps = self._depth = 0
        self.doubts = 0  # how often a value has rested on a choice or on a limit

    def value(self, formula: Formula, frame: Frame) -> Outcome:
        if (
            formula is None
            or type(formula) is str
            or type(formula) is f.Constant
            or type(formula) is f.Affix
        ):
            return formula
        if type(formula) is f.Table or type(formula) is f.Routine:
            return Closure(formula, frame)
        key, certain, doubts = (formula, frame), self._runs.certain, self.doubts
        if key in certain:
            return certain[key]
        if self._chosen and key in self._chosen:
            self.doubts += 1
            return self._chosen[key]
        self._steps += 1
        if self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            self.doubts += 1
            return None
        self._depth += 1
        outcome = _RULES[type(formula)](self, formula, frame)
        self._depth -= 1
        (certain if self.doubts == doubts else self._chosen)[key] = outcome
        return outcome

    def frame(self, path: str, given: Mapping[str, Argument], this: Object | None) -> Frame:
        key = path, this, *given.items()
        return self._runs.frames.get(key) or self._runs.frames.setdefault(
            key, Frame(path, given, this)
        )

    def each(self, arguments: Sequence[Argument]) -> list[Outcome]:
        return [self.settled(it) for it in arguments]

    def settled(self, argument: Argument) -> Outcome:
        if type(argument) is Later:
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
        self.doubts += 1
        if test not in self.taken and len(self.taken) < self._most:
            at = len(self.taken)
            self.taken[test] = self._plan[at] if at < len(self._plan) else True
        return self.taken.get(test)

    def _named(self, formula: f.Named, frame: Frame) -> Outcome:
        named = self.evaluator.name(formula.term, context_of(frame.path))
        return holders.held_by(self, named, frame)

    def _declaring(self, formula: f.Declaring, frame: Frame) -> Outcome:
        found = self.value(formula.value, frame)
        if found is None or type(found) is Foreign:
            type_ = self.evaluator.value(formula.term, context_of(frame.path))
            typed = holders.typed(self.evaluator, type_)
            return found if typed is None else typed
        return found

    def _choice(self, formula: f.Choice, frame: Frame) -> Outcome:
        holds = self.holds(formula.test, frame)
        return None if holds is None else self.value(formula.yes if holds else formula.no, frame)

    def _this(self, formula: f.This, frame: Frame) -> Outcome:
        return frame.this or Object(Defined(context_of(frame.path), formula.key), is_open=True)

    def _joined(self, formula: f.Joined, frame: Frame) -> Outcome:
        text = ""
        for piece in formula.pieces:
            text += piece if isinstance(piece, str) else text_in(self.value(piece, frame))
            if "?" in text and "?" in text.replace(UNKNOWN, ""):  # the rest is the query
                break
        return text if len(text) < _MAX_LENGTH else None

    def _read(self, formula: f.Read, frame: Frame) -> Outcome:
        owner = formula.owner
        name = formula.name if isinstance(formula.name, str) else self.value(formula.name, frame)
        if not isinstance(name, str) or UNKNOWN in name:
            return None
        found = self.value(owner, frame)
        if type(owner) is f.This and owner.is_super and type(found) is Object:
            base = holders.base_of(self.evaluator, Defined(context_of(frame.path), owner.key))
            return holders.member(self, found, base, name) if base else None
        return None if found is None else holders.read(self, found, name)

    def _given(self, given: f.Given, frame: Frame) -> Outcome:
        found = self.settled(frame.given.get(given.key))
        if found is not None and type(found) is not Hole:
            return found
        is_address = names_address(given.key.rpartition("~")[2].partition("@")[0])
        type_ = self.evaluator.content(Defined(context_of(frame.path), given.key))
        if given.key not in frame.given and given.has_callers:
            return Hole(OPEN_PATH if is_address else OPEN_VALUE, given.is_optional, type_)
        found = found or Hole(UNKNOWN)
        text = {UNKNOWN: ANYTHING, OPEN_VALUE: OPEN_PATH}.get(found.text) if is_address else None
        return Hole(text or found.text, found.is_optional, found.type or type_)

    def _fallback(self, formula: f.Fallback, frame: Frame) -> Outcome:
        """What the environment or an unknown option may override stands as its default."""
        first = self.value(formula.first, frame)
        if first is None or type(first) is Hole:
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
        if type(first) is Object and first.arguments is None:  # only its type is known
            second = self.value(formula.second, frame)
            return second if type(second) is Foreign else first
        is_empty = first in ("", f.Constant(False)) and not formula.keeps_empty
        return self.value(formula.second, frame) if first == NOTHING or is_empty else first

    def holds(self, test: Formula, frame: Frame) -> bool | None:
        """How a test goes on this way. None if it can't be told, and no choice is left."""
        if type(test) is f.Choice:
            holds = self.holds(test.test, frame)
            return None if holds is None else self.holds(test.yes if holds else test.no, frame)
        if type(test) is f.Present:
            found = self.value(test.value, frame)
            if type(found) is Hole and found.is_optional:
                if found.text == UNKNOWN:
                    return None
            elif found is not None:
                return found != NOTHING
        elif type(test) is f.Same:
            left, right = self.value(test.left, frame), self.value(test.right, frame)
            if _is_constant(left) and _is_constant(right):
                return left == right
        else:
            found = self.value(test, frame)
            if type(found) is f.Constant:
                return bool(found.value)
            if type(found) in (Closure, Object) or is_whole(found):
                return found not in ("", "0")
        subject = test.value if type(test) is f.Present else test
        return self._choose((frame.path, subject.first if type(subject) is f.Fallback else subject))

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
        if call.is_new and type(callee) is Reference and type(callee.value) is Defined:
            return Object(Defined(context_of(callee.value.at.path), callee.value.key), arguments)
        found = self.call(callee, arguments, frame.path)
        return replace(found, call=call) if type(found) is Foreign and not found.call else found

    def call(self, callee: Outcome, arguments: Sequence[Argument], path: str) -> Outcome:
        if type(callee) is Reference and type(own := callee.value) is Defined:
            if self._runs.is_opaque(self.evaluator, own):
                return Foreign(callee, "", tuple(arguments), path)
            home = callee.frame or self.frame(own.at.path, {}, None)
            return self._result(own, home, arguments, path)
        if type(callee) is Closure and type(routine := callee.formula) is f.Routine:
            return self.value(routine.result, self.enter(routine.slots, arguments, callee.frame))
        match callee:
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


def _is_constant(outcome: Outcome) -> bool:
    return type(outcome) is f.Constant or is_whole(outcome)


_RULES: dict[type, Callable[[Run, Any, Frame], Outcome]] = {
    f.Read: Run._read,
    f.Named: Run._named,
    f.Given: Run._given,
    f.Applied: Run._applied,
    f.Declaring: Run._declaring,
    f.Choice: Run._choice,
    f.This: Run._this,
    f.Joined: Run._joined,
    f.Fallback: Run._fallback,
    **dict.fromkeys((f.Present, f.Same, f.Undecided, f.Left), lambda *_: None),  # no values
}
