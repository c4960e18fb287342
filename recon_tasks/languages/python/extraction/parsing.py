"""Parsing, past the grammar's gaps and the user's errors. Internal.

Few files have either, so the code for them is imported late.
"""

from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from recon_tasks.languages.python.extraction.syntax import PARSER
from recon_tasks.languages.python.extraction.text import Text

MAX_PROBLEMS = 5


def parse(content: bytes) -> tuple[Text, Node, list[tuple[int, str]]]:
    """The text that was read, its tree, and the syntax errors that are the user's."""
    root = _tree(content)
    if not root.has_error:
        return Text(content), root, []
    from recon_tasks.languages.python.extraction.repair import repair

    content, lines = repair(content, lambda statement: not _tree(statement).has_error)
    text, root = Text(content), _tree(content) if lines else root
    lines = sorted({*lines, *(bisect_right(text.starts, offset) for offset in _errors(root))})
    return text, root, [(line, "syntax error") for line in lines[:MAX_PROBLEMS]]


def _tree(content: bytes) -> Node:
    root = PARSER.parse(content).root_node
    if not root.has_error:
        return root
    from recon_tasks.languages.python.extraction.gaps import bridge_gaps

    bridged = bridge_gaps(content)
    return root if bridged == content else PARSER.parse(bridged).root_node


def _errors(root: Node) -> Iterator[int]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        inner = [child for child in node.children if child.has_error]
        if inner:
            waiting += inner
        elif node.has_error:
            yield node.start_byte
