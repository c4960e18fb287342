"""The full-text index over nodes. Internal.

It holds no text and no totals, only where each term occurs. To delete a node's entry, its terms
are worked out again; so an index that was updated answers exactly as a fresh one does.
"""

import re
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from recon_tasks.model import Node

COLUMNS = ("name", "owner", "context", "summary", "body")
"""A name; its class or module; its packages and signature; its docs' first paragraph; the rest."""

# Marks count as letters, or Indic words would fall apart at each vowel.
_TOKENIZER = '''tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"'''
_NAMES = ", ".join(COLUMNS)

TABLES = f"""
CREATE VIRTUAL TABLE search USING fts5 ({_NAMES}, content = '', columnsize = 0, {_TOKENIZER});
"""

Terms = tuple[int, str, str, str, str, str]
"""A node's *entry*, then the columns. An entry is twice the node's row, plus one in test code."""

INTO = f"search (rowid, {_NAMES})"
"""Where `Terms` are inserted."""

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@cache
def _unspaced() -> re.Pattern[str]:
    """Runs of Thai, Lao, Burmese, Khmer, Japanese, Chinese or Korean. It is slow to compile."""
    return re.compile(
        "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
        "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af]+"
    )


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _unspaced().match(word) is not None


def spaced(text: str) -> str:
    """`text` with each run of a script that has no spaces cut into overlapping pairs."""
    if text.isascii():
        return text
    from unicodedata import normalize

    def pairs(run: re.Match[str]) -> str:
        return "".join(f" {run[0][start : start + 2]} " for start in range(len(run[0])))

    # The mark that makes a symbol an emoji would join the word after it.
    return _unspaced().sub(pairs, normalize("NFKC", text).replace("\ufe0f", " "))


@lru_cache(maxsize=1024)  # members share their class's name, and often a signature
def split_humps(text: str) -> str:
    return text if text.islower() else _HUMP.sub(" ", text)


def parts_of_docs(node: Node) -> tuple[str, str]:
    summary, _, body = node.docstring.partition("\n\n")
    return summary, body


def terms(row: int, node: Node) -> Terms:
    is_test, name = "test" in node.tags, split_humps(node.name)
    if name != node.name:  # `QuerySet` is also found as `queryset`
        name = f"{name} {node.name}"
    if node.kind in ("document", "section", "endpoint"):
        owner, context = "", f"{node.file} {node.signature}"
    else:
        context, _, owner = node.qualname.removesuffix(node.name).rstrip(".").rpartition(".")
        # Most of a large index would be the packages of its tests, which tell little.
        context = node.signature if is_test else f"{context} {node.signature}"
    owner, context, (summary, body) = split_humps(owner), split_humps(context), parts_of_docs(node)
    if not (name.isascii() and owner.isascii() and context.isascii() and node.docstring.isascii()):
        name, owner, context, summary, body = map(spaced, (name, owner, context, summary, body))
    return row * 2 + is_test, name, owner, context, summary, body


def delete(db: sqlite3.Connection, entries: Iterable[Terms]) -> None:
    sql = f"INSERT INTO search (search, rowid, {_NAMES}) VALUES ('delete',?,?,?,?,?,?)"
    db.executemany(sql, entries)


class Filter(NamedTuple):
    """Which nodes a search may give. An empty part allows all."""

    kinds: Sequence[str] = ()
    globs: Sequence[str] = ()  # of paths
    tags: Sequence[str] = ()  # all of them


class Index:
    """Reads the index. Its own tables live in memory, for as long as the connection."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        for table in (
            "occurrences USING fts5vocab (main, search, instance)",
            f"probe USING fts5 (text, {_TOKENIZER})",
            "probed USING fts5vocab (temp, probe, instance)",
        ):
            db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.{table}")

    def size(self) -> int:
        """How many nodes there are."""
        return int(self._db.execute("SELECT count(*) FROM names").fetchone()[0])

    def stems(self, texts: Iterable[str]) -> list[list[str]]:
        """The terms of each text, in order, as the index spells them."""
        rows = list(enumerate(texts))
        self._db.execute("DELETE FROM probe")
        self._db.executemany("INSERT INTO probe (rowid, text) VALUES (?,?)", rows)
        found: list[list[str]] = [[] for _ in rows]
        sql = "SELECT doc, term FROM probed WHERE length(term) ORDER BY doc, offset"
        for number, term in self._db.execute(sql):
            found[number].append(term)
        return found

    def occurrences(self, term: str, *, longer: bool = False) -> list[tuple[int, str]]:
        """The entry and column of each occurrence of `term`, or of the terms that it starts."""
        sql = "SELECT doc, col FROM occurrences WHERE"
        if longer:
            span = f"{term}\x01", f"{term}\U0010ffff"
            return self._db.execute(f"{sql} term >= ? AND term <= ?", span).fetchall()
        return self._db.execute(f"{sql} term = ?", (term,)).fetchall()

    def entries_named(self, name: str) -> list[int]:
        """The entries of the nodes with this name."""
        sql = "SELECT entry FROM names WHERE name = ? AND entry >= 0"
        return [entry for (entry,) in self._db.execute(sql, (name,))]
