"""The sources of a git revision, read from git's objects. Internal.

The work tree and git's index are neither read nor written.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from recon_tasks.config import Settings
from recon_tasks.errors import ReconError, UsageError
from recon_tasks.paths import START_BYTES, composed, on_disk
from recon_tasks.sources import clones
from recon_tasks.sources.checkout import LINK, absent
from recon_tasks.sources.finder import Claims, SourceTree
from recon_tasks.sources.git import ask, run_git

_BATCH_BYTES = 16_000_000
# As git itself fetches what a partial clone lacks.
_FETCH = (
    "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-write-fetch-head",
    "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--",
)  # fmt: skip


class Blob(NamedTuple):
    repository: str  # the folder of the repository or submodule that holds it
    id: str
    size: int = 0  # known once it is `fetched`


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
    """The commit that `revision` names; where there are clones, that of each, as one text.

    A repository that lacks the revision stands at its HEAD, as long as another has it.
    """
    if not (folders := clones.find(root)):
        return resolve_in(root, revision)
    named = clones.revisions(revision, [clones.ROOT, *folders])
    if run_git(root, "rev-parse", "--git-dir") is not None:
        folders.insert(0, clones.ROOT)
    places = {it: root if it == clones.ROOT else on_disk(root, it) for it in folders}
    if named:
        found = {it: resolve_in(places.get(it, root), asked) for it, asked in named.items()}
    else:
        found = {it: commit for it in folders if (commit := _commit(places[it], revision))}
    if not found:
        raise UsageError(
            f"none of the repositories in {root} has the revision {revision};"
            " name a commit, branch or tag of at least one"
        )
    commits = {it: found.get(it) or _commit(places[it], "HEAD") for it in folders}
    return clones.joined({folder: commit for folder, commit in commits.items() if commit})


def resolve_in(repository: str, revision: str) -> str:
    """The commit that `revision` names in one repository."""
    if run_git(repository, "rev-parse", "--git-dir") is None:
        raise UsageError(f"the revision {revision} needs git, and a repository at {repository}")
    if not (commit := _commit(repository, revision)):
        raise UsageError(
            f"unknown revision {revision}; name a commit, branch or tag,"
            " and fetch it first if this clone is shallow"
        )
    return commit


def _commit(folder: str, revision: str) -> str:
    """Empty if there is none. `A...B` names the point where B left A."""
    output = None
    if not revision.startswith(("-", "^")) and "\0" not in revision:
        first, dots, second = revision.partition("...")
        if dots:
            output = run_git(folder, "merge-base", "--", first or "HEAD", second or "HEAD")
        elif found := run_git(folder, "rev-parse", "--verify", "--quiet", revision):
            output = run_git(
                folder, "rev-parse", "--verify", f"{found.decode().strip()}^{{commit}}"
            )
    return (output or b"").decode().strip()


class Revision:
    """Making one reads trees alone: in a blobless clone, even a blob's size costs a fetch."""

    def __init__(self, root: str, commit: str, *, whole: bool = True) -> None:
        """`commit` is from `resolve`. Unless `whole`, it lacks what a sparse checkout does."""
        self._without: set[str] = set()
        self._clones: list[str] = []  # the start of each one's paths
        self.blobs: dict[str, Blob] = {}
        self.repositories: dict[str, tuple[str, str]] = {}
        """The folder and commit of each repository, by the start of its paths."""
        self.unavailable: list[str] = []
        """The folders of submodules whose commit this clone lacks, each ending in `/`."""
        for folder, own in clones.split(commit).items():
            place, prefix = (
                (root, "") if folder == clones.ROOT else (on_disk(root, folder), f"{folder}/")
            )
            self._without.update(() if whole else (prefix + path for path in absent(place)))
            self._clones += [prefix] * bool(prefix)
            self._list(place, own, prefix)

    def _list(self, repository: str, commit: str, prefix: str) -> None:
        # In the folder of a submodule that is not checked out, git would find the outer one.
        is_there = not prefix or os.path.exists(f"{repository}/.git")
        output = run_git(repository, "ls-tree", "-r", "-z", commit) if is_there else None
        if output is None and not prefix:
            raise ReconError(f"git can't list the commit {commit}; try `git fsck`")
        if output is None:
            self.unavailable.append(prefix)
            return
        self.repositories[prefix] = repository, commit
        for line in os.fsdecode(output).split("\0")[:-1]:
            fields, _, path = line.partition("\t")
            mode, kind, id = fields.split()
            if kind == "commit":
                self._list(f"{repository}/{path}", id, f"{prefix}{path}/")
            elif mode != LINK and (whole := composed(prefix + path)) not in self._without:
                self.blobs[whole] = Blob(repository, id)

    def fetched(self, blobs: Mapping[str, Blob]) -> dict[str, Blob]:
        """The same with their sizes. A partial clone gets those that it lacks in one request."""
        sizes: dict[str, int] = {}
        for folder, commit in self.repositories.values():
            if ids := {blob.id for blob in blobs.values() if blob.repository == folder}:
                _fetch(folder, commit, ids)
                output = run_git(folder, "cat-file", "--batch-check", "--buffer", input=_lines(ids))
                rows = map(str.split, (output or b"").decode().splitlines())
                sizes |= {row[0]: int(row[-1]) for row in rows if row[-1].isdigit()}
        return {path: blob._replace(size=sizes.get(blob.id, 0)) for path, blob in blobs.items()}

    def sources(self, settings: Settings, claims: Claims) -> dict[str, Blob]:
        """What the finder would list in a checkout of this revision."""
        folders: dict[str, dict[str, _Entry]] = {"": {}}
        for path, blob in self.blobs.items():
            entry, known = _Entry(blob), False
            while not known:
                path, slash, name = path.rpartition("/")
                known = path + slash in folders
                folders.setdefault(path + slash, {})[name] = entry
                entry = _Entry(None)
        for prefix in folders.keys() & self._clones:
            folders[prefix][".git"] = _Entry(None)

        def lines(entry: _Entry) -> list[str]:
            content = b"".join(read([entry.blob] if entry.blob else []))
            return content.decode("utf-8-sig", "surrogateescape").splitlines()

        # Git is asked once for all the files that only their first line can show to be sources.
        unsure: list[Blob | None] = []
        scan = folders.__getitem__

        def put_off(entry: _Entry) -> bytes:
            unsure.append(entry.blob)
            return b""

        tree = SourceTree(scan, lines, put_off, settings, claims)
        if unsure:
            blobs = self.fetched({blob.id: blob for blob in unsure if blob})
            starts = dict(
                zip(blobs, (it[:START_BYTES] for it in read(blobs.values())), strict=True)
            )

            def start(entry: _Entry) -> bytes:
                return starts[entry.blob.id] if entry.blob else b""

            tree = SourceTree(scan, lines, start, settings, claims)
        return self.fetched({path: self.blobs[path] for path in sorted(tree.sources)})


