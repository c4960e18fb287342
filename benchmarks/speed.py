"""recon's time and memory beside codegraph's.

    python -m benchmarks.speed [--outline PATH] [--prometheus PATH] [--rounds N] [--no-peer]

It always runs on Django, and also on each checkout that is given. The two tools take turns. It
exits with 1 if recon misses a target. Without `--no-peer` it needs npm, to install codegraph.
"""

import argparse
import asyncio
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks import subjects, tools
from benchmarks.subjects import Subject
from benchmarks.timing import SIZES, Sample, Size, measure, median, print_table, size_on_disk
from benchmarks.tools import Tool

PEAK_LIMIT = 400  # MB
RESIDENT_TARGET = 5


class Work(NamedTuple):
    name: str
    command: str
    prepare: Callable[[Tool, int], None]
    target: float | None  # how many times faster than the peer recon must be


def forget(tool: Tool, round: int) -> None:
    for path in (tool.root / name for name in tool.files):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def leave(tool: Tool, round: int) -> None:
    pass


def add_comment(tool: Tool, round: int) -> None:
    path = tool.project / tool.subject.leaf
    path.write_bytes(f"{tool.subject.comment} comment {round}\n".encode() + path.read_bytes())


def add_function(tool: Tool, round: int) -> None:
    _append(tool, tool.subject.hub, f"Added{round}")


def _append(tool: Tool, path: str, name: str) -> None:
    with (tool.project / path).open("a") as file:
        file.write("\n\n" + tool.subject.function.format(name=name))


WORK = (
    Work("first build", "first", forget, 2),
    Work("no change, `recon build`", "update", leave, 4),
    Work("no change, `doit recon`", "doit", leave, None),
    Work("comment in a leaf file", "update", add_comment, 6),
    Work("new function in a hub file", "update", add_function, 7),
    Work("`callers`", "callers", leave, 3),
)


def run(tools: list[Tool], rounds: int, first_builds: int) -> tuple[list[list[Sample]], list[Size]]:
    """For each piece of work, each tool's median; and each tool's size after a first build."""
    medians, sizes = [], []
    for work in WORK:
        samples: list[list[Sample]] = [[] for _ in tools]
        for round in range(first_builds if work.command == "first" else rounds):
            for tool, taken in zip(tools, samples, strict=True):
                work.prepare(tool, round)
                taken.append(measure(tool.commands[work.command], tool.root, tool.env))
        medians.append(list(map(median, samples)))
        sizes = sizes or [size_on_disk(*(t.root / name for name in t.files)) for t in tools]
    return medians, sizes


async def save_to_answer(tool: Tool, rounds: int) -> float:
    """From saving a new function in the leaf file until the tool's MCP server finds it there."""
    from mcp import ClientSession, StdioServerParameters, stdio_client

    program, *arguments = tool.commands["serve"]
    environment = os.environ | tool.env
    server = StdioServerParameters(command=program, args=arguments, cwd=tool.root, env=environment)
    samples = []
    async with stdio_client(server) as streams, ClientSession(*streams) as session:

        async def finds(name: str) -> bool:
            text = (await session.call_tool(tool.search, {"query": name})).content[0].text
            return name in text and f"{tool.subject.leaf}:" in text

        await session.initialize()
        await finds("nothing")
        for round in range(rounds + 1):
            await asyncio.sleep(1)
            name = f"Zyx{chr(ord('a') + round) * 9}"  # like no other, since both find near misses
            _append(tool, tool.subject.leaf, name)
            start = time.perf_counter()
            while not await finds(name):
                assert time.perf_counter() < start + 120, f"{program} missed a save"
                await asyncio.sleep(0.05)
            samples.append(time.perf_counter() - start)
    return statistics.median(samples[1:])  # the first loads the parsers


def cells(sample: Sample, work: Work) -> list[str]:
    """A short command's peak would be that of this process, from which it is forked."""
    peak = f"{sample.peak:,.0f} MB" if work.command == "first" else ""
    return [f"{sample.wall:.2f} s", f"{sample.cpu:.2f} s", peak]


def compare(subject: Subject, scratch: Path, args: argparse.Namespace) -> list[str]:
    """Print one repository's table, and give the targets that were missed."""
    both = [tools.recon(scratch / "recon", subject)]
    if not args.no_peer:
        both.append(tools.codegraph(scratch / "codegraph", subject, scratch / "home"))
    medians, sizes = run(both, args.rounds, args.first_builds)
    waits = [asyncio.run(save_to_answer(tool, args.rounds)) for tool in both]
    undelayed = [waits[0], *(it - tools.PEER_DEBOUNCE for it in waits[1:])]
    results = [
        (work.name, work.target, [(it.wall, cells(it, work)) for it in samples])
        for work, samples in zip(WORK, medians, strict=True)
    ]
    for name, target, numbers, unit in (
        ("save to an MCP answer", RESIDENT_TARGET, waits, "{:.2f} s"),
        ("the same, less codegraph's debounce", None, undelayed, "{:.2f} s"),
        (SIZES[0], None, [it.files for it in sizes], "{:.0f} MB"),
        (SIZES[1], None, [it.blocks for it in sizes], "{:.0f} MB"),
    ):
        results.append((name, target, [(it, [unit.format(it), "", ""]) for it in numbers]))

    rows, missed = [], ["peak memory"] * (medians[0][0].peak >= PEAK_LIMIT)
    for name, target, ((ours, our_cells), *peer) in results:
        rows.append([name, *our_cells])
        for theirs, their_cells in peer:
            rows[-1] += [*their_cells, f"{theirs / ours:.1f}", str(target or "")]
            missed += [name] * (theirs / ours < (target or 0))
    of_peer = [] if args.no_peer else ["codegraph", "CPU", "peak", "ratio", "target"]
    print_table([subject.name, "recon", "CPU", "peak", *of_peer], rows)
    return [f"{subject.name}: {name}" for name in missed]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outline", type=Path, help="a checkout of outline/outline")
    parser.add_argument("--prometheus", type=Path, help="a checkout of prometheus/prometheus")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--first-builds", type=int, default=3)
    parser.add_argument("--no-peer", action="store_true", help="measure recon alone")
    args = parser.parse_args()
    chosen = [subjects.DJANGO]
    chosen += [subjects.outline(args.outline)] if args.outline else []
    chosen += [subjects.prometheus(args.prometheus)] if args.prometheus else []
    missed = []
    for subject in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            missed += compare(subject, Path(scratch), args)
    if missed:
        print("missed:", "; ".join(missed))
    return 1 if missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
