"""The methods of `Project` that make, check and remove recon's files. Internal."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from recon_tasks.config import HOME, Layout
from recon_tasks.errors import UsageError
from recon_tasks.project.base import Base
from recon_tasks.stages import verdict
from recon_tasks.stages.workspace import Progress, no_progress, open_workspace

if TYPE_CHECKING:
    from recon_tasks.stages.build import BuildReport
    from recon_tasks.stages.check import CheckReport
    from recon_tasks.stages.clean import CleanReport
    from recon_tasks.stages.explain import Explanation
    from recon_tasks.stages.setup import InitReport
    from recon_tasks.stages.status import Manifest, Status


class Building(Base):
    def build(self, *, full: bool = False, jobs: int | None = None) -> BuildReport:
        """Bring `.ste/state/` up to date. With `full`, trust nothing from earlier builds."""
        return build(self._layout, full=full, jobs=jobs, progress=self._progress)

    def clean(self, *, dry_run: bool = False) -> CleanReport:
        """Remove everything that recon generated."""
        from recon_tasks.stages.clean import clean

        return clean(self._layout, dry_run=dry_run, progress=self._progress)

    def init(self) -> InitReport:
        """Write a `dodo.py`, and have git ignore `.doit.db`. Nothing is overwritten."""
        from recon_tasks.stages.setup import init

        return init(self._layout)

    def status(self) -> Status:
        """Whether `.ste/state/` is current, and what changed. It writes nothing."""
        from recon_tasks.stages.status import status

        return status(self._layout)

    def explain(self, path: str | None = None) -> Explanation:
        """What the last build that did anything redid, and why; with `path`, for that alone."""
        from recon_tasks.stages.explain import explain

        return explain(self._layout, path)

    def check(self, *, jobs: int | None = None) -> CheckReport:
        """Compare `.ste/state/` with a first build. It needs no cache and changes nothing."""
        from tempfile import TemporaryDirectory

        from recon_tasks.stages.check import compare_state

        with TemporaryDirectory(prefix="recon-") as folder:
            first = Layout(self.root, os.path.join(folder, HOME))
            build(first, jobs=jobs, progress=self._progress)
            return compare_state(self._layout, first)

    def manifest(self) -> Manifest:
        """doit's record: each source as it was when it was last extracted."""
        from recon_tasks.stages.status import manifest

        return manifest(self._layout)


def build(
    layout: Layout, *, full: bool = False, jobs: int | None = None, progress: Progress = no_progress
) -> BuildReport:
    from recon_tasks.stages.build import conclude

    if jobs is not None and jobs < 1:
        raise UsageError(f"the number of jobs must be 1 or more, not {jobs}")
    with open_workspace(
        layout, write=True, outputs=True, jobs=jobs, progress=progress
    ) as workspace:
        decided = verdict.decide(workspace, requested=full)
        workspace.write_git_files()
        if decided.mode != "none":
            from recon_tasks.tasks.runner import run_tasks

            run_tasks(workspace, anew=full)
            progress("", 0, 0)
        return conclude(workspace, decided)
