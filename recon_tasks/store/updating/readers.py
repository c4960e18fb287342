"""Find the parts that recorded a lookup, without reading every part's marks. Internal.

A row for each mark would be half a million rows on Django. But the upper half of a mark names its
*subject*, such as the file that was asked, and a part has few subjects. So the index holds, in one
value for each subject, the parts that asked about it.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping

from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.postings import Postings
from recon_tasks.store.graph.schema import PASSES, Pass
from recon_tasks.store.updating.rows import encode_marks

_FEW_MARKS = 16  # up to here, searching the bytes for each beats unpacking them


def _subjects(marks: bytes) -> set[int]:
    """The upper half of each mark."""
    return set(memoryview(marks).cast("I")[sys.byteorder == "little" :: 2])


class Readers:
    """Writes inside the caller's transaction. Call `finish` before it ends."""

    def __init__(self, store: Store) -> None:
        self._db = store.db
        self._parts = Postings(store.db, "readers")

    def of(self, changed: Mapping[int, str]) -> Iterator[tuple[str, Pass, str]]:
        """Each part that recorded one of the marks: its path, its pass, and that mark's text."""
        self.finish()
        about: dict[int, list[bytes]] = defaultdict(list)
        for mark in changed:
            about[mark >> 32].append(encode_marks([mark]))
        needles: dict[int, list[bytes]] = defaultdict(list)  # by part, until they are too many
        for subject, its in about.items():
            for part in self._parts.under(subject):
                needles[part] += its[: _FEW_MARKS + 1 - len(needles[part])]
        for part, sought in sorted(needles.items()):
            marks = self._marks(part)
            if len(sought) <= _FEW_MARKS and not any(map(marks.__contains__, sought)):
                continue
            if found := changed.keys() & memoryview(marks).cast("Q"):
                sql = "SELECT path FROM files WHERE file = ?"
                (path,) = self._db.execute(sql, (part // PASSES,)).fetchone()
                shortest = min((len(changed[mark]), changed[mark]) for mark in found)[1]
                yield path, Pass(part % PASSES), shortest

    def _marks(self, part: int) -> bytes:
        row = self._db.execute("SELECT marks FROM lookups WHERE part = ?", (part,)).fetchone()
        return bytes(row[0]) if row else b""

    def replace(self, part: int, marks: bytes) -> None:
        if (old := self._marks(part)) == marks:
            return
        if marks:
            self._db.execute("REPLACE INTO lookups VALUES (?,?)", (part, marks))
        else:
            self._db.execute("DELETE FROM lookups WHERE part = ?", (part,))
        self._parts.move(part, _subjects(old), _subjects(marks))

    def finish(self) -> None:
        self._parts.finish()
