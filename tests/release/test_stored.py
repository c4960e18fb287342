"""What users stored with a release opens in this one, with no help.

`built.tar.xz` is `fixtures/fullstack` of commit 4f36e4df19ef with a `recon.toml`, after that
commit's `recon init` and `doit recon`: slices, caches, `dodo.py` and `.doit.db`.
"""

import shutil
from pathlib import Path

import pytest
import yaml


@pytest.fixture
def released(sandbox):
    shutil.unpack_archive(Path(__file__).with_name("built.tar.xz"), sandbox.root, filter="data")
    return sandbox


def defined(state):
    """The id of each slice, with the names of its symbols."""
    documents = [yaml.safe_load(it) for path, it in state.items() if path.endswith(".yaml")]
    return {
        (it["_slice"]["type"], it["_slice"]["id"], symbol["name"])
        for it in documents
        if "_slice" in it
        for symbol in [it["element"], *it["element"].get("symbols", ())]
    }


@pytest.mark.parametrize("lost", [None, ".doit.db", ".ste/cache"])
def test_its_dodo_updates_it_and_nothing_is_lost(released, lost):
    before = defined(released.state())
    if lost:
        released.delete(lost)
    released.write({"new.py": "def added(): ...\n", "scratch/left_out.py": ""})
    released.doit("recon")
    assert defined(released.state()) >= before | {("module", "new.py", "added")}
    assert "scratch/left_out.py" not in released.project.manifest().files
    released.assert_equals_first_build()
    assert released.build().mode == "none"


def test_a_question_is_answered_before_any_build(released):
    before = released.state()
    assert released.project.endpoints().total == sum("api/endpoint/" in path for path in before)
    assert released.state() == before


def test_clean_removes_what_the_release_wrote(released):
    released.doit("clean")
    assert not (released.root / ".ste").exists()
