"""Whether the page gives the answers of the commands, for a seeded sample of a project's nodes.

    python -m benchmarks.viewer_agreement PROJECT... [--nodes N] [--seed N]

It builds each project where it is. It needs `chromium` on PATH, and exits with 1 on a difference.
"""

import argparse
import random
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import print_table
from recon_tasks import Project
from tests.viewer.agreement import (
    CHROMIUM,
    QUIET,
    differences,
    ids_of,
    of_commands,
    of_script,
    on_screen,
)

ON_SCREEN = 10  # one node in so many is also read from the screen, with every list unfolded


def compare(page: Page, root: Path, count: int, seed: int) -> tuple[int, int, int]:
    """Print each difference. Give the number of nodes, of items compared, and of differences."""
    page.goto(Path(Project(root).view().path).as_uri())
    page.wait_for_selector("h1")
    project = Project(root, refresh=False)
    every = [node.id for node in project.export().nodes]
    ids = random.Random(seed).sample(every, min(count, len(every)))
    items, found = 0, []
    for number, id in enumerate(ids):
        asked = of_commands(project.callers(id), project.callees(id), project.impact(id))
        items += sum(map(len, asked.values()))
        found += differences(id, asked, of_script(page, [id])[0])
        if number % ON_SCREEN == 0:
            found += differences(id, ids_of(asked), on_screen(page, "impact", id))
    for line in found:
        print(line[:400])
    return len(ids), items, len(found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--nodes", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if not CHROMIUM:
        raise SystemExit("there is no `chromium` on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser,
    ):
        totals = {
            root.name: compare(browser.new_page(), root, args.nodes, args.seed)
            for root in map(Path.resolve, args.projects)
        }
    rows = [(name, *(f"{it:,}" for it in its)) for name, its in totals.items()]
    print_table(("project", "nodes", "items compared", "differences"), rows)
    return int(any(its[-1] for its in totals.values()))


if __name__ == "__main__":
    raise SystemExit(main())
