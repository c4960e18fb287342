"""What a Go file means, without its comments and layout. Internal."""

import re

from recon_tasks.languages.go.extraction.syntax import Source
from recon_tasks.languages.kit.conventions import Token

_DIRECTIVE = re.compile(r"//(?:go:|export |line | ?\+build )")
_READS_COMMENTS = re.compile(r'import "C"|//\s*(?:Unordered o|O)utput:')  # cgo, and examples
_CLOSING = (")", "]", "}")


def tokens(text: str) -> list[Token] | None:
    """None if the file has an error. Depth stands for the line ends that part statements."""
    source = Source(text.encode("utf-8", "replace"))
    if source.root.has_error:
        return None
    found: list[Token] = []
    keeps_comments = bool(_READS_COMMENTS.search(text))
    waiting = [(child, 0) for child in reversed(source.root.children)]
    while waiting:
        node, depth = waiting.pop()
        if node.child_count and not node.type.endswith("string_literal"):
            waiting += ((child, depth + 1) for child in reversed(node.children))
            continue
        word = source.of(node)
        if node.is_extra:
            if keeps_comments or _DIRECTIVE.match(word):
                found.append(Token(source.line(node), word))
        elif word.strip("\n;"):
            if word in _CLOSING and found and found[-1].text.endswith(" ,"):
                found.pop()
            found.append(Token(source.line(node), f"{depth} {word}"))
    return found
