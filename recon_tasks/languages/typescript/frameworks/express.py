"""Express: an endpoint for each route, under each path that its router is mounted at. Internal.

`Routing` finds a file's routes and notes its mounts. `compose` joins them, once every file's
mounts are known. A router is named by the call that made it, or by the parameter that receives it.
"""

import re
from typing import Any, NamedTuple

from recon_tasks.languages import UNKNOWN, Details, Edge, Links, Lookups, Node, node_id
from recon_tasks.languages.typescript.facts import PARAMETERS, VERBS, Body, Invocation, Op
from recon_tasks.languages.typescript.frameworks.text import text_of
from recon_tasks.languages.typescript.linking.calls import callable_in
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.members import member
from recon_tasks.languages.typescript.linking.paths import is_test_file
from recon_tasks.languages.typescript.linking.targets import target_of
from recon_tasks.languages.typescript.linking.values import (
    Context,
    Defined,
    Either,
    External,
    Part,
    Result,
    Row,
    Text,
    Value,
)
from recon_tasks.model import Parameter, path_of

MAX_PLACES = 64
"""Under how many paths one router is listed."""

_TOPIC = "express "
_APP, _ROUTER, _PARAMETER = "app", "router", "parameter"
_MAKERS = {
    ("express", ()): _APP,
    ("express", ("Router",)): _ROUTER,
    ("express-promise-router", ()): _ROUTER,
}
_TYPES = {("Express",): _APP, ("Application",): _APP, ("Router",): _ROUTER, ("IRouter",): _ROUTER}
_PATH_PARAMETER = re.compile(r"(?<!\?):(\w+)")


class _Router(NamedTuple):
    kind: str  # _PARAMETER while nothing shows that it is a router at all
    name: str


class _Place(NamedTuple):
    """A path that a router serves under, with the middleware on the way there."""

    prefix: str
    guards: tuple[str, ...]
    is_mounted: bool  # on an app, in the end


class _Route(NamedTuple):
    router_kind: str
    router: str
    method: str
    path: str
    handler: str | None
    guards: list[str]
    line: int


