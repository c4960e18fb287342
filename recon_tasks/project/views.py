"""The methods of `Project` that hand the graph to other tools and to the eye. Internal."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from recon_tasks.errors import UsageError
from recon_tasks.model import EDGE_KINDS
from recon_tasks.project.arguments import Words, bound, words
from recon_tasks.project.base import Base

if TYPE_CHECKING:
    from recon_tasks.query.columns import Columns
    from recon_tasks.query.export import Export
    from recon_tasks.store.graph import Graph

DRAWING_FORMATS = ("dot", "mermaid")
LEVELS = ("symbol", "module", "package")

_PAGE = "view.html"


class Page(NamedTuple):
    """The file that `view` wrote."""

    path: str  # absolute
    size: int  # in bytes


class Views(Base):
    def export(
        self, target: str | None = None, *, depth: int | None = None, kind: Words = ()
    ) -> Export:
        """The whole graph, or what lies within `depth` edges of `target` and its members.

        `depth` is 1 unless given, and 0 for no limit. `kind` names the kinds of edge to keep.
        """
        kinds = _checked_kinds(target, depth, kind)
        with self._graph() as graph:
            return self._export(graph, target, depth, kinds)[0]

    def draw(
        self,
        target: str | None = None,
        *,
        format: str = "dot",
        depth: int | None = None,
        kind: Words = (),
        level: str | None = None,
    ) -> str:
        """What `export` gives, as the text of a `dot` or `mermaid` drawing.

        `level` is what a box stands for: a `symbol`, a `module` or a `package`. By default it is
        the finest that a renderer can lay out.
        """
        from recon_tasks.knowledge.architecture import architecture_of, packaging_of
        from recon_tasks.viewer import dot, mermaid
        from recon_tasks.viewer.drawing import draw

        _check_choice("format", format, DRAWING_FORMATS)
        if level is not None:
            _check_choice("level", level, LEVELS)
        kinds = _checked_kinds(target, depth, kind)
        with self._graph("architecture", "architecture") as graph:
            export, targets = self._export(graph, target, depth, kinds)
            packaging = packaging_of(architecture_of(graph))
        language = dot if format == "dot" else mermaid
        drawing = draw(export, targets, packaging, level, language.MOST)
        return "".join(f"{line}\n" for line in language.lines(drawing))

    def view(
        self, output: str | os.PathLike[str] | None = None, *, since: str | None = None
    ) -> Page:
        """Write the graph as one HTML page, by default where git does not see it.

        The page marks what changed `since` a git revision, and what that reaches.
        """
        from recon_tasks.stages.workspace import explained_failures, project_lock
        from recon_tasks.store.disk import Folder
        from recon_tasks.viewer.page import page

        content = page(self._columns(since))
        if output is None:
            with explained_failures(self._layout), project_lock(self._layout, self._progress):
                Folder(self._layout.cache).write(_PAGE, content)
            return Page(self._layout.cached(_PAGE), len(content))
        try:
            with open(output, "wb") as file:
                file.write(content)
        except OSError as error:
            raise UsageError(
                f"can't write {os.fspath(output)}: {error.strerror};"
                " name a file in a folder that exists and is writable"
            ) from error
        return Page(os.path.abspath(output), len(content))

    def _export(
        self, graph: Graph, target: str | None, depth: int | None, kinds: tuple[str, ...]
    ) -> tuple[Export, set[str]]:
        """The export, and the ids that `target` names."""
        from recon_tasks.query.export import export, export_around
        from recon_tasks.query.reach import with_members
        from recon_tasks.query.targets import resolve_all

        if target is None:
            return export(graph, kinds), set()
        nodes = resolve_all(graph, self.root, target)
        deepest = 1 if depth is None else depth or None
        found = export_around(graph, with_members(graph, nodes), deepest, kinds)
        return found, {node.id for node in nodes}

    def _columns(self, since: str | None) -> Columns:
        from recon_tasks.query.changes import changes
        from recon_tasks.query.columns import columns
        from recon_tasks.query.edits import origins
        from recon_tasks.sources import hunks, revision

        name = os.path.basename(self.root) or self.root
        current = self._graph("architecture", "workflows", "architecture")
        if since is None:
            with current as graph:
                return columns(graph, name, None)
        commit = revision.resolve(self.root, since)
        with self._graph_at(commit) as old, current as new:
            edits = hunks.edits_since(self.root, commit)
            edited = origins(old, new, self.root, edits, possible=False)
            return columns(new, name, changes(since, old, new, edited))


def _checked_kinds(target: str | None, depth: int | None, kind: Words) -> tuple[str, ...]:
    """Bad arguments are refused before the refresh, which may be a whole first build."""
    if depth is not None and target is None:
        raise UsageError("a depth counts edges from a target; name one, or leave the depth out")
    bound("depth", depth or 0)
    kinds = words(kind) or EDGE_KINDS
    for name in kinds:
        _check_choice("kind of edge", name, EDGE_KINDS)
    return kinds


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"`{value}` is no {what}; choose from {', '.join(choices)}")
