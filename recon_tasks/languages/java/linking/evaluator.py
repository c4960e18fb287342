"""The type of each term of a file, and the definitions that it names. Internal.

Terms are evaluated once, in order. A lambda waits until the call or variable that takes it says
what its parameters are; one that nothing takes is evaluated last, with unknown parameters.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Body, Written
from recon_tasks.languages.java.linking.calls import NOTHING, Callee, Finder
from recon_tasks.languages.java.linking.generics import Inference, boxed, common
from recon_tasks.languages.java.linking.members import Field, Members, Method
from recon_tasks.languages.java.linking.overloads import formals, takes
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

_NUMBERS = ("double", "float", "long", "int", "char", "short", "byte")
_MAX_NESTING = 60  # of generic calls that wait for the type that is expected of them


class Invocation(NamedTuple):
    """A call, a `new`, a `this(…)` or `super(…)`, or a method reference."""

    term: int
    symbol: int
    line: int
    name: str  # CONSTRUCTOR for all that run one
    callee: Callee
    made: Class | None = None  # the class whose constructor runs


class _Waiting(NamedTuple):
    """A generic call whose variables its arguments did not settle, such as `comparing(…)`."""

    inference: Inference
    result: Type
    arguments: list[tuple[int, Type]]  # those that are still open, with their parameters' types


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
        self._functions: dict[int, int] = {}  # that wait, with their symbols
        self._waiting: dict[int, _Waiting] = {}
        self._nesting = 0
        self._string = Instance(self._names.qualified(STRING, path))

    def evaluate(self) -> None:
        self._run(0, len(self._terms))
        while self._waiting or self._functions:
            for position in sorted(self._waiting, reverse=True):
                self._expect(position, None)
            if not self._waiting:
                for position in sorted(self._functions):
                    self._expect(position, None)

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
                self._expect(term.value, type)
            return type
        if term.value < 0:
            return self.types[position]  # a lambda's parameter
        value = self._expect(term.value, None)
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
        if term.value in self._functions:
            self._expect(term.value, type)
        return type

    def _class_literal(self, term: facts.ClassLiteral, position: int) -> Type:
        named = boxed(self._names, self._type(term.type, term.line), self._path)
        return Instance(self._names.qualified("java.lang.Class", self._path), (named,))

    # Operators

    def _index(self, term: facts.Index, position: int) -> Type:
        array = self.types[term.array]
        return array.element if isinstance(array, Array) else None

    def _operation(self, term: facts.Operation, position: int) -> Type:
        operands = [self.types[it] for it in term.operands]
        if term.is_plus and self._string in operands:
            return self._string
        operands = [unboxed(it) for it in operands]
        if "boolean" in operands and not term.is_plus:
            return "boolean"
        if all(it in _NUMBERS for it in operands) or (not term.is_plus and "double" in operands):
            return next((it for it in _NUMBERS[:3] if it in operands), "int")
        return None

    def _choice(self, term: facts.Choice, position: int) -> Type:
        options = [self.types[it] for it in term.options]
        if not options or None in options:
            return None
        if functions := [it for it in options if isinstance(it, Function)]:
            return functions[0]
        plain = {unboxed(it) for it in options}
        if len(set(options)) > 1 and plain <= {*_NUMBERS, "boolean"}:
            # `c ? 'a' : 0` is a char, but only because the number is a constant.
            kinds = {unboxed(self.types[it]) for it in term.options if not self._is_int(it)}
            plain = kinds if len(kinds) == 1 and kinds <= {"char", "short", "byte"} else plain
            return next((it for it in _NUMBERS if it in plain), "boolean")
        found = options[0]
        for it in options[1:]:
            if it != found:
                pair = (boxed(self._names, each, self._path) for each in (found, it))
                found = common(self._names, *pair)
        return found

    def _is_int(self, position: int) -> bool:
        term = self._terms[position]
        return isinstance(term, facts.Constant) and term.type == "int"

    def _assign(self, term: facts.Assign, position: int) -> Type:
        self._expect(term.value, self.types[term.target])
        return self.types[term.target]

    def _return(self, term: facts.Return, position: int) -> Type:
        if self._is_open(term.value):
            symbol, id = self._symbols[self._symbol], f"::{self._symbols[self._symbol].key}"
            own = self._members.own(self._around[0].of, symbol.name)
            self._expect(
                term.value, next((it.result for it in own if str(it.id).endswith(id)), None)
            )
        return None

    # Calls

    def _receiver(self, position: int) -> Type:
        return self._expect(position, None) if position in self._waiting else self.types[position]

    def _call(self, term: facts.Call, position: int) -> Type:
        arguments, name, receiver = [self.types[it] for it in term.arguments], term.name, None
        if term.receiver < 0:
            callee = self._finder.unqualified(name, arguments, self._around)
        else:
            receiver = self._receiver(term.receiver)
            if isinstance(receiver, Array) and name == "clone":
                return receiver
            callee = self._finder.method(receiver, name, arguments, self._around)
        self.invocations.append(Invocation(position, self._symbol, term.line, name, callee))
        method = callee.method
        if method is None:
            return self._undecided(callee, name, term.arguments)
        result = receiver if method.gives_receiver else method.result
        if name == "getClass" and isinstance(result, Instance) and method.owner.qualname == OBJECT:
            own = receiver if term.receiver >= 0 else next(iter(self._around), None)
            return Instance(result.of, (Instance(own.of) if isinstance(own, Instance) else own,))
        inference = Inference(self._names, self._path, method.variables)
        for variable, written in zip(method.variables, term.type_arguments, strict=False):
            inference.bindings[variable] = self._type(written, term.line)
        return self._applied(callee, method, inference, result, term.arguments, position)

    def _undecided(self, callee: Callee, name: str, arguments: Sequence[int]) -> Type:
        """What the overloads that may be meant agree on."""
        if not callee.methods:
            return self._string if name == "toString" and not arguments else None
        first, count = callee.methods[0], len(arguments)
        if all(len(it.parameters) == count for it in callee.methods):
            for at, argument in enumerate(arguments):
                if self._is_open(argument):
                    given = [
                        self._signature(it.parameters[at], callee, it) for it in callee.methods
                    ]
                    if all(it == given[0] for it in given):
                        self._function(argument, given[0], None)
        if any(it.result != first.result or it.variables for it in callee.methods):
            return None
        return bounded(substituted(first.result, callee.bindings))

    def _signature(self, formal: Type, callee: Callee, method: Method) -> list[Type] | None:
        """The parameters of a function that is passed as `formal`."""
        formal = substituted(formal, {**dict.fromkeys(method.variables), **callee.bindings})
        found = self._functional(formal)
        return found[0] if found else None

    def _applied(
        self,
        callee: Callee,
        method: Method,
        inference: Inference,
        result: Type,
        arguments: Sequence[int],
        position: int,
    ) -> Type:
        """A call's type. Its arguments learn what is expected of them."""
        if callee.bindings:
            result = bounded(substituted(result, callee.bindings))
        if not (inference.bindings or any(map(self._is_open, arguments))):
            return result
        wanted = formals(method, len(arguments), spread=self._is_spread(method, arguments))
        pairs = [
            (it, substituted(formal, callee.bindings))
            for it, formal in zip(arguments, wanted, strict=False)
        ]
        for it, formal in pairs if inference.bindings else ():
            inference.given(formal, self.types[it])
        left = self._settle([it for it in pairs if self._is_open(it[0])], inference, is_last=False)
        if left or not inference.is_complete:
            self._waiting[position] = _Waiting(inference, result, left)
        return inference.applied(result)

    def _is_spread(self, method: Method, arguments: Sequence[int]) -> bool:
        if not method.flags & facts.VARARGS:
            return False
        if len(arguments) != len(method.parameters):
            return True
        last, formal = self.types[arguments[-1]], method.parameters[-1]
        if not (isinstance(last, Array) and isinstance(formal, Array)):
            return last is not None
        return isinstance(last.element, str) and last != formal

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
            name = facts.CONSTRUCTOR
            self.invocations.append(Invocation(position, self._symbol, term.line, name, NOTHING))
            return None
        variables = self._names.variables(type.of) if term.is_diamond else ()
        made = self._construct(Instance(type.of, variables) if variables else type, term, position)
        if not term.anonymous:
            return made
        self._waiting.pop(position, None)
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
        name, method = facts.CONSTRUCTOR, callee.method
        self.invocations.append(
            Invocation(position, self._symbol, term.line, name, callee, type.of)
        )
        variables = self._names.variables(type.of) if is_diamond else ()
        inference = Inference(
            self._names, self._path, (*variables, *(method.variables if method else ()))
        )
        if method is None:
            self._undecided(callee, name, term.arguments)
            return inference.applied(type)
        result = type if is_diamond else None
        callee = NOTHING if is_diamond else callee
        return self._applied(callee, method, inference, result, term.arguments, position) or type

    # What waits for the type that is expected of it

    def _lambda(self, term: facts.Lambda, position: int) -> Type:
        self._functions[position] = self._symbol
        return Function(len(term.parameters), term.gives_value)

    def _reference(self, term: facts.Reference, position: int) -> Type:
        self._functions[position] = self._symbol
        return Function()

    def _is_open(self, position: int) -> bool:
        if position in self._functions or position in self._waiting:
            return True
        return isinstance(self._terms[position], facts.Choice)

    def _settle(
        self, arguments: list[tuple[int, Type]], inference: Inference, *, is_last: bool
    ) -> list[tuple[int, Type]]:
        """Evaluate the open arguments whose parameters are known, and give the others."""
        left = []
        for position, formal in arguments:
            functional = self._functional(formal) if position in self._functions else None
            if functional is None:
                wanted = inference.applied(formal)
                is_told = isinstance(wanted, Instance) and any(wanted.arguments)
                if is_last or is_told or not self._has_functions(position):
                    inference.given(formal, self._expect(position, wanted))
                else:
                    left.append((position, formal))
                continue
            parameters = [inference.applied(it) for it in functional[0]]
            if (
                not is_last
                and any(
                    new is None and old is not None
                    for new, old in zip(parameters, functional[0], strict=True)
                )
                and not self._states_parameters(position, functional[0], inference)
            ):
                left.append((position, formal))
                continue
            parameters = [inference.applied(it) for it in functional[0]]
            result = self._function(position, parameters, inference.applied(functional[1]))
            inference.given(functional[1], result)
        return left

    def _has_functions(self, position: int) -> bool:
        waiting = self._waiting.get(position)
        return bool(waiting and waiting.arguments)

    def _states_parameters(self, position: int, wanted: list[Type], inference: Inference) -> bool:
        """Whether a function shows its own parameters, as `(Order o) -> …` and `Order::id` do."""
        term = self._terms[position]
        stated: list[Type] = []
        if isinstance(term, facts.Lambda):
            variables = (self._terms[it] for it in term.parameters)
            written = [it.type for it in variables if isinstance(it, facts.Variable) and it.type]
            stated = [self._names.type(it, self._path, self._scope) for it in written]
        elif isinstance(term, facts.Reference) and (owner := self._named_class(term)):
            methods = self._members.methods(owner.of, term.name)
            if len(methods) == 1 and not methods[0].flags & facts.STATIC:
                stated = (
                    [owner, *methods[0].parameters] if not self._names.variables(owner.of) else []
                )
        for formal, actual in zip(wanted, stated, strict=False):
            inference.given(formal, actual)
        return len(stated) == len(wanted)

    def _expect(self, position: int, wanted: Type) -> Type:
        """Tell a term what is expected of it, and give its type."""
        term = self._terms[position]
        if position in self._functions:
            self._function(position, *(self._functional(wanted) or (None, None)))
        elif self._nesting < _MAX_NESTING:
            self._nesting += 1
            if waiting := self._waiting.pop(position, None):
                waiting.inference.expected(waiting.result, wanted)
                self._settle(waiting.arguments, waiting.inference, is_last=True)
                self.types[position] = (
                    waiting.inference.applied(waiting.result) or self.types[position]
                )
            elif isinstance(term, facts.Choice) and wanted is not None:
                for option in term.options:
                    self._expect(option, wanted)
            self._nesting -= 1
        return self.types[position]

    def _functional(self, type: Type) -> tuple[list[Type], Type] | None:
        """The parameters and the result of a functional interface."""
        if not isinstance(type, Instance) or not (method := self._members.single_abstract(type.of)):
            return None
        bindings = self._names.bindings(type)
        parameters = [substituted(it, bindings) for it in method.parameters]
        return parameters, substituted(method.result, bindings)

    def _function(self, position: int, parameters: list[Type] | None, wanted: Type) -> Type:
        """Evaluate a lambda or a reference, and give the type of its result."""
        if position not in self._functions:
            return None
        term, before = self._terms[position], self._symbol
        self._switch_to(self._functions.pop(position))
        result: Type = None
        if isinstance(term, facts.Reference):
            result = self._referred(term, position, parameters)
        elif isinstance(term, facts.Lambda):
            for variable, type in zip(term.parameters, parameters or (), strict=False):
                self.types[variable] = type
            self._run(position + 1, term.end)
            for it in term.results:
                self._expect(it, wanted)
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
        callee, taken = self._reference_callee(receiver, owner, name, given)
        self.invocations.append(Invocation(position, self._symbol, term.line, name, callee, made))
        if made:
            return Instance(made, (None,) * len(self._names.variables(made)))
        if not (method := callee.method):
            return None
        inference = Inference(self._names, self._path, method.variables)
        for formal, actual in zip(method.parameters, taken, strict=False):
            inference.given(formal, actual)
        return inference.applied(bounded(substituted(method.result, callee.bindings)))

    def _reference_callee(
        self, receiver: Type, owner: Instance | None, name: str, given: list[Type] | None
    ) -> tuple[Callee, list[Type]]:
        """The method that a reference means, and the arguments that it gets."""
        finder, around = self._finder, self._around
        if given is None:
            type = next(iter(finder.receivers(receiver)), None)
            if type is None:
                return NOTHING, []
            find = self._members.own if name == facts.CONSTRUCTOR else self._members.methods
            methods = find(type.of, name)
            if len(methods) != 1:
                return Callee(methods, {}, None if type.of.is_own else type.of), []
            count = len(methods[0].parameters)
            if name == facts.CONSTRUCTOR:
                return Callee(methods), []
            return finder.method(receiver, name, [None] * count, around), []
        if owner and name == facts.CONSTRUCTOR:
            return finder.constructor(owner, given, around), given
        bound = finder.method(receiver, name, given, around)
        if owner is None or not given:
            return bound, given
        # `Order::total` may also take the receiver as its first argument.
        seen = self._names.seen_as(given[0], owner.of.qualname)
        unknown = Instance(
            owner.of, owner.arguments or (None,) * len(self._names.variables(owner.of))
        )
        unbound = finder.method(seen or unknown, name, given[1:], around)
        static = [it for it in bound.methods if it.flags & facts.STATIC and takes(it, len(given))]
        others = [it for it in unbound.methods if not it.flags & facts.STATIC]
        if static and others:
            static = finder.overloads.choose(static, given, {})
            others = others if finder.overloads.fits(given[0], owner, boxing=False) else []
        if not others:
            return Callee(static, {}, bound.outside), given
        return Callee([*static, *others], unbound.bindings, unbound.outside), given[1:]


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
    facts.Lambda: Evaluator._lambda,
    facts.Reference: Evaluator._reference,
}
