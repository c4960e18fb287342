"""Mending the statements that hold syntax errors, so that the rest of a file is read. Internal.

The parser's own recovery can swallow every definition after an unclosed bracket. Here each logical
line is judged alone, and one that is wrong is completed or replaced. Line numbers are kept.
"""

import re
from collections.abc import Callable

MAX_UNCLOSED = 20
"""The search for a closing bracket may read the whole file, so it is allowed to fail this often."""

TOKEN = re.compile(
    rb"#[^\n]*"
    rb'|"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    rb"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    rb'|"(?:[^"\\\n]++|\\.)*+"'
    rb"|'(?:[^'\\\n]++|\\.)*+'"
    rb"|\\\n|[][(){}\n,=]",
    re.DOTALL,
)
STATEMENT = re.compile(rb"[ \t]*(?:def|class|async[ \t]+def|import|return)[ \t]")
"""The start of a line that can't be inside brackets."""

_START = re.compile(rb"(?:[ \t\f]*+(?:#[^\n]*+)?\n)*+([ \t\f]*+)(\w+|@?)")
_DEFINITION = re.compile(rb"((?:async[ \t]+)?def|class)[ \t]+[\w\x80-\xff]+")
_CLOSERS = {b"(": b")", b"[": b"]", b"{": b"}"}
_BLOCKS = frozenset(b"def class async if elif else for while with try except finally".split())
_CONTEXT = {
    **dict.fromkeys((b"elif", b"else"), (b"if x: pass\n", b"")),
    **dict.fromkeys((b"except", b"finally"), (b"try: pass\n", b"")),
    b"try": (b"", b"\nfinally: pass"),
    b"@": (b"", b"\ndef f(): pass"),
}


def repair(content: bytes, parses: Callable[[bytes], bool]) -> tuple[bytes, list[int]]:
    """The mended source, and the lines at which the wrong statements start."""
    pieces: list[bytes] = []
    wrong = []
    position, line, unclosed = 0, 1, 0
    while unclosed < MAX_UNCLOSED and (first := _START.match(content, position)):
        start, word = first.start(2), first[2]
        if start == len(content) or content[start] == ord("#"):
            break
        line += content.count(b"\n", position, start)
        end, code, closers = _statement(content, start, len(content))
        if closers:
            unclosed += 1
            end, code, closers = _statement(content, start, _guess_end(content, first))
        text = content[start:end]
        if closers or not _is_valid(code, word, parses):
            wrong.append(line)
            if text.startswith((b'"""', b"'''")):  # left open, so it ran on to the next docstring
                code = text = text.partition(b"\n")[0]
                end = start + len(text)
            following = _START.match(content, end)
            has_block = following is not None and len(following[1]) > len(first[1])
            mended = _mend(code + closers, word, has_block, parses)
            text = mended + b"\n" * (text.count(b"\n") - mended.count(b"\n"))
        pieces += (content[position:start], text)
        line += text.count(b"\n")
        position = end
    return b"".join([*pieces, content[position:]]), wrong


def _statement(content: bytes, start: int, limit: int) -> tuple[int, bytes, bytes]:
    """A logical line's end, its text without a last comment, and the brackets that it lacks."""
    opened: list[bytes] = []
    end, comment = limit, (0, 0)
    for match in TOKEN.finditer(content, start, limit):
        first = match[0][:1]
        if first in _CLOSERS:
            opened.append(_CLOSERS[first])
        elif first in b")]}":
            del opened[-1:]
        elif first == b"#":
            comment = match.span()
        elif first == b"\n" and (not opened or STATEMENT.match(content, match.end())):
            end = match.start()
            break
    code = content[start : comment[0] if comment[1] == end else end]
    return end, code.rstrip(), b"".join(reversed(opened))


def _guess_end(content: bytes, first: re.Match[bytes]) -> int:
    """Where a statement with an unclosed bracket was meant to end, going by indentation."""
    end = first.start(2)
    while (end := content.find(b"\n", end)) >= 0:
        following = _START.match(content, end + 1)
        assert following is not None
        is_continued = content[max(end - 80, 0) : end].rstrip().endswith((b",", b"(", b"[", b"{"))
        if len(following[1]) <= len(first[1]) or (first[2] in _BLOCKS and not is_continued):
            return end
        end = following.start(2)
    return len(content)


def _is_valid(code: bytes, word: bytes, parses: Callable[[bytes], bool]) -> bool:
    before, after = _CONTEXT.get(word, (b"", b""))
    if code.endswith(b":"):
        code += b"\n case _: pass" if word == b"match" else b" pass"
    if word == b"case" and parses(b"match x:\n " + code + b"\n"):
        return True
    return parses(before + code + after + b"\n")


def _mend(code: bytes, word: bytes, has_block: bool, parses: Callable[[bytes], bool]) -> bytes:
    closers = len(code.rstrip(b")]}"))
    completed = code[:closers].removesuffix(b":") + code[closers:] + b":" * (word in _BLOCKS)
    if _is_valid(completed, word, parses):
        return completed
    if definition := _DEFINITION.match(code):
        return definition[0] + (b":" if definition[1] == b"class" else b"():")
    return b"if ...:" if has_block else b"pass"
