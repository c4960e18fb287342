"""Rows that wait to be inserted together. Internal.

A part adds a few rows to each of several indexes. Thousands at a time, in the order of their keys
and many to a statement, they cost less than half as much.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from sqlite3 import Connection
from typing import Any

_MOST_WAITING = 20_000
_IN_A_STATEMENT = 100  # rows; an old SQLite takes at most 999 values


class Inserts:
    """Call `flush` before a table that was added to is read, and before the transaction ends."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._waiting: dict[str, list[tuple[Any, ...]]] = defaultdict(list)

    def add(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        """A row whose key is taken is left out. `table` may name its columns."""
        if rows:
            self._waiting[table] += rows
            if len(self._waiting[table]) >= _MOST_WAITING:
                self._insert(table)

    def flush(self) -> None:
        for table in list(self._waiting):
            self._insert(table)

    def _insert(self, table: str) -> None:
        rows = sorted(self._waiting.pop(table), key=itemgetter(0))
        places = f"({','.join('?' * len(rows[0]))})"
        for start in range(0, len(rows), _IN_A_STATEMENT):
            some = rows[start : start + _IN_A_STATEMENT]
            sql = f"INSERT OR IGNORE INTO {table} VALUES {','.join([places] * len(some))}"
            self._db.execute(sql, list(chain.from_iterable(some)))
