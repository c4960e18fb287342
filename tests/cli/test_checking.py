import hashlib
import json
import os

import pytest

from recon_tasks.errors import NotBuilt

FILES = {
    "app/models.py": "class User:\n    def save(self): ...\n",
    "app/api.py": "from app.models import User\n\ndef create():\n    User().save()\n",
    "app/other.py": "def alone(): ...\n",
}


def everything(root):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in root.rglob("*")
    }


@pytest.fixture
def built(sandbox):
    sandbox.write(FILES).build()
    return sandbox


def test_status_before_any_build_writes_nothing(sandbox):
    before = everything(sandbox.write(FILES).root)
    assert "no_state" in sandbox.recon("status", code=1).stdout
    assert everything(sandbox.root) == before


def test_status_lists_changes_against_the_last_build(sandbox):
    first = sandbox.write(FILES).commit()
    sandbox.build()
    assert f"{first[:12]} on main, which is HEAD" in sandbox.recon("status").stdout

    sandbox.git("checkout", "-q", "-b", "topic")
    sandbox.move("app/other.py", "app/moved.py")
    sandbox.write({"app/api.py": "x = 1\n"}).delete("app/models.py")
    second = sandbox.commit()
    sandbox.write({"scratch.py": "y = 2\n", "main.zig": "const a = 1;\n"})
    before = everything(sandbox.root)
    status = json.loads(sandbox.recon("status", "--json", code=1).stdout)
    assert status["reason"] == "sources_changed"
    assert (status["added"], status["modified"]) == (["scratch.py"], ["app/api.py"])
    assert status["deleted"] == ["app/models.py"]
    assert status["renamed"] == [["app/other.py", "app/moved.py"]]
    assert (status["last_build"]["commit"], status["last_build"]["branch"]) == (first, "main")
    assert status["head"] == {"commit": second, "branch": "topic"}
    assert (status["untracked"], status["unread"]) == (["scratch.py"], {"Zig": 1})
    assert "1 file in other languages: 1 Zig" in sandbox.recon("status", code=1).stdout
    assert everything(sandbox.root) == before


def test_status_is_stale_until_slices_are_written(built):
    built.write({"app/other.py": "def renamed(): ...\n"}).project.export()
    status = built.project.status()
    assert (status.current, status.modified) == (False, ("app/other.py",))
    built.build()
    assert built.project.status().current


def test_a_touched_file_is_no_change(built):
    os.utime(built.root / "app/api.py", (1, 1))
    assert built.project.status().current


def test_status_lists_problems(built):
    built.write({"app/other.py": "x = 1\ndef broken(:\n"}).build()
    assert "app/other.py:2:" in built.recon("status").stdout


def test_explain_names_the_changed_answer_and_outlives_an_idle_build(built):
    built.replace("app/models.py", "class User", "class Person")
    built.build()
    built.build()
    lines = built.recon("explain").stdout.splitlines()
    assert "app/models.py parsed: modified" in lines
    assert "app/api.py relinked: `app.models.User` changed" in lines


@pytest.mark.parametrize(
    ("folder", "path"), [(".", "app/other.py"), ("app", "other.py"), ("..", "./app/other.py")]
)
def test_explain_one_source_with_its_slices(built, monkeypatch, folder, path):
    monkeypatch.chdir(built.root / folder)
    assert [step[:2] for step in built.project.explain(path).steps] == [
        ("parsed", "app/other.py"),
        ("relinked", "app/other.py"),
        ("written", "graph/module/app/other.py.yaml"),
    ]


def test_explain_says_what_it_cut_and_what_it_did_not_redo(built):
    assert "name a PATH" in built.recon("explain", "--limit", "2").stdout.splitlines()[3]
    assert "redid nothing for app/oth" in built.recon("explain", "app/oth").stdout


def test_check_needs_no_cache_and_names_what_differs(built):
    built.delete(".ste/cache")
    built.delete(".doit.db")
    built.write({".ste/state/notes.md": "mine\n"})
    assert built.project.check().equal

    built.move("app/other.py", "app/moved.py")
    built.replace("app/api.py", "create", "make")
    before = everything(built.root)
    report = json.loads(built.recon("check", "--json", code=1).stdout)
    assert ".ste/state/graph/module/app/api.py.yaml" in report["modified"]
    assert report["missing"] == [".ste/state/graph/module/app/moved.py.yaml"]
    assert report["extra"] == [".ste/state/graph/module/app/other.py.yaml"]
    assert everything(built.root) == before


def test_manifest_holds_the_hash_taken_at_extraction(built):
    content = FILES["app/other.py"].encode()
    mtime = (built.root / "app/other.py").stat().st_mtime_ns / 1e6
    built.write({"app/other.py": "edited = True\n"})
    manifest = json.loads(built.recon("manifest").stdout)
    assert list(manifest) == ["version", "generatedAt", "files"]
    assert (manifest["version"], sorted(manifest["files"])) == (1, sorted(FILES))
    assert manifest["files"]["app/other.py"] == {
        "path": "app/other.py",
        "mtimeMs": mtime,
        "size": len(content),
        "hash": hashlib.sha256(content).hexdigest(),
    }


@pytest.mark.parametrize("method", ["explain", "manifest"])
def test_nothing_to_read_before_a_build(sandbox, method):
    with pytest.raises(NotBuilt, match="recon build"):
        getattr(sandbox.project, method)()
