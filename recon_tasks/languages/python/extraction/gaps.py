"""Valid Python that the grammar refuses, changed to something that it takes. Internal.

Every change keeps each byte's offset, so names and lines are still read from the original.
"""

import re

from recon_tasks.languages.python.extraction.repair import STATEMENT, TOKEN

_LAZY = re.compile(rb"^([ \t]*)lazy([ \t]+)(import|from)(?=[ \t.])", re.MULTILINE)
_GENERIC = re.compile(rb"\b(?:def|class|type)[ \t]+[\w\x80-\xff]+[ \t]*\[")
# Outside a display or a call, the grammar takes a star only before a name.
_NO_NAME = rb"""\*(?=[ \t]*(?:[-(\[{"']|await\b))"""
_STAR = re.compile(rb"((?:[,=\[;:]|\b(?:return|yield|in)\b)\s*)" + _NO_NAME)
_FIRST_STAR = re.compile(rb"(?<!\\\n)^([ \t]*)" + _NO_NAME, re.MULTILINE)
_TARGETS = re.compile(
    rb"^[\w \t.,*()\[\]]++(?==(?!=))|(?<=\bfor)[ \t][\w \t.,*()\[\]]{1,200}?(?=\bin\b)",
    re.MULTILINE,
)
_STARRED_TARGETS = re.compile(rb"((?:^|[,(\[])[ \t]*)\*(?=[(\[])")
# In `f"{title:=^30}"` the grammar sees the operator `:=`.
_FILL = re.compile(rb":=(?=[<>^=]|[-+#\d,_.]++[a-zA-Z%]?\})")


def bridge_gaps(content: bytes) -> bytes:
    """Join the lines inside brackets, and blank out `lazy` and type parameters' defaults.

    A star before anything but a name becomes `~`, which `Literals.unary` reads as a star again.
    One before targets in brackets is blanked, and `Bindings` finds it in the original.
    """
    content = _FILL.sub(b": ", _TARGETS.sub(_without_stars, content))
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
            # A comment that is indented less would end the block between decorator and method.
            if first == b"#" and not content[content.rfind(b"\n", 0, start) + 1 : start].strip():
                changed[start : match.end()] = b" " * len(match[0])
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
    return _FIRST_STAR.sub(rb"\1~", bytes(changed))  # a line now starts only a statement


def _without_stars(targets: re.Match[bytes]) -> bytes:
    text = targets[0]
    is_whole = text.count(b"(") == text.count(b")") and text.count(b"[") == text.count(b"]")
    return _STARRED_TARGETS.sub(rb"\1 ", text) if is_whole else text
