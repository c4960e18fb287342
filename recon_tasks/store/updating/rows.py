"""Turn links into rows. Internal.

Workers do the encoding, so that the one process that writes has only to insert.
"""

import json
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from recon_tasks.model import Edge, Links, Node, Outline, Unresolved, path_of
from recon_tasks.store.disk.packing import pack
from recon_tasks.store.graph import contents
from recon_tasks.store.graph.contents import NodeIndex, Row
from recon_tasks.store.graph.halves import PartHalves
from recon_tasks.store.graph.schema import part_rows, slice_key

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Part(NamedTuple):
    """What one pass made for one file, ready to insert."""

    number: int
    digest: str = ""  # of everything below `marks`; empty if the pass has nothing to do there
    problem: str | None = None
    marks: bytes = b""
    nodes: bytes = b""
    edges: bytes = b""
    node_index: NodeIndex = NodeIndex()
    mentions: Sequence[Row] = ()
    outside: Sequence[Node] = ()
    entry_points: Sequence[Row] = ()
    notes: Sequence[Row] = ()
    slices: Sequence[Row] = ()
    references: Sequence[tuple[int, int]] = ()
    pending: bytes | None = None
    requests: bytes | None = None
    halves: bytes = b""
    is_test: bool = False
    places: Sequence[Row] = ()


def encode_part(number: int, path: str, links: Links, outlines: Sequence[Outline]) -> Part:
    first = part_rows(number)[0]
    own: dict[str, Node] = {}
    shared: dict[str, Node] = {}
    for node in links.nodes:
        if node.file is not None and (node.file != path or path_of(node.id) != path):
            raise ValueError(f"the node {node.id} belongs to another file")
        (shared if node.file is None else own).setdefault(node.id, node)
    edges, unresolved = _merge_edges(links.edges), _merge_unresolved(links.unresolved)
    nodes = list(own.values())
    encoded = contents.encode_nodes(nodes), contents.encode_edges(edges, unresolved)
    outside = [shared[id] for id in sorted(shared.keys() & {edge[1] for edge in edges})]
    slices, references = encode_outlines(number, outlines)
    halves = PartHalves(links.halves, is_test=path in own and "test" in own[path].tags)
    packed_halves = halves.encode()
    return Part(
        number,
        xxh3_128_hexdigest(pack((encoded, outside, links[3:7], packed_halves))),
        nodes=encoded[0],
        edges=encoded[1],
        node_index=contents.index_nodes(number, nodes),
        mentions=contents.index_edges(number, path, edges, unresolved),
        outside=outside,
        entry_points=[(row, *entry) for row, entry in enumerate(links.entry_points, first)],
        notes=[(row, topic, pack(value)) for row, (topic, value) in enumerate(links.notes, first)],
        slices=slices,
        references=references,
        pending=None if links.pending is None else pack(links.pending),
        requests=pack(links.requests) if links.requests else None,
        halves=packed_halves,
        is_test=halves.is_test,
        places=[(key, number) for key in sorted(halves.side_keys())],
    )


def encode_outlines(
    part: int, outlines: Sequence[Outline]
) -> tuple[list[Row], list[tuple[int, int]]]:
    slices: dict[int, Row] = {}
    references: set[tuple[int, int]] = set()
    for type, id, summary, targets in outlines:
        source = slice_key(type, id)
        if summary is not None:
            slices.setdefault(source, (source, part, type, id, _to_json(summary)))
        references.update((source, slice_key(*target)) for target in targets)
        references.discard((source, source))
    return list(slices.values()), sorted(references)


def encode_marks(marks: Iterable[int]) -> bytes:
    return array("Q", marks).tobytes()


def _merge_edges(edges: Sequence[Edge]) -> list[list[Any]]:
    merged: dict[tuple[str, ...], list[Any]] = {}
    for source, target, kind, lines, tags in edges:
        if first := merged.get(ends := (source, target, kind)):
            first[3] += lines
            first[4] = first[4] and tags and {*first[4], *tags}
        else:
            merged[ends] = [source, target, kind, [*lines], tags]
    for row in merged.values():
        if len(row[3]) > 1:
            row[3] = sorted(set(row[3]))
        if row[4]:
            row[4] = sorted(set(row[4]))
    return list(merged.values())


def _merge_unresolved(unresolved: Sequence[Unresolved]) -> list[Row]:
    merged: dict[tuple[str, ...], set[int]] = {}
    for item in unresolved:
        merged.setdefault(item[:3], set()).update(item.lines)
    return [(*ends, sorted(lines)) for ends, lines in merged.items()]
