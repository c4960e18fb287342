"""One run of the task graph: what doit's backend, checker and tasks share. Internal."""

import os
import re
from collections.abc import Callable, Iterable
from typing import Any

from doit.action import BaseAction
from doit.exceptions import TaskError

from recon_tasks.config import HOME
from recon_tasks.errors import ReconError
from recon_tasks.sources.freshness import digest, read_source
from recon_tasks.stages import references
from recon_tasks.stages.extract import Extraction
from recon_tasks.store.record.artifacts import FOLDER, artifact_name
from recon_tasks.workspace.workspace import Workspace

CACHE = f"{HOME}/cache/"
EXTRACT = "extract:"

# doit refuses `=` in a name, reads `*` in a selection as a wildcard, and prints names as they are.
_SPECIAL = re.compile("[%=*\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def _escaped(found: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in found[0].encode())


class Session:
    """Names files as doit sees them: relative to the root, whatever the working folder is.

    `paths` are the sources that doit is to have an `extract` task for.
    """

    def __init__(self, workspace: Workspace, paths: Iterable[str], *, always: bool = False) -> None:
        self.workspace = workspace
        self.extraction = Extraction(workspace, always=always)
        self.failure: Exception | None = None
        self.task = ""
        """The task that doit is checking."""
        self.own_tasks = {"extract", "recon"}
        """recon's tasks other than those in `sources`. A `dodo.py` may add others."""
        paths = sorted(paths)
        self.sources = {EXTRACT + _SPECIAL.sub(_escaped, path): path for path in paths}
        """The source of each `extract` task."""
        self.targets = {path: f"{CACHE}{FOLDER}/{artifact_name(path)}" for path in paths}
        self.source_of_target = {target: path for path, target in self.targets.items()}

    def is_ours(self, task: str) -> bool:
        return task in self.sources or task in self.own_tasks

    def state(self, file: str) -> str:
        """The digest of a source, an artifact or any other file, as it is now."""
        workspace = self.workspace
        if not self.is_ours(self.task):  # the survey is too old: such tasks may write sources
            with open(file, "rb") as opened:
                return digest(opened.read())
        if version := workspace.sources.changed.get(file):
            return version.digest
        if file in self.targets:
            return workspace.record.manifest[file].digest
        if (path := self.source_of_target.get(file)) is not None:
            return self._artifact(path)
        return read_source(self._place(file), 1 << 62).version.digest

    def exists(self, target: str) -> bool:
        """An artifact counts as missing unless it is the very one that the manifest names."""
        if (path := self.source_of_target.get(target)) is not None:
            return bool(self._artifact(path))
        return os.path.exists(self._place(target))

    def _artifact(self, path: str) -> str:
        entry = self.workspace.record.manifest.get(path)
        return entry.artifact if entry and path not in self.workspace.artifacts.damaged else ""

    def _place(self, file: str) -> str:
        if file.startswith(f"{HOME}/"):
            return self.workspace.layout.home + file.removeprefix(HOME)
        return file


class Action(BaseAction):  # type: ignore[misc]
    """Calls a stage. Unlike doit's own action, it leaves stdout alone and keeps the exception."""

    out = err = result = None

    def __init__(
        self, session: Session, name: str, call: Callable[[Any], None], given: Any
    ) -> None:
        self._work = session, name, call, given
        session.own_tasks.add(name)
        self.values: dict[str, Any] = {}

    def execute(self, out: Any = None, err: Any = None) -> Any:
        session, name, call, given = self._work
        session.workspace.journal.tasks[name] += 1
        try:
            _check_inputs(session.workspace, name)
            session.workspace.begin()
            call(given)
        except Exception as error:
            session.failure = session.failure or error
            return TaskError(str(error))
        return None

    def __str__(self) -> str:
        return f"recon: {self._work[1]}"


def _check_inputs(workspace: Workspace, task: str) -> None:
    """Under `doit -s`, `slices` on an empty store would take every slice for an orphan."""
    if not workspace.is_writable:  # doit did not load recon's plug-in for this command
        raise ReconError("only `doit run` can run recon's tasks; if this is it, reinstall recon")
    if task in ("extract", "merge"):
        return
    merged = workspace.store.meta("digest")
    if not (merged and (task == "references" or references.is_settled(workspace))):
        raise ReconError(f"`{task}` needs the tasks before it; run it without -s")
