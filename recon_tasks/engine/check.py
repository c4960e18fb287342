"""Compare `.ste/state/` with a first build's. Internal. Nothing here writes."""

from typing import NamedTuple

from recon_tasks.config import HOME, Layout
from recon_tasks.store.disk.folder import TEMPORARY, Folder
from recon_tasks.workspace.survey import KnownFolder, OutputSurvey


class CheckReport(NamedTuple):
    """How `.ste/state/` differs from a first build. Paths are relative to the root."""

    equal: bool
    modified: tuple[str, ...]
    missing: tuple[str, ...]
    extra: tuple[str, ...]  # they bear recon's header, but a first build does not write them


def compare_state(layout: Layout, first_build: Layout) -> CheckReport:
    generated = OutputSurvey(KnownFolder(layout.state), None).strays  # all that have the header
    ours, theirs = Folder(layout.state), Folder(first_build.state)
    expected = sorted(theirs.stamps())
    modified, missing = [], []
    for name in expected:
        if (content := ours.read(name)) is None:
            missing.append(name)
        elif content != theirs.read(name):
            modified.append(name)
    extra = [name for name in generated.difference(expected) if not name.endswith(("/", TEMPORARY))]
    lists = (modified, missing, sorted(extra))
    return CheckReport(
        not any(lists), *(tuple(f"{HOME}/state/{name}" for name in names) for names in lists)
    )
