"""Bytes to a syntax tree, around the gaps of the grammars. Internal."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import Grammar, errors

_COMMENTS = rb"(?:\s*+(?://[^\n]*|/\*(?s:.*?)\*/))*+"
_END_OF_TYPES = rb"(>)`"

# Valid code that the grammars refuse. The first group of a match is overwritten byte for byte, and
# only for the parser: positions hold, and names are still read from the real text.
_GAPS = (
    (rb"\bexport\s+(type)\s*\*", b" "),
    (rb"\bimport\s+(defer)\s*\*", b" "),
    (rb"""['"][ \t]*((?:with|assert)[ \t]*\{[^{}\n]*\})""", b" "),
    (rb"(?:[<,]|\n)[ \t]*(?:/\*[^\n*]*\*[^\n/]*/[ \t]*)?(in +out|in|out) +[A-Z_]", b" "),
    (rb"""\btypeof\s+(import\(['"][^'"\n]*['"]\))""", b"_"),
    (rb"""\b(import\(['"][^'"\n]*['"]\))\.(?!then\b|catch\b|finally\b)""", b"_"),
    (rb"\b(abstract|accessor|in|instanceof|any|boolean|number|object|string|symbol)\??:", b"_"),
    (rb"\((any|boolean|number|object|string|symbol)\)\s*=>", b"_"),
    (rb"\b(accessor|override)[ \t]+[\w#]", b" "),
    (rb"\b(using|unique)\b(?![ \t]+\w)", b"_"),
    (rb"\bfor\s*(?:await\s*)?\((?:await )?(using) ", b"const"),
    (rb"\n[ \t]+(global)\s*\{", b" "),
    (rb"""(?<=[\w>\])}"'])(?<!=>)""" + _COMMENTS + rb"\s*\n[ \t]*([ \t])<[\w\n]", b";"),
    (rb"(\\[^\n])", b"_"),  # in a template literal type
    (_END_OF_TYPES, b" "),  # the type arguments of a tagged template, back to their `<`
    (rb"\n[ \t]*(in|instanceof)[_$\d]", b"_"),  # after a member without a semicolon
    # A signature without a name is named `function`, which nothing else can be.
    (rb"\b(export default function)\s*[<(]", b"function       ________"),
    (rb"\w(<[^;=\n]{1,400}>)\?\.\(", b" "),
    (rb"[}\]](\?):", b" "),  # an optional pattern in a function type
    (rb"\bkeyof (readonly) ", b" "),
    (rb"""\s(class|in|for|default)=["'{]""", b"_"),  # JSX attributes
    (rb"\bas (class|function|new|delete|catch|void|enum|null|import|in)\s*[,}]", b"_"),
    (rb"(?<!&)(&(?![&=])|&&(?=[^{}()\n]*</))", b"_"),  # in JSX text
)
_ESCAPED_BACKTICK = re.compile(rb"\\[\\`]")
_REACH = 4000  # how far from the errors, in bytes, a gap may start or end
_ANGLE = re.compile(rb"<|(?<!=)>")
_AFTER_TAG = re.compile(rb"[\w)]<")


def parse(content: bytes, dialect: str) -> Node:
    root = _parse(content, dialect)
    if dialect == "js" and root.has_error:  # it may hold Flow's type annotations
        return min(root, _parse(content, "tsx"), key=_damage)
    return root


@cache
def _grammar(dialect: str) -> Grammar:
    if dialect == "js":
        import tree_sitter_javascript

        return Grammar(tree_sitter_javascript.language())
    import tree_sitter_typescript as grammars

    return Grammar(grammars.language_tsx() if dialect == "tsx" else grammars.language_typescript())


def _parse(content: bytes, dialect: str) -> Node:
    """Parse, masking a gap near an error wherever that leaves less of the file unread."""
    grammar = _grammar(dialect)
    root = grammar.parse(content)
    if root.has_error and b"\\`" in content:
        # In a type, it turns code into text and so hides other gaps. Masking it can look like harm.
        content = _ESCAPED_BACKTICK.sub(b"__", content)
        root = grammar.parse(content)
    starts, ends = _surroundings(root, content)
    untried = len(_GAPS)
    for pattern, filler in _GAPS * 2:  # closing one gap may bring another to light
        if not (starts and untried):
            break
        untried -= 1
        reach = max(starts[0] - _REACH, 0), ends[-1] + _REACH
        if not (matches := list(re.compile(pattern).finditer(content, *reach))):
            continue
        masked = bytearray(content)
        opening = dict(_type_arguments(content)) if pattern == _END_OF_TYPES else {}
        for match in matches:
            start, end = match.span(1)
            if pattern == _END_OF_TYPES:
                start = opening.get(start, end)
            near = bisect_right(starts, match.end()) - 1
            if near >= 0 and min(start, match.start()) <= ends[near]:
                masked[start:end] = (filler * (end - start))[: end - start]
        if masked != content:
            other = grammar.parse(bytes(masked))
            if _damage(other) < _damage(root):
                root, content, untried = other, bytes(masked), len(_GAPS)
                starts, ends = _surroundings(root, content)
    return root


def _type_arguments(content: bytes) -> Iterator[tuple[int, int]]:
    """The offset of the `>` in each tag<T>`…`, and that of its `<`."""
    waiting: list[int] = []
    for sign in _ANGLE.finditer(content):
        if sign[0] == b"<":
            waiting.append(sign.start())
        elif waiting:
            start = waiting.pop()
            if content.startswith(b"`", sign.end()) and _AFTER_TAG.match(content, start - 1):
                yield sign.start(), start


def _surroundings(root: Node, content: bytes) -> tuple[list[int], list[int]]:
    """Where the runs of lines that hold errors start and end."""
    starts: list[int] = []
    ends: list[int] = []
    for error in errors(root):
        if not ends or error.end_byte > ends[-1]:
            starts.append(content.rfind(b"\n", 0, error.start_byte) + 1)
            end = content.find(b"\n", error.end_byte)
            ends.append(len(content) if end < 0 else end + 1)
    return starts, ends


def _damage(root: Node) -> tuple[int, int]:
    """How many bytes are in errors. Where an error spans the file, those inside it still count."""
    found = list(errors(root))
    inner = sum(child.has_error for error in found for child in error.children)
    return sum(error.end_byte - error.start_byte + 1 for error in found), inner
