"""Compare what is on disk with what recon last knew of it. Internal.

A survey looks at everything once. After that it is kept current by recon's own writes and by
events, for as long as they can show that nothing else happened.
"""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from recon_tasks.config import Settings
from recon_tasks.errors import ReconError
from recon_tasks.model import FORMAT
from recon_tasks.paths import on_disk, stamp
from recon_tasks.slices.names import DOMAINS, format_of
from recon_tasks.sources.freshness import Version, read_source, stamp_if_unchanged
from recon_tasks.sources.worktree import WorkTree
from recon_tasks.store.disk.folder import TEMPORARY, Folder, Stamps
from recon_tasks.store.outputs.slices import Output, Slices
from recon_tasks.store.record import artifacts
from recon_tasks.store.record.manifest import Record
from recon_tasks.toolchain import toolchain
from recon_tasks.workspace.ahead import ahead
from recon_tasks.workspace.events import Ear

_OUR_FOLDERS = tuple(f"{domain}/" for domain in DOMAINS.values())

Lister = Callable[[str], Stamps | None]
"""Gives the stamps of the files below a folder, if it has them ready."""


@contextmanager
def listed_ahead(*folders: str) -> Iterator[Lister]:
    """A lister that has one answer for each of `folders`, made on a second core from now on."""
    with ahead(lambda: {folder: Folder(folder).stamps() for folder in folders}) as result:
        early = cache(result)
        yield lambda folder: early().pop(folder, None)


class SourceSurvey:
    """How the sources differ from the manifest."""

    def __init__(self, root: str, settings: Settings, record: Record, ear: Ear | None) -> None:
        self._root, self._limit, self._record, self._ear = root, settings.max_file_size, record, ear
        self.tree = WorkTree(root, settings, toolchain().claim, ear.listen if ear else None)
        self.changed: dict[str, Version] = {}
        """The sources that are not extracted as they now are, each with its version."""
        self.gone = record.manifest.keys() - self.tree.sources
        # An edit through another name of the same file sends no event to this one's folder.
        self._hard_linked: set[str] = set()
        self.compare()

    def has_news(self) -> bool:
        return self._ear is None or self._ear.has_news()

    def hear(self) -> bool:
        """List again what events have named. False if they can't show that this is all."""
        if (paths := self._ear.take() if self._ear else None) is None:
            return False
        self.tree.relist(paths)
        return True

    def compare(self) -> bool:
        """Compare with the manifest the sources that were listed since the last call.

        An unchanged source with a new stamp gets that stamp in the record, or every run after a
        fresh checkout would read every file. False if a source has gained a second name, which
        only a scan can find.
        """
        tree, record = self.tree, self._record
        hard_linked, self._hard_linked = self._hard_linked, set()
        tree.relist(hard_linked)
        for path in tree.touched:
            found, entry = tree.sources.get(path), record.manifest.get(path)
            self.changed.pop(path, None)
            if found is None:
                self.gone.update([path] if entry else ())
                continue
            self.gone.discard(path)
            if found.st_nlink > 1:
                self._hard_linked.add(path)
            if entry and entry.stamp == stamp(found):
                continue
            version = read_source(on_disk(self._root, path), self._limit).version
            if entry is None or entry.digest != version.digest:
                self.changed[path] = version
            elif entry[:4] != version:
                record.put(path, entry._replace(**version._asdict()))
        tree.touched.clear()
        return self._hard_linked <= hard_linked


