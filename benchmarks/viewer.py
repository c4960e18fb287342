"""How soon the page of a large project is usable, and how long each kind of step takes.

    python -m benchmarks.viewer [--rounds N] [--home-assistant] [--against RECON]

It needs `chromium` on PATH. It exits with 1 if Django's map takes more than two seconds to appear.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from benchmarks import corpus
from benchmarks.timing import RECON, measure, print_table
from tests.viewer.agreement import CHROMIUM, QUIET

LIMIT = 2.0  # seconds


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


def run(browser: Browser, subject: Subject, commands: Sequence[str], rounds: int) -> float:
    """Print a table with a column for each command, and give the first one's time to its map."""
    with tempfile.TemporaryDirectory() as folder:
        columns: dict[Path, dict[str, str]] = {}
        for number, command in enumerate(commands):
            root = corpus.copy_python(subject.source, Path(folder, str(number), "project"))
            file = root.with_name("view.html")
            measure([command, "build"], root)
            written = measure([command, "view", "--output", str(file)], root)
            size = f"{file.stat().st_size / 1e6:.1f} MB"
            columns[file] = {"page size": size, "`recon view`": f"{written.wall:.2f} s"}
        # The pages take turns, so that a change in the machine's load falls on all of them.
        samples = [{it: dict(steps(browser, it, subject)) for it in columns} for _ in range(rounds)]
    medians = {
        file: {name: statistics.median(it[file][name] for it in samples) for name in first}
        for file, first in samples[0].items()
    }
    for file, column in columns.items():
        column |= {name: f"{seconds:.2f} s" for name, seconds in medians[file].items()}
    own = next(iter(columns))
    rows = [(name, *(column[name] for column in columns.values())) for name in columns[own]]
    print_table(("", subject.name, *commands[1:]), rows)
    return medians[own]["open the map"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--home-assistant", action="store_true", help="measure that too")
    parser.add_argument("--against", metavar="RECON", help="another version's command, to compare")
    args = parser.parse_args()
    commands = [RECON, *filter(None, [args.against])]
    if not CHROMIUM:
        raise SystemExit("there is no `chromium` on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser,
    ):
        django = Subject("Django 5.2.7", corpus.django(), "QuerySet", "tests/")
        opening = run(browser, django, commands, args.rounds)
        if args.home_assistant:
            source, folder = corpus.home_assistant(), "homeassistant/components/"
            subject = Subject("Home Assistant 2025.10.1", source, "Entity", folder)
            run(browser, subject, commands, args.rounds)
    return int(opening > LIMIT)


if __name__ == "__main__":
    raise SystemExit(main())
