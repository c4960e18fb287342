"""Outlined files reach the answers, and the answers say that they have no calls."""

import pytest

from recon_tasks.toolchain import toolchain
from tests.sandbox import Sandbox

RUST = "/// Weighs a parcel.\n#[inline]\nfn weigh() -> u32 {\n    tare_of_the_box()\n}\n"
FILES = {
    "src/main.rs": RUST + "fn main() { weigh(); }\nfn idle() {}\n",
    "run.sh": "PORT=80 python -c 'import app; app.serve()'\n",
    "app.py": "import os\ndef serve(): os.environ['PORT']\ndef idle_too(): ...\n",
}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("app")).write(FILES)
    sandbox.build()
    return sandbox


def test_comments_and_bodies_are_found_and_shown(app):
    for words in ("parcel", "tare box"):
        assert app.project.search(words).results[0].id == "src/main.rs::weigh"
    assert app.project.show("weigh").passages[0].text == RUST.rstrip()
    assert "tare_of_the_box" in app.recon("context", "weigh a parcel").stdout


def test_each_answer_says_what_it_lacks(app):
    project = app.project
    answers = [ask("weigh") for ask in (project.callers, project.callees, project.impact)]
    for answer in (*answers, project.show("weigh"), project.path("idle", "weigh")):
        assert [it.kind for it in answer.caveats] == ["outlined"]
    assert [it.kind for it in project.impact("env:PORT").caveats] == ["outlined_files"]
    assert "calls to and from src/main.rs:3 `" in app.recon("callers", "weigh").stdout
    assert project.status().outlined == {"Rust": 1, "Shell": 1}
    assert project.overview().outlined == ("Rust", "Shell")
    assert b"entry points, are files in Rust, Shell." in app.state()["SUMMARY.md"]


def test_unused_lists_nothing_of_theirs(app):
    answer = app.project.unused()
    assert {it.file for it in (*answer.results, *answer.possible, *answer.only_tests)} == {"app.py"}


@pytest.mark.parametrize("suffix", ["c", "cc", "cs", "kt", "php", "rb", "rs", "sh"])
def test_any_bytes_give_facts(suffix):
    name, dialect = toolchain().claim(f"a.{suffix}")
    deep = b"<?php " + b"class A { fn f() { (" * 300
    for content in (b"", b"\xff\xc3 def \xe9(", b"/*", b"\r\r#", deep):
        assert toolchain().languages[name].extract(content, dialect).body.length >= 1


@pytest.mark.parametrize("path", ["Cart.cs", "Cart.java"])
def test_a_file_in_utf_16_is_read(sandbox, path):
    sandbox.write({path: "class Cart {\r\n void Add() {}\r\n}\r\n".encode("utf-16")}).build()
    lines = {it["id"]: it.get("line") for it in sandbox.export()["nodes"]}
    assert lines[f"{path}::Cart.Add"] == 2
