"""The store's file: opening it, transactions, settings and work owed. Internal."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from recon_tasks.store.disk.connection import Access, connect
from recon_tasks.store.disk.folder import remove_database
from recon_tasks.store.graph import schema, search


class Store:
    """A connection to the store. Only modules of this package use `db`."""

    def __init__(self, path: str, access: Access) -> None:
        self.path = path
        self.db: sqlite3.Connection = connect(path, access)

    @classmethod
    def create(cls, path: str, access: Access, meta: dict[str, str]) -> "Store":
        """An empty store, in the place of any that is there."""
        try:
            if access == "write":
                remove_database(path)
        except PermissionError:  # Windows removes no file that a reader has open
            with closing(cls.create(path, "memory", meta)) as empty:
                return empty.copy(path)
        store = cls(path, access)
        store.db.executescript(
            f"BEGIN; PRAGMA user_version = {schema.VERSION}; {schema.TABLES} {search.TABLES}"
        )
        with store.db:
            store.db.executemany("INSERT INTO meta VALUES (?,?)", meta.items())
        return store

    def copy(self, path: str) -> "Store":
        """A new store at `path` with the same content, open for writing."""
        other = Store(path, "write")
        self.db.backup(other.db)
        return other

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes or none; for a reader, one unchanging view."""
        self.db.execute("BEGIN")
        with self.db:
            yield

    @property
    def version(self) -> int:
        return int(self.db.execute("PRAGMA user_version").fetchone()[0])

    def is_whole(self) -> bool:
        return bool(self.db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")

    def meta(self, key: str) -> str | None:
        row = self.db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return str(row[0]) if row else None

    def set_meta(self, key: str, value: str) -> None:
        self.db.execute("REPLACE INTO meta VALUES (?,?)", (key, value))

    def owe(self, stage: str, debts: Iterable[tuple[str, str]]) -> None:
        """Note paths, each with its reason, that `stage` must see to. The first reason stays."""
        self.db.executemany(
            "INSERT OR IGNORE INTO owed VALUES (?,?,?)", ((stage, *debt) for debt in debts)
        )

    def owed(self, stage: str) -> dict[str, str]:
        """The paths that `stage` must see to, sorted, each with its reason."""
        sql = "SELECT path, why FROM owed WHERE stage = ? ORDER BY path"
        return dict(self.db.execute(sql, (stage,)))

    def owes(self, *stages: str) -> bool:
        sql = "SELECT 1 FROM owed WHERE stage = ? LIMIT 1"
        return any(self.db.execute(sql, (stage,)).fetchone() for stage in stages)

    def settle(self, stage: str) -> None:
        self.db.execute("DELETE FROM owed WHERE stage = ?", (stage,))


def open_linked(path: str, *, linked: bool = True) -> Store | None:
    """The store inside a read transaction, or None if it holds no whole graph in this format.

    Without `linked`, a store that holds none yet will do.
    """
    if not os.path.isfile(path):
        return None
    store = None
    try:
        store = Store(path, "read")
        store.db.execute("BEGIN")
        if store.version == schema.VERSION and (store.meta("linked") or not linked):
            return store
    except sqlite3.DatabaseError:
        pass
    if store:
        store.close()
    return None
