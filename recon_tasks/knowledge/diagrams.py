"""The maps of packages and of services, in Mermaid. Internal."""

from collections.abc import Iterator, Mapping, Sequence

from recon_tasks.knowledge import ordering
from recon_tasks.knowledge.architecture import Architecture, upward_of
from recon_tasks.knowledge.dependencies import HTTP, Dependency, weight_of
from recon_tasks.knowledge.markup import label
from recon_tasks.knowledge.services import ADDRESS, CALL_KINDS, ServiceCall


def package_map(architecture: Architecture, names: Mapping[str, str]) -> Iterator[str]:
    """The named packages, and the main dependencies between them that no others imply."""
    upward = set(upward_of(architecture))
    drawable = [it for it in architecture.dependencies if it.source in names and it.target in names]
    requests = [it[:2] for it in drawable if it.kind == HTTP]
    imports = _main([it for it in drawable if it.kind != HTTP and it not in upward])
    box = _boxes(names)
    targets: dict[tuple[str, str], list[str]] = {}
    for arrow, pairs in (("-->", imports), ("-. HTTP .->", requests)):
        for source, target in pairs:
            targets.setdefault((source, arrow), []).append(box[target])
    yield "flowchart TD"
    for id in sorted(names):
        yield f'  {box[id]}["{label(names[id])}"]'
    for (source, arrow), reached in sorted(targets.items()):
        yield f"  {box[source]} {arrow} {' & '.join(reached)}"


def service_map(calls: Sequence[ServiceCall]) -> Iterator[str]:
    box = _boxes({name: name for call in calls for name in call[:2]})
    targets: dict[tuple[str, str], list[str]] = {}
    for source, target, kinds in calls:
        arrow = "-.->" if ADDRESS in kinds else f"-- {', '.join(CALL_KINDS[k] for k in kinds)} -->"
        targets.setdefault((source, arrow), []).append(box[target])
    yield "flowchart LR"
    for name in box:
        yield f'  {box[name]}["{label(name)}"]'
    for (source, arrow), reached in sorted(targets.items()):
        yield f"  {box[source]} {arrow} {' & '.join(reached)}"


def _main(dependencies: Sequence[Dependency]) -> list[tuple[str, str]]:
    """Those near their source's heaviest, without shortcuts; and one to each package left over.

    Left in, a stray import would hide the weighty ones that it happens to imply.
    """
    heaviest: dict[str, int] = {}
    arrows: dict[str, list[str]] = {}
    ranked = sorted(dependencies, key=lambda it: -weight_of(it))
    for it in ranked:
        if 4 * weight_of(it) > heaviest.setdefault(it.source, weight_of(it)):
            arrows.setdefault(it.source, []).append(it.target)
    main = ordering.without_shortcuts(arrows)
    joined = {end for ends in main for end in ends}
    for it in ranked:
        if it.target not in joined:
            joined.add(it.target)
            main.append(it[:2])
    return sorted(main)


def _boxes(names: Mapping[str, str]) -> dict[str, str]:
    """Ids that read like the names, and that a new package does not renumber."""
    boxes: dict[str, str] = {}
    for id in sorted(names):
        # The prefix keeps it from being a keyword, such as `end`.
        box = "p_" + "".join(c if c.isascii() and c.isalnum() else "_" for c in names[id]).strip(
            "_"
        )
        while box in boxes.values():
            box += "_"
        boxes[id] = box
    return boxes
