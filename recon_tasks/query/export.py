"""The graph as data, whole or around a target. Internal."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from recon_tasks.knowledge.joins import GraphJoins
from recon_tasks.model import EDGE_KINDS, FORMAT, Edge, Node, Unresolved
from recon_tasks.store.graph.view import Graph

_SCALARS = str, int, float, type(None)


class Export(NamedTuple):
    """Nodes sorted by id, and edges by source, target and kind."""

    format: int
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    unresolved: tuple[Unresolved, ...]


def export(graph: Graph, kinds: Collection[str] = EDGE_KINDS) -> Export:
    """Every node, with the edges of `kinds`."""
    joined = list(GraphJoins(graph).edges(graph.halves.unordered())) if "calls" in kinds else []
    return _sorted(graph.nodes(), _merged(graph.edges(), joined), graph.unresolved(), kinds)


def export_around(
    graph: Graph, centre: Sequence[str], depth: int | None, kinds: Collection[str]
) -> Export:
    """The nodes within `depth` edges of `centre`, and the edges among them.

    A walk keeps its direction: turning round at a much used callee would bring in all its callers.
    """
    ids, joins = set(centre), GraphJoins(graph)

    def edges_from(id: str) -> list[Edge]:
        return _merged(graph.edges_from(id), list(joins.edges(graph.halves.of(id))))

    def edges_to(id: str) -> list[Edge]:
        callers = (use.call.source for it in joins.to(id) for use in it.uses)
        return [*graph.edges_to(id), *(Edge(it, id, "calls", ()) for it in callers)]

    for edges_of, far_end in ((edges_from, "target"), (edges_to, "source")):
        seen, level, distance = set(centre), set(centre), 0
        while level and distance != depth:
            edges = (edge for id in level for edge in edges_of(id) if edge.kind in kinds)
            level = {getattr(edge, far_end) for edge in edges} - seen
            seen |= level
            distance += 1
        ids |= seen
    return _sorted(
        [node for id in sorted(ids) if (node := graph.node(id))],
        [edge for id in ids for edge in edges_from(id) if edge.target in ids],
        sorted(item for id in ids for item in graph.unresolved_from(id)),
        kinds,
    )


def _merged(stored: list[Edge], joined: list[Edge]) -> list[Edge]:
    """One edge for each pair. A stored call stays as it is."""
    taken = {edge[:3] for edge in stored} if joined else set()
    repeats: dict[tuple[str, str, str], list[Edge]] = {}
    for edge in joined:
        if edge[:3] not in taken:
            repeats.setdefault(edge[:3], []).append(edge)
    return stored + [
        Edge(
            *ends,
            tuple(sorted({line for edge in same for line in edge.lines})),
            tuple(sorted({tag for edge in same for tag in edge.tags})),
        )
        for ends, same in repeats.items()
    ]


def _sorted(
    nodes: list[Node], edges: list[Edge], unresolved: list[Unresolved], kinds: Collection[str]
) -> Export:
    ids = {node.id for node in nodes}
    contains = [
        Edge(node.parent, node.id, "contains", (node.line,) if node.line else ())
        for node in nodes
        if node.parent and node.parent in ids
    ]
    return Export(
        FORMAT,
        tuple(nodes),
        tuple(sorted(edge for edge in (*edges, *contains) if edge.kind in kinds)),
        tuple(item for item in unresolved if item.kind in kinds),
    )


def plain(value: Any) -> Any:
    """Any answer as the lists and dicts that `--json` prints. A node's details join its keys."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, Node):
        fields = value._asdict() | {"tags": list(value.tags)}
        del fields["details"]
        return {**fields, **(value.details or {})}
    if hasattr(value, "_fields"):
        return dict(zip(value._fields, map(plain, value), strict=True))
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value))
