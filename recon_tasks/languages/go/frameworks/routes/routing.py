"""What the routing libraries share: routers, paths, handlers and middleware. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.go.facts import Function
from recon_tasks.languages.go.frameworks.holders import Holders
from recon_tasks.languages.go.imports import unversioned
from recon_tasks.languages.go.linking.file import File, library_name
from recon_tasks.languages.go.linking.operands import Mode
from recon_tasks.languages.go.terms import (
    Call,
    Closure,
    Composite,
    Library,
    Named,
    Term,
    without_pointer,
    written_name,
)
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import without_settings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Mount, Role, Router
from recon_tasks.model import UNKNOWN

FAMILY = "go"
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "CONNECT", "TRACE")
MAX_WRAPPERS = 10

_ROLES = {
    "net/http": {"ServeMux": Role.APP, "Handler": Role.UNSURE},
    "github.com/gin-gonic/gin": {
        "Engine": Role.APP,
        **dict.fromkeys(("RouterGroup", "IRouter", "IRoutes"), Role.FRAGMENT),
    },
    "github.com/labstack/echo": {"Echo": Role.APP, "Group": Role.FRAGMENT},
    "github.com/go-chi/chi": {"Mux": Role.FRAGMENT, "Router": Role.FRAGMENT},
    "github.com/gorilla/mux": {"Router": Role.FRAGMENT},
}
_REQUEST_TYPES = ("ResponseWriter", "Request", "Context")


def _role_of(type_: Term) -> Role | None:
    type_ = without_pointer(type_)
    if type(type_) is Library:
        return _ROLES.get(unversioned(type_.path), {}).get(type_.name)
    return None


class Routing:
    """The routers of one file."""

    def __init__(self, file: File, found: Findings) -> None:
        self.file, self._found = file, found
        self.holders = Holders(file, found, FAMILY, _role_of)

    def receiver(self, call: Call, owner: str) -> Router:
        """The router whose method is called. `owner` is its type, which a struct may embed."""
        file, term = self.file, self.file.receiver(call)
        if router := self.holders.held(term):
            return router
        type_ = file.operand(term).type
        if type(without_pointer(type_)) is Named:
            router = self.holders.variable(file.checker.members.find(type_, owner, file.home))
        return router or self.holders.make(None, "", _role_of(type_) or Role.FRAGMENT)

    def paths(self, term: Term) -> list[str]:
        """Where a variable has a default, its other values are not routes of their own."""
        texts = [without_settings(it) for it in self.file.texts(term)]
        return [it for it in texts if UNKNOWN not in it] or texts

    def methods(self, terms: Sequence[Term]) -> list[str]:
        origins = [self.file.origin(it) for it in terms]
        items = [item for it in origins for item in (it.values if type(it) is Composite else [it])]
        texts = [text.upper() for it in items for text in self.file.texts(it)]
        return texts if texts and all(map(str.isalpha, texts)) else [ANY]

    def use(self, router: Router, middleware: Sequence[Term]) -> None:
        self.holders.guard(router, self._guards(middleware))

    def group(
        self, call: Call, parent: Router, prefixes: Sequence[str], middleware: Sequence[Term] = ()
    ) -> Router:
        router = self.holders.make(call)
        self._mount(router, parent, prefixes, self._guards(middleware))
        return router

    def mount(self, parent: Router, prefixes: Sequence[str], handler: Term) -> bool:
        """Mount what `handler` may be or wrap, and say whether that surely is a router.

        The router sees the whole path, but for `prefixes` and what `StripPrefix` takes off.
        """
        guards: list[str] = []
        for _ in range(MAX_WRAPPERS):
            call = self.file.origin(handler)
            if type(call) is not Call or _role_of(self.file.operand(call).type) is Role.FRAGMENT:
                break
            if library_name(self.file.operand(call.callee), "net/http") == "StripPrefix":
                stripped = self.paths(next(iter(call.arguments), None))
                prefixes = [f"{prefix}{it}" for prefix in prefixes for it in stripped]
                handler = call.arguments[-1] if call.arguments else None
            elif inner := next((it for it in call.arguments if self._may_route(it)), None):
                guards, handler = [*guards, *self._guards([call])], inner
            else:
                break
        if router := self.holders.held(handler):
            self._mount(router, parent, prefixes, guards)
        return router is not None and router.role is not Role.UNSURE

    def route(
        self,
        framework: str,
        router: Router,
        methods: Sequence[str],
        paths: Sequence[str],
        handler: Term,
        line: int,
        middleware: Sequence[Term] = (),
    ) -> None:
        target, wrappers = self._handler(handler)
        needs = self.holders.needs(router, [*self._guards(middleware), *wrappers])
        for method in methods:
            for path in paths:
                self._found.route(router, path, Action(method, target, framework, needs), line)

    def _mount(
        self, child: Router, parent: Router, prefixes: Sequence[str], guards: list[str]
    ) -> None:
        for prefix in prefixes:
            self._found.mount(child, Mount(parent, prefix, self.holders.needs(parent, guards)))

    def _may_route(self, term: Term) -> bool:
        call = self.file.origin(term)
        is_stripped = type(call) is Call and written_name(call.callee) == "StripPrefix"
        return is_stripped or self.holders.held(term) is not None

    def _guards(self, middleware: Sequence[Term]) -> list[str]:
        """The id of each function, or of the one that makes it. Or else its name."""
        found: list[str] = []
        for term in map(self.file.origin, middleware):
            named = term.callee if type(term) is Call else term
            found += self.file.functions(named)[:1] or filter(None, [written_name(named)])
        return found

    def _handler(self, term: Term) -> tuple[str | None, list[str]]:
        """The function that answers, or that makes what does, and the middleware around it."""
        file, guards = self.file, list[str]()
        for _ in range(MAX_WRAPPERS):
            call = file.origin(term)
            inner = [it for it in call.arguments if self._answers(it)] if type(call) is Call else []
            if type(call) is not Call or len(inner) != 1:
                break
            is_adapter = file.operand(call.callee).mode is not Mode.FUNCTION
            guards, term = guards + ([] if is_adapter else self._guards([call])), inner[0]
        call = file.origin(term)
        found = file.functions(term) or self._serving(term)
        found = found or (file.functions(call.callee) if type(call) is Call else [])
        return next(iter(found), None), guards

    def _serving(self, term: Term) -> list[str]:
        file = self.file
        found = file.checker.members.find(file.operand(term).type, "ServeHTTP", file.home)
        return found.ids if found.mode is Mode.FUNCTION else []

    def _answers(self, term: Term, depth: int = 0) -> bool:
        """Whether an argument is a handler, and not just something that one needs."""
        file, origin = self.file, self.file.origin(term)
        operand = file.operand(origin)
        if type(origin) is Closure:
            return any(written_name(it) in _REQUEST_TYPES for it in origin.type.parameters)
        if operand.variants and type(declared := operand.variants[0].declaration) is Function:
            return any(written_name(it) in _REQUEST_TYPES for it in declared.type.parameters)
        if type(operand.type) is Library and operand.type.name in ("Handler", "HandlerFunc"):
            return True
        if type(origin) is Call and depth < 3 and file.operand(origin.callee).mode is Mode.LIBRARY:
            return any(self._answers(it, depth + 1) for it in origin.arguments)
        return bool(self._serving(term))
