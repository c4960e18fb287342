"""Turns a written type into a term. Internal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from recon_tasks.languages.typescript.extraction.forms import (
    ARRAY,
    EMPTY,
    MAX_WIDTH,
    either,
    member,
)
from recon_tasks.languages.typescript.extraction.scopes import TYPE, Scope
from recon_tasks.languages.typescript.extraction.syntax import arguments_of, parts
from recon_tasks.languages.typescript.facts import Op, Term

if TYPE_CHECKING:
    from recon_tasks.languages.typescript.extraction.terms import Terms


def type_term(terms: Terms, node: Node, operands: list[Node], scope: Scope) -> Term:
    kind = node.type
    if kind in ("type_identifier", "nested_type_identifier", "member_expression"):
        return (Op.INSTANCE, terms.dotted(terms.source.text(node), scope, TYPE), ())
    if kind == "this_type":
        return terms.this("this", scope)
    if kind == "predefined_type":
        name = terms.source.text(node)
        return (
            (Op.INSTANCE, (Op.GLOBAL, name.title()), ())
            if name in ("string", "number", "boolean")
            else None
        )
    if not operands:
        return None
    if kind in (
        "type_annotation",
        "parenthesized_type",
        "readonly_type",
        "constraint",
        "optional_type",
    ):
        return terms.type(operands[0], scope)
    if kind == "generic_type":
        generic = terms.dotted(terms.source.text(operands[0]), scope, TYPE)
        return (Op.INSTANCE, generic, terms.type_arguments(node, scope))
    if kind == "array_type":
        return (Op.INSTANCE, ARRAY, (terms.type(operands[0], scope),))
    if kind == "tuple_type" and all(operand.type != "rest_type" for operand in operands):
        items = [operand.child_by_field_name("type") or operand for operand in operands]
        return (Op.TUPLE, tuple(terms.type(item, scope) for item in items[:MAX_WIDTH]))
    if kind == "union_type":
        options = [
            o
            for o in operands
            if o.end_byte - o.start_byte > 9 or terms.source.text(o) not in EMPTY
        ]
        return either([terms.type(option, scope) for option in options])
    if kind == "intersection_type":
        return (Op.BOTH, tuple(terms.type(operand, scope) for operand in operands))
    if kind == "function_type":
        return terms.function(node)
    if kind == "type_query":
        load = operands[0].type == "call_expression"
        return (
            (Op.IMPORT, terms.source.string(arguments_of(operands[0])[0]) or "", "")
            if load and arguments_of(operands[0])
            else terms.expression(operands[0], scope)
        )
    if kind == "lookup_type":
        whole = terms.type(operands[0], scope)
        key = terms.source.string(next(iter(parts(operands[-1])), None))
        return whole and ((Op.ITEM, whole, None) if key is None else member(whole, key))
    return _object_type(terms, operands, scope) if kind == "object_type" else None


def _object_type(terms: Terms, members: list[Node], scope: Scope) -> Term:
    if [entry.type for entry in members] == ["index_signature"]:
        item = terms.type(members[0].child_by_field_name("type"), scope)
        return (Op.INSTANCE, (Op.GLOBAL, "Record"), (None, item))
    entries = []
    for entry in members[:MAX_WIDTH]:
        name = entry.child_by_field_name("name")
        if name is not None and entry.type == "method_signature":
            entries.append((terms.source.name(name), terms.function(entry)))
        elif name is not None and entry.type == "property_signature":
            entries.append(
                (terms.source.name(name), terms.type(entry.child_by_field_name("type"), scope))
            )
    return (Op.SHAPE, tuple(entries))
