"""Django REST framework: routers, viewsets, actions and API views. Internal."""

from collections.abc import Iterator

from msgspec.structs import replace

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import NOTHING, Mount, Needs, Role, Router
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.fields.schema import Schema
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import text, texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Member, Snippet, Value
from recon_tasks.languages.python.frameworks.routes.django_names import name_route
from recon_tasks.languages.python.frameworks.routes.routers import Family, Routers
from recon_tasks.languages.python.frameworks.routes.views import (
    VERBS,
    allowed_verbs,
    called,
    decorators_of,
    guard,
    handler_id,
    methods,
    own_method,
)
from recon_tasks.languages.python.linking.values import Class, External, Function
from recon_tasks.model import UNKNOWN

_PACKAGE = "rest_framework"
_NESTED = (
    "rest_framework_nested.NestedSimpleRouter()",
    "rest_framework_nested.NestedDefaultRouter()",
)
_ROLES = dict.fromkeys(
    (f"{_PACKAGE}.SimpleRouter()", f"{_PACKAGE}.DefaultRouter()", *_NESTED), Role.ROUTER
)
_LIST = {"get": "list", "post": "create"}
_DETAIL = {"get": "retrieve", "put": "update", "patch": "partial_update", "delete": "destroy"}
_WRITES = ("post", "put", "patch")
_OF_REQUESTS = ("parser_classes", "renderer_classes", "throttle_classes")
_OF_QUERIES = ("filterset_class", "filter_backends", "pagination_class")
_HOOKS = ("initial", "get_permissions", "get_authenticators", "get_throttles", "check_permissions")
"""Methods of a view that the framework calls for every request."""

_GENERIC_HOOKS = ("get_serializer", "get_serializer_class", "get_serializer_context")
_READING = ("get_queryset", "filter_queryset")
_HOOKS_OF_VERBS = {
    "get": _READING,
    "post": ("perform_create",),
    "put": (*_READING, "get_object", "perform_update"),
    "patch": (*_READING, "get_object", "perform_update", "update"),
    "delete": (*_READING, "get_object", "perform_destroy"),
}
"""Those that its own actions call, which stand for them where the project has no method."""


def link(file: File, found: Findings) -> None:
    routers = _routers(file, found)
    for site, call in file.calls("register"):
        for owner in file.options(call.receiver):
            router = routers.of_value(owner)
            if router is None or router.role != Role.ROUTER:
                continue
            viewset = file.value(call.argument(1, "viewset"))
            model = Schema(file.names).served_by(viewset) if isinstance(viewset, Class) else None
            default = model.name.rpartition(".")[2].lower() if model else UNKNOWN
            basename = text(file, call.argument(2, "basename"), default)
            for prefix in texts(file, call.argument(0, "prefix")):
                for path, name, action in _routes(file, owner, prefix.removeprefix("^"), viewset):
                    found.route(router, path, action, site.line)
                    name_route(found, f"{basename}-{name}")
    for _, call in file.calls("extend"):
        match file.value(call.receiver), file.value(call.argument(0)):
            case Member(outer, "registry"), Member(inner, "registry"):
                if (parent := routers.of_value(outer)) and (child := routers.of_value(inner)):
                    found.mount(child, Mount(parent))
    if found.routes:
        routers.note_aliases()


def _routers(file: File, found: Findings) -> Routers:
    return Routers(file, found, Family("django", _ROLES, configure=_configure))


def _configure(file: File, made: Made | None) -> tuple[str, Needs]:
    """Only the routers of drf-nested-routers have a prefix."""
    prefix = ""
    while made and file.is_a(made, *_NESTED) and len(prefix) < 1000:
        lookup = text(file, made.keyword("lookup"))
        prefix = f"{text(file, made.argument(1, 'parent_prefix'))}/(?P<{lookup}_pk>[^/.]+)/{prefix}"
        made = file.made(made.argument(0, "parent_router"))
    return prefix, NOTHING


def mount_router(file: File, found: Findings, value: Value, parent: Router, line: int) -> bool:
    """Mount `value.urls`. Gives whether `value` can be a router."""
    router = _routers(file, found).of_value(value)
    if router is not None:
        found.mount(router, Mount(parent))
    if file.is_a(value, f"{_PACKAGE}.DefaultRouter()"):
        cls = file.class_of(value)
        if file.constant(file.attribute(cls, "include_root_view")) is not False:
            root = file.names.id_of(External(f"{_PACKAGE}.routers.APIRootView"))
            found.route(parent, "", Action("GET", root, _PACKAGE), line)
    return router is not None


