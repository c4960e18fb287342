"""Copies of the whole store, kept in the record's file. Internal.

Any store that recon left can be updated to any sources. So a copy that is near them spares the
linking that they share: in a fresh clone, a new worktree, or back on an earlier branch.
"""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any, NamedTuple

from xxhash import xxh3_128, xxh3_128_hexdigest

from recon_tasks.store.disk.connection import connect
from recon_tasks.store.disk.packing import inflate, shrink, unpack

_TABLE = """CREATE TABLE IF NOT EXISTS checkpoints (
    number INTEGER PRIMARY KEY, head BLOB, digest TEXT, content BLOB
)"""
_KEPT = 2
_LARGEST = 900_000_000  # bytes; SQLite holds no value of 1 GB


class Checkpoint(NamedTuple):
    number: int
    meta: dict[str, str | None]  # what the store must fit
    artifacts: dict[str, str]


class Checkpoints:
    def __init__(self, select: Callable[..., list[Any]]) -> None:
        self._select = select
        self._new: tuple[bytes, str, list[bytes]] | None = None  # in pieces, to spare copies

    @property
    def is_saved(self) -> bool:
        return self._new is None

    def take(self, path: str, meta: dict[str, str | None], artifacts: dict[str, str]) -> None:
        """The store at `path` must be in no transaction."""
        import zstandard

        if os.path.getsize(path) < _LARGEST:
            head = shrink([meta, artifacts])
            with open(path, "rb") as file:
                pieces = list(zstandard.ZstdCompressor(level=1, threads=2).read_to_iter(file))
            digest = xxh3_128()
            for piece in pieces:
                digest.update(piece)
            self._new = head, xxh3_128_hexdigest(head) + digest.hexdigest(), pieces

    def __iter__(self) -> Iterator[Checkpoint]:
        """The newest first."""
        if self._select("SELECT 1 FROM sqlite_master WHERE name = 'checkpoints'"):
            rows = self._select("SELECT number, head, digest FROM checkpoints ORDER BY 1 DESC")
            for number, head, digest in rows:
                if isinstance(head, bytes) and str(digest).startswith(xxh3_128_hexdigest(head)):
                    yield Checkpoint(number, *unpack(inflate(head)))

    def restore(self, checkpoint: Checkpoint, store: sqlite3.Connection) -> bool:
        """Replace what `store` holds, in one transaction. False if the copy is damaged."""
        from tempfile import TemporaryDirectory

        import zstandard

        sql = "SELECT digest, content FROM checkpoints WHERE number = ?"
        for digest, content in self._select(sql, checkpoint.number):
            if isinstance(content, bytes) and digest.endswith(xxh3_128_hexdigest(content)):
                with TemporaryDirectory(prefix="recon-") as folder:
                    with open(path := os.path.join(folder, "store.db"), "wb") as file:
                        zstandard.ZstdDecompressor().stream_writer(file).write(content)
                    with closing(connect(path, "frozen")) as copy:
                        copy.backup(store)
                return True
        return False

    def write(self, db: sqlite3.Connection) -> None:
        """Call `saved` once the transaction has ended."""
        if self._new:
            db.execute(_TABLE)
            newest = "SELECT number FROM checkpoints ORDER BY 1 DESC LIMIT ?"
            db.execute(f"DELETE FROM checkpoints WHERE number NOT IN ({newest})", (_KEPT - 1,))
            head, digest, pieces = self._new
            sql = "INSERT INTO checkpoints VALUES (NULL,?,?,zeroblob(?))"
            row = db.execute(sql, (head, digest, sum(map(len, pieces)))).lastrowid
            with db.blobopen("checkpoints", "content", row or 0) as content:
                for piece in pieces:
                    content.write(piece)

    def saved(self) -> None:
        self._new = None
