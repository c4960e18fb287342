"""Bases, the C3 order, and the methods that are overridden along it. Internal."""

from collections import Counter
from typing import TypeAlias

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.evaluation import Evaluation
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Instance,
    Value,
    bare,
    options,
)

MAX_ANCESTORS = 100
"""Classes further up than this are unknown, which keeps a long chain from costing its square."""

Base: TypeAlias = Class | External | None
"""None stands for a base that can't be shown, and so may have any member."""


class Classes:
    def __init__(self, lookups: Lookups, names: Names, evaluation: Evaluation) -> None:
        self._names, self._evaluation = names, evaluation
        self.bases = lookups.memo(self._bases, lambda cls: (None,))
        self.mro = lookups.memo(self._mro, lambda cls: (Class(cls.path, cls.name), None))
        self._ancestry = lookups.memo(self._read_ancestry, lambda cls: ())

    def _bases(self, cls: Class) -> tuple[Base, ...]:
        """The direct bases, with their type arguments."""
        if cls.arguments:
            return self.bases(Class(cls.path, cls.name))
        header = self._names.symbol(cls.path, cls.name).cls
        frame = self._evaluation.frame(cls.path)
        bases: list[Base] = []
        for expression in header.bases if header else ():
            if type(value := frame.value(expression)) is Class:
                bases.append(value)
                continue
            choices = [it for it in options(value) if it != library.OBJECT]
            if len(choices) == 1 and isinstance(choices[0], Class | External):
                bases.append(choices[0])
            elif expression != "object":
                bases.append(None)
        return tuple(bases)

    def _mro(self, cls: Class) -> tuple[Base, ...]:
        """The class and its ancestors in C3 order, without `object` or type arguments."""
        if cls.arguments:
            return self.mro(Class(cls.path, cls.name))
        current = cls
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

    def ancestry(self, value: Value) -> tuple[str, ...]:
        """The qualnames along the MRO of a class, or of an instance's class, externals included."""
        cls = value.cls if type(value) is Instance else value
        if type(cls) is not Class:
            return (cls.name,) if type(cls) is External else ()
        return self._ancestry(cls)

    def _read_ancestry(self, cls: Class) -> tuple[str, ...]:
        return tuple(filter(None, map(self._names.qualname, self.mro(cls))))

    def is_enum(self, cls: Class) -> bool:
        mro = self.mro(cls)
        return not library.ENUMS.isdisjoint([base.name for base in mro if type(base) is External])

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
                declared = self._names.declared(base.path, f"{base.name}.{name}")
                kind = declared[0] if type(declared) is list else declared
                if kind is not None and kind != "attribute":
                    if kind in ("function", "static", "classmethod", "property"):
                        found.append(f"{base.id}.{name}")
                    break
        return found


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
