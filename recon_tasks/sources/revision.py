"""The sources of a git revision, read from git's objects. Internal.

The work tree and git's index are neither read nor written.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from recon_tasks.config import Settings
from recon_tasks.errors import ReconError, UsageError
from recon_tasks.paths import composed
from recon_tasks.sources.finder import SourceTree
from recon_tasks.sources.git import run_git

_BATCH_BYTES = 16_000_000


class Blob(NamedTuple):
    repository: str  # the folder of the repository or submodule that holds it
    id: str
    size: int


class _Entry(NamedTuple):
    """A file or folder of a tree, as the finder expects one."""

    blob: Blob | None

    def is_dir(self, *, follow_symlinks: bool) -> bool:
        return self.blob is None

    def is_file(self, *, follow_symlinks: bool) -> bool:
        return self.blob is not None

    def stat(self, *, follow_symlinks: bool) -> os.stat_result:
        return os.stat_result((0,) * 10)


def resolve(root: str, revision: str) -> str:
    """The commit that `revision` names. `A...B` names the point where B left A."""
    if run_git(root, "rev-parse", "--git-dir") is None:
        raise UsageError(f"the revision {revision} needs git, and a repository at {root}")
    output = None
    if not revision.startswith(("-", "^")) and "\0" not in revision:
        first, dots, second = revision.partition("...")
        if dots:
            output = run_git(root, "merge-base", "--", first or "HEAD", second or "HEAD")
        elif found := run_git(root, "rev-parse", "--verify", "--quiet", revision):
            output = run_git(root, "rev-parse", "--verify", f"{found.decode().strip()}^{{commit}}")
    if not output:
        raise UsageError(
            f"unknown revision {revision}; name a commit, branch or tag,"
            " and fetch it first if this clone is shallow"
        )
    return output.decode().strip()


class Revision:
    def __init__(self, root: str, commit: str) -> None:
        self._blobs: dict[str, Blob] = {}
        self.unavailable: list[str] = []
        """The folders of submodules whose commit this clone lacks, each ending in `/`."""
        self._list(root, commit, "")

    def _list(self, repository: str, commit: str, prefix: str) -> None:
        output = run_git(repository, "ls-tree", "-r", "-l", "-z", commit)
        if output is None and not prefix:
            raise ReconError(f"git can't list the commit {commit}; try `git fsck`")
        if output is None:
            self.unavailable.append(prefix)
        for line in os.fsdecode(output or b"").split("\0")[:-1]:
            fields, _, path = line.partition("\t")
            mode, kind, id, size = fields.split()
            if kind == "commit":
                self._list(f"{repository}/{path}", id, f"{prefix}{path}/")
            elif mode != "120000":  # links are no sources
                blob = Blob(repository, id, int(size) if size != "BAD" else 0)
                self._blobs[composed(prefix + path)] = blob

    def sources(self, settings: Settings, claims: Callable[[str], object]) -> dict[str, Blob]:
        """What the finder would list in a checkout of this revision."""
        folders: dict[str, dict[str, _Entry]] = {"": {}}
        for path, blob in self._blobs.items():
            entry, known = _Entry(blob), False
            while not known:
                path, slash, name = path.rpartition("/")
                known = path + slash in folders
                folders.setdefault(path + slash, {})[name] = entry
                entry = _Entry(None)

        def lines(entry: _Entry) -> list[str]:
            content = b"".join(read([entry.blob] if entry.blob else []))
            return content.decode("utf-8-sig", "surrogateescape").splitlines()

        tree = SourceTree(folders.__getitem__, lines, settings, claims)
        return {path: self._blobs[path] for path in sorted(tree.sources)}


def read(blobs: Iterable[Blob]) -> Iterator[bytes]:
    """The content of each blob, in order."""
    batch: list[Blob] = []
    size = 0
    for blob in blobs:
        if batch and (size > _BATCH_BYTES or blob.repository != batch[0].repository):
            yield from _read_batch(batch)
            batch, size = [], 0
        batch.append(blob)
        size += blob.size
    if batch:
        yield from _read_batch(batch)


def _read_batch(blobs: list[Blob]) -> Iterator[bytes]:
    ids = "".join(f"{blob.id}\n" for blob in blobs).encode()
    output = run_git(blobs[0].repository, "cat-file", "--batch", "--buffer", input=ids) or b""
    position = 0
    for blob in blobs:
        start = output.find(b"\n", position) + 1
        size = output[position:start].rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise ReconError(f"git can't read the object {blob.id}; fetch it, or try `git fsck`")
        position = start + int(size) + 1
        yield output[start : position - 1]