class Routing:
    """The routes and mounts of one file."""

    def __init__(self, evaluator: Evaluator, path: str, body: Body) -> None:
        self.routes: list[_Route] = []
        self.notes: list[tuple[str, Any]] = []
        self.handlers: set[str] = set()  # the keys of the callbacks that handle a route
        self._evaluator, self._at = evaluator, Context(path)
        self._callbacks = {it.key: it.name for it in body.symbols if it.provisional}
        self._middleware: dict[str, list[str]] = {}  # what each router has `use`d so far
        for call in body.invocations:
            verb = call.callee[2] if call.callee[0] == Op.MEMBER else ""
            if verb in VERBS:
                self._route(call, verb)
            elif verb == "use":
                self._use(call)
            else:
                self._hand_over(call)

    def _route(self, call: Invocation, verb: str) -> None:
        receiver, handlers = call.callee[1], call.arguments
        chain = _unchained(self._evaluator.value(receiver, self._at), VERBS)
        if (
            isinstance(chain, Result)
            and isinstance(chain.callee, Part)
            and chain.callee.name == "route"
        ):
            router = _router(chain.callee.owner)
            written = self._evaluator.value(next(iter(chain.arguments), None), chain.at)
        else:
            router, handlers = self._receiver(receiver), handlers[1:]
            written = self._evaluator.value(call.arguments[0], self._at) if router else None
        if router is None or not handlers:  # `app.get("env")` reads a setting
            return
        paths = _paths(written) or [UNKNOWN]
        if router.kind == _PARAMETER and not paths[0].startswith(("/", "*")):
            return
        *before, last = _flat(handlers) or [None]
        guards = [*self._middleware.get(router.name, ()), *self._guards(before)]
        method, handler = "ANY" if verb == "all" else verb.upper(), self._handler(last)
        self.routes += [_Route(*router, method, path, handler, guards, call.line) for path in paths]

    def _use(self, call: Invocation) -> None:
        parent = self._receiver(call.callee[1])
        if parent is None or self._use_table(parent, call.arguments):
            return
        first = self._evaluator.value(call.arguments[0], self._at)
        prefixes, arguments = _paths(first), call.arguments
        if prefixes:
            arguments = arguments[1:]
        elif len(arguments) > 1 and not _router(first) and not self._is_middleware(arguments[0]):
            prefixes, arguments = [UNKNOWN], arguments[1:]
        guards = [*self._middleware.get(parent.name, ())]
        for argument in _flat(arguments):
            if child := _router(
                callable_in(self._evaluator, self._evaluator.name(argument, self._at))
            ):
                self.notes += [
                    (_TOPIC + child.name, (*parent, prefix, [*guards]))
                    for prefix in prefixes or [""]
                ]
            else:
                guards += self._guards([argument])
        if (
            not prefixes and parent.kind != _APP
        ):  # what a whole app uses guards nothing in particular
            self._middleware[parent.name] = guards

    def _use_table(self, parent: _Router, arguments: Any) -> bool:
        """Note the mounts of `table.forEach((row) => app.use(row.path, row.router))`."""
        path, child = arguments[0], arguments[-1]
        if not (path and child and path[0] == Op.MEMBER and path[:2] == child[:2]):
            return False
        evaluator, rows = self._evaluator, self._evaluator.value(path[1], self._at)
        guards = [*self._middleware.get(parent.name, ()), *self._guards(arguments[1:-1])]
        for row in rows.options if isinstance(rows, Either) else ():
            if router := _router(callable_in(evaluator, member(evaluator, row, child[2]))):
                prefixes = _paths(evaluator.content(member(evaluator, row, path[2]))) or [UNKNOWN]
                self.notes += [(_TOPIC + router.name, (*parent, it, guards)) for it in prefixes]
        return isinstance(rows, Either)

    def _hand_over(self, call: Invocation) -> None:
        """`addRoutes(app)` makes the function's parameter another name for the router."""
        for position, argument in enumerate(call.arguments):
            if (
                argument
                and argument[0] in (Op.DEFINED, Op.MEMBER)
                and (router := self._receiver(argument))
            ):
                function = callable_in(self._evaluator, self._evaluator.name(call.callee, self._at))
                if isinstance(function, Defined):
                    path = function.at.path
                    declared = self._evaluator.declared(path, PARAMETERS + function.key) or ()
                    for key, _ in declared[position : position + 1]:
                        self.notes.append((_TOPIC + node_id(path, key), (*router, "", [])))

    def _receiver(self, term: Any) -> _Router | None:
        value = callable_in(self._evaluator, self._evaluator.name(term, self._at))
        if router := _router(value):
            return router
        while term[0] == Op.CALL and term[1][0] == Op.MEMBER and term[1][2] in (*VERBS, "use"):
            term = term[1][1]
        if term[0] != Op.DEFINED:
            return None
        name = node_id(self._at.path, term[1])
        if isinstance(value, External) and value.package == "express" and value.names in _TYPES:
            return _Router(_TYPES[value.names], name)
        function = term[1].rpartition("~")[0]
        declared = (
            self._evaluator.declared(self._at.path, PARAMETERS + function) if function else None
        )
        is_parameter = value is None and any(key == term[1] for key, _ in declared or ())
        return _Router(_PARAMETER, name) if is_parameter else None

    def _is_middleware(self, term: Any) -> bool:
        if term is None or term[0] in (Op.CALL, Op.FUNCTION, Op.TUPLE):
            return term is not None
        value = callable_in(self._evaluator, self._evaluator.name(term, self._at))
        return isinstance(value, Defined | Result)

    def _handler(self, term: Any) -> str | None:
        if term is not None and term[0] == Op.CALL:  # a wrapper, or else a factory
            wrapped = self._handler(term[3][0]) if len(term[3]) == 1 else None
            inner = self._evaluator.value(term[3][0], self._at) if wrapped else None
            is_function = isinstance(inner, Defined) and self._evaluator.typing(inner).signatures
            return wrapped if is_function else self._handler(term[1])
        if term is not None and term[0] == Op.DEFINED and term[1] in self._callbacks:
            self.handlers.add(term[1])
            return node_id(self._at.path, self._callbacks[term[1]])
        node = target_of(self._evaluator, self._evaluator.name(term, self._at)).node
        return node if isinstance(node, str) else None

    def _guards(self, terms: list[Any]) -> list[str]:
        names = (term[1] if term[0] == Op.CALL else term for term in terms if term)
        nodes = (
            target_of(self._evaluator, self._evaluator.name(it, self._at)).node for it in names
        )
        return [node if isinstance(node, str) else node.qualname for node in nodes if node]


