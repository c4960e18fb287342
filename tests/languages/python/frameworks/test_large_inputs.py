"""Long lists and deep nests keep their routes, or say that a part is unknown."""


def paths(sandbox):
    assert not sandbox.build().problems
    return {node["path"] for node in sandbox.export()["nodes"] if node["kind"] == "endpoint"}


def test_a_long_run_of_appends_and_conditions(sandbox):
    lines = ["from django.urls import path", "def view(): ...", "urlpatterns = []"]
    lines += [f"urlpatterns.append(path('{n}', view))" for n in range(120)]
    lines += [f"if view: urlpatterns += [path('{n}', view)]" for n in range(120, 135)]
    sandbox.write({"urls.py": "\n".join(lines)})
    assert paths(sandbox) == {f"/{n}" for n in range(135)}


def test_mounts_that_double_at_each_level(sandbox):
    lines = ["from fastapi import APIRouter, FastAPI", "r0 = FastAPI()"]
    for n in range(1, 41):
        lines += [f"r{n} = APIRouter()"]
        lines += [f"r{n - 1}.include_router(r{n}, prefix='/{side}')" for side in "ab"]
    sandbox.write({"app.py": "\n".join([*lines, "@r40.get('/leaf')", "def leaf(): ..."])})
    found = paths(sandbox)
    assert 0 < len(found) <= 100
    assert all(path.startswith("/{?}") and path.endswith("/leaf") for path in found)
