"""Flask: routes, blueprints and class-based views. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import Needs, Role, Router
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.routes import flask_resources
from recon_tasks.languages.python.frameworks.routes.routers import Family, Routers
from recon_tasks.languages.python.frameworks.routes.views import (
    VERBS,
    decorators_of,
    guards_among,
    handler_id,
    methods,
    own_method,
    returned_models,
    view_at,
)
from recon_tasks.model import UNKNOWN

_DECORATORS = ("route", "get", "post", "put", "patch", "delete")
_ROLES = {
    "flask.Flask()": Role.APP,
    "flask.Blueprint()": Role.ROUTER,
    # Libraries that subclass those two, or copy their interface.
    "apiflask.APIFlask()": Role.APP,
    "apiflask.APIBlueprint()": Role.ROUTER,
    "flask_smorest.Blueprint()": Role.ROUTER,
    "quart.Quart()": Role.APP,
    "quart.Blueprint()": Role.ROUTER,
    **flask_resources.ROLES,
}
_FAMILY = Family("flask", _ROLES, "url_prefix", flask_resources.configure)


def link(file: File, found: Findings) -> None:
    routers = Routers(file, found, _FAMILY)
    for _, call in file.calls("register_blueprint"):
        prefix = file.option(call, "url_prefix")
        routers.mount_at(call.receiver, call.argument(0, "blueprint"), prefix)
    for site, call, target in file.applications(_DECORATORS, ("add_url_rule", "add_resource")):
        if not (parents := routers.of(call.receiver)):
            continue
        given, rules = _view_and_rules(call)
        view, wrappers = view_at(file, site, target or given)
        is_verb = call.method in VERBS
        verbs = [call.method.upper()] if is_verb else methods(file, call.keyword("methods"), ())
        actions = _actions(file, view, verbs, wrappers)
        for router in parents:
            for rule in [it for snippet in rules for it in texts(file, snippet)]:
                parent, path = _placed(file, call, router, rule)
                for action in actions:
                    found.route(parent, path, action, *site.span)
    flask_resources.note_mounts(file, routers)
    routers.note_aliases()


def _view_and_rules(call: Made) -> tuple[Snippet | None, Sequence[Snippet | None]]:
    """A resource may be given several rules at once."""
    if call.method == "add_resource":
        return call.argument(0, "resource"), call.arguments[1:]
    if call.method == "route" and call.call.arguments:
        return None, call.arguments
    return call.argument(2, "view_func"), [call.argument(0, "rule")]


def _placed(file: File, call: Made, router: Router, rule: str) -> tuple[Router, str]:
    """A rule like `!/login` is a subclass's own notation, so what comes before it is unknown."""
    sign, slash, rest = rule.partition("/")
    if sign and not any(it.isalnum() or it == "?" for it in sign):
        cls = file.class_of(file.value(call.receiver))
        if own_method(file, cls, "add_url_rule"):
            return Router(
                f"{router.key} rewritten", router.family, Role.APP
            ), UNKNOWN + slash + rest
    return router, rule


def _actions(file: File, view: Value, verbs: list[str], wrappers: list[Snippet]) -> list[Action]:
    if isinstance(view, Made) and view.method == "as_view":
        view = file.value(view.receiver)
    own = {verb.upper(): method for verb in VERBS if (method := own_method(file, view, verb))}
    verbs = verbs or methods(file, file.attribute(view, "methods"), own or ["GET"])
    for name in ("decorators", "method_decorators"):
        wrappers = wrappers + file.items(file.attribute(view, name))
    actions = []
    for verb in own if own and verbs == [ANY] else verbs:
        method = own.get(verb) or own_method(file, view, "dispatch_request")
        around = wrappers + decorators_of(file, method)
        needs = Needs(guards_among(file, around))
        handler = method or view
        responses = returned_models(file, handler)
        actions.append(Action(verb, handler_id(file, handler), "flask", needs, responses))
    return actions
