"""Which lines differ between a commit and the work tree. Internal."""

import os
from typing import NamedTuple

from recon_tasks.errors import ReconError
from recon_tasks.sources.git import run_git

# Plumbing, so that no setting of the user's changes the format. With this much context, a patch
# holds the whole of the old file.
_DIFF = (
    "diff-index", "--patch", "--unified=100000000", "--no-renames", "--relative",
    "--submodule=diff", "--no-ext-diff", "--no-textconv", "--no-color",
)  # fmt: skip


class Edit(NamedTuple):
    """How one file changed. Lines count from 1."""

    before: list[bytes]  # every line of the old file
    removed: list[int]  # in the old file
    added: list[int]  # in the new one


def edits_since(root: str, commit: str) -> dict[str, Edit | None]:
    """Each tracked file that differs, committed or not. None where git gives no lines for it."""
    patch = run_git(root, *_DIFF, commit, "--")
    if patch is None:
        raise ReconError(f"git can't compare the work tree with {commit}; try `git diff {commit}`")
    edits: dict[str, Edit | None] = {}
    for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        head, _, body = section.partition(b"\n@@ ")
        path = _path(head.partition(b"\n")[0])
        if b"\nBinary files " in head or b"\ndeleted file " in head:
            edits[path] = None
        elif body:
            edits[path] = _edit(body.split(b"\n")[1:])
    return edits


def _path(names: bytes) -> str:
    """The path in `a/PATH b/PATH`, which git quotes as C does if it must."""
    name = names[: len(names) // 2]
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(name[2:])


def _edit(lines: list[bytes]) -> Edit:
    edit, after = Edit([], [], []), 0
    for line in lines:
        sign = line[:1] or b" "
        if sign in b" -":
            edit.before.append(line[1:].removesuffix(b"\r"))
        if sign in b" +":
            after += 1
        if sign == b"-":
            edit.removed.append(len(edit.before))
        elif sign == b"+":
            edit.added.append(after)
    return edit
