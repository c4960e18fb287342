"""What a call into an HTTP library sends. Internal."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.routing.addresses import ANYTHING, CONFIGURED, ORIGIN
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.formulas import NOTHING
from recon_tasks.languages.typescript.linking.outcomes import (
    OPEN_PATH,
    OPEN_VALUE,
    Argument,
    Closure,
    Foreign,
    Frame,
    Hole,
    Outcome,
    Reference,
    text_in,
)
from recon_tasks.languages.typescript.linking.paths import join, parent
from recon_tasks.languages.typescript.linking.running import Run
from recon_tasks.languages.typescript.linking.values import Defined, External, Global, Value

METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
_SPELLED = {
    spelling: name.upper() for name in METHODS for spelling in (name, name.upper(), f"${name}")
} | {"del": "DELETE"}

BUILDERS = ("query", "mutation")
SENDERS = (
    *_SPELLED, "fetch", "request", "axios", "ky", "$fetch", "ofetch", "useFetch", "useLazyFetch",
    "useSWR", "createRequestFunction", *BUILDERS,
)  # fmt: skip
_BASE_URL, _INTERCEPTOR, _SET_CONFIG = "defaults.baseURL", "interceptors.request.use", "setConfig"
OPTIONS = (_BASE_URL, _INTERCEPTOR, _SET_CONFIG, "BASE")


class Library(NamedTuple):
    """How one library's clients are called. Each takes an address, or options that hold one."""

    base: tuple[str, ...] = ()  # the options that hold the start of every address
    makers: tuple[str, ...] = ()  # functions that give a client; "" is the library itself
    data_before_options: bool = False  # in `post`, `put` and `patch`
    method_first: bool = False  # called as `request("GET", address)`
    has_templates: bool = False  # it fills in `{id}`


_FETCH = Library()
_AXIOS = Library(("baseURL",), ("create",), data_before_options=True)
_ANGULAR = Library(method_first=True)
_OFETCH = Library(("baseURL",), ("create",))
_AGENT = Library(makers=("agent",), method_first=True)
_SUPERTEST = Library(makers=("", "agent"))
_GENERATED = Library(("baseUrl", "baseURL"), ("", "createClient"), has_templates=True)
_PACKAGES = {
    **dict.fromkeys(("node-fetch", "cross-fetch", "isomorphic-fetch", "undici"), _FETCH),
    **dict.fromkeys(("axios", "redaxios", "@nuxtjs/axios", "@nestjs/axios"), _AXIOS),
    **dict.fromkeys(("ky", "got"), Library(("prefixUrl", "prefix"), ("create", "extend"))),
    **dict.fromkeys(
        ("openapi-fetch", "@hey-api/client-fetch", "@hey-api/client-axios"), _GENERATED
    ),
    "@angular/common/http": _ANGULAR,
    "ofetch": _OFETCH,
    "superagent": _AGENT,
    "supertest": _SUPERTEST,
}
_CLIENTS = (
    "fetch", "ofetch", "$fetch", "HttpClient", "HttpService", "Axios", "AxiosInstance",
    "AxiosStatic", "NuxtAxiosInstance", "KyInstance", "$Fetch", "Client", "client", "SuperTest",
)  # fmt: skip
_NUXT = ("$fetch", "useFetch", "useLazyFetch")
_STARTS = tuple(
    f"src/{name}.{suffix}"
    for name in ("main", "index", "App")
    for suffix in ("ts", "tsx", "js", "jsx")
)
TEMPLATE_PARAMETER = re.compile(r"\{\w+\}")
_MAX_LINKS = 8


class Sent(NamedTuple):
    method: str
    address: str
    is_angular: bool = False  # so that the application's interceptors apply
    interface: str = ""  # the topic of the notes that give its method, if it has none


class _Client(NamedTuple):
    library: Library
    itself: Outcome
    settings: tuple[Argument, ...] = ()  # that it was made with, the last first


Sender = Callable[[Sequence[Outcome]], list[Sent]]
"""From a call's arguments to its requests."""


