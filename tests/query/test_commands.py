"""The questions as commands: their text, their JSON, and what they cost."""

import json
import subprocess
import sys

import pytest

from recon_tasks.cli import main
from recon_tasks.query.export import plain

QUESTIONS = [
    ("search", "dog"),
    ("show", "Dog"),
    ("context", "dog"),
    ("callers", "bark"),
    ("callees", "tour"),
    ("deps", "Dog"),
    ("dependents", "Dog"),
    ("path", "tour", "bark"),
    ("impact", "bark"),
    ("endpoints",),
    ("entities",),
]


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda it: it[0])
def test_json_is_what_the_method_returns(zoo, ask, question):
    answer = getattr(zoo.project, question[0])(*question[1:])
    assert json.loads(ask(zoo, *question, "--json")) == plain(answer)


def test_callers(zoo, ask):
    assert ask(zoo, "callers", "Dog.speak", "--depth", "2").splitlines() == [
        "zoo/animals.py:31  Dog.speak: 3 callers",
        "  zoo/animals.py:19  Animal.greet  [through the base Animal.speak]",
        "  zoo/keeper.py:9  call  [through the base Animal.speak]",
        "    zoo/keeper.py:17  tour",
        "1 unresolved caller of some `speak`, at zoo/keeper.py:13; --possible lists them",
    ]


def test_a_long_answer_says_how_much_is_left_and_how_to_get_it(zoo, ask):
    assert ask(zoo, "callers", "adopt", "--limit", "1").endswith("1 more; --limit 2 lists all\n")
    assert "3 more; --limit 4 lists all" in ask(zoo, "impact", "bark", "--limit", "1")
    assert "weaker matches; --limit" in ask(zoo, "search", "dog", "--limit", "1")


def test_places_can_be_opened_from_the_working_folder(zoo, ask):
    assert "  ../zoo/keeper.py:17  tour\n  test_zoo.py:9" in ask(
        zoo.root / "tests", "callers", "adopt"
    )


def test_no_is_exit_code_one(zoo, ask):
    assert "no chain" in ask(zoo, "path", "bark", "tour", code=1)
    assert "nothing matches" in ask(zoo, "search", "qqqq", code=1)


def test_show_cuts_long_source_and_prints_no_control_letters(sandbox, ask):
    sandbox.write({"a.py": 'def f():\n    """\x1b[2J"""\n' + "    pass\n" * 200})
    printed = ask(sandbox, "show", "f")
    assert "122 more; --full shows all" in printed
    assert ask(sandbox, "show", "f", "--full").count("pass") == 200
    assert "\x1b" not in printed + ask(sandbox, "search", "f") + ask(sandbox, "context", "f")


def test_endpoints_and_entities(shop, ask):
    posts = shop.project.endpoints("orders", method="post").results
    assert {node.details["method"] for node in posts} == {"POST"}
    assert 0 < len(posts) < shop.project.endpoints().total
    assert f"{posts[0].file}:{posts[0].line}" in ask(shop, "endpoints")
    assert "handled by:" in ask(shop, "show", posts[0].name)
    assert "table orders" in ask(shop, "entities", "orders")
    assert "fields: " in ask(shop, "show", "shop.models.Order")


def test_endpoints_names_callers_and_the_requests_that_reach_none(sandbox, ask):
    client = """
        export const load = () => fetch("/tags");
        export const old = () => fetch("/gone");
        export const drop = () => fetch("/tags", { method: "DELETE" });
        export const either = () => fetch("/tags", { method: pick() });
        export const any = () => fetch(next());
    """
    server = 'const app = require("express")();\napp.get("/tags", list);\n'
    text = ask(sandbox.write({"client.ts": client, "server.js": server}), "endpoints")
    assert "    called by load (client.ts:1)" in text
    assert "GET    /gone  client.ts:2  old: no route serves this path" in text
    assert [(it.reason, len(it.candidates)) for it in sandbox.project.endpoints().unlinked] == [
        ("no_route", 0),
        ("other_method", 1),
        ("unknown_method", 1),
        ("unknown_address", 0),
    ]
    assert sandbox.project.endpoints("gone").unlinked_total == 1


