"""Any history of edits, questions and lost caches ends where a first build does.

Each runs either through an open engine, which hears of the edits as real events and is asked at
once, or through a new one for each step. They are seeded and short by default. `RECON_LONG=1000`
runs that many new histories of each sort, and prints the shortest that fails.
"""

import os
import re
import shutil
import signal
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
from recon_tasks.query.export import plain
from recon_tasks.stages import linking
from recon_tasks.store.updating.outside import Outside
from recon_tasks.store.updating.parts import Parts
from recon_tasks.toolchain import toolchain
from recon_tasks.workspace import warm
from recon_tasks.workspace.events import Events
from tests.forked import before_writes, recon
from tests.histories import projects
from tests.histories.starts import STARTS
from tests.sandbox import Sandbox

LONG = int(os.environ.get("RECON_LONG") or 0)
SETTINGS = settings(
    max_examples=LONG or 6,
    stateful_step_count=30 if LONG else 12,
    derandomize=not LONG,
    database=None,
    deadline=None,
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)
CACHES = [".doit.db", ".ste/cache/store.db", ".ste/cache/artifacts", ".ste/cache", ".ste/state"]
_LIMIT = Path("/proc/sys/fs/inotify/max_queued_events")
QUEUE_LENGTH = int(_LIMIT.read_text()) if _LIMIT.exists() else 0

has_files = precondition(lambda history: history.files)


class History(RuleBasedStateMachine):
    keep_open = False
    starts = tuple(sorted(STARTS))
    steps = 0  # in all histories of this class

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.sandbox = Sandbox(self.folder / "project", keep_open=self.keep_open)
        self.files = {}
        self.settings = {}  # apart from `files`, which any rule may spoil
        self.versions = []  # of `files`, after each step
        self.first_builds = {}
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
            self.save(path, projects.content_of(path, blocks).encode())

    def save(self, path, content):
        self.sandbox.write({path: content})

    def pick(self, data):
        path = data.draw(st.sampled_from(sorted(self.files)))
        return path, self.files[path], data.draw(st.integers(0, len(self.files[path])))

    @initialize(data=st.data())
    def start(self, data):
        for name in sorted(
            data.draw(st.sets(st.sampled_from(self.starts), min_size=1, max_size=2))
        ):
            for path, blocks in STARTS[name].items():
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
    @rule(data=st.data())
    def change_kind(self, data):
        """A name stays, and what uses it is not edited."""
        found = [
            (path, place, name[1] or name[2])
            for path, blocks in sorted(self.files.items())
            for place, name in enumerate(map(projects.DEFINITION.match, blocks))
            if name and path[-3:] in projects.KINDS
        ]
        if found:
            path, place, name = data.draw(st.sampled_from(found))
            blocks = list(self.files[path])
            blocks[place] = data.draw(st.sampled_from(projects.KINDS[path[-3:]])).format(name)
            self.put(path, blocks)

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
        if moved and not (new.startswith(f"{old}/") or (self.sandbox.root / new).exists()):
            self.sandbox.move(old, new)
            self.files = {path: it for path, it in self.files.items() if path not in moved}
            self.files |= {new + path.removeprefix(old): it for path, it in moved.items()}
            return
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

    @rule()
    def switch_line_numbers(self):
        is_off = "false" in self.settings.get("recon.toml", "")
        self.settings = {"recon.toml": f"line_numbers = {'true' if is_off else 'false'}\n"}
        note(str(self.settings))
        self.sandbox.write(self.settings)

    @rule(steps=st.integers(2, 3))
    def only_ask(self, steps):
        self.questions = steps

    @invariant()
    def equals_a_first_build(self):
        type(self).steps += 1
        self.versions.append(dict(self.files))
        files = {path: (self.sandbox.root / path).read_bytes() for path in self.files}
        problems, state, export = self.first_build(files | self.settings)
        assert not [it for it in problems if "plug-in failed" in it.message]
        if self.questions:
            self.questions -= 1
            assert plain(self.sandbox.project.export()) == export, "the graphs differ"
        else:
            assert self.sandbox.build().problems == problems
            assert self.sandbox.state() == state, "the slices differ"
            assert self.sandbox.build().mode == "none"
        assert self.sandbox.export() == export, "the graphs differ"

    def first_build(self, files):
        """Many steps lead back to sources that this history has had."""
        if (key := frozenset(files.items())) not in self.first_builds:
            with tempfile.TemporaryDirectory() as folder:
                first = Sandbox(Path(folder, "project"), keep_open=False).write(files)
                self.first_builds[key] = first.build().problems, first.state(), first.export()
        return self.first_builds[key]


