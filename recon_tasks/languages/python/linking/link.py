"""One file's nodes and edges. Internal."""

from typing import Any

from msgspec.msgpack import decode

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.facts import Body
from recon_tasks.model import Links, Node, node_id


def link(path: str, body: Any, lookups: Lookups) -> Links:
    if not path.endswith((".py", ".pyi")):
        return Links()
    module = (
        path.rpartition(".")[0].removesuffix("/__init__").removeprefix("src/").replace("/", ".")
    )
    nodes = []
    for it in decode(body, type=Body).definitions:
        owner, _, name = it.name.rpartition(".")
        if it.name:
            id, qualname = node_id(path, it.name), f"{module}.{it.name}"
            parent = node_id(path, owner) if owner else path
        else:
            id, name, qualname, parent = path, module.rpartition(".")[2], module, None
        place = path, it.line, it.end_line, parent
        nodes.append(Node(id, it.kind, name, qualname, *place, it.signature, it.docstring, it.tags))
    return Links(nodes)


def compose(path: str, pending: Any, lookups: Lookups) -> Links:
    return Links()


def locate(path: str, name: str, lookups: Lookups) -> str | None:
    return None
