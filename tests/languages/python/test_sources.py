"""Encodings, the grammar's gaps, syntax errors and limits."""

import pytest

from recon_tasks.languages.python.extraction.nesting import MAX_NESTING
from recon_tasks.languages.python.extraction.source import read_source
from recon_tasks.languages.python.linking.classes import MAX_ANCESTORS
from recon_tasks.workspace.interpreter import tuned_interpreter

CLEAN = 'class Café:\n    """Café."""\n\n    def brew(self):\n        self.brew()\n'
JAPANESE = 'def 表示():\n    """ソ表"""\n'


def graph_of(sandbox, files):
    """The problems, each file's definitions, and the calls."""
    problems = sandbox.write(files).build().problems
    graph, definitions = sandbox.export(), {}
    for node in graph["nodes"]:
        if node["kind"] not in ("module", "external"):
            file, _, name = node["id"].partition("::")
            place = node["line"], node["end_line"], node["docstring"]
            definitions.setdefault(file, {})[name] = place
    calls = {(it["source"], it["target"]) for it in graph["edges"] if it["kind"] == "calls"}
    return [problem[:2] for problem in problems], definitions, calls


def test_encodings_and_layouts_give_the_same_graph(sandbox):
    text = f"#\n{CLEAN}"
    files = {
        "clean.py": text.encode(),
        "bom.py": text.encode("utf-8-sig"),
        "latin.py": f"# -*- coding: latin-1 -*-\n{CLEAN}".encode("latin-1"),
        "crlf.py": text.replace("\n", "\r\n").encode(),
        "cr.py": text.replace("\n", "\r").encode(),
        "tabs.py": text.replace("    ", "\t").encode(),
        "form_feed.py": f"\f\n\f{CLEAN}".encode(),
        "unended.py": text.rstrip().encode(),
    }
    japanese = f"# coding: shift_jis\n{JAPANESE}".encode("shift_jis")
    problems, definitions, calls = graph_of(sandbox, {**files, "japanese.py": japanese})
    assert problems == []
    assert definitions["japanese.py"] == {"表示": (2, 3, "ソ表")}
    for file in files:
        assert definitions[file] == {"Café": (2, 6, "Café."), "Café.brew": (5, 6, "")}, file
        assert (f"{file}::Café.brew",) * 2 in calls


def test_wrong_encodings_are_problems(sandbox):
    files = {"bytes.py": b"def f(): ...\nx = '\xff'\n", "name.py": b"# coding: no\ndef f(): ...\n"}
    problems, definitions, _ = graph_of(sandbox, files)
    assert problems == [("bytes.py", 2), ("name.py", 1)]
    assert all("f" in definitions[file] for file in files)


def test_valid_code_that_the_grammar_refuses(sandbox):
    sources = {
        "defaults.py": "class A[T = int, *U = *tuple[int]]:\n    pass\ndef f():\n    lib.g()\n",
        "lazy.py": "lazy from lib import g\n\ndef f():\n    g()\n",
        "dedent.py": "def f():\n    x = (1 +\n2)\n    lib.g()\n",
        "star.py": "\n\ndef f(x):\n    return x, *[lib.g() for _ in x], *(x or ())\n",
        "alias.py": "\n\ndef f(x):\n    type(x).y = lib.g()\n",
    }
    files = {name: f"import lib\n{text}" for name, text in sources.items()}
    problems, definitions, calls = graph_of(sandbox, {**files, "lib.py": "def g(): ...\n"})
    assert problems == []
    assert calls == {(f"{file}::f", "lib.py::g") for file in files}
    assert {definitions[file]["f"][1] for file in files} == {5}


@pytest.mark.parametrize(
    "wrong", ["x = f(1,", "if x", "def half(a,", "x = = 1", "x = 'open", '"""Open', "for x in:"]
)
def test_a_syntax_error_loses_nothing_else(sandbox, wrong):
    text = f'class A:\n    def a(self):\n        {wrong}\n    def b(self):\n        """B."""\n'
    problems, definitions, calls = graph_of(sandbox, {"m.py": f"{text}        self.a()\n"})
    assert problems == [("m.py", 3)]
    assert definitions["m.py"]["A.b"] == (4, 6, "B.")
    assert calls == {("m.py::A.b", "m.py::A.a")}


def test_nesting_has_a_limit(sandbox):
    def nested(depth):
        return f"\nx = {'[' * depth}{']' * depth}\n".encode()

    files = {"deep.py": nested(MAX_NESTING * 5), "fine.py": nested(MAX_NESTING - 10)}
    problems, definitions, _ = graph_of(sandbox, files)
    assert problems == [("deep.py", 2)]
    assert "x" in definitions["fine.py"]


@pytest.mark.parametrize(
    ("before", "after"), [("f(k=", ")"), ("", ".a()"), ("{1: ", "}"), ("not ", ""), ("a ** ", "")]
)
def test_each_way_to_nest_counts_one_level(before, after):
    def problems(depth):
        return read_source(f"x = {before * depth}a{after * depth}\n".encode()).problems

    with tuned_interpreter():
        assert problems(MAX_NESTING - 10) == []
        assert "levels deep" in problems(MAX_NESTING + 10)[0][1]


def test_a_long_sum_is_not_nested():
    assert read_source(f"x = a{' + a' * MAX_NESTING * 3}\n".encode()).problems == []


def test_long_chains_and_doubling_types_end(sandbox):
    steps = range(MAX_ANCESTORS + 20)
    classes = "".join(f"class C{i + 1}(C{i}):\n def m{i}(self): self.root()\n" for i in steps)
    doubled = "".join(f"t{i + 1} = dict[t{i}, t{i}]\nv = (v, v)\n" for i in range(45))
    files = {
        "classes.py": f"class C0:\n def root(self): ...\n{classes}",
        "types.py": f"t0 = v = int\n{doubled}def f() -> t45: ...\nf().a(), v[0].a()\n",
    }
    assert graph_of(sandbox, files)[0] == []
    edges = [it for it in sandbox.export()["edges"] if it["kind"] == "calls" and not it["tags"]]
    assert sum(it["target"] == "classes.py::C0.root" for it in edges) == MAX_ANCESTORS - 1
