"""Remove what recon generated, and nothing else. Internal."""

import os
from contextlib import closing, nullcontext, suppress
from typing import NamedTuple

from recon_tasks.config import RECORD, Layout
from recon_tasks.paths import ON_WINDOWS
from recon_tasks.slices.names import format_of
from recon_tasks.stages import merge, references
from recon_tasks.store.disk.connection import DatabaseError
from recon_tasks.store.disk.folder import TEMPORARY, Folder, remove_database
from recon_tasks.store.graph import seal, texts
from recon_tasks.store.graph.database import open_linked
from recon_tasks.store.outputs.slices import Slices
from recon_tasks.store.record import artifacts
from recon_tasks.store.record.manifest import former_record, record_path
from recon_tasks.workspace.guards import (
    LOCK,
    Progress,
    explained_failures,
    no_progress,
    project_lock,
)
from recon_tasks.workspace.survey import KnownFolder, OutputSurvey
from recon_tasks.workspace.workspace import GIT_FILES

_CACHE_FILES = {
    *(merge.TARGET, references.TARGET, seal.NAME, TEMPORARY, "view.html", ".gitignore"),
    "last-run.json.gz",  # recon 0.1 wrote it
    *(
        name + ending
        for name in ("store.db", "record.db", texts.NAME)
        for ending in ("", "-journal")
    ),
}


class CleanReport(NamedTuple):
    """What `clean` did. Paths are relative to the root."""

    removed: tuple[str, ...]
    kept: tuple[str, ...]
    """Files under `.ste/` that recon did not write."""


def clean(
    layout: Layout, *, dry_run: bool = False, progress: Progress = no_progress
) -> CleanReport:
    if not (_record_at_root(layout) or os.path.lexists(layout.home)):
        return CleanReport((), ())
    # Everything is looked at under the lock, since a build that held it will have added more.
    with explained_failures(layout), nullcontext() if dry_run else project_lock(layout, progress):
        record, (ours, kept) = _record_at_root(layout), _sort_files(layout)
        if not dry_run:
            _remove(layout, record, ours)
    if not dry_run:
        # Only an empty folder goes, so these stay if a build has taken a new lock by now.
        lock = [(os.unlink, layout.cached(LOCK))] * ON_WINDOWS  # it removes no open file
        for remove, path in (*lock, (os.rmdir, layout.cache), (os.rmdir, layout.home)):
            with suppress(OSError):
                remove(path)
    prefix = os.path.basename(layout.home)
    removed = [f"{prefix}/{name}" for name in ours if not name.endswith("/")]
    return CleanReport(
        tuple([RECORD] * bool(record) + removed), tuple(f"{prefix}/{name}" for name in kept)
    )


def _record_at_root(layout: Layout) -> str | None:
    record = former_record(layout) or record_path(layout)
    return record if os.path.basename(record) == RECORD and os.path.exists(record) else None


def _remove(layout: Layout, record: str | None, ours: list[str]) -> None:
    """The lock's file goes last: from then on, a build can start."""
    home = Folder(layout.home)
    if record:
        remove_database(record)
    for name in ours:
        home.remove(name)
    for folder in (layout.cached(artifacts.FOLDER), layout.state):
        with suppress(OSError):
            os.rmdir(folder)
    if not ON_WINDOWS:
        os.unlink(layout.cached(LOCK))


def _sort_files(layout: Layout) -> tuple[list[str], list[str]]:
    """The files under `.ste/` that are recon's, and the others."""
    outputs, state = None, KnownFolder(layout.state)
    if store := open_linked(layout.store):
        with closing(store), suppress(DatabaseError):  # then only the headers are left to go by
            outputs = OutputSurvey(state, Slices(store))
    outputs = outputs or OutputSurvey(state, None)
    home = Folder(layout.home)
    ours, others = [], []
    for name in sorted(home.stamps()):
        top, _, rest = name.partition("/")
        if top == "state":
            is_ours = rest in outputs.strays or rest in outputs.known
        elif rest.startswith(f"{artifacts.FOLDER}/") and top == "cache":
            is_ours = artifacts.is_artifact(rest.partition("/")[2])
        elif top == "cache":
            is_ours = rest in _CACHE_FILES
        else:
            is_ours = name == TEMPORARY or (
                name in GIT_FILES and format_of(home.read(name) or b"") is not None
            )
        if is_ours:
            ours.append(name)
        elif name != f"cache/{LOCK}" and not name.endswith("/"):
            others.append(name)
    return ours, others
