"""The repositories of a folder that holds clones, and one revision of them all. Internal.

Where there are clones, a commit is written `users@1a2b…,orders@3c4d…`, with `.` for the root.
"""

import os
import re
from collections.abc import Iterable, Mapping

from recon_tasks.config import load_settings
from recon_tasks.paths import on_disk
from recon_tasks.sources.checkout import is_tracked
from recon_tasks.sources.worktree import WorkTree

ROOT = "."

_COMMIT = re.compile(r"(?s)(.+?)@([0-9a-f]{64}|[0-9a-f]{40})(?:,|\Z)")


def find(root: str) -> list[str]:
    """The sorted folders of the clones, as far as the project's own rules leave them in."""
    return of_tree(root, WorkTree(root, load_settings(root), lambda name, start=b"": None))


def of_tree(root: str, tree: WorkTree) -> list[str]:
    """One that the repository around it tracks is a submodule, and comes with that."""
    places = {folder: os.path.split(on_disk(root, folder)) for folder in tree.repositories()}
    return [folder for folder, place in places.items() if not is_tracked(*place)]


def joined(commits: Mapping[str, str]) -> str:
    return ",".join(f"{folder}@{commit}" for folder, commit in commits.items())


def split(commit: str) -> dict[str, str]:
    """The commit of each folder."""
    return dict(_COMMIT.findall(commit)) or {ROOT: commit}


def shortened(commit: str) -> str:
    commits = {folder: it[:12] for folder, it in split(commit).items()}
    return commits[ROOT] if list(commits) == [ROOT] else joined(commits)


def revisions(text: str, folders: Iterable[str]) -> dict[str, str]:
    """What `users@v2,orders@main` asks of each folder that it names. Empty for any other text."""
    names = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
    before, *pieces = re.split(rf"(?:^|,)({names})@(?!\{{)", text)
    return {} if before else dict(zip(pieces[::2], pieces[1::2], strict=True))
