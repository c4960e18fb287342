"""Builds that are killed, interrupted, starved of space or overlapped, as real processes."""

import errno
import itertools
import json
import os
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection

import pytest

from recon_tasks import Project
from recon_tasks.stages import extract
from recon_tasks.store.disk.folder import TEMPORARY
from recon_tasks.store.updating.parts import Parts
from tests.forked import before_writes, doit, obey_permissions, recon, start_recon, until
from tests.samples import APP, assert_current, edit
from tests.sandbox import Sandbox

STRIDE = 1 if os.environ.get("RECON_LONG") else 7
WORKERS = {"RECON_START_METHOD": "fork"}


def killed(moment):
    return before_writes(lambda n, _: n == moment and os.killpg(0, signal.SIGKILL))


def interrupted(moment):
    return before_writes(lambda n, _: n == moment and os.killpg(0, signal.SIGINT))


def out_of_space(moment):
    def fault(number, path):
        if number >= moment:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    return before_writes(fault)


def cut_short(moment):
    """Writes fail partway, in SQLite too."""
    resource = pytest.importorskip("resource")
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300 + moment**2 * 400,) * 2)


def at(owner, name, action):
    """A `prepare` that runs `action` before each call of a function."""
    original = getattr(owner, name)
    return lambda: setattr(owner, name, lambda *given: [action(), original(*given)][1])


@pytest.fixture
def built(sandbox):
    sandbox.write(APP).build()
    return sandbox


@pytest.mark.parametrize(
    ("fault", "code", "start"),
    [(killed, -9, 0), (interrupted, 130, 1), (out_of_space, 3, 2), (cut_short, 3, 0)],
)
@pytest.mark.parametrize("then", ["first build", "update", "revert"])
def test_a_build_stopped_at_any_moment_is_finished_by_the_next(tmp_path, fault, code, start, then):
    old, new = Sandbox(tmp_path / "old").write(APP), Sandbox(tmp_path / "new").write(APP)
    edit(new)
    for it in (old, new):
        it.build()
    goal = old if then == "revert" else new
    expected, whole = (goal.state(), goal.export()), [*old.state().items(), *new.state().items()]
    start += 2 * (then == "revert")
    for moment in itertools.count(start % STRIDE, STRIDE):
        sandbox = Sandbox(tmp_path / str(moment)).write(APP)
        if then != "first build":
            shutil.copytree(old.root, sandbox.root, dirs_exist_ok=True)
        edit(sandbox)
        done = recon(sandbox, "build", prepare=fault(moment), code=None)
        if done.code == 0:
            break
        assert done.code == code, done
        for path, content in sandbox.state().items():
            assert (path, content) in whole or content is None or path == TEMPORARY
        if then == "revert":
            sandbox.write(APP).delete("app/jobs.py")
        assert sandbox.project.status().reason == sandbox.build().reason
        assert (sandbox.state(), sandbox.export()) == expected, moment
        assert sandbox.project.status().current
    assert moment >= 10


def test_the_old_graph_is_read_after_a_kill_inside_a_transaction(built):
    before = built.export()
    edit(built)
    kill = at(Parts, "finish", lambda: os.killpg(0, signal.SIGKILL))
    recon(built, "build", prepare=kill, code=-9)
    assert (built.root / ".ste/cache/store.db-journal").exists()
    assert built.export() == before
    assert built.project.status().mode == built.build().mode == "incremental"
    assert_current(built)


def test_ctrl_c_under_doit_keeps_what_was_parsed(sandbox):
    sandbox.write(APP | {"dodo.py": "from recon_tasks.dodo import *\n"})
    ctrl_c = at(Parts, "finish", lambda: os.killpg(0, signal.SIGINT))
    done = doit(sandbox, "-n", "2", prepare=ctrl_c, code=130, env=WORKERS)
    assert "interrupted" in done.err
    assert sandbox.build().parsed == 0
    assert_current(sandbox)


def die_while_parsing():
    at(extract, "make_artifact", lambda: os.kill(os.getpid(), signal.SIGKILL))()


def die_while_answering():
    def send_half(pipe, answer):
        os.write(pipe.fileno(), len(answer).to_bytes(4) + answer[:10])
        os.kill(os.getpid(), signal.SIGKILL)

    Connection.send_bytes = send_half


@pytest.mark.parametrize("death", [die_while_parsing, die_while_answering])
def test_a_killed_worker_is_an_error_and_no_hang(built, death):
    edit(built)
    done = recon(built, "build", "-j", "2", prepare=death, code=3, env=WORKERS)
    assert "worker process was killed" in done.err
    built.build()
    assert_current(built)


def test_workers_end_with_their_parent(sandbox):
    reading, writing = os.pipe()  # it ends when every process that inherited it has
    kill = at(Parts, "finish", lambda: os.kill(os.getpid(), signal.SIGKILL))
    recon(sandbox.write(APP), "build", "-j", "3", prepare=kill, code=-9, env=WORKERS)
    os.close(writing)
    with open(reading, "rb", buffering=0) as pipe:
        os.set_blocking(reading, False)
        until(lambda: pipe.read() == b"")


