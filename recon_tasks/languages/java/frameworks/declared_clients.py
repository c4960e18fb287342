"""Interfaces from which a library makes an HTTP client. Each method is a request. Internal.

They are those of Spring Cloud's Feign, of plain Feign, of Spring's `@HttpExchange` and of
MicroProfile's REST client.
"""

from collections.abc import Iterator

from recon_tasks.languages.java.frameworks import handlers, jax_rs, spring_web
from recon_tasks.languages.java.frameworks.clients import request
from recon_tasks.languages.java.frameworks.handlers import Mapped
from recon_tasks.languages.java.linking.constants import Applied
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.texts import Texts
from recon_tasks.languages.java.linking.types import Class
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import CONFIGURED, ORIGIN
from recon_tasks.languages.kit.text import only
from recon_tasks.model import SEPARATOR, path_of

_FEIGN = ("org.springframework.cloud.openfeign", "org.springframework.cloud.netflix.feign")
_MICROPROFILE = "org.eclipse.microprofile.rest.client.inject"


def link(file: File, found: Findings) -> None:
    for symbol, of in file.classes:
        if "interface" not in symbol.tags:
            continue
        for it, verb, pieces in _requests(file, of):
            # An inherited method is in another file, so its request starts at the interface.
            is_here = path_of(it.id) == file.path
            source = file.symbols[it.id.rpartition(SEPARATOR)[2]] if is_here else symbol
            base, *rest = map(Texts(file).configured, pieces)
            rest = [each.strip("/") for each in rest if each.strip("/")]
            address = "/".join(
                rest if rest and ORIGIN.match(rest[0]) else [base.rstrip("/"), *rest]
            )
            request(found.part, file.id(source.key), verb, address, source.line)


def _requests(file: File, of: Class) -> Iterator[tuple[Mapped, str, list[str]]]:
    """Each method with its verb and the pieces of its address, of which the first is the base."""

    def text(mark: Applied, *names: str) -> str:
        return only(file.constants.texts(mark, *names), "")

    marks = file.annotations(of)
    feign = next((it for it in marks if it.name == "FeignClient" and it.is_in(*_FEIGN)), None)
    start = [CONFIGURED]
    if feign:
        base = text(feign, "url") or text(feign, "name", "value", "serviceId")
        is_whole = "//" in base or text(feign, "url").startswith("$")
        start = [base if is_whole else f"http://{base}", text(feign, "path")]
    chooses = spring_web.is_mapping if feign else spring_web.is_exchange
    for it in handlers.mapped(file, of, chooses):
        own, shared = next(filter(chooses, it.marks)), handlers.inherited(file, of, chooses)
        paths = (spring_web.paths(file, each)[0] for each in (shared, own))
        verbs = spring_web.verbs(own) or spring_web.verbs(shared) or ["GET"]
        yield it, verbs[0], [*start, *paths]
    for it in handlers.mapped(file, of, _is_request_line):
        verb, _, path = text(next(filter(_is_request_line, it.marks)), "value").partition(" ")
        yield it, verb, [*start, path.strip()]
    if client := next((it for it in marks if it.is_in(_MICROPROFILE)), None):
        start = [text(client, "baseUri") or CONFIGURED]
        for it in handlers.mapped(file, of, jax_rs.is_verb):
            steps = (
                handlers.inherited(file, of, jax_rs.is_path),
                next(filter(jax_rs.is_path, it.marks), None),
            )
            verb = next(filter(jax_rs.is_verb, it.marks)).name
            yield it, verb, [*start, *(jax_rs.path_in(file, each) for each in steps)]


def _is_request_line(it: Applied) -> bool:
    return it.name == "RequestLine" and it.is_in("feign")
