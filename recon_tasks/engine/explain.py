"""What the last build redid, and why. Internal. Nothing here writes."""

import os
from contextlib import closing
from typing import NamedTuple

from recon_tasks.config import HOME, Layout
from recon_tasks.errors import NotBuilt
from recon_tasks.store.graph.database import open_linked
from recon_tasks.store.outputs.runs import runs
from recon_tasks.workspace.journal import Step


class Explanation(NamedTuple):
    """The last build that did anything, with the questions' refreshes that led up to it."""

    mode: str
    reason: str
    steps: tuple[Step, ...]


def explain(layout: Layout, path: str | None) -> Explanation:
    """With `path`, only the steps of that source or slice, or of those in that folder."""
    found = []
    if store := open_linked(layout.store, linked=False):
        with closing(store):
            found = runs(store)
    if not found:
        raise NotBuilt(f"{layout.root} has no build to explain; run `recon build` first")
    every = {(it[0], it[1]): Step(*it) for run in found for it in run.steps}.values()
    steps = tuple(every)
    for prefix in _readings(layout, path) if path is not None else ():
        steps = tuple(
            step
            for step in every
            if f"{step.path}/".startswith(prefix) or f"{step.file or step.path}/".startswith(prefix)
        )
        if steps:
            break
    return Explanation(found[-1].mode, found[-1].reason, steps)


def _readings(layout: Layout, path: str) -> list[str]:
    """A path as the steps would spell it, taken from the working folder and from the root."""
    places = (os.path.realpath(path), os.path.normpath(os.path.join(layout.root, path)))
    root = os.path.join(layout.root, "")
    inside = [f"{place}{os.sep}".removeprefix(root).replace(os.sep, "/") for place in places]
    return [reading.removeprefix(f"{HOME}/state/") for reading in inside]
