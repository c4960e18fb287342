"""The habits of Go that the core asks about. Internal."""

from collections.abc import Mapping
from typing import ClassVar

from recon_tasks.languages.kit.conventions import Conventions
from recon_tasks.model import Node

_CALLED_BY_LIBRARIES = frozenset((
    "Error", "Unwrap", "Is", "As", "String", "GoString", "Format", "LogValue", "ServeHTTP",
    "RoundTrip", "Read", "Write", "Close", "Len", "Less", "Swap", "Push", "Pop", "Scan", "Value",
    "TableName", "BeforeSave", "BeforeCreate", "BeforeUpdate", "BeforeDelete",
    "AfterSave", "AfterCreate", "AfterUpdate", "AfterDelete", "AfterFind",
))  # fmt: skip


class GoConventions(Conventions):
    set_up = ("TestMain",)
    fronts = ("doc.go",)
    copies = (("vendored", r"((?:.*?/)?vendor)/[^/]+\.[^/]+/"),)
    comments = ("//", "/*", "* ", "*/")
    preamble = ("//",)
    definition = r"(?:func\s+(?:\([^)]*\)\s*)?|type\s+)(\w+)"
    titles: ClassVar[Mapping[str, str]] = {"go": "Go"}
    test_folders = ("testdata",)
    preludes = ("builtin",)

    def is_implicit(self, method: Node) -> bool:
        """The methods that libraries reach through their own interfaces."""
        starts = ("Test", "Setup", "TearDown") if "test" in method.tags else ()  # of a suite
        return (
            method.name.startswith((*starts, "Marshal", "Unmarshal"))
            or method.name in _CALLED_BY_LIBRARIES
        )

    def is_prominent(self, node: Node) -> bool:
        return node.kind == "class" and node.name[:1].isupper()

    def runner(self, test: Node) -> str | None:
        return "go"
