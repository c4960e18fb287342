"""echo: a route's first function answers, and its middleware follows. Internal."""

from recon_tasks.languages.go.frameworks.routes.routing import METHODS, Routing
from recon_tasks.languages.go.terms import Call
from recon_tasks.languages.kit.routing.endpoints import ANY

PATH = "github.com/labstack/echo"


def read(routing: Routing, call: Call, owner: str, name: str) -> None:
    if (owner, name) == ("", "New"):
        routing.holders.make(call)
    if owner not in ("Echo", "Group") or not call.arguments:
        return
    router, (first, *rest) = routing.receiver(call, owner), call.arguments
    methods = [name] if name in METHODS else [ANY] if name == "Any" else []
    if name in ("Add", "Match") and rest:
        methods, (first, *rest) = routing.methods([first]), rest
    if name == "Group":
        routing.group(call, router, routing.paths(first), rest)
    elif name in ("Use", "Pre"):
        routing.use(router, call.arguments)
    elif methods and rest:
        routing.route("echo", router, methods, routing.paths(first), rest[0], call.line, rest[1:])
