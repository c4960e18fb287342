"""One step along the edges, in either direction. Internal.

Besides stored edges, a step may follow a call to where it really lands: from a base method to its
overrides (`dispatch`), or from a class to its constructor (`constructs`).
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from recon_tasks.knowledge.conventions import (
    conventions_of,
    is_constructor,
    same_language,
)
from recon_tasks.knowledge.inheritance import above, heirs
from recon_tasks.model import EDGE_KINDS, Edge, Node, Unresolved, is_rpc
from recon_tasks.store.graph.view import Graph

CALLING = ("calls", "decorated_by", "handled_by", "requests")
"""The edges along which control passes."""

DEPENDING = tuple(kind for kind in EDGE_KINDS if kind != "contains")


class Hop(NamedTuple):
    id: str  # where it leads
    via: str  # an edge's kind, a channel's, `dispatch`, `constructs` or `possible`
    lines: tuple[int, ...]  # in the file of the edge's source
    through: str | None = None  # the base method or class that the call names
    connection: str | None = None  # for a channel, the `file:line` that puts the callee there
    then: "tuple[Hop, ...]" = ()  # if any, the only way on from there


def via_of(edge: Edge) -> str:
    return "queued" if "queued" in edge.tags else edge.kind


def members(graph: Graph, node: Node) -> list[Node]:
    """All that is defined inside a node, however deep; for a library, all that is used of it."""
    if node.kind == "external":
        outside = graph.outside()  # sorted, and the characters "./0" follow each other
        start, end = (bisect_left(outside, node.id + it, key=attrgetter("id")) for it in ".0")
        return outside[start:end]
    if not node.file:
        return []
    nodes = graph.nodes_in(node.file)
    parents = {it.id: it.parent for it in nodes}

    def is_inside(id: str | None) -> bool:
        while id and id != node.id:
            id = parents.get(id)
        return bool(id)

    return [it for it in nodes if is_inside(it.parent)]


def overridden(graph: Graph, id: str, seen: set[str]) -> Iterator[str]:
    """The methods that `id` overrides, directly or not, except those in `seen`, which grows."""
    return above(graph, id, "overrides", seen)


def dispatchers(graph: Graph, base: str, kinds: Collection[str]) -> Iterator[Hop]:
    """The users of a base method that may get an override of it instead."""
    name = base.rpartition(".")[2]
    if is_constructor(base):
        return
    for edge in graph.edges_to(base):
        # Inside a method of the same name, it is `super().name()`, which goes up and never down.
        if edge.kind in kinds and not (
            edge.source.endswith(f".{name}") and base in overridden(graph, edge.source, set())
        ):
            yield Hop(edge.source, "dispatch", edge.lines, base)


Dispatchers = Callable[[Graph, str, tuple[str, ...]], Iterable[Hop]]
"""Stands in for `dispatchers`, for a walk that wants those of each base method only once."""


def hops_back(
    graph: Graph, node: Node, kinds: Collection[str], dispatch: Dispatchers = dispatchers
) -> Iterator[Hop]:
    for edge in graph.edges_to(node.id):
        if edge.kind in kinds:
            yield Hop(edge.source, via_of(edge), edge.lines)
    if "contains" in kinds and node.parent:
        yield Hop(node.parent, "contains", ())
    if "calls" not in kinds or node.kind != "method":
        return
    is_read = "uses" in kinds and conventions_of(node.id).runs_when_used(node)
    for base in overridden(graph, node.id, {node.id}):
        yield from dispatch(graph, base, ("calls", "uses") if is_read else ("calls",))
    if node.parent and is_constructor(node.id):
        for owner in heirs(graph, node.parent, node.name):
            for edge in graph.edges_to(owner, "calls"):
                yield Hop(edge.source, "constructs", edge.lines, owner)


def hops_on(graph: Graph, node: Node, kinds: Collection[str]) -> Iterator[Hop]:
    for edge in graph.edges_from(node.id):
        if edge.kind in kinds:
            yield Hop(edge.target, via_of(edge), edge.lines)
    if "contains" in kinds and node.file:
        children = [it for it in graph.nodes_in(node.file) if it.parent == node.id]
        yield from (Hop(child.id, "contains", ()) for child in children)


def servers(graph: Graph, id: str) -> Iterator[Hop]:
    """For an RPC, the code that answers it, and so depends on its messages."""
    for edge in graph.edges_from(id, "handled_by") if is_rpc(id) else ():
        yield Hop(edge.target, "serves", ())


def landings(graph: Graph, node: Node, *, overrides: bool) -> Iterator[Hop]:
    """What else runs, or may run, when `node` is called."""
    if node.kind == "class":
        for name in conventions_of(node.id).constructors(node.name):
            for method in inherited(graph, node.id, name)[:1]:
                yield Hop(method.id, "constructs", (), node.id)
    elif overrides and node.kind == "method" and not is_constructor(node.id):
        for edge in graph.edges_to(node.id, "overrides"):
            yield Hop(edge.source, "dispatch", (), node.id)


def namesakes(graph: Graph, call: Unresolved, most: int) -> list[Node]:
    """The product's methods that an unresolved call may mean. Empty if too many could be."""
    found = [
        it
        for it in graph.nodes_named(call.name)
        if it.kind == "method" and "test" not in it.tags and same_language(it.id, call.source)
    ]
    return found if len(found) <= most else []


def unresolved_callers(graph: Graph, node: Node) -> list[Unresolved]:
    """The unresolved calls that have the name of `node`, in its own language."""
    if node.kind not in ("function", "method", "class") or is_constructor(node.id):
        return []
    calls = (it for it in graph.unresolved_named(node.name) if it.kind == "calls")
    return [it for it in calls if same_language(it.source, node.id)]


def lineage(graph: Graph, id: str) -> list[str]:
    """A class and all its bases, nearest first."""
    return [id, *above(graph, id, "inherits", {id})]


def inherited(graph: Graph, owner: str, name: str) -> list[Node]:
    """The members `name` of a class, or else of its nearest bases that have one."""
    classes, seen = [owner], {owner}
    while classes:
        if found := [node for id in classes if (node := graph.node(f"{id}.{name}"))]:
            return found
        bases = [edge.target for id in classes for edge in graph.edges_from(id, "inherits")]
        classes = [id for id in dict.fromkeys(bases) if id not in seen]
        seen.update(classes)
    return []
