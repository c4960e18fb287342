"""The lines in which a slice names other slices. Internal."""

from recon_tasks.slices.names import DOMAINS
from recon_tasks.slices.scalars import flow
from recon_tasks.slices.writer import items
from recon_tasks.store.outputs.slices import Slices

_REMEMBERED = 20_000


class References:
    """Many slices name the same one, so its line is kept. The store must not change meanwhile."""

    def __init__(self, slices: Slices) -> None:
        self._slices = slices
        self._lines: dict[int, tuple[str, str] | None] = {}  # each after what it sorts by

    def listed(self, keys: set[int]) -> str:
        """What follows the colon. A slice that does not exist is left out."""
        if len(self._lines) > _REMEMBERED:
            self._lines = {}
        lines = self._lines
        if unknown := keys.difference(lines):
            lines.update(dict.fromkeys(unknown))
            for key, type, id in self._slices.with_keys(unknown):
                domain = DOMAINS[type]
                line = f"{{domain: {domain}, type: {type}, id: {flow(id)}}}"
                lines[key] = f"{domain} {type} {id}", line
        return items([line for _, line in sorted(filter(None, map(lines.get, keys)))], "  ")
