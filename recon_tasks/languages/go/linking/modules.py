"""The folder that an import names, by `go.mod` and `go.work`. Internal."""

import posixpath
from collections.abc import Iterator
from enum import Enum

from recon_tasks.languages.go.facts import MODULE, REPLACE, REQUIRE, USE
from recon_tasks.languages.go.imports import is_standard
from recon_tasks.languages.lookups import Lookups

_STANDARD = "std"  # the module of Go's own library, whose packages have no prefix


class Elsewhere(Enum):
    LIBRARY = "outside the project"
    MISSING = "in one of the project's modules, which has no such folder"


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def module_of(folder: str, lookups: Lookups) -> str | None:
    """The folder of the nearest `go.mod`."""
    return lookups.cached(("go", "module of", folder), _nearest, folder, "go.mod", lookups)


def resolve(folder: str, path: str, lookups: Lookups) -> str | Elsewhere:
    """Where an import in `folder` leads."""
    if path.startswith("."):
        near = _joined(folder, path)
        return near if near is not None and lookups.is_folder(near) else Elsewhere.MISSING
    module = module_of(folder, lookups)
    found = lookups.cached(("go", "import", module, path), _resolve, module, path, lookups)
    return Elsewhere.MISSING if found is None else found


def requires(folder: str, name: str, lookups: Lookups) -> bool:
    """Whether the `go.mod` of a folder lists a module."""
    settings = posixpath.join(module_of(folder, lookups) or "", "go.mod")
    return bool(lookups.declared(settings, REQUIRE + name))


def are_related(one: str | None, other: str | None, lookups: Lookups) -> bool:
    """Whether values can pass between two modules: one needs the other, or they share a build."""
    key = "go", "related", one, other
    return one == other or bool(lookups.cached(key, _are_related, one, other, lookups))


def _are_related(one: str | None, other: str | None, lookups: Lookups) -> bool:
    if one is None or other is None:
        return False
    for user, used in ((one, other), (other, one)):
        name = _setting(used, "go.mod", MODULE, lookups)
        if name == _STANDARD or (name and requires(user, name, lookups)):
            return True
    return other in _workspace(one, lookups)[1]


def _nearest(folder: str, name: str, lookups: Lookups) -> str | None:
    while not lookups.exists(posixpath.join(folder, name)):
        if not folder:
            return None
        folder = folder_of(folder)
    return folder


def _joined(folder: str, relative: str) -> str | None:
    """None if it leaves the project."""
    path = posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))
    return None if path.startswith(("/", "../")) or path == ".." else "" if path == "." else path


def _setting(folder: str, file: str, key: str, lookups: Lookups) -> str | None:
    value: str | None = lookups.declared(posixpath.join(folder, file), key)
    return value


def _workspace(module: str, lookups: Lookups) -> tuple[str | None, list[str]]:
    """The folder of the `go.work` that uses a module, and all that it uses."""
    home = _nearest(module, "go.work", lookups)
    if home is None:
        return None, []
    listed = lookups.declared(posixpath.join(home, "go.work"), USE) or ()
    used = [folder for it in listed if (folder := _joined(home, it)) is not None]
    return (home, used) if module in used else (None, [])


def _all_modules(lookups: Lookups) -> dict[str, str | None]:
    """The folder of each module that the project has once, by its name."""
    found: dict[str, str | None] = {}
    for path in lookups.named("go.mod"):
        if "testdata" not in path.split("/") and (name := lookups.declared(path, MODULE)):
            found[name] = None if name in found else folder_of(path)
    return found


def _homes(module: str | None, lookups: Lookups) -> dict[str, str | None]:
    """The folder of each module that one module can name, or None. Later rules win."""
    homes = dict(lookups.summarised(("go", "modules"), _all_modules) or {})
    if module is None:
        return homes
    workspace, used = _workspace(module, lookups)
    for folder, file in ((module, "go.mod"), (workspace, "go.work")):
        if folder is not None:
            for old, new in (lookups.declared(posixpath.join(folder, file), REPLACE) or {}).items():
                homes[old] = _joined(folder, new) if new.startswith(".") else homes.get(new)
    for folder in (*used, module):
        if name := _setting(folder, "go.mod", MODULE, lookups):
            homes[name] = folder
    return homes


def _prefixes(path: str) -> Iterator[str]:
    while path:
        yield path
        path = folder_of(path)


def _resolve(module: str | None, path: str, lookups: Lookups) -> str | Elsewhere:
    homes = lookups.cached(("go", "homes", module), _homes, module, lookups) or {}
    for prefix in _prefixes(path):
        if prefix not in homes:
            continue
        if (home := homes[prefix]) is None:
            return Elsewhere.LIBRARY
        if lookups.is_folder(folder := f"{home}{path[len(prefix) :]}".lstrip("/")):
            return folder
        longer = (it for it in _prefixes(path) if len(it) > len(prefix))
        is_required = any(requires(module or "", it, lookups) for it in longer)
        return Elsewhere.LIBRARY if is_required else Elsewhere.MISSING
    if is_standard(path) and (home := homes.get(_STANDARD)) is not None:
        folder = posixpath.join(home, path)
        return folder if lookups.is_folder(folder) else Elsewhere.LIBRARY
    return Elsewhere.LIBRARY
