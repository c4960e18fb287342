"""Java. Internal.

`extraction` turns one file's bytes into the facts of `facts.py`, `linking` gives their terms types
and edges, and `frameworks` adds endpoints, entities and requests. Every command imports this
module, so it imports the rest only when a file needs it.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Facts, Language, Links, Lookups
from recon_tasks.languages.kit.conventions import Conventions


class Java(Language):
    """Java, the builds that say which module sees which, and the settings that shape routes."""

    name = "java"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {
        "*.java": "java",
        "pom.xml": "maven",
        **dict.fromkeys(("build.gradle", "build.gradle.kts"), "gradle"),
        **dict.fromkeys(("settings.gradle", "settings.gradle.kts"), "gradle"),
        "application.properties": "properties",
        **dict.fromkeys(("application.yml", "application.yaml"), "yaml"),
    }
    distributions = ("tree-sitter", "tree-sitter-java")

    def conventions(self) -> Conventions:
        from recon_tasks.languages.java.conventions import JavaConventions

        return JavaConventions()

    def extract(self, content: bytes, dialect: str) -> Facts:
        if dialect == "java":
            from recon_tasks.languages.java.extraction.files import read_file

            return read_file(content)
        from recon_tasks.languages.java.extraction.settings import read_settings

        return read_settings(content, dialect)

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        if body is None:
            return Links()
        from recon_tasks.languages.java.frameworks import FRAMEWORKS
        from recon_tasks.languages.java.linking.link import link

        return link(path, body, lookups, FRAMEWORKS)

    def compose(self, path: str, pending: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.java.frameworks import FRAMEWORKS

        return FRAMEWORKS.compose(path, pending, lookups)
