"""Queries follow the conventions of a language that the core has never heard of."""

import json

import pytest

from tests.languages.test_plugins import Site

PLUGIN = '''
from recon_tasks.languages import *

class Toy(Language):
    """A line is a definition, then its kind, then what it calls."""

    name, version, files = "toy", "1", {"*.toy": "toy"}

    def extract(self, content, dialect):
        return Facts({}, [line.split() for line in content.decode().splitlines()])

    def link(self, path, body, lookups):
        nodes, edges = [Node(path, "module", path, path, path, 1, len(body))], []
        for line, (name, kind, *calls) in enumerate(body, 1):
            id, (owner, _, last) = node_id(path, name), name.rpartition(".")
            parent = node_id(path, owner) if owner else path
            tags = ("test", "test_case") * name.startswith("check")
            nodes.append(Node(id, kind, last, name, path, line, line, parent, tags=tags))
            edges += [Edge(id, node_id(path, it), "calls", (line,)) for it in calls]
        return Links(nodes, edges)
'''
STATED = """
    def conventions(self):
        return Habits()

class Habits(Conventions):
    fronts = ("front.toy",)
    titles = {"toy": "The Toy Language"}
    copies = [("vendored", "(borrowed)/")]

    def constructors(self, class_name):
        return [class_name]

    def runner(self, test):
        return "pytest"

    def runner_argument(self, id):
        return id.partition("::")[0]
"""
SOURCES = {
    "shop/front.toy": "Order class\nOrder.Order method\nOrder.constructor method\n"
    "buy function Order\ncheck_one function buy\ncheck_two function buy\n",
    "borrowed/other.toy": "buy function\n",
}


@pytest.fixture
def ask(sandbox, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))

    def installed(plugin, sources):
        site.install("toy", plugin)
        site.build(sandbox.write(sources))
        return lambda *words: json.loads(sandbox.recon(*words, "--json", env=site.env).stdout)

    return installed


def names(answer):
    return [it["name"] for it in answer["results"]]


def test_stated_conventions_steer_queries_and_the_summary(ask, sandbox):
    recon = ask(PLUGIN + STATED, SOURCES)
    assert names(recon("callers", "Order.Order")) == ["buy"]
    assert names(recon("callers", "Order.constructor")) == []
    assert recon("impact", "buy")["pytest"] == ["shop/front.toy"]  # and not the borrowed `buy`
    assert recon("show", "shop/")["node"]["id"] == "shop/front.toy"
    summary = (sandbox.root / ".ste/state/SUMMARY.md").read_text(encoding="utf-8")
    assert "Written in The Toy Language" in summary
    assert "as vendored: `borrowed`" in summary


def test_a_plug_in_that_states_none_has_the_usual_names(ask):
    recon = ask(PLUGIN, SOURCES)
    assert names(recon("callers", "Order.constructor")) == ["buy"]
    assert names(recon("callers", "Order.Order")) == []
    impact = recon("impact", "Order.constructor")
    assert ([it["name"] for it in impact["tests"]], impact["pytest"]) == (
        ["check_one", "check_two"],
        [],
    )


def test_files_taken_from_another_language_keep_its_conventions(ask):
    recon = ask(PLUGIN.replace("*.toy", "*.py"), {"a.py": SOURCES["shop/front.toy"]})
    assert recon("impact", "buy")["pytest"] == ["a.py::check_one", "a.py::check_two"]
