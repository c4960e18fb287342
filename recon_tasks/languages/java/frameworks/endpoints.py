"""From the routes of any of Java's frameworks to endpoints. Internal."""

import re

from recon_tasks.languages import Lookups
from recon_tasks.languages.java.layout import is_test_file
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import routes_in
from recon_tasks.languages.kit.routing.endpoints import place
from recon_tasks.languages.kit.routing.mounts import Mounts
from recon_tasks.model import Parameter

# `{id}`, or `{id: [0-9]{3}}` with a pattern
_PARAMETER = re.compile(r"\{\s*(\*?)([\w.-]+)\s*(?::((?:[^{}]|\{[^{}]*\})*))?\}")


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    for placed in place(routes_in(pending), Mounts(lookups)):
        route, needs = placed.route, placed.needs
        path = re.sub("/+", "/", "/" + "/".join(placed.pieces))
        path = _PARAMETER.sub(_plain, path)
        types = {name: type for name, location, type in needs.parameters if location == "path"}
        parameters = [
            Parameter(name=name, location="path", type=types.get(name, "String"))
            for _, name, _ in _PARAMETER.findall(path)
        ]
        parameters += [
            Parameter(name=name, location=location, type=type)
            for name, location, type in needs.parameters
            if location != "path"
        ]
        id = part.add(placed.endpoint(part.path, path, parameters, is_test=is_test_file(part.path)))
        if route.action.handler:
            part.edge(id, "handled_by", route.action.handler, route.line)
        for model in dict.fromkeys((*needs.models, *route.action.responses)):
            part.edge(id, "uses", model, route.line)


def _plain(parameter: re.Match[str]) -> str:
    pattern = f":{parameter[3].strip()}" if parameter[3] else ""
    return f"{{{parameter[1]}{parameter[2]}{pattern}}}"
