"""The settings of the application that runs a file, with no profile. Internal."""

import re
from collections.abc import Callable, Iterable
from posixpath import dirname

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.layout import below, module_of, source_set
from recon_tasks.languages.java.linking.modules import needed
from recon_tasks.languages.java.linking.names import Names
from recon_tasks.languages.kit.text import MAX_LENGTH
from recon_tasks.model import UNKNOWN

_CONTEXT_PATHS = ("server.servlet.context-path", "server.context-path", "spring.webflux.base-path")
_SETTINGS = ("application.properties", "application.yml", "application.yaml")
_PLACEHOLDER = re.compile(r"\$\{([^{}:]*)(?::([^{}]*))?\}")
_MAX_PLACEHOLDERS = 20
_HOLE = "\1"  # without braces, so that it may stand in a placeholder's default

Unset = Callable[[str, str | None], str]
"""The text for a placeholder that no setting fills, from its name and its default."""


def _default(name: str, default: str | None) -> str:
    return UNKNOWN if default is None else default


def _settings_of(module: str) -> list[str]:
    """The paths that a module's settings may have. The first that has a setting decides."""
    folders = ("src/main/resources/config", "src/main/resources")
    return [below(module, f"{folder}/{it}") for folder in folders for it in _SETTINGS]


class Settings:
    def __init__(self, path: str, names: Names) -> None:
        self._path, self._names, self._lookups = path, names, names.lookups

    def context_path(self) -> str:
        """What stands before every path that the application serves."""
        return self.first(*_CONTEXT_PATHS)

    def first(self, *names: str) -> str:
        """The first of these settings that has a value, with its placeholders filled."""
        return self.filled(next(filter(None, map(self.get, names)), ""))

    def get(self, name: str) -> str | None:
        """A setting as it is written."""
        path = self._path
        module, key = module_of(path), facts.setting_name(name)
        if module is None:
            root = dirname(path).removesuffix(self._names.package(path).replace(".", "/"))
            return self._first_in(key, [below(root.rstrip("/"), it) for it in _SETTINGS])
        found = (
            self._lookups.cached(("java applications", module), self._applications, module) or ()
        )
        values = {self._first_in(key, _settings_of(it)) for it in found}
        return UNKNOWN if len(values) > 1 else next(iter(values), None)

    def _first_in(self, key: str, paths: Iterable[str]) -> str | None:
        values = (self._lookups.declared(it, key) for it in paths)
        return next((it for it in values if it is not None), None)

    def _applications(self, module: str) -> list[str]:
        """The module itself if it has settings, and else those with settings that depend on it."""
        lookups = self._lookups
        if any(map(lookups.exists, _settings_of(module))):
            return [module]
        paths = (it for name in _SETTINGS for it in lookups.named(name))
        others = {module_of(it) or "" for it in paths if source_set(it) == "main"}
        return [it for it in sorted(others) if module in needed(lookups, it)]

    def filled(self, text: str, unset: Unset = _default) -> str:
        """The text with each `${name:default}` as the settings have it."""

        def value(placeholder: re.Match[str]) -> str:
            found = self.get(placeholder[1])
            found = unset(placeholder[1], placeholder[2]) if found is None else found
            return found[:MAX_LENGTH].replace(UNKNOWN, _HOLE)

        text = text.replace(UNKNOWN, _HOLE)
        for _ in range(_MAX_PLACEHOLDERS):
            text, count = _PLACEHOLDER.subn(value, text, count=1)
            if not count:
                return text.replace(_HOLE, UNKNOWN)
        return UNKNOWN
