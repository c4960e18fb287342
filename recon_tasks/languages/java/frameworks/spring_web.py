"""The annotated controllers of Spring MVC and WebFlux. Internal."""

from collections.abc import Iterator

from recon_tasks.languages.java.frameworks import handlers
from recon_tasks.languages.java.frameworks.handlers import Input, Mapped
from recon_tasks.languages.java.linking.constants import Applied
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.types import Class
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY
from recon_tasks.languages.kit.routing.mounts import Role, Router

WEB = "org.springframework.web.bind.annotation"

_VERBS = ("Get", "Post", "Put", "Delete", "Patch")
_MAPPINGS = {f"{it}Mapping": it.upper() for it in _VERBS} | {"RequestMapping": ""}
_EXCHANGES = {f"{it}Exchange": it.upper() for it in _VERBS} | {"HttpExchange": ""}
_LOCATIONS = {
    "PathVariable": "path",
    "RequestParam": "query",
    "RequestHeader": "header",
    "CookieValue": "cookie",
    "RequestBody": "body",
    "RequestPart": "body",
}


def is_exchange(it: Applied) -> bool:
    return it.name in _EXCHANGES and it.is_in("org.springframework.web.service.annotation")


def is_mapping(it: Applied) -> bool:
    return (it.name in _MAPPINGS and it.is_in(WEB)) or is_exchange(it)


def paths(file: File, mapping: Applied | None) -> list[str]:
    return (mapping and file.constants.texts(mapping, "value", "path", "url")) or [""]


def verbs(mapping: Applied | None) -> list[str]:
    own = mapping and (_MAPPINGS | _EXCHANGES)[mapping.name]
    return [own] if own else mapping.words("method") if mapping else []


def link(file: File, found: Findings) -> None:
    for _, of in file.classes:
        if handlers.is_concrete(file, of) and handlers.inherited(file, of, _is_controller):
            _controller(file, found, of)


def _is_controller(it: Applied) -> bool:
    if it.name == "Controller":
        return it.is_in("org.springframework.stereotype")
    return it.name in ("RestController", "RequestMapping") and it.is_in(WEB)


def _controller(file: File, found: Findings, of: Class) -> None:
    settings, shared = file.settings, handlers.inherited(file, of, is_mapping)
    root = f"{settings.context_path()}/{settings.first('spring.mvc.servlet.path')}"
    prefixes = tuple(
        settings.filled(f"{root}/{it}").rstrip("/") + "/" * it.endswith("/")
        for it in paths(file, shared)
    )
    router = Router(file.id(of.key), "spring", Role.APP, prefixes)
    for it in handlers.mapped(file, of, is_mapping):
        mapping, inputs = next(filter(is_mapping, it.marks)), list(_inputs(file, it))
        # An annotation of the project's own, such as `@GetJson("/pets")`, passes its path on.
        stated = (each for each in it.marks if each.of.is_own and each.elements("value", "path"))
        is_composed = mapping.owner != it.owner and paths(file, mapping) == [""]
        for path in paths(file, next(stated, None) if is_composed else mapping):
            for verb in dict.fromkeys(verbs(shared) + verbs(mapping)) or [ANY]:
                route = verb, settings.filled(path)
                handlers.add_route(file, found, it, router, route, inputs)
    for method in file.constants.shape(of).methods:  # these run around the class's handlers
        marks = {it.name for it in file.annotations(of, method) if it.is_in(WEB)}
        if marks & {"ModelAttribute", "ExceptionHandler"} and marks.isdisjoint(_MAPPINGS):
            found.part.tag(file.id(method.key), "callback")


def _inputs(file: File, it: Mapped) -> Iterator[Input]:
    for parameter in it.member.parameters:
        for mark in file.annotations(it.owner, parameter):
            if mark.name in _LOCATIONS and mark.is_in(WEB):
                is_optional = mark.words("required") == ["false"] or mark.elements("defaultValue")
                is_required = not is_optional and parameter.type.name not in ("Optional", "Map")
                name = handlers.named(file, mark, parameter.name)
                yield Input(name, _LOCATIONS[mark.name], parameter.type, is_required)
