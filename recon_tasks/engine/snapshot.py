"""The graph of a git revision. Internal.

It is one more update: a copy of the store takes the revision's artifacts through `merge` and
`references`. So it costs what differs from the work tree, and equals a first build of the revision.
"""

from collections.abc import Callable
from hashlib import sha256

from recon_tasks.sources.freshness import digest
from recon_tasks.sources.revision import Revision, read
from recon_tasks.stages.extract import claim_of, facts_key, make_artifact, parsing_seconds
from recon_tasks.stages.merge import fold
from recon_tasks.stages.references import link_owed
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import Files
from recon_tasks.store.record.artifacts import decode
from recon_tasks.store.record.memory import Remembered
from recon_tasks.workspace.workers import JobContext
from recon_tasks.workspace.workspace import Decoded, Workspace

_Unseen = tuple[str, bytes, str]  # a path, its content, and why that can't be had


def snapshot(workspace: Workspace, commit: str, place: str, *, whole: bool) -> Store:
    """A new store at `place` that holds the graph of `commit`, under today's settings."""
    store = workspace.store.copy(place)
    try:
        stored = Files(store).artifacts()
        root = workspace.layout.root
        revision = Revision(root, commit, whole=whole)
        artifacts = _artifacts(workspace, store, revision, stored)
        unavailable = tuple(revision.unavailable)
        digests = {p: kept if p.startswith(unavailable) else None for p, kept in stored.items()}
        digests |= {p: digest(new) if new else stored[p] for p, new in artifacts.items()}
        with store.transaction():
            decoded = {path: decode(content) for path, content in artifacts.items() if content}
            fold(store, digests, decoded.__getitem__)
            for path, artifact in decoded.items():
                Files(store).keep_body(path, artifact)
        link_owed(store, workspace.workers, workspace.progress, Decoded())
    except BaseException:
        store.close()
        raise
    return store


def _artifacts(
    workspace: Workspace, store: Store, revision: Revision, stored: dict[str, str]
) -> dict[str, bytes]:
    """Each source's artifact; empty where the store and the disk hold it already."""
    record, limit = workspace.record, workspace.settings.max_file_size
    blobs = revision.sources(workspace.settings, workspace.toolchain.claim)
    readable = {path: blob for path, blob in blobs.items() if blob.size <= limit}
    unseen: list[_Unseen] = [(path, b"", "is too large") for path in blobs if path not in readable]
    artifacts: dict[str, bytes] = {}
    for path, content in zip(readable, read(readable.values()), strict=True):
        entry, found = record.manifest.get(path), digest(content)
        is_merged = entry and entry.digest == found and entry.artifact == stored.get(path)
        if is_merged and path not in workspace.artifacts.damaged:
            artifacts[path] = b""
        elif remembered := record.facts.recall(facts_key(path, found)):
            artifacts[path] = remembered.artifact
        else:
            unseen.append((path, content, ""))
    seconds = [parsing_seconds(len(content)) for _, content, _ in unseen]
    parsed = workspace.workers.map(_parser, store, unseen, seconds)
    for done, ((path, content, fault), artifact) in enumerate(zip(unseen, parsed, strict=True), 1):
        artifacts[path] = artifact
        if not fault:
            facts = Remembered(sha256(content).hexdigest(), artifact)
            record.facts.remember(facts_key(path, digest(content)), facts)
        workspace.progress("extract", done, len(unseen))
    return artifacts


def _parser(context: JobContext, store: Store) -> Callable[[_Unseen], bytes]:
    return lambda unseen: make_artifact(claim_of(*unseen[:2]), *unseen[1:])
