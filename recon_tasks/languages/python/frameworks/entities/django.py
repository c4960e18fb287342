"""Django's models: fields, relations and table. Internal."""

import re
from typing import NamedTuple

from recon_tasks.languages.python.frameworks.entities.kinds import framework_of, is_django_field
from recon_tasks.languages.python.frameworks.entities.models import (
    MANY_TO_MANY,
    MANY_TO_ONE,
    ONE_TO_ONE,
    Model,
    Reference,
    field,
    members,
)
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.settings import as_setting, setting
from recon_tasks.languages.python.frameworks.reading.strings import spelling, text
from recon_tasks.languages.python.frameworks.reading.values import Made, Value
from recon_tasks.languages.python.linking.values import Class, External, Function
from recon_tasks.model import UNKNOWN, Field

_RELATIONS = {
    "django.OneToOneField": ONE_TO_ONE,
    "django.ManyToManyField": MANY_TO_MANY,
    "django.ForeignKey": MANY_TO_ONE,
    "mptt.TreeForeignKey": MANY_TO_ONE,
    "modelcluster.ParentalKey": MANY_TO_ONE,
}
_NO_COLUMN = ("django.GenericForeignKey", "django.GenericRelation")

_LOGIN = "password:CharField last_login:DateTimeField"
_PERMISSIONS = "is_superuser:BooleanField groups:ManyToManyField user_permissions:ManyToManyField"
_PROFILE = (
    "username:CharField first_name:CharField last_name:CharField email:EmailField"
    " is_staff:BooleanField is_active:BooleanField date_joined:DateTimeField"
)
_PUBLISHED = {
    "django.AbstractBaseUser": _LOGIN,
    "django.PermissionsMixin": _PERMISSIONS,
    "django.AbstractUser": f"{_LOGIN} {_PERMISSIONS} {_PROFILE}",
}
"""The fields of the abstract models that most projects take from Django."""

_PUBLISHED_TARGETS = {"groups": "auth.Group", "user_permissions": "auth.Permission"}


class _Meta(NamedTuple):
    """What a model's `Meta` says."""

    is_abstract: bool = False
    is_proxy: bool = False
    label: str = ""
    table: str = ""

    @property
    def is_concrete(self) -> bool:
        return not (self.is_abstract or self.is_proxy)


_NO_META = _Meta()


def describe(reader: Reader, cls: Class, framework: str) -> Model:
    names = reader.names
    ancestors = names.ancestors(cls)
    models = {
        it: _meta(reader, it)
        for it in ancestors
        if isinstance(it, Class) and (it == cls or framework_of(reader, it) == framework)
    }
    fields: dict[str, Field] = {}
    references: dict[str, Reference] = {}
    keys: set[str] = set()
    linked: set[Class] = set()  # those that name their link to a parent
    for owner in reversed(ancestors):
        if isinstance(owner, External):
            for name, kind in re.findall(r"(\w+):(\w+)", _PUBLISHED.get(names.known_as(owner), "")):
                if not isinstance(names.in_class(cls, name), Function):
                    fields[name] = Field(
                        name=name, type=kind, inherited_from=names.id_of(owner) or ""
                    )
                if name in _PUBLISHED_TARGETS:
                    references[name] = Reference(name, _PUBLISHED_TARGETS[name], MANY_TO_MANY)
            continue
        for name in names.fields(owner) if owner in models else ():  # not those of a plain class
            made = reader.made(reader.own(owner, name))
            kind, multiplicity = field_class(reader, made.callee) if made else ("", "")
            references.pop(name, None)
            if made is None or not kind:
                fields.pop(name, None)
                continue
            fields[name] = field(name, kind, owner, cls)
            if reader.constant(made.keyword("primary_key")) or kind.endswith("PrimaryKey"):
                keys.add(name)
            if multiplicity:
                home = cls if models[owner].is_abstract else owner
                references[name] = reference(reader, name, made, multiplicity, home)
                linked.update([owner] if made.keyword("parent_link") else ())
    model = Model(framework, None, [*fields.values()], [*references.values()])
    if not models[cls].is_abstract:
        model.topics = [_topic(_label(reader, cls, models[cls]), cls.name.rpartition(".")[2])]
        concrete = [it for it, meta in models.items() if meta.is_concrete]
        model.table = _table(reader, concrete[0], models[concrete[0]]) if concrete else None
        for child in concrete:
            parents = _parents(reader, child, concrete) if len(concrete) > 1 else []
            for parent in () if child in linked else parents:
                name = f"{parent.name.rpartition('.')[2].lower()}_ptr"
                if name not in fields:
                    model.fields.append(field(name, "OneToOneField", child, cls))
                    model.references.append(Reference(name, parent.id, ONE_TO_ONE))
            if not parents and "id" not in fields and keys.isdisjoint(fields):
                fields["id"] = field("id", "AutoField", child, cls)
                model.fields.insert(0, fields["id"])
    return model


def field_class(reader: Reader, callee: Value) -> tuple[str, str]:
    """The name of a class of fields, and the multiplicity if they are relations."""
    if not isinstance(callee, Class | External):
        return "", ""
    names = reader.names
    return names.lookups.cached(("django field", callee), _read_field_class, names, callee) or (
        "",
        "",
    )


