"""`SUMMARY.md`: the page that a newcomer reads first. Internal.

Each section has a most, and together they stay under 200 lines, and 300 with services. Only unread
files are counted, and names are sorted, not ranked, so that an ordinary edit changes nothing here.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from recon_tasks.knowledge.architecture import (
    Architecture,
    Landmark,
    Package,
    packaging_of,
    upward_of,
)
from recon_tasks.knowledge.conventions import (
    all_conventions,
    conventions_of,
)
from recon_tasks.knowledge.diagrams import package_map, service_map
from recon_tasks.knowledge.entries import Entry
from recon_tasks.knowledge.leaders import leaders
from recon_tasks.knowledge.markup import code, prose, row
from recon_tasks.knowledge.packages import ROOT, is_bulk, is_front
from recon_tasks.knowledge.profiles import plain_records
from recon_tasks.knowledge.services import ADDRESS, CALL_KINDS
from recon_tasks.model import SEPARATOR, UNKNOWN, path_of

_PACKAGES = 32
_SERVICES = 30
_ON_MAP = 18
_FILES = 10  # with endpoints, or with entities
_NAMES = 8  # on one line
_LONGEST_WORD = 32  # more names fit on a line if none is longer
_CYCLES = 4
_FAMILY = 50  # from this many subpackages on, that is the main thing to know of a package

_ENTRY_KINDS = {
    "script": "Console scripts",
    "command": "Commands",
    "management_command": "Management commands",
    "task": "Tasks",
    "page": "Pages",
    "main": "Modules to run",
}


def summary_lines(it: Architecture) -> Iterator[str]:
    yield f"# {prose(it.name) or _name_from_paths(it)}"
    if not it.packages:
        yield from ("", "recon found no code here that is not a test.", *_unread(it))
        return
    if it.purpose:
        yield from ("", f"**About:** {prose(it.purpose)}")
    yield from ("", _introduction(it), *_unread(it))
    sections = {
        "Reading order": [f"{n}. {line}" for n, line in enumerate(_reading_order(it), 1)],
        "Services": _services(it),
        "Map": _map(it),
        "Packages": _packages(it),
        "Entry points": _entry_points(it),
        "Entities": _entities(it),
        "Most imported modules": _landmarks(it.most_imported),
        "Most inherited classes": _landmarks(it.most_inherited),
        "Cycles": _cycles(it),
        "More": _more(it),
    }
    for title, section in sections.items():
        if lines := list(section):
            yield from ("", f"## {title}", "", *lines)


def _name_from_paths(it: Architecture) -> str:
    """The folder of the checkout is no input, so it can't give the name."""
    return prose(_common_folder(it).rstrip("/").rpartition("/")[2].removesuffix("src")) or "Summary"


def _common_folder(it: Architecture) -> str:
    """The one that holds all packages with a layer. With its last slash, or empty."""
    ids = [package.id for package in it.packages if package.layer is not None]
    shared = posixpath.commonpath(ids) if ids else ""
    return shared and f"{shared}/"


def _introduction(it: Architecture) -> str:
    titles = {name: title for each in all_conventions() for name, title in each.titles.items()}
    *others, last = (prose(titles.get(name, name)) for name in it.languages)
    text = "Written in " + f"{', '.join(others)} and " * bool(others) + last
    if frameworks := [name for name in it.frameworks if name != it.name.lower()]:
        text += f", using {_names(frameworks)}"
    if libraries := [name for name in it.libraries if name not in it.frameworks]:
        text += f". The {'other ' * bool(frameworks)}libraries that it imports most: "
        text += _names(libraries, 12)
    return f"{text}."


def _unread(it: Architecture) -> Iterator[str]:
    if names := ", ".join(map(prose, it.outlined)):
        yield from ("", f"**Only outlined,** with no calls or entry points, are files in {names}.")
    if counts := [f"{name} ({files:,})" for name, files in it.unread.items()]:
        yield from ("", f"**Not read,** and so missing here, are files in {', '.join(counts)}.")


