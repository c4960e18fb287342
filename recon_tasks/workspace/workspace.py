"""One project's record, store and sources, opened for one run. Internal."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property

from recon_tasks.config import Layout, load_settings
from recon_tasks.errors import ReconError
from recon_tasks.model import Problem
from recon_tasks.slices.names import NOTICE
from recon_tasks.sources.finder import find_sources
from recon_tasks.sources.freshness import digest
from recon_tasks.store import artifacts
from recon_tasks.store.connection import Access, DatabaseError, is_damage
from recon_tasks.store.database import Store
from recon_tasks.store.disk import Folder, remove_database
from recon_tasks.store.files import Files
from recon_tasks.store.lock import locked
from recon_tasks.store.record import Record, former_record, record_path
from recon_tasks.store.seal import Seal
from recon_tasks.store.slices import Slices
from recon_tasks.toolchain import toolchain
from recon_tasks.workspace import survey
from recon_tasks.workspace.interpreter import imported_last, tuned_interpreter
from recon_tasks.workspace.journal import Journal
from recon_tasks.workspace.workers import JobContext, Workers

Progress = Callable[[str, int, int], None]
"""Told the stage, the items done and the items in all. The stage `lock` means waiting for it."""

LOCK = "lock"

GIT_FILES = {
    ".gitignore": f"# {NOTICE}\n/cache/\n!/state/\n!/state/**\n/state/.recon-writing\n",
    ".gitattributes": f"# {NOTICE}\n* text=auto eol=lf\n/state/** linguist-generated\n",
}


def no_progress(stage: str, done: int, total: int) -> None:
    """The progress display that shows nothing."""


class Workspace:
    """Opening one changes nothing. Stages may run after `begin`."""

    def __init__(
        self,
        layout: Layout,
        access: Access,
        jobs: int | None,
        progress: Progress,
        lister: survey.Lister,
    ) -> None:
        self._lister = lister
        self.layout = layout
        self.progress = progress
        self.settings = load_settings(layout.root)
        self.toolchain = toolchain()
        self.cache = Folder(layout.cache)
        self.journal = Journal()
        self.workers = Workers(
            JobContext(layout.root, self.settings, layout.cached(artifacts.FOLDER)), jobs
        )
        self._identity = {"toolchain": self.toolchain.digest, "settings": repr(self.settings)}

        path = record_path(layout)
        if not os.path.exists(path) and (former := former_record(layout)):
            if access == "write":
                os.replace(former, path)  # doit could not open its own record beside it
            else:
                path = former
        self.record = Record(path, access)
        self.new_extractor = self.record.meta.get("toolchain") not in (None, self.toolchain.digest)
        self.new_settings = self.record.meta.get("settings") not in (None, repr(self.settings))
        if self.new_extractor:
            self.record.forget_all()
        elif self.new_settings:  # the size limit may have moved; facts are still remembered
            self.record.forget_sources()
        self.record.meta.update(self._identity)

        self._seal = Seal(layout)
        store, self.store_condition = self._seal.open_store(access)
        self._store_on_disk = store is not None and self._fits(store)
        if store and not self._store_on_disk:
            store.close()
            store = None
        self.store = store or Store.create(layout.store, "memory", {})

        self.listing = find_sources(layout.root, self.settings, self.toolchain.claim)
        self.changed = survey.survey_sources(layout.root, self.settings, self.listing, self.record)
        """The sources that differ from the manifest and are not yet extracted."""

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

    @cached_property
    def artifacts(self) -> survey.ArtifactSurvey:
        return survey.survey_artifacts(self.layout, self.listing, self.record, self._lister)

    @cached_property
    def outputs(self) -> survey.OutputSurvey:
        return survey.survey_outputs(self.layout, Slices(self.store), self._lister)

    def artifact_digests(self) -> dict[str, str]:
        """The manifest's artifact for each source, or "" where there is none."""
        manifest = self.record.manifest
        return {p: e.artifact if (e := manifest.get(p)) else "" for p in self.listing.sources}

    def graph_digest(self) -> str:
        """A digest of all artifacts."""
        return digest("\0".join(sorted(map("\0".join, self.artifact_digests().items()))).encode())

    def problems(self) -> list[Problem]:
        faults = [Problem(".", 1, fault) for fault in self.toolchain.faults]
        return sorted([*faults, *self.listing.problems, *Files(self.store).problems()])

    def begin(self, *, anew: bool = False) -> None:
        """Get ready to write. With `anew`, trust nothing from earlier runs."""
        self._seal.break_()
        if anew:
            self.record.forget_all()
        if anew or not self._store_on_disk:
            self.store.close()
            self._store_on_disk = False
            remove_database(self.layout.store)
            self.store = Store.create(self.layout.store, "write", self._identity)
            self._store_on_disk = True
            vars(self).pop("outputs", None)  # it was compared with the old store

    def write_git_files(self) -> None:
        home = Folder(self.layout.home)
        for name, text in GIT_FILES.items():
            if not os.path.lexists(f"{home.path}/{name}"):
                home.write(name, text.encode())

    def close(self, *, save: bool, failure: BaseException | None = None) -> None:
        """After a failure the seal stays broken, so the next run checks the store."""
        self.workers.close()
        self.store.close()
        try:
            if save and isinstance(failure, DatabaseError) and is_damage(failure):
                self._seal.revoke()
            if save:
                self.record.save()
            if save and self._store_on_disk and failure is None:
                self._seal.renew()
        finally:
            self.record.close()


