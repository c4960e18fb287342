"""Open SQLite files the one way that the record and the store share. Internal."""

import os
import sqlite3
from contextlib import closing, suppress
from functools import cache
from typing import Literal

from recon_tasks.errors import ReconError

Access = Literal["write", "read", "frozen", "memory"]
"""`frozen` takes no lock: it is for workers, while their parent keeps the file unchanged."""

Condition = Literal["sound", "missing", "damaged", "other_format"]

DatabaseError = sqlite3.DatabaseError

_OLDEST = (3, 27)  # for the tokenizer of the search index
_QUERY = {"write": "mode=rwc", "read": "mode=ro", "frozen": "immutable=1", "memory": "mode=memory"}
_ESCAPES = str.maketrans({"%": "%25", "?": "%3f", "#": "%23"})


def connect(path: str, access: Access) -> sqlite3.Connection:
    """Connect with a rollback journal: unlike WAL, it leaves one file, and reading writes none."""
    _check_library()
    if access == "write":
        for name in (path, f"{path}-journal"):
            if os.path.islink(name):
                os.unlink(name)
    # A drive letter gains a slash, and a network share keeps both of its own.
    address = "/" + path.replace(os.sep, "/").removeprefix("/").translate(_ESCAPES)
    db = sqlite3.connect(
        f"file://{address}?{_QUERY[access]}",
        uri=True,
        timeout=600,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        if access == "write":
            # The journal is enough against a killed process. After a power cut, checks rebuild.
            db.execute("PRAGMA synchronous = OFF")
            # Nothing reaches the file before COMMIT, so readers and workers go on meanwhile.
            db.execute("PRAGMA cache_spill = OFF")
        db.execute("PRAGMA cache_size = -65536")
    except DatabaseError as error:
        db.close()
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_READONLY_ROLLBACK:
            return _rolled_back(path)
        raise
    except UnicodeDecodeError as error:  # SQLite's message quotes the damaged schema
        db.close()
        raise DatabaseError("malformed database schema") from error
    return db


@cache
def _check_library() -> None:
    """SQLite reports a feature that it lacks as it does a damaged schema, which recon rebuilds."""
    lack = ""
    if sqlite3.sqlite_version_info < _OLDEST:
        lack = f"is version {sqlite3.sqlite_version}"
    else:
        with closing(sqlite3.connect(":memory:")) as db:
            try:
                db.execute("SELECT fts5_source_id(), json_array()")
            except sqlite3.OperationalError:
                lack = "was built without one of them"
    if lack:
        raise ReconError(
            f"recon needs SQLite {_OLDEST[0]}.{_OLDEST[1]} or newer with FTS5 and JSON, and this"
            f" Python's {lack}; use a Python that has it, such as one from uv or conda-forge"
        )


def _rolled_back(path: str) -> sqlite3.Connection:
    """For a reader, a copy in memory without the half-made change of a writer that was killed."""
    import shutil
    from tempfile import TemporaryDirectory

    memory = connect(path, "memory")
    with TemporaryDirectory(prefix="recon-") as folder:
        with suppress(FileNotFoundError):  # a build has just rolled it back
            shutil.copyfile(f"{path}-journal", f"{folder}/copy-journal")
        shutil.copyfile(path, f"{folder}/copy")
        with closing(connect(f"{folder}/copy", "write")) as copy:
            copy.backup(memory)
    return memory


def is_damage(error: sqlite3.Error) -> bool:
    """Whether the file's content is at fault, and not the disk, a lock or permissions."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
