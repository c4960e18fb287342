"""What the base classes of model libraries lack, and what their fields hold. Internal.

Any name passes for a member of a library's class. For the bases that projects most often extend
the members are known, so a method that only a subclass defines is not put down to them.
"""

from recon_tasks.languages.python.linking import library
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

_TEST_CASES = frozenset((
    "django.test.SimpleTestCase", "django.test.TransactionTestCase", "django.test.TestCase",
    "rest_framework.test.APISimpleTestCase", "rest_framework.test.APITransactionTestCase",
    "rest_framework.test.APITestCase", "unittest.IsolatedAsyncioTestCase",
))  # fmt: skip
_OF_TEST_CASES = frozenset((
    "addAsyncCleanup", "asyncSetUp", "asyncTearDown", "async_client", "async_client_class",
    "available_apps", "captureOnCommitCallbacks", "client", "client_class", "databases",
    "ensure_connection_patch_method", "enterAsyncContext", "fixtures", "loop_factory",
    "modify_settings", "reset_sequences", "serialized_rollback", "setUpTestData", "settings",
))  # fmt: skip
"""What they add to `unittest.TestCase`, other than assertions."""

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


def _lacks(cls: str, name: str) -> bool:
    if name.startswith("_"):
        return False
    if cls in _TEST_CASES:
        is_inherited = library.has_member("unittest.TestCase", name)
        return not (is_inherited or name.startswith("assert") or name in _OF_TEST_CASES)
    return cls in MEMBERS and name not in MEMBERS[cls]


EXTENSION = Extension(attribute=_attribute, content=_content, lacks=_lacks)
