"""What surrounds any work on recon's files: the lock, and a message for each failure. Internal."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from recon_tasks.config import Layout
from recon_tasks.errors import ReconError
from recon_tasks.store.disk.connection import DatabaseError, is_damage
from recon_tasks.store.disk.lock import locked

Progress = Callable[[str, int, int], None]
"""Told the stage, the items done and the items in all. The stage `lock` means waiting for it."""

LOCK = "lock"

_HELD_OPEN = 32  # Windows' ERROR_SHARING_VIOLATION


def no_progress(stage: str, done: int, total: int) -> None:
    """The progress display that shows nothing."""


@contextmanager
def project_lock(layout: Layout, progress: Progress = no_progress) -> Iterator[None]:
    for folder in (layout.home, layout.cache, layout.state):
        with suppress(OSError):  # one look at each, since `clean` may be removing it
            if not stat.S_ISDIR(os.lstat(folder).st_mode):
                raise ReconError(f"{folder} is a link or a file, not a folder; move it away")
    with locked(layout.cached(LOCK), lambda: progress(LOCK, 0, 0)):
        yield


@contextmanager
def explained_failures(layout: Layout) -> Iterator[None]:
    """Turn a failure of the disk into a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except MemoryError:
        raise ReconError("out of memory; run again with `-j 1`, or exclude large files") from None
    except (OSError, DatabaseError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        if name := getattr(error, "filename2", None) or getattr(error, "filename", None):
            cause += f" ({name})"
        message = f"can't update recon's files in {layout.root}: {cause}. {_remedy(error)}"
        raise ReconError(message) from error


def _remedy(error: OSError | DatabaseError) -> str:
    if isinstance(error, DatabaseError):
        if is_damage(error):
            return "Run again to rebuild the damaged cache"
    elif getattr(error, "winerror", None) == _HELD_OPEN:
        return "Close the program that has it open, then run again"
    elif error.errno in (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENOTEMPTY):
        return "Move that out of the way, then run again"
    return "Make the folder writable or free some space, then run again"
