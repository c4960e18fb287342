"""Routes and entities, against the frameworks' own answers. `benchmarks.servers` records those."""

import json
import re

import pytest

from tests.sandbox import FIXTURES


def recorded(name):
    return set(json.loads((FIXTURES / "servers" / f"{name}.json").read_text()))


def built(sandbox, name):
    assert not sandbox.copy_fixture(f"servers/{name}").build().problems
    return sandbox.export()["nodes"]


def respelled(route):
    """Without a slash at the end, and with Next.js's parameters as recon writes them."""
    route = re.sub(r"/\[\[\.\.\.(\w+)\]\]", r"{/*\1}", route)
    route = re.sub(r"\[(\w+)\]", r":\1", re.sub(r"\[\.\.\.(\w+)\]", r"*\1", route))
    return re.sub(r"(?<! )/$", "", route)


@pytest.mark.parametrize("name", ["nest", "fastify", "hono", "next"])
def test_routes_equal_the_framework_s(sandbox, name):
    endpoints = [node for node in built(sandbox, name) if node["kind"] == "endpoint"]
    assert {node["name"] for node in endpoints} == set(map(respelled, recorded(name)))
    assert all(node["handler"] and not node.get("tags") for node in endpoints)


@pytest.mark.parametrize("name", ["typeorm", "prisma"])
def test_entities_equal_the_framework_s(sandbox, name):
    found = set()
    for node in built(sandbox, name):
        if entity := node.get("entity"):
            found.add(f"{node['name']} in {entity['table']}")
            found.update(f"{node['name']}.{field['name']}" for field in entity["fields"])
            found.update(
                f"{node['name']}.{it['field']} {it['multiplicity']} {it['target'].split('::')[1]}"
                for it in entity["relations"]
            )
    assert found == recorded(name)
