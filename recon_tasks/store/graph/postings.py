"""An index that holds, in one value for each key, the numbers filed under it. Internal.

A row for each pair takes ten times the room, and the pairs run to hundreds of thousands.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Set
from sqlite3 import Connection


class Postings:
    """A table of `key` and `numbers`, which have 32 bits. Changes wait for `finish`."""

    def __init__(self, db: Connection, table: str) -> None:
        self._db, self._table = db, table
        self._added: dict[int, list[int]] = defaultdict(list)
        self._removed: dict[int, list[int]] = defaultdict(list)

    def under(self, key: int) -> "array[int]":
        sql = f"SELECT numbers FROM {self._table} WHERE key = ?"
        row = self._db.execute(sql, (key,)).fetchone()
        return array("I", row[0] if row else b"")

    def move(self, number: int, old: Set[int], new: Set[int]) -> None:
        """File a number under other keys than before."""
        for key in new - old:
            self._added[key].append(number)
        for key in old - new:
            self._removed[key].append(number)

    def finish(self) -> None:
        for key in sorted({*self._added, *self._removed}):
            numbers = self.under(key)
            numbers.extend(self._added.pop(key, ()))
            if removed := self._removed.pop(key, None):
                numbers = array("I", (Counter(numbers) - Counter(removed)).elements())
            if numbers:
                sql = f"REPLACE INTO {self._table} VALUES (?,?)"
                self._db.execute(sql, (key, numbers.tobytes()))
            else:
                self._db.execute(f"DELETE FROM {self._table} WHERE key = ?", (key,))
