"""The one protocol for frameworks, in every language. Internal.

A framework is a module in its language's `frameworks/`, with a line in that language's table of
cues. A *cue* is a word that is cheap to find in a file, such as an import. It only says where to
look: a framework is imported and run for the files that hold one of its cues, and still checks
what names resolve to. The module has one or both of these:

| function | does |
|---|---|
| `link(file, found)` | reads the language's view of one file, and adds to its `Findings` |
| `compose(pending, part, lookups)` | finishes what `link` returned, once all notes are in |

`link` returns bytes for `compose`, or None. A framework needs no rule for updates, as long as it
keeps nothing between files except through `Lookups.cached`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from msgspec.msgpack import decode, encode
from msgspec.structs import replace

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import Links

if TYPE_CHECKING:  # most files have no route, so these are imported late
    from recon_tasks.languages.kit.routing.endpoints import Action, Route
    from recon_tasks.languages.kit.routing.mounts import Mount, Note, Router
    from recon_tasks.languages.kit.routing.order import Added

File = TypeVar("File", contravariant=True)


class Findings:
    """What the frameworks add for one file: to its part directly, or as routes and mounts."""

    def __init__(self, part: Builder, *, is_test: bool) -> None:
        self.part = part
        self.routes: list[Route] = []
        self._is_test = is_test
        self._mounted: list[Added] = []
        self._noted: set[Note] = set()

    def note(self, *notes: Note) -> None:
        """Leave notes for any file's `compose`. A repeat is left out."""
        for note in notes:
            if note not in self._noted:
                self._noted.add(note)
                self.part.notes.append(note)

    def mount(self, child: Router, mount: Mount, line: int = 0) -> None:
        """Give the line if the server tries its routers in the order of their mounts."""
        from recon_tasks.languages.kit.routing.mounts import mount_note
        from recon_tasks.languages.kit.routing.order import Added

        self.note(mount_note(child, replace(mount, is_test=self._is_test)))
        if line and mount.parent:
            self._mounted.append(Added(mount.parent, line, child.key))

    def note_order(self) -> None:
        """Call it once all are added, where `mount` is given lines."""
        if (self.routes or self._mounted) and not self._is_test:
            from recon_tasks.languages.kit.routing.order import Added, order_note

            routes = [Added(it.router, it.line) for it in self.routes]
            self.note(order_note(self.part.path, [*routes, *self._mounted]))

    def route(
        self,
        router: Router,
        path: str,
        action: Action,
        line: int,
        end_line: int = 0,
        docstring: str = "",
    ) -> None:
        from recon_tasks.languages.kit.routing.endpoints import Route

        self.routes.append(Route(router, path, action, line, end_line or line, docstring))


class Framework(Protocol[File]):
    def link(self, file: File, found: Findings) -> bytes | None: ...
    def compose(self, pending: bytes, part: Builder, lookups: Lookups) -> None: ...


class Frameworks(Generic[File]):
    """The frameworks of one language."""

    def __init__(self, package: str, cues: Mapping[str, str], endpoints: str) -> None:
        """`cues` has each module of `package` in the order of running, and its cues with spaces.

        Frameworks may share routers, so all of a file's routes go to one `compose`: that of the
        module `endpoints`, which reads them with `routes_in`.
        """
        self._package, self._endpoints = package, endpoints
        self._order = list(cues)
        self._loaded: dict[str, Framework[File]] = {}
        self.cues: dict[str, list[str]] = {}  # the modules for each
        for name, words in cues.items():
            for cue in words.split():
                self.cues.setdefault(cue, []).append(name)

    def cued(self, cues: Iterable[str]) -> list[str]:
        """The frameworks to run for a file that holds these words."""
        names = {name for cue in self.cues.keys() & cues for name in self.cues[cue]}
        return sorted(names, key=self._order.index)

    def link(self, names: Iterable[str], file: File, found: Findings) -> None:
        left = {name: self._load(name).link(file, found) for name in names}
        if found.routes:
            found.part.pending[self._endpoints] = encode(found.routes)
        found.part.pending |= {name: pending for name, pending in left.items() if pending}

    def compose(self, path: str, pending: Mapping[str, bytes], lookups: Lookups) -> Links:
        part = Builder(path)
        for name, left in pending.items():
            self._load(name).compose(left, part, lookups)
        return part.links()

    def _load(self, name: str) -> Framework[File]:
        if name not in self._loaded:
            self._loaded[name] = import_module(f"{self._package}.{name}")
        return self._loaded[name]


def routes_in(pending: bytes) -> list[Route]:
    from recon_tasks.languages.kit.routing.endpoints import Route

    return decode(pending, type=list[Route])
