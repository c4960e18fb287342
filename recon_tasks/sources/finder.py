"""Walk a project for its sources. Internal.

Only ignore files inside the project count, and never git's own, so every checkout of one commit
has the same sources. Those above a clone end at its folder, as they do for git.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Generic, NamedTuple, Protocol, TypeVar

from recon_tasks.config import HOME, Settings
from recon_tasks.model import SEPARATOR, Problem
from recon_tasks.paths import by_composed_name
from recon_tasks.sources.patterns import Patterns

SKIPPED_FOLDERS = frozenset({".git", ".hg", ".svn", HOME, "node_modules", "__pycache__"})

_UNREAD_LANGUAGES = {
    "c": "C", "h": "C", "cc": "C++", "cpp": "C++", "cxx": "C++", "hpp": "C++", "cs": "C#",
    "clj": "Clojure", "pyx": "Cython", "dart": "Dart", "ex": "Elixir", "exs": "Elixir",
    "erl": "Erlang", "f90": "Fortran", "go": "Go", "hs": "Haskell", "java": "Java",
    "jl": "Julia", "kt": "Kotlin", "lua": "Lua", "m": "Objective-C",
    "ml": "OCaml", "pl": "Perl", "php": "PHP", "ps1": "PowerShell", "proto": "Protocol Buffers",
    "R": "R", "rb": "Ruby", "rs": "Rust", "scala": "Scala", "sh": "Shell", "sql": "SQL",
    "swift": "Swift", "astro": "Astro", "zig": "Zig",
}  # fmt: skip

DECIDERS = frozenset({".gitignore", "pyvenv.cfg", "conda-meta", ".git", "modules.txt"})
"""The names that decide which other files of their folder are sources."""

_Ignores = tuple[tuple[int, Patterns], ...]  # innermost first, each with its folder's length


class DirEntry(Protocol):
    """What a walk needs of `os.DirEntry`."""

    def is_dir(self, *, follow_symlinks: bool) -> bool: ...
    def is_file(self, *, follow_symlinks: bool) -> bool: ...
    def stat(self, *, follow_symlinks: bool) -> os.stat_result: ...


class Claims(Protocol):
    """Whether a file is a source, by its name or else by the start of its content."""

    def __call__(self, name: str, start: bytes = ..., /) -> object: ...


Entry = TypeVar("Entry", bound=DirEntry)


class _Folder(NamedTuple):
    """A folder that was walked, and the rules that hold for what it holds."""

    ignores: _Ignores
    all_included: bool
    held: set[str] | None  # the paths that were taken from it; None if none may be
    is_clone: bool = False


class SourceTree(Generic[Entry]):
    """The sources of any tree, given how to list a folder and how to read a file or its start.

    A source is a file that `claims` accepts. Links and special files are not followed.
    """

    def __init__(
        self,
        scan: Callable[[str], Mapping[str, Entry]],
        lines: Callable[[Entry], list[str]],
        start: Callable[[Entry], bytes],
        settings: Settings,
        claims: Claims,
    ) -> None:
        self._scan, self._lines, self._start, self._claims = scan, lines, start, claims
        self._include = Patterns(settings.include) if settings.include else None
        self._exclude = Patterns(settings.exclude) if settings.exclude else None
        self._folders: dict[str, _Folder] = {}  # by their path, which ends in a slash
        self.sources: dict[str, os.stat_result] = {}
        self.alike: dict[object, set[str]] = defaultdict(set)
        """The sources that their name settles, grouped by what `claims` says of it."""
        self.unread: dict[str, str] = {}
        """The language of each file that is code, but that nothing claims."""
        self.faults: dict[str, Problem] = {}
        """For each file or folder that can't be a source at all."""
        self.touched: set[str] = set()
        """The sources that were listed or dropped since the caller last cleared this."""
        self._walk_root()

    def relist(self, path: str, entry: Entry | None) -> None:
        """Take in that `entry` is now at `path`. A folder is listed whole."""
        parent, slash, name = path.rpartition("/")
        if not path:
            self._drop("")
            self._walk_root()
        elif folder := self._folders.get(parent + slash):
            self._drop(path)
            self._drop(f"{path}/")
            if folder.held is not None:
                folder.held.difference_update((path, f"{path}/"))
                self._walk(self._take(parent + slash, folder, {name: entry} if entry else {}))

    def clones(self) -> list[str]:
        """The sorted folders below the root that have a `.git` folder."""
        return sorted(path[:-1] for path, folder in self._folders.items() if folder.is_clone)

    def _drop(self, top: str) -> None:
        waiting = [top]
        while waiting:
            path = waiting.pop()
            if self.sources.pop(path, None):
                self.touched.add(path)
                self.alike[self._claims(path.rpartition("/")[2])].discard(path)
            self.unread.pop(path, None)
            self.faults.pop(path, None)
            if folder := self._folders.pop(path, None):
                waiting += folder.held or ()

    def _walk_root(self) -> None:
        self._walk([("", _Folder((), self._include is None, None))])

    def _walk(self, waiting: list[tuple[str, _Folder]]) -> None:
        while waiting:
            path, folder = waiting.pop()
            try:
                entries = by_composed_name(self._scan(path))
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                message = f"can't list this folder: {error.strerror}; mend that or exclude it"
                self.faults[path] = Problem(_printable(path) or ".", 1, message)
                continue
            if not (path and _is_foreign(path, entries, self._lines)):
                git = entries.get(".git") if path else None
                is_clone = git is not None and git.is_dir(follow_symlinks=False)
                ignores = () if is_clone else folder.ignores
                if ".gitignore" in entries:
                    ignores = ((len(path), Patterns(self._lines(entries[".gitignore"]))), *ignores)
                folder = _Folder(ignores, folder.all_included, set(), is_clone)
                waiting += self._take(path, folder, entries)
            self._folders[path] = folder

    def _take(
        self, parent: str, folder: _Folder, entries: Mapping[str, Entry]
    ) -> list[tuple[str, _Folder]]:
        """Take the sources among a folder's entries, and give the folders to walk."""
        ignores, all_included, held, _ = folder
        include, exclude, below = self._include, self._exclude, []
        assert held is not None
        for name, entry in entries.items():
            unread, may_be_script = None, False
            if is_folder := entry.is_dir(follow_symlinks=False):
                if name in SKIPPED_FOLDERS:
                    continue
                name += "/"
            elif not (claim := self._claims(name)):
                stem, dot, suffix = name.rpartition(".")
                may_be_script = not dot
                if dot and not (stem and (unread := _UNREAD_LANGUAGES.get(suffix))):
                    continue
            path = parent + name
            if (exclude and exclude.match(path, name)) or _is_ignored(ignores, path, name):
                continue
            included = include.match(path, name) if include else None
            if included is None:
                included = all_included
            if is_folder:
                below.append((path, _Folder(ignores, included, None)))
            elif not (included and entry.is_file(follow_symlinks=False)) or (
                may_be_script and not self._is_script(name, entry)
            ):
                continue
            elif unread:
                self.unread[path] = unread
            elif self._add(path, entry) and claim:
                self.alike[claim].add(path)
            held.add(path)
        return below

    def _is_script(self, name: str, entry: Entry) -> bool:
        start = self._start(entry)
        return start.startswith(b"#!") and bool(self._claims(name, start))

    def _add(self, path: str, entry: Entry) -> bool:
        if not path.isascii() and _printable(path) != path:
            fault = "its name is not UTF-8; rename it"
        elif SEPARATOR in path:
            fault = f"its name holds `{SEPARATOR}`, which ids reserve; rename it"
        else:
            try:
                self.sources[path] = entry.stat(follow_symlinks=False)
                self.touched.add(path)
                return True
            except FileNotFoundError:
                return False
            except OSError as error:
                fault = f"{error.strerror}; mend that or exclude it"
        self.faults[path] = Problem(_printable(path), 1, f"not indexed: {fault}")
        return False


def _is_ignored(ignores: _Ignores, path: str, name: str) -> bool:
    for start, patterns in ignores:
        if (verdict := patterns.match(path[start:], name)) is not None:
            return verdict
    return False


def _is_foreign(
    path: str, entries: Mapping[str, Entry], lines: Callable[[Entry], list[str]]
) -> bool:
    """Whether a folder is a virtual environment, Go's `vendor` or another git worktree.

    A submodule is none of these.
    """
    if "modules.txt" in entries and path.split("/")[-2] == "vendor":
        return True
    if "pyvenv.cfg" in entries or "conda-meta" in entries:
        return True
    if ".git" not in entries:
        return False
    git_folder = "".join(lines(entries[".git"])).replace("\\", "/").split("/")
    return git_folder[-2:-1] == ["worktrees"] and git_folder[-3:-2] != ["modules"]


def _printable(path: str) -> str:
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
