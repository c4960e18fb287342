"""Remove what recon generated, and nothing else. Internal."""

import os
from contextlib import closing, suppress
from typing import NamedTuple

from recon_tasks.config import RECORD, Layout
from recon_tasks.engine import report as build
from recon_tasks.slices.names import format_of
from recon_tasks.stages import merge, references
from recon_tasks.store import artifacts, seal
from recon_tasks.store.connection import DatabaseError
from recon_tasks.store.database import open_linked
from recon_tasks.store.disk import TEMPORARY, Folder, remove_database
from recon_tasks.store.record import former_record, record_path
from recon_tasks.store.slices import Slices
from recon_tasks.workspace.survey import survey_outputs
from recon_tasks.workspace.workspace import (
    GIT_FILES,
    LOCK,
    Progress,
    explained_failures,
    no_progress,
    project_lock,
)

_CACHE_FILES = {
    *(merge.TARGET, references.TARGET, build.LAST_RUN, seal.NAME, TEMPORARY, "view.html"),
    *(name + ending for name in ("store.db", "record.db") for ending in ("", "-journal")),
}


class CleanReport(NamedTuple):
    """What `clean` did. Paths are relative to the root."""

    removed: tuple[str, ...]
    kept: tuple[str, ...]
    """Files under `.ste/` that recon did not write."""


def clean(
    layout: Layout, *, dry_run: bool = False, progress: Progress = no_progress
) -> CleanReport:
    home, record = Folder(layout.home), former_record(layout) or record_path(layout)
    has_record = os.path.basename(record) == RECORD and os.path.exists(record)
    if not (has_record or os.path.lexists(layout.home)):
        return CleanReport((), ())
    with explained_failures(layout):
        if dry_run:
            ours, kept = _sort_files(layout)
        else:
            with project_lock(layout, progress):
                ours, kept = _sort_files(layout)
                if has_record:
                    remove_database(record)
                for name in ours:
                    home.remove(name)
                with suppress(PermissionError):  # Windows removes no open file
                    home.remove(f"cache/{LOCK}")
            if os.name == "nt":
                with suppress(OSError):
                    home.remove(f"cache/{LOCK}")
            for folder in (layout.cached(artifacts.FOLDER), layout.cache, layout.state, home.path):
                with suppress(OSError):
                    os.rmdir(folder)
    prefix = os.path.basename(layout.home)
    removed = [f"{prefix}/{name}" for name in ours if not name.endswith("/")]
    return CleanReport(
        tuple([RECORD] * has_record + removed), tuple(f"{prefix}/{name}" for name in kept)
    )


def _sort_files(layout: Layout) -> tuple[list[str], list[str]]:
    """The files under `.ste/` that are recon's, and the others."""
    outputs = None
    if store := open_linked(layout.store):
        with closing(store), suppress(DatabaseError):  # then only the headers are left to go by
            outputs = survey_outputs(layout, Slices(store))
    outputs = outputs or survey_outputs(layout, None)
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
