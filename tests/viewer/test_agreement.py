"""The page gives the answers of the commands."""

from contextlib import closing
from pathlib import Path

import pytest

from recon_tasks.config import Layout
from recon_tasks.query.trace.edits import Origins
from recon_tasks.query.trace.impact import impact
from recon_tasks.query.trace.neighbours import CALLEES, CALLERS, neighbours
from recon_tasks.query.trace.reach import steps_at
from recon_tasks.store.graph.database import open_linked
from recon_tasks.store.graph.view import Graph
from tests.sandbox import FIXTURES
from tests.viewer.agreement import LISTS, differences, ids_of, of_commands, of_script, on_screen
from tests.viewer.sources import ODD_STEPS

ON_SCREEN = 4  # of each project, the nodes whose lists are also read from the screen


def answers(root):
    """For every node, from the functions that the commands call once they have found it."""
    with closing(open_linked(Layout.of(root).store)) as store:
        graph = Graph(store)
        for node in graph.nodes():
            origins = Origins(steps_at(graph, [node]))
            reached = impact(graph, root, dict, origins, depth=None, possible=False, limit=None)
            calls = (neighbours(graph, node, way) for way in (CALLERS, CALLEES))
            yield node.id, of_commands(*calls, reached)


def compare(page, sandbox):
    page.goto(Path(sandbox.project.view().path).as_uri())
    page.wait_for_selector("h1")
    wanted = dict(answers(str(sandbox.root)))
    shown = zip(wanted.items(), of_script(page, wanted), strict=True)
    assert [line for (id, answer), it in shown for line in differences(id, answer, it)] == []
    project = sandbox.project
    for id in sorted(wanted, key=lambda it: -len(ids_of(wanted[it])))[:ON_SCREEN]:
        asked = of_commands(project.callers(id), project.callees(id), project.impact(id))
        assert on_screen(page, "impact", id) == ids_of(asked)
    return wanted


@pytest.mark.parametrize("name", sorted(it.name for it in FIXTURES.iterdir() if it.is_dir()))
def test_every_node_of_a_fixture(page, sandbox, name):
    wanted = compare(page, sandbox.copy_fixture(name))
    assert all(any(it[name] for it in wanted.values()) for name in ("callers", "endpoints"))


def test_steps_that_are_no_edges(page, sandbox):
    wanted = compare(page, sandbox.write(ODD_STEPS))
    assert "shapes.py::measure" in wanted["shapes.py::Tile.area"]["callers"]
    assert "shapes.py::report" in wanted["shapes.py::Square.__init__"]["callers"]
    assert "signals.py::send_5" in ids_of(wanted["signals.py::hear_1"])["symbols"]
    assert "retry.py::upload" in ids_of(wanted["retry.py::send"])["symbols"]
    assert "retry.py::download" not in ids_of(wanted["retry.py::send"])["symbols"]


def test_a_folder_stands_for_its_modules(page, sandbox):
    project = sandbox.copy_fixture("fastapi_shop").project
    page.goto(Path(project.view().path).as_uri())
    page.wait_for_selector("h1")
    for id in ("shop/services/", "tests/"):
        asked = of_commands(project.callers(id), project.callees(id), project.impact(id))
        assert of_script(page, [id]) == [asked]


def test_changes_list_and_mark_all_that_impact_reaches(page, sandbox):
    sandbox.write(ODD_STEPS).commit()
    sandbox.replace("tests/conftest.py", "import os", "import os\nos.environ['MODE'] = 'test'")
    sandbox.replace("api.py", "return []", "return [1]")
    sandbox.write({"other/test_new.py": "def test_new(): ...\n"}).delete("old/gone.py")
    page.goto(Path(sandbox.project.view(since="HEAD").path).as_uri())
    page.wait_for_selector("h1")
    for folder, mark in (("tests/", "changed"), ("other/", "added"), ("old/", "changed")):
        assert page.get_attribute(f'.card[title="{folder}"]', "data-mark") in (mark, "changed")

    answer = sandbox.project.impact(since="HEAD")
    wanted = ids_of({name: [it.id for it in getattr(answer, name)] for name in LISTS})
    assert on_screen(page, "changes") == wanted
    assert {"tests/test_shapes.py::test_area", "other/test_new.py::test_new"} <= wanted["tests"]
    assert wanted["endpoints"] == {"api.py::GET /items"}
    assert page.locator("[data-list] a.row:not(:has(.pill[data-mark]))").count() == 0
    on_screen(page, "node", "tests/test_shapes.py")
    assert page.get_attribute('.card[title$="::test_area"]', "data-mark") == "reached"
