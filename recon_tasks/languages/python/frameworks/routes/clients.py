"""The requests that tests make through a framework's test client. Internal."""

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.pytest import fixture_for, is_filled
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import (
    Given,
    Instance,
    Made,
    Snippet,
    Value,
)
from recon_tasks.languages.python.frameworks.routes.views import VERBS
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Function
from recon_tasks.model import Request

_CLIENTS = (
    "django.Client()", "django.AsyncClient()", "fastapi.TestClient()", "flask.FlaskClient()",
    "httpx.AsyncClient()", "httpx.Client()", "rest_framework.APIClient()", "starlette.TestClient()",
    "werkzeug.Client()",
)  # fmt: skip
_TEST_CASES = (
    "django.SimpleTestCase", "django.TestCase", "django.TransactionTestCase",
    "django.LiveServerTestCase", "django.StaticLiveServerTestCase", "flask_testing.TestCase",
    "rest_framework.APITestCase", "rest_framework.APISimpleTestCase",
    "rest_framework.APITransactionTestCase", "rest_framework.APILiveServerTestCase",
)  # fmt: skip
_OF_TEST_CASES = ("client", "async_client")
_OF_PLUGINS = ("client", "async_client", "admin_client")  # pytest-django's and pytest-flask's


def link(file: File, found: Findings) -> None:
    """It runs only for test code."""
    clients: dict[facts.Term, bool] = {}
    for site in file.method_sites(*VERBS):
        call = file.slots[site.slot]
        if site.is_decorator or not isinstance(call, facts.Call) or not call.arguments:
            continue
        method = file.opened(file.snippet(call.function)).term
        assert isinstance(method, facts.Attribute)
        if method.base not in clients:
            clients[method.base] = is_client(file, file.snippet(method.base))
        if clients[method.base]:
            _request(file, found, site, method.name.upper(), file.snippet(call.arguments[0]))
    for site, check in file.calls("assertRedirects"):
        if address := fetched_by(file, check):
            _request(file, found, site, "GET", address)


def _request(file: File, found: Findings, site: Site, method: str, address: Snippet) -> None:
    for path in texts(file, address):
        if path.startswith("/"):
            source = found.part.id(site.definition.name)
            found.part.requests.append(Request(source, method, path, site.line))


def fetched_by(file: File, check: Made) -> Snippet | None:
    """The address that Django's `assertRedirects` goes on to request, unless it is told not to."""
    if not (check.receiver and file.is_a(file.class_of(file.value(check.receiver)), *_TEST_CASES)):
        return None
    fetches = check.argument(5, "fetch_redirect_response")
    return None if fetches and not file.constant(fetches) else check.argument(1, "expected_url")


def is_client(file: File, receiver: Snippet) -> bool:
    written = file.opened(receiver).term
    if isinstance(written, facts.Attribute) and written.name in _OF_TEST_CASES:
        owner = file.class_of(file.value(receiver.at(written.base)))
        if file.is_a(owner, *_TEST_CASES):
            return True
    with file.limits as within_limits:
        values = file.options(receiver) if within_limits else []
        return bool(values) and all(_holds_client(file, value) for value in values)


def _holds_client(file: File, value: Value) -> bool:
    if file.is_a(value, *_CLIENTS):
        return True
    match value:
        case Made(method="test_client"):
            return True
        case Made(callee=Function() as function):
            return _gives_client(file, function)
        case Given(annotation=Snippet(term=facts.Attribute(_, "test_client"))):
            return True  # `self.client = app.test_client()`
        case Given(function, name, None) if is_filled(file.names.resolver, function, name):
            fixture = fixture_for(file.names.resolver, function, name)
            return _gives_client(file, fixture) if fixture else name in _OF_PLUGINS
    return False


def _gives_client(file: File, function: Function) -> bool:
    """Whether a function returns or yields a client."""
    header = file.names.header(function)
    if header and header.returns is not None:
        annotation = Snippet(function.path, header.returns)
        if isinstance(header.returns, facts.Index) and header.returns.items:  # `Iterator[Client]`
            annotation = annotation.at(header.returns.items[0])
        return file.is_a(Instance(file.value(annotation)), *_CLIENTS)
    returned = file.names.returned(function.path, function.name)
    display = file.display(returned)
    given = file.items(returned) if display and display.type == "generator" else [returned]
    return bool(given) and all(is_client(file, it) for it in given)
