"""The clients that tools generate from an OpenAPI document. Internal.

Each has a part that is the same in every project, and too general to follow. It is known by its
names, and treated as a library. `benchmarks/generated_clients.py` runs the real generators.
"""

from collections.abc import Sequence

from recon_tasks.languages import UNKNOWN
from recon_tasks.languages.kit.routing.addresses import ANYTHING, ORIGIN
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript.formulas import NOTHING
from recon_tasks.languages.typescript.frameworks.http_libraries import (
    TEMPLATE_PARAMETER,
    Sender,
    Sent,
    address_in,
    below,
    method_in,
    options_of,
)
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.outcomes import (
    Foreign,
    Frame,
    Object,
    Outcome,
    Reference,
)
from recon_tasks.languages.typescript.linking.paths import join, parent
from recon_tasks.languages.typescript.linking.running import Run
from recon_tasks.languages.typescript.linking.values import Context, Defined
from recon_tasks.languages.typescript.terms import Declared

_ENDINGS = ("request", "createClient", "createConfig", "createRequestFunction", "toPathString")


def is_generated(evaluator: Evaluator, function: Defined) -> bool:
    """Whether this is the part of a generated client that is the same in every project."""
    if not (key := function.key).endswith(_ENDINGS):
        return False
    path = f"/{function.at.path}"
    if key == "HttpClient#request":  # swagger-typescript-api
        beside = Defined(function.at, "HttpClient#mergeRequestParams")
        return bool(evaluator.declared.head(beside).kind)
    if key in ("createClient", "createConfig"):
        return path.endswith(("/client.gen.ts", "/utils.gen.ts", "/client/client.ts"))
    return (
        (key == "request" and path.endswith("/core/request.ts"))
        or (key == "BaseAPI#request" and path.endswith("/runtime.ts"))
        or (key in ("createRequestFunction", "toPathString") and path.endswith("/common.ts"))
    )


def is_plumbing(evaluator: Evaluator, function: Defined) -> bool:
    """Whether what it sends is only what the generated functions hand to it."""
    if function.key == "HttpClient#customFetch":
        return is_generated(evaluator, Defined(function.at, "HttpClient#request"))
    return function.at.path.endswith("core/serverSentEvents.gen.ts")


def sender(run: Run, callee: Reference, path: str) -> Sender | None:
    """For a callee that `is_generated`. None if it sends nothing."""
    function, absent = callee.value, [NOTHING] * 2
    if isinstance(function, Defined) and function.key.lower().endswith(("request", "function")):
        return lambda given: [_sent(run, function, callee.frame, [*given, *absent], path)]
    return None


def with_base(run: Run, sent: Sent, path: str) -> Sent:
    """openapi-generator's Angular services start each address with `configuration.basePath`."""
    start, _, rest = sent.address.partition("/")
    if sent.is_angular and start in (UNKNOWN, ANYTHING) and rest:
        service = Defined(Context(join(parent(path), "../api.base.service.ts")), "BaseService")
        if run.evaluator.declared.head(service).kind:
            default = run.read(Object(service), "basePath")
            if isinstance(default, str):
                base = ORIGIN.sub("", default, count=1)
                return sent._replace(address=below(base, f"/{rest}"))
    return sent


def _sent(
    run: Run, function: Defined, home: Frame | None, given: Sequence[Outcome], path: str
) -> Sent:
    base: Outcome = NOTHING
    if function.key == "request":  # openapi-typescript-codegen, and early Hey API
        settings, options, key = given[0], given[1], "url"
        own = run.read(settings, "BASE")
        later = [value for name, value in options_of(run, settings, path) if name == "BASE"]
        base = later[0] if later else own if isinstance(own, str) else NOTHING
    elif function.key == "HttpClient#request":
        options, key = given[0], "path"
        written = run.read(home.this if home else None, "baseUrl")
        base = ORIGIN.sub("", written, count=1) if isinstance(written, str) else NOTHING
    elif function.key == "BaseAPI#request":  # openapi-generator's typescript-fetch
        options, key = given[0], "path"
        base = _base_path(run, function, "runtime.ts")
    else:  # and its typescript-axios
        written = run.read(given[0], "url")
        if isinstance(written, Foreign):
            written = run.settled(next(iter(written.arguments), None))
        address = ORIGIN.sub("", address_in(written), count=1)  # a stand-in, to parse the path
        method = method_in(run, run.read(given[0], "options"))
        return Sent(method, below(_base_path(run, function, "base.ts"), address))
    address = TEMPLATE_PARAMETER.sub(UNKNOWN, address_in(run.read(options, key)))
    return Sent(method_in(run, options), below(base, address))


def _base_path(run: Run, function: Defined, file: str) -> Outcome:
    """The path of the server in the OpenAPI document. Its host is set where the client is made."""
    home = Frame(join(parent(function.at.path), file))
    written = run.value(f.Named(Declared("BASE_PATH")), home)
    return ORIGIN.sub("", written, count=1) if isinstance(written, str) else NOTHING
