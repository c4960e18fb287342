"""The plug-ins that the `doit` command loads. Internal.

doit hands its command line to no backend or task creator, but recon must know whether to take the
lock, and what `-a` and `-n` say. So each command here is doit's own, and only notes what it was
given. doit imports these in every project, so recon's other parts load only once it is chosen.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from doit import cmd_clean, cmd_forget, cmd_ignore, cmd_resetdep, cmd_run
from doit.plugin import PluginEntry

from recon_tasks.doit_cli.invocation import Invocation, invoked


class Backend:
    desc = "recon's record: one SQLite file, with relative paths"

    def __new__(cls, name: str, codec: Any = None, *, module_name: str | None = None) -> Any:
        from recon_tasks.doit_cli.run import Command

        return Command()


def _noting(command: Any, *, replaceable: bool = True) -> Any:
    class Noting(command):  # type: ignore[misc]
        name = command.get_name()

        def __new__(cls, *, config: Mapping[str, Any] | None = None, **others: Any) -> Any:
            # An entry point wins over a project's own plug-in of the same name, so step aside.
            if replaceable and (own := (config or {}).get("COMMAND", {}).get(cls.name)):
                theirs = PluginEntry("COMMAND", cls.name, own).get()
                return _noting(theirs, replaceable=False)(config=config, **others)
            return super().__new__(cls)

        def execute(self, params: dict[str, Any], args: Sequence[str]) -> Any:
            with invoked(Invocation(self.name, params, args)):
                return super().execute(params, args)

    return Noting


Run = _noting(cmd_run.Run)
Clean = _noting(cmd_clean.Clean)
Forget = _noting(cmd_forget.Forget)
Ignore = _noting(cmd_ignore.Ignore)
ResetDep = _noting(cmd_resetdep.ResetDep)
