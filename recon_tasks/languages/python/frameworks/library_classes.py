"""What the base classes of model libraries lack, and what their fields hold. Internal.

Any name passes for a member of a library's class. For the bases that projects most often extend
the members are known, so a method that only a subclass defines is not put down to them.
"""

from recon_tasks.languages.python.linking.extension import Extension
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Instance,
    Super,
    Value,
    Variable,
    options,
    union,
)

_DECLARATIVE = "metadata registry type_annotation_map"
_PYDANTIC = """
    Config construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json
    update_forward_refs validate model_computed_fields model_config model_construct model_copy
    model_dump model_dump_json model_extra model_fields model_fields_set model_json_schema
    model_parametrized_name model_post_init model_rebuild model_validate model_validate_json
    model_validate_strings
"""
_DJANGO = """
    DoesNotExist MultipleObjectsReturned NotUpdated adelete arefresh_from_db asave check clean
    clean_fields date_error_message delete from_db full_clean get_constraints get_deferred_fields id
    objects pk prepare_database_save refresh_from_db save save_base serializable_value
    unique_error_message validate_constraints validate_unique
"""
MEMBERS = {
    cls: frozenset(names.split())
    for cls, names in {
        "django.db.models.Model": _DJANGO,
        "pydantic.BaseModel": _PYDANTIC,
        "pydantic.v1.BaseModel": _PYDANTIC,
        "sqlalchemy.orm.DeclarativeBase": _DECLARATIVE,
        "sqlalchemy.orm.DeclarativeBaseNoMeta": _DECLARATIVE,
        "sqlmodel.SQLModel": f"{_PYDANTIC} metadata sqlmodel_update",
    }.items()
}
"""The public members of each, in any recent version."""

_SPECIFIERS = frozenset((
    "pydantic.Field", "pydantic.PrivateAttr", "pydantic.fields.Field",
    "pydantic.fields.PrivateAttr",
    "pydantic.v1.Field", "pydantic.v1.PrivateAttr", "sqlmodel.Field", "sqlmodel.Relationship",
    "sqlalchemy.Column", "sqlalchemy.schema.Column", "attr.Factory", "attrs.Factory",
))  # fmt: skip


def _attribute(
    resolver: Resolver, base: Instance | Class | Super, name: str, found: Value
) -> Value:
    if type(found) is not External or name.startswith("_"):
        return found
    members = MEMBERS.get(found.name.rpartition(".")[0])
    return found if members is None or name in members else None


def _content(resolver: Resolver, variable: Variable, held: Value) -> Value:
    """An instance holds a field's data, and never the object that specifies the field."""
    if type(variable.receiver) is not Instance or not any(map(_is_specifier, options(held))):
        return held
    return union(it for it in options(held) if not _is_specifier(it))


def _is_specifier(value: Value) -> bool:
    return type(value) is Instance and type(value.cls) is External and value.cls.name in _SPECIFIERS


EXTENSION = Extension(attribute=_attribute, content=_content)
