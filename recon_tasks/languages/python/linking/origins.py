"""Where the value of an expression may come from. Internal."""

import re
from collections.abc import Callable
from typing import Any

from recon_tasks.languages.kit import channels
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Term
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.extension import Source
from recon_tasks.languages.python.linking.found import (
    ANY,
    MADE,
    Found,
    Origin,
    known,
    places,
    replaced,
    take,
    wrap,
    wrappers,
)
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Value,
    Variable,
    options,
)
from recon_tasks.model import SEPARATOR

MAX_ORIGINS = 500
"""What may come from more origins than this, as a huge table may, keeps only the first."""

MAX_CHAIN = 100

_SAME_ITEMS = frozenset((
    "list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "deque", "itertools.chain",
))  # fmt: skip
_SAME_VALUE = frozenset((
    "dict", "OrderedDict", "copy.copy", "copy.deepcopy", "functools.partial",
    "functools.update_wrapper", "types.MappingProxyType",
))  # fmt: skip
_WRAPS = External("functools.wraps")
_SETS = ("builtins.frozenset", "builtins.set", "builtins.tuple")
_PREFIX = re.compile(r"(\w+)(?:%s|\{\w*\})")


class Origins:
    def __init__(self, source: Source) -> None:
        self._frame, self._resolver, self._path = source.frame, source.resolver, source.path
        self._among, self._written = source.among, source.written
        self._found: list[Found | None] = [None] * len(source.frame.slots)
        self._ancestors: dict[str, tuple[Value, ...]] = {}
        self._protocols: dict[Class, bool] = {}
        self._depth = 0

    def of(self, slot: Term) -> Found:
        if type(slot) is not int:
            return ()
        found = self._found[slot]
        if found is None:
            term = self._frame.slots[slot]
            trace = _TRACES.get(type(term))
            if self._depth > MAX_CHAIN:
                return ()
            self._found[slot] = ()  # a loop may carry a value round to itself
            if trace is None:
                return ()
            self._depth += 1
            found = trace(self, slot, term)
            self._depth -= 1
            if len(found) > 1:
                found = tuple(dict.fromkeys(found))[:MAX_ORIGINS]
            self._found[slot] = found
        return found

    def key(self, slot: Term) -> str:
        """A constant key as halves spell it, or `ANY`."""
        term = self._frame.expression(slot)
        if type(term) is not facts.Literal:
            return ANY
        if type(term.value) is str:
            return _spelled(term.value)
        return str(term.value) if type(term.value) is int and term.value >= 0 else ANY

    def _constants(self, lookup: int) -> list[str]:
        """The strings among which a condition has the key of a lookup. Empty if it may be any."""
        if lookup not in self._among:
            return []
        keys = self._written(self._among[lookup]).follow()
        if (made := keys.call()) and made.function.qualname in _SETS and made.arguments:
            keys = made.arguments[0].follow()
        if type(keys.expression) is not facts.Display or keys.expression.type == "dict":
            return []
        texts = [it.text() for it in keys.items()]
        return [] if None in texts else list(map(str, texts))

    def is_constant_elsewhere(self, reference: Value) -> bool:
        """Whether this is another module's variable, which to read would tie this file to it."""
        return (
            type(reference) is Variable
            and reference.receiver is None
            and reference.path != self._path
        )

    def is_settled(self, value: Value) -> bool:
        """Whether a type says all that matters: its methods are found without any place."""
        if value is None:
            return False
        if type(value) is Instance and type(value.cls) is Class:
            return not self.is_protocol(value.cls)
        for it in options(value):
            if type(it) is External:
                continue
            if type(it) is not Instance:
                return False
            if type(it.cls) is Class:
                if self.is_protocol(it.cls):
                    return False
            elif shape := library.shape(it):
                items = it.arguments[1:] if shape == "mapping" else it.arguments
                if shape == "callable" or not items or not all(map(self.is_settled, items)):
                    return False
        return True

    def is_protocol(self, cls: Class) -> bool:
        if (found := self._protocols.get(cls)) is None:
            names = [it.name for it in self._resolver.classes.bases(cls) if it]
            found = self._protocols[cls] = any(it.endswith(".Protocol") for it in names)
        return found

    def _argument(self, slot: int, term: facts.Argument) -> Found:
        function = f"{self._path}{SEPARATOR}{term.function}"
        return known(self._frame.value(slot)) or (Origin(channels.parameter(function, term.name)),)

    def _var(self, slot: int, term: facts.Var) -> Found:
        return self._named(slot, term) if term.value is None else self.of(term.value)

    def _either(self, slot: int, term: facts.Either) -> Found:
        return tuple([it for option in term.options for it in self.of(option)])

    def _typed(self, slot: int, term: facts.Typed | facts.Narrowed) -> Found:
        value = self._frame.value(slot)
        if type(term) is facts.Narrowed and not term.holds:
            return known(value) + places(self.of(term.value))
        return known(value) if self.is_settled(value) else known(value) + self.of(term.value)

    def _binary(self, slot: int, term: facts.Binary) -> Found:
        return self._items(term.left) + self._items(term.right) if term.operator in "+|" else ()

    def _index(self, slot: int, term: facts.Index) -> Found:
        if not self.of(term.base):
            return ()
        key = self.key(term.items[0]) if len(term.items) == 1 else ANY
        if key == ANY and slot in self._among:
            keys = [_spelled(it) for it in self._constants(slot)] or [ANY]
            return tuple([it for key in keys for it in self._part(slot, term.base, key)])
        return self._part(slot, term.base, key)

    def _derived(self, slot: int, term: facts.Derived) -> Found:
        if term.operation in ("many", "await"):
            return self.of(term.base)
        if term.operation == "slice":
            return self._items(term.base)
        if term.operation in ("iter", "aiter", "star"):
            return self._part(slot, term.base, ANY)
        return known(self._frame.value(slot))

    def _items(self, slot: Term) -> Found:
        """A container with the same items, at other positions."""
        found = self.of(slot)
        return found and wrap(take(found, ANY), ANY)

    def _part(self, slot: int, container: Term, key: str) -> Found:
        if not (whole := self.of(container)):
            return ()
        if any(type(it.held) is not str and not it.within for it in whole):  # of a project's class
            return take(whole, key) + known(self._frame.value(slot))
        return take(whole, key)

    def _display(self, slot: int, display: facts.Display) -> Found:
        items = list(map(self.of, display.items))
        if not any(items):
            return ()
        found: list[Origin] = []
        is_placed = display.type == "tuple"
        for position, (item, inner) in enumerate(zip(display.items, items, strict=True)):
            is_placed = is_placed and type(self._frame.expression(item)) is not facts.Derived
            if inner:
                key = str(position) if is_placed else ANY
                found += wrap(inner, self.key(display.keys[position]) if display.keys else key)
        return tuple(found)

    def _named(self, slot: int, term: Term) -> Found:
        reference = self._frame.refer(slot)
        if reference is None:
            if type(term) is facts.Attribute and (owners := self.of(term.base)):
                return take(places(owners), f".{term.name}")
            return ()
        if type(reference) is Variable:
            return self.variable(reference)
        if type(reference) is Instance or type(reference) is Class:
            return known(reference)
        found: Found = ()
        for it in options(reference):
            found += self.variable(it) if type(it) is Variable else known(it)
            if type(it) is Function and self._resolver.names.may_be_wrapped(it):
                found += (Origin(wrappers(it.id)),)
        return found

    def variable(self, variable: Variable) -> Found:
        resolver, receiver = self._resolver, variable.receiver
        cls = receiver.cls if type(receiver) is Instance else receiver
        if type(cls) is not Class:
            return (Origin(channels.variable(variable.id)),)
        value = resolver.read(variable)
        if resolver.names.kind(variable.path, variable.name) == "property":
            return self._result(value, variable.id)
        shown = known(value)
        if self.is_settled(value) and (
            not shown or resolver.names.symbol(variable.path, variable.name).written
        ):
            return shown
        name = variable.name.rpartition(".")[2]
        declaring = resolver.names.declaring(resolver.classes.mro(cls), name)
        homes = [channels.variable(it) for it in declaring]
        if variable.id == f"{cls.id}.{name}":
            homes.append(replaced(variable.id))
        # What a container holds is in its place, and there under the right keys.
        return tuple([it for it in shown if not it.within] + [Origin(it) for it in homes])

    def inherited(self, owner: str, name: str) -> list[str]:
        """The ids of a member in each ancestor of one of this file's classes that has it."""
        if (ancestors := self._ancestors.get(owner)) is None:
            ancestors = self._resolver.classes.mro(Class(self._path, owner))[1:]
            self._ancestors[owner] = ancestors
        return self._resolver.names.declaring(ancestors, name)

    def overridden(self, method: facts.Definition) -> list[str]:
        """The ids of all that one of this file's methods stands in for."""
        owner, _, name = method.name.rpartition(".")
        if method.kind != "method" or name in ("__init__", "__new__"):
            return []
        return self.inherited(owner, name)

    def _result(self, value: Value, function: str) -> Found:
        if self.is_settled(value):
            return known(value)
        return (*known(value), Origin(channels.result(function)))

    def _call(self, slot: int, call: facts.Call) -> Found:
        frame = self._frame
        callee = frame.value(call.function)
        if type(callee) is Function:
            return self._result(frame.value(slot), callee.id)
        method = frame.expression(call.function)
        if type(frame.refer(call.function)) is Class and type(method) is not facts.Quoted:
            return known(frame.value(slot), is_exact=True)
        if type(callee) is External and callee.receiver is None:
            return self._library(slot, library.short(callee.name), call) or known(frame.value(slot))
        is_own = callee is not None and type(callee) is not External
        if type(method) is facts.Attribute and not is_own and (items := self._method(method, call)):
            return items
        if type(method) is facts.Call and call.arguments and frame.value(method.function) == _WRAPS:
            return self.of(call.arguments[0])
        found = known(frame.value(slot))
        if type(callee) is External:
            return found
        if not (called := self.of(call.function)):
            return found
        results = [channels.result(it.held.id) for it in called if type(it.held) is Function]
        made = [it.held for it in called if type(it.held) is Class and not (it.taken or it.within)]
        return (
            *found,
            *(() if self.is_settled(frame.value(slot)) else map(Origin, results)),
            *(Origin(Instance(it), is_exact=True) for it in made if not found),
            *take(places(called), MADE),
        )

    def _method(self, method: facts.Attribute, call: facts.Call) -> Found:
        """What a method of a builtin container gives."""
        given = call.arguments
        match method.name:
            case "get" | "setdefault" | "pop" | "popleft":
                key = self.key(given[0]) if given else ANY
                return take(self.of(method.base), key) + self.of(given[1] if given[1:] else None)
            case "values" | "copy":
                return self._items(method.base)
            case "items":
                return wrap(wrap(take(self.of(method.base), ANY), "1"), ANY)
        return ()

    def _library(self, slot: int, form: str, call: facts.Call) -> Found:
        given = call.arguments
        if form in _SAME_ITEMS:
            return tuple([it for argument in given for it in self._items(argument)])
        if form in _SAME_VALUE:
            named = call.keywords if form == "dict" else ()
            more = [it for name, value in named for it in wrap(self.of(value), f"'{name}")]
            return (*self.of(given[0] if given else None), *more)
        if not given:
            return ()
        match form:
            case "cast" | "staticmethod":
                return self.of(given[-1])
            case "next":
                return take(self.of(given[0]), ANY)
            case "filter":
                return self._items(given[-1])
            case "enumerate":
                return wrap(wrap(take(self.of(given[0]), ANY), "1"), ANY)
            case "zip":
                columns = [wrap(take(self.of(it), ANY), str(at)) for at, it in enumerate(given)]
                return wrap([it for column in columns for it in column], ANY)
            case "getattr" if len(given) > 1 and (name := self._method_name(given[1])):
                default = self.of(given[2] if given[2:] else None)
                if name.endswith(ANY) or self._frame.value(given[0]) is None:
                    owners, names = self.with_subclasses(given[0]), [name]
                    if name.endswith(ANY) and (ends := self._constants(slot)):
                        names = [name[:-1] + it for it in ends if f"_{it}".isidentifier()]
                    return (*(it for each in names for it in take(owners, f".{each}")), *default)
        return ()

    def with_subclasses(self, slot: Term) -> Found:
        """`of`, and for an instance of a class that is only declared, those of its subclasses."""
        found = self.of(slot)
        return found + tuple([
            Origin(channels.subclasses(it.held.cls.id))
            for it in found
            if type(it.held) is Instance
            and type(it.held.cls) is Class
            and not (it.is_exact or it.within or it.taken)
        ])  # fmt: skip

    def _method_name(self, slot: Term, *, is_lowered: bool = False) -> str | None:
        """A name that is constant, or its constant start and a `*`."""
        frame, term = self._frame, self._frame.expression(slot)
        start = None
        method = frame.expression(term.function) if type(term) is facts.Call else None
        if type(method) is facts.Attribute and method.name == "lower":
            name = None if is_lowered else self._method_name(method.base, is_lowered=True)
            return name and name.lower()
        if type(term) is facts.Literal:
            return term.value if type(term.value) is str and term.value.isidentifier() else None
        if type(term) is facts.Format and term.pieces:
            start = frame.text(term.pieces[0])
        elif type(term) is facts.Binary and term.operator == "+":
            start = frame.text(term.left)
        else:
            template = term.left if type(term) is facts.Binary and term.operator == "%" else None
            if type(method) is facts.Attribute and method.name == "format":
                template = method.base
            found = _PREFIX.fullmatch(frame.text(template) or "")
            start = found[1] if found else None
        # Underscores alone say too little: they start every private or special method.
        return f"{start}{ANY}" if start and start.isidentifier() and start.strip("_") else None


_TRACES: dict[type, Callable[[Origins, int, Any], Found]] = {
    **dict.fromkeys(
        (str, facts.Attribute, facts.Receiver, facts.Import, facts.Defined, facts.Earlier),
        Origins._named,
    ),
    facts.Call: Origins._call,
    facts.Argument: Origins._argument,
    facts.Var: Origins._var,
    facts.Either: Origins._either,
    facts.Quoted: lambda origins, slot, it: origins.of(it.value),
    facts.Typed: Origins._typed,
    facts.Narrowed: Origins._typed,
    facts.Display: Origins._display,
    facts.Binary: Origins._binary,
    facts.Index: Origins._index,
    facts.Derived: Origins._derived,
}
"""By the type of a term. The others, such as a literal, come from nowhere."""


def _spelled(key: str) -> str:
    return "'" + "_".join(key.split())
