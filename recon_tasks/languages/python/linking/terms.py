"""Expressions as frameworks see them: constants, lists and calls, followed across files. Internal.

A value says what type a thing has. A term also says how it was written, which is what a route's
path or a model's field needs.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Expr
from recon_tasks.languages.python.linking.values import Class, Value, Variable, options
from recon_tasks.model import UNKNOWN, node_id

if TYPE_CHECKING:
    from recon_tasks.languages.python.linking.frames import Frame

MAX_STEPS = 20_000
"""How many expressions one question may visit. Sharing can make their number exponential."""

MAX_HOPS = 100
"""How many names and nested expressions one question may go through, which also ends cycles."""


class Term:
    """An expression and its file. Each method first follows names to what was assigned to them."""

    __slots__ = ("expression", "frame", "slot")

    def __init__(self, frame: "Frame", expression: Expr) -> None:
        self.frame = frame
        self.slot = expression if type(expression) is int else 0
        self.expression = frame.expression(expression)

    def _part(self, expression: Expr) -> "Term":
        return Term(self.frame, expression)

    @property
    def path(self) -> str:
        return self.frame.path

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
        return self.frame.resolver.qualname(self.value)

    def attribute(self, name: str) -> "Term":
        return self._part(facts.Attribute(self.slot or self.expression, name))

    def choices(self) -> list["Term"]:
        """The expressions that it may stand for: several after an `if`, and never none."""
        return list(self._choices([MAX_STEPS], 0))

    def _choices(self, steps: list[int], hops: int) -> Iterator["Term"]:
        steps[0] -= 1
        if steps[0] < 0 or hops > MAX_HOPS:
            yield self._part(None)
        elif sources := self._sources():
            for source in sources:
                yield from source._choices(steps, hops + 1)
        else:
            yield self

    def _sources(self) -> list["Term"]:
        match self.expression:
            case facts.Either(choices):
                return list(map(self._part, choices))
            case facts.Quoted(_, value) | facts.Narrowed(value):
                return [self._part(value)]
            case facts.Typed(_, value) | facts.Var(_, value) if value:
                return [self._part(value)]
            case str() | facts.Var() | facts.Import() | facts.Attribute() | facts.Earlier():
                found = [it for it in options(self.reference) if type(it) is Variable]
                return [term for variable in found for term in self._assigned(variable)]
        return []

    def _assigned(self, variable: Variable) -> list["Term"]:
        frame, resolver = self.frame, self.frame.resolver
        if variable.path == frame.path and (slots := frame.assigned.get(variable.name)):
            return list(map(self._part, slots))
        symbol = resolver.names.symbol(variable.path, variable.name)
        if not symbol.has_value:
            return []
        return [Term(resolver.frame(variable.path, variable.receiver), symbol.value)]

    def follow(self) -> "Term":
        """The one expression that it stands for, `None` aside. Unknown if there are more."""
        found = self.choices()
        if len(found) > 1:
            found = [it for it in found if it.expression != facts.Literal("None")]
        return found[0] if len(found) == 1 else self._part(None)

    def constant(self) -> str | int | float | bool | None:
        expression = self.follow().expression
        return expression.value if type(expression) is facts.Literal else None

    def text(self) -> str | None:
        """The string that it is, if all of it is known."""
        if type(self.expression) is facts.Literal:
            return self.expression.value if type(self.expression.value) is str else None
        found = self.string()
        return None if UNKNOWN in found else found

    def string(self) -> str:
        """The string that it is, with UNKNOWN for each part that can't be known."""
        return self._string([MAX_STEPS], 0)

    def _string(self, steps: list[int], hops: int) -> str:
        found = set()
        for term in self._choices(steps, hops):
            match term.expression:
                case facts.Literal("str" | "int", value) if value is not None:
                    found.add(str(value))
                case facts.Format(parts):
                    found.add("".join([term._part(it)._string(steps, hops + 1) for it in parts]))
                case facts.Binary("+", left, right):
                    sides = [term._part(it)._string(steps, hops + 1) for it in (left, right)]
                    found.add("".join(sides))
                case facts.Binary("%", left, right):
                    found.add(term._part(left)._filled(term._part(right), steps, hops + 1))
                case _:
                    found.add(UNKNOWN)
        return found.pop() if len(found) == 1 else UNKNOWN

    def _filled(self, values: "Term", steps: list[int], hops: int) -> str:
        first, *rest = self._string(steps, hops).split("%s")
        is_tuple = type(values.expression) is facts.Display
        given = list(values._items(steps, hops)) if is_tuple else [values]
        if len(given) != len(rest) or any("%" in piece for piece in (first, *rest)):
            return UNKNOWN
        pairs = zip(given, rest, strict=True)
        return first + "".join([value._string(steps, hops) + piece for value, piece in pairs])

    def items(self) -> list["Term"]:
        """All that a list, tuple or set may hold, through `+`, `*`, `append` and branches.

        A part that is no display, such as a call or `router.urls`, is there as `Derived("star")`
        of it: see `spread`.
        """
        found: list[Term] = []
        seen = set()
        for item in self._items([MAX_STEPS], 0):
            # Both branches of an `if` hold what came before it.
            key = (item.path, item.slot or repr(item.expression))
            if key not in seen or type(item.expression) is facts.Literal:
                seen.add(key)
                found.append(item)
        return found

    def _items(self, steps: list[int], hops: int) -> Iterator["Term"]:
        for term in self._choices(steps, hops):
            added = []  # a long run of `append` nests to the left
            while type(sum_ := term.expression) is facts.Binary and sum_.operator in "+|":
                added.append(term._part(sum_.right))
                before = list(term._part(sum_.left)._choices(steps, hops + 1))
                if len(before) > 1:
                    yield from term._part(sum_.left)._items(steps, hops + 1)
                    break
                term = before[0]
            else:
                yield from term._own_items(steps, hops + 1)
            for part in reversed(added):
                yield from part._items(steps, hops + 1)

    def _own_items(self, steps: list[int], hops: int) -> Iterator["Term"]:
        if type(self.expression) is not facts.Display:
            yield self._part(facts.Derived("star", self.slot or self.expression))
            return
        for item in map(self._part, self.expression.items):
            inner = item.spread()
            yield from [item] if inner is None else inner._items(steps, hops)

    def spread(self) -> "Term | None":
        """For an item that stands for all the items of something else, that something."""
        it = self.expression
        return self._part(it.base) if type(it) is facts.Derived and it.operation == "star" else None

    def entries(self) -> list[tuple["Term", "Term"]]:
        """The keys and values that are written in a dict."""
        term = self.follow()
        if type(it := term.expression) is not facts.Display:
            return []
        return [(term._part(k), term._part(v)) for k, v in zip(it.keys, it.items, strict=False)]

    def subscript(self) -> tuple["Term", list["Term"]] | None:
        """The two parts of `Mapped[int]`. A union with `|` is `typing.Union[left, right]`."""
        term = self.follow()
        match term.expression:
            case facts.Index(base, items):
                return term._part(base), list(map(term._part, items))
            case facts.Binary("|", left, right):
                return term._part(facts.Import("typing", "Union")), [
                    term._part(left),
                    term._part(right),
                ]
        return None

    def classes(self) -> list[Class]:
        """The project's classes that an annotation mentions, at any depth."""
        found: dict[Class, None] = {}
        waiting = [self]
        for term in waiting:
            if len(waiting) < MAX_HOPS and (parts := term.subscript()):
                waiting += [parts[0], *parts[1]]
            else:
                values = options(term.frame.type_form(term.slot or term.expression))
                found |= {Class(it.path, it.name): None for it in values if type(it) is Class}
        return list(found)

    def call(self) -> "Invocation | None":
        """The call whose result it is."""
        term = self if type(self.expression) is facts.Call else self.follow()
        return Invocation(term, term.expression) if type(term.expression) is facts.Call else None


