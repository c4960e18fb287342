"""Django's models: fields, relations and table. Internal."""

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
from recon_tasks.languages.python.frameworks.reading.names import Names
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.settings import as_setting, setting
from recon_tasks.languages.python.frameworks.reading.strings import spelling, text
from recon_tasks.languages.python.frameworks.reading.values import Made, Term, Value
from recon_tasks.languages.python.linking.values import Class, External, Variable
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


def describe(reader: Reader, cls: Class, framework: str) -> Model:
    names = reader.names
    label, fields, references = _label(reader, cls), {}, {}
    for base in reversed(names.ancestors(cls)):
        published = _PUBLISHED.get(names.known_as(base), "") if isinstance(base, External) else ""
        for name, _, type in (it.partition(":") for it in published.split()):
            fields[name] = Field(name=name, type=type, inherited_from=names.id_of(base) or "")
            if name in _PUBLISHED_TARGETS:
                references[name] = Reference(name, _PUBLISHED_TARGETS[name], MANY_TO_MANY)
    keys = set()
    for owner, name in members(reader, cls):
        if framework_of(reader, owner) != framework:
            continue  # Django takes no fields from a plain class
        made = reader.made(reader.assigned(Variable(owner.path, f"{owner.name}.{name}")))
        references.pop(name, None)
        if made is None or not _is_field(reader, made):
            fields.pop(name, None)
            continue
        fields[name] = field(name, names.qualname(made.callee).rpartition(".")[2], owner, cls)
        if reader.constant(made.keyword("primary_key")) or fields[name]["type"].endswith(
            "PrimaryKey"
        ):
            keys.add(name)
        home = cls if _is_abstract(reader, owner) else owner
        if reference := _reference(reader, name, made, home):
            references[name] = reference
    model = Model(framework, _table(reader, cls), [*fields.values()], [*references.values()])
    if not _is_abstract(reader, cls):
        model.topics = [_topic(label, cls.name.rpartition(".")[2])]
        _add_implicit(reader, cls, model, has_key=bool(keys & fields.keys()))
    return model


def _is_field(reader: Reader, made: Made) -> bool:
    if reader.is_a(made.callee, *_NO_COLUMN):
        return False
    if is_django_field(reader, made) or reader.is_a(made.callee, *_RELATIONS):
        return True
    # Another library's field, which follows Django's way of naming.
    return any(
        it.endswith("Field") and not it.startswith("django.") for it in reader.known_as(made.callee)
    )


def _add_implicit(reader: Reader, cls: Class, model: Model, *, has_key: bool) -> None:
    """Add the primary key that Django adds, and the link to each concrete parent."""
    concrete = [it for it in reader.names.ancestors(cls) if _is_concrete(reader, it)]
    named = {it["name"] for it in model.fields}
    for child in concrete:
        assert isinstance(child, Class)
        parents = _parents(reader, child)
        for parent in parents:
            name = f"{parent.name.rpartition('.')[2].lower()}_ptr"
            if name not in named and not _has_parent_link(reader, child):
                model.fields.append(field(name, "OneToOneField", child, cls))
                model.references.append(Reference(name, parent.id, ONE_TO_ONE))
        if not parents and not has_key and "id" not in named:
            model.fields.insert(0, field("id", "AutoField", child, cls))
            named.add("id")


def _has_parent_link(reader: Reader, cls: Class) -> bool:
    variables = [Variable(cls.path, f"{cls.name}.{name}") for name in reader.names.fields(cls)]
    calls = [reader.made(reader.assigned(variable)) for variable in variables]
    return any(call and reader.constant(call.keyword("parent_link")) for call in calls)


def _is_concrete(reader: Reader, cls: Value) -> bool:
    return (
        isinstance(cls, Class)
        and framework_of(reader, cls) == "django"
        and not _is_abstract(reader, cls)
        and not reader.constant(_option(reader, cls, "proxy"))
    )


def _parents(reader: Reader, cls: Class) -> list[Class]:
    """The nearest concrete ancestors."""
    parents: list[Class] = []
    covered: set[Class | External] = set()
    for it in reader.names.ancestors(cls)[1:]:
        if it not in covered and isinstance(it, Class) and _is_concrete(reader, it):
            parents.append(it)
            covered.update(reader.names.ancestors(it))
    return parents


def _is_abstract(reader: Reader, cls: Class) -> bool:
    return bool(reader.constant(reader.assigned(Variable(cls.path, f"{cls.name}.Meta.abstract"))))


def _option(reader: Reader, cls: Class, name: str) -> Term | None:
    """An option of `Meta`. A model without one has that of an abstract base."""
    meta = reader.names.in_class(cls, "Meta")
    if not isinstance(meta, Class):
        return None
    owner = Class(meta.path, meta.name.rpartition(".")[0])
    found = (
        reader.names.in_class(meta, name) if owner == cls or _is_abstract(reader, owner) else None
    )
    return reader.assigned(found) if isinstance(found, Variable) else None


def _table(reader: Reader, cls: Class) -> str | None:
    if _is_abstract(reader, cls):
        return None
    if not _is_concrete(reader, cls):
        parents = _parents(reader, cls)
        if not parents:
            return None
        cls = parents[0]
    default = f"{_label(reader, cls)}_{cls.name.rpartition('.')[2].lower()}"
    table = text(reader, _option(reader, cls, "db_table"), default)
    return None if UNKNOWN in table else table


def _label(reader: Reader, cls: Class) -> str:
    names = reader.names
    stated = text(reader, _option(reader, cls, "app_label"), "")
    return (
        stated
        or names.lookups.cached(("app label", cls.path, 0), _app_label, names, cls.path)
        or UNKNOWN
    )


def _app_label(names: Names, path: str) -> str:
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
            label = reader.string(reader.assigned(Variable(config.path, f"{config.name}.label")))
            if label and reader.is_a(config, "django.AppConfig"):
                return label
    return folder.rpartition("/")[2] or names.module_name(path).partition(".")[0]


def _topic(label: str, name: str) -> str:
    return f"django model {label}.{name.lower()}"


def _reference(reader: Reader, name: str, made: Made, home: Class) -> Reference | None:
    known = reader.known_as(made.callee)
    multiplicity = next((it for field, it in _RELATIONS.items() if field in known), None)
    if multiplicity is None:
        return None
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
    if not label and reader.names.symbol(near.path, near.name).cls and _is_concrete(reader, near):
        return Reference(name, near.id, multiplicity)
    return Reference(name, written, multiplicity, _topic(label or _label(reader, home), model))
