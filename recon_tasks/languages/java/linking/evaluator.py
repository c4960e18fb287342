"""The type of each term of a file, and what each call runs. Internal.

Terms are evaluated once, and in order but for those that `expectations` holds back.
"""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import proxy

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Body
from recon_tasks.languages.java.linking import operators
from recon_tasks.languages.java.linking.calls import NOTHING, Callee, Finder
from recon_tasks.languages.java.linking.expectations import Expectations
from recon_tasks.languages.java.linking.generics import Inference, boxed
from recon_tasks.languages.java.linking.members import Members
from recon_tasks.languages.java.linking.mentions import Mentions
from recon_tasks.languages.java.linking.types import (
    OBJECT,
    STRING,
    Array,
    Class,
    Function,
    Instance,
    Static,
    Type,
    bounded,
    substituted,
)
from recon_tasks.model import node_id


class Invocation(NamedTuple):
    """A call, a `new`, a `this(…)` or `super(…)`, or a method reference."""

    term: int
    symbol: int
    line: int
    name: str  # CONSTRUCTOR for all that run one
    callee: Callee
    made: Class | None = None  # the class whose constructor runs


class Evaluator:
    def __init__(self, path: str, body: Body, members: Members) -> None:
        self.types: list[Type] = [None] * len(body.terms)
        self.invocations: list[Invocation] = []
        self._path, self._terms, self._symbols = path, body.terms, body.symbols
        self._members, self._names, self._hierarchy = members, members.names, members.hierarchy
        self._finder = Finder(members, path)
        self.mentions = Mentions(path, body.symbols, members, self._finder)
        self._homes: dict[int, int] = {}  # the symbol of each lambda and reference
        self._open = Expectations(body.terms, self.types, members, proxy(self))
        self._string = Instance(self._names.qualified(STRING, path))

    def evaluate(self) -> None:
        self._run(0, len(self._terms))
        self._open.finish()

    def _run(self, position: int, end: int) -> None:
        terms, types = self._terms, self.types
        while position < end:
            term = terms[position]
            types[position] = _RULES[type(term)](self, term, position)
            position = term.end if isinstance(term, facts.Lambda) else position + 1

    # Terms that name something

    def _enter(self, term: facts.Enter, position: int) -> Type:
        self.mentions.enter(term.symbol)
        return None

    def _constant(self, term: facts.Constant, position: int) -> Type:
        return self._string if term.type == "String" else term.type or None

    def _variable(self, term: facts.Variable, position: int) -> Type:
        if term.type is not None:
            type = self.mentions.type(term.type, term.line)
            if term.value >= 0 and not term.is_element:
                self._open.expect(term.value, type)
            return type
        if term.value < 0:
            return self.types[position]  # a lambda's parameter
        value = self._open.expect(term.value, None)
        if not term.is_element:
            return value
        if isinstance(value, Array):
            return value.element
        seen = self._hierarchy.seen_as(value, "java.lang.Iterable")
        return next(iter(self._hierarchy.bindings(seen).values()), None) if seen else None

    def _name(self, term: facts.Name, position: int) -> Type:
        if term.captured >= 0 and not self.mentions.is_hidden(term):
            return self.types[term.captured]
        return self.mentions.simple(term, position)

    def _select(self, term: facts.Select, position: int) -> Type:
        return self.mentions.selected(self._receiver(term.receiver), term, position)

    def _label(self, term: facts.Label, position: int) -> Type:
        return self.mentions.label(self.types[term.subject], term, position)

    def _this(self, term: facts.This, position: int) -> Type:
        return self.mentions.this(term)

    def _typed(self, term: facts.Typed, position: int) -> Type:
        type = self.mentions.type(term.type, term.line)
        if isinstance(self.types[term.value], Function) and term.value >= 0:
            self._open.expect(term.value, type)
        return type

    def _class_literal(self, term: facts.ClassLiteral, position: int) -> Type:
        named = boxed(self._names, self.mentions.type(term.type, term.line), self._path)
        return Instance(self._names.qualified("java.lang.Class", self._path), (named,))

    # Operators

    def _index(self, term: facts.Index, position: int) -> Type:
        array = self.types[term.array]
        return array.element if isinstance(array, Array) else None

    def _operation(self, term: facts.Operation, position: int) -> Type:
        return operators.arithmetic([self.types[it] for it in term.operands], is_plus=term.is_plus)

    def _choice(self, term: facts.Choice, position: int) -> Type:
        options = [self.types[it] for it in term.options]
        computed = [self.types[it] for it in term.options if not self._is_int(it)]
        return operators.either(self._hierarchy, self._path, options, computed)

    def _is_int(self, position: int) -> bool:
        term = self._terms[position]
        return isinstance(term, facts.Constant) and term.type == "int"

    def _assign(self, term: facts.Assign, position: int) -> Type:
        self._open.expect(term.value, self.types[term.target])
        return self.types[term.target]

    def _return(self, term: facts.Return, position: int) -> Type:
        if self._open.is_open(term.value):
            symbol = self._symbols[self.mentions.symbol]
            id = node_id(self._path, symbol.key)
            own = self._members.own(self.mentions.around[0].of, symbol.name)
            self._open.expect(term.value, next((it.result for it in own if it.id == id), None))
        return None

    # Calls

    def _receiver(self, position: int) -> Type:
        is_waiting = position in self._open.calls
        return self._open.expect(position, None) if is_waiting else self.types[position]

    def _call(self, term: facts.Call, position: int) -> Type:
        arguments, name, receiver = [self.types[it] for it in term.arguments], term.name, None
        if term.receiver < 0:
            callee = self._finder.unqualified(name, arguments, self.mentions.around)
        else:
            receiver = self._receiver(term.receiver)
            if isinstance(receiver, Array) and name == "clone":
                return receiver
            callee = self._finder.method(receiver, name, arguments, self.mentions.around)
        self._invoke(position, term.line, name, callee)
        method = callee.method
        if method is None:
            is_text = name == "toString" and not arguments
            return self._string if is_text else self._open.undecided(callee, term.arguments)
        result = receiver if method.gives_receiver else method.result
        if name == "getClass" and isinstance(result, Instance) and method.owner.qualname == OBJECT:
            own = receiver if term.receiver >= 0 else next(iter(self.mentions.around), None)
            return Instance(result.of, (Instance(own.of) if isinstance(own, Instance) else own,))
        is_generic = method.variables or callee.bindings
        if not (is_generic or any(map(self._open.is_open, term.arguments))):
            return result
        inference = Inference(self._hierarchy, self._path, method.variables)
        for variable, written in zip(method.variables, term.type_arguments, strict=False):
            inference.bindings[variable] = self.mentions.type(written, term.line)
        return self._open.applied(position, callee, inference, result, term.arguments)

    def _new(self, term: facts.New, position: int) -> Type:
        type: Type = None
        if term.outer < 0:
            type = self.mentions.type(term.type, term.line)
        elif isinstance(outer := self.types[term.outer], Instance):
            inner = self._names.member_class(outer.of, term.type.name)
            type = Instance(inner) if inner else None
        if not isinstance(type, Instance):
            self._invoke(position, term.line, facts.CONSTRUCTOR, NOTHING)
            return None
        variables = self._hierarchy.variables(type.of) if term.is_diamond else ()
        made = self._construct(Instance(type.of, variables) if variables else type, term, position)
        if not term.anonymous:
            return made
        self._open.calls.pop(position, None)
        return Instance(self._names.at(self._path, term.anonymous))

    def _delegate(self, term: facts.Delegate, position: int) -> Type:
        type = self.mentions.this(facts.This(term.is_super))
        if isinstance(type, Instance):
            self._construct(type, term, position)
        return None

    def _construct(self, type: Instance, term: facts.New | facts.Delegate, position: int) -> Type:
        is_diamond = isinstance(term, facts.New) and term.is_diamond
        arguments = [self.types[it] for it in term.arguments]
        seen = Instance(type.of) if is_diamond else type
        callee = self._finder.constructor(seen, arguments, self.mentions.around)
        self._invoke(position, term.line, facts.CONSTRUCTOR, callee, type.of)
        variables = self._hierarchy.variables(type.of) if is_diamond else ()
        variables += callee.method.variables if callee.method else ()
        inference = Inference(self._hierarchy, self._path, variables)
        if callee.method is None:
            self._open.undecided(callee, term.arguments)
            return inference.applied(type)
        callee, result = (Callee(callee.methods), type) if is_diamond else (callee, None)
        return self._open.applied(position, callee, inference, result, term.arguments) or type

    def _invoke(
        self, position: int, line: int, name: str, callee: Callee, made: Class | None = None
    ) -> None:
        self.invocations.append(
            Invocation(position, self.mentions.symbol, line, name, callee, made)
        )

    # Lambdas and method references

    def _postpone(self, term: facts.Lambda | facts.Reference, position: int) -> Type:
        self._homes[position] = self.mentions.symbol
        self._open.functions.add(position)
        if isinstance(term, facts.Reference):
            return Function()
        return Function(len(term.parameters), term.gives_value)

    def stated_parameters(self, position: int) -> list[Type]:
        term = self._terms[position]
        if isinstance(term, facts.Lambda):
            scope = self._symbols[self._homes[position]].scope
            variables = (self._terms[it] for it in term.parameters)
            written = [it.type for it in variables if isinstance(it, facts.Variable) and it.type]
            return [self._names.type(it, self._path, scope) for it in written]
        owner = self._named_class(term) if isinstance(term, facts.Reference) else None
        if isinstance(term, facts.Reference) and owner and not self._hierarchy.variables(owner.of):
            methods = self._members.methods(owner.of, term.name)
            if len(methods) == 1 and not methods[0].flags & facts.STATIC:
                return [owner, *methods[0].parameters]
        return []

    def function(self, position: int, parameters: list[Type] | None, wanted: Type) -> Type:
        term, before = self._terms[position], self.mentions.symbol
        self.mentions.enter(self._homes[position])
        result: Type = None
        if isinstance(term, facts.Reference):
            result = self._referred(term, position, parameters)
        elif isinstance(term, facts.Lambda):
            for variable, type in zip(term.parameters, parameters or (), strict=False):
                self.types[variable] = type
            self._run(position + 1, term.end)
            for it in term.results:
                self._open.expect(it, wanted)
            result = self._choice(facts.Choice(term.results), position)
        self.mentions.enter(before)
        return result

    def _named_class(self, term: facts.Reference) -> Instance | None:
        """The class before `::`, if that is a class and not a value."""
        type = self.types[term.receiver]
        if isinstance(self._terms[term.receiver], facts.Typed) and isinstance(type, Instance):
            return type
        return Instance(type.of) if isinstance(type, Static) else None

    def _referred(self, term: facts.Reference, position: int, given: list[Type] | None) -> Type:
        receiver, owner, name = self._receiver(term.receiver), self._named_class(term), term.name
        is_new = name == facts.CONSTRUCTOR
        if is_new and owner is None:
            return receiver  # an array's
        made = owner.of if owner and is_new else None
        callee, taken = self._finder.reference(receiver, owner, name, given, self.mentions.around)
        self._invoke(position, term.line, name, callee, made)
        if made:
            return Instance(made, (None,) * len(self._hierarchy.variables(made)))
        if not (method := callee.method):
            return None
        inference = Inference(self._hierarchy, self._path, method.variables)
        for formal, actual in zip(method.parameters, taken, strict=False):
            inference.given(formal, actual)
        return inference.applied(bounded(substituted(method.result, callee.bindings)))


_RULES: dict[type, Callable[[Evaluator, Any, int], Type]] = {
    facts.Enter: Evaluator._enter,
    facts.Constant: Evaluator._constant,
    facts.Variable: Evaluator._variable,
    facts.Name: Evaluator._name,
    facts.Select: Evaluator._select,
    facts.Label: Evaluator._label,
    facts.This: Evaluator._this,
    facts.Typed: Evaluator._typed,
    facts.ClassLiteral: Evaluator._class_literal,
    facts.Index: Evaluator._index,
    facts.Operation: Evaluator._operation,
    facts.Choice: Evaluator._choice,
    facts.Assign: Evaluator._assign,
    facts.Return: Evaluator._return,
    facts.Call: Evaluator._call,
    facts.New: Evaluator._new,
    facts.Delegate: Evaluator._delegate,
    facts.Lambda: Evaluator._postpone,
    facts.Reference: Evaluator._postpone,
}
