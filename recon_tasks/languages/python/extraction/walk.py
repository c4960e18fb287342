"""The walk over a syntax tree. Internal.

It hands each node to the *rule* for its kind: a method, marked with `reads`, of one of the objects
that `source.py` builds. A rule reads what lies inside its node through the walk, so those objects
need not know each other for that.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import TooDeep
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.syntax import EXTRAS
from recon_tasks.languages.python.extraction.text import Text

MAX_NESTING = 1000

_Rule = TypeVar("_Rule", bound=Callable[..., int | None])
_KINDS: dict[object, list[int]] = {}


def reads(*kinds: str) -> Callable[[_Rule], _Rule]:
    """Mark a method as the rule for these kinds of node. That of an expression gives its slot."""

    def mark(method: _Rule) -> _Rule:
        _KINDS[method] = [syntax.kind(name) for name in kinds]
        return method

    return mark


@cache
def _rules_of(cls: type) -> list[tuple[int, str]]:
    methods = [(name, it) for name, it in vars(cls).items() if callable(it)]
    return [(kind, name) for name, method in methods for kind in _KINDS.get(method, ())]


class Walk:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.depth = 0
        self.quoting = False  # strings are annotations
        # A loop over many siblings counts their level once and calls these itself, not by `read`.
        self.rules: dict[int, Callable[[Node], int | None]] = defaultdict(
            lambda: self.read_children
        )

    def use(self, *owners: object) -> None:
        """Follow the rules of these objects, and the walk's own."""
        for owner in (self, *owners):
            cls: type = type(owner)
            for kind, name in _rules_of(cls):
                self.rules[kind] = getattr(owner, name)

    def close(self) -> None:
        """Let go of the rules, which hold the walk in turn. A build runs without the collector."""
        self.rules = {}

    def read(self, node: Node | None) -> int:
        if node is None:
            return 0
        depth = self.depth
        if depth >= MAX_NESTING:
            raise TooDeep(self.text.line(node))
        self.depth = depth + 1
        slot = self.rules[node.kind_id](node)
        self.depth = depth
        return slot or 0

    def read_all(self, nodes: list[Node]) -> list[int]:
        """The slots of siblings, without the comments among them."""
        depth, slots = self.depth, []
        if depth >= MAX_NESTING and nodes:
            raise TooDeep(self.text.line(nodes[0]))
        self.depth = depth + 1
        for node in nodes:
            if (kind := node.kind_id) not in EXTRAS:
                slots.append(self.rules[kind](node) or 0)
        self.depth = depth
        return slots

    def descend(self, node: Node) -> None:
        """Count a level of nesting that does not go through `read`."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooDeep(self.text.line(node))

    def read_children(self, node: Node) -> int:
        self.descend(node)
        for child in node.named_children:
            self.rules[child.kind_id](child)
        self.depth -= 1
        return 0

    @reads("parenthesized_expression", "type", "as_pattern_target")
    def read_inner(self, node: Node) -> int:
        slot = 0
        for child in node.named_children:
            slot = self.read(child) or slot
        return slot

    @reads("comment", "line_continuation", "pass_statement")
    def nothing(self, node: Node) -> int:
        return 0

    def annotation(self, node: Node | None, quoting: bool = True) -> int:
        before, self.quoting = self.quoting, quoting
        slot = self.read(node)
        self.quoting = before
        return slot
