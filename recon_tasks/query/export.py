"""The whole graph as data. Internal."""

from dataclasses import dataclass
from typing import Any

from recon_tasks.model import FORMAT, Edge, Node, Unresolved
from recon_tasks.store.graph import Graph


@dataclass(frozen=True)
class Export:
    """Nodes sorted by id, and edges by source, target and kind."""

    format: int
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    unresolved: tuple[Unresolved, ...]


def export(graph: Graph) -> Export:
    nodes = graph.nodes()
    contains = [
        Edge(node.parent, node.id, "contains", (node.line,) if node.line else ())
        for node in nodes
        if node.parent
    ]
    edges = sorted([*graph.edges(), *contains])
    return Export(FORMAT, tuple(nodes), tuple(edges), tuple(graph.unresolved()))


def plain(value: Any) -> Any:
    """Any answer as the lists and dicts that `--json` prints. A node's details join its keys."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Node):
        fields = value._asdict() | {"tags": list(value.tags)}
        del fields["details"]
        return {**fields, **(value.details or {})}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "__dataclass_fields__"):
        value = {name: getattr(value, name) for name in value.__dataclass_fields__}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value]
