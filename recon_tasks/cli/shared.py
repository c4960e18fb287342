"""What commands have in common: flags, a question's request, and printing. Internal."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from recon_tasks.config import Layout, find_root
from recon_tasks.engine.engine import Engine
from recon_tasks.engine.hopeful import answer_hopefully
from recon_tasks.sources.checkout import has_other_worktrees
from recon_tasks.text import Audience, counted, printable
from recon_tasks.text.console import terminal_progress

if TYPE_CHECKING:
    from recon_tasks.commands import Answer, Request
    from recon_tasks.project import Project

Run = Callable[[Namespace], int]

TARGET = "an id, a path, path:line, a route, a dotted name or a bare name"


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def add_no_refresh(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-refresh",
        action="store_true",
        help="answer from the graph as it is, without looking for changed files",
    )


def engine_of(args: Namespace) -> Engine:
    """For one build or question, which would not pay for importing all of `Project`."""
    refreshes = not getattr(args, "no_refresh", False)
    return Engine(Layout.of(find_root(args.root)), terminal_progress(), refreshes=refreshes)


def project_of(args: Namespace) -> Project:
    from recon_tasks.project import Project

    return Project(args.root, progress=terminal_progress())


def print_json(answer: object) -> None:
    from recon_tasks.query.export import plain

    print(json.dumps(plain(answer)))


def print_answer(args: Namespace, answer: object, lines: Iterable[str]) -> None:
    if args.json:
        print_json(answer)
    else:
        for line in lines:
            print(line)


def add_common(parser: ArgumentParser, *, limit: int | None = None) -> None:
    if limit:
        text = f"list at most N, or all for 0 (default: {limit}; with --json, all)"
        parser.add_argument("--limit", type=int, metavar="N", help=text)
        parser.set_defaults(text_limit=limit)
    add_json(parser)
    add_no_refresh(parser)


def add_list(parser: ArgumentParser, flag: str, text: str) -> None:
    """A flag that may be repeated, or given several values with commas."""
    parser.add_argument(flag, action="extend", type=lambda it: it.split(","), default=[], help=text)


def ask(args: Namespace, request: type[Request[Answer]]) -> tuple[Answer, Audience]:
    """Make the request of the flags that have its arguments' names, and answer it."""
    if "text_limit" in args and args.limit is None:
        args.limit = 0 if args.json else args.text_limit
    engine, taken = engine_of(args), request.arguments()
    arguments = {name: value for name, value in vars(args).items() if name in taken}
    audience = Audience.in_folder(engine.root)
    if audience.root and has_other_worktrees(engine.root):
        print(printable(f"recon: answering for the worktree {engine.root}"), file=sys.stderr)
    asked = request(**arguments)
    try:
        if asked.is_short():
            return answer_hopefully(engine, asked.answer), audience
        return asked.answer(engine), audience
    finally:  # it may be why a target was not found
        if files := len(engine.troubled):
            note = f"{counted(files, 'file')} could not be read in full; `recon status` says why"
            print(f"recon: {note}", file=sys.stderr)


def answering(
    request: type[Request[Answer]], lines: Callable[[Answer, Audience], Iterable[str]]
) -> Run:
    """The whole command, for a question that always has an answer."""

    def run(args: Namespace) -> int:
        answer, audience = ask(args, request)
        print_lines(args, answer, lines(answer, audience))
        return 0

    return run


def print_lines(args: Namespace, answer: object, lines: Iterable[str]) -> None:
    print_answer(args, answer, map(printable, lines))
