"""A part's nodes and edges as compressed values, and the index rows that lead to them. Internal.

A row for each node and edge took 35 MB on Django, and kept the one writing process busy.
A part is only ever replaced whole, and a question that needs one edge of a file mostly needs more.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

from recon_tasks.model import EDGE_KINDS, SEPARATOR, Edge, Node, Unresolved
from recon_tasks.store.disk.packing import inflate, shrink
from recon_tasks.store.graph.schema import key, part_rows
from recon_tasks.store.graph.search import Terms, terms

Row = tuple[Any, ...]

_Many = tuple[Any, ...]
_NodeShape = tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, _Many, Any]
_EdgeShape = tuple[Any, Any, Any, _Many, _Many]
_UnresolvedShape = tuple[Any, Any, Any, _Many]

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
    return shrink((edges, unresolved)) if edges or unresolved else b""


@cache
def _decoders() -> tuple[Any, Any]:
    from msgspec.msgpack import Decoder

    shapes = list[_NodeShape], tuple[list[_EdgeShape], list[_UnresolvedShape]]
    return Decoder(shapes[0]).decode, Decoder(shapes[1]).decode


def _records(kind: type[Any], rows: Iterable[Row]) -> list[Any]:
    return list(map(tuple.__new__, repeat(kind), rows))


def decode_nodes(content: bytes) -> list[Node]:
    return _records(Node, _decoders()[0](inflate(content))) if content else []


def decode_edges(content: bytes) -> tuple[list[Edge], list[Unresolved]]:
    edges, unresolved = _decoders()[1](inflate(content)) if content else ((), ())
    return _records(Edge, edges), _records(Unresolved, unresolved)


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
