"""The tasks. Internal.

    extract:<path> ──► merge ──► references ──► workflows ──► architecture ──► slices
                   ──► index ──► recon

A stage is up to date only if its files are unchanged and the store owes it nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Any, NamedTuple

from doit.task import Task

from recon_tasks.stages import merge, outputs, references
from recon_tasks.tasks.session import CACHE, Action, Session
from recon_tasks.workspace.workspace import Workspace


class Stage(NamedTuple):
    name: str
    run: Callable[[Workspace], None]
    is_settled: Callable[[Workspace], bool]
    doc: str
    target: str | None = None


def _deriving(name: str, doc: str) -> Stage:
    """A stage that is slow to import, and often has nothing to do."""

    def run(workspace: Workspace) -> None:
        getattr(import_module(f"recon_tasks.stages.{name}"), name)(workspace)

    return Stage(name, run, lambda workspace: not workspace.store.owes(name), doc)


STAGES = (
    Stage(
        "merge",
        merge.merge,
        merge.is_settled,
        "Fold the changed artifacts into the store",
        merge.TARGET,
    ),
    Stage(
        "references",
        references.references,
        references.is_settled,
        "Link the files whose facts or lookups changed",
        references.TARGET,
    ),
    _deriving("workflows", "Trace the workflows on which something changed"),
    _deriving("architecture", "Work out packages, layers and cycles, if their inputs changed"),
    Stage("slices", outputs.slices, outputs.slices_are_settled, "Write the slices that changed"),
    Stage("index", outputs.index, outputs.index_is_settled, "Write the indexes and the summary"),
)

EXTRACT_DOC = "Parse each source into its artifact"


def extract_tasks(session: Session, names: Iterable[str]) -> Iterator[Task]:
    """The `extract` group, with the named tasks in it."""
    group = Task("extract", None, doc=EXTRACT_DOC, has_subtask=True)
    group.task_dep = list(names)
    yield group
    for name in group.task_dep:
        path = session.sources[name]
        action = Action(session, "extract", session.extraction.run, path)
        yield Task(name, [action], (path,), (session.targets[path],), subtask_of="extract")


def stage_tasks(session: Session) -> Iterator[Task]:
    """The tasks after `extract`. Through merge's digest, each depends on every artifact."""
    workspace, previous = session.workspace, "extract"
    files = list(session.targets.values())
    for stage in STAGES:
        yield Task(
            stage.name,
            [Action(session, stage.name, stage.run, workspace)],
            file_dep=files,
            targets=[CACHE + stage.target] if stage.target else [],
            task_dep=[previous],
            uptodate=[(stage.is_settled, [workspace])],
            doc=stage.doc,
        )
        previous, files = stage.name, [CACHE + merge.TARGET]


def recon_task(**attributes: Any) -> Task:
    doc = "Bring the knowledge graph in .ste/ up to date"
    return Task("recon", None, task_dep=[STAGES[-1].name], doc=doc, **attributes)
