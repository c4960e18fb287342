"""The slices of one source, as bytes. Internal."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from recon_tasks.knowledge.workflows import MAX_DEPTH, MAX_STEPS, Workflow
from recon_tasks.model import EDGE_KINDS, SEPARATOR, Edge, Node, SliceId
from recon_tasks.slices.names import DOMAINS, slice_path
from recon_tasks.slices.writer import Inline, Written, to_yaml, written
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import File
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import WorkflowRows
from recon_tasks.store.outputs.slices import Slices, StoredSlice

Element = dict[str, Any]

_TARGET = itemgetter(1)
_EDGE_ORDER = {kind: position for position, kind in enumerate(EDGE_KINDS)}


class Content(NamedTuple):
    tags: tuple[str, ...]
    lines: tuple[int | None, int | None]
    element: Element


class SourceView:
    """One file's nodes, with what starts at each."""

    def __init__(self, store: Store, file: File, line_numbers: bool, shared: Graph) -> None:
        self.store, self.line_numbers, self.shared = store, line_numbers, shared
        own = Graph(store).file(file.path)
        self.nodes, self.edges = own.nodes, own.edges_by_source
        self.unresolved = own.unresolved_by_source


def render_slices(shared: Graph, file: File, line_numbers: bool) -> Iterator[tuple[str, bytes]]:
    """Each slice that `file` owns, after its path under `.ste/state/`.

    `shared` serves many files, and is asked only for externals, so that it stays small.
    """
    store = shared.store
    stored = Slices(store).of_file(file.number)
    if not stored:
        return
    view = SourceView(store, file, line_numbers, shared)
    for item in stored:
        tags, (line, end_line), element = ELEMENTS[item.type](view, item)
        lines = {"line": line, "end_line": end_line} if line_numbers else {}
        document = {
            "_slice": {
                "id": item.id,
                "domain": DOMAINS[item.type],
                "type": item.type,
                "source_files": (file.path,),
                "references": _references(item.references),
                "referenced_by": _references(item.referenced_by),
                "tags": (file.language, *tags),
            },
            "element": element,
            "provenance": Inline(
                file=file.path, **lines, language=file.language, extractor=f"recon-{file.language}"
            ),
        }
        yield slice_path(item.type, item.id), to_yaml(document)


def _references(slices: list[SliceId]) -> list[Written]:
    return [line for _, line in sorted(map(_reference, set(slices)))]


@lru_cache(maxsize=10_000)
def _reference(slice: SliceId) -> tuple[tuple[str, ...], Written]:
    """What it sorts by, and its line."""
    fields = {"domain": DOMAINS[slice[0]], "type": slice[0], "id": slice[1]}
    return tuple(fields.values()), written(fields)


def _content(node: Node, element: Element) -> Content:
    return Content(node.tags, (node.line, node.end_line), element)


def _module(view: SourceView, item: StoredSlice) -> Content:
    module = view.nodes[item.id]
    element: Element = {"name": module.qualname}
    _add_docstring(element, module)
    element["imports"] = []
    _add_edges(element, view, module)
    symbols = [node for node in view.nodes.values() if node.kind not in ("module", "endpoint")]
    # By name alone, a moved definition changes nothing and branches seldom add at one place.
    symbols.sort(key=lambda node: ((node.line or 0) * view.line_numbers, node.id))
    element["symbols"] = [_symbol(view, node, module.tags) for node in symbols]
    return _content(module, element)


def _symbol(view: SourceView, node: Node, module_tags: tuple[str, ...]) -> Element:
    symbol: Element = {"name": node.id.partition(SEPARATOR)[2], "kind": node.kind}
    if node.kind == "variable" and node.signature.startswith(": "):
        symbol["type"] = node.signature[2:]
    elif node.signature:
        symbol["signature"] = node.signature
    if view.line_numbers:
        symbol["lines"] = node.line, node.end_line
    if node.tags != module_tags and (tags := tuple(t for t in node.tags if t not in module_tags)):
        symbol["tags"] = tags
    _add_docstring(symbol, node)
    if node.details:
        for key, value in node.details.items():
            if isinstance(value, list):
                symbol[key] = tuple(value)
    _add_edges(symbol, view, node)
    return symbol


def _entity(view: SourceView, item: StoredSlice) -> Content:
    node = view.nodes[item.id]
    element: Element = {"name": node.qualname}
    _add_docstring(element, node)
    element.update(_one_a_line(dict((node.details or {})["entity"])))
    return _content(node, element)


def _endpoint(view: SourceView, item: StoredSlice) -> Content:
    node = view.nodes[item.id]
    element: Element = {"name": node.name}
    _add_docstring(element, node)
    element.update(_one_a_line(dict(node.details or {})))
    return _content(node, element)


def _workflow(view: SourceView, item: StoredSlice) -> Content:
    """It has no lines, not even its own file's: they would move with every edit above it."""
    workflow: Workflow = unpack(WorkflowRows(view.store).content(item.id) or b"", Workflow)
    element: Element = {"name": workflow.name, "kind": workflow.kind, "target": workflow.target}
    if workflow.docstring:
        element["docstring"] = workflow.docstring
    element["limits"] = Inline(depth=MAX_DEPTH, steps=MAX_STEPS)
    element["truncated"] = workflow.truncated
    element["steps"] = [
        Inline(depth=step.depth, id=step.id, **({"note": step.note} if step.note else {}))
        for step in workflow.steps
    ]
    for key in ("entities", "env_vars", "libraries", "stdlib", "raises", "unresolved"):
        element[key] = list(getattr(workflow, key))
    return Content((workflow.kind,), (None, None), element)


ELEMENTS: dict[str, Callable[[SourceView, StoredSlice], Content]] = {
    "module": _module,
    "entity": _entity,
    "endpoint": _endpoint,
    "workflow": _workflow,
}
"""What each type of slice holds."""


def _one_a_line(details: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in details.items():
        if isinstance(value, list):
            value = [Inline(item) if isinstance(item, dict) else item for item in value]
        yield key, value


def _add_docstring(element: Element, node: Node) -> None:
    if node.docstring:
        element["docstring"] = " ".join(node.docstring.partition("\n\n")[0].split())


def _add_edges(element: Element, view: SourceView, node: Node) -> None:
    # Slices without lines are there to be committed, so a new function adds few lines to a review.
    is_brief = not view.line_numbers and node.kind != "module"
    if edges := view.edges.get(node.id):
        targets: dict[str, list[Any]] = {}
        for edge in sorted(edges, key=_TARGET):
            entry = _import(view, edge) if edge.kind == "imports" else edge.target
            targets.setdefault(edge.kind, []).append(entry)
        for kind in _in_order(tuple(targets)):
            element[kind] = tuple(targets[kind]) if is_brief else targets[kind]
    if unresolved := view.unresolved.get(node.id):
        names: dict[str, list[str]] = {}
        for item in sorted(unresolved):
            names.setdefault(item.kind, []).append(item.name)
        by_kind = {kind: tuple(found) for kind, found in names.items()}
        element["unresolved"] = Inline(by_kind) if is_brief else by_kind


@lru_cache(maxsize=1000)
def _in_order(kinds: tuple[str, ...]) -> list[str]:
    return sorted(kinds, key=lambda kind: (_EDGE_ORDER.get(kind, 0), kind))


def _import(view: SourceView, edge: Edge) -> Inline:
    entry = Inline(id=edge.target)
    if edge.target.startswith("external:") and (node := view.shared.node(edge.target)):
        entry["origin"] = (node.details or {}).get("origin")
    if edge.tags:
        entry["tags"] = edge.tags
    return entry
