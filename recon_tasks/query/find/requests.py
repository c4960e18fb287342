"""Who calls an endpoint, and which requests reach none. Internal."""

from collections.abc import Iterable
from typing import NamedTuple

from recon_tasks.model import Unresolved, path_of
from recon_tasks.store.graph.view import Graph

REASONS = {
    "no_route": "no route serves this path",
    "other_method": "the path is served, but not for this method",
    "other_service": "the path is served, but not by the service that its host names",
    "several_routes": "several routes fit, and their order is not known",
    "unknown_method": "its method is known only at run time",
    "unknown_address": "too much of its address is known only at run time",
}


class Caller(NamedTuple):
    """Code that sends a request to an endpoint."""

    id: str
    file: str
    lines: tuple[int, ...]


class UnlinkedRequest(NamedTuple):
    """A request that reaches no endpoint, with what is known of it."""

    source: str
    file: str
    lines: tuple[int, ...]
    method: str
    path: str  # `{?}` is one computed value, and `{...}` any part of an address
    reason: str  # a key of REASONS
    candidates: tuple[str, ...]  # ids of the endpoints whose path fits


def callers_of(graph: Graph, endpoint: str) -> tuple[Caller, ...]:
    """Product code first."""
    edges = list(graph.edges_to(endpoint, "requests"))
    edges.sort(key=lambda edge: _is_test(graph, edge.source))
    return tuple(Caller(edge.source, path_of(edge.source), edge.lines) for edge in edges)


def unlinked_requests(
    graph: Graph, among: Iterable[Unresolved] | None = None
) -> list[UnlinkedRequest]:
    """All of the project's, unless `among` is given. Product code first, then by reason."""
    kept = [it for it in (graph.unresolved() if among is None else among) if it.kind == "requests"]
    if not kept:
        return []
    from recon_tasks.languages.kit.routing.matching import Matcher

    matcher, found = Matcher(graph.endpoints()), []
    for source, _, name, lines in kept:
        method, _, path = name.partition(" ")
        reason, close = matcher.why_unlinked(method, path)
        found.append(
            UnlinkedRequest(source, path_of(source), lines, method, path, reason, tuple(close))
        )
    order = list(REASONS)
    return sorted(
        found,
        key=lambda it: (_is_test(graph, it.source), order.index(it.reason), it.file, it.lines),
    )


def _is_test(graph: Graph, id: str) -> bool:
    node = graph.node(id)
    return node is not None and "test" in node.tags
