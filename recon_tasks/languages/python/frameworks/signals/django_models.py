"""What Django signals when a model is saved or deleted, or its relations change. Internal.

Where the project overrides `save`, they are sent by its call of `super().save()`.
"""

from collections.abc import Iterator

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.fields.roles import is_model
from recon_tasks.languages.python.frameworks.fields.schema import Schema
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.settings import as_setting, setting
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.frameworks.signals.parties import (
    class_keys,
    is_own,
    key_of,
    listening_keys,
)
from recon_tasks.languages.python.frameworks.signals.places import or_subclass, send, send_as
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Super,
    Value,
    Variable,
    options,
)

_SAVED = ("django.pre_save", "django.post_save")
_DELETED = ("django.pre_delete", "django.post_delete")
_SAVING = (
    "save",
    "save_base",
    "create",
    "get_or_create",
    "update_or_create",
    "create_user",
    "create_superuser",
)
_SIGNALS = {
    f"{prefix}{method}": _DELETED if method == "delete" else _SAVED
    for method in (*_SAVING, "delete")
    for prefix in ("", "a")
}
_RELATING = ("add", "remove", "set", "clear", "aadd", "aremove", "aset", "aclear")
_WRITERS = ("rest_framework.ModelSerializer", "django.ModelForm")


def link(file: File, found: Findings) -> None:
    part = found.part
    sent_by: dict[facts.Term, list[list[str]]] = {}  # by callee
    for site in file.method_sites(*_SIGNALS, *_RELATING, "update"):
        call = file.slots[site.slot]
        method = file.frame.expression(call.function) if type(call) is facts.Call else None
        if type(call) is not facts.Call or type(method) is not facts.Attribute:
            continue
        source = part.id(site.definition.name)
        if method.name in _RELATING:
            for field in _many_to_many(file, method.base):
                send(part, source, site.line, "django.m2m_changed", [field])
            continue
        if method.name in _SIGNALS and (mixin := _mixin_calling_up(file, method)):
            for signal in _SIGNALS[method.name]:
                send_as(part, source, site.line, signal, or_subclass(mixin.id))
        if call.function not in sent_by or method.name == "save":  # which may have a `commit`
            callees = options(file.frame.value(call.function))
            sent_by[call.function] = [list(_senders(file, it, call, method)) for it in callees]
        for senders in filter(None, sent_by[call.function]):
            for signal in _SIGNALS.get(method.name, _SAVED):
                send(part, source, site.line, signal, senders)


def _mixin_calling_up(file: File, method: facts.Attribute) -> Class | None:
    """A class that calls `super().save()` and has no base with that: a model must follow it."""
    above = file.frame.value(method.base)
    if type(above) is not Super or is_model(file.names.resolver, above.after):
        return None
    bases = file.names.ancestors(above.after)[1:]
    has_it = any(isinstance(it, Class) and file.names.in_class(it, method.name) for it in bases)
    return None if has_it else above.after


def models_named(file: File, sender: Snippet | None) -> list[str]:
    """The keys to listen to for `"app.Model"`, a setting that holds that, or the user's model."""
    if (made := file.made(sender)) and file.is_a(made.callee, "django.get_user_model"):
        sender = setting(file, file.path, "AUTH_USER_MODEL")
    label = file.string(as_setting(file, sender) or sender) if sender else None
    if not label or not all(label.partition(".")):
        return []
    model = Schema(file.names).model_named(label, Class(file.path, ""))
    if isinstance(model, Class):
        return listening_keys(file, model)
    return [key_of(file, model)] if model else []


def _senders(file: File, callee: Value, call: facts.Call, method: facts.Attribute) -> Iterator[str]:
    if (
        not isinstance(callee, Function | External)
        or type(owner := callee.receiver) is not Instance
    ):
        return
    resolver = file.names.resolver
    package = (resolver.qualname(callee) or "").partition(".")[0]
    if type(callee) is Function and package not in ("django", "rest_framework"):
        return
    if method.name.endswith("delete") and package != "django":
        return  # another library's `delete` may only mark the row
    item = library.argument(owner, 0)
    if method.name != "update" and type(item) is Instance and is_model(resolver, item):
        is_manager = any(it.endswith(("Manager", "QuerySet")) for it in resolver.ancestry(owner))
        owner = item if is_manager else owner
    if is_model(resolver, owner):
        if method.name != "update":
            yield from class_keys(file, owner.cls, is_exact=not is_own(file, method.base))
    elif isinstance(owner.cls, Class) and method.name in ("save", "create", "update"):
        yield from _written_by(file, Class(owner.cls.path, owner.cls.name), call, method.name)


def _written_by(file: File, cls: Class, call: facts.Call, method: str) -> list[str]:
    """The model that a form or a serializer saves, unless the project does that for it."""
    if not file.is_a(cls, *_WRITERS):
        return []
    commit = dict(call.keywords).get("commit", (*call.arguments, None)[0])
    if method == "save" and commit and file.constant(file.snippet(commit)) is False:
        return []
    own = [file.names.in_class(cls, name) for name in ("create", "update")]
    if method == "save" and all(
        isinstance(it, Function) and not file.names.known_as(it) for it in own
    ):
        return []
    model = file.member(file.member(cls, "Meta"), "model")
    model = file.value(file.assigned(model)) if isinstance(model, Variable) else None
    return class_keys(file, model, is_exact=True) if isinstance(model, Class | External) else []


def _many_to_many(file: File, manager: facts.Term) -> Iterator[str]:
    if type(file.frame.expression(manager)) is not facts.Attribute:
        return
    for it in options(file.frame.refer(manager)):
        if type(it) is Variable and file.names.resolver.names.kind(it.path, it.name) == "variable":
            field = file.head(file.assigned(Variable(it.path, it.name)))
            if isinstance(field, Made) and file.is_a(field.callee, "django.ManyToManyField"):
                yield it.id
