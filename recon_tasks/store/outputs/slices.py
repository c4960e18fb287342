"""Which slices should exist, how they refer to each other, and what is on disk. Internal."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from recon_tasks.store.graph.contents import Row
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.inserts import Inserts
from recon_tasks.store.graph.schema import PASSES

_PARTS = ", ".join(f"?1 + {offset}" for offset in range(PASSES))
_OF_FILE = f"""
SELECT type, id,
    (SELECT group_concat(target) FROM slice_references
        WHERE part IN ({_PARTS}) AND source = key),
    (SELECT group_concat(source) FROM slice_references WHERE target = key)
FROM slices WHERE part BETWEEN ?1 AND ?1 + {PASSES - 1}
"""


class StoredSlice(NamedTuple):
    type: str
    id: str
    references: set[int]  # keys, also of slices that do not exist
    referenced_by: set[int]


class Output(NamedTuple):
    """A file in `.ste/state/` as recon last wrote it."""

    source: str  # the file whose slice it is; empty for any other page
    digest: str
    stamp: int


def _keys(joined: str | None) -> set[int]:
    return set(map(int, joined.split(","))) if joined else set()


class Slices:
    """Writes inside the caller's transaction. After `replace`, call `finish` before it ends."""

    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db
        self._inserts = Inserts(store.db)
        self._retargeted: set[int] = set()  # slices that gained or lost a back-reference
        self._came_or_went: set[int] = set()
        self._changed_types: set[str] = set()

    def replace(self, part: int, slices: Sequence[Row], references: Sequence[Row]) -> None:
        """Set a part's slices and references, as `rows.encode_outlines` gives them."""
        db = self._db
        old = set(db.execute("SELECT * FROM slices WHERE part = ?", (part,)))
        if changed := old ^ set(slices):
            db.execute("DELETE FROM slices WHERE part = ?", (part,))
            db.executemany("REPLACE INTO slices VALUES (?,?,?,?,?)", slices)
            self._came_or_went |= {row[0] for row in old} ^ {row[0] for row in slices}
            self._changed_types.update(row[2] for row in changed)
        sql = "SELECT source, target FROM slice_references WHERE part = ?"
        if changed := set(db.execute(sql, (part,))) ^ set(references):
            db.execute("DELETE FROM slice_references WHERE part = ?", (part,))
            self._inserts.add("slice_references", [(part, *it) for it in references])
            self._retargeted.update(target for _, target in changed)

    def finish(self) -> None:
        """Owe the slices of other files whose references changed, and the indexes."""
        self._inserts.flush()
        for table, column, keys, why in (
            ("slices", "key", self._retargeted, "a slice began or ceased to refer to it"),
            ("slice_references", "target", self._came_or_went, "a slice it names came or went"),
        ):
            self._db.execute(
                f"INSERT OR IGNORE INTO owed SELECT 'slices', path, ? FROM {table}"
                f" JOIN files ON file = part / {PASSES}"
                f" WHERE {column} IN (SELECT value FROM json_each(?))",
                (why, json.dumps(list(keys))),
            )
        self._store.owe("index", ((type, "its entries changed") for type in self._changed_types))

    def of_file(self, file: int) -> list[StoredSlice]:
        return [
            StoredSlice(type, id, _keys(targets), _keys(sources))
            for type, id, targets, sources in self._db.execute(_OF_FILE, (file * PASSES,))
        ]

    def with_keys(self, keys: Iterable[int]) -> list[tuple[int, str, str]]:
        """The key, type and id of those that exist."""
        sql = "SELECT slices.key, slices.type, slices.id FROM json_each(?) CROSS JOIN slices"
        return self._db.execute(f"{sql} ON slices.key = value", (str(list(keys)),)).fetchall()

    def summaries(self, type: str) -> list[tuple[str, dict[str, Any]]]:
        """The id and summary of each slice of one type, sorted."""
        rows = self._db.execute("SELECT id, summary FROM slices WHERE type = ?", (type,))
        return [(id, json.loads(summary)) for id, summary in sorted(rows)]

    def output_stamps(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT path, stamp FROM outputs"))

    def output(self, path: str) -> Output | None:
        sql = "SELECT source, digest, stamp FROM outputs WHERE path = ?"
        row = self._db.execute(sql, (path,)).fetchone()
        return Output(*row) if row else None

    def outputs_of(self, sources: Iterable[str]) -> set[str]:
        sql = "SELECT path FROM outputs WHERE source IN (SELECT value FROM json_each(?))"
        return {path for (path,) in self._db.execute(sql, (json.dumps(list(sources)),))}

    def set_outputs(self, outputs: Iterable[tuple[str, Output]]) -> None:
        self._db.executemany(
            "REPLACE INTO outputs VALUES (?,?,?,?)", ((path, *row) for path, row in outputs)
        )

    def drop_outputs(self, paths: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM outputs WHERE path = ?", ((path,) for path in paths))
