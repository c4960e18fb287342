"""Statements and expressions as terms. Local variables are resolved here. Internal."""

from collections.abc import Callable
from typing import Protocol

from tree_sitter import Node

from recon_tasks.languages.java.extraction.syntax import MAX_DEPTH, Source
from recon_tasks.languages.java.facts import (
    CONSTRUCTOR,
    Assign,
    Call,
    Choice,
    ClassLiteral,
    Constant,
    Delegate,
    Enter,
    Index,
    Label,
    Lambda,
    Name,
    New,
    Operation,
    Parameter,
    Reference,
    Return,
    Select,
    Term,
    This,
    Typed,
    Variable,
    Written,
)
from recon_tasks.languages.kit.syntax import TooDeep, children_of
from recon_tasks.languages.kit.text import MAX_LENGTH
from recon_tasks.model import UNKNOWN

CLASSES = (
    "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
    "annotation_type_declaration",
)  # fmt: skip

# Every file's terms start with these.
_SHARED = ("", "boolean", "int", "long", "float", "double", "char", "null")
_UNREAD, _BOOLEAN, _INT, _LONG, _FLOAT, _DOUBLE, _CHAR, _NULL = range(len(_SHARED))

_TESTS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_SHIFTS = frozenset(("<<", ">>", ">>>"))
_STATEMENT_EXPRESSIONS = (
    "method_invocation", "object_creation_expression", "assignment_expression", "update_expression",
)  # fmt: skip
_TYPES = frozenset(("type_identifier", "scoped_type_identifier", "generic_type", "array_type"))
_SCOPES = (
    "block", "constructor_body", "for_statement", "catch_clause", "switch_rule", "while_statement",
)  # fmt: skip
_SKIPPED = (
    "line_comment", "block_comment", "break_statement", "continue_statement", "modifiers",
    "annotation", "marker_annotation",
)  # fmt: skip


class LocalClasses(Protocol):
    def named(self, node: Node, parent: int) -> None: ...
    def anonymous(self, body: Node, base: Written, parent: int, line: int) -> str: ...


