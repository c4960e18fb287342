"""Read nodes and edges. Internal.

File numbers depend on the history of updates, so no order given here rests on them. Within one
file, the order is the one that its language gave.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from sqlite3 import Connection
from typing import Any, TypeVar

from recon_tasks.model import Edge, EntryPoint, Node, Unresolved, path_of
from recon_tasks.store.graph.contents import PartEdges, Row, decode_nodes, kind_bit, unresolved_key
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.halves import Halves
from recon_tasks.store.graph.schema import PART_BITS, PASSES, Pass, key
from recon_tasks.store.graph.search import Filter, Index

Record = TypeVar("Record", Edge, Unresolved)


class FileGraph:
    """One file's share of the graph, decoded as far as it is asked for."""

    def __init__(self, db: Connection, number: int) -> None:
        self._db, self._number = db, number

    def _read(self, column: str) -> list[Any]:
        sql = f"SELECT part, {column} FROM contents WHERE part >= ? AND part < ? ORDER BY part"
        return self._db.execute(
            sql, (self._number * PASSES, (self._number + 1) * PASSES)
        ).fetchall()

    @cached_property
    def nodes_by_part(self) -> dict[int, list[Node]]:
        return {part: decode_nodes(content) for part, content in self._read("nodes")}

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.id: node for nodes in self.nodes_by_part.values() for node in nodes}

    @cached_property
    def _links(self) -> list[PartEdges]:
        return [PartEdges(content) for _, content in self._read("edges")]

    @cached_property
    def edges(self) -> list[Edge]:
        return [edge for part in self._links for edge in part.all()]

    def edge_rows(self) -> Iterator[Row]:
        return chain.from_iterable(part.rows() for part in self._links)

    @cached_property
    def unresolved(self) -> list[Unresolved]:
        return [item for part in self._links for item in part.unresolved()]

    @cached_property
    def edges_by_source(self) -> dict[str, list[Edge]]:
        return _by_source(self.edges)

    def edges_to(self, id: str) -> list[Edge]:
        return [edge for part in self._links for edge in part.to(id)]

    @cached_property
    def unresolved_by_source(self) -> dict[str, list[Unresolved]]:
        return _by_source(self.unresolved)

    @cached_property
    def members(self) -> dict[str | None, list[Node]]:
        """The nodes under each parent."""
        groups: dict[str | None, list[Node]] = {}
        for node in self.nodes.values():
            groups.setdefault(node.parent, []).append(node)
        return groups


def _by_source(records: Sequence[Record]) -> dict[str, list[Record]]:
    groups: dict[str, list[Record]] = {}
    for record in records:
        groups.setdefault(record.source, []).append(record)
    return groups


