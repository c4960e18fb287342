"""Writes that are whole or absent, and that never leave their folder. Internal."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from recon_tasks.paths import composed, extended, stamp

TEMPORARY = ".recon-writing"

Stamps = dict[str, int | None]
"""Each regular file with its stamp; links, and empty folders as `name/`, with None."""

_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)  # seconds


class Folder:
    """A folder of recon's. Paths are relative to it, and only one writer uses it at a time.

    `on_made` is told each folder in it that a write has to make, as `name/`.
    """

    def __init__(self, path: str, on_made: Callable[[str], None] | None = None) -> None:
        self.path = path
        self._on_made = on_made
        self._real: set[str] = set()  # folders known to exist and to be no link

    def place(self, name: str) -> str:
        """The name by which the system opens a file."""
        return extended(f"{self.path}/{name}" if name else self.path)

    def read(self, name: str) -> bytes | None:
        """The content of a regular file that no link leads to, else None."""
        path = self.place(name)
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
            if os.path.islink(self.place(folder)):
                return False
            if folder and not self._is_real(_parent(folder)):
                return False
            self._real.add(folder)
        return True

    def write(self, name: str, content: bytes) -> int:
        """Replace a file in one step, and give its stamp."""
        path, temporary = self.place(name), self.place(TEMPORARY)
        self._make(_parent(name))
        try:
            descriptor = os.open(temporary, _CREATE, 0o666)
        except FileExistsError:
            _patiently(os.unlink, temporary)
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
                _patiently(os.replace, temporary, path)
            except IsADirectoryError:
                os.rmdir(path)
                os.replace(temporary, path)
        except BaseException:
            with suppress(OSError):
                os.unlink(temporary)
            raise
        return stamp(os.lstat(path))

    def _make(self, folder: str) -> None:
        if folder in self._real:
            return
        if folder:
            self._make(_parent(folder))
        path = self.place(folder)
        if os.path.islink(path):  # it stands where a folder of ours belongs
            os.unlink(path)
        if not os.path.isdir(path):
            os.mkdir(path)
            if self._on_made:
                self._on_made(folder and f"{folder}/")
        self._real.add(folder)

    def remove(self, name: str) -> list[str]:
        """Remove a file that `stamps` listed. Gives the folders that went with it, as `name/`."""
        if not name.endswith("/"):
            with suppress(FileNotFoundError):
                _patiently(os.unlink, self.place(name))
        emptied = []
        with suppress(OSError):
            while name := _parent(name):
                os.rmdir(self.place(name))
                self._real.discard(name)
                emptied.append(f"{name}/")
        return emptied

    def stamps(self, on_folder: Callable[[str], None] | None = None) -> Stamps:
        """`on_folder` is told each folder before it is listed."""
        found: Stamps = {}
        waiting = [""] if os.path.isdir(self.path) and not os.path.islink(self.path) else []
        while waiting:
            folder = waiting.pop()
            if on_folder:
                on_folder(folder)
            with suppress(OSError), _listed(self.place(folder)) as entries:
                if folder and not entries:
                    found[folder] = None
                for entry in entries:
                    name = folder + entry.name
                    if not name.isascii() and os.path.lexists(self.place(composed(name))):
                        name = composed(name)
                    if entry.is_file(follow_symlinks=False):
                        try:
                            found[name] = stamp(entry.stat(follow_symlinks=False))
                        except OSError:
                            continue
                    elif entry.is_dir(follow_symlinks=False):
                        waiting.append(f"{name}/")
                    else:
                        found[name] = None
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


def _patiently(change: Callable[..., None], *paths: str) -> None:
    """Windows refuses to replace or remove a file while a virus scanner or a reader has it open."""
    for pause in _PAUSES:
        try:
            return change(*paths)
        except PermissionError:
            time.sleep(pause)
    change(*paths)


def touch(path: str) -> None:
    """Set a time finer than the file system's own tick, so that any later write changes it."""
    now = time.time_ns()
    with suppress(PermissionError):
        os.utime(path, ns=(now, now))


def remove_database(path: str) -> None:
    """The journal goes first: left behind, it would be played back into the next database."""
    for name in (f"{path}-journal", path):
        with suppress(FileNotFoundError):
            _patiently(os.unlink, name)