@pytest.fixture
def paused(built):
    """A build of an edit, stopped inside the transaction that replaces the graph."""

    pause = at(Parts, "finish", lambda: os.kill(os.getpid(), signal.SIGSTOP))
    edit(built)
    build = start_recon(built, "build", prepare=pause)
    os.waitpid(build.pid, os.WUNTRACED)
    try:
        yield build
    finally:
        with suppress(ChildProcessError):  # unless the test saw it end
            os.waitpid(build.pid, os.WNOHANG)
            os.kill(build.pid, signal.SIGKILL)


@pytest.mark.parametrize(("end", "code"), [("SIGCONT", 0), ("SIGKILL", -9)])
def test_a_second_build_waits_and_then_sees_the_second_change(built, paused, end, code):
    second = start_recon(built, "build")
    until(lambda: "waiting for another build" in second.output()[1])
    built.write({"late.py": ""})
    os.kill(paused.pid, getattr(signal, end))
    paused.wait(code)
    assert "late.py" in second.wait().out
    assert_current(built)


def test_a_reader_sees_the_old_graph_or_the_new(built, paused, tmp_path):
    old = Sandbox(tmp_path / "old").write(APP)
    old.build()
    reader = start_recon(built, "export", "--format", "json", "--no-refresh")
    until(lambda: any(reader.output()))
    os.kill(paused.pid, signal.SIGCONT)
    paused.wait()
    assert json.loads(reader.wait().out) in (old.export(), built.export())


def test_clean_and_a_build_that_wait_together_leave_a_sound_project(built, paused):
    waiting = [start_recon(built, command) for command in ("clean", "build")]
    until(lambda: all("waiting" in child.output()[1] for child in waiting))
    os.kill(paused.pid, signal.SIGCONT)
    for child in (paused, *waiting):
        child.wait()
    built.build()
    assert_current(built)


def test_threads_take_turns_too(sandbox):
    sandbox.write(APP)
    limit = sys.getrecursionlimit()
    with ThreadPoolExecutor(4) as pool:
        modes = list(pool.map(lambda _: Project(sandbox.root).build().mode, range(4)))
    assert sorted(modes) == ["full", "none", "none", "none"]
    assert sys.getrecursionlimit() == limit


@pytest.mark.parametrize("place", [".", ".ste/cache", ".ste/state/graph/module/app", ".doit.db"])
def test_a_read_only_folder_is_exit_3_and_is_named(built, place):
    edit(built)
    (built.root / place).chmod(0o555)
    done = recon(built, "build", prepare=obey_permissions, code=3)
    (built.root / place).chmod(0o755)
    assert str(built.root) in done.err
    assert "writable" in done.err
    built.build()
    assert_current(built)


def test_a_build_opens_no_network_connection(sandbox):
    def forbid():
        sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(9))

    recon(sandbox.write(APP), "build", prepare=forbid)


def test_clean_waits_for_a_first_build_and_removes_all_of_it(sandbox):
    pause = at(Parts, "finish", lambda: os.kill(os.getpid(), signal.SIGSTOP))
    build = start_recon(sandbox.write(APP), "build", prepare=pause)
    os.waitpid(build.pid, os.WUNTRACED)
    clean = start_recon(sandbox, "clean")
    until(lambda: "waiting" in clean.output()[1])
    os.kill(build.pid, signal.SIGCONT)
    build.wait()
    clean.wait()
    assert sorted(os.listdir(sandbox.root)) == ["app", "tool.py"]


@pytest.mark.parametrize("from_the_end", range(1, 6))
def test_a_build_that_starts_as_clean_ends_is_whole(built, tmp_path, from_the_end):
    shutil.copytree(built.root, tmp_path / "copy")
    count = before_writes(lambda number, _: print(number, file=sys.stderr))
    last = int(recon(Sandbox(tmp_path / "copy"), "clean", prepare=count).err.split()[-1])
    stop = before_writes(
        lambda number, _: number == last + 1 - from_the_end and os.kill(os.getpid(), signal.SIGSTOP)
    )
    clean = start_recon(built, "clean", prepare=stop)
    os.waitpid(clean.pid, os.WUNTRACED)
    # It either waits for the lock, or has made a folder that `clean` might still remove.
    made = before_writes(
        lambda _, path: (
            path.endswith(f"artifacts/{TEMPORARY}")
            and (os.kill(clean.pid, signal.SIGCONT), print("writing", file=sys.stderr))
        )
    )
    build = start_recon(built, "build", prepare=made)
    until(lambda: build.output()[1])
    os.kill(clean.pid, signal.SIGCONT)
    build.wait()
    clean.wait()
    assert_current(built)
