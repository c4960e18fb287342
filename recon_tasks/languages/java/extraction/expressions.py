"""Expressions as terms. Internal."""

from tree_sitter import Node

from recon_tasks.languages.java.extraction.code import (
    BOOLEAN,
    CHAR,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    NULL,
    UNREAD,
    Coder,
    Readers,
    stated,
)
from recon_tasks.languages.java.extraction.syntax import operator_of
from recon_tasks.languages.java.facts import (
    CONSTRUCTOR,
    Assign,
    Call,
    Choice,
    ClassLiteral,
    Constant,
    Index,
    Lambda,
    Name,
    New,
    Operation,
    Reference,
    Select,
    This,
    Typed,
    Variable,
)
from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.kit.text import MAX_LENGTH
from recon_tasks.model import UNKNOWN

_TESTS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_SHIFTS = frozenset(("<<", ">>", ">>>"))
_STATEMENT_EXPRESSIONS = (
    "method_invocation", "object_creation_expression", "assignment_expression", "update_expression",
)  # fmt: skip


def _identifier(coder: Coder, node: Node) -> int:
    name = coder.source.of(node)
    local = coder.locals.get(name)
    if local is None:
        return coder.add(Name(name, coder.source.line(node)))
    if local.class_depth == coder.class_depth:
        return local.term
    return coder.add(
        Name(name, coder.source.line(node), local.term, coder.class_depth - local.class_depth)
    )


def _this(coder: Coder, node: Node) -> int:
    return coder.add(This(node.type == "super"))


def _chain(coder: Coder, last: Node) -> int:
    """`a.b().c.d()`, without a level of recursion for each step."""
    source, steps, value = coder.source, [], -1
    node: Node | None = last
    while node is not None:
        kind = node.type
        if kind != "method_invocation" and kind != "field_access":
            value = coder.read(node)
            break
        is_call = kind == "method_invocation"
        name = node.child_by_field_name("name" if is_call else "field") or node
        receiver = node.child_by_field_name("object")
        if name.type == "this":
            value = coder.add(This(False, source.name(receiver)))
            break
        steps.append((node, name, is_call))
        is_dotted = receiver is not None and name.start_byte - receiver.end_byte > len(".super")
        if is_dotted and any(it.type == "super" for it in node.children[1:]):
            value = coder.add(This(True, source.name(receiver)))
            break
        node = receiver
    for step, name, is_call in reversed(steps):
        if is_call:
            given = step.child_by_field_name("type_arguments")
            types = tuple(map(source.written, children_of(given))) if given else ()
            arguments = coder.arguments(step)
            value = coder.add(Call(value, source.of(name), source.line(name), arguments, types))
        else:
            value = coder.add(Select(max(value, UNREAD), source.of(name), source.line(name)))
    return value


def _new(coder: Coder, node: Node) -> int:
    source, parts = coder.source, children_of(node)
    outer = -1 if node.children[0].type == "new" else coder.read(parts[0])
    named = node.child_by_field_name("type") or node
    type, line = source.written(named), source.line(named)
    arguments, anonymous = coder.arguments(node), ""
    if parts and parts[-1].type == "class_body":
        anonymous = coder.classes.anonymous(parts[-1], type, coder.symbol, line)
    is_diamond = named.type == "generic_type" and not type.arguments
    return coder.add(New(type, line, arguments, is_diamond, anonymous, outer))


def _new_array(coder: Coder, node: Node) -> int:
    type = coder.source.written(node.child_by_field_name("type"))
    for dimension in node.children_by_field_name("dimensions"):
        coder.children(dimension)
        type = coder.source.with_dimensions(type, dimension)
    coder.read(node.child_by_field_name("value"))
    return coder.add(Typed(type, coder.source.line(node)))


def _cast(coder: Coder, node: Node) -> int:
    type = coder.source.written(node.child_by_field_name("type"))
    value = coder.read(node.child_by_field_name("value"))
    return coder.add(Typed(type, coder.source.line(node), value))


def _class_literal(coder: Coder, node: Node) -> int:
    return coder.add(ClassLiteral(coder.source.written(node.child(0)), coder.source.line(node)))


def _instance_of(coder: Coder, node: Node) -> int:
    coder.read(node.child_by_field_name("left"))
    type = node.child_by_field_name("right")
    if node.child_by_field_name("name"):
        coder.variable(node, type)
    else:
        coder.mention(type)
    coder.read(node.child_by_field_name("pattern"))
    return BOOLEAN


def _index(coder: Coder, node: Node) -> int:
    array = coder.read(node.child_by_field_name("array"))
    coder.read(node.child_by_field_name("index"))
    return coder.add(Index(array))


