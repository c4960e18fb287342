"""Time whole processes, and print tables. It needs `os.wait4`, so Linux or macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

RECON = str(Path(sys.executable).with_name("recon"))
DOIT = str(Path(sys.executable).with_name("doit"))


class Sample(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, workers included
    peak: float  # MB, of the largest process
    output: str = ""


def measure(command: Sequence[str], folder: Path, env: Mapping[str, str] | None = None) -> Sample:
    """Run a command that must succeed."""
    os.sync()  # or it would pay for writing out what the one before it left
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        text = output.read().decode(errors="replace")
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} exited with {process.returncode}:\n{text}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Sample(wall, usage.ru_utime + usage.ru_stime, peak, text)


def median(samples: Iterable[Sample]) -> Sample:
    wall, cpu, peak, _ = zip(*samples, strict=True)
    return Sample(statistics.median(wall), statistics.median(cpu), max(peak))


class Size(NamedTuple):
    files: float  # MB that the files hold
    blocks: float  # MB that files and folders take, as `du` counts them


SIZES = "size of the files", "size in disk blocks"


def size_on_disk(*paths: Path) -> Size:
    everything = [item for path in paths for item in (path, *path.rglob("*"))]
    files = sum(item.lstat().st_size for item in everything if item.is_file())
    return Size(files / 1e6, sum(item.lstat().st_blocks for item in everything) * 512 / 1e6)


def git(folder: Path, *arguments: str) -> None:
    identity = "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"
    command = ["git", *identity, "-c", "gc.auto=0", *arguments]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def commit_all(folder: Path) -> None:
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "-m", "corpus")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, ready for the docs."""
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)
