"""A project's packages, layers, cycles and landmarks, worked out from profiles. Internal.

Counts here are exact. The files made from it leave them out, so that they seldom change.
"""

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from recon_tasks.knowledge import dependencies as depending
from recon_tasks.knowledge.dependencies import Cycle, Dependency
from recon_tasks.knowledge.entries import Entry
from recon_tasks.knowledge.packages import (
    ROOT,
    Aside,
    Packaging,
    divide,
    folder_of,
    is_front,
    member_of,
    set_aside,
)
from recon_tasks.knowledge.profiles import GUIDES, Profile, profiles_of
from recon_tasks.knowledge.quotes import Quotes
from recon_tasks.store.artifacts import unpack
from recon_tasks.store.graph import Graph
from recon_tasks.store.knowledge import ArchitectureRows

_STEPS = tuple(n * 10**power for power in range(6) for n in (1, 2, 3, 5, 7))


class Package(NamedTuple):
    id: str  # the path of a folder or of one module; `.` for the root
    purpose: str  # the first sentence of its docstring or README
    layer: int | None  # from 0 at the bottom; None if no dependency starts or ends here
    modules: int
    subpackages: int
    most_used: tuple[str, ...]  # its files and folders that most modules import


class Landmark(NamedTuple):
    """A module that many import, or a class that many inherit from."""

    id: str
    purpose: str
    dependents: int  # modules


class Unread(NamedTuple):
    """A language that recon does not read."""

    language: str
    files: int


class Architecture(NamedTuple):
    """The product's code. Tests, docs, examples and tooling are only named, under `aside`."""

    name: str  # the title of the README, if there is one
    purpose: str
    languages: tuple[str, ...]
    frameworks: tuple[str, ...]  # those that define an endpoint or an entity
    libraries: tuple[str, ...]  # the third-party packages that most modules import
    packages: tuple[Package, ...]
    layers: tuple[tuple[str, ...], ...]  # from the bottom up
    dependencies: tuple[Dependency, ...]
    package_cycles: tuple[Cycle, ...]
    cycles: tuple[Cycle, ...]  # of modules
    most_imported: tuple[Landmark, ...]
    most_inherited: tuple[Landmark, ...]
    entry_points: tuple[Entry, ...]
    entities: tuple[str, ...]
    guides: tuple[str, ...]
    aside: tuple[Aside, ...]
    unread: tuple[Unread, ...] = ()  # only `overview` looks for these: they are not in the graph

    def packaging(self) -> Packaging:
        """Gives a path's package; for a test, doc or example, the id in `aside` if it has one."""
        return Packaging([*(it.id for it in self.packages), *(it.id for it in self.aside)])

    def upward(self) -> list[Dependency]:
        """The dependencies that go against the layers. Each closes a cycle."""
        layer = {package.id: package.layer or 0 for package in self.packages}
        return [it for it in self.dependencies if layer[it.source] <= layer[it.target]]


def architecture_of(graph: Graph) -> Architecture:
    """The stored one if it is current. If not, it is worked out, and the store left alone."""
    if not graph.store.owes("architecture") and (kept := ArchitectureRows(graph.store).content()):
        stored: Architecture = unpack(kept, Architecture)
        return stored
    return derive(list(profiles_of(graph)), Quotes(graph))


def derive(profiles: Sequence[Profile], quotes: Quotes) -> Architecture:
    """`profiles` are sorted by path."""
    product, aside = set_aside(profiles)
    ids = divide(product)
    packaging, outside = Packaging(ids), Packaging(it.id for it in aside)
    dependencies = depending.dependencies_of(product, packaging)
    layer = depending.layers_of(dependencies)
    paths = {module.path for module in product}
    guides = [p for p in profiles if p.role == "guide"]
    manifests = [p for p in profiles if p.role == "manifest" and outside.of(p.path) == ROOT]
    entries = sorted(entry for p in (*product, *manifests) for entry in p.entries)
    entities = [entity for module in product for entity in module.entities]
    frameworks = {it.framework for it in entries} | {it.framework for it in entities}
    fronts = _fronts(product, guides)
    importers = Counter(path for m in product for path, _ in m.imports if path in paths)
    heirs = Counter(base for module in product for base in module.bases)
    readme = next((p for p in guides if p.path.lower() == GUIDES[0]), None)
    return Architecture(
        name=readme.name if readme else "",
        purpose=quotes.first([*(readme.lead if readme else ()), *fronts.get(_top(product), ())]),
        languages=tuple(sorted({module.language for module in product})),
        frameworks=tuple(sorted(filter(None, frameworks))),
        libraries=leaders(Counter(it for m in product for it in m.libraries), 12, least=1),
        packages=_packages(product, packaging, layer, fronts, quotes),
        layers=tuple(
            tuple(id for id in ids if layer.get(id) == level)
            for level in range(max(layer.values(), default=-1) + 1)
        ),
        dependencies=tuple(dependencies),
        package_cycles=tuple(depending.package_cycles(dependencies)),
        cycles=tuple(depending.module_cycles(product)),
        most_imported=_landmarks(importers, quotes),
        most_inherited=_landmarks(heirs, quotes),
        entry_points=tuple(entries),
        entities=tuple(entity.id for entity in entities),
        guides=_for_newcomers(guides),
        aside=tuple(aside),
    )


