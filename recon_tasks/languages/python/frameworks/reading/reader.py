"""From expressions to values, through declarations alone. Internal."""

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading import lineage
from recon_tasks.languages.python.frameworks.reading.names import Names
from recon_tasks.languages.python.frameworks.reading.values import (
    Choice,
    Given,
    Instance,
    Made,
    Member,
    Term,
    Value,
    one_of,
)
from recon_tasks.languages.python.linking.values import Class, External, Function, Module, Variable

MAX_DEPTH = 60
MAX_STEPS = 20_000
"""Bounds on one question. Variables that refer to each other would otherwise never end."""

_NONE = facts.Literal("None")
_CAST = External("typing.cast")
_NAMED = (Class, Function, Variable, External, Module)
_OBJECTS = (facts.Call, facts.Display)
_SAME_ITEMS = frozenset(("builtins.list", "builtins.tuple", "builtins.sorted", "builtins.reversed"))


class Reader:
    """Reads terms. Each method takes None for an argument that was not passed."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._depth = self._steps = 0
        # A reader serves one file or one cached result, which has the lookups behind these.
        self._named: dict[tuple[str, object], Value] = {}

    def expression(self, term: Term) -> Term:
        """The term itself. In the file being linked, a slot gives what it holds."""
        return term

    def assigned(self, variable: Variable) -> Term | None:
        symbol = self.names.symbol(variable.path, variable.name)
        if not symbol.has_value:
            return None
        return Term(variable.path, symbol.value)

    def __enter__(self) -> bool:
        """Go one level down. Gives whether that is still allowed."""
        self._steps = self._steps + 1 if self._depth else 0
        self._depth += 1
        return self._depth < MAX_DEPTH and self._steps < MAX_STEPS

    def __exit__(self, *error: object) -> None:
        self._depth -= 1

    def head(self, term: Term | None) -> Value:
        """What a term stands for, stopping at the first variable."""
        if term is None:
            return None
        inner = self.expression(term)
        expr = inner.expr
        if expr is None or type(expr) is facts.Literal:
            return None if expr is None else inner
        name = _dotted(expr)
        if name and (known := self._named.get((inner.path, name))):
            return known
        with self as allowed:
            value = self._head(term, inner) if allowed else None
        if name and type(value) in _NAMED:
            self._named[inner.path, name] = value
        return value

    def _head(self, written: Term, term: Term) -> Value:
        match expr := term.expr:
            case facts.Call():
                made = self._call(written, term, expr)
                if made.callee == _CAST:
                    return self.head(made.argument(1)) or Instance(self.value(made.argument(0)))
                return made
            case facts.Attribute(base, name):
                return one_of([self.member(owner, name) for owner in self.options(term.at(base))])
            case str() | facts.Import() | facts.Earlier():
                return self.names.find(term.path, expr)
            case facts.Defined(name, is_class):
                return (Class if is_class else Function)(term.path, name)
            case facts.Var(name, None, last):
                # Only a turn of a loop can tell its variables' values apart.
                if (
                    term.bound
                    and last
                    and not isinstance(self.expression(Term(term.path, last)).expr, _OBJECTS)
                ):
                    return self.head(term.at(last))
                return Variable(term.path, name)
            case facts.Var(_, value) | facts.Quoted(_, value) | facts.Narrowed(value):
                return self.head(term.at(value))
            case facts.Either(options):
                return one_of([self.head(term.at(option)) for option in options])
            case facts.Receiver(owner, is_class):
                cls = Class(term.path, owner)
                return cls if is_class else Instance(cls)
            case facts.Argument(function, name):
                return Given(Function(term.path, function), name)
            case facts.Typed(annotation, value):
                found = self.head(term.at(value))
                if isinstance(found, Given):
                    return Given(found.function, found.name, term.at(annotation))
                return found or Instance(self.value(term.at(annotation)))
            case facts.Derived("iter", base):
                return one_of([self.head(item) for item in self.items(term.at(base))])
            case facts.Derived("await" | "enter" | "aenter", base):
                return self.head(term.at(base))
            case facts.Index(base, (index,)):
                item = self._item(term.at(base), term.at(index))
                return term if item is None else self.head(item)
        return term

    def _call(self, written: Term, term: Term, call: facts.Call) -> Made:
        function = self.expression(term.at(call.function))
        callee = self.head(function)
        if not (isinstance(callee, Variable) and self.names.known_as(callee)):
            callee = one_of(self._settled(callee))
        if isinstance(function.expr, facts.Attribute):
            receiver = function.at(function.expr.base)
            return Made(callee, call, written, receiver, function.expr.name)
        return Made(callee, call, written)

    def _item(self, base: Term, index: Term) -> Term | None:
        key = self.constant(index)
        if key is None:
            return None
        if isinstance(key, int) and (display := self.display(base)) and not display.keys:
            items = self.items(base)
            return items[key] if -len(items) <= key < len(items) else None
        return self.mapping(base).get(key)

    def options(self, term: Term | None) -> list[Value]:
        """Each value that a term may have, other than Python's None."""
        return self._settled(self.head(term))

    def _settled(self, value: Value) -> list[Value]:
        if type(value) is not Variable and type(value) is not Choice:
            return [] if type(value) is Term and value.expr == _NONE else [value]
        with self as allowed:
            if not allowed:
                return [None]
            if isinstance(value, Choice):
                return [one for option in value.options for one in self._settled(option)]
            assigned = self.assigned(value)
            return self.options(assigned) if assigned else [self._declared(value)]

    def _declared(self, variable: Variable) -> Value:
        symbol = self.names.symbol(variable.path, variable.name)
        if symbol.annotation is None:
            return None
        return Instance(self.value(Term(variable.path, symbol.annotation)))

    def value(self, term: Term | None) -> Value:
        """The one value of a term, or None if it has several or is unknown."""
        options = self.options(term) if term else ()
        return options[0] if options and options.count(options[0]) == len(options) else None

    def made(self, term: Term | None) -> Made | None:
        value = self.value(term)
        return value if isinstance(value, Made) else None

    def constant(self, term: Term | None) -> str | int | float | bool | None:
        value = self.value(term)
        if isinstance(value, Term) and isinstance(value.expr, facts.Literal):
            return value.expr.value
        return None

    def string(self, term: Term | None) -> str | None:
        constant = self.constant(term)
        return constant if isinstance(constant, str) else None

    def display(self, term: Term | None) -> facts.Display | None:
        value = self.value(term)
        is_display = isinstance(value, Term) and isinstance(value.expr, facts.Display)
        return value.expr if is_display else None  # type: ignore[union-attr,return-value]

    def items(self, term: Term | None) -> list[Term]:
        """The items of a sequence. One unknown term stands for any that can't be listed."""
        if term is None:
            return []
        with self as allowed:
            options = self.options(term) if allowed else [None]
            return [item for value in options for item in self._items(value, term)]

    def _items(self, value: Value, term: Term) -> list[Term]:
        match value:
            case Term(expr=facts.Display("dict", _, keys)):
                return [value.at(key) for key in keys]
            case Term(expr=facts.Display(_, items)):
                found = []
                for item in map(value.at, items):
                    inner = self.expression(item).expr
                    if isinstance(inner, facts.Derived) and inner.operation == "star":
                        found += self.items(item.at(inner.base))
                    elif isinstance(inner, facts.Derived) and inner.operation == "many":
                        found += self.rounds(item.at(inner.base))
                    else:
                        found.append(item)
                return found
            case Term(expr=facts.Binary("+" | "|", left, right)):
                return self.items(value.at(left)) + self.items(value.at(right))
            case Made(callee=External(qualname)) if qualname in _SAME_ITEMS:
                return self.items(value.argument(0))
            case Made(callee=External("itertools.chain")):
                return [item for argument in value.arguments for item in self.items(argument)]
            case Made(method="items" | "values"):
                source = self.value(value.receiver)
                if isinstance(source, Term) and isinstance(source.expr, facts.Display):
                    pairs = zip(source.expr.keys, source.expr.items, strict=False)
                    if value.method == "values":
                        return [source.at(item) for _, item in pairs]
                    return [source.at(facts.Display("tuple", pair)) for pair in pairs]
        return [Term(term.path, None)]

    def rounds(self, term: Term) -> list[Term]:
        """The term once for each turn of the loops around it, where those can be listed."""
        return [term]

    def mapping(self, term: Term | None) -> dict[object, Term]:
        """The items of a dict display, or of a call of `dict`, whose keys are constants."""
        value = self.value(term)
        if isinstance(value, Made) and value.callee == External("builtins.dict"):
            return {name: value.term.at(item) for name, item in value.call.keywords}
        if not (isinstance(value, Term) and isinstance(value.expr, facts.Display)):
            return {}
        pairs = zip(value.expr.keys, value.expr.items, strict=False)
        return {self.constant(value.at(key)): value.at(item) for key, item in pairs}

    def member(self, owner: Value, name: str) -> Value:
        """`owner.name`, stopping at a variable."""
        match owner:
            case None:
                return None
            case Module():
                return self.names.in_module(owner, name)
            case External(qualname):
                return External(f"{qualname}.{name}")
            case Class():
                return self.names.in_class(owner, name) or Member(owner, name)
            case Term(expr=facts.Literal()) if name == "value":  # of an enum's member
                return owner
        cls = self.class_of(owner)
        found = self.names.in_class(cls, name) if isinstance(cls, Class) else None
        if isinstance(found, Variable):
            return self._on_instance(owner, found, name)
        return found or Member(owner, name)

    def _on_instance(self, owner: Value, variable: Variable, name: str) -> Value:
        symbol = self.names.symbol(variable.path, variable.name)
        if not symbol.has_value and symbol.on_instance is None and self.known_as(owner):
            return Member(owner, name)  # a subclass only annotates what its library provides
        if (assigned := symbol.on_instance) is not None:
            # Declarations keep only the type of what methods assign.
            cls = Function(variable.path, variable.name.rpartition(".")[0])
            match assigned:
                case facts.Call(kind) | facts.Typed(kind):
                    return Given(cls, name, Term(variable.path, kind))
            return None
        if isinstance(owner, Made) and isinstance(owner.callee, Class):
            if passed := owner.keyword(name):
                return self.head(passed)
            if owner.call.arguments:
                return None
        field = self.made(self.assigned(variable))
        if field and self.names.known_as(field.callee) in ("pydantic.Field", "dataclasses.field"):
            return self.head(field.argument(0, "default"))
        return variable

    def class_of(self, value: Value) -> Value:
        return lineage.class_of(self, value)

    def known_as(self, value: Value) -> frozenset[str]:
        return lineage.known_as(self, value)

    def fresh(self) -> "Reader":
        """A reader for a cached result, which may rest on nothing that this one remembers."""
        return Reader(self.names)

    def is_a(self, value: Value, *names: str) -> bool:
        return not self.known_as(value).isdisjoint(names)


def _dotted(expr: facts.Term) -> object:
    """A key for an expression that is only a dotted name."""
    if type(expr) is facts.Attribute:
        base = _dotted(expr.base)
        return base and (base, expr.name)
    if type(expr) is facts.Import:
        return expr.module, expr.name, expr.level
    return expr if type(expr) is str else None
