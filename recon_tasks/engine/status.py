"""Is the graph current, and what does the record hold? Internal. Nothing here writes."""

from collections import Counter
from typing import NamedTuple

from recon_tasks.config import Layout
from recon_tasks.errors import NotBuilt
from recon_tasks.knowledge.conventions import outlined_files
from recon_tasks.model import Problem
from recon_tasks.paths import on_disk
from recon_tasks.sources import clones, git
from recon_tasks.store.graph.files import Files
from recon_tasks.store.record.manifest import Record, record_path
from recon_tasks.workspace.verdict import Mode, decide
from recon_tasks.workspace.workspace import open_workspace


class LastBuild(NamedTuple):
    """When the last whole build ran, and where the checkout stood."""

    time: str
    commit: str | None
    branch: str | None


class Skipped(NamedTuple):
    """A file that its language leaves out on purpose."""

    file: str
    reason: str


class Clone(NamedTuple):
    """A repository inside the project's folder, and where it stands."""

    folder: str
    commit: str | None
    branch: str | None


class Status(NamedTuple):
    """What a build would find. `mode` and `reason` are those that it would report."""

    current: bool
    mode: Mode
    reason: str
    added: tuple[str, ...]
    modified: tuple[str, ...]
    deleted: tuple[str, ...]
    renamed: tuple[tuple[str, str], ...]
    last_build: LastBuild | None
    head: git.Head
    sources: int
    untracked: tuple[str, ...]  # sources that git does not track, so other checkouts lack them
    skipped: tuple[Skipped, ...]
    unread: dict[str, int]  # files in each language that recon does not read
    problems: tuple[Problem, ...]  # as of the last build or question
    outlined: dict[str, int]  # files in each language that gives no calls
    clones: tuple[Clone, ...] = ()


class ManifestEntry(NamedTuple):
    """A source as it was extracted. The names are STE's."""

    path: str
    mtimeMs: float
    size: int
    hash: str | None  # SHA-256; None if the file could not be read


class Manifest(NamedTuple):
    """doit's record in STE's form."""

    version: int
    generatedAt: str | None  # None until a whole build has ended
    files: dict[str, ManifestEntry]


def status(layout: Layout) -> Status:
    with open_workspace(layout, write=False, outputs=True) as workspace:
        mode, reason, changes = decide(workspace)
        meta, tree = workspace.record.meta, workspace.sources.tree
        last_build = None
        if "time" in meta:
            last_build = LastBuild(meta["time"], meta["commit"] or None, meta["branch"] or None)
        untracked, inside = git.untracked(layout.root), []
        for folder in clones.of_tree(layout.root, tree):
            place = on_disk(layout.root, folder)
            inside.append(Clone(folder, *git.head(place)))
            untracked.update(f"{folder}/{path}" for path in git.untracked(place))
        return Status(
            mode == "none",
            mode,
            reason,
            *changes,
            last_build,
            git.head(layout.root),
            len(tree.sources),
            tuple(sorted(untracked & tree.sources.keys())),
            tuple(Skipped(*item) for item in Files(workspace.store).skipped().items()),
            tree.unread(),
            tuple(workspace.problems()),
            dict(sorted(Counter(outlined_files(tree.sources).values()).items())),
            tuple(inside),
        )


def manifest(layout: Layout) -> Manifest:
    record = Record(record_path(layout), "read")
    record.close()
    if record.condition != "sound":
        raise NotBuilt(f"{layout.root} has no record to read; run `recon build` first")
    files = {
        path: ManifestEntry(path, entry.mtime_ns / 1e6, entry.size, entry.sha256 or None)
        for path, entry in sorted(record.manifest.items())
    }
    return Manifest(1, record.meta.get("time"), files)
