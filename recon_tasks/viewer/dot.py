"""A drawing in Graphviz's DOT language. Internal."""

from collections.abc import Iterator

from recon_tasks.text import printable
from recon_tasks.viewer.drawing import FILLS, Drawing, Size, shorten

MOST = Size(boxes=400, arrows=800)
"""Beyond this, `dot` needs minutes and its picture helps no one."""

_LONGEST_STRING = 2000  # Graphviz refuses a string of more than 16 kB, but joins shorter ones


def lines(drawing: Drawing) -> Iterator[str]:
    yield "digraph recon {"
    yield '  graph [rankdir=LR, fontname="Helvetica", fontsize=11, fontcolor="#5b6270"];'
    yield '  node [shape=box, style="rounded,filled", fontname="Helvetica", color="#8a91a0"];'
    yield '  edge [fontname="Helvetica", fontsize=10, color="#8a91a0", fontcolor="#5b6270"];'
    if drawing.caption:
        yield f"  label={_label(drawing.caption)};"
    # No clusters: with them, some graphs make `dot` fail with "trouble in init_rank".
    for box in drawing.boxes:
        names = (
            (box.label, shorten(box.file)) if box.file and box.kind != "module" else (box.label,)
        )
        look = f'fillcolor="{FILLS.get(box.kind, "#ffffff")}"' + ", penwidth=3" * box.is_target
        yield f"  {_id(box.id)} [label={_label(*names)}, {look}];"
    for source, target, label, is_strong in drawing.arrows:
        look = "" if is_strong else ", style=dashed"
        yield f"  {_id(source)} -> {_id(target)} [label={_label(label)}{look}];"
    yield "}"


def _id(id: str) -> str:
    pieces = (id[at : at + _LONGEST_STRING] for at in range(0, len(id), _LONGEST_STRING))
    return " + ".join(f'"{printable(_escaped(piece))}"' for piece in pieces)


def _label(*lines: str) -> str:
    """Graphviz reads entities in a label, and escapes such as `\\N`."""
    text = "\\n".join(_escaped(printable(line)) for line in lines)
    return f'"{text.replace("&", "&amp;")}"'


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')
