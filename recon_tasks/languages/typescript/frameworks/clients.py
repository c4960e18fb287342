"""The HTTP requests that `fetch` and axios make, directly or through a wrapper. Internal."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from recon_tasks.languages import UNKNOWN, Request
from recon_tasks.languages.typescript.facts import (
    BASE_URLS,
    FORWARDS,
    PARAMETERS,
    VERBS,
    Invocation,
)
from recon_tasks.languages.typescript.frameworks.text import (
    CONFIGURED,
    ORIGIN,
    THIS_MACHINE,
    address_of,
    text_of,
)
from recon_tasks.languages.typescript.linking.calls import callable_in
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.members import member
from recon_tasks.languages.typescript.linking.paths import join, parent
from recon_tasks.languages.typescript.linking.values import (
    ABSENT,
    Context,
    Defined,
    External,
    Global,
    Part,
    Result,
    Shape,
    Value,
)

MAX_WRAPPERS = 4

_AXIOS = External("axios", "axios", False)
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
_QUERY = re.compile(r"(?<!\{)\?|#")
_TEMPLATE_PARAMETER = re.compile(r"\{\w+\}")

_Sent = tuple[str, str]  # method and address


def requests(
    evaluator: Evaluator, path: str, invocations: list[Invocation], ids: list[str]
) -> list[Request]:
    found, at = [], Context(path)
    for call in invocations:
        if not call.forwards:
            for method, address in _sent(evaluator, call.callee, call.arguments, at, MAX_WRAPPERS):
                if (target := _path_in(address)) is not None:
                    found.append(Request(ids[call.source], method, target, call.line))
    return found


def _sent(
    evaluator: Evaluator, callee: Any, terms: Any, at: Context, depth: int
) -> Iterator[_Sent]:
    name = evaluator.name(callee, at)
    function = evaluator.aliases(name)[-1]
    if not (isinstance(function, Defined) and evaluator.head(function).kind != "variable"):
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
        for inner, passed in evaluator.declared(function.at.path, FORWARDS + function.key) or ():
            inside = _entered(evaluator, function, evaluator.values(terms, at))
            yield from _sent(evaluator, inner, passed, inside, depth - 1)


def _entered(evaluator: Evaluator, function: Defined, given: Sequence[Value]) -> Context:
    """The inside of a function, with its parameters bound to these arguments."""
    parameters = evaluator.declared(function.at.path, PARAMETERS + function.key) or ()
    bound = []
    for position, (key, default) in enumerate(parameters):
        value = given[position] if position < len(given) else ABSENT
        if value is ABSENT and default is not None:
            value = evaluator.value(default, function.at)
        bound.append((key, value))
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
    if isinstance(value, Result) and isinstance(value.callee, Part):
        value = value.callee  # a call of a method
    if isinstance(value, Part) and value.name in ("toString", "href"):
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
    if (
        isinstance(function, External)
        and function.specifier == "axios"
        and len(function.names) == 1
    ):
        function = Part(_AXIOS, function.names[0])
    client, name = (
        (function.owner, function.name) if isinstance(function, Part) else (function, "request")
    )
    is_instance = isinstance(client, Result) and client.callee == External(
        "axios", "axios", False, ("create",)
    )
    if (client == _AXIOS or is_instance) and name in (*VERBS, "request") and name != "all":
        return client, name
    return None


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
        for receiver, value in evaluator.declared(path, BASE_URLS) or ():
            if evaluator.value(receiver, Context(path)) == client:
                return evaluator.value(value, Context(path))
    if isinstance(client, Result) and client.arguments:
        return _option(evaluator, evaluator.value(client.arguments[0], client.at), "baseURL")
    return ABSENT


def _option(evaluator: Evaluator, options: Value, name: str) -> Value:
    return evaluator.content(member(evaluator, options, name))


def _method(evaluator: Evaluator, options: Value) -> str:
    method = _option(evaluator, options, "method")
    return "GET" if method is ABSENT else text_of(method).upper()


def _path_in(address: str) -> str | None:
    """The path that an address asks of the project's own server. None if it names another host."""
    address = _QUERY.split(address, maxsplit=1)[0]
    if origin := ORIGIN.match(address):
        if CONFIGURED in origin[1] and not THIS_MACHINE.fullmatch(origin[1]):
            address = CONFIGURED + address[origin.end() :]
        elif THIS_MACHINE.fullmatch(origin[1]):
            address = address[origin.end() :] or "/"
        else:
            return None
    if address.startswith(f"{CONFIGURED}/"):
        return UNKNOWN + address[1:].replace(CONFIGURED, UNKNOWN)
    return address.replace(CONFIGURED, UNKNOWN) if address.startswith("/") else None
