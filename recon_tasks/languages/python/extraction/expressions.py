"""Reading expressions into slots, and noting each mention as a site. Internal."""

import re
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, TypeVar

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.scopes import (
    CLASS,
    FUNCTION,
    INLINE,
    MODULE,
    Changes,
    Scope,
    Slots,
)
from recon_tasks.languages.python.extraction.syntax import (
    ATTRIBUTE,
    EXTRAS,
    IDENTIFIER,
    parts,
)
from recon_tasks.languages.python.extraction.text import Text, unescape
from recon_tasks.languages.python.facts import (
    USE,
    Attribute,
    Binary,
    Call,
    Defined,
    Definition,
    Derived,
    Display,
    Format,
    Import,
    Index,
    Literal,
    Narrowed,
    Quoted,
    Var,
)

MAX_STRING = 300
MAX_CONSTANTS = 200
"""A display keeps this many items if all are constants, as in a table of data."""

MAX_NESTING = 1000

NAMED = frozenset((str, Import, Defined, Var))
"""Expressions that name something, so that mentioning one is a use."""

_DOTTED = re.compile(r"[^\W\d]\w*(\.[^\W\d]\w*)*")
_DISPLAYS = {
    "list": "list", "tuple": "tuple", "set": "set", "expression_list": "tuple",
    "pattern_list": "tuple", "list_comprehension": "list", "set_comprehension": "set",
    "dictionary_comprehension": "dict", "generator_expression": "generator",
}  # fmt: skip

READERS: dict[int, Callable[[Any, Node], int | None]] = {}
"""The method that reads each kind of node. An expression's gives its slot."""

M = TypeVar("M", bound=Callable[..., int | None])


def reads(*kinds: str) -> Callable[[M], M]:
    def register(method: M) -> M:
        READERS.update(dict.fromkeys(map(syntax.kind, kinds), method))
        return method

    return register


class TooDeep(Exception):
    """The source nests deeper than MAX_NESTING at the line in `args`."""


