"""Check that every Python, number of workers, start method and hash seed gives the same bytes.

    python -m benchmarks.interpreters python3.11 python3.12 python3.13

Each interpreter gets recon in a new virtual environment. The project is the fixtures, Flask, a
part of RxJS and some odd files. Each also continues from the caches that the first one left.
"""

import argparse
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import builds, corpus

REPOSITORY = Path(__file__).parent.parent


def install(python: str, folder: Path) -> tuple[str, ...]:
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    inside = str(folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    pip = [sys.executable, "-m", "pip", "--python", inside]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", REPOSITORY], check=True)
    return inside, "-P", "-m", "recon_tasks"


def odd_files() -> Iterator[tuple[str, str]]:
    """Where interpreters differ: in how deep they recurse, and in the letters that they know."""
    for depth in (90, 400, 2000, 12_000):
        for suffix in ("py", "ts"):
            yield f"lists{depth}.{suffix}", "x = " + "[" * depth + "f()" + "]" * depth
            yield f"calls{depth}.{suffix}", "x = " + "f(" * depth + ")" * depth
            yield f"chain{depth}.{suffix}", "x = a" + ".b()" * depth
            yield f"sum{depth}.{suffix}", "x = " + " + ".join(["f()"] * depth)
    letters = "\U00011f04\U0002ebf0"  # new in Unicode 15.0 and 15.1
    yield f"m{letters}.py", f'def f{letters}():\n    """{letters} \U0001fae8"""\n    f{letters}()\n'
    yield "letters.md", f"# {letters} \U0001fae8\n`f{letters}`\n"


def gather(root: Path) -> None:
    shutil.copytree(REPOSITORY / "fixtures", root, ignore=shutil.ignore_patterns(".ste", ".doit*"))
    shutil.copytree(corpus.npm_package("rxjs", "7.8.2") / "src/internal/observable", root / "rxjs")
    corpus.copy_python(corpus.flask(), root / "flask-project")
    builds.put(root, {f"odd/{name}": text.encode() for name, text in odd_files()})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pythons", nargs="+", metavar="PYTHON")
    pythons = parser.parse_args().pythons
    methods = [it for it in ("fork", "spawn") if it in multiprocessing.get_all_start_methods()]
    expected, failed, seed = None, False, 0
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        gather(root)
        for number, python in enumerate(pythons):
            recon = install(python, Path(folder, f"venv{number}"))
            version = subprocess.check_output([recon[0], "--version"], text=True).strip()
            report = builds.build(root, recon=recon)
            results = {f"in place, {report['parsed']} parsed": builds.fingerprint(root, recon)}
            for method in ("", *methods):
                seed += 1
                env = {"RECON_START_METHOD": method, "PYTHONHASHSEED": str(seed)}
                found = builds.first_build(root, "-j", "3" if method else "1", recon=recon, env=env)
                results[f"{method or 'no workers'}, hash seed {seed}"] = found
            for way, found in results.items():
                expected = expected or found
                differing = builds.differences(found, expected)
                failed |= bool(differing)
                print(f"{version}, {way}: {differing[:10] or 'same'}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
