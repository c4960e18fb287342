"""Follow the calls from an entry. Internal.

Calls are taken breadth first, so that the limits cut detail and never the outline, and are then
listed in source order.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recon_tasks.knowledge.calls import Invocation, calls_of, node_kind, overrides_of, root
from recon_tasks.knowledge.conventions import (
    conventions_of,
    is_constructor,
    name_of,
)
from recon_tasks.knowledge.entries import Entry, entries_in
from recon_tasks.knowledge.readings import Body, Readings
from recon_tasks.knowledge.screens import on_page
from recon_tasks.knowledge.steps import WorkflowStep, sequence_diagram
from recon_tasks.model import PAGE, SEPARATOR, Outline, path_of
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import Extracts, WorkflowRows

MAX_DEPTH = 5
MAX_STEPS = 60
MAX_OVERRIDES = 12
"""Of one method, within `MAX_STEPS`. A wide hierarchy would otherwise crowd all else out."""


class Workflow(NamedTuple):
    """What runs from one entry. The lists of names cover the bodies of its steps."""

    id: str
    kind: str  # the entry's
    name: str
    file: str  # that declares the entry
    target: str | None
    docstring: str
    steps: tuple[WorkflowStep, ...]
    truncated: bool  # whether a limit left calls out
    entities: tuple[str, ...]
    env_vars: tuple[str, ...]
    libraries: tuple[str, ...]  # third-party packages
    stdlib: tuple[str, ...]
    raises: tuple[str, ...]
    unresolved: tuple[str, ...]  # what the target itself calls that has no known definition

    def mermaid(self) -> str:
        """As a sequence diagram."""
        return "\n".join(sequence_diagram(self.name, self.steps))


class Start(NamedTuple):
    """All that a workflow takes from its entry."""

    entry: Entry
    block: Body | None = None  # if the target is a module, what it does when run as a program
    rivals: tuple[str, ...] = ()  # if it is a class, its methods that other entries run


def starts_in(graph: Graph, readings: Readings, paths: Iterable[str] | None) -> Iterator[Start]:
    """The entries that the files declare, or with None all entries."""
    for number, path, _ in Extracts(graph).files(paths):
        entries = entries_in(graph, number, path)
        members: dict[str | None, list[str]] = {}
        for target in sorted({entry.target for entry, _ in entries if entry.target}):
            members.setdefault(target.rpartition(".")[0], []).append(target)
        for entry, spans in entries:
            block = (
                readings.block(path, spans) if entry.target == path and entry.kind != PAGE else None
            )
            yield Start(entry, block, tuple(members.get(entry.target, ())))


def workflows_of(graph: Graph) -> list[Workflow]:
    """Sorted by id: the stored ones if they are current, and if not, traced now."""
    if not graph.store.owes("workflows"):
        return [unpack(content, Workflow) for content in WorkflowRows(graph.store).contents()]
    readings = Readings(graph)
    return sorted(trace(start, readings) for start in starts_in(graph, readings, None))


def outline_of(workflow: Workflow) -> Outline:
    modules = {workflow.file, *(path_of(step.id) for step in workflow.steps)}
    endpoints = {workflow.id, *(step.id for step in workflow.steps if step.kind == "endpoint")}
    references = [("module", path) for path in modules] + [("endpoint", id) for id in endpoints]
    references += [("entity", id) for id in workflow.entities]
    return Outline("workflow", workflow.id, {}, references)


def trace(
    start: Start, readings: Readings, *, depth: int = MAX_DEPTH, limit: int = MAX_STEPS
) -> Workflow:
    entry, roots = start.entry, _roots(start, readings)
    bodies: dict[str, Body] = {}
    dispatched: set[tuple[str, str]] = set()
    room, truncated = limit - len(roots), False
    for call in _breadth_first(roots):
        step, body = call.step, call.body or _body_of(call.step, readings)
        body = on_page(step, body, readings) if entry.kind == PAGE else body
        is_repeat = step.id in bodies
        bodies.setdefault(step.id, body)
        calls = calls_of(call, body, readings, is_repeat=is_repeat)
        overrides = overrides_of(call, readings) if (step.id, call.owner) not in dispatched else []
        dispatched.update([(step.id, call.owner)] if overrides else ())
        wanted = calls + overrides[: max(MAX_OVERRIDES * limit // MAX_STEPS, 1)]
        call.calls = wanted[: max(room, 0)] if step.depth < depth else []
        room -= len(call.calls)
        if len(call.calls) < len(calls) + len(overrides):
            call.step, truncated = step._replace(note=step.note or "cut"), True
        elif is_repeat and (body.calls or calls_of(call, body, readings, is_repeat=False)):
            call.step = step._replace(note=step.note or "repeat")

    steps = tuple(step for call in roots for step in call.steps())
    touched = [*bodies.values(), *([readings.body(entry.id)] if entry.kind == "endpoint" else ())]
    classes = _union(body.classes for body in touched)
    own = entry.target if entry.target and SEPARATOR in entry.target else None
    return Workflow(
        entry.id,
        entry.kind,
        entry.name,
        path_of(entry.id),
        entry.target,
        readings.answer(entry.target, "docstring") if entry.target else "",
        steps,
        truncated,
        tuple(id for id in classes if readings.kind(id) == "entity"),
        _union(body.env_vars for body in touched),
        _union(body.libraries for body in touched),
        _union(body.stdlib for body in touched),
        _union(body.raises for body in touched),
        readings.answer(own, "unresolved") if own else (),
    )


def next_steps(
    step: WorkflowStep, readings: Readings, *, is_page: bool
) -> tuple[list[WorkflowStep], tuple[str, ...]]:
    """What follows a step in whichever workflow it stands, and the classes that it names.

    A callback follows the function that passes it.
    """
    call, body = root(step.id, step.kind), _body_of(step, readings)
    body = on_page(step, body, readings) if is_page else body
    call.is_virtual = step.kind == "method" and not is_constructor(step.id)
    calls = calls_of(call, body, readings, is_repeat=False)
    found = {it.step.id: it.step for it in (*overrides_of(call, readings), *calls)}
    for _, target, via in (handed for it in calls for handed in it.handed):
        found.setdefault(target, WorkflowStep(1, target, node_kind(target, readings), via))
    return sorted(found.values(), key=lambda it: it.note == "override"), body.classes


def _breadth_first(roots: list[Invocation]) -> Iterator[Invocation]:
    """The caller adds each one's calls. Guards come last: many entries share them."""
    for is_guard in (False, True):
        queue = deque(call for call in roots if (call.step.note == "guard") == is_guard)
        while queue:
            yield (call := queue.popleft())
            queue += call.calls


