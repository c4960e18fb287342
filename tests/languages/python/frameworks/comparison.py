"""recon's endpoints and entities beside those of `reflection.py`, as sets of facts."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.languages.python.frameworks.reflection import IMPLICIT, OBJECT

DJANGO = "import django.urls; django.setup(); app = django.urls.get_resolver()"


def reflect(root, kind, code, *, python=sys.executable, env=None, cwd=None):
    script = Path(__file__).with_name("reflection.py")
    command = [str(python), "-P", "-B", str(script), str(root), kind, code]
    done = subprocess.run(
        command, env=os.environ | (env or {}), cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def compare(export, real):
    """For each aspect, recon's facts and the framework's.

    Details are compared for the endpoints and entities that both sides have. Test code, and modules
    that the application does not import, are left out.
    """
    nodes = {node["id"]: node for node in export["nodes"]}
    loaded = set(real["modules"])
    own = [
        node
        for node in nodes.values()
        if node["file"] and "test" not in node["tags"] and nodes[node["file"]]["qualname"] in loaded
    ]

    def named(id):
        node = nodes.get(id, {"kind": None, "qualname": id})
        return OBJECT if node["kind"] == "variable" else node["qualname"]

    return _endpoints(own, real["endpoints"], named) | _entities(own, real["entities"], named)


def _last(name):
    """A library exports a class from other modules than the one that defines it."""
    return name.rpartition(".")[2]


def _endpoints(nodes, real, named):
    ours = {
        (node["method"], node["path"]): node
        for node in nodes
        if node["kind"] == "endpoint" and node["method"] not in IMPLICIT
    }
    theirs = {(it["method"], it["path"]): it for it in reversed(real)}
    found = {"endpoints": (set(ours), set(theirs))}
    for aspect in ("handlers", "parameters", "guards"):
        found[aspect] = set(), set()
    for key in ours.keys() & theirs.keys():
        node, other = ours[key], theirs[key]
        handlers = [named(node["handler"]), other["handler"]]
        if not node["handler"] or node["handler"].startswith("external:"):
            handlers = [name and _last(name) for name in handlers]
        for side, handler in zip(found["handlers"], handlers, strict=True):
            side.add((*key, handler))
        if "parameters" in other:
            listed = [it for it in node["parameters"] if it["location"] != "body"]
            found["parameters"][0].update((*key, it["name"], it["location"]) for it in listed)
            found["parameters"][1].update((*key, *it) for it in other["parameters"])
        if "guards" in other:
            found["guards"][0].update((*key, named(id)) for id in node["guards"])
            found["guards"][1].update((*key, name) for name in other["guards"])
    return found


def _entities(nodes, theirs, named):
    local = {node["id"] for node in nodes if node["kind"] in ("function", "method")}
    ours = {
        node["qualname"]: node["entity"]
        for node in nodes
        if "entity" in node and node["id"].rpartition(".")[0] not in local
    }
    sides = ours, theirs
    both = ours.keys() & theirs.keys()
    relations = set(), set()
    for name in both:
        # recon also lists bare foreign keys and fields that hold a model, which an ORM does not.
        stated = theirs[name].get("relations", {})
        relations[1].update((name, field, _last(to), kind) for field, (to, kind) in stated.items())
        relations[0].update(
            (name, it["field"], _last(named(it["target"])), it["multiplicity"])
            for it in ours[name]["relations"]
            if it["field"] in stated
        )
    return {
        "entities": tuple({(name, it["framework"]) for name, it in side.items()} for side in sides),
        "tables": tuple(
            {(it, side[it]["table"]) for it in both if side[it]["table"]} for side in sides
        ),
        "fields": (
            {(name, field["name"]) for name in both for field in ours[name]["fields"]},
            {(name, field) for name in both for field in theirs[name]["fields"]},
        ),
        "relations": relations,
    }
