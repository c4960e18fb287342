"""From terms to values, through declarations alone. Internal."""

from collections.abc import Sequence
from functools import lru_cache

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.limits import MAX_DEPTH, MAX_STEPS, Limits
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.values import (
    Choice,
    Given,
    Instance,
    Made,
    Member,
    Snippet,
    Value,
    one_of,
)
from recon_tasks.languages.python.linking.values import Class, External, Function, Module, Variable

_NONE = facts.Literal("None")
_ANY = External("typing.Any")
_NO_NAMES = frozenset[str]()
_CAST = External("typing.cast")
_NAMED = frozenset((Class, Function, Variable, External, Module))
_DOTTED = frozenset((str, facts.Attribute, facts.Import))
_OWN_VALUES = frozenset((facts.Display, facts.Binary, facts.Format))
_UNSETTLED = frozenset((Variable, Choice, Snippet))
_OBJECTS = (facts.Call, facts.Display)
_SAME_ITEMS = frozenset(("builtins.list", "builtins.tuple", "builtins.sorted", "builtins.reversed"))

_FEW_STEPS = 20
"""A slot that took no more is read only once. Larger values could nest beyond the limits."""


class Reader:
    """Reads snippets. Each method takes None for an argument that was not passed."""

    def __init__(self, names: ResolvedNames) -> None:
        self.names = names
        self.limits = Limits()
        # A reader serves one file or one cached result, which has the lookups behind these.
        self._named: dict[tuple[str, object], Value] = {}
        self._slots: dict[int, tuple[Value, int]] = {}  # each with the steps that it took

    def opened(self, snippet: Snippet) -> Snippet:
        """The snippet itself. In the file being linked, a slot gives what it holds."""
        return snippet

    def assigned(self, variable: Variable) -> Snippet | None:
        symbol = self.names.symbol(variable.path, variable.name)
        if not symbol.has_value:
            return None
        return Snippet(variable.path, symbol.value)

    def own(self, cls: Class, name: str) -> Snippet | None:
        """What a class's own body assigns to a name."""
        return self.assigned(Variable(cls.path, f"{cls.name}.{name}"))

    def attribute(self, cls: Value, name: str) -> Snippet | None:
        """What a class, or the nearest of its ancestors, assigns to a name."""
        found = self.names.in_class(cls, name) if isinstance(cls, Class) else None
        return self.assigned(found) if isinstance(found, Variable) else None

    def head(self, snippet: Snippet | None) -> Value:
        """What a snippet stands for, stopping at the first variable."""
        if snippet is None:
            return None
        limits = self.limits
        slot = snippet.term if type(snippet.term) is int and not snippet.bound else 0
        if slot in self._slots:
            value, steps = self._slots[slot]
            limits.steps += steps
            return value
        inner = self.opened(snippet)
        term = inner.term
        if term is None or type(term) is facts.Literal:
            return None if term is None else inner
        name = _dotted(term) if type(term) in _DOTTED else None
        if name and (known := self._named.get((inner.path, name))):
            if slot:
                self._slots[slot] = known, 0
            return known
        # The same as `with limits`, which would cost a fifth of all reading.
        depth = limits.depth
        start = limits.steps = limits.steps + 1 if depth else 0
        if depth + 1 >= MAX_DEPTH or start >= MAX_STEPS:
            return None
        limits.depth = depth + 1
        value = self._head(snippet, inner)
        limits.depth = depth
        if name and type(value) in _NAMED:
            self._named[inner.path, name] = value
        is_whole = depth + _FEW_STEPS < MAX_DEPTH and limits.steps < MAX_STEPS
        if slot and is_whole and limits.steps - start < _FEW_STEPS:
            self._slots[slot] = value, limits.steps - start + 1
        return value

    def _head(self, written: Snippet, snippet: Snippet) -> Value:
        term = snippet.term
        # The commonest forms are tested by type, which is several times faster than a pattern.
        if type(term) is facts.Call:
            made = self._call(written, snippet, term)
            if made.callee == _CAST:
                return self.head(made.argument(1)) or Instance(self.value(made.argument(0)))
            return made
        if type(term) is facts.Attribute:
            owner = self.head(snippet.at(term.base))
            if type(owner) not in _UNSETTLED:
                return self.member(owner, term.name)
            owners = self._settled(owner)
            return one_of([self.member(owner, term.name) for owner in owners])
        if type(term) is str or type(term) is facts.Import or type(term) is facts.Earlier:
            return self.names.find(snippet.path, term)
        if type(term) in _OWN_VALUES:
            return snippet
        if type(term) is facts.Receiver:
            cls = Class(snippet.path, term.owner)
            return cls if term.is_class else Instance(cls)
        if type(term) is facts.Argument:
            return Given(Function(snippet.path, term.function), term.name)
        match term:
            case facts.Defined(name, is_class):
                return (Class if is_class else Function)(snippet.path, name)
            case facts.Var(name, None, last):
                # Only a turn of a loop can tell its variables' values apart.
                if (
                    snippet.bound
                    and last
                    and not isinstance(self.opened(Snippet(snippet.path, last)).term, _OBJECTS)
                ):
                    return self.head(snippet.at(last))
                return Variable(snippet.path, name)
            case facts.Var(_, value) | facts.Quoted(_, value) | facts.Narrowed(value):
                return self.head(snippet.at(value))
            case facts.Either(options):
                return one_of([self.head(snippet.at(option)) for option in options])
            case facts.Typed(annotation, value):
                found = self.head(snippet.at(value))
                if isinstance(found, Given):
                    return Given(found.function, found.name, snippet.at(annotation))
                return found or Instance(self.value(snippet.at(annotation)))
            case facts.Derived("iter", base):
                return one_of([self.head(item) for item in self.items(snippet.at(base))])
            case facts.Derived("await" | "enter" | "aenter", base):
                return self.head(snippet.at(base))
            case facts.Index(base, (index,)):
                item = self._item(snippet.at(base), snippet.at(index))
                return snippet if item is None else self.head(item)
        return snippet

    def _call(self, written: Snippet, snippet: Snippet, call: facts.Call) -> Made:
        slot = snippet.at(call.function)
        function = self.opened(slot)
        term = function.term
        callee = self.head(function if type(term) is facts.Call else slot)
        if type(callee) in _UNSETTLED and not (
            type(callee) is Variable and self.names.known_as(callee)
        ):
            callee = one_of(self._settled(callee))
        if type(term) is facts.Attribute:
            return Made(callee, call, written, function.at(term.base), term.name)
        return Made(callee, call, written)

    def _item(self, base: Snippet, index: Snippet) -> Snippet | None:
        key = self.constant(index)
        if key is None:
            return None
        if isinstance(key, int) and (display := self.display(base)) and not display.keys:
            items = self.items(base)
            return items[key] if -len(items) <= key < len(items) else None
        return self.mapping(base).get(key)

    def options(self, snippet: Snippet | None) -> list[Value]:
        """Each value that a snippet may have, other than Python's None."""
        value = self.head(snippet)
        return self._settled(value) if type(value) in _UNSETTLED else [value]

    def _settled(self, value: Value) -> list[Value]:
        if type(value) is not Variable and type(value) is not Choice:
            return [] if type(value) is Snippet and value.term == _NONE else [value]
        with self.limits as within_limits:
            if not within_limits:
                return [None]
            if isinstance(value, Choice):
                return [one for option in value.options for one in self._settled(option)]
            assigned = self.assigned(value)
            return self.options(assigned) if assigned else [self._declared(value)]

    def _declared(self, variable: Variable) -> Value:
        symbol = self.names.symbol(variable.path, variable.name)
        if symbol.annotation is None:
            return None
        return Instance(self.value(Snippet(variable.path, symbol.annotation)))

    def value(self, snippet: Snippet | None) -> Value:
        """The one value of a snippet, or None if it has several or is unknown."""
        value = self.head(snippet)
        if type(value) is not Variable and type(value) is not Choice:
            return None if type(value) is Snippet and value.term == _NONE else value
        options = self._settled(value)
        return options[0] if options and options.count(options[0]) == len(options) else None

    def made(self, snippet: Snippet | None) -> Made | None:
        value = self.value(snippet)
        return value if isinstance(value, Made) else None

    def constant(self, snippet: Snippet | None) -> str | int | float | bool | None:
        value = self.value(snippet)
        if isinstance(value, Snippet) and isinstance(value.term, facts.Literal):
            return value.term.value
        return None

    def string(self, snippet: Snippet | None) -> str | None:
        constant = self.constant(snippet)
        return constant if isinstance(constant, str) else None

    def display(self, snippet: Snippet | None) -> facts.Display | None:
        value = self.value(snippet)
        if isinstance(value, Snippet) and isinstance(value.term, facts.Display):
            return value.term
        return None

    def items(self, snippet: Snippet | None) -> list[Snippet]:
        """The items of a sequence. One unknown snippet stands for any that can't be listed."""
        if snippet is None:
            return []
        with self.limits as within_limits:
            options = self.options(snippet) if within_limits else [None]
            return [item for value in options for item in self._items(value, snippet)]

    def _items(self, value: Value, snippet: Snippet) -> list[Snippet]:
        if type(value) is Snippet and type(value.term) is facts.Display:
            if value.term.type == "dict":
                return [value.at(key) for key in value.term.keys]
            found = []
            for item in map(value.at, value.term.items):
                inner = self.opened(item).term
                if type(inner) is facts.Derived and inner.operation == "star":
                    found += self.items(item.at(inner.base))
                elif type(inner) is facts.Derived and inner.operation == "many":
                    found += self.rounds(item.at(inner.base))
                else:
                    found.append(item)
            return found
        match value:
            case Snippet(term=facts.Binary("+" | "|", left, right)):
                return self.items(value.at(left)) + self.items(value.at(right))
            case Made(callee=External(qualname)) if qualname in _SAME_ITEMS:
                return self.items(value.argument(0))
            case Made(callee=External("itertools.chain")):
                return [item for argument in value.arguments for item in self.items(argument)]
            case Made(method="items" | "values"):
                source = self.value(value.receiver)
                if isinstance(source, Snippet) and isinstance(source.term, facts.Display):
                    pairs = zip(source.term.keys, source.term.items, strict=False)
                    if value.method == "values":
                        return [source.at(item) for _, item in pairs]
                    return [source.at(facts.Display("tuple", pair)) for pair in pairs]
        return [Snippet(snippet.path, None)]

    def rounds(self, snippet: Snippet) -> list[Snippet]:
        """The snippet once for each turn of the loops around it, where those can be listed."""
        return [snippet]

    def mapping(self, snippet: Snippet | None) -> dict[object, Snippet]:
        """The items of a dict display, or of a call of `dict`, whose keys are constants."""
        value = self.value(snippet)
        if isinstance(value, Made) and value.callee == External("builtins.dict"):
            return {name: value.snippet.at(item) for name, item in value.call.keywords}
        if not (isinstance(value, Snippet) and isinstance(value.term, facts.Display)):
            return {}
        pairs = zip(value.term.keys, value.term.items, strict=False)
        return {self.constant(value.at(key)): value.at(item) for key, item in pairs}

    def member(self, owner: Value, name: str) -> Value:
        """`owner.name`, stopping at a variable."""
        if owner is None:
            return None
        if type(owner) is Module:
            return self.names.in_module(owner, name)
        if type(owner) is External:
            return External(f"{owner.name}.{name}")
        if type(owner) is Class:
            return self.names.in_class(owner, name) or Member(owner, name)
        if name == "value" and type(owner) is Snippet and type(owner.term) is facts.Literal:
            return owner  # of an enum's member
        cls = self.class_of(owner)
        found = self.names.in_class(cls, name) if isinstance(cls, Class) else None
        if isinstance(found, Variable):
            return self._on_instance(owner, found, name)
        return found or Member(owner, name)

    def _on_instance(self, owner: Value, variable: Variable, name: str) -> Value:
        symbol = self.names.symbol(variable.path, variable.name)
        if not symbol.has_value and symbol.on_instance is None and self.known_as(owner):
            return Member(owner, name)  # a subclass only annotates what its library provides
        if symbol.address is not None and not symbol.has_value:
            return self.head(Snippet(variable.path, symbol.address))
        if (assigned := symbol.on_instance) is not None:
            # Declarations keep only the type of what methods assign.
            cls = Function(variable.path, variable.name.rpartition(".")[0])
            match assigned:
                case facts.Call(kind) | facts.Typed(kind):
                    return Given(cls, name, Snippet(variable.path, kind))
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
        """The class of which a value is an instance."""
        cls = self._written_class(value)
        if isinstance(cls, Snippet) and isinstance(cls.term, facts.Index):
            cls = self.value(cls.at(cls.term.base))
        return cls if isinstance(cls, Class | External) else None

    def _written_class(self, value: Value) -> Value:
        if type(value) is Instance:
            return value.cls
        if type(value) is Given:
            return self.value(value.annotation)
        callee = value.callee if type(value) is Made else None
        if type(callee) is not Function:
            return callee if type(callee) is Class or type(callee) is External else None
        header = self.names.symbol(callee.path, callee.name).function
        if header and header.returns is not None:
            return self.value(Snippet(callee.path, header.returns))
        with self.limits as within_limits:
            returned = self.names.returned(callee.path, callee.name) if within_limits else None
            return self.class_of(self.value(returned))

    def known_as(self, value: Value) -> frozenset[str]:
        """The library names of a value and of all that it derives from.

        A name is a package and a last name, whatever lies between: `django.Model`. A call adds
        `()` and an attribute its name, as in `fastapi.FastAPI().get`.
        """
        names = self.names
        if type(value) is Class:
            return names.lookups.cached(("lineage", value), self._lineage, value) or _NO_NAMES
        if type(value) is Made:
            is_own = type(value.callee) is Function and not names.known_as(value.callee)
            return _called(self.known_as(self.class_of(value) if is_own else value.callee))
        if type(value) is Given or type(value) is Instance:
            return _called(self.known_as(self.class_of(value)))
        if type(value) is Member:
            return frozenset([f"{known}.{value.name}" for known in self.known_as(value.owner)])
        if type(value) is Choice:
            return _NO_NAMES.union(*[self.known_as(option) for option in value.options])
        if type(value) is Snippet and type(value.term) is facts.Index:  # `Generic[T]`
            with self.limits as within_limits:
                generic = value.at(value.term.base) if within_limits else None
                return self.known_as(self.value(generic))
        name = names.known_as(value)
        return frozenset((name,)) if name else _NO_NAMES

    def _lineage(self, cls: Class) -> frozenset[str]:
        own, above = self.names.known_as(cls), self.fresh().inherited(cls)
        return above | {own} if own else above

    def inherited(self, cls: Class) -> frozenset[str]:
        """What the bases of a class are known as."""
        bases: Sequence[Value] = self.names.bases(cls)
        if any(map(is_untyped, bases)):
            header = self.names.symbol(cls.path, cls.name).cls
            snippets = [Snippet(cls.path, base) for base in header.bases] if header else []
            bases = [value for snippet in snippets for value in self.options(snippet)]
        found = [self.known_as(base) for base in bases]
        return found[0] if len(found) == 1 else frozenset().union(*found)

    def fresh(self) -> "Reader":
        """A reader for a cached result, which may rest on nothing that this one remembers."""
        return Reader(self.names)

    def is_a(self, value: Value, *names: str) -> bool:
        return not self.known_as(value).isdisjoint(names)


@lru_cache(1 << 10)
def _called(known: frozenset[str]) -> frozenset[str]:
    return frozenset([f"{name}()" for name in known])


def is_untyped(base: Value) -> bool:
    """A base that only its term can show: a call's result, or `Any` for a type checker."""
    return base is None or base == _ANY


def _dotted(term: facts.Term) -> object:
    """A key for a term that is only a dotted name."""
    if type(term) is facts.Attribute:
        base = _dotted(term.base)
        return base and (base, term.name)
    if type(term) is facts.Import:
        return term.module, term.name, term.level
    return term if type(term) is str else None
