"""Litestar: route handlers, controllers and routers. Internal.

A handler is declared alone and listed elsewhere, so each counts as a router of its own.
"""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Mount, Needs, Role, Router, unidentified
from recon_tasks.languages.python.frameworks.reading.annotations import Annotation, plain_type
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import spelling, text, texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.routes.routers import Family, Routers
from recon_tasks.languages.python.frameworks.routes.starlette import WEBSOCKET
from recon_tasks.languages.python.frameworks.routes.views import (
    VERBS,
    guard,
    models_in,
    returned_models,
)
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Class, Function
from recon_tasks.model import UNKNOWN

_FAMILY = "litestar"
_ROLES = {"litestar.Litestar()": Role.APP, "litestar.Router()": Role.ROUTER}
_METHODS = {verb: verb.upper() for verb in VERBS} | {
    "route": "",
    **dict.fromkeys(("websocket", "websocket_listener", "websocket_stream"), WEBSOCKET),
}
_LOCATIONS = ("query", "header", "cookie")


def link(file: File, found: Findings) -> None:
    routers = Routers(file, found, Family(_FAMILY, _ROLES, configure=_configure))
    for site in file.sites(*_METHODS):
        call = file.made(file.snippet(site.slot)) if site.is_decorator else None
        package, _, name = file.names.known_as(call.callee if call else None).partition(".")
        if call and package == _FAMILY and name in _METHODS:
            _add_routes(file, found, site, call, _METHODS[name])
    for site in file.sites("Litestar", "Router", "register"):
        call = file.made(file.snippet(site.slot))
        if call and file.is_a(call, *_ROLES):
            position = 0 if file.is_a(call, "litestar.Litestar()") else None
            owner, listed = call.snippet, file.items(call.argument(position, "route_handlers"))
        elif call and call.receiver and file.is_a(file.value(call.receiver), *_ROLES):
            owner, listed = call.receiver, call.arguments[:1]
        else:
            continue
        for parent in routers.of(owner):
            for value in [it for item in listed for it in file.options(item)]:
                child = _declared(file, value) or routers.of_value(value)
                found.mount(child or unidentified(_FAMILY), Mount(parent))
    routers.note_aliases()


def _configure(file: File, made: Made) -> tuple[str, Needs]:
    position = None if file.is_a(made, "litestar.Litestar()") else 0
    return text(file, made.argument(position, "path"), ""), _guards(file, made.keyword("guards"))


def _guards(file: File, listed: Snippet | None) -> Needs:
    return Needs(tuple([guard(file, it) for it in file.items(listed)]))


def _declared(file: File, value: Value) -> Router | None:
    """The router that a handler or a controller stands for."""
    if not isinstance(value, Class | Function):
        return None
    prefix = text(file, file.attribute(value, "path"), "")
    guards, is_test = _guards(file, file.attribute(value, "guards")), file.names.is_test(value.path)
    return Router(value.id, _FAMILY, Role.ROUTER, (prefix,), guards, is_test=is_test)


def _add_routes(file: File, found: Findings, site: Site, call: Made, method: str) -> None:
    handler = file.defined(site.definition)
    owner = file.definitions.get(handler.name.rpartition(".")[0])
    router = _declared(file, file.defined(owner) if owner and owner.kind == "class" else handler)
    assert router is not None
    needs = _guards(file, call.keyword("guards")) + _parameters(file, handler)
    paths = [it for each in _each(file, call.argument(0, "path")) for it in texts(file, each)]
    verbs = [_verb(file, it) for it in _each(file, call.keyword("http_method"))]
    for verb in [method] if method else dict.fromkeys(verbs or [ANY]):
        action = Action(verb, handler.id, _FAMILY, needs, returned_models(file, handler))
        for path in paths or [""]:
            found.route(router, path, action, *site.span)


def _each(file: File, snippet: Snippet | None) -> list[Snippet]:
    """An option that takes one value or a list."""
    return file.items(snippet) if file.display(snippet) else [snippet] if snippet else []


def _verb(file: File, snippet: Snippet) -> str:
    """`"GET"` or `HttpMethod.GET`."""
    written = text(file, snippet)
    verb = (spelling(file, snippet).rpartition(".")[2] if written == UNKNOWN else written).lower()
    return verb.upper() if verb in VERBS else ANY


def _parameters(file: File, handler: Class | Function) -> Needs:
    """The body, and what `Parameter` names. Any other name may be that of a dependency."""
    header, needs = file.names.header(handler), Needs()
    for parameter in header.parameters if header else ():
        annotation = Annotation(file, Snippet(handler.path, parameter.annotation))
        written = plain_type(parameter.written)
        if parameter.name == "data":
            needs += Needs((), (("data", "body", written),), models_in(file, annotation))
        for snippet in (*annotation.metadata, Snippet(handler.path, parameter.default)):
            if (marker := file.made(snippet)) and file.is_a(marker.callee, "litestar.Parameter"):
                named = [(it, at) for at in _LOCATIONS if (it := file.string(marker.keyword(at)))]
                name, location = named[0] if named else (parameter.name, "")
                needs += Needs((), ((name, location, written),))
    return needs
