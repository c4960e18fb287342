"""Divide a project's modules into the packages that its architecture is told in. Internal.

A *package* is a folder with all below it that no other package claims, or one module of a folder
that was opened. Its id is its path, and `.` for the root. The division rests on paths, so it stays
as it is until files come or go.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from recon_tasks.knowledge.conventions import (
    all_conventions,
    conventions_of,
    copied_folder,
)
from recon_tasks.knowledge.profiles import Profile

ROOT = "."

_FEW = 4  # with fewer packages than this, any folder is opened
_COMFORTABLE = 30  # as many as a reader takes in
_MOST = 120  # the limit for opening a folder that holds most of the code
_SMALL = 12  # a folder of fewer modules is understood whole

_ROLES = {
    "tests": "tests test testing spec e2e fixtures testdata",
    "docs": "docs doc docs_src documentation",
    "examples": "examples example samples sample demos demo tutorials",
    "benchmarks": "benchmarks benchmark bench",
    "tooling": "scripts script tools ci",
}
_BULK = ("migrations", "locale", "locales", "static", "vendor")


class Aside(NamedTuple):
    """A folder or file that does not belong to the product."""

    id: str
    role: str  # tests, docs, examples, benchmarks, tooling, vendored or generated


class Packaging:
    """Which package each path lies in. It holds for paths of another revision too."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = frozenset(ids)

    def of(self, path: str) -> str:
        while path != ROOT and path not in self._ids:
            path = folder_of(path)
        return path


def folder_of(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def is_front(path: str) -> bool:
    """Whether importing a folder gives this module."""
    return conventions_of(path).is_front(path.rpartition("/")[2])


def is_bulk(path: str) -> bool:
    """Whether a module is of a sort that is generated or copied in by the dozen."""
    return not _bulk_folders().isdisjoint(path.split("/")[:-1])


def is_peripheral(path: str) -> bool:
    """Whether the name of a folder above it suggests that it is not the product's own logic."""
    return is_bulk(path) or not _folder_roles().keys().isdisjoint(path.split("/")[:-1])


@cache
def _bulk_folders() -> set[str]:
    return {*_BULK, *(name for it in all_conventions() for name in it.bulk_folders)}


@cache
def _folder_roles() -> dict[str, str]:
    usual = {name: role for role, names in _ROLES.items() for name in names.split()}
    return usual | {name: "tests" for it in all_conventions() for name in it.test_folders}


def marks_package(path: str) -> bool:
    return conventions_of(path).marks_package(path)


def member_of(folder: str, path: str) -> str:
    """The file or folder directly in `folder` that holds `path`."""
    end = path.find("/", 0 if folder == ROOT else len(folder) + 1)
    return path if end < 0 else path[:end]


def _folders(path: str) -> Iterator[str]:
    """From the top down, without the root."""
    end = path.find("/")
    while end >= 0:
        yield path[:end]
        end = path.find("/", end + 1)


def set_aside(profiles: Sequence[Profile]) -> tuple[list[Profile], list[Aside]]:
    """The product's modules, and where the others lie.

    A name like `examples` counts only outside an importable package, and while the product does
    not import from there. Copies never count. If nothing else is left, they are the product.
    """
    code = [profile for profile in profiles if profile.role == "code"]
    importable = _importable(code)
    places = {p.path: place for p in code if (place := _named_aside(p.path, importable))}
    sizes = Counter(places.values())
    needed = {place for place, n in sizes.items() if place.role == "tooling" and 2 * n > len(code)}
    for profile in code:
        if profile.path not in places:
            needed.update(places[path] for path, _ in profile.imports if path in places)
    needed = {place for place in needed if place.role not in ("vendored", "generated")}
    product = [p for p in code if p.path not in places or places[p.path] in needed] or code
    taken = {folder for p in product for folder in (*_folders(p.path), p.path)}
    aside = {place.id: place for place in sizes if place.id not in taken}
    for folder in {folder_of(p.path) for p in profiles if p.role == "test"}:
        own = [it for it in _folders(f"{folder}/") if it not in taken and it != ROOT]
        if own and not any(it in aside for it in own):
            aside[own[0]] = Aside(own[0], "tests")
    outermost = (it for id, it in aside.items() if not any(f in aside for f in _folders(id)))
    return product, sorted(outermost)


def _importable(modules: Iterable[Profile]) -> dict[str, str]:
    """The language of each folder that a file marks as a package."""
    return {folder_of(it.path): it.language for it in modules if marks_package(it.path)}


def _named_aside(path: str, importable: Mapping[str, str]) -> Aside | None:
    if copies := copied_folder(path):
        return Aside(*copies)
    for folder in _folders(path):
        parent, _, name = folder.rpartition("/")
        if (parent or ROOT) in importable or parent.rpartition("/")[2] == "src":
            return None
        if role := "tooling" if name.startswith(".") else _folder_roles().get(name.lower()):
            return Aside(folder, role)
    is_tool_file = conventions_of(path).is_tool_file(path.rpartition("/")[2])
    if is_tool_file and folder_of(path) not in importable:
        return Aside(path, "tooling")
    return None


def divide(product: Sequence[Profile], services: Collection[str] = ()) -> list[str]:
    """The ids of the packages. The heaviest folder is opened, for as long as that tells more.

    Among many `services`, which are folders, a small one stays whole.
    """
    importable = _importable(product)
    counted = {module.path for module in product if _counts(module, importable)}

    def weigh(modules: Iterable[Profile]) -> Counter[str]:
        return Counter(module.language for module in modules if module.path in counted)

    totals = weigh(product)
    done: list[str] = []
    closed = {ROOT: list(product)}
    weights = {ROOT: totals}
    while closed:
        folder = min(closed, key=lambda it: (-_share(weights[it], totals), it))
        modules, weight = closed.pop(folder), weights[folder]
        others, share = len(closed) + len(done), _share(weight, totals)
        members: dict[str, list[Profile]] = {}
        for module in modules:
            members.setdefault(member_of(folder, module.path), []).append(module)
        inner = {id: held for id, held in members.items() if held[0].path != id}
        loose = [id for id in members if id not in inner and not is_front(id)]
        room = (_MOST if share > 1 / 2 else _COMFORTABLE) - others
        is_worth_it = others < _FEW - 1 or share > (2 / 5 if weight.total() >= _SMALL else 4 / 5)
        is_whole = len(services) >= _FEW and folder in services and weight.total() < _SMALL
        if len(inner) > room or not is_worth_it or (is_whole and folder != ROOT):
            done.append(folder)
        else:
            mostly_loose = 2 * len(loose) > weight.total()
            singly = len(members) <= (room if mostly_loose else _COMFORTABLE - others)
            done += loose if singly else ()
            done += [folder] * (len(members) > len(inner) + len(loose) * singly)
            closed |= inner
            weights |= {id: weigh(held) for id, held in inner.items()}
    return sorted(done)


def _counts(module: Profile, importable: Mapping[str, str]) -> bool:
    """Whether a module adds to its folder's weight. In another language's package, it is data."""
    if marks_package(module.path) or is_bulk(module.path):
        return False
    return all(
        importable[it] == module.language for it in _folders(module.path) if it in importable
    )


def _share(weight: Counter[str], totals: Counter[str]) -> float:
    """A folder's share of its main language, so that a small back end is opened beside a large
    front end. A language with under a tenth of the modules is measured against all."""
    if not weight:
        return 0
    count, language = max((count, language) for language, count in weight.items())
    return count / (totals[language] if 10 * totals[language] >= totals.total() else totals.total())
