"""The method that a call's arguments choose, by the three phases of the language. Internal.

An argument's type may be unknown, so each test says yes, no or maybe. A method is chosen only if
it is the choice whatever the unknown types are, given that the code compiles.
"""

from collections.abc import Sequence
from enum import IntEnum

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.linking.generics import boxed
from recon_tasks.languages.java.linking.library.jdk import MARKERS
from recon_tasks.languages.java.linking.members import Members, Method
from recon_tasks.languages.java.linking.types import (
    OBJECT,
    STRING,
    UNBOXED,
    Array,
    Bindings,
    Class,
    Function,
    Instance,
    Type,
    TypeVariable,
    substituted,
    unboxed,
)

NO, MAYBE, YES = range(3)

_WIDER = {
    "byte": ("short", "int", "long", "float", "double"),
    "short": ("int", "long", "float", "double"),
    "char": ("int", "long", "float", "double"),
    "int": ("long", "float", "double"),
    "long": ("float", "double"),
    "float": ("double",),
}
_FINAL = frozenset((STRING, "java.lang.Class", "java.lang.StringBuilder", *UNBOXED))
_MAX_RIVALS = 64


class Phase(IntEnum):
    STRICT = 0
    BOXING = 1
    VARARGS = 2


def formals(method: Method, count: int, *, spread: bool) -> Sequence[Type]:
    """The parameter's type for each of `count` arguments."""
    if not spread:
        return method.parameters
    *first, last = method.parameters
    return [*first, *[last.element if isinstance(last, Array) else None] * (count - len(first))]


def takes(method: Method, count: int) -> bool:
    size = len(method.parameters)
    return size == count or bool(method.flags & facts.VARARGS and count >= size - 1)


