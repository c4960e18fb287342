"""Writes the code that a template stands for, each piece on the line that it came from. Internal.

Each expression is parsed by itself first, so one that is broken can't spoil the others.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import tree_sitter_typescript
from tree_sitter import Node

from recon_tasks.languages.kit.syntax import Grammar
from recon_tasks.languages.typescript.views import INSTANCE, Tag

_READS = ("identifier", "shorthand_property_identifier", "this")
_BINDS = ("identifier", "shorthand_property_identifier_pattern")
_BINDING_FIELDS = {
    "variable_declarator": "name",
    "required_parameter": "pattern",
    "optional_parameter": "pattern",
    "arrow_function": "parameter",
}
_GLOBALS = frozenset((
    "Array", "BigInt", "Boolean", "Date", "Infinity", "Intl", "JSON", "Map", "Math", "NaN",
    "Number", "Object", "RegExp", "Set", "String", "console", "decodeURI", "decodeURIComponent",
    "encodeURI", "encodeURIComponent", "isFinite", "isNaN", "parseFloat", "parseInt", "require",
))  # fmt: skip


class Translation(NamedTuple):
    code: str
    tags: list[Tag]
    unread: list[int]  # the lines of expressions that could not be parsed
    dialect: str = "ts"


class _Block(NamedTuple):
    name: str
    at: int
    locals: list[str]


class Code:
    """Positions are offsets into the template. Pieces may be added in any order."""

    def __init__(self, text: str) -> None:
        self.has_instance = False
        """Whether a name that the template does not declare is a member of its component."""
        self.tags: list[Tag] = []
        self._length = len(text)
        self._breaks = [found.end() for found in re.finditer("\n", text)]
        self._pieces: list[tuple[int, str]] = []
        self._unread: list[int] = []
        self._blocks: list[_Block] = []
        self._open: Counter[str] = Counter()
        self._locals: Counter[str] = Counter()

    def line(self, at: int) -> int:
        return bisect_right(self._breaks, at) + 1

    @property
    def is_at_top(self) -> bool:
        return not self._blocks

    def script(self, at: int, text: str) -> None:
        ends_in_comment = "//" in text.rpartition("\n")[2]
        self._pieces.append((at, text + "\n" * ends_in_comment + ";"))

    def open(self, at: int, name: str) -> None:
        """Start an element or a block, which may declare names."""
        self._blocks.append(_Block(name, at, []))
        self._open[name] += 1

    def close(self, at: int, name: str) -> None:
        """End the innermost block of this name, and those in it that have no end of their own."""
        while self._open[name]:
            block = self._blocks.pop()
            self._open[block.name] -= 1
            self._locals.subtract(block.locals)
            if block.locals:
                self._pieces.append((at, "}"))
            if block.name == name:
                break

    def expression(self, at: int, text: str) -> None:
        self._add(at, text, "({});")

    def handler(self, at: int, text: str) -> None:
        """A function's name, a function, or statements."""
        self._add(at, text, "({});", "{{{}}};")

    def declare(self, at: int, patterns: str, value: str = "null") -> None:
        """Declare names, as parameters are written, in all of the innermost block.

        `value` is from `translated`, and goes to the first of them.
        """
        root = _parse(f"({patterns}) => 0")
        if root is None or not self._blocks:
            return self._unread.append(self.line(at))
        parameters = next(it for it in _nodes(root) if it.type == "formal_parameters")
        written = filter(None, (it.child_by_field_name("pattern") for it in parameters.children))
        for position, pattern in enumerate(written):
            names = [_text(it) for it in _nodes(pattern) if it.type in _BINDS]
            if names and not self._blocks[-1].locals:
                self._pieces.append((self._blocks[-1].at, "{"))
            self._blocks[-1].locals.extend(names)
            self._locals.update(names)
            if names:
                target = _text(pattern).removeprefix("...")
                self._pieces.append((at, f"let {target} = {'null' if position else value};"))

    def translated(self, at: int, text: str, *, item: bool = False) -> str:
        """An expression, or any one item of it, as a value for `declare`."""
        code = self._qualified(f"({text.strip()})")
        if code is None:
            self._unread.append(self.line(at))
        return "null" if code is None else f"{code}[$any]" if item else code

    def finish(self, dialect: str = "ts") -> Translation:
        while self._blocks:
            self.close(self._length, self._blocks[-1].name)
        written, line = [], 1
        for at, code in sorted(self._pieces, key=lambda piece: piece[0]):
            gap = max(self.line(at) - line, 0)
            written.append("\n" * gap + code)
            line += gap + code.count("\n")
        written.append("\n" * (self.line(self._length) - line))
        return Translation("".join(written), self.tags, self._unread, dialect)

    def _add(self, at: int, text: str, *forms: str) -> None:
        if text.strip():
            options = (self._qualified(form.format(text.rstrip())) for form in forms)
            if code := next(filter(None, options), None):
                self._pieces.append((at, code))
            else:
                self._unread.append(self.line(at))

    def _qualified(self, code: str) -> str | None:
        """The code with its component's members written as such. None if it is not valid."""
        if not self.has_instance:
            return code if _is_valid(code) else None
        if (names := _free_names(code)) is None:
            return None
        content, pieces, done = code.encode(), [], 0
        for name, start, end, is_shorthand in names:
            if self._locals[name] <= 0:
                member = INSTANCE if name == "this" else f"{INSTANCE}.{name}"
                pieces.append(content[done:start].decode() + f"{name}: " * is_shorthand + member)
                done = end
        return "".join(pieces) + content[done:].decode()


# Templates repeat their expressions, within a file and across files.
@lru_cache(maxsize=4096)
def _is_valid(code: str) -> bool:
    return _parse(code) is not None


@lru_cache(maxsize=4096)
def _free_names(code: str) -> list[tuple[str, int, int, bool]] | None:
    """Each with its bytes and whether it is a shorthand. None if the code is not valid."""
    if (root := _parse(code)) is None:
        return None
    bound, read = set[str](), []
    for node in _nodes(root):
        if (kind := node.type) in _READS:
            read.append((_text(node), node.start_byte, node.end_byte, kind.startswith("short")))
        elif kind in _BINDING_FIELDS and (
            pattern := node.child_by_field_name(_BINDING_FIELDS[kind])
        ):
            bound.update(_text(it) for it in _nodes(pattern) if it.type in _BINDS)
    return [it for it in read if not (it[0][0] == "$" or it[0] in bound or it[0] in _GLOBALS)]


def _parse(code: str) -> Node | None:
    root = _grammar().parse(code.encode())
    return None if root.has_error else root


@cache
def _grammar() -> Grammar:
    return Grammar(tree_sitter_typescript.language_typescript())


def _nodes(root: Node) -> Iterator[Node]:
    """In source order."""
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.named_children)


def _text(node: Node) -> str:
    return (node.text or b"").decode()
