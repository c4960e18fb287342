"""The walk over a syntax tree, and the finding of names. Internal.

One object reads a file. Its class is built in layers, each a file that uses only those before it:
reader, literals, expressions, conditions, bindings, flow, patterns, definitions.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from tree_sitter import Node

from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.scopes import (
    CLASS,
    FUNCTION,
    INLINE,
    MODULE,
    Scope,
    Slots,
)
from recon_tasks.languages.python.extraction.syntax import EXTRAS
from recon_tasks.languages.python.extraction.text import Text
from recon_tasks.languages.python.facts import Definition, Derived

MAX_NESTING = 1000

READERS: dict[int, Callable[[Any, Node], int | None]] = defaultdict(lambda: Reader.children)
"""The method that reads each kind of node. An expression's gives its slot.

A loop over many siblings counts their level of nesting once and calls these itself, not by `read`.
"""

M = TypeVar("M", bound=Callable[..., int | None])


def reads(*kinds: str) -> Callable[[M], M]:
    def register(method: M) -> M:
        READERS.update(dict.fromkeys(map(syntax.kind, kinds), method))
        return method

    return register


class TooDeep(Exception):
    """The source nests deeper than MAX_NESTING at the line in `args`."""


class Reader:
    def __init__(self, text: Text) -> None:
        self.text = text
        self.slots = Slots()
        self.table = self.slots.table
        self.module = self.scope = Scope(MODULE, Definition("", "module", 1, 1), None)
        self.sites = self.module.definition.sites
        self.quoting = False  # strings are annotations
        self.quoted_line = 0  # the line of the string whose annotation is being read
        self.depth = 0
        self.early: dict[str, int] = {}  # globals that were read before the module bound them

    def read(self, node: Node | None) -> int:
        if node is None:
            return 0
        depth = self.depth
        if depth >= MAX_NESTING:
            raise TooDeep(self.line(node))
        self.depth = depth + 1
        slot = READERS[node.kind_id](self, node)
        self.depth = depth
        return slot or 0

    def read_all(self, nodes: list[Node]) -> list[int]:
        """The slots of siblings, without the comments among them."""
        depth, slots = self.depth, []
        if depth >= MAX_NESTING and nodes:
            raise TooDeep(self.line(nodes[0]))
        self.depth = depth + 1
        for node in nodes:
            if (kind := node.kind_id) not in EXTRAS:
                slots.append(READERS[kind](self, node) or 0)
        self.depth = depth
        return slots

    def enter(self, scope: Scope) -> None:
        self.scope, self.sites = scope, scope.definition.sites

    def descend(self, node: Node) -> None:
        """Count a level of nesting that does not go through `read`."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooDeep(self.line(node))

    def children(self, node: Node) -> int:
        self.descend(node)
        for child in node.named_children:
            READERS[child.kind_id](self, child)
        self.depth -= 1
        return 0

    @reads("parenthesized_expression", "type", "as_pattern_target")
    def inner(self, node: Node) -> int:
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

    def line(self, node: Node) -> int:
        return self.quoted_line or bisect_right(self.text.starts, node.start_byte)

    def site(self, kind: int, node: Node, slot: int) -> None:
        self.sites += (kind, self.line(node), slot)

    def find(self, name: str) -> int:
        """The slot that a name holds here."""
        scope = self.scope
        slot = scope.names.get(name)
        if slot is not None:
            return slot
        if scope.kind != FUNCTION:
            return self._find_outside(name)
        slot = scope.free.get(name)
        if slot is None:
            # Only the module's names are left for a function that no other holds.
            slot = self._find_outside(name) if scope.is_nested else self.slots.shared(name, name)
            scope.free[name] = slot
        return slot

    def _find_outside(self, name: str) -> int:
        inner = self.scope
        sees_class = inner.kind == INLINE and inner.finished
        scope = None if inner.foreign.get(name) is self.module else inner.parent
        while scope is not None and scope.foreign.get(name) is not self.module:
            if scope.kind == FUNCTION and scope.finished:
                if name in scope.history:
                    history = scope.history[name]
                    history[:] = [self.slots.either(history)]
                    return history[0]
            elif scope.kind == MODULE and scope.finished:
                break
            elif name in scope.names and (scope.kind != CLASS or sees_class):
                return scope.names[name]
            scope, sees_class = scope.parent, False
        if self.module.finished or self.quoting or inner.kind == INLINE:
            return self.slots.shared(name, name)
        if name not in self.early:
            self.early[name] = self.slots.add(name)
        return self.early[name]

    def derived(self, operation: str, base: int) -> int:
        return self.slots.add(Derived(operation, base)) if base else 0
