"""The text of `workflows` and `overview`. Internal."""

from collections.abc import Iterable, Iterator, Sequence

from recon_tasks.knowledge.architecture import Architecture, Landmark, upward_of
from recon_tasks.knowledge.services import CALL_KINDS
from recon_tasks.knowledge.workflows import Workflow
from recon_tasks.text import counted

_SHOWN, _ENTRIES = 8, 200
_WIDEST_COLUMN = 48
_NOTES = {
    "guard": "guard",
    "hook": "the framework may call it",
    "override": "may run in its place",
    "repeat": "its calls are listed elsewhere",
    "cut": "calls left out",
}
_NOUNS = {"main": "main block", "management_command": "management command"}
_KINDS = {
    "import_time": "at import time",
    "deferred": "deferred",
    "type_only": "type-only",
    "http": "over HTTP",
}


def _columns(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows:
        yield indent + "  ".join(map(str.ljust, row, widths)).rstrip()


def entry_lines(found: Sequence[Workflow]) -> Iterator[str]:
    if not found:
        yield "no entry point found; `recon workflows FUNCTION` follows the calls of any function"
    ordered = sorted(found, key=lambda it: (it.kind, it.file, it.name.split(" ")[::-1]))
    yield from _columns([(it.kind, it.name, it.target or it.file) for it in ordered[:_ENTRIES]])
    if len(found) > _ENTRIES:
        yield f"... {len(found) - _ENTRIES:,} more; name a file or folder, or --json lists all"


def workflow_lines(workflow: Workflow) -> Iterator[str]:
    yield f"{workflow.name} ({workflow.kind} in {workflow.file})"
    if workflow.docstring:
        yield workflow.docstring
    yield ""
    for depth, id, _, note in workflow.steps:
        yield "  " * depth + id + (f"  ({_NOTES.get(note, note)})" if note else "")
    if workflow.truncated:
        yield "some calls are left out; --depth 0 --limit 0 lists all"
    touched = {
        "entities": workflow.entities,
        "environment": workflow.env_vars,
        "libraries": workflow.libraries,
        "stdlib": workflow.stdlib,
        "raises": workflow.raises,
        "unresolved": workflow.unresolved,
    }
    if rows := [(title, ", ".join(names)) for title, names in touched.items() if names]:
        yield from ("", *_columns(rows))


def overview_lines(it: Architecture, *, in_shell: bool = True) -> Iterator[str]:
    if title := ": ".join(filter(None, (it.name, it.purpose))):
        yield from (title, "")
    modules = counted(sum(package.modules for package in it.packages), "module")
    kinds = [entry.kind for entry in it.entry_points]
    facts = {
        "code": [f"{modules} in {counted(len(it.packages), 'package')}"],
        "languages": it.languages,
        "frameworks": it.frameworks,
        "libraries": it.libraries,
        "entry points": [
            counted(kinds.count(kind), _NOUNS.get(kind, kind)) for kind in sorted(set(kinds))
        ],
        "entities": [f"{len(it.entities):,}"] * bool(it.entities),
        "left out": _some([f"{id} ({role})" for id, role in it.aside]),
        "no calls": [f"{language} (only outlined)" for language in it.outlined],
        "not read": [counted(files, f"{language} file") for language, files in it.unread.items()],
    }
    yield from _columns([(title, ", ".join(items)) for title, items in facts.items() if items])
    yield from _service_lines(it)
    ordered = sorted(it.packages, key=lambda p: (p.layer is None, -(p.layer or 0), p.id))
    sections: dict[str, Sequence[Sequence[str]]] = {
        "packages from the top layer down, with their modules": [
            ("-" if p.layer is None else f"{p.layer}", p.id, f"{p.modules:>5,}", p.purpose)
            for p in ordered
        ],
        "dependencies that point upward": [
            (f"{d.source} -> {d.target}", f"{_KINDS[d.kind]}, from {counted(d.modules, 'module')}")
            for d in sorted(upward_of(it), key=lambda d: list(_KINDS).index(d.kind))
        ],
        "import cycles, each with an example": [
            (_KINDS[kind], counted(len(members), "module"), " -> ".join((*example, example[0])))
            for kind, members, example in it.cycles
        ],
        "most imported modules": _ranked(it.most_imported),
        "most inherited classes": _ranked(it.most_inherited),
    }
    for number, (title, rows) in enumerate(sections.items()):
        most = len(rows) if number == 0 else 2 * _SHOWN
        if rows:
            yield from ("", f"{title}:", *_columns(rows[:most], "  "))
        if len(rows) > most:
            yield f"  and {len(rows) - most:,} more{'; --json lists them all' * in_shell}"


def _service_lines(it: Architecture) -> Iterator[str]:
    services = [
        (", ".join((name, *also)), folder or "-", ", ".join(languages))
        for name, folder, languages, also in it.services
    ]
    calls = [
        (f"{source} -> {target}", ", ".join(CALL_KINDS[kind] for kind in kinds))
        for source, target, kinds in it.service_calls
    ]
    for title, rows in (("services, with their code", services), ("which calls which", calls)):
        if rows:
            yield from ("", f"{title}:", *_columns(rows[:_ENTRIES], "  "))
        if len(rows) > _ENTRIES:
            yield f"  and {len(rows) - _ENTRIES:,} more"


def _some(items: list[str]) -> list[str]:
    return items if len(items) <= _SHOWN else [*items[:_SHOWN], f"{len(items) - _SHOWN:,} more"]


def _ranked(landmarks: Iterable[Landmark]) -> list[tuple[str, ...]]:
    ordered = sorted(landmarks, key=lambda it: -it.dependents)
    return [(f"{it.dependents:>5,}", it.id, it.purpose) for it in ordered]
