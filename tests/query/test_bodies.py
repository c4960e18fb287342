"""Search by what is inside a definition, and the index that makes it fast."""

import pytest

from recon_tasks import Project
from recon_tasks.engine import texts

FILES = {
    "api.py": """
        from fastapi import FastAPI

        from billing import settle

        app = FastAPI()


        @app.post("/orders/{id}/pay")
        def submit(id):
            return settle(id)


        def orders_pay():
            "Pay orders. The card was declined for orders that post no pay."
        """,
    "billing.py": """
        def settle(id):
            return attempt(id)


        def attempt(id):
            # Back off, since the gateway throttles bursts.
            raise ValueError(f"The card {id} was declined by its issuer")
        """,
    "letters.ts": "export function t(s: string) {\n  return don(s) + 'quokka'\n}\n",
}


@pytest.fixture
def app(sandbox):
    return sandbox.write(FILES)


def ids(sandbox, query):
    return [hit.id for hit in sandbox.project.search(query).results]


def test_comments_and_strings_are_found_with_their_line(app):
    (hit,) = app.project.search("throttled burst").results
    assert (hit.id, hit.snippet[:18]) == ("billing.py::attempt", "line 6: # Back off")
    assert ids(app, "quokka") == ["letters.ts::t"]


def test_a_message_with_its_values_filled_in_wins(app):
    task = "orders can't pay: The card 4242 was declined by its issuer"
    assert app.project.context(task).results[0].id == "billing.py::attempt"


def test_a_route_wins(app):
    first = app.project.search("POST /orders/17/pay").results[0]
    assert (first.kind, first.name) == ("endpoint", "POST /orders/{id}/pay")


def test_contractions_are_not_words(app):
    assert ids(app, "don't throttle, it's the gateway's") == ["billing.py::attempt"]


def test_context_shows_the_chain_from_the_endpoint(app):
    answer = app.project.context("gateway throttles")
    names = [it.name for it in answer.chains[0]]
    assert (names[0], names[-2:]) == ("POST /orders/{id}/pay", ["settle", "attempt"])
    assert "settle billing.py:1 -> attempt billing.py:5" in answer.text


def test_a_long_definition_shows_the_line_that_was_sought(sandbox):
    filler = "    x += 1\n" * 400
    sandbox.write({"big.py": f"def total(x):\n{filler}    x = wombat(x)\n{filler}"})
    assert "x = wombat(x)" in sandbox.project.context("wombat", budget=300).text


def test_an_update_reads_one_source_and_equals_a_fresh_index(app, monkeypatch):
    ids(app, "gateway")
    app.replace("billing.py", "throttles", "rations")
    app.delete("letters.ts")
    read, real = [], texts.read_sources
    monkeypatch.setattr(texts, "read_sources", lambda root, it: read.extend(it) or real(root, it))
    updated = app.project.search("rations throttles quokka orders")
    assert read == ["billing.py"]
    assert ids(app, "throttles quokka") == []
    app.project.clean()
    assert Project(app.root).search("rations throttles quokka orders") == updated


def test_no_build_pays_for_the_index_and_no_slice_holds_it(app):
    app.build()
    assert not (app.root / ".ste/cache/text.db").exists()
    assert ids(app, "throttles")
    app.build()
    assert not any(b"throttl" in content for content in app.state().values())


def test_a_damaged_index_is_made_again(app):
    before = ids(app, "throttles")
    index = app.root / ".ste/cache/text.db"
    index.write_bytes(b"junk" * 2000)
    assert ids(app, "throttles") == before == ["billing.py::attempt"]
    assert index.read_bytes().startswith(b"SQLite")
