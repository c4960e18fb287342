"""Check that every Python, number of workers, start method and hash seed gives the same bytes.

    python -m benchmarks.interpreters python3.11 python3.12 python3.13

Each interpreter gets recon in a new virtual environment. The project is the fixtures, Flask, RxJS
and a part of Django. Each also continues from the caches that the first one left.
"""

import argparse
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import builds, corpus

REPOSITORY = Path(__file__).parent.parent


def install(python: str, folder: Path) -> tuple[str, ...]:
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    inside = str(folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    pip = [sys.executable, "-m", "pip", "--python", inside]
    subprocess.run([*pip, "install", "--quiet", "--no-compile", REPOSITORY], check=True)
    return inside, "-P", "-m", "recon_tasks"


def gather(root: Path) -> None:
    shutil.copytree(REPOSITORY / "fixtures", root, ignore=shutil.ignore_patterns(".ste", ".doit*"))
    shutil.copytree(corpus.npm_package("rxjs", "7.8.2") / "src", root / "rxjs")
    corpus.copy_python(corpus.flask(), root / "flask-project")
    corpus.copy_python(corpus.django() / "django/db", root / "django/db")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pythons", nargs="+", metavar="PYTHON")
    methods = [it for it in ("fork", "spawn") if it in multiprocessing.get_all_start_methods()]
    expected, failed, seed = None, False, 0
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        gather(root)
        for number, python in enumerate(parser.parse_args().pythons):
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
