"""`recon unused`. Internal."""

from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import Run, add_common, ask, print_lines
from recon_tasks.commands.describing import UnusedRequest
from recon_tasks.text.unused import unused_lines


def unused(parser: ArgumentParser) -> Run:
    """List the files, classes, functions and methods that nothing reaches.

    It starts from the entry points, the public names of packages and the hooks of frameworks.
    What only tests reach is listed apart, and so is what only a name or a string may reach.

    examples:
      recon unused
      recon unused --possible    also what no edge reaches, but something may
    """
    text = "also list what only a name, a string, a template or a library may reach"
    parser.add_argument("--possible", action="store_true", help=text)
    add_common(parser, limit=100)

    def run(args: Namespace) -> int:
        answer, audience = ask(args, UnusedRequest)
        print_lines(args, answer, unused_lines(answer, audience, possible=args.possible))
        return 0

    return run
