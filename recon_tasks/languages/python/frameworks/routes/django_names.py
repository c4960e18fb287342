"""Django's routes by name: `reverse`, `redirect` and their like. Internal.

A URL conf notes each route under its name. The file that asks for a name places those routes
itself in `compose`, which gives the same ids as their own file does.
"""

from typing import NamedTuple

from msgspec.msgpack import Decoder, decode, encode

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action, Route, place
from recon_tasks.languages.kit.routing.mounts import Mounts
from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.pytest import is_test_code
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.frameworks.routes.clients import fetched_by, is_client
from recon_tasks.languages.python.frameworks.routes.endpoints import path_parameters, whole_path
from recon_tasks.languages.python.frameworks.routes.views import VERBS
from recon_tasks.model import UNKNOWN, node_id

_FUNCTIONS = ("reverse", "reverse_lazy", "redirect", "resolve_url")
_KNOWN = [f"{package}.{name}" for package in ("django", "rest_framework") for name in _FUNCTIONS]

_decode_route = Decoder(Route).decode


class _Asked(NamedTuple):
    source: str
    line: int
    name: str
    parameters: int | None  # how many it fills, if that can be read
    method: str = ""  # of a test client's request


def name_route(found: Findings, name: str) -> None:
    """Give a name to the route that was added last."""
    if UNKNOWN not in name:
        route = found.routes[-1]
        action = Action(route.action.method, None, route.action.framework)
        found.note((f"django url {name}", encode(Route(route.router, route.path, action, 0, 0))))


def link(file: File, found: Findings) -> bytes | None:
    asked: list[_Asked] = []
    for site in file.sites(*_FUNCTIONS):
        for snippet in file.rounds(file.snippet(site.slot)):
            asked += _asked(file, snippet, found.part.id(site.definition.name), site.line)
    for site in file.method_sites(*VERBS) if asked and file.is_test else ():
        call = file.made(file.snippet(site.slot))
        if call and call.receiver and (address := call.argument(0, "path")):
            source = found.part.id(site.definition.name)
            requested = _asked(file, _without_query(file, address), source, site.line)
            if requested and is_client(file, call.receiver):
                asked += [it._replace(method=call.method.upper()) for it in requested]
    for site, check in file.calls("assertRedirects") if asked and file.is_test else ():
        if address := fetched_by(file, check):
            source = found.part.id(site.definition.name)
            requested = _asked(file, _without_query(file, address), source, site.line)
            asked += [it._replace(method="GET") for it in requested]
    return encode(asked) if asked else None


def _without_query(file: File, address: Snippet) -> Snippet:
    """The start of `url + "?page=2"` or of `f"{url}?page=2"`."""
    match value := file.value(address):
        case Snippet(term=facts.Binary("+", first, second) | facts.Format((first, second, *_))):
            if all(it.startswith("?") for it in texts(file, value.at(second))):
                return value.at(first)
    return address


def _asked(file: File, snippet: Snippet, source: str, line: int) -> list[_Asked]:
    call = file.made(snippet)
    if call is None or not file.is_a(call.callee, *_KNOWN):
        return []
    names = texts(file, call.argument(0, "viewname", "to"))
    count = _count(file, call)
    # `redirect` also takes an address.
    return [_Asked(source, line, it, count) for it in names if UNKNOWN not in it and "/" not in it]


def _count(file: File, call: Made) -> int | None:
    terms = call.call.arguments[1:]
    if file.names.known_as(call.callee).endswith((".reverse", ".reverse_lazy")):
        given = call.keyword("args", "kwargs")
        display = file.display(given)
        if terms or (given and display is None):
            return None
        terms = display.items if display else ()
    else:
        terms += tuple(it for name, it in call.call.keywords if name not in ("permanent", "to"))
    is_spread = any(type(file.opened(call.snippet.at(it)).term) is facts.Derived for it in terms)
    return None if is_spread or call.keyword("**") else len(terms)


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    mounts, is_test = Mounts(lookups), is_test_code(part.path)
    known: dict[str, list[tuple[str, str, str]]] = {}
    for source, line, name, count, method in decode(pending, type=list[_Asked]):
        if name not in known:
            known[name] = _named(name, lookups, mounts, is_test=is_test)
        found = known[name]
        if len({path for _, _, path in found}) > 1:  # Django chooses by the arguments
            found = [it for it in found if len(path_parameters(it[2])) == count]
        if len({path for _, _, path in found}) != 1:
            continue
        for file, verb, path in found:
            if not method or verb in (method, ANY):
                kind = "requests" if method else "uses"
                part.edge(source, kind, node_id(file, f"{verb} {path}"), line)


def _named(
    name: str, lookups: Lookups, mounts: Mounts, *, is_test: bool
) -> list[tuple[str, str, str]]:
    """The file, method and path of each endpoint that has this name, namespaces included."""
    *namespaces, last = name.split(":")
    found = [
        (placed.place.is_mounted, file, placed.route.action.method, whole_path(placed))
        for file, noted in lookups.notes(f"django url {last}")
        if is_test or not is_test_code(file)
        for placed in place([_decode_route(noted)], mounts)
        if placed.route.path.strip("/") != UNKNOWN
        if len(namespaces) == len(placed.place.namespaces)
        if all(map(tuple.__contains__, placed.place.namespaces, namespaces))
    ]
    return [it[1:] for it in [it for it in found if it[0]] or found]