def sender(run: Run, callee: Outcome, path: str) -> Sender | None:
    """None if `callee` is no library's way to send. `path` is the file with the call."""
    absent = [NOTHING] * 3
    client, name = _client(callee), "request"
    if client is None:
        owner, name = _split(callee)
        if name in BUILDERS and (base := _redux_base(run, owner)) is not None:
            return lambda given: _redux(run, base, [*given, *absent][0], path)
        client = _client(owner) if name in _SPELLED or name in ("request", "raw") else None
    if client is None:
        return None
    return lambda given: [_sent(run, client, name, [*given, *absent], path)]


def is_swr(callee: Outcome) -> bool:
    value = callee.value if type(callee) is Reference else None
    return type(value) is External and value.package == "swr" and not value.names


def _redux_base(run: Run, api: Outcome) -> Outcome:
    """The base of what RTK Query's `createApi` made, or of what was injected into that."""
    for _ in range(_MAX_LINKS):
        if not isinstance(api, Foreign):
            break
        match api.origin:
            case Reference(External(package="@reduxjs/toolkit", names=["createApi"])):
                query = run.read(next(iter(api.arguments), None), "baseQuery")
                if isinstance(query, Foreign) and _split(query.origin)[1] == "fetchBaseQuery":
                    base = run.read(next(iter(query.arguments), NOTHING), "baseUrl")
                    return ANYTHING if base is None else base
                return ANYTHING
        api = api.origin
    return None


def _redux(run: Run, base: Outcome, definition: Outcome, path: str) -> list[Sent]:
    query = run.read(definition, "query")
    if query == NOTHING:
        return []
    asked = run.call(query, (None,), path)
    if isinstance(asked, Closure):
        address = address_in(run.read(asked, "url"))
        return [Sent(method_in(run, asked), below(base, address))]
    return [Sent("GET", below(base, address_in(asked)))]


def _split(callee: Outcome) -> tuple[Outcome, str]:
    """The `a` and `b` of `a.b`."""
    if type(callee) is Foreign and callee.name:
        return callee.origin, callee.name
    value = callee.value if type(callee) is Reference else None
    if type(value) is External and value.names:
        owner = External(value.package, value.specifier, value.stdlib, value.names[:-1])
        return Reference(owner), value.names[-1]
    if type(value) is Global and "." in value.name:
        start, _, name = value.name.rpartition(".")
        return Reference(Global(start)), name
    return None, ""


def _client(value: Outcome, depth: int = _MAX_LINKS) -> _Client | None:
    if type(value) is Hole and type(value.type) is External:
        value = Reference(value.type)
    if type(value) is Reference:
        library = _library(value.value)
        return _Client(library, value) if library else None
    if type(value) is not Foreign or value.name:
        return None
    maker, settings = value.origin, value.arguments[:1]
    function = maker.value if type(maker) is Reference else None
    if type(function) is Defined and function.key == "createClient":
        return _Client(_GENERATED, value, settings)
    if not depth:
        return None
    owner, name = _split(maker)
    made = _PACKAGES.get(function.specifier) if type(function) is External else None
    if made and name in made.makers:
        return _Client(made, value, settings if made.base else ())
    if (outer := _client(owner, depth - 1)) and name in outer.library.makers:
        return _Client(outer.library, value, (*settings, *outer.settings))
    return None


def _library(name: Value) -> Library | None:
    """The library of which a name is a client as it stands."""
    if type(name) is Global:
        return _FETCH if name.name == "fetch" else _OFETCH if name.name in _NUXT else None
    if type(name) is not External:
        return None
    if name.specifier == "nuxt/app" and len(name.names) == 1 and name.names[0] in _NUXT:
        return _OFETCH
    library = _PACKAGES.get(name.specifier)
    is_client = library and (name.names[-1] in _CLIENTS if name.names else "" not in library.makers)
    return library if is_client else None


