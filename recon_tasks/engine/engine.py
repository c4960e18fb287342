"""The one object through which a project is built and its graph is read. Internal."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from recon_tasks.config import Layout
from recon_tasks.errors import NotBuilt, UsageError
from recon_tasks.store.database import open_linked
from recon_tasks.store.graph import Graph
from recon_tasks.workspace import verdict
from recon_tasks.workspace.interpreter import tuned_interpreter
from recon_tasks.workspace.workspace import Progress, no_progress, open_workspace, project_lock

if TYPE_CHECKING:
    from recon_tasks.engine.report import BuildReport


class Engine:
    """Unless it `refreshes`, it reads the graph as the last build left it."""

    def __init__(
        self, layout: Layout, progress: Progress | None = None, *, refreshes: bool = True
    ) -> None:
        self.layout = layout
        self.progress = progress or no_progress
        self._refreshes = refreshes

    @property
    def root(self) -> str:
        return self.layout.root

    def build(self, *, full: bool = False, jobs: int | None = None) -> BuildReport:
        """Bring the store and the slices up to date."""
        from recon_tasks.engine.report import conclude

        if jobs is not None and jobs < 1:
            raise UsageError(f"the number of jobs must be 1 or more, not {jobs}")
        with open_workspace(
            self.layout, write=True, outputs=True, jobs=jobs, progress=self.progress
        ) as workspace:
            decided = verdict.decide(workspace, requested=full)
            workspace.write_git_files()
            if decided.mode != "none":
                from recon_tasks.tasks.runner import run_tasks

                run_tasks(workspace, anew=full)
                self.progress("", 0, 0)
            return conclude(workspace, decided)

    def refresh(self, goal: str = "references", *debts: str) -> None:
        """Bring the store up to date as far as the task `goal`, which settles `debts`."""
        if not self._refreshes:
            return
        with open_workspace(self.layout, write=True, progress=self.progress) as workspace:
            workspace.write_git_files()
            if not verdict.store_is_current(workspace, (*verdict.GRAPH_STAGES, *debts)):
                from recon_tasks.engine.report import save_last_run
                from recon_tasks.tasks.runner import run_tasks

                run_tasks(workspace, goal)
                save_last_run(workspace, "incremental", "sources_changed", whole=False)
                self.progress("", 0, 0)

    @contextmanager
    def graph(self, goal: str = "references", *debts: str) -> Iterator[Graph]:
        """One unchanging view of the store, after a refresh."""
        self.refresh(goal, *debts)
        store = open_linked(self.layout.store)
        if store and store.owes("link"):  # a build has merged files that it has yet to link
            store.close()
            store = None
        if store is None and os.path.isdir(self.layout.cache):
            with project_lock(self.layout, self.progress):  # a full build may be under way
                store = open_linked(self.layout.store)
        if store is None:
            raise NotBuilt(f"{self.root} has no graph to read; run `recon build` first")
        with closing(store), tuned_interpreter():
            yield Graph(store)

    @contextmanager
    def graph_at(self, revision: str) -> Iterator[Graph]:
        """The graph of a git revision.

        Enter it before `graph`, never inside: it waits for builds, and they wait for readers.
        """
        from tempfile import TemporaryDirectory

        from recon_tasks.engine.snapshot import snapshot
        from recon_tasks.sources.revision import resolve

        commit = resolve(self.root, revision)
        self.refresh()
        with TemporaryDirectory(prefix="recon-") as folder:
            with open_workspace(self.layout, write=True, progress=self.progress) as workspace:
                workspace.write_git_files()
                store = snapshot(workspace, commit, os.path.join(folder, "store.db"))
            self.progress("", 0, 0)
            with closing(store):
                yield Graph(store)
