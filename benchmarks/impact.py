"""Compare `impact --tests` with the tests that really use each function and field of a project.

    python benchmarks/impact.py PROJECT TRACE [--seed N] [--each] [--collect PYTHON]

TRACE is what `impact_tracer.py` wrote while the project's tests ran. Only the public API is used,
so the script measures any installed recon.
"""

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from recon_tasks import Project

FUNCTIONS, FIELDS = 20, 10

_TEST = re.compile(r"(^|/)(tests?/|tests?\.py|test_|conftest)")


class Outcome(NamedTuple):
    id: str
    real: set[str]  # the tests that use it
    chosen: set[str]


def users(trace: dict[str, list[str]]) -> dict[str, set[str]]:
    """The tests that use each function or field of the product."""
    found: dict[str, set[str]] = {}
    for test, used in trace.items():
        for id in used:
            if not _TEST.search(id.partition("::")[0]):
                found.setdefault(id, set()).add(test)
    return dict(sorted(found.items()))


def is_function(root: Path, id: str) -> bool:
    path, _, name = id.partition("::")
    source = (root / path).read_text(encoding="utf-8")
    owner, _, own = name.rpartition(".")
    if owner and (body := re.search(rf"(?ms)^class {re.escape(owner)}\b.*?(?=^\w|\Z)", source)):
        source = body[0]
    return bool(re.search(rf"\bdef {re.escape(own)}\b", source))


def sample(root: Path, ids: list[str], seed: int) -> dict[str, list[str]]:
    functions = [id for id in ids if is_function(root, id)]
    fields = [id for id in ids if "." in id.partition("::")[2] and id not in functions]
    draw = random.Random(seed).sample
    return {"functions": draw(functions, FUNCTIONS), "fields": draw(fields, FIELDS)}


def summary(outcomes: list[Outcome]) -> str:
    real = sum(len(it.real) for it in outcomes)
    found = sum(len(it.real & it.chosen) for it in outcomes)
    others = sum(len(it.chosen - it.real) for it in outcomes)
    usual = mean(len(it.real & it.chosen) / len(it.real) for it in outcomes)
    return (
        f"{found:,} of {real:,} real pairs ({found / real:.1%}; {usual:.0%} for the mean change),"
        f" and {others:,} others"
    )


def is_accepted(python: str, root: Path, tests: set[str]) -> bool:
    """pytest refuses a list for any one argument, so the union stands for every list."""
    with tempfile.TemporaryDirectory() as scratch:
        (listed := Path(scratch, "tests")).write_text("\n".join(sorted(tests)), encoding="utf-8")
        command = [python, "-m", "pytest", "--collect-only", "-q", f"@{listed}"]
        return subprocess.run(command, cwd=root, stdout=subprocess.DEVNULL).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="a checkout")
    parser.add_argument("trace", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", action="store_true", help="give the figures of each change")
    parser.add_argument("--collect", metavar="PYTHON", help="have its pytest collect the lists")
    args = parser.parse_args()
    truth = users(json.loads(args.trace.read_text(encoding="utf-8")))
    Project(args.project).build(jobs=1)
    project = Project(args.project, refresh=False)
    every: list[Outcome] = []
    for title, ids in sample(args.project, list(truth), args.seed).items():
        outcomes = [Outcome(id, truth[id], set(project.impact(id).pytest)) for id in ids]
        for outcome in outcomes if args.each else ():
            print(f"  {outcome.id}: {summary([outcome])}")
        print(f"{len(ids)} {title}: {summary(outcomes)}")
        every += outcomes
    print(f"all: {summary(every)}")
    if args.collect:
        tests = {test for it in every for test in it.chosen}
        verdict = "accepts" if is_accepted(args.collect, args.project, tests) else "refuses"
        print(f"pytest {verdict} the {len(tests):,} arguments")


if __name__ == "__main__":
    main()
