"""What an expression stands for, as far as it can be read without running it. Internal.

Classes, functions, variables, modules and externals are the resolver's own values, without type
arguments or receivers.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Call
from recon_tasks.languages.python.linking.values import Class, External, Function, Module, Variable


class _Value(Struct, frozen=True):
    pass


class Term(_Value, frozen=True):
    """An expression and its file. As a value, it is a literal, a display or an operation."""

    path: str
    expr: facts.Term
    bound: tuple[tuple[int, Term], ...] = ()  # what loop variables and parameters hold, by slot

    def at(self, expr: facts.Term) -> Term:
        """A part of this expression."""
        return Term(self.path, expr, self.bound)


class Instance(_Value, frozen=True):
    """Some instance of a class, such as `self`."""

    cls: Value


class Given(_Value, frozen=True):
    """A function's parameter, or an attribute that a class's methods assign."""

    function: Function
    name: str
    annotation: Term | None = None


class Member(_Value, frozen=True):
    """An attribute that the project does not define, such as `router.urls`."""

    owner: Value
    name: str


class Choice(_Value, frozen=True):
    options: tuple[Value, ...]


class Made(_Value, frozen=True):
    """The result of a call."""

    callee: Value
    call: Call
    term: Term  # in the file being linked, its expression is the call's slot
    receiver: Term | None = None  # of a method
    method: str = ""

    def argument(self, position: int | None, *keywords: str) -> Term | None:
        """What was passed at `position` or under one of the keywords."""
        if position is not None and position < len(self.call.arguments):
            return self.term.at(self.call.arguments[position])
        for name, value in self.call.keywords:
            if name in keywords:
                return self.term.at(value)
        return None

    def keyword(self, *names: str) -> Term | None:
        return self.argument(None, *names)

    @property
    def arguments(self) -> list[Term]:
        return [self.term.at(argument) for argument in self.call.arguments]


Value: TypeAlias = (
    Term | Class | Function | Variable | External | Module | Instance | Given | Member | Choice
    | Made | None
)  # fmt: skip


def one_of(values: list[Value]) -> Value:
    return values[0] if len(values) == 1 else Choice(tuple(values)) if values else None
