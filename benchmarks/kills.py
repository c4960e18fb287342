"""Kill builds at random moments, and compare what the next build leaves with a first build.

    python -m benchmarks.kills

The project is a part of Django, so that a build is short and the kills land in every stage. Each
round changes it to the other release, kills that build, and half the time changes it back. Some
rounds kill a first build. It needs POSIX signals, and exits with 1 at the first difference.
"""

import argparse
import json
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks import builds
from benchmarks.drift import releases
from recon_tasks import Project
from recon_tasks.engine import report as build
from recon_tasks.query.export import plain
from recon_tasks.tasks import session


def build_and_tell(root: Path, pipe: int) -> None:
    """Write each stage's name to the pipe as it starts."""
    execute, conclude, told = session.Action.execute, build.conclude, set()

    def tell(stage: str) -> None:
        if stage not in told:
            told.add(stage)
            os.write(pipe, f"{stage}\n".encode())

    session.Action.execute = lambda task, *a, **k: tell(str(task)) or execute(task, *a, **k)
    build.conclude = lambda *given: tell("saving") or conclude(*given)
    tell("surveying")
    Project(root).build()
    tell("done")


def run_build(root: Path, kill_after: float | None) -> tuple[str, float]:
    """The stage that a build reached, and how long it ran. A fork wastes no kill on imports."""
    reading, writing = os.pipe()
    process = multiprocessing.get_context("fork").Process(
        None, build_and_tell, None, (root, writing)
    )
    start = time.monotonic()
    process.start()
    os.close(writing)
    process.join(kill_after)
    process.kill()
    process.join()
    seconds = time.monotonic() - start
    if process.exitcode > 0:
        sys.exit(f"a build failed in {root}")
    with open(reading) as pipe:  # it ends only when the workers have ended too
        return ["surveying", *pipe.read().split()][-1], seconds


def finish(root: Path) -> builds.Fingerprint:
    Project(root).build()
    graph = json.dumps(plain(Project(root, refresh=False).export()))
    return builds.slices(root) | {"recon export": graph}


def forget(root: Path) -> None:
    shutil.rmtree(root / ".ste")
    (root / ".doit.db").unlink()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--only", default="django/contrib/auth/", metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    os.environ.setdefault("RECON_START_METHOD", "fork")  # workers, however small the project
    rng, sides = random.Random(args.seed), releases(args.only)
    differing = builds.differences(*sides)
    root = Path(tempfile.mkdtemp(prefix="recon-kills-"))
    builds.put(root, sides[0])
    expected = []
    for files in sides:
        builds.put(root, {name: files.get(name) for name in differing})
        expected.append(finish(root))
        forget(root)
    whole = {*expected[0].items(), *expected[1].items()}
    print(f"{len(sides[0]):,} files, of which {len(differing):,} differ between the releases")

    side, stages = 1, Counter()
    longest = dict.fromkeys((True, False), run_build(root, None)[1])  # for a first build, or not
    while stages.total() < args.kills:
        side = 1 - side
        builds.put(root, {name: sides[side].get(name) for name in differing})
        if is_first := rng.random() < 0.3:
            forget(root)
        stage, seconds = run_build(root, rng.uniform(0, longest[is_first]))
        if stage == "done":
            longest[is_first] = seconds
            continue
        longest[is_first] *= 1.05  # until one finishes, so that kills reach the very end
        stages[stage] += 1
        found = builds.slices(root).items()
        if torn := [name for name, it in found - whole if it and name != ".recon-writing"]:
            sys.exit(f"a kill in {stage} left slices of neither release in {root}: {torn[:20]}")
        if rng.random() < 0.5:
            side = 1 - side
            builds.put(root, {name: sides[side].get(name) for name in differing})
        if found := builds.differences(finish(root), expected[side]):
            sys.exit(f"after a kill in {stage}, {root} differs from a first build: {found[:20]}")
        if stages.total() % 20 == 0:
            print(f"kill {stages.total()}: equal to a first build", flush=True)

    print(f"{args.kills} kills, no difference:", *(f"{n} in {it};" for it, n in stages.items()))
    shutil.rmtree(root)
    return 0


if __name__ == "__main__":
    sys.exit(main())
