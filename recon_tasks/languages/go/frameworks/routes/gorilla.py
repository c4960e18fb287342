"""gorilla/mux: a route is built by a chain of calls, in any order. Internal."""

from dataclasses import dataclass, field

from recon_tasks.languages.go.frameworks.routes.routing import Routing
from recon_tasks.languages.go.terms import Call, Term
from recon_tasks.languages.kit.routing.endpoints import ANY
from recon_tasks.languages.kit.routing.mounts import Router
from recon_tasks.languages.kit.text import either, joined

PATH = "github.com/gorilla/mux"


@dataclass
class _Chain:
    router: Router
    line: int
    methods: list[str]
    paths: list[str] = field(default_factory=lambda: [""])
    is_prefix: bool = False
    handler: Term = None


class Chains:
    def __init__(self, routing: Routing) -> None:
        self._routing = routing
        self._chains: list[_Chain] = []
        self._by_call: dict[int, _Chain] = {}
        self._methods: dict[str, list[str]] = {}  # to which each subrouter keeps

    def read(self, call: Call, owner: str, name: str) -> None:
        routing = self._routing
        if (owner, name) == ("", "NewRouter"):
            routing.holders.make(call)
        elif owner == "Router":
            router = routing.receiver(call, owner)
            if name == "Use":
                routing.use(router, call.arguments)
            elif name in ("StrictSlash", "SkipClean", "UseEncodedPath"):
                routing.holders.equate(call, router)
            else:
                self._chains.append(_Chain(router, call.line, self._methods.get(router.key, [ANY])))
                self._extend(self._chains[-1], call, name)
        elif chain := self._by_call.get(id(routing.file.origin(routing.file.receiver(call)))):
            self._extend(chain, call, name)

    def _extend(self, chain: _Chain, call: Call, name: str) -> None:
        routing, self._by_call[id(call)] = self._routing, chain
        if name in ("Path", "PathPrefix", "Handle", "HandleFunc") and call.arguments:
            chain.paths = either(joined([chain.paths, routing.paths(call.arguments[0])]))
            chain.is_prefix = name == "PathPrefix"
        if name in ("Handle", "HandleFunc", "Handler", "HandlerFunc") and call.arguments:
            chain.handler = call.arguments[-1]
        elif name == "Methods":
            chain.methods = routing.methods(call.arguments)
        elif name == "Subrouter":
            self._methods[routing.group(call, chain.router, chain.paths).key] = chain.methods

    def finish(self) -> None:
        """Add the routes of the chains so far."""
        routing, chains, self._chains = self._routing, self._chains, []
        for it in chains:
            if it.handler and not routing.mount(it.router, [""], it.handler):
                paths = [path + "*" * it.is_prefix for path in it.paths]
                routing.route("gorilla", it.router, it.methods, paths, it.handler, it.line)
