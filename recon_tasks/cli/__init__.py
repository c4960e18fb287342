"""The `recon` command: arguments in, text out. Internal.

It holds no logic: a question is a request of `commands/`, and any other command one method of
`Project` or its engine. Only the module of the command that runs is imported.
"""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from recon_tasks import __version__
from recon_tasks.errors import ReconError, UsageError
from recon_tasks.query.errors import TargetError

# Each command's module, and its line in `recon --help`. The module has a function of the
# command's name that adds its arguments to a parser, and returns the function that runs it.
COMMANDS = {
    "build": ("building", "bring the graph and .ste/state/ up to date"),
    "clean": ("building", "remove everything that recon generated"),
    "init": ("building", "set the project up for `doit recon`, or for a coding agent"),
    "watch": ("serving", "build again whenever a source changes"),
    "status": ("checking", "say whether the graph is current, and what changed"),
    "explain": ("checking", "say what the last build redid, and why"),
    "check": ("checking", "compare .ste/state/ with a first build"),
    "manifest": ("checking", "print each source's size, time and SHA-256"),
    "search": ("finding", "find definitions, routes and docs by words"),
    "show": ("finding", "show a definition or a file, with its neighbours"),
    "context": ("finding", "gather the code that a task needs, within a token budget"),
    "callers": ("tracing", "list what calls a definition"),
    "callees": ("tracing", "list what a definition calls"),
    "deps": ("tracing", "list what a definition or file depends on"),
    "dependents": ("tracing", "list what depends on a definition or file"),
    "path": ("tracing", "find a chain of edges from one target to another"),
    "impact": ("tracing", "list the code, endpoints and tests that a change reaches"),
    "endpoints": ("listing", "list the HTTP endpoints"),
    "entities": ("listing", "list the data models"),
    "workflows": ("knowledge", "list the entry points, or follow the calls from one"),
    "overview": ("knowledge", "describe the packages, layers and cycles"),
    "diff": ("diff", "say what a change did to the graph"),
    "rules": ("rules", "check the architecture's rules"),
    "unused": ("unused", "list the code that nothing reaches"),
    "export": ("views", "print the graph as JSON, DOT or Mermaid"),
    "view": ("views", "write the graph as one HTML page to explore"),
    "mcp": ("serving", "serve the graph to coding agents over stdio"),
}

_DESCRIPTION = """\
Keep a knowledge graph of a repository, and answer questions from it.
Start with `recon build`. `recon COMMAND --help` has examples."""
_EPILOG = """\
exit codes: 0 done; 1 the answer is no (stale, differs, not found, ambiguous);
2 bad usage or settings; 3 could not finish"""


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is not None:
        return _reported(arguments)
    gc.disable()  # the process is ours, and short
    codes: list[int] = []
    atexit.register(_leave, codes)  # now, so that it comes after all that the command registers
    codes.append(_reported(sys.argv[1:]))
    return codes[0]


def _leave(codes: list[int]) -> None:
    """To free each object and module would add a tenth to a question's time."""
    for code in codes:
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)


def _reported(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = _run(list(arguments))
        sys.stdout.flush()
        return code
    except ReconError as error:
        from recon_tasks.text import printable

        print("recon:", "\n".join(map(printable, str(error).split("\n"))), file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("\rrecon: interrupted; the next build goes on from here", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as under `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _run(arguments: list[str]) -> int:
    # `--root PATH` may come before the command, as git's `-C` does.
    first = arguments[0] if arguments else ""
    leading = 2 if first == "--root" else 1 if first.startswith("--root=") else 0
    name = arguments[leading] if len(arguments) > leading else ""
    if name == "help":
        return _run([*arguments[leading + 1 : leading + 2], "--help"])
    if name and not name.startswith("-") and name not in COMMANDS:
        from difflib import get_close_matches

        near = "".join(f"did you mean `{it}`? " for it in get_close_matches(name, COMMANDS, 1))
        raise UsageError(f"there is no command `{name}`; {near}`recon --help` lists them")
    if name not in COMMANDS:
        parser = _overview()
        parser.parse_args(arguments[leading:])
        parser.print_help(sys.stderr)
        return 2
    del arguments[leading]
    module, summary = COMMANDS[name]
    define = getattr(import_module(f"{__name__}.{module}"), name)
    description, _, examples = (
        (define.__doc__ or summary).replace("\n    ", "\n").partition("\nexamples:")
    )
    parser = argparse.ArgumentParser(
        f"recon {name}",
        description=description,
        epilog=examples and f"examples:{examples}",
        formatter_class=_formatter,
        allow_abbrev=False,
    )
    run = define(parser)
    parser.add_argument(
        "--root",
        metavar="PATH",
        help="the project's folder (default: the nearest one upward with .ste/ or .git)",
    )
    args = parser.parse_intermixed_args(arguments)
    try:
        return int(run(args))
    except TargetError as error:
        if getattr(args, "json", False):
            from recon_tasks.cli.shared import print_json

            print_json(error.answer())
        raise


def _formatter(prog: str) -> argparse.HelpFormatter:
    """Without a width, every run would import `shutil` to ask the terminal for one."""
    return argparse.RawDescriptionHelpFormatter(prog, width=100)


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "recon",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=_formatter,
    )
    parser.add_argument("--version", action="version", version=f"recon {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
