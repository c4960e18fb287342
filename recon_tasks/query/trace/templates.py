"""What the templates of Django and Jinja name, and which holds which. Internal.

Templates are no sources and have no nodes, so `impact` reads them when it is asked.
"""

import os
import re
from collections.abc import Iterable, Iterator

from recon_tasks.paths import on_disk
from recon_tasks.sources.freshness import read_source

_LARGEST = 1_000_000  # bytes
_CODE = re.compile(r"\{\{([^{}]*)\}\}|\{%([^{}]*)%\}")
_ATTRIBUTE = re.compile(r"\b(\w+)\.(?=(\w+))")
_FILTER_OR_TAG = re.compile(r"\|\s*(\w+)|^-?\s*(\w+)")
_HELD = re.compile(r"-?\s*(?:extends|include|import|from)\s+[\"']([^\"']+)")


class Templates:
    """Each goes by its *name*, which is its path from the folder of templates."""

    def __init__(self, root: str, folders: Iterable[str]) -> None:
        self.attributes: dict[str, set[tuple[str, str]]] = {}
        """For the `b` of each `a.b`: the template, and `a`."""
        self.helpers: dict[str, set[str]] = {}
        """The templates that use each filter or tag."""
        self._holders: dict[str, set[str]] = {}
        for folder in folders:
            for name, text in _read(os.path.normpath(on_disk(root, folder))):
                for value, statement in _CODE.findall(text):
                    self._note(name, value or statement)

    def _note(self, name: str, code: str) -> None:
        if held := _HELD.match(code):
            self._holders.setdefault(held[1], set()).add(name)
        for receiver, attribute in _ATTRIBUTE.findall(code):
            self.attributes.setdefault(attribute, set()).add((name, receiver))
        for filter, tag in _FILTER_OR_TAG.findall(code):
            self.helpers.setdefault(filter or tag, set()).add(name)

    def with_holders(self, names: Iterable[str]) -> set[str]:
        """These, and all that extend or include one of them, however indirectly."""
        found = set(names)
        waiting = list(found)
        while waiting:
            new = self._holders.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found


def _read(top: str) -> Iterator[tuple[str, str]]:
    """The name and text of each file below `top`, except those behind a link."""
    for folder, _, files in os.walk(top) if os.path.realpath(top) == top else ():
        for path in (os.path.join(folder, it) for it in files):
            if os.path.isfile(path) and not os.path.islink(path):
                text = read_source(path, _LARGEST).content.decode("utf-8", "replace")
                yield os.path.relpath(path, top).replace(os.sep, "/"), text
