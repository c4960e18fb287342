"""How recon's costs grow.

    python -m benchmarks.scale [copies] [places] [updates]

`copies` compares one Django with ten in one repository. `places` compares generated projects that
have ten times more in one place. `updates` compares the caches before and after 1,000 updates.
It exits with 1 if anything grows past its limit.
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import corpus, speed
from benchmarks.timing import RECON, SIZES, measure, median, print_table, size_on_disk

GROWTH_LIMIT = 12
PEAK_LIMIT = 1500  # MB
CACHE_LIMIT = 1.5

Files = dict[str, str]
"""A generated project. `hub.py` is the file that everything rests on."""


def copies(scratch: Path) -> bool:
    (one, (small,)), (ten, (large,)) = (
        speed.run([speed.recon(scratch / str(count), count)], 5, first_builds)
        for count, first_builds in ((1, 3), (10, 1))
    )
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
    within = all(b.wall <= a.wall * GROWTH_LIMIT and b.peak < PEAK_LIMIT for a, b in pairs)
    return within and all(b <= a * GROWTH_LIMIT for _, a, b in sizes)


def functions_in_a_file(count: int) -> Files:
    functions = (f"def f{n + 1}(x):\n    return f{n}(x) + base()\n" for n in range(count))
    return {"hub.py": "def base(): ...\ndef f0(x): ...\n" + "".join(functions)}


def files_in_a_folder(count: int) -> Files:
    text = "from .m{0} import f{0}\ndef f{1}():\n    f{0}()\n"
    files = {f"pkg/m{n + 1}.py": text.format(n, n + 1) for n in range(count)}
    first = {"pkg/m0.py": "from hub import base as f0\n", "pkg/__init__.py": ""}
    return files | first | {"hub.py": "def base(): ...\n"}


def importers_of_a_module(count: int) -> Files:
    text = "from hub import base\ndef use():\n    base()\n"
    return {f"p{n // 50}/m{n}.py": text for n in range(count)} | {"hub.py": "def base(): ...\n"}


def depth_of_a_class_chain(count: int) -> Files:
    text = (
        "from c{0} import C{0}\nclass C{1}(C{0}):\n"
        "    def run(self):\n        super().run()\n        self.base()\n"
    )
    files = {f"c{n + 1}.py": text.format(n, n + 1) for n in range(count)}
    hub = "class C0:\n    def base(self): ...\n    def run(self): ...\n"
    return files | {"c0.py": "from hub import C0\n", "hub.py": hub}


PLACES: dict[Callable[[int], Files], int] = {
    functions_in_a_file: 3000,
    files_in_a_folder: 1000,
    importers_of_a_module: 1000,
    depth_of_a_class_chain: 200,
}


def _build_and_rename(root: Path, files: Files) -> tuple[float, float]:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    firsts, renames = [], []
    for _ in range(3):
        (root / "hub.py").write_text(files["hub.py"])
        measure([RECON, "clean", "--root", "."], root)
        firsts.append(measure([RECON, "build", "--strict", "."], root))
        (root / "hub.py").write_text(files["hub.py"].replace("def base", "def renamed"))
        renames.append(measure([RECON, "build", "--strict", "."], root))
    return median(firsts).wall, median(renames).wall


def places(scratch: Path) -> bool:
    rows, within = [], True
    for generate, count in PLACES.items():
        small, large = (
            _build_and_rename(scratch / f"{generate.__name__}{n}", generate(n))
            for n in (count, count * 10)
        )
        row = [generate.__name__.replace("_", " "), f"{count:,} to {count * 10:,}"]
        for before, after in zip(small, large, strict=True):
            row += [f"{before:.2f} to {after:.2f} s", f"{after / before:.1f}"]
            within = within and after <= before * GROWTH_LIMIT
        rows.append(row)
    header = ["ten times more", "count", "first build", "growth", "after a rename", "growth"]
    print_table(header, rows)
    return within


def updates(scratch: Path) -> bool:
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
    names = parser.parse_args().checks
    if unknown := set(names) - checks.keys():
        parser.error(f"unknown check {unknown.pop()}; the checks are {', '.join(checks)}")
    with tempfile.TemporaryDirectory() as scratch:
        missed = [name for name in names if not checks[name](Path(scratch))]
    if missed:
        print("missed:", ", ".join(missed))
    return 1 if missed else 0


if __name__ == "__main__":
    raise SystemExit(main())
