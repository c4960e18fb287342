"""A run under the `doit` command. Internal.

doit opens its backend before it loads tasks, and closes it when they are done. So the backend is
where the lock is taken and the workspace is opened.
"""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch

from doit import get_var

from recon_tasks.config import Layout, find_root
from recon_tasks.doit_cli.invocation import current_invocation
from recon_tasks.engine.report import BuildReport, conclude, is_whole
from recon_tasks.errors import ReconError, UsageError
from recon_tasks.store.disk.connection import DatabaseError
from recon_tasks.tasks.backend import Checker, RecordBackend
from recon_tasks.tasks.graph import STAGES
from recon_tasks.tasks.session import EXTRACT, Session
from recon_tasks.text import printable
from recon_tasks.text.console import terminal_progress
from recon_tasks.workspace.guards import explained_failures
from recon_tasks.workspace.verdict import decide
from recon_tasks.workspace.workspace import open_workspace

REFUSAL = (
    "recon's tasks need recon's own DOIT_CONFIG, and this run has another backend or checker."
    " If your dodo.py has tasks or settings of its own, replace the `import *` with"
    " `from recon_tasks.dodo import task_recon`"
)

_WRITING = ("run", "forget", "ignore", "reset-dep")


@contextmanager
def exit_on_error() -> Iterator[None]:
    """doit would show a traceback, and exit with 3 whatever the cause."""
    try:
        yield
    except ReconError as error:
        print(f"recon: {printable(str(error))}", file=sys.stderr)
        raise SystemExit(error.exit_code) from None
    except KeyboardInterrupt:
        print("recon: interrupted; the next build goes on from here", file=sys.stderr)
        raise SystemExit(130) from None


def doit_root() -> str:
    return find_root(get_var("root") or os.curdir)


class Command(RecordBackend):
    def __init__(self) -> None:
        self._open = ExitStack()
        self.report: BuildReport | None = None
        self.left_work = False
        self.progress = terminal_progress()
        with exit_on_error(), ExitStack() as stack:
            self.invocation = invocation = current_invocation()
            if invocation.options.get("check_file_uptodate", Checker) is not Checker:
                raise UsageError(REFUSAL)
            # `-n` is taken away from doit, and sizes recon's own pool: see `workspace.workers`.
            jobs, invocation.options["num_process"] = invocation.options.get("num_process"), 0
            self.layout = Layout.of(doit_root())
            workspace = stack.enter_context(
                open_workspace(
                    self.layout,
                    write=invocation.command in _WRITING,
                    outputs=invocation.command == "run",
                    jobs=jobs or None,
                    progress=self.progress,
                )
            )
            self._verdict = None
            if invocation.command == "run":
                anew = invocation.always and "recon" in invocation.selected
                self._verdict = decide(workspace, requested=anew)
                workspace.settle_in()
                if self._verdict.mode != "none":
                    workspace.begin(anew=anew)
            sources = workspace.sources.tree.sources
            super().__init__(Session(workspace, sources, always=invocation.always))
            self._open = stack.pop_all()
        atexit.register(self._open.close)  # `list` and `info` never close their backend

    def picks_sources(self) -> bool:
        """Whether `extract` tasks are named one by one or by a wildcard."""
        return any(name.startswith(EXTRACT) or "*" in name for name in self.invocation.selected)

    def runs_only_sources(self) -> bool:
        command, selected = self.invocation.command, self.invocation.selected
        return command == "run" and all(name.startswith(EXTRACT) for name in selected)

    def remove(self, task_id: str) -> None:
        super().remove(task_id)
        if task_id == "recon" and self.invocation.command == "forget":  # it stands for them all
            for name in (*self.session.sources, "extract", *(stage.name for stage in STAGES)):
                super().remove(name)

    def expect_extraction(self) -> None:
        session, selected = self.session, self.invocation.selected
        names = list(session.sources)
        if self.runs_only_sources():
            names = [n for n in names if n in selected or any(fnmatch(n, s) for s in selected)]
        paths = [session.sources[name] for name in names]
        due = set(paths) if self.invocation.always else session.workspace.due()
        session.extraction.expect(path for path in paths if path in due)

    def dump(self) -> None:
        interruption = sys.exception()
        with exit_on_error(), explained_failures(self.layout), self._open:
            self.progress("", 0, 0)
            gc.freeze()  # doit is about to exit, and would first search its tasks for garbage
            if isinstance(interruption, KeyboardInterrupt | ReconError | OSError | DatabaseError):
                raise interruption
            if self.session.failure:
                raise self.session.failure
            if self._verdict and not interruption:
                self.report = conclude(self.session.workspace, self._verdict)
                self.left_work = not is_whole(self.session.workspace, self._verdict)
                self._verdict = None
