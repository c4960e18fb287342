"""The graph's edges as ties between files, and the files that patterns choose. Internal."""

from collections import deque
from collections.abc import Collection, Sequence
from typing import NamedTuple

from recon_tasks.config import as_pattern
from recon_tasks.model import path_of
from recon_tasks.query.rules.reading import Rule
from recon_tasks.sources.patterns import Patterns
from recon_tasks.store.graph.view import Graph


class Tie(NamedTuple):
    """The first line at which a file depends on another file, or on a library's module."""

    file: str
    line: int
    kind: str
    target: str  # a path, or an external's id


class Ties:
    """The ties that one rule counts."""

    def __init__(self, graph: Graph, paths: Collection[str], rule: Rule) -> None:
        self.leaving: dict[str, dict[str, Tie]] = {}
        self._arriving: dict[str, list[Tie]] = {}
        ends = (it.split(" -> ") for it in rule.ignore)
        ignored = [[chosen(rule, [end.strip()], paths) for end in pair] for pair in ends]
        for path in paths:
            ties = sorted(
                Tie(path, min(edge.lines, default=1), edge.kind, path_of(edge.target))
                for edge in graph.file(path).edges
                if edge.kind in rule.edges and set(edge.tags).isdisjoint(rule.allow)
            )
            first = self.leaving[path] = {}
            for tie in ties:
                if any(path in starts and tie.target in targets for starts, targets in ignored):
                    continue
                if tie.target != path and first.setdefault(tie.target, tie) is tie:
                    self._arriving.setdefault(tie.target, []).append(tie)

    def toward(self, goals: Collection[str], through: Collection[str]) -> dict[str, Tie]:
        """For each of `through` that leads to a goal, the first tie of its shortest chain."""
        steps: dict[str, Tie] = {}
        queue = deque(sorted(goals))
        while queue:
            for tie in self._arriving.get(queue.popleft(), ()):
                if tie.file in through and tie.file not in steps and tie.file not in goals:
                    steps[tie.file] = tie
                    queue.append(tie.file)
        return steps


def chosen(rule: Rule, patterns: Sequence[str], paths: Collection[str]) -> set[str]:
    """The paths that match. A pattern that matches none is an error."""
    for pattern in patterns:
        alone = Patterns([as_pattern(pattern.removeprefix("!"))])
        if not any(_matches(alone, path) for path in paths):
            raise rule.error(f"has `{pattern}`, which matches no source; mend or remove it")
    together = Patterns(map(as_pattern, patterns))
    if not (found := {path for path in paths if _matches(together, path)}):
        raise rule.error(f"leaves no source with {list(patterns)}; mend these patterns")
    return found


def _matches(patterns: Patterns, path: str) -> bool:
    """The file decides, or else its nearest folder, so that `!` can take a subfolder out."""
    ending = ""
    while path:
        folder, _, name = path.rpartition("/")
        if (verdict := patterns.match(path + ending, name + ending)) is not None:
            return verdict
        path, ending = folder, "/"
    return False
