"""What handlers have in common in all web frameworks. Internal."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from recon_tasks.languages.kit.routing.endpoints import ANY
from recon_tasks.languages.python.frameworks.entities.kinds import framework_of
from recon_tasks.languages.python.frameworks.reading.annotations import Annotation
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import spelling, text
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Class, External, Function, Variable
from recon_tasks.model import UNKNOWN

VERBS = ("get", "post", "put", "patch", "delete", "head", "options", "trace")
_DESCRIBING = (
    "drf_spectacular.*", "drf_yasg.*", "flasgger.swag_from", "apifairy.other_responses",
    "flask_apispec.doc", "apiflask.*.doc", "flask_smorest.*.doc", "flask_smorest.*.alt_response",
    "flask_restx.*.doc", "flask_restx.*.response", "flask_restx.*.param",
)  # fmt: skip
_ROUTING = (*VERBS, "route", "api_route", "websocket", "websocket_route")


def methods(file: File, snippet: Snippet | None, default: Iterable[str]) -> list[str]:
    """The HTTP methods in a list. ANY stands for those that can't be read."""
    found = [text(file, item).upper() for item in file.items(snippet)] or default
    return list(dict.fromkeys(ANY if UNKNOWN in method else method for method in found))


def handler_id(file: File, value: Value) -> str | None:
    """A view that a call makes is stood for by the function or class that makes it."""
    value = value.callee if isinstance(value, Made) else value
    return file.names.id_of(value) if isinstance(value, Function | Class | External) else None


def own_method(file: File, cls: Value, name: str) -> Function | None:
    """A method that the project gives a class, and not a framework that lies in the project."""
    found = file.names.in_class(cls, name) if isinstance(cls, Class) else None
    if isinstance(found, Variable):  # `post = get`
        found = file.value(file.assigned(found))
    return found if isinstance(found, Function) and not file.names.known_as(found) else None


def decorators_of(file: File, value: Value) -> list[Snippet]:
    if not isinstance(value, Function | Class):
        return []
    symbol = file.names.symbol(value.path, value.name)
    header = symbol.function or symbol.cls
    return [Snippet(value.path, decorator) for decorator in header.decorators] if header else []


def called(file: File, snippet: Snippet) -> Value:
    """What a decorator or dependency names: `requires` in `requires("admin")`."""
    value = file.head(snippet)
    while isinstance(value, Made):
        value = file.head(value.snippet.at(value.call.function))
    return value


def guard(file: File, snippet: Snippet) -> str:
    """The id of a decorator, dependency or permission, or else its name as written."""
    return file.names.id_of(called(file, snippet)) or spelling(file, snippet)


def guards_among(file: File, wrappers: Iterable[Snippet]) -> tuple[str, ...]:
    """All but those that only describe the view for its OpenAPI document."""

    def describes(wrapper: Snippet) -> bool:
        names = file.known_as(called(file, wrapper))
        return any(fnmatchcase(name, it) for name in names for it in _DESCRIBING)

    return tuple([guard(file, it) for it in wrappers if not describes(it)])


def unwrap(file: File, snippet: Snippet | None) -> tuple[Value, list[Snippet]]:
    """The view in `login_required(cache(60)(view))`, and the calls around it."""
    outermost = value = file.value(snippet)
    wrappers: list[Snippet] = []
    while isinstance(value, Made) and value.method != "as_view" and len(wrappers) < 20:
        wrappers.append(value.snippet)
        value = file.value(value.argument(0))
    match value:
        case Function() | Made(method="as_view"):
            return value, wrappers
        case External(name) if not name.startswith("builtins."):
            return value, wrappers
    return outermost, []  # a call that is given no view makes one


def view_at(file: File, site: Site, given: Snippet | None) -> tuple[Value, list[Snippet]]:
    """The view that a site decorates or is `given`, and what wraps it other than further routes."""
    view: Value
    if site.is_decorator:
        view, wrappers = file.defined(site.definition), file.decorators(site)
    else:
        view, wrappers = unwrap(file, given)
        wrappers += decorators_of(file, view)
    calls = [(snippet, file.made(snippet)) for snippet in wrappers]
    return view, [snippet for snippet, made in calls if made is None or made.method not in _ROUTING]


def models_in(file: File, annotation: Annotation) -> tuple[str, ...]:
    """The ids of the data models in an annotation."""
    found = [it.id for it in annotation.classes if framework_of(file, it) not in ("", "enum")]
    return tuple(dict.fromkeys(found))


def returned_models(file: File, handler: Value) -> tuple[str, ...]:
    header = file.names.header(handler)
    if header is None or not isinstance(handler, Function):
        return ()
    return models_in(file, Annotation(file, Snippet(handler.path, header.returns)))


def allowed_verbs(file: File, cls: Value, call: Made | None = None) -> list[str]:
    """The methods, in lower case, that a Django view's `http_method_names` leaves it."""
    listed = call and call.keyword("http_method_names")
    allowed = methods(file, listed or file.attribute(cls, "http_method_names"), [ANY])
    return [verb for verb in VERBS if verb.upper() in allowed or ANY in allowed]
