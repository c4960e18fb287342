"""recon on Django in the situations that a working day brings.

    python -m benchmarks.situations [--rounds N]

It needs the `mcp` extra.
"""

import argparse
import asyncio
import json
import re
import shutil
import statistics
import subprocess
import tempfile
import time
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


def watch(tool: Tool, rounds: int) -> Timed:
    """From the save until the file's slice is replaced."""
    slice = tool.root / ".ste/state/graph/module" / f"{speed.LEAF}.yaml"
    quiet = subprocess.DEVNULL
    with subprocess.Popen([RECON, "watch"], cwd=tool.root, stdout=quiet, stderr=quiet) as watcher:
        try:
            time.sleep(3)
            for round in range(rounds * 3):
                before, start = slice.read_bytes(), time.perf_counter()
                speed.add_comment(tool, round)
                while slice.read_bytes() == before:
                    assert time.perf_counter() < start + 60, "the watcher missed a save"
                    time.sleep(0.003)
                yield "save to current slice, under `recon watch`", time.perf_counter() - start, ""
                time.sleep(1)
        finally:
            watcher.terminate()


def mcp(tool: Tool, rounds: int) -> Timed:
    from mcp import ClientSession, StdioServerParameters, stdio_client

    questions = {
        "warm MCP `show` of `slugify`": "django.utils.text.slugify",
        "the same, right after an edit": "django.utils.text.slugify",
        "warm MCP `show` of the much used `QuerySet.filter`": "QuerySet.filter",
    }

    async def calls() -> list[tuple[str, float, str]]:
        server = StdioServerParameters(command=RECON, args=["mcp"], cwd=tool.root)
        times = []
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            for round in range(rounds * 3 + 1):
                for name, target in questions.items():
                    if "edit" in name:
                        speed.add_comment(tool, round)
                    start = time.perf_counter()
                    result = await session.call_tool("show", {"target": target})
                    times.append((name, time.perf_counter() - start, ""))
                    assert not result.is_error, result
                    await asyncio.sleep(0.3)
        return times[len(questions) :]

    yield from asyncio.run(calls())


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
        for situation in (watch, mcp, restored_cache, rename, switch, clean):
            git(tool.root, "checkout", "-q", ".")
            build(tool.root)
            for name, seconds, done in situation(tool, rounds):
                times.setdefault(name, []).append(seconds)
                work[name] = done
    rows = [[name, f"{statistics.median(times[name]):.2f} s", work[name]] for name in times]
    print_table(["situation", "time", "work"], rows)


if __name__ == "__main__":
    main()
