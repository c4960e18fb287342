"""Hono: routes, `route()` and `basePath()`. Internal."""

from typing import NamedTuple

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Mount, Needs, Role, Router
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.facts import VERBS, Invocation
from recon_tasks.languages.typescript.frameworks.handlers import (
    guards_of,
    handler_of,
    is_parameter,
    named,
)
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.literals import argument, texts
from recon_tasks.languages.typescript.linking.text import text_of
from recon_tasks.languages.typescript.linking.values import (
    Defined,
    External,
    Property,
    Result,
    Text,
    Value,
)
from recon_tasks.languages.typescript.terms import Declared, Member, Term

CUES = Cues(
    calls=frozenset((*VERBS, "on", "use", "route")), variables=frozenset((r"new \w*Hono\b",))
)

_NAME = "hono"
_CLASSES = (("hono", ("Hono",)), ("@hono/zod-openapi", ("OpenAPIHono",)))
_CHAINED = (*VERBS, "on", "use", "route", "onError", "notFound", "openapi")


class _App(NamedTuple):
    router: Router
    base: str = ""
    path: str = "/"  # the last in a chain, which a route without one takes


def link(file: File, found: Findings) -> None:
    routing = _Routing(file, found)
    for call in file.body.invocations:
        if isinstance(call.callee, Member) and call.callee.name in _CHAINED:
            if app := routing.receiver(call.callee.owner):
                routing.add(app, call.callee.name, call)
        else:
            routing.hand_over(call)


class _Routing:
    def __init__(self, file: File, found: Findings) -> None:
        self._file, self._found = file, found
        self._middleware: dict[str, list[tuple[str, list[str]]]] = {}  # by router: path and guards

    def receiver(self, term: Term) -> _App | None:
        value = self._file.names.held(term)
        is_typed = isinstance(value, External) and (value.package, value.names) in _CLASSES
        if is_typed and isinstance(term, Declared) and is_parameter(self._file, term):
            return _App(named(_NAME, Role.ROUTER, self._file.path, term.key))
        return self._app(value)

    def _app(self, value: Value) -> _App | None:
        match value:
            case Result(External(package, names=names), _, at, label, True) if label:
                is_app = (package, names) in _CLASSES
                return _App(named(_NAME, Role.APP, at.path, label)) if is_app else None
            case Result(Property(owner, name), arguments, at) if name in (*_CHAINED, "basePath"):
                if app := self._app(owner):
                    first = argument(self._file.evaluator, arguments, int(name == "on"), at)
                    if name == "basePath":
                        return _App(app.router, _joined(app.base, text_of(first)))
                    has_path = isinstance(first, Text) and name != "route"
                    return app._replace(path=text_of(first)) if has_path else app
        return None

    def add(self, app: _App, verb: str, call: Invocation) -> None:
        file, arguments = self._file, call.arguments
        methods = [ANY if verb == "all" else verb.upper()]
        if verb == "on":
            methods, arguments = texts(file.names.held(arguments[0])), arguments[1:]
        first = file.names.held(arguments[0]) if arguments else None
        if isinstance(first, Text) or verb in ("on", "route") or (first is None and arguments[1:]):
            paths, arguments = texts(first), arguments[1:]
        else:
            paths = ["*" if verb == "use" else app.path]
        for path in (_joined(app.base, it) for it in paths) if arguments else ():
            if verb == "use":
                guards = guards_of(file, arguments)
                self._middleware.setdefault(app.router.key, []).append((path, guards))
            elif verb == "route":
                if child := self._app(file.names.held(arguments[0])):
                    needs = Needs(tuple(self._guards(app, f"{path}/*")))
                    self._found.mount(child.router, Mount(app.router, path, needs), call.line)
            elif verb in (*VERBS, "on"):
                needs = Needs((*self._guards(app, path), *guards_of(file, arguments[:-1])))
                for method in (ANY if it == UNKNOWN else it.upper() for it in methods):
                    action = Action(method, handler_of(file, arguments[-1]), _NAME, needs)
                    self._found.route(app.router, path, action, call.line)

    def _guards(self, app: _App, path: str) -> list[str]:
        return [
            guard
            for covered, guards in self._middleware.get(app.router.key, ())
            if covered == path or (covered.endswith("*") and f"{path}/".startswith(covered[:-1]))
            for guard in guards
        ]

    def hand_over(self, call: Invocation) -> None:
        """`addRoutes(app)` makes the function's parameter another name for the application."""
        for position, term in enumerate(call.arguments):
            if isinstance(term, Declared) and (app := self.receiver(term)):
                function = self._file.names.held(call.callee)
                if isinstance(function, Defined):
                    formals = self._file.evaluator.declared.parameters(function)
                    for formal in formals[position : position + 1]:
                        alias = named(_NAME, Role.ROUTER, function.at.path, formal.key)
                        self._found.mount(alias, Mount(app.router, app.base), call.line)


def _joined(base: str, path: str) -> str:
    return f"{base.rstrip('/')}/{path.lstrip('/')}".rstrip("/")
