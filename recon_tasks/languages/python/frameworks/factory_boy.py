"""What the factories of factory_boy make: instances of the model in their `Meta`. Internal."""

from collections.abc import Callable

from recon_tasks.languages.python.linking.extension import Extension
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Value,
    builtin,
)

_METHODS = ("create", "build", "create_batch", "build_batch")


def _instance(resolver: Resolver, cls: Class) -> Value:
    if not any(name.startswith("factory.") for name in resolver.ancestry(cls)):
        return None
    from recon_tasks.languages.python.frameworks.fields.schema import Schema
    from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames

    model = Schema(ResolvedNames(resolver)).described_by(Class(cls.path, cls.name))
    return model and Instance(model)


def _result(
    resolver: Resolver, callee: Function | External, argument: Callable[[int], Value]
) -> Value:
    if type(callee) is not External or type(callee.receiver) is not Class:
        return None
    name = callee.name.rpartition(".")[2]
    made = _instance(resolver, callee.receiver) if name in _METHODS else None
    return builtin("list", made) if made and name.endswith("_batch") else made


EXTENSION = Extension(instance=_instance, result=_result)
