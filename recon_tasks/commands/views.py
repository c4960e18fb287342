"""The questions that hand the graph to other tools and to the eye. Internal."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from recon_tasks.commands import Answer, Names, Request, names
from recon_tasks.engine.engine import Engine
from recon_tasks.errors import UsageError
from recon_tasks.model import EDGE_KINDS
from recon_tasks.store.graph.view import Graph

if TYPE_CHECKING:
    from recon_tasks.query.export import Export
    from recon_tasks.query.rules.breaches import RulesReport

DRAWING_FORMATS = ("dot", "mermaid")
LEVELS = ("symbol", "module", "package")

_PAGE = "view.html"


class Page(NamedTuple):
    """The file that `view` wrote."""

    path: str  # absolute
    size: int  # in bytes


class _SubgraphRequest(Request[Answer]):
    target: str | None = None
    depth: int | None = None
    kind: Names = ()

    def check(self) -> None:
        if self.depth is not None and self.target is None:
            raise UsageError("a depth counts edges from a target; name one, or leave the depth out")
        super().check()
        for name in names(self.kind):
            _check_choice("kind of edge", name, EDGE_KINDS)

    def _export(self, graph: Graph, root: str) -> tuple[Export, set[str]]:
        """The export, and the ids that the target names."""
        from recon_tasks.query.export import export, export_around
        from recon_tasks.query.find.targets import resolve_all
        from recon_tasks.query.trace.reach import with_members

        kinds = names(self.kind) or EDGE_KINDS
        if self.target is None:
            return export(graph, kinds), set()
        nodes = resolve_all(graph, root, self.target)
        deepest = 1 if self.depth is None else self.depth or None
        found = export_around(graph, with_members(graph, nodes), deepest, kinds)
        return found, {node.id for node in nodes}


class ExportRequest(_SubgraphRequest["Export"]):
    def answer(self, engine: Engine) -> Export:
        with engine.graph() as graph:
            return self._export(graph, engine.root)[0]


class DrawRequest(_SubgraphRequest[str]):
    format: str = "dot"
    level: str | None = None

    def check(self) -> None:
        _check_choice("format", self.format, DRAWING_FORMATS)
        if self.level is not None:
            _check_choice("level", self.level, LEVELS)
        super().check()

    def answer(self, engine: Engine) -> str:
        from recon_tasks.knowledge.architecture import architecture_of, packaging_of
        from recon_tasks.viewer import dot, mermaid
        from recon_tasks.viewer.drawing import draw

        with engine.graph("architecture", "architecture") as graph:
            export, targets = self._export(graph, engine.root)
            packaging = packaging_of(architecture_of(graph))
        notation = dot if self.format == "dot" else mermaid
        drawing = draw(export, targets, packaging, self.level, notation.MOST)
        return "".join(f"{line}\n" for line in notation.lines(drawing))


class ViewRequest(Request[Page]):
    output: str | os.PathLike[str] | None = None
    since: str | None = None
    unused: bool = False

    def answer(self, engine: Engine) -> Page:
        from recon_tasks.store.disk.folder import Folder
        from recon_tasks.viewer.page import page
        from recon_tasks.workspace.guards import explained_failures, project_lock

        content, layout = page(self._columns(engine)), engine.layout
        if self.output is None:
            with explained_failures(layout), project_lock(layout, engine.progress):
                Folder(layout.cache).write(_PAGE, content)
            return Page(layout.cached(_PAGE), len(content))
        try:
            with open(self.output, "wb") as file:
                file.write(content)
        except OSError as error:
            raise UsageError(
                f"can't write {os.fspath(self.output)}: {error.strerror};"
                " name a file in a folder that exists and is writable"
            ) from error
        return Page(os.path.abspath(self.output), len(content))

    def _columns(self, engine: Engine) -> dict[str, bytes]:
        from recon_tasks.query.diff.changes import changes
        from recon_tasks.query.trace.edits import origins
        from recon_tasks.sources import hunks, revision
        from recon_tasks.viewer.columns import Subject, columns
        from recon_tasks.viewer.whole import WholeGraph

        root = engine.root
        subject = Subject(os.path.basename(root) or root, root, engine.unread_files(), self.unused)
        current = engine.graph("architecture", "workflows", "architecture")
        if self.since is None:
            with current as stored:
                graph = WholeGraph(stored)
                return columns(graph, subject, _checked(engine, graph), None)
        commit = revision.resolve(root, self.since)
        with engine.graph_at(commit) as old, current as stored:
            new = WholeGraph(stored)
            edited = origins(
                old, new, root, hunks.edits_since(root, commit, new.paths_below("")), possible=False
            )
            changed = changes(self.since, old, new, root, edited)
            return columns(new, subject, _checked(engine, new), changed)


def _checked(engine: Engine, graph: Graph) -> RulesReport | str | None:
    """The report on the rules, if there are any; or why they can't be checked."""
    from recon_tasks.commands.rules import known_breaches
    from recon_tasks.query.rules.breaches import check_rules
    from recon_tasks.query.rules.reading import load_rules

    try:
        rules = load_rules(engine.root)
        return check_rules(graph, rules, known_breaches(engine)) if rules else None
    except UsageError as error:
        return str(error)


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"`{value}` is no {what}; choose from {', '.join(choices)}")
