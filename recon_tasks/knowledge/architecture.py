"""A project's packages, layers, cycles and landmarks, worked out from profiles. Internal.

Counts here are exact. The files made from it leave them out, so that they seldom change.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from recon_tasks.knowledge import dependencies as depending
from recon_tasks.knowledge.conventions import (
    conventions_of,
    outlined_files,
)
from recon_tasks.knowledge.dependencies import Cycle, Dependency
from recon_tasks.knowledge.entries import Entry
from recon_tasks.knowledge.leaders import leaders
from recon_tasks.knowledge.packages import (
    ROOT,
    Aside,
    Packaging,
    divide,
    folder_of,
    is_bulk,
    is_front,
    marks_package,
    member_of,
    set_aside,
)
from recon_tasks.knowledge.profiles import (
    GUIDES,
    EntitySummary,
    Profile,
    plain_records,
    profiles_of,
)
from recon_tasks.knowledge.quotes import Quotes
from recon_tasks.knowledge.services import Service, ServiceCall, services_of, with_servers
from recon_tasks.model import SEPARATOR
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import ArchitectureRows

_MEMBERS = 6
_MANY = 3  # importers; a lower bar would be crossed by every other edit


class Package(NamedTuple):
    id: str  # the path of a folder or of one module; `.` for the root
    purpose: str  # one sentence of its settings, docstring or README; or else its classes
    layer: int | None  # from 0 at the bottom; None if no dependency starts or ends here
    modules: int
    subpackages: int
    most_used: tuple[str, ...]  # its files and folders that most modules import
    usual_files: tuple[str, ...]  # names that most of its subpackages have, if it has many


class Landmark(NamedTuple):
    """A module that many import, or a class that many inherit from."""

    id: str
    purpose: str
    dependents: int  # modules


class Architecture(NamedTuple):
    """The product's code. Tests, docs, examples and tooling are only named, under `aside`."""

    name: str  # from the README or the settings at the root, if there is one
    purpose: str
    languages: tuple[str, ...]  # the main one first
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
    entities: tuple[EntitySummary, ...]
    guides: tuple[str, ...]
    aside: tuple[Aside, ...]
    unread: dict[str, int]  # files by language; they are not in the graph, so `overview` adds them
    starts: tuple[str, ...] = ()  # the modules that make or start an application
    outlined: tuple[str, ...] = ()  # the languages of the files that give no calls
    services: tuple[Service, ...] = ()  # none, unless there are several
    service_calls: tuple[ServiceCall, ...] = ()


def packaging_of(it: Architecture) -> Packaging:
    """Gives a path's package; for a test, doc or example, the id in `aside` if it has one."""
    return Packaging([*(package.id for package in it.packages), *(aside.id for aside in it.aside)])


def upward_of(it: Architecture) -> list[Dependency]:
    """The dependencies that go against the layers. Each closes a cycle."""
    layer = {package.id: package.layer or 0 for package in it.packages}
    return [d for d in it.dependencies if layer[d.source] <= layer[d.target]]


def architecture_of(graph: Graph) -> Architecture:
    """The stored one if it is current. If not, it is worked out, and the store left alone."""
    if not graph.store.owes("architecture") and (kept := ArchitectureRows(graph.store).content()):
        stored: Architecture = unpack(kept, Architecture)
        return stored
    return derive(list(profiles_of(graph)), Quotes(graph))


