"""The walk over a syntax tree. Internal.

It hands each node to the *rule* for its kind: a method, marked with `reads`, of one of the objects
that `source.py` builds. A rule reads what lies inside its node through the walk, so those objects
need not know each other for that.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import repeat
from typing import TypeVar

from tree_sitter import Node

from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.syntax import EXTRAS
from recon_tasks.languages.python.extraction.text import Text

_Rule = TypeVar("_Rule", bound=Callable[..., int | None])
_KINDS: dict[object, list[int]] = {}


def reads(*kinds: str) -> Callable[[_Rule], _Rule]:
    """Mark a method as the rule for these kinds of node. That of an expression gives its slot."""

    def mark(method: _Rule) -> _Rule:
        _KINDS[method] = [syntax.kind(name) for name in kinds]
        return method

    return mark


@cache
def _rules_of(cls: type) -> tuple[list[int], list[str]]:
    """The kinds of node that a class reads, and the name of the method for each."""
    methods = [(name, it) for name, it in vars(cls).items() if callable(it)]
    rules = {kind: name for name, method in methods for kind in _KINDS.get(method, ())}
    return list(rules), list(rules.values())


class Walk:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.quoting = False  # strings are annotations
        # A rule that runs very often calls these itself, not by `read`.
        self.rules: dict[int, Callable[[Node], int]] = defaultdict(lambda: self.read_children)

    def use(self, *owners: object) -> None:
        """Follow the rules of these objects, and the walk's own."""
        for owner in (self, *owners):
            cls: type = type(owner)
            kinds, names = _rules_of(cls)
            self.rules.update(zip(kinds, map(getattr, repeat(owner), names), strict=True))

    def close(self) -> None:
        """Let go of the rules, which hold the walk in turn. A build runs without the collector."""
        self.rules = {}

    def read(self, node: Node | None) -> int:
        return 0 if node is None else self.rules[node.kind_id](node)

    def read_all(self, nodes: list[Node]) -> list[int]:
        """The slots of siblings, without the comments among them."""
        rules, slots = self.rules, []
        for node in nodes:
            if (kind := node.kind_id) not in EXTRAS:
                slots.append(rules[kind](node))
        return slots

    def read_children(self, node: Node) -> int:
        rules = self.rules
        for child in node.named_children:
            rules[child.kind_id](child)
        return 0

    @reads("parenthesized_expression", "type", "as_pattern_target")
    def read_inner(self, node: Node) -> int:
        if node.named_child_count == 1 and (only := node.named_child(0)) is not None:
            return self.rules[only.kind_id](only)  # as is the rule, and a list would cost more
        slot = 0
        for child in node.named_children:
            slot = self.read(child) or slot
        return slot

    @reads("comment", "line_continuation", "pass_statement")
    def nothing(self, node: Node) -> int:
        return 0

    def annotation(self, node: Node | None, quoting: bool = True) -> int:
        before, self.quoting = self.quoting, quoting
        slot = 0 if node is None else self.rules[node.kind_id](node)
        self.quoting = before
        return slot
