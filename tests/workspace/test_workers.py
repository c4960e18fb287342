"""The bytes depend on neither the workers nor the hash seed."""

import multiprocessing
import os
import shutil
import subprocess
import sys

import pytest

from recon_tasks import UsageError
from recon_tasks.workspace.pool import Pool
from tests.samples import APP
from tests.sandbox import FIXTURES, Sandbox

NOT_COPIED = shutil.ignore_patterns(".ste", ".doit.db", "__pycache__", "node_modules")


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("serial"))
    shutil.copytree(FIXTURES, sandbox.root, dirs_exist_ok=True, ignore=NOT_COPIED)
    sandbox.build(jobs=1)
    return sandbox


@pytest.mark.parametrize(("method", "seed"), [("fork", "1"), ("spawn", "2")])
def test_workers_and_hash_seeds_give_the_same_bytes(serial, sandbox, method, seed):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"needs {method}")
    shutil.copytree(serial.root, sandbox.root, dirs_exist_ok=True, ignore=NOT_COPIED)
    sandbox.recon("build", "-j", "2", env={"RECON_START_METHOD": method, "PYTHONHASHSEED": seed})
    assert sandbox.state() == serial.state()
    assert sandbox.export() == serial.export()
    artifacts = [sorted(it.root.glob(".ste/cache/artifacts/*")) for it in (sandbox, serial)]
    assert [path.read_bytes() for path in artifacts[0]] == [p.read_bytes() for p in artifacts[1]]


def test_a_workflow_that_a_worker_traced_is_traced_again_when_a_step_changes(sandbox):
    sandbox.copy_fixture("fullstack")
    sandbox.recon("build", "-j", "2", env={"RECON_START_METHOD": "spawn"})
    sandbox.replace("backend/app/store.py", "return _users.get(user_id)", "raise Unplugged")
    sandbox.build()
    assert any("workflow" in name and b"Unplugged" in it for name, it in sandbox.state().items())
    sandbox.assert_equals_first_build()


def test_neither_the_callers_script_nor_the_projects_modules_run_in_a_build(sandbox):
    script = "import recon_tasks\nprint(recon_tasks.Project('.').build(jobs=2).parsed)\n"
    namesakes = dict.fromkeys(["msgspec.py", "pickle.py", "yaml.py"], "raise SystemExit(9)\n")
    output = subprocess.check_output(
        [sys.executable, "script.py"],
        cwd=sandbox.write(namesakes | {"script.py": script}).root,
        env=os.environ | {"RECON_START_METHOD": "spawn"},
    )
    assert output.split() == [b"4"]


@pytest.mark.skipif(sys.platform != "linux", reason="a spawned pool is slow to start")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_pool_keeps_order_passes_errors_on_and_outlives_them():
    pool = Pool(3, "fork")
    try:
        with pytest.raises(ValueError, match="'x'"):
            list(pool.map(int, ["1", "x", *"2" * 50]))
        large = [bytes([n]) * 300_000 for n in range(60)]  # more than a pipe holds
        assert list(pool.map(bytes, large)) == large
        assert list(pool.map(int, [])) == []
    finally:
        pool.close()


def test_an_unknown_start_method_is_named(sandbox, monkeypatch):
    monkeypatch.setenv("RECON_START_METHOD", "froke")
    with pytest.raises(UsageError, match="RECON_START_METHOD is froke"):
        sandbox.write(APP).build(jobs=2)