def _fetch(folder: str, commit: str, ids: set[str]) -> None:
    """If this fails, git still fetches each blob as it is read, or says that it can't."""
    settings = ask(folder, "config", "-z", "--bool", "--get-regexp", r"^remote\..*\.promisor$")
    ending = ".promisor\ntrue"
    if remotes := [
        it[len("remote.") : -len(ending)] for it in settings or () if it.endswith(ending)
    ]:
        listed = run_git(folder, "rev-list", "--objects", "--missing=print", f"{commit}^{{tree}}")
        rows = os.fsdecode(listed or b"").split("\n")
        if missing := ids.intersection(row[1:] for row in rows if row.startswith("?")):
            run_git(folder, *_FETCH, remotes[0], input=_lines(missing))


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{id}\n" for id in ids).encode()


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
    ids = _lines(blob.id for blob in blobs)
    output = run_git(blobs[0].repository, "cat-file", "--batch", "--buffer", input=ids) or b""
    position = 0
    for blob in blobs:
        start = output.find(b"\n", position) + 1
        size = output[position:start].rpartition(b" ")[2].strip()
        if not size.isdigit():
            raise ReconError(f"git can't read the object {blob.id}; fetch it, or try `git fsck`")
        position = start + int(size) + 1
        yield output[start : position - 1]
