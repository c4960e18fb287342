"""recon keeps a knowledge graph of a repository current for the price of what changed.

The names here, `recon_tasks.dodo` and the protocol in `recon_tasks.languages` are the whole public
API. Each name is imported on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recon_tasks.errors import NotBuilt, ReconError, UsageError
    from recon_tasks.project import Project
    from recon_tasks.query.errors import AmbiguousTarget, TargetError, TargetNotFound

__version__ = "0.1.0"
__all__ = [
    "AmbiguousTarget",
    "NotBuilt",
    "Project",
    "ReconError",
    "TargetError",
    "TargetNotFound",
    "UsageError",
]

_HOMES = {
    "Project": "project",
    "ReconError": "errors",
    "UsageError": "errors",
    "NotBuilt": "errors",
    "AmbiguousTarget": "query.errors",
    "TargetError": "query.errors",
    "TargetNotFound": "query.errors",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
