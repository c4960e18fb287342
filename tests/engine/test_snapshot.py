import pytest

from recon_tasks import UsageError
from recon_tasks.engine import snapshot
from recon_tasks.query.export import export, plain
from tests.sandbox import Sandbox

OLD = {
    ".gitignore": "/generated/\n",
    "lib.py": "def greet(): ...\n",
    "app.py": "from lib import greet\ngreet()\n",
    "pkg/gone.py": "x = 1\n",
    "generated/code.py": "y = 1\n",
    "tools/env/pyvenv.cfg": "",
    "tools/env/site.py": "z = 1\n",
}


def graph_at(sandbox, revision):
    with sandbox.project._engine.graph_at(revision) as graph:
        return plain(export(graph))


def test_a_revision_equals_its_first_build_and_is_parsed_once(sandbox, monkeypatch):
    sandbox.write(OLD).commit()
    sandbox.git("add", "-f", "generated")
    sandbox.commit()
    expected = plain(sandbox.project.export())
    sandbox.project.clean()
    sandbox.write({"lib.py": "def wave(): ...\n", "new.py": "", ".gitignore": ""}).delete("pkg")
    index = (sandbox.root / ".git/index").read_bytes()

    parsed, make = [], snapshot.make_artifact
    monkeypatch.delenv("RECON_START_METHOD", raising=False)
    monkeypatch.setattr(snapshot, "make_artifact", lambda *a: parsed.append(a[1]) or make(*a))
    for _ in range(2):
        assert graph_at(sandbox, "HEAD") == expected
        assert sorted(parsed) == [b"def greet(): ...\n", b"x = 1\n"]
    assert (sandbox.root / ".git/index").read_bytes() == index
    assert not (sandbox.root / ".ste/state").exists()
    sandbox.build()
    sandbox.assert_equals_first_build()


def test_a_root_below_the_repository_top(sandbox):
    sandbox.write({"service/a.py": "def old(): ...\n", "outside.py": ""}).commit()
    service = Sandbox(sandbox.root / "service").write({"a.py": "def new(): ...\n"})
    assert [node["id"] for node in graph_at(service, "HEAD")["nodes"]] == ["a.py", "a.py::old"]


def test_a_submodule_is_read_at_its_recorded_commit(sandbox):
    inner = Sandbox(sandbox.root / "vendor").write({"a.py": "def old(): ...\n"})
    inner.commit()
    sandbox.commit()
    inner.write({"a.py": "def new(): ...\n"}).commit()
    assert [node["name"] for node in graph_at(sandbox, "HEAD")["nodes"]][1:] == ["old"]


def test_three_dots_name_the_fork_point(sandbox):
    sandbox.write({"a.py": "def fork(): ...\n"}).commit()
    sandbox.git("branch", "topic")
    sandbox.write({"a.py": "def later(): ...\n"}).commit()
    sandbox.git("checkout", "-q", "topic")
    assert graph_at(sandbox, "main...")["nodes"][-1]["name"] == "fork"


@pytest.mark.parametrize("revision", ["nope", "--all", "HEAD:a.py", "nope...HEAD", "", "^HEAD"])
def test_an_unknown_revision_is_named(sandbox, revision):
    sandbox.write({"a.py": ""}).commit()
    with pytest.raises(UsageError) as raised:
        graph_at(sandbox, revision)
    assert f"unknown revision {revision};" in str(raised.value)


def test_a_revision_needs_a_repository(sandbox):
    with pytest.raises(UsageError, match="needs git"):
        graph_at(sandbox, "HEAD")
