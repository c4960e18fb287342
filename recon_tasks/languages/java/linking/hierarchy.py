"""A class's type variables, and what it is as each of its ancestors. Internal."""

from collections.abc import Mapping

from recon_tasks.languages.java.linking.names import Names
from recon_tasks.languages.java.linking.types import (
    OBJECT,
    WILDCARD,
    Array,
    Class,
    Instance,
    Type,
    TypeVariable,
    bounded,
    substituted,
)


class Hierarchy:
    def __init__(self, names: Names) -> None:
        self.names = names
        self._cached = names.lookups.cached

    def variables(self, of: Class) -> tuple[TypeVariable, ...]:
        return self._cached(("java variables", of), self._variables, of) or ()

    def _variables(self, of: Class) -> tuple[TypeVariable, ...]:
        parameters = self.names.head(of.path, of.key).parameters
        return tuple(TypeVariable(it.name, of.path, of.key) for it in parameters)

    def bounds(self, variable: TypeVariable) -> tuple[Instance, ...]:
        """The classes that a type variable extends. At least one, unless they form a circle."""
        return self._cached(("java bounds", variable), self._bounds, variable) or ()

    def _bounds(self, variable: TypeVariable) -> tuple[Instance, ...]:
        path, found = variable.path, list[Instance]()
        for parameter in self.names.head(path, variable.scope).parameters:
            for written in parameter.bounds if parameter.name == variable.name else ():
                bound = self.names.type(written, path, variable.scope)
                found += self.bounds(bound) if isinstance(bound, TypeVariable) else ()
                found += [bound] if isinstance(bound, Instance) else ()
        return tuple(found) or (Instance(self.names.qualified(OBJECT, path)),)

    def ancestors(self, of: Class) -> Mapping[str, Instance]:
        """A class and all that it inherits from, nearest first, in terms of its own variables."""
        found = self._cached(("java ancestors", of), self._ancestors, of)
        return found or {of.qualname: Instance(of)}

    def _ancestors(self, of: Class) -> dict[str, Instance]:
        found = {of.qualname: Instance(of, self.variables(of))}
        for base in self.names.bases(of):
            bindings = self.bindings(base)
            for name, it in self.ancestors(base.of).items():
                seen = bounded(substituted(it, bindings)) if base.of.path else base
                if name not in found and isinstance(seen, Instance):
                    found[name] = seen
        return found

    def bindings(self, type: Instance) -> dict[TypeVariable, Type]:
        """What a class's variables are in one of its types. In a raw type, they are erased."""
        variables = self.variables(type.of) if type.of.path else ()
        if not variables:
            return {}
        given = type.arguments if len(type.arguments) == len(variables) else None
        found = {}
        for variable, it in zip(variables, given or [WILDCARD] * len(variables), strict=True):
            if it == WILDCARD:
                it = next((Instance(bound.of) for bound in self.bounds(variable)), None)
            found[variable] = it
        return found

    def seen_as(self, type: Type, qualname: str) -> Instance | None:
        """`List<Order>` seen as `java.lang.Iterable` is `Iterable<Order>`."""
        for it in self.bounds(type) if isinstance(type, TypeVariable) else (type,):
            if isinstance(it, Instance):
                if it.of.qualname == qualname:
                    return it
                seen = substituted(self.ancestors(it.of).get(qualname), self.bindings(it))
                if isinstance(seen, Instance):
                    return seen
        return None

    def erased(self, type: Type) -> str:
        """The name by which the signatures of methods are compared."""
        if isinstance(type, TypeVariable):
            type = next(iter(self.bounds(type)), None)
        if isinstance(type, Array):
            return f"{self.erased(type.element)}[]"
        if isinstance(type, Instance):  # files may import one library's class in different ways
            return type.of.qualname if type.of.path else type.of.name
        return str(type)
