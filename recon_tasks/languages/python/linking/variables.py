"""What variables, attributes and properties hold. Internal."""

from typing import TYPE_CHECKING

from recon_tasks.languages.python.facts import Symbol
from recon_tasks.languages.python.linking.generics import instance_of
from recon_tasks.languages.python.linking.values import (
    Class,
    Function,
    Instance,
    Value,
    Variable,
    options,
    union,
)

if TYPE_CHECKING:
    from recon_tasks.languages.python.linking.resolver import Resolver


def held_by(resolver: "Resolver", variable: Variable) -> Value:
    """An annotation decides. Without one, it is whatever is assigned."""
    path, name, receiver = variable.path, variable.name, variable.receiver
    names = resolver.names
    cls = receiver.cls if type(receiver) is Instance else receiver
    if type(cls) is not Class:
        symbol = names.symbol(path, name)
        return _declared(resolver, variable, symbol) or resolver.frame(path).value(symbol.value)
    if names.kind(path, name) == "property":
        return resolver.calls.result(Function(path, name, receiver, True))
    last = name.rpartition(".")[2]
    assigned: list[Value] = []
    is_settled = False  # by a class's own value, which hides those of its bases
    for base in resolver.classes.mro(cls):
        if type(base) is not Class or names.kind(base.path, f"{base.name}.{last}") is None:
            continue
        member = Variable(base.path, f"{base.name}.{last}", receiver)
        symbol = names.symbol(member.path, member.name)
        if (declared := _declared(resolver, member, symbol)) is not None:
            return _narrowest(
                resolver, union(assigned), _through_descriptor(resolver, declared, receiver)
            )
        if not is_settled:
            if symbol.has_value and last[0] != "_" and resolver.is_enum(base):
                return Instance(base)
            frame = resolver.frame(base.path, receiver)
            own = _through_descriptor(resolver, frame.value(symbol.value), receiver)
            assigned += (own, resolver.generics.settled(frame.value(symbol.on_instance), member))
            is_settled = symbol.has_value or symbol.function is not None or any(assigned)
    return union(assigned)


def _declared(resolver: "Resolver", variable: Variable, symbol: Symbol) -> Value:
    path = variable.path
    if symbol.annotation is None and (stub := resolver.names.stub(path)):
        path, symbol = stub, resolver.names.symbol(stub, variable.name)
    declared = resolver.frame(path).described(symbol.annotation)
    return resolver.generics.settled(declared, variable)


def _narrowest(resolver: "Resolver", assigned: Value, declared: Value) -> Value:
    """What a subclass assigns, if that is of the project, or else what its base declares."""
    is_own = all(
        isinstance(it, Class | Function) or (type(it) is Instance and type(it.cls) is Class)
        for it in options(assigned)
    )
    if type(assigned) is Instance and type(declared) is Instance:
        is_own = is_own and not resolver.classes.is_subclass(declared.cls, assigned.cls)
    return assigned if assigned is not None and is_own else declared


def _through_descriptor(resolver: "Resolver", value: Value, receiver: Value) -> Value:
    """What reading a value that a class holds gives."""
    if type(value) is Function and not value.is_bound:
        return Function(value.path, value.name, receiver, type(receiver) is Instance)
    if type(value) is not Instance:
        return value
    if type(value.cls) is Class:
        getter = resolver.attribute(value, "__get__")
        if type(getter) is not Function:
            return value
        # A descriptor that gives itself does so for the class, and something else for an instance.
        results = options(resolver.calls.result(getter))
        return union(it for it in results if type(receiver) is Class or it != value)
    wrapped = value.arguments[0] if value.arguments else None
    if value.cls.name == "builtins.staticmethod":
        return wrapped
    if value.cls.name in ("builtins.property", "builtins.classmethod"):
        if type(wrapped) is not Function:
            return None
        if value.cls.name == "builtins.classmethod":
            return Function(wrapped.path, wrapped.name, receiver, True)
        instance = instance_of(receiver) or receiver
        return resolver.calls.result(Function(wrapped.path, wrapped.name, instance, True))
    return value
