"""Match the HTTP requests in client code to endpoints, whatever their languages. Internal."""

import re
from collections.abc import Iterable

from recon_tasks.model import UNKNOWN, Edge, Links, Node, Request, Unresolved

# `{id}`, `<int:id>`, `(?P<id>…)` and `:id?`. A slash inside one does not end the segment.
_PARAMETER = re.compile(
    r"\{[^{}]*\}|<[^<>]*>|\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|(?<=/):\w+\??|\*\w*"
)
_TAKES_SLASHES = re.compile(r"\{\w+:path\}|<path:\w+>|\*\w*")
_COMPUTED = "\0"


class Routes:
    """All endpoints whose whole path is known."""

    def __init__(self, endpoints: Iterable[Node]) -> None:
        self._routes: list[tuple[str, str, str, str]] = []
        for node in endpoints:
            details = node.details or {}
            path = details.get("path", UNKNOWN).rstrip("/")
            if UNKNOWN not in path:
                start = _PARAMETER.split(path, maxsplit=1)[0]
                self._routes.append((start, details.get("method", "ANY"), path, node.id))

    def link(self, requests: Iterable[Request]) -> Links:
        """An edge where exactly one endpoint matches. A computed part matches only a parameter."""
        edges, unresolved = [], []
        for source, method, path, line in requests:
            asked = re.split("[?#]", path.replace(UNKNOWN, _COMPUTED))[0].rstrip("/")
            matches = [
                id
                for start, served, route, id in self._routes
                if asked.startswith(start)
                and served in (method, "ANY")
                and re.fullmatch(_expression(route), asked)
            ]
            if len(matches) == 1:
                edges.append(Edge(source, matches[0], "requests", (line,)))
            else:
                unresolved.append(Unresolved(source, "requests", f"{method} {path}", (line,)))
        return Links(edges=edges, unresolved=unresolved)


def _expression(route: str) -> str:
    expression, position = "", 0
    for found in _PARAMETER.finditer(route):
        expression += re.escape(route[position : found.start()])
        expression += ".+" if _TAKES_SLASHES.fullmatch(found[0]) else "[^/]+"
        position = found.end()
    return expression + re.escape(route[position:])