def _routes(
    file: File, router: Value, prefix: str, viewset: Value
) -> Iterator[tuple[str, str, Action]]:
    """Each path, with the end of its name and an action."""

    def option(name: str) -> object:
        return file.constant(router.keyword(name)) if isinstance(router, Made) else None

    def setting(name: str, default: str) -> str:
        return text(file, file.attribute(viewset, name), default)

    def path(*pieces: str) -> str:
        joined = "/".join(filter(None, (prefix, *pieces)))
        return f"{joined}/" if joined and option("trailing_slash") is not False else joined

    name = setting("lookup_url_kwarg", "") or setting("lookup_field", "pk")
    if option("use_regex_path") is False:
        lookup = f"<{setting('lookup_value_converter', 'str')}:{name}>"
    else:
        lookup = f"(?P<{name}>{setting('lookup_value_regex', '[^/.]+')})"
    routes = [
        (path(), "list", _mapped(file, viewset, _LIST)),
        (path(lookup), "detail", _mapped(file, viewset, _DETAIL)),
    ]
    for call, mapping in _extra_actions(file, viewset):
        is_detail = file.constant(call.argument(1, "detail"))
        method = next(iter(mapping.values()))
        rest = text(file, call.argument(2, "url_path"), method)
        name = text(file, call.argument(3, "url_name"), method.replace("_", "-"))
        routes.append(
            (path(lookup if is_detail else "", rest), name, _mapped(file, viewset, mapping, call))
        )
    if not any(actions for *_, actions in routes):  # what it answers is decided outside the project
        action = Action(ANY, handler_id(file, viewset), _PACKAGE)
        yield f"{prefix}/{UNKNOWN}".lstrip("/"), UNKNOWN, action
    for route, name, actions in routes:
        for action in actions:
            yield route, name, action


def _extra_actions(file: File, viewset: Value) -> list[tuple[Made, dict[str, str]]]:
    """Each `@action`, with the name of the method that answers each HTTP method."""
    extra: dict[str, tuple[Made, dict[str, str]]] = {}
    for name in file.names.decorated_methods(viewset) if isinstance(viewset, Class) else ():
        for snippet in decorators_of(file, own_method(file, viewset, name)):
            match file.value(snippet):
                case Made(callee) as call if file.is_a(callee, f"{_PACKAGE}.action"):
                    verbs = methods(file, call.argument(0, "methods"), ["GET"])
                    extra[name] = call, {verb.lower(): name for verb in verbs}
                case Member(Member(Function(_, first), "mapping"), verb):
                    if (first := first.rpartition(".")[2]) in extra:
                        extra[first][1][verb] = name
    return list(extra.values())


def _inherits(file: File, cls: Value, action: str) -> bool:
    """Whether one of the framework's classes gives `cls` an action. Their names say so."""
    word = action.removeprefix("partial_").title()
    for known in file.known_as(cls):
        package, _, name = known.partition(".")
        name = {"ReadOnlyModelViewSet": "ListRetrieve"}.get(name, name)
        is_whole = name == "ModelViewSet" and action in (*_LIST.values(), *_DETAIL.values())
        if package == _PACKAGE and (word in name or is_whole):
            return True
    return False


def _mapped(
    file: File, cls: Value, mapping: dict[str, str], call: Made | None = None
) -> list[Action]:
    allowed = [*allowed_verbs(file, cls), ANY.lower()]
    return [
        _action(file, cls, verb, method, call)
        for verb, name in mapping.items()
        if verb in allowed
        if (method := own_method(file, cls, name)) or _inherits(file, cls, name)
    ]


