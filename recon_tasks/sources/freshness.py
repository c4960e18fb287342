"""The one test of whether a file changed, shared by doit's checker and by queries. Internal.

An equal *stamp* means equal content; otherwise the content's *digest* decides.
"""

import os
import time
from typing import NamedTuple

from xxhash import xxh3_128_hexdigest

from recon_tasks.paths import stamp

NO_STAMP = 0
"""Equals no file's stamp, so the file is read again next time."""

_TICK = 20_000_000  # nanoseconds within which two writes can get the same time
_COARSE_TICK = 2_000_000_000  # the same, on file systems that keep whole seconds
_LARGEST_OUTPUT = 1 << 30
_FLAGS = sum(getattr(os, flag, 0) for flag in ("O_BINARY", "O_NOFOLLOW", "O_NONBLOCK"))


class Version(NamedTuple):
    """What a source held when it was read."""

    digest: str  # of the content, or of the reason why it can't be had
    stamp: int
    size: int
    mtime_ns: int


class SourceBytes(NamedTuple):
    """A source's bytes, or the fault that kept them from us."""

    version: Version
    content: bytes
    fault: str = ""


def digest(content: bytes) -> str:
    return xxh3_128_hexdigest(content)


def settled_stamp(stat: os.stat_result, now: int) -> int:
    """The stamp, unless the file was so new at `now` that a later write could keep its times."""
    tick = _TICK if stat.st_ctime_ns % 1_000_000_000 else _COARSE_TICK
    return stamp(stat) if max(stat.st_mtime_ns, stat.st_ctime_ns) < now - tick else NO_STAMP


def read_source(path: str, limit: int) -> SourceBytes:
    """Read a file once, so that its version is that of exactly the bytes returned."""
    now = time.time_ns()
    try:
        with open(os.open(path, os.O_RDONLY | _FLAGS), "rb", buffering=0) as file:
            stat = os.fstat(file.fileno())
            content = b"" if stat.st_size > limit else file.read() or b""
    except OSError as error:
        fault = f"can't be read: {error.strerror}; mend that or exclude it"
        return SourceBytes(Version(f"unreadable:{error.errno}", NO_STAMP, 0, 0), b"", fault)
    times = settled_stamp(stat, now), stat.st_size, stat.st_mtime_ns
    if stat.st_size > limit:
        fault = f"is over the limit of {limit:,} bytes; raise `max_file_size` or exclude it"
        return SourceBytes(Version(f"oversized:{limit}", *times), b"", fault)
    return SourceBytes(Version(digest(content), *times), content)


def stamp_if_unchanged(path: str, known_digest: str) -> int | None:
    """The stamp to keep for a file that recon wrote, or None if its content has changed."""
    version = read_source(path, _LARGEST_OUTPUT).version
    return version.stamp if version.digest == known_digest else None
