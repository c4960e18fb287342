"""What a receiver is where a test has passed or failed. Internal."""

from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.members import member
from recon_tasks.languages.typescript.linking.values import (
    Both,
    Context,
    Defined,
    Either,
    Instance,
    Text,
    Value,
    either,
)
from recon_tasks.languages.typescript.terms import INSTANCE_OF, TYPE_GUARD, Narrowed

_MAX_BASES = 32


def narrowed(evaluator: Evaluation, term: Narrowed, at: Context) -> Value:
    """A test that says nothing of the project's types leaves the receiver as it is."""
    name = evaluator.name(term.subject, at)
    if term.test not in (INSTANCE_OF, TYPE_GUARD):
        value = evaluator.content(name)
        return (_by_tag(evaluator, value, term, at) if isinstance(value, Either) else None) or name
    tested = _tested(evaluator, term, at)
    if tested is None:
        return name
    value = evaluator.content(name)
    options = value.options if isinstance(value, Either) else (value,)
    types = tested.options if isinstance(tested, Either) else (tested,)
    kept = [it for it in options if any(_is_a(evaluator, it, t) for t in types) == term.holds]
    if kept or not term.holds:
        return either(kept) or name
    is_unrelated = isinstance(value, Instance) and not _is_a(evaluator, tested, value)
    return Both((value, tested)) if is_unrelated else tested


def _tested(evaluator: Evaluation, term: Narrowed, at: Context) -> Instance | Either | None:
    against = evaluator.value(term.against[0], at)
    if not isinstance(against, Defined):
        return None
    if term.test == INSTANCE_OF:
        return Instance(against) if evaluator.declared.head(against).kind == "class" else None
    signatures = evaluator.declared.typing(against).signatures
    found = either(evaluator.value(it.predicate, against.at) for it in signatures)
    return found if isinstance(found, Instance | Either) else None


def _is_a(evaluator: Evaluation, value: Value, type_: Value) -> bool:
    """Whether `value` is of a type, or of one that says it extends or implements it."""
    if not isinstance(type_, Instance):
        return value == type_
    waiting = [value]
    for _ in range(_MAX_BASES):
        if not waiting:
            break
        if isinstance(found := waiting.pop(), Instance):
            if (found.type.at.path, found.type.key) == (type_.type.at.path, type_.type.key):
                return True
            typing = evaluator.declared.typing(found.type)
            waiting += evaluator.values((*typing.extends, *typing.implements), found.type.at)
    return False


def _by_tag(evaluator: Evaluation, union: Either, term: Narrowed, at: Context) -> Value:
    """The members of a union whose discriminant can pass the test."""
    wanted = {_constant(evaluator.name(it, at)) for it in term.against}
    if None in wanted:
        return None
    kept = []
    for option in union.options:
        field = member(evaluator, option, term.test)
        tag = _constant(evaluator.content(field))
        is_comparable = any(type(tag) is type(it) for it in wanted)
        if not is_comparable or (tag in wanted) == term.holds:
            kept.append(option)
    return either(kept)


def _constant(value: Value) -> Value:
    """A string, or an enum's member as a value or as a type."""
    value = value.type if isinstance(value, Instance) else value
    if isinstance(value, Text):
        return value if all(isinstance(piece, str) for piece in value.pieces) else None
    return value if isinstance(value, Defined) and "." in value.key else None
