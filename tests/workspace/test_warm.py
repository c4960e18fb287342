"""A clone, a worktree and an earlier branch start from a checkpoint, and equal a first build."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from recon_tasks.workspace import warm
from tests.forked import doit
from tests.sandbox import Sandbox

FILES = {f"m{n}.py": f"import hub\ndef f{n}():\n    hub.base()\n" for n in range(8)}
FILES |= {"hub.py": "def base(): ...\n", ".gitignore": ".ste/\n.doit.db\n"}


@pytest.fixture
def built(sandbox, monkeypatch):
    monkeypatch.setattr(warm, "LEAST_SOURCES", 1)
    sandbox.write(FILES).commit()
    sandbox.build()
    return sandbox


def clone_with_record(built, tmp_path):
    built.git("clone", "-q", ".", tmp_path / "clone")
    shutil.copy(built.root / ".doit.db", tmp_path / "clone")
    return Sandbox(tmp_path / "clone")


def test_a_clone_with_the_record_alone_links_only_what_differs(built, tmp_path):
    clone = clone_with_record(built, tmp_path).write({"m0.py": "x = 1\n"})
    clone.delete("m1.py")
    report = clone.build()
    assert (report.reason, report.parsed, report.relinked) == ("cache_reused", 1, 1)
    clone.assert_equals_first_build()
    assert clone.build(full=True).relinked == 8


def test_doit_starts_from_a_checkpoint_too(built, tmp_path):
    clone = clone_with_record(built, tmp_path)
    clone.project.init()
    assert "1 parsed, 1 relinked" in doit(clone, "recon").out
    clone.assert_equals_first_build()


@pytest.mark.parametrize("column", ["head", "digest", "content"])
def test_a_damaged_checkpoint_is_not_used(built, tmp_path, column):
    clone = clone_with_record(built, tmp_path)
    with closing(sqlite3.connect(clone.root / ".doit.db")) as db, db:
        db.execute(f"UPDATE checkpoints SET {column} = substr({column}, 2)")
    assert clone.build().relinked == 9
    clone.assert_equals_first_build()


def test_a_checkpoint_of_other_settings_is_not_used(built, tmp_path):
    clone = clone_with_record(built, tmp_path).write({"recon.toml": "line_numbers = false\n"})
    assert clone.build().relinked == 9
    clone.assert_equals_first_build()


def test_a_new_worktree_reads_its_siblings_record_and_writes_nothing_there(built, tmp_path):
    def files():
        found = [built.root / ".doit.db", *(built.root / ".ste").rglob("*")]
        return {path: path.stat().st_ctime_ns for path in found}

    built.git("worktree", "add", "-q", tmp_path / "other")
    before, other = files(), Sandbox(tmp_path / "other")
    report = other.write({"new.py": ""}).build()
    assert (report.parsed, report.relinked) == (1, 1)
    assert files() == before
    other.assert_equals_first_build()


@pytest.mark.parametrize("asks_first", [False, True])
def test_a_repeated_switch_of_branch_links_nothing(built, asks_first):
    built.git("checkout", "-q", "-b", "other")
    built.write({"hub.py": "def renamed(): ...\n", "new.py": "import m0\n"}).commit()
    assert built.build().relinked == 10
    for branch in ("main", "other", "main"):
        built.git("checkout", "-q", branch)
        if asks_first:
            assert bool(built.project.search("renamed").results) == (branch == "other")
        assert built.build().relinked == 0
        built.assert_equals_first_build()


def test_only_two_checkpoints_are_kept(built):
    for number in range(4):
        built.write({"hub.py": f"def base(): ...\nx{number} = 1\n"}).build()
    with closing(sqlite3.connect(built.root / ".doit.db")) as db:
        assert db.execute("SELECT count(*) FROM checkpoints").fetchone() == (2,)
