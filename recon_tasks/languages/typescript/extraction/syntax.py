"""Bytes to a syntax tree, around the gaps of the grammars. Internal."""

import re
from bisect import bisect_right
from functools import cache

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import (
    Grammar,
    SourceText,
    children_of,
    errors,
    has_token,
    problems,
)

_PROBLEM = "syntax error, or syntax that the parser does not know; the rest of the file was read"

field = Node.child_by_field_name

FUNCTIONS = frozenset(("arrow_function", "function_expression", "generator_function"))

OPERATIONS = frozenset(("await_expression", "unary_expression", "binary_expression"))
_COMMENTS = rb"(?:\s*+(?://[^\n]*|/\*(?s:.*?)\*/))*+"

# Valid code that the grammars refuse. The first group of a match is overwritten byte for byte, and
# only for the parser: positions hold, and names are still read from the real text.
_GAPS = [
    (re.compile(pattern), filler)
    for pattern, filler in (
        (rb"\bexport\s+(type)\s*\*", b" "),
        (rb"\bimport\s+(defer)\s*\*", b" "),
        (rb"""['"][ \t]*((?:with|assert)[ \t]*\{[^{}\n]*\})""", b" "),
        (rb"(?:[<,]|\n)[ \t]*(?:/\*[^\n*]*\*[^\n/]*/[ \t]*)?(in +out|in|out) +[A-Z_]", b" "),
        (rb"""\btypeof\s+(import\(['"][^'"\n]*['"]\))""", b"_"),
        (rb"""\b(import\(['"][^'"\n]*['"]\))\.(?!then\b|catch\b|finally\b)""", b"_"),
        (rb"\b(abstract|accessor|in|instanceof|any|boolean|number|object|string|symbol)\??:", b"_"),
        (rb"\((any|boolean|number|object|string|symbol)\)\s*=>", b"_"),
        (rb"\b(accessor|override)[ \t]+[\w#]", b" "),
        (rb"\b(using|unique)\b(?![ \t]+\w)", b"_"),
        (rb"\bfor\s*(?:await\s*)?\((?:await )?(using) ", b"const"),
        (rb"\n[ \t]+(global)\s*\{", b" "),
        (rb"""(?<=[\w>\])}"'])(?<!=>)""" + _COMMENTS + rb"\s*\n[ \t]*([ \t])<[\w\n]", b";"),
        (rb"(\\[^\n])", b"_"),  # in a template literal type
        (rb"[\w)](<[^`]{1,400}>)`", b" "),  # type arguments of a tagged template
        (rb"\n[ \t]*(in|instanceof)[_$\d]", b"_"),  # after a member without a semicolon
        # A signature without a name is named `function`, which nothing else can be.
        (rb"\b(export default function)\s*[<(]", b"function       ________"),
        (rb"\w(<[^;=\n]{1,400}>)\?\.\(", b" "),
        (rb"[}\]](\?):", b" "),  # an optional pattern in a function type
        (rb"\bkeyof (readonly) ", b" "),
        (rb"""\s(class|in|for|default)=["'{]""", b"_"),  # JSX attributes
        (rb"\bas (class|function|new|delete|catch|void|enum|null|import|in)\s*[,}]", b"_"),
        (rb"(?<!&)(&(?![&=])|&&(?=[^{}()\n]*</))", b"_"),  # in JSX text
    )
]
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
_LOAD = re.compile(rb"require\s*[(</?`]|import\s*[(/]")
_LONG_LINE = 500
_SQUEEZED = re.compile(rb"""(?:^|[;}])(?:import|export)\{[\w$]+ as [\w$]+[,}]""")


class Source(SourceText):
    """A parsed file."""

    def __init__(self, content: bytes, dialect: str) -> None:
        super().__init__(content)
        self.is_javascript = dialect == "js"
        self.may_load = _LOAD.search(content) is not None  # whether it may call a loader
        self.root = _parse(content, dialect)
        if dialect == "js" and self.root.has_error:  # it may hold Flow's type annotations
            self.root = min(self.root, _parse(content, "tsx"), key=_damage)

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
        return unescape(self.of(node)[1:-1]) if node.type == "string" else self.of(node)

    def problems(self) -> list[tuple[int, str]]:
        return problems(map(self.line, errors(self.root)), _PROBLEM)


def normalise(content: bytes) -> bytes:
    """UTF-8 with LF line ends and no byte order mark."""
    if content[:2] in (b"\xff\xfe", b"\xfe\xff"):
        content = content.decode("utf-16", "replace").encode()
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")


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


@cache
def _grammar(dialect: str) -> Grammar:
    if dialect == "js":
        import tree_sitter_javascript

        return Grammar(tree_sitter_javascript.language())
    import tree_sitter_typescript as grammars

    return Grammar(grammars.language_tsx() if dialect == "tsx" else grammars.language_typescript())


def _parse(content: bytes, dialect: str) -> Node:
    """Parse, masking a gap near an error wherever that leaves less of the file unread."""
    grammar = _grammar(dialect)
    root = grammar.parse(content)
    starts, ends = _surroundings(root, content)
    for pattern, filler in _GAPS * 2:  # closing one gap may bring another to light
        if not starts:
            break
        masked = bytearray(content)
        for match in pattern.finditer(content):
            start, end = match.span(1)
            near = bisect_right(starts, match.end()) - 1
            if near >= 0 and match.start() <= ends[near]:
                masked[start:end] = (filler * (end - start))[: end - start]
        if masked != content:
            other = grammar.parse(bytes(masked))
            if _damage(other) < _damage(root):
                root, content = other, bytes(masked)
                starts, ends = _surroundings(root, content)
    return root


def _surroundings(root: Node, content: bytes) -> tuple[list[int], list[int]]:
    """Where the runs of lines that hold errors start and end."""
    starts: list[int] = []
    ends: list[int] = []
    for error in errors(root):
        if not ends or error.end_byte > ends[-1]:
            starts.append(content.rfind(b"\n", 0, error.start_byte) + 1)
            end = content.find(b"\n", error.end_byte)
            ends.append(len(content) if end < 0 else end + 1)
    return starts, ends


def _damage(root: Node) -> tuple[int, int]:
    """How many bytes are in errors. Where an error spans the file, those inside it still count."""
    found = list(errors(root))
    inner = sum(child.has_error for error in found for child in error.children)
    return sum(error.end_byte - error.start_byte + 1 for error in found), inner
