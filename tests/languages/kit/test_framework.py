"""A language that is neither Python nor TypeScript gets whole routes from the kit."""

import sys

import pytest

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, Frameworks
from recon_tasks.languages.lookups import Lookups

WEB = """
from recon_tasks.languages.kit.framework import routes_in
from recon_tasks.languages.kit.routing.endpoints import Action, place
from recon_tasks.languages.kit.routing.mounts import Mount, Mounts, Needs, Role, Router

def router(name):
    roles = {"engine": Role.APP, "group": Role.ROUTER, "parameter": Role.PARAMETER}
    return Router(name, "web", roles[name.partition(":")[0]])

def link(statements, found):
    for line, (verb, owner, path, other, *guards) in enumerate(statements, 1):
        if verb == "mount":
            found.mount(router(other), Mount(router(owner), path, Needs(tuple(guards))))
        else:
            found.route(router(owner), path, Action(verb, other, "web"), line)

def compose(pending, part, lookups):
    for it in place(routes_in(pending), Mounts(lookups)):
        part.add(it.endpoint(part.path, "".join(it.pieces), [], is_test=False))
"""
COUNTER = """
def link(statements, found):
    return bytes([len(statements)])

def compose(pending, part, lookups):
    part.define(f"{pending[0]} statements", "variable", "", "", 1, 1)
"""


@pytest.fixture
def frameworks(tmp_path, monkeypatch):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/web.py").write_text(WEB)
    (tmp_path / "toy/counter.py").write_text(COUNTER)
    monkeypatch.syspath_prepend(tmp_path)
    yield Frameworks("toy", {"web": "mount GET", "counter": "count"}, "web")
    for name in ("toy", "toy.web", "toy.counter"):
        sys.modules.pop(name, None)


class Notes(dict):
    def notes(self, topic):
        return [(path, it) for path in sorted(self) for about, it in self[path] if about == topic]


def nodes(frameworks, files):
    notes, pending = Notes(), {}
    for path, lines in files.items():
        statements = [line.split(" ") for line in lines]
        found = Findings(Builder(path), is_test="_test" in path)
        frameworks.link(frameworks.cued(it[0] for it in statements), statements, found)
        notes[path], pending[path] = found.part.notes, found.part.pending
    composed = [frameworks.compose(path, left, Lookups(notes)) for path, left in pending.items()]
    return {node.id: node for links in composed for node in links.nodes}


def test_a_framework_is_loaded_only_when_cued(frameworks):
    assert list(nodes(frameworks, {"a": ["count", "other"], "b": ["other"]})) == ["a::2 statements"]
    assert "toy.web" not in sys.modules


def test_frameworks_run_in_the_order_of_their_table(frameworks):
    assert frameworks.cued(["count", "GET", "mount", "other"]) == ["web", "counter"]


def test_a_group_that_is_passed_to_a_function_in_another_file(frameworks):
    files = {
        "main": ["mount engine: /api group:v1 signed_in", "mount group:v1  parameter:register"],
        "main_test": ["mount engine: /trial parameter:register"],
        "users": ["GET parameter:register /users list", "GET parameter:cache /key load"],
        "spare": ["GET group:spare /old list"],
    }
    found = nodes(frameworks, files)
    assert {id: node.tags for id, node in found.items()} == {
        "users::GET /api/users": (),
        "spare::GET /old": ("unmounted",),
    }
    assert found["users::GET /api/users"].details["guards"] == ["signed_in"]