class Overloads:
    def __init__(self, members: Members, path: str) -> None:
        self._members, self._names, self._path = members, members.names, path
        self._hierarchy = members.hierarchy
        self._known: dict[tuple[Type, Type, bool], int] = {}

    def choose(
        self, methods: Sequence[Method], arguments: Sequence[Type], bindings: Bindings
    ) -> list[Method]:
        """Those that may be the choice: one if it is certain, and none if none applies."""
        count, possible = len(arguments), list[Method]()
        for phase in Phase:
            spread, fitting = phase == Phase.VARARGS, list[tuple[Method, int]]()
            for it in methods:
                if it.flags & facts.VARARGS if spread else len(it.parameters) == count:
                    wanted = formals(it, count, spread=spread)
                    if verdict := self._applies(it, wanted, arguments, bindings, phase):
                        fitting.append((it, verdict))
            sure = [it for it, verdict in fitting if verdict == YES]
            for it, _ in fitting:
                is_beaten = len(sure) <= _MAX_RIVALS and any(
                    other is not it and self._is_narrower(other, it, arguments, spread)
                    for other in sure
                )
                if not is_beaten and not any(it is other for other in possible):
                    possible.append(it)
            if sure:
                break
        return possible

    def _applies(
        self,
        method: Method,
        wanted: Sequence[Type],
        arguments: Sequence[Type],
        bindings: Bindings,
        phase: Phase,
    ) -> int:
        verdict = YES
        for formal, actual in zip(wanted, arguments, strict=False):
            formal = self._opened(substituted(formal, bindings) if bindings else formal, method)
            verdict = min(verdict, self.fits(actual, formal, boxing=phase != Phase.STRICT))
            if not verdict:
                break
        return verdict

    def _opened(self, type: Type, method: Method) -> Type:
        """A method's own variable takes whatever its bound does."""
        if isinstance(type, TypeVariable) and type in method.variables:
            return next(iter(self._hierarchy.bounds(type)), None)
        return Array(self._opened(type.element, method)) if isinstance(type, Array) else type

    def _is_narrower(
        self, one: Method, other: Method, arguments: Sequence[Type], spread: bool
    ) -> bool:
        count = max(len(arguments), len(one.parameters), len(other.parameters))
        ours, theirs = formals(one, count, spread=spread), formals(other, count, spread=spread)
        is_same = True
        for at, (mine, yours) in enumerate(zip(ours, theirs, strict=False)):
            yours = self._opened(yours, other)
            given = arguments[at] if at < len(arguments) else None
            if isinstance(given, Function) and self._gives_more(given, mine, yours):
                return True
            # If the other takes the argument at all, it takes all of the argument's type.
            is_exact = (
                isinstance(given, Instance) and isinstance(mine, Instance) and mine.of == given.of
            )
            if self.fits(mine, yours, boxing=False) < (MAYBE if is_exact else YES):
                return False
            is_same = is_same and self._hierarchy.erased(mine) == self._hierarchy.erased(yours)
        return not is_same

    def _gives_more(self, function: Function, one: Type, other: Type) -> bool:
        """For `() -> f()`, an interface whose method has a result wins over one without."""
        if function.arity != 0 or not (isinstance(one, Instance) and isinstance(other, Instance)):
            return False
        ours, theirs = map(self._members.single_abstract, (one.of, other.of))
        return bool(ours and theirs and ours.result != "void" and theirs.result == "void")

    def fits(self, actual: Type, formal: Type, *, boxing: bool) -> int:
        key = actual, formal, boxing
        found = self._known.get(key)
        if found is None:
            found = self._known[key] = self._fits(actual, formal, boxing)
        return found

    def _fits(self, actual: Type, formal: Type, boxing: bool) -> int:
        if isinstance(actual, Function):
            return self._takes_function(actual, formal)
        if formal is None or not isinstance(actual, str | Instance | Array | TypeVariable):
            is_any = boxing and isinstance(formal, Instance) and formal.of.qualname == OBJECT
            return YES if is_any else MAYBE
        if actual == formal:
            return YES
        if isinstance(formal, str):
            if boxing and isinstance(actual, TypeVariable):
                actual = next(iter(self._hierarchy.bounds(actual)), None)
            actual = unboxed(actual) if boxing else actual
            is_wider = isinstance(actual, str) and formal in (actual, *_WIDER.get(actual, ()))
            return YES if is_wider else NO
        if isinstance(actual, str):
            if actual == "null":
                return YES
            box = boxed(self._names, actual, self._path)
            return self._fits(box, formal, False) if boxing and box != actual else NO
        if isinstance(formal, TypeVariable):  # which may stand for another, seen from elsewhere
            bound = next(iter(self._hierarchy.bounds(formal)), None)
            is_possible = isinstance(actual, TypeVariable) and self._fits(actual, bound, False)
            return MAYBE if is_possible or formal.path != self._path else NO
        if isinstance(actual, TypeVariable):
            bounds = self._hierarchy.bounds(actual)
            return max((self._fits(it, formal, False) for it in bounds), default=MAYBE)
        if isinstance(actual, Array):
            if not isinstance(formal, Array):
                name = formal.of.qualname if isinstance(formal, Instance) else ""
                return YES if name in (OBJECT, *MARKERS) else NO
            if isinstance(actual.element, str) and isinstance(formal.element, str):
                return NO
            return self._fits(actual.element, formal.element, False)
        return self._inherits(actual.of, formal.of) if isinstance(formal, Instance) else NO

    def _inherits(self, heir: Class, base: Class) -> int:
        ancestors = self._hierarchy.ancestors(heir)
        if base.qualname == OBJECT or base.qualname in ancestors:
            return YES
        if base.qualname in _FINAL and heir.path:
            return NO
        for it in (each.of for each in ancestors.values() if not each.of.is_own):
            if it.is_missing:
                return MAYBE
            if base.is_own or it.qualname == OBJECT or base.qualname in _FINAL:
                continue
            if it.qualname in _FINAL and not base.qualname.startswith("java.lang."):
                is_possible = base.qualname in MARKERS or base.name in ("Type", "Appendable")
            else:
                is_possible = not (it.path and base.path) or base.qualname in MARKERS
            is_standard = it.qualname.startswith("java.") and not base.is_missing
            if is_possible and not (is_standard and not base.qualname.startswith("java")):
                return MAYBE
        return NO

    def _takes_function(self, function: Function, formal: Type) -> int:
        if not isinstance(formal, Instance):
            return MAYBE if formal is None else NO
        method = self._members.single_abstract(formal.of)
        if method is None:
            is_class = formal.of.path and not self._names.is_interface(formal.of)
            is_unseen = any(not it.path for it in self._members.unseen_bases(formal.of))
            return MAYBE if is_unseen and not is_class else NO
        if function.arity is None:
            return MAYBE
        is_right = function.gives_value in (None, method.result != "void")
        if function.arity != len(method.parameters) or not is_right:
            return NO
        return YES
