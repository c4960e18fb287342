"""The backend that the `doit` command loads as a plug-in. Internal.

doit imports every registered backend in every project, so this module imports recon's other parts
only once it is chosen.
"""

from typing import Any


class Backend:
    desc = "recon's record: one SQLite file, with relative paths"

    def __new__(cls, name: str, codec: Any = None, *, module_name: str | None = None) -> Any:
        from recon_tasks.doit_cli.run import Command

        return Command()
