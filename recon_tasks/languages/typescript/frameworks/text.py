"""A value as the text of a path or an address. Internal."""

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.typescript.linking.targets import environment_variable
from recon_tasks.languages.typescript.linking.values import Either, Global, Text, Value

CONFIGURED = "\0"
"""Stands for a part that comes from the environment."""

_MAX_LENGTH = 2000


def text_of(value: Value) -> str:
    """The text, with UNKNOWN for each computed part."""
    return address_of(value).replace(CONFIGURED, UNKNOWN)


def address_of(value: Value) -> str:
    """Like `text_of`, but it marks what the environment supplies, unless that has a default."""
    text = ""
    waiting: list[str | Value] = [value]
    for _ in range(_MAX_LENGTH):
        if not waiting:
            return text
        piece = waiting.pop()
        if isinstance(piece, str):
            text += piece
        elif isinstance(piece, Text):
            waiting += reversed(piece.pieces)
        elif isinstance(piece, Either):
            written = [it for it in piece.options if not environment_variable(it)]
            if len(written) == 1:
                waiting += written
            elif not written:
                text += CONFIGURED
            else:
                text += "?" if all(map(_is_query, written)) else UNKNOWN
        elif piece != Global("location.origin"):
            text += CONFIGURED if environment_variable(piece) else UNKNOWN
    return UNKNOWN


def _is_query(value: Value) -> bool:
    """Whether text adds nothing to a path, like both halves of `q ? "?q=" + q : ""`."""
    return isinstance(value, Text) and all(
        isinstance(first, str) and first.startswith("?") for first in value.pieces[:1]
    )
