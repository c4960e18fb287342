"""Decide what kind of build is due, and why. Internal."""

import os
from typing import Literal, NamedTuple

from recon_tasks.slices.pages import PAGES, summarised_unread
from recon_tasks.workspace.workspace import Workspace

Mode = Literal["none", "incremental", "full"]

REASONS = {
    "up_to_date": "nothing changed",
    "sources_changed": "sources changed",
    "outputs_changed": "files in .ste/state/ were edited, added or removed",
    "unfinished": "an earlier run left work undone",
    "no_state": "there is no earlier build here",
    "cache_reused": "the cache of parsed files is reused, and the graph is missing",
    "sparse_checkout": "a sparse checkout lacks sources of the committed slices",
    "requested": "it was asked for",
    "format_changed": "the earlier build is in another format",
    "extractor_changed": "recon, a grammar or a plug-in changed",
    "config_changed": "the settings changed",
    "state_damaged": "a cache was damaged or out of step",
}

GRAPH_STAGES = ("link", "compose")
"""What the store may owe before its graph can be read."""

LATER_STAGES = ("workflows", "architecture", "slices", "index")


class Changes(NamedTuple):
    """How the sources differ from those of the last whole build."""

    added: tuple[str, ...]
    modified: tuple[str, ...]
    deleted: tuple[str, ...]
    renamed: tuple[tuple[str, str], ...]


class Verdict(NamedTuple):
    mode: Mode
    reason: str
    changes: Changes


def decide(workspace: Workspace, *, requested: bool = False) -> Verdict:
    changes = _changes(workspace)
    if reason := _why_full(workspace, requested):
        return Verdict("full", reason, changes)
    if reason := _why_incremental(workspace, changes):
        return Verdict("incremental", reason, changes)
    return Verdict("none", "up_to_date", changes)


def store_is_current(workspace: Workspace, stages: tuple[str, ...] = GRAPH_STAGES) -> bool:
    """Whether the store holds the sources as they are, and owes nothing to `stages`."""
    return (
        not workspace.sources.changed
        and workspace.is_merged()
        and not workspace.store.owes(*stages)
    )


def outputs_are_current(workspace: Workspace) -> bool:
    outputs = workspace.outputs
    return not (outputs.damaged or outputs.strays) and outputs.known >= PAGES.keys()


def unread_changed(workspace: Workspace) -> bool:
    """Whether the summary has other counts of the files that recon does not read."""
    return workspace.sources.tree.unread() != summarised_unread(workspace.store)


def _why_full(workspace: Workspace, requested: bool) -> str | None:
    outputs = workspace.outputs  # first, because it refuses a newer format
    conditions = workspace.record.condition, workspace.store_condition
    if requested:
        return "requested"
    if "other_format" in conditions or outputs.older:
        return "format_changed"
    if workspace.new_extractor:
        return "extractor_changed"
    if workspace.new_settings:
        return "config_changed"
    if "damaged" in conditions:
        return "state_damaged"
    if conditions == ("sound", "missing") and workspace.record.manifest:
        return "cache_reused"
    if "missing" in conditions or not (outputs.known or workspace.left_out):
        return "no_state"
    return None


def _why_incremental(workspace: Workspace, changes: Changes) -> str | None:
    if any(changes) or workspace.sources.changed:
        return "sources_changed"
    if workspace.record.forgotten:
        return "requested"
    if (
        workspace.artifacts.damaged
        or workspace.artifacts.orphans
        or not store_is_current(workspace, ())
    ):
        return "state_damaged"
    if workspace.left_out:
        return "sparse_checkout"
    if workspace.store.owes(*GRAPH_STAGES, *LATER_STAGES):
        return "unfinished"
    if unread_changed(workspace):
        return "sources_changed"
    return None if outputs_are_current(workspace) else "outputs_changed"


def _changes(workspace: Workspace) -> Changes:
    record, sources = workspace.record, workspace.sources.tree.sources
    added, modified, deleted = {}, [], {}
    for path in sorted({*workspace.sources.changed, *record.baseline, *workspace.sources.gone}):
        recorded = entry.digest if (entry := record.manifest.get(path)) else ""
        before = record.baseline.get(path, recorded)
        now = version.digest if (version := workspace.sources.changed.get(path)) else recorded
        if path not in sources:
            if before:
                deleted[path] = before
        elif not before:
            added[path] = now
        elif before != now:
            modified.append(path)
    renamed = _take_renames(added, deleted)
    return Changes(tuple(added), tuple(modified), tuple(deleted), tuple(sorted(renamed)))


def _take_renames(added: dict[str, str], deleted: dict[str, str]) -> list[tuple[str, str]]:
    """Pair files of equal content and take them out, first those that kept their name."""
    pairs = []
    for name_of in (os.path.basename, lambda path: ""):
        gone: dict[tuple[str, str], list[str]] = {}
        for path, digest in reversed(deleted.items()):
            gone.setdefault((digest, name_of(path)), []).append(path)
        for path, digest in list(added.items()) if gone else ():
            if candidates := gone.get((digest, name_of(path))):
                pairs.append((candidates.pop(), path))
                del added[path], deleted[pairs[-1][0]]
    return pairs
