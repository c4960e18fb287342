"""Reading constants, strings and displays. Internal."""

import re

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.scopes import Scopes
from recon_tasks.languages.python.extraction.syntax import EXTRAS
from recon_tasks.languages.python.extraction.text import unescape
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import USE, Derived, Display, Format, Literal, Quoted

MAX_STRING = 300
MAX_CONSTANTS = 200
"""A display keeps this many items if all are constants, as in a table of data."""

_DOTTED = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")
_PLAIN = re.compile(rf"""(["'])(?!\1)[ -\[\]-~]{{1,{MAX_STRING}}}\1""").fullmatch
"""A string whose value is the text between its quotes: ASCII, with no prefix and no escape."""

_DISPLAYS = {syntax.kind("list"): "list", syntax.kind("set"): "set"}


class Literals:
    def __init__(self, walk: Walk, scopes: Scopes) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots, self._table = scopes.slots, scopes.slots.table
        self._constants: dict[str, int] = {}  # by their text, which half of them share

    @reads("none")
    def none(self, node: Node) -> int:
        return self._slots.none

    @reads("ellipsis")
    def ellipsis(self, node: Node) -> int:
        return self._slots.literal("ellipsis")

    @reads("true", "false", "integer")
    def number(self, node: Node) -> int:
        written = self._text.letters[node.start_byte : node.end_byte]
        if slot := self._constants.get(written):
            return slot
        if written in ("True", "False"):
            slot = self._slots.literal("bool", written == "True")
        else:
            is_small = len(written) < 10 and written.isdigit()
            slot = self._slots.literal("int", int(written) if is_small else None)
        if written:  # the parser may have made up a missing one
            self._constants[written] = slot
        return slot

    @reads("float")
    def float_(self, node: Node) -> int:
        return self._slots.literal("float")

    @reads("unary_operator")
    def unary(self, node: Node) -> int:
        slot, sign = self._walk.read_inner(node), self._text.letters[node.start_byte]
        if sign == "*":  # see `bridge_gaps`
            return self._slots.add(Derived("star", slot))
        operand = self._table[slot]
        if type(operand) is Literal and type(operand.value) is int and sign == "-":
            return self._slots.literal("int", -operand.value)
        self._scopes.operate(f"{sign}x", node, slot)
        return self._slots.derived("invert", slot) if sign == "~" else 0

    @reads("string")
    def string(self, node: Node) -> int:
        if self._walk.quoting:
            return self._any_string(node)
        written = self._text.letters[node.start_byte : node.end_byte]
        if slot := self._constants.get(written):
            return slot
        if not _PLAIN(written):
            return self._any_string(node)
        slot = self._constants[written] = self._slots.literal("str", written[1:-1])
        return slot

    def _any_string(self, node: Node) -> int:
        prefix, value = self._text.string(node)
        if prefix:
            if "b" in prefix:
                return self._slots.literal("bytes")
            if "f" in prefix or "t" in prefix:
                return self._format(node, "r" in prefix)
        if len(value) > MAX_STRING:
            return self._slots.literal("str")
        if self._walk.quoting and not self._text.is_quoted:
            return self._quoted(node, value.strip())
        if "\\" in value and "r" not in prefix:
            value = unescape(value)
        return self._slots.literal("str", value)

    def _piece(self, value: str, raw: bool) -> int:
        if len(value) > MAX_STRING:
            return self._slots.literal("str")
        return self._slots.literal("str", value if raw else unescape(value))

    def _format(self, node: Node, raw: bool) -> int:
        pieces = []
        for child in node.named_children[1:-1]:
            if child.kind_id == syntax.INTERPOLATION:
                value, *details = self._walk.read_all(child.named_children) or [0]
                pieces.append(0 if details else value)
                if not details:
                    self._scopes.operate("format", child, value)
            else:
                text = self._text.of(child).replace("{{", "{").replace("}}", "}")
                pieces.append(self._piece(text, raw))
        return self._slots.add(Format(tuple(pieces)))

    @reads("concatenated_string")
    def concatenated(self, node: Node) -> int:
        pieces = tuple(self._walk.read_all(node.named_children))
        joined = ""
        for piece in pieces:
            literal = self._table[piece]
            if type(literal) is not Literal:
                return self._slots.add(Format(pieces))
            if type(literal.value) is not str:
                return self._slots.literal(literal.type)
            joined += literal.value
        return self._piece(joined, True)

    def _quoted(self, node: Node, written: str) -> int:
        slot = 0
        if written != "None" and _DOTTED.fullmatch(written):
            for dots, name in enumerate(written.split("."), -written.count(".")):
                slot = self._slots.attribute(slot, name) if slot else self._scopes.find(name)
                if not slot:
                    break
                self._scopes.site(facts.OWNER if dots else USE, node, slot)
        else:
            with self._text.quoted(written, self._text.line(node)) as root:
                if not root.has_error and root.child_count == 1:
                    statement = root.children[0]
                    if statement.kind_id == syntax.EXPRESSION_STATEMENT:
                        slot = self._walk.read_inner(statement)
        return self._slots.add(Quoted(written, slot))

    @reads("list", "set", "tuple", "expression_list", "pattern_list")
    def display(self, node: Node) -> int:
        items = self._walk.read_all(node.named_children) if node.named_child_count else []
        return self._display(_DISPLAYS.get(node.kind_id, "tuple"), items, [])

    @reads("dictionary")
    def dictionary(self, node: Node) -> int:
        keys, items, read = [], [], self._walk.read
        for child in node.named_children:
            kind = child.kind_id
            if kind == syntax.PAIR:
                keys.append(read(child.child(0)))
                items.append(read(child.child_by_field_id(syntax.VALUE)))
            elif kind not in EXTRAS:
                keys.append(0)
                items.append(read(child))
        slot = self._display("dict", items, keys)
        if facts.names_a_task(self._table[slot], self._table):
            self._scopes.site(USE, node, slot)  # which gives it a line and an owner
        return slot

    def _display(self, type_: str, items: list[int], keys: list[int]) -> int:
        if len(items) > MAX_CONSTANTS and all(type(self._table[i]) is Literal for i in items):
            items = [*items[:MAX_CONSTANTS], self._slots.add(Derived("star", 0))]
            keys = [*keys[:MAX_CONSTANTS], 0] if keys else keys
        return self._slots.add(Display(type_, tuple(items), tuple(keys)))
