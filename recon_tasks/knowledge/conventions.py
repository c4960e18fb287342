"""Whose conventions hold for a file, and what follows from them. Internal.

Queries and knowledge ask these, and so know no language themselves.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from recon_tasks.languages import Conventions, Language
from recon_tasks.languages.unstated import Unstated
from recon_tasks.model import SEPARATOR, path_of
from recon_tasks.toolchain import toolchain

_VENDORED = "vendored", r"((?:.*?/)?(?:_vendor|_?vendored)|third_?party)/"
_BUILT = "generated", r"((?:(?!src/)[^/]+/)*?(?:build|dist))/lib/"


def conventions_of(id: str) -> Conventions:
    """Those of the file in an id, or of a path."""
    return _of_name(path_of(id).rpartition("/")[2])


@cache
def _of_name(name: str) -> Conventions:
    """A plug-in that takes files from another language, and states none, leaves them theirs."""
    claim, suffix = toolchain().claim(name), f"*.{name.rpartition('.')[2]}"
    claim = claim or (toolchain().any_script if re.fullmatch(r"[^.:]+", name) else None)
    if claim is None:
        return _unstated()
    rivals = (it.name for it in toolchain().languages.values() if _reads(it, suffix))
    return _stated(claim.language) or next(filter(None, map(_stated, rivals)), None) or _unstated()


def _reads(language: Language, pattern: str) -> bool:
    return language.has_calls and pattern in language.files


@cache
def _stated(language: str) -> Conventions | None:
    return toolchain().languages[language].conventions()


@cache
def _unstated() -> Conventions:
    return Unstated()


@cache
def all_conventions() -> Sequence[Conventions]:
    return tuple(filter(None, map(_stated, toolchain().languages)))


def outlined_language(id: str) -> str | None:
    """How prose spells the language of the file in an id, if that gives no calls."""
    claim = toolchain().claim(path_of(id).rpartition("/")[2])
    if claim is None or toolchain().languages[claim.language].has_calls:
        return None
    return conventions_of(id).titles.get(claim.language, claim.language)


def outlined_files(paths: Iterable[str]) -> dict[str, str]:
    """The language of each of these sources that gives no calls."""
    return {path: language for path in paths if (language := outlined_language(path))}


def same_language(id: str, other: str) -> bool:
    """Whether a name in one file can mean a definition in the other."""
    ours, theirs = type(conventions_of(id)), type(conventions_of(other))
    claims = (toolchain().claim(path_of(it).rpartition("/")[2]) for it in (id, other))
    if Unstated in (ours, theirs):
        return len({claim and claim.language for claim in claims}) == 1
    return issubclass(ours, theirs) or issubclass(theirs, ours)


def name_of(id: str) -> str:
    """The last name in a definition's id."""
    return id.rpartition(SEPARATOR)[2].rpartition(".")[2]


def is_constructor(method: str) -> bool:
    owner, _, name = method.rpartition(".")
    return name in conventions_of(method).constructors(name_of(owner))


def copied_folder(path: str) -> tuple[str, str] | None:
    """The folder of copies that holds `path`, and whether they are `vendored` or `generated`."""
    if "/" in path:
        for role, pattern in (_VENDORED, *conventions_of(path).copies, _BUILT):
            if found := re.match(pattern, path):
                return found[1], role
    return None
