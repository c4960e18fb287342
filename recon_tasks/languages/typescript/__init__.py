"""TypeScript and JavaScript. Internal.

Every command imports this module, so it imports the rest of the language only when a file needs it.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Facts, Language, Links, Lookups, Node


class TypeScript(Language):
    """TypeScript, JavaScript and the settings files that steer their imports."""

    name = "typescript"
    version = "0"
    files: ClassVar[Mapping[str, str]] = {
        "*.ts": "ts",
        "*.mts": "ts",
        "*.cts": "ts",
        "*.tsx": "tsx",
        "*.js": "js",
        "*.jsx": "js",
        "*.mjs": "js",
        "*.cjs": "js",
    }
    distributions = ("tree-sitter", "tree-sitter-javascript", "tree-sitter-typescript")

    def extract(self, content: bytes, dialect: str) -> Facts:
        return Facts({}, max(len(content.splitlines()), 1))

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        return Links([Node(path, "module", path.rpartition("/")[2], path, path, 1, body)])
