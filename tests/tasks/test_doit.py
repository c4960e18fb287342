"""The real `doit` command on recon's tasks."""

import os
import re
import time

import pytest

from recon_tasks.stages import extract, references
from recon_tasks.tasks.graph import STAGES
from tests.forked import doit, recon
from tests.samples import APP, assert_current, edit, files_in
from tests.sandbox import Sandbox

DODO = {"dodo.py": "from recon_tasks.dodo import *\n"}
OWN_DODO = """
    from recon_tasks.dodo import task_recon

    DOIT_CONFIG = {"backend": "%s", "default_tasks": ["copy", "recon"]}

    def task_copy():
        return {"actions": ["cp tool.py copy.txt"], "file_dep": ["tool.py"]}
"""


@pytest.fixture
def built(sandbox):
    sandbox.write(APP | DODO).build()
    return sandbox


def ran(output):
    return re.search(r"ran +(.*)", output)[1].split(", ")


def test_a_first_run_says_a_few_lines_and_a_second_runs_no_task(sandbox):
    output = sandbox.write(APP | DODO).doit("recon").stdout
    assert ran(output) == ["extract x5", *(stage.name for stage in STAGES)]
    assert len(output.splitlines()) <= 6
    assert [name for name in os.listdir(sandbox.root) if "doit" in name] == [".doit.db"]
    assert doit(sandbox).out == "recon: up to date, no task ran\n"
    assert_current(sandbox)


def test_by_doits_own_account_a_comment_runs_one_task(built):
    def executed():
        return re.findall(r"^\. +(.*)", doit(built, "--reporter", "console", "recon").out, re.M)

    assert executed() == []
    built.write({"tool.py": APP["tool.py"] + "# a comment\n"})
    assert executed() == ["extract:tool.py"]
    assert_current(built)


def test_root_names_another_folder(sandbox, tmp_path):
    other = Sandbox(tmp_path / "other").write(APP)
    doit(sandbox.write(DODO), "recon", "root=../other")
    assert_current(other)
    assert "no task ran" in doit(sandbox, "recon", "root=../other").out
    doit(sandbox, "clean", "root=../other")
    assert files_in(other.root).keys() == APP.keys()
    assert "nowhere does not exist" in doit(sandbox, "recon", "root=nowhere", code=2).err
    assert list(files_in(sandbox.root)) == ["dodo.py"]


def test_list_and_info_show_every_file_and_write_nothing(built):
    built.write({"tool.py": "x = 1\n"})
    before = files_in(built.root)
    listed = doit(built, "list", "--all", "--status").out
    states = {name: state for state, name in re.findall(r"^(\w) extract:(\S+)", listed, re.M)}
    assert states == dict.fromkeys(APP | DODO, "U") | {"tool.py": "R"}
    assert "extract:" not in doit(built, "list").out
    assert len(set(re.findall(r"artifacts/\S+", doit(built, "info", "merge").out))) == 5
    assert "tool.py" in doit(built, "info", "extract:tool.py", code=1).out
    assert "would remove" in doit(built, "clean", "--dry-run").out
    assert files_in(built.root) == before


def test_clean_removes_orphans_too(built):
    built.delete("tool.py")
    doit(built, "clean")
    assert sorted(os.listdir(built.root)) == ["app", "dodo.py"]


@pytest.mark.parametrize(
    ("arguments", "first"),
    [
        ([], "extract x5"),
        (["--all"], "extract x5"),
        (["extract:tool.py"], "extract"),
        (["references"], "references"),
    ],
)
def test_forgotten_tasks_run_again(built, arguments, first):
    doit(built, "forget", *arguments)
    assert ran(doit(built).out)[0] == first
    assert_current(built)


@pytest.mark.parametrize(
    "command",
    [
        "reset-dep",
        "forget --all",
        "extract",
        "extract:app/models.py",
        "extract:app/*",
        "*",
        "merge",
        "references",
        "slices",
        "-s recon",
        "-s merge",
        "-s references",
        "-s slices",
        "-s index",
        "-a -s slices",
    ],
)
def test_no_partial_command_misleads_the_next_build(built, command):
    edit(built)
    assert doit(built, *command.split(), code=None).code in (0, 3)
    doit(built)
    assert_current(built)


def test_one_task_alone_does_only_its_work_and_says_what_is_left(built):
    edit(built)
    before = built.state()
    output = doit(built, "extract:app/m*").out
    assert ran(output) == ["extract"]
    assert "not yet current" in output
    assert built.state() == before
    assert built.build().modified == ("app/models.py",)


