"""The type of each term of a file, and the definitions that it names. Internal.

Terms are evaluated once, and in order but for those that `expectations` holds back.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import proxy

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Body, Written
from recon_tasks.languages.java.linking import operators
from recon_tasks.languages.java.linking.calls import NOTHING, Callee, Finder
from recon_tasks.languages.java.linking.expectations import Expectations
from recon_tasks.languages.java.linking.generics import Inference, boxed
from recon_tasks.languages.java.linking.members import Field, Members
from recon_tasks.languages.java.linking.types import (
    OBJECT,
    STRING,
    WILDCARD,
    Array,
    Class,
    Function,
    Instance,
    Package,
    Static,
    Type,
    bounded,
    substituted,
    unboxed,
)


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
        self.fields: dict[int, Field] = {}  # by the term that names it
        self.invocations: list[Invocation] = []
        self.uses: list[tuple[int, str, int]] = []  # symbol, id and line
        self.mentioned: set[Class] = set()
        self._path, self._terms, self._symbols = path, body.terms, body.symbols
        self._members, self._names = members, members.names
        self._finder = Finder(members, path)
        self._symbol, self._scope = 0, ""
        self._around: Sequence[Instance] = ()
        self._classes: dict[int, Sequence[Instance]] = {0: ()}
        self._written: dict[tuple[str, Written], tuple[Type, list[str]]] = {}
        self._simple: dict[tuple[str, str], Field | Type] = {}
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

    def _switch_to(self, symbol: int) -> None:
        self._symbol, self._scope = symbol, self._symbols[symbol].scope
        self._around = self.around(symbol)

    def around(self, index: int) -> Sequence[Instance]:
        """The classes that hold a symbol, innermost first. A class holds itself."""
        found = self._classes.get(index)
        if found is None:
            symbol = self._symbols[index]
            found = self.around(symbol.parent)
            if symbol.kind == "class":
                own = self._names.at(self._path, symbol.key)
                found = (Instance(own, self._names.variables(own)), *found)
            self._classes[index] = found
        return found

    def _type(self, written: Written, line: int) -> Type:
        """A type that the code spells out. The project's classes in it are used."""
        found = self._written.get((self._scope, written))
        if found is None:
            type = self._names.type(written, self._path, self._scope)
            classes = _classes_in(type)
            self.mentioned.update(classes)
            found = type, [id for it in classes if (id := it.id)]
            self._written[self._scope, written] = found
        for id in found[1]:
            self.uses.append((self._symbol, id, line))
        return found[0]

    # Terms that name something

    def _enter(self, term: facts.Enter, position: int) -> Type:
        self._switch_to(term.symbol)
        return None

    def _constant(self, term: facts.Constant, position: int) -> Type:
        return self._string if term.type == "String" else term.type or None

    def _variable(self, term: facts.Variable, position: int) -> Type:
        if term.type is not None:
            type = self._type(term.type, term.line)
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
        seen = self._names.seen_as(value, "java.lang.Iterable")
        return next(iter(self._names.bindings(seen).values()), None) if seen else None

    def _name(self, term: facts.Name, position: int) -> Type:
        name = term.name
        if term.captured >= 0:
            inner = self._around[: term.crossed]
            if not any(self._members.field(it.of, name) for it in inner):
                return self.types[term.captured]
        key = self._scope, name
        if key in self._simple:
            found = self._simple[key]
        else:
            found = self._finder.field(name, self._around) or self._class_or_package(name)
            self._simple[key] = found
        if isinstance(found, Field):
            return self._field(found, position, term.line)
        return self._static(found.of, term.line) if isinstance(found, Static) else found

    def _class_or_package(self, name: str) -> Type:
        found = self._names.in_scope(name, self._path, self._scope)
        if found is None and _is_like_class(name):
            found = self._names.assumed(name, self._path)
        if isinstance(found, Class):
            return Static(found)
        return Package(name) if name.islower() else None

    def _static(self, of: Class, line: int) -> Static:
        self.mentioned.add(of)
        if id := of.id:
            self.uses.append((self._symbol, id, line))
        return Static(of)

    def _field(self, field: Field, position: int, line: int) -> Type:
        self.fields[position] = field
        if field.id:
            self.uses.append((self._symbol, field.id, line))
        return field.type

    def _select(self, term: facts.Select, position: int) -> Type:
        receiver, name = self._receiver(term.receiver), term.name
        if isinstance(receiver, Array):
            return "int"
        if isinstance(receiver, Package):
            whole = f"{receiver.name}.{name}"
            if not name[:1].isupper():
                return Package(whole)
            found = self._names.qualified(whole, self._path)
            is_likely = found.path or _is_like_class(name) or receiver.name.startswith("java.")
            return self._static(found, term.line) if is_likely else None
        for type in self._finder.receivers(receiver):
            if field := self._members.field(type.of, name):
                declared = self._field(field, position, term.line)
                return bounded(substituted(declared, self._names.bindings(type)))
        if isinstance(receiver, Static):
            if inner := self._names.member_class(receiver.of, name):
                return self._static(inner, term.line)
            if _is_like_class(name):
                return Static(self._names.nested(receiver.of, name))
        return None

    def _label(self, term: facts.Label, position: int) -> Type:
        subject = self.types[term.subject]
        if isinstance(unboxed(subject), str) or subject == self._string:
            field = self._finder.field(term.name, self._around)
        else:
            field = (
                self._members.field(subject.of, term.name)
                if isinstance(subject, Instance)
                else None
            )
        return self._field(field, position, term.line) if field else None

    def _this(self, term: facts.This, position: int) -> Type:
        this = next(iter(self._around), None)
        if this and term.qualifier:
            named = self._names.named(term.qualifier, self._path, self._scope)
            outer = next((it for it in self._around if it.of == named), None)
            if outer is None and isinstance(named, Class):  # `Interface.super`
                return self._names.seen_as(this, named.qualname)
            this = outer
        return next(iter(self._names.bases(this.of)), None) if this and term.is_super else this

    def _typed(self, term: facts.Typed, position: int) -> Type:
        type = self._type(term.type, term.line)
        if isinstance(self.types[term.value], Function) and term.value >= 0:
            self._open.expect(term.value, type)
        return type

    def _class_literal(self, term: facts.ClassLiteral, position: int) -> Type:
        named = boxed(self._names, self._type(term.type, term.line), self._path)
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
        return operators.either(self._names, self._path, options, computed)

    def _is_int(self, position: int) -> bool:
        term = self._terms[position]
        return isinstance(term, facts.Constant) and term.type == "int"

    def _assign(self, term: facts.Assign, position: int) -> Type:
        self._open.expect(term.value, self.types[term.target])
        return self.types[term.target]

    def _return(self, term: facts.Return, position: int) -> Type:
        if self._open.is_open(term.value):
            symbol, id = self._symbols[self._symbol], f"::{self._symbols[self._symbol].key}"
            own = self._members.own(self._around[0].of, symbol.name)
            self._open.expect(
                term.value, next((it.result for it in own if str(it.id).endswith(id)), None)
            )
        return None

    # Calls

    def _receiver(self, position: int) -> Type:
        return (
            self._open.expect(position, None)
            if position in self._open.calls
            else self.types[position]
        )

    def _call(self, term: facts.Call, position: int) -> Type:
        arguments, name, receiver = [self.types[it] for it in term.arguments], term.name, None
        if term.receiver < 0:
            callee = self._finder.unqualified(name, arguments, self._around)
        else:
            receiver = self._receiver(term.receiver)
            if isinstance(receiver, Array) and name == "clone":
                return receiver
            callee = self._finder.method(receiver, name, arguments, self._around)
        self._invoke(position, term.line, name, callee)
        method = callee.method
        if method is None:
            is_text = name == "toString" and not arguments
            return self._string if is_text else self._open.undecided(callee, term.arguments)
        result = receiver if method.gives_receiver else method.result
        if name == "getClass" and isinstance(result, Instance) and method.owner.qualname == OBJECT:
            own = receiver if term.receiver >= 0 else next(iter(self._around), None)
            return Instance(result.of, (Instance(own.of) if isinstance(own, Instance) else own,))
        if not (
            method.variables or callee.bindings or any(map(self._open.is_open, term.arguments))
        ):
            return result
        inference = Inference(self._names, self._path, method.variables)
        for variable, written in zip(method.variables, term.type_arguments, strict=False):
            inference.bindings[variable] = self._type(written, term.line)
        return self._open.applied(position, callee, inference, result, term.arguments)

    def _new(self, term: facts.New, position: int) -> Type:
        outer = self.types[term.outer] if term.outer >= 0 else None
        if term.outer < 0:
            type = self._type(term.type, term.line)
        else:
            inner = isinstance(outer, Instance) and self._names.member_class(
                outer.of, term.type.name
            )
            type = Instance(inner) if inner else None
        if not isinstance(type, Instance):
            self._invoke(position, term.line, facts.CONSTRUCTOR, NOTHING)
            return None
        variables = self._names.variables(type.of) if term.is_diamond else ()
        made = self._construct(Instance(type.of, variables) if variables else type, term, position)
        if not term.anonymous:
            return made
        self._open.calls.pop(position, None)
        return Instance(self._names.at(self._path, term.anonymous))

    def _delegate(self, term: facts.Delegate, position: int) -> Type:
        type = self._this(facts.This(term.is_super), position)
        if isinstance(type, Instance):
            self._construct(type, term, position)
        return None

    def _construct(self, type: Instance, term: facts.New | facts.Delegate, position: int) -> Type:
        is_diamond = isinstance(term, facts.New) and term.is_diamond
        arguments = [self.types[it] for it in term.arguments]
        seen = Instance(type.of) if is_diamond else type
        callee = self._finder.constructor(seen, arguments, self._around)
        self._invoke(position, term.line, facts.CONSTRUCTOR, callee, type.of)
        variables = self._names.variables(type.of) if is_diamond else ()
        variables += callee.method.variables if callee.method else ()
        inference = Inference(self._names, self._path, variables)
        if callee.method is None:
            self._open.undecided(callee, term.arguments)
            return inference.applied(type)
        callee, result = (Callee(callee.methods), type) if is_diamond else (callee, None)
        return self._open.applied(position, callee, inference, result, term.arguments) or type

    def _invoke(
        self, position: int, line: int, name: str, callee: Callee, made: Class | None = None
    ) -> None:
        self.invocations.append(Invocation(position, self._symbol, line, name, callee, made))

    # Lambdas and method references

    def _postpone(self, term: facts.Lambda | facts.Reference, position: int) -> Type:
        self._homes[position] = self._symbol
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
        if isinstance(term, facts.Reference) and owner and not self._names.variables(owner.of):
            methods = self._members.methods(owner.of, term.name)
            if len(methods) == 1 and not methods[0].flags & facts.STATIC:
                return [owner, *methods[0].parameters]
        return []

    def function(self, position: int, parameters: list[Type] | None, wanted: Type) -> Type:
        term, before = self._terms[position], self._symbol
        self._switch_to(self._homes[position])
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
        self._switch_to(before)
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
        callee, taken = self._finder.reference(receiver, owner, name, given, self._around)
        self._invoke(position, term.line, name, callee, made)
        if made:
            return Instance(made, (None,) * len(self._names.variables(made)))
        if not (method := callee.method):
            return None
        inference = Inference(self._names, self._path, method.variables)
        for formal, actual in zip(method.parameters, taken, strict=False):
            inference.given(formal, actual)
        return inference.applied(bounded(substituted(method.result, callee.bindings)))


def _is_like_class(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


def _classes_in(type: Type) -> list[Class]:
    if isinstance(type, Array):
        return _classes_in(type.element)
    if not isinstance(type, Instance):
        return []
    return [
        type.of,
        *[it for each in type.arguments if each != WILDCARD for it in _classes_in(each)],
    ]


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
