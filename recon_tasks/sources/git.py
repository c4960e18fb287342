"""Ask git. Internal. Content alone decides what is stale: git only adds to reports."""

import os
from typing import NamedTuple

from recon_tasks.paths import composed


class Head(NamedTuple):
    """Where a checkout stands. Both are None without git, and `branch` when detached."""

    commit: str | None = None
    branch: str | None = None


def run_git(root: str, *arguments: str, input: bytes = b"") -> bytes | None:
    """git's output, or None if it is missing or fails. It never writes git's index."""
    import subprocess

    try:
        done = subprocess.run(
            ["git", "-C", root, *arguments],
            input=input,
            capture_output=True,
            env=os.environ | {"GIT_OPTIONAL_LOCKS": "0"},
        )
    except OSError:
        return None
    return None if done.returncode else done.stdout


def _loose_head(root: str) -> Head | None:
    """The usual case, read without git, since every build asks."""
    try:
        with open(f"{root}/.git/HEAD", encoding="utf-8") as file:
            _, on_branch, branch = file.read().strip().partition("ref: refs/heads/")
        with open(f"{root}/.git/refs/heads/{branch}", encoding="utf-8") as file:
            commit = file.read().strip()
    except (OSError, ValueError):
        return None
    return Head(commit, branch) if on_branch and commit.isalnum() else None


def head(root: str) -> Head:
    if found := _loose_head(root):
        return found
    output = run_git(root, "rev-parse", "HEAD", "--abbrev-ref", "HEAD") or b""
    lines = output.decode(errors="replace").split()
    if len(lines) != 2:
        return Head()
    return Head(lines[0], None if lines[1] == "HEAD" else lines[1])


def untracked(root: str) -> set[str]:
    """The files that git does not track. The user's own ignore files hide none of them."""
    output = run_git(root, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore")
    return set(composed(os.fsdecode(output or b"")).split("\0")) - {""}
