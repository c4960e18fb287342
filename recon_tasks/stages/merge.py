"""The `merge` task: fold artifacts into the store, and owe the linking that follows. Internal."""

import os
from collections.abc import Callable, Mapping

from recon_tasks.languages.lookups import mark, marks_above
from recon_tasks.store import artifacts
from recon_tasks.store.database import Store
from recon_tasks.store.disk import Folder
from recon_tasks.store.files import Files, StoredAnswers
from recon_tasks.store.graph import Graph
from recon_tasks.store.parts import Parts
from recon_tasks.store.schema import Pass
from recon_tasks.workspace.workspace import Workspace

TARGET = "digest"


def is_settled(workspace: Workspace) -> bool:
    expected = workspace.graph_digest()
    return (
        workspace.store.meta("digest") == expected
        and workspace.cache.read(TARGET) == expected.encode()
        and workspace.record.manifest.keys() <= workspace.listing.sources.keys()
        and not workspace.artifacts.orphans
    )


def merge(workspace: Workspace) -> None:
    folder = Folder(workspace.layout.cached(artifacts.FOLDER))
    digests, whole = workspace.artifact_digests(), workspace.graph_digest()

    def read(path: str) -> artifacts.Artifact:
        return artifacts.load(folder, path, digests[path])

    with workspace.store.transaction():
        for path in fold(workspace.store, digests, read):
            workspace.journal.note("dropped", path, "it is no longer a source")
        workspace.store.set_meta("digest", whole)
    for path in workspace.record.manifest.keys() - digests:
        workspace.record.put(path, None)
    while workspace.artifacts.orphans:
        folder.remove(workspace.artifacts.orphans.pop())
    workspace.cache.write(TARGET, whole.encode())


def fold(
    store: Store, digests: Mapping[str, str], read: Callable[[str], artifacts.Artifact]
) -> list[str]:
    """Make the store hold exactly these artifacts, and give the paths that it dropped."""
    files = Files(store)
    stored = files.artifacts()
    gone = sorted(stored.keys() - digests.keys())
    due = sorted(path for path, artifact in digests.items() if stored.get(path) != artifact)
    new = [path for path in due if path not in stored]
    # With no graph yet every file is owed, so there is nothing to trace.
    changed = _Changed(store, [*gone, *new]) if store.meta("linked") else None

    for path in gone:
        files.mark_gone(path)
    for path in due:
        artifact = read(path)
        if changed and path in stored:
            changed.compare(path, files.declarations(path), artifact.declarations)
        files.put(path, digests[path], artifact)

    store.owe("link", ((path, "it is gone") for path in gone))
    store.owe("link", ((p, "its facts changed" if p in stored else "it is new") for p in due))
    if changed:
        changed.compare_files(gone, new)
        for path, pass_, why in list(Parts(store).readers(changed.marks)):
            store.owe("link" if pass_ == Pass.LINK else "compose", [(path, why)])
    return gone


class _Changed:
    """The lookups that now answer differently, each with a few words for `explain`."""

    def __init__(self, store: Store, coming_or_going: list[str]) -> None:
        self.marks: dict[int, str] = {}
        self._store = store
        self._folders = {folder for path in coming_or_going for folder in _folders(path)}
        self._folders_before = self._existing_folders()

    def _existing_folders(self) -> set[str]:
        return set(filter(StoredAnswers(self._store, "", ()).is_folder, self._folders))

    def compare(self, path: str, old: artifacts.Declarations | None, content: bytes) -> None:
        new = artifacts.Declarations(content)
        if keys := old.differences(new) if old is not None else list(new):
            module = Graph(self._store).node(path)
            for key in keys:
                name = key.rstrip("=:()")  # languages mark the aspects of one name with these
                is_name = module and all(map(str.isidentifier, name.split(".")))
                what = f"`{module.qualname}.{name}`" if module and is_name else f"`{key}` in {path}"
                for changed in (mark("declared", path, key), *marks_above(path, key)):
                    self.marks[changed] = f"{what} changed"

    def compare_files(self, gone: list[str], new: list[str]) -> None:
        for paths, what in ((gone, "is gone"), (new, "appeared")):
            for path in paths:
                named = mark("named", os.path.basename(path))
                for changed in (mark("file", path), named, *marks_above(path)):
                    self.marks[changed] = f"{path} {what}"
        for folder in self._folders_before ^ self._existing_folders():
            what = "is gone" if folder in self._folders_before else "appeared"
            self.marks[mark("folder", folder)] = f"the folder {folder} {what}"


def _folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]
