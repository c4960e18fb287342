"""The published projects that benchmarks read. Each is downloaded once, outside the checkout.

Set RECON_CORPUS to choose the folder.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(os.environ.get("RECON_CORPUS") or Path(tempfile.gettempdir(), "recon-corpus"))


def source_release(name: str, version: str) -> Path:
    """The unpacked source release of a Python package. Leave it unchanged: work on a copy."""
    return _fetch(f"{name}-{version}", _pip(name, version, "--no-binary", name))


def wheel(name: str, version: str) -> Path:
    """The unpacked wheel of a Python package, even one that needs a newer Python."""
    options = "--only-binary", ":all:", "--ignore-requires-python"
    return _fetch(f"{name}-{version}-wheel", _pip(name, version, *options))


def npm_package(name: str, version: str) -> Path:
    """The unpacked archive of an npm package."""
    command = [shutil.which("npm") or "npm", "pack", "--silent", f"{name}@{version}"]
    return _fetch(f"npm-{name.replace('/', '-')}-{version}", command)


def django(version: str = "5.2.7") -> Path:
    return source_release("django", version)


def flask() -> Path:
    return source_release("flask", "3.1.2")


def home_assistant() -> Path:
    return wheel("homeassistant", "2025.10.1")


def copy_python(source: Path, target: Path, *, stubs: bool = False) -> Path:
    """Copy the `.py` files and the `pyproject.toml` of a project."""
    stub_files = source.rglob("*.pyi") if stubs else ()
    for path in (*source.rglob("*.py"), *stub_files, *source.glob("pyproject.toml")):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return target


def _pip(name: str, version: str, *options: str) -> list[str]:
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
    return [*download, *options, f"{name}=={version}"]


def _fetch(name: str, download: list[str]) -> Path:
    target = FOLDER / name
    if not target.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            subprocess.run(download, cwd=scratch, check=True, stdout=sys.stderr)
            (archive,) = Path(scratch).iterdir()
            unpacked = Path(scratch, "unpacked")
            if archive.suffix == ".whl":
                shutil.unpack_archive(archive, unpacked, "zip")
            else:
                shutil.unpack_archive(archive, unpacked, filter="data")
                (unpacked,) = unpacked.iterdir()
            unpacked.rename(target)
    return target
