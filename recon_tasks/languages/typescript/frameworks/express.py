"""Express: an endpoint for each route, under each path that its router is mounted at. Internal.

`link` finds a file's routes and notes its mounts. `compose` joins them, once every file's
mounts are known. A router is named by the call that made it, or by the parameter that receives it.
"""

import re

from recon_tasks.languages import UNKNOWN, Lookups
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, routes_in
from recon_tasks.languages.kit.routing.endpoints import ANY, Action, place
from recon_tasks.languages.kit.routing.mounts import Mount, Mounts, Needs, Role, Router
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.facts import VERBS, Invocation
from recon_tasks.languages.typescript.frameworks.handlers import (
    flat,
    guards_of,
    handler_of,
    is_parameter,
    named,
    unchained,
)
from recon_tasks.languages.typescript.linking.calls import callable_in
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.members import member
from recon_tasks.languages.typescript.linking.paths import is_test_file
from recon_tasks.languages.typescript.linking.text import text_of
from recon_tasks.languages.typescript.linking.values import (
    Defined,
    Either,
    External,
    Property,
    Result,
    Row,
    Text,
    Value,
)
from recon_tasks.languages.typescript.terms import Call, Declared, Form, Items, Lambda, Member, Term
from recon_tasks.model import Parameter

CUES = Cues(
    calls=frozenset((*VERBS, "use")),
    arguments=frozenset(("(?:app|server|api)$",)),
    variables=frozenset((r"[\w.]*(?:Router|express)\(",)),
    handlers=frozenset(VERBS),
    paths=frozenset(("route",)),
)

_NAME = "express"
_MAKERS = {
    ("express", ()): Role.APP,
    ("express", ("Router",)): Role.ROUTER,
    ("express-promise-router", ()): Role.ROUTER,
}
_TYPES = {
    ("Express",): Role.APP,
    ("Application",): Role.APP,
    ("Router",): Role.ROUTER,
    ("IRouter",): Role.ROUTER,
}
_PATH_PARAMETER = re.compile(r"(?<!\?):(\w+)")


def link(file: File, found: Findings) -> None:
    _Routing(file, found).find()


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    for placed in place(routes_in(pending), Mounts(lookups)):
        # Express ignores a slash at the end.
        path = "/" + "/".join(filter(None, (piece.strip("/") for piece in placed.pieces)))
        path += "/" * (placed.route.path.endswith("/") and bool(placed.route.path.strip("/")))
        parameters = [
            Parameter(name=name, location="path", type="string")
            for name in _PATH_PARAMETER.findall(path)
        ]
        id = part.add(placed.endpoint(part.path, path, parameters, is_test=is_test_file(part.path)))
        if handler := placed.route.action.handler:
            part.edge(id, "handled_by", handler, placed.route.line)


