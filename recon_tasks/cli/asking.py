"""What questions have in common: flags, their request, and printing. Internal."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from recon_tasks.cli.shared import add_json, add_no_refresh, engine_of, print_answer
from recon_tasks.commands import Answer, Request
from recon_tasks.text import printable
from recon_tasks.text.nodes import Audience

TARGET = "an id, a path, path:line, a route, a dotted name or a bare name"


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
    return request(**arguments).answer(engine), Audience.in_folder(engine.root)


def print_lines(args: Namespace, answer: object, lines: Iterable[str]) -> None:
    print_answer(args, answer, map(printable, lines))
