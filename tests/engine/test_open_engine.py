"""An engine that stays open does work in proportion to the change, and is never stale."""

import os
import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import contextmanager

import pytest

from recon_tasks import Project
from recon_tasks.sources import worktree
from recon_tasks.store.graph import seal
from recon_tasks.workspace import events
from tests.forked import Child, recon
from tests.samples import API_SLICE, APP, assert_current
from tests.sandbox import Sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere each update scans")

SERVICE = {
    "__init__.py": "",
    "store.py": '"""Keeps things."""\ndef load(): ...\ndef save(): ...\n',
    "api.py": """
        from fastapi import FastAPI
        from .store import load, save
        app = FastAPI()
        @app.get("/SERVICE")
        def read():
            load()
        """,
    "client.ts": 'export const ask = () => fetch("/SERVICE");\n',
    "notes.md": "# Notes\n",
}
EDITS = {
    "a comment": ("s0/store.py", "def load", "# why\ndef load"),
    "a new function": ("s0/store.py", "def save", "def new(): ...\ndef save"),
    "a changed call": ("s0/api.py", "    load()", "    save()"),
    "a renamed function": ("s0/store.py", "def save", "def keep"),
    "a comment beside a request": ("s0/client.ts", "export", "// why\nexport"),
}


@contextmanager
def counting():
    """Counts calls of `stat`, entries of listed folders, rows given by SQLite and its steps."""
    counts, connect, scandir = Counter(), sqlite3.connect, os.scandir

    def counted(name, function):
        return lambda *given, **named: counts.update([name]) or function(*given, **named)

    def counting_connect(*given, **named):
        db = connect(*given, **named)
        db.row_factory = counted("rows", lambda _, row: row)
        db.set_progress_handler(counted("steps", lambda: 0), 1)
        return db

    def counting_scandir(path):
        counts["stat"] += 1 + len(os.listdir(path))
        return scandir(path)

    with pytest.MonkeyPatch.context() as patch:
        for name in ("stat", "lstat", "fstat"):
            patch.setattr(os, name, counted("stat", getattr(os, name)))
        patch.setattr(os, "scandir", counting_scandir)
        patch.setattr(sqlite3, "connect", counting_connect)
        yield counts


@pytest.fixture(scope="module")
def small_and_large(tmp_path_factory):
    sandboxes = []
    for services in (5, 50):
        sandbox = Sandbox(tmp_path_factory.mktemp("counted") / "project")
        for name in (f"s{number}" for number in range(services)):
            sandbox.write({f"{name}/{p}": it.replace("SERVICE", name) for p, it in SERVICE.items()})
        sandbox.build()
        sandboxes.append(sandbox)
    return sandboxes


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("update", ["build", "question"])
def test_one_edit_costs_the_same_in_a_project_ten_times_the_size(small_and_large, edit, update):
    path, old, new = EDITS[edit]
    costs = []
    for sandbox in small_and_large:
        sandbox.replace(path, old, new)
        with counting() as counts:
            if update == "build":
                assert sandbox.build().modified == (path,)
            else:
                assert sandbox.project.callers("s0/store.py::load").target.line
        costs.append(counts)
        sandbox.replace(path, new, old)
        sandbox.build()
    small, large = costs
    assert min(small["stat"], small["rows"]) > 0
    assert (large["stat"], large["rows"]) == (small["stat"], small["rows"])
    assert large["steps"] <= small["steps"] * 1.05  # which a scan that gives no row would raise


@pytest.fixture
def built(sandbox):
    sandbox.write(APP).build()
    return sandbox


@pytest.fixture
def scans(monkeypatch):
    """Has an item for each time that the whole tree is listed."""
    made, start = [], worktree.WorkTree.__init__
    monkeypatch.setattr(worktree.WorkTree, "__init__", lambda *it: made.append(1) or start(*it))
    return made


def names_in(sandbox, path):
    return [node.name for node in sandbox.project.export().nodes if node.file == path]


def test_each_save_is_seen_at_once_without_a_scan(built, scans):
    for number in range(30):
        built.write({"tool.py": f"def f{number:02}(): ...\n"})
        assert names_in(built, "tool.py") == ["tool", f"f{number:02}"]
    assert not scans


