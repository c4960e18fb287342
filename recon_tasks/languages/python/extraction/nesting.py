"""The limit on nesting, checked before a tree is read so that no rule has to count. Internal."""

from tree_sitter import Node

from recon_tasks.languages.python.extraction import syntax

MAX_NESTING = 1000

_NO_LEVEL = frozenset((syntax.ARGUMENT_LIST, syntax.KEYWORD_ARGUMENT, syntax.PAIR))
# The first child of `a.b()` is part of that call, and a long sum is read in a loop.
_CHAINED = {syntax.CALL: syntax.ATTRIBUTE, syntax.BINARY_OPERATOR: syntax.BINARY_OPERATOR}


def too_deep(root: Node) -> Node | None:
    """The first node past the limit. Only a node with many below it can lead there."""
    waiting = [(root, MAX_NESTING)] if root.descendant_count > MAX_NESTING else []
    while waiting:
        node, room = waiting.pop()
        if room < 0:
            return node
        for child in reversed(node.named_children):
            if child.descendant_count > room:
                kind = child.kind_id
                is_chained = (
                    kind == _CHAINED.get(node.kind_id) and child.start_byte == node.start_byte
                )
                waiting.append((child, room if is_chained or kind in _NO_LEVEL else room - 1))
    return None
