"""Python's frameworks with what cues each, and the linker's extensions. Internal."""

from typing import TYPE_CHECKING

from recon_tasks.languages.kit.framework import Findings, Frameworks
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks import (
    django_managers,
    factory_boy,
    library_classes,
    patches,
    pytest,
)
from recon_tasks.languages.python.linking.extension import Extension, Output, Source
from recon_tasks.languages.python.linking.values import Class

if TYPE_CHECKING:
    from recon_tasks.languages.python.frameworks.reading.file import File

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
    "routes.ninja": f"ninja .add_router @api_operation {_VERBS}",
    "routes.litestar": "litestar",
    "routes.django_names": (
        "django.reverse django.reverse_lazy django.redirect django.resolve_url django.shortcuts"
        " django.urls rest_framework.reverse"
    ),
    "django_settings": (
        "=INSTALLED_APPS =ROOT_URLCONF =MIDDLEWARE =REST_FRAMEWORK =AUTHENTICATION_BACKENDS"
        " =TEMPLATES =DATABASES =STORAGES =LOGGING django.import_string django.override_settings"
        " django.modify_settings"
    ),
    "routes.clients": (
        ".client .async_client .test_client ().get ().post ().put ().patch ().delete"
        " fastapi.TestClient starlette.TestClient httpx django.Client rest_framework.APIClient"
        " .assertRedirects"
    ),
    "routes.services": "requests httpx",
    "routes.grpc": "grpc _pb2",
    "entry_points.commands": "click typer .command .group .add_command .add_typer @command",
    "entry_points.celery": "@task @shared_task celery",
    "entry_points.django": "=Command",
    "entry_points.setuptools": "setuptools",
    "entities.relations": "class()",
    "fields.queries": (
        ".filter .exclude .get .create .update .values .values_list .order_by .annotate .aggregate"
        " .select_related .prefetch_related .only .defer .get_or_create .update_or_create .save"
        " .bulk_update .bulk_create .latest .earliest .distinct .dates .datetimes .in_bulk .alias"
        " .aget .acreate .aupdate .aaggregate .aget_or_create .aupdate_or_create .asave"
        " .abulk_update .refresh_from_db .get_field .get_object_or_404 django.get_object_or_404"
        " django.get_list_or_404 django.aget_object_or_404"
    ),
    "fields.options": (
        "=Meta =list_display =list_filter =search_fields =ordering_fields =filterset_fields"
        " =fields =fieldsets =readonly_fields =ordering =lookup_field =slug_field =raw_id_fields"
        " @register"
    ),
    "fields.keywords": (
        "Class(=) .filter_by sqlalchemy sqlmodel .create .create_batch .build .build_batch"
        " .model_construct"
    ),
    "queues.sending": (
        ".delay .apply_async .delay_on_commit .apply_async_on_commit .s .si .signature .subtask"
        " .apply .starmap .chunks .send .send_with_options .message_with_options .enqueue .aenqueue"
        " .send_task .add_periodic_task celery dramatiq {task}"
    ),
    "queues.background": (
        "threading multiprocessing _thread concurrent asyncio.to_thread .to_thread anyio trio"
        " .run_in_executor .submit .start .add_task starlette.BackgroundTask rq django_rq"
        " starlette.run_in_threadpool fastapi.run_in_threadpool .enqueue .enqueue_call .enqueue_at"
        " .enqueue_in .on_commit django.on_commit"
    ),
    "signals.django_models": (
        ".save .asave .save_base .create .acreate .get_or_create .aget_or_create .update_or_create"
        " .aupdate_or_create .create_user .create_superuser .delete .adelete .add .remove .set"
        " .clear .aadd .aremove .aset .aclear rest_framework"
    ),
    "signals.dispatch": (  # after the models, whose sends a short-lived receiver may hear
        ".connect .connect_via .connected_to .send .send_robust .asend .asend_robust .send_async"
        " @receiver django.receiver"
    ),
    "signals.sqlalchemy_events": "sqlalchemy sqlmodel .commit .flush .rollback .session .add_all",
}
"""For each module of this package that has a `link`: `package` or `package.name` for an import,
`.name` for an attribute, `@name` for a decorator, `=name` for a definition at any depth, `(name)`
for a parameter, `().name` for an attribute of any parameter, `class()` for a class that has a base
or a decorator, and `Class(=)` for a call with keywords of one of the project's classes. `{task}`
is an entry of a schedule, and `_pb2` an import of what `protoc` generates."""

FRAMEWORKS: Frameworks["File"] = Frameworks(__package__, CUES, "routes.endpoints")

_ATTRIBUTES = {cue.partition(".")[2] for cue in FRAMEWORKS.cues if cue.startswith((".", "()."))}
_OF_PARAMETERS = {cue[3:] for cue in FRAMEWORKS.cues if cue.startswith("().")}
_DEFINITIONS = {cue[1:] for cue in FRAMEWORKS.cues if cue[0] == "="}


def _cues_in(source: Source) -> set[str]:
    frame, terms = source.frame, source.terms
    names = source.attributes & _ATTRIBUTES
    cues = {f".{name}" for name in names} | {f"({it.name})" for it in terms(facts.Argument)}
    if not names.isdisjoint(_OF_PARAMETERS):
        for attribute in terms(facts.Attribute):
            is_wanted = attribute.name in _OF_PARAMETERS
            if is_wanted and type(frame.expression(attribute.base)) is facts.Argument:
                cues.add(f"().{attribute.name}")
    callees = {it.function for it in terms(facts.Call) if it.keywords}
    if any(type(frame.refer(it)) is Class for it in callees):
        cues.add("Class(=)")
    if any(facts.names_a_task(it, frame.slots) for it in terms(facts.Display) if it.keys):
        cues.add("{task}")
    for it in terms(facts.Import):
        package = it.module.partition(".")[0]
        cues.update((package, f"{package}.{it.name or it.module.rpartition('.')[2]}"))
        if "_pb2" in it.module or "_pb2" in it.name:
            cues.add("_pb2")
    for definition in source.definitions:
        if (name := definition.name.rpartition(".")[2]) in _DEFINITIONS:
            cues.add(f"={name}")
        if definition.kind == "class" and (definition.signature or definition.decorators):
            cues.add("class()")
        for decorator in definition.decorators:
            if not decorator.endswith("mock.patch"):  # common, and costly to rule out later
                cues.add(f"@{decorator.rpartition('.')[2]}")
    return cues


def _link(source: Source, output: Output) -> None:
    if source.path.endswith(".pyi"):
        return
    names, is_test = FRAMEWORKS.cued(_cues_in(source)), pytest.is_test_code(source.path)
    if names := [it for it in names if is_test or it != "routes.clients"]:
        from recon_tasks.languages.python.frameworks.reading.file import File

        found = Findings(output, is_test=is_test)
        FRAMEWORKS.link(names, File(source, output), found)


EXTENSIONS = (
    pytest.EXTENSION,
    django_managers.EXTENSION,
    factory_boy.EXTENSION,
    library_classes.EXTENSION,
    patches.EXTENSION,
    Extension(link=_link),
)
