"""Reading tests, and what `isinstance` and `in` in them proves. Internal."""

from tree_sitter import Node

from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.scopes import FUNCTION, INLINE, Changes, Scopes
from recon_tasks.languages.python.extraction.syntax import ATTRIBUTE, IDENTIFIER, children
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import Call, Display, Import, Narrowed, Var

_WRITTEN = (Display, str, Import, Var)
"""What may turn out to be a collection of constants."""


class Conditions:
    def __init__(self, walk: Walk, scopes: Scopes) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots = scopes.slots

    @reads("boolean_operator")
    def boolean_operator(self, node: Node) -> int:
        return self.condition(node, False)[2]

    @reads("conditional_expression")
    def conditional(self, node: Node) -> int:
        found = children(node)
        if len(found) != 3:
            return self._walk.read_children(node)
        holds, fails, _ = self.condition(found[1])
        values = self.given(holds, found[0], False)[2], self.given(fails, found[2], False)[2]
        return self._slots.either(values)

    def given(
        self, known: Changes, node: Node | None, is_tested: bool = True
    ) -> tuple[Changes, Changes, int]:
        """`condition`, where `known` holds for this expression alone."""
        if not known:
            return self.condition(node, is_tested)
        scope = self._scopes.current
        fork = scope.fork()
        scope.narrow(known)
        result = self.condition(node, is_tested)
        changes = scope.rewind(fork)[0]
        scope.narrow({key: slot for key, slot in changes.items() if known.get(key) != slot})
        return result

    def condition(self, node: Node | None, is_tested: bool = True) -> tuple[Changes, Changes, int]:
        """Read a test. Gives what is known if it holds, what if it fails, and its value."""
        if node is None:
            return {}, {}, 0
        if (kind := node.kind_id) == syntax.PARENTHESIZED:
            node = syntax.unwrapped(node)
            kind = node.kind_id
        if kind != syntax.NOT_OPERATOR and kind != syntax.BOOLEAN_OPERATOR:
            if kind == syntax.COMPARISON:
                return (*self._comparison(node), 0)
            slot = self._walk.rules[kind](node)
            if slot and is_tested and kind != syntax.CALL:
                self._scopes.operate("if", node, slot)
            return (*self._class_test(node, slot), slot) if kind == syntax.CALL else ({}, {}, slot)
        if kind == syntax.NOT_OPERATOR:
            fails, holds, _ = self.condition(node.named_children[-1])
            value = 0
        else:
            holds, fails, value = self.condition(node.child_by_field_id(syntax.LEFT))
            right = node.child_by_field_id(syntax.RIGHT)
            if (node.child_by_field_id(syntax.OPERATOR) or node).type == "and":
                more, _, value = self.given(holds, right, is_tested)
                holds, fails = holds | more, {}
            else:
                other, more, second = self.given(fails, right, is_tested)
                either = self._slots.either
                holds = {key: either([holds[key], other[key]]) for key in holds if key in other}
                fails, value = fails | more, either([value, second])
        return holds, fails, value

    def _comparison(self, node: Node) -> tuple[Changes, Changes]:
        operations = self._scopes.current.definition.operations
        before = len(operations)
        self._walk.read(node)
        if len(operations) == before or operations[-1][1] not in ("in", "not in"):
            return {}, {}
        _, name, key, keys = operations[-1]
        if not key or node.child_count != 3 or type(self._slots.table[keys]) not in _WRITTEN:
            return {}, {}
        if (operator := node.child(1)) is None or operator.type != name:
            return {}, {}  # it is the test of a comparison inside this one
        return ({-key: keys}, {}) if name == "in" else ({}, {-key: keys})

    def _class_test(self, node: Node, slot: int) -> tuple[Changes, Changes]:
        call = self._slots.table[slot]
        if type(call) is not Call or len(call.arguments) != 2:
            return {}, {}
        if self._slots.at(call.function) != "isinstance":
            return {}, {}
        subject = syntax.unwrapped(children(node.child_by_field_id(syntax.ARGUMENTS) or node)[0])
        value, classes = call.arguments
        if subject.kind_id == syntax.NAMED_EXPRESSION:
            subject = subject.children[0]
        key: str | int
        if subject.kind_id == IDENTIFIER and self._scopes.current.kind in (FUNCTION, INLINE):
            key = self._text.name(subject)
        elif subject.kind_id == ATTRIBUTE and type(value) is int and value:
            key = value
        else:
            return {}, {}
        add = self._slots.add
        return {key: add(Narrowed(value, classes))}, {key: add(Narrowed(value, classes, False))}
