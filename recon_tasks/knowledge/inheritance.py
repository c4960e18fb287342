"""Which classes get a member from another. Internal."""

from collections.abc import Iterator

from recon_tasks.store.graph.view import Graph

MAX_LEVELS = 100
"""How far up a hierarchy a question looks, so that a long chain does not cost its square."""


def above(graph: Graph, id: str, kind: str, seen: set[str]) -> Iterator[str]:
    """What `id` inherits or overrides, nearest first, except those in `seen`, which grows."""
    level = [id]
    for _ in range(MAX_LEVELS):
        edges = [edge for each in level for edge in graph.edges_from(each, kind)]
        level = [it for it in dict.fromkeys(edge.target for edge in edges) if it not in seen]
        if not level:
            return
        seen.update(level)
        yield from level


def heirs(graph: Graph, owner: str, name: str) -> list[str]:
    """A class, and the subclasses that get its member `name` rather than define their own."""
    found, seen = [owner], {owner}
    for id in found:
        for edge in graph.edges_to(id, "inherits"):
            if edge.source not in seen:
                seen.add(edge.source)
                if graph.node(f"{edge.source}.{name}") is None:
                    found.append(edge.source)
    return found
