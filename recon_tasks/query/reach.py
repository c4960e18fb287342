"""What a change reaches, by a walk against the edges. Internal.

Most steps follow one edge backwards. The others stand for code that runs with no edge to it: an
override runs when its base is called, and a constructor, a hook or a field matters to whoever
uses its class.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recon_tasks.model import Node
from recon_tasks.store.graph import Graph

# What test runners call around each test, by name.
_SET_UP = (
    "setUp", "tearDown", "asyncSetUp", "asyncTearDown", "setup_", "teardown_", "pytest_",
)  # fmt: skip
_USES = ("calls", "uses", "decorated_by", "handled_by")


class Step(NamedTuple):
    """How the walk came to a node."""

    node: Node
    distance: int  # 0 for what changed
    previous: "Step | None" = None
    via: str = "changed"  # an edge's kind, or `dispatch`, `member` or `possible`
    lines: tuple[int, ...] = ()  # of that edge, in the node's file

    def chain(self) -> tuple[str, ...]:
        """The ids from what changed to this node."""
        ids, step = [self.node.id], self.previous
        while step:
            ids.append(step.node.id)
            step = step.previous
        return tuple(reversed(ids))


Lead = tuple[str, str, tuple[int, ...]]  # an id, and a step's `via` and `lines`


def reach(
    graph: Graph, ids: Iterable[str], *, depth: int | None = None, possible: bool = False
) -> dict[str, Step]:
    """Each node that a change to `ids` reaches, those too, by id and nearest first.

    With `possible`, an unresolved call counts as a call of every method of its name.
    """
    found = {id: Step(node, 0) for id in sorted(set(ids)) if (node := graph.node(id))}
    dispatched: set[str] = set()  # base methods: their callers are reached, but they are not
    level = list(found.values())
    while level and level[0].distance != depth:
        following = []
        for step in level:
            for id, via, lines in _leads(graph, step, dispatched, possible):
                if id not in found and (node := graph.node(id)):
                    found[id] = Step(node, step.distance + 1, step, via, lines)
                    following.append(found[id])
        level = following
    return found


def with_members(graph: Graph, nodes: Iterable[Node]) -> list[str]:
    """The ids of `nodes` and of all that is defined inside them."""
    ids = []
    for node in nodes:
        ids.append(node.id)
        if node.file and node.kind in ("module", "class"):
            start = "" if node.kind == "module" else f"{node.id}."
            ids += [it.id for it in graph.nodes_in(node.file) if it.id.startswith(start)]
    return list(dict.fromkeys(ids))


def overridden(graph: Graph, id: str, seen: set[str]) -> Iterator[str]:
    """The methods that `id` overrides, however far up, except those in `seen`, which grows."""
    waiting = [id]
    while waiting:
        for edge in graph.edges_from(waiting.pop(0), "overrides"):
            if edge.target not in seen:
                seen.add(edge.target)
                waiting.append(edge.target)
                yield edge.target


def _leads(graph: Graph, step: Step, dispatched: set[str], possible: bool) -> Iterator[Lead]:
    node = step.node
    for edge in graph.edges_to(node.id):
        # Going on from these would reach nearly everything, and nearly always for nothing.
        if edge.kind not in ("imports", "overrides", "relates_to") or not step.distance:
            yield edge.source, edge.kind, edge.lines
    if node.kind == "method":
        for base in overridden(graph, node.id, dispatched):
            for edge in graph.edges_to(base):
                if edge.kind in _USES:
                    yield edge.source, "dispatch", edge.lines
        if possible:
            for call in graph.unresolved_named(node.name):
                if call.kind == "calls":
                    yield call.source, "possible", call.lines
    if node.parent and _stands_for_parent(graph, node):
        yield node.parent, "member", ()


def _stands_for_parent(graph: Graph, node: Node) -> bool:
    """Whether a node can take effect through its parent, with no edge to itself."""
    if "test_case" in node.tags or node.kind == "endpoint":
        return False
    if "test" in node.tags and node.name.startswith(_SET_UP):
        return True
    if node.parent == node.file:
        return False
    if node.kind != "method":  # a field, a `Meta` class or a closure
        return True
    return node.name == "constructor" or (node.name.startswith("__") and node.name.endswith("__"))