class KnownFolder:
    """A folder of recon's, with the stamp of each file in it."""

    def __init__(self, path: str, ear: Ear | None = None, stamps: Stamps | None = None) -> None:
        self._ear = ear
        self._listened: set[str] = set()
        self._made: set[str] = set()
        self._folder = Folder(path, self._on_made if ear else None)
        self.read, self.place = self._folder.read, self._folder.place
        self.stamps = stamps or self._folder.stamps(self._listen if ear else None)

    def _listen(self, folder: str) -> None:
        assert self._ear
        self._ear.listen(folder, self.place(folder))
        self._listened.add(folder)

    def _on_made(self, folder: str) -> None:
        self._listen(folder)
        self._made.add(folder)

    def write(self, name: str, content: bytes) -> int:
        self.stamps[name] = written = self._folder.write(name, content)
        if self._ear:
            self._ear.keep_up()
        return written

    def remove(self, name: str) -> None:
        self._listened.difference_update(self._folder.remove(name))
        self.stamps.pop(name, None)
        if self._ear:
            self._ear.keep_up()

    def is_as_left(self) -> bool:
        """Whether events show that only this object changed the folder since it was listed."""
        heard = self._ear.take() if self._ear else None
        holds = heard is not None and "" in self._listened and all(map(self._is_as_left, heard))
        self._made.clear()
        return holds

    def _is_as_left(self, name: str) -> bool:
        folder = name and f"{name}/"
        try:
            found = os.lstat(self.place(name))
        except OSError:
            return name not in self.stamps and folder not in self._listened
        if stat.S_ISDIR(found.st_mode):
            return folder in self._made
        return stamp(found) == self.stamps.get(name)


class ArtifactSurvey:
    """How the artifacts differ from those that the manifest names."""

    def __init__(self, folder: KnownFolder, tree: WorkTree, record: Record) -> None:
        self.folder = folder
        self.damaged: set[str] = set()
        """The sources whose artifact is not the one in the manifest."""
        found = dict(folder.stamps)
        for path in tree.sources:
            name = artifacts.artifact_name(path)
            now, entry = found.pop(name, None), record.manifest.get(path)
            if entry is None or now == entry.artifact_stamp or not entry.artifact:
                continue
            kept = None if now is None else stamp_if_unchanged(folder.place(name), entry.artifact)
            if kept is None:
                self.damaged.add(path)
            elif kept != entry.artifact_stamp:
                record.put(path, entry._replace(artifact_stamp=kept))
        self.orphans = set(filter(artifacts.is_artifact, found))
        """The files in the folder that belong to no source."""


class OutputSurvey:
    """The files under `.ste/state/`. Raises ReconError if a newer recon wrote any of them."""

    def __init__(self, folder: KnownFolder, rows: Slices | None) -> None:
        known = rows.output_stamps() if rows else {}
        self.folder = folder
        self.known = set(known)
        """What the store has a row for."""
        self.damaged = known.keys() - folder.stamps
        """Known, but missing or changed."""
        self.strays: set[str] = set()
        """Not known, but with recon's header; also what a crash left."""
        self.older: set[str] = set()
        """In an older format."""
        self.restamped: dict[str, Output] = {}
        """Unchanged, but with new times."""
        for path, now in folder.stamps.items():
            if now is None:
                if path in known:
                    self.damaged.add(path)
                elif path.endswith("/") and path.startswith(_OUR_FOLDERS):
                    self.strays.add(path)
            elif now != known.get(path):
                self._examine(path, rows.output(path) if rows else None)

    def _examine(self, path: str, output: Output | None) -> None:
        place = self.folder.place(path)
        if output:
            if (kept := stamp_if_unchanged(place, output.digest)) is not None:
                if kept != output.stamp:
                    self.restamped[path] = output._replace(stamp=kept)
                return
            self.damaged.add(path)
        format = _format(place)
        if format is not None and format > FORMAT:
            raise ReconError(
                f"{os.path.normpath(place)} is in format {format}, and this recon knows only format"
                f" {FORMAT}; upgrade recon, or delete {self.folder.place('')} to start again"
            )
        if format not in (None, FORMAT):
            self.older.add(path)
        if output is None and (format is not None or path == TEMPORARY):
            self.strays.add(path)

    def settle(self, path: str) -> None:
        """Take in that a file is now as it should be, or gone."""
        self.restamped.pop(path, None)
        for amiss in (self.damaged, self.strays, self.older):
            amiss.discard(path)


def _format(path: str) -> int | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return format_of(file.read(400))
    except OSError:
        return None
