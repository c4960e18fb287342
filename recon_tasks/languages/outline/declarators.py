"""C's and C++'s names, which lie inside declarators and among macros. Internal."""

import re
from typing import NamedTuple

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of

_MACRO = rb"_{0,2}[A-Z][A-Z0-9]*_[A-Z0-9_]+"
_ARGUMENTS = rb"(?:\([^()\n]{0,80}\))?"
_MACROS = re.compile(
    # class API_EXPORT Name {
    rb"\b(?:class|struct) +([A-Z][A-Z0-9_]+)" rb" +(?!final\b)\w+\s*[:{]"
    # API_EXPORT int name(
    rb"|^[ \t]*(?:(?:static|extern|inline|virtual) +)*(" + _MACRO + rb") +(?=\w+[ *&<:]+[\w*&])"
    # BEGIN_NAMESPACE, on a line of its own
    rb"|^(" + _MACRO + rb")[ \t]*$"
    # int name() REQUIRES_LOCK(mutex);
    rb"|^[ \t]*[\w~][^\n(#=]{0,200}\([^\n#]{0,200}\)(?: const)?\s+(" + _MACRO + _ARGUMENTS + rb")"
    rb" ?[;{]",
    re.MULTILINE,
)  # fmt: skip

_CONDITION = re.compile(rb"^[ \t]*#[ \t]*(?:if|el|endif)(?:.*\\\n)*.*", re.MULTILINE)


class Declared(NamedTuple):
    name: Node
    parameters: Node | None  # if it is a function
    marks: str  # the `*` and `&` that belong to its type


def without_macros(content: bytes) -> bytes:
    """The macros that mostly stand for attributes, and that derail the parser, as spaces."""

    def blank(found: re.Match[bytes]) -> bytes:
        start, end = (at - found.start() for at in found.span(found.lastindex or 0))
        return found[0][:start] + b" " * (end - start) + found[0][end:]

    return _MACROS.sub(blank, content)


def without_conditions(content: bytes) -> bytes:
    """`#if` and its kin as spaces. The grammar knows them only between whole statements."""
    return _CONDITION.sub(lambda found: re.sub(rb".", b" ", found[0]), content)


def declared(node: Node) -> Declared:
    """What a declarator names. A pointer to a function is no function."""
    parameters, marks = None, ""
    while node.type.endswith("_declarator") and (inner := _inner(node)):
        if node.type == "function_declarator":
            marks += "(…)" * (inner.type == "parenthesized_declarator")
            parameters = node.child_by_field_name("parameters")
        elif node.type in ("pointer_declarator", "reference_declarator"):
            parameters, marks = None, marks + node.children[0].type
        node = inner
    return Declared(node, parameters, marks)


def _inner(node: Node) -> Node | None:
    return node.child_by_field_name("declarator") or next(iter(children_of(node)), None)
