"""When to keep a checkpoint of the store, and when to start from one. Internal.

Both cost in proportion to the project, so both wait for work that is a share of it.
"""

import os

from recon_tasks.store.graph.files import Files
from recon_tasks.store.record.checkpoints import Checkpoint
from recon_tasks.workspace.workspace import Workspace

LEAST_SOURCES = 200  # fewer are linked in about the time that a checkpoint takes
_DRIFT = "drift"  # in the store: how many files were linked since its checkpoint
_SHARE_TO_KEEP, _SHARE_TO_RESTORE = 0.1, 0.02


def count_linked(workspace: Workspace, files: int) -> None:
    store = workspace.store
    store.set_meta(_DRIFT, str(int(store.meta(_DRIFT) or 0) + files))


def keep_checkpoint(workspace: Workspace) -> None:
    """Call this after a build that left nothing undone."""
    store, sources = workspace.store, len(workspace.record.manifest)
    if int(store.meta(_DRIFT) or 0) >= sources * _SHARE_TO_KEEP and sources >= LEAST_SOURCES:
        store.set_meta(_DRIFT, "0")
        meta = {key: store.meta(key) for key in ("toolchain", "settings", "root_name")}
        workspace.record.checkpoints.take(store.path, meta, Files(store).artifacts())


def start_from_checkpoint(workspace: Workspace) -> None:
    """Swap the store for a checkpoint that differs from the sources in under half as many files."""
    record, store, gone = workspace.record, workspace.store, workspace.sources.gone
    sources = len(record.manifest)
    if len(workspace.unmerged()) < sources * _SHARE_TO_RESTORE or sources < LEAST_SOURCES:
        return
    wanted = {path: it.artifact for path, it in record.manifest.items() if path not in gone}

    def distance(artifacts: dict[str, str]) -> int:
        return len({path for path, _ in wanted.items() ^ artifacts.items()})

    fitting = (it for it in record.checkpoints if _fits(it, workspace))
    nearest = min(fitting, key=lambda it: distance(it.artifacts), default=None)
    is_nearer = nearest and 2 * distance(nearest.artifacts) < distance(Files(store).artifacts())
    if nearest and is_nearer and record.checkpoints.restore(nearest, store.db):
        workspace.store_was_replaced()


def _fits(checkpoint: Checkpoint, workspace: Workspace) -> bool:
    meta = checkpoint.meta
    return meta["root_name"] in (None, os.path.basename(workspace.layout.root)) and all(
        meta[key] == workspace.store.meta(key) for key in ("toolchain", "settings")
    )