def _names(names: Sequence[str], most: int = _NAMES) -> str:
    return ", ".join(map(code, names[:most])) + " and more" * (len(names) > most)


def _by_file(ids: Iterable[str]) -> Counter[str]:
    return Counter(map(path_of, ids))


def _reading_order(it: Architecture) -> Iterator[str]:
    if it.guides:
        yield f"What the authors say: {_names(it.guides)}."
    kinds = _by_kind(it.entry_points)
    started = kinds.get("script") or kinds.get("main") or kinds.get("command") or ()
    if it.starts and "script" not in kinds:  # then a main block is some chore
        nearest = sorted(it.starts, key=lambda path: path.count("/"))
        yield f"Where it starts: {_names(nearest, 5)}."
    elif starts := sorted({e.target for e in started if e.target and not _is_external(e.target)}):
        top = min(id.count("/") for id in starts)
        yield f"Where it starts: {_names([id for id in starts if id.count('/') == top], 4)}."
    # A few routes or tables in a large project are not what it is about.
    modules = sum(package.modules for package in it.packages)
    endpoints, entities = _by_file(entry.id for entry in _routed(it)), _main_entities(it)
    if 10 * endpoints.total() >= modules:
        yield f"What it serves: {_names(leaders(endpoints, 5))}."
    if 25 * len(entities) >= modules:
        yield f"Its data: {_names(leaders(_by_file(entities), 5))}."
    if core := leaders({m.id: m.dependents for m in it.most_imported}, 5):
        yield f"What most of it builds on: {_names(core)}."
    if bases := sorted({base.id.partition(SEPARATOR)[2] for base in it.most_inherited}):
        yield f"The classes that it [extends most](#most-inherited-classes): {_names(bases, 10)}."
    layer = {p.id: p.layer or 0 for p in it.packages if p.modules > 1}
    used: Counter[str] = Counter()
    for dependency in it.dependencies:
        used[dependency.target] += dependency.modules * (dependency.target in layer)
    if len(shared := leaders(used, 5, least=2)) > 1:
        upward = sorted(shared, key=layer.__getitem__)
        yield f"The packages that the others use most, from the bottom up: {_names(upward)}."
    if len(it.layers) > 1:
        yield "The rest from the top of the map down."


def _is_external(id: str) -> bool:
    return id.startswith("external:")


def _chosen(it: Architecture, packages: Sequence[Package], most: int) -> list[Package]:
    """Those with the most modules and dependents, from the top layer down."""
    weights = Counter({package.id: package.modules for package in packages})
    weights.update(d.target for d in it.dependencies if d.target in weights)
    ids = sorted(weights, key=lambda id: (-weights[id].bit_length(), id))[:most]
    chosen = [package for package in packages if package.id in ids]
    return sorted(chosen, key=lambda p: (p.layer is None, -(p.layer or 0), p.id))


def _own(it: Architecture, package: Package) -> str:
    """What to add to the name of a folder whose other members are packages themselves."""
    below = "" if package.id == ROOT else f"{package.id}/"
    is_opened = any(other.id.startswith(below) for other in it.packages if other != package)
    return " (own modules)" * is_opened


def _services(it: Architecture) -> Iterator[str]:
    shown = sorted(it.services, key=lambda service: not service.folder)[:_SERVICES]
    if not shown:
        return
    titles = {name: title for each in all_conventions() for name, title in each.titles.items()}
    yield from (row("service", "code", "written in", "calls"), row(*["---"] * 4))
    for name, folder, languages, also in shown:
        targets: dict[str, list[str]] = {}
        for call in it.service_calls:
            for kind in call.kinds if call.source == name else ():
                targets.setdefault(kind, []).append(call.target)
        called = (
            f"{title}: {_names(targets[k])}" for k, title in CALL_KINDS.items() if k in targets
        )
        written = ", ".join(prose(titles.get(language, language)) for language in languages)
        yield row(_names((name, *also)), folder and code(folder), written, "; ".join(called))
    if len(shown) < len(it.services):
        yield from ("", "`graph/architecture.yaml` has more.")
    names = {service.name for service in shown}
    calls = [call for call in it.service_calls if names.issuperset(call[:2])]
    if any(ADDRESS not in call.kinds for call in calls):
        if any(ADDRESS in call.kinds for call in calls):
            yield from ("", "A dotted arrow is an address in a manifest, with no call found.")
        yield from ("", "```mermaid", *service_map(calls), "```")


