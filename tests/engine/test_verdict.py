"""Every build is classed and explained, and `status` foretells it."""

import os
import sqlite3
from contextlib import closing

import pytest

from recon_tasks.sources import freshness
from recon_tasks.stages import extract
from recon_tasks.toolchain import toolchain
from recon_tasks.workspace import survey
from recon_tasks.workspace.verdict import REASONS
from tests.samples import API_SLICE, APP, assert_current, edit
from tests.sandbox import REPOSITORY


@pytest.fixture
def built(sandbox):
    sandbox.write(APP).build()
    return sandbox


def build(sandbox, mode, reason):
    status, report = sandbox.project.status(), sandbox.build()
    assert (status.mode, status.reason) == (report.mode, report.reason) == (mode, reason)
    assert_current(sandbox)
    return report


def changes(report):
    kinds = ("added", "modified", "deleted", "renamed")
    return {kind: getattr(report, kind) for kind in kinds if getattr(report, kind)}


def test_no_state(sandbox):
    assert build(sandbox.write(APP), "full", "no_state").added == tuple(sorted(APP))


def test_an_empty_project(sandbox):
    assert build(sandbox, "full", "no_state").parsed == 0


def test_sources_changed(built):
    edit(built)
    built.move("app/api.py", "app/views.py")
    report = build(built, "incremental", "sources_changed")
    assert changes(report) == {
        "added": ("app/jobs.py",),
        "modified": ("app/models.py",),
        "deleted": ("tool.py",),
        "renamed": (("app/api.py", "app/views.py"),),
    }
    assert report.parsed == 2


def test_equal_files_are_paired_by_their_names(sandbox):
    sandbox.write({"old/a.py": "", "old/b.py": "", "old/c.py": ""}).build()
    sandbox.delete("old")
    assert changes(sandbox.write({"new/b.py": "", "new/z.py": ""}).build()) == {
        "deleted": ("old/c.py",),
        "renamed": (("old/a.py", "new/z.py"), ("old/b.py", "new/b.py")),
    }


def test_a_touched_file_is_no_change_and_is_read_only_once(built, monkeypatch):
    monkeypatch.setattr(freshness, "_TICK", 0)
    for path in APP:
        os.utime(built.root / path, (1e9, 1e9))
    assert changes(build(built, "none", "up_to_date")) == {}
    monkeypatch.delattr(survey, "read_source")
    assert built.build().mode == "none"


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of the last change")
def test_an_edit_that_keeps_size_and_mtime_is_seen(built):
    path = built.root / "tool.py"
    for old, new in (("main", "work"), ("work", "rest")):
        before = path.stat()
        built.replace("tool.py", old, new)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert build(built, "incremental", "sources_changed").modified == ("tool.py",)


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("change", ["edit", "delete"])
def test_a_source_changes_while_it_is_being_read(built, monkeypatch, moment, change):
    def read_source(path, limit):
        early = freshness.read_source(path, limit)
        built.delete("tool.py") if change == "delete" else built.replace("tool.py", "one", "two")
        return early if moment == "after" else freshness.read_source(path, limit)

    built.replace("tool.py", "main", "one")
    with monkeypatch.context() as patch:
        patch.setattr(extract, "read_source", read_source)
        built.build()
    assert not built.build().problems
    assert_current(built)


def test_outputs_changed(built):
    built.delete(API_SLICE)
    report = build(built, "incremental", "outputs_changed")
    assert (report.parsed, report.relinked, report.slices_written) == (0, 0, 1)


def test_changes_that_a_question_saw_first_are_still_reported(built):
    before = built.state()
    built.replace("tool.py", "main", "work")
    built.project.export()
    assert built.state() == before
    report = build(built, "incremental", "sources_changed")
    assert (report.modified, report.parsed, report.slices_written) == (("tool.py",), 0, 1)


def test_unfinished(built):
    for old, new in (("main", "work"), ("work", "main")):
        built.replace("tool.py", old, new)
        built.project.export()
    assert build(built, "incremental", "unfinished").slices_written == 0


def test_requested(built):
    report = built.build(full=True)
    assert (report.mode, report.reason, report.parsed) == ("full", "requested", len(APP))
    assert (changes(report), report.slices_written) == ({}, 0)


@pytest.mark.parametrize("database", [".doit.db", ".ste/cache/store.db"])
def test_format_changed_in_a_cache(built, database):
    with closing(sqlite3.connect(built.root / database)) as db:
        db.execute("PRAGMA user_version = 99")
    build(built, "full", "format_changed")


def test_format_changed_in_the_slices(built):
    built.replace(API_SLICE, "(format 1)", "(format 0)")
    build(built, "full", "format_changed")


def test_config_changed(built):
    built.write({"recon.toml": "max_file_size = 30"})
    assert len(build(built, "full", "config_changed").problems) == 2
    report = build(built.write({"recon.toml": ""}), "full", "config_changed")
    assert (report.problems, report.parsed) == ((), 0)


@pytest.mark.parametrize("lost", [None, ".doit.db", ".ste/cache"])
def test_nothing_that_an_old_extractor_made_is_reused(sandbox, monkeypatch, lost):
    python = toolchain().languages["python"]
    extract = python.extract
    with monkeypatch.context() as patch:
        patch.setattr(toolchain(), "digest", "old")
        patch.setattr(python, "extract", lambda text, kind: extract(b"old = 1\n" + text, kind))
        sandbox.write(APP).build()
        sandbox.replace("tool.py", "main", "work")
        sandbox.build()
    if lost:
        sandbox.delete(lost)
    assert build(sandbox, "full", "extractor_changed").parsed == len(APP)
    sandbox.replace("tool.py", "work", "main")
    assert build(sandbox, "incremental", "sources_changed").parsed == 1


def test_an_upgraded_grammar_is_another_extractor(tmp_path, monkeypatch):
    (tmp_path / "tree_sitter_python-99.0.dist-info").mkdir()
    before = toolchain()
    assert type(before)().digest == before.digest
    monkeypatch.syspath_prepend(tmp_path)
    assert type(before)().digest != before.digest


def test_every_reason_is_documented():
    page = (REPOSITORY / "docs/staleness.md").read_text(encoding="utf-8")
    assert [reason for reason in REASONS if f"| `{reason}` |" not in page] == []
