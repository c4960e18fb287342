"""The questions about the project as a whole, and about what a change did to it. Internal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from recon_tasks.commands import Request
from recon_tasks.commands.rules import known_breaches
from recon_tasks.commands.tracing import ImpactRequest
from recon_tasks.engine.engine import Engine

if TYPE_CHECKING:
    from recon_tasks.knowledge.architecture import Architecture
    from recon_tasks.query.diff.results import Diff
    from recon_tasks.query.find.workflows import Workflows
    from recon_tasks.query.unused.sweep import Unused


class WorkflowsRequest(Request["Workflows"]):
    target: str | None = None
    depth: int | None = None
    limit: int | None = None

    def answer(self, engine: Engine) -> Workflows:
        from recon_tasks.query.find.workflows import find_workflows

        with engine.graph("workflows", "workflows") as graph:
            return find_workflows(
                graph, engine.root, self.target, depth=self.depth, limit=self.limit
            )


class OverviewRequest(Request["Architecture"]):
    def answer(self, engine: Engine) -> Architecture:
        from recon_tasks.knowledge.architecture import architecture_of

        with engine.graph("architecture", "architecture") as graph:
            architecture = architecture_of(graph)
        return architecture._replace(unread=engine.unread())


class DiffRequest(Request["Diff"]):
    old: str = "HEAD"
    new: str | None = None
    review: bool = False

    def answer(self, engine: Engine) -> Diff:
        from recon_tasks.query.diff.compare import compare
        from recon_tasks.query.rules.breaches import new_breaches
        from recon_tasks.query.rules.reading import load_rules
        from recon_tasks.sources.revision import resolve

        old, new = self.old, self.new
        first, dots, second = old.partition("..." if "..." in old else "..")
        if dots and new is None:
            old, new = old if dots == "..." else first or "HEAD", second or None
        commits = resolve(engine.root, old), None if new is None else resolve(engine.root, new)
        with (
            engine.graph_at(commits[0], whole=new is not None) as before,
            engine.graph_at(commits[1], whole=True) if commits[1] else engine.graph() as after,
        ):
            diff = compare(before, after, commits)
            if self.review and (rules := load_rules(engine.root)):
                diff = diff._replace(
                    rules=new_breaches(before, after, rules, known_breaches(engine))
                )
        if self.review and new is None:
            diff = diff._replace(impact=ImpactRequest(since=commits[0]).answer(engine))
        return diff


class UnusedRequest(Request["Unused"]):
    limit: int = 0

    def answer(self, engine: Engine) -> Unused:
        from recon_tasks.query.unused.sweep import find_unused

        with engine.graph() as graph:
            return find_unused(graph, engine.root, limit=self.limit or None)
