"""The full-text index over nodes. Internal.

The index holds no copy of the text: to delete a node's entry, its terms are worked out again.
"""

import re
import sqlite3
from collections.abc import Iterable

from recon_tasks.model import Node

TABLES = """
CREATE VIRTUAL TABLE search USING fts5 (
    name, context, text, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
);
"""

Terms = tuple[int, str, str, str]  # a node's row, then the index's columns

_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def terms(row: int, node: Node) -> Terms:
    context = f"{node.qualname.removesuffix(node.name)} {node.signature}"
    return row, _HUMP.sub(" ", node.name), _HUMP.sub(" ", context), node.docstring


def add(db: sqlite3.Connection, entries: Iterable[Terms]) -> None:
    db.executemany("INSERT INTO search (rowid, name, context, text) VALUES (?,?,?,?)", entries)


def delete(db: sqlite3.Connection, entries: Iterable[Terms]) -> None:
    db.executemany(
        "INSERT INTO search (search, rowid, name, context, text) VALUES ('delete',?,?,?,?)", entries
    )
