"""The task creators and settings that `recon_tasks.dodo` hands to doit. Internal."""

from collections.abc import Iterator
from typing import Any

from doit import Globals
from doit.action import PythonAction
from doit.loader import create_after
from doit.reporter import ExecutedOnlyReporter
from doit.task import Task

from recon_tasks.doit_cli.run import REFUSAL, Command, exit_on_error
from recon_tasks.engine.clean import clean
from recon_tasks.errors import UsageError
from recon_tasks.tasks import graph
from recon_tasks.tasks.backend import Checker
from recon_tasks.text import console


class Reporter(ExecutedOnlyReporter):  # type: ignore[misc]
    """A few lines for all of recon's tasks. Any other task is reported as doit would."""

    desc = "a summary of the build"

    _saw_ours = False

    def get_status(self, task: Task) -> None:
        self._saw_ours = self._saw_ours or _is_ours(task)

    def execute_task(self, task: Task) -> None:
        if not _is_ours(task):
            super().execute_task(task)

    def add_failure(self, task: Task, fail: Any) -> None:
        if not _is_ours(task):  # ours are reported once, as the backend closes
            super().add_failure(task, fail)

    def skip_ignore(self, task: Task) -> None:
        if Globals.dep_manager.status_is_ignore(task):  # not those that only wait for it
            self.write(f"!! {task.name} is ignored; `doit forget {task.name}` ends that\n")

    def complete_run(self) -> None:
        super().complete_run()
        if self._saw_ours and (command := running_command()) and command.report:
            self.write("".join(f"{line}\n" for line in console.build_lines(command.report)))
            if command.left_work:
                self.write("recon: .ste/state/ is not yet current, since not every task ran\n")


CONFIG = {
    "backend": "recon",
    "check_file_uptodate": Checker,
    "reporter": Reporter,
    "default_tasks": ["recon"],
}


def _is_ours(task: Task) -> bool:
    return bool((command := running_command()) and command.session.is_ours(task.name))


def running_command() -> Command | None:
    """The run in progress, if it is under recon's own settings."""
    backend = getattr(Globals.dep_manager, "backend", None)
    return backend if isinstance(backend, Command) else None


def _command() -> Command:
    with exit_on_error():
        if (command := running_command()) is None:
            raise UsageError(REFUSAL)
        if not isinstance(Globals.dep_manager.checker, Checker):
            raise UsageError(REFUSAL)
    Globals.dep_manager.checker.session = command.session
    return command


def _extract_tasks() -> Iterator[Task]:
    """Parse each source into its artifact"""
    command = _command()
    if command.invocation.command == "run":
        command.expect_extraction()
    yield from graph.extract_tasks(command.session, command.session.sources)


def task_stages() -> Iterator[Task]:
    """Every task but `recon`.

    doit matches each of merge's files to a target by scanning a list, which takes half a minute
    for 28,000 sources. It skips that for tasks made late, so `extract` tasks are, if they can be.
    """
    command = _command()
    if command.invocation.command == "run" and not command.picks_sources():
        loader = create_after()(_extract_tasks).doit_create_after
        yield Task("extract", None, loader=loader, doc=graph.EXTRACT_DOC)
    elif command.invocation.command == "clean" and not command.picks_sources():
        yield from graph.extract_tasks(command.session, ())
    else:
        yield from _extract_tasks()
    if not command.runs_only_sources():
        yield from graph.stage_tasks(command.session)


class _Cleaning(PythonAction):  # type: ignore[misc]
    def __str__(self) -> str:  # doit prints this
        return "remove generated files"


def whole_task(command: Command) -> Task:
    """The `recon` task at the end of the graph."""

    def remove_generated_files(dryrun: bool) -> None:
        command.dump()  # Windows removes no open file
        with exit_on_error():
            report = clean(command.layout, dry_run=dryrun, progress=command.progress)
        print(*console.clean_lines(report, dry_run=dryrun), sep="\n")

    task = graph.recon_task(clean=[_Cleaning(remove_generated_files)])
    if command.runs_only_sources():
        task.task_dep = []
    return task
