"""Which class a value has, and which libraries' classes that derives from. Internal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.values import (
    Choice,
    Given,
    Instance,
    Made,
    Member,
    Term,
    Value,
)
from recon_tasks.languages.python.linking.values import Class, External, Function

if TYPE_CHECKING:
    from recon_tasks.languages.python.frameworks.reading.reader import Reader

_ANY = External("typing.Any")


def class_of(reader: "Reader", value: Value) -> Value:
    """The class of which a value is an instance."""
    cls = _written_class(reader, value)
    if isinstance(cls, Term) and isinstance(cls.expr, facts.Index):
        cls = reader.value(cls.at(cls.expr.base))
    return cls if isinstance(cls, Class | External) else None


def _written_class(reader: "Reader", value: Value) -> Value:
    match value:
        case Instance(cls):
            return cls
        case Given(annotation=annotation):
            return reader.value(annotation)
        case Made(callee=Function(path, name)):
            symbol = reader.names.symbol(path, name)
            if symbol.function and symbol.function.returns is not None:
                return reader.value(Term(path, symbol.function.returns))
            with reader as allowed:
                returned = reader.value(reader.names.returned(path, name)) if allowed else None
                return class_of(reader, returned)
        case Made(callee=Class() | External() as cls):
            return cls
    return None


def known_as(reader: "Reader", value: Value) -> frozenset[str]:
    """The library names of a value and of all that it derives from.

    A name is a package and a last name, whatever lies between: `django.Model`. A call adds
    `()` and an attribute its name, as in `fastapi.FastAPI().get`.
    """
    names = reader.names
    match value:
        case Class():
            return names.lookups.cached(("lineage", value), _lineage, reader, value) or frozenset()
        case Made(callee=Function()) if not names.known_as(value.callee):
            return _called(known_as(reader, class_of(reader, value)))
        case Made(callee=maker):
            return _called(known_as(reader, maker))
        case Given() | Instance():
            return _called(known_as(reader, class_of(reader, value)))
        case Member(owner, name):
            return frozenset([f"{known}.{name}" for known in known_as(reader, owner)])
        case Choice(options):
            return frozenset().union(*[known_as(reader, option) for option in options])
        case Term(expr=facts.Index(base)):  # `Generic[T]`
            with reader as allowed:
                return known_as(reader, reader.value(value.at(base)) if allowed else None)
    name = names.known_as(value)
    return frozenset((name,) if name else ())


def _called(known: frozenset[str]) -> frozenset[str]:
    return frozenset([f"{name}()" for name in known])


def _lineage(asking: "Reader", cls: Class) -> frozenset[str]:
    own, above = asking.names.known_as(cls), inherited(asking.fresh(), cls)
    return above | {own} if own else above


def is_untyped(base: Value) -> bool:
    """A base that only its expression can show: a call's result, or `Any` for a type checker."""
    return base is None or base == _ANY


def inherited(reader: "Reader", cls: Class) -> frozenset[str]:
    """What the bases of a class are known as."""
    bases: Sequence[Value] = reader.names.bases(cls)
    if any(map(is_untyped, bases)):
        header = reader.names.symbol(cls.path, cls.name).cls
        terms = [Term(cls.path, base) for base in header.bases] if header else []
        bases = [value for term in terms for value in reader.options(term)]
    found = [known_as(reader, base) for base in bases]
    return found[0] if len(found) == 1 else frozenset().union(*found)
