"""Fold a graph into as many boxes and arrows as a renderer can lay out. Internal."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from recon_tasks.knowledge.packages import Packaging
from recon_tasks.model import SEPARATOR, Edge, Node
from recon_tasks.query.export import Export

_ARROWS_PER_PACKAGE = 3
_LONGEST_LABEL = 60

FILLS = {
    "package": "#e8eaf0",
    "module": "#e3ecfd",
    "class": "#fdf0d5",
    "function": "#ece6fc",
    "method": "#ece6fc",
    "endpoint": "#d9f4e7",
    "variable": "#dff3f8",
}
"""The colour of a box, by its kind. Any other kind is white."""


class Size(NamedTuple):
    boxes: int
    arrows: int


class Box(NamedTuple):
    id: str
    label: str
    kind: str  # a node's kind, or `package`
    file: str = ""  # of a symbol
    is_target: bool = False


class Arrow(NamedTuple):
    source: str
    target: str
    label: str  # an edge's kind, or how many edges it stands for
    is_strong: bool  # a call or an import, rather than a looser tie


class Drawing(NamedTuple):
    caption: str  # what a box stands for, and what was left out
    boxes: Sequence[Box]
    arrows: Sequence[Arrow]


def draw(
    export: Export, targets: Collection[str], packaging: Packaging, level: str | None, most: Size
) -> Drawing:
    """The drawing at `level`, or else at the finest level that is no larger than `most`.

    A drawing of the whole project has no `targets`, and leaves out externals and documents.
    """
    left_out = () if targets else ("external", "document", "section")
    nodes = {node.id: node for node in export.nodes if node.kind not in left_out}
    edges = [edge for edge in export.edges if edge.source in nodes and edge.target in nodes]
    # A lone target keeps its own box, however coarse the rest is.
    kept = targets if len(targets) == 1 else ()

    def fold(caption: str, box_of: Callable[[Node], Box]) -> Drawing:
        boxes = {id: _symbol(node) if id in kept else box_of(node) for id, node in nodes.items()}
        return _folded(caption, boxes, edges, targets)

    def fits(drawing: Drawing) -> bool:
        return len(drawing.boxes) <= most.boxes and len(drawing.arrows) <= most.arrows

    if level == "symbol" or (level is None and len(nodes) <= most.boxes):
        drawing = _symbols(nodes.values(), edges, targets)
        if level or fits(drawing):
            return drawing
    if level != "package":
        drawing = fold("A box is a module; a number counts edges", _module)
        if level or fits(drawing):
            return drawing
    caption = "A box is a package; a number counts edges"
    if not targets and any(it.file and "test" not in it.tags for it in nodes.values()):
        # Tests use every package, and would outweigh all other arrows.
        edges = [edge for edge in edges if "test" not in nodes[edge.source].tags]
        caption += " outside tests"
    return _heaviest(fold(caption, lambda node: _package(node, packaging)), most)


def _symbols(nodes: Collection[Node], edges: list[Edge], targets: Collection[str]) -> Drawing:
    # Each box names its file, so a module needs a box of its own only for other edges.
    edges = [it for it in edges if it.kind != "contains" or SEPARATOR in it.source]
    linked = {id for edge in edges for id in (edge.source, edge.target)}
    filled = {node.file for node in nodes if node.kind != "module"}
    boxes = [
        _symbol(node)._replace(
            file=node.file if node.file and node.file in filled else "",
            is_target=node.id in targets,
        )
        for node in nodes
        if node.id in linked or node.id not in filled
    ]
    arrows = [Arrow(*edge[:3], edge.kind in ("calls", "imports")) for edge in edges]
    return Drawing("", boxes, arrows)


def _folded(
    caption: str, boxes: dict[str, Box], edges: list[Edge], targets: Collection[str]
) -> Drawing:
    counts = Counter(
        (boxes[edge.source].id, boxes[edge.target].id) for edge in edges if edge.kind != "contains"
    )
    marked = {boxes[id].id for id in targets if id in boxes}
    return Drawing(
        caption,
        [box._replace(is_target=box.id in marked) for box in sorted(set(boxes.values()))],
        [Arrow(*ends, str(n), True) for ends, n in sorted(counts.items()) if ends[0] != ends[1]],
    )


def _heaviest(drawing: Drawing, most: Size) -> Drawing:
    """Nearly every package of a large project uses every other: keep the ties that matter."""
    weights: Counter[str] = Counter()
    for arrow in drawing.arrows:
        weights.update({arrow.source: int(arrow.label), arrow.target: int(arrow.label)})
    boxes = sorted(drawing.boxes, key=lambda box: (not box.is_target, -weights[box.id]))
    ids = {box.id for box in boxes[: most.boxes]}
    arrows = [arrow for arrow in drawing.arrows if arrow.source in ids and arrow.target in ids]
    # By its share of what the lighter end has, so that a small package keeps its main arrow.
    arrows.sort(key=lambda it: -int(it.label) / min(weights[it.source], weights[it.target]))
    del arrows[min(most.arrows, _ARROWS_PER_PACKAGE * len(ids)) :]
    caption = drawing.caption
    if len(ids) < len(boxes) or len(arrows) < len(drawing.arrows):
        caption += (
            f". Only the heaviest are drawn: {len(ids)} of {len(boxes)} boxes"
            f" and {len(arrows)} of {len(drawing.arrows)} arrows"
        )
    return Drawing(caption, sorted(boxes[: most.boxes]), sorted(arrows))


def _symbol(node: Node) -> Box:
    if node.kind in ("module", "external"):
        label = node.qualname
    else:
        label = node.name if node.kind == "endpoint" else node.id.partition(SEPARATOR)[2]
    return Box(node.id, shorten(label or node.name), node.kind)


def _module(node: Node) -> Box:
    if node.file:
        return Box(node.file, shorten(node.file), "module")
    name = node.details.get("package", node.name) if node.details else "environment"
    return Box(f"{node.kind}:{name}", shorten(name), node.kind)


def _package(node: Node, packaging: Packaging) -> Box:
    if not node.file or (id := packaging.of(node.file)) == node.file:
        return _module(node)
    return Box(f"{id}/", shorten(f"{id}/"), "package")


def shorten(label: str) -> str:
    """Keep the end, which in a path or a dotted name says most."""
    return label if len(label) <= _LONGEST_LABEL else "..." + label[3 - _LONGEST_LABEL :]
