"""The methods of `Project` that hand the graph to other tools and to the eye. Internal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recon_tasks.project.base import Base

if TYPE_CHECKING:
    from recon_tasks.query.export import Export


class Views(Base):
    def export(self) -> Export:
        """The whole graph."""
        from recon_tasks.query.export import export

        with self._graph() as graph:
            return export(graph)
