"""The endpoints and entities of a project. Internal."""

from collections.abc import Sequence
from typing import NamedTuple

from recon_tasks.model import Node
from recon_tasks.store.graph.view import Graph


class Listing(NamedTuple):
    """Endpoints or entities. What each adds to a node is in its `details`."""

    results: tuple[Node, ...]  # product code first
    total: int


def endpoints(graph: Graph, text: str, method: str | None, limit: int | None) -> Listing:
    """Sorted by path and method. An endpoint that takes any method takes `method` too."""
    rows = []
    for node in graph.endpoints():
        details = node.details or {}
        path, its = details.get("path", ""), details.get("method", "")
        fits = _mentions(text, f"{its} {path}", details.get("handler"), node.file)
        if fits and (method is None or its in (method.upper(), "ANY")):
            rows.append((("test" in node.tags, path, its, node.id), node))
    return _listed([node for _, node in sorted(rows, key=lambda row: row[0])], limit)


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
