"""Senders and receivers, as they are written in a call. Internal."""

from collections.abc import Iterable, Iterator

from recon_tasks.languages.kit import channels
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.callables import (
    functions_in,
    inferred,
    places_in,
)
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Snippet
from recon_tasks.languages.python.frameworks.signals.places import or_subclass
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Class, External, Function, Value, Variable
from recon_tasks.model import Flow, Put


def key_of(file: File, value: Value) -> str:
    """A library's own things have one key, under any import and inside the library too."""
    if isinstance(value, External):
        return file.names.known_as(External(value.name))
    if isinstance(value, Class | Function | Variable):
        return file.names.known_as(value) or value.id
    return ""


def is_own(file: File, term: facts.Term) -> bool:
    """Whether a term is `self`, `cls` or `super()`, or the class or manager of one."""
    match file.frame.expression(term):
        case facts.Receiver():
            return True
        case facts.Attribute(base, "__class__" | "objects" | "_default_manager"):
            return is_own(file, base)
        case facts.Call(function, arguments):
            name = file.frame.expression(function)
            return name == "super" or (name == "type" and is_own(file, (*arguments, None)[0]))
    return False


def class_keys(file: File, cls: Class | External, *, is_exact: bool) -> list[str]:
    """The keys under which a class sends."""
    key = key_of(file, cls)
    return [key] if is_exact or isinstance(cls, External) else [key, or_subclass(key)]


def listening_keys(file: File, cls: Class) -> list[str]:
    """The keys to listen to for a class: its own, and those of the methods that it inherits."""
    above = [it for it in file.names.ancestors(cls)[1:] if isinstance(it, Class)]
    inherited = [or_subclass(it.id) for it in above if not file.names.known_as(it)]
    return [key_of(file, cls), *inherited]


def sender_keys(file: File, sender: Snippet | None, *, is_sending: bool) -> list[str]:
    """There is none for a sender that can't be told, such as an instance in a parameter."""
    if sender is None:
        return []
    if (constant := file.constant(sender)) is not None:
        return [repr(constant)]
    term = file.opened(sender).term
    if type(term) is facts.Attribute and term.name == "through":  # of a many-to-many field
        field = file.head(sender.at(term.base))
        return [field.id] if isinstance(field, Variable) else []
    keys = []
    for value in inferred(file, sender):
        if isinstance(value, Class) and is_sending:
            keys += class_keys(file, value, is_exact=not is_own(file, sender.term))
        elif isinstance(value, Class):
            keys += listening_keys(file, Class(value.path, value.name))
        elif isinstance(value, Function) or (isinstance(value, External) and not value.receiver):
            keys.append(key_of(file, value))
    if (
        not keys
        and isinstance(variable := file.head(sender), Variable)
        and "." not in variable.name
    ):
        keys.append(variable.id)  # an object that a module holds, such as an application
    return keys


def receiving(
    file: File, site: Site, receiver: Snippet | None, signals: Iterable[str], senders: list[str]
) -> Iterator[Put | Flow]:
    """The halves that connect `receiver`, or at a decorator, the function below it."""
    source = file.defined(site.definition).id if site.definition.name else file.path
    targets = [source] if site.is_decorator else functions_in(file, receiver)
    origins = [] if site.is_decorator else [it for it in places_in(file, receiver) if not it.member]
    for place in (channels.signal(signal, sender) for signal in signals for sender in senders):
        yield from (Put(place, source, site.line, target) for target in targets)
        yield from (Flow(place, source, site.line, it.place, taken=it.taken) for it in origins)