class OpenHistory(History):
    """Adds what only an engine that listens can get wrong."""

    keep_open = True
    way_to_save = "in place"

    def save(self, path, content):
        file = self.sandbox.root / path
        if self.way_to_save == "by rename":
            self.sandbox.write({f"{path}.tmp": content}).move(f"{path}.tmp", path)
        elif self.way_to_save == "with a backup" and file.exists():
            self.sandbox.move(path, f"{path}~")
            self.sandbox.write({path: content}).delete(f"{path}~")
        else:
            super().save(path, content)

    @rule(way=st.sampled_from(["in place", "by rename", "with a backup"]))
    def change_editor(self, way):
        self.way_to_save = way

    @has_files
    @rule(data=st.data())
    def edit_after_a_burst(self, data):
        """As at the end of a checkout of thousands of files: the system drops the last events."""
        names = [self.sandbox.write({name: b""}).root / name for name in ("one.log", "two.log")]
        for number in range(QUEUE_LENGTH + 1):
            os.utime(names[number % 2])
        self.add_block(data)

    @has_files
    @rule(data=st.data(), killed_at=st.none() | st.integers(0, 30), edits_again=st.booleans())
    def build_in_another_process(self, data, killed_at, edits_again):
        self.add_block(data)
        kill = before_writes(lambda number, _: number == killed_at and os.killpg(0, signal.SIGKILL))
        assert recon(self.sandbox, "build", prepare=kill, code=None).code in (0, -9)
        if edits_again:
            self.go_back(1, everything=True)

    @rule(data=st.data(), removed=st.booleans())
    def damage_an_output(self, data, removed):
        paths = sorted(it for it in (self.sandbox.root / ".ste").rglob("*.*") if it.is_file())
        if paths := [it for it in paths if it.suffix in (".yaml", ".facts")]:
            path = paths[data.draw(st.integers(0, 200)) % len(paths)]
            path.unlink() if removed else path.write_bytes(path.read_bytes() + b"# edited\n")


@pytest.mark.parametrize("history", [History, OpenHistory])
def test_every_history_equals_a_first_build(history, monkeypatch):
    monkeypatch.setattr(warm, "LEAST_SOURCES", 6)  # so that only some histories have checkpoints
    run_state_machine_as_test(history, settings=SETTINGS)
    print(f"{history.steps:,} steps")


def test_histories_have_every_kind_of_file_that_recon_reads():
    tools = toolchain()
    claimed = {(name, it) for name, each in tools.languages.items() for it in each.files.values()}
    written = {tools.claim(Path(path).name) for path in projects.PATHS}
    assert claimed - written == set()


def assert_caught(history, start, *rules):
    """With only these rules, so that the search is short."""
    others = {it.function.__name__: None for it in history.setup_state().rules}
    narrowed = type("Narrowed", (history,), {"starts": (start,)} | others)
    for name in rules:
        delattr(narrowed, name)
    short = settings(SETTINGS, max_examples=200, stateful_step_count=4)
    search = settings(short, derandomize=True, phases=[Phase.generate])
    with pytest.raises(AssertionError, match=r"the (slices|graphs) differ"):
        run_state_machine_as_test(narrowed, settings=search)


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
    assert_caught(History, "classes", "move_file", "go_back", "delete_file")


def test_a_build_that_overlooks_a_change_of_kind_is_caught(monkeypatch):
    finish = Parts.finish
    monkeypatch.setattr(Parts, "finish", lambda parts: finish(parts) and set())
    assert_caught(History, "workflows", "change_kind")


def test_a_build_that_keeps_the_first_description_of_an_external_is_caught(monkeypatch):
    monkeypatch.setattr(Outside, "_add_rival", lambda *_: None)
    assert_caught(History, "libraries", "move_file", "delete_file", "go_back")


@pytest.mark.skipif(not QUEUE_LENGTH, reason="needs inotify")
def test_an_engine_that_overlooks_lost_events_is_caught(monkeypatch):
    monkeypatch.setattr(Events, "lost", property(lambda _: False, lambda *_: None), raising=False)
    assert_caught(OpenHistory, "classes", "edit_after_a_burst", "add_block")
