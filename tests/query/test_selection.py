"""`impact` selects: by field, by meaning, and as the runners collect."""

import subprocess
import sys

import pytest

from tests.sandbox import Sandbox

MODELS = {
    "db.py": """
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

        class Base(DeclarativeBase): ...

        class Dish(Base):
            __tablename__ = "dish"
            note: Mapped[str | None] = mapped_column()
            hint: Mapped[str | None] = mapped_column()

        class Cook(Base):
            __tablename__ = "cook"
            dishes: Mapped[list[Dish]] = relationship()
        """,
    "api.py": """
        from fastapi import FastAPI
        from pydantic import BaseModel
        from db import Cook, Dish

        app = FastAPI()

        class Item(BaseModel):
            name: str
            hint: str | None = None

        class Menu(BaseModel):
            items: list[Item]

        def sample():
            return Item(name="x")

        @app.get("/menu")
        def menu() -> Menu: ...

        @app.post("/items")
        def add(item: Item): ...

        @app.get("/count")
        def count():
            return len([sample()])

        @app.get("/cooks")
        def cooks():
            return Cook()

        def menu_of(cook: Cook):
            return cook.dishes

        def read():
            return load(Dish, Item)

        def noted():
            return Dish(note="x")

        @app.put("/hints")
        def hints() -> int:
            return len([hinted()])

        def hinted():
            return Item(name="x", hint="y")

        @app.put("/notes")
        def notes():
            noted()
        """,
}


def test_a_field_reaches_what_reads_writes_or_serialises_it(sandbox):
    ask = sandbox.write(MODELS).project.impact

    def endpoints(*arguments, **options):
        return {it.name for it in ask(*arguments, **options).endpoints}

    assert endpoints("Item.hint") == {"GET /menu", "POST /items", "PUT /hints"}
    assert endpoints("Item.name") == {"GET /menu", "POST /items", "GET /count", "PUT /hints"}
    assert "GET /count" in endpoints("Item.hint", possible=True)
    (unfollowed,) = ask("Item.hint").caveats
    assert "api.sample" in [it.name for it in unfollowed.places]
    assert endpoints("Dish.note") == {"PUT /notes"}
    assert "menu_of" in [it.name for it in ask("Dish.note").symbols]
    assert endpoints("Dish.hint") == {"GET /menu", "POST /items", "PUT /hints"}
    assert "GET /cooks" not in endpoints("Dish")
    assert {"Cook", "menu_of"} < {it.name for it in (*ask("Dish").entities, *ask("Dish").symbols)}


def test_a_field_reaches_the_views_of_the_serializers_that_list_it(sandbox):
    code = """
        from django.db import models
        from django.urls import path
        from rest_framework import generics, serializers

        class Book(models.Model):
            title = models.TextField()
            note = models.TextField(null=True)

        class Short(serializers.ModelSerializer):
            class Meta:
                model = Book
                fields = ["title"]

        class Long(serializers.ModelSerializer):
            class Meta:
                model = Book
                fields = "__all__"

        class ShortView(generics.ListAPIView):
            queryset = Book.objects.all()
            serializer_class = Short

        class LongView(generics.ListAPIView):
            serializer_class = Long

        urlpatterns = [path("short/", ShortView.as_view()), path("long/", LongView.as_view())]
        """
    ask = sandbox.write({"urls.py": code, "settings.py": 'ROOT_URLCONF = "urls"\n'}).project.impact
    assert {it.name for it in ask("Book.note").endpoints} == {"GET /long/"}
    assert {it.name for it in ask("Book.title").endpoints} == {"GET /long/", "GET /short/"}


def test_the_certain_comes_before_the_merely_reachable(sandbox):
    code = """
        class Base:
            def run(self): ...
        class Child(Base):
            def run(self): ...
        def any_(it: Base): it.run()
        def near(): Child().run()
        def far(): near()
        """
    symbols = sandbox.write({"a.py": code}).project.impact("Child.run").symbols
    assert [(it.name, it.certain) for it in symbols] == [
        ("near", True),
        ("far", True),
        ("any_", False),
    ]


PYTHON = '''
def area(a, b):
    """>>> area(1, 1)"""
    if a:
        b = max(a, b)
    return b, '# one'

def use():
    return area(1, 2)

def describe():
    return area.__doc__
'''
SCRIPT = "export function f(a) { return g(a, 'x') }\nfunction g(...a) { return (a[0] + 1) * 2 }\n"


