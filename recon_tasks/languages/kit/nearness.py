"""Which of several files is meant, where only their places can tell. Internal."""

from collections.abc import Sequence
from posixpath import commonpath, dirname


def nearest(asking: str, paths: Sequence[str]) -> list[str]:
    """Those of the paths that share the most folders with the file that asks."""
    shared = [len(commonpath((dirname(asking), it))) for it in paths]
    most = max(shared, default=0)
    return [it for it, length in zip(paths, shared, strict=True) if length == most]
