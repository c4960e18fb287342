"""The graph, held in memory to be asked about every node. Internal."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from operator import attrgetter
from sqlite3 import Connection
from sys import intern
from typing import Literal

from recon_tasks.model import Edge, Half, Node
from recon_tasks.store.graph.halves import Halves, PartHalves, Side
from recon_tasks.store.graph.schema import PASSES
from recon_tasks.store.graph.view import FileGraph, Graph


class _WholeHalves(Halves):
    """It reads the store at once, and decodes what it has read when first asked."""

    def __init__(self, db: Connection) -> None:
        super().__init__(db)
        sql = f"SELECT content FROM halves JOIN files ON file = part / {PASSES} ORDER BY path, part"
        self._contents = [content for (content,) in db.execute(sql)]

    @cached_property
    def _whole(self) -> PartHalves:
        return PartHalves([half for it in self._contents for half in PartHalves.decode(it).all])

    def at(self, side: Side, name: str, *, tests: bool = True) -> list[Half]:
        if not tests:
            return super().at(side, name, tests=False)
        return self._whole.by_side.get((side, name), [])

    def of(self, source: str) -> list[Half]:
        return self._whole.by_source.get(source, [])


class _Edges:
    """By their source or their target, and by kind."""

    def __init__(self, edges: Sequence[Edge], end: Literal[0, 1]) -> None:
        self._end = end
        self._all = edges
        self._by_kind: dict[str | None, Mapping[str, list[Edge]]] = {None: self._grouped(edges)}

    def _grouped(self, edges: Iterable[Edge]) -> Mapping[str, list[Edge]]:
        groups, end = defaultdict(list), self._end
        for edge in edges:
            groups[edge[end]].append(edge)
        return groups

    def at(self, id: str, kind: str | None = None) -> list[Edge]:
        if (groups := self._by_kind.get(kind)) is None:
            groups = self._by_kind[kind] = self._grouped([e for e in self._all if e.kind == kind])
        return groups.get(id, [])


def _sound(edges: Iterable[Edge], nodes: Mapping[str, Node]) -> list[Edge]:
    """Each gets its nodes' own ids: a lookup then knows them by identity, with no comparing."""
    return [
        Edge(source.id, target.id, intern(kind), lines, tags)
        for source_id, target_id, kind, lines, tags in edges
        if (source := nodes.get(source_id)) and (target := nodes.get(target_id))
    ]


class WholeGraph(Graph):
    """It gives the answers of `Graph`, from indexes that are made once."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph.store)
        numbers = self._db.execute("SELECT path, file FROM files")
        self._by_path = {path: self._numbered(number) for path, number in numbers}
        self._no_file = super().file("")
        files = [*self._by_path.values(), self._no_file]
        self._placeless = super().outside()
        inside = [node for file in files for node in file.nodes.values()]
        nodes = {it.id: it for it in sorted(inside + self._placeless, key=attrgetter("id"))}
        edges = _sound((edge for file in files for edge in file.edges), nodes)
        self._by_id, self._edges = nodes, sorted(edges)
        # These are asked millions of times, so no method stands in between.
        self.node = nodes.get  # type: ignore[assignment, method-assign]
        self.edges_from = _Edges(edges, 0).at  # type: ignore[method-assign]
        self.edges_to = _Edges(self._edges, 1).at  # type: ignore[method-assign]
        self._endpoints, self._sources = super().endpoints(), super().paths_below("")

    def with_halves(self) -> "WholeGraph":
        """A copy that holds those too. For paths, nodes, edges and halves it never asks the store.

        So a forked child may use it, which must keep away from its parent's connection.
        """
        whole = copy(self)
        whole.halves = _WholeHalves(self._db)
        return whole

    def file(self, path: str) -> FileGraph:
        return self._by_path.get(path, self._no_file)

    def nodes(self) -> list[Node]:
        return list(self._by_id.values())

    def outside(self) -> list[Node]:
        return self._placeless

    def paths_below(self, folder: str) -> list[str]:
        if not folder:
            return self._sources
        start, end = (bisect_left(self._sources, folder + it) for it in "/0")  # "0" follows "/"
        return self._sources[start:end]

    def endpoints(self) -> list[Node]:
        return self._endpoints

    def count_edges_to(self, id: str) -> int:
        return len(self.edges_to(id))

    def edges(self) -> list[Edge]:
        return self._edges
