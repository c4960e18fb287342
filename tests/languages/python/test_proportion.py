"""Inputs that could cost the square of their size. These tests count, or just end."""

import pytest

from recon_tasks.languages.python import Python
from recon_tasks.languages.python.linking.overloads import MAX_TRIED
from recon_tasks.languages.python.linking.signatures import Signature
from recon_tasks.store.graph.view import Graph
from tests.sandbox import Sandbox


def calls_of(sandbox, text):
    assert not sandbox.write({"m.py": text}).build().problems
    edges = [it for it in sandbox.export()["edges"] if it["kind"] == "calls"]
    return {
        (it["source"].removeprefix("m.py::"), it["target"].removeprefix("m.py::")) for it in edges
    }


def test_comments_in_a_function_keep_its_lines_docstring_and_calls(sandbox):
    run = "    # it's\n" * 15_000
    text = f'def f():\n{run}    """Doc."""\n{run}    g()\n    # last\ndef g(): ...\n'
    assert calls_of(sandbox, text) == {("f", "g")}
    node = next(it for it in sandbox.export()["nodes"] if it["id"] == "m.py::f")
    assert (node["end_line"], node["docstring"]) == (30_003, "Doc.")


@pytest.mark.parametrize("line", ["    # c\n", "# c\n\n", "    # c\n\\\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [("def f():\n    a()\n", "    b()\n"), ("def f(a,\n", "b): ...\n"), ("if a:\n    b\n", "")],
)
def test_a_run_of_comments_ends_wherever_it_stands(before, line, after):
    text = f"{before}{line * 200_000}# c\n{after}def last(): ...\n"
    facts = Python().extract(text.encode(), "python")
    assert not facts.problems
    assert "last" in facts.declarations


def test_lines_of_a_string_that_look_like_comments_stay(sandbox):
    lines = "# a\n" * 100
    text = f'def f():\n    """Doc.\n{lines}# b"""; g()\n{lines}def g(): ...\n'
    assert calls_of(sandbox, text) == {("f", "g")}
    node = next(it for it in sandbox.export()["nodes"] if it["id"] == "m.py::f")
    assert node["docstring"] == f"Doc.\n{lines}# b"


@pytest.fixture
def tried(monkeypatch):
    """Each signature whose parameters were paired with a call's arguments."""
    found, pair = [], Signature.pair

    def counted(signature, call, frame):
        found.append(signature)
        return pair(signature, call, frame)

    monkeypatch.setattr(Signature, "pair", counted)
    return found


def overloaded(count, header, arguments, implementation="def f(*args): ..."):
    """`f` with an overload for each class `C<n>`, and `use<n>`, which calls `m` on its result."""
    lines = ["from typing import Literal, overload"]
    lines += [f"class C{n}:\n    def m(self): ..." for n in range(count)]
    lines += [f"@overload\ndef f{header.format(n=n)}: ..." for n in range(count)]
    lines += [implementation]
    lines += [f"def use{n}(x): f({arguments.format(n=n)}).m()" for n in range(count)]
    return "\n".join(lines)


def methods(calls):
    return {source: target for source, target in calls if target.endswith(".m")}


COUNT = 4 * MAX_TRIED


def test_the_first_argument_finds_its_overload_among_many(sandbox, tried):
    calls = calls_of(sandbox, overloaded(COUNT, "(a: C{n}) -> C{n}", "C{n}()"))
    assert methods(calls) == {f"use{n}": f"C{n}.m" for n in range(COUNT)}
    assert len(tried) == COUNT


def test_an_earlier_overload_for_a_base_wins_among_many(sandbox):
    text = overloaded(COUNT, "(a: C{n}) -> C{n}", "C{n}()").replace(
        "class C200:", "class C200(C7):"
    )
    assert methods(calls_of(sandbox, text))["use200"] == "C7.m"


@pytest.mark.parametrize(
    ("header", "arguments"), [("(a: Literal[{n}])", "{n}"), ("(a: C{n})", "x")]
)
def test_trying_ends_when_two_overloads_disagree(sandbox, tried, header, arguments):
    assert not methods(calls_of(sandbox, overloaded(COUNT, header + " -> C{n}", arguments)))
    assert len(tried) == 2 * COUNT


@pytest.mark.parametrize(
    ("implementation", "past"),
    [("def f(a, b): ...", None), ("", None), ("def f(a, b) -> C0: ...", "C0.m")],
)
def test_past_the_limit_only_an_implementation_decides(sandbox, tried, implementation, past):
    count = 2 * MAX_TRIED
    text = overloaded(count, "(a, b: C{n}) -> C{n}", "x, C{n}()", implementation)
    found = methods(calls_of(sandbox, text))
    assert len(tried) == count * MAX_TRIED
    assert {found.get(f"use{n}") for n in range(count)} == {past}


def test_impact_along_a_chain_of_classes_costs_in_proportion(tmp_path, monkeypatch):
    def steps_taken(depth):
        link = "class C{1}(C{0}):\n    def run(self):\n        super().run()\n        self.base()\n"
        root = "class C0:\n    def base(self): ...\n    def run(self): ...\n"
        text = root + "".join(link.format(n, n + 1) for n in range(depth))
        sandbox = Sandbox(tmp_path / str(depth)).write({"m.py": text})
        sandbox.build()
        asked.clear()
        assert sandbox.project.impact("C0").totals["symbols"] >= depth
        return len(asked)

    asked, edges_from = [], Graph.edges_from
    monkeypatch.setattr(Graph, "edges_from", lambda *it: asked.append(0) or edges_from(*it))
    assert steps_taken(600) < 2.5 * steps_taken(300)
