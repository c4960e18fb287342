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
    return term and _Copier(slots, with_texts).copy(term)


class _Copier:
    def __init__(self, slots: Sequence[Term], with_texts: bool) -> None:
        self._slots, self._with_texts = slots, with_texts
        self._left = MAX_TERMS

    def copy(self, term: Term) -> Term:
        self._left -= 1
        match term:
            case None | Name() | Imported():
                return term
            case _ if self._left < 0:
                return None
            case Slot(index):
                return self.copy(self._slots[index])
            case Text():
                return term if self._with_texts else Text("")
            case Call(callee, arguments):
                return Call(self.copy(callee), tuple(map(self.copy, arguments)))
            case Composite(type_):
                return Composite(self.copy(type_), (), ())
            case Closure(type_) | Parameter(type_):
                return Variable(self.copy(type_), None)
            case Assigned():
                return None
        return type(term)(*map(self._field, astuple(term)))  # type: ignore[arg-type]

    def _field(self, field: Term | str | int | tuple[Term, ...]) -> object:
        if isinstance(field, tuple):
            return tuple(map(self._field, field))
        return field if isinstance(field, str | int) else self.copy(field)
