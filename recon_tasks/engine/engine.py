"""The one object through which a project is built and its graph is read. Internal.

The workspace is imported late, since a question may leave its survey to a second core.
"""

from __future__ import annotations

import os
import time
from _thread import RLock
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from recon_tasks.config import Layout, load_settings
from recon_tasks.errors import NotBuilt, ReconError, UsageError
from recon_tasks.store.graph.database import open_linked
from recon_tasks.store.graph.view import Graph
from recon_tasks.workspace.guards import Progress, no_progress, project_lock
from recon_tasks.workspace.interpreter import tuned_interpreter

if TYPE_CHECKING:
    from collections.abc import Callable
    from threading import Event

    from recon_tasks.engine.report import BuildReport
    from recon_tasks.sources.worktree import WorkTree
    from recon_tasks.store.graph.texts import TextIndex
    from recon_tasks.workspace.workspace import Workspace

# Seconds: the pause that ends a burst of events, the longest burst, and the idle tick.
_PAUSE, _BURST, _TICK = 0.005, 1.0, 0.1


class Engine:
    """Unless it `refreshes`, it reads the graph as the last build left it.

    With `keep_open` it keeps its workspace from one update to the next, so that each costs only
    what changed. Whenever that workspace can't show what changed, a new one scans.
    """

    def __init__(
        self,
        layout: Layout,
        progress: Progress | None = None,
        *,
        refreshes: bool = True,
        keep_open: bool = False,
    ) -> None:
        self.layout = layout
        self.progress = progress or no_progress
        self.refreshes, self._keep_open = refreshes, keep_open
        self.troubled: set[str] = set()
        """The files with a problem, among those that the last refresh had work on."""
        self._turn = RLock()
        self._kept: Workspace | None = None
        self._tree: WorkTree | None = None  # as the last update found it
        self._complete_seal: Callable[[], object] | None = None

    @property
    def root(self) -> str:
        return self.layout.root

    @contextmanager
    def _run(self, *, outputs: bool = False, jobs: int | None = None) -> Iterator[Workspace]:
        """A workspace that knows the files as they are now, under the lock."""
        from recon_tasks.workspace.events import events_for
        from recon_tasks.workspace.workspace import Workspace, guarded, open_workspace, running

        layout, progress = self.layout, self.progress
        with self._turn:
            kept, self._kept = self._kept, None  # after a failure, nothing of it is trusted
            events = None if kept or not self._keep_open else events_for(layout.root)
            if not (kept or events):
                with open_workspace(
                    layout, write=True, outputs=outputs, jobs=jobs, progress=progress
                ) as workspace:
                    self._tree = workspace.sources.tree
                    yield workspace
                return
            with guarded(layout, write=True, progress=progress):
                if kept and kept.resume():
                    workspace = kept
                    self._seal_later()
                else:
                    kept = self._tree = None  # its watches go before new ones are set
                    workspace = Workspace(layout, "write", events or events_for(layout.root), None)
                with running(workspace, write=True, jobs=jobs, progress=progress):
                    self._tree = workspace.sources.tree
                    yield workspace
            self._kept = workspace

    def _seal_later(self) -> None:
        if self._complete_seal is None:
            import weakref

            from recon_tasks.store.graph.seal import Seal

            self._complete_seal = weakref.finalize(self, Seal(self.layout).complete)

    def close(self) -> None:
        """Let go of what is kept. A later call starts with a scan."""
        with self._turn:
            if self._complete_seal:
                self._complete_seal()
            self._kept = self._tree = self._complete_seal = None

    def wait_for_change(self, stop: Event) -> bool:
        """Wait until a build may have work, or `stop` is set. False if events can't tell."""
        while not stop.is_set():
            if not (events := self._kept and self._kept.events) or events.is_deaf:
                return False
            end, seconds = time.monotonic() + _BURST, _TICK
            while events.wait(seconds) and time.monotonic() < end:
                with self._turn:
                    events.drain()
                seconds = _PAUSE
            if self._has_changed():
                break
        return True

    def _has_changed(self) -> bool:
        with self._turn:
            kept, self._kept = self._kept, None
            unread = kept and kept.sources.tree.unread()
            try:
                if kept is None or (kept.sources.has_news() and not kept.hear()):
                    return True
            except ReconError:  # a bad setting, which the build will report
                return True
            self._kept = kept
            # A question may have taken the change in, and left the slices to a build.
            sources = kept.sources
            news = sources.tree.touched, sources.changed, sources.gone, kept.record.baseline
            return any(news) or sources.tree.unread() != unread

    def unread(self) -> dict[str, int]:
        """How many files there are in each language that recon does not read."""
        with self._turn:
            return self._listed().unread()

    def unread_files(self) -> dict[str, str]:
        """The language of each such file, and of each that is only outlined."""
        from recon_tasks.knowledge.conventions import outlined_files, outlined_language

        with self._turn:
            tree = self._listed()
            groups = (it for it in tree.alike.values() if it and outlined_language(next(iter(it))))
            return tree.unread_files() | outlined_files(path for it in groups for path in it)

    def _listed(self) -> WorkTree:
        from recon_tasks.sources.worktree import WorkTree
        from recon_tasks.toolchain import toolchain

        return self._tree or WorkTree(self.root, load_settings(self.root), toolchain().claim)

    def build(self, *, full: bool = False, jobs: int | None = None) -> BuildReport:
        """Bring the store and the slices up to date."""
        from recon_tasks.engine.report import conclude
        from recon_tasks.workspace import verdict

        if jobs is not None and jobs < 1:
            raise UsageError(f"the number of jobs must be 1 or more, not {jobs}")
        with self._run(outputs=True, jobs=jobs) as workspace:
            decided = verdict.decide(workspace, requested=full)
            workspace.settle_in()
            if decided.mode != "none":
                from recon_tasks.tasks.runner import run_tasks

                run_tasks(workspace, anew=full)
                self.progress("", 0, 0)
            return conclude(workspace, decided)

    def is_current(self) -> bool:
        """Whether a refresh of the graph would have nothing to do or to note. It writes nothing."""
        from recon_tasks.workspace import verdict
        from recon_tasks.workspace.workspace import open_workspace

        with open_workspace(self.layout, write=False) as workspace:
            self._tree = workspace.sources.tree
            is_noted = workspace.record.is_saved and workspace.seal.has_stamp()
            return verdict.store_is_current(workspace) and is_noted

    def refresh(self, goal: str = "references", *debts: str) -> None:
        """Bring the store up to date as far as the task `goal`, which settles `debts`."""
        if not self.refreshes:
            return
        from recon_tasks.workspace import verdict

        with self._run() as workspace:
            workspace.hide_cache()
            if not verdict.store_is_current(workspace, (*verdict.GRAPH_STAGES, *debts)):
                from recon_tasks.engine.report import note_run
                from recon_tasks.tasks.runner import run_tasks

                run_tasks(workspace, goal)
                note_run(workspace, "incremental", "sources_changed", whole=False)
                worked_on = {step.path for step in workspace.journal.steps}
                self.troubled = {it.file for it in workspace.problems()} & worked_on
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

    def texts(self, graph: Graph) -> TextIndex:
        """The index of the text of `graph`'s sources."""
        from recon_tasks.engine.texts import text_index
        from recon_tasks.store.record.manifest import Record, record_path

        # Not under `_turn`: a build that holds it may be waiting for this reader.
        if kept := self._kept:
            manifest = kept.record.manifest
        else:
            with closing(Record(record_path(self.layout), "read")) as record:
                manifest = record.manifest
        return text_index(self.layout, graph, manifest, self.progress)

    @contextmanager
    def graph_at(self, revision: str, *, whole: bool = False) -> Iterator[Graph]:
        """The graph of a git revision: the `whole`, or the part that a sparse checkout holds.

        Enter it before `graph`, never inside: it waits for builds, and they wait for readers.
        """
        from tempfile import TemporaryDirectory

        from recon_tasks.engine.snapshot import snapshot
        from recon_tasks.sources.revision import resolve

        commit = resolve(self.root, revision)
        self.refresh()
        with TemporaryDirectory(prefix="recon-") as folder:
            with self._run() as workspace:
                workspace.hide_cache()
                store = snapshot(workspace, commit, os.path.join(folder, "store.db"), whole=whole)
            self.progress("", 0, 0)
            with closing(store):
                yield Graph(store)
