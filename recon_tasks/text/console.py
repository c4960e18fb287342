"""What a build says on the terminal, under `recon` and `doit` alike. Internal."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from recon_tasks.model import Problem
from recon_tasks.text import counted, printable
from recon_tasks.workspace.guards import LOCK, Progress

if TYPE_CHECKING:
    from recon_tasks.engine.clean import CleanReport
    from recon_tasks.engine.report import BuildReport

_SHOWN = 5
_PROBLEMS_SHOWN = 10


def terminal_progress() -> Progress:
    """One changing line on stderr, if that is a terminal. The stage "" clears it."""
    on_terminal, next_time, shown = sys.stderr.isatty(), time.monotonic() + 0.2, False

    def show(stage: str, done: int, total: int) -> None:
        nonlocal next_time, shown
        if stage == LOCK:
            print("recon: waiting for another build of this project", file=sys.stderr, flush=True)
        elif on_terminal and (shown if not stage else time.monotonic() >= next_time):
            line = f"{stage} {done:,}/{total:,}" if stage else ""
            print(f"\r{line:<40}\r", end="", file=sys.stderr, flush=True)
            next_time, shown = time.monotonic() + 0.1, bool(stage)

    return show


def build_lines(report: BuildReport) -> Iterator[str]:
    from recon_tasks.workspace.verdict import REASONS

    if report.mode == "none" and not report.tasks:
        yield "recon: up to date, no task ran"
    else:
        kind = "build" if report.mode == "none" else f"{report.mode} build"
        yield f"recon: {kind}, {REASONS[report.reason]} ({report.reason})"
        yield from change_lines(report.added, report.modified, report.deleted, report.renamed)
        tasks = [f"{n} x{c:,}" if c > 1 else n for n, c in report.tasks.items()]
        yield f"  ran       {', '.join(tasks) or 'no task'}"
        yield f"  files     {report.parsed:,} parsed, {report.relinked:,} relinked"
        yield f"  slices    {report.slices_written:,} written, {report.slices_removed:,} removed"
    yield from problem_lines(report.problems, _PROBLEMS_SHOWN)
    yield from (f"note: {line}" for line in report.advice)


def change_lines(
    added: Sequence[str],
    modified: Sequence[str],
    deleted: Sequence[str],
    renamed: Sequence[tuple[str, str]],
    most: int = _SHOWN,
) -> Iterator[str]:
    moves = [f"{old} -> {new}" for old, new in renamed]
    kinds = {"added": added, "modified": modified, "deleted": deleted, "renamed": moves}
    for kind, paths in kinds.items():
        if len(paths) > most:
            yield f"  {kind:<9} {counted(len(paths), 'file')}"
        elif paths:
            yield printable(f"  {kind:<9} {', '.join(paths)}")


def problem_lines(problems: Sequence[Problem], most: int | None = None) -> Iterator[str]:
    if problems:
        yield f"{counted(len(problems), 'problem')}:"
    for file, line, message in problems[:most]:
        yield printable(f"  {file}:{line}: {message}")
    if most and len(problems) > most:
        yield f"  and {len(problems) - most:,} more; `recon status` lists them all"


def clean_lines(report: CleanReport, *, dry_run: bool = False) -> Iterator[str]:
    verb = "would remove" if dry_run else "removed"
    yield f"recon: {verb} {counted(len(report.removed), 'file')}"
    if report.kept:
        kept = ", ".join(report.kept[:_SHOWN]) + ", ..." * (len(report.kept) > _SHOWN)
        yield printable(f"  kept {counted(len(report.kept), 'file')} of yours: {kept}")
