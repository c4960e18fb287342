"""doit's up-to-date check, on recon's record. Internal.

For an `extract` task, doit's state is a view of the source's manifest entry. Only the task's
action writes that entry, with the digests of the very bytes that it read and wrote. What doit
would save after the action could be from a later edit, or from `reset-dep`, and is dropped.
Likewise the state of `merge` is a view of the artifacts that the store holds.
"""

from functools import cached_property
from typing import Any

from doit.dependency import FileChangedChecker

from recon_tasks.store.graph.files import Files
from recon_tasks.tasks.session import EXTRACT, Session


class Checker(FileChangedChecker):  # type: ignore[misc]
    """Compares content. A source that is absent or unreadable is a state, and no error."""

    session: Session

    def exists(self, file_path: str) -> bool:
        return self.session.exists(file_path)

    def info(self, file_path: str) -> str:
        return self.session.state(file_path)

    def check_modified(self, file_path: str, file_stat: str, state: str) -> bool:
        return file_stat != state

    def get_state(self, dep: str, current_state: str | None) -> str | None:
        state = self.session.state(dep)
        return None if state == current_state else state


class RecordBackend:
    """doit's backend protocol."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._record = session.workspace.record
        self.name = self._record.path

    def get(self, task_id: str, dependency: str) -> Any:
        self.session.task = task_id  # doit asks this before each call of the checker
        if dependency == self.session.sources.get(task_id):
            entry = self._record.manifest.get(dependency)
            return entry and entry.digest
        state = self._record.tasks.get(task_id)
        if state and task_id == "merge" and (path := self.session.source_of_target.get(dependency)):
            return self._merged(path)
        return state and state.get(dependency)

    def _merged(self, path: str) -> str | None:
        """The digest of the artifact that the store holds."""
        if self._is_merged:
            return (entry := self._record.manifest.get(path)) and entry.artifact
        return (file := Files(self.session.workspace.store).get(path)) and file.artifact

    @cached_property
    def _is_merged(self) -> bool:
        return self.session.workspace.is_merged()

    def set(self, task_id: str, dependency: str, value: Any) -> None:
        is_view = task_id.startswith(EXTRACT) or task_id == "merge"
        if not is_view or dependency == "ignore:" or (task_id, dependency) == ("merge", "checker:"):
            self._record.tasks.setdefault(task_id, {})[dependency] = value

    def in_(self, task_id: str) -> bool:
        record = self._record
        return task_id in record.tasks or self.session.sources.get(task_id) in record.manifest

    def remove(self, task_id: str) -> None:
        self._record.tasks.pop(task_id, None)
        if path := self.session.sources.get(task_id):
            self._record.forget(path)

    def remove_all(self) -> None:
        self._record.tasks.clear()
        self._record.forget_sources()

    def dump(self) -> None:
        """The workspace saves the record when it closes."""
