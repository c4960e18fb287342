"""`recon export` and `recon view`. Internal."""

import io
import sys
from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import TARGET, Run, add_common, add_list, ask, print_answer, print_json
from recon_tasks.commands.views import (
    DRAWING_FORMATS,
    LEVELS,
    DrawRequest,
    ExportRequest,
    ViewRequest,
)
from recon_tasks.errors import UsageError
from recon_tasks.model import EDGE_KINDS
from recon_tasks.text import printable


def export(parser: ArgumentParser) -> Run:
    """Print the graph, whole or around a target. The same sources always give the same bytes.

    JSON holds every node and edge. A drawing that would be too large to lay out is folded into
    modules, and then into packages.

    examples:
      recon export --format json > graph.json
      recon export --format dot | dot -Tsvg > graph.svg
      recon export User.save --format mermaid --depth 2 --kind calls
    """
    parser.add_argument("target", nargs="?", metavar="TARGET", help=f"{TARGET}; or a folder")
    text = "what to print (default: json)"
    parser.add_argument("--format", choices=["json", *DRAWING_FORMATS], default="json", help=text)
    text = "go N edges out from the target, or all the way for 0 (default: 1)"
    parser.add_argument("--depth", type=int, metavar="N", help=text)
    add_list(parser, "--kind", f"only edges of these kinds: {', '.join(EDGE_KINDS)}")
    text = "what a box of a drawing stands for (default: the finest that fits)"
    parser.add_argument("--level", choices=LEVELS, help=text)
    add_common(parser)

    def run(args: Namespace) -> int:
        if args.format == "json":
            if args.level:
                raise UsageError("--level is for drawings; add --format dot or --format mermaid")
            export, _ = ask(args, ExportRequest)
            print_json(export)
        elif args.json:
            raise UsageError(f"--json and --format {args.format} disagree; leave one out")
        else:
            if isinstance(sys.stdout, io.TextIOWrapper):  # what renderers read, in any locale
                sys.stdout.reconfigure(encoding="utf-8", newline="\n")
            drawing, _ = ask(args, DrawRequest)
            print(drawing, end="")
        return 0

    return run


def view(parser: ArgumentParser) -> Run:
    """Write the graph as one HTML page that works offline, and print its path.

    examples:
      recon view --open
      recon view --since main --output review.html
    """
    text = "where to write it (default: .ste/cache/view.html, which git ignores)"
    parser.add_argument("-o", "--output", metavar="FILE", help=text)
    text = "mark what changed since this git revision, and what that reaches"
    parser.add_argument("--since", metavar="REV", help=text)
    text = "list unused code even if there are over 1,000 modules, where that takes a while"
    parser.add_argument("--unused", action="store_true", help=text)
    parser.add_argument("--open", action="store_true", help="show the page in your browser")
    add_common(parser)

    def run(args: Namespace) -> int:
        page, _ = ask(args, ViewRequest)
        print_answer(args, page, [printable(page.path)])
        if args.open:
            import webbrowser
            from pathlib import Path

            if not webbrowser.open(Path(page.path).as_uri()):
                print("recon: found no browser; open the file yourself", file=sys.stderr)
        return 0

    return run
