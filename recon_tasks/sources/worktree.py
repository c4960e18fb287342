"""A project's sources, listed whole once and then only where they changed. Internal."""

import os
import stat
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress

from recon_tasks.config import Settings
from recon_tasks.model import Problem
from recon_tasks.paths import START_BYTES, by_composed_name, composed, on_disk
from recon_tasks.sources.checkout import PlainLinks
from recon_tasks.sources.finder import DECIDERS, Claims, SourceTree


class _Named:
    """What a folder's listing would give for one file in it."""

    def __init__(self, path: str) -> None:
        self.path, self._stat = path, os.lstat(path)

    def is_dir(self, *, follow_symlinks: bool) -> bool:
        return stat.S_ISDIR(self._stat.st_mode)

    def is_file(self, *, follow_symlinks: bool) -> bool:
        return stat.S_ISREG(self._stat.st_mode)

    def stat(self, *, follow_symlinks: bool) -> os.stat_result:
        return self._stat


_Entry = os.DirEntry[str] | _Named


class WorkTree:
    """`listen` is told each folder's path and place on disk, before the folder is listed."""

    def __init__(
        self,
        root: str,
        settings: Settings,
        claims: Claims,
        listen: Callable[[str, str], None] | None = None,
    ) -> None:
        self._root, self._settings, self._listen = root, settings, listen
        self._links: dict[str, PlainLinks] = {}  # by the folder of each repository
        self._hidden: set[str] = set()
        self._tree = SourceTree(self._scan, _lines, _start, settings, claims)
        self.sources, self.alike = self._tree.sources, self._tree.alike
        self.touched = self._tree.touched

    def _scan(self, folder: str) -> dict[str, _Entry]:
        place = on_disk(self._root, folder)
        if self._listen:
            self._listen(folder, place)
        with os.scandir(place) as entries:
            found: dict[str, _Entry] = {entry.name: entry for entry in entries}
        if not folder or ".git" in found:
            self._links[folder] = PlainLinks(place)
            self._note_links()
        if self._hidden:
            return {name: it for name, it in found.items() if not self._is_link(folder + name)}
        return found

    def _note_links(self) -> None:
        self._hidden = {top + path for top, links in self._links.items() for path in links.paths}

    def _is_link(self, path: str) -> bool:
        return composed(path) in self._hidden

    def relist(self, paths: Iterable[str]) -> None:
        """Look again at files and folders, and note in `touched` the sources that this meets."""
        named, spellings = set(), set()
        if moved := [top + path for top, links in self._links.items() for path in links.refresh()]:
            self._note_links()
        for path in (*paths, *moved):
            folder, slash, name = path.rpartition("/")
            if name in DECIDERS:
                named.add(folder)
            elif name.isascii():
                named.add(path)
            else:
                spellings.add(folder + slash)
                named.update((path, folder + slash + composed(name)))
        # What recon calls such a file depends on whether its folder holds the other form too.
        listed: dict[str, _Entry] = {}
        for folder in spellings:
            with suppress(OSError), os.scandir(on_disk(self._root, folder)) as found:
                entries = by_composed_name({entry.name: entry for entry in found})
                listed.update((folder + name, entry) for name, entry in entries.items())
                named.update(folder + name for name in entries if name != composed(name))
                named.update(folder + it.name for name, it in entries.items() if name != it.name)
        for path in sorted(named):
            entry = listed.get(path)
            if entry is None and path.rpartition("/")[2].isascii():
                with suppress(OSError):
                    entry = _Named(on_disk(self._root, path))
            self._tree.relist(path, None if self._is_link(path) else entry)

    def repositories(self) -> list[str]:
        """The folders below the root that have a `.git` folder."""
        return self._tree.clones()

    def unread(self) -> dict[str, int]:
        """How many files there are in each language that nothing claims."""
        return dict(sorted(Counter(self._tree.unread.values()).items()))

    def unread_files(self) -> dict[str, str]:
        """The language of each such file."""
        return dict(self._tree.unread)

    def problems(self) -> list[Problem]:
        faults = [
            f"`import_roots` names {folder}, which is no folder; mend the setting"
            for folder in self._settings.import_roots
            if not os.path.isdir(on_disk(self._root, folder))
        ]
        if self._settings.include and not self.sources:
            faults.append("`include` matches no source; its patterns are those of .gitignore")
        return [*(Problem(".", 1, fault) for fault in faults), *sorted(self._tree.faults.values())]


def _lines(entry: _Entry) -> list[str]:
    try:
        if not entry.is_file(follow_symlinks=False):
            return []
        with open(entry.path, encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            return file.read().split("\n")
    except OSError:
        return []


def _start(entry: _Entry) -> bytes:
    try:
        with open(entry.path, "rb", buffering=0) as file:
            return file.read(START_BYTES)
    except OSError:
        return b""
