"""Python's grammar, and the numbers of its kinds of node and of its fields. Internal."""

import tree_sitter_python
from tree_sitter import Node

from recon_tasks.languages.kit.syntax import Grammar

GRAMMAR = Grammar(tree_sitter_python.language())
kind, _field = GRAMMAR.kind, GRAMMAR.field

ALIASED_IMPORT = kind("aliased_import")
ARGUMENT_LIST = kind("argument_list")
AS_PATTERN = kind("as_pattern")
ATTRIBUTE = kind("attribute")
BINARY_OPERATOR = kind("binary_operator")
BLOCK = kind("block")
BOOLEAN_OPERATOR = kind("boolean_operator")
COMPARISON = kind("comparison_operator")
CALL = kind("call")
CLASS_DEFINITION = kind("class_definition")
COMMENT = kind("comment")
CONCATENATED_STRING = kind("concatenated_string")
DECORATOR = kind("decorator")
DICTIONARY_SPLAT = kind("dictionary_splat")
ELIF_CLAUSE = kind("elif_clause")
ELSE_CLAUSE = kind("else_clause")
EXCEPT_CLAUSE = kind("except_clause")
EXPRESSION_STATEMENT = kind("expression_statement")
FOR_IN_CLAUSE = kind("for_in_clause")
FUNCTION_DEFINITION = kind("function_definition")
GENERIC_TYPE = kind("generic_type")
IDENTIFIER = kind("identifier")
IMPORT_FROM = kind("import_from_statement")
INTERPOLATION = kind("interpolation")
KEYWORD_ARGUMENT = kind("keyword_argument")
LIST_SPLAT = kind("list_splat")
NAMED_EXPRESSION = kind("named_expression")
NOT_OPERATOR = kind("not_operator")
PAIR = kind("pair")
PARENTHESIZED = kind("parenthesized_expression")
SLICE = kind("slice")
STRING = kind("string")
SUBSCRIPT = kind("subscript")
TUPLE_PATTERN = kind("tuple_pattern")
WILDCARD_IMPORT = kind("wildcard_import")

EXTRAS = frozenset((COMMENT, kind("line_continuation")))
SEQUENCES = frozenset(
    map(kind, ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"))
)
COLLECTIONS = frozenset(map(kind, ("argument_list", "list", "tuple", "set", "dictionary", "pair")))
CONSTANTS = frozenset(map(kind, ("integer", "float", "true", "false", "none")))
STARRED = frozenset((LIST_SPLAT, kind("list_splat_pattern")))

ARGUMENTS = _field("arguments")
BODY = _field("body")
CONDITION = _field("condition")
CONSEQUENCE = _field("consequence")
FUNCTION = _field("function")
LEFT = _field("left")
MEMBER = _field("attribute")
NAME = _field("name")
OBJECT = _field("object")
OPERATOR = _field("operator")
PARAMETERS = _field("parameters")
RETURN_TYPE = _field("return_type")
RIGHT = _field("right")
SUPERCLASSES = _field("superclasses")
TYPE = _field("type")
TYPE_PARAMETERS = _field("type_parameters")
VALUE = _field("value")


def children(node: Node) -> list[Node]:
    """The named children without comments. Errors stay, since the code inside them is read."""
    found = node.named_children
    for child in found:  # there are seldom any, and to look is cheaper than to copy
        if child.kind_id in EXTRAS:
            return [child for child in found if child.kind_id not in EXTRAS]
    return found


def unwrapped(node: Node) -> Node:
    """The expression inside any parentheses."""
    while node.kind_id == PARENTHESIZED and (inner := children(node)):
        node = inner[0]
    return node


def is_async(node: Node) -> bool:
    """Whether a `def`, `for` or `with` starts with `async`."""
    first = node.child(0)
    return first is not None and first.type == "async"
