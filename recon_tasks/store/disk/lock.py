"""The lock that builds queue on. Internal.

It is the operating system's, so it dies with its process, and a forked worker does not inherit it.
"""

import _thread
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

if sys.platform == "win32":
    import msvcrt
    import time

    def _take(descriptor: int, *, wait: bool) -> None:
        while True:
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            except PermissionError:
                if not wait:
                    raise
                time.sleep(0.05)

else:
    import fcntl

    def _take(descriptor: int, *, wait: bool) -> None:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


_TRIES = 100
_threads: dict[str, _thread.LockType] = {}  # the system's lock does not tell threads apart


@contextmanager
def locked(path: str, on_wait: Callable[[], None]) -> Iterator[None]:
    tries = count()
    with _threads.setdefault(path, _thread.allocate_lock()):
        while True:
            if os.path.islink(path):
                os.unlink(path)
            try:
                os.makedirs(os.path.dirname(path), exist_ok=True)
                descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
            except (FileNotFoundError, FileExistsError):  # `clean` is removing the folder
                if next(tries) < _TRIES:
                    continue
                raise
            try:
                try:
                    _take(descriptor, wait=False)
                except (BlockingIOError, PermissionError):
                    on_wait()
                    _take(descriptor, wait=True)
                if os.fstat(descriptor).st_nlink:  # else `clean` removed it while we waited
                    yield
                    return
            finally:
                os.close(descriptor)
