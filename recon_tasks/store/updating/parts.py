"""Replace parts of the graph. Internal."""

from collections.abc import Sequence

from recon_tasks.model import Node
from recon_tasks.store.graph import contents, search
from recon_tasks.store.graph.contents import Row
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import File
from recon_tasks.store.graph.halves import PartHalves
from recon_tasks.store.graph.inserts import Inserts
from recon_tasks.store.graph.schema import PASSES, Pass, key, part_number, part_rows
from recon_tasks.store.outputs.knowledge import WorkflowRows
from recon_tasks.store.outputs.slices import Slices
from recon_tasks.store.updating.outside import Outside
from recon_tasks.store.updating.readers import Readers
from recon_tasks.store.updating.rows import Part


class Parts:
    """Writes inside the caller's transaction. Call `finish` before it ends."""

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._slices = Slices(store)
        self._workflows = WorkflowRows(store)
        self._inserts = Inserts(store.db)
        self._outside = Outside(store, self._inserts)
        self._reshaped: set[int] = set()  # keys of nodes that came, went or changed their kind
        self._is_first = not store.meta("linked")
        self.readers = Readers(store)
        self.changed_topics: set[str] = set()
        self.changed_places: set[int] = set()  # keys of the sides whose halves differ
        self.endpoints_changed = False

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
        elif old:
            db.execute("DELETE FROM parts WHERE part = ?", (number,))
        if part.digest or old:
            self.readers.replace(number, part.marks)
        if (old[0] if old else "") == part.digest:
            return False
        self._replace_contents(path, part)
        self._replace_rows(part, is_new=not old)
        self._replace_halves(part)
        self._slices.replace(number, part.slices, part.references)
        if number % PASSES == Pass.LINK:
            for later, input in ((Pass.COMPOSE, part.pending), (Pass.REQUESTS, part.requests)):
                if input is not None:
                    db.execute("REPLACE INTO pending VALUES (?,?)", (number + later, input))
                elif old:
                    db.execute("DELETE FROM pending WHERE part = ?", (number + later,))
        return True

    def flush(self) -> None:
        """Let the next pass see all that was replaced."""
        self._inserts.flush()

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
            self._inserts.add(search.INTO, _without(new.search, old.search))
            if self._is_first:
                self.endpoints_changed = True
            else:
                self._compare_nodes(nodes, contents.decode_nodes(part.nodes))
        gone: Sequence[Row] = ()
        if old_edges != part.edges:
            edges = contents.PartEdges(old_edges)
            before = contents.index_edges(number, path, edges.all(), edges.unresolved())
            gone = self._update("mentions", "key, part", before, part.mentions)
        self._outside.replace(number, part.outside, (row[0] for row in gone))

    def _replace_halves(self, part: Part) -> None:
        db, number = self._db, part.number
        row = db.execute("SELECT content FROM halves WHERE part = ?", (number,)).fetchone()
        if (content := row[0] if row else b"") == part.halves:
            return
        if part.halves:
            db.execute("REPLACE INTO halves VALUES (?,?,?)", (number, part.is_test, part.halves))
        else:
            db.execute("DELETE FROM halves WHERE part = ?", (number,))
        old = PartHalves.decode(content)
        self._update("places", "key, part", [(it, number) for it in old.side_keys()], part.places)
        if not self._is_first:
            self.changed_places |= old.differing(PartHalves.decode(part.halves))

    def _compare_nodes(self, old: Sequence[Node], new: Sequence[Node]) -> None:
        self.endpoints_changed = self.endpoints_changed or _routes(old) != _routes(new)
        differing = {(it.id, it.kind) for it in old} ^ {(it.id, it.kind) for it in new}
        self._reshaped.update(key(id) for id, _ in differing)

    def _update(
        self, table: str, two_keys: str, old: Sequence[Row], new: Sequence[Row]
    ) -> Sequence[Row]:
        """Turn the old rows into the new, and give those that went."""
        if gone := _without(old, new):
            sql = f"DELETE FROM {table} WHERE ({two_keys}) = (?,?)"
            self._db.executemany(sql, (row[:2] for row in gone))
        self._inserts.add(table, _without(new, old))
        return gone

    def _replace_rows(self, part: Part, *, is_new: bool) -> None:
        db, span = self._db, part_rows(part.number)
        notes = []
        if not is_new:
            sql = "SELECT topic, value FROM notes WHERE row BETWEEN ? AND ? ORDER BY row"
            notes = db.execute(sql, span).fetchall()
            db.execute("DELETE FROM notes WHERE row BETWEEN ? AND ?", span)
            db.execute("DELETE FROM entry_points WHERE row BETWEEN ? AND ?", span)
        self._inserts.add("notes", part.notes)
        self._inserts.add("entry_points", part.entry_points)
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
        for id in self._workflows.entries([file.path]):
            self._workflows.drop(id)
        self._db.execute("DELETE FROM files WHERE file = ?", (file.number,))

    def finish(self) -> set[str]:
        """Gives the files with an edge to a node that is not the sort of thing that it was.

        Their own parts may be the same, but what is derived from an edge looks at its target.
        """
        self._inserts.flush()
        self.readers.finish()
        self._slices.finish()
        self._workflows.finish()
        sql = f"SELECT path FROM mentions JOIN files ON file = part / {PASSES} WHERE key = ?"
        keys = self._reshaped.union(self._outside.finish())
        return {path for number in keys for (path,) in self._db.execute(sql, (number,))}


def _without(rows: Sequence[Row], others: Sequence[Row]) -> Sequence[Row]:
    excluded = set(others) if rows else ()
    return [row for row in rows if row not in excluded] if excluded else rows


def _routes(nodes: Sequence[Node]) -> dict[str, object]:
    return {node.id: (node.tags, node.details) for node in nodes if node.kind == "endpoint"}
