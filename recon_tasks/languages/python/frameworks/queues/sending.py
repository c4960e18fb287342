"""The calls that queue a task: by its methods, by its name, or by a schedule. Internal."""

from collections.abc import Iterator

from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.queues.queuing import queue, queue_from
from recon_tasks.languages.python.frameworks.queues.tasks import WRAPPED, Task, made_by, task_of
from recon_tasks.languages.python.frameworks.reading.callables import Held, inferred, places_in
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.frameworks.signals.places import send
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Function, Instance
from recon_tasks.model import UNKNOWN

_PUBLISHING = ("delay", "apply_async", "delay_on_commit", "apply_async_on_commit")
_SIGNING = ("s", "si", "signature", "subtask", "map", "starmap", "chunks")
_AMENDING = ("set", "on_error", "clone")
_CANVASES = ("celery.chain", "celery.group", "celery.chord")
_MAX_PIECES = 200
_METHODS = {
    "celery": (*_PUBLISHING, *_SIGNING, "apply"),
    WRAPPED: (*_PUBLISHING, "s", "si", "apply"),
    "dramatiq": ("send", "send_with_options", "message", "message_with_options"),
    "rq": ("delay", "enqueue"),
    "django": ("enqueue", "aenqueue"),
}
_ALL_METHODS = tuple({method for methods in _METHODS.values() for method in methods})


def link(file: File, found: Findings) -> None:
    part = found.part
    for site in file.method_sites(*_ALL_METHODS):
        call = file.slots[site.slot]
        method = file.frame.expression(call.function) if type(call) is facts.Call else None
        if type(method) is facts.Attribute:
            _by_method(file, part, site, file.snippet(method.base), method.name)
    for site, made in file.calls("send_task"):
        if not isinstance(made.callee, Function):
            for name in _by_name(file, part, site, made.argument(0, "name")):
                _publish(part, site, name)
    for site, made in file.calls("add_periodic_task"):
        for task in _tasks(file, made.argument(1, "sig"), is_likely=True):
            queue(part, site, task.id)
    for site in file.sites("signature", "subtask", "Signature") if _may_sign(file) else ():
        signing = file.head(file.snippet(site.slot))
        if isinstance(signing, Made) and _is_signing(file, signing):
            _by_name(file, part, site, signing.argument(0, "task"))
    for site, scheduled in _scheduled(file):
        _by_name(file, part, site, scheduled)


def _by_method(file: File, part: Builder, site: Site, owner: Snippet, method: str) -> None:
    source = part.id(site.definition.name)
    for task in _tasks(file, owner, is_likely=method in _METHODS[WRAPPED]):
        if method not in _METHODS[task.library]:
            continue
        part.resolved(source, method, site.line)
        if method == "apply":  # runs it here and now
            part.edge(source, "calls", task.id, site.line)
        else:
            queue(part, site, task.id)
        if task.library == "celery" and method in _PUBLISHING:
            _publish(part, site, task.name)
    if method not in _PUBLISHING:
        return
    for task in _signed(file, owner):
        part.resolved(source, method, site.line)
        queue(part, site, task.id)
        _publish(part, site, task.name)
    for held in places_in(file, owner):
        if not held.member:  # a method is no task
            queue_from(part, site, held)


def _signed(file: File, canvas: Snippet) -> Iterator[Task]:
    """The tasks in a signature, or in a chain, group or chord of them."""
    waiting, seen = [canvas], {canvas}
    while waiting and len(seen) < _MAX_PIECES:
        for value in file.options(waiting.pop()):
            if isinstance(value, Made) and value.method in _SIGNING:
                yield from _tasks(file, value.receiver, is_likely=value.method in _METHODS[WRAPPED])
            pieces = [it for it in _pieces(file, value) if it not in seen]
            seen.update(pieces)
            waiting += pieces


