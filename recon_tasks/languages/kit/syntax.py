"""A tree-sitter grammar, the text and lines of its nodes, and what is wrong in a tree. Internal."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from tree_sitter import Language, Node, Parser

MAX_PROBLEMS = 5
"""How many syntax errors of one file are reported. Later ones mostly follow from the first."""


class Grammar:
    """A parser, and the numbers of its kinds of node and of its fields.

    Comparing numbers spares the binding a new string for each node.
    """

    def __init__(self, language: object) -> None:
        """`language` is what a grammar's package gives, as `tree_sitter_python.language()`."""
        self._language = Language(language)
        self._parser = Parser(self._language)

    def parse(self, content: bytes) -> Node:
        return self._parser.parse(content).root_node

    def kind(self, name: str) -> int:
        """The number of a named kind of node."""
        number = self._language.id_for_node_kind(name, True)
        assert number is not None, name
        return number

    def field(self, name: str) -> int:
        number = self._language.field_id_for_name(name)
        assert number is not None, name
        return number


def normalised(content: bytes) -> bytes:
    """With LF line ends and no byte order mark. UTF-16 becomes UTF-8."""
    if content[:2] in (b"\xff\xfe", b"\xfe\xff"):
        content = content.decode("utf-16", "replace").encode()
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


class SourceText:
    """A source as the user wrote it, in UTF-8 with LF line ends.

    The parser may be given a copy in which some bytes are masked, as long as offsets hold.
    """

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.letters = content.decode("latin-1")  # one for each byte, so offsets hold
        lengths = map(len, content.splitlines(keepends=True)[:-1])
        self.starts: Sequence[int] = list(accumulate(lengths, initial=0))

    def of(self, node: Node) -> str:
        text = self.letters[node.start_byte : node.end_byte]
        return text if text.isascii() else text.encode("latin-1").decode("utf-8", "replace")

    def line(self, node: Node) -> int:
        return bisect_right(self.starts, node.start_byte)

    def end_line(self, node: Node) -> int:
        return bisect_right(self.starts, max(node.start_byte, node.end_byte - 1))

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset)


class TooDeep(Exception):
    """A walk went deeper than its language allows.

    A walk counts its own levels: the interpreter's limit differs between versions and callers.
    """

    def __init__(self, line: int) -> None:
        self.line = line


def children_of(node: Node | None) -> list[Node]:
    """A node's named children, without the comments that may stand anywhere among them."""
    children = [] if node is None else node.named_children
    for child in children:  # there seldom is one, and then this is faster than filtering
        if child.is_extra:
            return [it for it in children if not it.is_extra]
    return children


def has_token(node: Node, token: str) -> bool:
    """Whether a keyword or a sign is among the node's own children."""
    return any(child.type == token and not child.is_named for child in node.children)


def errors(root: Node, *, innermost: bool = False) -> Iterator[Node]:
    """The outermost errors in source order, or else those that hold no other."""
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        children = node.children if innermost or not node.is_error else ()
        if broken := [child for child in children if child.has_error]:
            waiting += reversed(broken)
        else:
            yield node


def problems(lines: Iterable[int], message: str) -> list[tuple[int, str]]:
    """The first few of the lines that have syntax errors, for `Facts.problems`."""
    return [(line, message) for line in sorted(set(lines))[:MAX_PROBLEMS]]
