"""Have a language link one file, and record the lookups that it made. Internal."""

import gc
import os
from collections.abc import Callable

from recon_tasks.languages import Language
from recon_tasks.languages.lookups import ROOT_NAME, Lookups, release, take_marks
from recon_tasks.model import Links
from recon_tasks.slices.outlines import outlines_of
from recon_tasks.stages.extract import failure_message
from recon_tasks.store.disk.connection import DatabaseError
from recon_tasks.store.disk.folder import Folder
from recon_tasks.store.disk.packing import unpack
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import File, Files, StoredAnswers
from recon_tasks.store.graph.schema import Pass, part_number
from recon_tasks.store.record.artifacts import decode_body, load
from recon_tasks.store.updating.rows import Part, encode_marks, encode_part
from recon_tasks.toolchain import toolchain
from recon_tasks.workspace.workers import JobContext

Linked = tuple[Part, bool]
"""A part, and whether it rests on the name of the project's folder."""

# Caches are dropped to save memory, and results do not depend on them. What rests on the whole
# project is then worked out again, so a larger project must not drop them more often.
_FILES_PER_CACHE, _MOST_CACHES = 3000, 5


class Linker:
    """The job that links files. Files that it links in a row share cached lookups."""

    def __init__(self, context: JobContext, store: Store) -> None:
        self._context, self._store = context, store
        self._artifacts = Folder(context.artifacts)
        self._lookups, self._served = self._new_lookups(), 0
        self._most_served = max(_FILES_PER_CACHE, Files(store).highest_number() // _MOST_CACHES)

    def _new_lookups(self) -> Lookups:
        root, settings, _ = self._context
        return Lookups(StoredAnswers(self._store, os.path.basename(root), settings.import_roots))

    def __call__(self, file: File) -> Linked:
        if not file.size:
            return Part(part_number(file.number, Pass.LINK)), False
        kept = Files(self._store).kept_body(file)
        body = decode_body(kept or load(self._artifacts, file.path, file.artifact).body)
        return self._run(file, Pass.LINK, lambda it: it.link(file.path, body, self._lookups))

    def compose(self, file: File, pending: bytes) -> Linked:
        def compose(language: Language) -> Links:
            links = language.compose(file.path, unpack(pending), self._lookups)
            return links._replace(notes=(), requests=(), pending=None)

        return self._run(file, Pass.COMPOSE, compose)

    def _run(self, file: File, pass_: Pass, make: Callable[[Language], Links]) -> Linked:
        self._served += 1
        if self._served % self._most_served == 0:
            release(self._lookups)
            self._lookups = self._new_lookups()
            gc.collect()
        number, language = part_number(file.number, pass_), str(file.language)
        try:
            links = make(toolchain().languages[language])
            part = encode_part(number, file.path, links, outlines_of(file.path, links))
        except (DatabaseError, MemoryError):
            raise
        except Exception as error:
            message = failure_message(language, "link", error)
            part = Part(number, digest=message, problem=message)
        marks = take_marks(self._lookups)
        return part._replace(marks=encode_marks(marks)), ROOT_NAME in marks
