"""Requests through RestTemplate, WebClient, RestClient, `java.net.http` and OkHttp. Internal."""

from collections.abc import Iterator, Sequence

from recon_tasks.languages import Request
from recon_tasks.languages.java import facts
from recon_tasks.languages.java.linking.file import Call, File
from recon_tasks.languages.java.linking.texts import Texts, templated
from recon_tasks.languages.java.linking.types import Class
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import ORIGIN, hosts_of, requested_path
from recon_tasks.languages.kit.text import either, only
from recon_tasks.model import UNKNOWN

_VERBS = ("GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS")
_TEMPLATES = ("RestTemplate", "RestOperations", "TestRestTemplate", "RestTemplateBuilder")
_FLUENT = ("WebClient", "RestClient", "WebTestClient")
_BASES = ("baseUrl", "rootUri", "create")
_BUILDERS = ("java.net.http.HttpRequest", "okhttp3.Request.Builder")


def request(part: Builder, source: str, method: str, address: str, line: int) -> None:
    address = templated(address)
    if (path := requested_path(address)) is not None:
        part.requests.append(Request(source, method, path, line, (), hosts_of(address)))


def link(file: File, found: Findings) -> None:
    clients = _Clients(file)
    for call in file.calls:
        for method, address in () if call.target else clients.sent(call):
            request(found.part, call.source, method, address, call.line)


class _Clients:
    def __init__(self, file: File) -> None:
        self._file, self._texts = file, Texts(file)

    def sent(self, call: Call) -> Iterator[tuple[str, str]]:
        """The method and the address of each request that a call may make."""
        name, arguments = call.name, call.arguments
        verb = name.partition("For")[0].upper()
        if name == "build":
            yield from self._built(self._file.chain(call.receiver))
        elif not arguments:
            return
        elif verb in _VERBS or (name in ("exchange", "execute") and len(arguments) > 2):
            if self._is_spring(call, _TEMPLATES):
                verb = verb if verb in _VERBS else self._verb(arguments[1])
                yield from ((verb, it) for it in self._addresses(call, arguments[0]))
        elif name == "uri" and (chain := self._file.chain(call.receiver)[:1]):
            start = chain[0]
            is_named = start.name == "method" and start.arguments
            verb = self._verb(start.arguments[0]) if is_named else start.name.upper()
            if (is_named or verb in _VERBS) and self._is_spring(start, _FLUENT):
                yield from ((verb, it) for it in self._addresses(start, arguments[0]))

    def _is_spring(self, call: Call, names: Sequence[str]) -> bool:
        """Whether the receiver is such a client, or comes from its builder."""

        def is_client(of: Class) -> bool:
            steps = (it.split(".") for it in of.qualnames if it.startswith("org.springframework."))
            return any(step in names for each in steps for step in each)

        owners = (it.owner for it in (call, *self._file.chain(call.receiver)) if it.owner)
        return any(map(is_client, owners))

    def _verb(self, value: int) -> str:
        """Of `HttpMethod.POST`, or of "POST"."""
        terms = [self._file.terms[it] for it in self._file.origins(value)]
        names = [it.name for it in terms if isinstance(it, facts.Name | facts.Select)]
        found = only(names if len(names) == len(terms) else [])
        found = found if found in _VERBS else only(self._texts.of(value))
        return found if found in _VERBS else UNKNOWN

    def _addresses(self, call: Call, value: int) -> list[str]:
        term = self._file.terms[value]
        if isinstance(term, facts.Lambda):  # `builder -> builder.path("/pets").build()`
            paths = [
                it for result in term.results for it in self._texts.built(self._file.chain(result))
            ]
        else:
            paths = self._texts.of(value)
        bases = self._bases(call.receiver)
        return either(
            path if ORIGIN.match(path) or not base else f"{base.rstrip('/')}/{path.lstrip('/')}"
            for base in bases
            for path in paths
        )

    def _bases(self, client: int | None) -> list[str]:
        """The address that a client was built with, if this file builds it."""
        for call in self._file.chain(client):
            if call.name in _BASES and len(call.arguments) == 1:
                return self._texts.of(call.arguments[0])
        return [""]

    def _built(self, chain: Sequence[Call]) -> Iterator[tuple[str, str]]:
        """A request that a builder makes. It is a GET unless a call says otherwise."""
        owner = chain[-1].owner if chain else None
        if owner is None or not any(it in _BUILDERS for it in owner.qualnames):
            return
        verb = "GET"
        for it in reversed(chain):
            verb = it.name.upper() if it.name.upper() in _VERBS else verb
            verb = self._verb(it.arguments[0]) if it.name == "method" and it.arguments else verb
        given = (it for it in chain if it.name in ("uri", "url", "newBuilder") and it.arguments)
        if call := next(given, None):
            yield from ((verb, it) for it in self._texts.of(call.arguments[0]))
