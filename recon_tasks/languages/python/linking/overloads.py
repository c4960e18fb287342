"""What a call of an overloaded function gives. Internal."""

import heapq
from collections.abc import Iterable
from itertools import groupby

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.facts import Call
from recon_tasks.languages.python.linking.classes import Base, Classes
from recon_tasks.languages.python.linking.evaluation import Evaluation, Evaluator
from recon_tasks.languages.python.linking.generics import upper_bound
from recon_tasks.languages.python.linking.signatures import Signature, Signatures, is_spread
from recon_tasks.languages.python.linking.values import (
    Class,
    Instance,
    TypeVariable,
    Value,
    bare,
    options,
)

MAX_TRIED = 64
"""How many overloads one call tries. Of more, it tries those that its first argument may suit."""


class Overloads:
    def __init__(
        self, lookups: Lookups, classes: Classes, signatures: Signatures, evaluation: Evaluation
    ) -> None:
        self._lookups, self._classes = lookups, classes
        self._signatures, self._evaluation = signatures, evaluation

    def result(self, whole: Signature, call: Call, frame: Evaluator) -> Value:
        """What the overloads that may fit agree on, or else what the implementation declares."""
        results: set[Value] = set()
        is_implemented = whole.path == whole.function.path
        for tried, position in enumerate(self._candidates(whole, call, frame)):
            if tried == MAX_TRIED:
                if whole.header.decorators:  # it may be no implementation, but the first overload
                    return None
                results.clear()
                break
            overload = Signature(whole.function, whole.path, whole.header.overloads[position])
            fits = self._takes(overload, call, frame)
            if fits is not False:
                results.add(self._signatures.result(overload, call, frame))
            if fits or len(results) > 1:
                break
        if len(results) == 1:
            return results.pop()
        if results and not is_implemented:
            return None
        return self._signatures.result(whole, call, frame)

    def _candidates(self, whole: Signature, call: Call, frame: Evaluator) -> Iterable[int]:
        """The positions of the overloads to try, in order."""
        count, function = len(whole.header.overloads), whole.function
        if count <= MAX_TRIED or not call.arguments:
            return range(count)
        given = frame.value(call.arguments[0])
        if type(given) is not Instance or is_spread(frame.expression(call.arguments[0])):
            return range(count)
        key = "overloads", whole.path, function.name, function.is_bound
        index = self._lookups.cached(key, self._index, whole)
        if index is None:
            return range(count)
        lineage = self._classes.mro(given.cls) if type(given.cls) is Class else (given.cls,)
        merged = heapq.merge(*(index.get(cls, ()) for cls in (*lineage, None)))
        return (position for position, _ in groupby(merged))

    def _index(self, whole: Signature) -> dict[Base, list[int]]:
        """The overloads by the class that their first parameter asks for, or else under None."""
        home = self._evaluation.frame(whole.path)
        index: dict[Base, list[int]] = {}
        for position, overload in enumerate(whole.header.overloads):
            for first in overload.parameters[whole.function.is_bound :][:1]:
                for option in options(upper_bound(home.described(first.annotation))) or (None,):
                    index.setdefault(_nominal(option), []).append(position)
        return index

    def _takes(self, overload: Signature, call: Call, frame: Evaluator) -> bool | None:
        """Whether a call suits an overload. None if that is not known."""
        home, pairs = self._evaluation.frame(overload.path), list(overload.pair(call, frame))
        fits = [
            self._fits(home.described(parameter.annotation), frame.value(argument))
            if parameter else False
            for parameter, argument in pairs
        ]  # fmt: skip
        given = {parameter.name for parameter, _ in pairs if parameter}
        required = overload.header.parameters[overload.function.is_bound :]
        if any(not (it.has_default or it.name[0] == "*" or it.name in given) for it in required):
            is_open = any(name == "**" for name, _ in call.keywords) or any(
                is_spread(frame.expression(it)) for it in call.arguments
            )
            fits.append(False if pairs and not is_open else None)
        return False if False in fits else None if None in fits else True

    def _fits(self, declared: Value, given: Value) -> bool | None:
        """Whether an argument suits a parameter. None if that is not known."""
        if type(declared) is TypeVariable and declared.bound is None:
            return True
        if type(given) is not Instance:
            return None
        wanted = options(upper_bound(declared))
        for option in wanted:
            if type(option) is Instance and self._classes.is_subclass(given.cls, option.cls):
                return True
        return False if wanted and all(map(_nominal, wanted)) else None


def _nominal(declared: Value) -> Base:
    """The class of a parameter that nothing suits but that class and its subclasses."""
    if type(declared) is not Instance:
        return None
    is_nominal = type(declared.cls) is Class or declared.cls.name == "builtins.str"
    return bare(declared.cls) if is_nominal else None
