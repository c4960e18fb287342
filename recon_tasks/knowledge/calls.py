"""The steps that follow one step of a workflow. Internal.

They are its calls, what its channels join it to, and then the overrides that may run in its place.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from recon_tasks.knowledge.conventions import is_constructor
from recon_tasks.knowledge.joins import Join, Joins
from recon_tasks.knowledge.readings import Body, Readings
from recon_tasks.knowledge.steps import WorkflowStep
from recon_tasks.model import Call, Half


class Handed(NamedTuple):
    """A callback on its way down from the function that passed it."""

    stops: tuple[str, ...]  # the functions that it has yet to go through; the last one calls it
    target: str
    via: str


@dataclass
class Invocation:
    """A step, with what the way to it tells."""

    step: WorkflowStep
    body: Body | None = None  # if it is not that of the step's node
    owner: str = ""  # for a method, the lowest class that its object is taken to be of
    is_virtual: bool = False  # whether an override may run in its place
    handed: list[Handed] = field(default_factory=list)
    calls: list["Invocation"] = field(default_factory=list)

    def steps(self) -> Iterator[WorkflowStep]:
        stack = [self]
        while stack:
            yield (call := stack.pop()).step
            stack += reversed(call.calls)


def calls_of(
    caller: Invocation, body: Body, readings: Readings, *, is_repeat: bool
) -> list[Invocation]:
    """In source order, each target once. A repeat has only those that this caller handed it."""
    made = {id: _called(caller, readings, id, *rest) for id, *rest in _targets(body, readings)}
    found = {} if is_repeat else made
    halves = () if is_repeat else body.halves
    begun = (it for _, half in halves for it in readings.once(_begun, half))
    for handed in (*caller.handed, *begun):
        stops = handed.stops
        if stop := next((it for it in _names_of(stops[0]) if it in made), None) if stops else None:
            found.setdefault(stop, made[stop]).handed.append(handed._replace(stops=stops[1:]))
        elif handed.target not in found:
            kind = node_kind(handed.target, readings)
            found[handed.target] = _called(caller, readings, handed.target, kind, handed.via)
    return list(found.values())


def overrides_of(base: Invocation, readings: Readings) -> list[Invocation]:
    """Those of classes that are neither above nor below the object's own can't run."""
    found = []
    for id in readings.overrides(base.step.id) if base.is_virtual else ():
        cls = _class_of(id)
        lineage = readings.lineage(cls)
        # Where interfaces are met by shape, a method's own class need not inherit from them.
        is_below = base.owner in lineage or _class_of(base.step.id) not in lineage
        if is_below or cls in readings.lineage(base.owner):
            step = WorkflowStep(base.step.depth + 1, id, "method", "override")
            found.append(Invocation(step, None, cls if is_below else base.owner, is_virtual=True))
    return found


def node_kind(id: str, readings: Readings) -> str:
    return "class" if (kind := readings.kind(id)) == "entity" else kind


def _targets(body: Body, readings: Readings) -> Iterator[tuple[str, ...]]:
    """Each id, kind and note. A plain call says more than a joined step to the same target."""
    listed, done = {call[0] for call in body.calls}, 0
    for position, half in body.halves:
        yield from body.calls[done:position]
        done = position
        for join in readings.once(_made, half):
            if join.target not in listed:
                listed.add(join.target)
                yield join.target, node_kind(join.target, readings), join.call.via
    yield from body.calls[done:]


def _made(half: Half, readings: Readings) -> Iterator[Join]:
    if isinstance(half, Call):
        yield from Joins(readings).made_by(half, any_context=False)


def _begun(half: Half, readings: Readings) -> Iterator[Handed]:
    if not isinstance(half, Call) and half.passed:
        for join in Joins(readings).begun_by(half, any_context=False):
            _, *stops = (id for id, _ in groupby(it.source for it in (*join.route, join.call)))
            yield Handed(tuple(stops), join.target, join.call.via)


def _names_of(function: str) -> tuple[str, ...]:
    """What a call that runs a function may name."""
    return (function, _class_of(function)) if is_constructor(function) else (function,)


def _called(
    caller: Invocation, readings: Readings, id: str, kind: str, note: str = ""
) -> Invocation:
    step = WorkflowStep(caller.step.depth + 1, id, kind, note)
    if kind != "method":
        return Invocation(step, owner=id if kind == "class" else "")
    cls = _class_of(id)
    is_own = bool(caller.owner) and cls in readings.lineage(caller.owner)
    is_super = is_own and caller.step.id.endswith(id.removeprefix(cls))  # goes up, never down
    is_virtual = not (is_super or is_constructor(id) or note == "hook")
    return Invocation(step, None, caller.owner if is_own else cls, is_virtual)


def root(id: str, kind: str, note: str = "", body: Body | None = None) -> Invocation:
    owner = {"class": id, "method": _class_of(id)}.get(kind, "")
    return Invocation(WorkflowStep(0, id, kind, note), body, owner)


def _class_of(method: str) -> str:
    return method.rpartition(".")[0]