class Graph:
    """The linked graph. It keeps what it has read, so make a new one when the store has changed.

    `contains` edges are not stored: each node names its parent. An edge to or from a node that does
    not exist, which only a faulty plug-in makes, is left out.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self._db = store.db
        self.halves = Halves(store.db)
        self._by_number: dict[int, FileGraph] = {}
        self._by_path: dict[str, FileGraph] = {}
        self._unlinked: list[Unresolved] | None = None
        self._nodes: dict[str, Node | None] = {}
        self._edges_to: dict[tuple[str, str | None], list[Edge]] = {}

    def _numbered(self, number: int) -> FileGraph:
        if number not in self._by_number:
            self._by_number[number] = FileGraph(self._db, number)
        return self._by_number[number]

    def file(self, path: str) -> FileGraph:
        """It is empty if there is no such file. Its edges are as its language gave them."""
        if path not in self._by_path:
            row = self._db.execute("SELECT file FROM files WHERE path = ?", (path,)).fetchone()
            self._by_path[path] = self._numbered(row[0] if row else -1)
        return self._by_path[path]

    def _files(self) -> list[FileGraph]:
        return [self._numbered(number) for (number,) in self._db.execute("SELECT file FROM files")]

    def _mentioning(self, key: int, kind: str | None = None) -> set[FileGraph]:
        sql = "SELECT part FROM mentions WHERE key = :key AND (NOT :bit OR kinds & :bit)"
        rows = self._db.execute(sql, {"key": key, "bit": kind_bit(kind) if kind else 0})
        return {self._numbered(part // PASSES) for (part,) in rows}

    def _outside_nodes(self, condition: str, *values: int) -> list[Node]:
        rows = self._db.execute(f"SELECT node FROM outside {condition}", values)
        return [decode_nodes(content)[0] for (content,) in rows]

    def node(self, id: str) -> Node | None:
        if id not in self._nodes:
            self._nodes[id] = self.file(path_of(id)).nodes.get(id) or next(
                iter(self._outside_nodes("WHERE key = ?", key(id))), None
            )
        return self._nodes[id]

    def _existing(self, ids: Iterable[tuple[str]]) -> list[Node]:
        return [node for (id,) in sorted(ids) if (node := self.node(id))]

    def nodes(self) -> list[Node]:
        inside = [node for file in self._files() for node in file.nodes.values()]
        return sorted(inside + self._outside_nodes(""), key=lambda node: node.id)

    def outside(self) -> list[Node]:
        """The nodes that lie in no file: externals and environment variables."""
        return sorted(self._outside_nodes(""), key=lambda node: node.id)

    def nodes_in(self, path: str) -> list[Node]:
        return list(self.file(path).nodes.values())

    def nodes_named(self, name: str) -> list[Node]:
        nodes = []
        for (entry,) in self._db.execute("SELECT entry FROM names WHERE name = ?", (name,)):
            is_inside = entry >= 0
            nodes += (
                [self._at(entry)] if is_inside else self._outside_nodes("WHERE key = ?", ~entry)
            )
        return sorted(nodes, key=lambda node: node.id)

    def _at(self, entry: int) -> Node:
        part, position = divmod(entry >> 1, 1 << PART_BITS)
        return self._numbered(part // PASSES).nodes_by_part[part][position]

    def nodes_of_entries(self, entries: Iterable[int]) -> dict[int, Node]:
        """The node behind each entry of the search index."""
        return {entry: self._at(entry) for entry in entries}

    def allowed(self, entries: Iterable[int], only: Filter) -> list[int]:
        if only.globs:
            sql = f"SELECT file FROM files WHERE {' OR '.join(['path GLOB ?'] * len(only.globs))}"
            files = {number for (number,) in self._db.execute(sql, tuple(only.globs))}
            entries = [it for it in entries if (it >> 1 + PART_BITS) // PASSES in files]
        if only.kinds:
            entries = [entry for entry in entries if self._at(entry).kind in only.kinds]
        tags = set(only.tags)
        return [entry for entry in entries if not tags or tags.issubset(self._at(entry).tags)]

    def paths_matching(self, globs: Sequence[str]) -> list[str]:
        sql = f"SELECT path FROM files WHERE {' OR '.join(['path GLOB ?'] * len(globs))}"
        return [path for (path,) in self._db.execute(sql, tuple(globs))]

    def index(self) -> Index:
        return Index(self._db)

    def names_like(self, name: str) -> list[str]:
        """Names of about this length that start or end as `name` does: where a typo may lead."""
        rows = self._db.execute(
            "SELECT DISTINCT name FROM names WHERE abs(length(name) - length(:name)) <= 4 AND"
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

    def modules_named(self, qualname: str) -> list[Node]:
        sql = "SELECT id FROM modules WHERE qualname = ?"
        return self._existing(self._db.execute(sql, (qualname,)))

    def endpoints(self) -> list[Node]:
        return self._existing(self._db.execute("SELECT id FROM slices WHERE type = 'endpoint'"))

    def entities(self) -> list[Node]:
        return self._existing(self._db.execute("SELECT id FROM slices WHERE type = 'entity'"))

    def _sound(self, edges: Iterable[Edge]) -> list[Edge]:
        return [edge for edge in edges if self.node(edge.source) and self.node(edge.target)]

    def edges(self) -> list[Edge]:
        ids = {node.id for node in self.nodes()}
        edges = (edge for file in self._files() for edge in file.edges)
        return sorted(edge for edge in edges if edge.source in ids and edge.target in ids)

    def edges_in(self, path: str) -> list[Edge]:
        """The edges that start in a file."""
        return self._sound(self.file(path).edges)

    def edges_from(self, id: str, kind: str | None = None) -> list[Edge]:
        """In source order."""
        edges = self.file(path_of(id)).edges_by_source.get(id, ())
        return self._sound(edge for edge in edges if kind in (None, edge.kind))

    def edges_to(self, id: str, kind: str | None = None) -> Sequence[Edge]:
        """They are kept, since each of a thousand overrides may ask for those of their base."""
        if (found := self._edges_to.get((id, kind))) is None:
            files = self._mentioning(key(id), kind) | {self.file(path_of(id))}
            edges = (edge for file in files for edge in file.edges_to(id))
            found = sorted(self._sound(edge for edge in edges if kind in (None, edge.kind)))
            self._edges_to[id, kind] = found
        return found

    def count_edges_to(self, id: str) -> int:
        sql = "SELECT total(count) FROM mentions WHERE key = ?"
        elsewhere = int(self._db.execute(sql, (key(id),)).fetchone()[0])
        return elsewhere + len(self.file(path_of(id)).edges_to(id))

    def unresolved(self) -> list[Unresolved]:
        files = self._files()
        return sorted(it for file in files for it in file.unresolved if it.source in file.nodes)

    def unresolved_in(self, path: str) -> list[Unresolved]:
        file = self.file(path)
        return [item for item in file.unresolved if item.source in file.nodes]

    def unresolved_from(self, id: str) -> list[Unresolved]:
        return list(self.file(path_of(id)).unresolved_by_source.get(id, ()))

    def unresolved_named(self, name: str) -> list[Unresolved]:
        return sorted(
            item
            for file in self._mentioning(unresolved_key(name))
            for item in file.unresolved
            if item.name == name and item.source in file.nodes
        )

    def unlinked_requests(self) -> list[Unresolved]:
        """The requests that no one endpoint fits, each named by its method and path."""
        sql = f"SELECT edges FROM contents WHERE part % {PASSES} = {Pass.REQUESTS:d}"
        if self._unlinked is None:
            rows = self._db.execute(sql)
            self._unlinked = sorted(it for (edges,) in rows for it in PartEdges(edges).unresolved())
        return self._unlinked

    def entry_points(self) -> Iterator[tuple[str, EntryPoint]]:
        """Each entry point, after the path of the file that declares it."""
        for path, *fields in self._db.execute(
            "SELECT path, kind, e.name, target, line, end_line FROM entry_points AS e"
            f" JOIN files ON file = (row >> {PART_BITS}) / {PASSES} ORDER BY path, row"
        ).fetchall():
            yield path, EntryPoint(*fields)

    def dangling_edges(self) -> int:
        """How many edges name a node that does not exist. A sound language leaves none."""
        return sum(len(file.edges) for file in self._files()) - len(self.edges())
