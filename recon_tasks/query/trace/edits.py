"""Map the lines that changed since a revision to nodes. Internal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from recon_tasks.config import HOME, RECORD
from recon_tasks.knowledge.conventions import (
    conventions_of,
)
from recon_tasks.model import Node, path_of
from recon_tasks.query.paths import storable
from recon_tasks.query.source import owners, source_lines, split_lines
from recon_tasks.query.trace.reach import Step, reach
from recon_tasks.sources.hunks import Edit
from recon_tasks.store.graph.view import Graph

_PROSE = ("document", "section")


class Origins(NamedTuple):
    """Where the walk of `impact` starts."""

    steps: Sequence[Step]  # what changed, and then what the change alters with no edit of its own
    deleted: Sequence[Node] = ()
    unmapped: Sequence[str] = ()  # changed files that hold no nodes


def origins(
    old: Graph, new: Graph, root: str, edits: Mapping[str, Edit | None], *, possible: bool
) -> Origins:
    edits = {storable(path): edit for path, edit in edits.items()}
    changed: dict[str, Node] = {}
    deleted: list[Node] = []
    unmapped = []
    # A file that only one graph has may be unknown to git, or newly excluded.
    one_sided = set(old.paths_below("")) ^ set(new.paths_below(""))
    for path in sorted(edits.keys() | one_sided):
        before, after = old.nodes_in(path), new.nodes_in(path)
        now = {node.id: node for node in after}
        deleted += [node for node in before if node.id not in now and node.kind not in _PROSE]
        if not (before or after):
            unmapped += [] if path == RECORD or path.startswith(f"{HOME}/") else [path]
        elif (edit := edits.get(path)) and path not in one_sided:
            touched = {
                *_touched(path, before, split_lines(path, b"\n".join(edit.before)), edit.removed),
                *_touched(path, after, source_lines(root, path), edit.added),
                *(now.keys() - {node.id for node in before}),
            }
            changed |= {id: node for id, node in now.items() if id in touched}
        else:
            changed |= now
    steps = [Step(node, 0) for node in changed.values() if node.kind not in _PROSE]
    users = reach(old, [node.id for node in deleted], depth=1, possible=possible).values()
    bereft = [it._replace(node=node) for it in users if (node := new.node(it.node.id))]
    relinked = [step for start in steps for step in _relinked(old, new, start)]
    return Origins([*steps, *bereft, *relinked], deleted, unmapped)


def _touched(
    path: str, nodes: Sequence[Node], lines: Sequence[str], numbers: Iterable[int]
) -> Iterator[str]:
    owned = owners(nodes, lines)
    routes = [node for node in nodes if node.kind == "endpoint" and node.line]
    for number in numbers:
        owner = owned.get(number)
        text = lines[number - 1].strip() if number <= len(lines) else ""
        # Inside a body, such a line may lie in a string. Between definitions it is not.
        is_idle = not text or text.startswith(conventions_of(path).comments)
        if not is_idle or (owner and owner.kind != "class"):
            yield owner.id if owner else path
            yield from (it.id for it in routes if it.line == number)


def _relinked(old: Graph, new: Graph, start: Step) -> Iterator[Step]:
    """Where a file's top level changed: the definitions whose names now mean something else."""
    if start.node.kind != "module":
        return
    importers = [edge.source for edge in new.edges_to(start.node.id) if edge.kind == "imports"]
    for path in dict.fromkeys(map(path_of, (start.node.id, *importers))):
        before, after = ({edge[:3] for edge in graph.edges_in(path)} for graph in (old, new))
        for id in sorted({source for source, _, _ in before ^ after}):
            if node := new.node(id):
                yield Step(node, 1, start, "relinked")