class Expressions:
    """The first third of the reader; `Statements` and `Definitions` extend it."""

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

    def bind(self, target: Node, value: int) -> None:
        raise NotImplementedError

    def read(self, node: Node | None) -> int:
        if node is None:
            return 0
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooDeep(self.quoted_line or self.text.line(node))
        slot = READERS.get(node.kind_id, Expressions.children)(self, node)
        self.depth -= 1
        return slot or 0

    def descend(self, node: Node) -> None:
        """Count a level of nesting that does not go through `read`."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooDeep(self.quoted_line or self.text.line(node))

    def children(self, node: Node) -> int:
        for child in node.named_children:
            self.read(child)
        return 0

    def annotation(self, node: Node | None, quoting: bool = True) -> int:
        before, self.quoting = self.quoting, quoting
        slot = self.read(node)
        self.quoting = before
        return slot

    def site(self, kind: int, node: Node, slot: int) -> None:
        line = self.quoted_line or bisect_right(self.text.starts, node.start_byte)
        self.sites += (kind, line, slot)

    def find(self, name: str) -> int:
        """The slot that a name holds here."""
        scope = self.scope
        slot = scope.names.get(name)
        if slot is None:
            slot = scope.free.get(name)
            if slot is None:
                slot = self._find_outside(name)
                if scope.kind == FUNCTION:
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

    @reads("identifier")
    def identifier(self, node: Node) -> int:
        slot = self.find(self.text.name(node))
        if type(self.table[slot]) in NAMED or self.is_choice_of_names(slot):
            self.site(USE, node, slot)
        return slot

    def is_choice_of_names(self, slot: int) -> bool:
        expression = self.table[slot]
        return (
            type(expression) is facts.Either
            and len(expression.options) > 1
            and all(type(self.table[option]) in NAMED for option in expression.options)  # type: ignore[index]
        )

    def mention(self, node: Node) -> tuple[int, Node]:
        """Read an expression without noting a use of it. Also gives the node of its last name."""
        kind = node.kind_id
        if kind == IDENTIFIER:
            return self.find(self.text.name(node)), node
        if kind == ATTRIBUTE:
            base = node.child_by_field_id(syntax.OBJECT)
            name = node.child_by_field_id(syntax.MEMBER)
            if base is not None and name is not None:
                if base.kind_id == syntax.LIST_SPLAT:  # the grammar reads `*a.b` as `(*a).b`
                    base = parts(base)[0]
                owner, sites = self.read(base), self.sites
                if sites and sites[-1] == owner and sites[-3] == USE:
                    sites[-3] = facts.OWNER
                return self.slots.attribute(owner, self.text.name(name)), name
            return self.children(node), node
        return self.read(node), node

    @reads("attribute")
    def attribute(self, node: Node) -> int:
        slot, name = self.mention(node)
        expression = self.table[slot]
        if type(expression) is not Attribute or not expression.base:
            return 0
        self.site(USE, name, slot)
        return self.scope.names.get(slot, slot) if self.scope.narrows else slot

    @reads("call")
    def call(self, node: Node, kind: int = facts.CALL) -> int:
        callee = node.child_by_field_id(syntax.FUNCTION)
        if callee is None:
            return self.children(node)
        quoting, self.quoting = self.quoting, False
        if callee.kind_id == syntax.LIST_SPLAT:
            callee = parts(callee)[0]
        function, name = self.mention(callee)
        arguments, keywords = self.arguments(node.child_by_field_id(syntax.ARGUMENTS))
        self.quoting = quoting
        expression = self.table[function]
        if type(expression) is Attribute:
            if expression.name.startswith("assert"):
                # Most calls in tests, and nothing can be learned from their arguments.
                slot = self.slots.shared((function,), Call(function))
                self.site(kind, name, slot)
                return slot
        elif expression == "super" and not arguments:
            arguments = self._super_arguments()
        elif type(expression) is not str and name.kind_id == IDENTIFIER:
            written = self.text.name(name)  # kept, to name the call if it stays unresolved
            function = self.slots.shared((written, function, 0), Quoted(written, function))
        slot = self.slots.add(Call(function, arguments, keywords))
        self.site(kind, name, slot)
        return slot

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
        positional, keywords = [], []
        for child in node.named_children:
            kind = child.kind_id
            if kind == syntax.KEYWORD_ARGUMENT:
                name = child.child_by_field_id(syntax.NAME) or child
                value = self.read(child.child_by_field_id(syntax.VALUE))
                keywords.append((self.text.name(name), value))
            elif kind == syntax.DICTIONARY_SPLAT:
                keywords.append(("**", self.inner(child)))
            elif kind not in EXTRAS:
                positional.append(self.read(child))
        return tuple(positional), tuple(keywords)

    @reads("parenthesized_expression", "type", "as_pattern_target")
    def inner(self, node: Node) -> int:
        slot = 0
        for child in node.named_children:
            slot = self.read(child) or slot
        return slot

    def derived(self, operation: str, base: int) -> int:
        return self.slots.add(Derived(operation, base)) if base else 0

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

    @reads("comment", "line_continuation", "pass_statement")
    def nothing(self, node: Node) -> int:
        return 0

    @reads("none")
    def none(self, node: Node) -> int:
        return self.slots.none

    @reads("ellipsis")
    def ellipsis(self, node: Node) -> int:
        return self.slots.literal("ellipsis")

    @reads("true", "false")
    def boolean(self, node: Node) -> int:
        return self.slots.literal("bool", node.end_byte - node.start_byte == len("True"))

    @reads("integer")
    def integer(self, node: Node) -> int:
        digits = self.text.content[node.start_byte : node.end_byte]
        value = int(digits) if len(digits) < 10 and digits.isdigit() else None
        return self.slots.literal("int", value)

    @reads("float")
    def float_(self, node: Node) -> int:
        return self.slots.literal("float")

    @reads("unary_operator")
    def unary(self, node: Node) -> int:
        operand = self.table[self.inner(node)]
        if type(operand) is Literal and type(operand.value) is int and self.text.of(node)[0] == "-":
            return self.slots.literal("int", -operand.value)
        return 0

    @reads("string")
    def string(self, node: Node) -> int:
        prefix, value = self.text.string(node)
        if prefix:
            if "b" in prefix:
                return self.slots.literal("bytes")
            if "f" in prefix or "t" in prefix:
                return self._format(node, "r" in prefix)
        if self.quoting and not self.quoted_line and len(value) <= MAX_STRING:
            return self._quoted(node, value.strip())
        return self._text(value, "r" in prefix)

    def _text(self, value: str, raw: bool) -> int:
        if len(value) > MAX_STRING:
            return self.slots.literal("str")
        return self.slots.literal("str", value if raw else unescape(value))

    def _format(self, node: Node, raw: bool) -> int:
        pieces = []
        for child in node.named_children[1:-1]:
            if child.kind_id == syntax.INTERPOLATION:
                value, *details = [self.read(part) for part in parts(child)] or [0]
                pieces.append(0 if details else value)
            else:
                text = self.text.of(child).replace("{{", "{").replace("}}", "}")
                pieces.append(self._text(text, raw))
        return self.slots.add(Format(tuple(pieces)))

    @reads("concatenated_string")
    def concatenated(self, node: Node) -> int:
        pieces = tuple([self.read(child) for child in parts(node)])
        joined = ""
        for piece in pieces:
            literal = self.table[piece]
            if type(literal) is not Literal:
                return self.slots.add(Format(pieces))
            if type(literal.value) is not str:
                return self.slots.literal(literal.type)
            joined += literal.value
        return self._text(joined, True)

    def _quoted(self, node: Node, written: str) -> int:
        text, self.quoted_line = self.text, self.text.line(node)
        slot = 0
        if written != "None" and _DOTTED.fullmatch(written):
            for dots, name in enumerate(written.split("."), -written.count(".")):
                slot = self.slots.attribute(slot, name) if slot else self.find(name)
                if not slot:
                    break
                self.site(facts.OWNER if dots else USE, node, slot)
        else:
            self.text = Text(f"({written})".encode())
            root = syntax.PARSER.parse(self.text.content).root_node
            if not root.has_error and root.child_count == 1:
                statement = root.children[0]
                if statement.kind_id == syntax.EXPRESSION_STATEMENT:
                    slot = self.inner(statement)
        self.text, self.quoted_line = text, 0
        return self.slots.add(Quoted(written, slot))

    @reads("list", "tuple", "set", "expression_list", "pattern_list")
    def display(self, node: Node) -> int:
        items = [self.read(child) for child in node.named_children if child.kind_id not in EXTRAS]
        return self._display(_DISPLAYS[node.type], items, [])

    @reads("dictionary")
    def dictionary(self, node: Node) -> int:
        keys, items = [], []
        for child in parts(node):
            is_pair = child.kind_id == syntax.PAIR
            keys.append(self.read(child.child(0)) if is_pair else 0)
            items.append(self.read(child.child_by_field_id(syntax.VALUE) if is_pair else child))
        return self._display("dict", items, keys)

    def _display(self, type_: str, items: list[int], keys: list[int]) -> int:
        if len(items) > MAX_CONSTANTS and all(type(self.table[i]) is Literal for i in items):
            items = [*items[:MAX_CONSTANTS], self.slots.add(Derived("star", 0))]
            keys = [*keys[:MAX_CONSTANTS], 0] if keys else keys
        return self.slots.add(Display(type_, tuple(items), tuple(keys)))

    @reads("list_comprehension", "set_comprehension", "dictionary_comprehension")
    @reads("generator_expression")
    def comprehension(self, node: Node) -> int:
        outer = self.scope
        inner = Scope(INLINE, outer.definition, outer)
        element, *clauses = parts(node) or [node]
        for clause in clauses:
            if clause.kind_id == syntax.FOR_IN_CLAUSE and len(found := parts(clause)) > 1:
                source = self.read(found[1])  # the first is evaluated in the outer scope
                self.scope = inner
                operation = "aiter" if syntax.is_async(clause) else "iter"
                self.bind(found[0], self.derived(operation, source))
            else:
                for test in parts(clause):
                    self.scope.narrow(self.condition(test)[0])
        keys: tuple[int, ...] = ()
        if element.kind_id == syntax.PAIR:
            keys = (self.slots.add(Derived("many", self.read(element.child(0)))),)
            value = self.read(element.child_by_field_id(syntax.VALUE))
        else:
            value = self.read(element)
        self.scope = outer
        items = (self.slots.add(Derived("many", value)),)
        return self.slots.add(Display(_DISPLAYS[node.type], items, keys))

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
            items = tuple([self.read(item) for item in rest])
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
        if type(expression) is facts.Either and len(expression.options) == 1:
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

    @reads("boolean_operator")
    def boolean_operator(self, node: Node) -> int:
        return self.condition(node)[2]

    @reads("conditional_expression")
    def conditional(self, node: Node) -> int:
        found = parts(node)
        if len(found) != 3:
            return self.children(node)
        holds, fails, _ = self.condition(found[1])
        return self.slots.either([self.given(holds, found[0])[2], self.given(fails, found[2])[2]])

    def given(self, known: Changes, node: Node | None) -> tuple[Changes, Changes, int]:
        """`condition`, where `known` holds for this expression alone."""
        if not known:
            return self.condition(node)
        scope = self.scope
        fork = scope.fork()
        scope.narrow(known)
        result = self.condition(node)
        changes = scope.rewind(fork)[0]
        scope.narrow({key: slot for key, slot in changes.items() if known.get(key) != slot})
        return result

    def condition(self, node: Node | None) -> tuple[Changes, Changes, int]:
        """Read a test. Gives what is known if it holds, what if it fails, and its value."""
        if node is None:
            return {}, {}, 0
        node = syntax.unwrapped(node)
        kind = node.kind_id
        if kind != syntax.NOT_OPERATOR and kind != syntax.BOOLEAN_OPERATOR:
            slot = self.read(node)
            return (*self._class_test(node, slot), slot) if kind == syntax.CALL else ({}, {}, slot)
        self.descend(node)
        if kind == syntax.NOT_OPERATOR:
            fails, holds, _ = self.condition(node.named_children[-1])
            value = 0
        else:
            holds, fails, value = self.condition(node.child_by_field_id(syntax.LEFT))
            right = node.child_by_field_id(syntax.RIGHT)
            if (node.child_by_field_id(syntax.OPERATOR) or node).type == "and":
                more, _, value = self.given(holds, right)
                holds, fails = holds | more, {}
            else:
                other, more, second = self.given(fails, right)
                either = self.slots.either
                holds = {key: either([holds[key], other[key]]) for key in holds if key in other}
                fails, value = fails | more, either([value, second])
        self.depth -= 1
        return holds, fails, value

    def _class_test(self, node: Node, slot: int) -> tuple[Changes, Changes]:
        call = self.table[slot]
        if type(call) is not Call or len(call.arguments) != 2:
            return {}, {}
        if self.table[call.function] != "isinstance":  # type: ignore[index]
            return {}, {}
        subject = syntax.unwrapped(parts(node.child_by_field_id(syntax.ARGUMENTS) or node)[0])
        value, classes = call.arguments
        if subject.kind_id == syntax.NAMED_EXPRESSION:
            subject = subject.children[0]
        key: str | int
        if subject.kind_id == IDENTIFIER and self.scope.kind in (FUNCTION, INLINE):
            key = self.text.name(subject)
        elif subject.kind_id == ATTRIBUTE and type(value) is int and value:
            key = value
        else:
            return {}, {}
        add = self.slots.add
        return {key: add(Narrowed(value, classes))}, {key: add(Narrowed(value, classes, False))}
