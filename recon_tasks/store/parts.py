"""Replace parts of the graph, and find the parts that made a lookup. Internal."""

from collections.abc import Iterator, Mapping, Sequence

from recon_tasks.model import Node
from recon_tasks.store import contents, search
from recon_tasks.store.contents import Row
from recon_tasks.store.database import Store
from recon_tasks.store.files import File
from recon_tasks.store.rows import Part, encode_marks
from recon_tasks.store.schema import PASSES, Pass, key, part_number, part_rows
from recon_tasks.store.slices import Slices

_FEW_MARKS = 16  # up to here, searching the bytes for each beats unpacking them


class Parts:
    """Writes inside the caller's transaction. Call `finish` before it ends."""

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._slices = Slices(store)
        self._outside: set[str] = set()  # nodes without a file that were just inserted
        self._maybe_unused: set[int] = set()
        self.changed_topics: set[str] = set()
        self.endpoints_changed = False

    def readers(self, changed: Mapping[int, str]) -> Iterator[tuple[str, Pass, str]]:
        """Each part that recorded one of the marks: its path, its pass, and that mark's text."""
        if not changed:
            return
        needles = [encode_marks([mark]) for mark in changed] if len(changed) <= _FEW_MARKS else []
        for part, marks in self._db.execute("SELECT part, marks FROM lookups"):
            if needles and not any(needle in marks for needle in needles):
                continue
            if found := changed.keys() & memoryview(marks).cast("Q"):
                sql = "SELECT path FROM files WHERE file = ?"
                (path,) = self._db.execute(sql, (part // PASSES,)).fetchone()
                shortest = min((len(changed[mark]), changed[mark]) for mark in found)[1]
                yield path, Pass(part % PASSES), shortest

    def pending(self, part: int) -> bytes | None:
        """The input that linking left for a later pass."""
        row = self._db.execute("SELECT input FROM pending WHERE part = ?", (part,)).fetchone()
        return bytes(row[0]) if row else None

    def replace(self, path: str, part: Part) -> bool:
        """Store a part, and say whether it differs from the one before."""
        db, number = self._db, part.number
        old = db.execute("SELECT digest FROM parts WHERE part = ?", (number,)).fetchone()
        if part.digest:
            db.execute("REPLACE INTO parts VALUES (?,?,?)", part[:3])
            db.execute("REPLACE INTO lookups VALUES (?,?)", (number, part.marks))
        elif old:
            db.execute("DELETE FROM parts WHERE part = ?", (number,))
            db.execute("DELETE FROM lookups WHERE part = ?", (number,))
        if (old[0] if old else "") == part.digest:
            return False
        self._replace_contents(path, part)
        self._replace_rows(part, is_new=not old)
        self._slices.replace(number, part.slices, part.references)
        if number % PASSES == Pass.LINK:
            for later, input in ((Pass.COMPOSE, part.pending), (Pass.REQUESTS, part.requests)):
                if input is not None:
                    db.execute("REPLACE INTO pending VALUES (?,?)", (number + later, input))
                elif old:
                    db.execute("DELETE FROM pending WHERE part = ?", (number + later,))
        return True

    def _replace_contents(self, path: str, part: Part) -> None:
        """Only the index rows that differ are written, so moving code down a line writes none."""
        db, number = self._db, part.number
        sql = "SELECT nodes, edges FROM contents WHERE part = ?"
        old_nodes, old_edges = db.execute(sql, (number,)).fetchone() or (b"", b"")
        if part.nodes or part.edges:
            db.execute("REPLACE INTO contents VALUES (?,?,?)", (number, part.nodes, part.edges))
        elif old_nodes or old_edges:
            db.execute("DELETE FROM contents WHERE part = ?", (number,))
        if old_nodes != part.nodes:
            nodes = contents.decode_nodes(old_nodes)
            old, new = contents.index_nodes(number, nodes), part.node_index
            self._update("names", "name, entry", old.names, new.names)
            self._update("modules", "qualname, id", old.modules, new.modules)
            search.delete(db, _without(old.search, new.search))
            search.add(db, _without(new.search, old.search))
            if not self.endpoints_changed:
                self.endpoints_changed = _routes(nodes) != _routes(
                    contents.decode_nodes(part.nodes)
                )
        if old_edges != part.edges:
            before = contents.index_edges(number, path, *contents.decode_edges(old_edges))
            gone = self._update("mentions", "key, part", before, part.mentions)
            self._maybe_unused.update(row[0] for row in gone)
        for node in part.outside:
            if node.id not in self._outside:
                self._outside.add(node.id)
                row = key(node.id), node.name, contents.encode_nodes([node])
                db.execute("INSERT OR IGNORE INTO outside VALUES (?,?,?)", row)
                db.execute("INSERT OR IGNORE INTO names VALUES (?,?)", (node.name, ~row[0]))

    def _update(
        self, table: str, two_keys: str, old: Sequence[Row], new: Sequence[Row]
    ) -> Sequence[Row]:
        """Turn the old rows into the new, and give those that went."""
        if gone := _without(old, new):
            sql = f"DELETE FROM {table} WHERE ({two_keys}) = (?,?)"
            self._db.executemany(sql, (row[:2] for row in gone))
        self._insert(table, _without(new, old))
        return gone

    def _insert(self, table: str, rows: Sequence[Row]) -> None:
        if rows:
            places = ",".join("?" * len(rows[0]))
            self._db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)

    def _replace_rows(self, part: Part, *, is_new: bool) -> None:
        db, span = self._db, part_rows(part.number)
        notes = []
        if not is_new:
            sql = "SELECT topic, value FROM notes WHERE row BETWEEN ? AND ? ORDER BY row"
            notes = db.execute(sql, span).fetchall()
            db.execute("DELETE FROM notes WHERE row BETWEEN ? AND ?", span)
            db.execute("DELETE FROM entry_points WHERE row BETWEEN ? AND ?", span)
        self._insert("notes", part.notes)
        self._insert("entry_points", part.entry_points)
        self._compare_notes(notes, [note[1:] for note in part.notes])

    def _compare_notes(self, old: list[tuple[str, bytes]], new: list[tuple[str, bytes]]) -> None:
        by_topic: dict[str, tuple[list[bytes], list[bytes]]] = {}
        for side, notes in enumerate((old, new)):
            for topic, value in notes:
                by_topic.setdefault(topic, ([], []))[side].append(value)
        self.changed_topics.update(topic for topic, (a, b) in by_topic.items() if a != b)

    def drop_file(self, file: File) -> None:
        """Forget a file that is gone, once its parts of the graph are."""
        self._slices.replace(part_number(file.number, Pass.WORKFLOWS), (), ())
        self._db.execute("DELETE FROM workflows WHERE path = ?", (file.path,))
        self._db.execute("DELETE FROM files WHERE file = ?", (file.number,))

    def finish(self) -> None:
        """Drop the externals that lost their last edge, and owe the slices that changed."""
        for unused in self._db.execute(
            "SELECT name, key FROM outside WHERE key IN (SELECT value FROM json_each(?))"
            " AND NOT EXISTS (SELECT 1 FROM mentions WHERE key = outside.key)",
            (str(list(self._maybe_unused)),),
        ).fetchall():
            self._db.execute("DELETE FROM names WHERE (name, entry) = (?, ~?)", unused)
            self._db.execute("DELETE FROM outside WHERE key = ?", unused[1:])
        self._slices.finish()


def _without(rows: Sequence[Row], others: Sequence[Row]) -> Sequence[Row]:
    excluded = set(others) if rows else ()
    return [row for row in rows if row not in excluded] if excluded else rows


def _routes(nodes: Sequence[Node]) -> dict[str, object]:
    return {node.id: (node.tags, node.details) for node in nodes if node.kind == "endpoint"}
