"""How recon's costs grow.

    python -m benchmarks.scale [copies] [places] [updates] [--rounds N]

`copies` compares one Django with ten in one repository, for commands and for an open engine.
`places` compares generated projects that
have ten times more in one place. `updates` compares the caches before and after 1,000 updates.
It exits with 1 if anything grows past its limit.
"""

import argparse
import random
import statistics
import tempfile
from pathlib import Path

from benchmarks import corpus, resident, speed, tools
from benchmarks.places import PLACES, Files
from benchmarks.timing import RECON, SIZES, measure, print_table, size_on_disk

GROWTH_LIMIT = 12
PEAK_LIMIT = 1500  # MB
CACHE_LIMIT = 1.5

_RULE = '[[rules]]\nname = "no circle"\nfrom = ["*"]\nno_cycles = true\n'


def copies(scratch: Path, rounds: int) -> bool:
    measured, timings = [], []
    for count in (1, 10):
        tool = tools.recon(scratch / str(count), copies=count)
        measured.append(speed.run([tool], max(rounds, 3), rounds if count == 1 else 1))
        timings.append(resident.run(tool, max(rounds, 5)))
    (one, (small,)), (ten, (large,)) = measured
    pairs = [(a, b) for (a,), (b,) in zip(one, ten, strict=True)]
    rows = [
        [
            work.name,
            f"{a.wall:.2f} s",
            f"{b.wall:.2f} s",
            f"{b.wall / a.wall:.1f}",
            f"{b.peak:,.0f} MB",
        ]
        for work, (a, b) in zip(speed.WORK, pairs, strict=True)
    ]
    sizes = list(zip(SIZES, small, large, strict=True))
    rows += [[name, f"{a:.0f} MB", f"{b:.0f} MB", f"{b / a:.1f}", ""] for name, a, b in sizes]
    print_table(["work", "one Django", "ten", "growth", "peak with ten"], rows)
    within = resident.report(*timings)
    within &= all(b.wall <= a.wall * GROWTH_LIMIT and b.peak < PEAK_LIMIT for a, b in pairs)
    return within and all(b <= a * GROWTH_LIMIT for _, a, b in sizes)


def _build_and_rename(root: Path, files: Files, rounds: int) -> tuple[float, ...]:
    """The seconds of a first build, of `impact` and `rules` together, and of the rename."""
    files = files | {"recon.toml": _RULE}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    hub = next(name for name in files if Path(name).stem.lower() == "hub")
    samples = []
    for _ in range(rounds):
        (root / hub).write_text(files[hub])
        measure([RECON, "clean", "--root", "."], root)
        first = measure([RECON, "build", "--strict", "."], root).wall
        asked = sum(measure([RECON, *it], root).wall for it in (["impact", hub], ["rules"]))
        (root / hub).write_text(files[hub].replace("base", "renamed").replace("Base", "Renamed"))
        samples.append((first, asked, measure([RECON, "build", "--strict", "."], root).wall))
    return tuple(map(statistics.median, zip(*samples, strict=True)))


def places(scratch: Path, rounds: int) -> bool:
    rows, within = [], True
    for generate, count in PLACES.items():
        small, large = (
            _build_and_rename(scratch / f"{generate.__name__}{n}", generate(n), rounds)
            for n in (count, count * 10)
        )
        row = [generate.__name__.replace("_", " "), f"{count:,} to {count * 10:,}"]
        for before, after in zip(small, large, strict=True):
            row.append(f"{after:.2f} s, {after / before:.1f} times")
            within = within and after <= before * GROWTH_LIMIT
        rows.append(row)
    header = ["ten times more", "count", "first build", "`impact` and `rules`", "after a rename"]
    print_table(header, rows)
    return within


def updates(scratch: Path, rounds: int) -> bool:
    """Each update gives a random file content that was never seen, without making it grow."""
    from recon_tasks import Project

    root = corpus.copy_python(corpus.django(), scratch / "updated")
    caches = root / ".doit.db", root / ".ste/cache"
    project, chance = Project(root), random.Random(0)
    project.build()
    first = size_on_disk(*caches).blocks
    originals = {path: path.read_bytes() for path in sorted(root.rglob("*.py"))}
    weights = list(map(len, originals.values()))  # large files are edited most
    for number, path in enumerate(chance.choices(list(originals), weights, k=1000)):
        path.write_bytes(b"def added_%d(): ...\n" % number + originals[path])
        assert project.build().parsed == 1
    last = size_on_disk(*caches).blocks
    row = [f"{first:.0f} MB", f"{last:.0f} MB", f"{last / first:.2f}"]
    print_table(["caches at first", "after 1,000 updates", "growth"], [row])
    return last <= first * CACHE_LIMIT


def main() -> int:
    checks = {check.__name__: check for check in (copies, places, updates)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", metavar="CHECK", default=list(checks))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    names = args.checks
    if unknown := set(names) - checks.keys():
        parser.error(f"unknown check {unknown.pop()}; the checks are {', '.join(checks)}")
    with tempfile.TemporaryDirectory() as scratch:
        missed = [name for name in names if not checks[name](Path(scratch), args.rounds)]
    if missed:
        print("missed:", ", ".join(missed))
    return 1 if missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
