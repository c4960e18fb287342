"""gin: a route's last function answers, and `Use` holds for what is added after it. Internal."""

from recon_tasks.languages.go.frameworks.routes.routing import METHODS, Routing
from recon_tasks.languages.go.terms import Call
from recon_tasks.languages.kit.routing.endpoints import ANY

PATH, NAME = "github.com/gin-gonic/gin", "gin"

_OWNERS = ("Engine", "RouterGroup", "IRouter", "IRoutes", "Engine.RouterGroup")


def read(routing: Routing, call: Call, owner: str, name: str) -> None:
    if not owner and name in ("New", "Default"):
        routing.holders.make(call)
    if owner not in _OWNERS or not call.arguments:
        return
    router, (first, *rest) = routing.receiver(call, owner), call.arguments
    if name == "Group":
        routing.group(call, router, routing.paths(first), rest)
        return
    methods = [name] if name in METHODS else [ANY] if name == "Any" else []
    if name in ("Handle", "Match") and rest:
        methods, (first, *rest) = routing.methods([first]), rest
    if name == "Use":
        routing.use(router, call.arguments)
    elif methods:
        handler = rest[-1] if rest else None
        routing.route(NAME, router, methods, routing.paths(first), handler, call.line, rest[:-1])
    if methods or name == "Use":
        routing.holders.equate(call, router)
