"""Finds the files that give a name through `export *`. Internal.

A *barrel* is a file with such statements. What it reaches is worked out once, and one name is
then found without a look at each of those files.
"""

from typing import NamedTuple

from recon_tasks.languages import Lookups
from recon_tasks.languages.lookups import Group
from recon_tasks.languages.typescript.facts import EXPORT, STARS
from recon_tasks.languages.typescript.linking.modules import Modules
from recon_tasks.languages.typescript.linking.values import External, Module


class Barrel(NamedTuple):
    path: str
    files: Group  # all that it reaches
    exporters: dict[str, list[str]]  # for each of those, the files that name it in an `export *`
    outside: set[External | None]  # the packages that it reaches, and None for a missing file

    def giving(self, lookups: Lookups, name: str) -> list[str]:
        """The files that export `name`, but for those that are reached only through another."""
        files = self.files.declaring(lookups, EXPORT + name)
        hiding = set(files)
        return [path for path in files if len(files) == 1 or self._is_reached(path, hiding)]

    def _is_reached(self, path: str, hiding: set[str]) -> bool:
        seen, waiting = set(), [path]
        while waiting:
            for above in self.exporters[waiting.pop()]:
                if above == self.path:
                    return True
                if above not in hiding and above not in seen:
                    seen.add(above)
                    waiting.append(above)
        return False


def barrel_at(path: str, lookups: Lookups) -> Barrel | None:
    if not lookups.declared(path, STARS):
        return None
    return lookups.summarised(("ts barrel", path), _follow, path)


def _follow(lookups: Lookups, path: str) -> Barrel:
    modules = Modules(lookups)
    exporters: dict[str, list[str]] = {path: []}
    outside: set[External | None] = set()
    waiting = [path]
    while waiting:
        exporter = waiting.pop()
        for specifier in lookups.declared(exporter, STARS) or ():
            module = modules.resolve(exporter, specifier)
            if not isinstance(module, Module):
                outside.add(module)
                continue
            if module.path not in exporters:
                waiting.append(module.path)
            exporters.setdefault(module.path, []).append(exporter)
    return Barrel(path, Group(exporters), exporters, outside)
