"""Which values may be URLs, and are therefore declared in full. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction.writer import MAX_DEPTH
from recon_tasks.languages.python.facts import (
    Attribute,
    Binary,
    Call,
    Format,
    Literal,
    Term,
)

_WORDS = frozenset(
    word + ending for word in ("url", "uri", "endpoint", "address", "host") for ending in ("", "s")
)


def is_path(slot: Term, table: list[Term]) -> bool:
    """Whether it is a text that starts with a slash, or a call of Django's `reverse`."""
    for _ in range(MAX_DEPTH):
        match table[slot] if type(slot) is int else None:
            case Literal("str", str(text)):
                return text.startswith("/")
            case str(name) | facts.Import(_, name):
                return name in ("reverse", "reverse_lazy")
            case Format((slot, *_)) | Binary("+" | "%", slot) | Call(slot):
                continue
            case Attribute(slot, "format"):
                continue
        break
    return False


def may_be_address(name: str, returned: Sequence[int], table: list[Term]) -> bool:
    """By the function's name, or because it joins a string that has a slash."""
    term = table[returned[-1]]
    pieces: Sequence[Term] = returned[-1:] if type(term) is Literal else ()
    if type(term) is Format:
        pieces = term.pieces
    elif type(term) is Binary and term.operator == "+":
        inner = table[term.left] if type(term.left) is int else None
        pieces = term.left, term.right, inner.right if type(inner) is Binary else None
    for slot in pieces:
        piece = table[slot] if type(slot) is int else None
        if type(piece) is Literal and type(piece.value) is str and "/" in piece.value:
            return True
    return not _WORDS.isdisjoint(name.lower().split("_"))
