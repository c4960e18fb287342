import pytest

from tests.forked import recon

FILES = {
    "models.py": """
        from pydantic import BaseModel
        class Owner(BaseModel):
            mail: str
        class Item(BaseModel):
            price: int
            owner: Owner
        def load(): ...
        """,
    "api.py": """
        from fastapi import Depends, FastAPI, Query
        from models import Item, load
        app = FastAPI()
        def signed_in(): ...
        @app.get("/items/{id}", dependencies=[Depends(signed_in)])
        def item(id: int, page: int = 1) -> Item:
            load()
        """,
    "test_models.py": "from models import load\ndef test_load():\n    load()\n",
    "recon.toml": '[[rules]]\nname = "pure"\nfrom = ["models.py"]\nforbid = ["api.py"]\n',
}


@pytest.fixture
def repository(sandbox):
    sandbox.write(FILES).commit()
    return sandbox


@pytest.mark.parametrize(
    ("path", "old", "new", "breaks"),
    [
        ("api.py", "/items/", "/things/", [("route", "")]),
        ("api.py", "{id}", "{id:int}", []),
        ("api.py", ", dependencies=[Depends(signed_in)]", "", [("guard", "api.py::signed_in")]),
        ("api.py", "page: int = 1", "page: int", [("required_parameter", "page")]),
        ("api.py", "= 1", "= Query(...)", [("required_parameter", "page")]),
        ("api.py", "= 1", "= Query(gt=0)", [("required_parameter", "page")]),
        ("api.py", "= 1", "= Query(None), more: str = ''", []),
        ("models.py", "price", "cost", [("response_field", "price")]),
        ("models.py", "mail", "phone", [("response_field", "owner.mail")]),
        ("models.py", "Owner", "Person", []),
    ],
)
def test_what_breaks_a_client(repository, path, old, new, breaks):
    repository.replace(path, old, new)
    assert [(it.aspect, it.subject) for it in repository.project.diff().api] == breaks


def test_a_request_breaks_with_its_route_however_it_fills_the_parameters(repository):
    client = """
        export const one = (id) => fetch(`/items/${id}`);
        export const first = () => fetch("/items/1");
        export const never = () => fetch("/other/1");
    """
    repository.write({"web.ts": client}).commit()
    repository.replace("api.py", "/items/", "/things/")
    assert [tuple(it)[:3] for it in repository.project.diff().broken] == [
        ("web.ts::one", "requests", "api.py::GET /items/{id}"),
        ("web.ts::first", "requests", "api.py::GET /items/{id}"),
    ]


def test_markdown_has_what_is_reached_and_broken_and_only_named_faults_fail(repository):
    repository.replace("models.py", "def load(): ...", "def load():\n    import api")
    text = recon(repository, "diff", "--format", "markdown", "--fail-on", "broken,api").out
    assert "- `pure: api.py is forbidden` at `models.py:8`" in text
    assert "**Reached endpoints** (1)\n\n- `GET /items/{id}`" in text
    assert "**Reached tests** (1)\n\n- `test_load`" in text
    recon(repository, "diff", "--fail-on", "cycles", code=1)
    recon(repository, "diff", "--fail-on", "rules", code=1)
    repository.commit()
    recon(repository, "diff", "--fail-on", "rules")
    assert "not cycle" in recon(repository, "diff", "--fail-on", "cycle", code=2).err
