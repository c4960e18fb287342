import json

import pytest
from markdown_it import MarkdownIt

FILES = {
    "shop/__init__.py": "",
    "shop/models.py": """
        from pydantic import BaseModel

        class Item(BaseModel):
            name: str
            price: int

        def tax(amount): ...
        def rate(): ...
        """,
    "shop/api.py": """
        from fastapi import FastAPI
        from shop.models import Item, tax

        app = FastAPI()

        @app.get("/items")
        def items() -> list[Item]:
            tax(1)
        """,
    "lib.py": "def helper(): ...\n",
    "main.py": "import lib\n\ndef run():\n    lib.helper()\n",
}


@pytest.fixture
def repository(sandbox):
    sandbox.write(FILES).commit()
    return sandbox


def changes(items):
    return [(item.change, item.id, *map(tuple, item.differences)) for item in items]


def test_moved_lines_are_no_change(repository):
    repository.replace("shop/models.py", "from pydantic", "# a comment\n\nfrom pydantic")
    assert "no change in the graph" in repository.recon("diff").stdout
    assert not (repository.root / ".ste/state").exists()


def test_symbols_signatures_and_calls(repository):
    repository.replace("shop/models.py", "def tax(amount): ...", "def tax(amount, region): rate()")
    repository.replace("lib.py", "def helper", "class Extra: ...\ndef helper")
    assert changes(repository.project.diff().symbols) == [
        ("added", "lib.py::Extra"),
        (
            "modified",
            "shop/models.py::tax",
            ("signature", "(amount)", "(amount, region)"),
            ("calls", None, "shop/models.py::rate"),
        ),
    ]


def test_a_move_whose_callers_follow_is_only_a_move(repository):
    repository.move("lib.py", "tools.py")
    repository.write({"main.py": FILES["main.py"].replace("lib", "tools")})
    diff = repository.project.diff()
    assert changes(diff.symbols) == [
        ("moved", "tools.py", ("id", "lib.py", "tools.py")),
        ("moved", "tools.py::helper", ("id", "lib.py::helper", "tools.py::helper")),
    ]
    assert diff.broken == ()
    assert "helper" not in repository.recon("diff").stdout


def test_references_that_broke(repository):
    repository.replace("shop/models.py", "def tax", "def levy")
    repository.delete("lib.py")
    assert [(it.source, it.kind, it.lines) for it in repository.project.diff().broken] == [
        ("main.py", "imports", (1,)),
        ("main.py::run", "calls", (4,)),
        ("shop/api.py", "imports", (2,)),
        ("shop/api.py::items", "calls", (8,)),
    ]


def test_endpoints_and_entity_fields(repository):
    repository.replace("shop/models.py", "price: int", "price: float\n    sku: str")
    repository.replace("shop/api.py", "items()", "items(page: int)")
    repository.replace("shop/api.py", "@app.get", '@app.post("/search")\n@app.get')
    diff = repository.project.diff()
    assert changes(diff.entities) == [
        (
            "modified",
            "shop/models.py::Item",
            ("field", "price: int", "price: float"),
            ("field", None, "sku: str"),
        )
    ]
    assert [(it.change, it.name) for it in diff.endpoints] == [
        ("added", "POST /search"),
        ("modified", "GET /items"),
    ]
    assert diff.endpoints[1].differences == (("parameter", None, "page: int in query"),)


def test_dependencies_and_new_cycles_between_two_revisions(repository):
    repository.write({"lib.py": "import main\n" + FILES["lib.py"]}).commit()
    repository.write({"lib.py": "not the work tree = \n"})
    for revisions in (["HEAD~", "HEAD"], ["HEAD~..HEAD"]):
        diff = json.loads(repository.recon("diff", *revisions, "--json").stdout)
        assert diff["dependencies"] == [
            {"change": "added", "source": "lib.py", "target": "main.py"}
        ]
        members = ["lib.py", "main.py"]
        assert diff["cycles"] == [{"kind": "import_time", "members": members, "joined": members}]
    assert repository.project.diff("HEAD", "HEAD~").cycles == ()


def test_text_from_code_stays_text_in_markdown(repository):
    annotation = "'`<img src=x>` | **b**'"
    repository.write({"new`.py": f"def added(a: {annotation}): ...\n"})
    html = MarkdownIt().render(repository.recon("diff", "--format", "markdown").stdout)
    assert "<img" not in html
    assert "`&lt;img src=x&gt;` | **b**" in html
    assert "<code>new`.py:1</code>" in html


def test_an_unknown_revision_is_bad_usage(repository):
    assert "unknown revision v9" in repository.recon("diff", "HEAD", "v9", code=2).stderr
