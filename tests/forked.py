"""Real processes that cost a fork instead of an interpreter's start, and faults to give them."""

import ctypes
import os
import signal
import sys
import tempfile
import time
import traceback
import warnings
from typing import NamedTuple

import pytest
from doit.cmd_run import opt_outfile
from doit.doit_cmd import DoitMain

from recon_tasks import cli
from tests.sandbox import Sandbox

_WRITES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.utime", "sqlite3.connect"}
_warm = False


class Done(NamedTuple):
    code: int  # negative for a signal
    out: str
    err: str


class Child:
    """Runs `main` in `folder`, in a process group of its own. `main` gives the exit code."""

    def __init__(self, folder, main, *, prepare=None, terminal=None, env=()):
        if not hasattr(os, "fork"):
            pytest.skip("needs fork")
        _import_everything()
        self._streams = [tempfile.TemporaryFile() for _ in "12"]  # noqa: SIM115
        with warnings.catch_warnings(action="ignore"):  # of the test runner's threads
            self.pid = os.fork()
        if self.pid:
            return
        code = 99
        try:
            os.setsid()
            signal.signal(signal.SIGINT, signal.default_int_handler)
            os.chdir(folder)
            os.environ.update(env)
            os.dup2(self._streams[0].fileno(), 1)
            os.dup2(terminal or self._streams[1].fileno(), 2)
            sys.stdout, sys.stderr = (open(n, "w", 1, "utf-8", closefd=False) for n in (1, 2))  # noqa: SIM115
            if prepare:
                prepare()
            code = main() or 0
        except SystemExit as exit:
            code = exit.code
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(code)

    def output(self):
        return [os.pread(it.fileno(), 1 << 24, 0).decode() for it in self._streams]

    def wait(self, code=0):
        """Check the exit code, unless `code` is None."""
        try:
            status = until(lambda: (found := os.waitpid(self.pid, os.WNOHANG))[0] and found)[1]
        except TimeoutError:
            os.killpg(self.pid, signal.SIGKILL)
            raise
        done = Done(os.waitstatus_to_exitcode(status), *self.output())
        for stream in self._streams:
            stream.close()
        assert "Traceback" not in done.err, done.err
        assert code in (None, done.code), f"exit {done.code}\n{done.out}{done.err}"
        return done


def start_recon(sandbox, *arguments, **options):
    return Child(sandbox.root, lambda: cli.main(list(map(str, arguments))), **options)


def recon(sandbox, *arguments, code=0, **options):
    return start_recon(sandbox, *arguments, **options).wait(code)


def doit(sandbox, *arguments, code=0, **options):
    def main():
        sys.dont_write_bytecode = True
        opt_outfile["default"] = sys.stdout  # doit took the test runner's as it was imported
        return DoitMain().run(list(arguments))

    return Child(sandbox.root, main, **options).wait(code)


def until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)
    return result


def before_writes(fault):
    """A `prepare` that calls `fault(number, path)` before each change to the disk."""

    def prepare():
        numbers, parent = iter(range(sys.maxsize)), os.getpid()

        def hook(event, arguments):
            if event in _WRITES and os.getpid() == parent:
                fault(next(numbers), str(arguments[event == "os.rename"]))

        sys.addaudithook(hook)

    return prepare


def obey_permissions():
    """A `prepare` that makes even root subject to a file's mode."""
    if os.geteuid() == 0:
        version_3, no_capabilities = (ctypes.c_uint32 * 2)(0x20080522), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_3, no_capabilities) == 0


def _import_everything():
    global _warm
    if not _warm:
        _warm = True
        with tempfile.TemporaryDirectory() as folder:
            Sandbox(folder).write({"a.py": "import os\n"}).build()
