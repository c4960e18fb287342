"""The `slices` and `index` tasks: the only code that writes `.ste/state/`. Internal."""

from collections.abc import Callable

from recon_tasks.slices.pages import PAGES, summarise_unread
from recon_tasks.sources.freshness import NO_STAMP, digest
from recon_tasks.store.disk.folder import TEMPORARY
from recon_tasks.store.graph.database import Store
from recon_tasks.store.graph.files import File, Files
from recon_tasks.store.outputs.slices import Output, Slices
from recon_tasks.workspace.verdict import unread_changed
from recon_tasks.workspace.workers import JobContext
from recon_tasks.workspace.workspace import Workspace

_SECONDS_PER_BYTE = 3e-7  # of compressed body
_MENDED = "it was edited or removed"


def slices_are_settled(workspace: Workspace) -> bool:
    if workspace.left_out:
        return True
    outputs = workspace.outputs
    amiss = (outputs.damaged | outputs.strays) - PAGES.keys()
    return not amiss and not workspace.store.owes("slices")


def index_is_settled(workspace: Workspace) -> bool:
    return bool(workspace.left_out) or not (_due_pages(workspace) or unread_changed(workspace))


def slices(workspace: Workspace) -> None:
    """Write the slices whose bytes changed, mend damaged ones, and remove orphans."""
    if workspace.left_out:
        return
    store, outputs, writer = workspace.store, workspace.outputs, _Writer(workspace)
    rows = Slices(store)
    due = {it.source: _MENDED for it in map(rows.output, outputs.damaged - PAGES.keys()) if it}
    due |= store.owed("slices")
    leftovers = rows.outputs_of(due) | (outputs.strays - PAGES.keys())
    files = [file for path in sorted(due) if (file := Files(store).get(path))]
    seconds = [3e-4 + file.size * _SECONDS_PER_BYTE for file in files]
    with store.transaction():
        results = workspace.workers.map(_renderer, store, files, seconds)
        for done, (file, rendered) in enumerate(zip(files, results, strict=True), 1):
            for path, content in rendered:
                writer.write(path, content, file.path, due[file.path])
                leftovers.discard(path)
            workspace.progress("slices", done, len(files))
        for path in sorted(leftovers):
            writer.remove(path)
        store.settle("slices")


def index(workspace: Workspace) -> None:
    """Write the indexes and other pages whose content changed."""
    if workspace.left_out:
        return
    store, writer = workspace.store, _Writer(workspace)
    with store.transaction():
        summarise_unread(store, workspace.sources.tree.unread())
        for path, why in _due_pages(workspace).items():
            writer.write(path, PAGES[path].render(store), "", why)
        store.settle("index")


def _due_pages(workspace: Workspace) -> dict[str, str]:
    outputs, owed = workspace.outputs, workspace.store.owed("index")
    due = {path: _MENDED for path in PAGES if path in outputs.damaged}
    due |= {path: "it is new" for path in PAGES if path not in outputs.known}
    return {path: owed[page.subject] for path, page in PAGES.items() if page.subject in owed} | due


def _renderer(context: JobContext, store: Store) -> Callable[[File], list[tuple[str, bytes]]]:
    from recon_tasks.slices.render import Renderer

    return Renderer(store, context.settings.line_numbers)


class _Writer:
    """Changes a file, its row in the store and the survey together."""

    def __init__(self, workspace: Workspace) -> None:
        self._folder = workspace.outputs.folder
        self._survey, self._journal = workspace.outputs, workspace.journal
        self._rows = Slices(workspace.store)

    def write(self, path: str, content: bytes, source: str, why: str) -> None:
        survey, new = self._survey, digest(content)
        old = self._rows.output(path) if path in survey.known else None
        if old and old.digest == new and path not in survey.damaged:
            return
        if (path in survey.strays or path in survey.damaged) and self._folder.read(path) == content:
            output = Output(source, new, NO_STAMP)  # as in a fresh clone, or after a pull
        else:
            output = Output(source, new, self._folder.write(path, content))
            self._journal.note("written", path, why, source)
        self._rows.set_outputs([(path, output)])
        survey.settle(path)
        survey.known.add(path)

    def remove(self, path: str) -> None:
        # Only a file that the survey saw, so that no path from a cache leads a delete astray.
        if path in self._folder.stamps:
            self._folder.remove(path)
            if not path.endswith(("/", TEMPORARY)):
                source = old.source if (old := self._rows.output(path)) else ""
                self._journal.note("removed", path, "nothing gives this slice now", source)
        self._rows.drop_outputs([path])
        self._survey.settle(path)
        self._survey.known.discard(path)
