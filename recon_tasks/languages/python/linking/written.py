"""Terms as they are written: constants, lists and calls, followed across files. Internal.

A value says what type a thing has. `Written` also says how it was written, which is what `__all__`,
the name of an environment variable or a decorator's options need.
"""

from collections.abc import Iterator
from typing import NamedTuple

from recon_tasks.languages.kit.text import either, only
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Term
from recon_tasks.languages.python.linking.frames import Frame
from recon_tasks.languages.python.linking.values import Value, Variable, options
from recon_tasks.model import UNKNOWN

MAX_STEPS = 20_000
"""How many expressions one question may visit. Sharing can make their number exponential."""

MAX_HOPS = 100
"""How many names and nested expressions one question may go through, which also ends cycles."""

_NAMES = frozenset((str, facts.Var, facts.Import, facts.Attribute, facts.Earlier))


class Written:
    """A term and its file. Each method first follows names to what was assigned to them."""

    __slots__ = ("expression", "frame", "slot")

    def __init__(self, frame: Frame, expression: Term) -> None:
        self.frame = frame
        self.slot = expression if type(expression) is int else 0
        self.expression = frame.expression(expression)

    def _at(self, expression: Term) -> "Written":
        return Written(self.frame, expression)

    @property
    def reference(self) -> Value:
        """What it refers to, which may be a `Variable`."""
        return self.frame.refer(self.slot or self.expression)

    @property
    def value(self) -> Value:
        return self.frame.value(self.slot or self.expression)

    @property
    def qualname(self) -> str | None:
        """The dotted name of the module, class, function or external that it stands for."""
        return self.frame.semantics.names.qualname(self.value)

    def choices(self) -> list["Written"]:
        """The expressions that it may stand for: several after an `if`, and never none."""
        return list(self._choices([MAX_STEPS], 0)) if self._sources() else [self]

    def _choices(self, steps: list[int], hops: int) -> Iterator["Written"]:
        steps[0] -= 1
        if steps[0] < 0 or hops > MAX_HOPS:
            yield self._at(None)
        elif sources := self._sources():
            for source in sources:
                yield from source._choices(steps, hops + 1)
        else:
            yield self

    def _sources(self) -> list["Written"]:
        it = self.expression
        if type(it) is facts.Either:
            return list(map(self._at, it.options))
        if type(it) is facts.Quoted or type(it) is facts.Narrowed:
            return [self._at(it.value)]
        if (type(it) is facts.Typed or type(it) is facts.Var) and it.value:
            return [self._at(it.value)]
        if type(it) not in _NAMES:
            return []
        found = [one for one in options(self.reference) if type(one) is Variable]
        return [written for variable in found for written in self._assigned(variable)]

    def _assigned(self, variable: Variable) -> list["Written"]:
        semantics = self.frame.semantics
        symbol = semantics.names.symbol(variable.path, variable.name)
        if not symbol.has_value:
            return []
        return [Written(Frame(semantics, variable.path, variable.receiver), symbol.value)]

    def follow(self) -> "Written":
        """The one expression that it stands for, `None` aside. Unknown if there are more."""
        found = self.choices()
        if len(found) > 1:
            found = [it for it in found if it.expression != facts.Literal("None")]
        return found[0] if len(found) == 1 else self._at(None)

    def constant(self) -> str | int | float | bool | None:
        expression = self.follow().expression
        return expression.value if type(expression) is facts.Literal else None

    def text(self) -> str | None:
        """The string that it is, if all of it is known."""
        if type(self.expression) is facts.Literal:
            return self.expression.value if type(self.expression.value) is str else None
        found = self._string([MAX_STEPS], 0)
        return None if UNKNOWN in found else found

    def _string(self, steps: list[int], hops: int) -> str:
        found = []
        for written in self._choices(steps, hops):
            match written.expression:
                case facts.Literal("str" | "int", value) if value is not None:
                    found.append(str(value))
                case facts.Format(pieces):
                    found.append(written._joined(pieces, steps, hops + 1))
                case facts.Binary("+", left, right):
                    found.append(written._joined((left, right), steps, hops + 1))
                case _:
                    found.append(UNKNOWN)
        return only(either(found))

    def _joined(self, pieces: tuple[Term, ...], steps: list[int], hops: int) -> str:
        return "".join([self._at(piece)._string(steps, hops) for piece in pieces])

    def items(self) -> list["Written"]:
        """All that a list, tuple or set may hold, through `+`, `*`, `append` and branches.

        An operand that is no display, such as a call, is one item: see `spread`.
        """
        return list(self._items([MAX_STEPS], 0))

    def _items(self, steps: list[int], hops: int) -> Iterator["Written"]:
        for written in self._choices(steps, hops):
            added = []  # a long run of `append` nests to the left
            while type(sum_ := written.expression) is facts.Binary and sum_.operator in "+|":
                added.append(written._at(sum_.right))
                before = list(written._at(sum_.left)._choices(steps, hops + 1))
                if len(before) > 1:
                    yield from written._at(sum_.left)._items(steps, hops + 1)
                    break
                written = before[0]
            else:
                yield from written._own_items(steps, hops + 1)
            for operand in reversed(added):
                yield from operand._items(steps, hops + 1)

    def _own_items(self, steps: list[int], hops: int) -> Iterator["Written"]:
        if type(self.expression) is not facts.Display:
            yield self._at(facts.Derived("star", self.slot or self.expression))
            return
        for item in map(self._at, self.expression.items):
            inner = item.spread()
            yield from [item] if inner is None else inner._items(steps, hops)

    def spread(self) -> "Written | None":
        """For an item that stands for all the items of something else, that something."""
        it = self.expression
        return self._at(it.base) if type(it) is facts.Derived and it.operation == "star" else None

    def call(self) -> "Invocation | None":
        """The call whose result it is."""
        written = self if type(self.expression) is facts.Call else self.follow()
        call = written.expression
        return Invocation(written.frame, call) if type(call) is facts.Call else None


class Invocation(NamedTuple):
    """A call, as it is written."""

    frame: Frame
    call: facts.Call

    @property
    def function(self) -> Written:
        return Written(self.frame, self.call.function)

    @property
    def arguments(self) -> list[Written]:
        return [Written(self.frame, it) for it in self.call.arguments]

    @property
    def keywords(self) -> dict[str, Written]:
        return {name: Written(self.frame, it) for name, it in self.call.keywords}

    def argument(self, position: int, name: str) -> Written | None:
        """The argument at a position or under a name."""
        arguments = self.arguments
        return arguments[position] if position < len(arguments) else self.keywords.get(name)
