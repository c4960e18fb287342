"""What comes before and after the tasks of a run: its verdict, and its report. Internal."""

import json
import time
import zlib
from typing import NamedTuple

from recon_tasks.model import Problem
from recon_tasks.sources import git
from recon_tasks.store.disk import Folder
from recon_tasks.store.slices import Slices
from recon_tasks.workspace import verdict
from recon_tasks.workspace.journal import Step
from recon_tasks.workspace.verdict import Mode, Verdict
from recon_tasks.workspace.workspace import Workspace

LAST_RUN = "last-run.json.gz"

_GZIP = 31


class BuildReport(NamedTuple):
    """What a build found and did."""

    mode: Mode
    reason: str
    added: tuple[str, ...]
    modified: tuple[str, ...]
    deleted: tuple[str, ...]
    renamed: tuple[tuple[str, str], ...]
    parsed: int
    relinked: int
    slices_written: int
    slices_removed: int
    problems: tuple[Problem, ...]
    tasks: dict[str, int]
    """How many tasks of each kind ran."""


class LastRun(NamedTuple):
    """The last run that did anything, with the queries' refreshes that led up to it."""

    mode: str
    reason: str
    steps: tuple[Step, ...]
    whole: bool  # False if it left slices owed


def is_whole(workspace: Workspace, decided: Verdict) -> bool:
    """Whether a run left nothing undone."""
    stages = (*verdict.GRAPH_STAGES, *verdict.LATER_STAGES)
    return decided.mode == "none" or (
        verdict.store_is_current(workspace, stages) and verdict.outputs_are_current(workspace)
    )


def conclude(workspace: Workspace, decided: Verdict) -> BuildReport:
    """Note a run that has ended well. If it left nothing undone, it is the new baseline."""
    journal, record, store = workspace.journal, workspace.record, workspace.store
    whole = is_whole(workspace, decided)
    if restamped := workspace.outputs.restamped:
        workspace.begin()
        with store.transaction():
            Slices(store).set_outputs(restamped.items())
    if whole:
        record.baseline.clear()
        commit, branch = git.head(workspace.layout.root)
        place = {"commit": commit or "", "branch": branch or ""}
        if journal.tasks or not place.items() <= record.meta.items():
            record.meta.update(place, time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))
    save_last_run(workspace, decided.mode, decided.reason, whole=whole)
    return BuildReport(
        decided.mode,
        decided.reason,
        *decided.changes,
        parsed=journal.count("parsed"),
        relinked=journal.count("relinked"),
        slices_written=journal.count("written"),
        slices_removed=journal.count("removed"),
        problems=tuple(workspace.problems()),
        tasks=dict(journal.tasks),
    )


def save_last_run(workspace: Workspace, mode: str, reason: str, *, whole: bool) -> None:
    if not workspace.journal.tasks:
        return
    steps = workspace.journal.steps
    # The flag comes first in the file, so that a large finished record need not be read.
    start = b'{"whole": true'
    if _last_run_text(workspace.cache, len(start)) != start and (
        before := load_last_run(workspace.cache)
    ):
        steps = list({step[:2]: step for step in (*before.steps, *steps)}.values())
    data = {"whole": whole, "mode": mode, "reason": reason, "steps": steps}
    workspace.cache.write(LAST_RUN, zlib.compress(json.dumps(data).encode(), 1, _GZIP))


def _last_run_text(cache: Folder, most: int = 0) -> bytes:
    try:
        return zlib.decompressobj(_GZIP).decompress(cache.read(LAST_RUN) or b"", most)
    except zlib.error:
        return b""


def load_last_run(cache: Folder) -> LastRun | None:
    try:
        data = json.loads(_last_run_text(cache))
        steps = tuple(Step(*step) for step in data["steps"])
        return LastRun(data["mode"], data["reason"], steps, data["whole"])
    except (KeyError, TypeError, ValueError):
        return None
