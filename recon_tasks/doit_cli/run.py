"""A run under the `doit` command. Internal.

doit opens its backend before it loads tasks, and closes it when they are done. So the backend is
where the lock is taken and the workspace is opened.
"""

import atexit
import gc
import inspect
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch
from types import FrameType
from typing import Any, NamedTuple

from doit import get_var
from doit.cmd_base import DoitCmdBase

from recon_tasks.config import Layout, find_root
from recon_tasks.engine.report import BuildReport, conclude, is_whole
from recon_tasks.errors import ReconError, UsageError
from recon_tasks.store.connection import DatabaseError
from recon_tasks.tasks.backend import Checker, RecordBackend
from recon_tasks.tasks.graph import STAGES
from recon_tasks.tasks.session import EXTRACT, Session
from recon_tasks.text import printable
from recon_tasks.text.console import terminal_progress
from recon_tasks.workspace.verdict import decide
from recon_tasks.workspace.workspace import explained_failures, open_workspace

REFUSAL = (
    "recon's tasks need recon's own DOIT_CONFIG, and this run has another backend or checker."
    " If your dodo.py has tasks or settings of its own, replace the `import *` with"
    " `from recon_tasks.dodo import task_recon`"
)

_WRITING = ("run", "forget", "ignore", "reset-dep")


class Options(NamedTuple):
    command: str
    selected: list[str]
    always: bool
    jobs: int | None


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


def _doit_frame() -> FrameType | None:
    """doit hands its command line to no plug-in or action, so it is read from this frame."""
    frame = inspect.currentframe()
    while frame and frame.f_code is not DoitCmdBase.execute.__code__:
        frame = frame.f_back
    return frame


def runs_always() -> bool:
    """Whether doit was given `-a`."""
    return bool((frame := _doit_frame()) and frame.f_locals["params"].get("always"))


def _take_options() -> Options:
    """`-n` is taken away from doit and sizes recon's own pool: see `stages.workers`."""
    frame = _doit_frame()
    if frame is None or frame.f_locals["checker_cls"] is not Checker:
        raise UsageError(REFUSAL)
    command: Any = frame.f_locals["self"]
    params = frame.f_locals["params"]
    jobs, params["num_process"] = params.get("num_process"), 0
    selected = list(command.sel_tasks or ())
    return Options(command.get_name(), selected, runs_always(), jobs or None)


class Command(RecordBackend):
    def __init__(self) -> None:
        self._open = ExitStack()
        self.report: BuildReport | None = None
        self.left_work = False
        self.progress = terminal_progress()
        with exit_on_error(), ExitStack() as stack:
            self.options = options = _take_options()
            self.layout = Layout.of(doit_root())
            workspace = stack.enter_context(
                open_workspace(
                    self.layout,
                    write=options.command in _WRITING,
                    outputs=options.command == "run",
                    jobs=options.jobs,
                    progress=self.progress,
                )
            )
            self._verdict = None
            if options.command == "run":
                anew = options.always and "recon" in options.selected
                self._verdict = decide(workspace, requested=anew)
                workspace.write_git_files()
                if self._verdict.mode != "none":
                    workspace.begin(anew=anew)
            super().__init__(Session(workspace, always=options.always))
            self._open = stack.pop_all()
        atexit.register(self._open.close)  # `list` and `info` never close their backend

    def picks_sources(self) -> bool:
        """Whether `extract` tasks are named one by one or by a wildcard."""
        return any(name.startswith(EXTRACT) or "*" in name for name in self.options.selected)

    def runs_only_sources(self) -> bool:
        command, selected = self.options[:2]
        return command == "run" and all(name.startswith(EXTRACT) for name in selected)

    def remove(self, task_id: str) -> None:
        super().remove(task_id)
        if task_id == "recon" and self.options.command == "forget":  # it stands for them all
            for name in (*self.session.sources, "extract", *(stage.name for stage in STAGES)):
                super().remove(name)

    def expect_extraction(self) -> None:
        session, selected = self.session, self.options.selected
        names = list(session.sources)
        if self.runs_only_sources():
            names = [n for n in names if n in selected or any(fnmatch(n, s) for s in selected)]
        paths = (session.sources[name] for name in names)
        session.extraction.expect(filter(session.extraction.is_due, paths))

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
