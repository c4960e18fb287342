"""FastAPI: path operations and `include_router`. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import Action
from recon_tasks.languages.kit.routing.mounts import Mount, Needs
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.annotations import Annotation
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.routes.dependencies import dependencies, needs_of
from recon_tasks.languages.python.frameworks.routes.starlette import WEBSOCKET, routers_of
from recon_tasks.languages.python.frameworks.routes.views import (
    VERBS,
    guard,
    handler_id,
    methods,
    models_in,
    returned_models,
    view_at,
)
from recon_tasks.languages.python.frameworks.routes.wrappers import wrapped_applications

_DECORATORS = (*VERBS, "api_route", "websocket")
_ADDERS = ("add_api_route", "add_api_websocket_route")


def link(file: File, found: Findings) -> None:
    routers = routers_of(file, found)
    for _, call in file.calls("include_router"):
        needs = dependencies(file, call.keyword("dependencies"))
        mounts = [Mount(None, it, needs) for it in texts(file, file.option(call, "prefix")) or [""]]
        routers.mount(call.receiver, call.argument(0, "router"), mounts)
    applied = file.applications(_DECORATORS, _ADDERS)
    for site, call, target in (*applied, *wrapped_applications(file, _DECORATORS)):
        if not (parents := routers.of(call.receiver)):
            continue
        view, wrappers = view_at(file, site, target or call.argument(1, "endpoint"))
        if call.callee is None:  # the project's own decorator, which may guard it
            wrappers = [call.snippet, *wrappers]
        actions = _actions(file, call, view, wrappers)
        for router in parents:
            for path in texts(file, call.argument(0, "path")):
                for action in actions:
                    found.route(router, path, action, *site.span)
    if found.routes:
        routers.note_aliases()


def _actions(file: File, call: Made, handler: Value, wrappers: list[Snippet]) -> list[Action]:
    if call.method in VERBS:
        verbs = [call.method.upper()]
    elif "websocket" in call.method:
        verbs = [WEBSOCKET]
    else:
        verbs = methods(file, call.keyword("methods"), ["GET"])
    guards = [guard(file, it) for it in wrappers]
    needs = dependencies(file, call.keyword("dependencies")) + needs_of(file, handler)
    needs += Needs(tuple(guards))
    responses = _responses(file, call, handler)
    return [Action(verb, handler_id(file, handler), "fastapi", needs, responses) for verb in verbs]


def _responses(file: File, call: Made, handler: Value) -> tuple[str, ...]:
    declared, others = call.keyword("response_model"), file.value(call.keyword("responses"))
    found = (
        models_in(file, Annotation(file, declared)) if declared else returned_models(file, handler)
    )
    if isinstance(others, Snippet) and isinstance(others.term, facts.Display):
        for item in others.term.items:
            found += models_in(file, Annotation(file, file.mapping(others.at(item)).get("model")))
    return tuple(dict.fromkeys(found))
