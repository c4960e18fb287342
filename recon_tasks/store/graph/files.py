"""The store's copy of each file's facts, and the answers that lookups get from them. Internal."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from recon_tasks.model import Problem
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.schema import PART_BITS, PASSES
from recon_tasks.store.record.artifacts import Artifact, Declarations


class File(NamedTuple):
    number: int
    path: str
    language: str | None  # None if the source is gone
    size: int  # of its compressed body: a measure of the work that it takes to link
    artifact: str | None  # the digest of the one that it was merged from


class Files:
    def __init__(self, store: Store) -> None:
        self._db = store.db

    def artifacts(self) -> dict[str, str]:
        """The digest of the artifact that each file was merged from."""
        return dict(self._db.execute("SELECT path, artifact FROM files WHERE artifact NOT NULL"))

    def highest_number(self) -> int:
        return int(self._db.execute("SELECT ifnull(max(file), 0) FROM files").fetchone()[0])

    def get(self, path: str) -> File | None:
        row = self._db.execute(
            "SELECT file, path, language, ifnull(size, 0), artifact"
            " FROM files LEFT JOIN facts USING (file) WHERE path = ?",
            (path,),
        ).fetchone()
        return File(*row) if row else None

    def put(self, path: str, digest: str, artifact: Artifact) -> None:
        problems = json.dumps(artifact.problems) if artifact.problems else None
        values = digest, artifact.language, problems, artifact.skipped or None
        sql = "REPLACE INTO files VALUES ((SELECT file FROM files WHERE path = ?),?,?,?,?,?,?,?)"
        folder, _, name = path.rpartition("/")
        number = self._db.execute(sql, (path, path, folder, name, *values)).lastrowid
        row = number, len(artifact.body), artifact.declarations
        self._db.execute("REPLACE INTO facts VALUES (?,?,?)", row)

    def keep_body(self, path: str, artifact: Artifact) -> None:
        """For facts that have no artifact on disk."""
        sql = "REPLACE INTO bodies SELECT file, ? FROM files WHERE path = ?"
        self._db.execute(sql, (artifact.body, path))

    def mark_gone(self, path: str) -> None:
        self._db.execute(
            "DELETE FROM facts WHERE file = (SELECT file FROM files WHERE path = ?)", (path,)
        )
        self._db.execute(
            "UPDATE files SET (artifact, language, problems, skipped) = (NULL, NULL, NULL, NULL)"
            " WHERE path = ?",
            (path,),
        )

    def declarations(self, path: str) -> Declarations | None:
        sql = "SELECT declarations FROM files JOIN facts USING (file) WHERE path = ?"
        row = self._db.execute(sql, (path,)).fetchone()
        return Declarations(row[0]) if row else None

    def kept_body(self, file: File) -> bytes | None:
        row = self._db.execute("SELECT body FROM bodies WHERE file = ?", (file.number,)).fetchone()
        return bytes(row[0]) if row else None

    def problems(self) -> list[Problem]:
        """What extraction and linking found wrong, sorted."""
        rows = self._db.execute("SELECT path, problems FROM files WHERE problems NOT NULL")
        found = [Problem(path, *item) for path, text in rows for item in json.loads(text)]
        rows = self._db.execute(
            f"SELECT path, 1, problem FROM parts CROSS JOIN files ON file = part / {PASSES}"
            " WHERE problem NOT NULL"
        )
        return sorted(found + [Problem(*row) for row in rows])

    def skipped(self) -> dict[str, str]:
        """The files that their language leaves out on purpose, each with the reason."""
        sql = "SELECT path, skipped FROM files WHERE skipped NOT NULL ORDER BY path"
        return dict(self._db.execute(sql))


class StoredAnswers:
    """Answers to lookups. Each is fetched once, so make a new one after `merge`."""

    def __init__(self, store: Store, root_name: str, import_roots: tuple[str, ...]) -> None:
        self.root_name = root_name
        self.import_roots = import_roots
        self._db = store.db
        self._files = Files(store)
        self._exists: dict[str, bool] = {}
        self._is_folder: dict[str, bool] = {}
        self._named: dict[str, list[str]] = {}
        self._files_in: dict[str, list[str]] = {}
        self._declarations: dict[str, Mapping[str, Any]] = {}
        self._notes: dict[str, list[tuple[str, Any]]] = {}

    def _any(self, condition: str, *values: str) -> bool:
        sql = f"SELECT 1 FROM files WHERE {condition} AND artifact NOT NULL LIMIT 1"
        return self._db.execute(sql, values).fetchone() is not None

    def exists(self, path: str) -> bool:
        if path not in self._exists:
            self._exists[path] = self._any("path = ?", path)
        return self._exists[path]

    def is_folder(self, path: str) -> bool:
        if path not in self._is_folder:  # "0" is the letter after "/"
            found = not path or self._any("path > ? AND path < ?", f"{path}/", f"{path}0")
            self._is_folder[path] = found
        return self._is_folder[path]

    def named(self, name: str) -> Sequence[str]:
        if name not in self._named:
            sql = "SELECT path FROM files WHERE name = ? AND artifact NOT NULL ORDER BY path"
            self._named[name] = [path for (path,) in self._db.execute(sql, (name,))]
        return self._named[name]

    def files_in(self, folder: str) -> Sequence[str]:
        if folder not in self._files_in:
            sql = "SELECT path FROM files WHERE folder = ? AND artifact NOT NULL ORDER BY path"
            self._files_in[folder] = [path for (path,) in self._db.execute(sql, (folder,))]
        return self._files_in[folder]

    def files_below(self, folder: str) -> Sequence[str]:
        where = "path > ? AND path < ?" if folder else "1"
        sql = f"SELECT path FROM files WHERE {where} AND artifact NOT NULL ORDER BY path"
        bounds = (f"{folder}/", f"{folder}0") if folder else ()
        return [path for (path,) in self._db.execute(sql, bounds)]

    def declarations(self, path: str) -> Mapping[str, Any]:
        if path not in self._declarations:
            self._declarations[path] = self._files.declarations(path) or {}
        return self._declarations[path]

    def notes(self, topic: str) -> Sequence[tuple[str, Any]]:
        if topic not in self._notes:
            rows = self._db.execute(
                "SELECT path, value FROM notes"
                f" JOIN files ON file = (row >> {PART_BITS}) / {PASSES}"
                " WHERE topic = ? ORDER BY path, row",
                (topic,),
            )
            self._notes[topic] = [(path, unpack(value)) for path, value in rows]
        return self._notes[topic]
