"""The packages inside the project, their workspaces and their `exports`. Internal."""

from collections.abc import Collection, Iterator
from typing import Any

from recon_tasks.languages import Lookups
from recon_tasks.languages.typescript.facts import DEPENDENCY, SETTINGS
from recon_tasks.languages.typescript.linking import paths
from recon_tasks.languages.typescript.linking.paths import join, parent

_FILE = "package.json"


def split_specifier(specifier: str) -> tuple[str, str]:
    """A package's name, and the path inside it: `.` or `./a`."""
    pieces = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(pieces[:length]), "/".join([".", *pieces[length:]])


class Packages:
    """A package is named by its folder."""

    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    def setting(self, package: str, key: str) -> Any:
        return self._lookups.declared(join(package, _FILE), key)

    def is_root(self, folder: str) -> bool:
        """Whether a package or a workspace starts in this folder."""
        return any(self._lookups.exists(join(folder, it)) for it in (_FILE, "pnpm-workspace.yaml"))

    def around(self, folder: str) -> list[str]:
        """The packages that hold a folder, the nearest first."""
        return self._lookups.cached(("ts packages", folder), self._around, folder) or []

    def _around(self, folder: str) -> list[str]:
        return [above for above in paths.upwards(folder) if self.setting(above, SETTINGS)]

    def is_dependency(self, folder: str, name: str) -> bool:
        return any(self.setting(it, DEPENDENCY + name) is not None for it in self.around(folder))

    def find(self, folder: str, name: str) -> str | None:
        """The project's own package that `name` means in `folder`. A namesake is not enough."""
        for package in self.around(folder):
            if linked := self.setting(package, DEPENDENCY + name):
                target = join(package, linked)
                return target if self.setting(target, SETTINGS) else None
            if self.setting(package, "name") == name and self.setting(package, "exports"):
                return package
        for above in paths.upwards(folder):
            members = self._lookups.cached(("ts workspace", above), self._members, above) or {}
            if name in members:
                return members[name]
        if self.setting("", SETTINGS) or not self.is_dependency(folder, name):
            return None
        return (self._lookups.cached("ts published", self._published) or {}).get(name)

    def _published(self) -> dict[str, str | None]:
        """In a folder of separate projects, as clones are, what each offers to the others."""
        offered: dict[str, str | None] = {}
        tops = {path.partition("/")[0] for path in self._lookups.named(_FILE)}
        for top in sorted(tops):
            members = self._lookups.cached(("ts workspace", top), self._members, top) or {}
            own = {name: top} if (name := self.setting(top, "name")) else {}
            for name, package in (own | members).items():
                offered[name] = None if name in offered else package
        return offered

    def _members(self, root: str) -> dict[str, str | None]:
        """A workspace's packages by name. A name that two of them have means neither."""
        globs = self._lookups.declared(join(root, "pnpm-workspace.yaml"), "workspaces")
        globs = globs or self.setting(root, "workspaces") or ()
        globs = [form for glob in globs for form in paths.expanded(glob)]
        members: dict[str, str | None] = {}
        for package in map(parent, self._lookups.named(_FILE) if globs else ()):
            fitting = [it for it in globs if paths.matches(join(root, it.lstrip("!")), package)]
            is_member = fitting and not any(glob.startswith("!") for glob in fitting)
            if is_member and (name := self.setting(package, "name")):
                members[name] = None if name in members else package
        return members

    def exported(self, package: str, inner: str, conditions: Collection[str]) -> list[str] | None:
        """The paths that `exports`, or for `#name` `imports`, offers. None if there is no map."""
        targets = self.offered(package, inner, conditions)
        return targets and [join(package, it) for it in targets if it.startswith("./")]

    def offered(self, package: str, inner: str, conditions: Collection[str]) -> list[str] | None:
        """The same as they are written. For a `#name`, one may be another package."""
        table = self.setting(package, "imports" if inner.startswith("#") else "exports")
        if table is None:
            return None
        if not (isinstance(table, dict) and any(key.startswith((".", "#")) for key in table)):
            table = {".": table}
        match = paths.best_match(table, inner)
        if match is None:
            return []
        targets = _targets(table[match[0]], conditions)
        return [it.replace("*", match[1]) for it in targets]


def _targets(entry: Any, conditions: Collection[str]) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, list):
        for option in entry:
            yield from _targets(option, conditions)
    elif entry:
        for condition, option in entry.items():
            if condition == "default" or condition in conditions:
                if option is None:
                    return
                yield from _targets(option, conditions)