def _map(it: Architecture) -> Iterator[str]:
    linked = [package for package in it.packages if package.layer is not None]
    if not linked:
        return
    if len(linked) > _NAMES:  # then a lone front module or launcher is only in the way
        lone = (p for p in linked if p.modules == 1)
        doors = {p.id for p in lone if _own(it, p) or conventions_of(p.id).is_launcher(p.id)}
        linked = [package for package in linked if package.id not in doors]
    shown, folder = _chosen(it, linked, _ON_MAP), _common_folder(it)
    text = "Arrows are the main dependencies, less those that a longer path implies."
    if len(shown) < len(linked):
        text += " Only the main packages are drawn."
    yield text + f" Paths start at {code(folder)}." * bool(folder)
    names = {p.id: p.id.removeprefix(folder) + _own(it, p) for p in shown}
    yield from ("", "```mermaid", *package_map(it, names), "```")


def _packages(it: Architecture) -> Iterator[str]:
    serving = {*map(packaging_of(it).of, _by_file(e.id for e in it.entry_points if e.framework))}
    # A folder that was opened may keep no more than an empty front module.
    telling = [
        p
        for p in it.packages
        if p.layer is not None or p.purpose or (p.most_used and not is_bulk(f"{p.id}/"))
    ]
    shown = _chosen(it, telling or it.packages, _PACKAGES)
    if it.layers:
        but = ", apart from the upward dependencies under [Cycles](#cycles)" * bool(upward_of(it))
        yield from (f"A package depends only on those in lower layers{but}.", "")
    yield from (row("layer", "package", "purpose", "most used in it"), row(*["---"] * 4))
    for package in shown:
        purpose = prose(package.purpose) or "Declares endpoints." * (package.id in serving)
        if package.subpackages >= _FAMILY:
            least = f"{package.subpackages}"[0].ljust(len(f"{package.subpackages}"), "0")
            purpose = f"{purpose} It has {int(least):,} or more subpackages.".lstrip()
        if package.usual_files:
            purpose = f"{purpose} Most subpackages have {_names(package.usual_files)}.".lstrip()
        members = [member.rpartition("/")[2] for member in package.most_used]
        layer = "" if package.layer is None else str(package.layer)
        yield row(layer, code(package.id) + _own(it, package), purpose, _names(members))
    if len(shown) < len(telling):
        yield from ("", "These are the main ones; `graph/architecture.yaml` has all.")


