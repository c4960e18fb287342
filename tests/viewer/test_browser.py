"""The page in a real browser. Every test also fails on a console error or a network request."""

import re
import shutil
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from recon_tasks.config import Layout
from recon_tasks.query.trace.reach import reach, with_members
from recon_tasks.store.graph.database import open_linked
from recon_tasks.store.graph.view import Graph
from tests.sandbox import Sandbox

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
MARKUP = "</script><script>document.title = 'run'</script><img src=x> <!-- $script"
ODD_PATH = "backend/app/a b#c%41&é.py"
EXTRA_SOURCES = {
    ODD_PATH: f'def risky():\n    """{MARKUP}"""\n',
    "backend/app/shapes.py": """
        class Shape:
            def __init__(self): self.area()
            def area(self): ...
        class Square(Shape):
            def __init__(self): super().__init__()
            def area(self): return super().area()
        class Tile(Square):
            def area(self): return super().area()
        class Disc(Shape):
            def area(self): return super().area()
        def measure(shape: Shape): return shape.area()
        def report(): return measure(Tile())
        REPORTS = [report]
        def run(): return REPORTS
        import html.parser
        class Reader(html.parser.HTMLParser):
            def handle_data(self, data): report()
        def read(): return Reader()
    """,
}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")  # no wider: its event loop would be in other tests' way
def tab():
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser,
    ):
        yield browser.new_page(viewport={"width": 1400, "height": 900})


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("view") / "board").copy_fixture("fullstack")
    sandbox.write(EXTRA_SOURCES)
    return sandbox.project.view()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("view") / "shop").copy_fixture("fastapi_shop")
    return sandbox.project, sandbox.project.view()


