"""`recon workflows` and `recon overview`. Internal."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence

from recon_tasks.cli.shared import Run, add_json, add_no_refresh, print_answer, project_of
from recon_tasks.errors import UsageError
from recon_tasks.knowledge.architecture import Architecture, Landmark, upward_of
from recon_tasks.knowledge.workflows import MAX_DEPTH, MAX_STEPS, Workflow
from recon_tasks.tasks.console import counted, printable

_SHOWN = 8
_WIDEST_COLUMN = 48
_NOTES = {
    "guard": "guard",
    "hook": "the framework may call it",
    "repeat": "its calls are listed elsewhere",
    "cut": "calls left out",
}
_KINDS = {
    "import_time": "at import time",
    "deferred": "deferred",
    "type_only": "type-only",
    "http": "over HTTP",
}


def workflows(parser: ArgumentParser) -> Run:
    """List the entry points, or show what runs from one: its calls in source order, and the
    entities, environment variables, libraries and errors on the way.

    examples:
      recon workflows
      recon workflows "POST /orders"
      recon workflows app/billing.py::charge --depth 2
      recon workflows migrate --mermaid
    """
    parser.add_argument(
        "target",
        nargs="?",
        metavar="TARGET",
        help="a route, a command's name, a file or folder, or any function",
    )
    text = f"how deep to follow calls, or 0 for all (default: {MAX_DEPTH})"
    parser.add_argument("--depth", type=int, metavar="N", help=text)
    text = f"list at most N steps of a workflow, or all for 0 (default: {MAX_STEPS})"
    parser.add_argument("--limit", type=int, metavar="N", help=text)
    parser.add_argument("--mermaid", action="store_true", help="print a sequence diagram")
    add_json(parser)
    add_no_refresh(parser)

    def run(args: Namespace) -> int:
        if args.mermaid and args.json:
            raise UsageError("give either --mermaid or --json")
        answer = project_of(args).workflows(args.target, depth=args.depth, limit=args.limit)
        found = answer.results
        if args.mermaid:
            print(_the_one(found).mermaid())
        else:
            is_one = args.target is not None and len(found) == 1
            lines = _workflow_lines(found[0]) if is_one else _listing(found)
            print_answer(args, answer, map(printable, lines))
        return int(args.target is not None and not found)

    return run


def _the_one(found: Sequence[Workflow]) -> Workflow:
    if len(found) != 1:
        ids = "".join(f"\n  {printable(workflow.id)}" for workflow in found[:_SHOWN])
        raise UsageError(
            f"--mermaid draws one workflow, and there are {len(found):,}; name one as TARGET{ids}"
        )
    return found[0]


def _columns(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    for row in rows:
        yield indent + "  ".join(map(str.ljust, row, widths)).rstrip()


def _listing(found: Sequence[Workflow]) -> Iterator[str]:
    if not found:
        yield "no entry point found; `recon workflows FUNCTION` follows the calls of any function"
    ordered = sorted(found, key=lambda it: (it.kind, it.file, it.name.split(" ")[::-1]))
    yield from _columns([(it.kind, it.name, it.target or it.file) for it in ordered])


def _workflow_lines(workflow: Workflow) -> Iterator[str]:
    yield f"{workflow.name} ({workflow.kind} in {workflow.file})"
    if workflow.docstring:
        yield workflow.docstring
    yield ""
    for depth, id, _, note in workflow.steps:
        yield "  " * depth + id + (f"  ({_NOTES[note]})" if note else "")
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


def overview(parser: ArgumentParser) -> Run:
    """Describe the project: its packages and their layers, import cycles, the most used modules
    and classes, and its entry points. Tests, docs and examples are left out.

    examples:
      recon overview
      recon overview --json
    """
    add_json(parser)
    add_no_refresh(parser)

    def run(args: Namespace) -> int:
        answer = project_of(args).overview()
        print_answer(args, answer, map(printable, overview_lines(answer)))
        return 0

    return run


def overview_lines(it: Architecture) -> Iterator[str]:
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
            counted(kinds.count(kind), kind.replace("_", " ")) for kind in sorted(set(kinds))
        ],
        "entities": [f"{len(it.entities):,}"] * bool(it.entities),
        "left out": _some([f"{id} ({role})" for id, role in it.aside]),
        "not read": [counted(files, f"{language} file") for language, files in it.unread.items()],
    }
    yield from _columns([(title, ", ".join(items)) for title, items in facts.items() if items])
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
            yield f"  and {len(rows) - most:,} more; --json lists them all"


def _some(items: list[str]) -> list[str]:
    return items if len(items) <= _SHOWN else [*items[:_SHOWN], f"{len(items) - _SHOWN:,} more"]


def _ranked(landmarks: Iterable[Landmark]) -> list[tuple[str, ...]]:
    ordered = sorted(landmarks, key=lambda it: -it.dependents)
    return [(f"{it.dependents:>5,}", it.id, it.purpose) for it in ordered]
