"""A parsed file, and the parts of its expressions. Internal."""

import re
from bisect import bisect_right

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import (
    SourceText,
    children_of,
    errors,
    has_token,
    problems,
)
from recon_tasks.languages.typescript.extraction.parsing import parse

_PROBLEM = "syntax error, or syntax that the parser does not know; the rest of the file was read"

field = Node.child_by_field_name

FUNCTIONS = frozenset(("arrow_function", "function_expression", "generator_function"))

OPERATIONS = frozenset(("await_expression", "unary_expression", "binary_expression"))
_WORD = r"[A-Za-z_$][\w$]*+"
_DOTTED = re.compile(
    r"(?!(?:super|import|new|undefined|null|true|false|yield)(?![\w$])|this$)"
    rf"{_WORD}(?:\.{_WORD}){{0,8}}+",
    re.ASCII,
)
_AROUND = frozenset((
    "parenthesized_expression", "non_null_expression", "satisfies_expression", "as_expression",
    "type_assertion",
))  # fmt: skip
_ESCAPE = re.compile(r"\\([\\'\"`/$])")
_BUNDLER = re.compile(
    rb"^[/* \t]*(?:function __webpack_require__\(|var __webpack_(?:modules|require)__ ="
    rb"|var __(?:c|toC)ommonJS =|parcelRequire =|\(self\[?.?webpackChunk)",
    re.MULTILINE,
)
_LOADS = re.compile(rb"require\s*[(</?`]"), re.compile(rb"import\s*[(/]")  # apart, they are faster
_LONG_LINE = 500
_SQUEEZED = re.compile(rb"""(?:^|[;}])(?:import|export)\{[\w$]+ as [\w$]+[,}]""")


class Source(SourceText):
    """A parsed file."""

    def __init__(self, content: bytes, dialect: str) -> None:
        super().__init__(content)
        self.is_javascript = dialect == "js"
        self.may_load = any(it.search(content) for it in _LOADS)  # whether it may call a loader
        self.root = parse(content, dialect)

    def start(self, node: Node, length: int) -> str:
        """The first bytes of a node's text, which may be long, as letters."""
        start, end = node.start_byte, node.end_byte
        return self.letters[start : end if end - start < length else start + length]

    def dotted(self, node: Node) -> str:
        """The text of `a`, `a.b.c` or `this.a`, and "" for any other expression.

        Most expressions are such, and reading their text is much faster than walking their nodes.
        """
        found = _DOTTED.fullmatch(self.letters, node.start_byte, node.end_byte)
        return found[0] if found else ""

    def is_loader(self, callee: Node) -> bool:
        """Whether a callee is `import` or `require`."""
        return self.start(callee, 8) in ("import", "require")

    def end_line(self, node: Node) -> int:
        """The line of the last token that is not a comment."""
        end = node.end_byte
        line = bisect_right(self.starts, end - 1)
        if (
            end > node.start_byte
            and self.letters[end - 1] not in "/ \t\n"
            and self.letters.find("//", max(self.starts[line - 1], node.start_byte), end) < 0
        ):
            return line
        while node.child_count and node.type != "statement_block":
            last: Node | None = node.child(node.child_count - 1)
            if last is not None and last.type == "comment":
                last = next((c for c in reversed(node.children) if c.type != "comment"), None)
                if last is None:
                    return 1 if node == self.root else self.line(node)
            if last is None or last.start_byte == last.end_byte:
                break
            node = last
        if node == self.root:
            return 1
        return self.line_at(max(node.end_byte - 1, node.start_byte))

    def string(self, node: Node | None) -> str | None:
        """The value of a string literal, or of a template that computes nothing."""
        if node is None:
            return None
        if (kind := node.type) != "string" and (
            kind != "template_string"
            or any(child.type == "template_substitution" for child in node.named_children)
        ):
            return None
        return unescape(self.of(node)[1:-1])

    def name(self, node: Node) -> str:
        """A property's name, without quotes."""
        text = self.letters[node.start_byte : node.end_byte]
        if text.isalnum() and text.isascii():
            return text
        text = self.of(node)
        return unescape(text[1:-1]) if text[:1] in "'\"" and node.type == "string" else text

    def problems(self) -> list[tuple[int, str]]:
        return problems(map(self.line, errors(self.root)), _PROBLEM)


def why_generated(content: bytes) -> str:
    """Whether JavaScript is "bundled", "minified" or, as "", written by hand."""
    if _BUNDLER.search(content):
        return "bundled"
    code = [
        line for line in content.split(b"\n") if not line.lstrip().startswith((b"//", b"/*", b"*"))
    ]
    packed = [line for line in code if len(line) > _LONG_LINE]
    if packed and not any(map(_SQUEEZED.search, code)):
        # A long line of data has few statements, and one of prose or base64 has none.
        packed = [it for it in packed if (it.count(b";") + it.count(b"(")) * 100 > len(it)]
    return "minified" if sum(map(len, packed)) * 2 > sum(map(len, code)) else ""


def unescape(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def unwrap(node: Node) -> Node:
    """The expression inside parentheses, `!`, `satisfies` and `as const`."""
    while (kind := node.type) in _AROUND and (inner := children_of(node)):
        if kind == "type_assertion":
            if children_of(inner[0]):
                break
            node = inner[-1]  # `<const>x`
        elif kind == "as_expression" and not has_token(node, "const"):
            break
        else:
            node = inner[0]
    return node


def kinds_in(node: Node) -> list[str]:
    """The kinds of a node's children. That of a keyword or a sign is its text."""
    return [child.type for child in node.children]


def key_of(entry: Node) -> Node | None:
    """The name of an object's entry, unless it is a shorthand or a spread."""
    return field(entry, "key") or field(entry, "name")


def entry_parts(entry: Node) -> tuple[Node, Node]:
    """The name and the value of an object's entry. It stands itself for one that it lacks."""
    if len(parts := entry.children) == 3 and entry.type == "pair":  # the nodes that were walked
        return parts[0], parts[2]
    return key_of(entry) or entry, field(entry, "value") or entry


def holds_functions(value: Node) -> bool:
    """Whether `value` is an object literal with a function in it."""
    return value.type == "object" and any(
        (field(entry, "value") or entry).type in ("method_definition", *FUNCTIONS)
        for entry in value.named_children
    )


def callee_of(call: Node) -> Node | None:
    """What a call calls. The grammar reads `await f<T>()` as `(await f)<T>()`; `!f<T>()` too."""
    callee = field(call, "function")
    while callee is not None and callee.type in OPERATIONS:
        callee = children_of(callee)[-1]
    return callee


def arguments_of(call: Node) -> list[Node]:
    arguments = field(call, "arguments")
    return children_of(arguments) if arguments is not None and arguments.type == "arguments" else []
