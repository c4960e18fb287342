"""What the page shows of a system's services. Internal."""

from collections.abc import Mapping

from recon_tasks.knowledge.architecture import Architecture
from recon_tasks.model import path_of
from recon_tasks.store.graph.view import Graph
from recon_tasks.viewer.blocks import Block
from recon_tasks.viewer.numbering import Numbers


def services(graph: Graph, architecture: Architecture, numbers: Numbers) -> Block:
    """A service's `node` is its folder, and its `endpoints` are those that its code answers."""
    served: dict[str, dict[int, None]] = {}
    folders = {_folder_id(it.folder): it.name for it in architecture.services if it.folder}
    for endpoint in graph.endpoints() if folders else ():
        handlers = (edge.target for edge in graph.edges_from(endpoint.id, "handled_by"))
        for node in filter(None, map(graph.node, (endpoint.id, *handlers))):
            is_contract = node is endpoint and (node.details or {}).get("method") == "RPC"
            if node.file and "test" not in node.tags and not is_contract:
                served.setdefault(_owner(node.id, folders), {})[numbers[endpoint.id]] = None
    places = {it.name: place for place, it in enumerate(architecture.services)}
    return {
        "services": [
            it._asdict()
            | {
                "node": numbers.get(_folder_id(it.folder)) if it.folder else None,
                "endpoints": list(served.get(it.name, ())),
            }
            for it in architecture.services
        ],
        "serviceCalls": [
            {"source": places[it.source], "target": places[it.target], "kinds": it.kinds}
            for it in architecture.service_calls
        ],
    }


def _folder_id(folder: str) -> str:
    return "" if folder == "." else f"{folder}/"


def _owner(id: str, folders: Mapping[str, str]) -> str:
    """The service of the innermost folder around a node, if there is one."""
    around = (folder for folder in folders if path_of(id).startswith(folder))
    return folders.get(max(around, key=len, default=""), "")
