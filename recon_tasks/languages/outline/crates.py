"""The files of Rust's modules, found by following `mod` declarations. Internal."""

import posixpath
import re
from collections.abc import Iterator

from recon_tasks.languages import Lookups
from recon_tasks.languages.outline.facts import MODULE, Import
from recon_tasks.languages.outline.groups import spread

_FRONTS = ("mod.rs", "lib.rs", "main.rs")
_TARGET_FOLDERS = ("bin", "tests", "examples", "benches")  # each file in them is a crate


def declared_module(path: str, it: Import, lookups: Lookups) -> Iterator[tuple[str, str | None]]:
    yield it.text, None if it.scope else _child(path, it.text, lookups)


def used_modules(path: str, it: Import, lookups: Lookups) -> Iterator[tuple[str, str | None]]:
    """The innermost module with a file on each path that starts in this crate."""
    for name in spread(re.sub(r"/\*[^*]*\*/", "", it.text)):
        steps, inline = name.split("::"), it.scope.count(".") + bool(it.scope)
        file: str | None = path
        if steps[0] == "crate":
            file, steps, inline = _root(path, lookups), steps[1:], 0
        elif steps[0] not in ("self", "super") and (
            inline or not lookups.declared(path, MODULE + steps[0])
        ):
            file = None
        for step in steps:
            if file is None or step == "self":
                continue
            if step == "super":
                file, inline = (file, inline - 1) if inline else (_parent(file, lookups), 0)
            elif inline or not lookups.declared(file, MODULE + step):
                break
            else:
                file = _child(file, step, lookups)
        yield name if file else steps[0] if steps else name, file


def _is_target(path: str) -> bool:
    folder, name = posixpath.split(path)
    return name in ("lib.rs", "main.rs", "build.rs") or folder.rpartition("/")[2] in _TARGET_FOLDERS


def _child(path: str, name: str, lookups: Lookups) -> str | None:
    folder, file = posixpath.split(path)
    if file != "mod.rs" and (not _is_target(path) or _declarers(path, lookups)):
        folder = path.removesuffix(".rs")
    places = (posixpath.join(folder, it) for it in (f"{name}.rs", f"{name}/mod.rs"))
    return next(filter(lookups.exists, places), None)


def _declarers(path: str, lookups: Lookups) -> list[str]:
    folder, name = posixpath.split(path.removesuffix(".rs").removesuffix("/mod"))
    places = (f"{folder}.rs", *(posixpath.join(folder, it) for it in _FRONTS))
    return [it for it in places if it != path and lookups.declared(it, MODULE + name)]


def _parent(path: str, lookups: Lookups) -> str | None:
    found = _declarers(path, lookups)
    return found[0] if len(found) == 1 else None


def _root(path: str, lookups: Lookups) -> str | None:
    seen = {path}
    while (parent := _parent(path, lookups)) and parent not in seen:
        seen.add(path := parent)
    return path if _is_target(path) and not _declarers(path, lookups) else None
