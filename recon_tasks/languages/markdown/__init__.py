"""Markdown as documents and sections, for search. Internal.

It knows nothing of other files: a document has no edges and gets no slice.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Facts, Language, Links, Lookups


class Markdown(Language):
    """One `document` node for a file, and a `section` node for each heading."""

    name = "markdown"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {"*.md": "markdown", "*.markdown": "markdown"}

    def extract(self, content: bytes, dialect: str) -> Facts:
        from recon_tasks.languages.markdown.sections import read_sections

        return Facts({}, [tuple(section) for section in read_sections(content)])

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        from recon_tasks.languages.kit.builder import Builder

        part = Builder(path)
        for slug, parent, heading, line, end_line, text in body:
            if slug:
                above = part.id(parent)
                part.define(slug, "section", heading, heading, line, end_line, above, "", text)
            else:
                name = path.rpartition("/")[2]
                part.define("", "document", name, path, line, end_line, docstring=text)
        return part.links()
