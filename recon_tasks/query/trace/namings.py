"""The users that no edge shows, because they only name what they use. Internal.

A template has no types, and much code that handles a model has none. There `order.total` counts as
a use of `Order.total`, because the receiver is named after the class. So does `x.net_total`, if
only one class has a member of that compound name. Such steps are never certain.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial

from recon_tasks.knowledge.conventions import conventions_of, name_of
from recon_tasks.model import Node
from recon_tasks.query.source import owners, source_lines
from recon_tasks.query.trace.hops import Hop
from recon_tasks.query.trace.templates import Templates
from recon_tasks.store.graph.search import split_humps
from recon_tasks.store.graph.view import Graph

_ATTRIBUTE = re.compile(r"\.(\w+)")
_FILE_NAME = re.compile(r"[\"']([\w/.-]{1,200}\.\w+)[\"']")
_REGISTERS = ("filter", "tag", "template_global")  # how the decorators of template helpers end


class Namings:
    """It reads each file once, and only when a question needs it."""

    def __init__(self, graph: Graph, root: str) -> None:
        self._graph, self._root = graph, root
        self.lines: Callable[[str], list[str]] = cache(partial(source_lines, root))
        self.owners = cache(lambda path: owners(graph.nodes_in(path), self.lines(path)))
        self._templates = cache(self._read_templates)
        self._attributes = cache(self._find_attributes)
        self._receivers = cache(self._find_receivers)
        self._user = cache(self._find_user)
        self._text = cache(lambda path: "\n".join(self.lines(path)))
        self._file_names = cache(self._find_file_names)

    def in_templates(self, node: Node) -> Iterator[Hop]:
        """To the code that renders a template which uses a member, a filter or a tag."""
        folders = conventions_of(node.id).template_folders
        if not (folders and node.parent) or "test" in node.tags:
            return
        templates = self._templates(folders)
        names: Iterable[str] = ()
        if node.parent == node.file:
            if node.name in templates.helpers and self._is_registered(node):
                names = templates.helpers[node.name]
        elif uses := templates.attributes.get(node.name):
            fits = self._receivers_of(node)
            names = (name for name, receiver in uses if fits(receiver))
        for name in sorted(templates.with_holders(names)):
            for path, line in self._file_names(folders).get(name, ()):
                yield Hop(self._owner(path, line), "template", (line,))

    def in_code(self, member: Node) -> Iterator[Hop]:
        """To the code that reads, writes or calls a member on a value of unknown type."""
        fits, language = self._receivers_of(member), _language(member.id)
        receivers = self._receivers(language, member.name)
        for path, line in sorted(
            {it for name in receivers if fits(name) for it in receivers[name]}
        ):
            yield from self._user(path, line, member.name)

    def _find_receivers(self, language: str, name: str) -> dict[str, list[tuple[str, int]]]:
        """The paths and lines of each `receiver.name`. Many classes may have a member so named."""
        found: dict[str, list[tuple[str, int]]] = {}
        for path in self._attributes(language).get(name, ()):
            text, line, counted = self._text(path), 1, 0
            for dot in occurrences(text, f".{name}"):
                if is_letter(text, dot + len(name) + 1):
                    continue
                line, counted = line + text.count("\n", counted, dot), dot
                start = dot
                while is_letter(text, start - 1):
                    start -= 1
                found.setdefault(text[start:dot], []).append((path, line))
        return found

    def _find_user(self, path: str, line: int, name: str) -> tuple[Hop, ...]:
        owner, text = self._owner(path, line), self.lines(path)[line - 1]
        is_use = self._is_code(owner, text) and not self.is_linked(owner, line, name)
        return (Hop(owner, "names", (line,)),) if is_use else ()

    def _is_code(self, owner: str, text: str) -> bool:
        docs = node.docstring if (node := self._graph.node(owner)) else ""
        is_comment = text.lstrip().startswith(conventions_of(owner).comments)
        return not is_comment and text.strip(" \t\"'") not in docs

    def is_linked(self, id: str, line: int, name: str) -> bool:
        """Whether an edge says what `name` means in this line of a definition."""
        edges = self._graph.edges_from(id)
        return any(line in it.lines and name_of(it.target) == name for it in edges)

    def _receivers_of(self, member: Node) -> Callable[[str], bool]:
        """Whether what goes by a name may be an object of the member's class."""
        if "_" in member.name.strip("_"):
            rivals = (it for it in self._graph.nodes_named(member.name) if it.id != member.id)
            if all(it.parent == it.file or "test" in it.tags for it in rivals):
                return lambda _: True
        last = split_humps(name_of(member.parent or "")).lower().split()
        words = {*last[-1:], *last[:1]}
        return lambda receiver: receiver.lower().rpartition("_")[2] in words

    def _is_registered(self, function: Node) -> bool:
        decorators = self._graph.edges_from(function.id, "decorated_by")
        return any(it.target.endswith(_REGISTERS) for it in decorators)

    def _owner(self, path: str, line: int) -> str:
        owner = self.owners(path).get(line)
        return owner.id if owner else path

    @cached_property
    def _paths(self) -> list[str]:
        return self._graph.paths_below("")

    def _rendering(self, folders: tuple[str, ...]) -> list[str]:
        return [it for it in self._paths if conventions_of(it).template_folders == folders]

    def _read_templates(self, folders: tuple[str, ...]) -> Templates:
        """Those in a folder of one of these names that lies beside a source, or above one."""
        places = {""}
        for path in self._rendering(folders):
            places.update(path[: slash.end()] for slash in re.finditer("/", path))
        return Templates(self._root, (place + name for place in places for name in folders))

    def _find_attributes(self, language: str) -> dict[str, list[str]]:
        """The files of one language in which each word follows a dot."""
        found: dict[str, list[str]] = {}
        for path in self._paths:
            if _language(path) == language:
                for name in set(_ATTRIBUTE.findall(self._text(path))):
                    found.setdefault(name, []).append(path)
        return found

    def _find_file_names(self, folders: tuple[str, ...]) -> dict[str, list[tuple[str, int]]]:
        """The paths and lines of each string that could name a template."""
        found: dict[str, list[tuple[str, int]]] = {}
        for path in self._rendering(folders):
            text, line, counted = self._text(path), 1, 0
            for name in _FILE_NAME.finditer(text):
                line, counted = line + text.count("\n", counted, name.start()), name.start()
                found.setdefault(name[1], []).append((path, line))
        return found


def occurrences(text: str, part: str) -> Iterator[int]:
    """Where it starts, each time. To compile a pattern for each name would cost more."""
    at = -1
    while (at := text.find(part, at + 1)) >= 0:
        yield at


def is_letter(text: str, at: int) -> bool:
    """Whether there is a character at that place, and a name may hold it."""
    return 0 <= at < len(text) and (text[at].isalnum() or text[at] == "_")


def _language(id: str) -> str:
    return type(conventions_of(id)).__name__
