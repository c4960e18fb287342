"""`recon callers`, `callees`, `deps`, `dependents`, `path` and `impact`. Internal."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial

from recon_tasks.cli.shared import TARGET, Run, add_common, add_list, answering, ask, print_lines
from recon_tasks.commands.tracing import Direction, ImpactRequest, NeighboursRequest, PathRequest
from recon_tasks.model import EDGE_KINDS
from recon_tasks.text import printable, some
from recon_tasks.text.tracing import (
    chain_lines,
    impact_lines,
    left_out_lines,
    neighbour_lines,
    runner_lines,
)

_EDGES = f"follow only these edges: {', '.join(EDGE_KINDS)}"


def _neighbours(parser: ArgumentParser, direction: Direction) -> Run:
    parser.set_defaults(direction=direction)
    parser.add_argument("target", metavar="TARGET", help=TARGET)
    text = "how many steps to go, or 0 for all (default: %(default)s)"
    parser.add_argument(
        "--depth", type=int, default=NeighboursRequest.depth, metavar="N", help=text
    )
    add_list(parser, "--kind", f"{_EDGES}; or list only nodes of a kind, such as endpoint")
    text = "also list the calls whose target can't be shown"
    parser.add_argument("--possible", action="store_true", help=text)
    add_common(parser, limit=NeighboursRequest.LISTED)
    return answering(NeighboursRequest, partial(neighbour_lines, direction=direction))


def callers(parser: ArgumentParser) -> Run:
    """List what calls a definition, each at the line of its call.

    A call of a base method that the target overrides counts, and is marked. A call whose
    target can't be shown is never guessed: those that share the name are counted apart.

    examples:
      recon callers User.save
      recon callers User.save --possible                  also row.save() on an unknown row
      recon callers send_mail --depth 0 --kind endpoint   the routes that lead to it
    """
    return _neighbours(parser, "callers")


def callees(parser: ArgumentParser) -> Run:
    """List what a definition calls, in source order. A class or file calls what its parts do.

    examples:
      recon callees create_user
      recon callees "POST /users" --depth 3
    """
    return _neighbours(parser, "callees")


def deps(parser: ArgumentParser) -> Run:
    """List what a definition depends on, by any edge. For a file or folder, list files.

    examples:
      recon deps app/api.py
      recon deps AdminUser --kind inherits --depth 0   all base classes
      recon deps app/settings.py --kind reads_env      the environment variables that it reads
    """
    return _neighbours(parser, "deps")


def dependents(parser: ArgumentParser) -> Run:
    """List what depends on a definition, by any edge. For a file or folder, list files.

    examples:
      recon dependents app/models.py
      recon dependents Model --kind inherits --depth 0   all subclasses
      recon dependents Model.save --kind overrides
      recon dependents DATABASE_URL                      who reads an environment variable
    """
    return _neighbours(parser, "dependents")


def path(parser: ArgumentParser) -> Run:
    """Find the shortest chain of edges from one target to another. Exits 1 if there is none.

    It prefers calls, or imports between two files, and otherwise takes any edge.

    examples:
      recon path "POST /orders" send_mail
      recon path app/api.py app/db.py --kind imports
    """
    parser.add_argument("source", metavar="FROM", help=TARGET)
    parser.add_argument("target", metavar="TO", help="the same")
    add_list(parser, "--kind", _EDGES)
    text = "let a call whose target can't be shown lead to a method of its name"
    parser.add_argument("--possible", action="store_true", help=text)
    add_common(parser)

    def run(args: Namespace) -> int:
        answer, audience = ask(args, PathRequest)
        print_lines(args, answer, chain_lines(answer, audience, args.possible))
        return 0 if answer.found else 1

    return run


def impact(parser: ArgumentParser) -> Run:
    """List the symbols, endpoints, entities and tests that a change reaches, nearest first.

    Each comes with the chain that leads from it to the change. Code that is reached only
    by reflection, templates or data is missed, so run all tests before a release.

    examples:
      recon impact User.save
      recon impact --since HEAD                    what uncommitted edits reach
      recon impact --since main...                 what this branch reaches
      pytest $(recon impact --since HEAD --tests)
      vitest run $(recon impact --since HEAD --tests --runner vitest)
      mvn test $(recon impact --since HEAD --tests --runner maven)
    """
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{TARGET}; or a folder")
    text = "take the lines changed since a git revision, uncommitted ones too"
    parser.add_argument("--since", metavar="REV", help=text)
    text = "print only the tests, all of them, as arguments for their runner"
    parser.add_argument("--tests", action="store_true", help=text)
    text = "whose tests to print with --tests (default: %(default)s); Jest and Vitest get files"
    runners = "pytest", "jest", "vitest", "go", "maven", "gradle"
    parser.add_argument("--runner", choices=runners, default=runners[0], help=text)
    text = "how many steps to go (default: 0, for all)"
    parser.add_argument("--depth", type=int, default=ImpactRequest.depth, metavar="N", help=text)
    text = "let an unresolved call reach every method of its name: misses less, selects more"
    parser.add_argument("--possible", action="store_true", help=text)
    add_common(parser, limit=ImpactRequest.LISTED)

    def run(args: Namespace) -> int:
        answer, audience = ask(args, ImpactRequest)
        if not args.tests:
            print_lines(args, answer, impact_lines(answer, audience))
            return 0
        print_lines(args, answer, tests := runner_lines(answer, audience, args.runner))
        for line in left_out_lines(answer, audience, args.runner):
            print(printable(f"recon: {line}"), file=sys.stderr)
        if answer.unmapped:
            warning = f"recon: no tests are chosen for the changes to {some(answer.unmapped)}"
            print(printable(warning), file=sys.stderr)
        if not tests:
            warning = f"recon: no test for {args.runner} is reached; given none, it runs all"
            print(warning, file=sys.stderr)
        return 0

    return run
