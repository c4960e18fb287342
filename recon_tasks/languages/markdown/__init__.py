"""Markdown as documents and sections, for search. Internal.

It knows nothing of other files: a document has no edges and gets no slice.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from recon_tasks.languages import Facts, Language, Links, Lookups, Node, node_id


class Markdown(Language):
    """One `document` node for a file, and a `section` node for each heading."""

    name = "markdown"
    version = "1"
    files: ClassVar[Mapping[str, str]] = {"*.md": "markdown", "*.markdown": "markdown"}

    def extract(self, content: bytes, dialect: str) -> Facts:
        from recon_tasks.languages.markdown.sections import read_sections

        return Facts({}, [tuple(section) for section in read_sections(content)])

    def link(self, path: str, body: Any, lookups: Lookups) -> Links:
        nodes = []
        for slug, parent, heading, line, end_line, text in body:
            if slug:
                id = node_id(path, slug)
                above = node_id(path, parent) if parent else path
                node = Node(id, "section", heading, heading, path, line, end_line, above)
            else:
                node = Node(path, "document", path.rpartition("/")[2], path, path, line, end_line)
            nodes.append(node._replace(docstring=text))
        return Links(nodes)
