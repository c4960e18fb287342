"""What a term stands for, as far as it can be read without running it. Internal.

Classes, functions, variables, modules and externals are the resolver's own values, without type
arguments or receivers.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Call
from recon_tasks.languages.python.linking.values import Class, External, Function, Module, Variable


class _Value(Struct, frozen=True, gc=False):
    pass


class Snippet(_Value, frozen=True):
    """A term and its file. As a value, it is a literal, a display or an operation."""

    path: str
    term: facts.Term
    bound: tuple[tuple[int, Snippet], ...] = ()  # what loop variables and parameters hold, by slot

    def at(self, term: facts.Term) -> Snippet:
        """A piece of this term."""
        return Snippet(self.path, term, self.bound)


class Instance(_Value, frozen=True):
    """Some instance of a class, such as `self`."""

    cls: Value


class Given(_Value, frozen=True):
    """A function's parameter, or an attribute that a class's methods assign."""

    function: Function
    name: str
    annotation: Snippet | None = None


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
    snippet: Snippet  # in the file being linked, its term is the call's slot
    receiver: Snippet | None = None  # of a method
    method: str = ""

    def argument(self, position: int | None, *keywords: str) -> Snippet | None:
        """What was passed at `position` or under one of the keywords."""
        if position is not None and position < len(self.call.arguments):
            return self.snippet.at(self.call.arguments[position])
        for name, value in self.call.keywords:
            if name in keywords:
                return self.snippet.at(value)
        return None

    def keyword(self, *names: str) -> Snippet | None:
        return self.argument(None, *names)

    @property
    def arguments(self) -> list[Snippet]:
        return [self.snippet.at(argument) for argument in self.call.arguments]


Value: TypeAlias = (
    Snippet | Class | Function | Variable | External | Module | Instance | Given | Member | Choice
    | Made | None
)  # fmt: skip


def one_of(values: list[Value]) -> Value:
    return values[0] if len(values) == 1 else Choice(tuple(values)) if values else None
