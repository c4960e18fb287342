"""The rules for expressions. Internal."""

from tree_sitter import Node

from recon_tasks.languages.go.extraction import types
from recon_tasks.languages.go.extraction.syntax import GRAMMAR
from recon_tasks.languages.go.extraction.walker import Walker, by_kind
from recon_tasks.languages.go.terms import (
    Address,
    Call,
    Closure,
    Composite,
    Imported,
    Index,
    Map,
    Member,
    Name,
    Operation,
    Pointer,
    Ranged,
    Slice,
    Slot,
    Term,
    Text,
    Variable,
)
from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.model import UNKNOWN

MAX_TEXT = 200
MAX_ELEMENTS = 200

IDENTIFIER = GRAMMAR.kind("identifier")
BODY, LEFT, RIGHT, OPERATOR = map(GRAMMAR.field, ("body", "left", "right", "operator"))

_OPERAND, _FIELD, _KEY, _VALUE = map(GRAMMAR.field, ("operand", "field", "key", "value"))
_FUNCTION, _ARGUMENTS = GRAMMAR.field("function"), GRAMMAR.field("arguments")
_TYPE_ARGUMENTS = GRAMMAR.field("type_arguments")
_BINARY, _KEYED, _BRACES = map(
    GRAMMAR.kind, ("binary_expression", "keyed_element", "literal_value")
)
_TESTS = frozenset(("==", "!=", "<", "<=", ">", ">=", "&&", "||"))
_NUMBER_BYTES = b"0123456789abcdefABCDEFxX_.,:+-{} \t\n"


def _selector(walker: Walker, node: Node) -> Term:
    operand, field = node.child_by_field_id(_OPERAND), node.child_by_field_id(_FIELD)
    if operand is None or field is None:
        return None
    if operand.kind_id == IDENTIFIER:
        qualifier = walker.text(operand)
        if local := walker.names.get(qualifier):
            return walker.use(Member(local, walker.text(field)), field)
        if path := walker.imports.get(qualifier):
            return walker.use(Imported(path, walker.text(field)), field)
    return walker.use(Member(walker.walk(operand), walker.text(field)), field)


def _called(walker: Walker, node: Node | None) -> Term:
    callee = walker.walk(node)
    if type(callee) is Slot:
        walker.called.add(callee.index)
    else:
        walker.unuse(callee.owner if type(callee) is Index else callee)
    return callee


def _call(walker: Walker, node: Node) -> Term:
    callee = _called(walker, node.child_by_field_id(_FUNCTION))
    if given := node.child_by_field_id(_TYPE_ARGUMENTS):
        callee = Index(callee, walker.each(given))
    arguments = node.child_by_field_id(_ARGUMENTS)
    line = walker.source.line(arguments or node)
    return walker.slot(Call(callee, walker.each(arguments), walker.owner, line))


def _conversion(walker: Walker, node: Node) -> Term:
    """The grammar takes `f[T](x)` for one too."""
    callee = _called(walker, node.child_by_field_id(types.TYPE))
    argument = walker.walk(node.child_by_field_id(_OPERAND))
    return walker.slot(Call(callee, (argument,), walker.owner, walker.source.line(node)))


def _index(walker: Walker, node: Node) -> Term:
    index = walker.walk(node.child_by_field_name("index"))
    return Index(walker.walk(node.child_by_field_id(_OPERAND)), (index,))


def _instance(walker: Walker, node: Node) -> Term:
    owner, *arguments = walker.each(node) or (None,)
    return Index(owner, tuple(arguments))


def _part(walker: Walker, node: Node) -> Term:
    """`s[1:]` has the type of `s`, but not its value."""
    return Operation(walker.each(node)[:1])


def _assertion(walker: Walker, node: Node) -> Term:
    value = walker.walk(node.child_by_field_id(_OPERAND))
    type_ = walker.walk(node.child_by_field_id(types.TYPE))
    return Variable(type_, value) if type_ else None


def _unary(walker: Walker, node: Node) -> Term:
    operand = walker.walk(node.child_by_field_id(_OPERAND))
    if operand is None:
        return None
    match walker.source.letters[node.start_byte]:
        case "&":
            return Address(operand)
        case "*":
            return Pointer(operand)
        case "<":
            return Ranged(operand, 0)
        case "!":
            return None
    return Operation((operand,))