class Invocation:
    """A call, as it is written."""

    __slots__ = ("_call", "term")

    def __init__(self, term: Term, call: facts.Call) -> None:
        self.term, self._call = term, call

    @property
    def function(self) -> Term:
        return Term(self.term.frame, self._call.function)

    @property
    def method(self) -> tuple[Term, str] | None:
        """The receiver and the name in `receiver.name(...)`."""
        function = self.function.expression
        if type(function) is facts.Quoted:  # a local, as after `get = app.get`
            function = self.term.frame.expression(function.value)
        if type(function) is not facts.Attribute:
            return None
        return Term(self.term.frame, function.base), function.name

    @property
    def arguments(self) -> list[Term]:
        return [Term(self.term.frame, it) for it in self._call.arguments]

    @property
    def keywords(self) -> dict[str, Term]:
        return {name: Term(self.term.frame, it) for name, it in self._call.keywords}

    def argument(self, position: int | None, name: str = "") -> Term | None:
        """The argument at a position or under a name."""
        if position is not None and position < len(self._call.arguments):
            return Term(self.term.frame, self._call.arguments[position])
        return self.keywords.get(name)

    @property
    def identity(self) -> str | None:
        """Names the object that the call makes, the same from every file and through any alias.

        It is the file and the first variable that holds it: `app.py::app`, or for a local,
        `app.py::create_app.app`.
        """
        return node_id(self.term.path, self._call.holder) if self._call.holder else None
