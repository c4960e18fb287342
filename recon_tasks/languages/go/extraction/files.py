"""A Go file's facts. Internal."""

import re

from msgspec.msgpack import Encoder

from recon_tasks.languages.go.extraction import expressions, statements, types
from recon_tasks.languages.go.extraction.definitions import Definitions
from recon_tasks.languages.go.extraction.syntax import Source
from recon_tasks.languages.go.extraction.walker import Walker
from recon_tasks.languages.go.facts import HEADER, IMPORTS, Definition
from recon_tasks.languages.kit.syntax import errors, problems
from recon_tasks.model import Facts

_RULES = types.RULES | expressions.RULES | statements.RULES
_GENERATED = re.compile(r"// Code generated .* DO NOT EDIT\.$")
_encode = Encoder().encode


def read_file(content: bytes) -> Facts:
    source = Source(content)
    walker = Walker(source, _RULES)
    body, comments = walker.body, _first_comments(source)
    tags = ("generated",) * any(map(_GENERATED.match, comments))
    body.definitions.append(Definition("", "module", 1, len(source.starts), tags=tags))
    body.header.constraint = _constraint(comments)
    definitions = Definitions(walker)
    definitions.read(source.root)
    _name_closures(walker)
    declarations: dict[str, object] = {
        key: _encode(it) for key, it in definitions.declarations.items()
    }
    declarations[HEADER] = _encode(body.header)
    declarations[IMPORTS] = [(it.path, it.alias) for it in body.imports if it.alias in ("", ".")]
    found = problems(map(source.line, errors(source.root)), "syntax error")
    found += problems(walker.too_deep[:1], "nested too deeply; what lies deeper is left out")
    return Facts(declarations, _encode(body), found)


def _first_comments(source: Source) -> list[str]:
    """Those above the package clause."""
    found = []
    for node in source.root.named_children:
        if node.type != "comment":
            break
        found.append(source.of(node).rstrip())
    return found


def _constraint(comments: list[str]) -> str:
    """The `//go:build` line, or the older `// +build` lines in its spelling."""
    older = []
    for comment in comments:
        if comment.startswith("//go:build "):
            return comment.removeprefix("//go:build ").strip()
        if comment.startswith("// +build "):
            older.append(" || ".join(comment.split()[2:]).replace(",", " && "))
    return " && ".join(f"({line})" for line in older)


def _name_closures(walker: Walker) -> None:
    """A closure that is called by a name which holds nothing else is a function of that name."""
    definitions = walker.body.definitions
    for slot, (index, name) in walker.closures.items():
        if slot in walker.called:
            closure = definitions[index]
            closure.kind = "function"
            outer = definitions[closure.parent].name
            closure.name = walker.unique(f"{outer or '_'}.{name}")
