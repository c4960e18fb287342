"""The graph as the viewer's page reads it: blocks of numbers and strings. Internal.

A node is its place in `tree.walk`. An id or a qualname is left empty where the page can spell it
from the parent's, which is nearly always. The `graph` block is all that the first screen needs;
each of the others is unpacked when a view first asks for it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from recon_tasks.knowledge.architecture import Architecture, architecture_of, packaging_of
from recon_tasks.knowledge.conventions import outlined_language
from recon_tasks.knowledge.packages import ROOT, is_front
from recon_tasks.knowledge.quotes import Quotes
from recon_tasks.knowledge.workflows import Workflow, workflows_of
from recon_tasks.model import SEPARATOR, Details, Edge, Node
from recon_tasks.query.diff.changes import Changes
from recon_tasks.query.paths import storable
from recon_tasks.query.rules.breaches import RulesReport
from recon_tasks.query.source import owners, source_lines
from recon_tasks.query.trace.joined import Joined
from recon_tasks.query.trace.pages import pages_among
from recon_tasks.query.trace.steps import Step
from recon_tasks.query.unused.sweep import find_unused
from recon_tasks.store.graph.view import Graph
from recon_tasks.viewer import findings, relations, steps
from recon_tasks.viewer.flows import flows
from recon_tasks.viewer.services import services
from recon_tasks.viewer.steps import Block, Numbers
from recon_tasks.viewer.tree import FOLDER, walk

_FLAGS = {name: 1 << bit for bit, name in enumerate(("test", "component"))}
_FILES = ("module", "document")
_LATE_DETAILS = ("decorators", "raises")
_LONGEST_DOCSTRING = 1200

MOST_SWEPT = 1000
"""Finding unused code reads every word of a project, so with more modules it must be asked for."""


class Subject(NamedTuple):
    """The project that a page shows."""

    name: str
    root: str
    unread: Mapping[str, str]  # the language of each file that recon does not read, or outlines
    unused: bool = False  # whether to look for unused code, whatever the size


class Columns(NamedTuple):
    graph: Block
    texts: Block
    calls: Block
    reach: Block
    flows: Block
    lines: Block


def columns(
    graph: Graph, subject: Subject, rules: RulesReport | str | None, changes: Changes | None
) -> Columns:
    """`rules` may also be the reason why they could not be checked."""
    pages = pages_among(graph, (Step(node, 0) for node in graph.nodes()))
    nodes = walk(graph.nodes(), name := storable(subject.name))
    apart = (*(it.node for it in pages), *(changes.removed if changes else ()))
    nodes += {it.id: _apart(it) for it in apart if not graph.node(it.id)}.values()
    numbers = {node.id: number for number, node in enumerate(nodes)}
    edges, edge_lines = _edges(graph.edges(), numbers)
    architecture, workflows = architecture_of(graph), workflows_of(graph)
    unused = None
    if subject.unused or sum(it.kind == "module" for it in nodes) <= MOST_SWEPT:
        unused = findings.unused(find_unused(graph, subject.root, limit=None), numbers)
    report = findings.rules(rules, numbers) if isinstance(rules, RulesReport) else None
    first = {
        "name": name,
        **_nodes(nodes, numbers),
        **edges,
        **_packages(architecture, nodes, numbers),
        "purposes": _purposes(graph, architecture, nodes, numbers),
        "workflows": len(workflows),
        "unread": [
            {"path": storable(path), "language": it, "isOutlined": bool(outlined_language(path))}
            for path, it in sorted(subject.unread.items())
        ],
        "hasRules": rules is not None,
        "breaches": len(rules.breaches) if isinstance(rules, RulesReport) else 0,
        "unused": unused and len(unused["results"]),
        **services(graph, architecture, numbers),
        "changes": changes and _changes(changes, numbers),
    }
    texts = {
        "signature": [node.signature for node in nodes],
        "docstring": [_shortened(node.docstring) for node in nodes],
        "tags": [" ".join(node.tags) for node in nodes],
        "details": _late_details(graph, nodes, numbers),
        "edgeLines": edge_lines,
        "workflows": [_workflow(workflow, numbers) for workflow in workflows],
        "relations": [
            it._asdict() | {"source": numbers[it.source], "target": numbers[it.target]}
            for it in relations.lines(nodes)
        ],
        "rules": storable(rules) if isinstance(rules, str) else report,
        "unused": unused,
    }
    joined = Joined(graph)
    reach = steps.reach(graph, joined, subject.root, numbers, pages)
    reach["changes"] = changes and steps.trail(((it, False) for it in changes.steps), numbers)
    return Columns(
        first,
        texts,
        steps.calls(graph, joined, numbers),
        reach,
        flows(graph, workflows, numbers),
        _lines(graph, subject.root, numbers),
    )


def _nodes(nodes: Sequence[Node], numbers: Numbers) -> Block:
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
            "flags": [sum(_FLAGS.get(tag, 0) for tag in {*node.tags}) for node in nodes],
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


def _lines(graph: Graph, root: str, numbers: Numbers) -> Block:
    """For each file, runs of lines: how many, and how far after the file their owner stands."""
    found: Block = {}
    for path in graph.paths_below(""):
        if path in numbers:
            text = source_lines(root, path)
            owned, file = owners(graph.nodes_in(path), text), numbers[path]
            runs = found[str(file)] = []
            for owner, run in groupby(map(owned.get, range(1, len(text) + 1))):
                runs += len(list(run)), numbers[owner.id] - file if owner else 0
    return found


def _edges(found: Sequence[Edge], numbers: Numbers) -> tuple[Block, list[int]]:
    """The edges and their lines, by source and then by line. `count` start at each node."""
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
            "target": [edge[2] for edge in edges],
            "kind": [kinds.index(edge[3]) for edge in edges],
            "loose": [int("type_only" in edge[4] or "deferred" in edge[4]) for edge in edges],
        },
    }, [edge[1] for edge in edges]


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


def _apart(node: Node) -> Node:
    """A page or a removed node lies outside the tree, with its file for a package."""
    details = Details(package=node.file or "")
    if node.kind == "endpoint" and (route := node.details):
        details |= Details(method=route.get("method", ""), path=route.get("path", ""))
    return node._replace(parent=None, details=details)


def _changes(changes: Changes, numbers: Numbers) -> Block:
    return {
        "since": storable(changes.since),
        "added": [numbers[node.id] for node in changes.added],
        "changed": [numbers[node.id] for node in changes.changed],
        "removed": [numbers[node.id] for node in changes.removed],
        "reached": [numbers[step.node.id] for step in (*changes.steps, *changes.beyond)],
        "unmapped": changes.unmapped,
    }


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_DOCSTRING else f"{text[:_LONGEST_DOCSTRING]}…"
