import gzip
import json
import re
from base64 import b64decode
from contextlib import nullcontext
from pathlib import Path

import pytest

from recon_tasks import UsageError
from recon_tasks.viewer import columns
from tests.sandbox import Sandbox
from tests.viewer.sources import ODD_STEPS

SOURCES = {"app/a.py": "def f(): ...\n", "app/b.py": "from app.a import f\nf()\n"}


def test_git_does_not_see_the_page_and_clean_removes_it(sandbox):
    sandbox.write(SOURCES).build()
    sandbox.commit()
    before = sandbox.git("status", "--porcelain")
    page = json.loads(sandbox.recon("view", "--json").stdout)
    assert Path(page["path"]).stat().st_size == page["size"]
    assert sandbox.git("status", "--porcelain") == before
    sandbox.project.clean()
    assert not (sandbox.root / ".ste").exists()


def test_an_update_and_a_first_build_elsewhere_give_the_same_page(sandbox, tmp_path):
    sandbox.write({"app/b.py": "x = 1\n", "app/gone.py": "import os\n"}).build()
    sandbox.write(SOURCES).delete("app/gone.py")
    other = Sandbox(tmp_path / "elsewhere" / sandbox.root.name).write(SOURCES)
    ours, theirs = (Path(it.project.view().path).read_bytes() for it in (sandbox, other))
    assert ours == theirs


def test_an_output_that_can_not_be_written_is_named(sandbox, tmp_path):
    with pytest.raises(UsageError, match=r"missing.page\.html"):
        sandbox.write(SOURCES).project.view(tmp_path / "missing" / "page.html")


def test_an_unknown_revision_is_named(sandbox):
    sandbox.write(SOURCES).commit()
    with pytest.raises(UsageError, match="no-such-branch"):
        sandbox.project.view(since="no-such-branch")


def test_names_that_are_not_utf_8_stop_no_page(tmp_path):
    sandbox = Sandbox(tmp_path / "caf\udce9").write({**SOURCES, "\udce9.zig": "", "\udce9.py": ""})
    assert sandbox.project.view().size


def test_a_page_grows_with_senders_plus_receivers_and_not_with_their_product(sandbox):
    def size(count):
        lines = ["from django.dispatch import Signal", "saved = Signal()"]
        for n in range(count):
            lines += [
                f"def send_{n}(): saved.send(None)",
                f"def hear_{n}(sender): ...",
                f"class Ear{n}:\n    def hear(self, sender): ...",
                f"saved.connect(hear_{n}), saved.connect(Ear{n}().hear)",
            ]
        project = sandbox.write({"a.py": "\n".join(lines)}).project
        assert project.callers("Ear0.hear").total == count
        blocks = re.findall(r"<template [^>]+>([^<]*)<", Path(project.view().path).read_text())
        return sum(len(gzip.decompress(b64decode(it))) for it in blocks)

    assert size(120) < 2.2 * size(60)


def test_the_work_that_a_child_may_do_asks_the_store_nothing(sandbox, monkeypatch):
    others, asked = columns._others, []

    def watched(graph, *rest):
        graph.store.db.set_trace_callback(asked.append)
        return others(graph, *rest)

    monkeypatch.setattr(columns, "ahead", nullcontext)
    monkeypatch.setattr(columns, "_others", watched)
    sandbox.write(ODD_STEPS).project.view()
    assert not [it for it in asked if it.startswith("SELECT")]
