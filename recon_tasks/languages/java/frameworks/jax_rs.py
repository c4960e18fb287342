"""The resources of JAX-RS, as in Jersey, RESTEasy and Quarkus, with their locators. Internal."""

from collections.abc import Iterator

from recon_tasks.languages.java.frameworks import handlers
from recon_tasks.languages.java.frameworks.handlers import VERBS, Input, Mapped
from recon_tasks.languages.java.layout import is_test_file, module_of
from recon_tasks.languages.java.linking.constants import Applied
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.modules import needed
from recon_tasks.languages.java.linking.types import Class
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.mounts import Mount, Role, Router
from recon_tasks.languages.kit.text import only

_FAMILY = "jax-rs"
_PACKAGES = ("javax.ws.rs", "jakarta.ws.rs")
_LOCATIONS = {
    "PathParam": "path", "RestPath": "path", "QueryParam": "query", "RestQuery": "query",
    "HeaderParam": "header", "CookieParam": "cookie", "FormParam": "body",
}  # fmt: skip
_NOT_BODY = ("Context", "Suspended", "BeanParam", "MatrixParam", "Auth")
_APPLICATION_PATHS = (
    "quarkus.rest.path", "quarkus.resteasy.path", "quarkus.resteasy-reactive.path",
    "spring.jersey.application-path",
)  # fmt: skip


def is_verb(it: Applied) -> bool:
    return it.name in VERBS and it.is_in(*_PACKAGES)


def is_path(it: Applied) -> bool:
    return it.name == "Path" and it.is_in(*_PACKAGES)


def path_in(file: File, mark: Applied | None) -> str:
    return only(file.constants.texts(mark, "value"), "") if mark else ""


def link(file: File, found: Findings) -> None:
    for _, of in file.classes:
        for mark in file.annotations(of):
            if mark.name == "ApplicationPath" and mark.is_in(*_PACKAGES):
                prefix = f"{_root(file)}/{path_in(file, mark).removesuffix('*')}"
                for module in sorted(needed(file.lookups, module_of(file.path) or "")):
                    found.mount(
                        _application(file, module), Mount(None, prefix, replaces_prefix=True)
                    )
        if handlers.is_concrete(file, of):
            _resource(file, found, of)


def _root(file: File) -> str:
    return file.settings.first("quarkus.http.root-path") or file.settings.context_path()


def _application(file: File, module: str) -> Router:
    """What serves a module's resources: it may be in a module that depends on that one."""
    prefix = f"{_root(file)}/{file.settings.first(*_APPLICATION_PATHS)}"
    return Router(f"module {module}", _FAMILY, Role.APP, (prefix.rstrip("/"),))


def _router(of: Class) -> Router:
    """A class without a path of its own serves only where a locator gives it."""
    return Router(of.id or "", _FAMILY, Role.PARAMETER, is_test=is_test_file(of.path))


def _resource(file: File, found: Findings, of: Class) -> None:
    methods = list(handlers.mapped(file, of, lambda it: is_verb(it) or is_path(it)))
    if methods and (own := handlers.inherited(file, of, is_path)):
        application = _application(file, module_of(file.path) or "")
        mount = Mount(application, path_in(file, own).rstrip("/"))
        found.mount(_router(of), mount)
    for it in methods:
        path = path_in(file, next(filter(is_path, it.marks), None)).rstrip("/")
        if verb := next(filter(is_verb, it.marks), None):
            inputs = list(_inputs(file, it))
            handlers.add_route(file, found, it, _router(of), (verb.name, path), inputs)
        elif result := it.member.type:
            result = result.arguments[0] if result.name == "Class" and result.arguments else result
            located = file.names.named(result.name, it.owner.path, it.owner.key)
            if isinstance(located, Class) and located.is_own:
                found.mount(_router(located), Mount(_router(of), path))


def _inputs(file: File, it: Mapped) -> Iterator[Input]:
    for parameter in it.member.parameters:
        marks, type = file.annotations(it.owner, parameter), parameter.type
        if mark := next((each for each in marks if each.name in _LOCATIONS), None):
            yield Input(handlers.named(file, mark, parameter.name), _LOCATIONS[mark.name], type)
        elif not any(each.name in _NOT_BODY for each in marks):
            yield Input(parameter.name, "body", type)