def _unchained(value: Value, methods: tuple[str, ...]) -> Value:
    """The `x` of `x.use(a).get(b)`: these methods return their receiver."""
    while (
        isinstance(value, Result)
        and isinstance(value.callee, Part)
        and value.callee.name in methods
    ):
        value = value.callee.owner
    return value


def _router(value: Value) -> _Router | None:
    value = _unchained(value, (*VERBS, "use", "param", "set", "disable", "enable"))
    if isinstance(value, Result) and isinstance(value.callee, External):
        kind = _MAKERS.get((value.callee.specifier, value.callee.names))
        if kind and value.site:
            return _Router(kind, node_id(value.at.path, f"{kind} {value.site}"))
    return None


def _paths(value: Value) -> list[str]:
    options = value.items if isinstance(value, Row) else (value,)
    return [text_of(option) for option in options if isinstance(option, Text)]


def _flat(terms: Any) -> list[Any]:
    """Arguments, with arrays of them taken apart."""
    return [
        it for term in terms for it in (_flat(term[1]) if term and term[0] == Op.TUPLE else [term])
    ]


def compose(path: str, pending: Any, lookups: Lookups) -> Links:
    nodes, edges = [], []
    for route in map(_Route._make, pending):
        for place in _places(lookups, _Router(route.router_kind, route.router)):
            nodes.append(_endpoint(path, route, place))
            if route.handler:
                edges.append(Edge(nodes[-1].id, route.handler, "handled_by", (route.line,)))
    return Links(nodes, edges)


def _endpoint(path: str, route: _Route, place: _Place) -> Node:
    whole = _joined(place.prefix, route.path)
    details = Details(
        method=route.method,
        path=whole,
        framework="express",
        handler=route.handler,
        parameters=[
            Parameter(name=parameter, location="path", type="string")
            for parameter in _PATH_PARAMETER.findall(whole)
        ],
        request_models=[],
        response_models=[],
        guards=list(dict.fromkeys([*place.guards, *route.guards])),
    )
    name, where = f"{route.method} {whole}", (path, route.line, route.line, path)
    tags = ("test",) * is_test_file(path) + ("unmounted",) * (not place.is_mounted)
    return Node(node_id(path, name), "endpoint", name, name, *where, tags=tags, details=details)


def _places(lookups: Lookups, router: _Router) -> list[_Place]:
    return lookups.cached(("express places", router), _find_places, lookups, router) or []


def _find_places(lookups: Lookups, router: _Router) -> list[_Place]:
    found: dict[str, _Place] = {}
    is_test = is_test_file(path_of(router.name))
    for path, (kind, name, prefix, guards) in lookups.notes(_TOPIC + router.name):
        if is_test or not is_test_file(path):  # where a test mounts it is not where it serves
            for above in _places(lookups, _Router(kind, name)):
                place = _Place(
                    _joined(above.prefix, prefix), (*above.guards, *guards), above.is_mounted
                )
                if len(found) < MAX_PLACES:
                    found.setdefault(place.prefix, place)
    if not found and router.kind != _PARAMETER:
        return [_Place("", (), router.kind == _APP)]
    return [place for place in found.values() if place.is_mounted] or list(found.values())


def _joined(prefix: str, path: str) -> str:
    """Express ignores a slash at the end."""
    return "/" + "/".join(part for part in (prefix.strip("/"), path.strip("/")) if part)
