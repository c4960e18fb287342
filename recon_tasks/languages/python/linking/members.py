"""What `base.name` refers to. Internal."""

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.classes import Base, Classes
from recon_tasks.languages.python.linking.evaluation import Hooks
from recon_tasks.languages.python.linking.generics import upper_bound
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Module,
    Super,
    TypeVariable,
    Union,
    Value,
    Variable,
    class_of,
    union,
)


class Members:
    def __init__(self, lookups: Lookups, names: Names, classes: Classes, hooks: Hooks) -> None:
        self._names, self._classes = names, classes
        self._member = lookups.memo(self._read_member)
        self._hooks, self._lacks = hooks.attribute, hooks.lacks

    def attribute(self, base: Value, name: str) -> Value:
        """What `base.name` refers to."""
        if type(base) is Instance or type(base) is Class or type(base) is Super:
            return self._member(base, name)
        if type(base) is Module:
            return self._names.attribute(base, name)
        if type(base) is External:
            return None if base.receiver else External(f"{base.name}.{name}")
        if type(base) is Union:
            return union([self.attribute(option, name) for option in base.options])
        return self.attribute(upper_bound(base), name) if type(base) is TypeVariable else None

    def _read_member(self, base: Instance | Class | Super, name: str) -> Value:
        found: Value
        if type(base) is Instance and type(base.cls) is External:
            found = (
                base.cls if name == "__class__" else External(f"{base.cls.name}.{name}", (), base)
            )
        else:
            found = self.inherited(base, name)
        if found is None or type(found) is External:
            for hook in self._hooks:
                found = hook(base, name, found)
        return found

    def inherited(self, owner: Instance | Class | Super, name: str) -> Value:
        """What `owner.name` refers to, where `owner` is of a class of the project. No hook runs."""
        receiver = owner.receiver if isinstance(owner, Super) else owner
        cls = receiver.cls if type(receiver) is Instance else receiver
        assert type(cls) is Class
        order = self._classes.mro(cls)
        if type(owner) is Super:
            order = order if owner.after in order else self._classes.mro(owner.after)
            order = order[order.index(owner.after) + 1 :]
        assigned: Value = None
        hiding: list[External | None] = []  # bases that may have the member
        for base in order:
            if type(base) is Class:
                member = f"{base.name}.{name}"
                if (declared := self._names.declared(base.path, member)) is None:
                    continue
                kind = declared[0] if type(declared) is list else declared
                if kind == "attribute":
                    assigned = assigned or Variable(base.path, member, receiver)
                elif hiding and not all(self._is_without(it, name) for it in hiding):
                    return assigned
                else:
                    return _bound(self._names.bound(base.path, member, declared), kind, receiver)
            else:
                assert not isinstance(base, Class)
                has = library.has_member(base.name, name) if base else None
                if has is not False:
                    hiding.append(base)
                if has:
                    break
        if assigned is not None:
            return assigned
        if name == "__class__" and receiver is owner:
            return class_of(receiver)
        if not hiding:
            return External(f"builtins.object.{name}") if name in library.OBJECT_MEMBERS else None
        if len(hiding) == 1 and hiding[0] and not self._answers_anything(order):
            return External(f"{hiding[0].name}.{name}", (), receiver)
        return None

    def _is_without(self, base: External | None, name: str) -> bool:
        return base is not None and any(lacks(base.name, name) for lacks in self._lacks)

    def _answers_anything(self, order: tuple[Base, ...]) -> bool:
        return self._names.nearest(order, "__getattr__") is not None


def _bound(value: Value, kind: str, receiver: Instance | Class) -> Value:
    """What a class binds a name to, as it is reached through `receiver`."""
    if type(value) is Function and kind != "property":
        is_bound = kind == "classmethod" or (kind != "static" and type(receiver) is Instance)
        return Function(value.path, value.name, receiver, is_bound)
    if type(value) is Variable or type(value) is Function:
        return Variable(value.path, value.name, receiver)
    if type(value) is Union:
        return union([_bound(option, kind, receiver) for option in value.options])
    return value
