"""The public API: its names, and that each command prints what its method returns."""

import gc
import json
import re
import subprocess
import sys

import pytest

import recon_tasks
from recon_tasks import Project
from recon_tasks.cli import COMMANDS, main
from recon_tasks.query.export import plain
from tests.sandbox import REPOSITORY, Sandbox

PAGE = (REPOSITORY / "docs" / "api.md").read_text(encoding="utf-8")
ARGUMENTS = {
    "search": ["order"],
    "show": ["Order"],
    "context": ["cancel an order"],
    "callers": ["charge"],
    "callees": ["place_order"],
    "deps": ["shop/models.py"],
    "dependents": ["shop/models.py"],
    "path": ["place_order", "charge"],
    "impact": ["charge"],
}
# `watch` and `mcp` keep running. `init` changes the project, and so has a test of its own.
REPEATABLE = [name for name in COMMANDS if name not in ("watch", "mcp", "init")]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("api")).copy_fixture("fastapi_shop")
    rule = '[[rules]]\nname = "no tests"\nfrom = ["shop/"]\nforbid = ["tests/"]\n'
    sandbox.write({"recon.toml": rule}).commit()
    sandbox.write({"shop/refunds.py": "def refund(): ...\n"}).build()
    return sandbox


def test_every_public_name_imports_but_only_when_it_is_used():
    assert [getattr(recon_tasks, it).__name__ for it in recon_tasks.__all__] == recon_tasks.__all__
    script = "import sys, recon_tasks; print([it for it in sys.modules if 'recon_tasks.' in it])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("command", REPEATABLE)
def test_json_is_what_the_method_returns(shop, capsys, command):
    arguments, dry = ARGUMENTS.get(command, []), command == "clean"
    answer = getattr(shop.project, command)(*arguments, **({"dry_run": True} if dry else {}))
    assert main([command, *arguments, *["--dry-run"] * dry, "--json", f"--root={shop.root}"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert isinstance(printed, dict)
    assert printed == plain(answer)
    name = type(answer).__name__
    assert getattr(recon_tasks, name) is type(answer)
    assert re.search(rf"`{command}\(.*\| `{name}` \|", PAGE)


def test_init_prints_what_its_method_returns(sandbox, tmp_path_factory, capsys):
    assert main(["init", "--json", f"--root={sandbox.root}"]) == 0
    assert json.loads(capsys.readouterr().out) == plain(
        Project(tmp_path_factory.mktemp("b")).init()
    )


def test_the_example_in_the_docs_runs(shop, monkeypatch, capsys):
    code, output = re.findall(r"```(?:python|text)\n(.*?)```", PAGE, re.DOTALL)
    monkeypatch.chdir(shop.root)
    exec(code, {})
    assert capsys.readouterr().out == output


def test_a_question_leaves_the_interpreter_as_it_was(shop):
    before = gc.isenabled(), sys.getrecursionlimit()
    project = Project(shop.root)
    assert project.show("charge").node.name == "charge"
    with pytest.raises(recon_tasks.ReconError):
        project.show("no_such_name")
    assert (gc.isenabled(), sys.getrecursionlimit()) == before
