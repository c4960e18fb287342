"""The text index: which terms each source holds, and about how often. Internal.

It lies beside the store, since it rests on a source's bytes and on no fact: an edit to a comment
changes one row here and nothing there. A row depends on its own source alone, so an index that was
updated is a fresh one. A term takes three bytes, so a few files in ten thousand seem to hold one
that they don't; the index only chooses the files that a search then reads.
"""

import os
from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from recon_tasks.store.disk.connection import DatabaseError, connect, is_damage
from recon_tasks.store.disk.folder import remove_database

NAME = "text.db"

_TABLE = "CREATE TABLE IF NOT EXISTS texts (path TEXT, length INT, terms BLOB, checksum INT)"
_COUNTS = (1, 2, 3, 5, 8, 14, 30, 80)  # what the three bits of a count stand for


class Text(NamedTuple):
    """One source's terms: two bytes of each one's hash, sorted, then a third with its count."""

    length: int
    terms: bytes

    @classmethod
    def of(cls, counts: Mapping[str, int]) -> "Text":
        by_hash: Counter[int] = Counter()
        for term, count in counts.items():
            by_hash[_hash(term)] += count
        hashes = sorted(by_hash)
        tails = [(it & 31) << 3 | bisect_left(_COUNTS, by_hash[it], hi=7) for it in hashes]
        return cls(by_hash.total(), array("H", [it >> 5 for it in hashes]).tobytes() + bytes(tails))


class TextIndex:
    def __init__(self, texts: Mapping[str, Text]) -> None:
        self.lengths = {path: text.length for path, text in texts.items()}
        self._rows = [
            (path, memoryview(terms)[: len(terms) // 3 * 2].cast("H"), terms[len(terms) // 3 * 2 :])
            for path, (_, terms) in texts.items()
        ]

    def counts(self, term: str) -> dict[str, int]:
        """About how often each source holds `term`, for those that do."""
        head, tail = divmod(_hash(term), 32)
        found = {}
        for path, heads, tails in self._rows:
            at = bisect_left(heads, head)
            while at < len(tails) and heads[at] == head:
                if tails[at] >> 3 == tail:
                    found[path] = _COUNTS[tails[at] & 7]
                at += 1
        return found


class TextFile:
    """The index on disk. A *version* names a source's bytes, and the code that read them."""

    def __init__(self, path: str, versions: Mapping[str, str]) -> None:
        self._path = path
        self.texts: dict[str, Text] = {}
        """The rows that are sound, and were made from these versions."""
        self._outdated: list[int] = []
        self._is_damaged = False
        if not os.path.isfile(path) or os.path.islink(path):
            return
        try:
            with closing(connect(path, "read")) as db:
                rows = db.execute("SELECT rowid, * FROM texts").fetchall()
        except DatabaseError as error:
            rows, self._is_damaged = [], is_damage(error)
        for row, source, length, terms, checksum in rows:
            text = Text(length, terms)
            is_new = source in versions and source not in self.texts and isinstance(terms, bytes)
            if is_new and checksum == _checksum(source, versions[source], text):
                self.texts[source] = text
            else:
                self._outdated.append(row)

    def update(self, made: Iterable[tuple[str, str, Text]]) -> None:
        """Add each path's version and text. What can't be saved is made again next time."""
        rows = []
        for path, version, text in made:
            self.texts[path] = text
            rows.append((path, *text, _checksum(path, version, text)))
        if not (rows or self._outdated):
            return
        with suppress(OSError, DatabaseError):
            if self._is_damaged:
                remove_database(self._path)
            with closing(connect(self._path, "write")) as db, db:
                db.executescript(f"PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE; {_TABLE}")
                db.executemany("DELETE FROM texts WHERE rowid = ?", zip(self._outdated))
                db.executemany("INSERT INTO texts VALUES (?,?,?,?)", rows)


def _hash(term: str) -> int:
    return xxh3_64_intdigest(term.encode()) >> 43


def _checksum(path: str, version: str, text: Text) -> int:
    return xxh3_64_intdigest(f"{path}\0{version}\0{text.length}\0".encode() + text.terms) >> 1
