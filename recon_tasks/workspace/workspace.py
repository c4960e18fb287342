"""One project's record and store, and what is known of its files. Internal."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from recon_tasks.config import HOME, Layout, load_settings
from recon_tasks.model import Problem
from recon_tasks.paths import stamp
from recon_tasks.slices.names import NOTICE
from recon_tasks.sources import checkout
from recon_tasks.store.disk.connection import Access, DatabaseError, is_damage
from recon_tasks.store.disk.folder import Folder
from recon_tasks.store.graph import seal
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import Files
from recon_tasks.store.outputs.slices import Slices
from recon_tasks.store.record import artifacts
from recon_tasks.store.record.manifest import (
    Record,
    borrow_record,
    former_record,
    record_path,
    record_place,
)
from recon_tasks.toolchain import toolchain
from recon_tasks.workspace import survey
from recon_tasks.workspace.events import Ear, Events
from recon_tasks.workspace.guards import Progress, explained_failures, no_progress, project_lock
from recon_tasks.workspace.interpreter import imported_last, tuned_interpreter
from recon_tasks.workspace.journal import Journal
from recon_tasks.workspace.workers import JobContext, Workers

if TYPE_CHECKING:
    from recon_tasks.knowledge.profiles import Profile
    from recon_tasks.languages.kit.routing.matching import Matcher

GIT_FILES = {
    ".gitignore": f"# {NOTICE}\n/cache/\n!/state/\n!/state/**\n/state/.recon-writing\n",
    ".gitattributes": f"# {NOTICE}\n* text=auto eol=lf\n/state/** linguist-generated\n",
}


class Decoded:
    """What stages have made of whole tables. Each keeps its own current, from run to run."""

    matcher: Matcher | None = None
    profiles: dict[str, Profile] | None = None


class Workspace:
    """Making one scans the project and changes nothing. Stages may run after `begin`.

    With `events`, it serves one run after another and looks only at what they name. Between runs
    it holds no lock and no open file, so that other processes can build and clean.
    """

    def __init__(
        self, layout: Layout, access: Access, events: Events | None, lister: survey.Lister | None
    ) -> None:
        self.layout, self.events, self._lister = layout, events, lister
        self.is_writable = access == "write"
        self.settings = load_settings(layout.root)
        self.toolchain = toolchain()
        self.cache = Folder(layout.cache)
        self.decoded = Decoded()
        self.progress: Progress = no_progress
        self._identity = {"toolchain": self.toolchain.digest, "settings": repr(self.settings)}
        self._left: list[int] = []  # the stamps of the caches when the last run ended

        path = record_path(layout)
        if not os.path.exists(path) and (former := former_record(layout)):
            if access == "write":
                os.replace(former, path)  # doit could not open its own record beside it
            else:
                path = former
        if access == "write" and not os.path.exists(path) and layout == Layout.of(layout.root):
            borrow_record(
                map(Layout.of, checkout.siblings(layout.root)), path, self.toolchain.digest
            )
        self.record = record = Record(path, access)
        self.new_extractor = record.meta.get("toolchain") not in (None, self.toolchain.digest)
        self.new_settings = record.meta.get("settings") not in (None, repr(self.settings))
        if self.new_extractor:
            record.forget_all()
        elif self.new_settings:  # the size limit may have moved; facts are still remembered
            record.forget_sources()
        record.meta.update(self._identity)
        self._open_store(access)
        self.sources = survey.SourceSurvey(layout.root, self.settings, record, self._ear())

    def _ear(self) -> Ear | None:
        return Ear(self.events) if self.events else None

    def _open_store(self, access: Access) -> None:
        self.seal = seal.Seal(self.layout)
        store, self.store_condition = self.seal.open_store(access)
        self._store_on_disk = store is not None and self._fits(store)
        if store and not self._store_on_disk:
            store.close()
            store = None
        self.store = store or Store.create(self.layout.store, "memory", {})

    def _fits(self, store: Store) -> bool:
        if store.meta("toolchain") != self.toolchain.digest:
            self.new_extractor = True
        elif store.meta("settings") != repr(self.settings) or store.meta("root_name") not in (
            None,
            os.path.basename(self.layout.root),
        ):
            self.new_settings = True
        else:
            return True
        return False

    def _cache_stamps(self) -> list[int]:
        paths = record_path(self.layout), self.layout.store, self.layout.cached(seal.NAME)
        try:
            return [stamp(os.lstat(path)) for path in paths]
        except OSError:
            return []

    def hear(self) -> bool:
        """Take in what events say of the sources. False if only a scan can tell."""
        is_same_code = self.toolchain.digest == self._identity["toolchain"]
        return (
            is_same_code
            and self.sources.hear()
            and self.settings == load_settings(self.layout.root)
        )

    def resume(self) -> bool:
        """Get ready for another run, under the lock. False if it takes a new workspace."""
        if not (self._left and self._left == self._cache_stamps() and self.hear()):
            return False
        if not self.sources.compare():
            return False
        self.new_extractor = self.new_settings = False
        self._open_store("write")
        self._drop_outdated_surveys()
        if not self._store_on_disk:
            self.store.close()
        return self._store_on_disk

    def _drop_outdated_surveys(self) -> None:
        for name in ("artifacts", "outputs"):
            if name in vars(self) and not getattr(self, name).folder.is_as_left():
                delattr(self, name)

    def _known(self, folder: str) -> survey.KnownFolder:
        return survey.KnownFolder(folder, self._ear(), self._lister and self._lister(folder))

    @cached_property
    def artifacts(self) -> survey.ArtifactSurvey:
        folder = self._known(self.layout.cached(artifacts.FOLDER))
        return survey.ArtifactSurvey(folder, self.sources.tree, self.record)

    @cached_property
    def outputs(self) -> survey.OutputSurvey:
        return survey.OutputSurvey(self._known(self.layout.state), Slices(self.store))

    @cached_property
    def left_out(self) -> int:
        """How many sources of committed slices a sparse checkout lacks.

        A slice also names what other files hold, so none can be written without them.
        """
        root = self.layout.root
        lacking = (it for it in checkout.absent(root) if not it.startswith(f"{HOME}/"))
        count = sum(bool(self.toolchain.claim(os.path.basename(it))) for it in lacking)
        is_own_home = self.layout == Layout.of(root)
        return count if count and is_own_home and checkout.is_tracked(root, f"{HOME}/state") else 0

    def due(self) -> set[str]:
        """The sources whose `extract` task is not up to date. This is the one rule for that."""
        doubted = {*self.sources.changed, *self.artifacts.damaged, *self.record.forgotten}
        return doubted - self.sources.gone

    def is_merged(self) -> bool:
        """Whether the store holds exactly the artifacts that the manifest names."""
        return not self.sources.gone and self.store.meta("digest") == self.record.digest

    def unmerged(self) -> set[str]:
        """The sources, present or gone, whose artifact may not be the one in the store."""
        moved = self.record.moved_since(self.store.meta("digest"))
        if moved is None:
            stored, manifest = Files(self.store).artifacts(), self.record.manifest
            moved = stored.keys() - manifest
            moved.update(path for path, it in manifest.items() if stored.get(path) != it.artifact)
        return {*moved, *self.sources.changed, *self.sources.gone}

    def problems(self) -> list[Problem]:
        faults = [Problem(".", 1, fault) for fault in self.toolchain.faults]
        if self.left_out:
            fault = (
                f"this sparse checkout lacks {self.left_out:,} of the sources, so the committed"
                " slices are left as they are; build in a full checkout to update them"
            )
            faults.append(Problem(".", 1, fault))
        return sorted([*faults, *self.sources.tree.problems(), *Files(self.store).problems()])

    def start(self, jobs: int | None, progress: Progress) -> None:
        self.progress, self.journal = progress, Journal()
        vars(self).pop("left_out", None)
        folder = self.layout.cached(artifacts.FOLDER)
        self.workers = Workers(JobContext(self.layout.root, self.settings, folder), jobs)

    def begin(self, *, anew: bool = False) -> None:
        """Get ready to write. With `anew`, trust nothing from earlier runs."""
        self.seal.break_()
        if anew:
            self.record.forget_all()
        if anew or not self._store_on_disk:
            self.store.close()
            self._store_on_disk = False
            self.store = Store.create(self.layout.store, "write", self._identity)
            self._store_on_disk = True
            self.store_was_replaced()

    def store_was_replaced(self) -> None:
        self.decoded = Decoded()
        vars(self).pop("outputs", None)  # it was compared with the old store

    def hide_cache(self) -> None:
        """The cache ignores itself, so that a question leaves nothing for git to list."""
        if not os.path.lexists(self.cache.place(".gitignore")):
            self.cache.write(".gitignore", f"# {NOTICE}\n*\n".encode())

    def settle_in(self) -> None:
        """Put in place what only a build may: the record, and the files that instruct git."""
        self.hide_cache()
        self.record.move(record_place(self.layout))
        home = Folder(self.layout.home)
        for name, text in GIT_FILES.items():
            if not os.path.lexists(home.place(name)):
                home.write(name, text.encode())

    def end(self, *, save: bool, failure: BaseException | None = None) -> None:
        """After a failure the seal stays broken, so the next run checks the store."""
        was_resumed, self._left, self._lister = bool(self._left), [], None
        self.workers.close()
        self.store.close()
        try:
            if save and isinstance(failure, DatabaseError) and is_damage(failure):
                self.seal.revoke()
            if save and self.events and failure is None:
                self.artifacts  # noqa: B018 (or the first edit would pay for this survey)
            if save:
                self.record.save()
            if save and self._store_on_disk and failure is None:
                self.seal.renew(quickly=was_resumed)
                if self.events:
                    self._drop_outdated_surveys()  # so the next run has no own writes to check
                    self._left = self._cache_stamps()
        finally:
            self.record.close()


@contextmanager
def guarded(layout: Layout, *, write: bool, progress: Progress) -> Iterator[None]:
    """The conditions under which a workspace is used. For writing, that includes the lock."""
    with ExitStack() as stack:
        stack.enter_context(explained_failures(layout))
        stack.enter_context(tuned_interpreter())
        stack.enter_context(imported_last(layout.root))
        if write:
            load_settings(layout.root)  # a bad setting must leave nothing behind
            stack.enter_context(project_lock(layout, progress))
        yield


@contextmanager
def running(
    workspace: Workspace, *, write: bool, jobs: int | None, progress: Progress
) -> Iterator[Workspace]:
    """One run. What it did is saved even if it fails."""
    workspace.start(jobs, progress)
    try:
        yield workspace
    except BaseException as failure:
        with suppress(OSError, DatabaseError):  # the first failure is the one to report
            workspace.end(save=write, failure=failure)
        raise
    workspace.end(save=write)


@contextmanager
def open_workspace(
    layout: Layout,
    *,
    write: bool,
    outputs: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[Workspace]:
    """A workspace for one run.

    `outputs` says that `.ste/state/` will be surveyed, so that a second core can start on it.
    """
    with guarded(layout, write=write, progress=progress), ExitStack() as stack:
        lister = None
        if outputs and jobs != 1 and os.path.isdir(layout.state):
            folders = layout.state, layout.cached(artifacts.FOLDER)
            lister = stack.enter_context(survey.listed_ahead(*folders))
        workspace = Workspace(layout, "write" if write else "read", None, lister)
        yield stack.enter_context(running(workspace, write=write, jobs=jobs, progress=progress))
