"""The rows that workflows and the architecture are made from, and are kept in. Internal."""

import json
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from recon_tasks.model import Edge, EntryPoint, Node, path_of
from recon_tasks.store.disk.packing import deflate, inflate
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.postings import Postings
from recon_tasks.store.graph.schema import PASSES, file_rows, key
from recon_tasks.store.graph.view import Graph

_IN = "IN (SELECT value FROM json_each(?))"
_LOW = 31  # bits of a key's 63


class Reach(NamedTuple):
    """An edge, with what there is to know of its target."""

    kind: str
    target: str
    target_kind: str
    package: str | None  # of an external
    origin: str | None
    tags: tuple[str, ...]
    lines: tuple[int, ...]


class Extracts:
    """Narrow readings of the graph. Each costs what one file or one node holds."""

    def __init__(self, graph: Graph) -> None:
        self._graph, self._db = graph, graph.store.db

    def files(self, paths: Iterable[str] | None = None) -> list[tuple[int, str, str]]:
        """The number, path and language of each source, or of those among `paths`."""
        sql = "SELECT file, path, language FROM files WHERE language NOT NULL"
        if paths is None:
            return self._db.execute(f"{sql} ORDER BY path").fetchall()
        sql += f" AND path {_IN} ORDER BY path"
        return self._db.execute(sql, (json.dumps(list(paths)),)).fetchall()

    def _has_slice(self, file: int, condition: str) -> bool:
        """The slices' rows answer this without decoding the file's nodes."""
        rows = "slices INDEXED BY slices_by_part"  # by type, it would scan all files
        sql = f"SELECT 1 FROM {rows} WHERE part BETWEEN ? AND ? AND {condition} LIMIT 1"
        span = file * PASSES, (file + 1) * PASSES - 1
        return self._db.execute(sql, span).fetchone() is not None

    def is_test(self, file: int) -> bool:
        return self._has_slice(file, "type = 'module' AND json_extract(summary, '$.test')")

    def endpoints(self, file: int, path: str) -> list[Node]:
        if not self._has_slice(file, "type = 'endpoint'"):
            return []
        return sorted(node for node in self._graph.nodes_in(path) if node.kind == "endpoint")

    def entities(self, path: str) -> list[Node]:
        return sorted(it for it in self._graph.nodes_in(path) if "entity" in (it.details or ()))

    def members(self, id: str, kind: str) -> list[str]:
        """The ids of one kind directly in a module or class, in source order."""
        members = self._graph.file(path_of(id)).members.get(id, ())
        return [id for _, id in sorted((it.line or 0, it.id) for it in members if it.kind == kind)]

    def note(self, file: int, topic: str) -> bytes | None:
        sql = "SELECT value FROM notes WHERE row BETWEEN ? AND ? AND topic = ? ORDER BY row"
        row = self._db.execute(sql, (*file_rows(file), topic)).fetchone()
        return bytes(row[0]) if row else None

    def entry_points(self, file: int) -> list[EntryPoint]:
        sql = "SELECT kind, name, target, line, end_line FROM entry_points"
        rows = self._db.execute(f"{sql} WHERE row BETWEEN ? AND ? ORDER BY row", file_rows(file))
        return [EntryPoint(*row) for row in rows]

    def _reaches(self, edges: Iterable[Edge]) -> list[Reach]:
        found = []
        for _, target, kind, lines, tags in edges:
            if node := self._graph.node(target):
                details = node.details or {}
                package, origin = details.get("package"), details.get("origin")
                found.append(Reach(kind, target, node.kind, package, origin, tags, lines))
        return found

    def reaches_from(self, id: str) -> list[Reach]:
        """In source order."""
        return self._reaches(self._graph.file(path_of(id)).edges_by_source.get(id, ()))

    def structure(self, path: str) -> list[Reach]:
        """A file's imports, bases and requests."""
        kinds = "imports", "inherits", "requests"
        return self._reaches(edge for edge in self._graph.file(path).edges if edge.kind in kinds)


class WorkflowRow(NamedTuple):
    id: str
    path: str  # of the file that declares its entry
    entry: int  # a digest of the entry
    content: bytes


class ReadingRow(NamedTuple):
    """One thing that tracing asked about a node, and a digest of the answer."""

    path: str
    id: str
    aspect: str
    digest: int