def test_folders_that_come_move_and_go_are_followed_without_a_scan(built, scans, tmp_path):
    Sandbox(tmp_path / "made").write({"deep/er/new.py": ""})
    (tmp_path / "made").rename(built.root / "made")
    assert built.build().added == ("made/deep/er/new.py",)
    built.move("made/deep", "moved")
    built.write({"moved/er/more.py": "x = 1\n"})
    assert built.build().added == ("moved/er/more.py",)
    built.write({"moved/er/more.py": "x = 2\n"})
    assert built.build().modified == ("moved/er/more.py",)
    (built.root / "moved").rename(tmp_path / "away")
    assert len(built.build().deleted) == 2
    assert not scans
    assert_current(built)


@pytest.mark.parametrize("decider", [".gitignore", "pyvenv.cfg"])
def test_a_file_that_decides_for_its_folder_comes_and_goes(built, decider):
    assert "app/api.py" in built.write({f"app/{decider}": "*.py"}).build().deleted
    built.delete(f"app/{decider}")
    assert "app/api.py" in built.build().added
    assert_current(built)


def test_a_checkout_of_thousands_of_files_is_seen_whole(sandbox):
    sandbox.write(APP | {".gitignore": ".ste/\n"}).commit()
    sandbox.git("checkout", "-q", "-b", "large")
    sandbox.write({f"app/{number}.txt": "x" for number in range(6000)})
    sandbox.write({"zoo.py": "def last(): ...\n"}).commit()
    sandbox.git("checkout", "-q", "main")
    sandbox.build()
    sandbox.git("checkout", "-q", "large")
    assert names_in(sandbox, "zoo.py") == ["zoo", "last"]


def test_an_edit_through_a_hard_link_is_seen(built, tmp_path):
    os.link(built.root / "tool.py", built.root / "twin.py")
    built.build()
    os.link(built.root / "tool.py", tmp_path / "outside.py")
    (tmp_path / "outside.py").write_text("x = 1\n")
    assert built.build().modified == ("tool.py", "twin.py")


def test_a_project_that_is_swapped_for_its_copy_is_scanned(built, tmp_path):
    shutil.copytree(built.root, tmp_path / "copy")
    built.root.rename(tmp_path / "old")
    (tmp_path / "copy").rename(built.root)
    assert built.write({"new.py": ""}).build().added == ("new.py",)


def test_it_outlives_another_process_that_cleans_or_builds(built):
    recon(built, "clean")
    assert built.build().reason == "no_state"
    recon(built.write({"new.py": ""}), "build")
    built.delete("new.py")
    assert built.build().deleted == ("new.py",)
    assert_current(built)


def test_a_forked_child_leaves_its_parent_the_events(built):
    built.write({"tool.py": "def new(): ...\n"})
    with built.project._engine._turn:
        Child(built.root, lambda: built.project._engine._kept.hear()).wait()
    assert names_in(built, "tool.py") == ["tool", "new"]


def test_a_slice_that_is_edited_between_builds_is_mended(built, scans):
    built.replace(API_SLICE, "name:", "nome:")
    assert (built.build().slices_written, scans) == (1, [])
    assert_current(built)


def test_on_a_network_drive_each_update_scans(sandbox, monkeypatch, scans):
    monkeypatch.setattr(events, "_file_systems", lambda root: {"ext4", "nfs4"})
    for _ in range(3):
        sandbox.write(APP).build()
    assert len(scans) == 3


def test_it_holds_no_file_of_the_project_open_between_calls(built):
    built.write({"new.py": ""}).project.search("new")
    held = [os.path.realpath(f"/proc/self/fd/{it}") for it in os.listdir("/proc/self/fd")]
    assert [path for path in held if path.startswith(str(built.root))] == []


@pytest.mark.parametrize(("closed", "mode"), [(True, "none"), (False, "full")])
def test_a_copy_of_a_large_store_is_trusted_once_closed(built, tmp_path, monkeypatch, closed, mode):
    monkeypatch.setattr(seal, "_QUICKLY_READ", 0)
    built.write({"new.py": ""}).build()
    if closed:
        built.project.close()
    assert built.project.status().current
    shutil.copytree(built.root, tmp_path / "copy")
    assert Project(tmp_path / "copy").build().mode == mode
