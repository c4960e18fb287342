"""Compare an open page with the commands. The tests and the benchmarks share this."""

import shutil
from urllib.parse import quote

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
LISTS = ("symbols", "endpoints", "entities", "pages", "tests")

_ASK = """ids => Promise.all(ids.map(async (id) => ({
    callers: await recon.callers(id),
    callees: await recon.callees(id),
    ...(await recon.impact(id)),
})))"""
_READ = """async (address) => {
    const stage = document.getElementById("stage");
    if (location.hash !== address) {
        const drawn = new Promise((done) => new MutationObserver((_, observer) => {
            observer.disconnect();
            done();
        }).observe(stage, { childList: true }));
        location.hash = address;
        await drawn;
    }
    const lists = [...document.querySelectorAll("[data-list]")];
    for (let more; (more = document.querySelector("[data-list] .more")); ) more.click();
    const ids = (list) => [...list.querySelectorAll("a.row")].map((it) => it.title);
    return Object.fromEntries(lists.map((list) => [list.dataset.list, ids(list)]));
}"""


def of_commands(callers, callees, impact):
    """Three answers as sets. What a change reaches comes with its depth and its certainty."""
    reached = {
        name: {(it.id, it.depth, it.certain) for it in getattr(impact, name)} for name in LISTS
    }
    calls = {"callers": callers, "callees": callees}
    return {name: {it.id for it in answer.results} for name, answer in calls.items()} | reached


def of_script(page, ids):
    """The same for each id, from the page's script."""

    def item(it):
        return it if isinstance(it, str) else (it["id"], it["depth"], it["certain"])

    answers = page.evaluate(_ASK, list(ids))
    return [{name: set(map(item, items)) for name, items in it.items()} for it in answers]


def on_screen(page, view, id=""):
    """The ids in each list that a view and its panel show, once all are unfolded."""
    lists = page.evaluate(_READ, f"#/{view}/{quote(id)}")
    return {name: set(ids) for name, ids in lists.items()}


def ids_of(answer):
    """As `on_screen` gives them."""
    ids = {
        name: {it if isinstance(it, str) else it[0] for it in its} for name, its in answer.items()
    }
    return {name: its for name, its in ids.items() if its}


def differences(id, commands, page):
    for name in sorted(commands.keys() | page.keys()):
        wanted, shown = commands.get(name, set()), page.get(name, set())
        if wanted != shown:
            yield f"{name} of {id}: lacks {sorted(wanted - shown)}, adds {sorted(shown - wanted)}"
