"""`recon init` and `recon clean`."""

import os

import pytest

from tests.samples import APP, edit, files_in


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, b".doit.db\n__pycache__/\n"),
        (b"*.pyc", b"*.pyc\n.doit.db\n"),
        (b"*.pyc\r\n", b"*.pyc\r\n.doit.db\r\n"),
        (b".doit*\n", b".doit*\n__pycache__/\n"),
        (b".doit*\n__pycache__\n", b".doit*\n__pycache__\n"),
    ],
)
def test_init_adds_the_ignore_lines_once(sandbox, before, after):
    sandbox.write({".gitignore": before} if before else {})
    assert "dodo.py" in sandbox.project.init().written
    assert sandbox.project.init().written == ()
    assert (sandbox.root / ".gitignore").read_bytes() == after


def test_init_leaves_a_dodo_and_says_what_to_add(sandbox):
    report = sandbox.write({"dodo.py": "def task_a(): ...\n"}).project.init()
    assert "import task_recon" in report.messages[0]
    assert (sandbox.root / "dodo.py").read_text() == "def task_a(): ...\n"


def test_after_init_and_a_build_git_sees_only_what_belongs_in_a_commit(sandbox):
    sandbox.write(APP | {".gitignore": "data/\n*.yaml\n"}).project.init()
    sandbox.commit()
    sandbox.doit("recon", env={"PYTHONDONTWRITEBYTECODE": ""})
    listed = sandbox.git("ls-files", "--others", "--exclude-standard").splitlines()
    state = [f".ste/state/{path}" for path in sandbox.state()]
    assert sorted(listed) == sorted([".ste/.gitattributes", ".ste/.gitignore", *state])


@pytest.mark.parametrize("lost", [None, ".ste/cache", ".doit.db"])
def test_clean_removes_everything_generated_and_a_dry_run_says_what(sandbox, lost):
    sandbox.write(APP).build()
    edit(sandbox)
    if lost:
        sandbox.delete(lost)
    before = files_in(sandbox.root)
    foretold = sandbox.project.clean(dry_run=True)
    assert files_in(sandbox.root) == before
    assert sandbox.project.clean() == foretold
    assert os.listdir(sandbox.root) == ["app"]
    assert sandbox.project.clean().removed == ()
