"""Seeded call sites of a project, with what Jedi says that each one calls.

Jedi is slow, so its answers are kept beside the corpus. Asking needs Python 3.13, whose `ast`
reads all of Home Assistant:

    python -m benchmarks.jedi_oracle PROJECT SEED
"""

import ast
import json
import random
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus

SITES = 2000

PROJECTS = {
    "flask": (corpus.flask, ["src"]),
    "django": (corpus.django, [".", "tests"]),
    "home-assistant": (corpus.home_assistant, ["."]),
}
"""How to get each project, and the folders that it puts on `sys.path` when it runs."""


class Answer(NamedTuple):
    """A definition that Jedi names."""

    file: str | None  # None outside the project
    line: int | None
    name: str
    kind: str  # Jedi's word: function, class, statement, param and so on


class Call(NamedTuple):
    name: str  # the last name before the parenthesis
    goto: list[Answer]
    infer: list[Answer]  # asked only where `goto` ends on a variable


class Site(NamedTuple):
    file: str
    line: int
    call: Call
    neighbours: list[Call]  # the other calls on its line, since an edge has no column


def sites(project: str, seed: int) -> list[Site]:
    kept = corpus.FOLDER / f"jedi-{project}-{seed}-{SITES}.json"
    if not kept.exists():
        kept.write_text(json.dumps(_ask(project, seed)))

    def call(name, *answers):
        return Call(name, *([Answer(*answer) for answer in each] for each in answers))

    return [
        Site(file, line, call(*own), [call(*other) for other in others])
        for file, line, own, others in json.loads(kept.read_text())
    ]


def _calls(path: Path) -> list[tuple[int, int, str]]:
    """The line, column and name of each call. One like `make()(x)` has no name to ask about."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(content := path.read_bytes())
    except SyntaxError:
        return []
    lines, found = content.splitlines(), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            callee = node.func
            before = lines[callee.end_lineno - 1][: callee.end_col_offset].decode(errors="replace")
            name = callee.id if isinstance(callee, ast.Name) else callee.attr
            found.append((callee.end_lineno, len(before) - 1, name))
        elif isinstance(node, ast.Call):
            found.append((node.func.lineno, -1, ""))
    return sorted(found)


def _ask(name: str, seed: int) -> list[Site]:
    if sys.version_info < (3, 13):
        sys.exit("asking Jedi needs Python 3.13, to read every file")
    import jedi
    from jedi.inference.gradual import typeshed

    # Jedi ships stubs of an old Django, and would name them instead of the sources under test.
    typeshed.DJANGO_INIT_PATH = typeshed.DJANGO_INIT_PATH.with_name("none")
    # Jedi would guess a parameter's type from some callers of its function.
    jedi.settings.dynamic_params = False
    fetch, folders = PROJECTS[name]
    root = fetch()
    environment = jedi.InterpreterEnvironment()
    installed = [folder for folder in sys.path if folder.startswith((sys.prefix, sys.base_prefix))]
    project = jedi.Project(root, sys_path=[*(str(root / it) for it in folders), *installed])
    calls = {path: _calls(path) for path in sorted(root.rglob("*.py"))}
    population = [(path, *call) for path, found in calls.items() for call in found if call[2]]

    def answers(question, *place, **options):
        try:
            found = question(*place, **options)
        except Exception:  # Jedi fails on a few sites, which then have no answer
            return []
        result = set()
        for it in found:
            inside = it.module_path is not None and it.module_path.is_relative_to(root)
            file = it.module_path.relative_to(root).as_posix() if inside else None
            result.add(Answer(file, it.line if inside else None, it.name, it.type))
        return sorted(result, key=str)

    def ask(path, line, column, called):
        if not called:
            return Call(called, [], [])
        # A script counts its inferences against limits, so each question gets a new one.
        script = jedi.Script(path=path, project=project, environment=environment)
        goto = answers(script.goto, line, column, follow_imports=True)
        is_variable = any(it.kind not in ("function", "class") for it in goto)
        return Call(called, goto, answers(script.infer, line, column) if is_variable else [])

    asked = []
    for path, line, column, called in sorted(random.Random(seed).sample(population, SITES)):
        others = [ask(path, *it) for it in calls[path] if it[0] == line and it[1] != column]
        file = path.relative_to(root).as_posix()
        asked.append(Site(file, line, ask(path, line, column, called), others))
    return asked


if __name__ == "__main__":
    print(len(sites(sys.argv[1], int(sys.argv[2]))), "sites")
