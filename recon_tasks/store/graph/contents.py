"""A part's nodes and edges as compressed values, and the index rows that lead to them. Internal.

A row for each node and edge took 35 MB on Django, and kept the one writing process busy.
A part is only ever replaced whole, and a question that needs one edge of a file mostly needs more.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, chain, compress, count, repeat
from typing import Any, NamedTuple

from recon_tasks.model import EDGE_KINDS, SEPARATOR, Edge, Node, Unresolved
from recon_tasks.store.disk.packing import inflate, shrink
from recon_tasks.store.graph.schema import key, part_rows
from recon_tasks.store.graph.search import Terms, terms

Row = tuple[Any, ...]

_Many = tuple[Any, ...]
_NodeShape = tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, _Many, Any]
_UnresolvedShape = tuple[Any, Any, Any, _Many]
_EdgesShape = tuple[Any, Any, Any, Any, _Many, Any, dict[int, _Many], list[_UnresolvedShape]]

_NO_EDGES: _EdgesShape = ((), (), (), (), (), (0,), {}, [])
_BITS = {kind: 1 << position for position, kind in enumerate(EDGE_KINDS)}


class NodeIndex(NamedTuple):
    """Rows for the tables of the same names."""

    names: Sequence[Row] = ()
    modules: Sequence[Row] = ()
    search: Sequence[Terms] = ()


def kind_bit(kind: str) -> int:
    """A kind that a plug-in made up shares the bit of `contains`, which is never stored."""
    return _BITS.get(kind, 1)


def unresolved_key(name: str) -> int:
    return key(f"\0{name}")


def encode_nodes(nodes: Iterable[Node]) -> bytes:
    rows = [it if len(it.tags) < 2 else (*it[:10], sorted(it.tags), it.details) for it in nodes]
    return shrink(rows) if rows else b""


def encode_edges(edges: Sequence[Sequence[Any]], unresolved: Sequence[Sequence[Any]]) -> bytes:
    """Columns of numbers, which cost little to decode.

    Ids and kinds are positions in one sorted list. All lines are in one list, with each edge's
    bounds in another. The few tags are under the position of their edge.
    """
    if not (edges or unresolved):
        return b""
    sources, targets, kinds, lines, tags = zip(*edges, strict=True) if edges else [()] * 5
    names = sorted({*sources, *targets, *kinds})
    number = dict(zip(names, count())).__getitem__
    columns = [list(map(number, column)) for column in (sources, targets, kinds)]
    columns += [*chain.from_iterable(lines)], [0, *accumulate(map(len, lines))]
    return shrink((names, *columns, dict(compress(enumerate(tags), tags)), unresolved))


@cache
def _decoders() -> tuple[Any, Any]:
    from msgspec.msgpack import Decoder

    return Decoder(list[_NodeShape]).decode, Decoder(_EdgesShape).decode


def _records(kind: type[Any], rows: Iterable[Row]) -> list[Any]:
    return list(map(tuple.__new__, repeat(kind), rows))


def decode_nodes(content: bytes) -> list[Node]:
    return _records(Node, _decoders()[0](inflate(content))) if content else []


class PartEdges:
    """A part's edges and what stayed unresolved. Only those that are asked for become records."""

    def __init__(self, content: bytes) -> None:
        columns: Sequence[Any] = _decoders()[1](inflate(content)) if content else _NO_EDGES
        self._names, self._sources, self._targets, self._kinds = columns[:4]
        self._lines, self._bounds, self._tags, self._unresolved = columns[4:]

    def rows(self) -> Iterator[Row]:
        """The fields of each edge, for a reader that keeps none."""
        name = self._names.__getitem__
        named = [map(name, column) for column in (self._sources, self._targets, self._kinds)]
        lines = map(self._lines.__getitem__, map(slice, self._bounds, self._bounds[1:]))
        tags = map(self._tags.get, range(len(self._targets)), repeat(()))
        return zip(*named, lines, tags, strict=True)

    def all(self) -> list[Edge]:
        return _records(Edge, self.rows())

    def unresolved(self) -> list[Unresolved]:
        return _records(Unresolved, self._unresolved)

    @cached_property
    def _by_target(self) -> list[int]:
        return sorted(range(len(self._targets)), key=self._targets.__getitem__)

    def to(self, id: str) -> list[Edge]:
        names, target = self._names, self._targets.__getitem__
        if (number := bisect_left(names, id)) == len(names) or names[number] != id:
            return []
        rows = self._by_target
        start, end = bisect_left(rows, number, key=target), bisect_right(rows, number, key=target)
        return [self._edge(row, id) for row in rows[start:end]]

    def _edge(self, row: int, target: str) -> Edge:
        source, kind = self._names[self._sources[row]], self._names[self._kinds[row]]
        lines = self._lines[self._bounds[row] : self._bounds[row + 1]]
        return Edge(source, target, kind, lines, self._tags.get(row, ()))


def index_nodes(part: int, nodes: Sequence[Node]) -> NodeIndex:
    entries = [terms(row, node) for row, node in enumerate(nodes, part_rows(part)[0])]
    return NodeIndex(
        [(node.name, its[0]) for node, its in zip(nodes, entries, strict=True)],
        [(node.qualname, node.id) for node in nodes if node.kind == "module"],
        entries,
    )


def index_edges(
    part: int, path: str, edges: Iterable[Sequence[Any]], unresolved: Iterable[Sequence[Any]]
) -> list[Row]:
    """Rows of `mentions`. A file's edges to its own nodes need none: they are found by the id."""
    own = path + SEPARATOR
    found: dict[str, list[int]] = {}
    for _, target, kind, _, _ in edges:
        if tally := found.get(target):
            tally[0] |= _BITS.get(kind, 1)
            tally[1] += 1
        elif not (target.startswith(own) or target == path):
            found[target] = [kind_bit(kind), 1]
    rows = [(key(target), part, *tally) for target, tally in found.items()]
    return rows + [(unresolved_key(name), part, 0, 0) for name in {it[2] for it in unresolved}]
