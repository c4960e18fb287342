"""recon on Django in the situations that a working day brings.

python -m benchmarks.situations [--rounds N]
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import corpus, speed
from benchmarks.speed import Tool
from benchmarks.timing import DOIT, RECON, Sample, git, measure, print_table

Timed = Iterator[tuple[str, float, str]]
"""A situation, its seconds in one round, and the work that was done."""


def build(root: Path) -> tuple[float, str]:
    sample: Sample = measure([RECON, "build", "--json"], root)
    report = json.loads(sample.output)
    done = "{parsed:,} parsed, {relinked:,} relinked, {slices_written:,} written"
    return sample.wall, done.format_map(report)


def restored_cache(tool: Tool, rounds: int) -> Timed:
    clone = tool.root.with_name("clone")
    for _ in range(rounds):
        for whole in (False, True):
            git(tool.root, "clone", "-q", ".", str(clone))
            shutil.copy(tool.root / ".doit.db", clone)
            if whole:
                shutil.copytree(tool.root / ".ste", clone / ".ste")
            yield f"fresh clone, `.doit.db`{' and `.ste/`' * whole} restored", *build(clone)
            shutil.rmtree(clone)


def worktree(tool: Tool, rounds: int) -> Timed:
    other = tool.root.with_name("worktree")
    for _ in range(rounds):
        git(tool.root, "worktree", "add", "-q", "--detach", str(other))
        yield "new git worktree", *build(other)
        git(tool.root, "worktree", "remove", "--force", str(other))


def rename(tool: Tool, rounds: int) -> Timed:
    """Every test case of Django inherits from this class."""
    path = tool.root / "django/test/testcases.py"
    original = path.read_text()
    for round in range(rounds):
        path.write_text(re.sub(r"\bSimpleTestCase\b", f"Renamed{round}", original))
        yield "`SimpleTestCase` renamed in its own file", *build(tool.root)
        path.write_text(original)
        yield "and renamed back", *build(tool.root)


def switch(tool: Tool, rounds: int) -> Timed:
    git(tool.root, "checkout", "-q", "-b", "old")
    git(tool.root, "rm", "-q", "--", "*.py", ":!dodo.py")
    corpus.copy_python(corpus.django("5.1"), tool.root)
    git(tool.root, "add", "--", ".", ":!.ste")
    git(tool.root, "commit", "-q", "-m", "5.1")
    yield "first switch to Django 5.1", *build(tool.root)
    for branch in ["main", "old"] * rounds:
        git(tool.root, "checkout", "-q", branch)
        yield "later switches between 5.1 and 5.2.7", *build(tool.root)
    git(tool.root, "checkout", "-q", "main")


def clean(tool: Tool, rounds: int) -> Timed:
    for _ in range(rounds):
        yield "`doit clean`", measure([DOIT, "clean"], tool.root).wall, ""
        yield "first build", *build(tool.root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    times: dict[str, list[float]] = {}
    work = {}
    with tempfile.TemporaryDirectory() as scratch:
        tool = speed.recon(Path(scratch, "django"))
        for situation in (restored_cache, worktree, rename, switch, clean):
            git(tool.root, "checkout", "-q", ".")
            build(tool.root)
            for name, seconds, done in situation(tool, rounds):
                times.setdefault(name, []).append(seconds)
                work[name] = done
    rows = [[name, f"{statistics.median(times[name]):.2f} s", work[name]] for name in times]
    print_table(["situation", "time", "work"], rows)


if __name__ == "__main__":
    main()
