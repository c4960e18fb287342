"""recon's time and memory on Django, beside codegraph's.

    python -m benchmarks.speed [--rounds N] [--no-peer]

Each tool gets its own git repository of Django's `.py` files, and the two take turns. It exits
with 1 if recon misses a target. Without `--no-peer` it needs npm, to install codegraph.
"""

import argparse
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpus
from benchmarks.timing import (
    DOIT,
    RECON,
    SIZES,
    Sample,
    Size,
    commit_all,
    measure,
    median,
    print_table,
    size_on_disk,
)

PEER = "@colbymchenry/codegraph@1.6.1"
LEAF = "django/contrib/humanize/templatetags/humanize.py"
HUB = "django/db/models/query.py"
PEAK_LIMIT = 400  # MB


class Tool(NamedTuple):
    root: Path
    commands: dict[str, list[str]]
    files: tuple[str, ...]  # all that it leaves in the project
    env: dict[str, str]
    project: Path  # the copy of Django that is edited


class Work(NamedTuple):
    name: str
    command: str
    prepare: Callable[[Tool, int], None]
    target: float  # how many times faster than the peer recon must be


def forget(tool: Tool, round: int) -> None:
    for path in (tool.root / name for name in tool.files):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def leave(tool: Tool, round: int) -> None:
    pass


def add_comment(tool: Tool, round: int) -> None:
    path = tool.project / LEAF
    path.write_bytes(b"# comment %d\n" % round + path.read_bytes())


def add_function(tool: Tool, round: int) -> None:
    with (tool.project / HUB).open("a") as file:
        file.write(
            f"\n\ndef added_{round}(model):\n    return QuerySet(model).filter(pk={round})\n"
        )


WORK = (
    Work("first build", "first", forget, 4),
    Work("no change, `recon build`", "update", leave, 4),
    Work("no change, `doit recon`", "doit", leave, 2),
    Work("comment at the top of a leaf file", "update", add_comment, 5),
    Work("new function in `query.py`", "update", add_function, 6),
    Work("`callers`", "callers", leave, 2),
)


def recon(root: Path, copies: int = 1) -> Tool:
    """recon on a new repository with that many copies of Django."""
    projects = [root / f"project{n}" for n in range(copies)] if copies > 1 else [root]
    for project in projects:
        corpus.copy_python(corpus.django(), project)
    measure([RECON, "init", "--root", "."], root)
    commit_all(root)
    # Django defines `slugify` twice, and recon does not guess which is meant.
    target = (projects[0] / "django/utils/text.py").relative_to(root).as_posix() + "::slugify"
    commands = {
        "first": [RECON, "build"],
        "update": [RECON, "build"],
        "doit": [DOIT, "recon"],
        "callers": [RECON, "callers", target],
    }
    return Tool(root, commands, (".ste", ".doit.db"), {}, projects[0])


def codegraph(root: Path, home: Path) -> Tool:
    installed = corpus.FOLDER / "codegraph-1.6.1"
    program = installed / "node_modules/.bin/codegraph"
    if not program.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", installed, PEER], check=True)
    commit_all(corpus.copy_python(corpus.django(), root))
    home.mkdir()
    switches = "UPDATE_CHECK", "DOWNLOAD", "DAEMON", "INSTALL_REFRESH"
    env = {"HOME": str(home), "DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0"}
    env |= {f"CODEGRAPH_NO_{switch}": "1" for switch in switches}
    commands = {
        "first": [str(program), "init", "."],
        "update": [str(program), "sync"],
        "doit": [str(program), "sync"],
        "callers": [str(program), "callers", "slugify"],
    }
    return Tool(root, commands, (".codegraph",), env, root)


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


def cells(sample: Sample) -> list[str]:
    return [f"{sample.wall:.2f} s", f"{sample.cpu:.2f} s", f"{sample.peak:,.0f} MB"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="a first build takes at most 3")
    parser.add_argument("--no-peer", action="store_true", help="measure recon alone")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tools = [recon(Path(scratch, "recon"))]
        if not args.no_peer:
            tools.append(codegraph(Path(scratch, "codegraph"), Path(scratch, "home")))
        medians, sizes = run(tools, args.rounds, min(3, args.rounds))

    header = ["work", "recon", "CPU", "peak"]
    rows = [[work.name, *cells(ours)] for work, (ours, *_) in zip(WORK, medians, strict=True)]
    rows += [[name, f"{size:.0f} MB", "", ""] for name, size in zip(SIZES, sizes[0], strict=True)]
    missed = ["peak memory"] if medians[0][0].peak >= PEAK_LIMIT else []
    if not args.no_peer:
        header += ["codegraph", "CPU", "peak", "ratio", "target"]
        results = [(cells(theirs), theirs.wall / ours.wall) for ours, theirs in medians]
        results += [([f"{b:.0f} MB", "", ""], b / a) for a, b in zip(*sizes, strict=True)]
        targets = [*(work.target for work in WORK), 2, 2]
        for row, (theirs, ratio), target in zip(rows, results, targets, strict=True):
            row += [*theirs, f"{ratio:.1f}", str(target)]
            missed += [row[0]] * (ratio < target)
    print_table(header, rows)
    if missed:
        print("missed:", "; ".join(missed))
    return 1 if missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
