"""The other work trees of a repository. Internal."""

import os

from recon_tasks.sources.git import ask, top_of


def has_other_worktrees(root: str) -> bool:
    """Whether `root` lies in one of several work trees of a repository. It starts no process."""
    folder = root
    while not os.path.lexists(git := os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return False
    try:
        if os.path.isfile(git):  # a linked work tree, or a submodule
            with open(git, "rb") as file:
                named = os.fsdecode(file.readline(4096).removeprefix(b"gitdir:").strip())
            git = os.path.join(folder, named)
        is_linked = os.path.isfile(os.path.join(git, "commondir"))
        return is_linked or bool(os.listdir(os.path.join(git, "worktrees")))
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