class Coder:
    """Each method that reads a node gives the position of the term for its value."""

    def __init__(self, source: Source, classes: LocalClasses) -> None:
        self.terms: list[Term] = [Constant(it) for it in _SHARED]
        self.symbol = 0
        self.raised: dict[int, dict[str, None]] = {}  # by symbol
        self.depth = 0
        self.class_depth = 0
        self._source, self._classes = source, classes
        self._locals: dict[str, tuple[int, int]] = {}  # the term, and the depth of its class
        self._hidden: list[tuple[str, tuple[int, int] | None]] = []
        self._returns: list[int] | None = None  # of the lambda that is being read
        self._yields: list[int] = []
        self._subject = _UNREAD

    def add(self, term: Term) -> int:
        self.terms.append(term)
        return len(self.terms) - 1

    def enter(self, symbol: int) -> None:
        self.symbol = symbol
        self.terms.append(Enter(symbol))

    def mention(self, node: Node | None) -> int:
        if node is None or node.type not in _TYPES:
            return _UNREAD
        return self.add(Typed(self._source.written(node), self._source.line(node)))

    def read(self, node: Node | None) -> int:
        if node is None:
            return _UNREAD
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeep(self._source.line(node))
        found = _READERS.get(node.type, Coder._children)(self, node)
        self.depth -= 1
        return found

    def function(self, parameters: list[tuple[Parameter, int]], body: Node | None) -> None:
        mark, returns, self._returns = len(self._hidden), self._returns, None
        for it, line in parameters:
            self._declare(it.name, Variable(it.type, line, annotations=it.annotations))
        self.read(body)
        self._returns = returns
        self._leave(mark)

    def parameters(self, node: Node | None) -> list[tuple[Parameter, int]]:
        """Those of a method, a record or a lambda, each with its line."""
        source, found = self._source, []
        for child in children_of(node):
            if child.type == "formal_parameter":
                named, type = child, source.written(child.child_by_field_name("type"))
            elif child.type == "spread_parameter" and len(parts := children_of(child)) > 1:
                named, type = parts[-1], source.written(parts[parts[0].type == "modifiers"])
                type = Written(type.name, type.arguments, type.dimensions + 1)
            else:
                continue
            type = source.with_dimensions(type, named.child_by_field_name("dimensions"))
            annotations = tuple(it for it, _ in source.modifiers(child)[1])
            name = source.name(named.child_by_field_name("name"))
            found.append((Parameter(name, type, annotations), source.line(child)))
        return found

    def arguments(self, node: Node) -> tuple[int, ...]:
        return tuple([self.read(it) for it in children_of(node.child_by_field_name("arguments"))])

    # Scopes

    def _declare(self, name: str, variable: Variable) -> int:
        self._hidden.append((name, self._locals.get(name)))
        self._locals[name] = len(self.terms), self.class_depth
        return self.add(variable)

    def _leave(self, mark: int) -> None:
        while len(self._hidden) > mark:
            name, before = self._hidden.pop()
            if before is None:
                del self._locals[name]
            else:
                self._locals[name] = before

    def _variable(self, node: Node, type: Node | None, *, is_element: bool = False) -> int:
        source = self._source
        value = node.child_by_field_name("value")
        written = source.written(type)
        written = source.with_dimensions(written, node.child_by_field_name("dimensions"))
        name, line = source.name(node.child_by_field_name("name")), source.line(type or node)
        given = self.read(value) if value else -1
        return self._declare(name, Variable(_stated(written), line, given, is_element))

    # Statements

    def _skip(self, node: Node) -> int:
        return _UNREAD

    def _children(self, node: Node) -> int:
        for child in node.named_children:
            self.read(child)
        return _UNREAD

    def _last(self, node: Node) -> int:
        children = children_of(node)
        return self.read(children[-1]) if children else _UNREAD

    def _scope(self, node: Node) -> int:
        mark = len(self._hidden)
        for child in node.named_children:
            self.read(child)
        self._leave(mark)
        return _UNREAD

    def _local_class(self, node: Node) -> int:
        self._classes.named(node, self.symbol)
        return _UNREAD

    def _declaration(self, node: Node) -> int:
        type = node.child_by_field_name("type")
        for declarator in node.children_by_field_name("declarator"):
            self._variable(declarator, type)
        return _UNREAD

    def _resource(self, node: Node) -> int:
        type = node.child_by_field_name("type")
        return self._variable(node, type) if type else self._children(node)

    def _try(self, node: Node) -> int:
        mark = len(self._hidden)
        for child in node.named_children:
            self.read(child)
            if child.type == "block":
                self._leave(mark)
        return _UNREAD

    def _caught(self, node: Node) -> int:
        types = next((children_of(it) for it in node.children if it.type == "catch_type"), [])
        value = self.add(Choice(tuple(map(self.mention, types))))
        name = self._source.name(node.child_by_field_name("name"))
        return self._declare(name, Variable(None, self._source.line(node), value))

    def _each(self, node: Node) -> int:
        mark = len(self._hidden)
        self._variable(node, node.child_by_field_name("type"), is_element=True)
        self.read(node.child_by_field_name("body"))
        self._leave(mark)
        return _UNREAD

    def _if(self, first: Node) -> int:
        node: Node | None = first
        while node is not None and node.type == "if_statement":
            mark, condition = len(self._hidden), node.child_by_field_name("condition")
            self.read(condition)
            # What `!(x instanceof A a)` binds is there after the branch, and not in it.
            bound = [(name, self._locals[name]) for name, _ in self._hidden[mark:]]
            is_negated = bool(bound) and _is_negated(condition)
            if is_negated:
                self._leave(mark)
            self.read(node.child_by_field_name("consequence"))
            self._leave(mark)
            for name, local in bound if is_negated else ():
                self._hidden.append((name, self._locals.get(name)))
                self._locals[name] = local
            node = node.child_by_field_name("alternative")
        return self.read(node)

    def _return(self, node: Node) -> int:
        if children := children_of(node):
            value = self.read(children[0])
            if self._returns is None:
                self.add(Return(value))
            else:
                self._returns.append(value)
        return _UNREAD

    def _throw(self, node: Node) -> int:
        term = self.terms[self._last(node)]
        if isinstance(term, New):
            self.raised.setdefault(self.symbol, {})[term.type.name] = None
        return _UNREAD

    def _switch(self, node: Node) -> int:
        subject = self.read(node.child_by_field_name("condition"))
        before, mark = (self._subject, self._yields), len(self._hidden)
        self._subject, self._yields = subject, []
        for rule in children_of(node.child_by_field_name("body")):
            start = len(self._hidden)
            for child in rule.named_children:
                value = self.read(child)
                if rule.type == "switch_rule" and child.type == "expression_statement":
                    self._yields.append(value)
            if rule.type == "switch_rule":
                self._leave(start)
        found = self.add(Choice(tuple(self._yields)))
        self._subject, self._yields = before
        self._leave(mark)
        return found

    def _yield(self, node: Node) -> int:
        value = self._last(node)
        self._yields.append(value)
        return _UNREAD

    def _label(self, node: Node) -> int:
        for child in node.named_children:
            if child.type == "identifier":
                self.add(Label(self._subject, self._source.of(child), self._source.line(child)))
            else:
                self.read(child)
        return _UNREAD

    def _pattern(self, node: Node) -> int:
        parts = [it for it in children_of(node) if it.type != "modifiers"]
        if len(parts) != 2:
            return _UNREAD
        type, line = _stated(self._source.written(parts[0])), self._source.line(node)
        return self._declare(self._source.of(parts[1]), Variable(type, line))

    def _delegate(self, node: Node) -> int:
        self.read(node.child_by_field_name("object"))
        keyword = node.child_by_field_name("constructor") or node
        line = self._source.line(keyword)
        return self.add(Delegate(keyword.type == "super", line, self.arguments(node)))

    # Expressions

    def _identifier(self, node: Node) -> int:
        name = self._source.of(node)
        local = self._locals.get(name)
        if local is None:
            return self.add(Name(name, self._source.line(node)))
        if local[1] == self.class_depth:
            return local[0]
        return self.add(Name(name, self._source.line(node), local[0], self.class_depth - local[1]))

    def _this(self, node: Node) -> int:
        return self.add(This(node.type == "super"))

    def _chain(self, last: Node) -> int:
        """`a.b().c.d()`, without a level of recursion for each step."""
        source, steps, value = self._source, [], -1
        node: Node | None = last
        while node is not None:
            kind = node.type
            if kind != "method_invocation" and kind != "field_access":
                value = self.read(node)
                break
            is_call = kind == "method_invocation"
            name = node.child_by_field_name("name" if is_call else "field") or node
            receiver = node.child_by_field_name("object")
            if name.type == "this":
                value = self.add(This(False, source.name(receiver)))
                break
            steps.append((node, name, is_call))
            is_dotted = receiver is not None and name.start_byte - receiver.end_byte > len(".super")
            if is_dotted and any(it.type == "super" for it in node.children[1:]):
                value = self.add(This(True, source.name(receiver)))
                break
            node = receiver
        for step, name, is_call in reversed(steps):
            if is_call:
                given = step.child_by_field_name("type_arguments")
                types = tuple(map(source.written, children_of(given))) if given else ()
                arguments = self.arguments(step)
                value = self.add(Call(value, source.of(name), source.line(name), arguments, types))
            else:
                value = self.add(Select(max(value, _UNREAD), source.of(name), source.line(name)))
        return value

    def _new(self, node: Node) -> int:
        source, parts = self._source, children_of(node)
        outer = -1 if node.children[0].type == "new" else self.read(parts[0])
        named = node.child_by_field_name("type") or node
        type, line = source.written(named), source.line(named)
        arguments, anonymous = self.arguments(node), ""
        if parts and parts[-1].type == "class_body":
            anonymous = self._classes.anonymous(parts[-1], type, self.symbol, line)
        is_diamond = named.type == "generic_type" and not type.arguments
        return self.add(New(type, line, arguments, is_diamond, anonymous, outer))

    def _new_array(self, node: Node) -> int:
        type = self._source.written(node.child_by_field_name("type"))
        for dimension in node.children_by_field_name("dimensions"):
            self._children(dimension)
            type = self._source.with_dimensions(type, dimension)
        self.read(node.child_by_field_name("value"))
        return self.add(Typed(type, self._source.line(node)))

    def _cast(self, node: Node) -> int:
        type = self._source.written(node.child_by_field_name("type"))
        value = self.read(node.child_by_field_name("value"))
        return self.add(Typed(type, self._source.line(node), value))

    def _class_literal(self, node: Node) -> int:
        return self.add(ClassLiteral(self._source.written(node.child(0)), self._source.line(node)))

    def _instance_of(self, node: Node) -> int:
        self.read(node.child_by_field_name("left"))
        type = node.child_by_field_name("right")
        if node.child_by_field_name("name"):
            self._variable(node, type)
        else:
            self.mention(type)
        self.read(node.child_by_field_name("pattern"))
        return _BOOLEAN

    def _index(self, node: Node) -> int:
        array = self.read(node.child_by_field_name("array"))
        self.read(node.child_by_field_name("index"))
        return self.add(Index(array))

    def _assign(self, node: Node) -> int:
        target = self.read(node.child_by_field_name("left"))
        value = self.read(node.child_by_field_name("right"))
        if _operator(node) != "=":
            value = self.add(Operation(_operator(node) == "+=", (target, value)))
        return self.add(Assign(target, value))

    def _binary(self, last: Node) -> int:
        steps = []
        node: Node | None = last
        while node is not None and node.type == "binary_expression":
            steps.append(node)
            node = node.child_by_field_name("left")
        value = self.read(node)
        for step in reversed(steps):
            operator, right = _operator(step), self.read(step.child_by_field_name("right"))
            if operator in _TESTS:
                value = _BOOLEAN
            else:
                operands = (value,) if operator in _SHIFTS else (value, right)
                value = self.add(Operation(operator == "+", operands))
        return value

    def _unary(self, node: Node) -> int:
        value = self.read(node.child_by_field_name("operand"))
        if _operator(node) == "!":
            return _BOOLEAN
        return value if _INT <= value <= _DOUBLE else self.add(Operation(False, (value,)))

    def _ternary(self, first: Node) -> int:
        options = []
        node: Node | None = first
        while node is not None and node.type == "ternary_expression":
            self.read(node.child_by_field_name("condition"))
            options.append(self.read(node.child_by_field_name("consequence")))
            node = node.child_by_field_name("alternative")
        return self.add(Choice((*options, self.read(node))))

    def _lambda(self, node: Node) -> int:
        source, term = self._source, Lambda()
        position, mark, line = self.add(term), len(self._hidden), source.line(node)
        given, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        if given is None or given.type == "formal_parameters":
            named = [(it.name, _stated(it.type)) for it, _ in self.parameters(given)]
        else:
            named = [(source.of(it), None) for it in children_of(given) or [given]]
        term.parameters = tuple([self._declare(name, Variable(type, line)) for name, type in named])
        returns, self._returns = self._returns, []
        value = self.read(body)
        if body is not None and body.type == "block":
            term.results, ends = tuple(self._returns), children_of(body)[-1:]
            may_not_end = any(it.type in ("throw_statement", "while_statement") for it in ends)
            term.gives_value = True if term.results else None if may_not_end else False
        else:
            term.results = (value,)
            term.gives_value = None if body and body.type in _STATEMENT_EXPRESSIONS else True
        self._returns, term.end = returns, len(self.terms)
        self._leave(mark)
        return position

    def _reference(self, node: Node) -> int:
        first, last = node.children[0], node.children[-1]
        name = CONSTRUCTOR if last.type == "new" else self._source.of(last)
        if first.type == "field_access" and first.children[-1].type == "super":
            receiver = self.add(This(True, self._source.name(first.children[0])))
        else:
            receiver = self.mention(first) or self.read(first)
        return self.add(Reference(receiver, name, self._source.line(last)))

    def _string(self, node: Node) -> int:
        is_short = node.end_byte - node.start_byte <= MAX_LENGTH
        return self.add(Constant("String", self._source.string(node) if is_short else UNKNOWN))

    def _integer(self, node: Node) -> int:
        return _LONG if self._source.letters[node.end_byte - 1] in "lL" else _INT

    def _fraction(self, node: Node) -> int:
        return _FLOAT if self._source.letters[node.end_byte - 1] in "fF" else _DOUBLE


