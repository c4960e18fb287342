import json

import pytest
import yaml

from recon_tasks import Project
from recon_tasks.knowledge.architecture import upward_of
from recon_tasks.knowledge.leaders import leaders
from recon_tasks.query.export import plain

LAYERED = {
    "README.md": """
        # Ledger

        [![build](b.svg)](ci)

        Keeps [accounts](x) in **balance**. It is old.
        """,
    "app/__init__.py": "",
    "app/web/__init__.py": '"""The pages, e.g. Home. All are HTML."""',
    "app/web/pages.py": "from app.db import rows\nfrom app.base import text",
    "app/db/README.md": "# Storage\n\nRows on a disk.",
    "app/db/__init__.py": "",
    "app/db/rows.py": "from app.base import text\ndef late():\n    from app.web import pages",
    "app/base/__init__.py": '"""Copyright 2020 Someone.\n\nbase\n~~~~\n\nText and time."""',
    "app/base/text.py": "import attrs, os",
    "tests/test_pages.py": "import pytest\nfrom app.web import pages",
    "native/fast.zig": "",
}


def test_packages_have_purposes_and_layers_despite_a_cycle(sandbox):
    it = sandbox.write(LAYERED).project.overview()
    assert (it.name, it.purpose) == ("Ledger", "Keeps accounts in balance.")
    assert [package[:3] for package in it.packages] == [
        ("app", "", None),
        ("app/base", "Text and time.", 0),
        ("app/db", "Rows on a disk.", 1),
        ("app/web", "The pages, e.g. Home.", 2),
    ]
    assert upward_of(it) == [("app/db", "app/web", "deferred", 1)]
    assert [cycle[:2] for cycle in it.package_cycles] == [("deferred", ("app/db", "app/web"))]
    assert (it.libraries, it.aside) == (("attrs",), (("tests", "tests"),))


def test_cycles_are_told_apart_by_the_weakest_import_that_they_need(sandbox):
    files = {
        "a.py": "import b",
        "b.py": "import a\ndef f():\n    import c",
        "c.py": "import a",
        "x.py": "import y",
        "y.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import x",
    }
    assert sandbox.write(files).project.overview().cycles == (
        ("import_time", ("a.py", "b.py"), ("a.py", "b.py")),
        ("deferred", ("a.py", "b.py", "c.py"), ("b.py", "c.py", "a.py")),
        ("type_only", ("x.py", "y.py"), ("x.py", "y.py")),
    )


def test_leaders_change_only_when_a_count_crosses_the_bar():
    counts = {"a": 41, "b": 40, "c": 12, "d": 11, "e": 3}
    assert leaders(counts, 3) == ("a", "b")
    assert leaders(counts | {"b": 42, "d": 13}, 3) == ("a", "b")
    assert leaders(counts, 4) == ("a", "b", "c", "d")
    assert leaders(counts | {"b": 10}, 3) == ("a", "b", "c")


def test_overview_prints_what_the_method_returns_and_writes_no_slice(sandbox):
    sandbox.write(LAYERED)
    printed = json.loads(sandbox.recon("overview", "--json").stdout)
    assert printed == plain(sandbox.project.overview())
    assert printed["unread"] == {"Zig": 1}
    text = sandbox.recon("overview").stdout
    assert "1 Zig file" in text
    assert "app/db -> app/web  deferred, from 1 module" in text
    assert sandbox.state() == {}
    sandbox.build()
    sandbox.assert_equals_first_build()


def test_without_a_refresh_the_answer_fits_the_graph_that_is_stored(sandbox):
    sandbox.write({"a.py": "", "b.py": ""}).build()
    sandbox.write({"a.py": "import b\nif __name__ == '__main__':\n    b.run()"}).project.export()
    unrefreshed = Project(sandbox.root, refresh=False)
    assert unrefreshed.overview().layers == (("b.py",), ("a.py",))
    assert [workflow.target for workflow in unrefreshed.workflows().results] == ["a.py"]


@pytest.mark.parametrize("files", [{}, {"notes.md": "# Notes"}, {"tests/test_a.py": ""}])
def test_a_project_without_code_has_an_empty_architecture(sandbox, files):
    sandbox.write(files).build()
    assert yaml.safe_load(sandbox.state()["graph/architecture.yaml"])["packages"] == []
    assert b"no code" in sandbox.state()["SUMMARY.md"]
    assert sandbox.build().mode == "none"
