"""The fields that calls of Django's querysets, managers and models name. Internal."""

from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.fields.expressions import Mentions
from recon_tasks.languages.python.frameworks.fields.roles import is_model, model_of
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Made
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.generics import upper_bound
from recon_tasks.languages.python.linking.values import Class, Instance, Super, Value, options

_OF_LOOKUPS = ("filter", "exclude", "get", "create", "update", "get_or_create", "update_or_create")
_OF_NAMES = (
    "values", "values_list", "order_by", "only", "defer", "select_related", "distinct", "latest",
    "earliest",
)  # fmt: skip
_OF_EXPRESSIONS = ("annotate", "alias", "aggregate")
_OF_OPTIONS: dict[str, tuple[int | None, tuple[str, ...]]] = {
    "bulk_update": (1, ("fields",)),
    "bulk_create": (None, ("update_fields", "unique_fields")),
    "in_bulk": (None, ("field_name",)),
    "dates": (0, ("field_name",)),
    "datetimes": (0, ("field_name",)),
    "save": (None, ("update_fields",)),
    "refresh_from_db": (None, ("fields",)),
    "get_field": (0, ("field_name",)),
}
"""For a method, the position and keywords at which it takes names."""

_OF_MODELS = ("save", "refresh_from_db")
_DEFAULTS = ("defaults", "create_defaults")
_PLAIN = (*_OF_LOOKUPS, *_OF_NAMES, *_OF_EXPRESSIONS, *_OF_OPTIONS, "prefetch_related")
_METHODS = {f"a{name}": name for name in _PLAIN} | {name: name for name in _PLAIN}
_SHORTCUTS = ("get_object_or_404", "get_list_or_404", "aget_object_or_404", "aget_list_or_404")


def link(file: File, found: Findings) -> None:
    models: dict[facts.Term, list[Class]] = {}  # by callee
    for site in file.method_sites(*_METHODS):
        call = file.slots[site.slot]
        if type(call) is not facts.Call or not (call.arguments or call.keywords):
            continue
        function = file.frame.expression(call.function)
        assert type(function) is facts.Attribute
        method = _METHODS[function.name]
        if call.function not in models:
            models[call.function] = list(_models(file, function.base, method))
        for model in models[call.function]:
            made = Made(None, call, file.snippet(site.slot))
            _read(file, _mentions(file, found, site, model), made, method)
    if not file.imported_packages.isdisjoint(("django", "rest_framework")):
        _link_shortcuts(file, found)


def _link_shortcuts(file: File, found: Findings) -> None:
    resolver = file.names.resolver
    for site in file.sites(*_SHORTCUTS):
        made = file.made(file.snippet(site.slot))
        known = file.names.known_as(made.callee) if made else ""
        if made and made.call.arguments and known.startswith(("django.", "rest_framework.")):
            given = file.frame.value(made.call.arguments[0])
            model = given if type(given) is Class else model_of(resolver, given)
            if model and is_model(resolver, model):
                _mentions(file, found, site, model).lookups(made)


def _mentions(file: File, found: Findings, site: Site, model: Class) -> Mentions:
    return Mentions(file, found.part, site.definition.name, site.line, model)


def _models(file: File, receiver: facts.Term, method: str) -> Iterator[Class]:
    resolver, written = file.names.resolver, file.frame.expression(receiver)
    if method == "get_field":
        if type(written) is not facts.Attribute or written.name != "_meta":
            return
        receiver = written.base
    value: Value
    for value in options(upper_bound(file.frame.value(receiver))):
        if method in _OF_MODELS or method == "get_field":
            owner = value.receiver if type(value) is Super else value
            cls = owner.cls if type(owner) is Instance else owner
            if type(cls) is Class and is_model(resolver, cls):
                yield cls
        elif model := model_of(resolver, value.receiver if type(value) is Super else value):
            yield model


def _read(file: File, mentions: Mentions, call: Made, method: str) -> None:
    if method in _OF_LOOKUPS:
        has_defaults = method.endswith("_or_create")
        mentions.lookups(call, *_DEFAULTS if has_defaults else ())
        for name in _DEFAULTS if has_defaults else ():
            mentions.keys(call.keyword(name))
    elif method in _OF_OPTIONS:
        position, keywords = _OF_OPTIONS[method]
        for keyword in keywords:
            mentions.expression(call.argument(position, keyword))
    elif method == "prefetch_related":
        for item in file.items(call.snippet.at(facts.Display("tuple", call.call.arguments))):
            mentions.attributes(file.string(item) or "")
            mentions.expression(item, names=False)
    else:
        for argument in call.arguments:
            mentions.expression(argument, names=method in _OF_NAMES)
        for _, value in call.call.keywords:
            mentions.expression(call.snippet.at(value), names=False)
