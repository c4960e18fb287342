"""The steps that the questions follow, from every node, for the page to walk. Internal.

No rule is stated here: each row is what the question's own code gives for a node. The users of a
base method and the senders of a signal are *shared* rows, after the last node's, so that each
override or receiver need not repeat them.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from recon_tasks.model import EDGE_KINDS, Node
from recon_tasks.query.trace.fields import Fields
from recon_tasks.query.trace.hops import Hop, dispatchers, members
from recon_tasks.query.trace.joined import Joined
from recon_tasks.query.trace.neighbours import WALKS, Around
from recon_tasks.query.trace.reach import Leads
from recon_tasks.query.trace.selection import Suite
from recon_tasks.query.trace.steps import Step
from recon_tasks.store.graph.view import Graph

Block = dict[str, Any]  # as JSON holds it
Numbers = Mapping[str, int]
"""The number of each node's id, in their order. A folder, a page or a removed node has one too."""

_SHARED = "shared"
_FEW = 4  # so many hops cost no more than a row of their own
_PASSED, _LISTED, _GOES_ON = range(3)  # what a step of a trail is to the walk


class _Rows:
    """Lists of hops. Each hop's end is given as the difference from the one before it."""

    def __init__(self, numbers: Numbers, *, lines: bool = False) -> None:
        self._numbers, self._has_lines = dict(numbers), lines
        self._shared: dict[str, list[Hop]] = {}
        self.vias: dict[str, int] = {}
        self._counts: list[int] = []
        self._hops: list[tuple[int, int]] = []  # each one's end and `via`
        self._lines: list[int] = []

    def dispatch(self, graph: Graph, base: str, kinds: tuple[str, ...]) -> list[Hop]:
        return self._share(f"{base} {kinds}", dispatchers(graph, base, kinds))

    def of_parts(self, own: list[Hop], shared: list[Hop]) -> list[Hop]:
        """`shared` must live as long as these rows, since it is known by its identity."""
        return own + (self._share(str(id(shared)), shared) if len(shared) > _FEW else shared)

    def _share(self, key: str, hops: Iterable[Hop]) -> list[Hop]:
        if (name := f"\0{key}") not in self._shared:
            self._numbers[name] = len(self._numbers)
            self._shared[name] = list(hops)
        return [Hop(name, _SHARED, ())] if self._shared[name] else []

    def add(self, hops: Iterable[Hop]) -> int:
        """Add a row, and give its number."""
        numbers, vias = self._numbers, self.vias
        row: dict[tuple[int, int], int] = {}
        for hop in hops:
            if (end := numbers.get(hop.id)) is not None:
                via = vias.setdefault(hop.via, len(vias))
                row.setdefault((end, via), hop.lines[0] if hop.lines else 0)
        self._counts.append(len(row))
        self._hops += row
        self._lines += row.values() if self._has_lines else ()
        return len(self._counts) - 1

    def add_shared(self) -> None:
        """Call this after the last node's row."""
        for hops in self._shared.values():
            self.add(hops)

    def block(self) -> Block:
        ends = [hop[0] for hop in self._hops]
        return {
            "vias": list(self.vias),
            "count": self._counts,
            "end": [end - before for before, end in zip([0, *ends], ends, strict=False)],
            "via": [hop[1] for hop in self._hops],
            "line": self._lines,
        }


def calls(graph: Graph, joined: Joined, numbers: Numbers) -> Block:
    """For `callers` and `callees`. `wholes` are the kinds of node that act through members."""
    block: Block = {}
    kinds = {node.kind: node for node in graph.nodes()}
    for name in ("callers", "callees"):
        way = WALKS[name]
        rows = _Rows(numbers, lines=way.backwards)
        around = Around(graph, way, way.kinds, joined, dispatch=rows.dispatch)
        for node in map(graph.node, numbers):
            rows.add(around.hops(node, is_start=True) if node else ())
        rows.add_shared()
        wholes = sorted(kind for kind, node in kinds.items() if around.acts_through_members(node))
        block[name] = rows.block() | {"wholes": wholes}
    outside = ((node, members(graph, node)) for node in graph.outside())
    block["members"] = {
        numbers[node.id]: [numbers[it.id] for it in inside] for node, inside in outside if inside
    }
    return block


def reach(
    graph: Graph, joined: Joined, root: str, numbers: Numbers, pages: Sequence[Step]
) -> Block:
    """For `impact`. `first` leads from a node to its row as a start, where that is another."""
    rows, fields, suite = _Rows(numbers), Fields(graph, root), Suite(graph)
    leads = Leads(graph, fields=fields, dispatch=rows.dispatch, joined=joined)
    as_start: dict[int, list[Hop]] = {}
    trails: dict[int, list[Any]] = {}
    tests: dict[int, list[int]] = {}
    for number, node in enumerate(map(graph.node, numbers)):
        if not node:
            rows.add(())
            continue
        rows.add(later := rows.of_parts(*leads.parts(node, is_start=False)))
        if (first := rows.of_parts(*leads.parts(node, is_start=True))) != later:
            as_start[number] = first
        if fields.is_field(node):
            trails[number] = trail(fields.reached(Step(node, 0)), numbers)
        if found := {numbers[test.id] - number for _, test in suite.tests_of(node)}:
            tests[number] = sorted(found)
    rows.add_shared()
    first_rows = {number: rows.add(hops) for number, hops in as_start.items()}
    start = Step(Node("", "", "", ""), 0)
    taken = {via: start.to(start.node, via) for via in (*rows.vias, *EDGE_KINDS)}
    shown: dict[int, list[int]] = {}
    for page in pages:
        shown.setdefault(numbers[page.chain()[0]], []).append(numbers[page.node.id])
    return {
        "rows": rows.block(),
        "first": first_rows,
        "vias": {
            via: {"name": it.via, "certain": it.certain, "goesOn": not leads.ends_at(via)}
            for via, it in taken.items()
        },
        "trails": trails,
        "tests": tests,
        "pages": shown,
    }


def trail(steps: Iterable[tuple[Step, bool]], numbers: Numbers) -> list[Any]:
    """Steps with whether the change goes on, and those on the way to them, six values for each.

    They are its node, how far before it the previous step stands (0 for none), its `via`, its
    distance, whether it is certain, and what it is to the walk.
    """
    values: list[Any] = []
    places: dict[int, tuple[int, Step]] = {}  # the step is held so that its `id` stays its own
    for last, goes_on in steps:
        way = [last]
        while (previous := way[-1].previous) and id(previous) not in places:
            way.append(previous)
        for step in reversed(way):
            place = len(values) // 6
            back = place - places[id(step.previous)][0] if step.previous else 0
            role = _PASSED if step is not last else _GOES_ON if goes_on else _LISTED
            values += numbers[step.node.id], back, step.via, step.distance, +step.certain, role
            places[id(step)] = place, step
    return values