def derive(profiles: Sequence[Profile], quotes: Quotes) -> Architecture:
    """`profiles` are sorted by path."""
    product, aside = set_aside(profiles)
    outside = Packaging(it.id for it in aside)
    manifests = [p for p in profiles if p.role == "manifest" and outside.of(p.path) == ROOT]
    services, service_calls = services_of(manifests, product, _language)
    ids = divide(product, {service.folder for service in services if service.folder})
    packaging = Packaging(ids)
    dependencies = depending.dependencies_of(with_servers(product), packaging)
    layer = depending.layers_of(dependencies, Counter(packaging.of(m.path) for m in product))
    paths = {module.path for module in product}
    guides = [p for p in profiles if p.role == "guide"]
    settings = [p for p in profiles if p.role == "settings" and outside.of(p.path) == ROOT]
    entries = sorted(entry for p in (*product, *settings) for entry in p.entries)
    entities = [entity for module in product for entity in module.entities]
    frameworks = {it.framework for it in entries} | {it.framework for it in entities}
    purposes = _Purposes([*settings, *product, *guides], quotes)
    written = [module for module in product if not is_bulk(module.path)]
    languages = Counter(map(_language, written or product))
    importers = Counter(path for m in written for path, _ in m.imports if path in paths)
    heirs = Counter(base for module in written for base in module.bases)
    at_root = [p for p in settings if folder_of(p.path) == ROOT]
    at_root[:0] = (p for p in guides if p.path.lower() == GUIDES[0])
    return Architecture(
        name=next((p.name for p in at_root if p.name), ""),
        purpose=purposes.of_folders(ROOT, _top(product)),
        languages=tuple(sorted(languages, key=lambda it: (-languages[it], it))),
        frameworks=tuple(sorted(filter(None, frameworks - plain_records()))),
        libraries=leaders(Counter(it for m in product for it in m.libraries), 12),
        packages=_packages(product, packaging, layer, purposes),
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
        entities=tuple(entities),
        guides=_for_newcomers(guides),
        aside=tuple(aside),
        unread={},
        starts=tuple(module.path for module in written if module.starts),
        outlined=tuple(sorted({*outlined_files(it.path for it in profiles).values()})),
        services=services,
        service_calls=service_calls,
    )


def _language(module: Profile) -> str:
    return conventions_of(module.path).language_name(module.path) or module.language


def _landmarks(counts: Counter[str], quotes: Quotes) -> tuple[Landmark, ...]:
    return tuple(Landmark(id, quotes.of(id), counts[id]) for id in leaders(counts, 10, least=_MANY))


class _Purposes:
    """What the authors say that a folder or module is for."""

    def __init__(self, profiles: Iterable[Profile], quotes: Quotes) -> None:
        self._quotes = quotes
        self._speakers: dict[str, list[Profile]] = {}
        for it in profiles:
            if it.purpose or is_front(it.path) or it.path.lower().endswith(GUIDES[0]):
                self._speakers.setdefault(folder_of(it.path), []).append(it)

    def of_folders(self, *folders: str) -> str:
        """The first that a settings file, a front module or a README gives, folder by folder."""
        speakers = (it for folder in folders for it in self._speakers.get(folder, ()))
        said = (it.purpose or self._quotes.first(it.lead or [it.path]) for it in speakers)
        return next(filter(None, said), "")

    def of_module(self, path: str) -> str:
        return self._quotes.first([path, path + SEPARATOR])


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
    product: Sequence[Profile], packaging: Packaging, layer: Mapping[str, int], purposes: _Purposes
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
        most_used = tuple(sorted(folders | files))
        if len(most_used) > _MEMBERS:
            most_used = leaders({it: users[it] for it in most_used}, _MEMBERS, least=_MANY)
        purpose = purposes.of_module(id) if paths == [id] else purposes.of_folders(id, homes[id])
        sizes, usual = (len(paths), len(folders)), _usual_files(paths, folders)
        packages.append(Package(id, purpose, layer.get(id), *sizes, most_used, usual))
    return tuple(packages)


def _usual_files(paths: Sequence[str], folders: set[str]) -> tuple[str, ...]:
    if len(folders) <= _MEMBERS:
        return ()
    places = (it.rpartition("/") for it in paths if not marks_package(it))
    names = Counter(name for at, _, name in places if at in folders)
    return leaders(names, _MEMBERS, least=len(folders) // 2 + 1)


def _home(paths: Sequence[str]) -> str:
    """The innermost folder that holds them all, such as a package's `src`."""
    return posixpath.commonpath([folder_of(path) for path in paths]) or ROOT


def _for_newcomers(guides: Sequence[Profile]) -> tuple[str, ...]:
    """The root's README, and the other guides at the root or in its docs."""
    places = [(name, folder) for name in GUIDES[1:] for folder in ("", "docs/", "doc/")]
    found = {guide.path.lower(): guide.path for guide in guides}
    wanted = [GUIDES[0], *(folder + name for name, folder in places)]
    return tuple(found[path] for path in wanted if path in found)
