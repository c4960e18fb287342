"""Reads the constant aliases in a bundler's settings: `resolve: { alias: … }`. Internal."""

from collections.abc import Iterator

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.references import path_from_file
from recon_tasks.languages.typescript.extraction.syntax import Source, arguments_of, field

_MAX_TRIED = 8


def aliases_in(source: Source) -> list[tuple[str, str]]:
    """Each name and the path that it stands for, seen from this file, in their order."""
    content, found, at = source.content, list[tuple[str, str]](), -1
    for _ in range(_MAX_TRIED if b"resolve" in content else 0):
        if (at := content.find(b"alias:", at + 1)) < 0:
            break
        key = source.root.descendant_for_byte_range(at, at + 1)
        pair = key.parent if key and source.of(key) == "alias" else None
        outer = pair.parent.parent if pair and pair.parent else None
        if pair and outer and source.start(outer, 8) == "resolve:":
            for name, value in _entries(source, field(pair, "value")):
                if name and value and (path := _path(source, value)):
                    found.append((name, path))
    return found


def _entries(source: Source, table: Node | None) -> Iterator[tuple[str | None, Node | None]]:
    """Of `{ name: path }`, or of Vite's `[{ find: name, replacement: path }]`."""
    if table is not None and table.type == "array":
        for row in children_of(table):
            cells = dict(_entries(source, row)) if row.type == "object" else {}
            yield source.string(cells.get("find")), cells.get("replacement")
    elif table is not None and table.type == "object":
        for entry in children_of(table):
            if key := field(entry, "key"):
                yield source.name(key), field(entry, "value")


def _path(source: Source, value: Node) -> str | None:
    """A bundler is run in the folder of its settings, which is also Vite's `/`."""
    text = source.string(value)
    if text is not None:
        return f".{text}" if text.startswith("/") else None
    callee, arguments = field(value, "function"), arguments_of(value)
    if callee and source.of(callee) == "path.resolve" and len(arguments) == 1:
        return source.string(arguments[0])
    return path_from_file(source, value)
