"""The graph as the viewer's page reads it: blocks of numbers and strings. Internal.

A node is its place in `tree.walk`. An id or a qualname is left empty where the page can spell it
from the parent's, which is nearly always. The `graph` block is all that the first screen needs;
each of the others is unpacked when a view first asks for it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from recon_tasks.knowledge.architecture import Architecture, architecture_of, packaging_of
from recon_tasks.knowledge.conventions import conventions_of, copied_folder, outlined_language
from recon_tasks.knowledge.packages import ROOT, is_front
from recon_tasks.knowledge.quotes import Quotes
from recon_tasks.knowledge.workflows import Workflow, workflows_of
from recon_tasks.model import SEPARATOR, Details, Node
from recon_tasks.query.diff.changes import Changes
from recon_tasks.query.paths import storable
from recon_tasks.query.rules.breaches import RulesReport
from recon_tasks.query.trace.fields import Fields
from recon_tasks.query.trace.joined import Joined
from recon_tasks.query.trace.namings import Namings
from recon_tasks.query.trace.pages import pages_among
from recon_tasks.query.trace.selection import Suite
from recon_tasks.query.trace.steps import Step
from recon_tasks.query.unused.sweep import find_unused
from recon_tasks.store.graph.view import Graph
from recon_tasks.viewer import findings, relations, steps
from recon_tasks.viewer.blocks import Block, integers, packed, records, series, strings
from recon_tasks.viewer.flows import flows
from recon_tasks.viewer.numbering import Numbering, Numbers, first_line, numbering_of
from recon_tasks.viewer.services import services
from recon_tasks.viewer.tree import FOLDER, walk
from recon_tasks.viewer.whole import WholeGraph
from recon_tasks.workspace.ahead import ahead

_FLAGS = {name: 1 << bit for bit, name in enumerate(("test", "component", "entity", "generated"))}
_FILES = ("module", "document")
_LATE_DETAILS = ("decorators", "raises", "entity")
_LONGEST_DOCSTRING = 1200

MOST_SWEPT = 1000
"""Finding unused code reads every word of a project, so with more modules it must be asked for."""


class Subject(NamedTuple):
    """The project that a page shows."""

    name: str
    root: str
    unread: Mapping[str, str]  # the language of each file that recon does not read, or outlines
    unused: bool = False  # whether to look for unused code, whatever the size


def columns(
    graph: WholeGraph, subject: Subject, rules: RulesReport | str | None, changes: Changes | None
) -> dict[str, bytes]:
    """The packed blocks by name. `rules` may also be the reason why they could not be checked."""
    pages = pages_among(graph, (Step(node, 0) for node in graph.nodes()))
    nodes = walk(graph.nodes(), storable(subject.name))
    apart = (*(it.node for it in pages), *(changes.removed if changes else ()))
    nodes += {it.id: _apart(it) for it in apart if not graph.node(it.id)}.values()
    numbering, fields = numbering_of(nodes, graph.edges()), Fields(graph, subject.root)
    numbers = numbering.numbers
    with ahead(partial(_others, graph.with_halves(), fields, Suite(graph), numbering)) as others:
        workflows, unused = workflows_of(graph), _unused(graph, subject, numbering)
        first = _graph(graph, subject, numbering) | {
            "workflows": len(workflows),
            "hasRules": rules is not None,
            "breaches": len(rules.breaches) if isinstance(rules, RulesReport) else 0,
            "unused": unused and len(unused["results"]),
            "changes": changes and _changes(changes, numbers),
        }
        report = findings.rules(rules, numbers) if isinstance(rules, RulesReport) else None
        texts = _texts(graph, numbering) | {
            "workflows": [_workflow(workflow, numbers) for workflow in workflows],
            "rules": storable(rules) if isinstance(rules, str) else report,
            "unused": unused,
        }
        reach = steps.reach(graph, fields, numbering, pages)
        reach["changes"] = changes and steps.trail(((it, False) for it in changes.steps), numbers)
        blocks = {
            "graph": first,
            "texts": texts,
            "reach": reach,
            "flows": flows(graph, workflows, numbers),
            "lines": {"runs": records(_lines(graph, fields.namings, numbers))},
        }
        return {name: packed(block) for name, block in blocks.items()} | others()


def _others(graph: Graph, fields: Fields, suite: Suite, numbering: Numbering) -> dict[str, bytes]:
    """About half of the work. A forked child may do it, so it must not ask the store."""
    joined = Joined(graph)
    return {
        "calls": packed(steps.calls(graph, joined, numbering)),
        "joined": packed(steps.affected(graph, joined, fields, numbering)),
        "tests": packed(steps.tests(graph, suite, numbering)),
    }


def _unused(graph: Graph, subject: Subject, numbering: Numbering) -> Block | None:
    if not subject.unused and sum(it.kind == "module" for it in numbering.nodes) > MOST_SWEPT:
        return None
    return findings.unused(find_unused(graph, subject.root, limit=None), numbering.numbers)


def _graph(graph: Graph, subject: Subject, numbering: Numbering) -> Block:
    nodes, numbers, architecture = numbering.nodes, numbering.numbers, architecture_of(graph)
    return {
        "name": nodes[0].name,
        **_nodes(numbering),
        **_edges(numbering),
        **_packages(architecture, nodes, numbers),
        **services(graph, architecture, numbers),
        "purposes": records(_purposes(graph, architecture, nodes, numbers)),
        "unread": [
            {"path": storable(path), "language": it, "isOutlined": bool(outlined_language(path))}
            for path, it in sorted(subject.unread.items())
        ],
    }


def _texts(graph: Graph, numbering: Numbering) -> Block:
    """An edge's line is given as its distance from that of its source."""
    nodes, numbers, edges, _, lines = numbering
    return {
        "signature": strings([node.signature for node in nodes]),
        "docstring": strings([_shortened(node.docstring) for node in nodes]),
        "tags": strings([" ".join(node.tags) for node in nodes]),
        "details": records(_late_details(graph, nodes, numbers)),
        "edgeLines": series([first_line(it.lines) - lines[numbers[it.source]] for it in edges]),
        "relations": [
            it._asdict() | {"source": numbers[it.source], "target": numbers[it.target]}
            for it in relations.lines(nodes)
        ],
    }