def _read_field_class(names: ResolvedNames, callee: Class | External) -> tuple[str, str]:
    reader = Reader(names)
    known = reader.known_as(callee)
    multiplicity = next((it for name, it in _RELATIONS.items() if name in known), "")
    # Another library's field follows Django's way of naming.
    is_foreign = any(it.endswith("Field") and not it.startswith("django.") for it in known)
    is_field = multiplicity or is_foreign or is_django_field(reader, callee)
    if not is_field or not known.isdisjoint(_NO_COLUMN):
        return "", ""
    return callee.name.rpartition(".")[2], multiplicity


def _parents(reader: Reader, cls: Class, concrete: list[Class]) -> list[Class]:
    """The nearest concrete ancestors."""
    parents: list[Class] = []
    covered: set[Class | External] = set()
    for it in reader.names.ancestors(cls)[1:]:
        if it not in covered and isinstance(it, Class) and it in concrete:
            parents.append(it)
            covered.update(reader.names.ancestors(it))
    return parents


def _meta(reader: Reader, cls: Class) -> _Meta:
    names = reader.names
    return names.lookups.cached(("django meta", cls), _read_meta, names, cls) or _NO_META


def _read_meta(names: ResolvedNames, cls: Class) -> _Meta:
    """A model without a `Meta` has that of an abstract base, but is not abstract."""
    reader = Reader(names)
    meta = reader.names.in_class(cls, "Meta")
    if not isinstance(meta, Class):
        return _NO_META
    is_own = meta == Class(cls.path, f"{cls.name}.Meta")
    says_abstract = bool(reader.constant(reader.own(meta, "abstract")))
    if not is_own and not says_abstract:
        return _NO_META
    options = {
        name: reader.own(owner, name)
        for owner, name in members(reader, meta)
        if name in ("proxy", "app_label", "db_table")
    }
    label, table = (text(reader, options.get(name), "") for name in ("app_label", "db_table"))
    return _Meta(
        is_own and says_abstract, bool(reader.constant(options.get("proxy"))), label, table
    )


def _table(reader: Reader, cls: Class, meta: _Meta) -> str | None:
    table = meta.table or f"{_label(reader, cls, meta)}_{cls.name.rpartition('.')[2].lower()}"
    return None if UNKNOWN in table else table


def _label(reader: Reader, cls: Class, meta: _Meta) -> str:
    names, key = reader.names, ("app label", cls.path, 0)
    return meta.label or names.lookups.cached(key, _app_label, names, cls.path) or UNKNOWN


def label_of(reader: Reader, cls: Class) -> str:
    """The label of a model's app."""
    return _label(reader, cls, _meta(reader, cls))


def is_abstract(reader: Reader, cls: Class) -> bool:
    return _meta(reader, cls).is_abstract


def _app_label(names: ResolvedNames, path: str) -> str:
    """The label of the app around a file: the nearest folder with `apps.py` or its own models."""
    own = folder = path.rpartition("/")[0]
    marks = ("apps.py", "models.py", "models/__init__.py")
    while not any(names.lookups.exists(f"{folder}/{mark}".lstrip("/")) for mark in marks):
        if not folder:
            folder = own.removesuffix("/models")
            break
        folder = folder.rpartition("/")[0]
    if folder.endswith("/models") and names.lookups.exists(f"{folder}/__init__.py"):
        folder = folder.removesuffix("/models")
    reader = Reader(names)
    for file in ("apps.py", "__init__.py"):
        for config in names.classes_in(f"{folder}/{file}".lstrip("/")):
            label = reader.string(reader.own(config, "label"))
            if label and reader.is_a(config, "django.AppConfig"):
                return label
    return folder.rpartition("/")[2] or names.module_name(path).partition(".")[0]


def _topic(label: str, name: str) -> str:
    return f"django model {label}.{name.lower()}"


def reference(reader: Reader, name: str, made: Made, multiplicity: str, home: Class) -> Reference:
    if multiplicity == MANY_TO_ONE and reader.constant(made.keyword("unique")):
        multiplicity = ONE_TO_ONE
    to = made.argument(0, "to")
    target = reader.value(to)
    if isinstance(target, Class | External) and to and not as_setting(reader, to):
        written = target.id if isinstance(target, Class) else target.name
        return Reference(name, written, multiplicity)
    if isinstance(target, Made) and reader.is_a(target.callee, "django.get_user_model"):
        to = setting(reader, home.path, "AUTH_USER_MODEL")
    written = text(reader, to)
    if written == "self":
        return Reference(name, home.id, multiplicity)
    if written == UNKNOWN:
        return Reference(name, spelling(reader, made.argument(0, "to")), multiplicity)
    label, _, model = written.rpartition(".")
    near = Class(home.path, model)
    if not label and framework_of(reader, near) == "django" and not is_abstract(reader, near):
        return Reference(name, near.id, multiplicity)
    return Reference(
        name,
        written,
        multiplicity,
        _topic(label or label_of(reader, home), model),
    )
