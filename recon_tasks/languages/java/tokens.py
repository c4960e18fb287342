"""What a Java file means, without its comments and layout. Internal."""

from recon_tasks.languages.java.extraction.syntax import Source
from recon_tasks.languages.kit.conventions import Token


def tokens(text: str) -> list[Token] | None:
    """None if the file has an error."""
    source = Source(text.encode("utf-8", "replace"))
    if source.root.has_error:
        return None
    found, waiting = [], source.root.children[::-1]
    while waiting:
        node = waiting.pop()
        if node.child_count and node.type != "string_literal":
            waiting += reversed(node.children)
        elif not node.is_extra:
            found.append(Token(source.line(node), source.of(node)))
    return found
