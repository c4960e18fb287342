"""A bad file is listed, what can be read of it is kept, and the build goes on."""

import json

import pytest

from recon_tasks.cli import main
from recon_tasks.toolchain import toolchain
from tests.forked import obey_permissions, recon
from tests.samples import assert_current

GOOD = "def kept(): ...\n"


def ids(sandbox):
    return {node["id"] for node in sandbox.export()["nodes"]}


@pytest.mark.parametrize(
    ("content", "line", "words", "kept"),
    [
        (f"{GOOD}def broken(:\n", 2, "syntax", "bad.py::kept"),
        (f"{GOOD}\n\0\1\2".encode(), 3, "binary", "bad.py::kept"),
        (GOOD + "#" * 5_000_000, 1, "max_file_size", "bad.py"),
    ],
    ids=["broken", "binary", "oversized"],
)
def test_a_problem_is_listed_for_as_long_as_it_lasts(sandbox, content, line, words, kept):
    sandbox.write({"bad.py": content, "good.py": GOOD})
    for _ in range(2):
        (problem,) = sandbox.build().problems
        assert (problem.file, problem.line) == ("bad.py", line)
        assert words in problem.message
    assert ids(sandbox) >= {kept, "good.py::kept"}
    assert_current(sandbox)
    assert sandbox.write({"bad.py": GOOD}).build().problems == ()


@pytest.mark.parametrize("locked", ["pkg/a.py", "pkg"])
def test_what_can_not_be_read_is_a_problem_until_it_can(sandbox, locked):
    sandbox.write({"pkg/a.py": GOOD, "good.py": GOOD}).build()
    (sandbox.root / locked).chmod(0)
    for mode in ("incremental", "none"):
        report = json.loads(recon(sandbox, "build", "--json", prepare=obey_permissions).out)
        (problem,) = report["problems"]
        assert (report["mode"], problem["file"].rstrip("/")) == (mode, locked)
        assert "Permission denied" in problem["message"]
    (sandbox.root / locked).chmod(0o755)
    assert sandbox.build().problems == ()
    assert_current(sandbox)


NESTS = {
    "brackets.py": "x = " + "[" * 30_000 + "]" * 30_000,
    "calls.py": "x = " + "f(" * 30_000 + ")" * 30_000,
    "unclosed.py": "x = " + "(" * 30_000,
    "lambdas.py": "x = " + "lambda: " * 10_000 + "1",
    "brackets.ts": "x = " + "[" * 30_000 + "]" * 30_000,
    "blocks.py": "".join(f"{' ' * depth}def f():\n" for depth in range(600)) + " " * 600 + "pass",
}


@pytest.mark.parametrize("name", NESTS)
def test_nesting_past_the_limit_is_that_files_problem(sandbox, name):
    problems = sandbox.write({name: NESTS[name], "good.py": GOOD}).build().problems
    assert {problem.file for problem in problems} == {name}
    assert ids(sandbox) >= {name, "good.py::kept"}


@pytest.mark.parametrize("method", ["extract", "link"])
def test_a_language_that_fails_costs_only_that_file(sandbox, monkeypatch, method):
    python = toolchain().languages["python"]
    original = getattr(python, method)

    def fail(first, *rest):
        return 1 / 0 if "bad" in str(first) else original(first, *rest)

    monkeypatch.setattr(python, method, fail)
    (problem,) = sandbox.write({"bad.py": "bad = 1\n", "good.py": GOOD}).build().problems
    assert problem.file == "bad.py"
    assert "ZeroDivisionError" in problem.message
    assert "good.py::kept" in ids(sandbox)


def test_strict_turns_problems_into_exit_1_even_when_nothing_changed(sandbox, capsys):
    command = ["build", str(sandbox.write({"a.py": GOOD}).root)]
    assert main([*command, "--strict"]) == 0
    sandbox.write({"a\x1b[2J.py": "def ("})
    assert (main(command), main([*command, "--strict"])) == (0, 1)
    assert "a\\x1b[2J.py:1: " in capsys.readouterr().out
    assert main([*command, "-j", "0"]) == 2
