"""Tables of hops, with a row for each node, which `assets/rows.js` reads. Internal.

Most hops go along an edge that the page has anyway, and are only a mark on it. The users of a base
method and the senders of a signal are *shared* rows, after the last node's, so that each override
or receiver need not repeat them.
"""

from collections.abc import Callable, Iterable

from recon_tasks.query.trace.hops import Hop
from recon_tasks.query.trace.joined import Share
from recon_tasks.viewer.blocks import Block, integers, offsets, series
from recon_tasks.viewer.numbering import Numbering

_SHARED = "shared"  # the `via` of a hop that leads to a shared row
_FEW = 3  # so many hops cost no more than a row of their own


class Rows:
    """Add the rows in the order of their nodes. Only hops `backwards` can have `lines`."""

    def __init__(self, numbering: Numbering, *, backwards: bool, lines: bool = False) -> None:
        self._numbering, self._backwards, self._has_lines = numbering, backwards, lines
        self._along = bytearray(len(numbering.edges))
        self._counts = [0] * len(numbering.nodes)
        self._hops: list[tuple[int, str]] = []  # each one's end and `via`
        self._lines: list[int] = []
        self._shared: dict[int, tuple[int, Share]] = {}  # by identity, with its row

    def add(self, id: str, hops: Iterable[Hop], shares: Iterable[Share] = ()) -> None:
        numbering, others = self._numbering, list[Hop]()
        edge_number, backwards = numbering.edge_numbers.get, self._backwards
        for hop in hops:
            edge = edge_number((hop.id, id, hop.via) if backwards else (id, hop.id, hop.via))
            if edge is None:
                others.append(hop)
            else:
                self._along[edge] = 1
        rows = []
        for share in shares:
            if len(share) > _FEW:
                rows.append(self._row_of(share))
            else:
                others += share
        if others or rows:
            self._counts[numbering.numbers[id]] = self._write(others, rows)

    def _row_of(self, share: Share) -> int:
        row = len(self._counts) + len(self._shared)
        return self._shared.setdefault(id(share), (row, share))[0]

    def _write(self, hops: Iterable[Hop], shared_rows: Iterable[int] = ()) -> int:
        """A line is kept as its distance from that of the hop's end."""
        numbers, lines = self._numbering.numbers, self._numbering.lines
        row: dict[tuple[int, str], int] = {}
        for hop in hops:
            if (end := numbers.get(hop.id)) is not None:
                row.setdefault((end, hop.via), (hop.lines[0] if hop.lines else 0) - lines[end])
        for shared in shared_rows:
            row[shared, _SHARED] = 0
        self._hops += row
        self._lines += row.values() if self._has_lines else ()
        return len(row)

    def block(self, described: Callable[[str], Block] = lambda _: {}) -> Block:
        """Call this once, at the end. `described` gives what the page must know of a `via`."""
        counts = self._counts + [self._write(share) for _, share in self._shared.values()]
        kinds = {edge.kind for edge in self._numbering.edges}
        vias = {via: n for n, via in enumerate(sorted(kinds.union(it[1] for it in self._hops)))}
        return {
            "backwards": self._backwards,
            "vias": [{"key": via, **described(via)} for via in vias],
            "along": integers(self._along),
            "count": integers(counts),
            "end": series([end for end, _ in self._hops]),
            "via": integers([vias[via] for _, via in self._hops]),
            "line": offsets(self._lines),
        }
