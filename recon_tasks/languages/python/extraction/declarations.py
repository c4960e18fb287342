"""What a file tells other files: its symbols, written out without slots. Internal.

Each declaration is encoded alone, so that an edit disturbs only the files that read that one.
Where only a type is wanted, as of what a function returns, constants and arguments are left out.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.msgpack import Encoder
from msgspec.structs import astuple

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction.outline import Member, Outline
from recon_tasks.languages.python.extraction.slots import Slots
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
    Symbol,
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

_NEVER_WRAP = frozenset((
    "staticmethod", "classmethod", "property", "abstractmethod", "abc.abstractmethod", "overload",
    "override", "final",
))  # fmt: skip

_NAMES_ADDRESS = re.compile(r"(?i)(?:^|[._])(?:url|uri|endpoint|address|host)s?(?:_[^.]*)?$")

_LEAVES = frozenset((type(None), str, facts.Import, Defined, facts.Receiver, facts.Earlier))

encode = Encoder().encode


class Writer:
    """Writes slots out in full."""

    def __init__(self, table: list[Term], definitions: dict[str, Definition]) -> None:
        self._table, self._definitions = table, definitions
        self._budget = 0
        self._types_only = False
        self._open: set[int] = set()
        self._parameters: dict[tuple[str, str], int] = {}

    def value(self, slot: Term) -> Term:
        self._budget, self._types_only = MAX_VALUE, False
        return self._write(slot) if slot else None

    def values(self, slots: Sequence[Term]) -> tuple[Term, ...]:
        return tuple([self.value(slot) for slot in slots]) if slots else ()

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
        return tuple([self._write(slot) for slot in slots]) if slots else ()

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
            keywords = tuple([(name, self._write(value)) for name, value in call.keywords])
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
        parameters = [
            Parameter(p.name, self.value(p.annotation), self.value(p.default), *astuple(p)[3:])
            if p.annotation or p.default
            else p
            for p in header.parameters
        ]
        returns = header.returns if header.returns is None else self.value(header.returns) or "?"
        return FunctionHeader(
            tuple(parameters), header.binding, returns, self.values(header.decorators),
            header.is_async, tuple([self.function(overload) for overload in header.overloads]),
        )  # fmt: skip

    def cls(self, header: ClassHeader) -> ClassHeader:
        keywords = tuple([(name, self.value(value)) for name, value in header.keywords])
        decorators = self.values(header.decorators)
        return ClassHeader(self.values(header.bases), keywords, decorators, header.type_parameters)

    def symbol(self, member: Member, values: tuple[int, ...]) -> Symbol | None:
        if not (member.function or member.cls or values or member.written or member.on_instance):
            return None
        symbol = Symbol()
        if member.function is not None:
            symbol.function = self.function(member.function)
        if member.cls is not None:
            symbol.cls = self.cls(member.cls)
        if values:
            symbol.value = (
                self.value(values[0]) if len(values) == 1 else Either(self.values(values))
            )
            symbol.has_value = True
        if member.written:
            symbol.annotation, symbol.written = self.value(member.annotation), member.written
        if member.on_instance:
            symbol.on_instance = self.type(member.on_instance)
            if len(member.on_instance) == 1 and self._is_path(member.on_instance[0]):
                symbol.address = self.value(member.on_instance[0])
        return symbol

    def _is_path(self, slot: Term) -> bool:
        """Whether it is a text that starts with a slash, or a call of Django's `reverse`."""
        for _ in range(MAX_DEPTH):
            match self._table[slot] if type(slot) is int else None:
                case Literal("str", str(text)):
                    return text.startswith("/")
                case str(name) | facts.Import(_, name):
                    return name in ("reverse", "reverse_lazy")
                case Format((slot, *_)) | Binary("+" | "%", slot) | Call(slot):
                    continue
                case Attribute(slot, "format"):
                    continue
            break
        return False


