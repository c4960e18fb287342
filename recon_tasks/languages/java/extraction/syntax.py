"""Java's grammar, and what can be read from a node alone, such as a type. Internal."""

import re
from collections.abc import Iterator
from textwrap import dedent

import tree_sitter_java
from tree_sitter import Node

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Annotation, Element, Piece, TypeParameter, Written
from recon_tasks.languages.kit.syntax import Grammar, SourceText, TooDeep, children_of, normalised
from recon_tasks.model import UNKNOWN

GRAMMAR = Grammar(tree_sitter_java.language())

MAX_DEPTH = 120
"""How deep code may nest. Chains of calls, operators and `else if` count as one level."""

_MAX_TYPE_DEPTH = 20
_FLAGS = {
    "public": facts.PUBLIC,
    "protected": facts.PROTECTED,
    "private": facts.PRIVATE,
    "static": facts.STATIC,
    "final": facts.FINAL,
    "abstract": facts.IS_ABSTRACT,
    "transient": facts.TRANSIENT,
}
_ANNOTATIONS = ("annotation", "marker_annotation")
_ESCAPE = re.compile(r"\\(u+[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}
_INLINE_TAG = re.compile(r"\{@(?:code|link|linkplain|literal)\s+#?([^{}]*)\}")
_UNREAD = Written("?")

Annotated = list[tuple[Annotation, int]]
"""Annotations, each with its line."""


class Source(SourceText):
    def __init__(self, content: bytes) -> None:
        content = normalised(content)
        if not content.isascii():
            try:
                content.decode()
            except UnicodeDecodeError:
                content = content.decode("latin-1").encode()
        super().__init__(content)
        self.root = GRAMMAR.parse(content)
        self._types: dict[str, Written] = {}

    def name(self, node: Node | None) -> str:
        """A plain or dotted name, without the spaces and comments between its parts."""
        if node is not None and node.type == "identifier":
            return self.of(node)
        parts = []
        while node is not None and node.type in ("scoped_identifier", "field_access"):
            children = children_of(node)
            parts.append(self.of(children[-1]))
            node = children[0] if len(children) > 1 else None
        is_name = node is not None and node.type in ("identifier", "type_identifier")
        return ".".join((self.of(node), *reversed(parts))) if node and is_name else ""

    def squeezed(self, start: int, end: int) -> str:
        """The text between two offsets, on one line."""
        text = " ".join(self.content[start:end].decode("utf-8", "replace").split())
        return text.replace("( ", "(")

    def written(self, node: Node | None, depth: int = 0) -> Written:
        if node is None or depth > _MAX_TYPE_DEPTH:
            return _UNREAD
        text = self.of(node)
        found = self._types.get(text)
        if found is None:
            found = self._types[text] = self._read_type(node, text, depth + 1)
        return found

    def _read_type(self, node: Node, text: str, depth: int) -> Written:
        parts = [it for it in children_of(node) if it.type not in (*_ANNOTATIONS, "super")]
        match node.type:
            case "generic_type":
                arguments = tuple(self.written(it, depth) for it in children_of(parts[-1]))
                return Written(self.written(parts[0], depth).name, arguments)
            case "scoped_type_identifier":
                return Written(f"{self.written(parts[0], depth).name}.{self.of(parts[-1])}")
            case "array_type":
                return self.with_dimensions(self.written(parts[0], depth), parts[-1])
            case "wildcard" | "annotated_type":
                return self.written(parts[-1], depth) if parts else _UNREAD
        return _UNREAD if parts else Written(text)

    def with_dimensions(self, type: Written, dimensions: Node | None) -> Written:
        if dimensions is None:
            return type
        count = sum(it.type == "[" for it in dimensions.children)
        return Written(type.name, type.arguments, type.dimensions + count)

    def type_parameters(self, node: Node) -> tuple[TypeParameter, ...]:
        found, listed = [], node.child_by_field_name("type_parameters")
        for parameter in children_of(listed) if listed else ():
            parts = {it.type: it for it in parameter.named_children}
            bounds = tuple(map(self.written, children_of(parts.get("type_bound"))))
            found.append(TypeParameter(self.name(parts.get("type_identifier")), bounds))
        return tuple(found)

    def modifiers(self, node: Node) -> tuple[int, Annotated]:
        first, flags = node.child(0) if node.child_count else None, 0
        annotations: Annotated = []
        for child in first.children if first and first.type == "modifiers" else ():
            if child.type in _ANNOTATIONS:
                annotations.append((self.annotation(child), self.line(child)))
            else:
                flags |= _FLAGS.get(child.type, 0)
        return flags, annotations

    def signature(self, node: Node, end: int) -> str:
        """A declaration up to `end`, without the annotations among its modifiers."""
        first, start, words = node.child(0) or node, node.start_byte, []
        if first.type == "modifiers":
            words, start = [it.type for it in first.children if not it.is_named], first.end_byte
        return " ".join((*words, self.squeezed(start, end))).rstrip(";").rstrip()

    def annotation(self, node: Node, depth: int = 0) -> Annotation:
        arguments = []
        for argument in children_of(node.child_by_field_name("arguments")):
            name, value = "value", [argument]
            if argument.type == "element_value_pair":
                key, *value = children_of(argument)
                name = self.of(key)
            if value and value[0].type == "element_value_array_initializer":
                value = children_of(value[0])
            arguments.append((name, tuple(self._element(it, depth) for it in value)))
        return Annotation(self.name(node.child_by_field_name("name")), tuple(arguments))

    def _element(self, node: Node, depth: int) -> Element:
        if node.type not in _ANNOTATIONS:
            return Element(tuple(self.pieces(node)))
        if depth > _MAX_TYPE_DEPTH:
            raise TooDeep(self.line(node))
        return Element((), self.annotation(node, depth + 1))

    def pieces(self, node: Node) -> Iterator[Piece]:
        """The operands of a constant expression's `+`."""
        waiting = [node]
        while waiting:
            node = waiting.pop()
            kind, operator = node.type, node.child_by_field_name("operator")
            if kind == "parenthesized_expression" or (operator and operator.type == "+"):
                waiting += reversed(children_of(node))
            elif kind in ("string_literal", "character_literal"):
                yield Piece(self.string(node))
            elif kind in ("decimal_integer_literal", "true", "false"):
                yield Piece(self.of(node))
            elif kind == "class_literal":
                yield Piece(self.written(node.named_children[0]).name, True)
            else:
                name = self.name(node)
                yield Piece(name or UNKNOWN, bool(name))

    def string(self, node: Node) -> str:
        text = self.of(node)
        text = dedent(text[3:-3].partition("\n")[2]) if text.startswith('"""') else text[1:-1]
        if "\\" not in text:
            return text
        # Escapes may spell a pair of surrogates, or half of one.
        halves = _ESCAPE.sub(_unescaped, text).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace")

    def javadoc(self, comment: Node | None) -> str:
        if comment is None or comment.type != "block_comment":
            return ""
        text = self.of(comment)
        if not text.startswith("/**"):
            return ""
        lines = (it.lstrip(" \t").lstrip("*").removeprefix(" ") for it in text[3:-2].split("\n"))
        text = "\n".join(lines).strip()
        return _INLINE_TAG.sub(r"\1", text) if "{@" in text else text


def _unescaped(escape: re.Match[str]) -> str:
    text = escape[1]
    if text[0] == "u" and len(text) > 1:
        return chr(int(text[-4:], 16))
    return chr(int(text, 8)) if text[0] in "01234567" else _ESCAPED.get(text, text)


def operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""
