"""The text of sources, and which definition each line belongs to. Internal."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from recon_tasks.knowledge.conventions import conventions_of
from recon_tasks.model import Node
from recon_tasks.paths import on_disk
from recon_tasks.sources.freshness import read_source

_LARGEST = 1 << 30  # the build has applied the project's own limit
_DECORATOR_LINES = 200


class Passage(NamedTuple):
    """Whole lines of a source."""

    line: int
    end_line: int
    text: str


class _Span(NamedTuple):
    first: int
    last: int
    node: Node


def source_lines(root: str, path: str) -> list[str]:
    """A source's lines as its language counts them; no lines if it is gone or behind a link."""
    return split_lines(path, dict(read_sources(root, [path]))[path])


def read_sources(root: str, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each path with its content, in any order."""
    for path in paths:
        whole = os.path.normpath(on_disk(root, path))
        is_real = os.path.realpath(whole) == whole
        yield path, read_source(whole, _LARGEST).content if is_real else b""


def split_lines(path: str, content: bytes) -> list[str]:
    text = _decode(path, content).replace("\r\n", "\n").replace("\r", "\n")
    text = conventions_of(path).readable(path, text)
    return text.removesuffix("\n").split("\n") if text else []


def _decode(path: str, content: bytes) -> str:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        encoding = conventions_of(path).declared_encoding(content)
        try:
            return content.decode(encoding or "utf-8-sig", "replace")
        except (LookupError, UnicodeError):
            return content.decode("utf-8-sig", "replace")


def passages(node: Node, nodes: Sequence[Node], lines: Sequence[str]) -> list[Passage]:
    """The source of `node`, given all nodes and lines of its file."""
    spans = sorted(span[:2] for span in _spans(nodes, lines)[0] if span.node.id == node.id)
    return [Passage(a, b, "\n".join(lines[a - 1 : b])) for a, b in spans if a <= len(lines)]


def owners(nodes: Sequence[Node], lines: Sequence[str]) -> dict[int, Node]:
    """The innermost definition or section around each line of a file that is inside one."""
    return _spans(nodes, lines)[1]


def _spans(nodes: Sequence[Node], lines: Sequence[str]) -> tuple[list[_Span], dict[int, Node]]:
    spans = [
        _Span(_first_line(node.line, node, lines), node.end_line or node.line, node)
        for node in nodes
        if node.line and node.id != node.file
    ]
    # Wide spans first, so that narrow ones overwrite them. An endpoint yields to its handler.
    spans.sort(key=lambda span: (span.node.kind != "endpoint", span.first - span.last))
    owned = {line: node for first, last, node in spans for line in range(first, last + 1)}
    spans += _repeats(nodes, lines, owned)
    return spans, owned


def _repeats(
    nodes: Sequence[Node], lines: Sequence[str], owned: dict[int, Node]
) -> Iterator[_Span]:
    """Setters, overloads and conditional definitions, which share the node of the first."""
    if not (pattern := nodes and conventions_of(nodes[0].id).definition):
        return
    definition = re.compile(pattern)
    known = {(node.parent, node.name): node for node in nodes if node.kind != "endpoint"}
    for number, text in enumerate(lines, 1):
        if not (found := definition.match(text)):
            continue
        around = owned[number].id if number in owned else nodes[0].file
        node = known.get((around, found[1]))
        if node and node.line != number and node.kind != "section":
            span = _Span(_first_line(number, None, lines), _last_line(number, lines), node)
            owned.update(dict.fromkeys(range(span.first, span.last + 1), node))
            yield span


def _first_line(first: int, node: Node | None, lines: Sequence[str]) -> int:
    """Where a definition's text starts: a node's own line is below its decorators."""
    if first <= len(lines) and node and (preamble := conventions_of(node.id).preamble):
        while first > 1 and f"{lines[first - 2].strip()} ".startswith(preamble):
            first -= 1
        return first
    if first > len(lines) or (node and node.kind not in ("class", "function", "method")):
        return first
    margin, inside = _margin(lines[first - 1]), False
    for number in range(first - 1, max(0, first - _DECORATOR_LINES), -1):
        text, indent = lines[number - 1].strip(), _margin(lines[number - 1])
        if indent == margin and text.startswith("@"):
            first, inside = number, False
        elif text.startswith((")", "]", "}")) or (text.endswith(")") and indent > margin):
            inside = True  # perhaps the end of a decorator's arguments
        elif not text.startswith("#") and not (inside and (indent > margin or not text)):
            break
    return first


def _last_line(first: int, lines: Sequence[str]) -> int:
    last, margin = first, _margin(lines[first - 1])
    for number in range(first + 1, len(lines) + 1):
        if text := lines[number - 1].strip():
            if _margin(lines[number - 1]) <= margin and text[0] not in ")]}":
                break
            last = number
    return last


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())