def _assign(coder: Coder, node: Node) -> int:
    target = coder.read(node.child_by_field_name("left"))
    value = coder.read(node.child_by_field_name("right"))
    if operator_of(node) != "=":
        value = coder.add(Operation(operator_of(node) == "+=", (target, value)))
    return coder.add(Assign(target, value))


def _binary(coder: Coder, last: Node) -> int:
    steps = []
    node: Node | None = last
    while node is not None and node.type == "binary_expression":
        steps.append(node)
        node = node.child_by_field_name("left")
    value = coder.read(node)
    for step in reversed(steps):
        operator, right = operator_of(step), coder.read(step.child_by_field_name("right"))
        if operator in _TESTS:
            value = BOOLEAN
        else:
            operands = (value,) if operator in _SHIFTS else (value, right)
            value = coder.add(Operation(operator == "+", operands))
    return value


def _unary(coder: Coder, node: Node) -> int:
    value = coder.read(node.child_by_field_name("operand"))
    if operator_of(node) == "!":
        return BOOLEAN
    return value if INT <= value <= DOUBLE else coder.add(Operation(False, (value,)))


def _ternary(coder: Coder, first: Node) -> int:
    options = []
    node: Node | None = first
    while node is not None and node.type == "ternary_expression":
        coder.read(node.child_by_field_name("condition"))
        options.append(coder.read(node.child_by_field_name("consequence")))
        node = node.child_by_field_name("alternative")
    return coder.add(Choice((*options, coder.read(node))))


def _lambda(coder: Coder, node: Node) -> int:
    source, term = coder.source, Lambda()
    position, mark, line = coder.add(term), coder.locals.mark(), source.line(node)
    given, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
    if given is None or given.type == "formal_parameters":
        named = [(it.name, stated(it.type)) for it, _ in coder.parameters(given)]
    else:
        named = [(source.of(it), None) for it in children_of(given) or [given]]
    term.parameters = tuple([coder.declare(name, Variable(type, line)) for name, type in named])
    returns, coder.returns = coder.returns, []
    value = coder.read(body)
    if body is not None and body.type == "block":
        term.results, ends = tuple(coder.returns), children_of(body)[-1:]
        may_not_end = any(it.type in ("throw_statement", "while_statement") for it in ends)
        term.gives_value = True if term.results else None if may_not_end else False
    else:
        term.results = (value,)
        term.gives_value = None if body and body.type in _STATEMENT_EXPRESSIONS else True
    coder.returns, term.end = returns, len(coder.terms)
    coder.locals.leave(mark)
    return position


def _reference(coder: Coder, node: Node) -> int:
    first, last = node.children[0], node.children[-1]
    name = CONSTRUCTOR if last.type == "new" else coder.source.of(last)
    if first.type == "field_access" and first.children[-1].type == "super":
        receiver = coder.add(This(True, coder.source.name(first.children[0])))
    else:
        receiver = coder.mention(first) or coder.read(first)
    return coder.add(Reference(receiver, name, coder.source.line(last)))


def _string(coder: Coder, node: Node) -> int:
    is_short = node.end_byte - node.start_byte <= MAX_LENGTH
    return coder.add(Constant("String", coder.source.string(node) if is_short else UNKNOWN))


def _integer(coder: Coder, node: Node) -> int:
    return LONG if coder.source.letters[node.end_byte - 1] in "lL" else INT


def _fraction(coder: Coder, node: Node) -> int:
    return FLOAT if coder.source.letters[node.end_byte - 1] in "fF" else DOUBLE


EXPRESSIONS: Readers = {
    **dict.fromkeys(("this", "super"), _this),
    **dict.fromkeys(("method_invocation", "field_access"), _chain),
    **dict.fromkeys(("true", "false"), lambda coder, node: BOOLEAN),
    **{f"{it}_integer_literal": _integer for it in ("decimal", "hex", "octal", "binary")},
    **{f"{it}_floating_point_literal": _fraction for it in ("decimal", "hex")},
    "character_literal": lambda coder, node: CHAR,
    "null_literal": lambda coder, node: NULL,
    "string_literal": _string,
    "identifier": _identifier,
    "object_creation_expression": _new,
    "array_creation_expression": _new_array,
    "cast_expression": _cast,
    "class_literal": _class_literal,
    "instanceof_expression": _instance_of,
    "array_access": _index,
    "assignment_expression": _assign,
    "binary_expression": _binary,
    "unary_expression": _unary,
    "ternary_expression": _ternary,
    "lambda_expression": _lambda,
    "method_reference": _reference,
}
