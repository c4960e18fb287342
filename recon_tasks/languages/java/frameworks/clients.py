"""Requests through RestTemplate, WebClient, RestClient, `java.net.http` and OkHttp. Internal.

Those of tests count too: MockMvc, WebTestClient, TestRestTemplate and REST Assured.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from recon_tasks.languages import Request
from recon_tasks.languages.java import facts
from recon_tasks.languages.java.frameworks.handlers import VERBS
from recon_tasks.languages.java.layout import module_of
from recon_tasks.languages.java.linking.file import Call, File
from recon_tasks.languages.java.linking.texts import Texts, templated
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import (
    CONFIGURED,
    ORIGIN,
    Rewrite,
    hosts_of,
    requested_path,
)
from recon_tasks.languages.kit.routing.mounts import Note
from recon_tasks.languages.kit.text import either, only
from recon_tasks.model import UNKNOWN

_TEMPLATES = ("RestTemplate", "RestOperations", "TestRestTemplate", "RestTemplateBuilder")
_FLUENT = ("WebClient", "RestClient", "WebTestClient")
_OF_TESTS = ("MockMvcRequestBuilders", "RestAssured", "RestAssuredMockMvc")
_BASES = ("baseUrl", "rootUri", "create")
_BUILDERS = ("java.net.http.HttpRequest", "okhttp3.Request.Builder")


def request(
    part: Builder, source: str, method: str, address: str, line: int, through: Sequence[str] = ()
) -> None:
    address = templated(address)
    if through:
        part.requests.append(Request(source, method, address, line, through))
    elif (path := requested_path(address)) is not None:
        part.requests.append(Request(source, method, path, line, (), hosts_of(address)))


def link(file: File, found: Findings) -> None:
    clients = _Clients(file)
    for call in file.calls:
        for method, address, through in () if call.target else clients.sent(call):
            request(found.part, call.source, method, address, call.line, through)
    found.note(*clients.beans())


class _Sent(NamedTuple):
    method: str
    address: str
    through: Sequence[str] = ()  # the topics of the beans that may give it a base


class _Clients:
    def __init__(self, file: File) -> None:
        self._file, self._texts = file, Texts(file)

    def sent(self, call: Call) -> Iterator[_Sent]:
        """Each request that a call may make."""
        name, arguments = call.name, call.arguments
        verb = name.partition("For")[0].upper()
        if name == "build":
            yield from self._built(self._file.chain(call.receiver))
        elif not arguments:
            return
        elif verb in VERBS or (name in ("exchange", "execute") and len(arguments) > 2):
            if kind := self._kind(call, _TEMPLATES):
                verb = verb if verb in VERBS else self._verb(arguments[1])
                yield from self._through(kind, call, verb, arguments[0])
            elif name.upper() in VERBS and self._is_of_tests(call):
                yield from self._to_own(verb, self._texts.of(arguments[0]))
        elif name == "uri" and (chain := self._file.chain(call.receiver)[:1]):
            start = chain[0]
            is_named = start.name == "method" and start.arguments
            verb = self._verb(start.arguments[0]) if is_named else start.name.upper()
            if (is_named or verb in VERBS) and (kind := self._kind(start, _FLUENT)):
                yield from self._through(kind, start, verb, arguments[0])

    def _kind(self, call: Call, kinds: Sequence[str]) -> str | None:
        """Which of Spring's clients the receiver is, or comes from the builder of."""
        owners = (it.owner for it in (call, *self._file.chain(call.receiver)) if it.owner)
        names = (name for it in owners for name in it.qualnames)
        steps = (it.split(".") for it in names if it.startswith("org.springframework."))
        return next((step for each in steps for step in each if step in kinds), None)

    def _is_of_tests(self, call: Call) -> bool:
        """Whether it is MockMvc's `get(…)`, or REST Assured's `when().get(…)`."""
        chain = [call, *self._file.chain(call.receiver)]
        if len(chain) > 1 and any(it.name in ("then", "extract") for it in chain[1:]):
            return False
        first, names, path = chain[-1], self._file.names, self._file.path
        owners = [first.owner] if first.owner else []
        if first.receiver is None and not first.target:
            owners = names.static_owners(first.name, path) or names.static_wildcards(path)
        is_start = first.name in ("given", "when", "with") or first is call
        return is_start and any(it.name in _OF_TESTS and not it.is_own for it in owners)

    def _verb(self, value: int) -> str:
        """Of `HttpMethod.POST`, or of "POST"."""
        terms = [self._file.terms[it] for it in self._file.origins(value)]
        names = [it.name for it in terms if isinstance(it, facts.Name | facts.Select)]
        found = only(names if len(names) == len(terms) else [])
        found = found if found in VERBS else only(self._texts.of(value))
        return found if found in VERBS else UNKNOWN

    def _through(self, kind: str, call: Call, verb: str, value: int) -> Iterator[_Sent]:
        """The requests of one of Spring's clients, which may have a base address."""
        file, term = self._file, self._file.terms[value]
        if isinstance(term, facts.Lambda):  # `builder -> builder.path("/pets").build()`
            paths = either(
                it for each in term.results for it in self._texts.built(file.chain(each))
            )
        else:
            paths = self._texts.of(value)
        bases = self._bases(call.receiver)
        for path in paths:
            if ORIGIN.match(path) or path.startswith((UNKNOWN, CONFIGURED)):
                yield _Sent(verb, path)
            elif bases:
                yield from (_Sent(verb, f"{it.rstrip('/')}/{path.lstrip('/')}") for it in bases)
            elif "Test" in kind:
                yield from self._to_own(verb, [path])
            else:  # as Spring injects it: the bean of its name, or else the only one of its class
                names = (*self._bean_names(call.receiver)[:1], "")
                yield _Sent(verb, f"/{path.lstrip('/')}", [self._topic(kind, it) for it in names])

    def _to_own(self, verb: str, paths: Sequence[str]) -> Iterator[_Sent]:
        """A test's client adds the context path."""
        root = self._file.settings.context_path().rstrip("/")
        return (_Sent(verb, root + it if it.startswith("/") else it) for it in paths)

    def _bases(self, client: int | None) -> list[str]:
        """The addresses that a client was built with, if this file builds it."""
        for call in self._file.chain(client):
            if call.name in _BASES and len(call.arguments) == 1:
                return self._texts.of(call.arguments[0])
        return []

    def _topic(self, kind: str, bean: str) -> str:
        return f"java client {module_of(self._file.path)} {kind} {bean}"

    def _bean_names(self, client: int | None) -> list[str]:
        """What `@Qualifier` says of an injected value, and then the name of its field."""
        file = self._file
        if client is None:
            return []
        marks = (mark for it in (client, *file.origins(client)) for mark in file.annotations_at(it))
        qualifiers = (it for it in marks if it.name == "Qualifier")
        names = [text for it in qualifiers for text in file.constants.texts(it, "value")]
        term = file.terms[client]
        return names + ([term.name] if isinstance(term, facts.Name | facts.Select) else [])

    def beans(self) -> Iterator[Note]:
        """The base address of each client that a `@Bean` method makes."""
        file = self._file
        for _, method, marks in file.annotated():
            bean = next((it for it in marks if it.name == "Bean"), None)
            kind = method.type.name if method.type else ""
            if bean and kind in (*_TEMPLATES, *_FLUENT) and not file.is_test:
                name = only(file.constants.texts(bean, "value", "name"), method.name)
                for result in file.results(file.id(method.key)):
                    for base in self._bases(result):
                        base = f"//{base}" if base.startswith((CONFIGURED, UNKNOWN)) else base
                        rewrite = Rewrite("", templated(base).rstrip("/"))
                        yield from (rewrite.note(self._topic(kind, it)) for it in (name, ""))

    def _built(self, chain: Sequence[Call]) -> Iterator[_Sent]:
        """A request that a builder makes. It is a GET unless a call says otherwise."""
        owner = chain[-1].owner if chain else None
        if owner is None or not any(it in _BUILDERS for it in owner.qualnames):
            return
        verb = "GET"
        for it in reversed(chain):
            verb = it.name.upper() if it.name.upper() in VERBS else verb
            verb = self._verb(it.arguments[0]) if it.name == "method" and it.arguments else verb
        given = (it for it in chain if it.name in ("uri", "url", "newBuilder") and it.arguments)
        if call := next(given, None):
            yield from (_Sent(verb, it) for it in self._texts.of(call.arguments[0]))
