"""The flags and the printing that commands have in common. Internal."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from typing import Any

from recon_tasks.project import Project
from recon_tasks.tasks.console import terminal_progress

Run = Callable[[Namespace], int]


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def add_no_refresh(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--no-refresh",
        action="store_true",
        help="answer from the graph as it is, without looking for changed files",
    )


def project_of(args: Namespace) -> Project:
    refresh = not getattr(args, "no_refresh", False)
    return Project(args.root, refresh=refresh, progress=terminal_progress())


def print_json(answer: Any) -> None:
    from recon_tasks.query.export import plain

    print(json.dumps(plain(answer)))


def print_answer(args: Namespace, answer: Any, lines: Iterable[str]) -> None:
    if args.json:
        print_json(answer)
    else:
        for line in lines:
            print(line)