def _stated(type: Written) -> Written | None:
    return None if type.name in ("var", "val") else type


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


def _is_negated(condition: Node | None) -> bool:
    """Whether its patterns have matched when it is false: it is a `!`, or an `||`."""
    while condition is not None and condition.type == "parenthesized_expression":
        condition = next(iter(children_of(condition)), None)
    return condition is not None and _operator(condition) in ("!", "||")


_READERS: dict[str, Callable[[Coder, Node], int]] = {
    **dict.fromkeys(_SKIPPED, Coder._skip),
    **dict.fromkeys(_SCOPES, Coder._scope),
    **dict.fromkeys(CLASSES, Coder._local_class),
    **dict.fromkeys(("this", "super"), Coder._this),
    **dict.fromkeys(("method_invocation", "field_access"), Coder._chain),
    **dict.fromkeys(("type_pattern", "record_pattern_component"), Coder._pattern),
    **dict.fromkeys(("true", "false"), lambda coder, node: _BOOLEAN),
    **{f"{it}_integer_literal": Coder._integer for it in ("decimal", "hex", "octal", "binary")},
    **{f"{it}_floating_point_literal": Coder._fraction for it in ("decimal", "hex")},
    "character_literal": lambda coder, node: _CHAR,
    "null_literal": lambda coder, node: _NULL,
    "string_literal": Coder._string,
    "identifier": Coder._identifier,
    "expression_statement": Coder._last,
    "parenthesized_expression": Coder._last,
    "update_expression": Coder._last,
    "labeled_statement": Coder._last,
    "local_variable_declaration": Coder._declaration,
    "resource": Coder._resource,
    "try_with_resources_statement": Coder._try,
    "catch_formal_parameter": Coder._caught,
    "enhanced_for_statement": Coder._each,
    "if_statement": Coder._if,
    "return_statement": Coder._return,
    "throw_statement": Coder._throw,
    "switch_expression": Coder._switch,
    "switch_label": Coder._label,
    "yield_statement": Coder._yield,
    "explicit_constructor_invocation": Coder._delegate,
    "object_creation_expression": Coder._new,
    "array_creation_expression": Coder._new_array,
    "cast_expression": Coder._cast,
    "class_literal": Coder._class_literal,
    "instanceof_expression": Coder._instance_of,
    "array_access": Coder._index,
    "assignment_expression": Coder._assign,
    "binary_expression": Coder._binary,
    "unary_expression": Coder._unary,
    "ternary_expression": Coder._ternary,
    "lambda_expression": Coder._lambda,
    "method_reference": Coder._reference,
}
