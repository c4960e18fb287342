"""What a change reaches, by a walk against the edges. Internal.

Most steps follow one edge backwards. The others stand for code that runs with no edge to it: an
override runs when its base is called, and a constructor, a hook or a field matters to whoever
uses its class.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from recon_tasks.knowledge.conventions import (
    conventions_of,
)
from recon_tasks.model import SEPARATOR, Edge, Node
from recon_tasks.query.trace.caveats import fits_whole, requests_for, segments_of, unlinked_by_word
from recon_tasks.query.trace.fields import Fields
from recon_tasks.query.trace.hops import (
    CALLING,
    Dispatchers,
    Hop,
    dispatchers,
    lineage,
    members,
    overridden,
    servers,
    unresolved_callers,
    via_of,
)
from recon_tasks.query.trace.joined import Joined
from recon_tasks.query.trace.steps import Step
from recon_tasks.store.graph.view import Graph

FIRST_STEP_ONLY = ("imports", "overrides", "relates_to")
"""Edges followed only from what changed: going on along them would reach nearly everything."""

USES = (*CALLING, "uses")
"""The edges to a base method that may land on an override."""


Holders = dict[int, list[str]]


def reach(
    graph: Graph, ids: Iterable[str], *, depth: int | None = None, possible: bool = False
) -> dict[str, Step]:
    """Each node that a change to `ids` reaches, those too, by id and nearest first.

    With `possible`, an unresolved call counts as a call of every method of its name, and a method
    with no known user counts as a hook in any class.
    """
    changed = [Step(node, 0) for id in sorted(set(ids)) if (node := graph.node(id))]
    return spread(graph, changed, depth=depth, possible=possible)


def spread(
    graph: Graph,
    starts: Iterable[Step],
    *,
    depth: int | None = None,
    possible: bool = False,
    fields: Fields | None = None,
) -> dict[str, Step]:
    """As `reach`, from steps at a distance of 0, and then any at 1. A certain chain is preferred.

    Without `fields`, a model's field stands for its whole class.
    """
    first: dict[str, Step] = {}
    for step in starts:
        first.setdefault(step.node.id, step)
    leads = Leads(graph, possible=possible, fields=fields)
    ends: list[Step] = []
    onward: list[Step] = []
    narrowed = {id for id, it in first.items() if fields and fields.is_field(it.node)}
    for field in sorted(narrowed):
        for step, goes_on in fields.reached(first[field]) if fields else ():
            if depth is None or step.distance <= depth:
                (onward if goes_on else ends).append(step)
    joined = Joined(graph)
    known: dict[str, list[Hop]] = {}

    def hops(step: Step, taken: set[int]) -> Iterator[Hop]:
        """Many receivers of a signal share its senders, which a walk takes only once."""
        if step.node.id not in known:
            known[step.node.id] = leads.hops(step.node, is_start=not step.distance)
        yield from known[step.node.id]
        for share in joined.affected(step.node):
            if id(share) not in taken:
                taken.add(id(share))
                yield from share

    def walk(*, certain: bool) -> dict[str, Step]:
        found: dict[str, Step] = {}
        levels: dict[int, list[Step]] = {}
        taken: set[int] = set()
        for step in (*first.values(), *onward):
            levels.setdefault(step.distance, []).append(step)
        while levels:
            for step in levels.pop(min(levels)):
                if step.node.id in found or (certain and not step.certain):
                    continue
                if leads.ends_at(step.via):
                    ends.append(step)
                    continue
                found[step.node.id] = step
                for end, via, lines, *_ in hops(step, taken) if step.distance != depth else ():
                    if end not in found and (node := graph.node(end)):
                        levels.setdefault(step.distance + 1, []).append(step.to(node, via, lines))
        return found

    found = walk(certain=False) | walk(certain=True)
    if fields:
        fields.holders = {id: it for id, it in fields.holders.items() if id not in found}
    for step in sorted(ends, key=lambda it: it.distance):
        if step.node.id not in found or step.certain > found[step.node.id].certain:
            found[step.node.id] = step
    return dict(sorted(found.items(), key=lambda item: item[1].distance))


def steps_at(graph: Graph, nodes: Iterable[Node]) -> list[Step]:
    """The start of a walk from `nodes` and all that is defined inside them."""
    return [Step(it, 0) for node in nodes for it in (node, *members(graph, node))]


def with_members(graph: Graph, nodes: Iterable[Node]) -> list[str]:
    """The same, as ids for `reach`."""
    return [step.node.id for step in steps_at(graph, nodes)]


class Leads:
    """The hops of one walk, besides the joined ones. The viewer's page holds those of every node.

    So a node's hops may not depend on the way by which the walk came to it.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        possible: bool = False,
        fields: Fields | None = None,
        dispatch: Dispatchers | None = None,
    ) -> None:
        self._graph, self._possible, self._fields = graph, possible, fields
        self._dispatch = dispatch or self._new_dispatchers
        self._done: set[str] = set()  # base methods and unresolved names whose callers are found
        self._holders = cache(partial(holders_in, graph))
        self._unlinked_by_word = cache(partial(unlinked_by_word, graph))
        endpoints = cache(graph.endpoints)
        self._fits_any = cache(lambda request: any(fits_whole(request, it) for it in endpoints()))

    def hops(self, node: Node, *, is_start: bool) -> list[Hop]:
        hops: Iterable[Hop] = self._own(node, is_start)
        if fields := self._fields:
            hops = fields.narrowed(node, fields.across_relations(node, hops), is_start=is_start)
            hops = [*hops, *fields.by_name(node, is_start=is_start)]
        return [*hops, *self._unlinked(node)] if node.kind == "endpoint" else list(hops)

    def minds_start(self, node: Node) -> bool:
        """Whether its hops may be others where a walk starts."""
        if self._fields and self._fields.minds_start(node):
            return True
        return any(edge.kind in FIRST_STEP_ONLY for edge in self._graph.edges_to(node.id))

    def ends_at(self, via: str) -> bool:
        """Whether a node that such a step comes to is listed, but leads no further."""
        return self._fields is not None and via == "relates_to"

    def _own(self, node: Node, is_start: bool) -> Iterator[Hop]:
        graph, possible, done = self._graph, self._possible, self._done
        for edge in graph.edges_to(node.id):
            if is_start or edge.kind not in FIRST_STEP_ONLY:
                yield from held_by(edge, self._holders)
                yield Hop(edge.source, via_of(edge), edge.lines)
                if edge.kind == "uses":
                    yield from servers(graph, edge.source)
        if node.kind == "method":
            for base in overridden(graph, node.id, set()):
                yield from self._dispatch(graph, base, USES)
            if possible and (name := f"{type(conventions_of(node.id))} {node.name}") not in done:
                done.add(name)
                calls = unresolved_callers(graph, node)
                yield from (Hop(call.source, "possible", call.lines) for call in calls)
        if node.parent and stands_for_parent(node):
            yield Hop(node.parent, "member", ())
        elif node.parent and is_hook(graph, node, any_class=possible):
            yield Hop(node.parent, "hook", ())

    def _new_dispatchers(self, graph: Graph, base: str, kinds: tuple[str, ...]) -> Iterable[Hop]:
        if base in self._done:
            return ()
        self._done.add(base)
        return dispatchers(graph, base, kinds)

    def _unlinked(self, node: Node) -> Iterator[Hop]:
        """A test whose request could be for an endpoint is worth running."""
        graph = self._graph
        by_word, route = self._unlinked_by_word(), (node.details or {}).get("path", "")
        near = sorted({it for word in segments_of(route) for it in by_word.get(word, ())})
        for request in requests_for(graph, [node], near):
            is_test = (sender := graph.node(request.source)) and "test" in sender.tags
            # A test gives the whole path, so a route that only ends like it is the last resort.
            if self._possible or (
                is_test and (fits_whole(request, node) or not self._fits_any(request))
            ):
                yield Hop(request.source, "unlinked", request.lines)


