"""Build whenever a source changes. Internal.

Events only say when to look. What changed is for the build to find, by content, so it does not
matter how an editor saves, or whether a folder's move is one event or a thousand.
"""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from threading import Event

import watchfiles

from recon_tasks.config import RECORD, Layout, load_settings
from recon_tasks.engine.engine import Engine
from recon_tasks.engine.report import BuildReport
from recon_tasks.errors import ReconError
from recon_tasks.query.paths import storable
from recon_tasks.sources.finder import SKIPPED_FOLDERS, walk
from recon_tasks.store.database import open_linked
from recon_tasks.store.graph import Graph
from recon_tasks.toolchain import toolchain

# Milliseconds: the pause that ends a burst of events, the longest burst, and the idle tick.
_PAUSE, _BURST, _TICK = 20, 1000, 100
_SECOND_LOOK = 1.0  # seconds after a build

# These decide which files are sources.
_DECIDERS = frozenset({".gitignore", "recon.toml", "pyproject.toml", "pyvenv.cfg", "conda-meta"})


def watch(
    engine: Engine,
    stop: Event | None,
    on_error: Callable[[ReconError], object] | None,
) -> Iterator[BuildReport]:
    """The first build's report, then that of each build that did something or ended a failure."""
    layout = engine.layout
    due: float | None = 0
    is_sound, failure = False, None
    for paths in _changes(layout.root, stop or Event()):
        if not os.path.isdir(layout.root):
            raise ReconError(f"{layout.root} is gone, so there is nothing to watch")
        is_prompted = paths is None or _matter(layout, paths)
        if not is_prompted and (due is None or time.monotonic() < due):
            continue
        try:
            report = engine.build()
        except ReconError as error:
            if on_error is None:
                raise
            if str(error) != failure:
                on_error(error)
            due, is_sound, failure = None, False, str(error)
            continue
        # Events are lost while a new folder is not yet watched, or when the system's queue is full.
        due = time.monotonic() + _SECOND_LOOK if is_prompted or report.mode != "none" else None
        if report.mode != "none" or not is_sound:
            is_sound, failure = True, None
            yield report


def _changes(root: str, stop: Event) -> Iterator[set[str] | None]:
    """The paths of each burst, an empty set at each idle tick, and None where they are unknown."""
    while not stop.is_set():
        try:
            for changes in watchfiles.watch(
                root,
                watch_filter=None,
                step=_PAUSE,
                debounce=_BURST,
                rust_timeout=_TICK,
                yield_on_timeout=True,
                stop_event=stop,
                ignore_permission_denied=True,
            ):
                yield {os.path.relpath(path, root).replace(os.sep, "/") for _, path in changes}
        except (OSError, RuntimeError):
            # The system has run out of watches, or an event names a file that is not UTF-8.
            yield None
            stop.wait(_SECOND_LOOK)


def _matter(layout: Layout, paths: Collection[str]) -> bool:
    """Whether any path is, was or holds a source, or decides which files are."""
    paths = {
        path
        for path in paths
        if path != "." and SKIPPED_FOLDERS.isdisjoint(path.split("/"))
        if not path.startswith(RECORD)
    }
    if not paths:
        return False
    try:
        return _hold_sources(layout.root, paths) or _held_sources(layout, paths)
    except ReconError:  # a bad setting, which the build will report if it is new
        return not _DECIDERS.isdisjoint(paths)


def _hold_sources(root: str, paths: Collection[str]) -> bool:
    """Ask the finder, showing it only the way to `paths`: so its rules need no copy here."""
    ways: dict[str, set[str]] = {}
    for path in paths:
        folder = ""
        for name in path.split("/"):
            ways.setdefault(folder, {".git", *_DECIDERS}).add(name)
            folder += f"{name}/"
    changed = {f"{path}/" for path in paths}
    visited: set[str] = set()

    def is_changed(path: str) -> bool:
        return any(path[: end + 1] in changed for end, it in enumerate(path) if it == "/")

    def scan(folder: str) -> dict[str, os.DirEntry[str]]:
        visited.add(folder)
        with os.scandir(f"{root}/{folder}") as entries:
            whole = is_changed(folder)
            return {it.name: it for it in entries if whole or it.name in ways.get(folder, ())}

    def lines(entry: os.DirEntry[str]) -> list[str]:
        if entry.is_file(follow_symlinks=False):
            with suppress(OSError), open(entry, encoding="utf-8-sig", errors="replace") as file:
                return file.read().split("\n")
        return []

    found = walk(scan, lines, load_settings(root), toolchain().claim).sources
    return any(is_changed(f"{path}/") for path in found) or any(
        folder + name in paths for folder in visited for name in _DECIDERS
    )


def _held_sources(layout: Layout, paths: Collection[str]) -> bool:
    store = open_linked(layout.store)
    if store is None:
        return any(toolchain().claim(os.path.basename(path)) for path in paths)
    with closing(store):
        graph = Graph(store)
        return any(
            graph.paths_below(path) or path in graph.paths_named(os.path.basename(path))
            for path in map(storable, paths)
        )
