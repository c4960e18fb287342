"""Django's managers and querysets, which it wires to models at run time. Internal.

A manager or a queryset carries two type arguments: an instance of its model, and its queryset's
class. Django may be inside the project or outside it.
"""

from collections.abc import Callable

from recon_tasks.languages.python.facts import Import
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
_ROLES = {"Model": "model", "Manager": "manager", "BaseManager": "manager", "QuerySet": "queryset"}


def _role(resolver: Resolver, value: Value) -> str | None:
    """Whether a class, or an instance's, is a model, a manager or a queryset."""
    cls = value.cls if type(value) is Instance else value
    if type(cls) is not Class:
        return _read_role(resolver, cls)
    return resolver.lookups.cached(("django role", cls.path, cls.name), _read_role, resolver, cls)


def _read_role(resolver: Resolver, cls: Value) -> str | None:
    for name in resolver.ancestry(cls):
        if name.startswith("django."):
            last = name.rpartition(".")[2]
            if ".db.models." in name and last in _ROLES:
                return _ROLES[last]
            if name.startswith("django.contrib.auth.") and last.endswith(("User", "UserManager")):
                return "manager" if last.endswith("Manager") else "model"
    return None


def _django(
    resolver: Resolver, near: Value, name: str, module: str = "django.db.models"
) -> Class | External:
    """One of Django's classes, as the file that defines `near` would import it."""
    cls = near.cls if type(near) is Instance else near
    found = None
    if type(cls) is Class:
        found = resolver.frame(cls.path).value(Import(module, name))
    return found if isinstance(found, Class | External) else External(f"{module}.{name}")


def _queryset(resolver: Resolver, owner: Instance) -> Instance:
    """The queryset that a manager hands out, or a queryset itself."""
    if _role(resolver, owner) == "queryset":
        return owner
    model, cls = library.argument(owner, 0), library.argument(owner, 1)
    if type(owner.cls) is Class:
        making = resolver.members.inherited(Instance(owner.cls), "get_queryset")
        if type(making) is Function and not _is_djangos(resolver, making):
            made = resolver.calls.result(making)
            if type(made) is Instance and _role(resolver, made) == "queryset":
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
    if name == "_meta" and _role(resolver, owner) == "model":
        return Instance(_django(resolver, owner, "Options", "django.db.models.options"))
    if isinstance(owner, Class):
        if name in _DEFAULT_MANAGERS and _role(resolver, owner) == "model":
            return Instance(_django(resolver, owner, "Manager"), (instance_of(owner),))
        return found
    if name.startswith("_") or _role(resolver, owner) != "manager":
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


def _content(resolver: Resolver, variable: Variable, held: Value) -> Value:
    """A model's manager learns its model, and a field gives its data, which is not the field."""
    if type(held) is not Instance or _role(resolver, variable.receiver) != "model":
        return held
    if _role(resolver, held) == "manager":
        model = instance_of(variable.receiver) or variable.receiver
        return Instance(held.cls, (model, library.argument(held, 1)))
    kinds = {
        name.rpartition(".")[2] for name in resolver.ancestry(held) if name.startswith("django.")
    }
    if not any(kind.endswith(("Field", "ForeignKey")) for kind in kinds):
        return held
    field = resolver.names.symbol(variable.path, variable.name).value
    call = resolver.written(variable.path, field).call()
    to = call.argument(0, "to") if call else None
    if to is None or type(variable.receiver) is not Instance:
        return None
    related: Value = variable.receiver
    if to.text() != "self":
        related = instance_of(to.frame.type_form(to.expression))
    if _role(resolver, related) != "model":
        return None
    if "ManyToManyField" in kinds:
        return Instance(_django(resolver, related, "Manager"), (related,))
    return related


def _result(
    resolver: Resolver, callee: Function | External, argument: Callable[[int], Value]
) -> Value:
    name = callee.name.rpartition(".")[2]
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
    if type(owner) is not Instance or _role(resolver, owner) not in ("manager", "queryset"):
        return None
    if name == "db_manager":
        return owner
    if name == "get_queryset":  # Django's own, as reached through `super()`
        stated = library.argument(owner, 1)
        cls = stated if isinstance(stated, Class) else _django(resolver, owner, "QuerySet")
        return Instance(cls, owner.arguments[:1])
    queryset = _queryset(resolver, owner)
    model = library.argument(queryset, 0)
    if name in _CHAINING or name in _OF_VALUES:
        return queryset if name in _CHAINING else Instance(queryset.cls)
    plain = name[1:] if name in _AWAITED else name
    if plain in _OF_ONE or plain in _OF_PAIR:
        found = model if plain in _OF_ONE else builtin("tuple", model, builtin("bool"))
        return library.awaitable(found) if name in _AWAITED else found
    return builtin("generator", model)


EXTENSION = Extension(attribute=_attribute, content=_content, result=_result)
