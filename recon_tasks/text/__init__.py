"""Answers and reports as lines of text, for the terminal, doit and MCP alike. Internal.

It asks nothing and knows no flag parser. There is no colour, so a pipe gets what a terminal does.
"""

import re

_CONTROLS = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """One line with no control letters, so that a name can't steer the terminal."""
    return text if text.isprintable() else re.sub(_CONTROLS, _escaped, text)


def _escaped(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
