"""Walk a project for its sources. Internal.

Only ignore files inside the project count, and git is never asked, so every checkout of one
commit has the same sources.
"""

import os
from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol, TypeVar

from recon_tasks.config import HOME, Settings
from recon_tasks.model import SEPARATOR, Problem
from recon_tasks.sources.patterns import Patterns

SKIPPED_FOLDERS = frozenset({".git", ".hg", ".svn", HOME, "node_modules", "__pycache__"})

_UNREAD_LANGUAGES = {
    "c": "C", "h": "C", "cc": "C++", "cpp": "C++", "cxx": "C++", "hpp": "C++", "cs": "C#",
    "clj": "Clojure", "pyx": "Cython", "dart": "Dart", "ex": "Elixir", "exs": "Elixir",
    "erl": "Erlang", "f90": "Fortran", "go": "Go", "hs": "Haskell", "java": "Java",
    "jl": "Julia", "ipynb": "Jupyter", "kt": "Kotlin", "lua": "Lua", "m": "Objective-C",
    "ml": "OCaml", "pl": "Perl", "php": "PHP", "ps1": "PowerShell", "proto": "Protocol Buffers",
    "R": "R", "rb": "Ruby", "rs": "Rust", "scala": "Scala", "sh": "Shell", "sql": "SQL",
    "svelte": "Svelte", "swift": "Swift", "vue": "Vue", "astro": "Astro", "zig": "Zig",
}  # fmt: skip

_Ignores = tuple[tuple[int, Patterns], ...]  # innermost first, each with its folder's length


class Entry(Protocol):
    """What a walk needs of `os.DirEntry`."""

    def is_dir(self, *, follow_symlinks: bool) -> bool: ...
    def is_file(self, *, follow_symlinks: bool) -> bool: ...
    def stat(self, *, follow_symlinks: bool) -> os.stat_result: ...


AnyEntry = TypeVar("AnyEntry", bound=Entry)


class Listing(NamedTuple):
    """What a walk found."""

    sources: dict[str, os.stat_result]
    problems: list[Problem]  # files and folders that can't be sources at all
    unread: dict[str, int]  # how many files there are in each language that nothing claims


def find_sources(root: str, settings: Settings, claims: Callable[[str], object]) -> Listing:
    """List the files whose name `claims` accepts. Links and special files are not followed."""

    def scan(folder: str) -> dict[str, os.DirEntry[str]]:
        with os.scandir(f"{root}/{folder}") as entries:
            return {entry.name: entry for entry in entries}

    listing = walk(scan, _lines, settings, claims)
    faults = [
        f"`import_roots` names {folder}, which is no folder; mend the setting"
        for folder in settings.import_roots
        if not os.path.isdir(f"{root}/{folder}")
    ]
    if settings.include and not listing.sources:
        faults.append("`include` matches no source; its patterns are those of .gitignore")
    listing.problems[:0] = [Problem(".", 1, fault) for fault in faults]
    return listing


def walk(
    scan: Callable[[str], Mapping[str, AnyEntry]],
    lines: Callable[[AnyEntry], list[str]],
    settings: Settings,
    claims: Callable[[str], object],
) -> Listing:
    """The same for any tree, given how to list a folder and how to read a file's lines."""
    listing = Listing({}, [], {})
    include = Patterns(settings.include) if settings.include else None
    exclude = Patterns(settings.exclude) if settings.exclude else None
    waiting: list[tuple[str, _Ignores, bool]] = [("", (), include is None)]
    while waiting:
        folder, ignores, all_included = waiting.pop()
        try:
            entries = scan(folder)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            message = f"can't list this folder: {error.strerror}; mend that or exclude it"
            listing.problems.append(Problem(_printable(folder) or ".", 1, message))
            continue
        if folder and _is_foreign(entries, lines):
            continue
        if ".gitignore" in entries:
            ignores = ((len(folder), Patterns(lines(entries[".gitignore"]))), *ignores)
        for name, entry in entries.items():
            unread = None
            if is_folder := entry.is_dir(follow_symlinks=False):
                if name in SKIPPED_FOLDERS:
                    continue
                name += "/"
            elif not claims(name):
                stem, _, suffix = name.rpartition(".")
                if not (stem and (unread := _UNREAD_LANGUAGES.get(suffix))):
                    continue
            path = folder + name
            if (exclude and exclude.match(path, name)) or _is_ignored(ignores, path, name):
                continue
            included = include.match(path, name) if include else None
            if included is None:
                included = all_included
            if is_folder:
                waiting.append((path, ignores, included))
            elif not (included and entry.is_file(follow_symlinks=False)):
                continue
            elif unread:
                listing.unread[unread] = listing.unread.get(unread, 0) + 1
            else:
                _add(listing, path, entry)
    listing.problems.sort()
    return listing


def _add(listing: Listing, path: str, entry: Entry) -> None:
    if not path.isascii() and _printable(path) != path:
        fault = "its name is not UTF-8; rename it"
    elif SEPARATOR in path:
        fault = f"its name holds `{SEPARATOR}`, which ids reserve; rename it"
    else:
        try:
            listing.sources[path] = entry.stat(follow_symlinks=False)
            return
        except FileNotFoundError:
            return
        except OSError as error:
            fault = f"{error.strerror}; mend that or exclude it"
    listing.problems.append(Problem(_printable(path), 1, f"not indexed: {fault}"))


def _is_ignored(ignores: _Ignores, path: str, name: str) -> bool:
    for start, patterns in ignores:
        if (verdict := patterns.match(path[start:], name)) is not None:
            return verdict
    return False


def _is_foreign(entries: Mapping[str, AnyEntry], lines: Callable[[AnyEntry], list[str]]) -> bool:
    """Whether a folder is a virtual environment or another git worktree. A submodule is not."""
    if "pyvenv.cfg" in entries or "conda-meta" in entries:
        return True
    if ".git" not in entries:
        return False
    git_folder = "".join(lines(entries[".git"])).replace("\\", "/").split("/")
    return git_folder[-2:-1] == ["worktrees"] and git_folder[-3:-2] != ["modules"]


def _lines(entry: os.DirEntry[str]) -> list[str]:
    try:
        if not entry.is_file(follow_symlinks=False):
            return []
        with open(entry.path, encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
            return file.read().split("\n")
    except OSError:
        return []


def _printable(path: str) -> str:
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