@pytest.fixture
def page(tab):
    faults = []
    listeners = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(str(error)),
        "request": lambda it: it.is_navigation_request() or faults.append(it.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    tab.goto("about:blank")
    tab.emulate_media(color_scheme="light")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


def visit(page, written, view="", id="", *, title=None):
    page.goto(f"{Path(written.path).as_uri()}#/{view}/{quote(id)}")
    expect(page.locator("h1")).to_have_text(title or re.compile("."))


def card(page, id):
    return page.locator(f'#stage .card[title="{id}"]')


def listed(page, title):
    return page.locator(".listing", has=page.locator("h2", has_text=title)).locator(".row .name")


def titles(locator):
    return locator.evaluate_all("all => all.map(it => it.title)")


def test_the_map_has_the_layers_of_the_overview(page, shop):
    project, written = shop
    visit(page, written)
    bands = page.locator(".band", has_text=re.compile("^Layer")).all()
    drawn = [sorted(id.rstrip("/") for id in titles(band.locator(".card"))) for band in bands]
    assert drawn == [sorted(layer) for layer in reversed(project.overview().layers)]
    expect(page.locator(".wires path").first).to_be_attached()


def test_drill_down_to_a_symbol_and_go_back(page, shop):
    visit(page, shop[1], title="shop")
    path = ["shop/services/", "shop/services/orders.py"]
    for id in path:
        card(page, id).click()
    expect(page.locator("h1")).to_have_text("orders.py")
    first = page.locator("#stage .card").first
    id = first.get_attribute("title")
    first.click()
    expect(page.locator("#panel .title")).to_have_text(id.partition("::")[2])
    for title in ("orders.py", "services", "shop"):
        page.go_back()
        expect(page.locator("h1")).to_have_text(title)


def test_search_leads_to_callers_and_callees(page, board):
    visit(page, board)
    for query, id in [
        ("UserB", "frontend/src/components/UserBadge.tsx::UserBadge"),
        ("add task", "backend/app/store.py::add_task"),
        ("Tile.area", "backend/app/shapes.py::Tile.area"),
        ("app/store.py", "backend/app/store.py"),
        ("next free id", "backend/app/store.py::add_task"),
        ("measure", "backend/app/shapes.py::measure"),
    ]:
        page.fill("#search", query)
        expect(page.locator("#results a").first).to_have_attribute("title", id)
    page.locator("#results a").first.click()
    expect(listed(page, "Callers")).to_have_text(["report"])
    expect(listed(page, "Callees")).to_have_text(["Shape.area"])
    expect(page.locator(".neighbours .group .name")).to_have_text(["report", "Shape.area", "Shape"])


def test_the_keyboard_alone_is_enough(page, board):
    visit(page, board, title="board")
    page.keyboard.press("/")
    page.keyboard.type("find_user\n")
    expect(page.locator("h1")).to_have_text("find_user")
    page.keyboard.press("i")
    expect(page.locator(".tabs [aria-current]")).to_have_text("impact")
    page.keyboard.press("ArrowDown")
    expect(card(page, "backend/app/store.py::find_user")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("read_user")
    page.keyboard.press("u")
    expect(page.locator("h1")).to_have_text("users.py")
    page.keyboard.press("1")
    expect(page.locator("h1")).to_have_text("board")
    page.keyboard.press("?")
    expect(page.locator("dialog")).to_be_visible()


def test_dark_follows_the_system_until_it_is_switched(page, board):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.search(r"\d+", colour)[0]) < 128

    visit(page, board)
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()


def test_markup_in_a_docstring_stays_text_and_any_path_has_a_link(page, board):
    visit(page, board, "node", ODD_PATH, title=ODD_PATH.rpartition("/")[2])
    card(page, f"{ODD_PATH}::risky").click()
    page.reload()
    expect(page.locator("#panel .docstring")).to_have_text(MARKUP)
    expect(page).to_have_title("risky · board")
    expect(page.locator("img")).to_have_count(0)


def test_a_link_to_nothing_says_so(page, board):
    visit(page, board, "node", "backend/app/store.py::gone", title="Not in this graph")


def test_a_project_without_sources_has_a_page(page, sandbox):
    visit(page, sandbox.project.view(), title="project")
    expect(page.locator(".empty")).to_contain_text("no sources")


def test_a_field_reaches_the_component_through_its_endpoint(page, board):
    visit(page, board, "node", "backend/app/models.py::User", title="User")
    listed(page, "Fields").get_by_text("email").click()
    expect(page.locator("h1")).to_have_text("email")
    card(page, "frontend/src/components/UserBadge.tsx::UserBadge").hover()
    lit = page.locator(".card:not(.dim) .name")
    expect(lit).to_contain_text(["User.email", "User", "GET /api/users/{user_id}", "UserBadge"])
    expect(listed(page, "Endpoints")).to_have_text(["GET /api/users/{user_id}"])


@pytest.mark.parametrize(
    "name", ["shapes.py::Square.area", "shapes.py::Square.__init__", "shapes.py::Shape", "store.py"]
)
def test_the_page_reaches_what_impact_does(page, board, name):
    id = f"backend/app/{name}"
    with closing(open_linked(Layout.of(str(Path(board.path).parents[2])).store)) as store:
        graph = Graph(store)
        steps = reach(graph, with_members(graph, [graph.node(id)])).values()
    expected = {it.node.id for it in steps if it.distance and "test" not in it.node.tags}
    visit(page, board, "impact", id)
    while (more := page.locator(".bands .more")).count():
        more.first.click()
    assert set(titles(page.locator(".band + .band .card"))) == expected
    assert expected


def test_endpoints_workflows_and_entities_are_those_of_the_commands(page, shop):
    project, written = shop
    visit(page, written, "endpoints", title="Endpoints")
    expect(page.locator(".table > a")).to_have_count(project.endpoints().total)
    page.fill(".filter", "post orders")
    expect(page.locator(".table > a .verb").first).to_have_text("POST")

    workflow = max(project.workflows().results, key=lambda it: len(it.steps))
    page.get_by_role("link", name="Workflows").click()
    page.locator(".table code").get_by_text(workflow.name, exact=True).click()
    expect(page.locator("h1")).to_have_text(workflow.name)
    assert titles(page.locator(".steps .row")) == [step.id for step in workflow.steps]

    page.get_by_role("link", name="Entities").click()
    expect(page.locator(".entity")).to_have_count(project.entities().total)
    expect(page.locator("path.relation").first).to_be_attached()


def test_since_marks_changes_and_what_they_reach(page, sandbox):
    sandbox.write(
        {
            "core.py": "def edited():\n    return 1\n\ndef dropped():\n    return 2\n",
            "user.py": "import core\n\ndef a(): core.edited()\n\ndef b(): core.dropped()\n",
            "idle.py": "def idle(): ...\n",
        }
    ).commit()
    sandbox.write({"core.py": "def edited():\n    return 3\n\ndef fresh(x):\n    pass\n"})
    written = sandbox.project.view(since="HEAD")
    visit(page, written)
    expect(card(page, "core.py")).to_have_attribute("data-mark", "changed")
    expect(card(page, "user.py")).to_have_attribute("data-mark", "reached")
    assert card(page, "idle.py").get_attribute("data-mark") is None

    page.get_by_role("link", name="Changes").click()
    for title, name in (("Changed", "edited"), ("Added", "fresh"), ("Removed", "dropped")):
        expect(listed(page, title)).to_have_text([name])
    expect(card(page, "user.py::a")).to_contain_text("calls edited")
    expect(card(page, "user.py::b")).to_contain_text("calls dropped")
    card(page, "core.py::dropped").click()
    expect(page.locator("#panel .sort")).to_contain_text("removed")
