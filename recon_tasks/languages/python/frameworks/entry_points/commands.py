"""The commands of Click, Typer and Flask's `cli`. Internal.

A command is named by what a user types after the program's own name: `db init`.
"""

import re

from msgspec import Struct
from msgspec.msgpack import decode, encode

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.mounts import Mount, Mounts, Role, Router
from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import text
from recon_tasks.languages.python.frameworks.reading.values import Made, Member, Value
from recon_tasks.languages.python.frameworks.routes.views import decorators_of
from recon_tasks.languages.python.linking.values import Function
from recon_tasks.model import EntryPoint, node_id

_PACKAGES = ("click", "rich_click", "asyncclick", "cloup")
_DECORATORS = [f"{package}.{name}" for package in _PACKAGES for name in ("command", "group")]
_GROUPS = (
    *[f"{package}.Group()" for package in _PACKAGES],
    "typer.Typer()", "flask.AppGroup()", "flask.FlaskGroup()",
)  # fmt: skip
_SUFFIX = re.compile(r"-(command|cmd|group|grp)$")


class _Command(Struct, array_like=True):
    """A command whose name still lacks its groups'."""

    router: Router  # the command itself, as it is mounted in groups
    entry_point: EntryPoint


def link(file: File, found: Findings) -> bytes | None:
    if file.is_test:
        return None
    commands = []
    for site in file.sites("command", "group", "callback"):
        if site.is_decorator and isinstance(decorated := file.defined(site.definition), Function):
            commands += _declare(file, found, decorated, file.value(file.snippet(site.slot)))
    for site, call, target in file.applications(("command",)):
        if isinstance(function := file.value(target), Function):
            commands += _declare(file, found, function, call, site.line)
    for site in file.sites("run"):
        run = file.made(file.snippet(site.slot))
        function = (
            file.value(run.argument(0)) if run and file.is_a(run.callee, "typer.run") else None
        )
        if isinstance(function, Function):
            entry = EntryPoint("command", _name(function), function.id, site.line, site.line)
            found.part.entry_points.append(entry)
    for _, call in file.calls("add_command", "add_typer"):
        parent = _group(file, file.value(call.receiver))
        for value in file.options(call.argument(0, "cmd", "typer_instance")):
            if parent and (child := _group(file, value)):
                name = text(file, call.argument(1, "name"), "") or _own_name(file, value)
                found.mount(child, Mount(parent, name))
    return encode(commands) if commands else None


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    mounts = Mounts(lookups)
    named = [
        it.entry_point._replace(name=" ".join(filter(None, place.prefixes)) or it.entry_point.name)
        for it in decode(pending, type=list[_Command])
        for place in mounts.places(it.router)
    ]
    part.entry_points += dict.fromkeys(named)


def _router(key: str, prefix: str = "") -> Router:
    return Router(key, "command", Role.APP, (prefix,))


def _declaration(file: File, function: Value) -> Value:
    """The decorator that makes a function a Click command or group."""
    with file.limits as within_limits:
        for snippet in decorators_of(file, function) if within_limits else ():
            value = file.value(snippet)
            match value.callee if isinstance(value, Made) else value:
                case Member(owner, "command" | "group") if _group(file, owner):
                    return value
                case callee if file.is_a(callee, *_DECORATORS):
                    return value
    return None


def _group(file: File, value: Value) -> Router | None:
    match value:
        case Function() if _declaration(file, value):
            return _router(value.id)
        case Member(Made() as owner, "cli") if file.is_a(owner, "flask.Blueprint()"):
            named = owner.keyword("cli_group") or owner.argument(0, "name")
            return _router(f"{owner.snippet.path} cli", text(file, named, ""))
        case Member(owner, "cli") if file.is_a(owner, "flask.Flask()"):
            return _router("flask")
        case Made() if file.is_a(value, *_GROUPS):
            return _router(node_id(value.snippet.path, value.call.holder))
    return None


def _name(function: Function) -> str:
    return function.name.rpartition(".")[2].lower().replace("_", "-")


def _own_name(file: File, value: Value) -> str:
    call = _declaration(file, value) if isinstance(value, Function) else value
    given = text(file, call.argument(0, "name"), "") if isinstance(call, Made) else ""
    return given or (_SUFFIX.sub("", _name(value)) if isinstance(value, Function) else "")


def _declare(
    file: File, found: Findings, function: Function, decorator: Value, line: int = 0
) -> list[_Command]:
    """Mount a command or a group. Gives it, if a user can run it."""
    call = decorator if isinstance(decorator, Made) else None
    callee = call.callee if call else decorator
    parent = _group(file, callee.owner) if isinstance(callee, Member) else None
    if parent is None and not file.is_a(callee, *_DECORATORS):
        return []
    kind = (
        callee.name if isinstance(callee, Member) else file.names.known_as(callee).partition(".")[2]
    )
    is_typer = isinstance(callee, Member) and file.is_a(callee.owner, "typer.Typer()")
    name = _name(function) if is_typer else _SUFFIX.sub("", _name(function))
    name = text(file, call.argument(0, "name"), name) if call else name
    router = _router(function.id)
    if parent is not None:
        found.mount(router, Mount(parent, "" if kind == "callback" else name))
    if kind == "command" or (call and file.constant(call.keyword("invoke_without_command"))):
        lines = (line, line)
        if not line:
            definition = file.definitions[function.name]
            lines = definition.line, definition.end_line
        return [_Command(router, EntryPoint("command", name, function.id, *lines))]
    return []
