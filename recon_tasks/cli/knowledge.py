"""`recon workflows` and `recon overview`. Internal."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from recon_tasks.cli.shared import Run, add_common, answering, ask, print_lines
from recon_tasks.commands.describing import OverviewRequest, WorkflowsRequest
from recon_tasks.errors import UsageError
from recon_tasks.knowledge.workflows import MAX_DEPTH, MAX_STEPS, Workflow
from recon_tasks.text import printable
from recon_tasks.text.knowledge import entry_lines, overview_lines, workflow_lines

_SHOWN = 8


def workflows(parser: ArgumentParser) -> Run:
    """List the entry points, or show what runs from one: its calls in source order, and the
    entities, environment variables, libraries and errors on the way.

    examples:
      recon workflows
      recon workflows "POST /orders"
      recon workflows app/billing.py::charge --depth 2
      recon workflows migrate --mermaid
    """
    parser.add_argument(
        "target",
        nargs="?",
        metavar="TARGET",
        help="a route, a command's name, a file or folder, or any function",
    )
    text = f"how deep to follow calls, or 0 for all (default: {MAX_DEPTH})"
    parser.add_argument("--depth", type=int, metavar="N", help=text)
    text = f"list at most N steps of a workflow, or all for 0 (default: {MAX_STEPS})"
    parser.add_argument("--limit", type=int, metavar="N", help=text)
    parser.add_argument("--mermaid", action="store_true", help="print a sequence diagram")
    add_common(parser)

    def run(args: Namespace) -> int:
        if args.mermaid and args.json:
            raise UsageError("give either --mermaid or --json")
        answer, _ = ask(args, WorkflowsRequest)
        found = answer.results
        if args.mermaid:
            print(_the_one(found).mermaid())
        else:
            is_one = args.target is not None and len(found) == 1
            lines = workflow_lines(found[0]) if is_one else entry_lines(found)
            print_lines(args, answer, lines)
        return int(args.target is not None and not found)

    return run


def _the_one(found: Sequence[Workflow]) -> Workflow:
    if len(found) != 1:
        ids = "".join(f"\n  {printable(workflow.id)}" for workflow in found[:_SHOWN])
        raise UsageError(
            f"--mermaid draws one workflow, and there are {len(found):,}; name one as TARGET{ids}"
        )
    return found[0]


def overview(parser: ArgumentParser) -> Run:
    """Describe the project: its packages and their layers, import cycles, the most used modules
    and classes, and its entry points. Tests, docs and examples are left out.

    examples:
      recon overview
      recon overview --json
    """
    add_common(parser)
    return answering(OverviewRequest, lambda answer, _: overview_lines(answer))
