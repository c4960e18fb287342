"""The flags and the printing that commands have in common. Internal."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from recon_tasks.config import Layout, find_root
from recon_tasks.engine.engine import Engine
from recon_tasks.text.console import terminal_progress

if TYPE_CHECKING:
    from recon_tasks.project import Project

Run = Callable[[Namespace], int]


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


def project_of(args: Namespace) -> "Project":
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
