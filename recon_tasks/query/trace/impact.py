"""The symbols, endpoints, entities, pages and tests that a change reaches. Internal."""

from typing import NamedTuple

from recon_tasks.query.places import Place, place
from recon_tasks.query.trace.edits import Origins
from recon_tasks.query.trace.pages import pages_among
from recon_tasks.query.trace.reach import Step, spread
from recon_tasks.query.trace.selection import runner_arguments, tests_among
from recon_tasks.store.graph.view import Graph


class Reached(NamedTuple):
    """A node that a change reaches."""

    id: str
    kind: str
    name: str
    qualname: str
    file: str | None
    line: int | None
    end_line: int | None
    depth: int  # 0 if it changed itself
    via: str  # how the last step of the chain was made
    lines: tuple[int, ...]  # where in `file`, if that step is an edge
    chain: tuple[str, ...]  # ids, from what changed to this node


class Impact(NamedTuple):
    """Each list is sorted nearest first. Endpoints, entities and tests may have changed too."""

    changed: tuple[Place, ...]
    deleted: tuple[Place, ...]  # with the lines that they had
    unmapped: tuple[str, ...]  # changed files that hold no nodes, so that their effect is unknown
    symbols: tuple[Reached, ...]
    endpoints: tuple[Reached, ...]
    entities: tuple[Reached, ...]
    tests: tuple[Reached, ...]
    pytest: tuple[str, ...]  # the Python tests as pytest names them, sorted and never cut
    totals: dict[str, int]  # the lengths of the lists before any limit
    pages: tuple[Reached, ...] = ()  # of a front end; the name is the path, the id its workflow's


def impact(
    graph: Graph, origins: Origins, *, depth: int | None, possible: bool, limit: int | None
) -> Impact:
    steps = spread(graph, origins.steps, depth=depth, possible=possible).values()
    tests = tests_among(graph, steps)
    tested = {step.node.id: step for step in reversed(tests.values())}
    groups: dict[str, list[Step]] = {"symbols": [], "endpoints": [], "entities": []}
    for step in sorted(steps, key=_nearness):
        if step.node.kind == "endpoint":
            groups["endpoints"].append(step)
        elif "entity" in (step.node.details or {}):
            groups["entities"].append(step)
        elif step.distance and step.node.id not in tested:
            groups["symbols"].append(step)
    groups["pages"] = pages_among(graph, steps)
    groups["tests"] = sorted(tested.values(), key=lambda step: (step.distance, step.node.id))
    symbols, endpoints, entities, pages, listed = (
        tuple(map(_reached, group[:limit])) for group in groups.values()
    )
    return Impact(
        tuple(place(step.node) for step in steps if not step.distance),
        tuple(map(place, origins.deleted)),
        tuple(origins.unmapped),
        symbols,
        endpoints,
        entities,
        listed,
        runner_arguments(tests, "pytest"),
        {name: len(group) for name, group in groups.items()},
        pages=pages,
    )


def _nearness(step: Step) -> tuple[int, bool, bool]:
    return step.distance, "test" in step.node.tags, step.node.kind == "module"


def _reached(step: Step) -> Reached:
    return Reached(*step.node[:7], step.distance, step.via, step.lines, step.chain())
