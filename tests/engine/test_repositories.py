"""What git and CI do to a project: branches, merges, fresh clones and restored caches."""

import random
import shutil

import pytest

from tests.samples import APP, assert_current, edit
from tests.sandbox import Sandbox


@pytest.fixture
def repository(sandbox):
    """`main`, checked out and built, and a branch `topic`. Slices are not committed."""
    sandbox.write(APP | {".gitignore": ".ste/\n.doit.db\n"}).commit()
    sandbox.git("switch", "-qc", "topic")
    edit(sandbox)
    sandbox.commit()
    sandbox.git("switch", "-q", "main")
    sandbox.build()
    return sandbox


@pytest.fixture
def team(sandbox):
    """A repository whose slices are committed."""
    sandbox.write(APP | {".gitignore": ".doit.db\n"}).build()
    sandbox.commit()
    return sandbox


def clone(origin, folder, *restored, options=()):
    origin.git("clone", "-q", *options, origin.root.as_uri(), folder)
    for name in restored:
        copy = shutil.copytree if (origin.root / name).is_dir() else shutil.copyfile
        copy(origin.root / name, folder / name)
    return Sandbox(folder)


def test_content_decides_whatever_git_did(repository):
    def after(*command):
        repository.git(*command)
        report = repository.build()
        assert_current(repository)
        return report.reason, report.parsed

    assert after("switch", "-q", "topic") == ("sources_changed", 2)
    assert after("switch", "-q", "main") == ("sources_changed", 0)
    repository.write({"app/api.py": "def other(): ...\n"}).build()
    assert after("stash", "-q") == ("sources_changed", 0)
    assert after("stash", "pop", "-q") == ("sources_changed", 0)
    assert after("commit", "-qam", "other") == ("up_to_date", 0)
    assert after("rebase", "-q", "topic") == ("sources_changed", 0)
    repository.delete(".git")  # with the recorded commit
    repository.write({"tool.py": "new = 1\n"}).commit()
    assert after("status") == ("sources_changed", 1)


@pytest.mark.parametrize("fault", ["missing", "failing"])
def test_a_git_failure_never_reads_as_current(repository, monkeypatch, fault):
    if fault == "missing":
        monkeypatch.setenv("PATH", "")
    else:
        repository.write({".git/HEAD": "junk"})
    edit(repository)
    assert not repository.project.status().current
    assert repository.build().parsed == 2
    assert_current(repository)


def test_a_branch_that_changes_every_file_is_parsed_once(sandbox):
    def branch(name):
        text = "".join(f"def {name}_{n}(a, b): ...\n" for n in range(60))
        return {f"m{n}.py": f"{name} = {n}\n{text}" for n in range(30)}

    assert [sandbox.write(branch(name)).build().parsed for name in "abab"] == [30, 30, 0, 0]


def test_the_memory_of_facts_is_bounded_and_keeps_the_latest(sandbox):
    def version(number):
        rng = random.Random(number)
        return {"a.py": f'"""{rng.randbytes(4000).hex()}"""\n'}

    sizes = []
    for number in range(30):
        sandbox.write(version(number)).build()
        sizes.append((sandbox.root / ".doit.db").stat().st_size)
    assert max(sizes[15:]) <= 1.1 * max(sizes[:15])
    assert [sandbox.write(version(number)).build().parsed for number in (27, 0)] == [0, 1]


def test_with_only_the_record_restored_no_unchanged_file_is_parsed(repository, tmp_path):
    ci = clone(repository, tmp_path / "ci", ".doit.db", options=["--depth=1", "-b", "topic"])
    report = ci.build()
    assert (report.parsed, report.modified) == (2, ("app/models.py",))
    assert_current(ci)


def test_with_the_cache_folder_too_only_the_changed_files_work_is_done(team, tmp_path):
    ci = clone(team, tmp_path / "ci", ".doit.db", ".ste/cache")
    assert ci.build().mode == "none"
    ci = clone(team, tmp_path / "later", ".doit.db", ".ste/cache")
    report = ci.write({"tool.py": "def work(): ...\n"}).build()
    assert (report.parsed, report.relinked, report.slices_written) == (1, 1, 1)
    assert_current(ci)


@pytest.mark.parametrize("restored", [[".doit.db"], [".ste/cache"], [".doit.db", ".ste/cache"]])
def test_a_cache_from_another_branch_is_safe(team, tmp_path, restored):
    team.git("switch", "-qc", "topic")
    edit(team)
    team.build()
    team.commit()
    ci = clone(team, tmp_path / "ci", *restored, options=["-b", "main"])
    assert ci.build().slices_written == 0
    assert ci.git("status", "--porcelain") == ""
    assert_current(ci)


def test_a_crlf_checkout_writes_the_same_slices(team, tmp_path):
    windows = clone(team, tmp_path / "windows", options=["-c", "core.autocrlf=true"])
    assert b"\r\n" in (windows.root / "tool.py").read_bytes()
    assert windows.build().slices_written == 0


@pytest.mark.parametrize(
    ("ours", "theirs", "conflicts"),
    [
        ({"tool.py": "def ours(): ...\n"}, {"app/models.py": "class User: ...\n"}, False),
        ({"ours.py": "import tool\n"}, {"other.py": "import tool\n"}, True),
    ],
)
def test_committed_slices_merge_cleanly_or_a_build_mends_them(team, ours, theirs, conflicts):
    for name, files in (("theirs", theirs), ("ours", ours)):
        team.git("switch", "-qc", name, "main")
        team.write(files).build()
        team.commit()
    team.git("merge", "-q", "theirs", code=int(conflicts))
    assert bool(team.build().slices_written) == conflicts
    assert_current(team)
