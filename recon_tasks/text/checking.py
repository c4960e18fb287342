"""The text of `status`, `explain` and `check`. Internal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from recon_tasks.text import counted, printable
from recon_tasks.text.console import problem_lines
from recon_tasks.workspace.verdict import REASONS

if TYPE_CHECKING:
    from recon_tasks.engine.check import CheckReport
    from recon_tasks.engine.explain import Explanation
    from recon_tasks.engine.status import Status

_SHOWN = 20


def _listed(label: str, items: Sequence[str]) -> Iterator[str]:
    for item in items[:_SHOWN]:
        yield printable(f"  {label:<10} {item}")
    if len(items) > _SHOWN:
        yield f"  {label:<10} and {len(items) - _SHOWN:,} more; --json lists them all"


def _place(commit: str | None, branch: str | None) -> str:
    return printable(f"{commit[:12]} on {branch or 'no branch'}") if commit else "no commit"


def status_lines(answer: Status) -> Iterator[str]:
    if answer.current:
        yield f"recon: up to date, {counted(answer.sources, 'source')}"
    else:
        yield f"recon: stale, {REASONS[answer.reason]} ({answer.reason}); run `recon build`"
    if last := answer.last_build:
        same = (last.commit, last.branch) == answer.head
        built = f"{last.time}, at {_place(last.commit, last.branch)}" if last.commit else last.time
        yield f"  last build {built}{', which is HEAD' * bool(same and last.commit)}"
        if not same:
            yield f"  HEAD       {_place(*answer.head)}"
        yield from _listed("added", answer.added)
    elif answer.added:
        yield f"  added      {counted(len(answer.added), 'file')}"
    yield from _listed("modified", answer.modified)
    yield from _listed("deleted", answer.deleted)
    yield from _listed("renamed", [f"{old} -> {new}" for old, new in answer.renamed])
    yield from _listed("clone", [f"{it.folder} at {_place(*it[1:])}" for it in answer.clones])
    yield from _listed("untracked", answer.untracked)
    yield from _listed("skipped", [f"{file} ({reason})" for file, reason in answer.skipped])
    if answer.outlined:
        counts = ", ".join(f"{n:,} {name}" for name, n in Counter(answer.outlined).most_common())
        total = counted(sum(answer.outlined.values()), "file")
        yield f"  outlined   {total} without calls: {counts}"
    if answer.unread:
        counts = ", ".join(f"{n:,} {name}" for name, n in Counter(answer.unread).most_common())
        total = counted(sum(answer.unread.values()), "file")
        yield f"  not read   {total} in other languages: {counts}"
    yield from problem_lines(answer.problems)


def explain_lines(answer: Explanation, path: str | None, limit: int | None) -> Iterator[str]:
    yield f"recon: {answer.mode} build, {REASONS.get(answer.reason)} ({answer.reason})"
    if not answer.steps:
        yield printable(f"it redid nothing for {path}" if path else "it redid no file")
    for step in answer.steps[:limit]:
        yield printable(f"{step.path} {step.action}: {step.why}")
    if limit and (rest := Counter(step.action for step in answer.steps[limit:])):
        counts = ", ".join(f"{count:,} {action}" for action, count in rest.items())
        yield f"and {rest.total():,} more ({counts}); name a PATH, or use --limit 0"


def check_lines(answer: CheckReport, commit: str | None = None) -> Iterator[str]:
    state = printable(f".ste/state/ in {commit}") if commit else ".ste/state/"
    fix = "run `recon build`" + " and commit .ste/" * bool(commit)
    if answer.equal:
        yield f"recon: {state} equals a first build"
        return
    total = counted(len(answer.modified) + len(answer.missing) + len(answer.extra), "file")
    yield f"recon: {state} differs from a first build in {total}; {fix}"
    yield from _listed("modified", answer.modified)
    yield from _listed("missing", answer.missing)
    yield from _listed("extra", answer.extra)
