"""What comes before and after the tasks of a run: its verdict, and its report. Internal."""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from recon_tasks.config import RECORD
from recon_tasks.model import Problem
from recon_tasks.sources import git
from recon_tasks.store.outputs.runs import Run, add_run
from recon_tasks.store.outputs.slices import Slices
from recon_tasks.workspace import verdict
from recon_tasks.workspace.verdict import Mode, Verdict
from recon_tasks.workspace.warm import keep_checkpoint
from recon_tasks.workspace.workspace import Workspace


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
    advice: tuple[str, ...] = ()
    """What is said once, and is no problem of the sources."""


def is_whole(workspace: Workspace, decided: Verdict) -> bool:
    """Whether a run left nothing undone."""
    if workspace.left_out:
        return verdict.store_is_current(workspace)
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
        restamped.clear()
    if whole:
        record.clear_baseline()
        commit, branch = git.head(workspace.layout.root)
        place = {"commit": commit or "", "branch": branch or ""}
        if journal.tasks or not place.items() <= record.meta.items():
            record.meta.update(place, time=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()))
    note_run(workspace, decided.mode, decided.reason, whole=whole)
    if whole and journal.tasks:
        keep_checkpoint(workspace)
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
        advice=tuple(_advice(workspace)),
    )


def _advice(workspace: Workspace) -> Iterator[str]:
    root, record = workspace.layout.root, workspace.record
    if (
        "advised" not in record.meta
        and record.path == os.path.join(root, RECORD)
        and git.top_of(root)
    ):
        record.meta["advised"] = RECORD
        if git.would_commit(root, RECORD):
            yield f"git would commit {RECORD}, which is a cache; add it to .gitignore"


def note_run(workspace: Workspace, mode: str, reason: str, *, whole: bool) -> None:
    """Keep what a run did, for `explain`."""
    if workspace.journal.tasks:
        add_run(workspace.store, Run(mode, reason, workspace.journal.steps), whole=whole)
