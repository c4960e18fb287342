"""Where a checkout differs from its commit by git's own settings, and its siblings. Internal.

Every build asks, and few checkouts have such a setting. So git runs only after a look at its files
has shown that one may be set.
"""

import os
from contextlib import suppress

from recon_tasks.paths import ON_WINDOWS, on_disk, stamp
from recon_tasks.sources.git import ask, top_of

LINK = "120000"
"""The mode that git gives a symbolic link."""


class PlainLinks:
    """The links below a folder that `core.symlinks = false` has made plain files."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.paths: set[str] = set()
        own = _git_folder(folder)
        self._index = f"{own}/index" if own and _has_no_symlinks(folder, own) else None
        self._stamp: int | None = None
        self.refresh()

    def refresh(self) -> set[str]:
        """Look again if git's index has changed, and give the paths that came or went."""
        before = self.paths
        with suppress(OSError):
            if self._index and (now := stamp(os.stat(self._index))) != self._stamp:
                rows = ask(self._folder, "ls-files", "-z", "--stage") or ()
                self.paths = {row.partition("\t")[2] for row in rows if row.startswith(LINK)}
                self._stamp = now
        return before ^ self.paths


def absent(root: str) -> set[str]:
    """The files that a sparse checkout leaves out."""
    own = _git_folder(root)
    if not (own and os.path.exists(f"{own}/info/sparse-checkout")):
        return set()
    skipped = (row[2:] for row in ask(root, "ls-files", "-z", "-t") or () if row[0] == "S")
    return {path for path in skipped if not os.path.lexists(on_disk(root, path))}


def is_tracked(root: str, path: str) -> bool:
    return bool(ask(root, "ls-files", "-z", "--", path))


def has_other_worktrees(root: str) -> bool:
    """Whether `root` lies in one of several work trees of a repository. It starts no process."""
    if (own := _git_folder(root)) is None:
        return False
    try:
        return os.path.isfile(f"{own}/commondir") or bool(os.listdir(f"{own}/worktrees"))
    except (OSError, ValueError):
        return False


def siblings(root: str) -> list[str]:
    """The folder that `root` is, in each other work tree of its repository."""
    if not has_other_worktrees(root) or (top := top_of(root)) is None:
        return []
    rows = ask(root, "worktree", "list", "--porcelain", "-z") or ()
    tops = [row.removeprefix("worktree ") for row in rows if row.startswith("worktree ")]
    folders = (os.path.realpath(os.path.join(it, os.path.relpath(root, top))) for it in tops)
    return [folder for folder in folders if folder != root]


def _git_folder(folder: str) -> str | None:
    """Where git keeps this work tree's index. A worktree or submodule has a file that names it."""
    if (top := top_of(folder)) is None:
        return None
    return os.path.join(top, _text(f"{top}/.git").removeprefix("gitdir: ") or ".git")


def _has_no_symlinks(folder: str, own: str) -> bool:
    home = os.path.expanduser("~")
    files = (
        os.path.join(own, _text(f"{own}/commondir"), "config"),
        f"{own}/config.worktree",
        os.environ.get("GIT_CONFIG_GLOBAL", f"{home}/.gitconfig"),
        f"{os.environ.get('XDG_CONFIG_HOME') or f'{home}/.config'}/git/config",
        os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig"),
    )
    may_be_set = ON_WINDOWS or any("symlinks" in _text(file).lower() for file in files)
    return may_be_set and ask(folder, "config", "-z", "--bool", "core.symlinks") == ["false"]


def _text(path: str) -> str:
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return os.fsdecode(file.read()).strip()
    return ""
