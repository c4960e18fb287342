"""What a TypeScript or JavaScript file means, without its comments and layout. Internal."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from recon_tasks.languages.kit.conventions import Token
from recon_tasks.languages.typescript.extraction.syntax import Source

# A comment that steers a compiler, a bundler or a test runner.
_PRAGMA = re.compile(r"@(jsx|jest-|vitest-)|webpack[A-Z]|<reference ")


def tokens(text: str, dialect: str) -> list[Token] | None:
    """None if the file has an error."""
    source = Source(text.encode("utf-8", "replace"), dialect)
    return None if source.root.has_error else list(_walk(source))


def _walk(source: Source) -> Iterator[Token]:
    waiting = [(source.root, 0)]
    while waiting:
        node, depth = waiting.pop()
        children = _telling(node, source)
        text = "" if node.child_count or node == source.root else source.of(node)
        if node.type == "jsx_text":
            text = re.sub(r"\s*\n\s*", " ", re.sub(r"^\s*\n\s*|\s*\n\s*$", "", text))
        if node.type == "parenthesized_expression" and "?." not in source.of(node):
            waiting += ((child, depth) for child in reversed(children[1:-1]))
        elif text or node.type != "jsx_text":
            yield Token(node.start_point[0] + 1, f"{depth} {node.type} {text}")
            waiting += ((child, depth + 1) for child in reversed(children))


def _telling(node: Node, source: Source) -> list[Node]:
    """Its children without comments, quotes, and the separators that may be left out."""
    if node.type == "string":
        return node.named_children
    found = [it for it in node.children if it.type != "comment" or _PRAGMA.search(source.of(it))]
    following = [it.type for it in found[1:]] + [""] * bool(found)
    return [
        it
        for it, after in zip(found, following, strict=True)
        if not (it.type == ";" and node.type != "for_statement")
        and not (it.type == "," and after in (")", "]", "}", ">"))
    ]
