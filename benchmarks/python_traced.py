"""`recon callers` against the calls that really happen while a library's own tests run.

    python -m benchmarks.python_traced [--list] [--kept-back] [LIBRARY ...]

A *pair* is a caller and a callee, both functions of the library. It is *shown* if the caller is
among the callee's `callers`. Pairs whose callee is a special method are counted apart.
"""

import argparse
import ast
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from recon_tasks import Project


class Library(NamedTuple):
    version: str
    package: str  # its folder
    tests: str  # pytest's arguments


_GENSHI_TESTS = "genshi/tests genshi/template/tests genshi/filters/tests -o python_files=*.py"
DEVELOPED_ON = {
    "click": Library("8.1.8", "src/click", "tests"),
    "colander": Library("2.0", "src/colander", "tests"),
    "genshi": Library("0.7.9", "genshi", _GENSHI_TESTS),
    "jinja2": Library("3.1.6", "src/jinja2", "tests"),
    "markdown": Library("3.7", "markdown", "tests"),
    "pycparser": Library("2.22", "pycparser", "tests"),
    "pyflakes": Library("3.2.0", "pyflakes", "pyflakes/test"),
    "sqlparse": Library("0.5.3", "sqlparse", "tests"),
    "tomlkit": Library("0.13.2", "tomlkit", "tests"),
}
KEPT_BACK = {
    "jmespath": Library("1.0.1", "jmespath", "tests"),
    "mako": Library("1.3.10", "mako", "test"),
    "marshmallow": Library("3.26.1", "src/marshmallow", "tests"),
}
FRESH = {"wtforms": Library("3.2.1", "src/wtforms", "tests")}
"""Chosen after the last rule was written, since those kept back have been measured twice."""

LIBRARIES = DEVELOPED_ON | KEPT_BACK | FRESH

LEFT_OUT = ("/test/", "/tests/", "/testing/")
"""Test code that lies inside a package."""

CALLED_BY_NAME = ("__init__", "__new__", "__call__")
"""Special methods that a written call reaches, and so count as ordinary ones."""


class Call(NamedTuple):
    """A row of `python_tracer`."""

    file: str
    caller: str
    callee_file: str
    callee: str
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def pair(self) -> tuple[str, str]:
        return f"{self.file}::{self.caller}", f"{self.callee_file}::{self.callee}"

    @property
    def name(self) -> str:
        return self.callee.rpartition(".")[2]

    @property
    def is_special(self) -> bool:
        return self.name[:2] == self.name[-2:] == "__" and self.name not in CALLED_BY_NAME


def traced(name: str) -> list[Call]:
    """One call for each pair. The tests run once, and the trace is kept beside the corpus."""
    library = LIBRARIES[name]
    record = corpus.FOLDER / f"{name}-{library.version}-calls.json"
    if not record.exists():
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, name).resolve()
            shutil.copytree(corpus.source_release(name, library.version), root)
            shutil.copy(Path(__file__).with_name("python_tracer.py"), root)
            settings = {
                "PYTHONPATH": os.pathsep.join(map(str, (root, (root / library.package).parent))),
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                "TRACE_PACKAGE": library.package,
                "TRACE_FILE": str(record.resolve()),
            }
            options = "-q --tb=no -rN -W ignore --continue-on-collection-errors -p python_tracer"
            command = [sys.executable, "-m", "pytest", *options.split(), *library.tests.split()]
            subprocess.run(command, cwd=root, env=os.environ | settings, stdout=sys.stderr)
    calls = [Call(*row) for row in json.loads(record.read_text(encoding="utf-8"))]
    own = [it for it in calls if not any(part in it.file + it.callee_file for part in LEFT_OUT)]
    return list({call.pair: call for call in reversed(own)}.values())[::-1]


@cache
def syntax_of(path: Path) -> list[ast.AST]:
    return list(ast.walk(ast.parse(path.read_bytes())))


def cause(call: Call, root: Path) -> str:
    """What kind of expression made a call."""
    nodes = syntax_of(root / call.file)
    end = call.end_line, call.end_column
    written = [
        it for it in nodes if isinstance(it, ast.Call) and (it.end_lineno, it.end_col_offset) == end
    ]
    if not written:
        return "a property or descriptor"
    around = [
        it for it in nodes
        if isinstance(it, ast.FunctionDef | ast.AsyncFunctionDef)
        and it.lineno <= call.line <= it.end_lineno
    ]  # fmt: skip
    inside = [it for function in around for it in ast.walk(function)]
    parameters = {it.arg for it in inside if isinstance(it, ast.arg)}

    def holder(value: ast.AST) -> str:
        match value:
            case ast.Name("self" | "cls") | ast.Call(ast.Name("super")):
                return "`self` or `super()`"
            case ast.Name(name):
                return "a parameter" if name in parameters else "a variable"
            case ast.Attribute():
                return "an attribute"
        return "an element" if isinstance(value, ast.Subscript) else "a result"

    function = written[0].func
    if isinstance(function, ast.Attribute) and function.attr == call.name:
        return f"a method of {holder(function.value)}"
    if any(isinstance(it, ast.Name) and it.id == "getattr" for it in inside):
        return "a value in a function that uses `getattr`"
    return f"a function or class held by {holder(function)}"


def compare(name: str, *, listing: bool) -> tuple[Counter, Counter]:
    """The counts of pairs, and the causes of the ordinary ones that are missed."""
    source = corpus.source_release(name, LIBRARIES[name].version)
    counts, causes = Counter(), Counter()
    with tempfile.TemporaryDirectory() as folder:
        project = Project(corpus.copy_python(source, Path(folder)))
        ids = {node.id for node in project.export().nodes}

        @cache
        def callers(id: str) -> set[str]:
            return {it.id for it in project.callers(id).results} if id in ids else set()

        for call in traced(name):
            caller, callee = call.pair
            group = "special" if call.is_special else "ordinary"
            is_shown = caller in callers(callee)
            counts.update({group: 1, f"{group} shown": is_shown})
            if not is_shown:
                why = "special" if call.is_special else cause(call, source)
                causes[why] += not call.is_special
                if listing:
                    print(f"{why} | {call.file}:{call.line} {call.caller} -> {callee}")
    return counts, +causes


def report(name: str, counts: Counter) -> str:
    shares = [
        f"{group} {counts[f'{group} shown']}/{counts[group]}"
        f" = {counts[f'{group} shown'] / max(counts[group], 1):.1%}"
        for group in ("ordinary", "special")
    ]
    return f"{name}: {'; '.join(shares)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("libraries", nargs="*", metavar="LIBRARY", help=", ".join(LIBRARIES))
    parser.add_argument("--kept-back", action="store_true", help="those for the final figure")
    parser.add_argument("--list", action="store_true", help="print each miss")
    options = parser.parse_args()
    total, missed = Counter(), Counter()
    for name in options.libraries or (KEPT_BACK if options.kept_back else DEVELOPED_ON):
        counts, causes = compare(name, listing=options.list)
        print(report(name, counts))
        total.update(counts)
        missed.update(causes)
    print(report("all", total))
    for why, count in missed.most_common():
        print(f"{count:6} missed: {why}")


if __name__ == "__main__":
    main()