class _Routing:
    """The routes and mounts of one file."""

    def __init__(self, file: File, found: Findings) -> None:
        self._file, self._found = file, found
        self._evaluator, self._at = file.evaluator, file.at
        self._middleware: dict[str, list[str]] = {}  # what each router has `use`d so far

    def find(self) -> None:
        for call in self._file.body.invocations:
            match call.callee:
                case Member(receiver, verb) if verb in VERBS:
                    self._route(call, receiver, verb)
                case Member(receiver, "use"):
                    self._use(call, receiver)
                case _:
                    self._hand_over(call)

    def _route(self, call: Invocation, receiver: Form, verb: str) -> None:
        handlers = call.arguments
        match unchained(self._evaluator.value(receiver, self._at), VERBS):
            case Result(Property(owner, "route"), arguments, at):
                router = _router(owner)
                written = self._evaluator.value(next(iter(arguments), None), at)
            case _:
                router, handlers = self._receiver(receiver), handlers[1:]
                written = self._evaluator.value(call.arguments[0], self._at) if router else None
        if router is None or not handlers:  # `app.get("env")` reads a setting
            return
        paths = _paths(written) or [UNKNOWN]
        if router.role == Role.PARAMETER and not paths[0].startswith(("/", "*")):
            return
        *before, last = flat(handlers) or [None]
        guards = [*self._middleware.get(router.key, ()), *guards_of(self._file, before)]
        method = ANY if verb == "all" else verb.upper()
        action = Action(method, handler_of(self._file, last), _NAME, Needs(tuple(guards)))
        for path in paths:
            self._found.route(router, path, action, call.line)

    def _mount(
        self, child: Router, parent: Router, prefixes: list[str], guards: list[str], line: int = 0
    ) -> None:
        for prefix in prefixes:
            self._found.mount(child, Mount(parent, prefix, Needs(tuple(guards))), line)

    def _use(self, call: Invocation, receiver: Form) -> None:
        parent = self._receiver(receiver)
        if parent is None or self._use_table(parent, call.arguments):
            return
        first = self._evaluator.value(call.arguments[0], self._at)
        prefixes, arguments = _paths(first), call.arguments
        if prefixes:
            arguments = arguments[1:]
        elif len(arguments) > 1 and not _router(first) and not self._is_middleware(arguments[0]):
            prefixes, arguments = [UNKNOWN], arguments[1:]
        guards = [*self._middleware.get(parent.key, ())]
        for argument in flat(arguments):
            if child := _router(self._file.names.held(argument)):
                self._mount(child, parent, prefixes or [""], guards, call.line)
            else:
                guards += guards_of(self._file, [argument])
        # What a whole app uses guards nothing in particular.
        if not prefixes and parent.role != Role.APP:
            self._middleware[parent.key] = guards

    def _use_table(self, parent: Router, arguments: tuple[Term, ...]) -> bool:
        """Note the mounts of `table.forEach((row) => app.use(row.path, row.router))`."""
        path, child = arguments[0], arguments[-1]
        if not (
            isinstance(path, Member) and isinstance(child, Member) and path.owner == child.owner
        ):
            return False
        evaluator, rows = self._evaluator, self._evaluator.value(path.owner, self._at)
        guards = [*self._middleware.get(parent.key, ()), *guards_of(self._file, arguments[1:-1])]
        for row in rows.options if isinstance(rows, Either) else ():
            if router := _router(callable_in(evaluator, member(evaluator, row, child.name))):
                prefixes = _paths(evaluator.content(member(evaluator, row, path.name))) or [UNKNOWN]
                self._mount(router, parent, prefixes, guards)
        return isinstance(rows, Either)

    def _hand_over(self, call: Invocation) -> None:
        """`addRoutes(app)` makes the function's parameter another name for the router."""
        for position, argument in enumerate(call.arguments):
            if isinstance(argument, Declared | Member) and (router := self._receiver(argument)):
                function = self._file.names.held(call.callee)
                if isinstance(function, Defined):
                    formals = self._evaluator.declared.parameters(function)
                    for formal in formals[position : position + 1]:
                        alias = named(_NAME, Role.PARAMETER, function.at.path, formal.key)
                        self._mount(alias, router, [""], [], call.line)

    def _receiver(self, term: Form) -> Router | None:
        value = self._file.names.held(term)
        if router := _router(value):
            return router
        while isinstance(term, Call) and isinstance(term.callee, Member):
            if term.callee.name not in (*VERBS, "use"):
                return None
            term = term.callee.owner
        if not isinstance(term, Declared):
            return None
        if isinstance(value, External) and value.package == "express" and value.names in _TYPES:
            return named(_NAME, _TYPES[value.names], self._at.path, term.key)
        is_unknown = value is None and is_parameter(self._file, term)
        return named(_NAME, Role.PARAMETER, self._at.path, term.key) if is_unknown else None

    def _is_middleware(self, term: Term) -> bool:
        if term is None or isinstance(term, Call | Lambda | Items):
            return term is not None
        return isinstance(self._file.names.held(term), Defined | Result)


def _router(value: Value) -> Router | None:
    value = unchained(value, (*VERBS, "use", "param", "set", "disable", "enable"))
    if isinstance(value, Result) and isinstance(value.callee, External):
        role = _MAKERS.get((value.callee.specifier, value.callee.names))
        if role is not None and value.label:
            return named(_NAME, role, value.at.path, f"{role.name} {value.label}")
    return None


def _paths(value: Value) -> list[str]:
    options = value.items if isinstance(value, Row) else (value,)
    return [text_of(option) for option in options if isinstance(option, Text)]