def _nodes(numbering: Numbering) -> Block:
    nodes, numbers = numbering.nodes, numbering.numbers
    kinds = _numbered(node.kind for node in nodes)
    above = [at if it.parent is None else numbers[it.parent] for at, it in enumerate(nodes)]
    parents = [None if at == outer else nodes[outer] for at, outer in enumerate(above)]
    details = {
        number: {key: value for key, value in node.details.items() if key not in _LATE_DETAILS}
        for number, node in enumerate(nodes)
        if node.details
    }
    return {
        "nodeKinds": list(kinds),
        "flags": _FLAGS,
        "nodes": {
            "kind": integers([kinds[node.kind] for node in nodes]),
            "name": strings([node.name for node in nodes]),
            "up": integers([at - outer for at, outer in enumerate(above)]),
            "id": strings(list(map(_id, nodes, parents))),
            "qualname": strings(list(map(_qualname, nodes, parents))),
            "line": series(numbering.lines),
            "flags": integers(list(map(_flags, nodes))),
        },
        "details": records({number: found for number, found in details.items() if found}),
    }


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(sorted(set(names)))}


def _flags(node: Node) -> int:
    return (
        _FLAGS["test"] * ("test" in node.tags)
        + _FLAGS["component"] * ("component" in node.tags)
        + _FLAGS["entity"] * ("entity" in (node.details or ()))
        + _FLAGS["generated"] * (node.kind == "module" and _is_generated(node.id))
    )


def _is_generated(path: str) -> bool:
    return path.endswith(conventions_of(path).generated) or copied_folder(path) is not None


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


def _lines(graph: Graph, namings: Namings, numbers: Numbers) -> dict[int, list[int]]:
    """For each file, runs of lines: how many, and how far after the file their owner stands."""
    found: dict[int, list[int]] = {}
    for path in graph.paths_below(""):
        if (file := numbers.get(path)) is not None:
            runs = found[file] = []
            lines = range(1, len(namings.lines(path)) + 1)
            for owner, run in groupby(map(namings.owners(path).get, lines)):
                runs += len(list(run)), numbers[owner.id] - file if owner else 0
    return found


def _edges(numbering: Numbering) -> Block:
    """`count` of them start at each node."""
    edges, numbers = numbering.edges, numbering.numbers
    kinds = _numbered(edge.kind for edge in edges)
    counts = Counter(edge.source for edge in edges)
    return {
        "edgeKinds": list(kinds),
        "edges": {
            "count": integers([counts.get(id, 0) for id in numbers]),
            "target": integers([numbers[edge.target] for edge in edges]),
            "kind": integers([kinds[edge.kind] for edge in edges]),
            "loose": integers(["type_only" in it.tags or "deferred" in it.tags for it in edges]),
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
