"""The terms whose meaning depends on the type that is expected of them. Internal.

A lambda or a method reference waits until the call or variable that takes it says what its
parameters are. A generic call such as `comparing(p -> p.age())` waits in the same way. What
nothing takes is evaluated last, with unknown parameters.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.linking.calls import Callee
from recon_tasks.languages.java.linking.generics import Inference
from recon_tasks.languages.java.linking.members import Members, Method
from recon_tasks.languages.java.linking.overloads import formals
from recon_tasks.languages.java.linking.types import Array, Instance, Type, bounded, substituted

_MAX_NESTING = 60

_Arguments = list[tuple[int, Type]]
"""Terms, each with the type of its parameter."""


class Functions(Protocol):
    def function(self, position: int, parameters: list[Type] | None, wanted: Type) -> Type:
        """Evaluate a lambda or a reference, and give the type of its result."""

    def stated_parameters(self, position: int) -> list[Type]:
        """Those that it shows itself, as `(Order o) -> …` and `Order::id` do."""


class _Call(NamedTuple):
    inference: Inference
    result: Type
    open_arguments: _Arguments


class Expectations:
    def __init__(
        self, terms: Sequence[facts.Term], types: list[Type], members: Members, functions: Functions
    ) -> None:
        self.functions: set[int] = set()  # that wait
        self.calls: dict[int, _Call] = {}
        self._terms, self._types, self._members, self._evaluator = terms, types, members, functions
        self._nesting = 0

    def finish(self) -> None:
        while self.calls or self.functions:
            for position in sorted(self.calls, reverse=True) or sorted(self.functions):
                self.expect(position, None)

    def is_open(self, position: int) -> bool:
        if position in self.functions or position in self.calls:
            return True
        return isinstance(self._terms[position], facts.Choice)

    def expect(self, position: int, wanted: Type) -> Type:
        """Tell a term what is expected of it, and give its type."""
        term, types = self._terms[position], self._types
        if position in self.functions:
            self._function(position, *(self._functional(wanted) or (None, None)))
        elif self._nesting < _MAX_NESTING:
            self._nesting += 1
            if call := self.calls.pop(position, None):
                call.inference.expected(call.result, wanted)
                self._settle(call.open_arguments, call.inference, is_last=True)
                types[position] = call.inference.applied(call.result) or types[position]
            elif isinstance(term, facts.Choice) and wanted is not None:
                for option in term.options:
                    self.expect(option, wanted)
            self._nesting -= 1
        return types[position]

    def applied(
        self,
        position: int,
        callee: Callee,
        inference: Inference,
        result: Type,
        given: Sequence[int],
    ) -> Type:
        """The type of a call that is resolved. Its arguments learn what is expected of them."""
        method, bindings = callee.methods[0], callee.bindings
        if bindings:
            result = bounded(substituted(result, bindings))
        if not (inference.bindings or any(map(self.is_open, given))):
            return result
        wanted = formals(method, len(given), spread=self._is_spread(method, given))
        arguments = [(it, substituted(to, bindings)) for it, to in zip(given, wanted, strict=False)]
        for it, formal in arguments if inference.bindings else ():
            inference.given(formal, self._types[it])
        left = self._settle([it for it in arguments if self.is_open(it[0])], inference)
        if left or not inference.is_complete:
            self.calls[position] = _Call(inference, result, left)
        return inference.applied(result)

    def undecided(self, callee: Callee, given: Sequence[int]) -> Type:
        """The same for a call that may mean several overloads, as far as they agree."""
        methods = callee.methods
        if all(len(it.parameters) == len(given) for it in methods):
            for at, argument in enumerate(given):
                if methods and argument in self.functions:
                    first, *others = (self._parameters(callee, it, at) for it in methods)
                    if all(it == first for it in others):
                        self._function(argument, first, None)
        if not methods or any(it.result != methods[0].result or it.variables for it in methods):
            return None
        return bounded(substituted(methods[0].result, callee.bindings))

    def _parameters(self, callee: Callee, method: Method, at: int) -> list[Type] | None:
        """Those of the function that a method takes as one of its arguments."""
        bindings = {**dict.fromkeys(method.variables), **callee.bindings}
        found = self._functional(substituted(method.parameters[at], bindings))
        return found[0] if found else None

    def _is_spread(self, method: Method, given: Sequence[int]) -> bool:
        if not method.flags & facts.VARARGS:
            return False
        if len(given) != len(method.parameters):
            return True
        last, formal = self._types[given[-1]], method.parameters[-1]
        if not (isinstance(last, Array) and isinstance(formal, Array)):
            return last is not None
        return isinstance(last.element, str) and last != formal

    def _settle(
        self, arguments: _Arguments, inference: Inference, *, is_last: bool = False
    ) -> _Arguments:
        """Evaluate the arguments of which enough is known, and give the others."""
        left = []
        for position, formal in arguments:
            functional = self._functional(formal) if position in self.functions else None
            if functional is None:
                wanted, call = inference.applied(formal), self.calls.get(position)
                is_told = isinstance(wanted, Instance) and any(wanted.arguments)
                if is_last or is_told or not (call and call.open_arguments):
                    inference.given(formal, self.expect(position, wanted))
                    continue
            elif self._knows_parameters(position, functional[0], inference) or is_last:
                parameters = [inference.applied(it) for it in functional[0]]
                result = self._function(position, parameters, inference.applied(functional[1]))
                inference.given(functional[1], result)
                continue
            left.append((position, formal))
        return left

    def _knows_parameters(self, position: int, wanted: list[Type], inference: Inference) -> bool:
        if all(it is None or inference.applied(it) is not None for it in wanted):
            return True
        stated = self._evaluator.stated_parameters(position)
        for formal, actual in zip(wanted, stated, strict=False):
            inference.given(formal, actual)
        return len(stated) == len(wanted)

    def _function(self, position: int, parameters: list[Type] | None, wanted: Type) -> Type:
        self.functions.remove(position)
        return self._evaluator.function(position, parameters, wanted)

    def _functional(self, type: Type) -> tuple[list[Type], Type] | None:
        """The parameters and the result of a functional interface."""
        if not isinstance(type, Instance) or not (method := self._members.single_abstract(type.of)):
            return None
        bindings = self._members.hierarchy.bindings(type)
        parameters = [substituted(it, bindings) for it in method.parameters]
        return parameters, substituted(method.result, bindings)
