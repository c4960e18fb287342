"""Reading names, calls and operators into slots, and noting each mention as a site. Internal."""

from functools import lru_cache

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.literals import Literals
from recon_tasks.languages.python.extraction.reader import READERS, reads
from recon_tasks.languages.python.extraction.scopes import Scope
from recon_tasks.languages.python.extraction.syntax import ATTRIBUTE, EXTRAS, IDENTIFIER, parts
from recon_tasks.languages.python.facts import (
    OWNER,
    USE,
    Attribute,
    Binary,
    Call,
    Defined,
    Derived,
    Either,
    Import,
    Index,
    Quoted,
    Var,
)

NAMED = frozenset((str, Import, Defined, Var))
"""Expressions that name something, so that mentioning one is a use."""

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


class Expressions(Literals):
    @reads("identifier")
    def identifier(self, node: Node, kind: int = USE) -> int:
        name = self.text.name(node)
        slot = self.scope.names.get(name) or self.find(name)
        form = type(self.table[slot])
        if form in NAMED or (form is Either and self.is_choice_of_names(slot)):
            self.sites += (kind, self.line(node), slot)
        return slot

    def is_choice_of_names(self, slot: int) -> bool:
        expression = self.table[slot]
        return (
            type(expression) is Either
            and len(expression.options) > 1
            and all(type(self.table[option]) in NAMED for option in expression.options)  # type: ignore[index]
        )

    def mention(self, node: Node) -> tuple[int, int]:
        """Read an expression without noting a use of it. Also gives the line of its last name."""
        kind = node.kind_id
        if kind == IDENTIFIER:
            return self.find(self.text.name(node)), self.line(node)
        if kind == ATTRIBUTE:
            return self._path(node)
        return self.read(node), self.line(node)

    def _path(self, node: Node) -> tuple[int, int]:
        """`mention`, for an attribute."""
        # Most attributes are only names and dots, and to split their text is cheaper than a walk.
        written = self.text.letters[node.start_byte : node.end_byte]
        if "(" in written or len(written) > MAX_SPLIT or (names := _split(written)) is None:
            return self._walk_path(node)
        first, middle, last = names
        slot, line = self.scope.names.get(first) or self.find(first), self.line(node)
        form = type(self.table[slot])
        if form in NAMED or (form is Either and self.is_choice_of_names(slot)):
            self.sites += (OWNER, line, slot)
        for name in middle:
            slot = self._use_attribute(self.slots.attribute(slot, name), line, OWNER)
        return self.slots.attribute(slot, last), line

    def _walk_path(self, node: Node) -> tuple[int, int]:
        base, name = node.child_by_field_id(syntax.OBJECT), node.child_by_field_id(syntax.MEMBER)
        if base is None or name is None:
            return self.children(node), self.line(node)
        kind = base.kind_id
        if kind == IDENTIFIER:
            owner = self.identifier(base, OWNER)
        elif kind == ATTRIBUTE:
            self.descend(base)
            owner = self.attribute(base, OWNER)
            self.depth -= 1
        else:  # the grammar reads `*a.b` as `(*a).b`
            owner = self.inner(base) if kind == syntax.LIST_SPLAT else self.read(base)
        return self.slots.attribute(owner, self.text.name(name)), self.line(name)

    @reads("attribute")
    def attribute(self, node: Node, kind: int = USE) -> int:
        slot, line = self._path(node)
        return self._use_attribute(slot, line, kind)

    def _use_attribute(self, slot: int, line: int, kind: int) -> int:
        expression = self.table[slot]
        if type(expression) is not Attribute or not expression.base:
            return 0
        self.sites += (kind, line, slot)
        return self.scope.names.get(slot, slot) if self.scope.narrows else slot

    @reads("call")
    def call(self, node: Node, kind: int = facts.CALL) -> int:
        callee = node.child_by_field_id(syntax.FUNCTION)
        if callee is None:
            return self.children(node)
        quoting, self.quoting = self.quoting, False
        form = callee.kind_id
        if form == syntax.LIST_SPLAT:
            callee = parts(callee)[0]
            form = callee.kind_id
        name = self.text.name(callee) if form == IDENTIFIER else None
        if name is not None:
            function, line = self.find(name), self.line(callee)
        else:
            function, line = self._path(callee) if form == ATTRIBUTE else self.mention(callee)
        given, expression = node.child_by_field_id(syntax.ARGUMENTS), self.table[function]
        if type(expression) is Attribute and expression.name.startswith("assert"):
            # Most calls in tests, and nothing can be learned from their arguments.
            self.skim(given)
            slot = self.slots.shared((function,), Call(function))
        else:
            arguments, keywords = self.arguments(given)
            if type(expression) is str:
                if expression == "super" and not arguments:
                    arguments = self._super_arguments()
            elif name is not None:  # kept, to name the call if it stays unresolved
                function = self.slots.shared((name, function, 0), Quoted(name, function))
            slot = self.slots.add(Call(function, arguments, keywords))
        self.quoting = quoting
        self.sites += (kind, line, slot)
        return slot

    def skim(self, node: Node | None) -> None:
        """Note the mentions in an expression whose value is not wanted."""
        if node is None or node.kind_id not in syntax.COLLECTIONS:
            self.read(node)
            return
        self.descend(node)
        for child in node.named_children:
            kind = child.kind_id
            if kind in syntax.COLLECTIONS:
                self.skim(child)
            elif kind not in syntax.CONSTANTS and (kind != syntax.STRING or self.is_format(child)):
                READERS[kind](self, child)
        self.depth -= 1

    def _super_arguments(self) -> tuple[int, ...]:
        scope: Scope | None = self.scope
        while scope is not None and not scope.receiver:
            scope = scope.parent
        if scope is None:
            return ()
        return self.slots.shared((True, scope.owner), Defined(scope.owner, True)), scope.receiver

    def arguments(self, node: Node | None) -> tuple[tuple[int, ...], tuple[tuple[str, int], ...]]:
        if node is None or node.kind_id != syntax.ARGUMENT_LIST:
            return (self.read(node),), ()
        if not node.named_child_count:  # much cheaper than an empty list of children
            return (), ()
        positional, keywords = [], []
        for child in node.named_children:
            kind = child.kind_id
            if kind == IDENTIFIER:
                positional.append(self.identifier(child))
            elif kind == syntax.STRING:
                positional.append(self.string(child))
            elif kind == syntax.KEYWORD_ARGUMENT:
                name = child.child_by_field_id(syntax.NAME) or child
                value = self.read(child.child_by_field_id(syntax.VALUE))
                keywords.append((self.text.name(name), value))
            elif kind == syntax.DICTIONARY_SPLAT:
                keywords.append(("**", self.inner(child)))
            elif kind not in EXTRAS:
                positional.append(self.read(child))
        return tuple(positional), tuple(keywords)

    @reads("list_splat", "dictionary_splat", "parenthesized_list_splat")
    def star(self, node: Node) -> int:
        return self.slots.add(Derived("star", self.inner(node)))

    @reads("await")
    def await_(self, node: Node) -> int:
        return self.derived("await", self.inner(node))

    @reads("yield")
    def yield_(self, node: Node) -> int:
        value = self.inner(node)
        delegates = node.child_count > 2 and node.children[1].type == "from"
        self.scope.yielded.append(self.derived("iter", value) if delegates else value)
        return 0

    @reads("subscript", "generic_type")
    def subscript(self, node: Node) -> int:
        first, *rest = parts(node)
        if node.kind_id == syntax.GENERIC_TYPE:
            rest = parts(rest[-1])
        base = self.read(parts(first)[0] if first.kind_id == syntax.LIST_SPLAT else first)
        if self.quoting:
            form = self.text.of(first).rpartition(".")[2]
            types = {"Literal": 0, "Annotated": 1}.get(form, len(rest))
            items = tuple([self.annotation(item, at < types) for at, item in enumerate(rest)])
        else:
            items = tuple(self.read_all(rest))
        if not base or not rest:
            return 0
        if rest[0].kind_id == syntax.SLICE:
            return self.derived("slice", base)
        slot = self.slots.add(Index(base, items))
        if self._may_be_environ(base):
            self.site(facts.KEY, node, slot)
        return slot

    def _may_be_environ(self, slot: int) -> bool:
        """Whether to note the keys read from this. Linking checks what it really is."""
        expression = self.table[slot]
        if type(expression) is Attribute or type(expression) is Import:
            return expression.name == "environ"
        if type(expression) is Either and len(expression.options) == 1:
            return self._may_be_environ(expression.options[0])  # type: ignore[arg-type]
        if type(expression) is str:
            bound = self.module.names.get(expression, slot)
            is_imported = bound != slot and type(self.table[bound]) is Import
            return is_imported and self._may_be_environ(bound)
        return False

    @reads("comparison_operator")
    def comparison(self, node: Node) -> int:
        operands = [self.read(child) for child in node.named_children]
        if len(operands) == 2 and self._may_be_environ(operands[1]):
            self.site(facts.KEY, node, self.slots.add(Index(operands[1], (operands[0],))))
        return 0

    @reads("member_type")
    def member_type(self, node: Node) -> int:
        base, *_, name = parts(node)
        return self.slots.attribute(self.read(base), self.text.name(name))

    @reads("union_type")
    def union_type(self, node: Node) -> int:
        left, *_, right = parts(node)
        return self.slots.add(Binary("|", self.read(left), self.read(right)))

    @reads("binary_operator")
    def binary(self, node: Node) -> int:
        chain = []  # a long sum nests to the left, and is no reason to refuse a file
        left: Node | None = node
        while left is not None and left.kind_id == syntax.BINARY_OPERATOR:
            chain.append(left)
            left = left.child_by_field_id(syntax.LEFT)
        slot = self.read(left)
        for link in reversed(chain):
            right = self.read(link.child_by_field_id(syntax.RIGHT))
            operator = (link.child_by_field_id(syntax.OPERATOR) or link).type
            known = (slot or right) and operator in ("+", "%", "/", "|")
            slot = self.slots.add(Binary(operator, slot, right)) if known else 0
        return slot
