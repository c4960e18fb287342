"""Infers the type arguments of a generic method from what it is given. Internal."""

from collections.abc import Iterable

from recon_tasks.languages.java.linking.hierarchy import Hierarchy
from recon_tasks.languages.java.linking.names import Names
from recon_tasks.languages.java.linking.types import (
    BOXES,
    OBJECT,
    WILDCARD,
    Array,
    Instance,
    Type,
    TypeVariable,
    bounded,
    substituted,
)


class Inference:
    """The variables of one call. One that nothing settles is unknown, not `Object`."""

    def __init__(self, hierarchy: Hierarchy, path: str, variables: Iterable[TypeVariable]) -> None:
        self._hierarchy, self._names, self._path = hierarchy, hierarchy.names, path
        self.bindings: dict[TypeVariable, Type] = dict.fromkeys(variables)
        self._settled: set[TypeVariable] = set()

    def applied(self, type: Type) -> Type:
        return bounded(substituted(type, self.bindings)) if self.bindings else type

    @property
    def is_complete(self) -> bool:
        return None not in self.bindings.values()

    def given(self, formal: Type, actual: Type, *, is_nested: bool = False) -> None:
        """A value of the type `actual` goes where `formal` is declared."""
        if isinstance(formal, TypeVariable):
            if formal in self.bindings and formal not in self._settled:
                self._bind(formal, actual, is_nested)
        elif isinstance(formal, Array) and isinstance(actual, Array):
            self.given(formal.element, actual.element, is_nested=is_nested)
        elif isinstance(formal, Instance) and formal.arguments:
            seen = self._hierarchy.seen_as(actual, formal.of.qualname)
            for ours, theirs in zip(formal.arguments, seen.arguments if seen else (), strict=False):
                self.given(ours, theirs, is_nested=True)

    def expected(self, result: Type, wanted: Type) -> None:
        """The call's result goes where `wanted` is declared. That settles only what is open."""
        if isinstance(result, TypeVariable):
            if self.bindings.get(result, WILDCARD) is None and _is_reference(wanted):
                self.bindings[result] = wanted
        elif isinstance(result, Instance) and isinstance(wanted, Instance):
            seen = self._hierarchy.seen_as(result, wanted.of.qualname)
            for ours, theirs in zip(seen.arguments if seen else (), wanted.arguments, strict=False):
                self.expected(ours, theirs)

    def _bind(self, variable: TypeVariable, actual: Type, is_nested: bool) -> None:
        actual = boxed(self._names, actual, self._path)
        if actual == WILDCARD:
            actual = Instance(self._names.qualified(OBJECT, self._path))
        before = self.bindings[variable]
        if not _is_reference(actual) or (is_nested and before is not None):
            return
        self.bindings[variable] = (
            actual if before is None else common(self._hierarchy, before, actual)
        )
        if self.bindings[variable] is None:
            self._settled.add(variable)


def boxed(names: Names, type: Type, path: str) -> Type:
    if isinstance(type, str) and type in BOXES:
        return Instance(names.qualified(BOXES[type], path))
    return type


def common(hierarchy: Hierarchy, one: Type, other: Type) -> Type:
    """The nearest type that two values share, if there is just one."""
    if one == other or other == "null":
        return one
    if one == "null":
        return other
    for wide, narrow in ((one, other), (other, one)):
        if isinstance(wide, Instance) and hierarchy.seen_as(narrow, wide.of.qualname):
            is_same_class = isinstance(narrow, Instance) and narrow.of == wide.of
            return narrow if is_same_class and None in wide.arguments else wide
    if not (isinstance(one, Instance) and isinstance(other, Instance)):
        return None
    theirs = hierarchy.ancestors(other.of)
    shared = [it.of for name, it in hierarchy.ancestors(one.of).items() if name in theirs]
    above = {name for it in shared for name in hierarchy.ancestors(it) if name != it.qualname}
    nearest = [it for it in shared if it.qualname not in above and it.qualname != OBJECT]
    return hierarchy.seen_as(one, nearest[0].qualname) if len(nearest) == 1 else None


def _is_reference(type: Type) -> bool:
    return isinstance(type, Instance | Array | TypeVariable)
