"""Which classes get a member from another. Internal."""

from recon_tasks.store.graph.view import Graph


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
