"""doit's record: the manifest, and parsed facts by content. Internal.

It is one SQLite file with relative paths, so CI can restore it anywhere. The manifest is read in
one query, and the rows that changed are saved in one transaction. Nothing else relies on that
save: after a crash the record is merely older than the artifacts, and their digests show it.
"""

import json
import os
import re
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest, xxh3_128_intdigest

from recon_tasks.config import RECORD, Layout
from recon_tasks.store.disk.connection import Access, Condition, DatabaseError, connect, is_damage
from recon_tasks.store.disk.folder import remove_database, touch
from recon_tasks.store.record import memory
from recon_tasks.store.record.checkpoints import Checkpoints

_APPLICATION = 0x7265636E
_VERSION = 1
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
{memory.TABLES}
"""
# How doit's own backends begin: JSON, GNU dbm (three kinds) and, 12 bytes in, Berkeley DB.
_FOREIGN_STARTS = (b'{"', b"{}", b"\xce\x9a\x57\x13", b"\xcd\x9a\x57\x13", b"\xcf\x9a\x57\x13")


class Recorded(NamedTuple):
    """A source as it was last extracted. The first four fields are its version."""

    digest: str
    stamp: int
    size: int
    mtime_ns: int
    sha256: str
    facts: str  # its key in the memory of facts
    artifact: str  # the artifact's digest; empty if the task must run again
    artifact_stamp: int


def record_path(layout: Layout) -> str:
    """Where the record is. Until a build puts it in its place, it lies hidden in the cache."""
    place = record_place(layout)
    return place if os.path.exists(place) else layout.cached("record.db")


def record_place(layout: Layout) -> str:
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


def borrow_record(others: Iterable[Layout], path: str, toolchain: str) -> None:
    """Copy to `path` the newest of their records that this toolchain made. They are only read."""
    records = [it for it in map(record_path, others) if _is_record(it)]
    with suppress(OSError, DatabaseError):  # the project is then built from nothing
        for other in sorted(records, key=os.path.getmtime, reverse=True):
            with closing(connect(other, "read")) as db:
                if db.execute("SELECT 1 FROM meta WHERE value = ?", (toolchain,)).fetchone():
                    with closing(connect(path, "write")) as copy:
                        db.backup(copy)
                    return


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
    """The record in memory. Only `save` writes, and the file is opened again when it is needed.

    SQLite does not notice a changed byte inside a row, so the rows have a checksum. It is a sum of
    each row's own, which one row's change can update. A wrong stamp only costs a read.
    """

    def __init__(self, path: str, access: Access) -> None:
        self.path, self._access = path, access
        self.condition: Condition = "missing"
        self.manifest: dict[str, Recorded] = {}
        self.meta: dict[str, str] = {}
        self.baseline: dict[str, str] = {}
        """Each source extracted since the last whole build, with its digest then, or ""."""
        self.forgotten: set[str] = set()
        """The sources whose task must run again, though they may not have changed."""
        self.facts = memory.Memory(self._select)
        self.checkpoints = Checkpoints(self._select)
        self._db: sqlite3.Connection | None = None
        self._tasks: dict[str, dict[str, Any]] | None = None
        self._saved_tasks: dict[str, str] = {}
        self._saved_meta: dict[str, str] = {}
        self._unsaved: set[str] = set()  # paths whose rows differ from those in the file
        self._artifacts_sum = self._others_sum = 0
        self._anew = True  # whether `save` starts from an empty file
        if os.path.isfile(path):
            self._load()
        self._checkpoint, self._moved = self.digest, set[str]()

    def _connection(self) -> sqlite3.Connection:
        if self._db is None:
            self._db = connect(self.path, self._access)
        return self._db

    def _load(self) -> None:
        self.condition = "damaged"
        try:
            db = self._connection()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version != _VERSION:
                self.condition = "other_format" if version else "damaged"
                return
            rows = db.execute("SELECT * FROM manifest")
            manifest = {row[0]: tuple.__new__(Recorded, row[1:]) for row in rows}
            meta = dict(db.execute("SELECT * FROM meta"))
            baseline = dict(db.execute("SELECT * FROM baseline"))
        except DatabaseError as error:
            if self._access == "write" and not is_damage(error):
                raise
            return
        artifacts, others = _sums(manifest.items())
        others += _sum(baseline)
        found = meta.pop("checksum", None)
        if found == _hex(artifacts + others + _sum(meta)) or (
            found == _first_checksum(manifest, meta, baseline)
        ):
            self.manifest, self.meta, self.baseline = manifest, meta, baseline
            self.forgotten = {path for path, entry in manifest.items() if not entry[6]}
            self._artifacts_sum, self._others_sum, self._saved_meta = artifacts, others, dict(meta)
            self.condition, self._anew = "sound", False

    @property
    def digest(self) -> str:
        """Of all artifacts that the manifest names."""
        return _hex(self._artifacts_sum)

    def moved_since(self, digest: str | None) -> set[str] | None:
        """The paths whose artifact changed since `digest` was that of all, if that is known."""
        return self._moved if digest == self._checkpoint else None

    def count_moves(self) -> None:
        """Count what moves from now on."""
        self._checkpoint, self._moved = self.digest, set()

    def put(self, path: str, entry: Recorded | None) -> None:
        """Set a source's entry, or drop it."""
        old = self.manifest.pop(path, None)
        self.forgotten.discard(path)
        if entry:
            self.manifest[path] = entry
            self.forgotten.update(() if entry.artifact else [path])
        self._unsaved.add(path)
        for sign, counted in ((-1, old), (1, entry)):
            if counted:
                artifacts, others = _sums([(path, counted)])
                self._artifacts_sum += sign * artifacts
                self._others_sum += sign * others
                if (old and old.facts) != (entry and entry.facts):
                    self.facts.count_use(counted.facts, sign)
        if (old and old.artifact) != (entry and entry.artifact):
            self._moved.add(path)
        if (old and old.digest) != (entry and entry.digest) and path not in self.baseline:
            self.baseline[path] = old.digest if old else ""
            self._others_sum += _sum({path: self.baseline[path]})

    def clear_baseline(self) -> None:
        """Take the sources as they now are for those of the last whole build."""
        self._others_sum -= _sum(self.baseline)
        self._unsaved.update(self.baseline)
        self.baseline = {}

    def forget(self, path: str) -> None:
        """Make a source's task run again, without counting the source as changed."""
        if entry := self.manifest.get(path):
            self.put(path, entry._replace(artifact=""))

    def forget_sources(self) -> None:
        """Make every source be read and its task run again. Its facts are still remembered."""
        for path, entry in list(self.manifest.items()):
            self.put(path, entry._replace(artifact="", stamp=0))

    def forget_all(self) -> None:
        """Trust nothing that was extracted before. What doit noted of other tasks stays."""
        self.forget_sources()
        self._tasks = self.tasks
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

    def _select(self, sql: str, *values: str | int) -> list[Any]:
        if self._anew:
            return []
        try:
            return self._connection().execute(sql, values).fetchall()
        except DatabaseError:
            self._anew = True
            return []

    @property
    def is_saved(self) -> bool:
        """Whether the file holds all but doit's state."""
        rest = self.facts.is_saved and self.checkpoints.is_saved and self.meta == self._saved_meta
        return rest and not self._unsaved

    def save(self) -> None:
        tasks = {name: json.dumps(state) for name, state in (self._tasks or {}).items() if state}
        tasks_changed = self._tasks is not None and tasks != self._saved_tasks
        if self.is_saved and not tasks_changed:
            return
        try:
            self._write(tasks if tasks_changed or self._anew else None)
        except (DatabaseError, TypeError) as error:  # a damaged row may hold any type
            if self._anew or (isinstance(error, DatabaseError) and not is_damage(error)):
                raise
            self._anew = True
            self._write(tasks)
        touch(self.path)
        self.facts.saved()
        self.checkpoints.saved()
        self.condition, self._anew = "sound", False
        self._saved_meta, self._unsaved = dict(self.meta), set()
        if self._tasks is not None:
            self._saved_tasks = tasks

    def _write(self, tasks: dict[str, str] | None) -> None:
        if self._anew:
            self.close()
            remove_database(self.path)
            self._connection().executescript(f"PRAGMA auto_vacuum = FULL; BEGIN; {_SCHEMA}")
            self._unsaved = {*self.manifest, *self.baseline}
        else:
            self._connection().execute("BEGIN")
        paths, manifest, baseline = sorted(self._unsaved), self.manifest, self.baseline
        with self._connection() as db:
            for table in () if self._anew else ("manifest", "baseline"):
                db.executemany(f"DELETE FROM {table} WHERE path = ?", zip(paths))
            db.executemany(
                "INSERT INTO manifest VALUES (?,?,?,?,?,?,?,?,?)",
                ((path, *manifest[path]) for path in paths if path in manifest),
            )
            db.executemany(
                "INSERT INTO baseline VALUES (?,?)",
                ((path, baseline[path]) for path in paths if path in baseline),
            )
            checksum = _hex(self._artifacts_sum + self._others_sum + _sum(self.meta))
            for table, rows in (("meta", self.meta | {"checksum": checksum}), ("tasks", tasks)):
                if rows is not None:
                    db.execute(f"DELETE FROM {table}")
                    db.executemany(f"INSERT INTO {table} VALUES (?,?)", rows.items())
            if self._anew or not self.facts.is_saved:
                self.facts.write(db, (entry.facts for entry in manifest.values()), anew=self._anew)
            self.checkpoints.write(db)

    def move(self, path: str) -> None:
        if path != self.path:
            from shutil import move  # the cache may be another volume

            self.close()
            if os.path.exists(self.path):
                move(self.path, path)
            self.path = path

    def close(self) -> None:
        if self._db is not None:
            self._db.close()
            self._db = None


def _sums(entries: Iterable[tuple[str, Recorded]]) -> tuple[int, int]:
    """Of the artifacts that the entries name, and of the rest of them."""
    artifacts = others = 0
    for path, entry in entries:
        artifacts += xxh3_128_intdigest(f"{path}\0{entry[6]}".encode())
        others += xxh3_128_intdigest(f"{path}\0{entry[0]}{entry[4]}{entry[5]}".encode())
    return artifacts, others


def _sum(table: Mapping[str, str]) -> int:
    return sum(xxh3_128_intdigest(f"{key}\0{value}".encode()) for key, value in table.items())


def _hex(total: int) -> str:
    return f"{total % 2**128:032x}"


def _first_checksum(manifest: dict[str, Recorded], *tables: dict[str, str]) -> str:
    """The checksum that recon 0.1 wrote. The next save replaces it."""
    rows = [f"{path}\0{row[0]}{row[4]}{row[5]}{row[6]}" for path, row in manifest.items()]
    rows += [f"{key}\0{value}" for table in tables for key, value in table.items()]
    return xxh3_128_hexdigest("\0".join(sorted(rows)).encode())
