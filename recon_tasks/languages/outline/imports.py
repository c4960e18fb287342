"""Which file an import names, where paths settle that without a build's settings. Internal."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from recon_tasks.languages import Lookups
from recon_tasks.languages.outline import crates
from recon_tasks.languages.outline.facts import Import
from recon_tasks.languages.outline.groups import spread

Found = Iterator[tuple[str, str | None]]
"""Each name that an import holds, with its file if that can be shown."""

_OWN_FOLDER = re.compile(
    r"""["']?(?:\$\(dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?\)"""
    r"""|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\})"?/([\w./-]+)"?"""
    r"""|\(?(?:__DIR__|dirname\(__FILE__\)) ?\. ?["']/([\w./-]+)["']\)?"""
)


def _only(paths: Iterable[str]) -> str | None:
    found = set(paths)
    return found.pop() if len(found) == 1 else None


def _beside(path: str, name: str, lookups: Lookups) -> str | None:
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
    return target if lookups.exists(target) else None


def _under(path: str, name: str, roots: Iterable[str], lookups: Lookups) -> str | None:
    """The one file that is `name` below one of `roots` in a folder around `path`."""
    steps = path.split("/")
    folders = ("".join(f"{it}/" for it in steps[:end]) for end in range(len(steps)))
    places = (f"{folder}{root}{name}" for folder in folders for root in roots)
    return _only(filter(lookups.exists, places))


def _include(path: str, it: Import, lookups: Lookups) -> Found:
    name = it.text[1:-1]
    if it.text.startswith("<"):
        yield name, _under(path, name, ["include/"], lookups)
    else:
        yield name, _beside(path, name, lookups) or _under(path, name, ["", "include/"], lookups)


def _require(path: str, it: Import, lookups: Lookups) -> Found:
    name = it.text.removesuffix(".rb") + ".rb"
    if it.form == "require_relative":
        yield it.text, _beside(path, name, lookups)
    else:
        yield it.text, _under(path, name, ["lib/"], lookups)


def _script(path: str, it: Import, lookups: Lookups) -> Found:
    """A plain relative path depends on the working folder, and so settles nothing."""
    found = _OWN_FOLDER.fullmatch(it.text)
    yield it.text.strip("\"'"), found and _beside(path, found[1] or found[2], lookups)


def _by_namespace(path: str, it: Import, lookups: Lookups) -> Found:
    """A class that has a file of its own name, which declares it."""
    suffix = posixpath.splitext(path)[1]
    text = re.sub(r"^(?:use(?: function| const)?|import) |;$", "", it.text).replace("\\", ".")
    for name in spread(text):
        name = name.strip(".")
        homes = lookups.named(name.rpartition(".")[2] + suffix)
        yield name, _only(home for home in homes if lookups.declared(home, name))


RESOLVERS: Mapping[str, Callable[[str, Import, Lookups], Found]] = {
    "include": _include,
    "require": _require,
    "require_relative": _require,
    "script": _script,
    "named": _by_namespace,
    "mod": crates.declared_module,
    "use": crates.used_modules,
}
"""By the form that a query gives an import."""
