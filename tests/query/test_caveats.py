"""An answer that may be incomplete says so, and no other does."""

import json

import pytest

from tests.sandbox import Sandbox

FILES = {
    "shop/__init__.py": "",
    "shop/api.py": """
        from fastapi import FastAPI
        from shop.steps import relay

        app = FastAPI()

        @app.get("/orders/{id}")
        def order(id):
            return relay(id)

        @app.get("/health")
        def health(): ...
        """,
    "shop/steps.py": """
        import os
        from far import write

        def relay(thing):
            return thing.save()

        class Row:
            def save(self):
                return write()
        """,
    "far.py": "def write(): ...\ndef quiet(): ...\n",
    "user.py": "from shop.steps import Row\n",
    "long.py": "def long():\n" + "".join(f"    x{n} = 1\n" for n in range(2, 300)) + "long()\n",
    "tests/test_far.py": "def write(): ...\n",
    "fast.pyx": "from far import write\n",
    "web.test.ts": 'it("asks", () => fetch("/v3/health"))\n',
    "run.sh": "echo quiet\n",
    "web.ts": """
        export function load(id) { return fetch(`/v2/orders/${id}`) }
        export function keep(row) { return row.save() }
        """,
}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("app")).write(FILES)


def places(answer):
    return {it.kind: [f"{at.file}:{at.line}" for at in it.places] for it in answer.caveats}


def test_an_answer_with_nothing_unknown_has_no_caveat(app):
    assert app.project.callers("quiet").caveats == app.project.impact("quiet").caveats == ()


def test_a_test_whose_request_could_match_is_selected(app):
    assert [(it.via, it.certain) for it in app.project.impact("health").tests] == [
        ("unlinked", False)
    ]


def test_unresolved_calls_have_places_and_stay_in_their_language(app, ask):
    for question in (app.project.callers, app.project.show, app.project.impact):
        assert places(question("Row.save")) == {"unresolved_calls": ["shop/steps.py:5"]}
    assert "at shop/steps.py:5" in ask(app, "callers", "Row.save")
    reached = {it.name for it in app.project.impact("Row.save", possible=True).symbols}
    assert "relay" in reached and "keep" not in reached
    assert not app.project.path("keep", "Row.save", possible=True).found
    assert app.project.path("relay", "Row.save", possible=True).found


def test_unlinked_requests_that_could_match(app, ask):
    for answer in (app.project.callers("order"), app.project.impact("relay")):
        assert places(answer) == {"unlinked_requests": ["web.ts:1"]}
    assert "1 unlinked request could belong here, at web.ts:1" in ask(app, "impact", "relay")


def test_unread_files_and_a_test_helper_of_the_same_name(app, ask):
    answer = json.loads(ask(app, "callers", "write", "--json"))
    assert answer["target"]["id"] == "far.py::write"
    assert {it["kind"]: it["places"][0]["file"] for it in answer["caveats"]} == {
        "test_namesakes": "tests/test_far.py",
        "unread_files": "fast.pyx",
    }
    text = ask(app, "show", "write")
    assert "has this name too, at tests/test_far.py:1" in text and "fast.pyx:1" in text


def test_path_shows_how_far_it_got(app, ask):
    assert ask(app, "path", "order", "far.write", code=1).splitlines()[1:4] == [
        "  from the start: order -> relay",
        "  unresolved there: shop/steps.py:5 `save`, which may be the missing step",
        "  to the end: Row.save -> write",
    ]
    gap = app.project.path("order", "quiet").gap
    assert ([it.name for it in gap.stopped_at], gap.fits) == (["save"], False)


def test_a_folder_is_all_its_files(app, ask):
    assert {"far.py", "external:python:os"} < {it.id for it in app.project.deps("shop/").results}
    assert [it.id for it in app.project.dependents("shop").results] == ["user.py"]
    assert ask(app, "dependents", "shop/").startswith("shop/  (folder): 1 dependent")


def test_show_has_the_line_that_was_asked_for(app, ask):
    for line in (3, 81, 200, 299):
        assert f"{line:>5}      x{line} = 1" in ask(app, "show", f"long.py:{line}")
    assert "  300  long()" in ask(app, "show", "long.py:300")


def test_a_slash_in_the_pattern_of_a_route_divides_no_segments(sandbox):
    urls = """
        from django.urls import re_path
        def detail(request, pk): ...
        urlpatterns = [re_path(r"^api/books/(?P<pk>[^/.]+)/$", detail)]
    """
    client = "export const load = (kind, id) => fetch(`/api/${kind}/${id}/`)\n"
    sandbox.write({"urls.py": urls, "web.ts": client})
    assert places(sandbox.project.callers("detail")) == {"unlinked_requests": ["web.ts:1"]}


def test_the_nearest_unresolved_call_is_named_first(sandbox):
    call = "def use(it): it.keep()\n"
    sandbox.write(
        {"a/far.py": call, "z/near.py": call, "z/row.py": "class Row:\n def keep(s): ..."}
    )
    for question in (sandbox.project.callers, sandbox.project.impact):
        assert places(question("Row.keep")) == {"unresolved_calls": ["z/near.py:1", "a/far.py:1"]}
