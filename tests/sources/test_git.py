"""git, as its manual describes it: hooks, flags, submodules, and partial checkouts."""

import os
import shutil

import pytest
import yaml

from recon_tasks import UsageError
from recon_tasks.cli import main
from tests.sandbox import REPOSITORY, Sandbox

LIBRARY = "".join(f"def f{n}():\n    return {n}\n\n\n" for n in range(12))
FILES = {
    "app/main.py": "from lib.core import f1\n\n\ndef run():\n    return f1()\n",
    "lib/core.py": LIBRARY,
    "notes.txt": "notes\n",
}
LOCAL = "-c", "protocol.file.allow=always"


@pytest.fixture
def repository(sandbox):
    sandbox.write(FILES).commit()
    return sandbox


@pytest.fixture
def outer(repository, tmp_path):
    """A repository with the submodule `sub`."""
    inner = Sandbox(tmp_path / "inner").write({"inner.py": LIBRARY, "data.txt": "1\n"})
    inner.commit()
    repository.git(*LOCAL, "submodule", "add", "-q", inner.root.as_uri(), "sub")
    repository.commit()
    return repository


def clone(origin, folder, *options):
    origin.git("clone", "-q", *options, origin.root.as_uri(), folder)
    return Sandbox(folder)


def changed(sandbox, since="HEAD"):
    answer = sandbox.project.impact(since=since)
    return [it.id for it in (*answer.changed, *answer.deleted)] + list(answer.unmapped)


def test_the_lines_of_an_edit_inside_a_submodule(outer):
    outer.replace("sub/inner.py", "return 9", "return -9")
    assert changed(outer) == ["sub/inner.py::f9"]
    Sandbox(outer.root / "sub").commit()
    outer.commit()
    assert (changed(outer), changed(outer, "HEAD~")) == ([], ["sub/inner.py::f9"])


def test_ignore_dirty_hides_no_edit(outer):
    outer.git("config", "submodule.sub.ignore", "dirty")
    outer.replace("sub/inner.py", "return 9", "return -9")
    outer.write({"sub/data.txt": "2\n"})
    assert outer.git("status", "--porcelain") == ""
    assert changed(outer) == ["sub/inner.py::f9", "sub/data.txt"]


def test_a_submodule_that_is_not_checked_out_has_not_changed(outer, tmp_path):
    assert changed(clone(outer, tmp_path / "clone")) == []


def test_no_diff_setting_moves_the_lines(repository, monkeypatch):
    monkeypatch.setenv("GIT_DIFF_OPTS", "--unified=7")
    repository.git("config", "diff.interHunkContext", "50")
    repository.replace("lib/core.py", "return 9", "return -9")
    repository.replace("lib/core.py", "return 4", "return -4")
    assert changed(repository) == ["lib/core.py::f4", "lib/core.py::f9"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_no_flag_in_the_index_hides_an_edit(repository, flag):
    repository.git("update-index", flag, "lib/core.py", "notes.txt")
    assert changed(repository) == []
    repository.replace("lib/core.py", "return 9", "return -9")
    repository.write({"notes.txt": "more\n"})
    assert changed(repository) == ["lib/core.py::f9", "notes.txt"]


def test_new_times_and_line_ends_are_no_edit(repository, tmp_path):
    windows = clone(repository, tmp_path / "windows", "-c", "core.autocrlf=true")
    os.utime(windows.root / "notes.txt", (1, 1))
    assert changed(windows) == []


def test_a_worktrees_hook_misleads_no_call_for_another_folder(outer, tmp_path, monkeypatch):
    head = outer.git("rev-parse", "HEAD")
    outer.git("worktree", "add", "-q", tmp_path / "other", "HEAD~")
    outer.replace("sub/inner.py", "return 9", "return -9")
    monkeypatch.setenv("GIT_DIR", str(outer.root / ".git/worktrees/other"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(outer.root / ".git/worktrees/other/index"))
    assert outer.project.status().head == (head, "main")
    assert changed(outer) == ["sub/inner.py::f9"]
    assert changed(Sandbox(tmp_path / "other" / "lib")) == []


def test_a_repository_that_the_user_names_for_this_work_tree(repository, tmp_path, monkeypatch):
    shutil.move(repository.root / ".git", tmp_path / "apart")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "apart"))
    monkeypatch.setenv("GIT_WORK_TREE", str(repository.root))
    repository.replace("lib/core.py", "return 9", "return -9")
    assert changed(repository) == ["lib/core.py::f9"]


