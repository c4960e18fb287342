"""The `workflows` task. It writes only the store. Internal.

It is owed the files whose part of the graph changed, and first asks whether anything that a
workflow had read of them is now different.
"""

from collections.abc import Iterable
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from recon_tasks.knowledge.readings import OVERRIDES, Reading, Readings, home_of
from recon_tasks.knowledge.workflows import Start, Workflow, outline_of, starts_in, trace
from recon_tasks.model import path_of
from recon_tasks.store.disk.packing import pack, unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.schema import Pass, part_number
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.outputs.knowledge import (
    Extracts,
    ReadingRow,
    WorkflowRow,
    WorkflowRows,
    reading_number,
)
from recon_tasks.store.outputs.slices import Slices
from recon_tasks.store.updating.rows import encode_outlines
from recon_tasks.workspace.workers import JobContext
from recon_tasks.workspace.workspace import Workspace

_SECONDS_EACH = 2e-3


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
        before, starts = rows.entries(paths), []
        for start in starts_in(graph, readings, paths):
            id = start.entry.id
            if (old := before.pop(id, None)) != _digest(start):
                due.setdefault(id, "it is new" if old is None else "its entry changed")
            if id in due:
                starts.append(start)
        changed: dict[str, str] = {}
        made: list[ReadingRow] = []
        seconds, here = [_SECONDS_EACH] * len(starts), _Tracer(readings)
        for row, rests_on, new in workspace.workers.map(_tracer, store, starts, seconds, here):
            workspace.journal.note("derived", row.id, due[row.id], path_of(row.id))
            if rows.content(row.id) != row.content:
                changed.setdefault(path_of(row.id), due[row.id])
            rows.put(row, rests_on)
            made += new
        for id in before:
            rows.drop(id)
            changed.setdefault(path_of(id), "an entry point is gone")
        rows.finish()
        rows.replace_readings(stale, made)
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


class _Traced(NamedTuple):
    row: WorkflowRow
    rests_on: set[int]  # the numbers of its readings
    new: list[ReadingRow]  # those of them that its tracer had not given before


class _Tracer:
    def __init__(self, readings: Readings) -> None:
        self._readings = readings
        self._numbers: dict[Reading, int] = {}

    def __call__(self, start: Start) -> _Traced:
        readings, numbers, new = self._readings, self._numbers, []
        readings.made.clear()
        workflow = trace(start, readings)
        for it in readings.made.difference(numbers):
            numbers[it] = reading_number(*it)
            new.append(ReadingRow(home_of(it), *it, _digest(readings.answers[it])))
        row = WorkflowRow(workflow.id, workflow.file, _digest(start), pack(workflow))
        return _Traced(row, {numbers[it] for it in readings.made}, new)


def _tracer(context: JobContext, store: Store) -> _Tracer:
    return _Tracer(Readings(Graph(store)))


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
