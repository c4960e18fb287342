"""With `line_numbers = false`, the slices change only when the graph does."""

import re

import yaml

from tests.forked import recon

QUIET = {"recon.toml": "line_numbers = false\n"}


def test_moved_code_changes_no_slice_and_answers_keep_their_lines(sandbox):
    sandbox.copy_fixture("fullstack").write(QUIET | {"two.py": "def a(): ...\ndef b(): ...\n"})
    sandbox.build()
    before = sandbox.state()
    assert not [path for path, it in before.items() if re.search(rb"\b(end_)?lines?:", it)]
    for path in (*sandbox.root.rglob("*.py"), *sandbox.root.rglob("*.tsx")):
        path.write_text(f"\n\n{path.read_text()}")
    assert sandbox.write({"two.py": "def b(): ...\ndef a(): ...\n"}).build().slices_written == 0
    assert sandbox.project.show("two.py::a").node.line == 2
    sandbox.assert_equals_first_build()


def test_the_setting_rewrites_the_slices_both_ways(sandbox):
    sandbox.write({"a.py": "def f(): ...\n"}).build()
    numbered = sandbox.state()
    assert sandbox.write(QUIET).build().reason == "config_changed"
    assert sandbox.state() != numbered
    sandbox.delete("recon.toml")
    sandbox.build()
    assert sandbox.state() == numbered


def test_the_same_edges_take_fewer_lines(sandbox):
    sandbox.write(
        {"a.py": "def f(it):\n    g(), h(), it.run()\ndef g(): ...\ndef h(): ...\n"}
    ).build()
    numbered = yaml.safe_load(sandbox.state()["graph/module/a.py.yaml"])["element"]["symbols"]
    sandbox.write(QUIET).build()
    text = sandbox.state()["graph/module/a.py.yaml"]
    assert b"calls: ['a.py::g', 'a.py::h']\n    unresolved: {calls: [run]}\n" in text
    for symbol in numbered:
        del symbol["lines"]
    assert yaml.safe_load(text)["element"]["symbols"] == numbered


def test_the_setting_is_true_or_false(sandbox):
    sandbox.write({"recon.toml": 'line_numbers = "no"\n'})
    assert "true or false" in recon(sandbox, "build", code=2).err


def test_init_offers_the_setting_and_works_beside_broken_settings(sandbox):
    assert "line_numbers" in sandbox.project.init().messages[-1]
    sandbox.write({"recon.toml": "[broken"}).delete("dodo.py")
    assert sandbox.project.init().written == ("dodo.py",)
