"""Arguments paired with parameters, and the type variables that they settle. Internal."""

from collections.abc import Iterator

from msgspec import Struct

from recon_tasks.languages.python.facts import Call, Derived, FunctionHeader, Parameter, Term
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.evaluation import Evaluation, Evaluator
from recon_tasks.languages.python.linking.generics import (
    Generics,
    has_variables,
    instance_of,
    substitute,
)
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.values import (
    Function,
    Instance,
    TypeVariable,
    Union,
    Value,
)


class Signature(Struct, gc=False):
    """A header of a function."""

    function: Function
    path: str  # of the header, which may be in a stub
    header: FunctionHeader

    def pair(self, call: Call, frame: Evaluator) -> Iterator[tuple[Parameter | None, Term]]:
        """Each argument whose place is known, with its parameter, or with None if it has none."""
        parameters = self.header.parameters[self.function.is_bound :]
        position = 0
        for argument in call.arguments:
            if is_spread(frame.expression(argument)):
                break
            parameter = parameters[position] if position < len(parameters) else None
            yield parameter, argument
            position += parameter is not None and not parameter.name.startswith("*")
        named = {parameter.name: parameter for parameter in parameters}
        rest = next((it for it in parameters if it.name.startswith("**")), None)
        for name, argument in call.keywords:
            if name != "**":
                yield named.get(name, rest), argument


def is_spread(argument: Term) -> bool:
    return type(argument) is Derived and argument.operation == "star"


class Signatures:
    def __init__(self, names: Names, generics: Generics, evaluation: Evaluation) -> None:
        self._names, self._generics, self._evaluation = names, generics, evaluation

    def of(self, function: Function) -> Signature | None:
        """The signature that says most about types."""
        header = self._names.symbol(function.path, function.name).function
        if (header is None or header.returns is None) and (stub := self._names.stub(function.path)):
            stubbed = self._names.symbol(stub, function.name).function
            if stubbed is not None:
                return Signature(function, stub, stubbed)
        return None if header is None else Signature(function, function.path, header)

    def result(self, signature: Signature, call: Call, frame: Evaluator) -> Value:
        """What the annotation says that a call gives."""
        result = self._evaluation.frame(signature.path).described(signature.header.returns)
        if not has_variables(result):
            return result
        function = signature.function
        known = self._generics.known_from(function.receiver, function.path, function.name)
        return substitute(result, self.solved(signature, call, frame, known))

    def solved(
        self, signature: Signature, call: Call, frame: Evaluator, known: dict[str, Value]
    ) -> dict[str, Value]:
        """`known`, with the type variables that a call's receiver and arguments settle."""
        home = self._evaluation.frame(signature.path)
        if signature.function.is_bound and signature.header.parameters:
            first = home.described(signature.header.parameters[0].annotation)
            receiver = signature.function.receiver
            if type(first) is TypeVariable and first.is_class and type(receiver) is Instance:
                receiver = receiver.cls
            self._solve(first, receiver, known)
        for parameter, argument in signature.pair(call, frame):
            declared = home.described(parameter.annotation) if parameter else None
            if has_variables(declared):
                self._solve(declared, frame.value(argument), known)
        return known

    def _solve(self, declared: Value, given: Value, known: dict[str, Value]) -> None:
        """Add to `known` what passing `given` for a parameter says of its type variables."""
        if given is None:
            return
        if type(declared) is TypeVariable:
            if known.get(declared.name) is None:
                known[declared.name] = instance_of(given) if declared.is_class else given
        elif type(declared) is Union:
            # In `T | list[T]`, a list is meant for the second.
            for option in sorted(declared.options, key=lambda it: type(it) is TypeVariable):
                self._solve(option, given, known)
        elif type(declared) is Instance and declared.arguments:
            shape, inner = library.shape(declared), declared.arguments
            if shape == "callable":
                self._solve(inner[-1], self._evaluation.result(given), known)
            elif shape in ("items", "iterator"):
                self._solve(inner[0], self._evaluation.each(given), known)
            elif type(given) is Instance and shape and shape == library.shape(given):
                for pair in zip(reversed(inner), reversed(given.arguments), strict=False):
                    self._solve(*pair, known)
            elif type(given) is Instance:
                viewed = self._generics.as_ancestor(given, declared.cls)
                for pair in zip(inner, viewed.arguments if viewed else (), strict=False):
                    self._solve(*pair, known)
