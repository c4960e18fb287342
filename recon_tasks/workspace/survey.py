"""Compare what is on disk with what recon last knew of it. Internal. Nothing here writes."""

import os
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

from recon_tasks.config import Layout, Settings
from recon_tasks.errors import ReconError
from recon_tasks.model import FORMAT, stamp
from recon_tasks.slices.names import DOMAINS, format_of
from recon_tasks.sources.finder import Listing
from recon_tasks.sources.freshness import Version, read_source, stamp_if_unchanged
from recon_tasks.store import artifacts
from recon_tasks.store.disk import TEMPORARY, Folder, Stamps
from recon_tasks.store.record import Record
from recon_tasks.store.slices import Output, Slices
from recon_tasks.workspace.ahead import ahead

_OUR_FOLDERS = tuple(f"{domain}/" for domain in DOMAINS.values())

Lister = Callable[[str], Stamps]
"""Gives the stamps of the files below a folder."""


class ArtifactSurvey(NamedTuple):
    damaged: set[str]  # sources whose artifact is not the one in the manifest
    orphans: list[str]  # files in the artifacts' folder that belong to no source


class OutputSurvey(NamedTuple):
    """The files under `.ste/state/`. Stages keep it current as they write."""

    present: Container[str]  # what was on disk at the start
    known: set[str]  # what the store has a row for
    damaged: set[str]  # known, but missing or changed
    strays: set[str]  # not known, but with recon's header; also what a crash left
    restamped: dict[str, Output]  # unchanged, but with new times
    older_format: bool


def list_now(folder: str) -> Stamps:
    return Folder(folder).stamps()


@contextmanager
def listed_ahead(*folders: str) -> Iterator[Lister]:
    """A lister whose first answer for each of `folders` is made on a second core, from now on."""
    with ahead(lambda: {folder: list_now(folder) for folder in folders}) as result:
        early = cache(result)
        yield lambda folder: early().pop(folder, None) or list_now(folder)


def survey_sources(
    root: str, settings: Settings, listing: Listing, record: Record
) -> dict[str, Version]:
    """The sources that differ from the manifest, each with its version now.

    An unchanged source with a new stamp gets that stamp in the record, or every run after a fresh
    checkout would read every file.
    """
    changed, manifest = {}, record.manifest
    for path, stat in listing.sources.items():
        entry = manifest.get(path)
        if entry and entry.stamp == stamp(stat):
            continue
        version = read_source(f"{root}/{path}", settings.max_file_size).version
        if entry is None or entry.digest != version.digest:
            changed[path] = version
        elif entry[:4] != version:
            record.put(path, entry._replace(**version._asdict()))
    return changed


def survey_artifacts(
    layout: Layout, listing: Listing, record: Record, stamps_of: Lister
) -> ArtifactSurvey:
    folder = layout.cached(artifacts.FOLDER)
    found, manifest, damaged = stamps_of(folder), record.manifest, set()
    for path in listing.sources:
        name = artifacts.artifact_name(path)
        now, entry = found.pop(name, None), manifest.get(path)
        if entry is None or now == entry.artifact_stamp or not entry.artifact:
            continue
        kept = None if now is None else stamp_if_unchanged(f"{folder}/{name}", entry.artifact)
        if kept is None:
            damaged.add(path)
        elif kept != entry.artifact_stamp:
            record.put(path, entry._replace(artifact_stamp=kept))
    return ArtifactSurvey(damaged, [name for name in found if artifacts.is_artifact(name)])


def survey_outputs(
    layout: Layout, rows: Slices | None, stamps_of: Lister = list_now
) -> OutputSurvey:
    """Raises ReconError if a newer recon wrote any of the files."""
    state, known = layout.state, rows.output_stamps() if rows else {}
    found = stamps_of(state)
    damaged, strays, restamped, formats = known.keys() - found, set(), {}, set()
    for path, now in found.items():
        if now is None:
            if path in known:
                damaged.add(path)
            elif path.endswith("/") and path.startswith(_OUR_FOLDERS):
                strays.add(path)
            continue
        if now == known.get(path):
            continue
        if output := rows.output(path) if rows else None:
            kept = stamp_if_unchanged(f"{state}/{path}", output.digest)
            if kept is not None:
                if kept != output.stamp:
                    restamped[path] = output._replace(stamp=kept)
                continue
            damaged.add(path)
        format = _format(f"{state}/{path}")
        if format is not None and format > FORMAT:
            raise ReconError(
                f"{os.path.join(state, path)} is in format {format}, and this recon knows only"
                f" format {FORMAT}; upgrade recon, or delete {state} to start again"
            )
        formats.add(format)
        if output is None and (format is not None or path == TEMPORARY):
            strays.add(path)
    older_format = bool(formats - {None, FORMAT})
    return OutputSurvey(found, set(known), damaged, strays, restamped, older_format)


def _format(path: str) -> int | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return format_of(file.read(400))
    except OSError:
        return None
