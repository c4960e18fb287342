import json
import pickle

import pytest

from recon_tasks import AmbiguousTarget, TargetNotFound, UsageError

SPEAK = "zoo/animals.py::Dog.speak"


@pytest.mark.parametrize(
    ("target", "id"),
    [
        (SPEAK, SPEAK),
        ("zoo/animals.py::Dog::speak[case-1]", SPEAK),
        ("zoo.animals.Dog.speak", SPEAK),
        ("zoo.animals:Dog.speak", SPEAK),
        ("Dog.speak()", SPEAK),
        ("zoo.Hound", "zoo/animals.py::Dog"),
        ("zoo.Hound.speak", SPEAK),
        ("Puppy.speak", SPEAK),
        ("bark", "zoo/animals.py::bark"),
        ("zoo.keeper", "zoo/keeper.py"),
        ("keeper", "zoo/keeper.py"),
        ("keeper.py", "zoo/keeper.py"),
        ("./zoo/keeper.py", "zoo/keeper.py"),
        ("zoo\\keeper.py", "zoo/keeper.py"),
        ("zoo/", "zoo/__init__.py"),
        ("zoo/animals.py:32", SPEAK),
        ("zoo/animals.py:32:9:", SPEAK),
        ("zoo/animals.py:3", "zoo/animals.py"),
        ("zoo/animals.py:45", "zoo/animals.py::bark"),  # in its decorator
        ("zoo/animals.py:27", "zoo/animals.py::Animal.name"),  # in its setter
        ("README.md:3", "README.md::feeding-times"),
        ("BARK", "env:BARK"),
        ("functools.lru_cache", "external:python:functools.lru_cache"),
    ],
)
def test_each_form_of_target(zoo, target, id):
    assert zoo.project.show(target).node.id == id


def test_paths_may_be_absolute_or_start_at_the_working_folder(zoo, monkeypatch):
    assert zoo.project.show(f"{zoo.root}/zoo/animals.py:32").node.id == SPEAK
    monkeypatch.chdir(zoo.root / "tests")
    assert zoo.project.show("../zoo/animals.py::Dog.speak").node.id == SPEAK
    assert zoo.project.show("zoo/keeper.py").node.id == "zoo/keeper.py"


@pytest.mark.parametrize(
    ("target", "name"),
    [
        ("/health", "GET /health"),
        ("post /api/v1/orders", "POST /api/v1/orders/"),
        ("GET /api/v1/products/42?full=1", "GET /api/v1/products/{product_id}"),
    ],
)
def test_a_route_or_a_url_that_it_serves(shop, target, name):
    assert shop.project.show(target).node.name == name


def test_an_ambiguous_name_lists_ids_that_are_not(zoo, ask):
    with pytest.raises(AmbiguousTarget) as caught:
        zoo.project.callers("speak")
    ids = [node.id for node in caught.value.candidates]
    assert ids == [f"zoo/animals.py::{name}.speak" for name in ("Animal", "Cat", "Dog")]
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert f"{SPEAK}  method at zoo/animals.py:31" in ask(zoo, "show", "speak", code=1)
    answer = json.loads(ask(zoo, "show", "speak", "--json", code=1).partition("\n")[0])
    assert (answer["error"], [it["id"] for it in answer["candidates"]]) == ("ambiguous", ids)


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("adpot", "zoo/keeper.py::adopt"),
        ("Animal.gr", "zoo/animals.py::Animal.greet"),
        ("zoo/keeper.py::count", "zoo/keeper.py::countdown"),
        ("puppy", "zoo/animals.py::Puppy"),
        ("zoo/keepr.py", "zoo/keeper.py  module"),
        ("zoo/keeper.py::tuor", "zoo/keeper.py::tour"),
        ("zoo/keeper.py:999", "has no line 999"),
        ("generated/client.py::fetch", "generated/client.py is excluded"),
        ("generated.client.fetch", "generated/client.py is excluded"),
        ("notes.txt", "in no language that recon reads"),
        ("broken.py::missing", "has a problem"),
        ("../outside.py", "not a file or route of the project"),
        ("qqqqqq", "try `recon search`"),
        ("\udcff\0", "nothing is named"),
    ],
)
def test_an_unknown_target_says_why_or_what_is_near(zoo, target, words):
    with pytest.raises(TargetNotFound) as caught:
        zoo.project.show(target)
    assert words in str(caught.value)


def test_an_empty_target_is_bad_usage(zoo):
    with pytest.raises(UsageError, match="empty"):
        zoo.project.show(" ")


def test_code_wins_over_its_stub_and_over_a_module_of_its_name(sandbox):
    code = "def render(): ...\n"
    sandbox.write({"app/__init__.py": "", "app/render.py": code, "app/render.pyi": code})
    assert sandbox.project.show("render").node.id == "app/render.py::render"
    assert sandbox.project.show("app.render").node.id == "app/render.py"


@pytest.mark.parametrize("target", ["Dog::speak", "zoo/animals.py:Dog.speak"])
def test_other_tools_separators_are_understood(zoo, target):
    assert zoo.project.show(target).node.id == "zoo/animals.py::Dog.speak"


def test_the_original_comes_before_its_copies(sandbox):
    code = "export function retryDelay() {}\n"
    sandbox.write({"lib/vendor/retry.js": code, "src/retry.ts": code})
    assert sandbox.project.show("retryDelay").node.file == "src/retry.ts"
    for query in ("retryDelay", "delay of a retry"):
        assert sandbox.project.search(query).results[0].file == "src/retry.ts"
    assert sandbox.project.show("vendor/retry.js::retryDelay").node.file == "lib/vendor/retry.js"


def test_a_path_names_a_page_and_a_generated_twin_yields(sandbox):
    files = {
        "package.json": '{"dependencies": {"next": "15"}}',
        "app/items/page.tsx": "export default function Items() { return <p /> }\n",
        "routes.gen.ts": "export interface Paths { '/items': string }\nexport class Item {}\n",
        "models.py": "class Item: ...\n",
    }
    callers = sandbox.write(files).project.callers
    assert callers("/items").target.id == "app/items/page.tsx::Items"
    assert callers("Item").target.id == "models.py::Item"
