"""Reading names, calls and operators into slots, and noting each mention as a site. Internal."""

from functools import lru_cache

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.literals import Literals
from recon_tasks.languages.python.extraction.scopes import Scope, Scopes
from recon_tasks.languages.python.extraction.slots import NAMED
from recon_tasks.languages.python.extraction.syntax import (
    ATTRIBUTE,
    CONSTANTS,
    IDENTIFIER,
    children,
)
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import OWNER, USE, Attribute, Call, Either, Index

MAX_SPLIT = 200
"""A longer dotted name is walked, so that the limit on nesting holds for it."""

_KEYWORDS = frozenset(("None", "True", "False"))


@lru_cache(maxsize=4096)
def _split(written: str) -> tuple[str, tuple[str, ...], str] | None:
    """The first, middle and last names of `a.b.c`. None if the text holds anything else."""
    names = written.split(".")
    if not (written.isascii() and all(map(str.isidentifier, names))) or names[0] in _KEYWORDS:
        return None
    return names[0], tuple(names[1:-1]), names[-1]


class Expressions:
    def __init__(self, walk: Walk, scopes: Scopes, literals: Literals) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots, self._table = scopes.slots, scopes.slots.table
        self._literals = literals

    @reads("identifier")
    def identifier(self, node: Node, kind: int = USE) -> int:
        name, scopes = self._text.name(node), self._scopes
        slot = scopes.current.names.get(name) or scopes.find(name)
        form = type(self._table[slot])
        if form in NAMED or (form is Either and self._slots.is_choice_of_names(slot)):
            scopes.sites += (kind, self._text.line(node), slot)
        return slot

    def mention(self, node: Node) -> tuple[int, int]:
        """Read an expression without noting a use of it. Also gives the line of its last name."""
        kind = node.kind_id
        if kind == IDENTIFIER:
            return self._scopes.find(self._text.name(node)), self._text.line(node)
        if kind == ATTRIBUTE:
            return self._path(node)
        return self._walk.read(node), self._text.line(node)

    def _path(self, node: Node) -> tuple[int, int]:
        """`mention`, for an attribute."""
        # Most attributes are only names and dots, and to split their text is cheaper than a walk.
        written = self._text.letters[node.start_byte : node.end_byte]
        if "(" in written or len(written) > MAX_SPLIT or (names := _split(written)) is None:
            return self._walk_path(node)
        first, middle, last = names
        scopes, line = self._scopes, self._text.line(node)
        slot = scopes.current.names.get(first) or scopes.find(first)
        form = type(self._table[slot])
        if form in NAMED or (form is Either and self._slots.is_choice_of_names(slot)):
            scopes.sites += (OWNER, line, slot)
        for name in middle:
            slot = self._use_attribute(self._slots.attribute(slot, name), line, OWNER)
        return self._slots.attribute(slot, last), line

    def _walk_path(self, node: Node) -> tuple[int, int]:
        base, name = node.child_by_field_id(syntax.OBJECT), node.child_by_field_id(syntax.MEMBER)
        if base is None or name is None:
            return self._walk.read_children(node), self._text.line(node)
        kind = base.kind_id
        if kind == IDENTIFIER:
            owner = self.identifier(base, OWNER)
        elif kind == ATTRIBUTE:
            self._walk.descend(base)
            owner = self.attribute(base, OWNER)
            self._walk.depth -= 1
        elif kind == syntax.LIST_SPLAT:  # the grammar reads `*a.b` as `(*a).b`
            owner = self._walk.read_inner(base)
        else:
            owner = self._walk.read(base)
        return self._slots.attribute(owner, self._text.name(name)), self._text.line(name)

    @reads("attribute")
    def attribute(self, node: Node, kind: int = USE) -> int:
        slot, line = self._path(node)
        return self._use_attribute(slot, line, kind)

    def _use_attribute(self, slot: int, line: int, kind: int) -> int:
        expression = self._table[slot]
        if type(expression) is not Attribute or not expression.base:
            return 0
        self._scopes.sites += (kind, line, slot)
        scope = self._scopes.current
        return scope.names.get(slot, slot) if scope.narrows else slot

    @reads("call")
    def call(self, node: Node, kind: int = facts.CALL) -> int:
        callee = node.child_by_field_id(syntax.FUNCTION)
        if callee is None:
            return self._walk.read_children(node)
        quoting, self._walk.quoting = self._walk.quoting, False
        form = callee.kind_id
        if form == syntax.LIST_SPLAT:
            callee = children(callee)[0]
            form = callee.kind_id
        name = self._text.name(callee) if form == IDENTIFIER else None
        if name is not None:
            function, line = self._scopes.find(name), self._text.line(callee)
        else:
            function, line = self._path(callee) if form == ATTRIBUTE else self.mention(callee)
        given, expression = node.child_by_field_id(syntax.ARGUMENTS), self._table[function]
        method = expression.name if type(expression) is Attribute else ""
        if method.startswith("assert") and method != "assertRedirects":  # which makes a request
            # Most calls in tests, and nothing can be learned from their arguments.
            self.skim(given)
            slot = self._slots.shared((function,), Call(function))
        else:
            arguments, keywords = self.arguments(given)
            if type(expression) is str:
                if expression == "super" and not arguments:
                    arguments = self._super_arguments()
            elif name is not None:  # kept, to name the call if it stays unresolved
                function = self._slots.shared((name, function, 0), facts.Quoted(name, function))
            slot = self._slots.add(Call(function, arguments, keywords))
            if name == "getattr" and len(arguments) > 1:
                self._scopes.note_among(slot, self._varying_part(arguments[1]))
        self._walk.quoting = quoting
        self._scopes.sites += (kind, line, slot)
        return slot

    def _varying_part(self, name: int) -> facts.Term:
        """The `kind` of `"on_" + kind`, `"on_%s" % kind` or `f"on_{kind}"`."""
        match self._table[name]:
            case facts.Binary(_, _, last) | facts.Format((_, last)):
                return last
        return name

    def skim(self, node: Node | None) -> None:
        """Note the mentions in an expression whose value is not wanted."""
        if node is None or node.kind_id not in syntax.COLLECTIONS:
            self._walk.read(node)
            return
        self._walk.descend(node)
        for child in node.named_children:
            kind = child.kind_id
            if kind in syntax.COLLECTIONS:
                self.skim(child)
            elif kind not in CONSTANTS and (kind != syntax.STRING or self._text.is_format(child)):
                self._walk.rules[kind](child)
        self._walk.depth -= 1

    def _super_arguments(self) -> tuple[int, ...]:
        scope: Scope | None = self._scopes.current
        while scope is not None and not scope.receiver:
            scope = scope.parent
        if scope is None:
            return ()
        return self._slots.defined(scope.owner, is_class=True), scope.receiver

    def arguments(self, node: Node | None) -> tuple[tuple[int, ...], tuple[tuple[str, int], ...]]:
        if node is None or node.kind_id != syntax.ARGUMENT_LIST:
            return (self._walk.read(node),), ()
        if not node.named_child_count:  # much cheaper than an empty list of children
            return (), ()
        positional, keywords = [], []
        for child in node.named_children:
            kind = child.kind_id
            if kind == IDENTIFIER:
                positional.append(self.identifier(child))
            elif kind == syntax.STRING:
                positional.append(self._literals.string(child))
            elif kind == syntax.KEYWORD_ARGUMENT:
                name = child.child_by_field_id(syntax.NAME) or child
                value = self._walk.read(child.child_by_field_id(syntax.VALUE))
                keywords.append((self._text.name(name), value))
            elif kind == syntax.DICTIONARY_SPLAT:
                keywords.append(("**", self._walk.read_inner(child)))
            elif kind not in syntax.EXTRAS:
                positional.append(self._walk.read(child))
        return tuple(positional), tuple(keywords)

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
        if self._may_be_environ(base):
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
        operands = [self._walk.read(child) for child in node.named_children]
        if len(operands) == 2 and self._may_be_environ(operands[1]):
            self._scopes.site(facts.KEY, node, self._slots.add(Index(operands[1], (operands[0],))))
        if len(operands) == 2:
            if (operator := node.child(1)) is not None and not operator.type.startswith("is"):
                self._scopes.operate(operator.type, node, *operands)
        else:
            operators = node.children_by_field_name("operators")
            for operator, left, right in zip(operators, operands, operands[1:], strict=False):
                self._scopes.operate(operator.type, operator, left, right)
        return 0

    @reads("member_type")
    def member_type(self, node: Node) -> int:
        base, *_, name = children(node)
        return self._slots.attribute(self._walk.read(base), self._text.name(name))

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
