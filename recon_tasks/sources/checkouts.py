"""Whether a repository is checked out more than once. Internal. It starts no process."""

import os


def has_other_worktrees(root: str) -> bool:
    """Whether `root` lies in one of several work trees of a git repository."""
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
