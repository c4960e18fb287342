"""net/http: `ServeMux`, the default one, and patterns such as `GET /users/{id}`. Internal."""

import re

from recon_tasks.languages.go.frameworks.routes.routing import FAMILY, Routing
from recon_tasks.languages.go.terms import Call
from recon_tasks.languages.kit.routing.endpoints import ANY
from recon_tasks.languages.kit.routing.mounts import Role, Router

PATH = "net/http"

_DEFAULT = Router("DefaultServeMux", FAMILY, Role.APP)
_PATTERN = re.compile(r"(?:([A-Z]+)\s+)?(?:[\w.:-]+(?=/))?(.*?)(?:\{\$\})?", re.DOTALL)


def split_pattern(pattern: str) -> tuple[str, str]:
    """The method, if there is one, and the path without its host."""
    found = _PATTERN.fullmatch(pattern)
    return (found[1] or "", found[2]) if found else ("", pattern)


def read(routing: Routing, call: Call, owner: str, name: str) -> None:
    match owner, name, call.arguments:
        case "", "NewServeMux", _:
            routing.holders.make(call)
        case "" | "DefaultServeMux" | "ServeMux", "Handle" | "HandleFunc", [pattern, handler]:
            router = routing.receiver(call, owner) if owner == "ServeMux" else _DEFAULT
            if name == "HandleFunc" or not routing.mount(router, [""], handler):
                for method, path in map(split_pattern, routing.paths(pattern)):
                    routing.route(PATH, router, [method or ANY], [path], handler, call.line)
