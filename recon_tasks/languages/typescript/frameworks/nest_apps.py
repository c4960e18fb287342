"""What NestJS puts before a controller's path: global prefix, version and module path. Internal."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.msgpack import decode, encode

from recon_tasks.languages import UNKNOWN, Lookups
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.typescript.facts import Invocation
from recon_tasks.languages.typescript.linking.calls import returned
from recon_tasks.languages.typescript.linking.decorators import Applied
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.literals import argument, listed, option, texts
from recon_tasks.languages.typescript.linking.packages import Packages
from recon_tasks.languages.typescript.linking.paths import parent
from recon_tasks.languages.typescript.linking.text import text_of
from recon_tasks.languages.typescript.linking.values import (
    ABSENT,
    Defined,
    External,
    Result,
    Text,
    Value,
)
from recon_tasks.languages.typescript.terms import Call, Entries, Items, Member

CALLS = frozenset(("setGlobalPrefix", "enableVersioning"))

_SETTINGS = "nest settings"
_HOLDERS = "nest holders of "
_ROOT = "nest application of "
_PATH = "nest path of "
_NEUTRAL = ""
_MAX_NESTING = 8
_WILDCARD = re.compile(r"/?(?:\(\.\*\)|\{/?\*\w*\}|\*\w*)$")


class _Setting(Struct, array_like=True, frozen=True):
    """One call on an application."""

    root: str  # the id of its module, or "" where the application is a parameter
    is_versioning: bool
    prefix: str  # of all paths, or of each version
    excluded: tuple[tuple[str, str], ...] = ()  # from the global prefix: a method or "", and a path
    versions: tuple[str, ...] = ()  # the default


def versions(value: Value) -> list[str]:
    """`VERSION_NEUTRAL` is the only name from a package that can stand here."""
    return [_NEUTRAL if isinstance(it, External) else text_of(it) for it in listed(value)]


def note_settings(file: File, found: Findings) -> None:
    for call in () if file.is_test else file.body.invocations:
        if isinstance(call.callee, Member) and call.callee.name in CALLS:
            root = _root(file, file.evaluator.value(call.callee.owner, file.at))
            if root is not None and (setting := _setting(file, root, call)):
                found.note((_SETTINGS, encode(setting)))
        elif isinstance(call.callee, Member) and call.callee.name == "create":
            factory = file.evaluator.value(call.callee, file.at)
            if factory and (
                root := _root(file, Result(factory, call.arguments, file.at, "", False))
            ):
                found.note((_ROOT + root, b""))


def _root(file: File, app: Value) -> str | None:
    match app:
        case Result(External("@nestjs/core", names=["NestFactory", "create"]), arguments, at):
            return file.evaluator.declared.id_of(argument(file.evaluator, arguments, 0, at)) or ""
        case External(package, is_instance=True) if package.startswith("@nestjs/"):
            return ""
    return None


def _setting(file: File, root: str, call: Invocation) -> _Setting | None:
    evaluator = file.evaluator
    first, options = (argument(evaluator, call.arguments, n, file.at) for n in (0, 1))
    if isinstance(call.callee, Member) and call.callee.name == "enableVersioning":
        kind = option(evaluator, first, "type")
        if isinstance(kind, External) and kind.names[-1:] != ("URI",):
            return None
        # What is no string here is `false`.
        prefix = option(evaluator, first, "prefix")
        written = "v" if prefix is ABSENT else text_of(prefix) if prefix else ""
        default = versions(option(evaluator, first, "defaultVersion"))
        return _Setting(root, True, written, versions=tuple(default))
    excluded = []
    for it in listed(option(evaluator, options, "exclude")):
        method = option(evaluator, it, "method")
        verb = method.names[-1] if isinstance(method, External) and method.names else "ALL"
        path = it if isinstance(it, Text) else option(evaluator, it, "path")
        excluded.append((verb * (verb != "ALL"), text_of(path)))
    return _Setting(root, False, text_of(first), tuple(excluded))


def note_module(file: File, found: Findings, module: Applied) -> None:
    """Note the controllers and modules that a module holds, and the paths of `RouterModule`."""
    evaluator, holder = file.evaluator, file.evaluator.declared.id_of(module.owner)
    if file.is_test or holder is None:
        return
    options = module.argument(evaluator, 0)
    held = [
        it for key in ("controllers", "imports") for it in listed(option(evaluator, options, key))
    ]
    match module.on.arguments:  # `Mail.forRoot(…)` gives the module `Mail`
        case [Entries(entries)] if isinstance(imports := dict(entries).get("imports"), Items):
            callees = (it.callee for it in imports.items if isinstance(it, Call))
            held += [evaluator.value(it.owner, file.at) for it in callees if isinstance(it, Member)]
    for it in held:
        match it:
            case Result(External(names=["RouterModule", "register"]), [routes, *_], at):
                for id, path in _module_paths(file, evaluator.value(routes, at), "", _MAX_NESTING):
                    found.note((_PATH + id, encode(path)))
            case Result(External(names=["forwardRef"]), [function, *_], at):
                it = returned(evaluator, evaluator.value(function, at))
        if child := evaluator.declared.id_of(it):
            found.note((_HOLDERS + child, encode(holder)))


def _module_paths(file: File, routes: Value, above: str, depth: int) -> Iterator[tuple[str, str]]:
    evaluator = file.evaluator
    for route in listed(routes) if depth else ():
        if isinstance(route, Defined) and evaluator.declared.head(route).kind == "class":
            yield evaluator.declared.id_of(route) or "", above
        elif route is not None:
            path = f"{above}/{''.join(texts(option(evaluator, route, 'path')))}"
            if id := evaluator.declared.id_of(option(evaluator, route, "module")):
                yield id, path
            yield from _module_paths(file, option(evaluator, route, "children"), path, depth - 1)


class Addresses:
    """The whole paths of one file's routes."""

    def __init__(self, lookups: Lookups, path: str) -> None:
        self._lookups, self._packages = lookups, Packages(lookups)
        self._home = self._packages.around(parent(path))[:1]
        self._known: dict[str, list[list[_Setting]]] = {}

    def of(self, controller: str, method: str, path: str, own: list[str]) -> Iterator[str]:
        if controller not in self._known:
            self._known[controller] = self._applications(controller)
        modules = self._texts(_HOLDERS + controller)
        for inner in [it for module in modules for it in self._texts(_PATH + module)] or [""]:
            whole = _joined(inner, path)
            for settings in self._known[controller]:
                prefixes = {_prefix(it, method, whole) for it in settings if not it.is_versioning}
                prefix = UNKNOWN if len(prefixes) > 1 else "".join(prefixes)
                for version in _version_steps(settings, own):
                    yield _joined(prefix, version, whole)

    def _applications(self, controller: str) -> list[list[_Setting]]:
        """The settings of each application that has the controller.

        Where its modules can't be followed to one, all settings in its package count.
        """
        above, waiting, roots = {controller}, [controller], []
        while waiting:
            holders = self._texts(_HOLDERS + (current := waiting.pop()))
            roots += [current] * (not holders)
            waiting += [it for it in holders if it not in above]
            above.update(holders)
        noted = [
            (decode(value, type=_Setting), self._packages.around(parent(path))[:1] == self._home)
            for path, value in self._lookups.notes(_SETTINGS)
        ]
        shared = [it for it, is_near in noted if is_near and not it.root]
        reached = sorted({it.root for it, _ in noted} & above)
        if reached or any(self._lookups.notes(_ROOT + it) for it in roots):
            return [shared + [it for it, _ in noted if it.root == r] for r in reached] or [shared]
        return [[it for it, is_near in noted if is_near]]

    def _texts(self, topic: str) -> list[str]:
        return list(dict.fromkeys(decode(it, type=str) for _, it in self._lookups.notes(topic)))


def _version_steps(settings: list[_Setting], own: list[str]) -> list[str]:
    found = {
        tuple(version and it.prefix + version for version in own or it.versions)
        for it in settings
        if it.is_versioning
    }
    return [UNKNOWN] if len(found) > 1 else [step for it in found for step in it] or [""]


def _prefix(setting: _Setting, method: str, path: str) -> str:
    """The global prefix, unless the route is excluded from it."""
    for verb, written in setting.excluded:
        if UNKNOWN in written:
            return UNKNOWN
        start = _WILDCARD.sub("", _joined(written))
        pattern = re.sub(r":\w+", "[^/]+", re.escape(start)) + "/.*" * (start != _joined(written))
        if verb in ("", method) and re.fullmatch(pattern, path):
            return ""
    return setting.prefix


def _joined(*pieces: str) -> str:
    return "/" + "/".join(step for piece in pieces for step in piece.split("/") if step)
