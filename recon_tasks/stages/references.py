"""The `references` task: link the files that the store owes. Internal.

There are three passes, and each sees only what the ones before it made, so none needs a second
round. They share one transaction, so a reader sees the old graph or the new.
"""

import json
import os

from recon_tasks.languages.lookups import Lookups, mark, take_marks
from recon_tasks.model import Request
from recon_tasks.slices.outlines import outlines_of
from recon_tasks.stages.linking import Linked, Linker
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import File, Files, StoredAnswers
from recon_tasks.store.graph.halves import owed_name
from recon_tasks.store.graph.schema import Pass, part_number
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.updating.parts import Parts
from recon_tasks.store.updating.rows import Part, encode_marks, encode_part
from recon_tasks.workspace.guards import Progress
from recon_tasks.workspace.verdict import GRAPH_STAGES
from recon_tasks.workspace.warm import count_linked
from recon_tasks.workspace.workers import Workers
from recon_tasks.workspace.workspace import Decoded, Workspace

TARGET = "relinked.json"

FOLLOWERS = ("workflows", "architecture", "slices")
"""The stages that are owed each file whose part of the graph changed."""

_ENDPOINTS = mark("endpoints", "")
_SECONDS_PER_BYTE = 8e-7  # of compressed body


def is_settled(workspace: Workspace) -> bool:
    return bool(workspace.store.meta("linked")) and not workspace.store.owes(*GRAPH_STAGES)


def references(workspace: Workspace) -> None:
    relinked = link_owed(workspace.store, workspace.workers, workspace.progress, workspace.decoded)
    count_linked(workspace, len(relinked))
    for path, why in relinked.items():
        workspace.journal.note("relinked", path, why)
    workspace.cache.write(TARGET, json.dumps(relinked, indent=0, sort_keys=True).encode())


def link_owed(
    store: Store, workers: Workers, progress: Progress, decoded: Decoded
) -> dict[str, str]:
    """Settle the store's debts to the graph, and give each relinked file with its reason."""
    with store.transaction():
        linking = _Linking(store, workers)
        linked = linking.link(progress)
        linking.compose(linked)
        linking.match_requests(linked, decoded)
        return linking.finish(linked)


class _Linking:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store, self._workers = store, workers
        self._files, self._parts = Files(store), Parts(store)
        self._why = store.owed("link")
        self._changed: set[str] = set()

    def _get(self, paths: list[str]) -> list[File]:
        return sorted(file for path in paths if (file := self._files.get(path)))

    def _keep(self, file: File, linked: Linked) -> None:
        part, uses_root_name = linked
        if self._parts.replace(file.path, part):
            self._changed.add(file.path)
        if uses_root_name:
            self._store.set_meta("root_name", os.path.basename(self._workers.context.root))

    def link(self, progress: Progress) -> list[File]:
        files = self._get(list(self._why))
        seconds = [3e-4 + file.size * _SECONDS_PER_BYTE for file in files]
        results = self._workers.map(Linker, self._store, files, seconds)
        for done, (file, linked) in enumerate(zip(files, results, strict=True), 1):
            self._keep(file, linked)
            progress("references", done, len(files))
        return files

    def _due(
        self, pass_: Pass, linked: list[File], owed: dict[str, str], marks: dict[int, str]
    ) -> list[tuple[File, bytes]]:
        """The files that a later pass must do, with its input. Drops the parts that lost theirs."""
        self._parts.flush()
        owed |= {path: why for path, of, why in self._parts.readers.of(marks) if of == pass_}
        others = self._get([*(owed.keys() - {file.path for file in linked})])
        self._why = owed | self._why
        due = []
        for file in sorted([*linked, *others]):
            number = part_number(file.number, pass_)
            if (pending := self._parts.pending(number)) is None:
                self._keep(file, (Part(number), False))
            else:
                due.append((file, pending))
        return due

    def _changed_notes(self) -> dict[int, str]:
        topics = self._parts.changed_topics
        return {mark("notes", topic): f"what is noted on `{topic}` changed" for topic in topics}

    def compose(self, linked: list[File]) -> None:
        marks = self._changed_notes()
        # In this process, because only it sees the notes that the transaction has written.
        linker = Linker(self._workers.context, self._store)
        for file, pending in self._due(Pass.COMPOSE, linked, self._store.owed("compose"), marks):
            self._keep(file, linker.compose(file, pending))

    def match_requests(self, linked: list[File], decoded: Decoded) -> None:
        marks = self._changed_notes()
        if self._parts.endpoints_changed:
            marks[_ENDPOINTS], decoded.matcher = "the endpoints changed", None
        if not (due := self._due(Pass.REQUESTS, linked, {}, marks)):
            return
        from recon_tasks.languages.kit.routing.matching import Matcher

        routes = decoded.matcher = decoded.matcher or Matcher(Graph(self._store).endpoints())
        lookups = Lookups(StoredAnswers(self._store, "", ()))
        for file, pending in due:
            requests = [Request(*fields) for fields in unpack(pending)]
            links = routes.link(file.path, requests, lookups.notes)
            read = take_marks(lookups)
            number = part_number(file.number, Pass.REQUESTS)
            part = encode_part(number, file.path, links, outlines_of(file.path, links))
            self._keep(file, (part._replace(marks=encode_marks({_ENDPOINTS, *read})), False))

    def finish(self, linked: list[File]) -> dict[str, str]:
        store = self._store
        for stage in FOLLOWERS:
            store.owe(stage, ((path, f"the graph of {path} changed") for path in self._changed))
        places = map(owed_name, self._parts.changed_places)
        store.owe("workflows", ((place, "what is on a channel changed") for place in places))
        if not store.meta("linked"):  # even a project without sources has an architecture
            store.owe("architecture", [("", "it is new")])
        for file in linked:
            if file.language is None:
                self._parts.drop_file(file)
                del self._why[file.path]
        pointing = self._parts.finish()
        for stage in FOLLOWERS:
            store.owe(stage, ((path, f"what {path} names is of another sort") for path in pointing))
        for stage in GRAPH_STAGES:
            store.settle(stage)
        store.set_meta("linked", "yes")
        return self._why