def _by_kind(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    kinds: dict[str, list[Entry]] = {}
    for entry in entries:
        kinds.setdefault(entry.kind, []).append(entry)
    return kinds


def _routed(it: Architecture) -> list[Entry]:
    """The endpoints whose path is known to start somewhere."""
    return [e for e in it.entry_points if e.kind == "endpoint" and f" /{UNKNOWN}" not in e.name]


def _entry_points(it: Architecture) -> Iterator[str]:
    kinds = _by_kind(it.entry_points)
    for kind, title in _ENTRY_KINDS.items():
        if names := sorted({entry.name for entry in kinds.get(kind, ())}):
            are_words = max(map(len, names)) <= _LONGEST_WORD
            yield f"- {title}: {_names(names, 4 * _NAMES if are_words else _NAMES)}"
    routes: dict[str, list[str]] = {}
    for entry in _routed(it):
        routes.setdefault(path_of(entry.id), []).append(entry.name.partition(" ")[2])
    shown = leaders(Counter({file: len(paths) for file, paths in routes.items()}), _FILES)
    for file in shown:
        yield f"- Endpoints in {code(file)}: {_names(_prefixes(routes[file]), 5)}"
    endpoints = _by_file(entry.id for entry in kinds.get("endpoint", ()))
    if endpoints and not shown:
        yield f"- Endpoints under a prefix that is set at run time: {_names(leaders(endpoints, 5))}"
    elif sum(len(routes[file]) for file in shown) < endpoints.total():
        yield "- More endpoints: see `api/index.yaml`"


def _prefixes(paths: Sequence[str]) -> list[str]:
    """Each path up to its first parameter, unless a shorter one other than `/` covers it.

    Many with one prefix are that prefix, which a new route leaves as it is.
    """
    stems = set()
    for path in paths:
        fixed = takewhile(frozenset("{<:(*").isdisjoint, path.split("/"))
        stems.add("/".join(fixed).rstrip("/") or "/")

    def is_covered(stem: str) -> bool:
        return any(stem[:end] in stems for end in range(2, len(stem)) if stem[end] == "/")

    found = sorted(stem for stem in stems if not is_covered(stem))
    shared = posixpath.commonpath(found) if all(it.startswith("/") for it in found) else "/"
    return [f"{shared}/…"] if len(found) > 2 and shared != "/" else found


def _main_entities(it: Architecture) -> list[str]:
    """Those with a table; failing that, those of a library. Plain records are everywhere."""
    models = [model for model in it.entities if not is_bulk(path_of(model.id))]  # no migrations
    stored = [model.id for model in models if model.table]
    return stored or [model.id for model in models if model.framework not in plain_records()]


def _entities(it: Architecture) -> Iterator[str]:
    ids, shown = _main_entities(it), 0
    for file in leaders(_by_file(ids), _FILES):
        names = [id.partition(SEPARATOR)[2] for id in ids if path_of(id) == file]
        shown += len(names)
        yield f"- {code(file)}: {_names(names)}"
    if 0 < shown < len(it.entities):
        yield "- More entities: see `data/index.yaml`"


def _landmarks(landmarks: Iterable[Landmark]) -> Iterator[str]:
    for id, purpose, _ in landmarks:
        yield f"- {code(id)}" + f": {prose(purpose)}" * bool(purpose)


def _cycles(it: Architecture) -> Iterator[str]:
    if not (it.cycles or upward_of(it)):
        return
    for kind, title in (
        ("import_time", "Upward at import time"),
        ("deferred", "Upward only inside functions"),
        ("type_only", "Upward only for types"),
        ("http", "Upward over HTTP"),
    ):
        upward = (d for d in upward_of(it) if d.kind == kind)
        if pairs := Counter({f"{code(d.source)} → {code(d.target)}": d.modules for d in upward}):
            main = leaders(pairs, _NAMES)
            yield f"- {title}: {', '.join(main)}" + " and more" * (len(main) < len(pairs))
    eager = [cycle for cycle in it.cycles if cycle.kind == "import_time"]
    # A folder's front module and its members import each other as a matter of course.
    eager.sort(key=lambda cycle: any(map(is_front, cycle.example)))
    for cycle in eager[:_CYCLES]:
        chain = " → ".join(map(code, (*cycle.example, cycle.example[0])[: _NAMES + 1]))
        yield f"- Modules at import time: {chain}" + " → …" * (len(cycle.example) > _NAMES)
    if not eager:
        yield "- No modules import each other at import time."
    if len(it.cycles) > len(eager[:_CYCLES]):
        yield "- `graph/architecture.yaml` lists every cycle, deferred and type-only ones too."


def _more(it: Architecture) -> Iterator[str]:
    if it.aside:
        places = sorted(it.aside, key=lambda aside: (aside.id.count("/"), aside.id))
        roles = ", ".join(sorted({aside.role for aside in places}))
        yield f"- Left out above, as {roles}: {_names([aside.id for aside in places])}"
    yield (
        "- Beside this page, `graph/module/` has a slice for each module, `api/` for each"
        " endpoint, `data/` for each entity and `behavior/` for each workflow."
    )
    yield "- To ask: `recon search WORDS`, `recon show NAME`, `recon workflows`, `recon overview`."
