"""chi: `Route` and `Group` pass a new router to a function, and `Mount` takes one. Internal."""

from recon_tasks.languages.go.frameworks.routes.routing import METHODS, Routing
from recon_tasks.languages.go.frameworks.routes.standard import split_pattern
from recon_tasks.languages.go.terms import Call
from recon_tasks.languages.kit.routing.endpoints import ANY

PATH, NAME = "github.com/go-chi/chi", "chi"


def read(routing: Routing, call: Call, owner: str, name: str) -> None:
    if not owner and name in ("NewRouter", "NewMux"):
        routing.holders.make(call)
    if owner not in ("Mux", "Router"):
        return
    router, line = routing.receiver(call, owner), call.line
    match name, call.arguments:
        case "Use", middleware:
            routing.use(router, middleware)
        case "With", middleware:
            routing.group(call, router, [""], middleware)
        case "Route" | "Group", [*prefix, function]:
            group = routing.group(call, router, routing.paths(prefix[0]) if prefix else [""])
            if parameter := routing.holders.parameter(function):
                routing.holders.pass_on(parameter, group)
        case "Mount", [prefix_, handler]:
            routing.mount(router, routing.paths(prefix_), handler)
        case "Method" | "MethodFunc", [method, path, handler]:
            methods = routing.methods([method])
            routing.route(NAME, router, methods, routing.paths(path), handler, line)
        case "Handle" | "HandleFunc", [pattern, handler]:
            for method_, path_ in map(split_pattern, routing.paths(pattern)):
                routing.route(NAME, router, [method_ or ANY], [path_], handler, line)
        case _, [path, handler] if name.upper() in METHODS:
            routing.route(NAME, router, [name.upper()], routing.paths(path), handler, line)
