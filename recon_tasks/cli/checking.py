"""`recon status`, `explain`, `check` and `manifest`. Internal."""

import os
from argparse import ArgumentParser, Namespace

from recon_tasks.cli.shared import Run, add_json, print_answer, print_json, project_of
from recon_tasks.text.checking import check_lines, explain_lines, status_lines


def status(parser: ArgumentParser) -> Run:
    """Say whether .ste/state/ is current, and exit with 1 if not. It writes nothing.

    It lists the changed files, the last build beside git's HEAD, the files that have problems,
    and what the graph leaves out. It relies on the cache: in a fresh clone, use `recon check`.

    examples:
      recon status
      recon status --json    every list in full
    """
    add_json(parser)

    def run(args: Namespace) -> int:
        answer = project_of(args).status()
        print_answer(args, answer, status_lines(answer))
        return 0 if answer.current else 1

    return run


def explain(parser: ArgumentParser) -> Run:
    """Say what the last build that did anything redid, and why.

    examples:
      recon explain
      recon explain app/api.py    one source and its slices; a folder or a slice works too
    """
    parser.add_argument("path", nargs="?", metavar="PATH", help="a source, slice or folder")
    text = "list at most N, or all for 0 (default: 50); --json always has all"
    parser.add_argument("--limit", type=int, default=50, metavar="N", help=text)
    add_json(parser)

    def run(args: Namespace) -> int:
        if args.limit < 0:
            parser.error("--limit must be 0 or more")
        answer = project_of(args).explain(args.path)
        print_answer(args, answer, explain_lines(answer, args.path, args.limit or None))
        return 0

    return run


def check(parser: ArgumentParser) -> Run:
    """Build from nothing in a temporary folder, and compare the result with .ste/state/.

    It needs no cache and changes nothing. It exits with 1 and names the files that differ,
    which makes it the CI gate for a team that commits its slices.

    examples:
      recon check
      recon check --commit HEAD    what is committed, whatever the work tree holds
    """
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--commit", metavar="REV", help="check this revision, not the work tree")
    text = "in a pre-push hook of pre-commit, check the commit that is being pushed"
    which.add_argument("--pushed", action="store_true", help=text)
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="workers (default: all cores)")
    add_json(parser)

    def run(args: Namespace) -> int:
        commit = args.commit
        if args.pushed:  # pre-commit gives only the branch if all of its history is new
            commit = os.getenv("PRE_COMMIT_TO_REF") or os.getenv("PRE_COMMIT_LOCAL_BRANCH") or None
        answer = project_of(args).check(jobs=args.jobs, commit=commit)
        print_answer(args, answer, check_lines(answer, commit))
        return 0 if answer.equal else 1

    return run


def manifest(parser: ArgumentParser) -> Run:
    """Print doit's record as JSON, in STE's form: each source as it was when it was extracted.

    examples:
      recon manifest > manifest.json
    """
    add_json(parser)

    def run(args: Namespace) -> int:
        print_json(project_of(args).manifest())
        return 0

    return run
