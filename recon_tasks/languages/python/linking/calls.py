"""What a call gives. Internal."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from recon_tasks.languages.python.facts import Call, Derived, FunctionHeader, Parameter, Term
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.generics import (
    instance_of,
    substitute,
    upper_bound,
    variables,
)
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Super,
    TypeVariable,
    Union,
    Value,
    bare,
    options,
    union,
)

if TYPE_CHECKING:
    from recon_tasks.languages.python.linking.frames import Frame
    from recon_tasks.languages.python.linking.resolver import Resolver

_NO_CALL = Call(None)


class Calls:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._names = resolver.names
        self._generics = resolver.generics
        self._nowhere = resolver.frame("")

    def result(self, callee: Value, call: Call = _NO_CALL, frame: "Frame | None" = None) -> Value:
        """What calling `callee` gives, with the arguments of `call` as `frame` evaluates them."""
        frame = frame or self._nowhere
        if type(callee) is Function or type(callee) is External:
            for hook in self._resolver.result_hooks:
                if (found := hook(self._resolver, callee, frame.arguments(call))) is not None:
                    return found
            if isinstance(callee, Function):
                return self._of_function(callee, call, frame)
            return self._of_external(callee, call, frame)
        if type(callee) is Class:
            return self._construct(callee, call, frame)
        if type(callee) is Union:
            return union(self.result(option, call, frame) for option in callee.options)
        if type(callee) is TypeVariable:
            return instance_of(callee) if callee.is_class else None
        if type(callee) is Instance:
            if library.shape(callee) == "callable":
                return library.argument(callee, -1)
            method = self._resolver.attribute(callee, "__call__")
            return self.result(method, call, frame) if type(method) is Function else None
        return None

    def _construct(self, cls: Class, call: Call, frame: "Frame") -> Value:
        instance = Instance(bare(cls), cls.arguments)
        if cls.arguments or not (call.arguments or call.keywords):
            return instance
        names = self._generics.parameters(cls)
        initializer = self._resolver.attribute(instance, "__init__") if names else None
        if type(initializer) is not Function or initializer.name != f"{cls.name}.__init__":
            return instance
        path, header = self._header(initializer)
        known = self._solve(initializer, path, header, call, frame, {}) if header else {}
        return Instance(instance.cls, tuple(map(known.get, names))) if known else instance

    def _header(self, function: Function) -> tuple[str, FunctionHeader | None]:
        """The header that says most about types, and its file, which may be a stub."""
        header = self._names.symbol(function.path, function.name).function
        if (header is None or header.returns is None) and (stub := self._names.stub(function.path)):
            stubbed = self._names.symbol(stub, function.name).function
            if stubbed is not None:
                return stub, stubbed
        return function.path, header

    def _of_function(self, function: Function, call: Call, frame: "Frame") -> Value:
        path, header = self._header(function)
        if header is None:
            return None
        if header.overloads:
            result = self._overloaded(function, path, header, call, frame)
        elif header.returns is not None:
            result = self._declared(function, path, header, call, frame)
        else:
            key = ("result", function.path, function.name, function.receiver)
            result = self._resolver.lookups.cached(key, self._inferred, function)
        is_coroutine = header.is_async and library.shape(result) != "iterator"
        return library.awaitable(result) if is_coroutine else result

    def _overloaded(
        self, function: Function, path: str, header: FunctionHeader, call: Call, frame: "Frame"
    ) -> Value:
        """What the overloads that may fit agree on, or else what the implementation declares."""
        chosen = self._overloads(function, path, header, call, frame) or [header]
        results = {self._declared(function, path, it, call, frame) for it in chosen}
        if len(results) == 1:
            return results.pop()
        is_implemented = path == function.path
        return self._declared(function, path, header, call, frame) if is_implemented else None

    def _inferred(self, function: Function) -> Value:
        returned = self._names.returned(function.path, function.name)
        result = self._resolver.frame(function.path, function.receiver).value(returned)
        return self._generics.settled(result, function)

    def _declared(
        self, function: Function, path: str, header: FunctionHeader, call: Call, frame: "Frame"
    ) -> Value:
        result = self._resolver.frame(path).described(header.returns)
        if result is None or not variables((result,)):
            return result
        known = self._generics.known_from(function.receiver, function.path, function.name)
        return substitute(result, self._solve(function, path, header, call, frame, known))

    def _solve(
        self,
        function: Function,
        path: str,
        header: FunctionHeader,
        call: Call,
        frame: "Frame",
        known: dict[str, Value],
    ) -> dict[str, Value]:
        home = self._resolver.frame(path)
        if function.is_bound and header.parameters:
            first = home.described(header.parameters[0].annotation)
            receiver = function.receiver
            if type(first) is TypeVariable and first.is_class and type(receiver) is Instance:
                receiver = receiver.cls
            self._generics.solve(first, receiver, known)
        for parameter, argument in _pair(header, function.is_bound, call, frame):
            declared = home.described(parameter.annotation) if parameter else None
            if variables((declared,)):
                self._generics.solve(declared, frame.value(argument), known)
        return known

    def _overloads(
        self, function: Function, path: str, header: FunctionHeader, call: Call, frame: "Frame"
    ) -> list[FunctionHeader]:
        """The overloads that may be the first to fit."""
        home, found = self._resolver.frame(path), []
        is_whole = all(name != "**" for name, _ in call.keywords) and not any(
            _is_spread(frame.expression(it)) for it in call.arguments
        )
        for overload in header.overloads:
            pairs = list(_pair(overload, function.is_bound, call, frame))
            given = {parameter.name for parameter, _ in pairs if parameter}
            required = overload.parameters[function.is_bound :]
            fits = [
                self._fits(home.described(parameter.annotation), frame.value(argument))
                if parameter else False
                for parameter, argument in pairs
            ]  # fmt: skip
            if any(
                not (it.has_default or it.name[0] == "*" or it.name in given) for it in required
            ):
                fits.append(False if is_whole and pairs else None)
            if False not in fits:
                found.append(overload)
                if None not in fits:
                    break
        return found

    def _fits(self, declared: Value, given: Value) -> bool | None:
        """Whether an argument suits a parameter. None if that is not known."""
        if type(declared) is TypeVariable and declared.bound is None:
            return True
        if type(given) is not Instance or declared is None:
            return None
        answers: set[bool | None] = set()
        for option in options(upper_bound(declared)):
            if type(option) is not Instance:
                answers.add(None)
            elif self._resolver.classes.is_subclass(given.cls, option.cls):
                return True
            else:
                is_nominal = type(option.cls) is Class or option.cls.name == "builtins.str"
                answers.add(False if is_nominal else None)
        return False if answers == {False} else None

    def _of_external(self, callee: External, call: Call, frame: "Frame") -> Value:
        owner, _, last = callee.name.rpartition(".")
        if callee.receiver is not None:
            if last == "__new__":
                return instance_of(frame.arguments(call)(0))
            if type(callee.receiver) is not Instance:
                return None
            container = self._generics.as_ancestor(callee.receiver, External(owner))
            if container is None or not container.arguments:
                return None
            return library.method_result(
                container, last, list(map(frame.value, call.arguments[:2]))
            )
        if callee.arguments:
            return instance_of(callee)
        form, given = library.short(callee.name), call.arguments
        if form == "super" and len(given) == 2:
            after, receiver = frame.value(given[0]), upper_bound(frame.value(given[1]))
            cls = receiver.cls if isinstance(receiver, Instance) else receiver
            if (
                type(after) is Class
                and type(cls) is Class
                and isinstance(receiver, Instance | Class)
            ):
                return Super(after, receiver)
            return None
        if last == "__new__":
            return instance_of(frame.arguments(call)(0))
        if form == "cast" and len(given) == 2:
            return instance_of(frame.type_form(given[0])) or frame.value(given[1])
        if form == "NewType" and len(given) == 2:
            return frame.type_form(given[1])
        if form == "TypeVar" and given:
            bounds = [*given[1:], *(value for name, value in call.keywords if name == "bound")]
            bound = instance_of(union(map(frame.type_form, bounds)))
            return TypeVariable(frame.text(given[0]) or "", bound)
        if form == "getattr" and len(given) > 1:
            name = frame.text(given[1])
            found = self._resolver.attribute(frame.value(given[0]), name) if name else None
            return self._resolver.read(found)
        if form in ("staticmethod", "classmethod", "property") and given:
            return Instance(callee, (frame.value(given[0]),))
        if not library.passes_types(form):
            return Instance(callee) if library.is_class(callee.name) else None
        return library.function_result(form, list(map(frame.value, given)), self._resolver.each)


def _is_spread(argument: Term) -> bool:
    return type(argument) is Derived and argument.operation == "star"


def _pair(
    header: FunctionHeader, is_bound: bool, call: Call, frame: "Frame"
) -> Iterator[tuple[Parameter | None, Term]]:
    """Each argument whose place is known, with its parameter, or with None if it has none."""
    parameters = header.parameters[is_bound:]
    position = 0
    for argument in call.arguments:
        if _is_spread(frame.expression(argument)):
            break
        parameter = parameters[position] if position < len(parameters) else None
        yield parameter, argument
        position += parameter is not None and not parameter.name.startswith("*")
    named = {parameter.name: parameter for parameter in parameters}
    rest = next((it for it in parameters if it.name.startswith("**")), None)
    for name, argument in call.keywords:
        if name != "**":
            yield named.get(name, rest), argument
