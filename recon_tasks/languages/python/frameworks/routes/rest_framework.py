"""Django REST framework: routers, viewsets, actions and API views. Internal."""

from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action
from recon_tasks.languages.kit.routing.mounts import NOTHING, Mount, Needs, Role, Router
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import text, texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Member, Snippet, Value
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


def link(file: File, found: Findings) -> None:
    routers = _routers(file, found)
    for site, call in file.calls("register"):
        for owner in file.options(call.receiver):
            router = routers.of_value(owner)
            if router is None or router.role != Role.ROUTER:
                continue
            viewset = file.value(call.argument(1, "viewset"))
            for prefix in texts(file, call.argument(0, "prefix")):
                for path, action in _routes(file, owner, prefix.removeprefix("^"), viewset):
                    found.route(router, path, action, site.line)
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


def _routes(file: File, router: Value, prefix: str, viewset: Value) -> Iterator[tuple[str, Action]]:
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
        (path(), _mapped(file, viewset, _LIST)),
        (path(lookup), _mapped(file, viewset, _DETAIL)),
    ]
    for call, mapping in _extra_actions(file, viewset):
        is_detail = file.constant(call.argument(1, "detail"))
        rest = text(file, call.argument(2, "url_path"), next(iter(mapping.values())))
        routes.append(
            (path(lookup if is_detail else "", rest), _mapped(file, viewset, mapping, call))
        )
    if not any(actions for _, actions in routes):  # what it answers is decided outside the project
        yield f"{prefix}/{UNKNOWN}".lstrip("/"), Action(ANY, handler_id(file, viewset), _PACKAGE)
    for route, actions in routes:
        for action in actions:
            yield route, action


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
    return Action(verb.upper(), handler_id(file, method or cls), _PACKAGE, needs, models)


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
        if isinstance(snippet.term, facts.Binary):  # `IsAdmin | IsOwner`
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
    return [
        Action(it.method, it.handler, _PACKAGE, Needs(guards) + it.needs, it.responses)
        for it in actions
    ]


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
