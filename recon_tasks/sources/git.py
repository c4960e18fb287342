"""Ask git. Internal. Content alone decides what is stale."""

import os
from collections.abc import Container
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.paths import composed

# What a hook inherits about its own repository, from `git rev-parse --local-env-vars`.
_OF_ONE_REPOSITORY = (
    "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE", "GIT_PREFIX",
)  # fmt: skip


class Refused(UsageError):
    """git does not trust a repository, since another user owns it."""


class Head(NamedTuple):
    """Where a checkout stands. Both are None without git, and `branch` when detached."""

    commit: str | None = None
    branch: str | None = None


def run_git(
    folder: str, *arguments: str, input: bytes = b"", codes: Container[int] = (0,)
) -> bytes | None:
    """git's output, or None if it is missing or exits otherwise. It never writes git's index."""
    import subprocess

    try:
        done = subprocess.run(
            ["git", "-C", folder, *arguments],
            input=input,
            capture_output=True,
            env=_environment(folder),
        )
    except OSError:
        return None
    if done.returncode in codes:
        return done.stdout
    if b"safe.directory" in done.stderr:  # no translation changes the setting's name
        from shlex import quote

        top = top_of(folder) or folder
        raise Refused(
            f"git refuses the repository at {top}, since another user owns it; if you trust it,"
            f" run `git config --global --add safe.directory {quote(top.replace(os.sep, '/'))}`"
        )
    return None


def _environment(folder: str) -> dict[str, str]:
    """git finds the repository from `folder`, unless the user has named one for that work tree."""
    kept = {name: it for name, it in os.environ.items() if name not in _OF_ONE_REPOSITORY}
    kept.pop("GIT_DIFF_OPTS", None)  # it would win over a command's own options
    if os.environ.get("GIT_DIR") and (tree := os.environ.get("GIT_WORK_TREE")):
        tree = os.path.realpath(tree)
        inside = os.path.join(tree, "")
        is_nested = (top_of(folder) or "").startswith(inside)
        if os.path.join(folder, "").startswith(inside) and not is_nested:
            kept |= {"GIT_DIR": os.path.abspath(os.environ["GIT_DIR"]), "GIT_WORK_TREE": tree}
    return kept | {"GIT_OPTIONAL_LOCKS": "0"}


def top_of(folder: str) -> str | None:
    """The nearest folder upward that holds `.git`."""
    folder = os.path.normpath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def ask(folder: str, *arguments: str, codes: Container[int] = (0,)) -> list[str] | None:
    """The fields of a command with `-z`, for a build, which goes on even if git refuses."""
    try:
        output = run_git(folder, *arguments, codes=codes)
    except Refused:
        return None
    return None if output is None else composed(os.fsdecode(output)).split("\0")[:-1]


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
    try:
        output = run_git(root, "rev-parse", "HEAD", "--abbrev-ref", "HEAD") or b""
    except Refused:
        return Head()
    lines = output.decode(errors="replace").split()
    if len(lines) != 2:
        return Head()
    return Head(lines[0], None if lines[1] == "HEAD" else lines[1])


def untracked(root: str) -> set[str]:
    """The files that git does not track. The user's own ignore files hide none of them."""
    return set(ask(root, "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore") or ())


def would_commit(root: str, path: str) -> bool:
    """Whether git tracks a file, or `git add` would take it."""
    return ask(root, "check-ignore", "--quiet", "--", path, codes=(1,)) is not None
