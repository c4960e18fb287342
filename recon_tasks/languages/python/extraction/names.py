"""Reading names and attributes into slots, and noting each mention as a site. Internal."""

from bisect import bisect_right
from functools import lru_cache

from tree_sitter import Node

from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.scopes import Scopes
from recon_tasks.languages.python.extraction.slots import NAMED
from recon_tasks.languages.python.extraction.syntax import ATTRIBUTE, IDENTIFIER
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import OWNER, USE, Attribute, Either

MAX_SPLIT = 200
"""A longer dotted name is walked, so that what `_split` keeps stays small."""

_KEYWORDS = frozenset(("None", "True", "False"))


@lru_cache(maxsize=4096)
def _split(written: str) -> tuple[str, list[str], str] | None:
    """The first, middle and last names of `a.b.c`. None if the text holds anything else."""
    names = written.split(".")
    if not (written.isascii() and all(map(str.isidentifier, names))) or names[0] in _KEYWORDS:
        return None
    return names[0], names[1:-1], names[-1]


class Names:
    def __init__(self, walk: Walk, scopes: Scopes) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots, self._table = scopes.slots, scopes.slots.table

    @reads("identifier")
    def identifier(self, node: Node, kind: int = USE) -> int:
        name, scopes = self._text.letters[node.start_byte : node.end_byte], self._scopes
        if not name.isascii():
            name = self._text.name(node)
        slot = scopes.current.names.get(name) or scopes.find(name)
        form = type(self._table[slot])
        if form in NAMED or (form is Either and self._slots.is_choice_of_names(slot)):
            scopes.sites += (kind, bisect_right(self._text.starts, node.start_byte), slot)
        return slot

    def mention(self, node: Node) -> tuple[int, int]:
        """Read an expression without noting a use of it. Also gives the line of its last name."""
        kind = node.kind_id
        if kind == ATTRIBUTE:
            return self.path(node)
        if kind == IDENTIFIER:
            return self._scopes.find(self._text.name(node)), self._text.line(node)
        return self._walk.read(node), self._text.line(node)

    def path(self, node: Node) -> tuple[int, int]:
        """`mention`, for an attribute."""
        # Most attributes are only names and dots, and to split their text is cheaper than a walk.
        start = node.start_byte
        written = self._text.letters[start : node.end_byte]
        if "(" in written or len(written) > MAX_SPLIT or (names := _split(written)) is None:
            return self._walk_path(node)
        first, middle, last = names
        scopes, line = self._scopes, bisect_right(self._text.starts, start)
        slot = scopes.current.names.get(first) or scopes.find(first)
        form = type(self._table[slot])
        if form in NAMED or (form is Either and self._slots.is_choice_of_names(slot)):
            scopes.sites += (OWNER, line, slot)
        if middle:
            for name in middle:
                slot = self._use(self._slots.attribute(slot, name), line, OWNER)
        return self._slots.attribute(slot, last), line

    def _walk_path(self, node: Node) -> tuple[int, int]:
        base, name = node.child_by_field_id(syntax.OBJECT), node.child_by_field_id(syntax.MEMBER)
        if base is None or name is None:
            return self._walk.read_children(node), self._text.line(node)
        kind = base.kind_id
        if kind == IDENTIFIER:
            owner = self.identifier(base, OWNER)
        elif kind == ATTRIBUTE:
            owner = self.attribute(base, OWNER)
        elif kind == syntax.LIST_SPLAT:  # the grammar reads `*a.b` as `(*a).b`
            owner = self._walk.read_inner(base)
        else:
            owner = self._walk.rules[kind](base)
        return self._slots.attribute(owner, self._text.name(name)), self._text.line(name)

    @reads("attribute")
    def attribute(self, node: Node, kind: int = USE) -> int:
        slot, line = self.path(node)
        return self._use(slot, line, kind)

    def _use(self, slot: int, line: int, kind: int) -> int:
        expression = self._table[slot]
        if type(expression) is not Attribute or not expression.base:
            return 0
        scopes = self._scopes
        scopes.sites += (kind, line, slot)
        return scopes.current.names.get(slot, slot) if scopes.current.narrows else slot

    @reads("member_type")
    def member_type(self, node: Node) -> int:
        base, *_, name = syntax.children(node)
        return self._slots.attribute(self._walk.read(base), self._text.name(name))
