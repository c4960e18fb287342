"""The pages that show what a change reaches. Internal."""

from collections.abc import Iterable

from recon_tasks.knowledge.entries import entries_in
from recon_tasks.model import PAGE, Node
from recon_tasks.query.trace.steps import Step
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import Extracts


def pages_among(graph: Graph, steps: Iterable[Step]) -> list[Step]:
    """One more step to each page whose component is reached, nearest first."""
    reached = {step.node.id: step for step in steps}
    points = graph.entry_points()
    paths = {path for path, it in points if it.kind == PAGE and it.target in reached}
    found = []
    for number, path, _ in Extracts(graph).files(paths):
        for entry, spans in entries_in(graph, number, path):
            if entry.kind == PAGE and (step := reached.get(entry.target or "")):
                node = Node(entry.id, PAGE, entry.name, entry.name, path, *spans[0])
                found.append(step.to(node, "handled_by"))
    return sorted(found, key=lambda step: (not step.certain, step.distance, step.node.id))


def components_at(graph: Graph, address: str) -> list[Node]:
    """The components that the pages of this path show."""
    paths = {path for path, it in graph.entry_points() if it.kind == PAGE}
    shown = {
        entry.target
        for number, path, _ in Extracts(graph).files(paths)
        for entry, _ in entries_in(graph, number, path)
        if entry.kind == PAGE and entry.target and entry.name.rstrip("/") == address.rstrip("/")
    }
    return [node for id in sorted(shown) if (node := graph.node(id))]
