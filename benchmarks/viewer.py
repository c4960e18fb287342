"""How soon the page of a large project is usable, and how long each kind of step takes.

    python -m benchmarks.viewer [--rounds N] [--home-assistant]

It needs `chromium` on PATH. It exits with 1 if Django's map takes more than two seconds to appear.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from benchmarks import corpus
from benchmarks.timing import RECON, measure, print_table

LIMIT = 2.0  # seconds
QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"


class Subject(NamedTuple):
    name: str
    source: Path
    symbol: str  # a much used class
    folder: str  # the largest one


def steps(browser: Browser, file: Path, subject: Subject) -> Iterator[tuple[str, float]]:
    """Each step's seconds, up to the frame that shows its result, in a tab with nothing cached."""
    with browser.new_page(viewport={"width": 1440, "height": 900}) as page:

        def go(route: str) -> None:
            page.goto(f"{file.as_uri()}#/{route}")

        for name, act, result in (
            ("open the map", lambda: go(""), ".wires path"),
            ("search", lambda: page.fill("#search", subject.symbol), "#results a"),
            ("open a class", lambda: page.keyboard.press("Enter"), "#panel .title"),
            ("its neighbours", lambda: page.keyboard.press("n"), ".neighbours .wires path"),
            ("its impact", lambda: page.keyboard.press("i"), "#stage .figures"),
            ("largest folder", lambda: go(f"node/{subject.folder}"), ".legend"),
        ):
            start = time.perf_counter()
            act()
            page.wait_for_function("it => document.querySelector(it) !== null", arg=result)
            page.evaluate("() => new Promise(requestAnimationFrame)")
            yield name, time.perf_counter() - start


def run(browser: Browser, subject: Subject, rounds: int) -> float:
    """Print a project's table, and give the time to its map."""
    with tempfile.TemporaryDirectory() as folder:
        root = corpus.copy_python(subject.source, Path(folder, "project"))
        file = Path(folder, "view.html")
        measure([RECON, "build"], root)
        written = measure([RECON, "view", "--output", str(file)], root)
        samples = [dict(steps(browser, file, subject)) for _ in range(rounds)]
        megabytes = file.stat().st_size / 1e6
    medians = {name: statistics.median(it[name] for it in samples) for name in samples[0]}
    rows = [("page size", f"{megabytes:.1f} MB"), ("`recon view`", f"{written.wall:.2f} s")]
    print_table(("", subject.name), rows + [(name, f"{s:.2f} s") for name, s in medians.items()])
    return medians["open the map"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--home-assistant", action="store_true", help="measure that too")
    args = parser.parse_args()
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("there is no `chromium` on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=QUIET.split()) as browser,
    ):
        django = Subject("Django 5.2.7", corpus.django(), "QuerySet", "tests/")
        opening = run(browser, django, args.rounds)
        if args.home_assistant:
            source, folder = corpus.home_assistant(), "homeassistant/components/"
            run(browser, Subject("Home Assistant 2025.10.1", source, "Entity", folder), args.rounds)
    return int(opening > LIMIT)


if __name__ == "__main__":
    raise SystemExit(main())
