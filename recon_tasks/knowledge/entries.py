"""The ways into a program that one file declares. Internal."""

from collections import Counter
from typing import NamedTuple

from recon_tasks.model import SEPARATOR, EntryPoint, node_id
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import Extracts

Spans = list[tuple[int, int]]


class Entry(NamedTuple):
    """An endpoint or another entry point."""

    id: str  # also its workflow's; for an endpoint, the id of that node
    kind: str  # endpoint, script, main, command, management_command, task or page
    name: str
    target: str | None  # the function, class or module that runs, if it is known
    framework: str | None = None


def entries_in(graph: Graph, file: int, path: str) -> list[tuple[Entry, Spans]]:
    """Each entry with the lines that declare it, sorted. Test code has none."""
    extracts = Extracts(graph)
    if extracts.is_test(file):
        return []
    endpoints, points = extracts.endpoints(file, path), extracts.entry_points(file)
    if not (endpoints or points):
        return []
    found: dict[Entry, Spans] = {}
    for node in endpoints:
        details = node.details or {}
        name = f"{details.get('method')} {details.get('path')}"
        handler, framework = details.get("handler"), details.get("framework")
        found[Entry(node.id, "endpoint", name, handler, framework)] = []
    namesakes = Counter(ends[:2] for ends in {point[:3] for point in points})
    for point in points:
        id = _id(path, point, alone=namesakes[point[:2]] == 1)
        entry = Entry(id, point.kind, point.name, point.target)
        found.setdefault(entry, []).append((point.line, point.end_line))
    return sorted(found.items(), key=lambda item: item[0].id)


def _id(path: str, point: EntryPoint, *, alone: bool) -> str:
    # The space keeps it apart from the id of any definition.
    name = f"{point.kind} {point.name}"
    target = point.target.removeprefix(path + SEPARATOR)
    return node_id(path, name if alone else f"{name} ({target})")
