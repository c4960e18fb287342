"""What `members`, `calls` and the frameworks may ask of the evaluator that calls them. Internal."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from recon_tasks.languages import Lookups
from recon_tasks.languages.typescript.linking.declarations import Declarations
from recon_tasks.languages.typescript.linking.modules import Modules
from recon_tasks.languages.typescript.linking.values import Context, External, Value
from recon_tasks.languages.typescript.terms import Call, New, Term


class Evaluation(Protocol):
    lookups: Lookups
    declared: Declarations
    modules: Modules
    extensions: Mapping[str, "Extension"]  # by package

    def name(self, term: Term, at: Context) -> Value: ...
    def value(self, term: Term, at: Context) -> Value: ...
    def values(self, terms: Iterable[Term], at: Context) -> tuple[Value, ...]: ...
    def content(self, value: Value) -> Value: ...
    def aliases(self, value: Value) -> list[Value]: ...
    def instance(self, type_: Value, arguments: tuple[Value, ...]) -> Value: ...


class Extension(Protocol):
    """What a framework knows of the values that pass through its package."""

    def instance(self, type_: External, arguments: tuple[Value, ...]) -> Value:
        """A value of one of its types, or None to leave it a value from outside the project."""

    def result(
        self, evaluator: Evaluation, callee: External, call: Call | New, at: Context
    ) -> Value:
        """What a call of one of its functions gives."""
