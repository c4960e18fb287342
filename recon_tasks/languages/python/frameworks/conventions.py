"""The framework that finds endpoints, entities and entry points. Internal.

Most files have none, so a library's module is imported and run only for a file that holds one of
its cues. A cue only says where to look: each module still checks what names resolve to.
"""

from importlib import import_module
from typing import Any

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.linking.extension import Framework, Output, Source

NAME = "conventions"

_VERBS = "@get @post @put @patch @delete"
_PASSED_ON = "(app) (application) (router) (bp) (blueprint)"
CUES = {
    "routes.starlette": (
        f"starlette fastapi .add_route .mount @route @websocket_route .include_router"
        f" .add_api_route {_PASSED_ON}"
    ),
    "routes.fastapi": (
        f"fastapi .include_router .add_api_route .add_api_websocket_route {_VERBS}"
        " @head @options @trace @api_route @websocket"
    ),
    "routes.flask": (
        f"flask .register_blueprint .add_url_rule .route {_VERBS} {_PASSED_ON}"
        " flask_restful flask_restx .add_resource .add_namespace .namespace .init_app"
    ),
    "routes.django_urls": "django.path django.re_path django.url =urlpatterns =ROOT_URLCONF",
    "routes.rest_framework": "rest_framework.routers rest_framework_nested .register",
    "routes.clients": (
        ".client .async_client .test_client ().get ().post ().put ().patch ().delete"
        " fastapi.TestClient starlette.TestClient httpx django.Client rest_framework.APIClient"
    ),
    "entry_points.commands": "click typer .command .group .add_command .add_typer @command",
    "entry_points.celery": "@task @shared_task celery",
    "entry_points.django": "=Command",
    "entry_points.setuptools": "setuptools",
}
"""For each module of this package that has a `link`: `package` or `package.name` for an import,
`.name` for an attribute, `@name` for a decorator, `=name` for a definition, `(name)` for a
parameter and `().name` for an attribute of any parameter."""

_MODULES: dict[str, list[str]] = {}
for _module, _cues in CUES.items():
    for _cue in _cues.split():
        _MODULES.setdefault(_cue, []).append(_module)
_ATTRIBUTES = {cue.partition(".")[2] for cue in _MODULES if cue.startswith((".", "()."))}
_DEFINITIONS = {cue[1:] for cue in _MODULES if cue[0] == "="}


def _modules_for(source: Source) -> list[str]:
    cues, frame = set(), source.frame
    for it in frame.slots:
        if type(it) is facts.Attribute:
            if it.name in _ATTRIBUTES:
                cues.add(f".{it.name}")
                if type(frame.expression(it.base)) is facts.Argument:
                    cues.add(f"().{it.name}")
        elif type(it) is facts.Argument:
            cues.add(f"({it.name})")
        elif type(it) is facts.Import:
            package = it.module.partition(".")[0]
            cues.update((package, f"{package}.{it.name or it.module.rpartition('.')[2]}"))
    for definition in source.definitions:
        if definition.name in _DEFINITIONS:
            cues.add(f"={definition.name}")
        for decorator in definition.decorators:
            if not decorator.endswith("mock.patch"):  # common, and costly to rule out later
                cues.add(f"@{decorator.rpartition('.')[2]}")
    found = {module for cue in cues & _MODULES.keys() for module in _MODULES[cue]}
    return [module for module in CUES if module in found]


def _link(source: Source, output: Output) -> None:
    modules = _modules_for(source)
    classes = [
        it for it in source.definitions if it.kind == "class" and (it.signature or it.decorators)
    ]
    if (modules or classes) and not source.path.endswith(".pyi"):
        from recon_tasks.languages.python.frameworks import passes

        links = [import_module(f"{__package__}.{module}").link for module in modules]
        if pending := passes.link(source, output, classes, links):
            output.pending[NAME] = pending


def _compose(pending: Any, output: Output) -> None:
    from recon_tasks.languages.python.frameworks import passes

    passes.compose(pending, output)


FRAMEWORK = Framework(NAME, link=_link, compose=_compose)
