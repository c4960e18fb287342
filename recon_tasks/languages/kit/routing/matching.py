"""Match the HTTP requests in client code to endpoints, whatever their languages. Internal.

A request gets an edge to the endpoint that the server would choose, if that can be shown. A
computed part of its path fits only a parameter. A slash at the end only breaks a tie, since servers
redirect over it. An endpoint that only a test sets up, whose router is mounted nowhere, or that
takes every path, is never a match. Nor is one of another service than the request's host names.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from msgspec.msgpack import Decoder

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.routing.addresses import ANYTHING, Rewrite, hosts_of, requested_path
from recon_tasks.languages.kit.routing.order import Notes, is_added_before
from recon_tasks.languages.kit.services import System
from recon_tasks.languages.kit.text import MAX_TEXTS
from recon_tasks.model import RPC, SERVICES, UNKNOWN, Links, Node, Request

# `{id}`, `<int:id>`, `(?P<id>…)`, `:id(…)?` and `*`. A slash inside one does not end the segment.
_GROUP = r"\((?:[^()]|\([^()]*\))*\)"
_PARAMETER = re.compile(
    rf"\((?:[^()]|{_GROUP})*\)\??|(?<![\w}}>]):\w+(?:{_GROUP})?\??|\{{[^{{}}]*\}}|<[^<>]*>"
    r"|\.[*+]$|\*\*|\*\w*"
)
# What a group may hold for its own pattern to be tried: nothing that could take long.
_PLAIN_GROUP = re.compile(
    r"[^(]*\((?:\?P<\w+>|\?:)?((?:\[[^][]+\]|\\[dw])(?:[+*]|\{[\d,]{1,7}\})|[\w|-]+)\)"
)
_TAKES_SLASHES = re.compile(
    r"\.[*+]|\{\w+(?::path|\.\.\.)\}|<path:\w+>|\*\*|\*\w*|\{\*\w+\}|.*(?:\(|>)\.[*+]\??\)"
)
_TAKES_DIGITS = re.compile(r"\{\w+:int\}|<int:\w+>|.*(?:\(|>)(?:\\d|\[0-9\])\+\)")
_COMPUTED = "\0"


_IN_ORDER = ("express", "fastapi", "starlette", "django", "hono", "nestjs", "gorilla")
"""The frameworks that take the first route that fits. The others take the most literal."""

Reason = Literal[
    "no_route",
    "other_method",
    "other_service",
    "several_routes",
    "unknown_method",
    "unknown_address",
]

_decode_rewrite = Decoder(Rewrite).decode


class _Served(NamedTuple):
    method: str
    path: str  # without a slash at its end
    node: Node


class _Way(NamedTuple):
    method: str
    path: str
    hosts: Sequence[str] = ()


class Matcher:
    """All endpoints whose whole path is known."""

    def __init__(self, endpoints: Iterable[Node]) -> None:
        # By the whole segments before the first parameter, so that a request tries only a few.
        self._by_start: dict[str, list[_Served]] = {}
        # By each segment but the first, as the rest of the path from there.
        self._tails: dict[str, list[_Served]] = {}
        self._rpcs: list[Node] = []
        self._system: tuple[object, System] = (), System(())  # after the notes that it is made of
        for node in endpoints:
            details = node.details or {}
            if details.get("method") == RPC:
                self._rpcs.append(node)
                continue
            path = details.get("path", UNKNOWN).removesuffix("/?").rstrip("/")
            if UNKNOWN in path or "test" in node.tags or "unmounted" in node.tags:
                continue
            if _TAKES_SLASHES.fullmatch(path[1:]):  # serves a front end's pages, or "not found"
                continue
            route = _Served(details.get("method", "ANY"), path, node)
            start, *rest = _PARAMETER.split(path, maxsplit=1)
            self._by_start.setdefault(start.rpartition("/")[0] if rest else start, []).append(route)
            for segment in re.finditer(r"(?<=.)/[^/]+", path):
                tail = route._replace(path=path[segment.start() :])
                self._tails.setdefault(segment[0], []).append(tail)

    def link(self, file: str, requests: Iterable[Request], notes: Notes = lambda _: ()) -> Links:
        part = Builder(file)
        for request in requests:
            for ways in _rewritten(request, notes):
                targets = (self._target(file, way, notes) for way in ways)
                if target := next(filter(None, targets), None):
                    part.edge(request.source, "requests", target, request.line)
                else:
                    part.unresolved(request.source, "requests", " ".join(ways[0][:2]), request.line)
        return part.links()

    def _target(self, file: str, way: _Way, notes: Notes) -> str | None:
        if way.hosts and (noted := notes(SERVICES)):
            if self._system[0] is not noted:
                self._system = noted, System(noted)
            system = self._system[1]
            if (service := system.reached(file, way.hosts)) and service.folder:
                # Code in no service's folder may be a library of any.
                def is_there(route: _Served) -> bool:
                    owner = system.owner(route.node.file or "")
                    return owner is service or owner is None

                routes = self._fitting(way.method, way.path, is_there)
                own = [it for it in routes if system.owner(it.node.file or "") is service]
                return _chosen(own or routes, way.path, notes)
        return _chosen(self._fitting(way.method, way.path), way.path, notes)

    def why_unlinked(self, method: str, path: str) -> tuple[Reason, list[str]]:
        """The reason, and the ids of the endpoints that come close."""
        if method == RPC:
            ends = f".{path[1:]}".lower(), f"/{path[1:]}".lower()
            close = [node.id for node in self._rpcs if node.name.lower().endswith(ends)]
            return "several_routes" if len(close) > 1 else "no_route", close
        if ANYTHING in path:
            return "unknown_address", []
        own, others = self._fitting(method, path), self._fitting(None, path)
        close = sorted({route.node.id for route in own or others})
        if not method.isalpha():
            return "unknown_method", close
        if _chosen(own, path):
            return "other_service", close
        if close:
            return "several_routes" if own else "other_method", close
        is_vague = path.startswith(UNKNOWN) or self._has_literal_for(path)
        return "unknown_address" if is_vague else "no_route", []

    def _has_literal_for(self, path: str) -> bool:
        """Whether a computed part may be one that a route spells out."""
        start, hole, _ = path.partition(UNKNOWN)
        return bool(hole) and any(it.startswith(start) and it != start for it in self._by_start)

    def _fitting(
        self, method: str | None, path: str, among: Callable[[_Served], bool] | None = None
    ) -> list[_Served]:
        if ANYTHING in path:
            return []
        asked = re.split("[?#]", path.replace(UNKNOWN, _COMPUTED))[0].rstrip("/")
        if asked.startswith(_COMPUTED):
            # The unknown base may hold a prefix, so a longer path that ends alike is a rival.
            asked = asked[1:]
            first = "/" + asked[1:].partition("/")[0]
            if not self._starts_with(asked):
                return []
            if any(_fitting(filter(among, self._tails.get(first, ())), method, asked)):
                return []
        starts = [asked[: slash.start()] for slash in re.finditer("/", asked)]
        routes = (route for start in (*starts, asked) for route in self._by_start.get(start, ()))
        return list(_fitting(filter(among, routes), method, asked))

    def _starts_with(self, asked: str) -> bool:
        """Whether a route spells out the start of `asked`, and does not just take any."""
        ends = (*(slash.start() for slash in re.finditer("(?<=.)/", asked)), len(asked))
        return any(asked[:end] in self._by_start for end in ends if end)


def _rewritten(request: Request, notes: Notes) -> Iterator[list[_Way]]:
    """Each request that arrives, as the methods and paths to try in turn.

    A rewrite may hold only in development or only for some requests, so the path from before it
    is tried too. A request without a method goes through an interface, and needs its rewrite.
    """
    if not request.through:
        yield [_Way(request.method, request.path, request.hosts)]
        return
    arriving = [[(request.method, request.path)]]
    for topic in request.through:
        rewrites = dict.fromkeys(_decode_rewrite(value) for _, value in notes(topic))
        arriving = [
            onward
            for ways in arriving
            for onward in [
                [(ways[0][0] or it.method, it.applied(ways[0][1])), *ways]
                for it in rewrites
                if ways[0][1].startswith(it.old)
            ]
            or [ways]
        ][:MAX_TEXTS]
    for ways in arriving:
        paths = [(method, requested_path(address), address) for method, address in ways if method]
        if paths and paths[0][1] is not None:
            hosts = *request.hosts, *hosts_of(paths[0][2])
            yield [_Way(method, path, hosts) for method, path, _ in paths if path is not None]


def _fitting(routes: Iterable[_Served], method: str | None, asked: str) -> Iterator[_Served]:
    for route in routes:
        takes_method = method is None or route.method in (method, "ANY")
        if takes_method and _expression(route.path).fullmatch(asked):
            yield route


def _chosen(routes: Sequence[_Served], path: str, notes: Notes = lambda _: ()) -> str | None:
    """The id of the route that is tried before each of the others."""
    for route in routes:
        if all(it.node.id == route.node.id or _is_before(route, it, path, notes) for it in routes):
            return route.node.id
    return None


def _is_before(one: _Served, other: _Served, path: str, notes: Notes) -> bool:
    first, second = one.node.details or {}, other.node.details or {}
    if one.path == other.path and first.get("path") != second.get("path"):
        return first.get("path", "").endswith("/") == path.endswith("/")
    framework = first.get("framework")
    if (
        framework in _IN_ORDER
        and (is_first := is_added_before(one.node, other.node, notes)) is not None
    ):
        return is_first
    is_one_list = one.node.file == other.node.file and framework == second.get("framework")
    if is_one_list and framework in _IN_ORDER and one.node.line != other.node.line:
        return (one.node.line or 0) < (other.node.line or 0)
    # Where the order is not known, the literal route is first: it could never be reached otherwise.
    return _vagueness(one.path) < _vagueness(other.path)


def _vagueness(route: str) -> list[int]:
    """For each segment: 0 if it is literal, 1 for a parameter, 2 for the rest of the path."""
    marked = _PARAMETER.sub(lambda it: "\2" if _TAKES_SLASHES.fullmatch(it[0]) else "\1", route)
    return [2 if "\2" in segment else int("\1" in segment) for segment in marked.split("/")]


def _own_pattern(parameter: str) -> str:
    """What a group such as `(?P<kind>cat|dog)` takes, if that is plain enough to try."""
    found = _PLAIN_GROUP.fullmatch(parameter)
    try:
        return re.compile(found[1]).pattern if found and "^" not in found[1] else ""
    except re.error:
        return ""


@cache
def _expression(route: str) -> re.Pattern[str]:
    expression, position = "", 0
    for found in _PARAMETER.finditer(route):
        before, parameter = route[position : found.start()], found[0]
        if _TAKES_SLASHES.fullmatch(parameter):
            value = ".+"
        elif _TAKES_DIGITS.fullmatch(parameter):
            value = f"[0-9{_COMPUTED}]+"
        elif own := _own_pattern(parameter.removesuffix("?")):
            value = f"(?:{own}|{_COMPUTED})"
        else:  # what is computed after written text, as in `/api${rest}`, may start with a slash
            value = f"(?:[^/{_COMPUTED}]+|{_COMPUTED}[^/]*)"
        if parameter.startswith("{/"):  # Express 5 writes an optional part as `{/:id}`
            value = f"(?:{_expression(parameter[1:-1]).pattern})?"
        elif parameter.startswith("(?:") and parameter.endswith(")?"):
            value = f"(?:{_expression(parameter[3:-2].removesuffix('/')).pattern})?"
            before, value = (
                (before[:-1], f"(?:/{value})?") if before[-1:] == "/" else (before, value)
            )
        elif parameter.endswith("?") and before.endswith("/"):
            before, value = before[:-1], f"(?:/{value})?"
        expression += re.escape(before) + value
        position = found.end()
    return re.compile(expression + re.escape(route[position:]))
