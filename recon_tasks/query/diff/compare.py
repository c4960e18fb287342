"""Compare two graphs: their nodes where files differ, and their packages. Internal."""

from collections.abc import Callable, Iterator, Sequence

from recon_tasks.knowledge.dependencies import Cycle, dependencies_of, module_cycles, package_cycles
from recon_tasks.knowledge.packages import Packaging, divide, set_aside
from recon_tasks.knowledge.profiles import IMPORT_KINDS, profiles_of
from recon_tasks.query.diff.clients import api_breaks
from recon_tasks.query.diff.nodes import Comparison, Side
from recon_tasks.query.diff.results import DependencyChange, Diff, NewCycle
from recon_tasks.store.graph.changes import differing_files
from recon_tasks.store.graph.view import Graph


def compare(old: Graph, new: Graph, commits: tuple[str, str | None]) -> Diff:
    paths = differing_files(old.store, new.store)
    nodes = Comparison(Side(old, paths), Side(new, paths))
    dependencies: list[DependencyChange] = []
    cycles: list[NewCycle] = []
    if list(profiles_of(old, paths)) != list(profiles_of(new, paths)):
        dependencies, cycles = _structure(old, new, nodes.now)
    return Diff(
        *commits,
        nodes.broken(),
        tuple(cycles),
        nodes.endpoints(),
        nodes.entities(),
        tuple(dependencies),
        nodes.symbols(),
        api_breaks(old, new, nodes.now) if paths else (),
    )


def _structure(
    old: Graph, new: Graph, now: Callable[[str], str]
) -> tuple[list[DependencyChange], list[NewCycle]]:
    before, after = (set_aside(list(profiles_of(graph)))[0] for graph in (old, new))
    # One division for both, or a folder that grew past a threshold would read as a change.
    packaging = Packaging(divide(sorted({it.path: it for it in (*before, *after)}.values())))
    had, has = dependencies_of(before, packaging), dependencies_of(after, packaging)
    old_ends, new_ends = ({(it.source, it.target) for it in side} for side in (had, has))
    changes = [
        DependencyChange("added" if ends in new_ends else "removed", *ends)
        for ends in sorted(old_ends ^ new_ends)
    ]
    cycles = {
        *_new_cycles(module_cycles(before), module_cycles(after), now),
        *_new_cycles(package_cycles(had), package_cycles(has), now),
    }
    return changes, sorted(cycles, key=lambda it: (IMPORT_KINDS.index(it.kind), it))


def _new_cycles(
    old: Sequence[Cycle], new: Sequence[Cycle], now: Callable[[str], str]
) -> Iterator[NewCycle]:
    """Those that no earlier cycle of the same or a stronger kind holds."""
    known = [(IMPORT_KINDS.index(cycle.kind), set(map(now, cycle.members))) for cycle in old]
    for kind, members, _ in new:
        weakest = IMPORT_KINDS.index(kind)
        held = (earlier.intersection(members) for rank, earlier in known if rank <= weakest)
        most = max(held, key=len, default=set())
        if joined := tuple(it for it in members if it not in most or len(most) < 2):
            yield NewCycle(kind, members, joined)
