"""How the rules of inference call what is built on them. Internal.

Inference is recursive: the bases of a class are terms, and a term may name a member of a class.
Each object here holds the objects below it, and reaches those above it only through `Evaluation`.
"""

from collections.abc import Callable
from typing import Protocol

from recon_tasks.languages.python.facts import Call, Term
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Super,
    Value,
    Variable,
)


class Evaluator(Protocol):
    """Evaluates the terms of one file. See `Frame`."""

    path: str

    def expression(self, term: Term, /) -> Term: ...
    def refer(self, term: Term, /) -> Value: ...
    def value(self, term: Term, /) -> Value: ...
    def described(self, annotation: Term, /) -> Value: ...
    def type_form(self, term: Term, /) -> Value: ...
    def text(self, term: Term, /) -> str | None: ...
    def arguments(self, call: Call, /) -> Callable[[int], Value]: ...


class Evaluation(Protocol):
    """The questions that lead back to the top. See `Resolver`."""

    def frame(self, path: str, receiver: Value = None, /) -> Evaluator: ...
    def read(self, reference: Value, /) -> Value: ...
    def result(self, callee: Value, /) -> Value: ...
    def each(self, iterable: Value, /) -> Value: ...
    def strings(self, path: str, name: str, /) -> list[str | None]: ...


class Hooks:
    """What frameworks add to inference, in their order. `Framework` describes each."""

    def __init__(self) -> None:
        self.argument: list[Callable[[Function, str], Value]] = []
        self.attribute: list[Callable[[Instance | Class | Super, str, Value], Value]] = []
        self.lacks: list[Callable[[str, str], bool]] = []
        self.content: list[Callable[[Variable, Value], Value]] = []
        self.instance: list[Callable[[Class], Value]] = []
        self.result: list[Callable[[Function | External, Callable[[int], Value]], Value]] = []