def _action(
    file: File, cls: Value, verb: str, method: Function | None, call: Made | None
) -> Action:
    def setting(name: str) -> Snippet | None:
        return (call and call.keyword(name)) or file.attribute(cls, name)

    guards = _permissions(file, setting("authentication_classes"), setting("permission_classes"))
    # The serializer of a viewset says nothing of what an extra action takes and gives.
    is_extra = call is not None and file.is_a(call.callee, f"{_PACKAGE}.action")
    named = call.keyword("serializer_class") if call and is_extra else setting("serializer_class")
    models = () if verb == "delete" else _models(file, file.value(named))
    needs = Needs(guards, models=models if verb in _WRITES else ())
    options = _OF_QUERIES if verb != "post" or is_extra else ()
    given = [setting(name) for name in (*_OF_REQUESTS, *options)]
    uses = [id for snippet in given for id in _classes(file, snippet)]
    if isinstance(cls, Class):
        model = Schema(file.names).served_by(cls)
        uses += [model.id] if model else []
        hooks = [*_HOOKS]
        if method is None:
            hooks += _HOOKS_OF_VERBS.get(verb, ()) + (_GENERIC_HOOKS if verb != "delete" else ())
        uses += [hook.id for name in hooks if (hook := own_method(file, cls, name))]
    handler = handler_id(file, method or cls)
    return Action(verb.upper(), handler, _PACKAGE, needs, models, tuple(dict.fromkeys(uses)))


def _classes(file: File, snippet: Snippet | None) -> list[str]:
    """The project's classes that an option names, alone or in a list."""
    values = map(file.value, [snippet, *file.items(snippet)] if snippet else [])
    return [it.id for it in values if isinstance(it, Class) and not file.names.known_as(it)]


def _models(file: File, serializer: Value) -> tuple[str, ...]:
    """A serializer, and the model in its `Meta`."""
    if not isinstance(serializer, Class):
        return ()
    model = file.value(file.attribute(file.names.in_class(serializer, "Meta"), "model"))
    return (serializer.id, model.id) if isinstance(model, Class) else (serializer.id,)


def _permissions(file: File, *lists: Snippet | None) -> tuple[str, ...]:
    found, waiting = [], [item for snippet in lists for item in file.items(snippet)]
    while waiting:
        snippet = file.opened(waiting.pop(0))
        if isinstance(snippet.term, facts.Derived) and snippet.term.operation == "invert":
            waiting.insert(0, snippet.at(snippet.term.base))
        elif isinstance(snippet.term, facts.Binary):  # `IsAdmin | IsOwner`
            waiting[:0] = snippet.at(snippet.term.left), snippet.at(snippet.term.right)
        elif not file.is_a(called(file, snippet), f"{_PACKAGE}.AllowAny"):
            found.append(guard(file, snippet))
    return tuple(found)


def is_view(file: File, cls: Value) -> bool:
    return any(name.startswith(_PACKAGE) for name in file.known_as(cls))


def class_actions(file: File, cls: Value, call: Made, guards: tuple[str, ...]) -> list[Action]:
    """What `cls.as_view(...)` answers."""
    if mapping := file.mapping(call.argument(0, "actions")):
        actions = [
            _action(file, cls, str(verb), own_method(file, cls, text(file, name)), call)
            for verb, name in mapping.items()
            if verb in VERBS
        ]
    else:
        generic = any(
            name.endswith("APIView") and name != f"{_PACKAGE}.GenericAPIView"
            for name in file.known_as(cls)
        )
        actions = []
        for verb in allowed_verbs(file, cls, call):
            names = [it[verb] for it in (_LIST, _DETAIL) if verb in it and generic]
            names = [name for name in names if _inherits(file, cls, name)]
            if (method := own_method(file, cls, verb)) or names:
                method = method or own_method(file, cls, names[0])
                actions.append(_action(file, cls, verb, method, call))
    actions = actions or [_action(file, cls, ANY, None, call)]
    return [replace(it, needs=Needs(guards) + it.needs) for it in actions]


def function_actions(file: File, view: Value, decorators: list[Snippet]) -> list[Action]:
    """What a function answers if it is an `@api_view`."""
    verbs: list[str] = []
    guards: tuple[str, ...] = ()
    for snippet in decorators:
        made, name = file.made(snippet), file.names.known_as(called(file, snippet))
        if made and name == f"{_PACKAGE}.api_view":
            verbs = methods(file, made.argument(0, "http_method_names"), ["GET"])
        elif made and name in (
            f"{_PACKAGE}.permission_classes",
            f"{_PACKAGE}.authentication_classes",
        ):
            guards += _permissions(file, made.argument(0))
        elif not name.startswith((_PACKAGE, "drf_")):
            guards += (guard(file, snippet),)
    return [Action(verb, handler_id(file, view), _PACKAGE, Needs(guards)) for verb in verbs]