def test_endpoints_marks_a_path_that_may_lack_its_prefix(sandbox, ask):
    router = "import fastapi\nrouter = fastapi.APIRouter()\n@router.get('/a')\ndef a(): ...\n"
    assert "api.py:3  a  [unmounted]" in ask(sandbox.write({"api.py": router}), "endpoints")
    sandbox.write({"api.py": f"{router}fastapi.FastAPI().include_router(router)\n"})
    assert "unmounted" not in ask(sandbox, "endpoints")


def test_an_answer_is_never_stale_and_leaves_the_slices_alone(sandbox, ask):
    sandbox.write({"a.py": "def f(): ...\n"}).build()
    state = sandbox.state()
    sandbox.write({"b.py": "from a import f\nf()\n"})
    assert "0 callers" in ask(sandbox, "callers", "f", "--no-refresh")
    assert "b.py:2" in ask(sandbox, "callers", "f")
    assert sandbox.state() == state


def test_with_no_change_nothing_heavy_is_imported(zoo):
    script = (
        "import sys; from recon_tasks.cli import main\n"
        f"for question in {QUESTIONS}: assert main(question) == 0\n"
        "print('loaded:', *sorted({'doit', 'tree_sitter', 'yaml', 'mcp'} & sys.modules.keys()))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=zoo.root, capture_output=True)
    assert done.stdout.splitlines()[-1] == b"loaded:", done.stderr


def test_a_closed_pipe_is_no_error(sandbox):
    sandbox.write({"a.py": "def f():\n" + "    pass\n" * 9000})
    command = [sys.executable, "-m", "recon_tasks", "show", "f", "--full"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=sandbox.root, **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_the_callers_of_a_property_are_its_readers(sandbox, ask):
    code = "class A:\n    @property\n    def size(self): ...\ndef f(a: A):\n    return a.size\n"
    sandbox.write({"a.py": code})
    assert "  a.py:5  f  [uses]" in ask(sandbox, "callers", "size")
    assert "dependents also lists" in ask(sandbox, "callers", "f")


def test_the_callers_of_a_component_render_it(sandbox, ask):
    story = 'import { A } from "./a"\nexport const Story = () => <A />\n'
    code = "export const A = () => <p />\nexport const Page = () => <A />\n"
    sandbox.write({"a.tsx": code, "a.stories.tsx": story})
    found = sandbox.project.callers("A").results
    assert [(it.name, it.test) for it in found] == [("Page", False), ("Story", True)]
    assert sandbox.project.overview().packages[0].purpose == "Defines `A`, `Page`."


def test_a_name_is_printed_once_in_every_language(sandbox, ask):
    sandbox.write({"a.ts": "export class A extends Error {\n  n: number\n  f(a: string) {}\n}\n"})
    assert ask(sandbox, "show", "a.ts").splitlines()[-3:] == [
        "  a.ts:1  class A extends Error",
        "  a.ts:2    n: number",
        "  a.ts:3    f(a: string)",
    ]


def test_the_answer_names_a_worktree_that_is_not_the_working_folder(
    sandbox, tmp_path_factory, capsys, monkeypatch
):
    sandbox.write({"lib.py": "def greet(): ...\n"}).commit()
    other = tmp_path_factory.mktemp("other") / "tree"

    def note(folder, root):
        monkeypatch.chdir(folder)
        assert main(["show", "greet", "--root", str(root)]) == 0
        return capsys.readouterr().err

    assert note(other.parent, sandbox.root) == ""
    sandbox.git("worktree", "add", str(other))
    assert note(other, other) == ""
    assert note(other, sandbox.root) == f"recon: answering for the worktree {sandbox.root}\n"
    assert note(sandbox.root, other) == f"recon: answering for the worktree {other}\n"
