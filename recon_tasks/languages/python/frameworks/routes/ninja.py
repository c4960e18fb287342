"""Django Ninja: operations, `add_router` and an API's `urls`. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import Action
from recon_tasks.languages.kit.routing.mounts import Mount, Needs, Role, Router
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.annotations import Annotation
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.routes.dependencies import needs_of
from recon_tasks.languages.python.frameworks.routes.routers import Family, Routers
from recon_tasks.languages.python.frameworks.routes.views import (
    VERBS,
    guards_among,
    handler_id,
    methods,
    models_in,
    view_at,
)

_APIS = ("ninja.NinjaAPI()", "ninja_extra.NinjaExtraAPI()")
_ROLES = dict.fromkeys((*_APIS, "ninja.Router()", "ninja.RouterPaginated()"), Role.ROUTER)
_FAMILY = Family("django", _ROLES)


def link(file: File, found: Findings) -> None:
    routers = Routers(file, found, _FAMILY)
    for _site, call in file.calls("add_router"):
        if file.is_a(file.value(call.receiver), *_ROLES):
            child = call.argument(1, "router")
            module, _, name = (file.string(child) or "").rpartition(".")
            child = file.snippet(facts.Import(module, name)) if module else child
            mounts = [Mount(None, it) for it in texts(file, call.argument(0, "prefix"))]
            routers.mount(call.receiver, child, mounts)
    for site, call, target in file.applications((*VERBS, "api_operation")):
        if not file.is_a(file.value(call.receiver), *_ROLES):
            continue
        actions = _actions(file, call, *view_at(file, site, target))
        for router in routers.of(call.receiver):
            for path in texts(file, call.argument(0 if call.method in VERBS else 1, "path")):
                for action in actions:
                    found.route(router, path, action, *site.span)
    if found.routes:
        routers.note_aliases()


def mount_api(file: File, found: Findings, value: Value, parent: Router) -> bool:
    """Mount `value.urls`. Gives whether `value` is an API."""
    api = Routers(file, found, _FAMILY).of_value(value) if file.is_a(value, *_APIS) else None
    if api is not None:
        found.mount(api, Mount(parent))
    return api is not None


def _actions(file: File, call: Made, handler: Value, wrappers: list[Snippet]) -> list[Action]:
    verbs = [call.method.upper()]
    if call.method not in VERBS:
        verbs = methods(file, call.argument(0, "methods"), ["GET"])
    # An operation's `auth` replaces its router's, so it can't be left to the mounts to add up.
    owner = file.made(call.receiver)
    auth = call.keyword("auth") or (owner.keyword("auth") if owner else None)
    checks = (
        file.items(auth) if file.display(auth) else [auth] if auth and file.options(auth) else []
    )
    guards = Needs(guards_among(file, checks + wrappers))
    needs = guards + needs_of(file, handler, supplied=1)
    response = call.keyword("response")
    schemas, by_status = [response], file.value(response)
    if isinstance(by_status, Snippet) and isinstance(by_status.term, facts.Display):
        schemas = [by_status.at(it) for it in by_status.term.items]
    models = dict.fromkeys(id for it in schemas for id in models_in(file, Annotation(file, it)))
    return [Action(verb, handler_id(file, handler), "ninja", needs, (*models,)) for verb in verbs]
