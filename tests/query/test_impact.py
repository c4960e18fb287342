import subprocess
import sys

import pytest

from recon_tasks import UsageError
from tests.sandbox import Sandbox

LIBRARY = """
    from first import helper

    RATE = 2


    def double(x):
        return x * RATE


    def triple(x):
        return x * 3


    def assisted():
        return helper()


    class Box:
        size = 1

        def __len__(self):
            return triple(1)

        @property
        def label(self):
            return "box"

        @label.setter
        def label(self, value):
            self.text = value
    """
FILES = {
    "first.py": "def helper():\n    return 1\n",
    "second.py": "def helper():\n    return 2\n",
    "lib.py": LIBRARY,
    "page.html": "<p>\n",
    "conftest.py": """
        import pytest
        from lib import Box

        @pytest.fixture
        def box():
            return Box()
        """,
    "tests/shared.py": """
        from lib import double

        class Contract:
            def test_doubles(self):
                assert double(1) == 2
        """,
    "tests/test_lib.py": """
        import unittest
        from lib import assisted, triple
        from shared import Contract

        def test_triple():
            assert triple(1) == 3

        def test_box(box):
            assert len(box) == 3

        class TestInherits(Contract):
            pass

        class TestReplaces(Contract):
            def test_doubles(self):
                pass

        class Old(unittest.TestCase):
            def setUp(self):
                self.value = assisted()

            def test_value(self):
                assert self.value
        """,
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return Sandbox(tmp_path_factory.mktemp("library")).write(FILES)


@pytest.fixture
def edited(sandbox):
    sandbox.write(FILES).commit()
    return sandbox


def names(records):
    return [record.id.rpartition("::")[2] for record in records]


@pytest.mark.parametrize(
    ("target", "tests"),
    [
        ("RATE", ["TestInherits::test_doubles"]),
        ("triple", ["test_box", "test_triple"]),
        ("Box.size", ["test_box"]),
        ("first.helper", ["Old::test_value"]),
        ("second.helper", []),
    ],
)
def test_which_tests_are_reached(library, target, tests):
    assert library.project.impact(target).pytest == tuple(f"tests/test_lib.py::{t}" for t in tests)


def test_pytest_accepts_what_is_printed_from_any_folder(library, ask):
    folder = library.root / "tests"
    arguments = ask(folder, "impact", "../lib.py", "--tests").split()
    command = [sys.executable, "-B", "-m", "pytest", "-q", "--disable-plugin-autoload", *arguments]
    done = subprocess.run([*command, "--rootdir=.."], cwd=folder, capture_output=True, text=True)
    assert "5 passed" in done.stdout, done.stdout + done.stderr


def test_nearest_first_and_each_with_its_chain(zoo):
    answer = zoo.project.impact("bark")
    assert names(answer.symbols) == ["Dog.speak", "Animal.greet", "call", "tour"]
    assert [it.via for it in answer.symbols] == ["calls", "dispatch", "dispatch", "calls"]
    (test,) = answer.tests
    chain = [id.partition("::")[2] for id in test.chain]
    assert (chain, test.depth) == (["bark", "Dog.speak", "call", "tour", "test_tour"], 4)
    assert names(zoo.project.impact("bark", depth=1).symbols) == ["Dog.speak"]
    assert "poke" in names(zoo.project.impact("bark", possible=True).symbols)
    limited = zoo.project.impact("bark", limit=1)
    assert (len(limited.symbols), limited.totals["symbols"]) == (1, 4)


def test_a_folder_is_all_its_files(zoo):
    assert {it.file for it in zoo.project.impact("zoo/").changed} == {
        "zoo/__init__.py",
        "zoo/animals.py",
        "zoo/keeper.py",
    }


def test_a_handler_reaches_its_endpoint_and_the_clients_of_that(sandbox):
    sandbox.write(
        {
            "api.py": """
                from fastapi import FastAPI
                from pydantic import BaseModel

                app = FastAPI()

                class User(BaseModel):
                    name: str

                @app.get("/users")
                def users() -> list[User]: ...
                """,
            "test_api.py": """
                from fastapi.testclient import TestClient
                from api import app

                def test_users():
                    TestClient(app).get("/users")
                """,
            "client.ts": 'export function load() { return fetch("/users") }\n',
        }
    )
    answer = sandbox.project.impact("User.name")
    assert names(answer.entities) == ["User"]
    assert answer.pytest == ("test_api.py::test_users",)
    assert [it.name for it in answer.endpoints] == ["GET /users"]
    assert ("client.ts::load", "requests") in [(it.id, it.via) for it in answer.symbols]


def test_a_method_that_only_a_library_calls_reaches_the_users_of_its_class(sandbox):
    code = """
        import abc
        from django.forms import Form

        class Signup(Form):
            def clean_name(self):
                return self.helper()
            def helper(self): ...
            def save(self):
                super().save()

        class Plain(abc.ABC):
            def unused(self): ...

        def view():
            return Signup(), Plain()

        def saver(form: Signup):
            form.save()
        """
    ask = sandbox.write({"forms.py": code}).project.impact
    (view,) = (it for it in ask("helper").symbols if it.name == "view")
    assert [id.rpartition("::")[2] for id in view.chain[1:3]] == ["Signup.clean_name", "Signup"]
    assert "view" in names(ask("save").symbols)
    assert ask("unused").symbols == ()
    assert "view" in names(ask("unused", possible=True).symbols)


def test_top_level_code_reaches_the_variables_that_it_shapes(sandbox):
    code = """
        def first(): ...
        def second(): ...
        LIMIT = 3
        STEPS = [
            first,
            LIMIT,
        ]
        STEPS.append(second)
        def run(): return STEPS
        def bounded(): return LIMIT
        """
    sandbox.write({"steps.py": code})
    for target in ("first", "second"):
        assert names(sandbox.project.impact(target).symbols) == ["STEPS", "steps.py", "run"]


def test_since_maps_changed_lines_to_symbols(edited, ask):
    assert edited.project.impact(since="HEAD").changed == ()
    edited.replace("lib.py", "x * 3", "3 * x")
    edited.commit()
    edited.replace("lib.py", "self.text = value", "self.text = value or ''")
    edited.replace("lib.py", "def double", "# Twice.\n\n\ndef double")
    edited.write({"fresh é.py": "def new(): ...\n", "page.html": "<b>\n"})
    answer = edited.project.impact(since="HEAD~1")
    assert names(answer.changed) == ["fresh é.py", "new", "triple", "Box.label"]
    assert answer.unmapped == ("page.html",)
    assert names(answer.tests) == ["test_triple", "test_box"]
    assert "triple" not in names(edited.project.impact(since="HEAD").changed)
    assert not (edited.root / ".ste/state").exists()
    assert ask(edited, "impact", "--since", "HEAD~1").splitlines()[:5] == [
        "changed:",
        "  fresh é.py:1  (module), new",
        "  lib.py:13  triple, Box.label",
        "changed, but not code that recon reads:",
        "  page.html",
    ]


def test_since_counts_deleted_symbols_and_files(edited):
    edited.replace("lib.py", "def double(x):\n    return x * RATE\n\n\n", "")
    edited.delete("first.py")
    answer = edited.project.impact(since="HEAD")
    assert (answer.changed, names(answer.deleted)) == ((), ["first.py", "helper", "double"])
    assert answer.pytest == (
        "tests/test_lib.py::Old::test_value",
        "tests/test_lib.py::TestInherits::test_doubles",
    )
    assert answer.tests[0].chain == ("lib.py::double", "tests/shared.py::Contract.test_doubles")


def test_since_sees_a_name_that_now_means_something_else(edited):
    edited.replace("lib.py", "from first import", "from second import")
    reached = edited.project.impact(since="HEAD").symbols
    assert ("assisted", "relinked") in [(it.name, it.via) for it in reached]
    assert "triple" not in names(reached)


def test_since_in_a_project_below_the_top_of_its_repository(sandbox):
    sandbox.write({'sub/a "é".py': "def f():\n    a()\n    b()\n", "other.py": "x = 1\n"}).commit()
    sandbox.git("config", "diff.noprefix", "true")
    sandbox.write({'sub/a "é".py': "def f():\n    a()", "other.py": "x = 2\n"})
    answer = Sandbox(sandbox.root / "sub").project.impact(since="HEAD")
    assert (names(answer.changed), answer.unmapped) == (["f"], ())


def test_bad_usage(edited):
    with pytest.raises(UsageError, match="--since"):
        edited.project.impact()
    with pytest.raises(UsageError, match="unknown revision"):
        edited.project.impact(since="nonsense")


def test_receivers_of_one_signal_share_its_senders(sandbox):
    code = """
        from django.dispatch import Signal, receiver
        paid, sent = Signal(), Signal()
        def log(): ...
        @receiver(paid)
        def first(sender): log()
        @receiver(paid)
        def second(sender): log()
        @receiver(sent)
        def third(sender): log()
        def pay(): paid.send(None)
        def send(): sent.send(None)
        """
    ask = sandbox.write({"a.py": code}).project.impact
    assert {"pay", "send"} < {it.name for it in ask("log").symbols}
    assert {it.name for it in ask("second").symbols} & {"pay", "send"} == {"pay"}


def test_a_line_of_a_template_alters_no_variable(sandbox):
    script = "<script setup>\nconst loading = false\nfunction go() {}\n</script>\n"
    sandbox.write({"A.vue": script + '<template><b @click="go()" :a="loading" /></template>\n'})
    assert [it.id for it in sandbox.project.impact("go").symbols] == ["A.vue"]


def test_a_library_may_call_a_method_whose_base_only_its_overrides_call(sandbox):
    code = """
        from rest_framework import serializers, viewsets
        class Base(serializers.ModelSerializer):
            def create(self, data): return super().create(data)
        class Plan(Base):
            def create(self, data): return super().create(data)
        class View(viewsets.ModelViewSet):
            serializer_class = Plan
        """
    reached = sandbox.write({"a.py": code}).project.impact("Plan.create").symbols
    assert "View" in {it.name for it in reached}
