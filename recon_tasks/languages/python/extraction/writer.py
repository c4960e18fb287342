"""Writing slots out in full, as declarations hold them. Internal.

Where only a type is wanted, as of what a function returns, constants and arguments are left out.
"""

from collections.abc import Sequence

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import (
    Argument,
    Attribute,
    Binary,
    Call,
    ClassHeader,
    Defined,
    Definition,
    Derived,
    Display,
    Either,
    Format,
    FunctionHeader,
    Index,
    Literal,
    Narrowed,
    Parameter,
    Quoted,
    Term,
    Typed,
    TypeParameter,
    Var,
)

MAX_DEPTH = 150
MAX_VALUE = 20_000
"""How many expressions a variable's value may hold. Sharing can make their number exponential."""

MAX_TYPE = 200

_PASS_THROUGH = frozenset((
    "super", "type", "cast", "getattr", "iter", "next", "list", "set", "frozenset", "tuple", "dict",
    "sorted", "reversed", "enumerate", "zip", "filter", "min", "max", "copy", "deepcopy", "replace",
    "partial",
))  # fmt: skip
"""Functions whose result has a type that their arguments give."""

_LEAVES = frozenset((type(None), str, facts.Import, Defined, facts.Receiver, facts.Earlier))


class Writer:
    """Writes slots out in full."""

    def __init__(self, table: list[Term], definitions: dict[str, Definition]) -> None:
        self._table, self._definitions = table, definitions
        self._budget = 0
        self._types_only = False
        self._open: set[int] = set()
        self._parameters: dict[tuple[str, str], int] = {}

    def value(self, slot: Term) -> Term:
        if not slot:
            return None
        self._budget, self._types_only = MAX_VALUE, False
        return self._write(slot)

    def values(self, slots: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(map(self.value, slots)) if slots else ()

    def type(self, slots: Sequence[int]) -> Term:
        """Just enough of any of `slots` to infer its type."""
        self._budget, self._types_only = MAX_TYPE, True
        return self._either(slots)

    def address(self, name: str, header: FunctionHeader, slots: Sequence[int]) -> Term:
        """What a function returns, with `~n` for its parameter `n`."""
        self._parameters = {(name, it.name): ~at for at, it in enumerate(header.parameters)}
        self._budget, self._types_only = MAX_TYPE, False
        written = self._either(slots)
        self._parameters = {}
        return written

    def _either(self, slots: Sequence[Term]) -> Term:
        options: list[Term] = []
        for slot in slots:
            written = self._write(slot)
            for option in written.options if type(written) is Either else (written,):
                if option not in options:
                    options.append(option)
        return Either(tuple(options)) if len(options) > 1 else options[0] if options else None

    def _all(self, slots: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(map(self._write, slots))

    def _exact(self, slot: Term) -> Term:
        types_only, self._types_only = self._types_only, False
        written = self._write(slot)
        self._types_only = types_only
        return written

    def _write(self, slot: Term) -> Term:
        if type(slot) is not int:
            return None
        expression = self._table[slot]
        if type(expression) in _LEAVES:
            return expression
        if type(expression) is Literal and not self._types_only:
            return expression
        self._budget -= 1
        path = self._open
        if self._budget < 0 or slot in path or len(path) > MAX_DEPTH:
            return None
        path.add(slot)
        written = self._rebuild(expression)
        path.remove(slot)
        return written

    def _rebuild(self, expression: Term) -> Term:
        # The commonest forms are tested by type, which is several times faster than a pattern.
        if type(expression) is Attribute:
            base = self._write(expression.base)
            return None if base is None else Attribute(base, expression.name)
        if type(expression) is Call:
            return self._call(expression)
        if type(expression) is Literal:
            return expression if expression.type == "unpack" else Literal(expression.type)
        if type(expression) is Display:
            if self._types_only and expression.type != "tuple":
                return self._summary(expression)
            return Display(expression.type, self._all(expression.items), self._all(expression.keys))
        if type(expression) is Quoted:
            return Quoted(expression.text, self._write(expression.value))
        if type(expression) is Var:
            value = expression.value
            return Var(expression.name) if value is None else self._write(value)
        return self._rebuild_rare(expression)

    def _rebuild_rare(self, expression: Term) -> Term:
        write = self._write
        match expression:
            case Argument(function, name) if (function, name) in self._parameters:
                return self._parameters[function, name]
            case Argument(function):
                # Nothing is known of it, unless a decorator supplies it.
                return expression if self._definitions[function].decorators else None
            case Either(options):
                return self._either(options)
            case Binary():
                return self._binary(expression)
            case Index(base, items):
                base = write(base)
                return None if base is None else Index(base, tuple(map(self._exact, items)))
            case Derived(operation, base):
                base = write(base)
                return Derived(operation, base) if base or operation in ("star", "many") else None
            case Format(pieces):
                return Literal("str") if self._types_only else Format(self._all(pieces))
            case Typed(annotation, value):
                return Typed(self._exact(annotation), write(value))
            case Narrowed(value, classes, holds):
                return Narrowed(write(value), self._exact(classes), holds)
            case TypeParameter(name, bound):
                return TypeParameter(name, self._exact(bound))
        return expression

    def _summary(self, display: Display) -> Term:
        def distinct(slots: tuple[Term, ...]) -> tuple[Term, ...]:
            kept: list[Term] = []
            for item in self._all(slots[:8]):
                if item is not None and type(item) is not Literal and item not in kept:
                    kept.append(item)
            return tuple(kept)

        return Display(display.type, distinct(display.items), distinct(display.keys))

    def _binary(self, expression: Binary) -> Term:
        left, right = self._write(expression.left), self._write(expression.right)
        if self._types_only and (left is None or type(left) is Literal):
            return left
        if expression.operator == "+" and type(left) is Display and type(right) is Display:
            if not self._types_only:
                return Display(left.type, left.items + right.items)
            more = tuple([item for item in right.items if item not in left.items])
            return Display(left.type, left.items + more)
        return Binary(expression.operator, left, right)

    def _call(self, call: Call) -> Term:
        function = self._write(call.function)
        if type(function) is Quoted:
            function = function.value
        if function is None:
            return None
        if not self._types_only:
            keywords = call.keywords and tuple([(k, self._write(it)) for k, it in call.keywords])
            return Call(function, self._all(call.arguments), keywords, call.holder)
        name = function.name if type(function) is Attribute else function
        if type(name) is str and name in _PASS_THROUGH:
            first = self._exact if name == "cast" else self._write
            rest = self._exact if name == "getattr" else self._write
            return Call(function, (*map(first, call.arguments[:1]), *map(rest, call.arguments[1:])))
        return Call(function)

    def function(self, header: FunctionHeader) -> FunctionHeader:
        if header.returns is None and not (header.decorators or header.overloads):
            for parameter in header.parameters:
                if parameter.annotation or parameter.default:
                    break
            else:
                return header  # it holds no slot
        value = self.value
        parameters = [
            Parameter(p.name, value(p.annotation), value(p.default), p.has_default, p.written)
            if p.annotation or p.default
            else p
            for p in header.parameters
        ]
        returns = header.returns if header.returns is None else self.value(header.returns) or "?"
        return FunctionHeader(
            tuple(parameters), header.binding, returns, self.values(header.decorators),
            header.is_async, tuple(map(self.function, header.overloads)),
        )  # fmt: skip

    def cls(self, header: ClassHeader) -> ClassHeader:
        keywords = tuple([(name, self.value(value)) for name, value in header.keywords])
        decorators = self.values(header.decorators)
        return ClassHeader(self.values(header.bases), keywords, decorators, header.type_parameters)