def holders_in(graph: Graph, path: str) -> Holders:
    """The variables that each line of a file's top level assigns, or else may alter.

    The top level of a component's file is mostly its template, whose lines alter nothing.
    """
    nodes = graph.nodes_in(path)
    variables = {it.id: it for it in nodes if it.kind == "variable" and it.parent == path}
    altered: Holders = {}
    is_component = any(it.id == path and "component" in it.tags for it in nodes)
    for edge in graph.edges_from(path, "uses") if variables and not is_component else ():
        for line in edge.lines if edge.target in variables else ():
            altered.setdefault(line, []).append(edge.target)
    assigned: Holders = {}
    for id, it in variables.items():
        for line in range(it.line or 1, (it.end_line or 0) + 1):
            assigned.setdefault(line, []).append(id)
    return altered | assigned


def held_by(edge: Edge, holders: Callable[[str], Holders]) -> Iterator[Hop]:
    """An edge in `app = create_app()` or `app.add(view)` starts at the module, yet shapes `app`."""
    if SEPARATOR not in edge.source and edge.kind != "imports":
        for line in edge.lines:
            yield from (Hop(id, edge.kind, (line,)) for id in holders(edge.source).get(line, ()))


def stands_for_parent(node: Node) -> bool:
    """Whether a node can take effect with no edge to itself, wherever its parent is used."""
    if "test_case" in node.tags or node.kind in ("endpoint", "section"):
        return False
    if "test" in node.tags and node.name.startswith(conventions_of(node.id).set_up):
        return True
    if node.parent == node.file:
        return False
    if node.kind != "method":  # a field, an inner class or a closure
        return True
    return conventions_of(node.id).is_implicit(node)


def is_hook(graph: Graph, node: Node, *, any_class: bool = False) -> bool:
    """Whether a library may be what calls a method, as it does a view's `get` or a form's `clean`.

    The library's code is unknown, so the signs are these: the class has a base from outside the
    project, and the method calls that base's method of its name or has no user in the project.
    Any override in a class that serves an endpoint counts too.
    """
    if node.kind != "method" or not node.parent or {"test_case", "fixture"} & {*node.tags}:
        return False
    if graph.edges_from(node.id, "overrides") and graph.edges_to(node.parent, "handled_by"):
        return True
    if not (any_class or _has_outside_base(graph, node.parent)):
        return False
    for edge in graph.edges_from(node.id, "calls"):
        if edge.target.startswith("external:") and edge.target.endswith(f".{node.name}"):
            return True
    methods = node.id, *overridden(graph, node.id, set())
    users = (user for id in methods for user in _users(graph, id))
    if "test" in node.tags:
        return next(users, None) is None
    # That a test calls it shows nothing of how the product does.
    return all("test" in user.tags for user in filter(None, map(graph.node, users)))


def _users(graph: Graph, method: str) -> Iterator[str]:
    """An override that calls it only hands on a call, from whoever makes that."""
    for edge in graph.edges_to(method):
        if edge.kind in USES and method not in overridden(graph, edge.source, set()):
            yield edge.source


def _has_outside_base(graph: Graph, id: str) -> bool:
    outside = (base for base in lineage(graph, id) if base.startswith("external:"))
    idle = conventions_of(id).idle_bases
    return any(not base.split(":", 2)[2].startswith(idle) for base in outside)
