"""Which framework, if any, makes a class a data model. Internal."""

from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader, is_untyped
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.linking.values import Class, External

_BY_BASE = {
    "sqlmodel": "sqlmodel.SQLModel",
    "sqlalchemy": (
        "sqlalchemy.DeclarativeBase sqlalchemy.DeclarativeBaseNoMeta sqlalchemy.declarative_base()"
        " sqlalchemy.registry().generate_base() flask_sqlalchemy.SQLAlchemy().Model"
    ),
    "django": (
        "django.Model django.AbstractUser django.AbstractBaseUser django.PermissionsMixin"
        " django.User django.Group"
    ),
    "pydantic": (
        "pydantic.BaseModel pydantic.RootModel pydantic.GenericModel pydantic.BaseSettings"
        " pydantic_settings.BaseSettings ninja.Schema ninja.ModelSchema ninja.FilterSchema"
    ),
    "typeddict": "typing.TypedDict typing_extensions.TypedDict",
    "namedtuple": "typing.NamedTuple typing_extensions.NamedTuple",
    "enum": (
        "enum.Enum enum.IntEnum enum.StrEnum enum.Flag enum.IntFlag enum.ReprEnum"
        " django.Choices django.TextChoices django.IntegerChoices"
    ),
}
_BY_DECORATOR = {
    "sqlalchemy": (
        "sqlalchemy.registry().mapped sqlalchemy.registry().mapped_as_dataclass"
        " sqlalchemy.as_declarative sqlalchemy.mapped_as_dataclass"
    ),
    "dataclass": "dataclasses.dataclass pydantic.dataclass",
    "attrs": (
        "attr.s attr.attrs attr.dataclass attr.define attr.frozen attr.mutable"
        " attrs.define attrs.frozen attrs.mutable"
    ),
}
_BASES, _DECORATORS = (
    {name: framework for framework, names in table.items() for name in names.split()}
    for table in (_BY_BASE, _BY_DECORATOR)
)
_ORDER = (*_BY_BASE, *_BY_DECORATOR)


def may_be_model(reader: Reader, cls: Class) -> bool:
    """A quick test for a class without decorators, which most classes fail."""
    return any(_leads_to_models(reader, base) for base in reader.names.bases(cls))


def _leads_to_models(reader: Reader, base: Class | External | None) -> bool:
    if base is None or is_untyped(base):
        return True
    if isinstance(base, External):
        return reader.names.known_as(base) in _BASES or ".models." in base.name
    key = "leads to models", base.path, base.name
    return bool(reader.names.lookups.cached(key, _class_leads_to_models, reader.names, base))


def _class_leads_to_models(names: ResolvedNames, cls: Class) -> bool:
    reader = Reader(names)
    header = names.symbol(cls.path, cls.name).cls
    may_declare = header and (header.decorators or header.keywords)
    is_declared = may_declare and framework_of(reader, cls) == "sqlalchemy"
    return names.known_as(cls) in _BASES or bool(is_declared) or may_be_model(reader, cls)


def framework_of(reader: Reader, cls: Class) -> str:
    """The framework's name, or an empty one."""
    names = reader.names
    return names.lookups.cached(("model", cls.path, cls.name), _framework_of, names, cls) or ""


def _framework_of(names: ResolvedNames, cls: Class) -> str:
    header = names.symbol(cls.path, cls.name).cls
    if header is None or names.known_as(cls) in _ROOTS:
        return ""
    reader = Reader(names)
    metaclass = Snippet(cls.path, dict(header.keywords).get("metaclass"))
    if metaclass.term and names.known_as(reader.value(metaclass)) == "sqlalchemy.DeclarativeMeta":
        return "sqlalchemy"
    found = [_BASES[name] for name in reader.inherited(cls) if name in _BASES]
    for decorator in header.decorators:
        value = reader.value(Snippet(cls.path, decorator))
        value = value.callee if isinstance(value, Made) else value
        found += [_DECORATORS[name] for name in reader.known_as(value) if name in _DECORATORS]
    if found:
        return min(found, key=_ORDER.index)
    if not may_be_model(reader, cls):
        return ""
    for base in names.bases(cls):
        if isinstance(base, Class) and framework_of(reader, base) == "sqlalchemy":
            return "sqlalchemy"  # below `@as_declarative()` or the metaclass
    return "django" if _extends_a_published_model(reader, cls) else ""


_ROOTS = ("django.Model", "pydantic.BaseModel", "sqlmodel.SQLModel", "sqlalchemy.DeclarativeBase")


def _extends_a_published_model(reader: Reader, cls: Class) -> bool:
    """A base from another library can't be read, but only a model has Django's model fields."""
    names = reader.names
    ancestors = names.ancestors(cls)
    if not any(isinstance(it, External) and ".models." in it.name for it in ancestors):
        return False
    return any(
        (made := reader.made(Snippet(it.path, names.symbol(it.path, f"{it.name}.{name}").value)))
        and is_django_field(reader, made.callee)
        for it in ancestors
        if isinstance(it, Class)
        for name in names.fields(it)
    )


def is_django_field(reader: Reader, callee: Value) -> bool:
    names = reader.names
    for it in names.ancestors(callee) if isinstance(callee, Class) else [callee]:
        name = names.qualname(it)
        if name.startswith("django.") and name.endswith(("Field", "ForeignKey", "PrimaryKey")):
            return ".forms." not in name
    return False
