"""The method of `Project` that compares revisions. Internal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recon_tasks.project.base import Base

if TYPE_CHECKING:
    from recon_tasks.query.diff.results import Diff


class Comparing(Base):
    def diff(self, old: str = "HEAD", new: str | None = None) -> Diff:
        """What changed in the graph from the revision `old` to `new`, or to the work tree.

        `old` may also be a range: `A..B`, or `A...B` to start from where B left A.
        """
        from recon_tasks.query.diff.compare import compare
        from recon_tasks.sources.revision import resolve

        first, dots, second = old.partition("..." if "..." in old else "..")
        if dots and new is None:
            old, new = old if dots == "..." else first or "HEAD", second or None
        commits = resolve(self.root, old), None if new is None else resolve(self.root, new)
        with (
            self._graph_at(commits[0]) as before,
            self._graph_at(commits[1]) if commits[1] else self._graph() as after,
        ):
            return compare(before, after, commits)
