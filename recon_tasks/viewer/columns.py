"""The graph as the viewer's page reads it: lists of numbers and strings, in two blocks. Internal.

A node is its place in `tree.walk`. An id or a qualname is left empty where the page can spell it
from the parent's, which is nearly always. The `graph` block is all that the first screen needs;
`texts` is unpacked after it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from recon_tasks.knowledge.architecture import Architecture, architecture_of, packaging_of
from recon_tasks.knowledge.conventions import is_constructor
from recon_tasks.knowledge.packages import ROOT, is_front
from recon_tasks.knowledge.quotes import Quotes
from recon_tasks.knowledge.workflows import Workflow, workflows_of
from recon_tasks.model import SEPARATOR, Details, Edge, Node
from recon_tasks.query.diff.changes import Changes
from recon_tasks.query.trace.reach import (
    FIRST_STEP_ONLY,
    USES,
    held_by,
    holders_in,
    is_hook,
    stands_for_parent,
)
from recon_tasks.store.graph.view import Graph
from recon_tasks.viewer.tree import FOLDER, walk

Block = dict[str, Any]  # as JSON holds it
Numbers = Mapping[str, int]

_FLAG_TAGS = ("test", "test_case", "component")
_FLAG_NAMES = (*_FLAG_TAGS, "stands_for_parent", "is_constructor")
_FLAGS = {name: 1 << bit for bit, name in enumerate(_FLAG_NAMES)}
_FILES = ("module", "document")
_LATE_DETAILS = ("decorators", "raises")
_LONGEST_DOCSTRING = 1200


class Columns(NamedTuple):
    graph: Block
    texts: Block


def columns(graph: Graph, name: str, changes: Changes | None) -> Columns:
    nodes = walk(graph.nodes(), name) + list(map(_gone, changes.removed if changes else ()))
    numbers = {node.id: number for number, node in enumerate(nodes)}
    edges = graph.edges()
    architecture, workflows = architecture_of(graph), workflows_of(graph)
    first = {
        "name": name,
        **_nodes(graph, nodes, numbers),
        **_edges(edges, numbers),
        **_packages(architecture, nodes, numbers),
        "purposes": _purposes(graph, architecture, nodes, numbers),
        "workflows": len(workflows),
        "rules": _rules(graph, edges, numbers),
        "changes": changes and _changes(changes, numbers),
    }
    texts = {
        "signature": [node.signature for node in nodes],
        "docstring": [_shortened(node.docstring) for node in nodes],
        "tags": [" ".join(node.tags) for node in nodes],
        "details": _late_details(graph, nodes, numbers),
        "workflows": [_workflow(workflow, numbers) for workflow in workflows],
    }
    return Columns(first, texts)


def _nodes(graph: Graph, nodes: Sequence[Node], numbers: Numbers) -> Block:
    kinds = sorted({node.kind for node in nodes})
    parents = [None if node.parent is None else nodes[numbers[node.parent]] for node in nodes]
    pairs = list(zip(nodes, parents, strict=True))
    details = (
        {key: value for key, value in (node.details or {}).items() if key not in _LATE_DETAILS}
        for node in nodes
    )
    return {
        "nodeKinds": kinds,
        "flags": _FLAGS,
        "nodes": {
            "kind": [kinds.index(node.kind) for node in nodes],
            "name": [node.name for node in nodes],
            "up": [numbers[it.id] - numbers[above.id] if above else 0 for it, above in pairs],
            "id": [_id(*pair) for pair in pairs],
            "qualname": [_qualname(*pair) for pair in pairs],
            "line": [node.line or 0 for node in nodes],
            "flags": [_flags(graph, node) for node in nodes],
        },
        "details": {number: found for number, found in enumerate(details) if found},
    }


def _id(node: Node, parent: Node | None) -> str:
    if parent is None or node.kind in _FILES:
        return node.id
    joint = SEPARATOR if parent.kind in _FILES else "."
    return "" if node.kind == FOLDER or node.id == f"{parent.id}{joint}{node.name}" else node.id


def _qualname(node: Node, parent: Node | None) -> str:
    is_spelled = node.kind == FOLDER or (
        parent and node.qualname == f"{parent.qualname}.{node.name}"
    )
    return "" if is_spelled else node.qualname or node.id


def _flags(graph: Graph, node: Node) -> int:
    flags = sum(_FLAGS[tag] for tag in _FLAG_TAGS if tag in node.tags)
    is_member = node.parent and node.kind not in (FOLDER, *_FILES)
    if is_member and (stands_for_parent(node) or is_hook(graph, node)):
        flags |= _FLAGS["stands_for_parent"]
    if node.kind == "method" and is_constructor(node.id):
        flags |= _FLAGS["is_constructor"]
    return flags


def _rules(graph: Graph, edges: Sequence[Edge], numbers: Numbers) -> Block:
    """What the page needs, beside edges and flags, to walk as `reach` does."""
    holders = cache(partial(holders_in, graph))
    held = defaultdict(list)
    for edge in edges:
        for hop in held_by(edge, holders):
            held[numbers[edge.target]].append((numbers[hop.id], hop.via))
    return {
        "firstStepOnly": FIRST_STEP_ONLY,
        "uses": USES,
        "heldBy": held,
    }


def _edges(found: Sequence[Edge], numbers: Numbers) -> Block:
    """Sorted by source, then in source order. `count` says how many start at each node."""
    edges = sorted(
        (numbers[source], lines[0] if lines else 0, numbers[target], kind, tags)
        for source, target, kind, lines, tags in found
    )
    kinds = sorted({edge[3] for edge in edges})
    counts = [0] * len(numbers)
    for edge in edges:
        counts[edge[0]] += 1
    return {
        "edgeKinds": kinds,
        "edges": {
            "count": counts,
            "line": [edge[1] for edge in edges],
            "target": [edge[2] for edge in edges],
            "kind": [kinds.index(edge[3]) for edge in edges],
            "loose": [int("type_only" in edge[4] or "deferred" in edge[4]) for edge in edges],
        },
    }


def _packages(architecture: Architecture, nodes: Sequence[Node], numbers: Numbers) -> Block:
    """The layers from the top down, and the role of each package or folder that is in none."""
    packaging = packaging_of(architecture)

    def numbers_of(id: str) -> list[int]:
        if id != ROOT:
            return [numbers[it] for it in (id, f"{id}/") if it in numbers]
        modules = (it for it in nodes if it.kind == "module" and "test" not in it.tags)
        return [numbers[it.id] for it in modules if it.parent == "" and packaging.of(it.id) == id]

    roles = [(it.id, "unlinked") for it in architecture.packages if it.layer is None]
    layers = ([n for id in layer for n in numbers_of(id)] for layer in architecture.layers[::-1])
    return {
        "layers": [layer for layer in layers if layer],
        "roles": {n: role for id, role in (*roles, *architecture.aside) for n in numbers_of(id)},
    }


def _purposes(
    graph: Graph, architecture: Architecture, nodes: Sequence[Node], numbers: Numbers
) -> dict[int, str]:
    """The sentence for each file, and for each folder that of its front module or README."""
    quotes, purposes = Quotes(graph), {0: architecture.purpose}
    for number, node in enumerate(nodes):
        if node.kind in _FILES and node.docstring:
            purposes[number] = purpose = quotes.of(node.id)
            if purpose and (is_front(node.id) or node.name.lower() == "readme.md"):
                purposes.setdefault(numbers[node.parent or ""], purpose)
    for package in architecture.packages:
        if package.purpose and (folder := numbers.get(f"{package.id}/")):
            purposes[folder] = package.purpose
    return purposes


def _late_details(graph: Graph, nodes: Iterable[Node], numbers: Numbers) -> dict[int, Block]:
    found: defaultdict[int, Block] = defaultdict(dict)
    for number, node in enumerate(nodes):
        for key, value in (node.details or {}).items():
            if key in _LATE_DETAILS:
                found[number][key] = value
    for item in graph.unresolved():
        found[numbers[item.source]].setdefault("unresolved", []).append(item.name)
    return found


def _workflow(workflow: Workflow, numbers: Numbers) -> Block:
    return workflow._asdict() | {
        "file": numbers.get(workflow.file, 0),
        # A handler from a library is a node only if some edge names it.
        "steps": [(it.depth, numbers[it.id], it.note) for it in workflow.steps if it.id in numbers],
        "entities": [numbers[id] for id in workflow.entities],
    }


def _gone(node: Node) -> Node:
    """A removed node lies outside the tree, as an external does, with its file for a package."""
    details = Details(package=node.file or "")
    if node.kind == "endpoint" and (route := node.details):
        details |= Details(method=route.get("method", ""), path=route.get("path", ""))
    return node._replace(parent=None, details=details)


def _changes(changes: Changes, numbers: Numbers) -> Block:
    return changes._asdict() | {
        "added": [numbers[node.id] for node in changes.added],
        "changed": [numbers[node.id] for node in changes.changed],
        "removed": [numbers[node.id] for node in changes.removed],
        "steps": [
            (numbers[step.node.id], numbers[step.previous.node.id], step.via)
            for step in changes.steps
            if step.previous
        ],
    }


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_DOCSTRING else f"{text[:_LONGEST_DOCSTRING]}…"
