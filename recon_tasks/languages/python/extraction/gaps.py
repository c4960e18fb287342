"""Valid Python that the grammar refuses, changed to something that it takes. Internal.

Every change keeps each byte's offset, so names and lines are still read from the original.
"""

import re

from recon_tasks.languages.python.extraction.repair import STATEMENT, TOKEN

_LAZY = re.compile(rb"^([ \t]*)lazy([ \t]+)(import|from)(?=[ \t.])", re.MULTILINE)
_GENERIC = re.compile(rb"\b(?:def|class|type)[ \t]+[\w\x80-\xff]+[ \t]*\[")
# Outside a display or a call, the grammar takes a star only before a name.
_STAR = re.compile(rb"""((?:[,=\[]|\b(?:return|yield|in)\b)\s*)\*(?=[ \t]*(?:[-(\[{"']|await\b))""")


def bridge_gaps(content: bytes) -> bytes:
    """Join the lines inside brackets, and blank out `lazy` and type parameters' defaults.

    A star before anything but a name becomes `~`, which `Literals.unary` reads as a star again.
    """
    content = _STAR.sub(rb"\1~", content)
    content = _LAZY.sub(lambda m: m[1] + m[3] + b"    " + m[2], content)
    generics = {match.end() - 1 for match in _GENERIC.finditer(content)}
    changed = bytearray(content)
    opened: list[int] = []
    blanks: list[tuple[int, int]] = []  # applied only if the outermost bracket closes
    default = 0
    for match in TOKEN.finditer(content):
        start, first = match.start(), match[0][:1]
        if first in b"([{":
            opened.append(start)
        elif not opened:
            continue
        elif first == b"\n" and STATEMENT.match(content, start + 1):
            opened, blanks, default = [], [], 0
        elif first in b"#\n\\":
            blanks.append(match.span())
        elif first == b"=":
            if opened[0] in generics and len(opened) == 1:
                default = default or start
        elif first in b",)]}":
            if default and len(opened) == 1:
                blanks.append((default, start))
                default = 0
            if first != b",":
                opened.pop()
                while blanks and not opened:
                    start, end = blanks.pop()
                    changed[start:end] = b" " * (end - start)
    return bytes(changed)
