"""Reading calls and their arguments. Internal."""

from bisect import bisect_right

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.names import Names
from recon_tasks.languages.python.extraction.scopes import Scope, Scopes
from recon_tasks.languages.python.extraction.syntax import (
    ARGUMENT_LIST,
    ARGUMENTS,
    ATTRIBUTE,
    COLLECTIONS,
    CONSTANTS,
    EXTRAS,
    FUNCTION,
    IDENTIFIER,
    KEYWORD_ARGUMENT,
    STRING,
    VALUE,
)
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import Attribute, Call

_NOT_POSITIONAL = EXTRAS | {KEYWORD_ARGUMENT, syntax.DICTIONARY_SPLAT}


def _asserts(method: str) -> bool:
    """Most calls in tests do, and nothing can be learned from their arguments."""
    return method.startswith("assert") and method != "assertRedirects"  # which makes a request


class Calls:
    def __init__(self, walk: Walk, scopes: Scopes, names: Names) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots, self._table = scopes.slots, scopes.slots.table
        self._names = names

    @reads("call")
    def call(self, node: Node, kind: int = facts.CALL) -> int:
        if self._walk.quoting:
            return self._in_annotation(node, kind)
        callee, given = node.child_by_field_id(FUNCTION), node.child_by_field_id(ARGUMENTS)
        if callee is None or given is None:
            return self._walk.read_children(node)
        if callee.kind_id == ATTRIBUTE:
            function, line = self._names.path(callee)
            slot = self._of_value(function, given)
        elif callee.kind_id == IDENTIFIER:
            line = bisect_right(self._text.starts, callee.start_byte)
            slot = self._of_name(self._text.name(callee), given)
        else:
            slot, line = self._of_other(callee, given)
        self._scopes.sites += (kind, line, slot)
        return slot

    def _in_annotation(self, node: Node, kind: int) -> int:
        """The strings that a call is given are no types."""
        self._walk.quoting = False
        slot = self.call(node, kind)
        self._walk.quoting = True
        return slot

    def _of_other(self, callee: Node, given: Node) -> tuple[int, int]:
        if callee.kind_id == syntax.LIST_SPLAT:  # the grammar reads `*f()` as `(*f)()`
            callee = syntax.children(callee)[0]
        if callee.kind_id == IDENTIFIER:
            return self._of_name(self._text.name(callee), given), self._text.line(callee)
        function, line = self._names.mention(callee)
        return self._of_value(function, given), line

    def _of_value(self, function: int, given: Node) -> int:
        method = self._table[function]
        if type(method) is Attribute and "assert" in method.name and _asserts(method.name):
            self._skim(given)
            return self._slots.shared((function,), Call(function))
        call = self._arguments(function, given)
        if type(method) is str and method == "super" and not call.arguments:
            call.arguments = self._super_arguments()
        self._table.append(call)
        return len(self._table) - 1

    def _of_name(self, name: str, given: Node) -> int:
        function = self._scopes.find(name)
        held = self._table[function]
        if type(held) is Attribute and _asserts(held.name):
            return self._of_value(function, given)
        call = self._arguments(function, given)
        if type(held) is not str:  # the name is kept, for a call that stays unresolved
            call.function = self._slots.shared((name, function, 0), facts.Quoted(name, function))
        elif held == "super" and not call.arguments:
            call.arguments = self._super_arguments()
        slot = len(self._table)
        self._table.append(call)
        if name == "getattr" and len(call.arguments) > 1:
            self._scopes.note_among(slot, self._varying_part(call.arguments[1]))
        return slot

    def _arguments(self, function: int, node: Node) -> Call:
        if not node.named_child_count:
            return Call(function)
        rules = self._walk.rules
        if node.kind_id != ARGUMENT_LIST:
            return Call(function, (rules[node.kind_id](node),))
        positional, keywords = [], []
        for child in node.named_children:
            kind = child.kind_id
            if kind not in _NOT_POSITIONAL:
                positional.append(rules[kind](child))
            elif kind == KEYWORD_ARGUMENT:
                value = child.child_by_field_id(VALUE)
                slot = 0 if value is None else rules[value.kind_id](value)
                keywords.append((self._text.name(child.child(0) or child), slot))
            elif kind == syntax.DICTIONARY_SPLAT:
                keywords.append(("**", self._walk.read_inner(child)))
        return Call(function, tuple(positional), tuple(keywords))

    def _skim(self, node: Node) -> None:
        """Note the mentions in an expression whose value is not wanted."""
        rules = self._walk.rules
        for child in node.named_children if node.kind_id in COLLECTIONS else (node,):
            kind = child.kind_id
            if kind in COLLECTIONS:
                self._skim(child)
            elif kind not in CONSTANTS and (kind != STRING or self._text.is_format(child)):
                rules[kind](child)

    def _varying_part(self, name: facts.Term) -> facts.Term:
        """The `kind` of `"on_" + kind`, `"on_%s" % kind` or `f"on_{kind}"`."""
        match self._slots.at(name):
            case facts.Binary(_, _, last) | facts.Format((_, last)):
                return last
        return name

    def _super_arguments(self) -> tuple[int, ...]:
        scope: Scope | None = self._scopes.current
        while scope is not None and not scope.receiver:
            scope = scope.parent
        if scope is None:
            return ()
        return self._slots.defined(scope.owner, is_class=True), scope.receiver
