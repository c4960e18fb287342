"""Which slices a part of the graph gives, and what they refer to. Internal."""

from operator import attrgetter

from recon_tasks.model import SEPARATOR, Edge, Links, Outline, SliceId, path_of

_TARGET = attrgetter("target")
_MODEL_EDGES = ("relates_to", "inherits")
_NO_FILE = ("external:", "env:")


def outlines_of(path: str, links: Links) -> list[Outline]:
    """A reference to a slice that does not exist is harmless: it is left out when rendered."""
    module_summary = None
    found: dict[str, Outline] = {}
    for node in links.nodes:
        details = node.details or {}
        if not details and node.kind != "module":
            continue
        test = {"test": True} if "test" in node.tags else {}
        if node.kind == "module":
            module_summary = {"name": node.qualname, **test}
        elif node.kind == "endpoint":
            route = {"method": details.get("method"), "path": details.get("path")}
            summary = {**route, "handler": details.get("handler"), **test}
            found.setdefault(node.id, Outline("endpoint", node.id, summary, ()))
        elif entity := details.get("entity"):
            summary = {
                "name": node.name,
                "framework": entity["framework"],
                "table": entity["table"],
                **test,
            }
            found.setdefault(node.id, Outline("entity", node.id, summary, ()))

    references: dict[str, list[SliceId]] = {id: [("module", path)] for id in found}
    for edge in links.edges if found else ():
        if edge.source in found:
            references[edge.source] += _targets(found[edge.source].type, edge)
    modules = {target.partition(SEPARATOR)[0] for target in set(map(_TARGET, links.edges))}
    own = [(outline.type, id) for id, outline in found.items()]
    inside = [("module", module) for module in modules if not module.startswith(_NO_FILE)]
    return [
        Outline("module", path, module_summary, inside + own),
        *(outline._replace(references=references[id]) for id, outline in found.items()),
    ]


def _targets(type: str, edge: Edge) -> list[SliceId]:
    if edge.kind == "handled_by":
        return [("module", path_of(edge.target))]
    if SEPARATOR in edge.target and (type == "endpoint" or edge.kind in _MODEL_EDGES):
        return [("entity", edge.target)]
    return []
