"""Signals with `connect` and `send`: Django's, blinker's and Celery's. Internal."""

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.callables import functions_in
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Choice, Made, Snippet, Value
from recon_tasks.languages.python.frameworks.signals.django_models import models_named
from recon_tasks.languages.python.frameworks.signals.parties import key_of, receiving, sender_keys
from recon_tasks.languages.python.frameworks.signals.places import ANY, confine, send
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import External, Variable, options
from recon_tasks.model import Flow, Put

_CLASSES = (
    "django.Signal", "django.ModelSignal", "blinker.Signal", "blinker.NamedSignal", "celery.Signal",
)  # fmt: skip
_NAMESPACES = ("blinker.Namespace().signal", "flask.Namespace().signal")
_SENDING = ("send", "send_robust", "asend", "asend_robust", "send_async")
_MAX_ALIASES = 20


def link(file: File, found: Findings) -> None:
    part = found.part
    for site, made in file.calls(*_SENDING):
        source = part.id(site.definition.name)
        for signal in _signals(file, made.receiver):
            senders = sender_keys(file, made.argument(0, "sender"), is_sending=True)
            send(part, source, site.line, signal, senders)
    _connect_by_methods(file, part)
    for site, made, applied in file.applications(("receiver",)) if _has_receiver(file) else ():
        if file.is_a(made.callee, "django.receiver"):
            given = made.argument(0, "signal")
            listed = file.items(given) if file.display(given) else [given]
            signals = [signal for it in listed for signal in _signals(file, it)]
            part.halves += _connecting(file, site, signals, applied, made.keyword("sender"))


def _connect_by_methods(file: File, part: Builder) -> None:
    undoing = file.calls("disconnect")
    undone = {key: site.line for site, made in undoing for key in _connections(file, site, made)}
    brief: list[tuple[Put, int]] = []
    for site, made in file.calls("connect", "connect_via", "connected_to"):
        signals = _signals(file, made.receiver)
        if made.method == "connect_via" or site.is_decorator:
            sender = made.argument(0 if made.method == "connect_via" else None, "sender")
            part.halves += _connecting(file, site, signals, None, sender)
            continue
        receiver, sender = made.argument(0, "receiver"), made.argument(1, "sender")
        halves = _connecting(file, site, signals, receiver, sender)
        last = max((undone.get(key, 0) for key in _connections(file, site, made)), default=0)
        if last > site.line:
            brief += [(half, last) for half in halves if type(half) is Put]
        else:
            part.halves += halves
    confine(part, brief)
    for site in file.method_sites("connect"):
        if site.is_decorator and type(method := file.slots[site.slot]) is facts.Attribute:
            signals = _signals(file, file.snippet(method.base))
            part.halves += _connecting(file, site, signals, None, None)


def _connections(file: File, site: Site, made: Made) -> list[tuple[str, str, str]]:
    """The function that connects or disconnects, with each signal and receiver."""
    signals = _signals(file, made.receiver) if site.definition.name else []
    receivers = functions_in(file, made.argument(0, "receiver")) if signals else []
    return [(site.definition.name, signal, it) for signal in signals for it in receivers]


def _has_receiver(file: File) -> bool:
    imports = file.terms(facts.Import)
    return bool(file.method_sites("receiver")) or any(it.name == "receiver" for it in imports)


def _connecting(
    file: File, site: Site, signals: list[str], receiver: Snippet | None, sender: Snippet | None
) -> list[Put | Flow]:
    if not signals:
        return []
    if not (sender and file.options(sender)) or file.is_a(file.value(sender), "blinker.ANY"):
        return list(receiving(file, site, receiver, signals, [ANY]))
    senders = sender_keys(file, sender, is_sending=False)
    if any(signal.startswith("django.") for signal in signals):
        senders += models_named(file, sender)
    return list(receiving(file, site, receiver, signals, senders))


def _signals(file: File, snippet: Snippet | None) -> list[str]:
    """The keys of the signals that a snippet may be."""
    if snippet is None:
        return []
    if found := _keys(file, file.head(snippet), _MAX_ALIASES):
        return found
    if snippet.bound or snippet.path != file.path:
        return []
    # An attribute that a method assigns: all instances share one place.
    resolver = file.names.resolver
    return [
        it.id
        for it in options(file.frame.refer(snippet.term))
        if type(it) is Variable
        for name in resolver.ancestry(resolver.read(it))
        if file.names.known_as(External(name)) in _CLASSES
    ][:1]


def _keys(file: File, value: Value, aliases: int) -> list[str]:
    match value:
        case External():  # only a signal has both halves
            return [key_of(file, value)]
        case Choice(choices) if aliases:
            return [key for it in choices for key in _keys(file, it, aliases - 1)]
        case Variable() if aliases:
            held = file.head(file.assigned(value))
            if isinstance(held, Made) and file.is_a(held.callee, *_CLASSES):
                return [key_of(file, value)]
            return _keys(file, held, aliases - 1)
        case Made() if (name := file.string(value.argument(0, "name"))) is not None:
            if file.is_a(value.callee, "blinker.signal"):
                return [f"blinker {name!r}"]
            namespace = file.head(value.receiver)
            if isinstance(namespace, Variable) and file.is_a(value.callee, *_NAMESPACES):
                return [f"{namespace.id} {name!r}"]
    return []
