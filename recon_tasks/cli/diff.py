"""`recon diff`. Internal."""

from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import Run, add_json, add_list, add_no_refresh, ask, print_answer
from recon_tasks.commands.describing import DiffRequest
from recon_tasks.text.diff import diff_lines, markdown_lines

_FAULTS = ("broken", "cycles", "api", "rules")


def diff(parser: ArgumentParser) -> Run:
    """Say what a change did to the graph.

    It lists references that broke, new import cycles, and the endpoints, entities, package
    dependencies and symbols that changed. It reads revisions from git's objects, so it needs no
    committed slices, and leaves the work tree and git's index alone.

    examples:
      recon diff                              HEAD against the work tree
      recon diff v1.0 v1.1                    one revision against another
      recon diff main... --format markdown    this branch's changes, for a pull request
      recon diff main... --fail-on broken,api    exit with 1 if it breaks code or clients
    """
    old = DiffRequest.old
    parser.add_argument("old", nargs="?", default=old, metavar="REV", help=f"default: {old}")
    parser.add_argument("new", nargs="?", metavar="REV", help="default: the work tree")
    parser.add_argument(
        "--format",
        choices=["text", "markdown", "json"],
        default="text",
        help="what to print (default: text)",
    )
    parser.add_argument(
        "--limit",
        type=int,
        default=40,
        metavar="N",
        help="list at most N of each kind, or all for 0 (default: 40); --json always has all",
    )
    add_list(parser, "--fail-on", f"exit with 1 if there is any of: {', '.join(_FAULTS)}")
    text = "add the rules that the change breaks and what it reaches; Markdown always does"
    parser.add_argument("--review", action="store_true", help=text)
    add_json(parser)
    add_no_refresh(parser)

    def run(args: Namespace) -> int:
        if args.limit < 0:
            parser.error("--limit must be 0 or more")
        if unknown := sorted(set(args.fail_on).difference(_FAULTS)):
            parser.error(f"--fail-on takes {', '.join(_FAULTS)}; not {unknown[0]}")
        args.review |= args.format == "markdown" or "rules" in args.fail_on
        args.json = args.json or args.format == "json"
        answer, _ = ask(args, DiffRequest)
        lines = markdown_lines if args.format == "markdown" else diff_lines
        print_answer(args, answer, lines(answer, args.limit or None))
        return int(any(getattr(answer, fault) for fault in args.fail_on))

    return run
