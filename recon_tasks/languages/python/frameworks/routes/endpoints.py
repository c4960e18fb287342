"""How Python's web frameworks join paths and spell parameters. Internal."""

import re

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import routes_in
from recon_tasks.languages.kit.routing.endpoints import Placed, Route, place
from recon_tasks.languages.kit.routing.mounts import Mounts, Needs
from recon_tasks.languages.kit.text import merged
from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.frameworks.pytest import is_test_code
from recon_tasks.languages.python.frameworks.reading.names import is_id, with_node
from recon_tasks.model import SEPARATOR, UNKNOWN, Parameter

# `(?P<id>`, `<int:id>` and `{id:int}`.
_PARAMETER = re.compile(
    r"\(\?P<(?P<group>\w+)>"
    r"|<(?:(?P<before>\w+)(?:\([^<>]*\))?:)?(?P<angled>\w+)>"
    r"|(?<!\\[a-zA-Z])\{(?P<braced>[^\W\d]\w*)(?::(?P<after>\w+))?\}"
)


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    # A library's view at the same path as one of the project's is a fallback, as an API's root is.
    routes = sorted(routes_in(pending), key=lambda it: (_is_outside(it), it.line))
    is_test = is_test_code(part.path)
    for placed in place(routes, Mounts(lookups)):
        route, path, needs = placed.route, whole_path(placed), placed.needs
        node = placed.endpoint(part.path, path, _parameters(path, needs), is_test=is_test)
        if _is_outside(route) and (node.id in part.nodes or _says_nothing(route)):
            continue
        part.add(node)
        if handler := route.action.handler:
            part.edge(node.id, "handled_by", with_node(part, handler), route.line)
        named = (*needs.models, *route.action.responses, *needs.guards, *route.action.uses)
        for used in filter(is_id, named):
            part.edge(node.id, "uses", with_node(part, used), route.line)


def _is_outside(route: Route) -> bool:
    return SEPARATOR not in (route.action.handler or "")


def _says_nothing(route: Route) -> bool:
    """True inside a helper that gets both the path and the view from callers in other files."""
    return route.action.handler is None and route.path.strip("/") == UNKNOWN


def whole_path(placed: Placed) -> str:
    route, path = placed.route, ""
    one_slash = route.router.family in ("flask", "litestar") or route.action.framework == "ninja"
    for piece in placed.pieces:
        path = f"{path.rstrip('/')}/{piece.lstrip('/')}" if one_slash else path + piece
    if route.router.family == "litestar":
        path = path.rstrip("/")
    return merged(path if path.startswith("/") else f"/{path}")


def path_parameters(path: str) -> set[str]:
    return {it["name"] for it in _parameters(path, Needs())}


def _parameters(path: str, needs: Needs) -> list[Parameter]:
    types = {
        (found["group"] or found["angled"] or found["braced"], "path"): (
            found["before"] or found["after"] or "str"
        )
        for found in _PARAMETER.finditer(path)
    }
    for name, location, type in reversed(needs.parameters):
        key = name, location or ("path" if (name, "path") in types else "query")
        types[key] = type or types.get(key, "")
    order = {name: position for position, (name, _, _) in enumerate(needs.parameters, 1)}
    keys = sorted(types, key=lambda key: 0 if key[1] == "path" else order[key[0]])
    return [Parameter(name=name, location=at, type=types[name, at]) for name, at in keys]