@contextmanager
def open_workspace(
    layout: Layout,
    *,
    write: bool,
    outputs: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> Iterator[Workspace]:
    """For writing, it holds the lock, and saves what was done even if the run fails.

    `outputs` says that `.ste/state/` will be surveyed, so that a second core can start on it.
    """
    with ExitStack() as stack:
        stack.enter_context(explained_failures(layout))
        stack.enter_context(tuned_interpreter())
        stack.enter_context(imported_last(layout.root))
        if write:
            load_settings(layout.root)  # a bad setting must leave nothing behind
            stack.enter_context(project_lock(layout, progress))
        lister: survey.Lister = survey.list_now
        if outputs and jobs != 1 and os.path.isdir(layout.state):
            folders = layout.state, layout.cached(artifacts.FOLDER)
            lister = stack.enter_context(survey.listed_ahead(*folders))
        workspace = Workspace(layout, "write" if write else "read", jobs, progress, lister)
        try:
            yield workspace
        except BaseException as failure:
            with suppress(OSError, DatabaseError):  # the first failure is the one to report
                workspace.close(save=write, failure=failure)
            raise
        workspace.close(save=write)


@contextmanager
def project_lock(layout: Layout, progress: Progress = no_progress) -> Iterator[None]:
    for folder in (layout.home, layout.cache, layout.state):
        if os.path.islink(folder) or (os.path.exists(folder) and not os.path.isdir(folder)):
            raise ReconError(f"{folder} is a link or a file, not a folder; move it away")
    with locked(layout.cached(LOCK), lambda: progress(LOCK, 0, 0)):
        yield


@contextmanager
def explained_failures(layout: Layout) -> Iterator[None]:
    """Turn a failure of the disk into a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except MemoryError:
        raise ReconError("out of memory; run again with `-j 1`, or exclude large files") from None
    except (OSError, DatabaseError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        if name := getattr(error, "filename2", None) or getattr(error, "filename", None):
            cause += f" ({name})"
        message = f"can't update recon's files in {layout.root}: {cause}. {_remedy(error)}"
        raise ReconError(message) from error


def _remedy(error: OSError | DatabaseError) -> str:
    if isinstance(error, DatabaseError):
        if is_damage(error):
            return "Run again to rebuild the damaged cache"
    elif error.errno in (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENOTEMPTY):
        return "Move that out of the way, then run again"
    return "Make the folder writable or free some space, then run again"