def _pieces(file: File, canvas: Value) -> list[Snippet]:
    match canvas:
        case Made(receiver=Snippet() as receiver) if canvas.method in _AMENDING:
            return [receiver]
        case Made() if file.is_a(canvas.callee, *_CANVASES):
            return [*canvas.arguments, *filter(None, map(canvas.keyword, ("header", "body")))]
        case Snippet(term=facts.Binary("|" | "+", left, right)):
            return [canvas.at(left), canvas.at(right)]
        case Snippet(term=facts.Display()):
            return file.items(canvas)
        case Snippet(term=facts.Derived("star", base)):
            return [canvas.at(base)]
    return []


def _tasks(file: File, owner: Snippet | None, *, is_likely: bool) -> Iterator[Task]:
    """The tasks that a snippet may be. The rarer ways to make one are read only where likely."""
    values, resolver = inferred(file, owner), file.names.resolver
    if is_likely and not values:
        values = tuple(it for it in _listed(file, owner) if isinstance(it, Function))
    tasks = [task_of(file.names, it) for it in values if type(it) is Function]
    yield from filter(None, tasks)
    if any(tasks) or not is_likely:
        return
    for value in values:  # an instance of a subclass of `Task`
        is_task = type(value) is Instance and any(map(_is_task_class, resolver.ancestry(value)))
        if is_task and type(run := resolver.attribute(value, "run")) is Function:
            yield Task(run.id, WRAPPED, UNKNOWN)
    made = file.made(owner)  # `app.task(function)`, or `app.task(name="x")(function)`
    if made and isinstance(function := file.value(made.argument(0)), Function):
        has_options = isinstance(made.callee, Made)
        decorator = made.snippet.at(made.call.function) if has_options else made.snippet
        yield from filter(None, [made_by(file, decorator, function)])


def _listed(file: File, snippet: Snippet | None) -> list[object]:
    """The reader's values for a snippet, which may be unpacked from any row of a table."""
    term = file.opened(snippet).term if snippet else None
    if snippet is None or type(term) is not facts.Index or len(term.items) != 1:
        return list(file.options(snippet))
    row, position = file.opened(snippet.at(term.base)), file.constant(snippet.at(term.items[0]))
    if type(row.term) is not facts.Index or type(position) is not int:
        return list(file.options(snippet))
    table, key = file.value(row.at(row.term.base)), file.constant(row.at(row.term.items[0]))
    if key is not None or not isinstance(table, Snippet) or type(table.term) is not facts.Display:
        return list(file.options(snippet))
    rows = [file.items(table.at(item)) for item in table.term.items]
    return [file.value(cells[position]) for cells in rows if 0 <= position < len(cells)]


def _is_task_class(qualname: str) -> bool:
    return qualname.startswith("celery.") and qualname.endswith(".Task")


def _may_sign(file: File) -> bool:
    return "celery" in file.imported_packages or bool(file.method_sites("signature"))


def _is_signing(file: File, made: Made) -> bool:
    makers = "signature", "subtask", "Signature", "Celery().signature", "current_app.signature"
    return file.is_a(made.callee, *(f"celery.{maker}" for maker in makers))


def _by_name(file: File, part: Builder, site: Site, name: Snippet | None) -> list[str]:
    names = [it for it in texts(file, name) if UNKNOWN not in it]
    for it in names:
        queue_from(part, site, Held(channels.task("celery", it)))
    return names


def _publish(part: Builder, site: Site, name: str) -> None:
    for signal in ("celery.before_task_publish", "celery.after_task_publish"):
        send(part, part.id(site.definition.name), site.line, signal, [repr(name)])


def _scheduled(file: File) -> Iterator[tuple[Site, Snippet]]:
    """The entries of beat schedules, wherever they are built: `{"task": "app.tasks.f", ...}`."""
    if not any(facts.names_a_task(it, file.slots) for it in file.terms(facts.Display) if it.keys):
        return
    entries = {slot for slot, it in enumerate(file.slots) if facts.names_a_task(it, file.slots)}
    for definition in file.definitions.values():
        flat = iter(definition.sites)
        for kind, line, slot in zip(flat, flat, flat, strict=True):
            if kind == facts.USE and slot in entries:
                yield Site(definition, False, line, slot), file.mapping(file.snippet(slot))["task"]
