"""`recon watch` and `mcp`, the two commands that keep running. Internal."""

import gc
import os
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from recon_tasks.cli.shared import Run, print_answer, project_of
from recon_tasks.errors import ReconError, UsageError
from recon_tasks.text import console, printable


def watch(parser: ArgumentParser) -> Run:
    """Build, then build again whenever a source changes, until Ctrl-C.

    It keeps .ste/state/ current. Questions need no watcher: each looks for changes itself.
    Where the system sends no events, as on a network drive, set WATCHFILES_FORCE_POLLING=1.

    examples:
      recon watch
      recon watch --json     one line for each build, as `recon build --json` prints it
    """
    parser.add_argument("path", nargs="?", metavar="PATH", help="the same as --root")
    parser.add_argument("--json", action="store_true", help="print each build's report as JSON")

    def complain(error: ReconError) -> None:
        print(printable(f"recon: {error}; still watching"), file=sys.stderr, flush=True)

    def run(args: Namespace) -> int:
        if args.path and args.root:
            parser.error("give PATH or --root, not both")
        args.root = args.path or args.root
        project = project_of(args)
        gc.enable()
        print(printable(f"recon: watching {project.root}; Ctrl-C stops"), file=sys.stderr)
        with suppress(KeyboardInterrupt):
            for report in project.watch(on_error=complain):
                first, *rest = console.build_lines(report)
                print_answer(args, report, [f"{time.strftime('%H:%M:%S')} {first}", *rest])
                sys.stdout.flush()
        return 0

    return run


def mcp(parser: ArgumentParser) -> Run:
    """Serve the graph to a coding agent, over stdio, with the Model Context Protocol.

    The client starts this command. Each tool call sees the files as they are at that
    moment. It needs the extra: pip install 'recon-tasks[mcp]'

    examples:
      recon mcp --root /path/to/project
      claude mcp add recon -- recon mcp
    """

    def run(args: Namespace) -> int:
        project = project_of(args)
        try:
            from recon_tasks.mcp.server import server_of
        except ImportError as error:
            if (error.name or "").partition(".")[0] not in ("anyio", "mcp", "pydantic"):
                raise
            raise UsageError(
                "the server needs the MCP SDK, 2.4 or newer; run pip install 'recon-tasks[mcp]'"
            ) from None
        os.chdir(project.root)  # a client's paths start at the root, wherever it started us
        gc.enable()
        with suppress(KeyboardInterrupt):
            server_of(project).run("stdio")
        return 0

    return run
