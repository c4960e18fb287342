"""Which values are Django's models, managers and querysets. Internal."""

from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.values import Class, Instance, Value

_ROLES = {"Model": "model", "Manager": "manager", "BaseManager": "manager", "QuerySet": "queryset"}


def model_of(resolver: Resolver, value: Value) -> Class | None:
    """The model of a manager or a queryset."""
    if type(value) is not Instance or not value.arguments:
        return None
    model = value.arguments[0] or library.argument(value, 2)
    if type(model) is not Instance or type(model.cls) is not Class:
        return None
    return model.cls if role_of(resolver, value) in ("manager", "queryset") else None


def is_model(resolver: Resolver, value: Value) -> bool:
    """Whether a class, or an instance's, is one of Django's models."""
    return role_of(resolver, value) == "model"


def role_of(resolver: Resolver, value: Value) -> str | None:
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
    if type(cls) is Class and any(".models." in name for name in resolver.ancestry(cls)[1:]):
        from recon_tasks.languages.python.frameworks.entities.kinds import framework_of
        from recon_tasks.languages.python.frameworks.reading.reader import Reader

        framework = framework_of(Reader(ResolvedNames(resolver)), Class(cls.path, cls.name))
        return "model" if framework == "django" else None  # on another library's base
    return None
