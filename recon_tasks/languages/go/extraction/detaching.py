"""Turns a term of the body into one that another file can read. Internal."""

from collections.abc import Sequence

from msgspec.structs import astuple

from recon_tasks.languages.go.terms import (
    Assigned,
    Call,
    Closure,
    Composite,
    Imported,
    Name,
    Parameter,
    Slot,
    Term,
    Text,
    Variable,
)

MAX_TERMS = 100


def detached(term: Term, slots: Sequence[Term], *, with_texts: bool) -> Term:
    """A term without slots or lines. Without texts, it changes only when its type may."""
    left = MAX_TERMS

    def copy(term: Term) -> Term:
        nonlocal left
        left -= 1
        match term:
            case None | Name() | Imported():
                return term
            case _ if left < 0:
                return None
            case Slot(index):
                return copy(slots[index])
            case Text():
                return term if with_texts else Text("")
            case Call(callee, arguments):
                return Call(copy(callee), tuple(map(copy, arguments)))
            case Composite(type_):
                return Composite(copy(type_), (), ())
            case Closure(type_) | Parameter(type_):
                return Variable(copy(type_), None)
            case Assigned():
                return None
        return type(term)(*map(part, astuple(term)))  # type: ignore[arg-type]

    def part(field: Term | str | int | tuple[Term, ...]) -> object:
        if isinstance(field, tuple):
            return tuple(map(part, field))
        return field if isinstance(field, str | int) else copy(field)

    return copy(term)
