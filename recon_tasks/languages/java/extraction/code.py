"""The terms of one file while they are collected, and its local variables. Internal."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from tree_sitter import Node

from recon_tasks.languages.java.extraction.syntax import MAX_DEPTH, Source
from recon_tasks.languages.java.facts import (
    Annotation,
    Constant,
    Enter,
    Parameter,
    Term,
    Typed,
    Variable,
    Written,
)
from recon_tasks.languages.kit.syntax import TooDeep, children_of

CLASSES = (
    "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
    "annotation_type_declaration",
)  # fmt: skip

# Every file's terms start with these.
_SHARED = ("", "boolean", "int", "long", "float", "double", "char", "null")
UNREAD, BOOLEAN, INT, LONG, FLOAT, DOUBLE, CHAR, NULL = range(len(_SHARED))

_TYPES = frozenset(("type_identifier", "scoped_type_identifier", "generic_type", "array_type"))

Readers = Mapping[str, Callable[["Coder", Node], int]]
"""For each kind of node, what adds its terms and gives the position of the one for its value."""


class Local(NamedTuple):
    term: int
    class_depth: int  # how many classes are around its declaration


class Locals:
    """The variables in scope. A block takes a mark, and leaves by it."""

    def __init__(self) -> None:
        self._visible: dict[str, Local] = {}
        self._hidden: list[tuple[str, Local | None]] = []
        self.get = self._visible.get

    def declare(self, name: str, local: Local) -> None:
        self._hidden.append((name, self._visible.get(name)))
        self._visible[name] = local

    def mark(self) -> int:
        return len(self._hidden)

    def since(self, mark: int) -> list[tuple[str, Local]]:
        return [(name, self._visible[name]) for name, _ in self._hidden[mark:]]

    def leave(self, mark: int) -> None:
        while len(self._hidden) > mark:
            name, before = self._hidden.pop()
            if before is None:
                del self._visible[name]
            else:
                self._visible[name] = before


class LocalClasses(Protocol):
    def named(self, node: Node, parent: int) -> None: ...
    def anonymous(self, body: Node, base: Written, parent: int, line: int) -> str: ...


class Coder:
    """Whatever reads a node gives the position of the term for its value."""

    def __init__(self, source: Source, classes: LocalClasses, readers: Readers) -> None:
        self.terms: list[Term] = [Constant(it) for it in _SHARED]
        self.symbol = 0
        self.raised: dict[int, dict[str, None]] = {}  # by symbol
        self.depth = 0
        self.class_depth = 0
        self.source, self.classes = source, classes
        self.locals = Locals()
        self._readers = readers
        self.returns: list[int] | None = None  # of the lambda that is being read
        self.yields: list[int] = []
        self.subject = UNREAD

    def add(self, term: Term) -> int:
        self.terms.append(term)
        return len(self.terms) - 1

    def enter(self, symbol: int) -> None:
        self.symbol = symbol
        self.terms.append(Enter(symbol))

    def mention(self, node: Node | None) -> int:
        if node is None or node.type not in _TYPES:
            return UNREAD
        return self.add(Typed(self.source.written(node), self.source.line(node)))

    def read(self, node: Node | None) -> int:
        if node is None:
            return UNREAD
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeep(self.source.line(node))
        found = self._readers.get(node.type, Coder.children)(self, node)
        self.depth -= 1
        return found

    def function(self, parameters: list[tuple[Parameter, int]], body: Node | None) -> None:
        mark, returns, self.returns = self.locals.mark(), self.returns, None
        for it, line in parameters:
            self.declare(it.name, Variable(it.type, line, annotations=it.annotations))
        self.read(body)
        self.returns = returns
        self.locals.leave(mark)

    def parameters(self, node: Node | None) -> list[tuple[Parameter, int]]:
        """Those of a method, a record or a lambda, each with its line."""
        source, found = self.source, []
        for child in children_of(node):
            if child.type == "formal_parameter":
                named, type = child, source.written(child.child_by_field_name("type"))
            elif child.type == "spread_parameter" and len(parts := children_of(child)) > 1:
                named, type = parts[-1], source.written(parts[parts[0].type == "modifiers"])
                type = Written(type.name, type.arguments, type.dimensions + 1)
            else:
                continue
            annotations: tuple[Annotation, ...] = ()
            if child.child_count > 2:  # more than a type and a name
                type = source.with_dimensions(type, named.child_by_field_name("dimensions"))
                annotations = tuple([it for it, _ in source.modifiers(child)[1]])
            name = source.name(named.child_by_field_name("name"))
            found.append((Parameter(name, type, annotations), source.line(child)))
        return found

    def arguments(self, node: Node) -> tuple[int, ...]:
        listed = node.child_by_field_name("arguments")
        given = listed.named_children if listed else ()
        return tuple([self.read(it) for it in given if not it.is_extra])

    def declare(self, name: str, variable: Variable) -> int:
        self.locals.declare(name, Local(len(self.terms), self.class_depth))
        return self.add(variable)

    def variable(self, node: Node, type: Node | None, *, is_element: bool = False) -> int:
        source = self.source
        value = node.child_by_field_name("value")
        written = source.written(type)
        written = source.with_dimensions(written, node.child_by_field_name("dimensions"))
        name, line = source.name(node.child_by_field_name("name")), source.line(type or node)
        given = self.read(value) if value else -1
        return self.declare(name, Variable(stated(written), line, given, is_element))

    def children(self, node: Node) -> int:
        for child in node.named_children:
            self.read(child)
        return UNREAD

    def last(self, node: Node) -> int:
        for child in reversed(node.named_children):
            if not child.is_extra:
                return self.read(child)
        return UNREAD


def stated(type: Written) -> Written | None:
    return None if type.name in ("var", "val") else type
