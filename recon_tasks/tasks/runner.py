"""Run the task graph from Python. Internal.

It uses doit's runner and not its command line, which would read the working folder's `dodo.py`,
`doit.cfg` and `pyproject.toml`, and load the plug-ins that they name.
"""

import io
from typing import Any

from doit.control import TaskDispatcher
from doit.dependency import Dependency
from doit.reporter import ZeroReporter
from doit.runner import Runner

from recon_tasks.tasks import graph
from recon_tasks.tasks.backend import Checker, RecordBackend
from recon_tasks.tasks.session import Session
from recon_tasks.workspace.workspace import Workspace


class _Backend(RecordBackend):
    def get(self, task_id: str, dependency: str) -> Any:
        # `doit ignore` is a wish about doit's runs. Here it would make an answer stale.
        return None if dependency == "ignore:" else super().get(task_id, dependency)


def run_tasks(workspace: Workspace, goal: str = "recon", *, anew: bool = False) -> None:
    """Bring one task, and all that it depends on, up to date."""
    workspace.begin(anew=anew)
    # doit's checker answers from the same surveys as `due`, so it would only skip the others.
    session = Session(workspace, workspace.due(), always=anew)
    session.extraction.expect(session.sources.values())
    tasks = [
        *graph.extract_tasks(session, session.sources),
        *graph.stage_tasks(session),
        graph.recon_task(),
    ]
    record = Dependency(lambda *_, **__: _Backend(session), "", checker_cls=Checker)
    record.checker.session = session
    runner = Runner(record, ZeroReporter(io.StringIO(), {}))
    # Every dependency is explicit, so TaskControl's quadratic search for implicit ones is skipped.
    failed = runner.run_all(TaskDispatcher({task.name: task for task in tasks}, {}, [goal]))
    if failed:
        raise session.failure or RuntimeError(f"doit could not run the task {goal}")
