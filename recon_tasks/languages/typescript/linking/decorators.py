"""A class's decorators from one package, with those of the classes that it extends. Internal."""

from collections.abc import Iterator
from typing import NamedTuple

from recon_tasks.languages.typescript.facts import Decoration
from recon_tasks.languages.typescript.linking import literals
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import (
    Context,
    Defined,
    External,
    Instance,
    Value,
)

_MAX_BASES = 16


class Applied(NamedTuple):
    """A decorator that is known to be the package's own."""

    name: str
    owner: Defined  # the class that it stands in
    on: Decoration

    def argument(self, evaluator: Evaluation, position: int) -> Value:
        return literals.argument(evaluator, self.on.arguments, position, self.owner.at)


def applied(evaluator: Evaluation, owner: Defined, package: str) -> Iterator[Applied]:
    for decoration in evaluator.declared.decorations(owner):
        callee = evaluator.value(decoration.callee, Context(owner.at.path))
        if isinstance(callee, External) and callee.package == package and callee.names:
            yield Applied(callee.names[-1], owner, decoration)


def lineage(evaluator: Evaluation, type_: Defined) -> list[Defined]:
    """A class, then each of the project's that it extends."""
    found = [type_]
    while len(found) < _MAX_BASES:
        base = evaluator.value(evaluator.declared.typing(found[-1]).superclass, found[-1].at)
        if not isinstance(base, Instance) or base.type in found:
            break
        found.append(base.type)
    return found
