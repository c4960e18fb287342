"""Python. Internal.

`extraction` turns one file's bytes into the facts of `facts.py`, `linking` evaluates those facts
to edges, and `frameworks` adds what only a library's conventions can tell. The first two know no
framework, and none of them imports or runs the analysed code.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages.kit.conventions import Conventions
from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.protocol import Language
from recon_tasks.model import Facts, Links


class Python(Language):
    """Python sources, stubs and notebooks, and the settings files that say where imports start."""

    name = "python"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {
        "*.py": "python",
        "*.pyi": "python",
        "*.ipynb": "notebook",
        "#!python": "python",
        "pyproject.toml": "pyproject",
        "setup.cfg": "setupcfg",
        "pytest.ini": "pytest",
        ".pytest.ini": "pytest",
        "tox.ini": "pytest",
    }
    distributions = ("tree-sitter", "tree-sitter-python")

    def conventions(self) -> Conventions:
        from recon_tasks.languages.python.conventions import PythonConventions

        return PythonConventions()

    def extract(self, content: bytes, dialect: str) -> Facts:
        if dialect == "python":
            from recon_tasks.languages.python.extraction.source import read_source

            return read_source(content)
        if dialect == "notebook":
            from recon_tasks.languages.python.extraction.notebooks import read_notebook

            return read_notebook(content)
        from recon_tasks.languages.python.extraction.settings import read_settings

        return read_settings(content, dialect)

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.python.frameworks.registry import EXTENSIONS
        from recon_tasks.languages.python.linking.link import link

        return link(path, body, lookups, EXTENSIONS)

    def compose(self, path: str, pending: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.python.frameworks.registry import FRAMEWORKS

        return FRAMEWORKS.compose(path, pending, lookups)

    def locate(self, path: str, name: str, lookups: Lookups) -> str | None:
        from recon_tasks.languages.python.frameworks.registry import EXTENSIONS
        from recon_tasks.languages.python.linking.link import locate

        return locate(path, name, lookups, EXTENSIONS)
