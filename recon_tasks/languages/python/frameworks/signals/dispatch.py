"""Signals with `connect` and `send`: Django's, blinker's and Celery's. Internal."""

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File, Site
from recon_tasks.languages.python.frameworks.reading.values import Choice, Made, Snippet, Value
from recon_tasks.languages.python.frameworks.signals.parties import key_of, receive, sender_keys
from recon_tasks.languages.python.frameworks.signals.places import ANY, send
from recon_tasks.languages.python.linking.values import External, Variable, options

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
    for site, made in file.calls("connect", "connect_via", "connected_to"):
        signals = _signals(file, made.receiver)
        if made.method == "connect_via" or site.is_decorator:
            position = 0 if made.method == "connect_via" else None
            _connect(file, part, site, signals, None, made.argument(position, "sender"))
        else:
            receiver, sender = made.argument(0, "receiver"), made.argument(1, "sender")
            _connect(file, part, site, signals, receiver, sender)
    for site in file.method_sites("connect"):
        if site.is_decorator and type(method := file.slots[site.slot]) is facts.Attribute:
            _connect(file, part, site, _signals(file, file.snippet(method.base)), None, None)
    for site, made, applied in file.applications(("receiver",)) if _has_receiver(file) else ():
        if file.is_a(made.callee, "django.receiver"):
            given = made.argument(0, "signal")
            listed = file.items(given) if file.display(given) else [given]
            signals = [signal for it in listed for signal in _signals(file, it)]
            _connect(file, part, site, signals, applied, made.keyword("sender"))


def _has_receiver(file: File) -> bool:
    imports = (it for it in file.slots if type(it) is facts.Import)
    return bool(file.method_sites("receiver")) or any(it.name == "receiver" for it in imports)


def _connect(
    file: File,
    part: Builder,
    site: Site,
    signals: list[str],
    receiver: Snippet | None,
    sender: Snippet | None,
) -> None:
    if signals:
        is_any = not file.options(sender) if sender else True
        is_any = is_any or file.is_a(file.value(sender), "blinker.ANY")
        senders = [ANY] if is_any else sender_keys(file, sender, is_sending=False)
        receive(file, part, site, receiver, signals, senders)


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
