"""Read nodes and edges. Internal.

Row numbers depend on the history of updates, so no order given here rests on them, except within
one file, where it is the order that its language gave.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from recon_tasks.model import Edge, EntryPoint, Node, Unresolved, path_of
from recon_tasks.store.database import Store
from recon_tasks.store.rows import NODE_COLUMNS, decode_lines, decode_node
from recon_tasks.store.schema import PART_BITS, PASSES, file_rows, key
from recon_tasks.store.search import Index

_EDGES = (
    "SELECT s.id, t.id, e.kind, e.lines, e.tags FROM edges AS e"
    " CROSS JOIN nodes AS s ON s.key = e.source CROSS JOIN nodes AS t ON t.key = e.target"
)
_UNRESOLVED = (
    "SELECT s.id, u.kind, u.name, u.lines FROM unresolved AS u"
    " CROSS JOIN nodes AS s ON s.key = u.source"
)


class Graph:
    """The linked graph. `contains` edges are not stored: each node names its parent."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._db = store.db

    def _nodes(self, condition: str, *values: Any) -> list[Node]:
        rows = self._db.execute(f"SELECT {NODE_COLUMNS} FROM nodes {condition}", values)
        return [decode_node(row) for row in rows]

    def _edges(self, condition: str, *values: Any) -> list[Edge]:
        rows = self._db.execute(f"{_EDGES} {condition}", values)
        return [
            Edge(source, target, kind, decode_lines(lines), tuple(tags.split()))
            for source, target, kind, lines, tags in rows
        ]

    def _unresolved(self, condition: str, *values: Any) -> list[Unresolved]:
        rows = self._db.execute(f"{_UNRESOLVED} {condition}", values)
        return [Unresolved(id, kind, name, decode_lines(lines)) for id, kind, name, lines in rows]

    def _rows_of(self, path: str) -> tuple[int, int]:
        row = self._db.execute("SELECT file FROM files WHERE path = ?", (path,)).fetchone()
        return file_rows(row[0]) if row else (1, 0)

    def node(self, id: str) -> Node | None:
        found = self._nodes("WHERE key = ?", key(id))
        return found[0] if found else None

    def nodes(self) -> list[Node]:
        return self._nodes("ORDER BY id")

    def nodes_in(self, path: str) -> list[Node]:
        return self._nodes("WHERE row BETWEEN ? AND ? ORDER BY row", *self._rows_of(path))

    def nodes_named(self, name: str) -> list[Node]:
        return self._nodes("WHERE name = ? ORDER BY id", name)

    def nodes_of_entries(self, entries: Iterable[int]) -> dict[int, Node]:
        """The node behind each entry of the search index."""
        sql = f"SELECT value, {NODE_COLUMNS} FROM json_each(?) CROSS JOIN nodes ON row = value / 2"
        rows = self._db.execute(sql, (str(list(entries)),))
        return {row[0]: decode_node(row[1:]) for row in rows}

    def index(self) -> Index:
        return Index(self._db)

    def names_like(self, name: str) -> list[str]:
        """Names of about this length that start or end as `name` does: where a typo may lead."""
        rows = self._db.execute(
            "SELECT DISTINCT name FROM nodes WHERE abs(length(name) - length(:name)) <= 4 AND"
            " (lower(substr(name, 1, 2)) = lower(substr(:name, 1, 2))"
            " OR lower(substr(name, -2)) = lower(substr(:name, -2))) ORDER BY name",
            {"name": name},
        )
        return [name for (name,) in rows]

    def paths_named(self, name: str) -> list[str]:
        """The sources with this file name."""
        sql = "SELECT path FROM files WHERE name = ? AND artifact NOT NULL ORDER BY path"
        return [path for (path,) in self._db.execute(sql, (name,))]

    def paths_below(self, folder: str) -> list[str]:
        """The sources in a folder and its subfolders. The root is the folder ""."""
        sql = "SELECT path FROM files WHERE path > ? AND path < ? AND artifact NOT NULL ORDER BY 1"
        span = (f"{folder}/", f"{folder}0") if folder else ("", "\U0010ffff")  # "0" follows "/"
        return [path for (path,) in self._db.execute(sql, span)]

    def modules(self) -> list[Node]:
        return sorted(self._nodes("WHERE kind = 'module' AND qualname NOT NULL"))

    def modules_named(self, qualname: str) -> list[Node]:
        return sorted(self._nodes("WHERE kind = 'module' AND qualname = ?", qualname))

    def endpoints(self) -> list[Node]:
        return self._nodes("WHERE kind = 'endpoint' ORDER BY id")

    def entities(self) -> list[Node]:
        sql = "SELECT id FROM slices WHERE type = 'entity' ORDER BY id"
        return [node for (id,) in self._db.execute(sql).fetchall() if (node := self.node(id))]

    def edges(self) -> list[Edge]:
        return sorted(self._edges(""))

    def edges_in(self, path: str) -> list[Edge]:
        """The edges that start in a file."""
        return self._edges("WHERE e.row BETWEEN ? AND ? ORDER BY e.row", *self._rows_of(path))

    def edges_from(self, id: str, kind: str | None = None) -> list[Edge]:
        """In source order."""
        if kind:
            return self._edges("WHERE e.source = ? AND e.kind = ? ORDER BY e.row", key(id), kind)
        return self._edges("WHERE e.source = ? ORDER BY e.row", key(id))

    def edges_to(self, id: str, kind: str | None = None) -> list[Edge]:
        if kind:
            return sorted(self._edges("WHERE e.target = ? AND e.kind = ?", key(id), kind))
        return sorted(self._edges("WHERE e.target = ?", key(id)))

    def count_edges_to(self, id: str, most: int) -> int:
        sql = "SELECT count(*) FROM (SELECT 1 FROM edges WHERE target = ? LIMIT ?)"
        return int(self._db.execute(sql, (key(id), most)).fetchone()[0])

    def unresolved(self) -> list[Unresolved]:
        return sorted(self._unresolved(""))

    def unresolved_in(self, path: str) -> list[Unresolved]:
        return self._unresolved("WHERE u.row BETWEEN ? AND ? ORDER BY u.row", *self._rows_of(path))

    def unresolved_from(self, id: str) -> list[Unresolved]:
        condition = "WHERE u.row BETWEEN ? AND ? AND u.source = ? ORDER BY u.row"
        return self._unresolved(condition, *self._rows_of(path_of(id)), key(id))

    def unresolved_named(self, name: str) -> list[Unresolved]:
        return sorted(self._unresolved("WHERE u.name = ?", name))

    def entry_points(self) -> Iterator[tuple[str, EntryPoint]]:
        """Each entry point, after the path of the file that declares it."""
        for path, *fields in self._db.execute(
            "SELECT path, kind, e.name, target, line, end_line FROM entry_points AS e"
            f" JOIN files ON file = (row >> {PART_BITS}) / {PASSES} ORDER BY path, row"
        ).fetchall():
            yield path, EntryPoint(*fields)

    def dangling_edges(self) -> int:
        """How many edges name a node that does not exist. A sound language leaves none."""
        stored = self._db.execute("SELECT count(*) FROM edges").fetchone()[0]
        return int(stored - self._db.execute(f"SELECT count(*) FROM ({_EDGES})").fetchone()[0])
