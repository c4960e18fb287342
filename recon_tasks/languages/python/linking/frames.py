"""Evaluating the terms of one file. Internal."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Term
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.calls import Calls
from recon_tasks.languages.python.linking.classes import Classes
from recon_tasks.languages.python.linking.evaluation import Hooks
from recon_tasks.languages.python.linking.generics import (
    Generics,
    instance_of,
    listed_classes,
    subscripted,
    upper_bound,
)
from recon_tasks.languages.python.linking.members import Members
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.protocols import Protocols
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    TypeVariable,
    Union,
    Value,
    Variable,
    builtin,
    class_of,
    options,
    shallow,
    union,
)
from recon_tasks.languages.python.linking.variables import Variables

MAX_CHAIN = 400
"""A local that rests on a longer chain of other locals than this is unknown."""

_NEW = External("")  # stands for a slot that is not evaluated yet
_MERGING = frozenset((facts.Either, facts.Var))
_UNREAD = frozenset((Variable, Union))
_NO_LITERAL = facts.Literal("")
_NO_SLOTS: list[Value] = []
_LITERALS: dict[str, Value] = {it: builtin(it) for it in ("str", "bytes", "int", "float", "bool")}
_LITERALS["ellipsis"] = library.ANY_LENGTH


class Semantics(Struct, frozen=True):
    """What a frame asks about anything beyond its own terms."""

    names: Names
    classes: Classes
    members: Members
    generics: Generics
    calls: Calls
    variables: Variables
    protocols: Protocols
    hooks: Hooks


class Frame:
    """Evaluates a file's declarations, or with `slots`, its body.

    `receiver` is the object on which a method was found, which its `self` then stands for.
    """

    __slots__ = ("_depth", "_references", "_values", "path", "receiver", "semantics", "slots")

    def __init__(
        self, semantics: Semantics, path: str, receiver: Value = None, slots: Sequence[Term] = ()
    ) -> None:
        self.semantics, self.path, self.receiver, self.slots = semantics, path, receiver, slots
        self._references: list[Value] = [_NEW] * len(slots) if slots else _NO_SLOTS
        self._values = self._references.copy() if slots else _NO_SLOTS
        self._depth = 0

    def expression(self, term: Term) -> Term:
        return self.slots[term] if type(term) is int else term

    def refer(self, term: Term) -> Value:
        """What a term refers to. A variable is not read, so that an edge can name it."""
        if type(term) is not int:
            return _RULES[type(term)](self, term)
        found = self._references[term]
        if found is _NEW:
            if self._depth > MAX_CHAIN:
                return None
            self._references[term] = None  # a loop may carry a value round to itself
            self._depth += 1
            inner = self.slots[term]
            found = self._references[term] = _RULES[type(inner)](self, inner)
            self._depth -= 1
        return found

    def value(self, term: Term) -> Value:
        if type(term) is not int:
            found = _RULES[type(term)](self, term)
            return self.semantics.variables.read(found) if type(found) in _UNREAD else found
        found = self._values[term]
        if found is _NEW:
            inner = self.slots[term]
            if type(inner) in _MERGING and (choices := _choices(inner)):
                if self._depth > MAX_CHAIN:
                    return None
                self._values[term] = None
                self._depth += 1
                found = union(map(self.value, choices))
                if found is not None and len(choices) > 1:
                    found = self._without_checked(choices, found)
                self._depth -= 1
            else:
                if (found := self._references[term]) is _NEW:
                    found = self.refer(term)
                if type(found) in _UNREAD:
                    found = self.semantics.variables.read(found)
            self._values[term] = found
        return found

    def _without_checked(self, choices: Sequence[Term], found: Value) -> Value:
        """After `if not isinstance(x, C): x = f(x)` with an unknown `f`, `x` is not taken for a C.

        This matters only for a library's class, since any name passes for a member of one.
        """
        terms = [self.expression(it) for it in choices]
        if facts.Narrowed not in map(type, terms):
            return found
        kept, is_unknown = [], False
        for term, value in zip(terms, map(self.value, choices), strict=True):
            if type(term) is facts.Narrowed and term.holds:
                kept += [it for it in options(value) if not library.is_opaque(it)]
            else:
                kept.append(value)
                is_unknown = is_unknown or (value is None and type(term) is not facts.Literal)
        return union(kept) if is_unknown else found

    def described(self, annotation: Term) -> Value:
        """The value that an annotation describes."""
        return None if annotation is None else instance_of(self.value(annotation))

    def type_form(self, term: Term) -> Value:
        """The value of a term in which a string is the name of a type."""
        inner = self.expression(term)
        if type(inner) is facts.Literal and type(inner.value) is str:
            first, dot, rest = inner.value.partition(".")
            variables = self.semantics.variables
            found = self.semantics.names.lookup(self.path, first)
            return variables.read(variables.follow(found, rest) if dot else found)
        return self.value(term)

    def text(self, term: Term) -> str | None:
        """The value of a string that is written in place."""
        inner = self.expression(term)
        return inner.value if type(inner) is facts.Literal and type(inner.value) is str else None

    def arguments(self, call: facts.Call) -> Callable[[int], Value]:
        """Evaluates a positional argument when it is asked for."""
        return lambda at: self.value(call.arguments[at]) if at < len(call.arguments) else None

    def _attribute(self, it: facts.Attribute) -> Value:
        base = self.value(it.base)
        return None if base is None else self.semantics.members.attribute(base, it.name)

    def _call(self, it: facts.Call) -> Value:
        callee = self.value(it.function)
        return None if callee is None else self.semantics.calls.result(callee, it, self)

    def _index(self, it: facts.Index) -> Value:
        semantics, key = self.semantics, self.expression(it.items[0]) if it.items else None
        if (container := self.value(it.base)) is None:
            return None
        literal = key if type(key) is facts.Literal else _NO_LITERAL
        position = literal.value if type(literal.value) is int else None
        found = []
        for base in options(upper_bound(container)):
            if type(base) is Class and semantics.classes.is_enum(base):
                found.append(instance_of(base))
            elif isinstance(base, Class | External) and it.items:
                found.append(subscripted(base, [self.type_form(item) for item in it.items]))
            elif type(base) is not Instance:
                continue
            elif literal.type == "unpack" and library.shape(base) != "tuple":
                field = semantics.variables.field(base, position)
                found.append(field or semantics.protocols.each(base))
            elif type(base.cls) is External and library.shape(base):
                found.append(library.item(base, position))
            else:
                method = semantics.members.attribute(base, "__getitem__")
                result = semantics.calls.result(method, facts.Call(None, it.items[:1]), self)
                found.append(result or semantics.variables.field(base, literal.value))
        return union(found)

    def _display(self, it: facts.Display) -> Value:
        if it.type == "tuple" and not any(map(_is_spread, map(self.expression, it.items))):
            return builtin("tuple", *[shallow(self.value(item)) for item in it.items])
        if it.type == "dict":
            pairs = zip(it.items, it.keys or it.items, strict=False)
            item = union(self.value(value) for value, key in pairs if key or not it.keys)
            return builtin("dict", shallow(union(map(self.value, it.keys))), shallow(item))
        item = shallow(union(map(self.value, it.items)))
        return builtin(it.type, item, *[library.ANY_LENGTH] * (it.type == "tuple"))

    def _binary(self, it: facts.Binary) -> Value:
        left = self.value(it.left)
        if it.operator == "|" and type(left) is not Instance:
            both = (left, self.value(it.right))
            return union(x for side in both for x in options(side) if type(x) is not Instance)
        if type(left) is not Instance:
            return None
        if type(left.cls) is Class:
            name = facts.OPERATORS[it.operator]
            method = self.semantics.members.attribute(left, name)
            return self.semantics.calls.result(method, facts.Call(None, (it.right,)), self)
        if it.operator in "-*&":
            return left if library.shape(left) == "items" else None
        if library.shape(left) in ("items", "tuple"):
            each = self.semantics.protocols.each
            return builtin("list", union([each(left), each(self.value(it.right))]))
        keeps = left.cls.name in ("builtins.str", "pathlib.Path") or library.shape(left)
        return left if keeps else None

    def _derived(self, it: facts.Derived) -> Value:
        base, protocols = self.value(it.base), self.semantics.protocols
        if base is None:
            return None
        match it.operation:
            case "many":
                return base
            case "iter" | "star":
                return protocols.each(base)
            case "aiter":
                return protocols.each(base, is_async=True)
            case "await":
                return protocols.awaited(base)
            case "enter" | "aenter":
                return protocols.entered(base, is_async=it.operation == "aenter")
            case "invert":
                return None
            case "caught":
                return instance_of(listed_classes(base))
        return protocols.sliced(base)

    def _defined(self, it: facts.Defined) -> Value:
        path = self.semantics.names.home(self.path, it.name)
        return Class(path, it.name) if it.is_class else Function(path, it.name)

    def _receiver(self, it: facts.Receiver) -> Value:
        owner, given = Class(self.path, it.owner), self.receiver
        instance = instance_of(given) if type(given) is Class else given
        # A method of a nested class has a `self` of its own.
        if type(instance) is not Instance or not self.semantics.classes.is_subclass(
            instance.cls, owner
        ):
            instance = Instance(owner)
        return class_of(instance) if it.is_class else instance

    def _argument(self, it: facts.Argument) -> Value:
        function = Function(self.path, it.function)
        for hook in self.semantics.hooks.argument:
            if (found := hook(function, it.name)) is not None:
                return found
        if stub := self.semantics.names.stub(self.path):
            header = self.semantics.names.symbol(stub, it.function).function
            for parameter in header.parameters if header else ():
                if parameter.name == it.name:
                    return Frame(self.semantics, stub).described(parameter.annotation)
        return self._as_overridden(it)

    def _as_overridden(self, it: facts.Argument) -> Value:
        """A parameter has the class of the project that the overridden method declares for it."""
        names, (owner, _, name) = self.semantics.names, it.function.rpartition(".")
        if not owner or name in ("__init__", "__new__") or names.kind(self.path, owner) != "class":
            return None
        for base in self.semantics.classes.mro(Class(self.path, owner))[1:]:
            if type(base) is Class and names.kind(base.path, f"{base.name}.{name}") == "function":
                header = names.symbol(base.path, f"{base.name}.{name}").function
                for parameter in header.parameters if header else ():
                    if parameter.name == it.name and parameter.annotation is not None:
                        found = Frame(self.semantics, base.path).described(parameter.annotation)
                        return (
                            found if type(found) is Instance and type(found.cls) is Class else None
                        )
        return None

    def _typed(self, it: facts.Typed) -> Value:
        declared = self.described(it.annotation)
        if it.value and (declared is None or type(declared) is Union):
            return self.value(it.value) or declared
        return declared


def _choices(term: Term) -> Sequence[Term]:
    """The terms whose values a term merges."""
    if type(term) is facts.Var:
        return () if term.value is None else (term.value,)
    return term.options if type(term) is facts.Either else ()


def _is_spread(item: Term) -> bool:
    return type(item) is facts.Derived and item.operation in ("star", "many")


_RULES: dict[type, Callable[[Frame, Any], Value]] = {
    type(None): lambda frame, it: None,
    str: lambda frame, it: frame.semantics.names.lookup(frame.path, it),
    facts.Earlier: lambda frame, it: frame.semantics.names.earlier(frame.path, it.name),
    facts.Literal: lambda frame, it: _LITERALS.get(it.type),
    facts.Format: lambda frame, it: _LITERALS["str"],
    facts.Attribute: Frame._attribute,
    facts.Call: Frame._call,
    facts.Index: Frame._index,
    facts.Display: Frame._display,
    facts.Binary: Frame._binary,
    facts.Derived: Frame._derived,
    facts.Defined: Frame._defined,
    facts.Receiver: Frame._receiver,
    facts.Argument: Frame._argument,
    facts.Typed: Frame._typed,
    facts.Either: lambda frame, it: union(map(frame.refer, it.options)),
    facts.Import: lambda frame, it: frame.semantics.names.imported(frame.path, it),
    facts.Var: lambda frame, it: Variable(frame.path, it.name),
    facts.Quoted: lambda frame, it: frame.refer(it.value),
    facts.TypeParameter: lambda frame, it: TypeVariable(it.name, frame.described(it.bound)),
    facts.Narrowed: lambda frame, it: frame.semantics.generics.narrow(
        frame.value(it.value), frame.value(it.classes), it.holds
    ),
}
