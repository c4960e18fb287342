"""`recon rules`. Internal."""

from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import Run, add_common, ask, print_json, print_lines
from recon_tasks.commands.rules import RulesRequest
from recon_tasks.config import KNOWN_BREACHES
from recon_tasks.text.rules import annotation_lines, rules_lines, sarif


def rules(parser: ArgumentParser) -> Run:
    """Check the [[rules]] of the settings, and exit with 1 if one is broken. In recon.toml:

      [[rules]]
      name = "core stays pure"
      from = ["core/"]
      forbid = ["web/"]

    A rule may also have forbid_libraries, layers, no_cycles, indirect, edges, allow, ignore,
    or endpoints with a guard.

    examples:
      recon rules
      recon rules --accept           record today's breaches, so that only new ones fail
      recon rules --format github    annotate a pull request
    """
    parser.add_argument("--format", choices=("text", "json", "sarif", "github"), default="text")
    text = f"write all of today's breaches to {KNOWN_BREACHES}"
    parser.add_argument("--accept", action="store_true", help=text)
    add_common(parser)

    def run(args: Namespace) -> int:
        args.json |= args.format == "json"
        report, audience = ask(args, RulesRequest)
        if args.format == "sarif":
            print_json(sarif(report, audience))
        else:
            lines = annotation_lines if args.format == "github" else rules_lines
            print_lines(args, report, lines(report, audience))
        return 1 if report.breaches else 0

    return run
