"""What the runtime's functions and a string's methods make of an address. Internal."""

from collections.abc import Sequence

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.routing.addresses import ANYTHING, CONFIGURED, ORIGIN
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.linking.outcomes import (
    OPEN_PATH,
    Hole,
    Outcome,
    is_whole,
    text_in,
)

KEEP_TEXT = ("String", "encodeURI", "unref", "toValue")
"""Functions that give their argument, as far as an address can tell."""

FUNCTIONS = ("URL", "encodeURIComponent", "useRuntimeConfig", "Object.freeze", *KEEP_TEXT)

_KEEP_RECEIVER = ("toString", "trim", "valueOf")


def function_result(name: str, first: Outcome, second: Outcome) -> Outcome:
    """What one of FUNCTIONS gives."""
    if name == "URL":
        return _resolved(text_in(first), "" if second == f.NOTHING else text_in(second))
    if name == "encodeURIComponent":
        return first if isinstance(first, str) and first.isalnum() else Hole(UNKNOWN)
    return Hole(CONFIGURED) if name == "useRuntimeConfig" else first


def method_result(text: str, name: str, arguments: Sequence[Outcome]) -> Outcome:
    if name in _KEEP_RECEIVER:
        return text
    if name in ("toUpperCase", "toLowerCase"):
        return text.upper() if name == "toUpperCase" else text.lower()
    if name in ("includes", "startsWith") and arguments and is_whole(arguments[0]):
        sought = text_in(arguments[0])
        is_there = sought in text if name == "includes" else text.startswith(sought)
        unknown = text if name == "includes" else text[: len(sought) + len(ANYTHING)]
        is_open = any(hole in unknown for hole in (ANYTHING, CONFIGURED, OPEN_PATH))
        return f.Constant(is_there) if is_there or not is_open else None
    if name == "concat":
        return text + "".join(map(text_in, arguments))
    if name in ("replace", "replaceAll") and len(arguments) == 2:
        old, new = arguments
        if isinstance(old, str) and is_whole(old):
            return text.replace(old, text_in(new), 1 if name == "replace" else -1)
        if isinstance(old, f.Affix) and isinstance(new, str):
            rest = text.removeprefix(old.text) if old.at_start else text.removesuffix(old.text)
            return text if rest == text else new + rest if old.at_start else rest + new
    return None


def _resolved(address: str, base: str) -> str:
    """What `new URL(address, base)` is."""
    if not base or ORIGIN.match(address):
        return address
    origin = ORIGIN.match(base)
    if address.startswith(("/", OPEN_PATH)):
        return (origin[0] if origin else "" if base.startswith("/") else base) + address
    return base + address if base.endswith("/") else ANYTHING
