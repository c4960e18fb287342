"""Finds the module behind a specifier, in the order that TypeScript tries them. Internal."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from recon_tasks.languages import Lookups
from recon_tasks.languages.typescript.facts import IS_ES, MODULE
from recon_tasks.languages.typescript.linking import bundlers
from recon_tasks.languages.typescript.linking.applications import Application, application_of
from recon_tasks.languages.typescript.linking.packages import Packages, split_specifier
from recon_tasks.languages.typescript.linking.paths import (
    below,
    expanded,
    join,
    matches,
    parent,
    upwards,
)
from recon_tasks.languages.typescript.linking.projects import Projects
from recon_tasks.languages.typescript.linking.values import External, Module
from recon_tasks.languages.typescript.views import COMPONENT_FILES

NODE_MODULES = frozenset((
    "assert", "async_hooks", "buffer", "child_process", "cluster", "console", "constants", "crypto",
    "dgram", "diagnostics_channel", "dns", "domain", "events", "fs", "http", "http2", "https",
    "inspector", "module", "net", "os", "path", "perf_hooks", "process", "punycode", "querystring",
    "readline", "repl", "stream", "string_decoder", "sys", "timers", "tls", "trace_events", "tty",
    "url", "util", "v8", "vm", "wasi", "worker_threads", "zlib",
))  # fmt: skip

_PACKAGE_NAME = re.compile(r"(?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*", re.ASCII)
_ASSET = re.compile(
    r"\.(?:css|s[ac]ss|less|styl|json5?|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf|mp[34]|html|txt"
    r"|ya?ml|wasm|node|graphql|gql)(?:\?.*)?$|\?(?:raw|url|inline)$"
)
_SUFFIX = re.compile(r"(?:\.d)?\.([cm]?)[jt]sx?$")
_WORKER = re.compile(r"\?(?:shared)?worker(?:&\w+)*$")
_ENTRY_FIELDS = ("source", "types", "typings", "main", "module")


def is_asset(specifier: str) -> bool:
    """Whether a specifier names a style sheet, an image or the like, and so no module."""
    return _ASSET.search(specifier) is not None


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if path.endswith(COMPONENT_FILES) else _SUFFIX.sub("", path)


class _Importer(Struct, frozen=True, cache_hash=True):
    """All that resolving asks of a file. Files for which it is equal share their answers."""

    folder: str
    project: str | None
    application: Application | None
    is_javascript: bool
    is_es: bool


class Modules:
    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups
        self.packages = Packages(lookups)
        self._projects = Projects(lookups, self.packages)

    def resolve(self, importer: str, specifier: str) -> Module | External | None:
        both = self._lookups.cached(("ts importer", importer), self._importers, importer)
        asking = both and both[not specifier.startswith(".")]
        return self._lookups.cached((asking, specifier), self._resolve, asking, specifier)

    def _importers(self, path: str) -> tuple[_Importer, _Importer]:
        """For relative specifiers, and for all others, which far more files resolve alike."""
        lookups, folder = self._lookups, parent(path)
        is_es = not path.endswith((".cts", ".cjs")) and bool(lookups.declared(path, IS_ES))
        project, app = self._projects.governing(path), application_of(lookups, path)
        own = _Importer(folder, project, app, path.endswith(("js", "jsx")), is_es)
        home = lookups.cached(("ts home", folder), self._home, folder) or ""
        return own, replace(own, folder=home)

    def _home(self, folder: str) -> str:
        """The nearest folder with the settings of a package, a workspace or a bundler."""
        homes = bundlers.folders(self._lookups)
        return next((it for it in upwards(folder) if it in homes or self.packages.is_root(it)), "")

    def matching(self, importer: str, patterns: list[str]) -> list[str]:
        """The other modules that fit one of the patterns, and none of those that start with `!`."""
        wanted, excluded, own = set[str](), [], self._importers(importer)[0]
        for pattern in (form for it in patterns for form in expanded(it)):
            glob = self._rooted(own, pattern.lstrip("!"))
            if glob is not None and pattern.startswith("!"):
                excluded.append(glob)
            elif glob is not None:
                folder = parent(re.split(r"[*?]", glob)[0])
                wanted.update(it for it in self._lookups.files_below(folder) if matches(glob, it))
        kept = (it for it in sorted(wanted) if not any(matches(glob, it) for glob in excluded))
        return [it for it in kept if it != importer and self._lookups.declared(it, MODULE)]

    def _rooted(self, importer: _Importer, pattern: str) -> str | None:
        folder, project = importer.folder, importer.project
        if pattern.startswith("."):
            return join(folder, pattern)
        if pattern.startswith(("/", "**")):
            return join(next(iter(self.packages.around(folder)), ""), pattern.lstrip("/"))
        aliases = self._projects.aliases(project, pattern)[1] if project else []
        return aliases[0] if aliases else bundlers.aliased(self._lookups, folder, pattern)

    def program(self, package: str, file: str) -> Module | None:
        """What Node runs for a path in `package.json`, or the source that it is compiled from."""
        importer = self._importers(join(package, "index.js"))[0]
        return self._built(importer, package, [join(package, file)])

    def _resolve(self, importer: _Importer, specifier: str) -> Module | External | None:
        specifier, app = _WORKER.sub("", specifier), importer.application
        if app and (provided := app.provided(specifier)):
            return provided
        if app and (aliased := app.aliased(specifier)) is not None:
            return self._first(importer, [aliased])
        if specifier.partition("/")[0] in (".", ".."):
            path = join(importer.folder, specifier)
            is_folder = specifier.rpartition("/")[2] in ("", ".", "..")
            found = self._folder(importer, path) if is_folder else self._first(importer, [path])
            found = found or self._first(importer, self._in_other_roots(importer, path))
            return found or self._first(importer, self._in_references(importer, [path]))
        if specifier.startswith("node:"):
            return _builtin(specifier)
        project, folder = importer.project, importer.folder
        pattern, aliases = self._projects.aliases(project, specifier) if project else ("", [])
        bases = (self._projects.places(project, "baseUrl") if project else None) or []
        if found := self._first(importer, [*aliases, *(join(base, specifier) for base in bases)]):
            return found
        if found := self._first(importer, self._in_references(importer, aliases)):
            return found
        if (target := bundlers.aliased(self._lookups, folder, specifier)) is not None:
            return self._first(importer, [target])
        name, inner = split_specifier(specifier)
        if name in NODE_MODULES:
            return _builtin(specifier)
        if specifier.startswith("#"):
            nearest = self.packages.around(folder)
            return self._private(importer, nearest[0], specifier) if nearest else None
        if (package := self.packages.find(folder, name)) is not None:
            return self._in_package(importer, package, inner)
        # A missing file under an alias or under `baseUrl` is not a package.
        is_own = pattern not in ("", "*") or (
            inner != "." and any(self._lookups.is_folder(join(base, name)) for base in bases)
        )
        if is_own and not self.packages.is_dependency(folder, name):
            return None
        return External(name, specifier, False) if _PACKAGE_NAME.fullmatch(name) else None

    def _in_other_roots(self, importer: _Importer, path: str) -> Iterator[str]:
        project = importer.project
        roots = (project and self._projects.places(project, "rootDirs")) or []
        for root in roots:
            if (inner := below(root, path)) is not None:
                yield from (join(other, inner) for other in roots)

    def _in_references(self, importer: _Importer, outputs: list[str]) -> Iterator[str]:
        """The sources of paths into the `outDir` of the projects that the importer's refers to."""
        project = importer.project if outputs else None
        for other in self._projects.referenced(project) if project else ():
            for output in outputs:
                yield from self._compiled_to(other, output)

    def _option(self, importer: _Importer, key: str) -> list[str]:
        project = importer.project
        found = self._projects.setting(project, key) if project else None
        return list(found[1]) if found else []

    def _conditions(self, importer: _Importer) -> list[str]:
        mode = self._option(importer, "moduleResolution") or self._option(importer, "module")
        is_bundled = "".join(mode).lower() in ("bundler", "preserve")
        conditions = ["source", "types", "import" if importer.is_es else "require"]
        return conditions + ["node"] * (not is_bundled) + self._option(importer, "customConditions")

    def _private(
        self, importer: _Importer, package: str, specifier: str
    ) -> Module | External | None:
        """A `#name`, which stands for a path in the package or for another package."""
        for target in self.packages.offered(package, specifier, self._conditions(importer)) or ():
            if not target.startswith((".", "#", "/")):
                return self._resolve(importer, target)
            if found := self._built(importer, package, [join(package, target)]):
                return found
        return None

    def _in_package(self, importer: _Importer, package: str, inner: str) -> Module | None:
        targets = self.packages.exported(package, inner, self._conditions(importer))
        if targets is not None:
            return self._built(importer, package, targets)
        if inner == ".":
            return self._folder(importer, package)
        return self._built(importer, package, [join(package, inner)])

    def _built(self, importer: _Importer, package: str, targets: list[str]) -> Module | None:
        """The first target that is a source, or the source that it is compiled from."""
        for sources_of in (self._sources_of, bundlers.sources_of):
            for path in (path for target in targets for path in sources_of(package, target)):
                if found := self._file(importer, path) or self._file(importer, join(path, "index")):
                    return found
        return None

    def _sources_of(self, package: str, output: str) -> Iterator[str]:
        for name in ("tsconfig.json", "tsconfig.build.json"):
            yield from self._compiled_to(join(package, name), output)
        yield output

    def _compiled_to(self, project: str, output: str) -> Iterator[str]:
        for key in ("outDir", "declarationDir"):
            for folder in self._projects.places(project, key) or ():
                if (inner := below(folder, output)) is not None:
                    roots = self._projects.places(project, "rootDir")
                    for root in roots or (join(parent(project), "src"), parent(project)):
                        yield join(root, inner.replace(".d.", "."))

    def _first(self, importer: _Importer, paths: Iterable[str]) -> Module | None:
        for path in paths:
            if found := self._file(importer, path) or self._folder(importer, path):
                return found
        return None

    def _folder(self, importer: _Importer, folder: str) -> Module | None:
        if not self._lookups.is_folder(folder):
            return None
        entries = (self.packages.setting(folder, field) for field in _ENTRY_FIELDS)
        found = self._built(importer, folder, [join(folder, entry) for entry in entries if entry])
        return found or self._file(importer, join(folder, "index"))

    def _file(self, importer: _Importer, path: str) -> Module | None:
        suffixes = self._option(importer, "moduleSuffixes")
        for candidate in _spellings(path, importer.is_javascript, suffixes or [""]):
            if self._lookups.declared(candidate, MODULE):
                return Module(candidate)
        return None


def _spellings(path: str, from_javascript: bool, suffixes: list[str]) -> list[str]:
    """The files that a path may mean. JavaScript means the code, not the `.d.ts` beside it."""
    suffix = _SUFFIX.search(path)
    stem, flavour = (path[: suffix.start()], suffix[1]) if suffix else (path, "")
    typed = [f".{flavour}ts"] if flavour else [".ts", ".tsx"]
    plain = [f".{flavour}js"] if flavour else [".js", ".jsx"]
    declared = [f".d.{flavour}ts"]
    if path.endswith("x") and suffix:
        typed, plain = typed[::-1], plain[::-1]
    endings = typed + (plain + declared if from_javascript else declared + plain)
    exact = [path] if (suffix and "ts" in suffix[0]) or path.endswith(COMPONENT_FILES) else []
    if not suffix:
        endings.append(".vue")  # which webpack and Nuxt try last
    return exact + [stem + it + ending for ending in endings for it in suffixes]


def _builtin(specifier: str) -> External:
    """`fs` and `node:fs` are one module. `node:test` is not the package `test`."""
    bare = specifier.removeprefix("node:")
    specifier = bare if bare.partition("/")[0] in NODE_MODULES else specifier
    return External(specifier.partition("/")[0], specifier, True)
