"""The `architecture` task. It writes only the store. Internal."""

from collections.abc import Callable, Mapping
from functools import partial

from recon_tasks.knowledge.profiles import Profile, profile_of
from recon_tasks.knowledge.quotes import Quotes
from recon_tasks.model import SEPARATOR
from recon_tasks.store.disk.packing import pack, unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import ArchitectureRows, Extracts
from recon_tasks.workspace.workers import JobContext
from recon_tasks.workspace.workspace import Decoded, Workspace

_SECONDS_EACH = 1.5e-4

_File = tuple[int, str, str]


def architecture(workspace: Workspace) -> None:
    """Work the architecture out again if a profile, or a sentence that it quotes, changed."""
    store = workspace.store
    graph, rows = Graph(store), ArchitectureRows(store)
    with store.transaction():
        paths = store.owed("architecture")
        old, files = rows.profiles(paths), Extracts(graph).files(paths)
        seconds, here = [_SECONDS_EACH] * len(files), partial(_packed, graph)
        new = dict(workspace.workers.map(_profiler, store, files, seconds, here))
        changed = {path: new.get(path) for path in paths if old.get(path) != new.get(path)}
        rows.set_profiles(changed)
        causes = [f"the structure of {path}" for path in changed] or [
            f"the description of {id.removesuffix(SEPARATOR)}"
            for id, text in rows.quotes(paths).items()
            if Quotes(graph).of(id) != text
        ]
        if causes or not rows.exists():
            from recon_tasks.knowledge.architecture import derive

            why = f"{causes[0]} changed" if rows.exists() else "it is new"
            workspace.journal.note("derived", "architecture", why)
            profiles = _all_profiles(workspace.decoded, rows, changed)
            content = pack(derive(profiles, quotes := Quotes(graph)))
            if content != rows.content():
                store.owe("index", [("architecture", why)])
            rows.put(content, quotes.taken)
        store.settle("architecture")


def _packed(graph: Graph, file: _File) -> tuple[str, bytes | None]:
    profile = profile_of(graph, *file)
    return file[1], pack(profile) if profile else None


def _profiler(context: JobContext, store: Store) -> Callable[[_File], tuple[str, bytes | None]]:
    return partial(_packed, Graph(store))


def _all_profiles(
    decoded: Decoded, rows: ArchitectureRows, changed: Mapping[str, bytes | None]
) -> list[Profile]:
    if decoded.profiles is None:
        decoded.profiles, changed = {}, rows.profiles()
    for path, content in changed.items():
        if content:
            decoded.profiles[path] = unpack(content, Profile)
        else:
            decoded.profiles.pop(path, None)
    return [decoded.profiles[path] for path in sorted(decoded.profiles)]
