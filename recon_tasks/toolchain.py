"""The installed languages, and a digest of all code that shapes the output. Internal.

Entry points are read straight from the `.dist-info` folders, because importing
`importlib.metadata` takes longer than all the rest of a check that nothing changed.
"""

import importlib
import os
import re
import sys
from collections.abc import Container, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache, cached_property
from operator import attrgetter
from typing import NamedTuple

from xxhash import xxh3_128

from recon_tasks.languages import Language
from recon_tasks.paths import START_BYTES

GROUP = "recon.languages"

_PACKAGE = os.path.dirname(__file__)
_ONLY_READING = ("cli", "commands", "mcp", "query", "text", "viewer")  # they shape nothing stored
_BUILT_IN = "recon_tasks."
_KEEP_THEIR_NAMES = ("python", "typescript")  # a plug-in for `*.json` leaves them `package.json`
_CODE = (".py", ".scm")
_CHUNK = 65_536
_WILDCARDS = frozenset("*?[")
_RUNNERS = {"uv": "python", "pipx": "python", "pypy": "python", "pythonw": "python"}


class Claim(NamedTuple):
    language: str
    dialect: str


class _Loaded(NamedTuple):
    language: Language
    identity: bytes  # changes whenever what it makes may
    claims: list[tuple[str, str]]  # patterns and dialects


class Toolchain:
    def __init__(self) -> None:
        self.languages: dict[str, Language] = {}
        self.faults: list[str] = []
        """A message for each plug-in that could not be loaded."""
        self._names: dict[str, Claim] = {}
        self._suffixes: dict[str, Claim] = {}
        self._patterns: dict[str, list[tuple[str, Claim]]] = {}  # by their suffix
        self._loose: list[tuple[str, Claim]] = []  # patterns that have no fixed suffix
        self._programs: dict[str, Claim] = {}  # that a `#!` line runs
        installed = dict(_distributions())
        self._identities: list[bytes] = []
        taken: set[str] = set()  # the suffixes that plug-ins claim
        # The first to claim a pattern gets it, so a plug-in can take files from a built-in one.
        for target, distribution in sorted(_entry_points(installed), key=_built_in_last):
            try:
                loaded = list(self._load(target, distribution, installed))
            except (Exception, SystemExit) as error:
                self.faults.append(
                    f"the language plug-in {target} can't be loaded ({error!r});"
                    f" mend or uninstall {distribution}"
                )
                continue
            is_built_in = target.startswith(_BUILT_IN)
            for language, identity, claims in loaded:
                self._identities.append(identity)
                self.languages[language.name] = language
                yields = is_built_in and language.name not in _KEEP_THEIR_NAMES
                for pattern, dialect in claims:
                    if not (yields and pattern.rpartition(".")[2] in taken):
                        self._add(pattern, Claim(language.name, dialect))
            if not is_built_in:
                taken = set(self._suffixes)

    @cached_property
    def digest(self) -> str:
        return xxh3_128(_code(_PACKAGE, _ONLY_READING) + b"".join(self._identities)).hexdigest()

    def _load(self, target: str, distribution: str, installed: dict[str, str]) -> Iterator[_Loaded]:
        module, _, name = target.partition(":")
        if not name:
            raise ValueError("its entry point must name a class, as in `module:Class`")
        found = attrgetter(name)(importlib.import_module(module))
        for make in found if isinstance(found, tuple) else [found]:
            language = make()
            if not isinstance(language, Language):
                raise TypeError("it is not a subclass of recon_tasks.languages.Language")
            if language.name in self.languages and target.startswith(_BUILT_IN):
                continue  # a plug-in of its name replaces it
            if not (language.name and language.version) or language.name in self.languages:
                raise ValueError("it needs a version and a name of its own")
            needs = (distribution, *map(_normal, language.distributions))
            versions = [os.path.basename(installed.get(name, "")) for name in needs]
            identity = repr((target, language.version, versions)).encode()
            file = sys.modules[type(language).__module__].__file__ or ""
            if not file.startswith(_PACKAGE + os.sep):
                is_package = os.path.basename(file) == "__init__.py"
                identity += _code(os.path.dirname(file) if is_package else file)
            claims = [(str(pattern), str(dialect)) for pattern, dialect in language.files.items()]
            yield _Loaded(language, identity, claims)

    def _add(self, pattern: str, claim: Claim) -> None:
        stem, dot, suffix = pattern.rpartition(".")
        if pattern.startswith("#!"):
            self._programs.setdefault(pattern[2:], claim)
        elif _WILDCARDS.isdisjoint(pattern):
            self._names.setdefault(pattern, claim)
        elif not (dot and _WILDCARDS.isdisjoint(suffix)):
            self._loose.append((pattern, claim))
        elif stem == "*":
            self._suffixes.setdefault(suffix, claim)
        else:
            self._patterns.setdefault(suffix, []).append((pattern, claim))

    def claim(self, name: str, start: bytes = b"") -> Claim | None:
        """Who reads a file of this name. Without a suffix, the `start` of its content may say."""
        if name in self._names:
            return self._names[name]
        _, dot, suffix = name.rpartition(".")
        if self._loose or suffix in self._patterns:
            for pattern, claim in (*self._patterns.get(suffix, ()), *self._loose):
                if fnmatchcase(name, pattern):
                    return claim
        return self._suffixes.get(suffix) if dot else self._by_first_line(start)

    def _by_first_line(self, start: bytes) -> Claim | None:
        """The program may come after `env`, `uv run` or the like, with options between."""
        if not start.startswith(b"#!"):
            return None
        words = start[2:START_BYTES].partition(b"\n")[0].decode(errors="replace").split()
        programs = [word.rpartition("/")[2].rstrip("0123456789.") for word in words]
        programs = [_RUNNERS.get(it, it) for it in programs]
        return next((self._programs[it] for it in programs if it in self._programs), None)

    @property
    def any_script(self) -> Claim | None:
        """Who reads a script whose first line is not at hand."""
        return next(iter(self._programs.values()), None)


