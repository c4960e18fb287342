"""Build whenever a source changes. Internal.

The engine waits for changes itself where events prove what changed. Elsewhere they only say when
to look, and each build scans.
"""

import os
import time
from collections.abc import Callable, Generator, Iterator
from threading import Event

from recon_tasks.config import RECORD
from recon_tasks.engine.engine import Engine
from recon_tasks.engine.report import BuildReport
from recon_tasks.errors import ReconError
from recon_tasks.sources.finder import DECIDERS, SKIPPED_FOLDERS
from recon_tasks.toolchain import toolchain

# Milliseconds: the pause that ends a burst of events, the longest burst, and the idle tick.
_PAUSE, _BURST, _TICK = 20, 1000, 100
_SECOND_LOOK = 1.0  # seconds


def watch(
    engine: Engine, stop: Event | None, on_error: Callable[[ReconError], object] | None
) -> Iterator[BuildReport]:
    """The first build's report, then that of each build that did something or ended a failure."""
    stop = stop or Event()
    alarms = _alarms(engine.root, stop)
    is_sound, failure = False, None
    try:
        while not stop.is_set():
            if not os.path.isdir(engine.root):
                raise ReconError(f"{engine.root} is gone, so there is nothing to watch")
            try:
                report = engine.build()
            except ReconError as error:
                if on_error is None:
                    raise
                if str(error) != failure:
                    on_error(error)
                is_sound, failure = False, str(error)
            else:
                if report.mode != "none" or not is_sound:
                    is_sound, failure = True, None
                    yield report
            if engine.wait_for_change(stop):
                alarms.close()
                alarms = _alarms(engine.root, stop)
            else:
                next(alarms, None)
    finally:
        alarms.close()
        engine.close()


def _alarms(root: str, stop: Event) -> Generator[None, None, None]:
    """Yields whenever it is time to scan."""
    import watchfiles

    # Events are lost until a folder is watched and when the system's queue is full, and polling
    # misses a second edit within a second. So each start and each burst gets a second look.
    due: float | None = 0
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
                is_prompted = any(_may_matter(root, path) for _, path in changes)
                if is_prompted or (due is not None and time.monotonic() >= due):
                    yield
                    due = time.monotonic() + _SECOND_LOOK if is_prompted or due == 0 else None
        except (OSError, RuntimeError):
            # The system has run out of watches, or an event names a file that is not UTF-8.
            stop.wait(_SECOND_LOOK)
            yield


def _may_matter(root: str, path: str) -> bool:
    *folders, name = os.path.relpath(path, root).split(os.sep)
    if not SKIPPED_FOLDERS.isdisjoint((*folders, name)) or name.startswith(RECORD):
        return False
    if name == ".":  # it changes with the record's journal
        return not os.path.isdir(root)
    is_known = name in DECIDERS or name == "recon.toml" or toolchain().claim(name)
    may_be_script = "." not in name
    return bool(is_known) or may_be_script or not os.path.isfile(path)
