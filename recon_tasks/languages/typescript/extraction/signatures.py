"""The signatures that nodes show. Each is what follows the name, without defaults. Internal."""

import re

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.syntax import field
from recon_tasks.languages.typescript.extraction.walker import Walker

_MAY_HIDE = re.compile(rb"=(?!>)|[/@]").search  # a default value, a comment or a decorator


def header(walker: Walker, node: Node) -> str:
    """A function from its type parameters to its return type, without default values."""
    source = walker.source
    single = field(node, "parameter")
    written = [
        _without_values(walker, parameter)
        for parameter in ([single] if single else children_of(field(node, "parameters")))
    ]
    generics = field(node, "type_parameters")
    returns = field(node, "return_type")
    result = source.of(returns).lstrip(": ") if returns else ""
    before = source.of(generics) if generics else ""
    return f"{before}({', '.join(written)}){': ' * bool(result)}{result}"


def _without_values(walker: Walker, node: Node) -> str:
    content, pieces, position = walker.source.content, [], node.start_byte
    if not _MAY_HIDE(content, position, node.end_byte):
        return walker.source.of(node)
    waiting = [(node, b"")]
    while waiting:
        piece, filler = waiting.pop()
        if filler or piece.type in ("comment", "decorator"):
            pieces += [content[position : piece.start_byte], filler]
            position = piece.end_byte
        elif piece.named_child_count:
            default = field(piece, "right" if "assignment" in piece.type else "value")
            hidden = default if piece.type != "pair_pattern" else None
            waiting.extend((c, b"..." * (c == hidden)) for c in reversed(piece.named_children))
    pieces.append(content[position : node.end_byte])
    return b"".join(pieces).decode("utf-8", "replace")


def declared_type(walker: Walker, annotation: Node | None) -> str:
    return _without_values(walker, annotation) if annotation else ""
