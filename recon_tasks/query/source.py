"""The text of sources, and which definition each line belongs to. Internal."""

import io
import os
from collections.abc import Sequence

from recon_tasks.model import Node
from recon_tasks.sources.freshness import read_source

_LARGEST = 1 << 30  # the build has applied the project's own limit
_DECORATOR_LINES = 200


def source_lines(root: str, path: str) -> list[str]:
    """A source's lines as its language counts them; no lines if it is gone or behind a link."""
    whole = os.path.normpath(os.path.join(root, path))
    if os.path.realpath(whole) != whole:
        return []
    return split_lines(read_source(whole, _LARGEST).content)


def split_lines(content: bytes) -> list[str]:
    text = _decode(content).replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n") if text else []


def _decode(content: bytes) -> str:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        from tokenize import detect_encoding

        try:
            return content.decode(detect_encoding(io.BytesIO(content).readline)[0], "replace")
        except (SyntaxError, LookupError, UnicodeError):
            return content.decode("utf-8-sig", "replace")


def first_line(node: Node, lines: Sequence[str]) -> int:
    """Where a definition's text starts: a node's own line is below its decorators."""
    first = node.line or 1
    left = len((node.details or {}).get("decorators", ()))
    if not left or first > len(lines):
        return first
    margin = _margin(lines[first - 1])
    for number in range(first - 1, max(0, first - _DECORATOR_LINES), -1):
        text = lines[number - 1].strip()
        if not text or _margin(lines[number - 1]) > margin or text[0] in ")]}#/*":
            continue
        if not (left and text[0] == "@"):
            break
        first, left = number, left - 1
    return first


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def owners(nodes: Sequence[Node], lines: Sequence[str]) -> dict[int, Node]:
    """The innermost definition or section around each line of a file that is inside one."""
    spans = [
        (first_line(node, lines), node.end_line or node.line, node)
        for node in nodes
        if node.line and node.id != node.file
    ]
    # Wide spans first, so that narrow ones overwrite them. An endpoint yields to its handler.
    spans.sort(key=lambda span: (span[2].kind != "endpoint", span[0] - span[1]))
    return {line: node for first, last, node in spans for line in range(first, last + 1)}
