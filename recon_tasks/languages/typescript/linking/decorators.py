"""A class's decorators from one package, with those of the classes that it extends. Internal."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.facts import Decoration
from recon_tasks.languages.typescript.linking import literals
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.values import (
    ABSENT,
    Context,
    Defined,
    External,
    Instance,
    Value,
)
from recon_tasks.languages.typescript.terms import (
    Call,
    Declared,
    Entries,
    Form,
    Member,
    Template,
    Term,
)

_MAX_BASES = 16
_MAX_COMPOSED = 64
_COMPOSER = "applyDecorators"

_Use = tuple[Form, tuple[Term, ...], Context]
"""A decorator's callee, its arguments, and where they stand."""


class Applied(NamedTuple):
    """A decorator that is known to be the package's own."""

    name: str
    owner: Defined  # the class that it stands in
    on: Decoration
    at: Context  # of its arguments: the class's, or that of the function that composes it

    def argument(self, evaluator: Evaluation, position: int) -> Value:
        return literals.argument(evaluator, self.on.arguments, position, self.at)


def applied(evaluator: Evaluation, owner: Defined, package: str) -> Iterator[Applied]:
    """Those that are written there, and those that the project's own decorators stand for."""
    for decoration in evaluator.declared.decorations(owner):
        waiting = [(decoration.callee, decoration.arguments, owner.at)]
        for _ in range(_MAX_COMPOSED):
            if not waiting:
                break
            written, arguments, at = waiting.pop()
            callee = evaluator.aliases(evaluator.name(written, at))[-1]
            if isinstance(callee, Defined):
                waiting += _composed(evaluator, callee, evaluator.values(arguments, at))
            elif isinstance(callee, External) and callee.package == package and callee.names:
                if callee.names[-1] == _COMPOSER:
                    waiting += [_use(it, at) for it in reversed(arguments) if it]
                else:
                    on = replace(decoration, arguments=arguments)
                    yield Applied(callee.names[-1], owner, on, at)


def _use(decorator: Form, at: Context) -> _Use:
    if isinstance(decorator, Call):
        return decorator.callee, decorator.arguments, at
    return decorator, (), at


def _composed(evaluator: Evaluation, own: Defined, arguments: tuple[Value, ...]) -> list[_Use]:
    """What `const Auth = …` holds, or what `function Auth(…)` returns for these arguments.

    It is read from the formula, since a declared type such as `MethodDecorator` hides the term.
    """
    held = evaluator.declared.formula(own.at.path, f.FORMULA + own.key)
    formula, at = held.formula if held else None, Context(own.at.path)
    if isinstance(formula, f.Routine):
        for slot in (it for it in formula.slots if not it.member and it.position < f.REST):
            default = (
                ABSENT if slot.default == f.NOTHING else evaluator.value(_term_of(slot.default), at)
            )
            is_given = slot.position < len(arguments)
            at = at.binding([(slot.key, arguments[slot.position] if is_given else default)])
        formula = formula.result
    return [_use(term, at)] if (term := _term_of(formula)) else []


def _term_of(formula: f.Formula) -> Term:
    match formula:
        case str():
            return Template((formula,))
        case f.Named(term) | f.Declaring(None, term):
            return term
        case f.Declaring(value):
            return _term_of(value)
        case f.Given(key):
            return Declared(key)
        case f.Joined(pieces):
            return Template(tuple(map(_term_of, pieces)))
        case f.Table(entries):
            return Entries(tuple((name, _term_of(it)) for name, it in entries))
        case f.Read(owner, str(name)) if whole := _term_of(owner):
            return Member(whole, name)
        case f.Applied(callee, arguments) if function := _term_of(callee):
            return Call(function, (), tuple(map(_term_of, arguments)))
    return None


def lineage(evaluator: Evaluation, type_: Defined) -> list[Defined]:
    """A class, then each of the project's that it extends."""
    found = [type_]
    while len(found) < _MAX_BASES:
        base = evaluator.value(evaluator.declared.typing(found[-1]).superclass, found[-1].at)
        if not isinstance(base, Instance) or base.type in found:
            break
        found.append(base.type)
    return found
