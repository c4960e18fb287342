"""recon keeps a knowledge graph of a repository current for the price of what changed.

The names here, `recon_tasks.dodo` and the protocol in `recon_tasks.languages` are the whole public
API. Each name is imported on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recon_tasks.commands.views import Page
    from recon_tasks.engine.check import CheckReport
    from recon_tasks.engine.clean import CleanReport
    from recon_tasks.engine.explain import Explanation
    from recon_tasks.engine.report import BuildReport
    from recon_tasks.engine.setup import InitReport
    from recon_tasks.engine.status import Manifest, Status
    from recon_tasks.errors import NotBuilt, ReconError, UsageError
    from recon_tasks.knowledge.architecture import Architecture
    from recon_tasks.knowledge.workflows import Workflow
    from recon_tasks.model import Edge, Node, Problem
    from recon_tasks.project import Project
    from recon_tasks.query.diff.results import Diff
    from recon_tasks.query.errors import AmbiguousTarget, TargetError, TargetNotFound
    from recon_tasks.query.export import Export
    from recon_tasks.query.find.context import Context
    from recon_tasks.query.find.listings import Listing
    from recon_tasks.query.find.search import SearchResults
    from recon_tasks.query.find.show import NodeReport
    from recon_tasks.query.find.workflows import Workflows
    from recon_tasks.query.rules.breaches import RulesReport
    from recon_tasks.query.trace.chains import Chain
    from recon_tasks.query.trace.impact import Impact
    from recon_tasks.query.trace.neighbours import Neighbours
    from recon_tasks.query.unused.sweep import Unused

__version__ = "0.2.0"
__all__ = [
    "AmbiguousTarget",
    "Architecture",
    "BuildReport",
    "Chain",
    "CheckReport",
    "CleanReport",
    "Context",
    "Diff",
    "Edge",
    "Explanation",
    "Export",
    "Impact",
    "InitReport",
    "Listing",
    "Manifest",
    "Neighbours",
    "Node",
    "NodeReport",
    "NotBuilt",
    "Page",
    "Problem",
    "Project",
    "ReconError",
    "RulesReport",
    "SearchResults",
    "Status",
    "TargetError",
    "TargetNotFound",
    "Unused",
    "UsageError",
    "Workflow",
    "Workflows",
]

_HOMES = {
    "AmbiguousTarget": "query.errors",
    "Architecture": "knowledge.architecture",
    "BuildReport": "engine.report",
    "Chain": "query.trace.chains",
    "CheckReport": "engine.check",
    "CleanReport": "engine.clean",
    "Context": "query.find.context",
    "Diff": "query.diff.results",
    "Edge": "model",
    "Explanation": "engine.explain",
    "Export": "query.export",
    "Impact": "query.trace.impact",
    "InitReport": "engine.setup",
    "Listing": "query.find.listings",
    "Manifest": "engine.status",
    "Neighbours": "query.trace.neighbours",
    "Node": "model",
    "NodeReport": "query.find.show",
    "NotBuilt": "errors",
    "Page": "commands.views",
    "Problem": "model",
    "Project": "project",
    "ReconError": "errors",
    "RulesReport": "query.rules.breaches",
    "SearchResults": "query.find.search",
    "Status": "engine.status",
    "TargetError": "query.errors",
    "TargetNotFound": "query.errors",
    "Unused": "query.unused.sweep",
    "UsageError": "errors",
    "Workflow": "knowledge.workflows",
    "Workflows": "query.find.workflows",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
