"""Statements as terms, and the scopes that they open. Internal."""

from tree_sitter import Node

from recon_tasks.languages.java.extraction.code import CLASSES, UNREAD, Coder, Readers, stated
from recon_tasks.languages.java.extraction.syntax import operator_of
from recon_tasks.languages.java.facts import (
    Choice,
    Delegate,
    Label,
    New,
    Return,
    Variable,
)
from recon_tasks.languages.kit.syntax import children_of

_SCOPES = (
    "block", "constructor_body", "for_statement", "catch_clause", "switch_rule", "while_statement",
)  # fmt: skip
_SKIPPED = (
    "line_comment", "block_comment", "break_statement", "continue_statement", "modifiers",
    "annotation", "marker_annotation",
)  # fmt: skip


def _scope(coder: Coder, node: Node) -> int:
    mark = coder.locals.mark()
    for child in node.named_children:
        coder.read(child)
    coder.locals.leave(mark)
    return UNREAD


def _local_class(coder: Coder, node: Node) -> int:
    coder.classes.named(node, coder.symbol)
    return UNREAD


def _declaration(coder: Coder, node: Node) -> int:
    type = node.child_by_field_name("type")
    for declarator in node.children_by_field_name("declarator"):
        coder.variable(declarator, type)
    return UNREAD


def _resource(coder: Coder, node: Node) -> int:
    type = node.child_by_field_name("type")
    return coder.variable(node, type) if type else coder.children(node)


def _try(coder: Coder, node: Node) -> int:
    mark = coder.locals.mark()
    for child in node.named_children:
        coder.read(child)
        if child.type == "block":
            coder.locals.leave(mark)
    return UNREAD


def _caught(coder: Coder, node: Node) -> int:
    types = next((children_of(it) for it in node.children if it.type == "catch_type"), [])
    value = coder.add(Choice(tuple(map(coder.mention, types))))
    name = coder.source.name(node.child_by_field_name("name"))
    return coder.declare(name, Variable(None, coder.source.line(node), value))


def _each(coder: Coder, node: Node) -> int:
    mark = coder.locals.mark()
    coder.variable(node, node.child_by_field_name("type"), is_element=True)
    coder.read(node.child_by_field_name("body"))
    coder.locals.leave(mark)
    return UNREAD


def _if(coder: Coder, first: Node) -> int:
    node: Node | None = first
    while node is not None and node.type == "if_statement":
        mark, condition = coder.locals.mark(), node.child_by_field_name("condition")
        coder.read(condition)
        # What `!(x instanceof A a)` binds is there after the branch, and not in it.
        bound = coder.locals.since(mark)
        is_negated = bool(bound) and _is_negated(condition)
        if is_negated:
            coder.locals.leave(mark)
        coder.read(node.child_by_field_name("consequence"))
        coder.locals.leave(mark)
        for name, local in bound if is_negated else ():
            coder.locals.declare(name, local)
        node = node.child_by_field_name("alternative")
    return coder.read(node)


def _return(coder: Coder, node: Node) -> int:
    if children := children_of(node):
        value = coder.read(children[0])
        if coder.returns is None:
            coder.add(Return(value))
        else:
            coder.returns.append(value)
    return UNREAD


def _throw(coder: Coder, node: Node) -> int:
    term = coder.terms[coder.last(node)]
    if isinstance(term, New):
        coder.raised.setdefault(coder.symbol, {})[term.type.name] = None
    return UNREAD


def _switch(coder: Coder, node: Node) -> int:
    subject = coder.read(node.child_by_field_name("condition"))
    before, mark = (coder.subject, coder.yields), coder.locals.mark()
    coder.subject, coder.yields = subject, []
    for rule in children_of(node.child_by_field_name("body")):
        start = coder.locals.mark()
        for child in rule.named_children:
            value = coder.read(child)
            if rule.type == "switch_rule" and child.type == "expression_statement":
                coder.yields.append(value)
        if rule.type == "switch_rule":
            coder.locals.leave(start)
    found = coder.add(Choice(tuple(coder.yields)))
    coder.subject, coder.yields = before
    coder.locals.leave(mark)
    return found


def _yield(coder: Coder, node: Node) -> int:
    value = coder.last(node)
    coder.yields.append(value)
    return UNREAD


def _label(coder: Coder, node: Node) -> int:
    for child in node.named_children:
        if child.type == "identifier":
            coder.add(Label(coder.subject, coder.source.of(child), coder.source.line(child)))
        else:
            coder.read(child)
    return UNREAD


def _pattern(coder: Coder, node: Node) -> int:
    parts = [it for it in children_of(node) if it.type != "modifiers"]
    if len(parts) != 2:
        return UNREAD
    type, line = stated(coder.source.written(parts[0])), coder.source.line(node)
    return coder.declare(coder.source.of(parts[1]), Variable(type, line))


def _delegate(coder: Coder, node: Node) -> int:
    coder.read(node.child_by_field_name("object"))
    keyword = node.child_by_field_name("constructor") or node
    line = coder.source.line(keyword)
    return coder.add(Delegate(keyword.type == "super", line, coder.arguments(node)))


def _is_negated(condition: Node | None) -> bool:
    """Whether its patterns have matched when it is false: it is a `!`, or an `||`."""
    while condition is not None and condition.type == "parenthesized_expression":
        condition = next(iter(children_of(condition)), None)
    return condition is not None and operator_of(condition) in ("!", "||")


STATEMENTS: Readers = {
    **dict.fromkeys(_SKIPPED, lambda coder, node: UNREAD),
    **dict.fromkeys(_SCOPES, _scope),
    **dict.fromkeys(CLASSES, _local_class),
    **dict.fromkeys(("type_pattern", "record_pattern_component"), _pattern),
    "expression_statement": Coder.last,
    "parenthesized_expression": Coder.last,
    "update_expression": Coder.last,
    "labeled_statement": Coder.last,
    "local_variable_declaration": _declaration,
    "resource": _resource,
    "try_with_resources_statement": _try,
    "catch_formal_parameter": _caught,
    "enhanced_for_statement": _each,
    "if_statement": _if,
    "return_statement": _return,
    "throw_statement": _throw,
    "switch_expression": _switch,
    "switch_label": _label,
    "yield_statement": _yield,
    "explicit_constructor_invocation": _delegate,
}
