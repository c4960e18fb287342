"""The flags and the printing that questions have in common. Internal."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

from recon_tasks.cli.shared import add_json, add_no_refresh, print_answer
from recon_tasks.tasks.console import printable

TARGET = "an id, a path, path:line, a route, a dotted name or a bare name"


def add_common(parser: ArgumentParser, *, limit: int | None = None) -> None:
    if limit:
        text = f"list at most N, or all for 0 (default: {limit}; with --json, all)"
        parser.add_argument("--limit", type=int, metavar="N", help=text)
        parser.set_defaults(text_limit=limit)
    add_json(parser)
    add_no_refresh(parser)


def limit_of(args: Namespace) -> int:
    return int(args.limit if args.limit is not None else 0 if args.json else args.text_limit)


def add_list(parser: ArgumentParser, flag: str, text: str) -> None:
    """A flag that may be repeated, or given several values with commas."""
    parser.add_argument(flag, action="extend", type=lambda it: it.split(","), default=[], help=text)


def print_lines(args: Namespace, answer: Any, lines: Iterable[str]) -> None:
    print_answer(args, answer, map(printable, lines))
