"""Replace parts of the graph, and find the parts that made a lookup. Internal."""

from collections.abc import Iterator, Mapping

from recon_tasks.store import search
from recon_tasks.store.database import Store
from recon_tasks.store.files import File
from recon_tasks.store.rows import NODE_COLUMNS, Part, Row, decode_node, encode_marks
from recon_tasks.store.schema import PASSES, Pass, part_number, part_rows
from recon_tasks.store.slices import Slices

_ROW_TABLES = ("nodes", "edges", "unresolved", "entry_points", "notes")
_FEW_MARKS = 16  # up to here, searching the bytes for each beats unpacking them


class Parts:
    """Writes inside the caller's transaction. Call `finish` before it ends."""

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._slices = Slices(store)
        self._shared: set[int] = set()  # rows of nodes without a file that were just inserted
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

    def replace(self, part: Part) -> bool:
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
        old_notes, old_endpoints = self._delete(number) if old else ([], set())
        self._insert(part)
        self._slices.replace(number, part.slices, part.references)
        self._compare_notes(old_notes, [note[1:] for note in part.notes])
        if old_endpoints != {(row[2], *row[-2:]) for row in part.nodes if row[3] == "endpoint"}:
            self.endpoints_changed = True
        if number % PASSES == Pass.LINK:
            for later, input in ((Pass.COMPOSE, part.pending), (Pass.REQUESTS, part.requests)):
                if input is not None:
                    db.execute("REPLACE INTO pending VALUES (?,?)", (number + later, input))
                elif old:
                    db.execute("DELETE FROM pending WHERE part = ?", (number + later,))
        return True

    def _insert(self, part: Part) -> None:
        fresh = [row for row in part.shared_nodes if row[0] not in self._shared]
        self._shared.update(row[0] for row in fresh)
        nodes = [*part.nodes, *fresh]
        tables = nodes, part.edges, part.unresolved, part.entry_points, part.notes
        for table, rows in zip(_ROW_TABLES, tables, strict=True):
            if rows:
                places = ",".join("?" * len(rows[0]))
                self._db.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({places})", rows)
        search.add(self._db, part.terms)

    def _delete(self, part: int) -> tuple[list[tuple[str, bytes]], set[Row]]:
        """Delete a part's rows, and give the notes and endpoints that were among them."""
        db, span = self._db, part_rows(part)
        within = "WHERE row BETWEEN ? AND ? ORDER BY row"
        nodes = db.execute(f"SELECT row, {NODE_COLUMNS} FROM nodes {within}", span).fetchall()
        search.delete(db, (search.terms(row[0], decode_node(row[1:])) for row in nodes))
        notes = db.execute(f"SELECT topic, value FROM notes {within}", span).fetchall()
        targets = db.execute(f"SELECT target FROM edges {within}", span)
        self._maybe_unused.update(target for (target,) in targets)
        for table in _ROW_TABLES:
            db.execute(f"DELETE FROM {table} WHERE row BETWEEN ? AND ?", span)
        return notes, {(row[1], *row[-2:]) for row in nodes if row[2] == "endpoint"}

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
        self._db.executemany(
            "DELETE FROM nodes WHERE row = ~:key"
            " AND NOT EXISTS (SELECT 1 FROM edges WHERE target = :key)",
            ({"key": key} for key in self._maybe_unused),
        )
        self._slices.finish()
