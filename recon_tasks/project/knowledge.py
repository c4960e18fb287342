"""The methods of `Project` that describe the project as a whole. Internal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recon_tasks.project.arguments import bound
from recon_tasks.project.base import Base

if TYPE_CHECKING:
    from recon_tasks.knowledge.architecture import Architecture
    from recon_tasks.query.workflows import Workflows


class Knowledge(Base):
    def workflows(
        self, target: str | None = None, *, depth: int | None = None, limit: int | None = None
    ) -> Workflows:
        """What runs from each entry point, or from those that `target` names.

        `target` is a workflow's id or name, a route, a file or folder, or any function. `depth`
        and `limit` replace the limits on nested calls and on steps that the slices have; 0
        means none.
        """
        from recon_tasks.query.workflows import find_workflows

        bound("depth", depth or 0)
        bound("limit", limit or 0)
        with self._graph("workflows", "workflows") as graph:
            return find_workflows(graph, self.root, target, depth=depth, limit=limit)

    def overview(self) -> Architecture:
        """Packages, layers, cycles and entry points, and the languages that recon did not read."""
        from recon_tasks.config import load_settings
        from recon_tasks.knowledge.architecture import architecture_of
        from recon_tasks.sources.finder import find_sources
        from recon_tasks.stages.toolchain import toolchain

        with self._graph("architecture", "architecture") as graph:
            architecture = architecture_of(graph)
        unread = find_sources(self.root, load_settings(self.root), toolchain().claim).unread
        return architecture._replace(unread=dict(sorted(unread.items())))
