"""The steps that the questions follow, from every node, for the page to walk. Internal.

No rule is stated here: each row is what the question's own code gives for a node.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from recon_tasks.model import Node
from recon_tasks.query.trace.fields import Fields
from recon_tasks.query.trace.hops import Hop, dispatchers, members
from recon_tasks.query.trace.joined import Joined, Share
from recon_tasks.query.trace.neighbours import WALKS, Around
from recon_tasks.query.trace.reach import Leads
from recon_tasks.query.trace.selection import Suite
from recon_tasks.query.trace.steps import Step
from recon_tasks.store.graph.view import Graph
from recon_tasks.viewer.blocks import Block, integers, records
from recon_tasks.viewer.numbering import Numbering, Numbers
from recon_tasks.viewer.rows import Rows

_PASSED, _LISTED, _GOES_ON = range(3)  # what a step of a trail is to the walk


class _Dispatch:
    """Stands in for `dispatchers`, and holds them back as shares."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, tuple[str, ...]], Share] = {}
        self._held: list[Share] = []

    def __call__(self, graph: Graph, base: str, kinds: tuple[str, ...]) -> Iterable[Hop]:
        if (base, kinds) not in self._known:
            self._known[base, kinds] = list(dispatchers(graph, base, kinds))
        self._held.append(self._known[base, kinds])
        return ()

    def taken(self) -> list[Share]:
        """Those that were asked for since the last call."""
        held, self._held = self._held, []
        return held


def calls(graph: Graph, joined: Joined, numbering: Numbering) -> Block:
    """For `callers` and `callees`. `wholes` are the kinds of node that act through members."""
    block: Block = {}
    nodes, numbers, dispatch = list(_nodes(graph, numbering)), numbering.numbers, _Dispatch()
    kinds = {node.kind: node for node in nodes}
    for name, shares in (("callers", joined.callers), ("callees", joined.callees)):
        way = WALKS[name]
        rows = Rows(numbering, backwards=way.backwards, lines=way.backwards)
        around = Around(graph, way, way.kinds, None, dispatch=dispatch)
        for node in nodes:
            hops = list(around.hops(node, is_start=True))
            rows.add(node.id, hops, (*dispatch.taken(), *shares(node)))
        wholes = sorted(kind for kind, node in kinds.items() if around.acts_through_members(node))
        block[name] = rows.block() | {"wholes": wholes}
    outside = ((node, members(graph, node)) for node in graph.outside())
    block["members"] = records(
        {numbers[node.id]: [numbers[it.id] for it in inside] for node, inside in outside if inside}
    )
    return block


def affected(graph: Graph, joined: Joined, fields: Fields, numbering: Numbering) -> Block:
    """For `impact`: the steps that channels join."""
    rows = Rows(numbering, backwards=True)
    for node in _nodes(graph, numbering):
        rows.add(node.id, (), joined.affected(node))
    return rows.block(partial(_described, Leads(graph, fields=fields)))


def tests(graph: Graph, suite: Suite, numbering: Numbering) -> Block:
    """For `impact`: from each node to the tests that it is or holds."""
    rows = Rows(numbering, backwards=False)
    for node in _nodes(graph, numbering):
        rows.add(node.id, [Hop(test.id, "contains", ()) for _, test in suite.tests_of(node)])
    return rows.block(partial(_described, Leads(graph)))


def reach(graph: Graph, fields: Fields, numbering: Numbering, pages: Sequence[Step]) -> Block:
    """For `impact`: its other steps. Where a walk starts, a node that `hasFirst` takes `first`."""
    numbers, dispatch = numbering.numbers, _Dispatch()
    leads = Leads(graph, fields=fields, dispatch=dispatch)
    later, first = Rows(numbering, backwards=True), Rows(numbering, backwards=True)
    shown = Rows(numbering, backwards=False)
    has_first = bytearray(len(numbers))
    trails: dict[int, list[Any]] = {}
    pages_of: dict[str, list[Hop]] = {}
    for page in pages:
        pages_of.setdefault(page.chain()[0], []).append(Hop(page.node.id, "shows", ()))
    for node in _nodes(graph, numbering):
        later.add(node.id, leads.hops(node, is_start=False), dispatch.taken())
        if leads.minds_start(node):
            has_first[numbers[node.id]] = 1
            first.add(node.id, leads.hops(node, is_start=True), dispatch.taken())
        if fields.is_field(node):
            trails[numbers[node.id]] = trail(fields.reached(Step(node, 0)), numbers)
        if node.id in pages_of:
            shown.add(node.id, pages_of[node.id])
    described = partial(_described, leads)
    return {
        "later": later.block(described),
        "first": first.block(described),
        "hasFirst": integers(has_first),
        "trails": records(trails),
        "pages": shown.block(described),
    }


def _nodes(graph: Graph, numbering: Numbering) -> Iterator[Node]:
    """As the graph has them, in the page's order."""
    return filter(None, map(graph.node, numbering.numbers))


def _described(leads: Leads, via: str) -> Block:
    start = Step(Node("", "", "", ""), 0)
    step = start.to(start.node, via)
    return {"name": step.via, "certain": step.certain, "goesOn": not leads.ends_at(via)}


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
