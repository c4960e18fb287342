"""Go's grammar, and the text of its literals and comments. Internal."""

import re
from collections.abc import Iterator

import tree_sitter_go
from tree_sitter import Node

from recon_tasks.languages.kit.syntax import Grammar, SourceText, errors

GRAMMAR = Grammar(tree_sitter_go.language())
COMMENT = GRAMMAR.kind("comment")

MAX_SIGNATURE = 300

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}
_BUILTIN = re.compile(rb"\b(?:n(?=ew\()|m(?=ake\())")  # its first letter
_BEFORE_NO_TYPE = re.compile(
    _BUILTIN.pattern + rb"(?!\w+\([\s*(]*(?:\[|<-|(?:map|chan|func|struct|interface)\b))"
)
_DIRECTIVE = re.compile(r"//(?:[a-z0-9]+:[a-z0-9]|line |export |extern | ?\+build )")


class Source(SourceText):
    def __init__(self, content: bytes) -> None:
        content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b" ")
        super().__init__(content)
        # The grammar wants a line end after the last declaration.
        parsed = content.replace(b"\f", b" ") + b"\n"
        self.root = GRAMMAR.parse(parsed)
        # The grammar wants a type after `new` and `make`, so it gets them under other names. Go
        # 1.26 lets `new` take a value, and a local function may have either name.
        if self.root.has_error and _BEFORE_NO_TYPE.search(parsed):
            self.root = GRAMMAR.parse(parsed := _BEFORE_NO_TYPE.sub(b"_", parsed))
        if self.root.has_error and (masked := self._masked_at_errors(parsed)) != parsed:
            self.root = GRAMMAR.parse(masked)

    def _masked_at_errors(self, content: bytes) -> bytes:
        """For values that start like a type, as in `new([]int{1})`."""
        lines = content.split(b"\n")
        for row in {self.line(it) - 1 for it in errors(self.root, innermost=True)}:
            lines[row] = _BUILTIN.sub(b"_", lines[row])
        return b"\n".join(lines)

    def string(self, literal: Node) -> str:
        text = self.of(literal)
        is_plain = text.startswith("`") or "\\" not in text
        return text[1:-1] if is_plain else _ESCAPE.sub(_unescaped, text[1:-1])

    def signature(self, start: int, end: int) -> str:
        """The code between two offsets, on one line and without comments."""
        text = self.content[start : min(end, start + 10 * MAX_SIGNATURE)].decode("utf-8", "replace")
        if "\n" in text:
            text = re.sub(r"(?<=[(\[])\s+|,\s*(?=[)\]])", "", re.sub(r"\s//.*", "", text))
        text = " ".join(text.split())
        return text if len(text) <= MAX_SIGNATURE else f"{text[: MAX_SIGNATURE - 1]}…"

    def documented(self, parent: Node) -> Iterator[tuple[Node, str]]:
        """Each named child, with the comment that ends on the line above it."""
        comments: list[Node] = []
        last_line, code_line = 0, 0 if parent == self.root else self.line(parent)
        for child in parent.named_children:
            line = self.line(child)
            if line > last_line + 1:
                comments = []
            last_line = self.end_line(child)
            if child.kind_id != COMMENT:
                yield child, self._prose(comments) if comments else ""
                comments, code_line = [], last_line
            elif line > code_line:
                comments.append(child)

    def _prose(self, comments: list[Node]) -> str:
        lines = []
        for text in map(self.of, comments):
            if text.startswith("/*"):
                lines += text[2:-2].splitlines()
            elif not _DIRECTIVE.match(text):
                lines.append(text[2:].removeprefix(" "))
        return "\n".join(map(str.rstrip, lines)).strip()


def _unescaped(found: re.Match[str]) -> str:
    code = found[1]
    if len(code) == 1:
        return _ESCAPED.get(code, code)
    return chr(int(code[1:], 16)).encode("utf-8", "replace").decode()
