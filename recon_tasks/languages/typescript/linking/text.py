"""A value as the text of a path or an address. Internal."""

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.routing.addresses import CONFIGURED, ORIGIN, THIS_MACHINE
from recon_tasks.languages.typescript.linking.targets import environment_variable
from recon_tasks.languages.typescript.linking.values import Either, Global, Known, Text, Value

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
            waiting.append(_chosen([it for it in piece.options if not environment_variable(it)]))
        elif piece != Global("location.origin"):
            text += CONFIGURED if environment_variable(piece) else UNKNOWN
    return UNKNOWN


def _chosen(options: list[Known]) -> str | Value:
    """What stands for several options, where the choice makes no difference to the path."""
    if len(options) < 2:
        return options[0] if options else CONFIGURED
    texts = [it.pieces for it in options if isinstance(it, Text)]
    if len(texts) < len(options):
        return None
    if all(isinstance(first, str) and first.startswith("?") for it in texts for first in it[:1]):
        return "?"  # as in `q ? "?q=" + q : ""`
    # One path on several hosts, such as a deployed one and this machine.
    plain = [it[0] for it in texts if len(it) == 1 and isinstance(it[0], str)]
    origins = [ORIGIN.match(text) for text in plain]
    paths = {
        text[origin.end() if origin else 0 :] for text, origin in zip(plain, origins, strict=True)
    }
    is_own = any(origin is None or THIS_MACHINE.fullmatch(origin[1]) for origin in origins)
    return paths.pop() if len(plain) == len(texts) and len(paths) == 1 and is_own else None
