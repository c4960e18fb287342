"""From routes to endpoints with whole paths. Internal."""

import re

from recon_tasks.languages.python.frameworks.findings import Route
from recon_tasks.languages.python.frameworks.mounts import Mounts, Needs, Place
from recon_tasks.languages.python.frameworks.pytest import is_test_code as is_test_code
from recon_tasks.languages.python.frameworks.reading.names import is_id, with_node
from recon_tasks.languages.python.frameworks.reading.strings import merged
from recon_tasks.languages.python.linking.extension import Output
from recon_tasks.model import SEPARATOR, UNKNOWN, Details, Node, Parameter, node_id

# `(?P<id>`, `<int:id>` and `{id:int}`.
_PARAMETER = re.compile(
    r"\(\?P<(?P<group>\w+)>"
    r"|<(?:(?P<before>\w+)(?:\([^<>]*\))?:)?(?P<angled>\w+)>"
    r"|(?<!\\[a-zA-Z])\{(?P<braced>[^\W\d]\w*)(?::(?P<after>\w+))?\}"
)


def add_endpoints(routes: list[Route], mounts: Mounts, output: Output) -> None:
    placed = [
        (route, place)
        for route in routes
        if mounts.is_router(route.router)
        for place in mounts.places(route.router)
    ]
    # One declaration can be in several lists, of which only some are served.
    served = {(route.line, route.path) for route, place in placed if place.is_mounted}
    # A library's view at the same path as one of the project's is a fallback, as an API's root is.
    for route, place in sorted(placed, key=lambda it: (_is_outside(it[0]), it[0].line)):
        if place.is_mounted or (route.line, route.path) not in served:
            node = _endpoint(output.path, route, place)
            if _is_outside(route) and (node.id in output.nodes or _says_nothing(route)):
                continue
            output.add(node)
            details = node.details or {}
            if handler := details["handler"]:
                output.edge(node.id, "handled_by", with_node(output, handler), route.line)
            for used in (
                *details["request_models"],
                *details["response_models"],
                *details["guards"],
            ):
                if is_id(used):
                    output.edge(node.id, "uses", with_node(output, used), route.line)


def _is_outside(route: Route) -> bool:
    return SEPARATOR not in (route.action.handler or "")


def _says_nothing(route: Route) -> bool:
    """True inside a helper that gets both the path and the view from callers in other files."""
    return route.action.handler is None and route.path.strip("/") == UNKNOWN


def _endpoint(file: str, route: Route, place: Place) -> Node:
    action = route.action
    path = _whole((*place.prefixes, route.path), one_slash=route.router.family == "flask")
    name, needs = f"{action.method} {path}", place.needs + action.needs
    details = Details(
        method=action.method,
        path=path,
        framework=action.framework,
        handler=action.handler,
        parameters=_parameters(path, needs),
        request_models=list(needs.models),
        response_models=list(action.responses),
        guards=list(needs.guards),
    )
    tags = ("test",) * is_test_code(file) + ("unmounted",) * (not place.is_mounted)
    where = file, route.line, route.end_line, file
    return Node(
        node_id(file, name), "endpoint", name, name, *where, "", route.docstring, tags, details
    )


def _whole(parts: tuple[str, ...], *, one_slash: bool) -> str:
    path = ""
    for part in filter(None, parts):
        path = f"{path.rstrip('/')}/{part.lstrip('/')}" if one_slash else path + part
    return merged(path if path.startswith("/") else f"/{path}")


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
