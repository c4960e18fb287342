"""What a FastAPI handler takes: its dependencies, parameters and body. Internal."""

from recon_tasks.languages.kit.routing.mounts import NOTHING, Needs
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.entities.records import declared_fields
from recon_tasks.languages.python.frameworks.reading.annotations import Annotation, plain_type
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.routes.views import guard, models_in
from recon_tasks.languages.python.linking.values import Class, Function

_DEPENDS = ("fastapi.Depends", "fastapi.Security")
_LOCATIONS = {
    "fastapi.Path": "path",
    "fastapi.Query": "query",
    "fastapi.Header": "header",
    "fastapi.Cookie": "cookie",
    "fastapi.Body": "body",
    "fastapi.Form": "body",
    "fastapi.File": "body",
}
_LOCATIONS |= {name.replace("fastapi", "ninja"): it for name, it in _LOCATIONS.items()}
_SUPPLIED = [
    f"{package}.{name}"
    for package in ("fastapi", "starlette")
    for name in (
        "Request",
        "Response",
        "WebSocket",
        "HTTPConnection",
        "BackgroundTasks",
        "SecurityScopes",
    )
]
_SUPPLIED += ["django.HttpRequest", "django.HttpResponse"]
_UPLOADS = ("ninja.UploadedFile", "fastapi.UploadFile", "starlette.UploadFile")


def dependencies(file: File, snippet: Snippet | None) -> Needs:
    """The needs of `dependencies=[Depends(...), ...]`."""
    needs, signatures = NOTHING, _Signatures(file)
    for item in file.items(snippet):
        if (made := file.made(item)) and file.is_a(made.callee, *_DEPENDS):
            needs += signatures.dependency(made.argument(0, "dependency"))
    return needs


def needs_of(file: File, handler: Value, supplied: int = 0) -> Needs:
    """`supplied` is how many of the first parameters the framework fills."""
    return _Signatures(file).of(handler, supplied)


class _Signatures:
    def __init__(self, file: File) -> None:
        self._file = file
        self._seen: set[str] = set()

    def dependency(self, snippet: Snippet | None) -> Needs:
        """A dependency is a guard. What it depends on in turn is not, but its parameters count."""
        if snippet is None:
            return NOTHING
        file = self._file
        value = file.value(snippet)
        if isinstance(value, Made) and isinstance(value.callee, Function):
            value = file.value(file.names.returned(value.callee.path, value.callee.name))
        elif isinstance(value, Made):
            value = file.member(value, "__call__")
        with file.limits as within_limits:
            inner = self.of(value) if within_limits else NOTHING
        return Needs((guard(file, snippet),), inner.parameters, inner.models, inner.required)

    def of(self, value: Value, supplied: int = 0) -> Needs:
        names = self._file.names
        if not isinstance(value, Function | Class) or value.id in self._seen:
            return NOTHING
        self._seen.add(value.id)
        function = names.in_class(value, "__init__") if isinstance(value, Class) else value
        header = names.header(function)
        if header and isinstance(function, Function):
            taken = [(function.path, it) for it in header.parameters[names.is_bound(function) :]]
        else:
            taken = self._fields(value) if isinstance(value, Class) else []
        needs = NOTHING
        for path, parameter in taken[supplied:]:
            if not parameter.name.startswith("*"):
                needs += self._parameter(path, parameter)
        return needs

    def _makes_dependency(self, call: Made) -> bool:
        """`Depends` is typed as `Any`, so a function that returns one often is too."""
        return self._file.is_a(self._file.class_of(call), *_DEPENDS, "typing.Any")

    def _fields(self, model: Class) -> list[tuple[str, facts.Parameter]]:
        return [
            (owner.path, facts.Parameter(name, it.annotation, it.value, it.has_value, it.written))
            for name, (owner, it) in declared_fields(self._file, model).items()
        ]

    def _alias(self, marker: Made) -> str | None:
        """The name in the request. Of several that Pydantic accepts, the first."""
        file, validated = self._file, marker.keyword("validation_alias")
        choices = file.made(validated)
        if choices and file.is_a(choices.callee, "pydantic.AliasChoices"):
            validated = choices.argument(0)
        return file.string(validated) or file.string(marker.keyword("alias"))

    def _parameter(self, path: str, parameter: facts.Parameter, location: str = "") -> Needs:
        file = self._file
        annotation = Annotation(file, Snippet(path, parameter.annotation))
        name, values = parameter.name, [mention.value for mention in annotation.mentions]
        alias = None
        for value in values:  # Ninja's `Query[Filters]`
            location = _LOCATIONS.get(file.names.known_as(value), location)
        for snippet in (*annotation.metadata, Snippet(path, parameter.default)):
            if marker := file.made(snippet):
                if file.is_a(marker.callee, *_DEPENDS):
                    named = marker.argument(0, "dependency")
                    return self.dependency(named or annotation.bare)
                if isinstance(marker.callee, Function) and self._makes_dependency(marker):
                    return Needs((guard(file, snippet),))
                for known in file.known_as(marker):
                    location = _LOCATIONS.get(known.removesuffix("()"), location)
                alias = self._alias(marker) or alias
                if file.constant(marker.keyword("convert_underscores")) is False:
                    alias = alias or name
        if any(file.is_a(value, *_SUPPLIED) for value in values):
            return NOTHING
        models = models_in(file, annotation)
        if models and location in ("query", "header", "cookie") and models[0] not in self._seen:
            self._seen.add(models[0])
            needs = Needs(models=models)
            for field in self._fields(annotation.classes[0]):
                needs += self._parameter(*field, location)
            return needs
        is_upload = any(file.is_a(value, *_UPLOADS) for value in values)
        if not location and (models or is_upload or annotation.is_collection):
            location = "body"
        name = alias or (name.replace("_", "-") if location == "header" else name)
        required = (name,) if not models and self._is_required(path, parameter) else ()
        return Needs((), ((name, location, plain_type(parameter.written)),), models, required)

    def _is_required(self, path: str, parameter: facts.Parameter) -> bool:
        """It has no default, or a marker such as `Query()` that gives none."""
        file = self._file
        marker = file.made(Snippet(path, parameter.default))
        if not (marker and file.is_a(marker.callee, *_LOCATIONS, "pydantic.Field")):
            return not parameter.has_default
        default = marker.argument(0, "default") or marker.keyword("default_factory")
        value = file.value(default)
        term = value.term if isinstance(value, Snippet) else None
        return default is None or (isinstance(term, facts.Literal) and term.type == "ellipsis")
