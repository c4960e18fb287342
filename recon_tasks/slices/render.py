"""The slices of one source, as bytes. Internal."""

from collections.abc import Callable
from typing import Any, NamedTuple

from recon_tasks.knowledge.workflows import MAX_DEPTH, MAX_STEPS, Workflow
from recon_tasks.model import Node
from recon_tasks.slices.modules import Element, ModuleElement, described
from recon_tasks.slices.names import DOMAINS, slice_path
from recon_tasks.slices.references import References
from recon_tasks.slices.scalars import block, flow
from recon_tasks.slices.writer import HEADER, Inline, Written, inline, mapping, number
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import File
from recon_tasks.store.graph.view import FileGraph, Graph
from recon_tasks.store.outputs.knowledge import WorkflowRows
from recon_tasks.store.outputs.slices import Slices, StoredSlice


class Content(NamedTuple):
    tags: tuple[str, ...]
    line: int | None
    end_line: int | None
    element: Element


class Source(NamedTuple):
    """What the slices of one file are made from."""

    own: FileGraph
    shared: Graph  # serves many files, and is asked only for externals, so that it stays small
    line_numbers: bool


class Renderer:
    """It keeps what it has read, so make a new one when the store has changed."""

    def __init__(self, store: Store, line_numbers: bool) -> None:
        self._slices, self._line_numbers = Slices(store), line_numbers
        self._references = References(self._slices)
        self._shared = Graph(store)

    def __call__(self, file: File) -> list[tuple[str, bytes]]:
        """Each slice that `file` owns, after its path under `.ste/state/`."""
        own = FileGraph(self._shared.store.db, file.number)
        source = Source(own, self._shared, self._line_numbers)
        return [
            (slice_path(item.type, item.id), self._document(file, source, item).encode())
            for item in self._slices.of_file(file.number)
        ]

    def _document(self, file: File, source: Source, item: StoredSlice) -> str:
        tags, line, end_line, element = ELEMENTS[item.type](source, item)
        path, language = flow(file.path), inline(file.language)
        lines = f" line: {number(line)}, end_line: {number(end_line)}," * self._line_numbers
        extractor = flow(f"recon-{file.language}")
        return f"""{HEADER}
_slice:
  id: {block(item.id)}
  domain: {DOMAINS[item.type]}
  type: {item.type}
  source_files: [{path}]
  references:{self._references.listed(item.references)}
  referenced_by:{self._references.listed(item.referenced_by)}
  tags: [{", ".join([language, *map(flow, tags)])}]
element:
{mapping(element, "  ")}
provenance: {{file: {path},{lines} language: {language}, extractor: {extractor}}}
"""


def _content(node: Node, element: Element) -> Content:
    return Content(node.tags, node.line, node.end_line, element)


def _module(source: Source, item: StoredSlice) -> Content:
    module = source.own.nodes[item.id]
    return _content(module, ModuleElement(module, *source).element())


def _entity(source: Source, item: StoredSlice) -> Content:
    node = source.own.nodes[item.id]
    entity = dict((node.details or {})["entity"])
    return _content(node, described(node, node.qualname) | _one_a_line(entity))


def _endpoint(source: Source, item: StoredSlice) -> Content:
    node = source.own.nodes[item.id]
    return _content(node, described(node, node.name) | _one_a_line(dict(node.details or {})))


def _workflow(source: Source, item: StoredSlice) -> Content:
    """It has no lines, not even its own file's: they would move with every edit above it."""
    workflow: Workflow = unpack(WorkflowRows(source.shared.store).content(item.id) or b"", Workflow)
    element: Element = {"name": workflow.name, "kind": workflow.kind, "target": workflow.target}
    if workflow.docstring:
        element["docstring"] = workflow.docstring
    element["limits"] = Inline(depth=MAX_DEPTH, steps=MAX_STEPS)
    element["truncated"] = workflow.truncated
    element["steps"] = Written(
        [
            f"{{depth: {step.depth}, id: {flow(step.id)}, note: {flow(step.note)}}}"
            if step.note
            else f"{{depth: {step.depth}, id: {flow(step.id)}}}"
            for step in workflow.steps
        ]
    )
    for key in ("entities", "env_vars", "libraries", "stdlib", "raises", "unresolved"):
        element[key] = Written(map(block, getattr(workflow, key)))
    return Content((workflow.kind,), None, None, element)


ELEMENTS: dict[str, Callable[[Source, StoredSlice], Content]] = {
    "module": _module,
    "entity": _entity,
    "endpoint": _endpoint,
    "workflow": _workflow,
}
"""What each type of slice holds."""


def _one_a_line(details: dict[str, Any]) -> Element:
    for key, value in details.items():
        if isinstance(value, list) and value:
            details[key] = Written([block(it) if type(it) is str else inline(it) for it in value])
    return details
