"""The graph, held in memory to be asked about every node. Internal."""

from collections.abc import Iterable
from typing import Literal

from recon_tasks.model import Edge, Half, Node
from recon_tasks.store.graph.halves import Halves, Side
from recon_tasks.store.graph.view import Graph


class _WholeHalves(Halves):
    """Few nodes have any, so it asks the store only for those that do."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.store.db)
        self._sources = {half.source for half in self.unordered()}
        self._sides = {side for part in self._parts.values() for side in part.by_side}

    def at(self, side: Side, name: str, *, tests: bool = True) -> list[Half]:
        return super().at(side, name, tests=tests) if (side, name) in self._sides else []

    def of(self, source: str) -> list[Half]:
        return super().of(source) if source in self._sources else []


class WholeGraph(Graph):
    """It gives the answers of `Graph`, from indexes that are made once."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.store)
        self.halves = _WholeHalves(graph)
        self._by_id = {node.id: node for node in super().nodes()}
        self._placeless = [node for node in self._by_id.values() if node.file is None]
        self._endpoints = super().endpoints()
        self._edges = super().edges()
        self._arriving = _indexed(self._edges, 1)
        self._leaving = _indexed(self._sound(it for file in self._files() for it in file.edges), 0)

    def node(self, id: str) -> Node | None:
        return self._by_id.get(id)

    def nodes(self) -> list[Node]:
        return list(self._by_id.values())

    def outside(self) -> list[Node]:
        return self._placeless

    def endpoints(self) -> list[Node]:
        return self._endpoints

    def edges(self) -> list[Edge]:
        return self._edges

    def edges_from(self, id: str, kind: str | None = None) -> list[Edge]:
        return list(self._leaving.get((id, kind), ()))

    def edges_to(self, id: str, kind: str | None = None) -> list[Edge]:
        return self._arriving.get((id, kind), [])

    def _sound(self, edges: Iterable[Edge]) -> list[Edge]:
        nodes = self._by_id
        return [edge for edge in edges if edge.source in nodes and edge.target in nodes]


def _indexed(edges: Iterable[Edge], end: Literal[0, 1]) -> dict[tuple[str, str | None], list[Edge]]:
    """By their source or their target, together with their kind and with None."""
    index: dict[tuple[str, str | None], list[Edge]] = {}
    for edge in edges:
        index.setdefault((edge[end], None), []).append(edge)
        index.setdefault((edge[end], edge.kind), []).append(edge)
    return index