@pytest.mark.parametrize("task", ["merge", "references", "slices", "index"])
def test_a_stage_without_its_inputs_is_refused(built, task):
    before = built.state()
    built.delete(".ste/cache")
    built.delete(".doit.db")
    assert "without -s" in doit(built, "-s", task, code=3).err
    assert built.state() == before


def test_a_mistyped_task_is_an_error(built):
    assert "extract:typo.py" in doit(built, "extract:typo.py", code=3).err


def test_ignore_holds_for_doit_until_it_is_forgotten(built):
    doit(built, "ignore", "slices")
    edit(built)
    output = doit(built).out
    assert re.findall(r"!! (\w+)", output) == ["slices"]
    assert not built.project.status().current
    doit(built, "forget", "slices")
    doit(built)
    assert_current(built)


@pytest.mark.parametrize("options", [[], ["-n", "2"], ["-n", "2", "-P", "thread"]])
def test_always_parses_every_file_again(built, options, monkeypatch):
    monkeypatch.setenv("RECON_START_METHOD", "fork")
    output = doit(built, "-a", *options, "recon").out
    assert "(requested)" in output
    assert "5 parsed" in output
    assert_current(built)


@pytest.mark.parametrize("options", [[], ["--continue"]])
def test_a_failing_stage_is_one_message_and_runs_again(built, options):
    def fail(*_):
        raise OSError(5, "Input/output error")

    edit(built)
    done = doit(built, *options, code=3, prepare=lambda: setattr(references, "link_owed", fail))
    (line,) = (done.out + done.err).splitlines()
    assert "Input/output error" in line
    assert ran(doit(built).out)[0] == "references"
    assert_current(built)


@pytest.mark.parametrize("backend", ["dbm", "json", "sqlite3"])
def test_a_dodo_with_its_own_tasks_keeps_its_record(sandbox, backend):
    sandbox.write(APP | {"dodo.py": OWN_DODO % backend})
    assert "5 parsed" in doit(sandbox, "recon").out
    assert ".  copy" in doit(sandbox, "copy").out
    assert_current(sandbox)
    assert "5 parsed" in doit(sandbox, "-a", "-n", "2", "recon").out
    doit(sandbox, "clean", "recon")
    assert not (sandbox.root / ".ste").exists()
    recon(sandbox, "build", "--full")
    recon(sandbox, "clean")
    assert "-- copy" in doit(sandbox, "copy").out


def test_the_record_makes_way_when_a_project_gains_tasks_of_its_own(sandbox):
    sandbox.write(APP).build()
    assert sandbox.write({"dodo.py": OWN_DODO % "json"}).build().parsed == 1
    assert "no task ran" in doit(sandbox).out


def test_tasks_beside_the_star_import_are_checked_as_doit_would(sandbox):
    tasks = """
def task_grow():
    return {"actions": ["echo >> tool.py"]}
def task_use():
    return {"actions": ["true"], "file_dep": ["tool.py"]}
"""
    sandbox.write(APP | {"dodo.py": DODO["dodo.py"] + tasks}).build()
    assert [doit(sandbox, "use").out for _ in range(2)] == [".  use\n", ""]
    assert doit(sandbox, "grow", "use").out == ".  grow\n.  use\n"
    sandbox.delete("tool.py")
    assert "tool.py' does not exist" in doit(sandbox, "use", code=2).out


@pytest.mark.parametrize("config", ["= {}", "['check_file_uptodate'] = 'md5'"])
def test_other_settings_under_the_star_import_are_refused(sandbox, config):
    sandbox.write({"dodo.py": f"{DODO['dodo.py']}DOIT_CONFIG {config}\n"})
    assert "import task_recon" in doit(sandbox, "recon", code=2).err
    assert not (sandbox.root / ".ste").exists()


def test_the_recon_command_runs_none_of_the_projects_doit_settings(sandbox):
    plugin = '[tool.doit.plugins.reporter]\nx = "dodo:X"\n'
    sandbox.write({"dodo.py": "raise SystemExit(9)\n", "pyproject.toml": plugin})
    assert "2 parsed" in recon(sandbox, "build").out


def test_progress_shows_on_a_terminal_and_is_wiped(sandbox):
    def slow_parser():
        parse = extract.make_artifact
        extract.make_artifact = lambda *given: time.sleep(0.06) or parse(*given)

    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    doit(sandbox.write(APP | DODO), prepare=slow_parser, terminal=terminal)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"\rextract \d/5 ", shown)
    assert re.search(r"\r +\r\Z", shown)
    assert doit(sandbox, "-a", prepare=slow_parser).err == ""
