"""The `workflows` and `architecture` tasks. They write only the store. Internal.

Each is owed the files whose part of the graph changed, and first asks whether anything that it
had read of them is now different.
"""

from collections.abc import Iterable, Mapping

from xxhash import xxh3_64_intdigest

from recon_tasks.knowledge.profiles import Profile, profiles_of
from recon_tasks.knowledge.quotes import Quotes
from recon_tasks.knowledge.readings import OVERRIDES, Reading, Readings, home_of
from recon_tasks.knowledge.workflows import Start, Workflow, outline_of, starts_in, trace
from recon_tasks.model import SEPARATOR, path_of
from recon_tasks.store.disk.packing import pack, unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.schema import Pass, part_number
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import (
    ArchitectureRows,
    Extracts,
    ReadingRow,
    WorkflowRow,
    WorkflowRows,
)
from recon_tasks.store.outputs.slices import Slices
from recon_tasks.store.updating.rows import encode_outlines
from recon_tasks.workspace.workspace import Decoded, Workspace


def workflows(workspace: Workspace) -> None:
    """Trace the workflows whose entry or readings changed, and owe their slices."""
    store = workspace.store
    graph, rows = Graph(store), WorkflowRows(store)
    readings = Readings(graph)
    with store.transaction():
        paths = set(store.owed("workflows"))
        stale = [
            row
            for row in {*rows.readings(paths), *_of_overridden(graph, rows, paths)}
            if row.digest != _digest(readings.answer(row.id, row.aspect))
        ]
        due = {id: f"{cause} changed" for id, cause in rows.readers(stale).items()}
        paths.update(map(path_of, due))
        before, made = rows.entries(paths), set[Reading]()
        changed: dict[str, str] = {}
        for start in starts_in(graph, readings, paths):
            id, entry = start.entry.id, _digest(start)
            old = before.pop(id, None)
            if id in due or old != entry:
                why = due.get(id) or ("it is new" if old is None else "its entry changed")
                workspace.journal.note("derived", id, why, path_of(id))
                if _trace(rows, start, readings):
                    changed.setdefault(path_of(id), why)
                made |= readings.made
        for id in before:
            rows.drop(id)
            changed.setdefault(path_of(id), "an entry point is gone")
        rows.finish()
        rows.replace_readings(
            stale, (ReadingRow(home_of(it), *it, _digest(readings.answers[it])) for it in made)
        )
        _owe_slices(store, changed)
        store.settle("workflows")


def _of_overridden(graph: Graph, rows: WorkflowRows, paths: Iterable[str]) -> list[ReadingRow]:
    """The readings of other files' methods to which these files may have added an override."""
    if not rows.has_readings():
        return []
    files = (graph.file(path) for _, path, _ in Extracts(graph).files(paths))
    bases = {edge.target for file in files for edge in file.edges if edge.kind == "overrides"}
    readings = rows.readings({path_of(id) for id in bases})
    return [row for row in readings if row.aspect == OVERRIDES and row.id in bases]


def _trace(rows: WorkflowRows, start: Start, readings: Readings) -> bool:
    """Store a workflow, and say whether it differs from the one before."""
    readings.made.clear()
    workflow = trace(start, readings)
    old, content = rows.content(workflow.id), pack(workflow)
    rows.put(WorkflowRow(workflow.id, workflow.file, _digest(start), content), readings.made)
    return old != content


def _owe_slices(store: Store, changed: dict[str, str]) -> None:
    slices, rows = Slices(store), WorkflowRows(store)
    for number, path, _ in Extracts(Graph(store)).files(changed):
        part = part_number(number, Pass.WORKFLOWS)
        outlines = [outline_of(unpack(content, Workflow)) for content in rows.contents(path)]
        slices.replace(part, *encode_outlines(part, outlines))
    store.owe("slices", changed.items())
    slices.finish()


def _digest(value: object) -> int:
    return xxh3_64_intdigest(pack(value)) >> 1


def architecture(workspace: Workspace) -> None:
    """Work the architecture out again if a profile, or a sentence that it quotes, changed."""
    store = workspace.store
    graph, rows = Graph(store), ArchitectureRows(store)
    with store.transaction():
        paths = store.owed("architecture")
        old = rows.profiles(paths)
        new = {profile.path: pack(profile) for profile in profiles_of(graph, paths)}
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