def test_only_a_change_of_meaning_reaches_anything(sandbox):
    files = {"a.py": PYTHON, "b.ts": SCRIPT}
    sandbox.write({**files, "pytest.ini": "[pytest]\naddopts = --doctest-modules\n"}).commit()

    def after(path, old, new):
        assert old in files[path]
        sandbox.write({**files, path: files[path].replace(old, new)})
        return sandbox.project.impact(since="HEAD")

    for path, old, new, changed in [
        ("a.py", "max(a, b)", "max(\n            a,  # why\n            b,\n        )", []),
        ("a.py", "'# one'", '("# one")', []),
        ("a.py", "# one", "# two", ["area"]),
        ("a.py", "    return b,", "        return b,", ["area"]),
        ("b.ts", "return g(a, 'x') }", '\n  // why\n  return (g(a, "x",));\n}', []),
        ("b.ts", "(a[0] + 1) * 2", "a[0] + 1 * 2", ["g"]),
    ]:
        assert [it.name for it in after(path, old, new).changed] == changed, new
    answer = after("a.py", "area(1, 1)", "area(1, 3)")
    assert (answer.changed, [it.name for it in answer.reworded]) == ((), ["area"])
    assert ([it.name for it in answer.symbols], answer.pytest) == (["describe"], ("a.py",))


def case(header, name="test_it", extra="pass"):
    return f"class {header}:\n    {extra}\n    def {name}(self): f()\n"


START = "import unittest\nfrom lib import f\n"
SUITE = {
    "lib.py": "def f(): ...\n",
    "conftest.py": "",
    "tests/shared.py": START + "def test_shared(): f()\n" + case("TestShared"),
    "tests/test_a.py": START
    + "from shared import test_shared, TestShared as TestAgain\n"
    + case("TestOff", extra="__test__ = False")
    + "class TestOn(TestOff):\n    __test__ = True\nclass TestStillOff(TestOff): ...\n"
    + case("TestBuilt", extra="def __init__(self): ...")
    + case("Lone(unittest.TestCase)", "runTest")
    + case("Both(unittest.TestCase)", extra="def runTest(self): f()")
    + case("OwnSuite", "check_it"),
    "tests/relay.py": "from shared import *\n",
    "tests/listed.py": START + "__all__ = ['test_in']\ndef test_in(): f()\ndef test_out(): f()\n",
    "tests/test_star.py": "from relay import *\nfrom listed import *\n",
    "tests/test_off.py": START + "__test__ = False\ndef test_it(): f()\n",
    "tests/check_b.py": START + "def check_it(): f()\ndef test_it(): f()\n",
    "-x/test_c.py": START + "def test_it(): f()\n",
    "@y/test_d.py": START + "def test_it(): f()\n",
}
OWN = "[pytest]\npython_files = check_*.py test_a.py\npython_classes = *Suite\n"


def test_the_tests_are_those_that_pytest_collects(sandbox, ask):
    def collected(*arguments):
        command = [sys.executable, "-B", "-m", "pytest", "-q", "--co", "--disable-plugin-autoload"]
        done = subprocess.run([*command, *arguments], cwd=sandbox.root, capture_output=True)
        assert done.returncode == 0, done
        return set(done.stdout.decode().split("\n\n")[0].splitlines())

    sandbox.write(SUITE)
    for settings, count in (("[pytest]\n", 10), (OWN + "python_functions = check\n", 4)):
        sandbox.write({"pytest.ini": settings}).build()
        arguments = ask(sandbox, "impact", "lib.f", "--tests").split()
        assert {it.removeprefix("./") for it in arguments} == collected() == collected(*arguments)
        assert len(arguments) == count
    sandbox.write({"pytest.ini": "[pytest]\n"}).build()
    sandbox.replace(
        "tests/shared.py", "test_shared(): f()", "test_shared(): f()\ndef test_new(): f()"
    )
    sandbox.build()
    assert "tests/test_star.py::test_new" in sandbox.project.impact("lib.f").pytest
    sandbox.assert_equals_first_build()


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_javascript_tests_are_given_as_files(tmp_path, ask, runner):
    test = 'import {{ {0} }} from "./lib"\nit("a", () => {0}())\nit("b", () => {0}())\n'
    files = {f"{name}.test.ts": test.format(name) for name in "fg"}
    project = Sandbox(tmp_path).write(
        {"lib.ts": "export function f() {}\nexport function g() {}\n"}
    )
    project.write(files)
    assert ask(project, "impact", "lib.ts::f", "--tests", "--runner", runner) == "f.test.ts\n"
    assert ask(project, "impact", "lib.ts::f", "--tests") == ""
