"""Builds terms in their simplest form, and bounds their size. Internal."""

from typing import Any

from recon_tasks.languages.typescript.facts import NAMES, Op, Term

# These keep the facts linear in the size of the file. What lies beyond them stays unresolved.
MAX_DEPTH = 32
MAX_WIDTH = 64
MAX_TEXT = 200
MAX_ARGUMENTS = 12

EMPTY = ("null", "undefined", "void", "never")
PROMISE = (Op.GLOBAL, "Promise")
ARRAY = (Op.GLOBAL, "Array")


def member(term: Term, name: str) -> Term:
    return term and (Op.MEMBER, term, name)


def loaded(term: Any) -> Term:
    """The module, if `term` is the promise of one."""
    is_promise = term and term[:2] == (Op.INSTANCE, PROMISE) and len(term[2]) == 1
    return term[2][0] if is_promise and term[2][0] and term[2][0][::2] == (Op.IMPORT, "") else None


def is_name(term: Term) -> bool:
    return term is not None and term[0] in NAMES


def either(options: list[Term]) -> Term:
    flat: dict[Term, None] = {}
    for option in options:
        if option is None:
            return None
        flat.update(dict.fromkeys(option[1] if option[0] == Op.EITHER else (option,)))
    if len(flat) == 1:
        return next(iter(flat))
    return (Op.EITHER, tuple(flat)) if 0 < len(flat) <= MAX_WIDTH else None


def joined(pieces: list[Any]) -> Term:
    """Only text that could be part of a URL is kept: other values are not the graph's business."""
    flat: list[Any] = []
    for piece in pieces:
        is_text = isinstance(piece, tuple) and piece[0] == Op.TEXT
        flat += piece[1] if is_text else [piece]
    if len(flat) > MAX_WIDTH or any(isinstance(piece, str) and " " in piece for piece in flat):
        return None
    return (Op.TEXT, tuple(flat)) if any(flat) or not flat else None
