"""The requests that tests make through a framework's test client. Internal."""

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.findings import Findings
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import spelling, texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Term
from recon_tasks.languages.python.frameworks.routes.views import VERBS
from recon_tasks.model import Request

_CLIENTS = (
    "django.Client()", "django.AsyncClient()", "fastapi.TestClient()", "flask.FlaskClient()",
    "httpx.AsyncClient()", "httpx.Client()", "rest_framework.APIClient()", "starlette.TestClient()",
    "werkzeug.Client()",
)  # fmt: skip


def link(file: File, found: Findings) -> None:
    if not file.is_test:
        return
    is_client: dict[facts.Expr, bool] = {}
    for site in file.method_sites(*VERBS):
        call = file.slots[site.slot]
        if site.is_decorator or not isinstance(call, facts.Call) or not call.arguments:
            continue
        method = file.expression(file.term(call.function)).expr
        assert isinstance(method, facts.Attribute)
        if method.base not in is_client:
            is_client[method.base] = _is_client(file, file.term(method.base))
        for path in texts(file, file.term(call.arguments[0])) if is_client[method.base] else ():
            if path.startswith("/"):
                source = file.defined(site.definition).id if site.definition.name else file.path
                found.requests.append(Request(source, method.name.upper(), path, site.line))


def _is_client(file: File, receiver: Term) -> bool:
    """A client that a fixture or a base class supplies has no type to go by, only its name."""
    value = file.value(receiver)
    if file.is_a(value, *_CLIENTS) or (isinstance(value, Made) and value.method == "test_client"):
        return True
    return file.class_of(value) is None and spelling(file, receiver).endswith("client")
