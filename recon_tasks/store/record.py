"""doit's record: the manifest, and parsed facts by content. Internal.

It is one SQLite file with relative paths, so CI can restore it anywhere. The manifest is read in
one query and changes are saved in one transaction. Nothing else relies on that save: after a
crash the record is merely older than the artifacts, and their digests show it.
"""

import json
import os
import re
import sqlite3
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from recon_tasks.config import RECORD, Layout
from recon_tasks.store.connection import Access, Condition, DatabaseError, connect, is_damage
from recon_tasks.store.disk import remove_database

_APPLICATION = 0x7265636E
_VERSION = 1
_ROW_BYTES = 300  # what remembered facts take beside the artifact
_EMPTY_BYTES = 32_768  # what a record of nothing takes
_RECENT_SAVES = 10
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_VERSION};
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE manifest (
    path TEXT PRIMARY KEY, digest TEXT, stamp INT, size INT, mtime_ns INT,
    sha256 TEXT, facts TEXT, artifact TEXT, artifact_stamp INT
) WITHOUT ROWID;
CREATE TABLE baseline (path TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID;
CREATE TABLE tasks (name TEXT PRIMARY KEY, state TEXT);
CREATE TABLE facts (key TEXT PRIMARY KEY, sha256 TEXT, digest TEXT, artifact BLOB);
CREATE TABLE facts_use (key TEXT PRIMARY KEY, size INT, used INT) WITHOUT ROWID;
"""
# How doit's own backends begin: JSON, GNU dbm (three kinds) and, 12 bytes in, Berkeley DB.
_FOREIGN_STARTS = (b'{"', b"{}", b"\xce\x9a\x57\x13", b"\xcd\x9a\x57\x13", b"\xcf\x9a\x57\x13")


class Entry(NamedTuple):
    """A source as it was last extracted. The first four fields are its version."""

    digest: str
    stamp: int
    size: int
    mtime_ns: int
    sha256: str
    facts: str  # its key in the memory of facts
    artifact: str  # the artifact's digest; empty if the task must run again
    artifact_stamp: int


class Remembered(NamedTuple):
    sha256: str
    artifact: bytes


def record_path(layout: Layout) -> str:
    """`.doit.db`, unless that name belongs to the project's own doit tasks."""
    beside_home = os.path.dirname(layout.home)
    path = os.path.join(beside_home, RECORD)
    dodo = _start(os.path.join(beside_home, "dodo.py"), 1 << 20)
    own_tasks = dodo and not re.search(rb"(?m)^[^#\n]*from +recon_tasks\.dodo +import +\*", dodo)
    return layout.cached("record.db") if own_tasks or _is_foreign(path) else path


def former_record(layout: Layout) -> str | None:
    """A `.doit.db` that recon wrote before the project had doit tasks of its own."""
    path = os.path.join(os.path.dirname(layout.home), RECORD)
    return path if record_path(layout) != path and _is_record(path) else None


def _is_record(path: str) -> bool:
    """Whether recon wrote the file at `path`."""
    return not os.path.islink(path) and _start(path, 72)[68:] == _APPLICATION.to_bytes(4)


def _is_foreign(path: str) -> bool:
    if os.path.islink(path) or (os.path.exists(path) and not os.path.isfile(path)):
        return True
    start = _start(path, 72)
    if start.startswith(b"SQLite format 3") and len(start) == 72:
        return not _is_record(path)
    return start.startswith(_FOREIGN_STARTS) or start[12:16] == b"\x61\x15\x06\x00"


def _start(path: str, size: int) -> bytes:
    try:
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""


class Record:
    """The record in memory. Only `save` writes."""

    def __init__(self, path: str, access: Access) -> None:
        self.path = path
        self.condition: Condition = "missing"
        self.manifest: dict[str, Entry] = {}
        self.meta: dict[str, str] = {}
        self.baseline: dict[str, str] = {}
        """Each source extracted since the last whole build, with its digest then, or ""."""
        self._db: sqlite3.Connection | None = None
        self._tasks: dict[str, dict[str, Any]] | None = None
        self._saved_tasks: dict[str, str] = {}
        self._saved: tuple[dict[str, str], dict[str, str]] = ({}, {})
        self._changed: set[str] = set()
        self._new_facts: dict[str, Remembered] = {}
        self._released: set[str] = set()
        self._anew = True  # whether `save` starts from an empty file
        if os.path.isfile(path):
            self._load(access)

    def _load(self, access: Access) -> None:
        self.condition = "damaged"
        try:
            self._db = db = connect(self.path, access)
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version != _VERSION:
                self.condition = "other_format" if version else "damaged"
                return
            rows = db.execute("SELECT * FROM manifest")
            manifest = {row[0]: tuple.__new__(Entry, row[1:]) for row in rows}
            meta = dict(db.execute("SELECT * FROM meta"))
            baseline = dict(db.execute("SELECT * FROM baseline"))
        except DatabaseError as error:
            if access == "write" and not is_damage(error):
                raise
            return
        if meta.pop("checksum", None) == _checksum(manifest, meta, baseline):
            self.manifest, self.meta, self.baseline = manifest, meta, baseline
            self._saved = dict(meta), dict(baseline)
            self.condition, self._anew = "sound", False

    def put(self, path: str, entry: Entry | None) -> None:
        """Set a source's entry, or drop it."""
        old = self.manifest.pop(path, None)
        if entry:
            self.manifest[path] = entry
        self._changed.add(path)
        if (old and old.digest) != (entry and entry.digest):
            self.baseline.setdefault(path, old.digest if old else "")
            if old:
                self._released.add(old.facts)

    def forget(self, path: str) -> None:
        """Make a source's task run again, without counting the source as changed."""
        if entry := self.manifest.get(path):
            self.put(path, entry._replace(artifact=""))

    def forget_sources(self) -> None:
        """Make every source be read and its task run again. Its facts are still remembered."""
        for path, entry in list(self.manifest.items()):
            self.put(path, entry._replace(artifact="", stamp=0))

    def forget_all(self) -> None:
        """Trust nothing that was extracted before."""
        self.forget_sources()
        self._tasks = {}
        self._anew = True

    @property
    def tasks(self) -> dict[str, dict[str, Any]]:
        """doit's state for each task, beyond what the manifest holds."""
        if self._tasks is None:
            self._saved_tasks = dict(self._select("SELECT * FROM tasks"))
            try:
                self._tasks = {name: {**json.loads(it)} for name, it in self._saved_tasks.items()}
            except (TypeError, ValueError):
                self._tasks = {}
        return self._tasks

    def recall(self, key: str) -> Remembered | None:
        for sha256, digest, artifact in self._select(
            "SELECT sha256, digest, artifact FROM facts WHERE key = ?", key
        ):
            if isinstance(artifact, bytes) and _facts_checksum(key, sha256, artifact) == digest:
                return Remembered(sha256, artifact)
        return None

    def remember(self, key: str, facts: Remembered) -> None:
        self._new_facts[key] = facts

    def _select(self, sql: str, *values: str) -> list[Any]:
        if self._anew or self._db is None:
            return []
        try:
            return self._db.execute(sql, values).fetchall()
        except DatabaseError:
            self._anew = True
            return []

    def save(self) -> None:
        tasks = {name: json.dumps(state) for name, state in (self._tasks or {}).items() if state}
        tasks_changed = self._tasks is not None and tasks != self._saved_tasks
        small_tables = dict(self.meta), dict(self.baseline)
        if not (self._changed or self._new_facts or tasks_changed or small_tables != self._saved):
            return
        try:
            self._write(tasks if tasks_changed or self._anew else None)
        except (DatabaseError, TypeError) as error:  # a damaged row may hold any type
            if self._anew or (isinstance(error, DatabaseError) and not is_damage(error)):
                raise
            self._anew = True
            self._write(tasks)
        self._saved, self._anew = small_tables, False
        if self._tasks is not None:
            self._saved_tasks = tasks
        self._changed, self._new_facts, self._released = set(), {}, set()

    def _write(self, tasks: dict[str, str] | None) -> None:
        if self._anew or self._db is None:
            self.close()
            remove_database(self.path)
            self._db = connect(self.path, "write")
            self._db.executescript(f"PRAGMA auto_vacuum = FULL; BEGIN; {_SCHEMA}")
            self._changed = set(self.manifest)
        else:
            self._db.execute("BEGIN")
        changed = sorted(self._changed)
        with self._db as db:
            db.executemany(
                "REPLACE INTO manifest VALUES (?,?,?,?,?,?,?,?,?)",
                ((path, *self.manifest[path]) for path in changed if path in self.manifest),
            )
            db.executemany(
                "DELETE FROM manifest WHERE path = ?",
                ((path,) for path in changed if path not in self.manifest),
            )
            meta = self.meta | {"checksum": _checksum(self.manifest, self.meta, self.baseline)}
            for table, rows in (("meta", meta), ("baseline", self.baseline), ("tasks", tasks)):
                if rows is not None:
                    db.execute(f"DELETE FROM {table}")
                    db.executemany(f"INSERT INTO {table} VALUES (?,?)", rows.items())
            if self._new_facts or self._released:
                self._write_facts(db)

    def _write_facts(self, db: sqlite3.Connection) -> None:
        """Keep the facts in use, and of the others those that were in use last.

        Those may take as much room again while they are recent, so that a switch to any branch
        and back parses nothing. After that they may take a quarter as much.
        """
        (now,) = db.execute("SELECT 1 + ifnull(max(used), 0) FROM facts_use").fetchone()
        for key, (sha256, artifact) in self._new_facts.items():
            row = key, sha256, _facts_checksum(key, sha256, artifact), artifact
            db.execute("REPLACE INTO facts VALUES (?,?,?,?)", row)
            db.execute("REPLACE INTO facts_use VALUES (?,?,?)", (key, len(artifact), now))
        db.executemany(
            "UPDATE facts_use SET used = ? WHERE key = ?", ((now, key) for key in self._released)
        )
        in_use = {entry.facts for entry in self.manifest.values()}
        rows = db.execute("SELECT key, size, used FROM facts_use ORDER BY used DESC").fetchall()
        room = _EMPTY_BYTES + sum(size + _ROW_BYTES for key, size, _ in rows if key in in_use)
        taken = 0
        for key, size, used in rows:
            if key in in_use:
                continue
            taken += size + _ROW_BYTES
            if taken > (room if now - used < _RECENT_SAVES else room // 4):
                db.execute("DELETE FROM facts WHERE key = ?", (key,))
                db.execute("DELETE FROM facts_use WHERE key = ?", (key,))

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None


def _checksum(manifest: dict[str, Entry], *tables: dict[str, str]) -> str:
    """SQLite does not notice a changed byte inside a row. A wrong stamp only costs a read."""
    rows = [f"{path}\0{row[0]}{row[4]}{row[5]}{row[6]}" for path, row in manifest.items()]
    rows += [f"{key}\0{value}" for table in tables for key, value in table.items()]
    return xxh3_128_hexdigest("\0".join(sorted(rows)).encode())


def _facts_checksum(key: str, sha256: str, artifact: bytes) -> str:
    return xxh3_128_hexdigest(f"{key}{sha256}".encode() + artifact)
