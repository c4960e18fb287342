"""Languages that are only outlined: definitions and imports, and no calls. Internal.

`reading` runs a language's file in `queries/` over a source, `imports` says which file an import
names, and `linking` makes the nodes. Every command imports this module, so it imports the rest
only when a file needs it.
"""

from collections.abc import Mapping
from typing import Any

from recon_tasks.languages import Conventions, Facts, Language, Links, Lookups


class Outlined(Language):
    """A dialect is the name of a grammar, and of its query."""

    version = "1"
    has_calls = False

    def extract(self, content: bytes, dialect: str) -> Facts:
        from recon_tasks.languages.outline.reading import read

        return read(content, dialect)

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.outline.linking import link

        return link(path, body, lookups)

    def conventions(self) -> Conventions:
        from recon_tasks.languages.outline.conventions import CONVENTIONS

        return CONVENTIONS[self.name]()


def _language(name: str, **suffixes: str) -> type[Outlined]:
    """`suffixes` are those that each grammar reads."""
    files: Mapping[str, str] = {
        f"*.{suffix}": grammar for grammar, its in suffixes.items() for suffix in its.split()
    }
    distributions = ("tree-sitter", *(f"tree-sitter-{grammar}" for grammar in suffixes))
    members = {"name": name, "files": files, "distributions": distributions}
    return type(name, (Outlined,), {"__module__": __name__, **members})


LANGUAGES = (
    _language("c", c="c", cpp="h"),  # a header may be either, and C++'s grammar reads both
    _language("cpp", cpp="cc cpp cxx hh hpp hxx"),
    _language("csharp", c_sharp="cs"),
    _language("kotlin", kotlin="kt"),
    _language("php", php="php"),
    _language("ruby", ruby="rb"),
    _language("rust", rust="rs"),
    _language("shell", bash="sh bash"),
)
