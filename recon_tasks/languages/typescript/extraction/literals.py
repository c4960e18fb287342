"""Reads the objects and arrays that frameworks take as settings. Internal."""

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE
from recon_tasks.languages.typescript.extraction.syntax import Source, field, key_of, unwrap
from recon_tasks.languages.typescript.terms import Imported


def bare(node: Node) -> Node:
    """An expression without parentheses and casts."""
    while (node := unwrap(node)).type == "as_expression":
        node = children_of(node)[0]
    return node


def entries_of(node: Node | None, source: Source) -> dict[str, Node]:
    """An object literal's values by name. Anything else has none."""
    literal = node and bare(node)
    return {
        source.name(key_of(entry) or entry): field(entry, "value") or entry
        for entry in children_of(literal if literal and literal.type == "object" else None)
        if entry.type != "spread_element"
    }


def items_of(node: Node | None) -> list[Node]:
    """An array literal's items, with the operand for a spread. Anything else is one item."""
    if node is None or (node := bare(node)).type != "array":
        return [node] if node else []
    return [
        bare(children_of(it)[0] if it.type == "spread_element" else it) for it in children_of(node)
    ]


def imported_as(name: Node | None, outline: Outline) -> Imported | None:
    """Where `a` or `a.b` comes from, if the file imports `a`. Members are joined with dots."""
    if name is None or name.type not in ("identifier", "member_expression"):
        return None
    first, *members = outline.source.start(name, 80).split(".")
    found = outline.top.find(first, VALUE)
    if found is None or found.imported is None:
        return None
    names = filter(None, (found.imported.name, *members))
    return Imported(found.imported.specifier, ".".join(names))
