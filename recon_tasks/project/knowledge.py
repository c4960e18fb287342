"""The methods of `Project` that describe the project as a whole. Internal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recon_tasks.errors import UsageError
from recon_tasks.project.base import Base

if TYPE_CHECKING:
    from recon_tasks.knowledge.architecture import Architecture
    from recon_tasks.knowledge.workflows import Workflow


class Knowledge(Base):
    def workflows(
        self, target: str | None = None, *, depth: int | None = None, limit: int | None = None
    ) -> list[Workflow]:
        """What runs from each entry point, or from those that `target` names.

        `target` is a workflow's id or name, a route, a file or folder, or any function. `depth`
        and `limit` replace the limits on nested calls and on steps that the slices have.
        """
        from recon_tasks.query.workflows import find_workflows

        for name, value in (("depth", depth), ("limit", limit)):
            if value is not None and value < 1:
                raise UsageError(f"the {name} must be 1 or more, not {value}")
        with self._graph("workflows", "workflows") as graph:
            return find_workflows(graph, self.root, target, depth=depth, limit=limit)

    def overview(self) -> Architecture:
        """Packages, layers, cycles and entry points, and the languages that recon did not read."""
        from recon_tasks.config import load_settings
        from recon_tasks.knowledge.architecture import Unread, architecture_of
        from recon_tasks.sources.finder import find_sources
        from recon_tasks.stages.toolchain import toolchain

        with self._graph("architecture", "architecture") as graph:
            architecture = architecture_of(graph)
        unread = find_sources(self.root, load_settings(self.root), toolchain().claim).unread
        return architecture._replace(unread=tuple(Unread(*it) for it in sorted(unread.items())))
