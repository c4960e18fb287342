"""Bases, the C3 order, and the members found along it. Internal."""

from collections import Counter
from typing import TYPE_CHECKING, TypeAlias

from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Super,
    Union,
    Value,
    Variable,
    bare,
    class_of,
    options,
    union,
)

if TYPE_CHECKING:
    from recon_tasks.languages.python.linking.resolver import Resolver

MAX_ANCESTORS = 100
"""Classes further up than this are unknown, which keeps a long chain from costing its square."""

Base: TypeAlias = Class | External | None
"""None stands for a base that can't be shown, and so may have any member."""


class Classes:
    def __init__(self, resolver: "Resolver") -> None:
        self._resolver = resolver
        self._lookups = resolver.lookups
        self._names = resolver.names

    def bases(self, cls: Class) -> tuple[Base, ...]:
        """The direct bases, with their type arguments."""
        found = self._lookups.cached(("bases", cls.path, cls.name), self._bases, cls)
        return (None,) if found is None else found

    def _bases(self, cls: Class) -> tuple[Base, ...]:
        header, frame = self._names.symbol(cls.path, cls.name).cls, self._resolver.frame(cls.path)
        bases: list[Base] = []
        for expression in header.bases if header else ():
            choices = [it for it in options(frame.value(expression)) if it != library.OBJECT]
            if len(choices) == 1 and isinstance(choices[0], Class | External):
                bases.append(choices[0])
            elif expression != "object":
                bases.append(None)
        return tuple(bases)

    def mro(self, cls: Class) -> tuple[Base, ...]:
        """The class and its ancestors in C3 order, without `object` or type arguments."""
        found = self._lookups.cached(("mro", cls.path, cls.name), self._mro, cls.path, cls.name)
        return found or (Class(cls.path, cls.name), None)

    def _mro(self, path: str, name: str) -> tuple[Base, ...]:
        current = Class(path, name)
        chain: dict[Base, None] = {}
        while current not in chain and len(chain) < MAX_ANCESTORS:
            chain[current] = None
            direct = self.bases(current)
            if len(direct) == 1 and type(only := direct[0]) is Class:
                current = Class(only.path, only.name) if only.arguments else only
                continue
            if not direct:
                return tuple(chain)
            bases = [base and bare(base) for base in direct]
            lines = [self.mro(base) if type(base) is Class else (base,) for base in bases]
            merged = _merge([*lines, tuple(bases)]) if len(bases) > 1 else bases
            order = (*chain, *(it for it in merged if it is None or it not in chain))
            return order if len(order) <= MAX_ANCESTORS else (*order[:MAX_ANCESTORS], None)
        return (*chain, None)

    def is_subclass(self, cls: Class | External, other: Class | External) -> bool:
        other = bare(other)
        return bare(cls) == other or (type(cls) is Class and other in self.mro(cls))

    def member(self, owner: Instance | Class | Super, name: str) -> Value:
        """What `owner.name` refers to, where `owner` is of a class of the project."""
        receiver = owner.receiver if isinstance(owner, Super) else owner
        cls = receiver.cls if isinstance(receiver, Instance) else receiver
        assert isinstance(cls, Class)
        order = self.mro(cls)
        if isinstance(owner, Super):
            order = order if owner.after in order else self.mro(owner.after)
            order = order[order.index(owner.after) + 1 :]
        assigned: Value = None
        hiding: list[External | None] = []  # bases that may have the member
        for base in order:
            if type(base) is Class:
                member = f"{base.name}.{name}"
                kind = self._names.kind(base.path, member)
                if kind == "attribute":
                    assigned = assigned or Variable(base.path, member, receiver)
                elif kind is not None:
                    if hiding:
                        return assigned
                    return _bound(self._names.binding(base.path, member), kind, receiver)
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

    def _answers_anything(self, order: tuple[Base, ...]) -> bool:
        kind = self._names.kind
        return any(type(it) is Class and kind(it.path, f"{it.name}.__getattr__") for it in order)

    def lines(self, cls: Class) -> list[list[Class]]:
        """For each direct base of the project, that base and its ancestors of the project."""
        return [
            [it for it in self.mro(direct) if type(it) is Class]
            for direct in self.bases(cls)
            if type(direct) is Class
        ]

    def overridden(self, lines: list[list[Class]], name: str) -> list[str]:
        """The ids of the methods that a method replaces: the nearest in each of `lines`."""
        found = []
        for line in lines:
            for base in line:
                kind = self._names.kind(base.path, f"{base.name}.{name}")
                if kind is not None and kind != "attribute":
                    if kind in ("function", "static", "classmethod", "property"):
                        found.append(f"{base.id}.{name}")
                    break
        return found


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


def _merge(lines: list[tuple[Base, ...]]) -> list[Base]:
    """C3. Where Python would refuse the order, the rest is unknown."""
    stacks = [list(reversed(line)) for line in lines if line]
    in_tails = Counter(base for stack in stacks for base in stack[:-1])
    merged: list[Base] = []
    while stacks:
        for stack in stacks:
            head = stack[-1]
            if head is None or not in_tails[head]:
                break
        else:
            return [*merged, None]
        merged.append(head)
        # Two unknown bases are not known to be the same.
        for other in [stack] if head is None else stacks:
            if other[-1] == head:
                other.pop()
                if other:
                    in_tails[other[-1]] -= 1
        stacks = [stack for stack in stacks if stack]
    return merged
