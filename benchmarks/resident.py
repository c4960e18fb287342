"""What an open engine saves: `recon watch` and the MCP server beside `recon build`, on Django.

    python -m benchmarks.resident [--rounds N]

It needs the `mcp` extra and Linux. It exits with 1 if a target is missed. `benchmarks.scale`
makes the same comparison, and adds ten copies of Django.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks import tools
from benchmarks.timing import RECON, measure, print_table
from benchmarks.tools import Tool

SPEEDUP_TARGET = 5
GROWTH_LIMIT = 1.5
IDLE_SECONDS = 5
_PAUSE = 0.3  # seconds between edits
_numbers = count()

Edit = Callable[[str], str]
Times = dict[str, float]


def comment(text: str) -> str:
    return f"# comment {next(_numbers)}\n{text}"


def new_function(text: str) -> str:
    return f"{text}\n\ndef added_{next(_numbers)}(value):\n    return ordinal(value)\n"


def changed_call(text: str) -> str:
    one, other = "return intcomma(value, False)", "return intword(value)"
    return text.replace(one, other) if one in text else text.replace(other, one)


EDITS: dict[str, Edit] = {
    "a comment": comment,
    "a new function": new_function,
    "a changed call": changed_call,
}


def saves(tool: Tool, rounds: int) -> Iterator[str]:
    """Makes each edit to the leaf file, and gives its name."""
    path = tool.project / tool.subject.leaf
    for name, edit in list(EDITS.items()) * rounds:
        time.sleep(_PAUSE)
        old = path.read_text()
        new = edit(old)
        assert new != old, f"{name} changed nothing"
        path.write_text(new)
        yield name


def medians(samples: list[tuple[str, float]]) -> Times:
    return {name: statistics.median(s for edit, s in samples if edit == name) for name in EDITS}


def leaf_id(tool: Tool) -> str:
    return (tool.project / tool.subject.leaf).relative_to(tool.root).as_posix()


def new_process(tool: Tool, rounds: int) -> Times:
    return medians([(it, measure([RECON, "build"], tool.root).wall) for it in saves(tool, rounds)])


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def watch(tool: Tool, rounds: int) -> tuple[Times, float]:
    """From each save until the file's slice is replaced; and the share of a core used when idle."""
    slice = tool.root / ".ste/state/graph/module" / f"{leaf_id(tool)}.yaml"
    samples, before = [], slice.read_bytes()
    pipe, environment = subprocess.PIPE, os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen([RECON, "watch"], cwd=tool.root, stdout=pipe, env=environment) as watcher:
        try:
            assert watcher.stdout and watcher.stdout.readline(), "the watcher did not start"
            for name in saves(tool, rounds):
                start = time.perf_counter()
                while (now := slice.read_bytes()) == before:
                    assert time.perf_counter() < start + 60, "the watcher missed a save"
                    time.sleep(0.001)
                samples.append((name, time.perf_counter() - start))
                before = now
            time.sleep(2)
            used = cpu_seconds(watcher.pid)
            time.sleep(IDLE_SECONDS)
            return medians(samples), (cpu_seconds(watcher.pid) - used) / IDLE_SECONDS
        finally:
            watcher.terminate()


async def mcp(tool: Tool, rounds: int) -> Times:
    """From each save until `show` has answered about a function of that file."""
    from mcp import ClientSession, StdioServerParameters, stdio_client

    server = StdioServerParameters(command=RECON, args=["mcp"], cwd=tool.root)
    samples, question = [], {"target": f"{leaf_id(tool)}::intcomma"}
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        last = await session.call_tool("show", question)
        for name in saves(tool, rounds):
            start = time.perf_counter()
            answer = await session.call_tool("show", question)
            samples.append((name, time.perf_counter() - start))
            assert not answer.is_error, answer
            assert name == "a new function" or answer != last, f"stale after {name}"
            last = answer
    return medians(samples)


class Timings(NamedTuple):
    built: Times
    resident: dict[str, Times]


def run(tool: Tool, rounds: int) -> Timings:
    """On a project that is built."""
    built = new_process(tool, rounds)
    watched, idle = watch(tool, rounds)
    print(f"an idle watcher used {idle:.1%} of a core", flush=True)
    return Timings(built, {"`watch`": watched, "MCP": asyncio.run(mcp(tool, rounds))})


def report(one: Timings, ten: Timings | None = None) -> bool:
    """Print the table, and say whether the targets hold."""
    rows, within = [], True
    for way, times in one.resident.items():
        for edit, seconds in times.items():
            speedup = one.built[edit] / seconds
            row = [way, edit, *(f"{it * 1000:,.0f} ms" for it in (one.built[edit], seconds))]
            row.append(f"{speedup:.1f}")
            within &= speedup >= SPEEDUP_TARGET
            if ten:
                larger = ten.resident[way][edit]
                row += [f"{larger * 1000:,.0f} ms", f"{larger / seconds:.2f}"]
                within &= larger <= seconds * GROWTH_LIMIT
            rows.append(row)
    header = ["through", "edit", "`recon build`", "open engine", "ratio"]
    print_table(header + ["ten copies", "growth"] * bool(ten), rows)
    return within


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as scratch:
        tool = tools.recon(Path(scratch))
        measure([RECON, "build"], tool.root)
        return 0 if report(run(tool, rounds)) else 1


if __name__ == "__main__":
    raise SystemExit(main())
