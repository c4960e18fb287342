"""Reading operators, subscripts, stars, `await` and `yield`. Internal."""

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.scopes import Scopes
from recon_tasks.languages.python.extraction.syntax import children
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import Attribute, Call, Either, Index


class Operators:
    def __init__(self, walk: Walk, scopes: Scopes) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots, self._table = scopes.slots, scopes.slots.table
        self._names_environ = "environ" in walk.text.letters or not walk.text.letters.isascii()

    @reads("list_splat", "dictionary_splat", "parenthesized_list_splat")
    def star(self, node: Node) -> int:
        return self._slots.add(facts.Derived("star", self._walk.read_inner(node)))

    @reads("await")
    def await_(self, node: Node) -> int:
        awaited = self._walk.read_inner(node)
        if type(self._table[awaited]) is not Call:
            self._scopes.operate("await", node, awaited)
        return self._slots.derived("await", awaited)

    @reads("yield")
    def yield_(self, node: Node) -> int:
        value = self._walk.read_inner(node)
        if node.child_count > 2 and node.children[1].type == "from":
            self._scopes.operate("for", node, value)
            value = self._slots.derived("iter", value)
        self._scopes.move("yield", node, 0, value)
        self._scopes.current.yielded.append(value)
        return 0

    @reads("subscript", "generic_type")
    def subscript(self, node: Node) -> int:
        first, *rest = children(node)
        if node.kind_id == syntax.GENERIC_TYPE:
            rest = children(rest[-1])
        base = self._walk.read(children(first)[0] if first.kind_id == syntax.LIST_SPLAT else first)
        if self._walk.quoting:
            form = self._text.of(first).rpartition(".")[2]
            types = {"Literal": 0, "Annotated": 1}.get(form, len(rest))
            items = tuple([self._walk.annotation(item, at < types) for at, item in enumerate(rest)])
        else:
            items = tuple(self._walk.read_all(rest))
        if not base or not rest:
            return 0
        if not self._walk.quoting:
            self._scopes.operate("[]", node, base)
        if rest[0].kind_id == syntax.SLICE:
            return self._slots.derived("slice", base)
        slot = self._slots.add(Index(base, items))
        if self._scopes.current.narrows:
            self._scopes.note_among(slot, items[0])
        if self._names_environ and self._may_be_environ(base):
            self._scopes.site(facts.KEY, node, slot)
        return slot

    def _may_be_environ(self, slot: facts.Term) -> bool:
        """Whether to note the keys read from this. Linking checks what it really is."""
        expression = self._slots.at(slot)
        if type(expression) is Attribute or type(expression) is facts.Import:
            return expression.name == "environ"
        if type(expression) is Either and len(expression.options) == 1:
            return self._may_be_environ(expression.options[0])
        if type(expression) is str:
            bound = self._scopes.module.names.get(expression, slot)
            is_imported = bound != slot and type(self._slots.at(bound)) is facts.Import
            return is_imported and self._may_be_environ(bound)
        return False

    @reads("comparison_operator")
    def comparison(self, node: Node) -> int:
        parts = node.children
        if len(parts) == 3 and not node.has_error:
            rules = self._walk.rules
            first, operator, second = parts
            left, right = rules[first.kind_id](first), rules[second.kind_id](second)
            self._compare(node, operator.type, left, right)
            return 0
        operands = [self._walk.read(child) for child in node.named_children]
        if len(operands) == 2:
            self._compare(node, parts[1].type, *operands)
        else:
            operators = node.children_by_field_name("operators")
            for operator, left, right in zip(operators, operands, operands[1:], strict=False):
                self._scopes.operate(operator.type, operator, left, right)
        return 0

    def _compare(self, node: Node, operator: str, left: int, right: int) -> None:
        if self._names_environ and self._may_be_environ(right):
            self._scopes.site(facts.KEY, node, self._slots.add(Index(right, (left,))))
        if not operator.startswith("is"):
            self._scopes.operate(operator, node, left, right)

    @reads("union_type")
    def union_type(self, node: Node) -> int:
        left, *_, right = children(node)
        return self._slots.add(facts.Binary("|", self._walk.read(left), self._walk.read(right)))

    @reads("binary_operator")
    def binary(self, node: Node) -> int:
        chain = []  # a long sum nests to the left, and is no reason to refuse a file
        left: Node | None = node
        while left is not None and left.kind_id == syntax.BINARY_OPERATOR:
            chain.append(left)
            left = left.child_by_field_id(syntax.LEFT)
        slot = self._walk.read(left)
        for link in reversed(chain):
            right = self._walk.read(link.child_by_field_id(syntax.RIGHT))
            operator = (link.child_by_field_id(syntax.OPERATOR) or link).type
            if not self._walk.quoting:
                self._scopes.operate(operator, link, slot, right)
            known = (slot or right) and operator in facts.OPERATORS
            slot = self._slots.add(facts.Binary(operator, slot, right)) if known else 0
        return slot
