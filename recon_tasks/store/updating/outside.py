"""The nodes that lie in no file: externals and environment variables. Internal.

Many parts name each, and may describe it differently: `lodash.debounce` is a package, and also a
member of `lodash`. The description that counts is the one that a first build meets first.
"""

from collections.abc import Iterable, Sequence

from recon_tasks.model import Node
from recon_tasks.store.graph.contents import decode_nodes, encode_nodes
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.inserts import Inserts
from recon_tasks.store.graph.schema import PASSES, key


class Outside:
    """Writes inside the caller's transaction. Call `finish` before it ends."""

    def __init__(self, store: Store, mentions: Inserts) -> None:
        self._db, self._mentions = store.db, mentions
        self._agreed: dict[str, Node] = {}  # known to be stored so, and to have no rival
        self._contested: set[int] = set()  # keys whose rivals changed
        self._maybe_unused: set[int] = set()

    def replace(self, part: int, nodes: Sequence[Node], unmentioned: Iterable[int]) -> None:
        """Take a part's descriptions, and the keys that it mentions no more."""
        db = self._db
        self._maybe_unused.update(unmentioned)
        if old := db.execute("SELECT key FROM rivals WHERE part = ?", (part,)).fetchall():
            self._contested.update(number for (number,) in old)
            db.execute("DELETE FROM rivals WHERE part = ?", (part,))
        for node in nodes:
            if self._agreed.get(node.id) != node:
                self._describe(part, node)

    def _describe(self, part: int, node: Node) -> None:
        db, number, content = self._db, key(node.id), encode_nodes([node])
        row = db.execute("SELECT node FROM outside WHERE key = ?", (number,)).fetchone()
        if row is None:
            self._insert(number, content)
        elif number in self._contested or self._has_rivals(number):
            return self._add_rival(number, part, content)
        elif row[0] != content:  # until now, all that mention it described it as it is stored
            sql = "INSERT INTO rivals SELECT key, part, ? FROM mentions WHERE key = ?"
            self._mentions.flush()
            db.execute(sql, (row[0], number))
            self._agreed.pop(node.id, None)
            return self._add_rival(number, part, content)
        self._agreed[node.id] = node

    def _has_rivals(self, number: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM rivals WHERE key = ?", (number,)).fetchone())

    def _add_rival(self, number: int, part: int, content: bytes) -> None:
        self._db.execute("REPLACE INTO rivals VALUES (?,?,?)", (number, part, content))
        self._contested.add(number)

    def _insert(self, number: int, content: bytes) -> None:
        name = decode_nodes(content)[0].name
        self._db.execute("INSERT INTO outside VALUES (?,?,?)", (number, name, content))
        self._db.execute("INSERT INTO names VALUES (?,?)", (name, ~number))

    def _delete(self, number: int) -> None:
        sql = (
            "DELETE FROM names WHERE (name, entry) = (SELECT name, ~key FROM outside WHERE key = ?)"
        )
        self._db.execute(sql, (number,))
        self._db.execute("DELETE FROM outside WHERE key = ?", (number,))

    def finish(self) -> list[int]:
        """Drop the nodes that lost their last edge. Gives the keys that are described anew."""
        db, changed = self._db, []
        for number in sorted(self._contested):
            first = db.execute(
                f"SELECT r.node, r.node = o.node FROM rivals AS r JOIN outside AS o USING (key)"
                f" JOIN files ON file = part / {PASSES} WHERE key = ?"
                f" ORDER BY part % {PASSES}, path LIMIT 1",
                (number,),
            ).fetchone()
            if first and not first[1]:
                self._delete(number)
                self._insert(number, first[0])
                changed.append(number)
        for number in self._maybe_unused:
            if not db.execute("SELECT 1 FROM mentions WHERE key = ?", (number,)).fetchone():
                self._delete(number)
        return changed
