"""A short question on the command line is answered while a second core checks the sources."""

import json
import os

import pytest

from tests.forked import before_writes, recon

pytestmark = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2,
    reason="needs a second core",
)


@pytest.fixture
def built(sandbox):
    files = {
        "lib.py": "def work(): ...\n",
        "app.py": "from lib import work\ndef main(): work()\n",
        "fast.pyx": "work()\n",
    }
    sandbox.write(files).build()
    sandbox.project.close()
    return sandbox


def callers(sandbox, target, **options):
    done = recon(sandbox, "callers", target, "--json", **options)
    return json.loads(done.out), done.err


def ids(answer):
    return [it["id"] for it in answer["results"]]


def opened(sandbox):
    """The files that the answering process opens or changes."""
    log = before_writes(lambda _, path: os.write(2, f"{path}\n".encode()))
    return callers(sandbox, "work", prepare=log)[1]


def test_with_no_change_the_answer_is_whole_and_the_record_is_left_to_the_check(built):
    callers(built, "work")  # notes the stamps of files that were too new to trust
    answer, _ = callers(built, "work")
    assert ids(answer) == ["app.py::main"]
    assert [it["file"] for it in answer["caveats"][0]["places"]] == ["fast.pyx"]
    assert ".doit.db" not in opened(built)


def test_an_edit_is_in_the_answer(built):
    built.write({"job.py": "from lib import work\ndef job(): work()\n"})
    assert ids(callers(built, "work")[0]) == ["app.py::main", "job.py::job"]


def test_a_new_definition_is_found_and_one_that_is_gone_is_not(built):
    built.write({"lib.py": "def rest(): ...\n"})
    assert ids(callers(built, "rest")[0]) == []
    built.write({"lib.py": "def work(): ...\n"})
    recon(built, "callers", "lib.py::rest", code=1)


def test_new_times_are_noted_so_that_the_file_is_read_only_once(built):
    os.utime(built.root / "lib.py", (1, 1))
    assert ".doit.db" in opened(built)


def test_a_damaged_store_is_built_again(built):
    store = built.root / ".ste/cache/store.db"
    content = store.read_bytes()
    store.write_bytes(content.replace(b"\x28\xb5\x2f\xfd", b"oops"))  # each compressed value
    assert store.read_bytes() != content
    assert ids(callers(built, "work")[0]) == ["app.py::main"]


def test_a_bad_setting_is_still_reported(built):
    built.write({"pyproject.toml": "[tool.recon]\nmax_file_size = 'large'\n"})
    assert "max_file_size" in recon(built, "callers", "work", code=2).err
