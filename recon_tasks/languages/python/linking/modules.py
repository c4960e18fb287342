"""Which file an import names, and which name a file has. Internal.

Python's answer depends on `sys.path`, which no source states. It is rebuilt for each folder from
the packages and settings files above it, nearest first, so that several projects can share a
repository and the names `app` and `tests`.
"""

import posixpath
from typing import NamedTuple

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.linking.standard import STDLIB
from recon_tasks.languages.python.linking.values import External, Module

_SETTINGS = ("pyproject.toml", "setup.cfg")
_WITH_ROOTS = (*_SETTINGS, "pytest.ini", ".pytest.ini", "tox.ini")

_ALSO_FOLDERS = frozenset((
    "airflow", "alembic", "ansible", "azure", "celery", "dbt", "django", "docker", "elasticsearch",
    "fastapi", "flask", "google", "graphql", "grpc", "jupyter", "kafka", "kubernetes", "mlflow",
    "mysql", "openai", "playwright", "pytest", "redis", "selenium", "sqlalchemy", "streamlit",
))  # fmt: skip
"""Libraries after which projects name folders and modules, even with no dependency declared."""


class _Place(NamedTuple):
    """What holds for all the files of one folder."""

    package: str  # the dotted name of the folder
    roots: tuple[str, ...]  # certainly on the path, in order
    likely: tuple[str, ...]  # on it only if a script or a test runner starts there
    is_loose: bool  # in no package, so that its files may be scripts


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _upward(folder: str) -> list[str]:
    folders = [folder]
    while folder:
        folder = folder.rpartition("/")[0]
        folders.append(folder)
    return folders


