"""Which lines differ between a commit and the work tree. Internal.

A source is compared by its content, as in a build, so no flag in git's index hides an edit.
"""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from tempfile import TemporaryDirectory
from typing import NamedTuple

from recon_tasks.errors import ReconError
from recon_tasks.paths import on_disk
from recon_tasks.sources.freshness import read_source
from recon_tasks.sources.git import ask, run_git
from recon_tasks.sources.revision import Blob, Revision, read

# Each option overrules a setting that would change the format, or the lines.
_DIFF = (
    "diff", "--no-index", "--unified=0", "--inter-hunk-context=0", "--text", "--no-renames",
    "--diff-algorithm=myers", "--indent-heuristic", "--no-ext-diff", "--no-textconv", "--no-color",
    "--no-prefix",
)  # fmt: skip
_HEADING = re.compile(rb"(?m)^(?:diff --git old/(\d+) |@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)")
_LARGEST = 1 << 30  # the build has applied the project's own limit


class Edit(NamedTuple):
    """How one file changed. Lines count from 1."""

    before: list[bytes]  # every line of the old file
    removed: list[int]  # in the old file
    added: list[int]  # in the new one


def edits_since(root: str, commit: str, sources: Collection[str]) -> dict[str, Edit | None]:
    """Each tracked file that differs, committed or not. Only `sources` that are text get lines."""
    revision, sources = Revision(root, commit, whole=False), set(sources)
    others = {path: blob for path, blob in revision.blobs.items() if path not in sources}
    edits: dict[str, Edit | None] = {}
    for prefix, repository in revision.repositories.items():
        for path in _changed_others(repository, prefix, others):
            if path not in sources or path not in revision.blobs:
                edits[path] = None
    contents = {}
    for path in sorted(sources & revision.blobs.keys()):
        content = read_source(on_disk(root, path), _LARGEST).content
        if not _is_content_of(revision.blobs[path], content):
            contents[path] = content
    blobs = revision.fetched({path: revision.blobs[path] for path in contents})
    pairs = {}
    for (path, new), old in zip(contents.items(), read(blobs.values()), strict=True):
        if b"\0" in old or b"\0" in new:  # UTF-16
            edits[path] = None
        elif (before := old.splitlines()) != (after := new.splitlines()):
            pairs[path] = before, after
    return edits | dict(zip(pairs, _compared(list(pairs.values())), strict=True))


def _is_content_of(blob: Blob, content: bytes) -> bool:
    kind = hashlib.sha1 if len(blob.id) == 40 else hashlib.sha256
    whole = b"blob %d\0%b" % (len(content), content)
    return kind(whole, usedforsecurity=False).hexdigest() == blob.id


def _changed_others(
    repository: tuple[str, str], prefix: str, blobs: Mapping[str, Blob]
) -> Iterator[str]:
    """Files that are no sources may be huge, so only those that git doubts or skips are read."""
    folder, commit = repository
    options = "-z", "--raw", "--no-renames", "--relative", "--ignore-submodules=all"
    fields = ask(folder, "diff-index", *options, commit, "--")
    if fields is None:
        raise ReconError(f"git can't compare {folder} with {commit}; try `git diff {commit}`")
    states = dict(zip(fields[1::2], fields[::2], strict=True))
    yield from (prefix + path for path, state in states.items() if state.endswith("A"))
    skipped = (row[2:] for row in ask(folder, "ls-files", "-z", "-v") or () if row[0] != "H")
    doubted = sorted(path for path in {*states, *skipped} if prefix + path in blobs)
    present = [path for path in doubted if os.path.isfile(on_disk(folder, path))]
    lines = b"".join(_quoted(on_disk(folder, path)) + b"\n" for path in present)
    # git applies the filters that a commit would, such as those for line ends.
    ids = lines and run_git(folder, "hash-object", "--stdin-paths", input=lines)
    now = dict(zip(present, (ids or b"").decode().split(), strict=False))
    yield from (prefix + path for path in doubted if now.get(path) != blobs[prefix + path].id)


def _quoted(path: str) -> bytes:
    return b'"%b"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))


def _compared(pairs: Sequence[tuple[list[bytes], list[bytes]]]) -> list[Edit]:
    """git aligns the lines: it is fast on any input, and ends a hunk where a reader would."""
    if not pairs:
        return []
    with TemporaryDirectory(prefix="recon-") as folder:
        for side, name in enumerate(("old", "new")):
            os.mkdir(f"{folder}/{name}")
            for number, pair in enumerate(pairs):
                with open(f"{folder}/{name}/{number}", "wb") as file:
                    file.writelines(line + b"\n" for line in pair[side])
        patch = run_git(folder, *_DIFF, "old", "new", codes=(1,))
    if not patch:
        raise ReconError("git can't compare two files; try `git diff --no-index` on any two")
    edits = [Edit(before, [], []) for before, _ in pairs]
    edit = edits[0]
    for file_number, old, removed, new, added in _HEADING.findall(patch):
        if file_number:
            edit = edits[int(file_number)]
        else:
            edit.removed.extend(range(int(old), int(old) + int(removed or 1)))
            edit.added.extend(range(int(new), int(new) + int(added or 1)))
    return edits
