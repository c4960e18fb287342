"""Find the workflows that a user's words name. Internal."""

import sys
from typing import NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.knowledge.entries import Entry
from recon_tasks.knowledge.readings import Readings
from recon_tasks.knowledge.workflows import (
    MAX_DEPTH,
    MAX_STEPS,
    Start,
    Workflow,
    starts_in,
    trace,
    workflows_of,
)
from recon_tasks.model import Node, path_of
from recon_tasks.query.errors import AmbiguousTarget
from recon_tasks.query.find.targets import resolve_all
from recon_tasks.store.graph.view import Graph

_RUNNABLE = ("function", "method", "class")


class Workflows(NamedTuple):
    results: tuple[Workflow, ...]  # sorted by id
    total: int


def find_workflows(
    graph: Graph, root: str, target: str | None, *, depth: int | None, limit: int | None
) -> Workflows:
    """A definition that no entry point runs directly is traced as if it were one."""
    found, readings = workflows_of(graph), Readings(graph)
    starts: list[Start] = []
    if target is not None:
        found, nodes = _named(graph, root, target, found)
        if not found and nodes[0].kind != "module":
            starts = [_start_at(node) for node in nodes]
    if not starts:
        if depth is None and limit is None:
            return Workflows(tuple(found), len(found))
        ids = {workflow.id for workflow in found}
        declared = starts_in(graph, readings, {workflow.file for workflow in found})
        starts = [start for start in declared if start.entry.id in ids]
    depth = MAX_DEPTH if depth is None else depth or sys.maxsize
    limit = MAX_STEPS if limit is None else limit or sys.maxsize
    found = sorted(trace(start, readings, depth=depth, limit=limit) for start in starts)
    return Workflows(tuple(found), len(found))


def _named(
    graph: Graph, root: str, target: str, workflows: list[Workflow]
) -> tuple[list[Workflow], list[Node]]:
    """The workflows of that name; or else the nodes of that name, and the workflows they start."""
    if named := [workflow for workflow in workflows if target in (workflow.id, workflow.name)]:
        return named, []
    try:
        nodes = resolve_all(graph, root, target)
    except AmbiguousTarget as error:  # as a route without its method is
        nodes = list(error.candidates)
        if not _started_by(nodes, workflows):
            raise
    return _started_by(nodes, workflows), nodes


def _started_by(nodes: list[Node], workflows: list[Workflow]) -> list[Workflow]:
    ids = {node.id for node in nodes}
    return [it for it in workflows if ids & {it.id, it.file, it.target, path_of(it.target or "")}]


def _start_at(node: Node) -> Start:
    if node.kind == "endpoint":  # one in test code
        return Start(Entry(node.id, node.kind, node.name, (node.details or {}).get("handler")))
    if node.kind not in _RUNNABLE:
        raise UsageError(f"{node.id} makes no calls to follow; give an entry point or a function")
    return Start(Entry(node.id, node.kind, node.qualname, node.id))
