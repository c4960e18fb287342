"""Builds terms in their simplest form, and bounds their size. Internal."""

from collections.abc import Iterable

from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.terms import Form, Term

# These keep the facts linear in the size of the file. What lies beyond them stays unresolved.
MAX_DEPTH = 32
MAX_WIDTH = 64
MAX_TEXT = 200
MAX_ARGUMENTS = 12

EMPTY = ("null", "undefined", "void", "never")
PROMISE = terms.Free("Promise")
ARRAY = terms.Free("Array")


def loaded(term: Term) -> Term:
    """The module, if `term` is the promise of one."""
    match term:
        case terms.Typed(terms.Free("Promise"), [terms.Imported(name="") as module]):
            return module
    return None


def either(options: Iterable[Term]) -> Term:
    flat: dict[Form, None] = {}
    for option in options:
        if option is None:
            return None
        flat.update(dict.fromkeys(option.options if isinstance(option, terms.OneOf) else (option,)))
    if len(flat) == 1:
        return next(iter(flat))
    return terms.OneOf(tuple(flat)) if 0 < len(flat) <= MAX_WIDTH else None


def joined(pieces: list[str | Term]) -> Term:
    """Only text that could be part of a URL is kept: other values are not the graph's business."""
    flat: list[str | Term] = []
    for piece in pieces:
        flat += piece.pieces if isinstance(piece, terms.Template) else [piece]
    if len(flat) > MAX_WIDTH or any(isinstance(piece, str) and " " in piece for piece in flat):
        return None
    return terms.Template(tuple(flat)) if any(flat) or not flat else None
