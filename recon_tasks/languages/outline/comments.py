"""The comments that describe a file and its definitions. Internal."""

import re
from collections.abc import Iterable, Sequence
from textwrap import dedent
from typing import NamedTuple

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import SourceText

_OPENING = re.compile(r"^[ \t]*(?://[/!]*|#+)", re.MULTILINE)
_STARS = re.compile(r"^[ \t]*\*+(?!\S)", re.MULTILINE)
_RULE = re.compile(r"^[ \t]*[-=*#~_]{4,}[ \t]*$", re.MULTILINE)
_XML_BLOCK = re.compile(r"</?(?:summary|remarks|para)>[ \t]*\n?")
_XML_NAME = re.compile(r'<(?:see|paramref|typeparamref) \w+="([^"]*)" ?/>')
_FOR_TOOLS = re.compile(
    r"#!|\W*(?:frozen_string_literal:|(?:en)?coding:|typed:|rubocop:|shellcheck |NOLINT|vim:)"
)
_LEGAL = re.compile(r"copyright|licen[sc]e|SPDX", re.IGNORECASE)


class _Above(NamedTuple):
    line: int
    text: str | None  # None for an attribute


class Comments:
    """Those that have their lines to themselves, and the attributes that may follow them."""

    def __init__(
        self, source: SourceText, comments: Iterable[Node], attributes: Iterable[Node]
    ) -> None:
        self._ending: dict[int, _Above] = {}  # by last line
        for node in attributes:
            self._ending[source.end_line(node)] = _Above(source.line(node), None)
        for node in comments:
            line, last = source.line(node), source.end_line(node)
            if not source.letters[source.starts[line - 1] : node.start_byte].strip():
                self._ending[last] = _Above(line, source.of(node).rstrip())

    def take(self, line: int) -> str:
        """The comment that ends right above a line. It then describes nothing else."""
        texts = []
        while (above := self._ending.get(line - 1)) and not (above.text or "").startswith("//!"):
            del self._ending[line - 1]
            line = above.line
            if above.text is not None:
                texts.append(above.text)
                if above.text.startswith("/*"):
                    break
        return _prose(texts[::-1])

    def of_file(self, lines: Sequence[str]) -> str:
        """The first comment before any code that is no licence and was not taken."""
        starting = {it.line: (last, it.text) for last, it in self._ending.items() if it.text}
        line, texts = 1, list[str]()
        while True:
            if line in starting:
                line, text = starting[line]
                texts.append(text or "")
            elif (prose := _prose(texts)) and not _LEGAL.search(prose):
                return prose
            elif line > len(lines) or lines[line - 1].strip() not in ("", "<?php"):
                return ""
            else:
                texts = []
            line += 1


def _prose(comments: Iterable[str]) -> str:
    text = "\n".join(_without_marks(it) for it in comments if not _FOR_TOOLS.match(it))
    if "<" in text:
        text = _XML_NAME.sub(r"\1", _XML_BLOCK.sub("", text.replace("</summary>", "\n\n")))
    return re.sub(r"\n\s*\n", "\n\n", dedent(_RULE.sub("", text))).strip()


def _without_marks(comment: str) -> str:
    if comment.startswith("/*"):
        return _STARS.sub("", comment[2:].removesuffix("*/").lstrip("*!").rstrip("* \t"))
    return _OPENING.sub("", comment)
