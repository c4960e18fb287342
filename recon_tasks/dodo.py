"""recon's tasks for doit.

A whole `dodo.py` is::

    from recon_tasks.dodo import *

A `dodo.py` with tasks or settings of its own takes one task that runs the build apart from them::

    from recon_tasks.dodo import task_recon
"""

from typing import Any

from recon_tasks.doit_cli import creators
from recon_tasks.doit_cli import run as command
from recon_tasks.doit_cli.creators import task_stages
from recon_tasks.doit_cli.invocation import current_invocation
from recon_tasks.project import Project
from recon_tasks.text import console

__all__ = ["DOIT_CONFIG", "task_recon", "task_stages"]

DOIT_CONFIG = dict(creators.CONFIG)


def task_recon() -> Any:
    """Bring the knowledge graph in .ste/ up to date"""
    if running := creators.running_command():
        return creators.whole_task(running)
    return {"actions": [_build], "clean": [_clean], "verbosity": 2}


def _build() -> None:
    always = current_invocation().always
    progress = console.terminal_progress()
    with command.exit_on_error():
        report = Project(command.doit_root(), progress=progress, keep_open=False).build(full=always)
    progress("", 0, 0)
    print(*console.build_lines(report), sep="\n")


def _clean(dryrun: bool) -> None:
    with command.exit_on_error():
        report = Project(command.doit_root()).clean(dry_run=dryrun)
    print(*console.clean_lines(report, dry_run=dryrun), sep="\n")
