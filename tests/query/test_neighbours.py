import pytest

from recon_tasks import UsageError


def brief(steps):
    return [(step.id.rpartition("::")[2], step.via) for step in steps]


def test_callers_include_calls_through_the_base_method(zoo):
    answer = zoo.project.callers("Cat.speak")
    # Not Dog.speak: its `super().speak()` can only go up.
    assert brief(answer.results) == [("Animal.greet", "dispatch"), ("call", "dispatch")]
    assert {it.through for it in answer.results} == {"zoo/animals.py::Animal.speak"}


def test_unresolved_calls_are_counted_and_listed_only_when_asked(zoo):
    answer = zoo.project.callers("Animal.speak")
    assert (answer.unresolved_count, answer.possible) == (1, ())
    asked = zoo.project.callers("Animal.speak", possible=True)
    assert [(it.source, it.lines) for it in asked.possible] == [("zoo/keeper.py::poke", (13,))]
    assert asked.results == answer.results
    (call,) = zoo.project.callees("poke", possible=True).possible
    assert (call.name, len(call.candidates)) == ("speak", 3)


def test_calling_a_class_calls_the_constructor_that_it_inherits(zoo):
    assert brief(zoo.project.callers("Animal.__init__").results) == [("adopt", "constructs")]
    assert brief(zoo.project.callees("adopt", depth=2).results) == [
        ("Puppy", "calls"),
        ("Animal.__init__", "constructs"),
    ]


def test_depth_and_limit(zoo):
    found = zoo.project.callers("adopt", depth=0).results
    assert [(it.name, it.depth) for it in found] == [
        ("tour", 1),
        ("test_adopt", 1),
        ("test_tour", 2),
    ]
    assert found[2].previous == "zoo/keeper.py::tour"
    limited = zoo.project.callers("adopt", depth=2, limit=1)
    assert (limited.results, limited.total) == (found[:1], 3)


def test_recursion_is_listed_once(zoo):
    assert brief(zoo.project.callers("countdown", depth=0).results) == [("countdown", "calls")]


def test_kinds_of_edges_and_of_nodes(zoo):
    ask = zoo.project
    subclasses = ask.dependents("Animal", kind="inherits", depth=0).results
    assert [it.name for it in subclasses] == ["Cat", "Dog", "Puppy"]
    assert [it.name for it in ask.deps("Puppy", kind="inherits", depth=0).results] == [
        "Dog",
        "Animal",
    ]
    assert [it.name for it in ask.deps("Dog", kind="env_var", depth=0).results] == ["BARK"]
    with pytest.raises(UsageError, match="inherits"):
        ask.deps("Dog", kind="extends")


def test_the_neighbours_of_a_file_are_files(zoo):
    assert brief(zoo.project.deps("zoo/keeper.py").results) == [("zoo/animals.py", "imports")]
    found = zoo.project.dependents("zoo/animals.py", depth=2).results
    assert [it.id for it in found] == ["zoo/__init__.py", "zoo/keeper.py", "tests/test_zoo.py"]


def test_path(zoo):
    assert brief(zoo.project.path("test_tour", "bark").steps) == [
        ("tour", "calls"),
        ("call", "calls"),
        ("Animal.speak", "calls"),
        ("Dog.speak", "dispatch"),
        ("bark", "calls"),
    ]
    files = zoo.project.path("tests/test_zoo.py", "zoo/animals.py").steps
    assert brief(files) == [("zoo/keeper.py", "imports"), ("zoo/animals.py", "imports")]
    assert zoo.project.path("Puppy", "Animal", kind="inherits").steps[0].name == "Dog"
    assert not zoo.project.path("bark", "tour").found
    assert not zoo.project.path("poke", "bark").found
    guessed = zoo.project.path("poke", "bark", possible=True).steps
    assert brief(guessed) == [("Dog.speak", "possible"), ("bark", "calls")]


def test_show(zoo):
    shown = zoo.project.show("bark")
    assert shown.passages[0].text.startswith("@functools.lru_cache(\n")
    assert brief(shown.incoming) == [("Dog.speak", "calls")]
    assert [it.line for it in zoo.project.show("Animal.name").passages] == [21, 25]
    outline = zoo.project.show("zoo/animals.py").members
    assert [it.name for it in outline if it.depth == 1] == ["Animal", "Dog", "Puppy", "Cat", "bark"]
    assert zoo.project.show("broken.py").problems


def test_source_is_read_in_its_own_encoding(sandbox):
    sandbox.write(
        {"old.py": "# coding: latin-1\r\ndef f():\r\n    return 'é'\r\n".encode("latin-1")}
    )
    assert sandbox.project.show("f").passages[0].text == "def f():\n    return 'é'"


def test_a_library_stands_for_all_that_is_used_of_it(sandbox):
    a, b = "from lib.orm import get\ndef f(): get()\n", "import lib.sql\nimport library\n"
    project = sandbox.write({"a.py": a, "b.py": b, "c.py": "import library\n"}).project
    assert {it.id for it in project.dependents("lib").results} == {"a.py", "a.py::f", "b.py"}
    assert [it.id for it in project.callers("lib.orm").results] == ["a.py::f"]
    assert "a.py::f" in {it.id for it in project.impact("lib").symbols}
    assert project.path("f", "lib").found
    assert project.show("lib").incoming
    assert "a.py::f" in {it.id for it in project.export("lib").nodes}
    assert "lib.orm" in project.draw("lib")
