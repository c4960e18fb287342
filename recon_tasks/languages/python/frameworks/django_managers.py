"""Django's managers and querysets, which it wires to models at run time. Internal.

A manager or a queryset carries type arguments: an instance of its model, and its queryset's class.
After `values()` its items are no models, so the model moves to a third. Django may be inside the
project or outside it.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from recon_tasks.languages.python.facts import Import
from recon_tasks.languages.python.frameworks.fields.roles import role_of
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.extension import Extension
from recon_tasks.languages.python.linking.generics import instance_of
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Super,
    Value,
    Variable,
    bare,
    builtin,
    class_of,
)

if TYPE_CHECKING:
    from recon_tasks.languages.python.frameworks.fields.schema import Schema

_CHAINING = frozenset((
    "all", "alias", "annotate", "complex_filter", "defer", "difference", "distinct", "exclude",
    "extra", "filter", "get_queryset", "intersection", "none", "only", "order_by",
    "prefetch_related", "reverse", "select_for_update", "select_related", "union", "using",
))  # fmt: skip
_OF_VALUES = frozenset(("values", "values_list", "dates", "datetimes"))
_OF_ONE = frozenset(("get", "create", "first", "last", "earliest", "latest"))
_OF_PAIR = frozenset(("get_or_create", "update_or_create"))
_AWAITED = frozenset(f"a{name}" for name in _OF_ONE | _OF_PAIR)
_KNOWN = _CHAINING | _OF_VALUES | _OF_ONE | _OF_PAIR | _AWAITED | {
    "as_manager", "from_queryset", "db_manager", "__iter__", "__aiter__", "iterator",
    "get_object_or_404",
}  # fmt: skip
_ON_MANAGER = frozenset(("all", "get_queryset", "db_manager", "from_queryset", "model", "db"))
_DEFAULT_MANAGERS = ("objects", "_default_manager", "_base_manager")
_ON_EVERY_MODEL = frozenset((
    "id", "pk", "save", "asave", "delete", "adelete", "refresh_from_db", "arefresh_from_db",
    "full_clean", "clean", "clean_fields", "validate_unique", "validate_constraints", "objects",
    "DoesNotExist", "MultipleObjectsReturned",
))  # fmt: skip
_OF_VIEWS = frozenset(("get_queryset", "get_object", "filter_queryset"))
_SUPPLIED = frozenset(("queryset", "qs", "obj", "instance"))

_ACCESSOR = External("django.db.models.fields.related_descriptors")
"""The receiver of a relation that is read under another name, such as `book_set` or `author_id`.

Its one argument is what that gives.
"""


def _schema(resolver: Resolver) -> "Schema":
    from recon_tasks.languages.python.frameworks.fields.schema import Schema

    return Schema(ResolvedNames(resolver))


def _django(
    resolver: Resolver, near: Value, name: str, module: str = "django.db.models"
) -> Class | External:
    """One of Django's classes, as the file that defines `near` would import it."""
    cls = near.cls if type(near) is Instance else near
    found = None
    if type(cls) is Class:
        found = resolver.read(resolver.names.imported(cls.path, Import(module, name)))
    return found if isinstance(found, Class | External) else External(f"{module}.{name}")


def _queryset(resolver: Resolver, owner: Instance) -> Instance:
    """The queryset that a manager hands out, or a queryset itself."""
    if role_of(resolver, owner) == "queryset":
        return owner
    model, cls = library.argument(owner, 0), library.argument(owner, 1)
    if type(owner.cls) is Class:
        making = resolver.members.inherited(Instance(owner.cls), "get_queryset")
        if type(making) is Function and not _is_djangos(resolver, making):
            made = resolver.calls.result(making)
            if type(made) is Instance and role_of(resolver, made) == "queryset":
                return Instance(made.cls, (model,))
        for ancestor in resolver.classes.mro(owner.cls):
            for base in resolver.classes.bases(ancestor) if type(ancestor) is Class else ():
                cls = cls or (base.arguments[1] if base and len(base.arguments) == 2 else None)
    if not isinstance(cls, Class | External):
        cls = _django(resolver, owner, "QuerySet")
    return Instance(bare(cls), (model,))


def _is_djangos(resolver: Resolver, function: Function | External) -> bool:
    return (resolver.qualname(function) or "").startswith(("django.db.", "django.shortcuts."))


def _attribute(
    resolver: Resolver, base: Instance | Class | Super, name: str, found: Value
) -> Value:
    owner = base.receiver if isinstance(base, Super) else base
    if name == "_meta" and role_of(resolver, owner) == "model":
        return Instance(_django(resolver, owner, "Options", "django.db.models.options"))
    if isinstance(owner, Class):
        is_manager = name in _DEFAULT_MANAGERS or name.endswith("_objects")
        if is_manager and role_of(resolver, owner) == "model":
            return Instance(_django(resolver, owner, "Manager"), (instance_of(owner),))
        return found
    role = None if name.startswith("_") else role_of(resolver, owner)
    if role == "model" and name not in _ON_EVERY_MODEL:
        return _accessor(resolver, owner, name) or found
    if role is None and name in _OF_VIEWS and type(owner.cls) is Class:
        return _view_method(resolver, owner, name, found)
    if role != "manager":
        return found
    if name == "model":
        return class_of(library.argument(owner, 0))
    queryset = _queryset(resolver, owner)
    if isinstance(base, Super):
        queryset = Instance(_django(resolver, owner, "QuerySet"), queryset.arguments)
    method = resolver.attribute(queryset, name)
    if type(method) is Function:
        return method
    # A manager of another library may have methods that no queryset has.
    is_plain = type(found) is External and found.name.startswith("django.db.models.")
    return method if is_plain and name not in _ON_MANAGER else found


