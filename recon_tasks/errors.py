"""The errors that recon reports to its user. Internal: import them from `recon_tasks`.

Each message names the cause and the fix, and each class carries the command's exit code.
"""


class ReconError(Exception):
    """recon could not finish."""

    exit_code = 3

    def without_shell(self) -> str:
        """The message for an agent, which has tools and their arguments in place of commands."""
        return str(self)


class UsageError(ReconError):
    """A bad argument or setting."""

    exit_code = 2


class NothingAsked(UsageError):
    """`impact` was given no change."""

    def __str__(self) -> str:
        return "name what changes: give a target, or --since HEAD for your edits"

    def without_shell(self) -> str:
        return 'name what changes: give `targets`, or since="HEAD" for your edits'


class NotBuilt(ReconError):
    """There is no earlier build to read, and none was to be made."""

    exit_code = 1
