"""File names that mean the same on every system. Internal.

macOS may list `é` as `e` and an accent. recon names every file in the composed form (NFC), as git
does there, so that all checkouts give the same ids.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from operator import attrgetter
from typing import TypeVar

T = TypeVar("T")

ON_WINDOWS = os.name == "nt"

# On Windows, a folder listing has no inode, and its ctime is the time of creation.
_stamped = attrgetter("st_size", "st_mtime_ns", *("st_ctime_ns", "st_ino") * (not ON_WINDOWS))

START_BYTES = 256
"""How much of a file without a suffix is read to find its `#!` line."""


def stamp(stat: os.stat_result) -> int:
    """A file's size, mtime, ctime and inode, folded into one number."""
    return hash(_stamped(stat))


def composed(name: str) -> str:
    if name.isascii():
        return name
    from unicodedata import normalize

    return normalize("NFC", name)


def by_composed_name(entries: Mapping[str, T]) -> Mapping[str, T]:
    """A folder's entries. Of two whose names differ only in form, one keeps its own."""
    if "".join(entries).isascii():
        return entries
    found: dict[str, T] = {}
    for name in sorted(entries):
        is_taken = (wanted := composed(name)) in entries or wanted in found
        found[name if is_taken else wanted] = entries[name]
    return found


def on_disk(root: str, path: str) -> str:
    """The name by which the system opens the file or folder that recon calls `path`."""
    if path.isascii() or os.path.lexists(f"{root}/{path}"):
        return extended(f"{root}/{path}")
    for name in path.split("/"):
        with suppress(OSError):
            name = by_composed_name({it: it for it in os.listdir(root)}).get(name, name)
        root = f"{root}/{name}"
    return extended(root)


def extended(path: str) -> str:
    """An absolute path in the form that Windows takes past 260 characters."""
    if not ON_WINDOWS:
        return path
    path = path.replace("/", "\\")
    if path.startswith("\\\\?\\"):
        return path
    return f"\\\\?\\UNC{path[1:]}" if path.startswith("\\\\") else f"\\\\?\\{path}"
