"""The Python API: build, then ask. Internal: import `Project` from `recon_tasks`.

Each module holds the methods of one family of commands. Each method imports what it needs, because
start-up is most of what a query costs.
"""

from recon_tasks.project.building import Building
from recon_tasks.project.comparing import Comparing
from recon_tasks.project.knowledge import Knowledge
from recon_tasks.project.questions import Questions
from recon_tasks.project.views import Views


class Project(Building, Questions, Knowledge, Comparing, Views):
    """A repository and its graph. Each method gives what its command prints with `--json`.

    `root` defaults to the nearest folder upward that has `.ste/` or is a git work tree's top.
    Each question first brings the store up to date, unless `refresh` is false. `progress` is
    called with a stage's name, the items done and the items in all.
    """
