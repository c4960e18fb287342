"""recon on Django in the situations that a working day brings.

    python -m benchmarks.situations [--rounds N] [--earlier PROGRAM]

It stops if what a situation leaves differs from a first build.
"""

import argparse
import json
import re
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import builds, corpus, tools
from benchmarks.timing import DOIT, RECON, Sample, git, measure, print_table
from benchmarks.tools import Tool

Timed = Iterator[tuple[str, float, str]]
"""A situation, its seconds in one round, and the work that was done."""


def build(root: Path, program: str = RECON) -> tuple[float, str]:
    sample: Sample = measure([program, "build", "--json"], root)
    report = json.loads(sample.output)
    done = "{parsed:,} parsed, {relinked:,} relinked, {slices_written:,} written"
    return sample.wall, done.format_map(report)


def check(root: Path, first: builds.Fingerprint) -> None:
    if differing := builds.differences(builds.fingerprint(root), first):
        raise SystemExit(f"{root} differs from a first build: {differing[:20]}")


def restored_cache(tool: Tool, rounds: int, first: builds.Fingerprint) -> Timed:
    clone = tool.root.with_name("clone")
    for _ in range(rounds):
        for whole in (False, True):
            git(tool.root, "clone", "-q", ".", str(clone))
            shutil.copy(tool.root / ".doit.db", clone)
            if whole:
                shutil.copytree(tool.root / ".ste", clone / ".ste")
            yield f"fresh clone, `.doit.db`{' and `.ste/`' * whole} restored", *build(clone)
            check(clone, first)
            shutil.rmtree(clone)


def worktree(tool: Tool, rounds: int, first: builds.Fingerprint) -> Timed:
    other = tool.root.with_name("worktree")
    for _ in range(rounds):
        git(tool.root, "worktree", "add", "-q", "--detach", str(other))
        yield "new git worktree", *build(other)
        check(other, first)
        git(tool.root, "worktree", "remove", "--force", str(other))


def rename(tool: Tool, rounds: int, first: builds.Fingerprint) -> Timed:
    """Every test case of Django inherits from this class."""
    path = tool.root / "django/test/testcases.py"
    original = path.read_text()
    for round in range(rounds):
        path.write_text(re.sub(r"\bSimpleTestCase\b", f"Renamed{round}", original))
        yield "`SimpleTestCase` renamed in its own file", *build(tool.root)
        path.write_text(original)
        yield "and renamed back", *build(tool.root)
    check(tool.root, first)


def switch(tool: Tool, rounds: int, first: builds.Fingerprint | None) -> Timed:
    program = tool.commands["update"][0]
    git(tool.root, "checkout", "-q", "-b", "old")
    git(tool.root, "rm", "-q", "--", "*.py", ":!dodo.py")
    corpus.copy_python(corpus.django("5.1"), tool.root)
    git(tool.root, "add", "--", ".", ":!.ste")
    git(tool.root, "commit", "-q", "-m", "5.1")
    yield "first switch to Django 5.1", *build(tool.root, program)
    for branch in ["main", "old"] * rounds + ["main"]:
        git(tool.root, "checkout", "-q", branch)
        yield "later switches between 5.1 and 5.2.7", *build(tool.root, program)
    if first:
        check(tool.root, first)


def situations(scratch: Path, rounds: int, earlier: str | None) -> Timed:
    tool = tools.recon(scratch / "django")
    for round in range(rounds):
        if round:
            yield "`doit clean`", measure([DOIT, "clean"], tool.root).wall, ""
        yield "first build", *build(tool.root)
    first = builds.fingerprint(tool.root)
    for situation in (restored_cache, worktree, switch, rename):
        yield from situation(tool, rounds, first)
    if earlier:
        tool = tools.recon(scratch / "earlier", program=earlier)
        yield "first build, by the earlier recon", *build(tool.root, earlier)
        for name, *result in switch(tool, rounds, None):
            yield f"{name}, by the earlier recon", *result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--earlier", metavar="PROGRAM", help="another `recon` to compare with")
    args = parser.parse_args()
    times: dict[str, list[float]] = {}
    work = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, seconds, done in situations(Path(scratch), args.rounds, args.earlier):
            times.setdefault(name, []).append(seconds)
            work[name] = done
    rows = [[name, f"{statistics.median(times[name]):.2f} s", work[name]] for name in times]
    print_table(["situation", "time", "work"], rows)


if __name__ == "__main__":
    main()
