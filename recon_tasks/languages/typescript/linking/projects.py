"""Which `tsconfig.json` governs a file, and what it says once `extends` is followed. Internal."""

from collections.abc import Iterator
from typing import Any

from recon_tasks.languages import Lookups
from recon_tasks.languages.typescript.facts import SETTINGS
from recon_tasks.languages.typescript.linking import paths
from recon_tasks.languages.typescript.linking.packages import Packages, split_specifier
from recon_tasks.languages.typescript.linking.paths import join, parent

_NAMES = ("tsconfig.json", "jsconfig.json")
_OWN_FOLDER = "${configDir}"


class Projects:
    """A *project* is named by the path of its settings file."""

    def __init__(self, lookups: Lookups, packages: Packages) -> None:
        self._lookups = lookups
        self._packages = packages

    def governing(self, path: str) -> str | None:
        """As in an editor: the nearest project that includes the file, else the nearest of all."""
        candidates = self._lookups.cached(("ts projects", parent(path)), self._near, parent(path))
        if not candidates:
            return None
        if len(candidates) == 1:
            return candidates[0]
        return next((it for it in candidates if self._includes(it, path)), candidates[0])

    def _near(self, folder: str) -> list[str]:
        found: dict[str, None] = {}
        for above in paths.upwards(folder):
            waiting = [join(above, name) for name in reversed(_NAMES)]
            while waiting:
                project = waiting.pop()
                if project not in found and self._lookups.declared(project, SETTINGS):
                    found[project] = None
                    waiting += reversed(self.referenced(project))
        return list(found)

    def referenced(self, project: str) -> list[str]:
        written = self._lookups.declared(project, "references") or ()
        targets = (join(parent(project), reference) for reference in written)
        return [it if it.endswith(".json") else join(it, _NAMES[0]) for it in targets]

    def _includes(self, project: str, path: str) -> bool:
        files, include = self.places(project, "files"), self.places(project, "include")
        if files and path in files:
            return True
        if include is None:
            include = [parent(project)] if files is None else []
        return _fits(include, path) and not _fits(self.places(project, "exclude") or [], path)

    def aliases(self, project: str, specifier: str) -> tuple[str, list[str]]:
        """The pattern of `paths` that fits a specifier, and the paths that it gives."""
        found = self.setting(project, "paths")
        targets = dict(found[1]) if found else {}
        match = paths.best_match(targets, specifier)
        if found is None or match is None:
            return "", []
        base = (self.places(project, "baseUrl") or [found[0]])[0]
        pattern, rest = match
        return pattern, [_place(project, base, it.replace("*", rest, 1)) for it in targets[pattern]]

    def places(self, project: str, key: str) -> list[str] | None:
        """A setting that names files or folders, as paths from the root."""
        found = self.setting(project, key)
        return None if found is None else [_place(project, found[0], it) for it in found[1]]

    def setting(self, project: str, key: str) -> tuple[str, Any] | None:
        """The folder of the file that gives a setting, and its value there."""
        return self._lookups.cached(("ts setting", project, key), self._setting, project, key)

    def _setting(self, project: str, key: str) -> tuple[str, Any] | None:
        if (value := self._lookups.declared(project, key)) is not None:
            return parent(project), value
        for written in reversed(self._lookups.declared(project, "extends") or ()):
            for base in self._bases(parent(project), written):
                if self._lookups.declared(base, SETTINGS):
                    if found := self.setting(base, key):
                        return found
                    break
        return None

    def _bases(self, folder: str, written: str) -> Iterator[str]:
        if not written.startswith("."):
            name, written = split_specifier(written)
            package = self._packages.find(folder, name)
            if package is None:
                return
            folder = package
            yield from self._packages.exported(folder, written, ("require", "types")) or ()
        path = join(folder, written)
        yield from (path, f"{path}.json", join(path, _NAMES[0]))


def _place(project: str, folder: str, written: str) -> str:
    if written.startswith(_OWN_FOLDER):
        return join(parent(project), "." + written.removeprefix(_OWN_FOLDER))
    return join(folder, written)


def _fits(globs: list[str], path: str) -> bool:
    return any(paths.matches(join(glob, "**"), path) for glob in globs)
