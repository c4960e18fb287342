"""Turn links into rows, and rows into nodes. Internal.

Workers do the encoding, so that the one process that writes has only to insert.
"""

import json
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from xxhash import xxh3_128_hexdigest

from recon_tasks.model import Edge, Links, Node, Outline, Unresolved, path_of
from recon_tasks.store import search
from recon_tasks.store.artifacts import pack
from recon_tasks.store.schema import key, part_rows, slice_key

Row = tuple[Any, ...]

NODE_COLUMNS = (
    "nodes.id, nodes.kind, nodes.name, nodes.qualname, nodes.line, nodes.end_line,"
    " nodes.parent, nodes.signature, nodes.docstring, nodes.tags, nodes.details"
)

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Part(NamedTuple):
    """What one pass made for one file, ready to insert."""

    number: int
    digest: str = ""  # of everything below `marks`; empty if the pass has nothing to do there
    problem: str | None = None
    marks: bytes = b""
    nodes: Sequence[Row] = ()
    shared_nodes: Sequence[Row] = ()
    terms: Sequence[search.Terms] = ()
    edges: Sequence[Row] = ()
    unresolved: Sequence[Row] = ()
    entry_points: Sequence[Row] = ()
    notes: Sequence[Row] = ()
    slices: Sequence[Row] = ()
    references: Sequence[tuple[int, int]] = ()
    pending: bytes | None = None
    requests: bytes | None = None


def encode_part(number: int, path: str, links: Links, outlines: Sequence[Outline]) -> Part:
    first = part_rows(number)[0]
    own: dict[str, Node] = {}
    shared: dict[str, Node] = {}
    for node in links.nodes:
        if node.file is not None and (node.file != path or path_of(node.id) != path):
            raise ValueError(f"the node {node.id} belongs to another file")
        (shared if node.file is None else own).setdefault(node.id, node)
    edges = _merge_edges(links.edges)
    slices, references = encode_outlines(number, outlines)
    return Part(
        number,
        xxh3_128_hexdigest(pack(links)),
        nodes=[_node_row(row, node) for row, node in enumerate(own.values(), first)],
        shared_nodes=[
            _node_row(~key(id), shared[id])
            for id in sorted(shared.keys() & {edge.target for edge in edges})
        ],
        terms=[search.terms(row, node) for row, node in enumerate(own.values(), first)],
        edges=[
            (row, key(source), key(target), kind, _lines(lines), " ".join(sorted(set(tags))))
            for row, (source, target, kind, lines, tags) in enumerate(edges, first)
        ],
        unresolved=[
            (row, key(source), kind, name, _lines(lines))
            for row, ((source, kind, name), lines) in enumerate(_merge(links.unresolved), first)
        ],
        entry_points=[(row, *entry) for row, entry in enumerate(links.entry_points, first)],
        notes=[(row, topic, pack(value)) for row, (topic, value) in enumerate(links.notes, first)],
        slices=slices,
        references=references,
        pending=None if links.pending is None else pack(links.pending),
        requests=pack(links.requests) if links.requests else None,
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


def _merge_edges(edges: Sequence[Edge]) -> list[Edge]:
    merged: dict[tuple[str, ...], Edge] = {}
    repeats: dict[tuple[str, ...], list[Edge]] = {}
    for edge in edges:
        ends = edge[:3]
        if ends in merged:
            repeats.setdefault(ends, [merged[ends]]).append(edge)
        else:
            merged[ends] = edge
    for repeated, group in repeats.items():
        lines = tuple(line for edge in group for line in edge.lines)
        tags = {tag for edge in group for tag in edge.tags} if all(e.tags for e in group) else ()
        merged[repeated] = Edge(*group[0][:3], lines, tuple(tags))
    return list(merged.values())


def _merge(unresolved: Sequence[Unresolved]) -> Iterable[tuple[tuple[str, str, str], list[int]]]:
    merged: dict[tuple[str, str, str], list[int]] = {}
    for item in unresolved:
        merged.setdefault(item[:3], []).extend(item.lines)
    return merged.items()


def _lines(lines: Sequence[int]) -> str:
    return str(lines[0]) if len(lines) == 1 else " ".join(map(str, sorted(set(lines))))


def _node_row(row: int, node: Node) -> Row:
    id, kind, name, qualname, file, line, end_line, parent, signature, doc, tags, details = node
    if parent is not None and file:
        parent = parent.removeprefix(file)  # the id has the path already
    extra = " ".join(sorted(tags)), _to_json(details) if details else None
    return row, key(id), id, kind, name, qualname, line, end_line, parent, signature, doc, *extra


def decode_node(row: Row) -> Node:
    """The node in a row of NODE_COLUMNS."""
    id, kind, name, qualname, line, end_line, parent, signature, doc, tags, details = row
    file = None if kind in ("external", "env_var") else path_of(id)
    if parent is not None and file:
        parent = file + parent
    extra = tuple(tags.split()), json.loads(details) if details else None
    return Node(id, kind, name, qualname, file, line, end_line, parent, signature, doc, *extra)


def decode_lines(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split()))
