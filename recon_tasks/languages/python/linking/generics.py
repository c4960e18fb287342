"""Annotations, narrowing and type variables. Internal.

An annotation is evaluated like any expression, to a class or a union of classes, so an alias needs
no rule of its own. `instance_of` then gives what it describes.
"""

from collections.abc import Iterable, Mapping, Sequence

from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.classes import Classes
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.values import (
    GENERIC,
    Class,
    External,
    Function,
    Instance,
    TypeVariable,
    Union,
    Value,
    Variable,
    bare,
    class_of,
    options,
    shallow,
    union,
    with_arguments,
)

SELF = "Self"

_WRAPPERS = frozenset((
    "Optional", "Annotated", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly",
    "dataclasses.InitVar",
))  # fmt: skip
_SAY_NOTHING = _WRAPPERS | {"Any", "object", "TypeAlias", "Literal", "NoReturn", "Never"}


def instance_of(annotation: Value) -> Value:
    """The value that an annotation describes."""
    if type(annotation) is Class:
        return Instance(bare(annotation), annotation.arguments)
    if type(annotation) is External:
        form = library.short(annotation.name)
        if form in _SAY_NOTHING or annotation.receiver is not None:
            return None
        if form in ("type", "Type"):
            return class_of(annotation.arguments[0]) if annotation.arguments else None
        if form == SELF:
            return TypeVariable(SELF)
        if form == "Ellipsis":
            return annotation
        return Instance(bare(annotation), annotation.arguments)
    if type(annotation) is Union:
        return union(map(instance_of, annotation.options))
    if type(annotation) is TypeVariable:
        return TypeVariable(annotation.name, annotation.bound)
    return None


def subscripted(generic: Class | External, items: Sequence[Value]) -> Value:
    """`generic[items]`."""
    form = library.short(generic.name) if isinstance(generic, External) else ""
    if form in _WRAPPERS:
        return items[0]
    if form == "Union":
        return union(items)
    arguments = tuple([shallow(instance_of(item)) for item in items])
    if generic.arguments:  # an alias with type variables of its own
        names = [variable.name for variable in variables(generic.arguments)]
        return substitute(generic, dict(zip(names, arguments, strict=False)))
    return with_arguments(generic, arguments)


def variables(values: Iterable[Value]) -> list[TypeVariable]:
    """The type variables in `values`, in order of appearance."""
    found: dict[str, TypeVariable] = {}
    for value in values:
        if type(value) is TypeVariable:
            found.setdefault(value.name, value)
        elif type(value) is Union:
            found = {it.name: it for it in (*found.values(), *variables(value.options))}
        elif isinstance(value, GENERIC) and value.arguments:
            found = {it.name: it for it in (*found.values(), *variables(value.arguments))}
    return list(found.values())


def has_variables(value: Value) -> bool:
    if isinstance(value, GENERIC):
        return bool(value.arguments) and any(map(has_variables, value.arguments))
    if type(value) is Union:
        return any(map(has_variables, value.options))
    return type(value) is TypeVariable


def substitute(value: Value, known: Mapping[str, Value]) -> Value:
    """`value` with the `known` type variables replaced."""
    if type(value) is TypeVariable:
        found = known.get(value.name)
        if found is None:
            return value
        return shallow(class_of(found) if value.is_class else found)
    if type(value) is Union:
        return union(substitute(option, known) for option in value.options)
    if isinstance(value, GENERIC) and value.arguments:
        return with_arguments(value, tuple([substitute(it, known) for it in value.arguments]))
    return value


def upper_bound(value: Value) -> Value:
    """`value`, with its bound in place of a type variable that nothing has settled."""
    if type(value) is TypeVariable:
        return upper_bound(class_of(value.bound) if value.is_class else value.bound)
    return union(map(upper_bound, value.options)) if type(value) is Union else value


class Generics:
    """What needs to look at classes."""

    def __init__(self, names: Names, classes: Classes) -> None:
        self._names, self._classes = names, classes

    def parameters(self, cls: Class) -> Sequence[str]:
        header = self._names.symbol(cls.path, cls.name).cls
        if header is not None and header.type_parameters:
            return header.type_parameters
        bases = self._classes.bases(cls)
        if not any(map(has_variables, bases)):
            return ()
        listing = [
            base for base in bases
            if type(base) is External and library.short(base.name) in ("Generic", "Protocol")
        ]  # fmt: skip
        return [it.name for it in variables(listing) or variables(bases)]

    def as_ancestor(self, instance: Instance, ancestor: Class | External) -> Instance | None:
        """The same instance with the type arguments that it has as one of `ancestor`."""
        seen = set()
        while instance.cls != ancestor:
            cls = instance.cls
            if type(cls) is not Class or cls in seen:
                return None
            seen.add(cls)
            leading = [
                base
                for base in self._classes.bases(cls)
                if base and self._classes.is_subclass(base, ancestor)
            ]
            if not leading:
                return None
            base = next((it for it in leading if it.arguments), leading[0])
            known = dict(zip(self.parameters(cls), instance.arguments, strict=False))
            instance = Instance(bare(base), tuple([substitute(it, known) for it in base.arguments]))
        return instance

    def known_from(self, receiver: Value, path: str, member: str) -> dict[str, Value]:
        """The type variables that a receiver settles for a member that is declared at `path`."""
        instance = instance_of(receiver) if type(receiver) is Class else receiver
        if type(instance) is not Instance:
            return {}
        owner = Class(path, member.rpartition(".")[0])
        viewed = self.as_ancestor(instance, owner)
        known = dict(zip(self.parameters(owner), viewed.arguments, strict=False)) if viewed else {}
        return {**known, SELF: instance}

    def settled(self, value: Value, member: Variable | Function) -> Value:
        """A member's value or result, with the type variables that its receiver settles."""
        if member.receiver is None or value is None or not has_variables(value):
            return value
        return substitute(value, self.known_from(member.receiver, member.path, member.name))

    def narrow(self, value: Value, classes: Value, holds: bool) -> Value:
        """`value` where `isinstance(value, classes)` holds, or where it does not."""
        wanted = [it for it in options(listed_classes(classes)) if isinstance(it, Class | External)]

        def fits(option: Value, cls: Class | External) -> bool:
            return type(option) is Instance and self._classes.is_subclass(option.cls, cls)

        given = options(upper_bound(value))
        if not holds:
            return union(it for it in given if not any(fits(it, cls) for cls in wanted))
        if not wanted:
            return value
        return union(
            union(it for it in given if fits(it, cls)) or instance_of(cls) for cls in wanted
        )


def listed_classes(classes: Value) -> Value:
    """The classes that `isinstance` or `except` is given, alone or in a tuple."""
    if type(classes) is Instance and library.shape(classes) == "tuple":
        return union(map(listed_classes, options(library.element(classes))))
    return classes
