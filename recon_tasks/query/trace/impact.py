"""The symbols, endpoints, entities, pages and tests that a change reaches. Internal."""

from typing import NamedTuple

from recon_tasks.query.places import Place, place
from recon_tasks.query.trace.caveats import (
    Caveat,
    Unread,
    caveat,
    definitions,
    unread_users,
    unseen_callers,
    unseen_clients,
)
from recon_tasks.query.trace.edits import Origins
from recon_tasks.query.trace.fields import Fields
from recon_tasks.query.trace.pages import pages_among
from recon_tasks.query.trace.reach import spread
from recon_tasks.query.trace.selection import command_lines, doctests, runner_arguments, tests_among
from recon_tasks.query.trace.steps import Step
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
    certain: bool = True  # false if the chain rests on a call that only may happen


class Impact(NamedTuple):
    """Each list is sorted certain first, then nearest first.

    Endpoints, entities and tests may have changed too.
    """

    changed: tuple[Place, ...]
    deleted: tuple[Place, ...]  # with the lines that they had
    unmapped: tuple[str, ...]  # changed files that hold no nodes, so that their effect is unknown
    symbols: tuple[Reached, ...]
    endpoints: tuple[Reached, ...]
    entities: tuple[Reached, ...]
    tests: tuple[Reached, ...]
    pytest: tuple[str, ...]  # the Python tests as pytest names them, sorted and never cut
    totals: dict[str, int]  # the lengths of the lists before any limit
    javascript: tuple[str, ...] = ()  # the test files for Jest or Vitest, sorted and never cut
    reworded: tuple[Place, ...] = ()  # only their docstrings changed
    caveats: tuple[Caveat, ...] = ()
    pages: tuple[Reached, ...] = ()  # of a front end; the name is the path, the id its workflow's
    runners: dict[str, tuple[str, ...]] = {}  # noqa: RUF012  # arguments for `maven` and the like


def impact(
    graph: Graph,
    root: str,
    unread: Unread,
    origins: Origins,
    *,
    depth: int | None,
    possible: bool,
    limit: int | None,
) -> Impact:
    fields = None if possible else Fields(graph, root)
    found = spread(graph, origins.steps, depth=depth, possible=possible, fields=fields)
    steps = found.values()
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
    groups["tests"] = sorted(tested.values(), key=lambda it: (*_nearness(it), it.node.id))
    symbols, endpoints, entities, pages, listed = (
        tuple(map(_reached, group[:limit])) for group in groups.values()
    )
    changed = [step.node for step in steps if not step.distance]
    served = [step.node for step in groups["endpoints"]]
    examples = doctests(graph, [*(step.node for step in steps), *origins.reworded])
    holders = [step.node for step in fields.holders.values()] if fields else []
    caveats = (
        *(() if possible else unseen_callers(graph, [*changed, *origins.deleted], found)),
        *unseen_clients(graph, served),
        *unread_users(root, unread, [*changed, *origins.deleted, *served]),
        *caveat("unfollowed_holders", definitions(holders)),
    )
    return Impact(
        tuple(map(place, changed)),
        tuple(map(place, origins.deleted)),
        tuple(origins.unmapped),
        symbols,
        endpoints,
        entities,
        listed,
        tuple(sorted({*runner_arguments(tests, "pytest"), *examples})),
        {name: len(group) for name, group in groups.items()},
        runner_arguments(tests, "javascript"),
        tuple(map(place, origins.reworded)),
        caveats,
        pages=pages,
        runners=command_lines(graph, tests),
    )


def _nearness(step: Step) -> tuple[bool, int, bool, bool]:
    return not step.certain, step.distance, "test" in step.node.tags, step.node.kind == "module"


def _reached(step: Step) -> Reached:
    return Reached(*step.node[:7], step.distance, step.via, step.lines, step.chain(), step.certain)
