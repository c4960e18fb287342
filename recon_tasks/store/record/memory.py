"""Parsed facts, remembered by content in the record's file. Internal."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

TABLES = """
CREATE TABLE facts (key TEXT PRIMARY KEY, sha256 TEXT, digest TEXT, artifact BLOB);
CREATE TABLE facts_use (key TEXT PRIMARY KEY, size INT, used INT) WITHOUT ROWID;
"""

_ROW_BYTES = 300  # what remembered facts take beside the artifact
_EMPTY_BYTES = 32_768  # what a record of nothing takes
_RECENT_SAVES = 10


class Remembered(NamedTuple):
    sha256: str
    artifact: bytes


class Memory:
    """Keeps the facts in use, and of the others those that were in use last.

    Those may take as much room again while they are recent, so that a switch to any branch and
    back parses nothing. After that they may take a quarter as much.
    """

    def __init__(self, select: Callable[[str, str], list[Any]]) -> None:
        self._select = select
        self._new: dict[str, Remembered] = {}
        self._use_changes: Counter[str] = Counter()
        self._accounts: _Accounts | None = None

    @property
    def is_saved(self) -> bool:
        return not (self._new or self._use_changes)

    def recall(self, key: str) -> Remembered | None:
        sql = "SELECT sha256, digest, artifact FROM facts WHERE key = ?"
        for sha256, digest, artifact in self._select(sql, key):
            if isinstance(artifact, bytes) and _checksum(key, sha256, artifact) == digest:
                return Remembered(sha256, artifact)
        return None

    def remember(self, key: str, facts: Remembered) -> None:
        self._new[key] = facts

    def count_use(self, key: str, change: int) -> None:
        """Take in that one source more or less has these facts."""
        self._use_changes[key] += change

    def write(self, db: sqlite3.Connection, in_use: Iterable[str], *, anew: bool) -> None:
        """`in_use` is read only the first time. Call `saved` once the transaction has ended."""
        accounts, self._accounts = self._accounts, None  # they are wrong if this fails
        if accounts is None or anew:
            accounts = _Accounts(db, in_use)
        else:
            accounts.users.update(self._use_changes)
        accounts.now += 1
        for key, (sha256, artifact) in self._new.items():
            row = key, sha256, _checksum(key, sha256, artifact), artifact
            db.execute("REPLACE INTO facts VALUES (?,?,?,?)", row)
            db.execute("REPLACE INTO facts_use VALUES (?,?,?)", (key, len(artifact), accounts.now))
            accounts.enter(key, len(artifact), accounts.now)
        for key in self._use_changes.keys() - self._new:
            if key in accounts.sizes:
                db.execute("UPDATE facts_use SET used = ? WHERE key = ?", (accounts.now, key))
                accounts.enter(key, accounts.sizes[key], accounts.now)
        for key in accounts.take_surplus():
            db.execute("DELETE FROM facts WHERE key = ?", (key,))
            db.execute("DELETE FROM facts_use WHERE key = ?", (key,))
        self._accounts = accounts

    def saved(self) -> None:
        self._new, self._use_changes = {}, Counter()


class _Accounts:
    """The room that facts take, kept so that a save need not add it all up again."""

    def __init__(self, db: sqlite3.Connection, in_use: Iterable[str]) -> None:
        self.users = Counter(in_use)
        self.sizes: dict[str, int] = {}
        self.now = 0  # counts saves
        self._spare: dict[str, int] = {}  # when each was last in use, the oldest first
        self._all_bytes = self._spare_bytes = 0
        for key, size, used in db.execute("SELECT key, size, used FROM facts_use ORDER BY used"):
            self.enter(key, size, used)
            self.now = used

    def enter(self, key: str, size: int, used: int) -> None:
        self._leave(key)
        self.sizes[key] = size
        self._all_bytes += size + _ROW_BYTES
        if not self.users[key]:
            self.users.pop(key, None)
            self._spare[key] = used
            self._spare_bytes += size + _ROW_BYTES

    def _leave(self, key: str) -> None:
        if key in self.sizes:
            size = self.sizes.pop(key) + _ROW_BYTES
            self._all_bytes -= size
            self._spare_bytes -= size * (self._spare.pop(key, None) is not None)

    def take_surplus(self) -> list[str]:
        room, surplus = _EMPTY_BYTES + self._all_bytes - self._spare_bytes, []
        while self._spare:
            key, used = next(iter(self._spare.items()))
            if self._spare_bytes <= (room if self.now - used < _RECENT_SAVES else room // 4):
                break
            self._leave(key)
            surplus.append(key)
        return surplus


def _checksum(key: str, sha256: str, artifact: bytes) -> str:
    return xxh3_128_hexdigest(f"{key}{sha256}".encode() + artifact)