def _accessor(resolver: Resolver, owner: Instance, name: str) -> Value:
    """The relation behind an attribute that Django adds to a model."""
    step = _schema(resolver).attribute(owner.cls, name)
    if step is None or not isinstance(step.member, Variable):
        return None
    given = _related(resolver, step.model, step.is_many)
    return Variable(step.member.path, step.member.name, Instance(_ACCESSOR, (given,)))


def _related(resolver: Resolver, model: Class | External | None, is_many: bool) -> Value:
    if model is None or not is_many:
        return model and Instance(model)
    return Instance(_django(resolver, model, "Manager"), (Instance(model),))


def _view_method(resolver: Resolver, view: Instance, name: str, found: Value) -> Value:
    """A generic view's method. Which of several mixins has it can't be seen, but Django says."""
    if found is None and any(it.startswith("rest_framework.") for it in resolver.ancestry(view)):
        return External(f"rest_framework.generics.GenericAPIView.{name}", (), view)
    return found


def _of_view(resolver: Resolver, callee: Function | External, name: str) -> Value:
    """What a library's `get_queryset` or `get_object` gives for a view or an admin."""
    view = callee.receiver
    if type(view) is not Instance or type(view.cls) is not Class:
        return None
    model = _schema(resolver).served_by(view.cls)
    if model is None or name == "get_object":
        return model and Instance(model)
    return Instance(_django(resolver, model, "QuerySet"), (Instance(model),))


def _argument(resolver: Resolver, function: Function, name: str) -> Value:
    """The queryset or object that a filter set, an admin, a view or a serializer is handed."""
    owner, _, method = function.name.rpartition(".")
    if name not in _SUPPLIED or resolver.names.kind(function.path, owner) != "class":
        return None
    is_one = name in ("obj", "instance")
    model = _schema(resolver).handed_to(Class(function.path, owner), method, is_one=is_one)
    if model is None or is_one:
        return model and Instance(model)
    return Instance(_django(resolver, model, "QuerySet"), (Instance(model),))


def _content(resolver: Resolver, variable: Variable, held: Value) -> Value:
    """A model's manager learns its model, and a field gives its data, which is not the field."""
    if type(variable.receiver) is Instance and variable.receiver.cls == _ACCESSOR:
        return library.argument(variable.receiver, 0)
    if type(held) is not Instance or role_of(resolver, variable.receiver) != "model":
        return held
    if role_of(resolver, held) == "manager":
        model = instance_of(variable.receiver) or variable.receiver
        return Instance(held.cls, (model, library.argument(held, 1)))
    kinds = {
        name.rpartition(".")[2] for name in resolver.ancestry(held) if name.startswith("django.")
    }
    if not any(kind.endswith(("Field", "ForeignKey")) for kind in kinds):
        return held
    if type(variable.receiver) is not Instance:
        return None
    step = _schema(resolver).attribute(variable.receiver.cls, variable.name.rpartition(".")[2])
    return step and _related(resolver, step.model, step.is_many)


def _result(
    resolver: Resolver, callee: Function | External, argument: Callable[[int], Value]
) -> Value:
    name = callee.name.rpartition(".")[2]
    is_outside = type(callee) is External
    if is_outside and name in _OF_VIEWS and (given := _of_view(resolver, callee, name)):
        return given
    if name == "get_user_model" and is_outside and callee.name.startswith("django."):
        return _schema(resolver).user_model()
    if name not in _KNOWN or not _is_djangos(resolver, callee):
        return None
    owner = callee.receiver
    if owner is None and isinstance(callee, External):
        owner = External(callee.name.rpartition(".")[0])
    if name == "get_object_or_404":
        given = argument(0)
        return library.argument(given, 0) if type(given) is Instance else instance_of(given)
    if name == "as_manager" and isinstance(owner, Class | External):
        return Instance(_django(resolver, owner, "Manager"), (None, owner))
    if name == "from_queryset" and isinstance(owner, Class | External):
        return class_of(Instance(bare(owner), (None, argument(0))))
    if type(owner) is not Instance or role_of(resolver, owner) not in ("manager", "queryset"):
        return None
    if name == "db_manager":
        return owner
    if name == "get_queryset":  # Django's own, as reached through `super()`
        stated = library.argument(owner, 1)
        cls = stated if isinstance(stated, Class) else _django(resolver, owner, "QuerySet")
        return Instance(cls, owner.arguments[:1])
    queryset = _queryset(resolver, owner)
    model = library.argument(queryset, 0)
    if name in _CHAINING:
        return queryset
    if name in _OF_VALUES:
        return Instance(queryset.cls, (None, None, model)) if model else queryset
    plain = name[1:] if name in _AWAITED else name
    if plain in _OF_ONE or plain in _OF_PAIR:
        found = model if plain in _OF_ONE else builtin("tuple", model, builtin("bool"))
        return library.awaitable(found) if name in _AWAITED else found
    return builtin("generator", model)


EXTENSION = Extension(argument=_argument, attribute=_attribute, content=_content, result=_result)
