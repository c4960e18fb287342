"""`recon watch` as a real process, and the same loop in process."""

import json
import os
import queue
import signal
import subprocess
import sys
import threading

import pytest

from recon_tasks import ReconError, UsageError
from recon_tasks.engine import watch
from recon_tasks.engine.engine import Engine

FILES = {
    ".gitignore": "build/\n.ste/\n.doit.db\n",
    "pkg/__init__.py": "",
    "pkg/lib.py": "def greet(): ...\n",
    "app.py": "from pkg.lib import greet\ngreet()\n",
}
PATIENCE = 120


class Watcher:
    def __init__(self, process):
        self.process, self.reports, self.messages = process, queue.Queue(), queue.Queue()
        for stream, lines in ((process.stdout, self.reports), (process.stderr, self.messages)):
            threading.Thread(target=self._read, args=(stream, lines), daemon=True).start()

    @staticmethod
    def _read(stream, lines):
        with stream:
            for line in stream:
                lines.put(line)

    def report(self):
        return json.loads(self.reports.get(timeout=PATIENCE))

    def wait_until(self, holds):
        """One change may come as several builds."""
        self.report()
        while not holds():
            self.report()


@pytest.fixture(params=["", "1"], ids=["events", "polling"])
def watcher(sandbox, request, monkeypatch):
    monkeypatch.setenv("WATCHFILES_FORCE_POLLING", request.param)
    sandbox.write(FILES).commit()
    command = [sys.executable, "-m", "recon_tasks", "watch", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen(command, cwd=sandbox.root, **pipes)
    try:
        watcher = Watcher(process)
        assert watcher.report()["mode"] == "full"
        yield watcher
    finally:
        process.kill()
        process.wait()


def test_it_follows_saves_moves_and_branch_switches(sandbox, watcher):
    def modules_are(*paths):
        return lambda: (
            {it["file"] for it in sandbox.export()["nodes"]} - {None} == {"app.py", *paths}
        )

    sandbox.write({"pkg/.lib.py.tmp": "def greet(): ...\ndef wave(): ...\n"})
    os.replace(sandbox.root / "pkg/.lib.py.tmp", sandbox.root / "pkg/lib.py")
    assert watcher.report()["modified"] == ["pkg/lib.py"]

    sandbox.git("checkout", "-q", "-b", "moved")
    sandbox.move("pkg", "core")
    watcher.wait_until(modules_are("core/__init__.py", "core/lib.py"))
    sandbox.write({"core/deep/er/new.py": "x = 1\n"})
    watcher.wait_until(modules_are("core/__init__.py", "core/lib.py", "core/deep/er/new.py"))

    sandbox.commit()
    sandbox.git("checkout", "-q", "main")
    watcher.wait_until(modules_are("pkg/__init__.py", "pkg/lib.py"))
    sandbox.build()  # it waits for a build that is under way
    sandbox.assert_equals_first_build()


def test_it_survives_a_bad_setting_and_ends_on_ctrl_c(sandbox, watcher):
    assert "watching" in watcher.messages.get(timeout=PATIENCE)
    sandbox.write({"recon.toml": "colour = 1\n"})
    assert "unknown setting `colour`" in watcher.messages.get(timeout=PATIENCE)
    sandbox.write({"setting.tmp": 'exclude = ["app.py"]\n'})
    os.replace(sandbox.root / "setting.tmp", sandbox.root / "recon.toml")
    assert watcher.report()["deleted"] == ["app.py"]
    if os.name != "nt":
        watcher.process.send_signal(signal.SIGINT)
        assert watcher.process.wait(PATIENCE) == 0


def test_its_own_work_and_ignored_files_start_no_build(sandbox, monkeypatch):
    builds, build, stop = [], Engine.build, threading.Event()
    monkeypatch.setattr(Engine, "build", lambda *a, **k: builds.append(1) or build(*a, **k))
    sandbox.write(FILES | {"build/old.py": "", "env/pyvenv.cfg": ""})
    reports = sandbox.project.watch(stop=stop)
    assert next(reports).mode == "full"

    noise = "build/out.py", "build/pyproject.toml", "env/x.py", "node_modules/a/b.js", "log.txt"
    sandbox.write(dict.fromkeys(noise, "x = 1\n"))
    sandbox.delete("build/old.py")
    sandbox.project.search("greet")
    threading.Timer(0.7, stop.set).start()
    assert (list(reports), len(builds)) == ([], 1)


def test_without_events_it_looks_by_itself(sandbox, monkeypatch):
    def refuse(*paths, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    monkeypatch.setattr("watchfiles.watch", refuse)
    monkeypatch.setattr(watch, "_SECOND_LOOK", 0.01)
    reports = sandbox.write(FILES).project.watch()
    next(reports)
    sandbox.write({"new.py": ""})
    assert next(reports).added == ("new.py",)
    sandbox.write({"recon.toml": "colour = 1\n"})
    with pytest.raises(UsageError):
        next(reports)


def test_it_ends_when_the_project_is_gone(sandbox):
    reports = sandbox.write(FILES).project.watch()
    next(reports)
    sandbox.delete(".")
    with pytest.raises(ReconError, match="is gone"):
        next(reports)