def _union(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(sorted({name for names in lists for name in names}))


def _roots(start: Start, readings: Readings) -> list[Invocation]:
    """An endpoint's guards, then the target. A class's methods are hooks that may be called."""
    entry, roots = start.entry, []
    for guard in readings.answer(entry.id, "guards") if entry.kind == "endpoint" else ():
        if kind := node_kind(guard, readings):
            roots.append(root(guard, kind, "guard"))
    if entry.target is None:  # an RPC may have several
        handlers = readings.answer(entry.id, "handlers") if entry.kind == "endpoint" else ()
        return roots + [root(id, kind) for id in handlers if (kind := node_kind(id, readings))]
    if entry.target.startswith("external:"):
        return [*roots, root(entry.target, "external")]
    if kind := node_kind(entry.target, readings):
        body = start.block
        if kind == "class" and entry.kind != PAGE:
            own = readings.answer(entry.target, "methods")
            hooks = tuple((id, "method", "hook") for id in own if id not in start.rivals)
            body = readings.body(entry.target)._replace(calls=hooks, halves=())
        roots.append(root(entry.target, kind, body=body))
    return roots


def _body_of(step: WorkflowStep, readings: Readings) -> Body:
    """What calling a node runs. For a class that is its constructor, and not its own body."""
    if step.kind in ("function", "method", "module"):
        return readings.body(step.id)
    owner, seen = step.id if step.kind == "class" else None, set()
    while owner and owner not in seen:
        seen.add(owner)
        for name in conventions_of(owner).initializers(name_of(owner)):
            if readings.kind(constructor := f"{owner}.{name}") == "method":
                return readings.body(constructor)
        owner = readings.answer(owner, "only_base")
    return Body()
