"""SQLAlchemy's events of sessions and of mapped classes. Internal.

A mapper's events are fired by the next flush. Their step starts where the row is added or deleted,
since only there is its class known.
"""

from collections.abc import Iterator

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.callables import inferred
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet
from recon_tasks.languages.python.frameworks.signals.parties import key_of, receiving
from recon_tasks.languages.python.frameworks.signals.places import ANY, send
from recon_tasks.languages.python.linking.extension import Site
from recon_tasks.languages.python.linking.values import Class, External, Instance, Variable

_SESSIONS = (
    "sqlalchemy.Session()", "sqlalchemy.AsyncSession()", "sqlmodel.Session()",
    "sqlmodel.AsyncSession()", "sqlalchemy.sessionmaker()()", "sqlalchemy.async_sessionmaker()()",
    "sqlalchemy.scoped_session()", "sqlalchemy.scoped_session()()",
    "flask_sqlalchemy.SQLAlchemy().session",
)  # fmt: skip
_EVERYTHING = ("sqlalchemy.Session", "sqlalchemy.Mapper", "sqlalchemy.mapper")

_FLUSH = ("before_flush", "after_flush", "after_flush_postexec")
_OF_SESSIONS = {
    "flush": _FLUSH,
    "commit": ("before_commit", *_FLUSH, "after_commit"),
    "rollback": ("after_rollback", "after_soft_rollback"),
}
_INSERT, _UPDATE = ("before_insert", "after_insert"), ("before_update", "after_update")
_DELETE = ("before_delete", "after_delete")


def link(file: File, found: Findings) -> None:
    part = found.part
    listening = file.applications(("listens_for",), ("listen",))
    for site, made, applied in listening if "sqlalchemy" in file.imported_packages else ():
        event = file.string(made.argument(1, "identifier"))
        if event and file.is_a(made.callee, "sqlalchemy.listens_for", "sqlalchemy.listen"):
            receiver = applied or made.argument(2, "fn")
            signals = [f"sqlalchemy {event}"]
            part.halves += receiving(file, site, receiver, signals, _targets(file, made))
    for site in file.method_sites(*_OF_SESSIONS, "add", "add_all", "merge", "delete"):
        call = file.head(file.snippet(site.slot)) if _may_be_a_session(file, site) else None
        if isinstance(call, Made) and file.is_a(file.value(call.receiver), *_SESSIONS):
            _fire(file, part, site, call)


def _may_be_a_session(file: File, site: Site) -> bool:
    """A cheap test that spares most sets, lists and objects of the project a reading."""
    call = file.slots[site.slot]
    method = file.frame.expression(call.function) if type(call) is facts.Call else None
    if type(method) is not facts.Attribute:
        return False
    owner = file.frame.value(method.base)
    names = file.names.resolver.ancestry(owner)
    if any(name.startswith(("sqlalchemy.", "sqlmodel.", "flask_sqlalchemy.")) for name in names):
        return True
    return "sqlalchemy" in file.imported_packages or file.last_word(
        file.snippet(method.base)
    ).endswith(("session", "db"))


def _targets(file: File, made: Made) -> list[str]:
    target = made.argument(0, "target")
    if isinstance(head := file.head(target), Variable) and file.made(target):
        return [head.id]  # a session factory
    value = file.value(target)
    if isinstance(value, External):
        return [ANY] if key_of(file, value) in _EVERYTHING else []
    if not isinstance(value, Class):
        return []
    return [_below(value) if file.constant(made.keyword("propagate")) else value.id]


def _below(cls: Class) -> str:
    """The key of the listeners that a class hands down to its subclasses."""
    return f"{cls.id} propagate"


def _fire(file: File, part: Builder, site: Site, made: Made) -> None:
    source = part.id(site.definition.name)
    for event in _OF_SESSIONS.get(made.method, ()):
        send(part, source, site.line, f"sqlalchemy {event}", _factories(file, made.receiver))
    given = made.argument(0)
    for row in file.items(given) if made.method == "add_all" else [given] if given else []:
        for cls in _classes(file, row):
            above = [_below(it) for it in file.names.ancestors(cls) if isinstance(it, Class)]
            for event in _of_row(file, made.method, row):
                send(part, source, site.line, f"sqlalchemy {event}", [cls.id, *above])


def _factories(file: File, session: Snippet | None) -> list[str]:
    """The variable whose call made a session."""
    made = file.made(session)
    factory = file.head(made.snippet.at(made.call.function)) if made else None
    return [factory.id] if isinstance(factory, Variable) else []


def _classes(file: File, row: Snippet) -> Iterator[Class]:
    for value in inferred(file, row):
        if type(value) is Instance and type(value.cls) is Class:
            yield value.cls


def _of_row(file: File, method: str, row: Snippet) -> tuple[str, ...]:
    if method == "delete":
        return _DELETE
    made = file.made(row)
    if method != "merge" and made and isinstance(made.callee, Class):
        return _INSERT
    is_loaded = made is not None and made.method in ("get", "get_one", "one", "first", "scalar")
    return _UPDATE if is_loaded else (*_INSERT, *_UPDATE)
