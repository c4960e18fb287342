"""Run builds as processes, and compare what they leave with a first build."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

RECON = (sys.executable, "-m", "recon_tasks")

Fingerprint = dict[str, str]
"""A digest of each file under `.ste/state/`, and of `recon export`."""


def build(root: Path, *options: str, recon=RECON, env: Mapping[str, str] | None = None) -> dict:
    command = [*recon, "build", str(root), "--json", *options]
    return json.loads(subprocess.check_output(command, env=os.environ | dict(env or {})))


def slices(root: Path) -> Fingerprint:
    state = root / ".ste" / "state"
    return {
        path.relative_to(state).as_posix(): _digest(path.read_bytes()) if path.is_file() else ""
        for path in state.rglob("*")
    }


def fingerprint(root: Path, recon=RECON) -> Fingerprint:
    """The export is not refreshed, since that would hide a stale store."""
    command = [*recon, "export", "--format", "json", "--no-refresh", "--root", str(root)]
    return slices(root) | {"recon export": _digest(subprocess.check_output(command))}


def first_build(root: Path, *options: str, recon=RECON, env=None) -> Fingerprint:
    """Build a copy of the sources at another path."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "first")
        shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".ste", ".doit.db*"))
        build(copy, *options, recon=recon, env=env)
        return fingerprint(copy, recon)


def differences(ours: Fingerprint, theirs: Fingerprint) -> list[str]:
    return sorted(name for name in ours.keys() | theirs if ours.get(name) != theirs.get(name))


def contents(folder: Path, only: str) -> dict[str, bytes]:
    """The Python files and the `pyproject.toml` of a release, or of one folder in it."""
    paths = (*(folder / only).rglob("*.py"), *(folder / only).glob("pyproject.toml"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths)}


def put(root: Path, files: Mapping[str, bytes | None]) -> None:
    """Write each file, or delete it for None."""
    for name, content in files.items():
        if content is None:
            (root / name).unlink(missing_ok=True)
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)


def cache_size(root: Path) -> int:
    paths = (root / ".doit.db", *(root / ".ste" / "cache").rglob("*"))
    return sum(path.stat().st_size for path in paths if path.is_file())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
