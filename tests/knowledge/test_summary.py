import re

import pytest
from markdown_it import MarkdownIt

from recon_tasks.knowledge.architecture import derive
from recon_tasks.knowledge.entries import Entry
from recon_tasks.knowledge.markup import code, label, prose, row
from recon_tasks.knowledge.profiles import IMPORT_KINDS, EntitySummary, Profile
from recon_tasks.knowledge.summary import summary_lines

HOSTILE = [
    "</script><img src=x onerror=alert(1)>",
    "[a](b) ![c](d) <!-- e",
    "a | b \\| c \\",
    "**a** __init__ _b_ ~~c~~ $d$ #",
    "&lt; &#65; & ; %% end",
    '"] --> x["y',
    "one ` tick and ``` three",
]


def shown(markdown):
    """The kinds of inline token, and the text of each block."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)
    blocks = [token.children for token in tokens if token.type == "inline"]
    kinds = {child.type for children in blocks for child in children}
    return kinds, ["".join(child.content for child in children) for children in blocks]


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_text_in_markdown_and_mermaid(text):
    assert shown(f"# {prose(text)}\n\n- {code(text)}") == ({"text", "code_inline"}, [text, text])
    table = f"{row(prose(text), code(text))}\n{row('---', '---')}"
    assert shown(table) == ({"text", "code_inline"}, [text, text])
    assert re.fullmatch(r"(#\d+;|[\w ./,()-])*", label(text))
    assert re.sub(r"#(\d+);", lambda found: chr(int(found[1])), label(text)) == text


def test_prose_keeps_code_spans_and_makes_no_link_or_line():
    text = "A :class:`~db.Row` of ``x_``, at https://a.test/b_ or a_b.\n# c"
    assert prose(text) == "A `db.Row` of `x_`, at `https://a.test/b_` or a_b.\ufffd\\# c"


class Everywhere:
    """Every node has a docstring."""

    def of(self, id):
        return "A purpose."

    def first(self, ids):
        return "A purpose."


def crowded(count):
    """More of everything than a summary has room for, with no ties to thin it out."""
    kinds = "script", "command", "management_command", "task", "main"
    paths = [f"app/p{n:03}/m.py" for n in range(count)]
    for n, path in enumerate(paths):
        size = 40 if n < 10 else 1
        entries = [Entry(f"{path}::{kind} x", kind, f"x{n}", path) for kind in kinds]
        entries += [Entry(f"{path}::{k}", "endpoint", f"GET /{k}", path, "w") for k in range(size)]
        imports = {paths[(n * k + k) % count]: IMPORT_KINDS[k % 3] for k in range(1, 5)}
        imports |= dict.fromkeys(paths[:10], "deferred") | {paths[n ^ 1]: "import_time"}
        yield Profile(
            path,
            "code",
            "python",
            imports=tuple(it for it in imports.items() if it[0] != path),
            libraries=("lib",),
            bases=tuple(f"{base}::Base" for base in paths[:10]),
            requests=(paths[-n],),
            entries=tuple(entries),
            entities=tuple(EntitySummary(f"{path}::E{k}", "orm") for k in range(size)),
        )
    yield Profile("README.md", "guide", "markdown", "App")
    yield Profile("tests/test_a.py", "test", "python")


@pytest.mark.parametrize("count", [100, 1400])
def test_a_summary_is_at_most_200_lines(count):
    lines = list(summary_lines(derive(list(crowded(count)), Everywhere())))
    assert 80 < len(lines) < 200  # the header is one more


def test_ordinary_edits_leave_the_summary_alone(sandbox):
    files = {f"app/{folder}/m{n}.py": "" for folder in ("base", "db") for n in range(9)}
    files |= {f"app/web/m{n}.py": "import app.db.m0\nimport app.base.m0" for n in range(9)}
    sandbox.write(files | {"app/jobs/run.py": "import app.db.m0"}).build()
    before = sandbox.state()["SUMMARY.md"]
    assert b"p_web --> p_base & p_db\n" in before
    sandbox.write(
        {
            "app/web/m1.py": files["app/web/m1.py"] + "\nimport app.db.m1\ndef new(): ...",
            "app/web/new.py": "import app.base.m0",
            "app/db/m2.py": '"""Now it has a docstring."""',
        }
    ).build()
    assert sandbox.state()["SUMMARY.md"] == before


def test_a_private_name_is_readable_in_the_map():
    assert (label("_api.py"), label("_a_")) == ("_api.py", "_a#95;")


def test_purposes_are_plain_sentences(sandbox):
    small = "".join(f"class Small{n}: ...\n" for n in range(4))
    files = {
        "README.md": "# Forum\n\n*Forum* is a **small** board.\n\n# Install\n\nRun the script.\n",
        "client.py": f"{small}class Client:\n    def get(self): ...\n",
        "errors.py": '"""Our errors:\n\n* One"""',
        "tokens.py": '"""\ntokens\n~~~~~~\n\n:copyright: 2018 the team\n"""',
    }
    it = sandbox.write(files).project.overview()
    assert (it.name, it.purpose) == ("Forum", "Forum is a small board.")
    assert [package.purpose for package in it.packages] == [
        "Defines `Small0`, `Small1`, `Small2`, `Client` and more.",
        "Our errors",
        "",
    ]


@pytest.mark.parametrize("code", ["```\ncd a\n\ngo mod tidy\n```", "    cd a\n\n    go mod tidy"])
def test_neither_a_command_nor_the_line_that_introduces_it_is_a_purpose(sandbox, code):
    readme = f"# shop\n\nRun this to restore vendor/:\n\n{code}\n\nIt sells hats.\n"
    overview = sandbox.write({"README.md": readme, "a.py": ""}).project.overview()
    assert overview.purpose == "It sells hats."


def test_endpoints_without_a_known_prefix_are_placed_by_file(sandbox):
    routes = "from fastapi import APIRouter\ndef make(p):\n    r = APIRouter(prefix=p)\n"
    sandbox.write({"a.py": f"{routes}    @r.get('/me')\n    def me(): ...\n    return r\n"}).build()
    assert b"a prefix that is set at run time: `a.py`" in sandbox.state()["SUMMARY.md"]
    assert "{?} is a part of a path" in sandbox.recon("endpoints").stdout


def test_an_application_has_its_own_name_start_and_data(sandbox):
    model = """
        from sqlalchemy.orm import DeclarativeBase
        class Base(DeclarativeBase): ...
        class Dish(Base):
            __tablename__ = "dish"
        """
    sandbox.write(
        {
            "README.md": "<h3>Menu</h3>\n\n# About The Project\n\nIt lists dishes.\n",
            "pyproject.toml": '[project]\nname = "menu"\n',
            "wait_for_db.py": 'if __name__ == "__main__":\n    print()\n',
            "menu/server.py": "from fastapi import FastAPI\n\napp = FastAPI()\n",
            "menu/models.py": model,
            "alembic/versions/first.py": model,
        }
    ).build()
    page = sandbox.root / ".ste/state/SUMMARY.md"
    assert {"# menu", "2. Where it starts: `menu/server.py`.", "3. Its data: `menu/models.py`."} < {
        *page.read_text().splitlines()
    }
    sandbox.write({"menu/server.py": "from fastapi import FastAPI\n\napp = None\n"}).build()
    assert "Where it starts: `wait_for_db.py`" in page.read_text()
    sandbox.assert_equals_first_build()


def test_the_summary_keeps_count_of_unread_files(sandbox):
    sandbox.write({"a.py": "", "a.dart": ""}).build()
    page = sandbox.root / ".ste/state/SUMMARY.md"
    assert "files in Dart (1)." in page.read_text()
    assert not sandbox.write({"b.dart": "", "c.zig": ""}).project.status().current
    sandbox.build()
    assert "files in Dart (2), Zig (1)." in page.read_text()
    sandbox.assert_equals_first_build()
    for path in ("a.dart", "b.dart", "c.zig"):
        sandbox.delete(path)
    sandbox.build()
    assert "Not read" not in page.read_text()
    assert sandbox.project.status().current
