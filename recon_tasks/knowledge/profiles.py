"""What the architecture needs to know of one file. Internal.

A *profile* holds no line, docstring, function or call, so most edits leave it as it was.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from recon_tasks.knowledge.conventions import (
    all_conventions,
    conventions_of,
)
from recon_tasks.knowledge.entries import Entry, entries_in
from recon_tasks.knowledge.quotes import first_sentence, without_markup
from recon_tasks.model import SERVICES, Node, is_rpc, path_of
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import Extracts, Reach

IMPORT_KINDS = ("import_time", "deferred", "type_only")
"""When an import takes effect, strongest first: on loading, inside a function, or never."""

GUIDES = ("readme.md", "architecture.md", "contributing.md")
"""The documents that a newcomer is sent to, in that order."""

# A README whose title is a logo or HTML starts with the heading of a section.
_SECTION = (
    r"(?i)\W*(about( .*)?|overview|introduction|description|readme|(key )?features|welcome"
    r"|(table of )?contents|getting started|quick ?start|installation|usage|what is .*)\W*"
)


class EntitySummary(NamedTuple):
    id: str
    framework: str
    table: str | None = None


class Profile(NamedTuple):
    path: str
    role: str  # code, test, guide, manifest, or settings for a file that only declares things
    language: str
    name: str = ""  # a guide's title, or the project that a settings file describes
    imports: tuple[tuple[str, str], ...] = ()  # a module, and one of IMPORT_KINDS
    libraries: tuple[str, ...] = ()  # the third-party packages that it can't be loaded without
    bases: tuple[str, ...] = ()  # classes of other files that classes here inherit from
    requests: tuple[str, ...] = ()  # files whose endpoints it calls
    entries: tuple[Entry, ...] = ()
    entities: tuple[EntitySummary, ...] = ()
    lead: tuple[str, ...] = ()  # the nodes of a guide that may hold its first sentence
    purpose: str = ""  # a settings file's description
    starts: bool = False  # whether it makes or starts an application
    rpcs: tuple[str, ...] = ()  # the ids of those that it calls
    servers: tuple[tuple[str, str], ...] = ()  # each RPC that it declares, and a file that answers
    services: bytes = b""  # a manifest's note


@cache
def plain_records() -> frozenset[str]:
    """The "frameworks" of entities that a language gives without any library."""
    return frozenset(name for it in all_conventions() for name in it.plain_records)


def profiles_of(graph: Graph, paths: Iterable[str] | None = None) -> Iterator[Profile]:
    """The profile of each file that has one, or of those among `paths`, sorted."""
    return filter(None, (profile_of(graph, *file) for file in Extracts(graph).files(paths)))


def profile_of(graph: Graph, number: int, path: str, language: str) -> Profile | None:
    extracts = Extracts(graph)
    if extracts.is_test(number):
        return Profile(path, "test", language)
    if (node := graph.node(path)) and node.kind == "module":
        return _of_module(graph, extracts, number, node, language)
    if node and path.rpartition("/")[2].lower() in GUIDES:
        return _of_guide(graph, path, language)
    return _of_settings(graph, number, path, language)


def _of_settings(graph: Graph, number: int, path: str, language: str) -> Profile | None:
    if services := Extracts(graph).note(number, SERVICES):
        return Profile(path, "manifest", language, services=unpack(services))
    entries = _without_lines(entries_in(graph, number, path))
    note = Extracts(graph).note(number, "project")
    match note and unpack(note):
        case [str(name), str(description)]:
            purpose = first_sentence(description)
            return Profile(path, "settings", language, name, entries=entries, purpose=purpose)
    return Profile(path, "settings", language, entries=entries) if entries else None


def _of_guide(graph: Graph, path: str, language: str) -> Profile:
    document, *sections = graph.nodes_in(path)
    tops = [section for section in sections if section.parent == document.id]
    title = without_markup(tops[0].name) if tops else ""
    # Of several top headings, the first names the project only if a sentence starts with it.
    if len(tops) > 1 and f"{title} is " not in without_markup(tops[0].docstring).replace("*", ""):
        title = ""
    lead = [node.id for node in sections[:1] if title] + [document.id]
    title = "" if re.fullmatch(_SECTION, title) else title
    return Profile(path, "guide", language, title, lead=tuple(lead))


def _of_module(
    graph: Graph, extracts: Extracts, number: int, module: Node, language: str
) -> Profile:
    imports: dict[str, int] = {}
    libraries, bases, requests, rpcs = set(), set(), set(), set()
    for reach in extracts.structure(module.id):
        if reach.target_kind == "external":
            is_needed = reach.kind == "imports" and not reach.tags
            if is_needed and reach.origin == "third_party" and reach.package:
                libraries.add(reach.package)
        elif (path := path_of(reach.target)) == module.id:
            continue
        elif reach.kind == "imports":
            imports[path] = min(_strength(reach), imports.get(path, len(IMPORT_KINDS)))
        elif reach.kind == "inherits":
            bases.add(reach.target)
        elif is_rpc(reach.target):
            rpcs.add(reach.target)
        else:
            requests.add(path)
    return Profile(
        module.id,
        "code",
        language,
        "",
        tuple((path, IMPORT_KINDS[strength]) for path, strength in sorted(imports.items())),
        tuple(sorted(libraries)),
        tuple(sorted(bases)),
        tuple(sorted(requests)),
        _without_lines(entries_in(graph, number, module.id)),
        tuple(map(_model, extracts.entities(module.id))),
        starts=_starts(graph, module.id),
        rpcs=tuple(sorted(rpcs)),
        servers=_servers(graph, module.id),
    )


def _servers(graph: Graph, path: str) -> tuple[tuple[str, str], ...]:
    handled = (it for it in graph.file(path).edges if it.kind == "handled_by")
    return tuple(sorted({(it.source, path_of(it.target)) for it in handled if is_rpc(it.source)}))


def _starts(graph: Graph, path: str) -> bool:
    starters = conventions_of(path).starters
    return any(
        it.target.endswith(starters) and it.kind == "calls" and it.target.startswith("external:")
        for it in graph.file(path).edges
    )


def _model(node: Node) -> EntitySummary:
    entity = (node.details or {})["entity"]
    return EntitySummary(node.id, entity["framework"], entity["table"])


def _strength(reach: Reach) -> int:
    tags = reach.tags
    # Both tags mean two imports, or a type-only one in a function; only the first could run.
    return 1 if "deferred" in tags else 2 if "type_only" in tags else 0


def _without_lines(entries: Iterable[tuple[Entry, object]]) -> tuple[Entry, ...]:
    return tuple(entry for entry, _ in entries)
