"""Compare `impact --tests` with the tests that really run each function of a project.

    python -m benchmarks.impact [--all] [--misses] [--project PATH --report FILE]

The oracle is coverage.py, with one context for each test, its fixtures included. Flask's tests run
once, in a virtual environment of their own, and the result is kept beside the corpus. For another
project, give what `coverage json --show-contexts` wrote after `pytest --cov --cov-context=test`.
"""

import argparse
import ast
import json
import os
import random
import shutil
import subprocess
import tempfile
import venv
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

from benchmarks import corpus
from recon_tasks import Project

SAMPLE, SEED = 30, 0
PACKAGES = "pytest==8.4.2", "pytest-cov==7.0.0", "click==8.2.1", "werkzeug==3.1.3"


def flask_report() -> Path:
    kept = corpus.FOLDER / f"{corpus.flask().name}-coverage.json"
    if not kept.exists():
        with tempfile.TemporaryDirectory() as scratch:
            root = shutil.copytree(corpus.flask(), Path(scratch, "flask"))
            venv.create(Path(scratch, "venv"), with_pip=True)
            python = Path(scratch, "venv", "Scripts" if os.name == "nt" else "bin", "python")
            for arguments in (
                ["pip", "install", "-q", "-e", ".[async,dotenv]", *PACKAGES],
                ["pytest", "-q", "--cov=flask", "--cov-context=test", "--cov-report="],
                ["coverage", "json", "--show-contexts", "-o", "report.json"],
            ):
                subprocess.run([python, "-m", *arguments], cwd=root, check=True)
            shutil.copyfile(root / "report.json", kept)
    return kept


def tests_by_line(kept: Path) -> dict[str, dict[str, list[str]]]:
    """For each file and each line, the tests that ran it."""
    files = json.loads(kept.read_text(encoding="utf-8"))["files"]
    return {Path(path).as_posix(): report["contexts"] for path, report in files.items()}


def functions(tree: ast.AST, prefix: str = "") -> Iterator[tuple[str, range]]:
    """The name and the body's lines of each function or method that is not nested in another."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.ClassDef):
            yield from functions(node, f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = max(node.body[0].lineno, node.lineno + 1)
            yield prefix + node.name, range(first, (node.end_lineno or 0) + 1)


def oracle(project: Path, report: Path) -> dict[str, set[str]]:
    """The tests that run each function, for all functions that any test runs."""
    found: dict[str, set[str]] = {}
    for path, lines in tests_by_line(report).items():
        if not path.startswith("tests/"):
            for name, body in functions(ast.parse((project / path).read_bytes())):
                contexts = {it for line in body for it in lines.get(str(line), ()) if it}
                tests = {it.rpartition("|")[0].partition("[")[0] for it in contexts}
                found.setdefault(f"{path}::{name}", set()).update(tests)
    return {id: tests for id, tests in sorted(found.items()) if tests}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", action="store_true", help=f"every function, not {SAMPLE}")
    parser.add_argument("--misses", action="store_true", help="list each function with a miss")
    parser.add_argument("--project", type=Path, help="a checkout, in place of Flask")
    parser.add_argument("--report", type=Path, help="its coverage, as JSON with contexts")
    args = parser.parse_args()
    if bool(args.project) != bool(args.report):
        parser.error("give --project and --report together")
    source = args.project or corpus.flask()
    truth = oracle(source, args.report or flask_report())
    suite = set().union(*truth.values())
    ids = list(truth) if args.all else sorted(random.Random(SEED).sample(list(truth), SAMPLE))
    real = sum(len(truth[id]) for id in ids)
    print(f"{len(ids)} of {len(truth)} functions, {len(suite)} tests, {real:,} real pairs")
    with tempfile.TemporaryDirectory() as scratch:
        root = args.project or corpus.copy_python(source, Path(scratch, "flask"))
        Project(root).build()
        project = Project(root, refresh=False)
        for possible in (False, True):
            # Nothing is known of the tests that the oracle did not see.
            chosen = {id: suite & {*project.impact(id, possible=possible).pytest} for id in ids}
            found = {id: len(chosen[id] & truth[id]) for id in ids}
            sizes = [len(tests) for tests in chosen.values()]
            print(
                f"{'--possible' if possible else 'default':<10}"
                f" finds {sum(found.values()):,} ({sum(found.values()) / real:.0%}),"
                f" {mean(found[id] / len(truth[id]) for id in ids):.0%} for the mean function,"
                f" all for {sum(found[id] == len(truth[id]) for id in ids)} functions;"
                f" selects {sum(sizes):,}, a median of {median(sizes):.0f}"
            )
            for id in ids if args.misses else ():
                if missed := truth[id] - chosen[id]:
                    print(f"  {id}: {len(missed)} of {len(truth[id])} missed, as {min(missed)}")


if __name__ == "__main__":
    main()
