"""The habits of Go that the core asks about. Internal."""

from collections.abc import Callable, Mapping, Sequence
from posixpath import dirname
from typing import ClassVar

from recon_tasks.languages.kit.conventions import Conventions, Token
from recon_tasks.model import SEPARATOR, Node, path_of

MAX_PATTERN = 30_000
"""Systems limit the length of an argument. Beyond this, the packages run whole."""

_CALLED_BY_LIBRARIES = frozenset((
    "Error", "Unwrap", "Is", "As", "String", "GoString", "Format", "LogValue", "ServeHTTP",
    "RoundTrip", "Read", "Write", "Close", "Len", "Less", "Swap", "Push", "Pop", "Scan", "Value",
    "TableName",
))  # fmt: skip
_HOOKS = ("Marshal", "Unmarshal", "Before", "After")  # how the names of others start


class GoConventions(Conventions):
    set_up = ("TestMain",)
    fronts = ("doc.go",)
    copies = (("vendored", r"((?:.*?/)?vendor)/[^/]+\.[^/]+/"),)
    generated = (".pb.go", ".pb.gw.go", ".connect.go")
    is_linked_whole = True
    comments = ("//", "/*", "* ", "*/")
    preamble = ("//",)
    definition = r"(?:func\s+(?:\([^)]*\)\s*)?|type\s+)(\w+)"
    titles: ClassVar[Mapping[str, str]] = {"go": "Go"}
    test_folders = ("testdata",)
    preludes = ("builtin",)

    def is_implicit(self, method: Node) -> bool:
        """The methods that libraries reach through their own interfaces."""
        starts = ("Test", "Setup", "TearDown") if "test" in method.tags else ()  # of a suite
        return method.name.startswith((*starts, *_HOOKS)) or method.name in _CALLED_BY_LIBRARIES

    def is_prominent(self, node: Node) -> bool:
        return node.kind == "class" and node.name[:1].isupper()

    def is_exported(self, node: Node) -> bool:
        path, _, name = node.id.partition(SEPARATOR)
        is_hidden = not {"internal", "cmd"}.isdisjoint(path.split("/"))
        return not is_hidden and all(it[:1].isupper() for it in name.split("."))

    def command_lines(
        self, tests: Mapping[str, Node], node: Callable[[str], Node | None]
    ) -> Mapping[str, Sequence[str]]:
        """One pattern holds for all packages, so a test of the same name in another runs too."""
        names = sorted({it.name for it in tests.values()})
        folders = sorted({dirname(f"./{path_of(id)}") for id in tests})
        pattern = f"-run=^({'|'.join(names)})$"
        return {"go": [pattern, *folders] if len(pattern) <= MAX_PATTERN else folders}

    def tokens(self, path: str, text: str) -> list[Token] | None:
        from recon_tasks.languages.go.tokens import tokens

        return tokens(text) if path.endswith(".go") else None