class Modules:
    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups
        self.name = lookups.memo(self._name, self._name)
        self._found = lookups.memo(self._find)

    def _name(self, path: str) -> str:
        """The dotted name of the module at `path`."""
        folder, _, file = path.rpartition("/")
        package, stem = self._place(folder).package, file.rpartition(".")[0] or file
        if not package:
            return stem
        return package if stem == "__init__" else f"{package}.{stem}"

    def at(self, path: str) -> Module:
        folder, _, file = path.rpartition("/")
        return Module(path, (folder,) if file.startswith("__init__.") else ())

    def find(self, path: str, name: str, level: int = 0) -> Module | External | None:
        """The module that the file at `path` imports as `name`, after `level` dots."""
        folder = path.rpartition("/")[0]
        found = self._found(folder, name, level)
        if found is None:
            return None
        usual, as_script = found
        if as_script is None or as_script.path == path:
            return usual
        is_taken = type(usual) is External and self._is_installed(folder, name.partition(".")[0])
        is_module = path.endswith((".py", ".pyi"))  # a notebook is only ever run
        is_kept = is_taken and is_module and not self._lookups.declared(path, facts.MAIN)
        return usual if is_kept else as_script

    def submodule(self, package: Module, name: str) -> Module | External | None:
        if not package.folders:
            return None
        key = "python submodule", package.folders, name
        found = self._lookups.cached(key, self._search, package.folders, name)
        if package.foreign and (found is None or not found.path):
            foreign = f"{package.foreign}.{name}"
            return Module("", found.folders, foreign) if found else External(foreign)
        return found

    def _find(
        self, folder: str, name: str, level: int
    ) -> tuple[Module | External | None, Module | None]:
        """The module, and the neighbour that takes its place if the importer is run as a script."""
        names = name.split(".") if name else []
        if level:
            above = _upward(folder)
            if level > len(above):
                return None, None
            start = above[level - 1]
            return self._descend(Module(self._initializer(start), (start,)), names), None
        if not names:
            return None, None
        top = self._lookups.cached(("python top", folder, names[0]), self._top, folder, names[0])
        usual, place = self._descend(top, names[1:]), self._place(folder)
        if place.is_loose and folder not in place.roots[:1]:
            neighbour = self._search((folder,), names[0])
            if neighbour and (neighbour.path or (type(top) is External and names[1:])):
                found = self._descend(neighbour, names[1:])
                return usual, found if type(found) is Module else None
            if neighbour and type(top) is External:
                return usual, neighbour
        return usual, None

    def _descend(
        self, module: Module | External | None, names: list[str]
    ) -> Module | External | None:
        for position, name in enumerate(names):
            if type(module) is External:
                return External(".".join([module.name, *names[position:]]))
            module = self.submodule(module, name) if type(module) is Module else None
        return module

    def _top(self, folder: str, name: str) -> Module | External:
        place = self._place(folder)
        if (own := self._initializer("")) and name == self._lookups.root_name():
            return self._search(("",), name) or Module(own, ("",))
        found = self._search(place.roots, name)
        if found is not None and found.path:
            return found
        if name in STDLIB:
            return External(name)
        likely = self._search(place.likely, name)
        if likely is not None and likely.path and not self._is_installed(folder, name):
            return likely
        elsewhere = self._lookups.cached(("python provider", name), self._providers, name) or []
        near = [it for each in (found, likely) if each and not each.path for it in each.folders]
        offered = [it for it in elsewhere if it.path and (it.folders or name not in _ALSO_FOLDERS)]
        # A folder without `__init__.py` yields to the package of a project that it holds or needs.
        if len(offered) == 1 and (
            not near
            or offered[0].path.startswith(tuple(f"{it}/" for it in near))
            or self._is_installed(folder, name)
        ):
            return offered[0]
        portions = (*near, *(it for each in elsewhere if not each.path for it in each.folders))
        if not portions:
            return External(name)
        is_own = near and not self._is_installed(folder, name)
        return Module("", tuple(dict.fromkeys(portions)), "" if is_own else name)

    def _providers(self, name: str) -> list[Module]:
        """What the repository's projects offer under this name, to each other."""
        roots = self._lookups.cached("python all roots", self._all_roots) or ()
        found = [module for root in roots if (module := self._search((root,), name))]
        return [] if name in ("test", "tests", "conftest", "setup") else found

    def _all_roots(self) -> tuple[str, ...]:
        files = [path for name in (*_SETTINGS, "setup.py") for path in self._lookups.named(name)]
        folders = sorted({path.rpartition("/")[0] for path in files})
        return tuple(dict.fromkeys(root for it in folders for root in self._project_roots(it)))

    def _is_installed(self, folder: str, name: str) -> bool:
        """Whether the name is known to be that of a library."""
        return name in STDLIB or name in _ALSO_FOLDERS or any(
            name.lower() in (self._lookups.declared(_join(above, file), facts.DEPENDENCIES) or ())
            for above in _upward(folder)
            for file in _SETTINGS
        )  # fmt: skip

    def _search(self, folders: tuple[str, ...], name: str) -> Module | None:
        """As Python does: the first package or module, or else a namespace of all the folders."""
        lookups, portions = self._lookups, []
        for folder in folders:
            start = _join(folder, name)
            if lookups.is_folder(start):
                if initializer := self._initializer(start):
                    return Module(initializer, (start,))
                portions.append(start)
            for path in (f"{start}.py", f"{start}.pyi"):
                if lookups.exists(path):
                    return Module(path)
        return Module("", tuple(portions)) if portions else None

    def _initializer(self, folder: str) -> str:
        path = _join(folder, "__init__.py")
        if self._lookups.exists(path):
            return path
        return f"{path}i" if self._lookups.exists(f"{path}i") else ""

    def _project_roots(self, folder: str) -> tuple[str, ...]:
        """The import roots of the project in this folder, if there is one. It is the last."""
        return self._lookups.cached(("python project", folder), self._read_project, folder) or ()

    def _read_project(self, folder: str) -> tuple[str, ...]:
        lookups = self._lookups
        present = filter(lookups.exists, [_join(folder, file) for file in _WITH_ROOTS])
        settings = [lookups.declared(path, facts.ROOTS) for path in present]
        is_stated = any(it is not None for it in settings)
        if folder and not is_stated and not lookups.exists(_join(folder, "setup.py")):
            return ()
        if folder and self._initializer(folder):
            return ()  # a package may have a module named `setup`, or settings for a linter
        stated = [posixpath.normpath(_join(folder, it)) for each in settings for it in each or ()]
        source = _join(folder, "src")
        if lookups.is_folder(source) and not self._initializer(source):
            stated.append(source)
        roots = ["" if it == "." else it for it in stated if not it.startswith(("..", "/"))]
        return (*dict.fromkeys(root for root in roots if root != folder), folder)

    def _place(self, folder: str) -> _Place:
        place = self._lookups.cached(("python place", folder), self._read_place, folder)
        assert place is not None
        return place

    def _read_place(self, folder: str) -> _Place:
        above = _upward(folder)
        projects = [roots for it in above if (roots := self._project_roots(it))]
        configured = self._lookups.import_roots
        stated = {*configured, *(root for roots in projects for root in roots[:-1])}
        limit = next(it for it in above if it in stated or it == projects[0][-1])
        inside = above[: above.index(limit) + 1]
        packages = [it for it in inside if (it != limit or not it) and self._initializer(it)]
        start = packages[-1].rpartition("/")[0] if packages and limit not in stated else limit
        names = folder[len(start) :].strip("/").split("/") if folder != start else []
        is_rooted = "" in packages and "" not in stated
        if is_rooted:
            names.insert(0, self._lookups.root_name())
        outer = [root for roots in projects[1:] for root in roots]
        path = dict.fromkeys((start, *configured, *projects[0], *outer))
        likely = [it for it in above[0 if packages else 1 :] if not self._initializer(it)]
        if is_rooted:
            del path[""]
            likely.append("")
        likely = [it for it in likely if it not in path]
        return _Place(".".join(names), tuple(path), tuple(likely), not packages)
