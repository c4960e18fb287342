"""The page in a real browser."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from recon_tasks.viewer import columns
from tests.sandbox import Sandbox
from tests.viewer.agreement import on_screen
from tests.viewer.sources import ODD_STEPS, SYSTEM

MARKUP = "</script><script>document.title = 'run'</script><img src=x> <!-- $script"
ODD_PATH = "backend/app/a b#c%41&é.py"
EXTRA_SOURCES = {
    ODD_PATH: f'def risky():\n    """{MARKUP}"""\n',
    "backend/app/shapes.py": ODD_STEPS["shapes.py"],
}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("view") / "board").copy_fixture("fullstack")
    sandbox.write(EXTRA_SOURCES)
    return sandbox.project.view()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("view") / "shop").copy_fixture("fastapi_shop")
    return sandbox.project, sandbox.project.view()


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("view") / "system").write(SYSTEM)
    return sandbox.project, sandbox.project.view()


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
    page.reload()
    expect(page.locator("h1")).to_be_visible()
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
    assert titles(page.locator(".steps .step:not(.outside) > .row")) == [
        step.id for step in workflow.steps
    ]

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


def test_a_workflow_runs_from_a_page_to_a_table(page, system):
    visit(page, system[1], "workflows", title="Workflows")
    page.locator(".table code").get_by_text("/checkout").click()
    cards = page.locator(".journey .card")
    expect(cards.locator(".name")).to_have_text(
        ["/checkout", "POST /orders", "fulfil", "record", "Receipt"]
    )
    kinds = ["request", "queued", "signal", "table"]
    assert cards.evaluate_all("all => all.map(it => it.dataset.step)") == ["start", *kinds]
    wires = [page.locator(f".journey path.{kind}") for kind in kinds]
    assert len({it.evaluate("it => getComputedStyle(it).stroke") for it in wires}) == len(kinds)

    while (more := page.locator(".steps .more")).count():
        more.first.click()
    tags = ["request", "guard", "queued", "signal", "api_receipt"]
    expect(page.locator(".steps .pill")).to_have_text(tags)


def test_an_endpoint_opens_at_its_workflow_with_guards_and_hooks(page, system):
    visit(page, system[1], "endpoints", title="Endpoints")
    page.locator(".table > a", has_text="/orders").click()
    expect(page.locator(".tabs [aria-current]")).to_have_text("workflow")
    expect(page.locator(".steps .row").first).to_contain_text("IsAuthenticatedguard")

    visit(page, system[1], "node", "api/urls.py::GET /about", title="GET /about")
    hooks = page.locator(".steps .row", has=page.locator('[data-mark="hook"]'))
    assert titles(hooks) == ["api/views.py::About.get_context_data"]


def test_the_services_are_those_of_the_overview(page, system):
    project, written = system
    overview = project.overview()
    visit(page, written, "services", title="Services")
    assert titles(page.locator("#stage .card")) == ["web", "api", "cache"]
    expect(page.locator(".wires path")).to_have_count(len(overview.service_calls))
    card(page, "api").click()
    expect(listed(page, "Called by")).to_have_text(["web"])
    expect(listed(page, "Endpoints")).to_have_text(["GET /about", "POST /orders"])


def test_broken_rules_and_unused_code_are_those_of_the_commands(page, system):
    project, written = system
    visit(page, written, "rules", title="Rules")
    [breach] = project.rules().breaches
    expect(listed(page, "Breaches")).to_have_text([f"{breach.file}:{breach.line}"])
    expect(page.locator(".path p")).to_contain_text(breach.reason)
    answer = project.unused()
    lists = {name: {it.id for it in getattr(answer, name)} for name in answer.totals}
    assert lists["results"]
    assert on_screen(page, "unused") == {name: ids for name, ids in lists.items() if ids}


def test_rules_that_can_not_be_checked_and_a_large_project_still_have_a_page(
    page, sandbox, monkeypatch
):
    monkeypatch.setattr(columns, "MOST_SWEPT", 0)
    sandbox.write({"a.py": "def f(): ...\n", "recon.toml": SYSTEM["recon.toml"]})
    written = sandbox.project.view()
    visit(page, written, "rules", title="Rules")
    expect(page.locator(".lead")).to_contain_text("could not be checked")
    visit(page, written, "unused", title="Unused")
    expect(page.locator(".empty")).to_contain_text("--unused")
    visit(page, sandbox.project.view(sandbox.root / "all.html", unused=True), "unused")
    expect(page.locator(".sheet .row").first).to_be_visible()


def test_each_relation_has_one_line_and_its_own_rows(page, system):
    visit(page, system[1], "entities", "api/models.py::Customer", title="Entities")
    expect(page.locator("path.relation")).to_have_count(3)
    rows = page.locator(".entity.chosen .ends .name")
    assert sorted(rows.all_text_contents()) == ["friend", "← buyer", "← friend", "← payer"]
    expect(page.locator(".entity.chosen")).to_be_in_viewport(ratio=1)


def test_a_filter_is_kept_on_the_way_back(page, shop):
    visit(page, shop[1], "endpoints", title="Endpoints")
    page.fill(".filter", "post /orders")
    found = titles(page.locator(".table > a"))
    page.locator(".table > a").first.click()
    expect(page.locator(".tabs")).to_be_visible()
    page.go_back()
    expect(page.locator(".filter")).to_have_value("post /orders")
    assert titles(page.locator(".table > a")) == found


def test_a_path_and_a_line_find_what_show_does(page, system):
    project, written = system
    visit(page, written)
    for target in ("api/events.py:4", "events.py:6", "api/events.py:1", "api/urls.py:3"):
        page.fill("#search", target)
        wanted = project.callers(target).target.id
        expect(page.locator("#results a").first).to_have_attribute("title", wanted)


def test_the_page_names_the_files_that_are_not_read(page, system):
    visit(page, system[1])
    page.get_by_text("does not read 1 Zig file").click()
    expect(listed(page, "Zig, not read")).to_have_text(["web/tool.zig"])


def test_a_crowded_map_still_has_arrows(page, sandbox):
    lower = {f"p/low{n}.py": "" for n in range(6)}
    imports = "".join(f"import p.low{n}\n" for n in range(6))
    sandbox.write(lower | {f"p/top{n}.py": imports for n in range(6)})
    visit(page, sandbox.project.view(), "node", "p/", title="p")
    expect(page.locator(".wires path")).to_have_count(6)


def test_a_queued_task_is_listed_once(page, system):
    [sender] = system[0].callers("fulfil").results
    visit(page, system[1], "neighbours", sender.id)
    expect(listed(page, "Callees")).to_contain_text(["fulfil"])
    expect(listed(page, "Called inside it")).to_have_count(0)


def test_what_the_project_wrote_comes_first_and_a_pattern_is_short(page, sandbox):
    urls = """
        from django.urls import re_path
        from django.views.generic import RedirectView
        def book(request, pk): ...
        urlpatterns = [re_path("^a$", RedirectView.as_view()), re_path("^b/(?P<pk>[0-9]+)/$", book)]
    """
    cart = "class Cart: ...\n"
    sandbox.write({"urls.py": urls, "a_pb2.py": cart + "x: Cart\n", "shop.py": cart})
    visit(page, sandbox.project.view(), "endpoints", title="Endpoints")
    page.locator(".table > a").first.click()
    expect(page.locator("h1")).to_have_text("ANY /b/<pk>/")
    expect(page.locator("#panel .title")).to_have_text("ANY /b/(?P<pk>[0-9]+)/")
    page.fill("#search", "cart")
    expect(page.locator("#results a").first).to_have_attribute("title", "shop.py::Cart")


def test_on_a_phone_a_service_names_its_callees_and_a_chosen_one_is_in_sight(page, system):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, system[1], "services", title="Services")
    expect(card(page, "web").get_by_text("calls api")).to_be_visible()
    card(page, "api").click()
    expect(page.locator("#panel .title")).to_be_in_viewport()


CUT = """(selector) => [...document.querySelectorAll(selector)]
    .filter((it) => it.scrollWidth > it.clientWidth + 1 && it.clientWidth)
    .map((it) => it.textContent)"""


def test_a_long_name_in_the_panel_is_whole(page, system):
    visit(page, system[1], "node", "api/tasks.py::one", title="one")
    expect(page.locator("#panel")).to_contain_text("has_room_for_all_of_it")
    assert page.evaluate(CUT, "#panel, #panel .name, .group .name") == []


@pytest.mark.parametrize("width", [870, 1000, 1100, 1280])
def test_the_headers_buttons_stay_beside_the_search(page, system, width):
    page.set_viewport_size({"width": width, "height": 700})
    visit(page, system[1])
    search, help = (page.locator(it).bounding_box() for it in ("#search", "#help"))
    assert abs(search["y"] - help["y"]) < 8
    assert page.evaluate(CUT, "header, #sections") == []


def test_on_a_phone_nothing_is_cut_or_scrolls_sideways(page, system):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, system[1])
    for view, id in [
        *((it, "") for it in ("node", "services", "endpoints", "workflows", "rules", "unused")),
        *((it, "api/tasks.py::one") for it in ("neighbours", "impact")),
        ("node", "api/tasks.py"),
        ("workflow", "api/urls.py::POST /orders"),
        ("entities", ""),
        ("entities", "api/models.py::Customer"),
    ]:
        on_screen(page, view, id)
        assert page.evaluate(CUT, "html, #stage, #sections, .scroller, .name, code") == [], view


def test_letters_of_several_bytes_shift_no_other_text(page, sandbox):
    source = 'def é(): "A 🦊."; raise Ärger\ndef last(): "Whole."; raise KeyError\n'
    visit(page, sandbox.write({"ü.py": source}).project.view(), "node", "ü.py::last", title="last")
    expect(page.locator("#panel .docstring")).to_have_text("Whole.")
    expect(listed(page, "Raises")).to_have_text(["KeyError"])
