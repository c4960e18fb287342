"""`recon search`, `show` and `context`. Internal."""

from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import TARGET, Run, add_common, add_list, ask, print_lines
from recon_tasks.commands.finding import ContextRequest, SearchRequest, ShowRequest
from recon_tasks.model import NODE_KINDS
from recon_tasks.text.finding import context_lines, search_lines, show_lines


def _add_path(parser: ArgumentParser) -> None:
    text = "only in this file, folder or pattern; may be repeated"
    parser.add_argument("--path", action="append", default=[], help=text)


def search(parser: ArgumentParser) -> Run:
    """Find definitions, routes and Markdown sections by their names, docs and text.

    Any text is a query, and no word of it has to match. An exact name, route or error message
    comes first, and product code before tests. Bodies, comments and strings are searched too.

    examples:
      recon search hash a password
      recon search QuerySet --kind class
      recon search login --path tests --tag test_case
    """
    parser.add_argument("query", nargs="+", metavar="WORD")
    add_list(parser, "--kind", f"only these: {', '.join(NODE_KINDS)}")
    _add_path(parser)
    add_list(parser, "--tag", "only nodes with this tag, such as test, fixture or async")
    text = "list at most N, or all for 0 (default: %(default)s)"
    parser.add_argument("--limit", type=int, default=SearchRequest.limit, metavar="N", help=text)
    add_common(parser)

    def run(args: Namespace) -> int:
        args.query = " ".join(args.query)
        answer, audience = ask(args, SearchRequest)
        print_lines(args, answer, search_lines(answer, audience))
        return 0 if answer.results else 1

    return run


def show(parser: ArgumentParser) -> Run:
    """Show a definition's signature, docs, source and neighbours, or a file's outline.

    Every file:line that recon prints is itself a target.

    examples:
      recon show User.save
      recon show app/models.py           the file's outline
      recon show app/models.py:42        the definition around that line
      recon show "GET /users/{id}"       an endpoint
    """
    parser.add_argument("target", metavar="TARGET", help=TARGET)
    parser.add_argument("--full", action="store_true", help="cut nothing, as with --json")
    add_common(parser)

    def run(args: Namespace) -> int:
        answer, audience = ask(args, ShowRequest)
        lines = show_lines(answer, audience, full=args.full)
        print_lines(args, answer, lines)
        return 0

    return run


def context(parser: ArgumentParser) -> Run:
    """Gather the definitions that a task needs, with their source and neighbours, as Markdown.

    A name from the code, such as User.save, counts for more than other words. Tokens are
    estimated cautiously, at 3.5 bytes each.

    examples:
      recon context "add rate limiting to the login view"
      recon context "why does User.save skip validation" --budget 1500
    """
    parser.add_argument("task", nargs="+", metavar="WORD")
    text = "the most to print (default: %(default)s)"
    parser.add_argument(
        "--budget", type=int, default=ContextRequest.budget, metavar="TOKENS", help=text
    )
    _add_path(parser)
    add_common(parser)

    def run(args: Namespace) -> int:
        args.task = " ".join(args.task)
        answer, _ = ask(args, ContextRequest)
        print_lines(args, answer, context_lines(answer))
        return 0 if answer.results else 1

    return run
