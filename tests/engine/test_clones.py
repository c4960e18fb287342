"""A folder that holds clones is one project."""

import json

import pytest

from recon_tasks.errors import UsageError
from tests.sandbox import Sandbox

FILES = {
    "lib": {
        "pyproject.toml": '[project]\nname = "money"\n',
        "money/__init__.py": "def add(a, b):\n    return a + b\n",
        "package.json": '{"name": "@shop/money", "main": "index.js"}',
        "index.js": "export function format() {}\n",
        "shop.proto": "package shop;\nservice Mail { rpc Send(Id) returns (Id); }\n",
    },
    "users": {
        ".gitignore": "local.py\n",
        "local.py": "",
        "app.py": """
            import money, shop_pb2_grpc
            from flask import Flask
            app = Flask(__name__)
            @app.get("/users")
            def users(): return money.add(1, 2)
            class Mail(shop_pb2_grpc.MailServicer):
                def Send(self, request, context): ...
            """,
    },
    "web site": {
        "package.json": '{"dependencies": {"@shop/money": "^1.0.0"}}',
        "local.py": "import shop_pb2_grpc\ndef tell(to): shop_pb2_grpc.MailStub(to).Send(1)\n",
        "page.js": """
            import { format } from "@shop/money";
            export function load() { format(fetch("/users")); }
            """,
    },
}
ADD = "lib/money/__init__.py::add"


@pytest.fixture
def clones(sandbox):
    made = {name: Sandbox(sandbox.root / name).write(files) for name, files in FILES.items()}
    for clone in made.values():
        clone.commit()
    return made


def answer(sandbox, *command, code=0):
    return json.loads(sandbox.recon(*command, "--json", code=code).stdout)


def stamps(clones):
    paths = (path for clone in clones.values() for path in (clone.root, *clone.root.rglob("*")))
    return {path: path.stat().st_mtime_ns for path in paths}


def changed(diff):
    return json.dumps(diff._asdict(), default=str)


def test_edges_cross_clones_and_each_keeps_its_ignore_rules(sandbox, clones):
    sandbox.write({".gitignore": "app.py\n", "app.py": ""}).build()
    graph = sandbox.export()
    assert {(it["source"], it["target"]) for it in graph["edges"]} >= {
        ("users/app.py::users", ADD),
        ("web site/page.js::load", "lib/index.js::format"),
        ("web site/page.js::load", "users/app.py::GET /users"),
        ("web site/local.py::tell", "lib/shop.proto::RPC /shop.Mail/Send"),
        ("lib/shop.proto::RPC /shop.Mail/Send", "users/app.py::Mail.Send"),
    }
    assert not {"app.py", "users/local.py"} & {node["id"] for node in graph["nodes"]}
    sandbox.delete("app.py")
    assert sandbox.recon("diff").stdout.strip().endswith("no change in the graph")


def test_status_diff_and_impact_span_them_and_write_nothing_there(sandbox, clones):
    sandbox.build()
    clones["lib"].replace("money/__init__.py", "a + b", "a - b")
    clones["users"].write({"new.py": "def fresh(): ...\n"})
    before = stamps(clones)

    status = answer(sandbox, "status", code=None)
    assert (status["modified"], status["untracked"]) == (
        ["lib/money/__init__.py"],
        ["users/new.py"],
    )
    heads = {name: clone.git("rev-parse", "HEAD") for name, clone in clones.items()}
    assert {it["folder"]: it["commit"] for it in status["clones"]} == heads
    diff = sandbox.recon("diff").stdout
    assert f"lib@{heads['lib'][:12]},users@" in diff and "users/new.py" in diff
    assert "page.js" not in diff
    assert "web site/page.js" in sandbox.recon("impact", "--since", "HEAD").stdout
    assert stamps(clones) == before


def test_a_revision_holds_for_the_clones_that_have_it(sandbox, clones):
    clones["lib"].git("tag", "v1")
    clones["lib"].write({"extra.py": ""}).commit()
    clones["users"].write({"more.py": ""}).commit()

    def added(revision):
        text = changed(sandbox.project.diff(revision))
        return [name for name in ("lib/extra.py", "users/more.py", "page.js") if name in text]

    assert added("v1") == ["lib/extra.py"]
    assert added("HEAD~1") == ["lib/extra.py", "users/more.py"]
    assert added("users@HEAD~1,web site@main") == ["users/more.py"]
    with pytest.raises(UsageError, match="none of the repositories"):
        added("v2")
    with pytest.raises(UsageError, match="unknown revision v1"):
        added("users@v1")


def test_the_open_engine_sees_edits_branches_and_new_clones(sandbox, clones):
    sandbox.write({".gitignore": "hidden.py\n"}).build()
    clones["lib"].git("switch", "-qc", "topic")
    clones["lib"].write({"money/__init__.py": "def plus(): ...\n"}).commit()
    assert sandbox.build().modified == ("lib/money/__init__.py",)
    clones["lib"].git("switch", "-q", "main")
    assert sandbox.build().modified == ("lib/money/__init__.py",)
    later = Sandbox(sandbox.root / "later").write({"hidden.py": ""})
    assert sandbox.build().added == ()
    later.commit()
    assert sandbox.build().added == ("later/hidden.py",)
    sandbox.assert_equals_first_build()


def test_a_repository_with_a_clone_inside_compares_both(sandbox, clones):
    sandbox.write({"tool.py": ""}).git("init", "-q", "-b", "main")
    sandbox.git("add", "tool.py")
    sandbox.git("commit", "-qm", "tool")
    sandbox.write({"tool.py": "def run(): ...\n"})
    text = changed(sandbox.project.diff())
    assert "tool.py::run" in text and "users/app.py" not in text
