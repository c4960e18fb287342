"""The requests that `requests` and `httpx` send to the project's other services. Internal."""

from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.addresses import (
    ANYTHING,
    CONFIGURED,
    ORIGIN,
    requested_path,
)
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.settings import as_setting
from recon_tasks.languages.python.frameworks.reading.strings import text, texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.frameworks.routes.clients import is_client
from recon_tasks.languages.python.frameworks.routes.views import VERBS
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
                for method, path in _sent(file, call):
                    found.part.requests.append(Request(source, method, path, site.line))


def _sent(file: File, call: Made) -> Iterator[tuple[str, str]]:
    name = call.method or file.last_word(call.snippet.at(call.call.function))
    is_general = name in _METHOD_FIRST
    method = text(file, call.argument(0, "method")) if is_general else name
    base = _base(file, call) or ""
    for address in _addresses(file, call.argument(int(is_general), "url")):
        may_be_test = file.is_test and address.startswith("/") and not is_general
        if may_be_test and call.receiver and is_client(file, call.receiver):
            continue  # `clients` reads a test client's
        if base and not ORIGIN.match(address):
            address = f"{base.rstrip('/')}/{address.lstrip('/')}"
        path = requested_path(address)
        # A wholly unknown address is far more often another party's than the project's.
        if path is not None and path != ANYTHING:
            yield method.upper(), path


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
        bases.update(_addresses(file, given) or ["" if isinstance(client, Made) else UNKNOWN])
    base = bases.pop() if len(bases) == 1 else UNKNOWN if bases else None
    return "" if base == UNKNOWN and _is_absolute(file, call) else base


def _is_absolute(file: File, call: Made) -> bool:
    return any(it.startswith(CONFIGURED) for it in _addresses(file, call.argument(0, "url")))


def _addresses(file: File, snippet: Snippet | None) -> list[str]:
    """The texts, with what the environment supplies at the start: its default, or a mark."""
    found = texts(file, snippet)
    if snippet is None or not any(it.startswith(UNKNOWN) for it in found):
        return found
    start = _start(file, snippet)
    return [start + it.removeprefix(UNKNOWN) if it.startswith(UNKNOWN) else it for it in found]


def _start(file: File, snippet: Snippet) -> str:
    with file.limits as within_limits:
        values = file.options(as_setting(file, snippet) or snippet) if within_limits else []
        match values[0] if len(values) == 1 else None:
            case Snippet(term=facts.Format([first, *_]) | facts.Binary("+", first, _)) as value:
                return _start(file, value.at(first))
            case Snippet(term=facts.Index(base, _)) as value:
                is_environment = file.is_a(file.value(value.at(base)), "os.environ")
                return CONFIGURED if is_environment else UNKNOWN
            case Made(method="rstrip", receiver=Snippet() as receiver):
                return _start(file, receiver).rstrip("/")
            case Made() as call if _reads_environment(file, call):
                default = text(file, call.argument(1, "default"), "")
                return default if default and UNKNOWN not in default else CONFIGURED
    return UNKNOWN


def _reads_environment(file: File, call: Made) -> bool:
    is_get = call.method == "get" and call.receiver is not None
    return file.is_a(call.callee, "os.getenv") or (
        is_get and file.is_a(file.value(call.receiver), "os.environ")
    )
