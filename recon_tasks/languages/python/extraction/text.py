"""A source's text: its names, its lines and its string literals. Internal."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import SourceText
from recon_tasks.languages.python.extraction import syntax

MAX_DOCSTRING = 2000
MAX_WRITTEN = 1000

_MAY_BE_DOCSTRING = re.compile(r"""[\s(#\\]|\w{0,2}["']""").match
_ESCAPE = re.compile(
    r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-7]{1,3}|N\{[^}]*\}|.)", re.DOTALL
)
_SIMPLE = dict(zip("\n\\'\"abfnrtv", ("", *"\\'\"\a\b\f\n\r\t\v"), strict=True))
_LAYOUT = re.compile(
    r"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""  # strings stay as they are
    r"|(?P<open>[(\[{])(?:\s|\\\n|#.*)+"
    r"|,?(?:[ \t\f]*(?:#.*|\\)?\n)++[ \t\f]*(?P<close>[)\]}])"
    r"|(?:\s|\\\n|#.*)+"
)


class Text(SourceText):
    """Python's names, strings and docstrings, as the user wrote them."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.is_quoted = False  # the annotation in a string is being read

    @contextmanager
    def quoted(self, annotation: str, line: int) -> Iterator[Node]:
        """Parse the annotation in a string, and meanwhile be its text, all of it on that line."""
        before = self.content, self.letters, self.starts
        super().__init__(f"({annotation})".encode())
        self.starts, self.is_quoted = range(-line, 0), True  # so many lines start before any node
        yield syntax.GRAMMAR.parse(self.content)
        (self.content, self.letters, self.starts), self.is_quoted = before, False

    def name(self, node: Node) -> str:
        """An identifier, normalised as Python does."""
        name = self.letters[node.start_byte : node.end_byte]
        return name if name.isascii() else unicodedata.normalize("NFKC", self.of(node))

    def dotted(self, node: Node) -> str:
        if (written := self.of(node)).isascii() and written.replace(".", "").isidentifier():
            return written
        return ".".join([self.name(name) for name in syntax.children(node)])

    def end_line(self, node: Node) -> int:
        """The line of the last token that is not a comment."""
        while True:
            end = node.end_byte
            line = bisect_right(self.starts, end - 1) or 1
            last = self.letters[self.starts[line - 1] : end]
            if "#" not in last and last.strip(" \t\f\n\\"):
                return line
            for child in reversed(node.children):
                if child.kind_id not in syntax.EXTRAS and child.end_byte > child.start_byte:
                    node = child
                    break
            else:
                return line if node.parent is not None else 1

    def one_line(self, node: Node) -> str:
        """The text of a signature or annotation, without its comments and line breaks."""
        text = self.of(node)
        if "\n" in text:
            text = _LAYOUT.sub(lambda m: m[1] or m["open"] or m["close"] or " ", text)
        return text if len(text) <= MAX_WRITTEN else text[:MAX_WRITTEN] + "…"

    def string(self, node: Node) -> tuple[str, str]:
        """The lower-case prefix of a string literal, and the text between its quotes."""
        text = self.of(node)
        prefix = ""
        if text[:1] not in "'\"":
            quoted = text.lstrip("rRbBuUfFtT")
            prefix, text = text[: len(text) - len(quoted)].lower(), quoted
        return prefix, text[3:-3] if text[:3] in ('"""', "'''") else text[1:-1]

    def is_format(self, string: Node) -> bool:
        """Whether a string may hold expressions. Only one with a prefix can."""
        return self.letters[string.start_byte] not in "'\""

    def docstring(self, block: Node) -> str:
        if not _MAY_BE_DOCSTRING(self.letters, block.start_byte):
            return ""
        first = block.named_child(0) if block.named_child_count else None
        while first is not None and first.kind_id in syntax.EXTRAS:
            first = first.next_named_sibling
        if first is None or first.kind_id != syntax.EXPRESSION_STATEMENT or first.child_count != 1:
            return ""
        node = syntax.unwrapped(first.children[0])
        if node.kind_id not in (syntax.STRING, syntax.CONCATENATED_STRING):
            return ""
        pieces = []
        for piece in [node] if node.kind_id == syntax.STRING else syntax.children(node):
            prefix, text = self.string(piece)
            if prefix.strip("ru"):
                return ""
            pieces.append(text if "r" in prefix else unescape(text))
        return _dedent("".join(pieces))[:MAX_DOCSTRING]


def unescape(text: str) -> str:
    """The value of a string literal's text. A lone surrogate becomes U+FFFD."""
    return _ESCAPE.sub(_escaped, text) if "\\" in text else text


def _escaped(match: re.Match[str]) -> str:
    escape = match[0][1:]
    if escape in _SIMPLE:
        return _SIMPLE[escape]
    if escape[0] in "01234567":
        return chr(int(escape, 8))
    if len(escape) == 1:
        return match[0]
    if escape[0] == "N":
        # The frozen table, since the current one differs between interpreters.
        try:
            character = unicodedata.lookup(escape[2:-1])
            return character if unicodedata.ucd_3_2_0.name(character, "") else match[0]
        except (KeyError, TypeError):
            return match[0]
    code = int(escape[1:], 16)
    return "\ufffd" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else chr(code)


def _dedent(docstring: str) -> str:
    if "\n" not in docstring:
        return docstring.strip()
    first, *rest = docstring.expandtabs().split("\n")
    rest = [line.rstrip() for line in rest]
    margin = min([len(line) - len(line.lstrip()) for line in rest if line], default=0)
    return "\n".join([first.strip(), *[line[margin:] for line in rest]]).strip("\n")
