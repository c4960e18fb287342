"""A drawing as a Mermaid flowchart. Internal."""

from collections import defaultdict
from collections.abc import Iterator

from recon_tasks.knowledge.markup import label
from recon_tasks.viewer.drawing import FILLS, Drawing, Size, shorten

MOST = Size(boxes=150, arrows=400)
"""Mermaid refuses more than 500 edges or 50,000 letters, unless its host says otherwise."""


def lines(drawing: Drawing) -> Iterator[str]:
    yield "flowchart LR"
    if drawing.caption:
        yield f"  %% {drawing.caption}"
    names = {box.id: f"n{number}" for number, box in enumerate(drawing.boxes)}
    groups = defaultdict(list)
    for box in drawing.boxes:
        groups[box.file].append(box)
    for number, (group, boxes) in enumerate(groups.items()):
        if group:
            yield f'  subgraph g{number}["{label(shorten(group))}"]'
        for box in boxes:
            indent = "    " if group else "  "
            yield f'{indent}{names[box.id]}("{label(box.label)}"):::{box.kind}_'
        if group:
            yield "  end"
            yield f"  style g{number} fill:none,stroke:#d0d4dc"
    for source, target, text, is_strong in drawing.arrows:
        yield f"  {names[source]} {'-->' if is_strong else '-.->'}|{text}| {names[target]}"
    for kind in sorted({box.kind for box in drawing.boxes}):  # `class` alone is a keyword
        yield f"  classDef {kind}_ fill:{FILLS.get(kind, '#ffffff')},stroke:#8a91a0,color:#1b1f27"
    for box in drawing.boxes:
        if box.is_target:
            yield f"  style {names[box.id]} stroke-width:3px"
