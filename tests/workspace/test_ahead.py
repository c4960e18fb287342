import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


def run(script):
    """In a process of its own, since a test runner has threads."""
    start = (
        "import os, threading\nfrom recon_tasks.workspace.ahead import ahead\nme = os.getpid()\n"
    )
    command = [sys.executable, "-W", "error", "-c", start + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_only_the_first_result_comes_from_a_child():
    assert run("""
        with ahead(os.getpid) as result:
            print(result() == me, result() == me)
    """) == ["False", "True"]


def test_the_work_of_a_killed_child_is_done_again():
    assert run("""
        with ahead(lambda: "again" if os.getpid() == me else os.kill(os.getpid(), 9)) as result:
            print(result())
    """) == ["again"]


def test_a_large_result_that_nobody_takes_leaves_no_child():
    assert run("""
        with ahead(lambda: bytes(10_000_000)):
            pass
        try:
            os.wait()
        except ChildProcessError:
            print("none")
    """) == ["none"]


def test_a_process_with_threads_is_not_forked():
    assert run("""
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        with ahead(os.getpid) as result:
            print(result() == me)
    """) == ["True"]
