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
from recon_tasks.query.trace.meanings import Version, difference
from recon_tasks.query.trace.reach import reach
from recon_tasks.query.trace.steps import Step
from recon_tasks.sources.hunks import Edit
from recon_tasks.store.graph.view import Graph

_PROSE = ("document", "section")


class Origins(NamedTuple):
    """Where the walk of `impact` starts."""

    steps: Sequence[Step]  # what changed, and then what the change alters with no edit of its own
    deleted: Sequence[Node] = ()
    unmapped: Sequence[str] = ()  # changed files that hold no nodes
    reworded: Sequence[Node] = ()  # only their docstrings changed


def origins(
    old: Graph, new: Graph, root: str, edits: Mapping[str, Edit | None], *, possible: bool
) -> Origins:
    edits = {storable(path): edit for path, edit in edits.items()}
    changed: dict[str, Node] = {}
    deleted: list[Node] = []
    reworded: list[Node] = []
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
            was = Version(before, split_lines(path, b"\n".join(edit.before)))
            is_ = Version(after, source_lines(root, path))
            meant = difference(path, was, is_)
            touched = {
                *_touched(path, was, edit.removed, meant.code if meant else None),
                *_touched(path, is_, edit.added, meant.code if meant else None),
                *(meant.code if meant else ()),
                *(now.keys() - {node.id for node in before}),
            }
            if meant:
                reworded += [it for it in after if it.id in meant.docstrings - touched]
            changed |= {id: node for id, node in now.items() if id in touched}
        else:
            changed |= now
    steps = [Step(node, 0) for node in changed.values() if node.kind not in _PROSE]
    users = reach(old, [node.id for node in deleted], depth=1, possible=possible).values()
    bereft = [it._replace(node=node) for it in users if (node := new.node(it.node.id))]
    relinked = [step for start in steps for step in _relinked(old, new, start)]
    readers = [step for node in reworded for step in _docstring_readers(new, root, node)]
    return Origins([*steps, *bereft, *relinked, *readers], deleted, unmapped, reworded)


def _docstring_readers(graph: Graph, root: str, node: Node) -> Iterator[Step]:
    """Code that mentions the node, or its file, and has the words that read a docstring."""
    if not (words := conventions_of(node.id).docstring_readers):
        return
    path, start = path_of(node.id), Step(node, 0)
    edges = *graph.edges_to(node.id), *graph.edges_to(path)
    for file in sorted({path, *(path_of(edge.source) for edge in edges)}):
        lines = source_lines(root, file)
        numbers = [n for n, text in enumerate(lines, 1) if any(word in text for word in words)]
        owned = owners(graph.nodes_in(file), lines) if numbers else {}
        users = {edge.source for edge in edges}
        for number in numbers:
            reader = owned.get(number) or graph.node(file)
            if reader and (reader.id in users or node.id == file):
                yield start.to(reader, "docstring", (number,))


def _touched(
    path: str, version: Version, numbers: Iterable[int], among: set[str] | None
) -> Iterator[str]:
    nodes, lines = version
    owned = owners(nodes, lines)
    routes = [node for node in nodes if node.kind == "endpoint" and node.line]
    for number in numbers:
        owner = owned.get(number)
        text = lines[number - 1].strip() if number <= len(lines) else ""
        # Inside a body, such a line may lie in a string. Between definitions it is not.
        is_idle = not text or text.startswith(conventions_of(path).comments)
        if among is not None and (owner.id if owner else path) not in among:
            continue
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
