"""The numbers by which the page knows nodes and edges. Internal."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from recon_tasks.model import Edge, Node

Numbers = Mapping[str, int]
"""The number of each node's id, in their order. A folder, a page or a removed node has one too."""


class Numbering(NamedTuple):
    nodes: Sequence[Node]
    numbers: Numbers
    edges: Sequence[Edge]  # by their source's number, and then by line
    edge_numbers: Mapping[tuple[str, str, str], int]  # by source, target and kind
    lines: Sequence[int]  # of each node, or 0


def numbering_of(nodes: Sequence[Node], edges: Iterable[Edge]) -> Numbering:
    """`edges` must be sorted, so that the same graph gives the same page."""
    numbers = {node.id: number for number, node in enumerate(nodes)}
    ordered = sorted(edges, key=lambda it: numbers[it.source] << 32 | first_line(it.lines))
    places = {edge[:3]: place for place, edge in reversed(list(enumerate(ordered)))}
    return Numbering(nodes, numbers, ordered, places, [node.line or 0 for node in nodes])


def first_line(lines: Sequence[int]) -> int:
    return lines[0] if lines else 0
