"""The endpoints and entities of a project. Internal."""

from collections.abc import Sequence
from typing import NamedTuple

from recon_tasks.model import UNKNOWN, Node
from recon_tasks.query.find.requests import Caller, UnlinkedRequest, callers_of, unlinked_requests
from recon_tasks.store.graph.view import Graph


class Listing(NamedTuple):
    """Endpoints or entities. What each adds to a node is in its `details`."""

    results: tuple[Node, ...]  # product code first
    total: int
    # Only for endpoints:
    callers: tuple[tuple[Caller, ...], ...] = ()  # of each result
    unlinked: tuple[UnlinkedRequest, ...] = ()  # the requests that reach no endpoint
    unlinked_total: int = 0


def endpoints(graph: Graph, text: str, method: str | None, limit: int | None) -> Listing:
    """Sorted by path and method. An endpoint that takes any method takes `method` too."""
    rows = []
    for node in graph.endpoints():
        details = node.details or {}
        path, its = details.get("path", ""), details.get("method", "")
        fits = _mentions(text, f"{its} {path}", details.get("handler"), node.file)
        if fits and (method is None or its in (method.upper(), "ANY")):
            rows.append((("test" in node.tags, path, its, node.id), node))
    listed = _listed([node for _, node in sorted(rows, key=lambda row: row[0])], limit)
    unlinked = [
        it
        for it in unlinked_requests(graph)
        if _mentions(text, f"{it.method} {it.path}", it.source)
        and (method is None or it.method in (method.upper(), UNKNOWN))
    ]
    return listed._replace(
        callers=tuple(callers_of(graph, node.id) for node in listed.results),
        unlinked=tuple(unlinked[:limit]),
        unlinked_total=len(unlinked),
    )


def entities(graph: Graph, text: str, limit: int | None) -> Listing:
    found = [
        node
        for node in graph.entities()
        if (entity := (node.details or {}).get("entity"))
        and _mentions(text, node.id, node.qualname, entity["table"])
    ]
    return _listed(sorted(found, key=lambda node: "test" in node.tags), limit)


def _mentions(text: str, *fields: str | None) -> bool:
    return any(text.casefold() in field.casefold() for field in fields if field)


def _listed(nodes: Sequence[Node], limit: int | None) -> Listing:
    return Listing(tuple(nodes[:limit]), len(nodes))
