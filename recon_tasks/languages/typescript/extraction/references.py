"""Finds the modules that a file names without `import` or `require`. Internal.

They are named in a comment, by a URL, to a `resolve`, to a test runner, or by a pattern.
"""

import re

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import TYPE
from recon_tasks.languages.typescript.extraction.syntax import Source, arguments_of, field
from recon_tasks.languages.typescript.facts import Import
from recon_tasks.languages.typescript.terms import Imported

_MOCKS = ("mock", "doMock", "requireActual", "importActual", "unstable_mockModule")
_BY_NAME = frozenset(
    (
        "require.resolve",
        "import.meta.resolve",
        *(f"{o}.{m}" for o in ("jest", "vi") for m in _MOCKS),
    )
)
_BY_PATTERN = ("import.meta.glob", "import.meta.globEager")
_BY_PATH = ("Worker", "fork")
LAST_NAMES = frozenset(("resolve", "glob", "globEager", "context", "URL", *_MOCKS, *_BY_PATH))
"""How the callees end that `in_call` is for."""

_QUOTED = r"""["']([^"'\n]+)["']"""
_IMPORT_TAG = re.compile(rf"@import\s+([^@\"']{{1,2000}}?)\sfrom[\s*]+{_QUOTED}")
_IMPORT_TYPE = re.compile(rf"(?:[{{<|,(&:\[]|typeof)\s?import\({_QUOTED}\)")
_TYPED_TAG = re.compile(
    r"@(?:type(?:def)?|param|arg(?:ument)?|returns?|prop(?:erty)?|template|extends|augments"
    r"|implements|satisfies|this|throws|enum|yields?)\s*\{[^@]*"
)
_BOUND = re.compile(r"([{}])|(?:([\w$]+|\*)\s+as\s+)?([\w$]+)")
_DIRECTIVE = re.compile(rf"///\s*<reference\s+(path|types)\s*=\s*{_QUOTED}")
_PLAIN_ENDING = re.compile(r"/\\(\.[\w.\\]+)\$/")


def in_comment(outline: Outline, comment: Node) -> None:
    """`/// <reference …>`, and JSDoc's `@import` and `import("x").T`."""
    source = outline.source
    text = source.letters[comment.start_byte : comment.end_byte]

    def add(found: re.Match[str], group: int, before: str = "") -> str:
        start, end = (comment.start_byte + offset for offset in found.span(group))
        specifier = before + source.content[start:end].decode("utf-8", "replace")
        outline.imports.append(Import(specifier, source.line_at(start), ["type_only"], []))
        return specifier

    if directive := _DIRECTIVE.match(text):
        add(directive, 2, "./" * (directive[1] == "path" and not directive[2].startswith(".")))
    if not text.startswith("/**") or "import" not in text:
        return
    for tag in _TYPED_TAG.finditer(text):
        for found in _IMPORT_TYPE.finditer(text, *tag.span()):
            add(found, 1)
    for found in _IMPORT_TAG.finditer(text):
        specifier, in_braces = add(found, 2), False
        for brace, exported, local in _BOUND.findall(found[1]):
            if brace:
                in_braces = brace == "{"
            elif local not in outline.top.names:
                name = "" if exported == "*" else (exported or local) if in_braces else "default"
                outline.declare(local, outline.top, TYPE).imported = Imported(specifier, name)


def in_call(outline: Outline, callee: Node, arguments: list[Node]) -> None:
    """A path that leads to no source gives no edge here, and is no problem."""
    source = outline.source
    name, first = source.start(callee, 40), source.string(arguments[0])
    specifier, patterns, tags = "", [], ["deferred"]
    if name in _BY_NAME:
        specifier = first or ""
    elif name == "URL" or name in _BY_PATH:
        path = path_from_file(source, callee.parent if name == "URL" else arguments[0])
        is_named_twice = name != "URL" and arguments[0].type == "new_expression"
        if path and not is_named_twice and re.search(r"\.[cm]?[jt]sx?$", path):
            specifier = path
    elif name in _BY_PATTERN:
        written = children_of(arguments[0]) if first is None else arguments[:1]
        patterns = [text for text in map(source.string, written) if text]
        options = source.start(arguments[-1], 200) if len(arguments) > 1 else ""
        if name.endswith("Eager") or re.search(r"\beager\s*:\s*true", options):
            tags = []
    elif name == "require.context" and first:
        patterns, tags = _context(source, first, arguments[1:]), []
    if specifier or patterns:
        line = source.line(arguments[0])
        outline.imports.append(Import(specifier, line, tags, [], patterns, is_tentative=True))


def in_template(outline: Outline, template: Node) -> None:
    """Bundlers read ``import(`./pages/${name}.ts`)`` as each file that it may load."""
    pattern = "".join(
        "*" if piece.type == "template_substitution" else outline.source.of(piece)
        for piece in children_of(template)
    )
    if pattern.startswith(("./", "../")) and pattern.strip("./*"):
        line, patterns = outline.source.line(template), [re.sub(r"\*+", "*", pattern)]
        outline.imports.append(Import("", line, ["deferred"], [], patterns, is_tentative=True))


def _context(source: Source, folder: str, options: list[Node]) -> list[str]:
    """webpack's `require.context(folder, deep, /\\.js$/)`, if the expression is only an ending."""
    ending = ""
    if len(options) > 1:
        plain = _PLAIN_ENDING.fullmatch(source.of(options[1]))
        if plain is None or re.search(r"\\\w", plain[1]):
            return []
        ending = plain[1].replace("\\", "")
    is_flat = bool(options) and options[0].type == "false"
    return [f"{folder.rstrip('/')}/{'' if is_flat else '**/'}*{ending}"]


def path_from_file(source: Source, node: Node | None) -> str | None:
    """The `./a` of `path.join(__dirname, "a")` or of `new URL("a", import.meta.url)`."""
    while node is not None:
        if node.type == "member_expression" and source.of(children_of(node)[-1]) == "pathname":
            node = field(node, "object")
            continue
        callee, arguments = (
            field(node, "function") or field(node, "constructor"),
            arguments_of(node),
        )
        if callee is None or not arguments:
            return None
        name = source.start(callee, 40).rpartition(".")[2]
        if name == "URL" and source.start(arguments[-1], 20) == "import.meta.url":
            steps = [source.string(arguments[0])]
        elif name in ("join", "resolve") and source.start(arguments[0], 20).endswith("dirname"):
            is_here = source.of(arguments[0]) in ("__dirname", "import.meta.dirname")
            steps = [source.string(it) for it in arguments[1:]] if is_here else [None]
        else:
            node = arguments[0] if name == "fileURLToPath" else None
            continue
        path = "/".join(step or "" for step in steps)
        if None in steps or ":" in path or (name != "join" and path.startswith("/")):
            return None
        return path if path.startswith(("./", "../")) else f"./{path}"
    return None
