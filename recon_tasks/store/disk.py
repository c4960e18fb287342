"""Writes that are whole or absent, and that never leave their folder. Internal."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from recon_tasks.model import stamp

TEMPORARY = ".recon-writing"

Stamps = dict[str, int | None]
"""Each regular file with its stamp; links, and empty folders as `name/`, with None."""

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)


class Folder:
    """A folder of recon's. Paths are relative to it, and only one writer uses it at a time."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._real: set[str] = set()  # folders known to exist and to be no link

    def read(self, name: str) -> bytes | None:
        """The content of a regular file that no link leads to, else None."""
        path = f"{self.path}/{name}"
        try:
            if not (stat.S_ISREG(os.lstat(path).st_mode) and self._is_real(_parent(name))):
                return None
            with open(path, "rb", buffering=0) as file:
                return file.read()
        except OSError:
            return None

    def _is_real(self, folder: str) -> bool:
        """Whether no link leads to a folder that exists."""
        if folder not in self._real:
            if os.path.islink(self._place(folder)):
                return False
            if folder and not self._is_real(_parent(folder)):
                return False
            self._real.add(folder)
        return True

    def _place(self, folder: str) -> str:
        return f"{self.path}/{folder}" if folder else self.path

    def write(self, name: str, content: bytes) -> os.stat_result:
        """Replace a file in one step."""
        path, temporary = f"{self.path}/{name}", f"{self.path}/{TEMPORARY}"
        self._make(_parent(name))
        try:
            descriptor = os.open(temporary, _CREATE, 0o666)
        except FileExistsError:
            os.unlink(temporary)
            descriptor = os.open(temporary, _CREATE, 0o666)
        try:
            try:
                rest = memoryview(content)
                while rest:
                    rest = rest[os.write(descriptor, rest) :]
            finally:
                os.close(descriptor)
            touch(temporary)
            try:
                os.replace(temporary, path)
            except IsADirectoryError:
                os.rmdir(path)
                os.replace(temporary, path)
        except BaseException:
            with suppress(OSError):
                os.unlink(temporary)
            raise
        return os.lstat(path)

    def _make(self, folder: str) -> None:
        if folder in self._real:
            return
        if folder:
            self._make(_parent(folder))
        path = self._place(folder)
        if os.path.islink(path):  # it stands where a folder of ours belongs
            os.unlink(path)
        if not os.path.isdir(path):
            os.mkdir(path)
        self._real.add(folder)

    def remove(self, name: str) -> None:
        """Remove a file that `stamps` listed, and the folders that this empties."""
        if not name.endswith("/"):
            with suppress(FileNotFoundError):
                os.unlink(f"{self.path}/{name}")
        self._real.clear()
        with suppress(OSError):
            while name := _parent(name):
                os.rmdir(f"{self.path}/{name}")

    def stamps(self) -> Stamps:
        found: Stamps = {}
        waiting = [] if os.path.islink(self.path) else [""]
        while waiting:
            folder = waiting.pop()
            with suppress(OSError), _listed(f"{self.path}/{folder}") as entries:
                if folder and not entries:
                    found[folder] = None
                for entry in entries:
                    if entry.is_file(follow_symlinks=False):
                        try:
                            found[folder + entry.name] = stamp(entry.stat(follow_symlinks=False))
                        except OSError:
                            continue
                    elif entry.is_dir(follow_symlinks=False):
                        waiting.append(f"{folder}{entry.name}/")
                    else:
                        found[folder + entry.name] = None
        return found


@contextmanager
def _listed(path: str) -> Iterator[list[os.DirEntry[str]]]:
    """A folder's entries. While it is held open, `stat` need not look up the whole path again."""
    if os.scandir not in os.supports_fd:
        yield list(os.scandir(path))
        return
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        yield list(os.scandir(descriptor))
    finally:
        os.close(descriptor)


def _parent(name: str) -> str:
    return name.rpartition("/")[0]


def touch(path: str) -> None:
    """Set a time finer than the file system's own tick, so that any later write changes it."""
    now = time.time_ns()
    with suppress(PermissionError):
        os.utime(path, ns=(now, now))


def remove_database(path: str) -> None:
    """The journal goes first: left behind, it would be played back into the next database."""
    for name in (f"{path}-journal", path):
        with suppress(FileNotFoundError):
            os.unlink(name)
