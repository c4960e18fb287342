"""The `merge` task: fold artifacts into the store, and owe the linking that follows. Internal."""

from collections.abc import Callable, Iterable, Mapping

from recon_tasks.languages.lookups import mark, marks_above
from recon_tasks.store.disk.folder import Folder
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import Files, StoredAnswers
from recon_tasks.store.graph.schema import Pass
from recon_tasks.store.graph.view import Graph
from recon_tasks.store.record import artifacts
from recon_tasks.store.updating.readers import Readers
from recon_tasks.workspace.warm import start_from_checkpoint
from recon_tasks.workspace.workspace import Workspace

TARGET = "digest"


def is_settled(workspace: Workspace) -> bool:
    return (
        workspace.is_merged()
        and workspace.cache.read(TARGET) == workspace.record.digest.encode()
        and not workspace.artifacts.orphans
    )


def merge(workspace: Workspace) -> None:
    start_from_checkpoint(workspace)
    record, survey, gone = workspace.record, workspace.artifacts, workspace.sources.gone
    folder = Folder(workspace.layout.cached(artifacts.FOLDER))
    # A source that was never extracted, as under `doit -s`, has an artifact that can't be read.
    digests: dict[str, str | None] = dict.fromkeys(workspace.sources.changed, "")
    for path in workspace.unmerged():
        entry = None if path in gone else record.manifest.get(path)
        digests[path] = entry.artifact if entry else digests.get(path)
    while gone:
        record.put(path := gone.pop(), None)
        survey.damaged.discard(path)
        survey.orphans.add(artifacts.artifact_name(path))

    def read(path: str) -> artifacts.Artifact:
        return artifacts.load(folder, path, digests[path])

    with workspace.store.transaction():
        for path in fold(workspace.store, digests, read):
            workspace.journal.note("dropped", path, "it is no longer a source")
        workspace.store.set_meta("digest", record.digest)
    record.count_moves()
    while survey.orphans:
        if (name := survey.orphans.pop()) in survey.folder.stamps:
            survey.folder.remove(name)
    workspace.cache.write(TARGET, record.digest.encode())


def fold(
    store: Store, digests: Mapping[str, str | None], read: Callable[[str], artifacts.Artifact]
) -> list[str]:
    """Make the store hold these artifacts, or for None none. Gives the paths that it dropped."""
    files = Files(store)
    stored = {path: it.artifact for path in digests if (it := files.get(path)) and it.artifact}
    gone = sorted(path for path in stored if digests[path] is None)
    due = {p: it for p, it in sorted(digests.items()) if it is not None and it != stored.get(p)}
    new = [path for path in due if path not in stored]
    # With no graph yet every file is owed, so there is nothing to trace.
    changed = _Changed(store, [*gone, *new]) if store.meta("linked") else None

    for path in gone:
        if changed:
            changed.in_folder(path, files.declarations(path) or (), f"{path} is gone")
        files.mark_gone(path)
    for path in due:
        artifact = read(path)
        if changed and path in stored:
            changed.compare(path, files.declarations(path), artifact.declarations)
        elif changed:
            keys = artifacts.Declarations(artifact.declarations)
            changed.in_folder(path, keys, f"{path} appeared")
        files.put(path, due[path], artifact)

    store.owe("link", ((path, "it is gone") for path in gone))
    store.owe("link", ((p, "its facts changed" if p in stored else "it is new") for p in due))
    if changed:
        changed.compare_files(gone, new)
        for path, pass_, why in list(Readers(store).of(changed.marks)):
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
                self.in_folder(path, [key], f"{what} changed")

    def in_folder(self, path: str, keys: Iterable[str], why: str) -> None:
        folder = path.rpartition("/")[0]
        self.marks.update((mark("declared in", folder, key), why) for key in keys)

    def compare_files(self, gone: list[str], new: list[str]) -> None:
        for paths, what in ((gone, "is gone"), (new, "appeared")):
            for path in paths:
                folder, _, name = path.rpartition("/")
                own = mark("file", path), mark("named", name), mark("files", folder)
                for changed in (*own, *marks_above(path)):
                    self.marks[changed] = f"{path} {what}"
        for folder in self._folders_before ^ self._existing_folders():
            what = "is gone" if folder in self._folders_before else "appeared"
            self.marks[mark("folder", folder)] = f"the folder {folder} {what}"


def _folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts))]
