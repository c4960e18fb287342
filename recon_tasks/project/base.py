"""What every method of `Project` stands on: the root, and a current view of the graph. Internal."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from recon_tasks.config import Layout, find_root
from recon_tasks.errors import NotBuilt
from recon_tasks.stages import verdict
from recon_tasks.stages.interpreter import tuned_interpreter
from recon_tasks.stages.workspace import Progress, no_progress, open_workspace, project_lock
from recon_tasks.store.database import open_linked
from recon_tasks.store.graph import Graph


class Base:
    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        *,
        refresh: bool = True,
        progress: Progress | None = None,
    ) -> None:
        self._layout = Layout.of(find_root(root))
        self._refreshes = refresh
        self._progress = progress or no_progress

    @property
    def root(self) -> str:
        return self._layout.root

    def __repr__(self) -> str:
        return f"Project({self.root!r})"

    def _refresh(self, goal: str = "references", *debts: str) -> None:
        """Bring the store up to date as far as the task `goal`, which settles `debts`."""
        if not self._refreshes:
            return
        with open_workspace(self._layout, write=True, progress=self._progress) as workspace:
            workspace.write_git_files()
            if not verdict.store_is_current(workspace, (*verdict.GRAPH_STAGES, *debts)):
                from recon_tasks.stages.build import save_last_run
                from recon_tasks.tasks.runner import run_tasks

                run_tasks(workspace, goal)
                save_last_run(workspace, "incremental", "sources_changed", whole=False)
                self._progress("", 0, 0)

    @contextmanager
    def _graph(self, goal: str = "references", *debts: str) -> Iterator[Graph]:
        """One unchanging view of the store, after a refresh."""
        self._refresh(goal, *debts)
        store = open_linked(self._layout.store)
        if store and store.owes("link"):  # a build has merged files that it has yet to link
            store.close()
            store = None
        if store is None and os.path.isdir(self._layout.cache):
            with project_lock(self._layout, self._progress):  # a full build may be under way
                store = open_linked(self._layout.store)
        if store is None:
            raise NotBuilt(f"{self.root} has no graph to read; run `recon build` first")
        with closing(store), tuned_interpreter():
            yield Graph(store)

    @contextmanager
    def _graph_at(self, revision: str) -> Iterator[Graph]:
        """The graph of a git revision.

        Enter it before `_graph`, never inside: it waits for builds, and they wait for readers.
        """
        from tempfile import TemporaryDirectory

        from recon_tasks.sources.revision import resolve
        from recon_tasks.stages.snapshot import snapshot

        commit = resolve(self.root, revision)
        self._refresh()
        with TemporaryDirectory(prefix="recon-") as folder:
            with open_workspace(self._layout, write=True, progress=self._progress) as workspace:
                workspace.write_git_files()
                store = snapshot(workspace, commit, os.path.join(folder, "store.db"))
            self._progress("", 0, 0)
            with closing(store):
                yield Graph(store)
