"""One node in full: its source, what it holds and its neighbours. Internal."""

from functools import partial
from typing import NamedTuple

from recon_tasks.model import Node, Problem
from recon_tasks.query.source import Passage, passages, source_lines
from recon_tasks.query.trace.caveats import Caveat
from recon_tasks.query.trace.hops import DEPENDING, hops_back, members
from recon_tasks.query.trace.neighbours import DEPENDENTS, DEPS, neighbours
from recon_tasks.query.trace.walks import Neighbour, walk
from recon_tasks.store.graph.files import Files
from recon_tasks.store.graph.view import Graph

_AROUND = 5


class Member(NamedTuple):
    """A line of an outline."""

    id: str
    kind: str
    name: str
    qualname: str
    file: str | None
    line: int | None
    end_line: int | None
    signature: str
    depth: int  # 1 for what the node holds directly


class NodeReport(NamedTuple):
    """One node, with its text, its outline and its neighbours."""

    node: Node
    passages: tuple[Passage, ...]  # several if a name is defined again; none for a whole file
    members: tuple[Member, ...]
    outgoing: tuple[Neighbour, ...]
    incoming: tuple[Neighbour, ...]
    unresolved_count: int  # calls of its name whose target can't be shown
    problems: tuple[Problem, ...]  # of its file
    caveats: tuple[Caveat, ...] = ()
    asked_line: int | None = None  # if the target was `path:line`


def show(graph: Graph, root: str, node: Node, line: int | None = None) -> NodeReport:
    source: list[Passage] = []
    if node.file and node.id != node.file:
        source = passages(node, graph.nodes_in(node.file), source_lines(root, node.file))
    elif node.file and line:  # it lies between the file's definitions
        lines, first = source_lines(root, node.file), max(1, line - _AROUND)
        near = lines[first - 1 : line + _AROUND]
        source = [Passage(first, first + len(near) - 1, "\n".join(near))]
    if node.kind == "class":  # the outline has its members, and each has neighbours of its own
        kinds = ("inherits", "relates_to")
        outgoing = neighbours(graph, node, DEPS, kinds=kinds).results
        incoming = tuple(walk(graph, [node], lambda it: hops_back(graph, it, DEPENDING), depth=1))
        unresolved = 0
        caveats: tuple[Caveat, ...] = ()
    else:
        # To read a definition must be cheap in a project of any size.
        around = partial(neighbours, graph, node, through_members=False)
        outgoing = around(DEPS).results
        _, incoming, _, unresolved, _, caveats = around(DEPENDENTS)
    problems = [it for it in Files(graph.store).problems() if it.file == node.file]
    held = tuple(source), outline(graph, node)
    return NodeReport(node, *held, outgoing, incoming, unresolved, tuple(problems), caveats, line)


def outline(graph: Graph, node: Node) -> tuple[Member, ...]:
    """What a node holds, in source order, without the insides of its functions."""
    depths, found = {node.id: 0}, []
    for it in sorted(members(graph, node), key=lambda it: it.line or 0):
        if it.parent in depths:
            found.append(Member(*it[:7], it.signature, depths[it.parent] + 1))
            if it.kind not in ("function", "method"):
                depths[it.id] = found[-1].depth
    return tuple(found)
