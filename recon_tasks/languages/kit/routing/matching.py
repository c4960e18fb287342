"""Match the HTTP requests in client code to endpoints, whatever their languages. Internal.

A request gets an edge only if exactly one endpoint fits it. A computed part of its path fits only
a parameter. A slash at the end does not count, since servers redirect over it. An endpoint that
only a test sets up, whose router is mounted nowhere, or that takes every path, is never a match.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.model import UNKNOWN, Links, Node, Request

# `{id}`, `<int:id>`, `(?P<id>…)`, `:id(…)?` and `*`. A slash inside one does not end the segment.
_GROUP = r"\((?:[^()]|\([^()]*\))*\)"
_PARAMETER = re.compile(
    rf"\(\?P<\w+>(?:[^()]|{_GROUP})*\)|(?<![\w}}>]):\w+(?:{_GROUP})?\??|\{{[^{{}}]*\}}|<[^<>]*>|\*\w*"
)
_TAKES_SLASHES = re.compile(r"\{\w+:path\}|<path:\w+>|\*\w*|.*(?:\(|>)\.[*+]\??\)")
_TAKES_DIGITS = re.compile(r"\{\w+:int\}|<int:\w+>|.*(?:\(|>)(?:\\d|\[0-9\])\+\)")
_COMPUTED = "\0"


class _Served(NamedTuple):
    method: str
    path: str
    id: str


class Matcher:
    """All endpoints whose whole path is known."""

    def __init__(self, endpoints: Iterable[Node]) -> None:
        # By the whole segments before the first parameter, so that a request tries only a few.
        self._by_start: dict[str, list[_Served]] = {}
        # By each segment but the first, as the rest of the path from there.
        self._tails: dict[str, list[_Served]] = {}
        for node in endpoints:
            details = node.details or {}
            path = details.get("path", UNKNOWN).rstrip("/")
            if UNKNOWN in path or "test" in node.tags or "unmounted" in node.tags:
                continue
            if _TAKES_SLASHES.fullmatch(path[1:]):  # serves a front end's pages, or "not found"
                continue
            route = _Served(details.get("method", "ANY"), path, node.id)
            start, *rest = _PARAMETER.split(path, maxsplit=1)
            self._by_start.setdefault(start.rpartition("/")[0] if rest else start, []).append(route)
            for segment in re.finditer(r"(?<=.)/[^/]+", path):
                tail = route._replace(path=path[segment.start() :])
                self._tails.setdefault(segment[0], []).append(tail)

    def link(self, file: str, requests: Iterable[Request]) -> Links:
        part = Builder(file)
        for source, method, path, line in requests:
            if target := self._only_match(method, path):
                part.edge(source, "requests", target, line)
            else:
                part.unresolved(source, "requests", f"{method} {path}", line)
        return part.links()

    def _only_match(self, method: str, path: str) -> str | None:
        asked = re.split("[?#]", path.replace(UNKNOWN, _COMPUTED))[0].rstrip("/")
        if asked.startswith(_COMPUTED):
            # The unknown base may hold a prefix, so a longer path that ends alike is a rival.
            asked = asked[1:]
            first = "/" + asked[1:].partition("/")[0]
            if not self._starts_with(asked):
                return None
            if any(_fitting(self._tails.get(first, ()), method, asked)):
                return None
        starts = [asked[: slash.start()] for slash in re.finditer("/", asked)]
        routes = (route for start in (*starts, asked) for route in self._by_start.get(start, ()))
        found = set(_fitting(routes, method, asked))
        return found.pop() if len(found) == 1 else None

    def _starts_with(self, asked: str) -> bool:
        """Whether a route spells out the start of `asked`, and does not just take any."""
        ends = (*(slash.start() for slash in re.finditer("(?<=.)/", asked)), len(asked))
        return any(asked[:end] in self._by_start for end in ends if end)


def _fitting(routes: Iterable[_Served], method: str, asked: str) -> Iterator[str]:
    for route in routes:
        if route.method in (method, "ANY") and _expression(route.path).fullmatch(asked):
            yield route.id


@cache
def _expression(route: str) -> re.Pattern[str]:
    expression, position = "", 0
    for found in _PARAMETER.finditer(route):
        before, parameter = route[position : found.start()], found[0]
        if _TAKES_SLASHES.fullmatch(parameter):
            value = ".+"
        elif _TAKES_DIGITS.fullmatch(parameter):
            value = f"[0-9{_COMPUTED}]+"
        else:  # what is computed after written text, as in `/api${rest}`, may start with a slash
            value = f"(?:[^/{_COMPUTED}]+|{_COMPUTED}[^/]*)"
        if parameter.startswith("{/"):  # Express 5 writes an optional part as `{/:id}`
            value = f"(?:{_expression(parameter[1:-1]).pattern})?"
        elif parameter.endswith("?") and before.endswith("/"):
            before, value = before[:-1], f"(?:/{value})?"
        expression += re.escape(before) + value
        position = found.end()
    return re.compile(expression + re.escape(route[position:]))
