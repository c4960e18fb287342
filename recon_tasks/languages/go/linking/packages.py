"""The declarations that one file can see. Internal."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.msgpack import Decoder

from recon_tasks.languages.go.facts import HEADER, IMPORTS, MEMBERS, Declaration, Header, Listing
from recon_tasks.languages.go.linking.constraints import can_meet, constraint_of, is_ignored
from recon_tasks.languages.go.linking.modules import Elsewhere, folder_of, resolve
from recon_tasks.languages.go.terms import Named
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import node_id

_decode = Decoder(Declaration).decode
_decode_header = Decoder(Header).decode


class Home(Struct, frozen=True, gc=False):
    """A file, as the place in which the names of its terms are looked up."""

    path: str
    folder: str
    package: str
    constraint: str
    is_test: bool
    is_ignored: bool

    @classmethod
    def of(cls, path: str, header: Header) -> "Home":
        constraint = constraint_of(path, header.constraint)
        ignored = is_ignored(constraint) or path.rpartition("/")[2].startswith(("_", "."))
        return cls(path, folder_of(path), header.package, constraint, is_test(path), ignored)


class Declared(Struct, gc=False):
    home: Home
    key: str
    declaration: Declaration
    id: str  # of its node. That of a field names none


def is_test(path: str) -> bool:
    return path.endswith("_test.go")


def home_of(path: str, lookups: Lookups) -> Home | None:
    return lookups.cached(("go", "home", path), _home, path, lookups)


def _home(path: str, lookups: Lookups) -> Home | None:
    header = lookups.declared(path, HEADER) if path.endswith(".go") else None
    return Home.of(path, _decode_header(header)) if isinstance(header, bytes) else None


def _declared(folder: str, key: str, lookups: Lookups) -> list[Declared]:
    found = lookups.declared_in(folder, key)
    homes = ((home_of(path, lookups), content) for path, content in found)
    return [Declared(home, key, _decode(it), node_id(home.path, key)) for home, it in homes if home]


class Packages:
    """The project as the file `viewer` sees it: every variant that can be built with that file."""

    def __init__(self, viewer: Home, lookups: Lookups) -> None:
        self.viewer, self.lookups = viewer, lookups
        self._folders: dict[tuple[str, str], str | Elsewhere] = {}

    def folder(self, path: str, importer: Home) -> str | Elsewhere:
        key = importer.folder, path
        if (found := self._folders.get(key)) is None:
            found = self._folders[key] = resolve(importer.folder, path, self.lookups)
        return found

    def find(self, folder: str, package: str, key: str) -> Sequence[Declared]:
        """The variants of a declaration. No `package` means the one that an import gives."""
        lookups = self.lookups
        found = lookups.cached(("go", "declared", folder, key), _declared, folder, key, lookups)
        if not found:
            return ()
        if len(found) == 1:
            return found if self._is_visible(found[0].home, package) else ()
        found = [it for it in found if self._is_visible(it.home, package)]
        return [it for it in found if it.home.path == self.viewer.path] or found

    def of_type(self, type_: Named) -> Sequence[Declared]:
        return self.find(type_.folder, type_.package, type_.name)

    def of_member(self, owner: Named, name: str) -> Sequence[Declared]:
        return self.find(owner.folder, owner.package, f"{owner.name}.{name}")

    def member_names(self, owner: Named) -> list[str]:
        """The fields of a struct or the methods of an interface, as its first variant has them."""
        found = self.find(owner.folder, owner.package, owner.name + MEMBERS)
        return next((it.declaration.names for it in found if type(it.declaration) is Listing), [])

    def own(self, key: str) -> Declaration | None:
        """What the viewer itself declares."""
        found = self.lookups.declared(self.viewer.path, key)
        return _decode(found) if found else None

    def files(self, folder: str) -> list[Home]:
        """Those of the package that an import gives."""
        return [it.home for it in self.find(folder, "", HEADER) if not it.home.is_test]

    def plain_imports(self, home: Home) -> Sequence[tuple[str, str]]:
        """The path and alias of each import that has a dot or no alias."""
        return self.lookups.declared(home.path, IMPORTS) or ()

    def _is_visible(self, home: Home, package: str) -> bool:
        viewer = self.viewer
        if package:
            if home.package != package:
                return False
        elif home.package == "main" or (home.is_test and home.package.endswith("_test")):
            return False
        if home.is_test and not (viewer.is_test and home.folder == viewer.folder):
            return False
        if home.is_ignored and not (viewer.is_ignored and package and home.folder == viewer.folder):
            return False
        return not home.constraint or can_meet(home.constraint, viewer.constraint)
