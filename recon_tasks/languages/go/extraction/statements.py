"""The rules for statements that open a block, or declare or assign a name. Internal."""

from collections.abc import Sequence

from tree_sitter import Node

from recon_tasks.languages.go.extraction.expressions import (
    BODY,
    IDENTIFIER,
    LEFT,
    OPERATOR,
    RIGHT,
)
from recon_tasks.languages.go.extraction.syntax import GRAMMAR
from recon_tasks.languages.go.extraction.types import NAME, TYPE, names_in, type_parameters
from recon_tasks.languages.go.extraction.walker import Walker, by_kind
from recon_tasks.languages.go.facts import Store, Use
from recon_tasks.languages.go.terms import (
    Address,
    Closure,
    Imported,
    Member,
    Name,
    Operation,
    Ranged,
    Result,
    Slot,
    Term,
    Text,
    Variable,
)
from recon_tasks.languages.kit.syntax import children_of, has_token

VALUE = GRAMMAR.field("value")

_IF = GRAMMAR.kind("if_statement")
_IF_PARTS = tuple(map(GRAMMAR.field, ("initializer", "condition", "consequence")))
_ALTERNATIVE = GRAMMAR.field("alternative")
_NAMES = (Name, Imported, Member)
_STORED = (*_NAMES, Slot, Address, Result, Closure, Text, Operation)


def spread(values: Sequence[Term], count: int) -> Sequence[Term]:
    """A value for each of `count` names."""
    if len(values) == count:
        return values
    if len(values) == 1 and values[0]:
        return [Result(values[0], position) for position in range(count)]
    return [None] * count


def _block(walker: Walker, node: Node) -> None:
    walker.enter()
    for child in node.named_children:
        walker.walk(child)
    walker.leave()


def _if(walker: Walker, node: Node) -> None:
    """A loop, since each `else if` lies inside the one before."""
    branch: Node | None = node
    opened = 0
    while branch is not None and branch.kind_id == _IF:
        walker.enter()
        opened += 1
        for field in _IF_PARTS:
            walker.walk(branch.child_by_field_id(field))
        branch = branch.child_by_field_id(_ALTERNATIVE)
    walker.walk(branch)
    for _ in range(opened):
        walker.leave()


def _type_switch(walker: Walker, node: Node) -> None:
    walker.enter()
    walker.walk(node.child_by_field_name("initializer"))
    value = walker.walk(node.child_by_field_id(VALUE))
    aliases = [walker.text(it) for it in children_of(node.child_by_field_name("alias"))]
    for case in (it for it in node.named_children if it.type in ("type_case", "default_case")):
        written = [it for it in case.children_by_field_id(TYPE) if it.is_named]
        types = [None if walker.text(it) == "nil" else walker.walk(it) for it in written]
        walker.enter()
        for alias in aliases:
            _declare(walker, alias, types[0] if len(types) == 1 else None, value)
        for statements in children_of(case)[len(written) :]:
            walker.walk(statements)
        walker.leave()
    walker.leave()


def _declare(walker: Walker, name: str, type_: Term, value: Term) -> None:
    if name != "_":
        walker.declare(name, slot := walker.slot(Variable(type_, value)))
        if type(value) is Closure:
            walker.closures[slot.index] = value.definition, name


def _bind(walker: Walker, targets: list[Node], values: Sequence[Term]) -> None:
    """`:=` declares only the names that its own block does not have."""
    for target, value in zip(targets, values, strict=False):
        if walker.is_declared_here(name := walker.text(target)):
            walker.assign(name, value)
        else:
            _declare(walker, name, None, value)


def _store(walker: Walker, targets: list[Node], values: Sequence[Term]) -> None:
    for target, value in zip(targets, values, strict=False):
        name = walker.text(target) if target.kind_id == IDENTIFIER else ""
        if name in walker.names:
            walker.assign(name, value)
        elif name != "_":
            term = walker.walk(target)
            if type(term) in _NAMES and type(value) in _STORED:
                walker.body.stores.append(
                    Store(term, value, walker.owner, walker.source.line(target))
                )


def _short_declaration(walker: Walker, node: Node) -> None:
    targets = children_of(node.child_by_field_id(LEFT))
    _bind(walker, targets, spread(walker.each(node.child_by_field_id(RIGHT)), len(targets)))


def _assignment(walker: Walker, node: Node) -> None:
    targets, sign = children_of(node.child_by_field_id(LEFT)), node.child_by_field_id(OPERATOR)
    values = spread(walker.each(node.child_by_field_id(RIGHT)), len(targets))
    if sign and sign.type != "=" and targets:
        before = walker.names.get(walker.text(targets[0]))
        values = [Operation((before, values[0]), sign.type == "+=")]
    _store(walker, targets, values)


def _clause(walker: Walker, node: Node) -> None:
    """The head of a `range` loop, or of a `select`'s case that receives."""
    targets = children_of(node.child_by_field_id(LEFT))
    right = walker.walk(node.child_by_field_id(RIGHT))
    values = [Ranged(right, 0), Ranged(right, 1)] if node.type == "range_clause" else [right, None]
    (_bind if has_token(node, ":=") else _store)(walker, targets, values)


def _variables(walker: Walker, node: Node) -> None:
    names, type_ = names_in(walker, node), walker.walk(node.child_by_field_id(TYPE))
    values = spread(walker.each(node.child_by_field_id(VALUE)), len(names))
    for name, value in zip(names, values, strict=True):
        _declare(walker, name, type_, value)


def _local_type(walker: Walker, node: Node) -> None:
    """It can have no methods of its own, so it stands for what it is made of."""
    if written := node.child_by_field_id(NAME):
        walker.declare(walker.text(written), walker.slot(None))
        walker.enter()
        type_parameters(walker, node)
        type_ = walker.walk(node.child_by_field_id(TYPE))
        walker.leave()
        walker.declare(walker.text(written), walker.slot(type_))


def _return(walker: Walker, node: Node) -> None:
    for listed in children_of(node):
        values = walker.each(listed)
        if values and values[0]:
            walker.body.returns.append(Use(values[0], walker.owner, walker.source.line(node)))


def body_of(walker: Walker, function: Node) -> None:
    """A function's statements share the block of its parameters."""
    for statements in children_of(function.child_by_field_id(BODY)):
        walker.walk(statements)


RULES = by_kind(
    {
        "block for_statement expression_switch_statement": _block,
        "expression_case default_case communication_case": _block,
        "if_statement": _if,
        "type_switch_statement": _type_switch,
        "short_var_declaration": _short_declaration,
        "assignment_statement": _assignment,
        "range_clause receive_statement": _clause,
        "var_spec const_spec": _variables,
        "type_spec type_alias": _local_type,
        "return_statement": _return,
    }
)