def test_a_sparse_checkout_keeps_the_committed_slices(repository):
    repository.write({".gitignore": ".doit.db\n"}).build()
    repository.commit()
    repository.git("sparse-checkout", "set", "app", ".ste")
    report = repository.build()
    assert "sparse checkout lacks 1 of the sources" in report.problems[0].message
    assert repository.git("status", "--porcelain") == ""
    assert repository.project.status().reason == "sparse_checkout"
    assert changed(repository) == []
    repository.write({"app/new.py": "def fresh(): ...\n"})
    assert repository.project.search("fresh").results[0].id == "app/new.py::fresh"
    repository.git("sparse-checkout", "disable")
    assert not repository.build().problems
    repository.assert_equals_first_build()


def test_a_sparse_checkout_writes_slices_that_are_not_committed(repository):
    repository.git("sparse-checkout", "set", "app")
    assert not repository.build().problems
    repository.assert_equals_first_build()


def test_a_blobless_clone_fetches_only_sources_and_those_at_once(repository, tmp_path):
    repository.git("config", "uploadpack.allowFilter", "true")
    repository.write({"notes.txt": "new\n", "app/main.py": "", "lib/core.py": ""}).commit()
    partial = clone(repository, tmp_path / "partial", "--filter=blob:none")
    packs = partial.root / ".git/objects/pack"
    before = len(list(packs.glob("*.pack")))
    assert "f11" in partial.recon("diff", "HEAD~", "--json").stdout
    listed = partial.git("rev-list", "--objects", "--missing=print", "HEAD").split()
    assert [it for it in listed if it[0] == "?"] == [
        "?" + repository.git("rev-parse", "HEAD~:notes.txt")
    ]
    assert len(list(packs.glob("*.pack"))) == before + 1


def test_a_link_that_is_checked_out_as_a_file_is_no_source(repository, tmp_path):
    def commit_link(name):
        blob = repository.write({"target": "lib/core.py"}).git("hash-object", "-w", "target")
        repository.git("update-index", "--add", "--cacheinfo", f"120000,{blob},{name}")
        repository.git("commit", "-qm", "link")

    commit_link("alias.py")
    plain = clone(repository, tmp_path / "plain", "-c", "core.symlinks=false")
    assert (plain.root / "alias.py").read_text() == "lib/core.py"
    assert plain.build().added == ("app/main.py", "lib/core.py")
    commit_link("later.py")
    plain.git("pull", "-q")
    assert plain.build().mode == "none"


def test_a_refusal_names_its_cause_and_fix_and_stops_no_build(repository, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_SYSTEM", os.devnull)
    assert repository.build().parsed == 2
    assert repository.project.status().current
    with pytest.raises(UsageError, match=r"another user owns it.*--add safe\.directory .*project"):
        repository.project.diff("HEAD")


@pytest.mark.parametrize("question", [["search", "run"], ["overview"], ["diff", "HEAD"]])
def test_a_question_leaves_a_clean_checkout_clean(repository, tmp_path, question):
    repository.git("worktree", "add", "-q", tmp_path / "task")
    task = Sandbox(tmp_path / "task")
    task.recon(*question)
    assert task.git("status", "--porcelain") == ""
    repository.git("worktree", "remove", task.root)


def test_a_build_takes_over_what_a_question_parsed(repository):
    repository.project.search("run")
    assert repository.build().parsed == 0
    assert (repository.root / ".doit.db").exists()
    assert repository.build().mode == "none"
    repository.assert_equals_first_build()
    repository.project.clean()
    assert repository.git("status", "--porcelain", "--ignored") == ""


def test_a_build_says_that_it_reused_a_restored_cache(repository, tmp_path):
    repository.build()
    ci = clone(repository, tmp_path / "ci")
    shutil.copy(repository.root / ".doit.db", ci.root)
    printed = ci.recon("build").stdout
    assert "is reused" in printed
    assert "0 parsed" in printed


@pytest.mark.parametrize(("ignored", "times"), [("", 1), ("*.db\n", 0)])
def test_a_build_says_once_that_the_record_would_be_committed(repository, ignored, times):
    repository.write({".gitignore": ignored})
    printed = repository.recon("build").stdout + repository.recon("build", "--full").stdout
    assert printed.count("git would commit .doit.db") == times


@pytest.mark.parametrize("variable", ["PRE_COMMIT_TO_REF", "PRE_COMMIT_LOCAL_BRANCH"])
def test_the_hook_checks_the_pushed_commit_and_not_the_work_tree(repository, monkeypatch, variable):
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    (entry,) = [it["entry"].split()[1:] for it in hooks if it["id"] == "recon-check"]
    repository.write({"recon.toml": 'exclude = ["app/"]\n'}).build()
    sound = repository.commit()
    repository.write({"recon.toml": ""})
    stale = repository.commit()
    repository.build()
    monkeypatch.chdir(repository.root)
    assert main(entry) == 0  # run by hand, it checks the work tree
    for commit, code in ((sound, 0), (stale, 1)):
        monkeypatch.setenv(variable, commit)
        assert main(entry) == code
