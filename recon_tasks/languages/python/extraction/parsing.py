"""Parsing, past the grammar's gaps and the user's errors. Internal.

Where the grammar refuses valid Python, the text is changed to something that it takes. Every
change keeps each byte's offset, so names and lines are still read from the original.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from recon_tasks.languages.python.extraction.repair import STATEMENT, TOKEN, repair
from recon_tasks.languages.python.extraction.syntax import PARSER
from recon_tasks.languages.python.extraction.text import Text

MAX_PROBLEMS = 5

_LAZY = re.compile(rb"^([ \t]*)lazy([ \t]+)(import|from)(?=[ \t.])", re.MULTILINE)
_GENERIC = re.compile(rb"\b(?:def|class|type)[ \t]+[\w\x80-\xff]+[ \t]*\[")


def parse(content: bytes) -> tuple[Text, Node, list[tuple[int, str]]]:
    """The text that was read, its tree, and the syntax errors that are the user's."""
    root = _tree(content)
    if not root.has_error:
        return Text(content), root, []
    content, lines = repair(content, lambda statement: not _tree(statement).has_error)
    text, root = Text(content), _tree(content) if lines else root
    lines = sorted({*lines, *(bisect_right(text.starts, offset) for offset in _errors(root))})
    return text, root, [(line, "syntax error") for line in lines[:MAX_PROBLEMS]]


def _tree(content: bytes) -> Node:
    root = PARSER.parse(content).root_node
    if root.has_error and (bridged := _bridge_gaps(content)) != content:
        return PARSER.parse(bridged).root_node
    return root


def _bridge_gaps(content: bytes) -> bytes:
    """Join the lines inside brackets, and blank out `lazy` and type parameters' defaults."""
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


def _errors(root: Node) -> Iterator[int]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        inner = [child for child in node.children if child.has_error]
        if inner:
            waiting += inner
        elif node.has_error:
            yield node.start_byte
