"""The HTTP requests that `fetch` and axios make, directly or through a wrapper. Internal."""

import re
from collections.abc import Iterator, Sequence

from recon_tasks.languages import UNKNOWN, Request
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import ORIGIN, requested_path
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.facts import VERBS
from recon_tasks.languages.typescript.linking.calls import callable_in
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.members import member
from recon_tasks.languages.typescript.linking.paths import join, parent
from recon_tasks.languages.typescript.linking.text import address_of, text_of
from recon_tasks.languages.typescript.linking.values import (
    ABSENT,
    Context,
    Defined,
    External,
    Global,
    Property,
    Result,
    Shape,
    Value,
)
from recon_tasks.languages.typescript.terms import Form, Term

MAX_WRAPPERS = 4

_BASE_URL = "defaults.baseURL"
CUES = Cues(
    calls=frozenset((*VERBS, "fetch", "request", "axios")), assignments=frozenset((_BASE_URL,))
)

_AXIOS = External("axios", "axios", False)
_CREATE = External("axios", "axios", False, ("create",))
_FETCHES = (
    Global("fetch"),
    External("undici", "undici", False, ("fetch",)),
    *(External(it, it, False) for it in ("node-fetch", "cross-fetch", "isomorphic-fetch")),
    External("cross-fetch", "cross-fetch", False, ("fetch",)),
)
_STARTS = tuple(
    f"src/{name}.{suffix}"
    for name in ("main", "index", "App")
    for suffix in ("ts", "tsx", "js", "jsx")
)
_WITH_BODY = ("post", "put", "patch")
_TEMPLATE_PARAMETER = re.compile(r"\{\w+\}")

_Sent = tuple[str, str]  # method and address


def link(file: File, found: Findings) -> None:
    for call in file.body.invocations:
        if call.forwards:
            continue
        for method, address in _sent(
            file.evaluator, call.callee, call.arguments, file.at, MAX_WRAPPERS
        ):
            if (path := requested_path(address)) is not None:
                found.part.requests.append(
                    Request(file.id_at(call.source), method, path, call.line)
                )


def _sent(
    evaluator: Evaluator, callee: Form, terms: tuple[Term, ...], at: Context, depth: int
) -> Iterator[_Sent]:
    name = evaluator.name(callee, at)
    function = evaluator.aliases(name)[-1]
    if not (isinstance(function, Defined) and evaluator.declared.head(function).kind != "variable"):
        function = callable_in(evaluator, name)

    def arguments() -> list[Value]:
        return [*evaluator.values(terms, at), ABSENT, ABSENT, ABSENT]

    if function in _FETCHES:
        yield _fetch(evaluator, arguments())
    elif axios := _axios_method(function):
        yield _axios(evaluator, *axios, arguments(), at)
    elif isinstance(function, Defined) and _is_generated(function):
        options = arguments()[1]
        address = address_of(_option(evaluator, options, "url"))
        yield _method(evaluator, options), _TEMPLATE_PARAMETER.sub(UNKNOWN, address)
    elif isinstance(function, Defined) and depth:
        for inner in evaluator.declared.forwards(function):
            inside = _entered(evaluator, function, evaluator.values(terms, at))
            yield from _sent(evaluator, inner.callee, inner.arguments, inside, depth - 1)


def _entered(evaluator: Evaluator, function: Defined, given: Sequence[Value]) -> Context:
    """The inside of a function, with its parameters bound to these arguments."""
    bound = []
    for position, formal in enumerate(evaluator.declared.parameters(function)):
        value = given[position] if position < len(given) else ABSENT
        if value is ABSENT and formal.default is not None:
            value = evaluator.value(formal.default, function.at)
        bound.append((formal.key, value))
    return function.at.binding(bound)


def _is_generated(function: Defined) -> bool:
    """The one function that a client made by openapi-typescript-codegen or Hey API sends with."""
    return function.key == "request" and f"/{function.at.path}".endswith("/core/request.ts")


def _fetch(evaluator: Evaluator, arguments: Sequence[Value]) -> _Sent:
    target, options = arguments[:2]
    if isinstance(target, Result) and target.callee == Global("Request"):
        given = [*evaluator.values(target.arguments, target.at), ABSENT, ABSENT]
        target = given[0]
        if _option(evaluator, options, "method") is ABSENT:
            options = given[1]
    return _method(evaluator, options), _address(evaluator, target)


def _address(evaluator: Evaluator, value: Value) -> str:
    """The text of a string or of a `URL`."""
    if isinstance(value, Result) and isinstance(value.callee, Property):
        value = value.callee  # a call of a method
    if isinstance(value, Property) and value.name in ("toString", "href"):
        value = value.owner
    if not (isinstance(value, Result) and value.callee == Global("URL")):
        return address_of(value)
    address, base, *_ = *map(address_of, evaluator.values(value.arguments, value.at)), "", ""
    if not base or ORIGIN.match(address):
        return address
    origin = ORIGIN.match(base)
    return (origin[0] if origin else base) + address if address.startswith("/") else UNKNOWN


def _axios_method(function: Value) -> tuple[Value, str] | None:
    """The client and the method's name, which is "request" for the client itself."""
    client, name = function, "request"
    match function:
        case External(specifier="axios", names=[method]):
            client, name = _AXIOS, method
        case Property():
            client, name = function.owner, function.name
    is_client = client == _AXIOS or (isinstance(client, Result) and client.callee == _CREATE)
    return (client, name) if is_client and name in (*VERBS, "request") and name != "all" else None


def _axios(
    evaluator: Evaluator, client: Value, name: str, arguments: Sequence[Value], at: Context
) -> _Sent:
    target, options = arguments[0], arguments[2 if name in _WITH_BODY else 1]
    if name == "request" and isinstance(target, Shape | Defined):
        target, options = _option(evaluator, target, "url"), target
    method = _method(evaluator, options) if name == "request" else name.upper()
    address = _address(evaluator, target)
    # Options that can't be read are seldom more than headers, so they don't hide the address.
    base: Value = _option(evaluator, options, "baseURL") or ABSENT
    if base is ABSENT:
        base = _base_url(evaluator, client, at)
    if base is ABSENT or ORIGIN.match(address):
        return method, address
    return method, f"{address_of(base).rstrip('/')}/{address.lstrip('/')}"


def _base_url(evaluator: Evaluator, client: Value, at: Context) -> Value:
    """The `defaults.baseURL` that is set here, beside the client or at the package's start."""
    homes = [client.at.path] if isinstance(client, Result) else []
    packages = evaluator.modules.packages.around(parent(at.path))[:1] or [""]
    for path in (at.path, *homes, *(join(packages[0], name) for name in _STARTS)):
        for assignment in evaluator.declared.assignments(path, _BASE_URL):
            if evaluator.value(assignment.receiver, Context(path)) == client:
                return evaluator.value(assignment.value, Context(path))
    if isinstance(client, Result) and client.arguments:
        return _option(evaluator, evaluator.value(client.arguments[0], client.at), "baseURL")
    return ABSENT


def _option(evaluator: Evaluator, options: Value, name: str) -> Value:
    return evaluator.content(member(evaluator, options, name))


def _method(evaluator: Evaluator, options: Value) -> str:
    method = _option(evaluator, options, "method")
    return "GET" if method is ABSENT else text_of(method).upper()
