"""How packages depend on each other, and where imports go round. Internal."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from recon_tasks.knowledge import ordering
from recon_tasks.knowledge.packages import Packaging
from recon_tasks.knowledge.profiles import IMPORT_KINDS, Profile

HTTP = "http"

_KINDS = (*IMPORT_KINDS, HTTP)
_IMPORT_TIME_WEIGHT = 4  # authors defer an import just where it goes against their layers


class Dependency(NamedTuple):
    source: str
    target: str
    kind: str  # the strongest there is: import_time, deferred, type_only or http
    modules: int  # how many of the source's modules depend on the target, in any way


class Cycle(NamedTuple):
    """Modules or packages that all reach each other."""

    kind: str  # the weakest kind of import that it takes: import_time, deferred or type_only
    members: tuple[str, ...]
    example: tuple[str, ...]  # each imports the next, and the last the first


def weight_of(dependency: Dependency) -> int:
    """The count is rounded down to a power of two, so that one import seldom changes this."""
    factor = _IMPORT_TIME_WEIGHT if dependency.kind == IMPORT_KINDS[0] else 1
    return factor << dependency.modules.bit_length() - 1


def dependencies_of(product: Sequence[Profile], packaging: Packaging) -> list[Dependency]:
    """Sorted by source and target."""
    package = {module.path: packaging.of(module.path) for module in product}
    counts: Counter[tuple[str, str]] = Counter()
    strengths: dict[tuple[str, str], int] = {}
    for module in product:
        source, reached = package[module.path], set()
        for path, kind in (*module.imports, *((path, HTTP) for path in module.requests)):
            if (target := package.get(path, source)) != source:
                reached.add(ends := (source, target))
                strengths[ends] = min(_KINDS.index(kind), strengths.get(ends, len(_KINDS)))
        counts.update(reached)
    return [Dependency(*ends, _KINDS[strengths[ends]], n) for ends, n in sorted(counts.items())]


def layers_of(dependencies: Iterable[Dependency], sizes: Mapping[str, int]) -> dict[str, int]:
    """The layer of each package that has or is a dependency. Layer 0 is the bottom.

    Between equal weights, a dependency of all of a package's modules is the last to point up.
    """
    return ordering.layers(
        {it[:2]: 2 * weight_of(it) + (it.modules == sizes[it.source]) for it in dependencies}
    )


def module_cycles(product: Sequence[Profile]) -> list[Cycle]:
    return list(_cycles([(m.path, path, kind) for m in product for path, kind in m.imports]))


def package_cycles(dependencies: Iterable[Dependency]) -> list[Cycle]:
    return list(_cycles([dependency[:3] for dependency in dependencies]))


def _cycles(imports: Sequence[tuple[str, str, str]]) -> Iterator[Cycle]:
    """Those of import-time imports; then those that each weaker kind makes or widens."""
    # Most modules are on no cycle of any kind, and need only this one pass.
    arrows: dict[str, list[str]] = {}
    for source, target, _ in imports:
        arrows.setdefault(source, []).append(target)
    group = {it: members[0] for members in ordering.components(arrows) for it in members}
    imports = [it for it in imports if group[it[0]] == group[it[1]]]
    arrows, group = {}, {}
    for kind in IMPORT_KINDS:
        for source, target, _ in (it for it in imports if it[2] == kind):
            arrows.setdefault(source, []).append(target)
        for members in sorted(ordering.components(arrows)):
            within = set(members)
            joining = [
                (source, target)
                for source in members
                for target in arrows.get(source, ())
                if target in within and group.get(source, source) != group.get(target, target)
            ]
            if joining:
                mutual = [(a, b) for a, b in joining if a in arrows[b]]
                source, target = min(mutual or joining)
                back = ordering.shortest_path(arrows, target, source, within)
                yield Cycle(kind, tuple(members), (source, *back[:-1]))
            group.update(dict.fromkeys(members, members[0]))