def declare(outline: Outline, slots: Slots) -> dict[str, object]:
    """The declarations of a file that has been read."""
    table, writer = slots.table, Writer(slots.table, outline.definitions)
    for name, slot in outline.assigned_elsewhere:
        member = outline.members[name]
        if type(table[slot]) not in (facts.Import, facts.Defined):
            slot = slots.add(Var(name, slot))
        member.bound = slots.either([member.bound, slot]) if member.bound else slot
    for name, overloads in outline.overloads.items():
        if header := outline.members[name].function:
            header.overloads = tuple(overloads)
    settled = {
        name: _settle(name, member, slots)
        for name, member in outline.members.items()
        if type(table[member.bound]) in (Var, Either)
    }
    declarations: dict[str, object] = {}
    lists: dict[str, list[object]] = defaultdict(list)
    computed_fields = set()
    for name, member in outline.members.items():
        owner, _, last = name.rpartition(".")
        definition, bound = outline.definitions.get(name), table[member.bound]
        kind = _kind(member, definition)
        if definition is not None and definition.decorators and _is_computed_field(definition):
            computed_fields.add(name)
        if kind == ("variable" if owner else "class") or name in computed_fields:
            lists[owner + facts.FIELDS].append(last)
        elif kind == "function" and not owner and not name.startswith("_"):
            lists[facts.FUNCTIONS].append(name)
        if member.function is not None and member.function.decorators:
            lists[owner + facts.DECORATED].append(last)
            if definition is not None and not _NEVER_WRAP.issuperset(definition.decorators):
                declarations[name + facts.WRAPPED] = True
        if member.function is not None and definition is not None:
            if owner and last[0].isupper():
                lists[owner + facts.CAPITALS].append(last)
            if definition.returned and _may_be_address(last, definition.returned, table):
                address = writer.address(name, member.function, definition.returned)
                declarations[name + facts.ADDRESS] = encode(address)
        later_stars = len(outline.stars) - member.stars if not owner and member.stars >= 0 else 0
        if type(bound) is facts.Import and bound.name and not owner:
            lists[facts.IMPORTS].append((name, bound.module, bound.level))
        is_itself = (type(bound) is Defined or type(bound) is Var) and bound.name == name
        if (is_itself or not member.bound) and not later_stars:
            declarations[name] = kind
        else:
            declarations[name] = kind, encode(writer.value(member.bound)), later_stars
        values = settled.get(name, ())
        if symbol := writer.symbol(member, values):
            declarations[name + facts.SYMBOL] = encode(symbol)
        if kind == "variable":
            outline.definitions[name].returned = values
            if owner and values and (subject := _subject(values[-1], slots)):
                lists[facts.MADE_FROM + subject].append(name)
    for name, returned in outline.results.items():
        if not returned:
            continue
        is_field = name in computed_fields
        result = writer.value(slots.either(returned)) if is_field else writer.type(returned)
        if result is not None and result != Literal("None"):
            declarations[name + facts.RETURNS] = encode(result)
    declarations.update(lists)
    if outline.stars:
        declarations[facts.STARS] = encode(outline.stars)
    if outline.main_blocks:
        declarations[facts.MAIN] = True
    return declarations


def _may_be_address(name: str, returned: Sequence[int], table: list[Term]) -> bool:
    """By the function's name, or because it joins a string that has a slash."""
    term = table[returned[-1]]
    pieces: Sequence[Term] = returned[-1:] if type(term) is Literal else ()
    if type(term) is Format:
        pieces = term.pieces
    elif type(term) is Binary and term.operator == "+":
        inner = table[term.left] if type(term.left) is int else None
        pieces = term.left, term.right, inner.right if type(inner) is Binary else None
    for slot in pieces:
        piece = table[slot] if type(slot) is int else None
        if type(piece) is Literal and type(piece.value) is str and "/" in piece.value:
            return True
    return _NAMES_ADDRESS.search(name) is not None


def _is_computed_field(definition: Definition) -> bool:
    """Whether a method stands in for an assignment in its class, so that its value matters."""
    return any("declared_attr" in it for it in definition.decorators)


def _subject(value: int, slots: Slots) -> str:
    """The last name, in lower case, of what a call is given first."""
    call = slots.table[value]
    if type(call) is not Call:
        return ""
    first = slots.at(call.arguments[0] if call.arguments else dict(call.keywords).get("to"))
    if type(first) is Call and not first.arguments:
        first = slots.at(first.function)
    if type(first) is Quoted:
        first = first.text
    name = first.value if type(first) is Literal else getattr(first, "name", first)
    last = name.rpartition(".")[2] if type(name) is str else ""
    return last.lower() if last.isidentifier() else ""


def _kind(member: Member, definition: Definition | None) -> str:
    if definition is None:
        return "attribute" if member.on_instance and not member.bound else "unlisted"
    if definition.kind in ("class", "variable"):
        return definition.kind
    return (member.function and member.function.binding) or "function"


def _settle(name: str, member: Member, slots: Slots) -> tuple[int, ...]:
    """Take the values out of a variable's last bindings, which its symbol now speaks for."""
    bound = slots.table[member.bound]
    choices = bound.options if type(bound) is Either else (member.bound,)
    values = []
    for variable in map(slots.at, choices):
        if type(variable) is Var and variable.name == name and type(variable.value) is int:
            values.append((variable, variable.value))
    if len(values) == 1:
        variable, value = values[0]
        variable.value, variable.last = None, value
        return (value,)
    if values:
        # Each is still needed by the code that follows it in its own branch.
        others = [slot for slot in choices if type(slots.at(slot)) is not Var]
        member.bound = slots.add(Either((*others, slots.add(Var(name)))))
    return tuple([value for _, value in values])