class WorkflowRows:
    """Writes inside the caller's transaction. After `put` or `drop`, call `finish` before it ends.

    Workflows and readings name each other by the upper 32 bits of their keys. A collision can only
    cause a needless tracing.
    """

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._by_reading = Postings(store.db, "workflows_by_reading")

    def contents(self, path: str | None = None) -> list[bytes]:
        condition, values = ("", ()) if path is None else ("WHERE path = ?", (path,))
        rows = self._db.execute(f"SELECT content FROM workflows {condition} ORDER BY id", values)
        return [inflate(content) for (content,) in rows]

    def content(self, id: str) -> bytes | None:
        row = self._db.execute("SELECT content FROM workflows WHERE key = ?", (key(id),)).fetchone()
        return inflate(row[0]) if row else None

    def entries(self, paths: Iterable[str]) -> dict[str, int]:
        """The digest of the entry of each workflow that the files declare."""
        sql = f"SELECT id, entry FROM workflows WHERE path {_IN}"
        return dict(self._db.execute(sql, (json.dumps(list(paths)),)))

    def readers(self, changed: Iterable[ReadingRow]) -> dict[str, str]:
        """Each workflow that rests on one of the readings, with the first such reading's node."""
        causes: dict[int, str] = {}
        for row in sorted(changed):
            for number in self._by_reading.under(reading_number(row.id, row.aspect)):
                causes.setdefault(number, row.id)
        sql = "SELECT id FROM workflows WHERE key BETWEEN ? AND ?"
        return {
            id: cause
            for number, cause in causes.items()
            for (id,) in self._db.execute(sql, (number << _LOW, (number + 1 << _LOW) - 1))
        }

    def put(self, row: WorkflowRow, numbers: set[int]) -> None:
        """Store a workflow, with the `reading_number` of each reading that it rests on."""
        self._file_under(row.id, numbers)
        values = key(row.id), *row[:3], deflate(row.content), array("I", numbers).tobytes()
        self._db.execute("REPLACE INTO workflows VALUES (?,?,?,?,?,?)", values)

    def drop(self, id: str) -> None:
        self._file_under(id, set())
        self._db.execute("DELETE FROM workflows WHERE key = ?", (key(id),))

    def _file_under(self, id: str, readings: set[int]) -> None:
        sql = "SELECT readings FROM workflows WHERE key = ?"
        (old,) = self._db.execute(sql, (key(id),)).fetchone() or (b"",)
        self._by_reading.move(key(id) >> _LOW, set(array("I", old)), readings)

    def finish(self) -> None:
        self._by_reading.finish()

    def has_readings(self) -> bool:
        return self._db.execute("SELECT 1 FROM readings").fetchone() is not None

    def readings(self, paths: Iterable[str]) -> list[ReadingRow]:
        sql = f"SELECT * FROM readings WHERE path {_IN}"
        return [ReadingRow(*row) for row in self._db.execute(sql, (json.dumps(list(paths)),))]

    def replace_readings(self, stale: Sequence[ReadingRow], new: Iterable[ReadingRow]) -> None:
        sql = "DELETE FROM readings WHERE (path, id, aspect) = (?,?,?)"
        self._db.executemany(sql, (row[:3] for row in stale))
        self._db.executemany("REPLACE INTO readings VALUES (?,?,?,?)", new)


def reading_number(id: str, aspect: str) -> int:
    return key(f"{id}\0{aspect}") >> _LOW


class ArchitectureRows:
    """Writes inside the caller's transaction."""

    def __init__(self, store: Store) -> None:
        self._db = store.db

    def profiles(self, paths: Iterable[str] | None = None) -> dict[str, bytes]:
        sql = "SELECT path, content FROM profiles"
        if paths is None:
            return dict(self._db.execute(f"{sql} ORDER BY path"))
        return dict(self._db.execute(f"{sql} WHERE path {_IN}", (json.dumps(list(paths)),)))

    def set_profiles(self, profiles: Mapping[str, bytes | None]) -> None:
        kept = [(path, content) for path, content in profiles.items() if content]
        gone = [(path,) for path, content in profiles.items() if not content]
        self._db.executemany("REPLACE INTO profiles VALUES (?,?)", kept)
        self._db.executemany("DELETE FROM profiles WHERE path = ?", gone)

    def content(self) -> bytes | None:
        row = self._db.execute("SELECT content FROM architecture").fetchone()
        return bytes(row[0]) if row else None

    def exists(self) -> bool:
        return self._db.execute("SELECT 1 FROM architecture").fetchone() is not None

    def quotes(self, paths: Iterable[str]) -> dict[str, str]:
        """What the architecture took from the docstrings of these files' nodes."""
        sql = f"SELECT id, text FROM quotes WHERE path {_IN} ORDER BY id"
        return dict(self._db.execute(sql, (json.dumps(list(paths)),)))

    def put(self, content: bytes, quotes: Mapping[str, str]) -> None:
        self._db.execute("DELETE FROM architecture")
        self._db.execute("INSERT INTO architecture VALUES (?)", (content,))
        self._db.execute("DELETE FROM quotes")
        rows = ((path_of(id), id, text) for id, text in quotes.items())
        self._db.executemany("INSERT INTO quotes VALUES (?,?,?)", rows)
