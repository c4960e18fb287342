"""Which files are sources."""

import os

import pytest

from tests import forked
from tests.samples import APP, assert_current
from tests.sandbox import Sandbox

posix = pytest.mark.skipif(os.name == "nt", reason="needs links, or names that Windows refuses")


def sources(sandbox):
    sandbox.build()
    return sorted(sandbox.project.manifest().files)


def empty(*paths):
    return dict.fromkeys(paths, "")


def test_ignore_files_count_without_git(sandbox):
    sandbox.write(empty("a.py", "out/b.py", "lib/c.py", "lib/c_gen.py", "lib/keep_gen.py"))
    sandbox.write({".gitignore": "out/\n*_gen.py\n", "lib/.gitignore": "!keep_gen.py\n"})
    assert sources(sandbox) == ["a.py", "lib/c.py", "lib/keep_gen.py"]
    sandbox.write({".gitignore": "a.py\n"})
    report = sandbox.build()
    assert (report.renamed, report.added) == ((("a.py", "lib/c_gen.py"),), ("out/b.py",))
    assert_current(sandbox)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ('include = ["src/"]', ["src/a.py", "src/gen/b.py"]),
        ('include = ["./src"]\nexclude = ["gen"]', ["src/a.py"]),
        ('include = ["src/**/*.py", "!b.py", "c.py"]', ["c.py", "src/a.py"]),
        ('exclude = ["*.py", "!a.py"]', ["src/a.py"]),
    ],
)
def test_include_and_exclude(sandbox, settings, expected):
    sandbox.write(empty("src/a.py", "src/gen/b.py", "c.py") | {"recon.toml": settings})
    assert sources(sandbox) == expected


def test_environments_are_skipped_by_their_content_and_not_their_name(sandbox):
    kept = ["build/__init__.py", "env/a.py", "vendor/a.py", "venv/__init__.py"]
    skipped = ["py311/lib/a.py", "conda/lib/a.py", "web/node_modules/a.py", ".git/hooks/a.py"]
    sandbox.write(empty(*kept, *skipped, "py311/pyvenv.cfg", "conda/conda-meta/history"))
    assert sources(sandbox) == kept


def test_ignore_rules_from_outside_the_project_do_not_count(tmp_path):
    outer = Sandbox(tmp_path).write({".gitignore": "inner/\n*.py\n", "global": "*.py\n"})
    outer.commit()
    inner = Sandbox(tmp_path / "inner").write(empty("a.py"))
    assert sources(inner) == ["a.py"]
    inner.commit()
    inner.git("config", "core.excludesFile", tmp_path / "global")
    inner.write({".git/info/exclude": "*.py\n", "scratch.py": ""})
    assert sources(inner) == ["a.py", "scratch.py"]
    assert inner.project.status().untracked == ("scratch.py",)


def test_a_submodule_is_indexed_and_a_nested_worktree_has_its_own_graph(sandbox, tmp_path):
    library = Sandbox(tmp_path / "library").write(empty("lib.py"))
    library.commit()
    sandbox.write(empty("a.py")).commit()
    sandbox.git("worktree", "add", "-q", "trees/fix")
    add = "-c", "protocol.file.allow=always", "submodule", "-q", "add"
    sandbox.git(*add, library.root, "worktrees/library")
    assert sources(sandbox) == ["a.py", "worktrees/library/lib.py"]
    worktree = Sandbox(sandbox.root / "trees/fix").write(empty("b.py"))
    forked.recon(worktree, "build")
    assert list(worktree.project.manifest().files) == ["a.py", "b.py"]
    assert sandbox.build().mode == "none"


@posix
def test_links_and_special_files_are_not_followed(sandbox, tmp_path):
    Sandbox(tmp_path / "outside").write(empty("secret.py"))
    sandbox.write(empty("pkg/a.py", "folder.py/b.py"))
    links = {"twin.py": "pkg/a.py", "pkg/loop": "..", "out": "../outside", "broken.py": "nothing"}
    for name, target in links.items():
        (sandbox.root / name).symlink_to(target)
    for name in ("x.py", "pkg/.gitignore", "recon.toml", "dodo.py"):
        os.mkfifo(sandbox.root / name)
    assert sources(sandbox) == ["folder.py/b.py", "pkg/a.py"]
    assert_current(sandbox)
    sandbox.delete("pkg/a.py")
    (sandbox.root / "pkg/a.py").symlink_to("../folder.py/b.py")
    assert sandbox.build().deleted == ("pkg/a.py",)
    assert_current(sandbox)


@posix
def test_odd_names_are_indexed_or_named_as_problems(sandbox):
    names = ["模块.py", "é/ü.py", "a b.py", "a=b.py", "*.py", "[x].py", "%3D.py", "=.py", "a\nb.py"]
    names += ["A.py", "a.py", "con.py", "-x.py", ".py", "a\\b.py", "{x}.py", "x" * 252 + ".py"]
    sandbox.write(dict.fromkeys([*names, os.fsdecode(b"caf\xe9.py"), "a::b.py"], "def f(): ...\n"))
    problems = sandbox.build().problems
    assert [problem.file for problem in problems] == ["a::b.py", "caf\\xe9.py"]
    ids = {node["id"] for node in sandbox.export()["nodes"]}
    assert ids >= {f"{name}::f" for name in names}
    slices = {name.lower() for name in sandbox.state() if name.startswith("graph/module/")}
    assert len(slices) == len(names)
    assert_current(sandbox)
    sandbox.write({"dodo.py": "from recon_tasks.dodo import *\n"})
    forked.doit(sandbox, "-a", "extract:a%3Db.py", "extract:%2A.py", "recon")
    assert_current(sandbox)


@posix
@pytest.mark.parametrize("name", ["a b#c?d%41", "プロジェクト", os.fsdecode(b"caf\xe9")])
def test_the_root_may_have_any_name(tmp_path, name):
    sandbox = Sandbox(tmp_path / name).write(APP)
    sandbox.build()
    assert_current(sandbox)
    assert os.listdir(tmp_path) == [name]
