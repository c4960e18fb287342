"""Draw what `recon unused` and vulture list for you to read, and plant ten functions for recon.

    python -m benchmarks.unused PROJECT [--vulture PROGRAM]

Each item comes with the line above it and the other lines of the project that have its name.
"""

import argparse
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from recon_tasks import Project

_PLANTS = {".py": "\n\ndef {}():\n    return 1\n", ".ts": "\nexport function {}() {{}}\n"}
_PLANTS[".js"] = _PLANTS[".ts"]
_NO_PRODUCT = re.compile(r"(?:^|/)(?:tests?/|test_|conftest)")
_VULTURE = re.compile(r"(?m)^(.+?):(\d+): unused (?:function|method|class|property) '(\w+)'")

Item = tuple[str, int, str]  # a file, a line and a name


def print_sample(root: Path, tool: str, items: list[Item], size: int, seed: int) -> None:
    print(f"{tool} lists {len(items):,}")
    sample = sorted(random.Random(seed).sample(items, min(size, len(items))))
    words = "\n".join(name for _, _, name in sample)
    search = ["grep", "-rnwFI", "--exclude-dir=.ste", "-f", "-", "."]
    found = subprocess.run(search, cwd=root, input=words, capture_output=True, errors="replace")
    for file, line, name in sample:
        lines = (root / file).read_text(errors="replace").split("\n")
        near = " | ".join(it.strip()[:70] for it in lines[max(line - 2, 0) : line])
        word = re.compile(rf":.*\b{re.escape(name)}\b")
        others = [it for it in found.stdout.split("\n") if word.search(it[:400])]
        others = [it for it in others if not it.startswith(f"./{file}:{line}:")]
        print(f"  {file}:{line} {name}: {near}  [{len(others)} other lines]")
        print(*(f"      {' '.join(it.split())[:160]}\n" for it in others[:3]), sep="", end="")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("project", type=Path)
    parser.add_argument("--vulture", metavar="PROGRAM")
    parser.add_argument("--sample", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(args.project, Path(folder, "project"), symlinks=True))
        project = Project(root)
        project.build(jobs=1)
        listed = [(it.file, it.line, it.name) for it in project.unused().results]
        print_sample(root, "recon", listed, args.sample, args.seed)
        if args.vulture:
            command = [args.vulture, "--config", os.devnull, "."]  # its defaults
            report = subprocess.run(command, cwd=root, capture_output=True, text=True)
            rows = sorted((file, int(n), name) for file, n, name in _VULTURE.findall(report.stdout))
            rows = [it for it in rows if not _NO_PRODUCT.search(it[0])]
            print_sample(root, "vulture", rows, args.sample, args.seed)

        files = [it for it in project.manifest().files if Path(it).suffix in _PLANTS]
        files = [it for it in files if not _NO_PRODUCT.search(it)]
        planted = {}
        for number, file in enumerate(random.Random(args.seed).sample(files, 10)):
            planted[file] = f"planted{number}"
            with (root / file).open("a") as source:
                source.write(_PLANTS[Path(file).suffix].format(planted[file]))
        ids = {it.id for it in project.unused().results}
        missed = [
            file for file, name in planted.items() if ids.isdisjoint([file, f"{file}::{name}"])
        ]
        print(f"{10 - len(missed)} of 10 planted functions found", *missed, sep="\n  not in ")
    return 0


if __name__ == "__main__":
    sys.exit(main())