@cache
def toolchain() -> Toolchain:
    return Toolchain()


def _built_in_last(entry: tuple[str, str]) -> tuple[bool, str]:
    return entry[0].startswith(_BUILT_IN), entry[0]


def _normal(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


def _distributions() -> Iterator[tuple[str, str]]:
    """Each distribution's name and folder, the one that Python would use last."""
    for folder in reversed(sys.path):
        try:
            names = sorted(os.listdir(folder or "."))
        except OSError:
            continue
        for name in names:
            if name.endswith((".dist-info", ".egg-info")):
                yield _normal(name.rpartition(".")[0].partition("-")[0]), os.path.join(folder, name)


def _entry_points(installed: dict[str, str]) -> Iterator[tuple[str, str]]:
    for distribution, folder in installed.items():
        try:
            with open(f"{folder}/entry_points.txt", "rb", buffering=0) as file:
                text = file.read().decode(errors="replace")
        except OSError:
            continue
        if section := text.partition(f"[{GROUP}]")[2].partition("\n[")[0]:
            for target in re.findall(r"=[ \t]*([\w.]+(?::[\w.]+)?)", section):
                yield target, distribution


def _code(path: str, skipped: Container[str] = ()) -> bytes:
    """A digest of code and queries. A version number would miss an install from a moving branch."""
    if path.endswith(_CODE):
        with suppress(OSError):
            return _file_digest(path)
    digest = xxh3_128()
    for name in sorted(os.listdir(path)) if os.path.isdir(path) else ():
        if name.endswith(_CODE) or not ("." in name or name == "__pycache__" or name in skipped):
            digest.update(_code(f"{path}/{name}"))
    return digest.digest()


def _file_digest(path: str) -> bytes:
    """Without `open`, whose further system calls are most of the time for small files."""
    digest, file = xxh3_128(), os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    try:
        digest.update(chunk := os.read(file, _CHUNK))
        while len(chunk) == _CHUNK:
            digest.update(chunk := os.read(file, _CHUNK))
    finally:
        os.close(file)
    return digest.digest()
