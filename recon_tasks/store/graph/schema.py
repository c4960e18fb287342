"""The store's tables. Internal.

A *part* is what one pass made for one file, and is replaced as a whole. Its number is the file's
number and the pass. Its rows are numbered from `part << PART_BITS`, so that they lie together, a
first build only appends, and one range finds them. Indexes name a node by *key*, a hash of its id.
"""

from enum import IntEnum

from xxhash import xxh3_64_intdigest

VERSION = 5  # raise it when a table changes, or the shape of anything packed into one
PART_BITS = 24
PASSES = 4


class Pass(IntEnum):
    """Each pass may see what the ones before it made, in any file."""

    LINK = 0
    COMPOSE = 1
    REQUESTS = 2
    WORKFLOWS = 3


def key(id: str) -> int:
    return xxh3_64_intdigest(id.encode("utf-8", "surrogatepass")) >> 1


def slice_key(type: str, id: str) -> int:
    return key(f"{type}\0{id}")


def part_number(file: int, pass_: Pass) -> int:
    return file * PASSES + pass_


def part_rows(part: int) -> tuple[int, int]:
    """The first and last row number of a part."""
    return part << PART_BITS, (part + 1 << PART_BITS) - 1


def file_rows(file: int) -> tuple[int, int]:
    """The first and last row number of all parts of a file."""
    return file * PASSES << PART_BITS, ((file + 1) * PASSES << PART_BITS) - 1


TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

-- Work that a stage still owes: written with its cause, cleared with its result.
CREATE TABLE owed (stage TEXT, path TEXT, why TEXT, PRIMARY KEY (stage, path)) WITHOUT ROWID;

-- A file that is gone keeps its row, without an artifact, until its parts are dropped.
CREATE TABLE files (
    file INTEGER PRIMARY KEY, path TEXT UNIQUE, folder TEXT, name TEXT, artifact TEXT,
    language TEXT, problems TEXT, skipped TEXT
);
CREATE INDEX files_by_name ON files (name);
CREATE INDEX files_by_folder ON files (folder);
CREATE INDEX files_with_problems ON files (file) WHERE problems NOT NULL;
-- A body stays in its artifact. Only the store of a git revision, which has none, holds bodies.
CREATE TABLE facts (file INTEGER PRIMARY KEY, size INT, declarations BLOB);
CREATE TABLE bodies (file INTEGER PRIMARY KEY, body BLOB);

CREATE TABLE parts (part INTEGER PRIMARY KEY, digest TEXT, problem TEXT);
CREATE INDEX parts_with_problems ON parts (part) WHERE problem NOT NULL;
CREATE TABLE lookups (part INTEGER PRIMARY KEY, marks BLOB);
CREATE TABLE readers (key INTEGER PRIMARY KEY, numbers BLOB);
CREATE TABLE pending (part INTEGER PRIMARY KEY, input BLOB);
CREATE TABLE notes (row INTEGER PRIMARY KEY, topic TEXT, value BLOB);
CREATE INDEX notes_by_topic ON notes (topic);

-- A part's nodes, and its edges with what stayed unresolved. The next three tables lead here.
CREATE TABLE contents (part INTEGER PRIMARY KEY, nodes BLOB, edges BLOB);
CREATE TABLE names (name TEXT, entry INT, PRIMARY KEY (name, entry)) WITHOUT ROWID;
CREATE TABLE modules (qualname TEXT, id TEXT, PRIMARY KEY (qualname, id)) WITHOUT ROWID;
CREATE TABLE mentions (
    key INT, part INT, kinds INT, count INT, PRIMARY KEY (key, part)
) WITHOUT ROWID;
-- A node without a file lies here for as long as an edge names it. Its entry in `names` is ~key.
CREATE TABLE outside (key INTEGER PRIMARY KEY, name TEXT, node BLOB);
-- Each part's description of such a node, once two have differed.
CREATE TABLE rivals (key INT, part INT, node BLOB, PRIMARY KEY (key, part)) WITHOUT ROWID;
CREATE INDEX rivals_by_part ON rivals (part);
CREATE TABLE entry_points (
    row INTEGER PRIMARY KEY, kind TEXT, name TEXT, target TEXT, line INT, end_line INT
);
-- A part's halves of channels, and the parts that have some on each side of a place.
CREATE TABLE halves (part INTEGER PRIMARY KEY, is_test INT, content BLOB);
CREATE TABLE places (key INT, part INT, PRIMARY KEY (key, part)) WITHOUT ROWID;

-- The slices that should exist. A reference counts only while its target does.
CREATE TABLE slices (key INTEGER PRIMARY KEY, part INT, type TEXT, id TEXT, summary TEXT);
CREATE INDEX slices_by_part ON slices (part);
CREATE INDEX slices_by_type ON slices (type);
CREATE TABLE slice_references (
    part INT, source INT, target INT, PRIMARY KEY (part, source, target)
) WITHOUT ROWID;
CREATE INDEX slice_references_by_target ON slice_references (target);

-- A reading outlives the last workflow that made it, until its answer changes.
CREATE TABLE workflows (
    key INTEGER PRIMARY KEY, id TEXT, path TEXT, entry INT, content BLOB, readings BLOB
);
CREATE INDEX workflows_by_path ON workflows (path);
CREATE TABLE workflows_by_reading (key INTEGER PRIMARY KEY, numbers BLOB);
CREATE TABLE readings (
    path TEXT, id TEXT, aspect TEXT, digest INT, PRIMARY KEY (path, id, aspect)
) WITHOUT ROWID;

-- What the architecture needs of each file, and in one row what was made of that.
CREATE TABLE profiles (path TEXT PRIMARY KEY, content BLOB);
CREATE TABLE architecture (content BLOB);
CREATE TABLE quotes (path TEXT, id TEXT, text TEXT, PRIMARY KEY (path, id)) WITHOUT ROWID;

-- What lies in `.ste/state/`, and the source whose slices hold it ('' for any other page).
CREATE TABLE outputs (
    path TEXT PRIMARY KEY, source TEXT, digest TEXT, stamp INT
) WITHOUT ROWID;
CREATE INDEX outputs_by_source ON outputs (source);

CREATE TABLE runs (run INTEGER PRIMARY KEY, whole INT, content BLOB);
"""
