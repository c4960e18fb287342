"""The requests that `requests` and `httpx` send to the project's other services. Internal."""

from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import (
    ANYTHING,
    CONFIGURED,
    ORIGIN,
    hosts_of,
    requested_path,
)
from recon_tasks.languages.python.frameworks.reading.addresses import addresses
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import text
from recon_tasks.languages.python.frameworks.reading.values import Made
from recon_tasks.languages.python.frameworks.routes.clients import is_client
from recon_tasks.languages.python.frameworks.routes.views import VERBS
from recon_tasks.languages.python.linking.values import Function
from recon_tasks.model import UNKNOWN, Request

_METHOD_FIRST = ("request", "stream")
_LIBRARIES = ("requests", "httpx")
_SESSIONS = ("requests.Session()", "requests.session()", "httpx.Client()", "httpx.AsyncClient()")


def link(file: File, found: Findings) -> None:
    for site in file.sites(*VERBS, *_METHOD_FIRST):
        if site.is_decorator:
            continue
        snippet = file.snippet(site.slot)
        if not isinstance(call := file.head(snippet), Made) or _base(file, call) is None:
            continue
        for turn in file.rounds(snippet):
            if isinstance(call := file.head(turn), Made):
                source = found.part.id(site.definition.name)
                for method, path, hosts in _sent(file, call):
                    found.part.requests.append(Request(source, method, path, site.line, (), hosts))


def _sent(file: File, call: Made) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    name = call.method or file.last_word(call.snippet.at(call.call.function))
    is_general = name in _METHOD_FIRST
    method = text(file, call.argument(0, "method")) if is_general else name
    base = _base(file, call) or ""
    url = call.argument(int(is_general), "url")
    is_helped = isinstance(made := file.value(url), Made) and isinstance(made.callee, Function)
    for address in addresses(file, url):
        may_be_test = file.is_test and address.startswith("/") and not is_general
        if may_be_test and call.receiver and is_client(file, call.receiver):
            continue  # `clients` reads a test client's
        if base and not ORIGIN.match(address):
            address = f"{base.rstrip('/')}/{address.lstrip('/')}"
        path = requested_path(address)
        # A wholly unknown address is far more often another party's than the project's.
        if path is not None and (path != ANYTHING or is_helped):
            yield method.upper(), path, hosts_of(address)


def _base(file: File, call: Made) -> str | None:
    """The `base_url` of the call's client, "" if it has none, and None if it is no client's."""
    if any(
        it.partition(".")[0] in _LIBRARIES and "()" not in it for it in file.known_as(call.callee)
    ):
        return ""
    bases = set()
    for client in file.options(call.receiver) if call.receiver else ():
        if not file.is_a(client, *_SESSIONS):
            return None
        given = client.keyword("base_url") if isinstance(client, Made) else None
        bases.update(addresses(file, given) or ["" if isinstance(client, Made) else UNKNOWN])
    base = bases.pop() if len(bases) == 1 else UNKNOWN if bases else None
    return "" if base == UNKNOWN and _is_absolute(file, call) else base


def _is_absolute(file: File, call: Made) -> bool:
    return any(it.startswith(CONFIGURED) for it in addresses(file, call.argument(0, "url")))