def _sent(run: Run, client: _Client, name: str, given: list[Outcome], path: str) -> Sent:
    library, method = client.library, _SPELLED.get(name)
    if method is None and library.method_first and given[1] != NOTHING:
        method = text_in(given.pop(0)).upper()
    target = given[0]
    has_data = library.data_before_options and method in ("POST", "PUT", "PATCH")
    options = given[2 if has_data else 1]
    if isinstance(target, Closure) and isinstance(target.formula, f.Routine):
        target = run.call(target, (), path)  # `useFetch(() => address)`
    if isinstance(target, Foreign) and target.origin == Reference(Global("Request")):
        target, inner, *_ = *run.each(target.arguments[:2]), NOTHING, NOTHING
        options = inner if run.read(options, "method") == NOTHING else options
    elif isinstance(target, Closure | Reference) or (
        isinstance(target, Hole) and target.text == OPEN_VALUE and library.base and not method
    ):
        target, options = run.read(target, "url"), target
    address = address_in(target)
    if library.has_templates:
        address = TEMPLATE_PARAMETER.sub(UNKNOWN, address)
    if library is _ANGULAR and address[:1].isalpha() and not ORIGIN.match(address):
        address = f"/{address}"  # it starts at the page's `<base>`
    base = _base(run, client, options, path)
    if library is _AXIOS:
        address, base = _intercepted(run, client, address, base, path)
    return Sent(method or method_in(run, options), below(base, address), library is _ANGULAR)


def method_in(run: Run, options: Outcome) -> str:
    method = run.read(options, "method")
    return "GET" if method == NOTHING else text_in(method).upper()


def address_in(target: Outcome) -> str:
    text = text_in(target)
    return {UNKNOWN: ANYTHING, OPEN_VALUE: OPEN_PATH}.get(text, text)


def below(base: Outcome, address: str) -> str:
    if base in (NOTHING, "") or ORIGIN.match(address) or address.startswith(CONFIGURED):
        return address
    return f"{address_in(base).rstrip('/')}/{address.lstrip('/')}"


def _base(run: Run, client: _Client, options: Outcome, path: str) -> Outcome:
    names = client.library.base
    # Options that can't be read are seldom more than headers, so they don't hide the address.
    for name in names:
        own = run.read(options, name)
        if isinstance(own, str) or (isinstance(own, Hole) and own.text.startswith(CONFIGURED)):
            return own
    configured = []
    for name, value in options_of(run, client.itself, path) if names else ():
        if name == _BASE_URL:
            return value
        configured += [value] * (name == _SET_CONFIG)
    for settings in run.each((*configured, *client.settings)):
        if isinstance(settings, Foreign) and (settings.arguments or _is_config(settings.origin)):
            settings = run.settled(next(iter(settings.arguments), NOTHING))
        for name in names:
            if (base := run.read(settings, name)) != NOTHING:
                return base
    return NOTHING


def _is_config(maker: Outcome) -> bool:
    """Hey API's `createConfig`, which adds nothing to an address."""
    match maker:
        case Reference(Defined(key="createConfig") | External(names=["createConfig"])):
            return True
    return False


def _intercepted(
    run: Run, client: _Client, address: str, base: Outcome, path: str
) -> tuple[str, Outcome]:
    """The address and the base after the client's interceptors, where those can be read."""
    for name, interceptor in options_of(run, client.itself, path):
        if name == _INTERCEPTOR:
            entries = ("url", address), ("baseURL", f.Given("base", False, False))
            config = Closure(f.Table(entries), Frame(path, {"base": base}))
            changed = run.call(interceptor, (config,), path)
            if isinstance(url := run.read(changed, "url"), str):
                address, base = url, run.read(changed, "baseURL")
    return address, base


def options_of(run: Run, client: Outcome, path: str) -> Iterator[tuple[str, Outcome]]:
    """What is set on a client here, beside the client, or at the package's start."""
    homes = [path, *([client.path] if isinstance(client, Foreign) else [])]
    packages = run.evaluator.modules.packages.around(parent(path))[:1] or [""]
    for home in dict.fromkeys((*homes, *_starts(packages[0]))):
        for option in run.evaluator.declared.options(home):
            frame = run.frame(home, {}, None)
            if _identity(run.value(option.client, frame)) == _identity(client):
                yield option.name, run.value(option.value, frame)


@lru_cache(maxsize=256)
def _starts(package: str) -> list[str]:
    return [join(package, name) for name in _STARTS]


def _identity(client: Outcome) -> object:
    if isinstance(client, Foreign):
        return client.path, client.call
    return client.value if isinstance(client, Reference) else object()
