"""recon's Python definitions against `ast`, and its imports against grimp. Needs Python 3.13.

    python -m benchmarks.python_definitions [PROJECT ...]

Every difference is printed.
"""

import ast
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpus
from benchmarks.jedi_oracle import PROJECTS
from recon_tasks import Project

MODEL = "django/db/models/base.py::Model"
FILTER = "django/db/models/query.py::QuerySet.filter"

_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def trees(root: Path) -> Iterator[tuple[str, ast.Module]]:
    for path in sorted(root.rglob("*.py")):
        file = path.relative_to(root).as_posix()
        try:
            with warnings.catch_warnings(action="ignore"):
                yield file, ast.parse(path.read_bytes())
        except SyntaxError:
            print(f"  ast refuses {file}")


def definitions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, ast.stmt]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, _DEFINITIONS):
            yield prefix + child.name, child
            yield from definitions(child, f"{prefix}{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from definitions(child, prefix)


def expected(file: str, tree: ast.Module) -> set[tuple[str, bool, int, int]]:
    """One name is one node, with the lines of its first definition that is not an overload."""
    found, settled = {}, set()
    for name, node in definitions(tree):
        is_overload = any(
            ast.unparse(it).split(".")[-1] == "overload" for it in node.decorator_list
        )
        if name not in found or not (is_overload or name in settled):
            is_class = isinstance(node, ast.ClassDef)
            found[name] = f"{file}::{name}", is_class, node.lineno, node.end_lineno
        if not is_overload:
            settled.add(name)
    return set(found.values())


def models(tree: ast.Module) -> Iterator[str]:
    """The classes with a base that is spelled `models.Model`, or `Model` if that is imported."""
    is_imported = any(
        isinstance(node, ast.ImportFrom)
        and (node.module or "").startswith("django.db.models")
        and any(alias.name == "Model" for alias in node.names)
        for node in tree.body
    )
    for name, node in definitions(tree):
        for base in map(ast.unparse, getattr(node, "bases", ())):
            if base.endswith("models.Model") or (is_imported and base == "Model"):
                yield name


def compare(what: str, oracle: str, theirs: set, ours: set) -> None:
    print(f"  {what}: {oracle} {len(theirs)}, recon {len(ours)}, in both {len(theirs & ours)}")
    for side, only in ((oracle, theirs - ours), ("recon", ours - theirs)):
        for item in sorted(only):
            print(f"    only {side}: {item}")


def check_django(root: Path, graph, parsed: dict[str, ast.Module]) -> None:
    import grimp

    sys.path.insert(0, str(root))
    imports = grimp.build_graph("django", cache_dir=None)
    theirs = {(a, b) for a in imports.modules for b in imports.find_modules_directly_imported_by(a)}
    names = {it.id: it.qualname for it in graph.nodes if it.id.startswith("django/")}
    edges = [it for it in graph.edges if it.kind == "imports"]
    ours = {(names[a], names[b]) for a, b, *_ in edges if a in names and b in names}
    compare("imports within django/", "grimp", theirs, ours)

    scanned = {f"{file}::{name}" for file, tree in parsed.items() for name in models(tree)}
    subclasses = {it.source for it in graph.edges if it.kind == "inherits" and it.target == MODEL}
    compare("direct subclasses of Model", "ast", scanned, subclasses)

    def lines(kind: type) -> set[tuple[str, int]]:
        return {
            (file, node.func.end_lineno)
            for file, tree in parsed.items()
            for node in ast.walk(tree)
            if isinstance(node, ast.Call)
            and isinstance(node.func, kind)
            and getattr(node.func, "id", getattr(node.func, "attr", "")) == "filter"
        }

    calls = [it for it in graph.edges if it.kind == "calls" and it.target == FILTER]
    linked = {(it.source.partition("::")[0], line) for it in calls for line in it.lines}
    builtin, methods = lines(ast.Name), lines(ast.Attribute)
    print(f"  calls of builtin filter(): {len(builtin)},", end=" ")
    print(f"linked to QuerySet.filter: {len(linked & builtin - methods)}")
    print(f"  calls of .filter(): {len(methods)}, linked to it: {len(linked & methods)}")


def main() -> None:
    if sys.version_info < (3, 13):
        sys.exit("this needs Python 3.13, whose `ast` reads every file")
    for name in sys.argv[1:] or ["django", "home-assistant"]:
        print(name)
        with tempfile.TemporaryDirectory() as folder:
            root = corpus.copy_python(PROJECTS[name][0](), Path(folder))
            graph, parsed = Project(root).export(), dict(trees(root))
            theirs = {it for file, tree in parsed.items() for it in expected(file, tree)}
            ours = {
                (it.id, it.kind == "class", it.line, it.end_line)
                for it in graph.nodes
                if it.kind in ("class", "function", "method") and it.file in parsed
            }
            compare(f"classes and functions in {len(parsed)} files", "ast", theirs, ours)
            if name == "django":
                check_django(root, graph, parsed)


if __name__ == "__main__":
    main()