def leaders(counts: Mapping[str, int], most: int, *, least: int = 2) -> tuple[str, ...]:
    """The names that reach the lowest round count which at most `most` of them reach, sorted.

    Unlike a ranking, it changes only when a count crosses that one bar.
    """
    ranked = sorted(counts.values(), reverse=True)
    floor = max(least, ranked[most] + 1 if len(ranked) > most else 0)
    bar = next((step for step in _STEPS if step >= floor), floor)
    return tuple(sorted(name for name, count in counts.items() if count >= bar))


def _landmarks(counts: Counter[str], quotes: Quotes) -> tuple[Landmark, ...]:
    return tuple(Landmark(id, quotes.of(id), counts[id]) for id in leaders(counts, 10, least=3))


def _fronts(product: Sequence[Profile], guides: Sequence[Profile]) -> dict[str, list[str]]:
    """The nodes that may say what each folder is for, best first."""
    fronts: dict[str, list[str]] = {}
    for module in product:
        if is_front(module.path):
            fronts.setdefault(folder_of(module.path), []).append(module.path)
    for guide in guides:
        if guide.path.lower().endswith(GUIDES[0]):
            fronts.setdefault(folder_of(guide.path), []).extend(guide.lead)
    return fronts


def _top(product: Sequence[Profile]) -> str:
    """The first folder with a module of its own that holds nearly all of the code."""
    folder, paths = ROOT, [module.path for module in product]
    while paths and not any(is_front(path) for path in paths if folder_of(path) == folder):
        ((member, count),) = Counter(member_of(folder, path) for path in paths).most_common(1)
        if member in paths or 5 * count < 4 * len(product):
            break
        folder, paths = member, [path for path in paths if path.startswith(f"{member}/")]
    return folder


def _packages(
    product: Sequence[Profile],
    packaging: Packaging,
    layer: Mapping[str, int],
    fronts: Mapping[str, list[str]],
    quotes: Quotes,
) -> tuple[Package, ...]:
    held: dict[str, list[str]] = {}
    for module in product:
        held.setdefault(packaging.of(module.path), []).append(module.path)
    homes = {id: _home(paths) for id, paths in held.items()}
    member = {path: member_of(homes[id], path) for id, paths in held.items() for path in paths}
    users: Counter[str] = Counter()
    for module in product:
        users.update({member.get(path, "") for path, _ in module.imports} - {member[module.path]})
    packages = []
    for id, paths in sorted(held.items()):
        folders = {member[path] for path in paths}.difference(paths)
        files = {path for path in paths if member[path] == path != id and not is_front(path)}
        described = [id] if paths == [id] else [*fronts.get(id, ()), *fronts.get(homes[id], ())]
        most_used = leaders({it: users[it] for it in folders | files}, 6, least=0)
        purpose = quotes.first(described)
        packages.append(Package(id, purpose, layer.get(id), len(paths), len(folders), most_used))
    return tuple(packages)


def _home(paths: Sequence[str]) -> str:
    """The innermost folder that holds them all, such as a package's `src`."""
    return posixpath.commonpath([folder_of(path) for path in paths]) or ROOT


def _for_newcomers(guides: Sequence[Profile]) -> tuple[str, ...]:
    """The root's README, and the other guides at the root or in its docs."""
    places = [(name, folder) for name in GUIDES[1:] for folder in ("", "docs/", "doc/")]
    found = {guide.path.lower(): guide.path for guide in guides}
    wanted = [GUIDES[0], *(folder + name for name, folder in places)]
    return tuple(found[path] for path in wanted if path in found)
