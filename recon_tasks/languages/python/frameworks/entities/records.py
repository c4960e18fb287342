"""Dataclasses, attrs, Pydantic, `TypedDict`, `NamedTuple` and enums. Internal."""

from collections.abc import Sequence

from msgspec import Struct

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.entities.kinds import framework_of
from recon_tasks.languages.python.frameworks.entities.models import (
    MANY_TO_ONE,
    ONE_TO_MANY,
    Model,
    Reference,
    field,
    members,
)
from recon_tasks.languages.python.frameworks.reading.annotations import Annotation, plain_type
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.linking.values import Class, Variable

_ATTRS_FIELDS = ("attr.ib", "attr.attrib", "attr.field", "attrs.field")
_NO_FIELDS = frozenset(("classvar", "initvar", "kw_only"))
_FROM_ANY_BASE = ("pydantic", "sqlmodel")

_Held = Sequence[tuple[Class, bool]]
"""The classes in an annotation, each with whether a field holds many of it."""


class _Annotated(Struct):
    is_field: bool = True
    classes: _Held = ()


def declared_fields(reader: Reader, cls: Class) -> dict[str, tuple[Class, facts.Symbol]]:
    """Each field with the class that declares it last, in the order of first declaration."""
    framework, found = framework_of(reader, cls), {}
    for owner, name in members(reader, cls):
        if framework in _FROM_ANY_BASE:
            if (
                name.startswith("_")
                or name == "model_config"
                or reader.names.known_as(owner) in _BASES
            ):
                continue
        elif framework_of(reader, owner) != framework:
            continue
        symbol = reader.names.symbol(owner.path, f"{owner.name}.{name}")
        if symbol.written:
            if _annotated(reader, owner, name).is_field:
                found[name] = owner, symbol
        elif framework == "attrs":
            made = reader.made(Snippet(owner.path, symbol.value))
            if made and reader.is_a(made.callee, *_ATTRS_FIELDS):
                found[name] = owner, symbol
    return found


_BASES = ("pydantic.BaseModel", "pydantic_settings.BaseSettings", "sqlmodel.SQLModel")


def describe_record(reader: Reader, cls: Class, framework: str) -> Model:
    model = Model(framework)
    for name, (owner, symbol) in declared_fields(reader, cls).items():
        model.fields.append(field(name, plain_type(symbol.written), owner, cls))
        model.references += _references(reader, name, _annotated(reader, owner, name).classes)
    if reader.is_a(cls, "pydantic.RootModel") and not model.fields:
        model.fields.append(field("root", "", cls, cls))
    return model


def held_models(reader: Reader, name: str, annotation: Snippet) -> list[Reference]:
    return _references(reader, name, _classes(Annotation(reader, annotation)))


def _references(reader: Reader, name: str, classes: _Held) -> list[Reference]:
    return [
        Reference(name, cls.id, ONE_TO_MANY if is_many else MANY_TO_ONE)
        for cls, is_many in classes
        if framework_of(reader, cls)
    ]


def _classes(annotation: Annotation) -> _Held:
    return [(it.value, it.is_many) for it in annotation.mentions if isinstance(it.value, Class)]


def _annotated(reader: Reader, owner: Class, name: str) -> _Annotated:
    """What a field's annotation says. It is read once for all the classes that inherit it."""
    names, member = reader.names, Variable(owner.path, f"{owner.name}.{name}")
    found = names.lookups.cached(("annotated", member), _read_annotated, names, member)
    return found or _Annotated()


def _read_annotated(names: ResolvedNames, member: Variable) -> _Annotated:
    written = names.symbol(member.path, member.name).annotation
    annotation = Annotation(Reader(names), Snippet(member.path, written))
    return _Annotated(_NO_FIELDS.isdisjoint(annotation.forms), _classes(annotation))


def describe_enum(reader: Reader, cls: Class, framework: str) -> Model:
    """The fields of an enum are its members, each with the type of its value."""
    model = Model(framework)
    for name in reader.names.fields(cls):
        symbol = reader.names.symbol(cls.path, f"{cls.name}.{name}")
        if not symbol.has_value or name.startswith("__") or name[0] == name[-1] == "_":
            continue
        match reader.value(Snippet(cls.path, symbol.value)):
            case Snippet(term=facts.Literal(type) | facts.Display(type)):
                pass
            case Made(callee) if reader.is_a(callee, "enum.nonmember", "builtins.property"):
                continue
            case Made(callee) if reader.is_a(callee, "enum.auto"):
                type = "str" if reader.is_a(cls, "enum.StrEnum", "django.TextChoices") else "int"
            case _:
                type = ""
        model.fields.append(field(name, type, cls, cls))
    return model
