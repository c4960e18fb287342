"""Whatever happens to recon's files between builds, the next one mends them and harms no other."""

import os
import random
import shutil
import sqlite3

import pytest

from recon_tasks import ReconError
from recon_tasks.stages import references
from recon_tasks.store.record.artifacts import artifact_name
from tests.samples import API_SLICE, APP, assert_current, edit, files_in
from tests.sandbox import Sandbox

posix = pytest.mark.skipif(os.name == "nt", reason="needs links")

ARTIFACT = f".ste/cache/artifacts/{artifact_name('app/api.py')}"
INDEX = ".ste/state/graph/internal/index.yaml"
STORE = ".ste/cache/store.db"
REASONS = {
    ".doit.db": "state_damaged",
    STORE: "state_damaged",
    ARTIFACT: "state_damaged",
    API_SLICE: "outputs_changed",
    INDEX: "outputs_changed",
}
FAULTS = {
    "missing": lambda now, old: None,
    "empty": lambda now, old: b"",
    "truncated": lambda now, old: now[: len(now) // 4],
    "overwritten": lambda now, old: random.Random(1).randbytes(len(now)),
    "conflict": lambda now, old: b"<<<<<<< HEAD\n%b=======\n%b>>>>>>> theirs\n" % (now, old),
    "older": lambda now, old: old,
}


@pytest.fixture
def built(sandbox):
    sandbox.write(APP).build()
    return sandbox


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("file", REASONS)
def test_a_damaged_file_is_mended_and_the_reason_named(built, file, fault):
    path = built.root / file
    old = path.read_bytes()
    edit(built)
    built.replace("app/api.py", "def create", "def make")
    built.build()
    content = FAULTS[fault](path.read_bytes(), old)
    path.unlink() if content is None else path.write_bytes(content)
    reason = REASONS[file]
    if fault == "missing" and file.endswith(".db"):
        reason = "no_state" if file == ".doit.db" else "cache_reused"
    elif (file, fault) == (".doit.db", "older"):  # as when CI restores another commit's
        reason = "sources_changed"
    assert built.project.status().reason == built.build().reason == reason
    assert_current(built)


@pytest.mark.parametrize(
    "file", ["digest", "relinked.json", "last-run.json.gz", "store.seal", "lock"]
)
def test_damage_to_a_small_cache_file_is_harmless(built, file):
    built.write({f".ste/cache/{file}": b"[\xff"})
    edit(built)
    built.build()
    assert_current(built)


@pytest.mark.parametrize("file", [".doit.db", STORE])
def test_a_changed_byte_in_a_database_changes_no_output(built, file):
    rng, expected = random.Random(1), (built.state(), built.export())
    for _ in range(int(os.environ.get("RECON_LONG") or 12)):
        content = bytearray((built.root / file).read_bytes())
        place = rng.choice([place for place in range(100, len(content)) if content[place]])
        content[place] ^= 1 << rng.randrange(8)
        built.write({file: bytes(content)}).delete(".ste/cache/artifacts")
        built.build()
        assert (built.state(), built.export()) == expected


def test_damage_that_shows_only_midway_is_mended_by_the_next_build(built, monkeypatch):
    def fail(*_):
        raise sqlite3.DatabaseError("database disk image is malformed")

    edit(built)
    with monkeypatch.context() as patch, pytest.raises(ReconError, match="Run again"):
        patch.setattr(references, "link_owed", fail)
        built.build()
    assert built.build().reason == "state_damaged"
    assert_current(built)


def test_the_slice_of_a_source_that_went_while_the_caches_were_lost_goes_too(built):
    for path in (".ste/cache", ".doit.db", "app"):
        built.delete(path)
    assert built.build().slices_removed == 3
    assert_current(built)


def test_a_question_mends_the_store_first(built):
    expected = built.project.export()
    assert built.write({STORE: b"junk"}).project.export() == expected


def test_files_that_recon_did_not_write_are_left_alone(built):
    names = ["notes.md", "state/graph/module/app/mine.yaml", "cache/mine", "cache/artifacts/mine"]
    theirs = {f".ste/{name}": b"mine" for name in names}
    theirs |= {".gitignore": b"*.log", "AGENTS.md": b"# Agents", ".vscode/settings.json": b"{}"}
    built.write(theirs).delete("app")
    built.build()
    built.build(full=True)
    assert built.build().mode == "none"
    report = built.project.clean()
    assert files_in(built.root) == theirs | {"tool.py": APP["tool.py"].encode()}
    assert sorted(report.kept) == sorted(f".ste/{name}" for name in names)


@pytest.mark.parametrize("content", [b'{"task": {}}', b"\xce\x9a\x57\x13" + bytes(99)])
def test_a_record_of_other_doit_tasks_is_left_alone(sandbox, content):
    sandbox.write(APP | {".doit.db": content}).build()
    assert_current(sandbox)
    sandbox.project.clean()
    assert (sandbox.root / ".doit.db").read_bytes() == content


def test_state_in_a_newer_format_is_refused(built):
    built.replace(API_SLICE, "(format 1)", "(format 2)")
    edit(built)
    before = built.state()
    for command in (built.build, lambda: built.build(full=True), built.project.clean):
        with pytest.raises(ReconError, match=r"format 2.*upgrade recon"):
            command()
    assert built.state() == before


@posix
@pytest.mark.parametrize(
    "place",
    [*REASONS, ".ste/state/graph/module", ".ste/cache/artifacts", ".ste/cache/lock"],
)
def test_no_link_leads_a_write_or_delete_outside(built, tmp_path, place):
    outside = tmp_path / "outside"
    outside.mkdir()
    shutil.move(built.root / place, outside / "it")
    (built.root / place).symlink_to(outside / "it")
    before = files_in(outside)
    built.build()
    assert built.project.status().current
    edit(built)
    built.build()
    assert_current(built)
    built.project.clean()
    assert files_in(outside) == before


@posix
@pytest.mark.parametrize("place", [".ste", ".ste/state", ".ste/cache"])
def test_a_link_in_place_of_recons_own_folder_is_refused(built, tmp_path, place):
    shutil.move(built.root / place, tmp_path / "outside")
    (built.root / place).symlink_to(tmp_path / "outside")
    before = files_in(tmp_path / "outside")
    edit(built)
    for command in (built.build, built.project.clean):
        with pytest.raises(ReconError, match="is a link"):
            command()
    assert files_in(tmp_path / "outside") == before


def test_no_path_in_a_cache_leads_a_write_or_delete_outside(built, tmp_path):
    outside = Sandbox(tmp_path / "outside").write({"a.yaml": (built.root / API_SLICE).read_bytes()})
    before = files_in(outside.root)
    with sqlite3.connect(built.root / STORE) as db:
        for path in ("../../../outside/a.yaml", str(outside.root / "a.yaml")):
            db.execute("INSERT INTO outputs VALUES (?, 'tool.py', '', 0)", (path,))
    db.close()
    built.write({".ste/cache/store.seal": b"writing"}).delete("tool.py")
    assert built.build().mode == "incremental"
    assert_current(built)
    built.project.clean()
    assert files_in(outside.root) == before


def test_a_folder_of_the_users_where_a_slice_belongs_is_named(built):
    built.delete(API_SLICE)
    built.write({f"{API_SLICE}/mine": ""})
    with pytest.raises(ReconError, match=r"api.py.yaml.*out of the way"):
        built.build()
    built.delete(f"{API_SLICE}/mine")
    built.build()
    assert_current(built)
