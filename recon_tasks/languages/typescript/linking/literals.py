"""Reads the literal options that frameworks are given. Internal."""

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.typescript.linking.evaluation import Evaluation
from recon_tasks.languages.typescript.linking.members import member
from recon_tasks.languages.typescript.linking.text import text_of
from recon_tasks.languages.typescript.linking.values import ABSENT, Context, Row, Value
from recon_tasks.languages.typescript.terms import Term


def argument(
    evaluator: Evaluation, arguments: tuple[Term, ...], position: int, at: Context
) -> Value:
    """An argument's value, or ABSENT if the call has too few."""
    return evaluator.value(arguments[position], at) if position < len(arguments) else ABSENT


def option(evaluator: Evaluation, options: Value, name: str) -> Value:
    """An entry's value, or ABSENT if the object is known not to have it."""
    return evaluator.content(member(evaluator, options, name))


def listed(value: Value) -> tuple[Value, ...]:
    """The items of what may be an array, one item or left out."""
    return value.items if isinstance(value, Row) else () if value is ABSENT else (value,)


def texts(value: Value) -> list[str]:
    """The same as texts, with UNKNOWN for what is computed."""
    return [UNKNOWN if item is None else text_of(item) for item in listed(value)]
