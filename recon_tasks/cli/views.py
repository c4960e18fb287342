"""`recon export`. Internal."""

from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import Run, add_json, add_no_refresh, print_json, project_of


def export(parser: ArgumentParser) -> Run:
    """Print every node and edge, sorted. The same sources always give the same bytes.

    examples:
      recon export --format json > graph.json
    """
    parser.add_argument("--format", choices=["json"], default="json")
    add_json(parser)
    add_no_refresh(parser)

    def run(args: Namespace) -> int:
        print_json(project_of(args).export())
        return 0

    return run
