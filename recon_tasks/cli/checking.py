"""`recon status`, `explain`, `check` and `manifest`. Internal."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from recon_tasks.cli.shared import Run, add_json, print_answer, print_json, project_of
from recon_tasks.tasks.console import counted, printable, problem_lines
from recon_tasks.workspace.verdict import REASONS

if TYPE_CHECKING:
    from recon_tasks.engine.check import CheckReport
    from recon_tasks.engine.explain import Explanation
    from recon_tasks.engine.status import Status

_SHOWN = 20


def status(parser: ArgumentParser) -> Run:
    """Say whether .ste/state/ is current, and exit with 1 if not. It writes nothing.

    It lists the changed files, the last build beside git's HEAD, the files that have problems,
    and what the graph leaves out. It relies on the cache: in a fresh clone, use `recon check`.

    examples:
      recon status
      recon status --json    every list in full
    """
    add_json(parser)

    def run(args: Namespace) -> int:
        answer = project_of(args).status()
        print_answer(args, answer, _status_lines(answer))
        return 0 if answer.current else 1

    return run


def explain(parser: ArgumentParser) -> Run:
    """Say what the last build that did anything redid, and why.

    examples:
      recon explain
      recon explain app/api.py    one source and its slices; a folder or a slice works too
    """
    parser.add_argument("path", nargs="?", metavar="PATH", help="a source, slice or folder")
    text = "list at most N, or all for 0 (default: 50); --json always has all"
    parser.add_argument("--limit", type=int, default=50, metavar="N", help=text)
    add_json(parser)

    def run(args: Namespace) -> int:
        if args.limit < 0:
            parser.error("--limit must be 0 or more")
        answer = project_of(args).explain(args.path)
        print_answer(args, answer, _explain_lines(answer, args.path, args.limit or None))
        return 0

    return run


def check(parser: ArgumentParser) -> Run:
    """Build from nothing in a temporary folder, and compare the result with .ste/state/.

    It needs no cache and changes nothing. It exits with 1 and names the files that differ,
    which makes it the CI gate for a team that commits its slices.

    examples:
      recon check
    """
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="workers (default: all cores)")
    add_json(parser)

    def run(args: Namespace) -> int:
        answer = project_of(args).check(jobs=args.jobs)
        print_answer(args, answer, _check_lines(answer))
        return 0 if answer.equal else 1

    return run


def manifest(parser: ArgumentParser) -> Run:
    """Print doit's record as JSON, in STE's form: each source as it was when it was extracted.

    examples:
      recon manifest > manifest.json
    """
    add_json(parser)

    def run(args: Namespace) -> int:
        print_json(project_of(args).manifest())
        return 0

    return run


def _listed(label: str, items: Sequence[str]) -> Iterator[str]:
    for item in items[:_SHOWN]:
        yield printable(f"  {label:<10} {item}")
    if len(items) > _SHOWN:
        yield f"  {label:<10} and {len(items) - _SHOWN:,} more; --json lists them all"


def _place(commit: str | None, branch: str | None) -> str:
    return printable(f"{commit[:12]} on {branch or 'no branch'}") if commit else "no commit"


def _status_lines(answer: Status) -> Iterator[str]:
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
    yield from _listed("untracked", answer.untracked)
    yield from _listed("skipped", [f"{file} ({reason})" for file, reason in answer.skipped])
    if answer.unread:
        counts = ", ".join(f"{n:,} {name}" for name, n in Counter(answer.unread).most_common())
        total = counted(sum(answer.unread.values()), "file")
        yield f"  not read   {total} in other languages: {counts}"
    yield from problem_lines(answer.problems)


def _explain_lines(answer: Explanation, path: str | None, limit: int | None) -> Iterator[str]:
    yield f"recon: {answer.mode} build, {REASONS.get(answer.reason)} ({answer.reason})"
    if not answer.steps:
        yield printable(f"it redid nothing for {path}" if path else "it redid no file")
    for step in answer.steps[:limit]:
        yield printable(f"{step.path} {step.action}: {step.why}")
    if limit and (rest := Counter(step.action for step in answer.steps[limit:])):
        counts = ", ".join(f"{count:,} {action}" for action, count in rest.items())
        yield f"and {rest.total():,} more ({counts}); name a PATH, or use --limit 0"


def _check_lines(answer: CheckReport) -> Iterator[str]:
    if answer.equal:
        yield "recon: .ste/state/ equals a first build"
        return
    total = counted(len(answer.modified) + len(answer.missing) + len(answer.extra), "file")
    yield f"recon: .ste/state/ differs from a first build in {total}; run `recon build`"
    yield from _listed("modified", answer.modified)
    yield from _listed("missing", answer.missing)
    yield from _listed("extra", answer.extra)
