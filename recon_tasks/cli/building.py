"""`recon build`, `clean` and `init`. Internal."""

from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import Run, add_json, add_list, engine_of, print_answer, project_of
from recon_tasks.text import console


def build(parser: ArgumentParser) -> Run:
    """Map the project into .ste/state/, redoing only what changed since the last build.

    It runs the same tasks as `doit recon`, and needs no dodo.py. A file that can't be
    parsed is listed as a problem, and the build goes on.

    examples:
      recon build                 map or update the project that you are in
      recon build ../service      map another folder
      recon build --strict        in CI: fail if any file has a problem
    """
    parser.add_argument("path", nargs="?", metavar="PATH", help="the same as --root")
    parser.add_argument("--full", action="store_true", help="trust nothing from earlier builds")
    parser.add_argument("--strict", action="store_true", help="exit 1 if any file has a problem")
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="workers (default: all cores)")
    add_json(parser)

    def run(args: Namespace) -> int:
        if args.path and args.root:
            parser.error("give PATH or --root, not both")
        args.root = args.path or args.root
        report = engine_of(args).build(full=args.full, jobs=args.jobs)
        print_answer(args, report, console.build_lines(report))
        return 1 if args.strict and report.problems else 0

    return run


def clean(parser: ArgumentParser) -> Run:
    """Remove the slices, the caches and .doit.db. Files that recon did not write stay.

    examples:
      recon clean
      recon clean --dry-run --json    list what would go
    """
    parser.add_argument("-n", "--dry-run", action="store_true", help="remove nothing")
    add_json(parser)

    def run(args: Namespace) -> int:
        report = project_of(args).clean(dry_run=args.dry_run)
        print_answer(args, report, console.clean_lines(report, dry_run=args.dry_run))
        return 0

    return run


def init(parser: ArgumentParser) -> Run:
    """Write a one-line dodo.py, and have git ignore what doit leaves. Nothing is overwritten.

    Only `doit recon` needs this: `recon build` and the questions work without it.
    With --agent it sets up a coding agent instead: it prints the MCP settings, and a few
    lines that tell the agent when to use recon.

    examples:
      recon init && doit recon
      recon init --agent claude                  print them, and change nothing
      recon init --agent codex,cursor --write    add them to the project's files
    """
    add_list(parser, "--agent", "claude, codex, cursor, gemini or vscode; may be repeated")
    parser.add_argument("--write", action="store_true", help="add the agents' settings to files")
    add_json(parser)

    def run(args: Namespace) -> int:
        report = project_of(args).init(agents=args.agent, write=args.write)
        print_answer(args, report, report.messages)
        return 0

    return run
