"""Any history of edits, questions and lost caches ends where a first build does.

It is seeded and short by default. `RECON_LONG=1000` runs that many new histories, and prints the
shortest that fails.
"""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from recon_tasks.languages import Lookups
from recon_tasks.stages import linking
from tests.histories import projects
from tests.sandbox import Sandbox

LONG = int(os.environ.get("RECON_LONG") or 0)
SETTINGS = settings(
    max_examples=LONG or 8,
    stateful_step_count=30 if LONG else 12,
    derandomize=not LONG,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
CACHES = [".doit.db", ".ste/cache/store.db", ".ste/cache/artifacts", ".ste/cache", ".ste/state"]

has_files = precondition(lambda history: history.files)


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.sandbox = Sandbox(self.folder / "project")
        self.files = {}
        self.versions = []  # of `files`, after each step
        self.questions = 0  # steps left that end in a question and not in a build

    def teardown(self):
        shutil.rmtree(self.folder)

    def put(self, path, blocks):
        note(f"{path}: {blocks}")
        if blocks is None:
            del self.files[path]
            self.sandbox.delete(path)
        else:
            self.files[path] = blocks
            self.sandbox.write({path: "".join(f"{block}\n" for block in blocks).encode()})

    def pick(self, data):
        path = data.draw(st.sampled_from(sorted(self.files)))
        return path, self.files[path], data.draw(st.integers(0, len(self.files[path])))

    @initialize(names=st.sets(st.sampled_from(sorted(projects.STARTS)), min_size=1, max_size=2))
    def start(self, names):
        for name in sorted(names):
            for path, blocks in projects.STARTS[name].items():
                self.put(path, self.files.get(path, []) + blocks)

    @rule(path=st.sampled_from(projects.PATHS), data=st.data())
    def write_file(self, path, data):
        most = 1 if path.endswith((".json", ".toml")) else 4
        self.put(path, data.draw(st.lists(projects.blocks(path), max_size=most)))

    @has_files
    @rule(data=st.data())
    def add_block(self, data):
        path, blocks, place = self.pick(data)
        self.put(path, [*blocks[:place], data.draw(projects.blocks(path)), *blocks[place:]])

    @has_files
    @rule(data=st.data())
    def drop_block(self, data):
        path, blocks, place = self.pick(data)
        self.put(path, blocks[:place] + blocks[place + 1 :])

    @has_files
    @rule(data=st.data())
    def rename(self, data):
        path, blocks, _ = self.pick(data)
        words = sorted(filter(projects.words_like, re.findall(r"/?\w+", "\n".join(blocks))))
        if words:
            old = data.draw(st.sampled_from(words))
            new = data.draw(st.sampled_from(projects.words_like(old)))
            self.put(path, [re.sub(rf"(?<!\w){old}\b", new, block) for block in blocks])

    @has_files
    @rule(data=st.data(), junk=st.sampled_from(["def (", "class", "'''", "  )", "<<<<<<< x", "\0"]))
    def break_syntax(self, data, junk):
        path, blocks, place = self.pick(data)
        self.put(path, [*blocks[:place], junk, *blocks[place:]])

    @has_files
    @rule(data=st.data())
    def delete_file(self, data):
        self.put(data.draw(st.sampled_from(sorted(self.files))), None)

    @has_files
    @rule(data=st.data())
    def move_file(self, data):
        path, blocks, _ = self.pick(data)
        alike = [it for it in projects.PATHS if it[-2:] == path[-2:]]
        self.put(path, None)
        self.put(data.draw(st.sampled_from(alike)), blocks)

    @rule(old=st.sampled_from(projects.FOLDERS), new=st.sampled_from(projects.FOLDERS))
    def move_folder(self, old, new):
        moved = {path: it for path, it in self.files.items() if path.startswith(f"{old}/")}
        for path in moved:
            self.put(path, None)
        for path, blocks in moved.items():
            self.put(new + path.removeprefix(old), blocks)

    @rule(back=st.integers(2, 6), everything=st.booleans())
    def go_back(self, back, everything):
        """As a checkout does, or as undeleting does."""
        version = self.versions[-back:][0]
        for path in sorted(
            self.files.keys() | version if everything else version.keys() - self.files
        ):
            self.put(path, version.get(path))

    @rule(name=st.sampled_from(CACHES), swap=st.booleans())
    def lose_cache(self, name, swap):
        """With `swap`, the one lost before takes its place."""
        place, kept, lost = (
            self.sandbox.root / name,
            self.folder / Path(name).name,
            self.folder / "x",
        )
        if place.exists():
            place.rename(lost)
            if kept.exists():
                kept.rename(place if swap else Path(tempfile.mkdtemp(dir=self.folder), "old"))
            lost.rename(kept)

    @rule(steps=st.integers(2, 3))
    def only_ask(self, steps):
        self.questions = steps

    @invariant()
    def equals_a_first_build(self):
        self.versions.append(dict(self.files))
        with tempfile.TemporaryDirectory() as folder:
            first = Sandbox(Path(folder, "project"))
            first.write({path: (self.sandbox.root / path).read_bytes() for path in self.files})
            problems = first.build().problems
            assert not [it for it in problems if "plug-in failed" in it.message]
            if self.questions:
                self.questions -= 1
                self.sandbox.project.export()
            else:
                assert self.sandbox.build().problems == problems
                assert self.sandbox.state() == first.state(), "the slices differ"
                assert self.sandbox.build().mode == "none"
            assert self.sandbox.export() == first.export(), "the graphs differ"


def test_every_history_equals_a_first_build():
    run_state_machine_as_test(History, settings=SETTINGS)


class ForgetfulLookups(Lookups):
    """Asks off the record first, and records a lookup only if that finds something."""

    def __init__(self, answers):
        super().__init__(answers)
        self.unrecorded = Lookups(answers)

    def exists(self, path):
        return self.unrecorded.exists(path) and super().exists(path)

    def is_folder(self, path):
        return self.unrecorded.is_folder(path) and super().is_folder(path)

    def declared(self, path, key):
        return self.unrecorded.declared(path, key) and super().declared(path, key)


def test_a_build_that_forgets_failed_lookups_is_caught(monkeypatch):
    monkeypatch.setattr(linking, "Lookups", ForgetfulLookups)
    search = settings(SETTINGS, max_examples=100, derandomize=True, phases=[Phase.generate])
    with pytest.raises(AssertionError, match=r"the (slices|graphs) differ"):
        run_state_machine_as_test(History, settings=search)
