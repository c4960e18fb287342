"""Starlette: `Route`, `Mount`, `add_route` and `mount`. FastAPI builds on it. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Mount, Needs, Role, Router
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.routes.dependencies import dependencies
from recon_tasks.languages.python.frameworks.routes.lists import Lists
from recon_tasks.languages.python.frameworks.routes.routers import Family, Routers
from recon_tasks.languages.python.frameworks.routes.views import (
    VERBS,
    decorators_of,
    guards_among,
    handler_id,
    methods,
    own_method,
    unwrap,
    view_at,
)
from recon_tasks.languages.python.linking.values import Class
from recon_tasks.model import UNKNOWN

WEBSOCKET = "WEBSOCKET"

_ROLES = {
    "fastapi.FastAPI()": Role.APP,
    "fastapi.APIRouter()": Role.ROUTER,
    "starlette.Starlette()": Role.APP,
    "starlette.Router()": Role.ROUTER,
}


def routers_of(file: File, found: Findings) -> Routers:
    return Routers(file, found, Family("asgi", _ROLES, "prefix", _configure))


def _configure(file: File, made: Made) -> tuple[str, Needs]:
    return "", dependencies(file, made.keyword("dependencies"))


def link(file: File, found: Findings) -> None:
    routers = routers_of(file, found)
    for site, call in file.calls("route", "add_route", "websocket_route", "add_websocket_route"):
        view, wrappers = view_at(file, site, call.argument(1, "route", "endpoint"))
        listed = call.argument(1 if site.is_decorator else 2, "methods")
        verbs = [WEBSOCKET] if "websocket" in call.method else methods(file, listed, ())
        for router in routers.of(call.receiver):
            for path in texts(file, call.argument(0, "path")):
                for action in _actions(file, view, verbs, wrappers):
                    found.route(router, path, action, *site.span)
    for _, call in file.calls("mount"):
        if routers.of(child := call.argument(1, "app")):
            routers.mount(call.receiver, child, [Mount(None, it) for it in _prefixes(file, call)])
    if not file.imported_packages.isdisjoint(("starlette", "fastapi")):
        _RouteLists(file, found, routers).read()
    routers.note_aliases()


def _prefixes(file: File, call: Made) -> list[str]:
    return [path.rstrip("/") for path in texts(file, call.argument(0, "path")) or [UNKNOWN]]


def _actions(file: File, view: Value, verbs: list[str], wrappers: list[Snippet]) -> list[Action]:
    guards = guards_among(file, wrappers)
    handlers = dict.fromkeys(verbs or [ANY if isinstance(view, Class) else "GET"], view)
    if own := {it.upper(): method for it in VERBS if (method := own_method(file, view, it))}:
        handlers = {verb: method for verb, method in own.items() if verb in verbs or not verbs}
    return [
        Action(verb, handler_id(file, handler), "starlette", Needs(guards))
        for verb, handler in handlers.items()
    ]


class _RouteLists(Lists):
    """`routes=[Route(...), Mount(...)]`."""

    family = "asgi"

    def __init__(self, file: File, found: Findings, routers: Routers) -> None:
        super().__init__(file, found)
        self._routers = routers

    def read(self) -> None:
        file = self.file
        for site in file.sites():
            made = file.head(file.snippet(site.slot)) if file.has_keyword(site, "routes") else None
            if isinstance(made, Made) and (router := self._routers.of_value(made)):
                self.walk(made.keyword("routes"), router, site.line)
        for site in file.sites("Router"):
            made = file.made(file.snippet(site.slot))
            if made and (router := self._routers.of_value(made)):
                self.walk(made.argument(0), router, site.line)
        self.walk_rest("Route", "WebSocketRoute", "Mount")

    def is_entry(self, call: Made) -> bool:
        names = "starlette.Route", "starlette.WebSocketRoute", "starlette.Mount", "starlette.Host"
        return self.file.is_a(call.callee, *names)

    def add(self, call: Made, parent: Router, line: int) -> None:
        file = self.file
        if file.is_a(call.callee, "starlette.Mount", "starlette.Host"):
            is_host = file.is_a(call.callee, "starlette.Host")
            for prefix in [""] if is_host else _prefixes(file, call):
                for child in self._routers.of(call.argument(1, "app")):
                    self.found.mount(child, Mount(parent, prefix))
                self.walk(call.argument(2, "routes"), self.below(parent, prefix), line)
            return
        view, wrappers = unwrap(file, call.argument(1, "endpoint"))
        is_socket = file.is_a(call.callee, "starlette.WebSocketRoute")
        verbs = [WEBSOCKET] if is_socket else methods(file, call.keyword("methods"), ())
        for path in texts(file, call.argument(0, "path")):
            for action in _actions(file, view, verbs, wrappers + decorators_of(file, view)):
                self.found.route(parent, path, action, line)
