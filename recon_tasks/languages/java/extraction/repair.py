"""Valid Java that the grammar does not know, and files that end too early. Internal."""

import re

from recon_tasks.languages.java.extraction.syntax import GRAMMAR, Source
from recon_tasks.languages.kit.syntax import errors, problems

# What is in group 1 is blanked: an annotation before `...`, `final` in a pattern, the outer names
# of a record pattern, and an import of a module.
_UNKNOWN_TO_GRAMMAR = (
    re.compile(rb"((?:@[\w.]{1,200}\s{0,20}){1,5})\.\.\."),
    re.compile(rb"\bcase\s+(final)\b"),
    re.compile(rb"\b(?:case|instanceof)\s+((?:\w+\.)+)\w+\("),
    re.compile(rb"(\bimport +module +[\w.]+ *;)"),
)
_MAX_BRACES = 4


def repaired(source: Source) -> list[tuple[int, str]]:
    """Give a source with errors a better tree, if there is one. Its problems are returned."""
    if not source.root.has_error:
        return []
    masked = bytearray(source.content)
    for pattern in _UNKNOWN_TO_GRAMMAR:
        for it in pattern.finditer(source.content):
            masked[it.start(1) : it.end(1)] = b" " * len(it[1])
    if masked != source.content:
        source.root = GRAMMAR.parse(bytes(masked))
    found = problems(map(source.line, errors(source.root, innermost=True)), "syntax error")
    # Without its closing braces, a class is one error, and none of its members would be read.
    if source.root.is_error or any(it.is_error for it in source.root.children):
        for count in range(1, _MAX_BRACES + 1):
            root = GRAMMAR.parse(bytes(masked) + b"}" * count)
            if not (root.is_error or any(it.is_error for it in root.children)):
                source.root = root
                break
    return found
