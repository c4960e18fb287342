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

_THEN = ("then", "catch", "finally")


def loaded(term: Term) -> Term:
    """The module, if `term` is the promise of one."""
    if type(term) is terms.Typed and term.name == PROMISE:
        match term.arguments:
            case [terms.Imported(name="") as module]:
                return module
    return None


def member(owner: Form, name: str) -> Term:
    if type(owner) is terms.Typed and name not in _THEN:  # a type: `import("./a").B`
        owner = loaded(owner) or owner
    return terms.Member(owner, name) if name else None


def either(options: Iterable[Term]) -> Term:
    flat: dict[Form, None] = {}
    for option in options:
        if option is None:
            return None
        if type(option) is terms.OneOf:
            flat.update(dict.fromkeys(option.options))
        else:
            flat[option] = None
    if len(flat) == 1:
        return next(iter(flat))
    return terms.OneOf(tuple(flat)) if 0 < len(flat) <= MAX_WIDTH else None


def joined(pieces: list[str | Term]) -> Term:
    """Only text that could be part of a URL is kept: other values are not the graph's business."""
    flat: list[str | Term] = []
    for piece in pieces:
        flat += piece.pieces if type(piece) is terms.Template else [piece]
    if len(flat) > MAX_WIDTH or any(isinstance(piece, str) and " " in piece for piece in flat):
        return None
    return terms.Template(tuple(flat)) if any(flat) or not flat else None
