"""Go. Internal.

`extraction` turns one file's bytes into the facts of `facts.py`, `linking` finds the type of each
term and from that the edges, and `frameworks` adds what only a library's rules can tell. Every
command imports this module, so it imports the rest only when a file needs it.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Conventions, Facts, Language, Links, Lookups


class Go(Language):
    """Go, and the files that steer its imports."""

    name = "go"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {"*.go": "go", "go.mod": "module", "go.work": "module"}
    distributions = ("tree-sitter", "tree-sitter-go")

    def conventions(self) -> Conventions:
        from recon_tasks.languages.go.conventions import GoConventions

        return GoConventions()

    def extract(self, content: bytes, dialect: str) -> Facts:
        if dialect == "module":
            from recon_tasks.languages.go.extraction.settings import read_settings

            return read_settings(content)
        from recon_tasks.languages.go.extraction.files import read_file

        return read_file(content)

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        if body is None:
            return Links()
        from recon_tasks.languages.go.frameworks import FRAMEWORKS
        from recon_tasks.languages.go.linking.link import link

        return link(path, body, lookups, FRAMEWORKS)

    def compose(self, path: str, pending: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.go.frameworks import FRAMEWORKS

        return FRAMEWORKS.compose(path, pending, lookups)

    def locate(self, path: str, name: str, lookups: Lookups) -> str | None:
        from recon_tasks.languages.go.linking.link import locate

        return locate(path, name, lookups)
