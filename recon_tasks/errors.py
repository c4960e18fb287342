"""The errors that recon reports to its user. Internal: import them from `recon_tasks`.

Each message names the cause and the fix, and each class carries the command's exit code.
"""


class ReconError(Exception):
    """recon could not finish."""

    exit_code = 3


class UsageError(ReconError):
    """A bad argument or setting."""

    exit_code = 2


class NotBuilt(ReconError):
    """There is no earlier build to read, and none was to be made."""

    exit_code = 1