def _binary(walker: Walker, node: Node) -> Term:
    """A loop, since a chain of operators leans left however long it is."""
    signs, rights = [], []
    left: Node | None = node
    while left is not None and left.kind_id == _BINARY:
        sign = left.child_by_field_id(OPERATOR)
        signs.append(sign.type if sign else "")
        rights.append(left.child_by_field_id(RIGHT))
        left = left.child_by_field_id(LEFT)
    operands = [walker.walk(left)]
    for sign_text, right in zip(reversed(signs), reversed(rights), strict=True):
        operand = walker.walk(right)
        operands.append(None if sign_text in ("<<", ">>") else operand)
    if signs[0] in _TESTS or not any(operands):
        return None
    return Operation(tuple(operands), signs.count("+") == len(signs))


def _string(walker: Walker, node: Node) -> Term:
    is_short = node.end_byte - node.start_byte <= MAX_TEXT
    text = walker.source.string(node) if is_short else UNKNOWN
    if text.startswith(("/", "http://")):
        walker.body.has_paths = True
    return Text(text)


def _composite(walker: Walker, node: Node) -> Term:
    type_ = walker.walk(node.child_by_field_id(types.TYPE))
    return _braces(walker, node.child_by_field_id(BODY) or node, type_)


def _braces(walker: Walker, node: Node, type_: Term = None) -> Term:
    keys: list[str] = []
    values: list[Term] = []
    has_fields = type(type_) not in (Map, Slice)
    held = type_.element if isinstance(type_, Map | Slice) else None
    if isinstance(type_, Name | Imported):
        held = Ranged(Variable(type_, None), 1)
    for element in () if _is_numbers(walker, node) else node.named_children:
        key = ""
        if element.is_extra:
            continue
        if element.kind_id == _KEYED:
            written = _content(element.child_by_field_id(_KEY))
            if has_fields and written and written.kind_id == IDENTIFIER:
                key = walker.text(written)
            else:
                walker.walk(written)
            value = _content(element.child_by_field_id(_VALUE))
        else:
            value = _content(element)
        keys.append(key)
        if held and value and value.kind_id == _BRACES:
            values.append(_braces(walker, value, held))
        else:
            values.append(walker.walk(value))
    if type_ is None:
        return None
    kept = tuple(keys[:MAX_ELEMENTS]), tuple(values[:MAX_ELEMENTS])
    return walker.slot(Composite(type_, *kept, walker.owner, walker.source.line(node)))


def _content(element: Node | None) -> Node | None:
    return element.named_child(0) if element and element.named_child_count else None


def _is_numbers(walker: Walker, node: Node) -> bool:
    """Generated tables are most of some files, and name nothing."""
    if node.end_byte - node.start_byte < 200:
        return False
    content = walker.source.content[node.start_byte : node.end_byte]
    if content[:100].translate(None, _NUMBER_BYTES) or content.translate(None, _NUMBER_BYTES):
        return False
    words = content.translate(bytes.maketrans(b",:+-{}", b"      ")).split()
    return max(words, default=b"0")[:1].isdigit()


def _closure(walker: Walker, node: Node) -> Term:
    body, outer = node.child_by_field_id(BODY), walker.owner
    name = f"{walker.body.definitions[outer].name}.func".removeprefix(".")
    signature = walker.source.signature(node.start_byte + len("func"), (body or node).start_byte)
    walker.owner = index = walker.define(name, "closure", node, signature)
    walker.enter()
    type_ = types.signature(walker, node, declares=True)
    for statements in children_of(body):
        walker.walk(statements)
    walker.leave()
    walker.owner = outer
    return Closure(type_, index)


RULES = by_kind(
    {
        "identifier": types.name,
        "selector_expression": _selector,
        "call_expression": _call,
        "type_conversion_expression": _conversion,
        "index_expression": _index,
        "type_instantiation_expression": _instance,
        "slice_expression": _part,
        "type_assertion_expression": _assertion,
        "unary_expression": _unary,
        "binary_expression": _binary,
        "interpreted_string_literal raw_string_literal": _string,
        "composite_literal": _composite,
        "literal_value": _braces,
        "func_literal": _closure,
        "parenthesized_expression variadic_argument": types.inner,
        "comment int_literal float_literal rune_literal nil true false": lambda walker, node: None,
    }
)
