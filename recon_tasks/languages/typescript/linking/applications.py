"""What Nuxt and SvelteKit make of the files around their settings. Internal.

Both write their aliases and automatic imports to a folder that is not checked in, so these are
worked out here in the same way.
"""

import re
from typing import NamedTuple

import msgspec

from recon_tasks.languages import Lookups
from recon_tasks.languages.lookups import Group
from recon_tasks.languages.typescript.facts import EXPORT
from recon_tasks.languages.typescript.linking.paths import below, join, matches, parent, upwards
from recon_tasks.languages.typescript.linking.values import External
from recon_tasks.languages.typescript.views import LAYOUT, Folder, Layout

NUXT, SVELTE_KIT = "nuxt", "@sveltejs/kit"

_SETTINGS = {
    **dict.fromkeys(("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs"), NUXT),
    **dict.fromkeys(("svelte.config.js", "svelte.config.ts"), SVELTE_KIT),
}
_PROVIDED = {
    NUXT: re.compile(r"#(?:app|imports|components|build|head|vue-router)(?:/|$)"),
    SVELTE_KIT: re.compile(r"\$(?:app|env)/|\$service-worker$|(?:\.\.?/)+\$types(?:\.js)?$"),
}
_SOURCE_SIGNS = ("app.vue", "pages", "components", "layouts", "composables")
_COMPONENTS = tuple(Folder(f"~/components{it}") for it in ("/islands", "/global", ""))
_IMPORTS = ("composables", "utils", "stores", "~~/shared/utils", "~~/shared/types")
_COMPONENT_FILE = re.compile(r"(?:\.(?:client|server))?(?:\.(?:global|island))*\.(?:vue|[jt]sx?)$")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")


class Application(NamedTuple):
    framework: str
    root: str
    source: str  # the folder that holds its pages and components
    layout: Layout

    def aliased(self, specifier: str) -> str | None:
        """The path that a specifier gives, if it starts with an alias."""
        if self.framework == NUXT:
            own = {"~": self.source, "@": self.source, "~~": self.root, "@@": self.root}
            own["#shared"] = join(self.root, "shared")
        else:
            own = {"$lib": join(self.source, "lib")}
        aliases = own | {
            name.removesuffix("/*"): _through(own, path) or join(self.root, path.removesuffix("/*"))
            for name, path in self.layout.aliases
        }
        return _through(aliases, specifier)

    def provided(self, specifier: str) -> External | None:
        """The module that the framework itself makes for a specifier."""
        if not _PROVIDED[self.framework].match(specifier):
            return None
        return External(self.framework, specifier.lstrip("./"), False)

    def folder(self, written: str) -> str:
        found = self.aliased(written)
        return join(self.source, written) if found is None else found


def _through(aliases: dict[str, str], specifier: str) -> str | None:
    for name in sorted(aliases, key=len, reverse=True):
        if name and (rest := below(name, specifier)) is not None:
            return join(aliases[name], rest)
    return None


def application_of(lookups: Lookups, path: str) -> Application | None:
    """The nearest application around a file."""
    settings = lookups.cached("ts applications", _settings, lookups)
    file = settings and next((settings[it] for it in upwards(parent(path)) if it in settings), "")
    return lookups.cached(("ts application", file), _application, lookups, file) if file else None


def _settings(lookups: Lookups) -> dict[str, str]:
    return {parent(path): path for name in reversed(_SETTINGS) for path in lookups.named(name)}


def _application(lookups: Lookups, file: str) -> Application:
    root, _, name = file.rpartition("/")
    layout = msgspec.convert(lookups.declared(file, LAYOUT) or [], Layout)
    if _SETTINGS[name] == SVELTE_KIT:
        return Application(SVELTE_KIT, root, join(root, "src"), layout)
    source = layout.source
    if source is None:
        signs = [join(root, f"app/{sign}") for sign in _SOURCE_SIGNS]
        source = "app" if any(lookups.exists(it) or lookups.is_folder(it) for it in signs) else ""
    return Application(NUXT, root, join(root, source), layout)


def exporter_of(lookups: Lookups, app: Application, name: str) -> tuple[str, str] | None:
    """The file and export that Nuxt imports for a name, unless several give it."""
    scanned = lookups.cached(("ts nuxt imports", app), _scanned, lookups, app)
    if scanned is None:
        return None
    group, defaults = scanned
    found = [(path, name) for path in group.declaring(lookups, EXPORT + name)] or [
        (path, "default")
        for path in defaults.get(name, ())
        if lookups.declared(path, EXPORT + "default")
    ]
    return found[0] if len(found) == 1 else None


def _scanned(lookups: Lookups, app: Application) -> tuple[Group, dict[str, list[str]]]:
    """The files whose exports are imported, and those by the name of their default export."""
    paths: dict[str, None] = {}
    for folder in map(app.folder, (*_IMPORTS, *app.layout.imports)):
        if "*" in folder:
            files = lookups.files_below(parent(folder.partition("*")[0]))
            glob = re.sub(r"\.\{.*\}$", ".*", folder)
            paths.update(dict.fromkeys(it for it in files if matches(glob, it)))
        else:
            paths.update(dict.fromkeys(lookups.files_in(folder)))
    defaults: dict[str, list[str]] = {}
    for path in paths:
        stem = path.rpartition(".")[0].removesuffix("/index").rpartition("/")[2]
        name = re.sub(r"[-_.](\w)", lambda dash: dash[1].upper(), stem)
        defaults.setdefault(name, []).append(path)
    return Group(paths), defaults


def component_of(lookups: Lookups, app: Application, tag: str) -> str | None:
    """The file that Nuxt imports for a tag, unless several have that name."""
    named = lookups.cached(("ts nuxt components", app), _components, lookups, app) or {}
    name = tag.replace("-", "").lower()
    paths = named.get(name) or named.get(name.removeprefix("lazy"), [])
    return paths[0] if len(paths) == 1 else None


def _components(lookups: Lookups, app: Application) -> dict[str, list[str]]:
    listed = _COMPONENTS if app.layout.components is None else app.layout.components
    named: dict[str, list[str]] = {}
    seen: set[str] = set()
    for setting in sorted(listed, key=lambda it: -app.folder(it.path).count("/")):
        folder = app.folder(setting.path)
        for path in lookups.files_below(folder):
            stem, count = _COMPONENT_FILE.subn("", below(folder, path) or "")
            if count and path not in seen:
                seen.add(path)
                named.setdefault(_component_name(stem, setting), []).append(path)
    return named


def _component_name(stem: str, setting: Folder) -> str:
    """The folders' words and the file's, less those of the folders that the file repeats."""
    folders, _, file = stem.rpartition("/")
    if file.lower() == "index":
        file = "" if setting.has_path_prefix else folders.rpartition("/")[2]
    folders = re.sub(r"\([^/]*\)", "", folders) if setting.has_path_prefix else ""
    before = [word.lower() for word in _WORD.findall(f"{setting.prefix}/{folders}")]
    own = [word.lower() for word in _WORD.findall(file)]
    kept = next(n for n in range(len(before) + 1) if before[n:] == own[: len(before) - n])
    return "".join(before[:kept] + own)
