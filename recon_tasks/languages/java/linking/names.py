"""What the name of a class means in a scope, and what its bases are. Internal.

The two need each other, since a class's scope holds the member classes that it inherits. A class
is found by its file's name and the package that the file declares, so any layout works.
"""

from collections.abc import Sequence
from posixpath import dirname
from typing import Any

from msgspec.msgpack import Decoder

from recon_tasks.languages import Lookups
from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Head, Written
from recon_tasks.languages.java.layout import below, in_source_set, is_in_test_set, module_of
from recon_tasks.languages.java.linking import library
from recon_tasks.languages.java.linking.library.jdk import IMPLICIT
from recon_tasks.languages.java.linking.modules import visible
from recon_tasks.languages.java.linking.types import (
    LIBRARY,
    MISSING,
    OBJECT,
    WILDCARD,
    Array,
    Class,
    Instance,
    Type,
    TypeVariable,
)

_decode_head = Decoder(Head).decode
_PRIMITIVES = frozenset((*facts.PRIMITIVES, WILDCARD))
_MAX_DIMENSIONS = 8
_UNSEEN = Head("class", "")
_IMPLIED = {"enum": "Enum", "record": "Record"}


class Names:
    def __init__(self, lookups: Lookups) -> None:
        self.lookups = lookups
        self._cached = lookups.cached

    def declared(self, path: str, key: str) -> Any:
        if not path:
            return None
        if path[0] == LIBRARY:
            return library.declarations(path).get(key)
        return self.lookups.declared(path, key)

    def head(self, path: str, key: str) -> Head:
        return self._cached(("java head", path, key), self._head, path, key) or _UNSEEN

    def _head(self, path: str, key: str) -> Head | None:
        found = self.declared(path, key)
        return _decode_head(found) if found else None

    def package(self, path: str) -> str:
        return self.declared(path, facts.PACKAGE) or ""

    def at(self, path: str, key: str) -> Class:
        package = self.package(path)
        return Class(f"{package}.{key}" if package else key, path, key)

    # Names

    def type(self, written: Written | None, path: str, scope: str) -> Type:
        if written is None:
            return None
        found: Type
        if written.name in _PRIMITIVES:
            found = written.name
        elif isinstance(named := self.named(written.name, path, scope), Class):
            given = written.arguments
            arguments = tuple([self.type(it, path, scope) for it in given]) if given else ()
            found = Instance(named, arguments)
        else:
            found = named
        return _array(found, written.dimensions) if written.dimensions else found

    def named(self, name: str, path: str, scope: str) -> Class | TypeVariable | None:
        """What a plain or dotted name means where a type is expected."""
        if "." not in name and (found := self.in_scope(name, path, scope)):
            return found
        return self._cached(("java name", path, scope, name), self._named, name, path, scope)

    def _named(self, name: str, path: str, scope: str) -> Class | TypeVariable | None:
        first, *rest = name.split(".")
        found = self.in_scope(first, path, scope)
        if found is None:
            if rest and not first[:1].isupper():
                return self.qualified(name, path)
            found = self.assumed(first, path)
        return self._inside(found, rest) if isinstance(found, Class) else found

    def in_scope(self, name: str, path: str, scope: str) -> Class | TypeVariable | None:
        """What a simple name means, if a declaration or an import shows it."""
        return self._cached(("java scope", path, scope, name), self._in_scope, name, path, scope)

    def _in_scope(self, name: str, path: str, scope: str) -> Class | TypeVariable | None:
        if not scope:
            return self._in_file(name, path)
        head = self.head(path, scope)
        if head.parameters and any(it.name == name for it in head.parameters):
            return TypeVariable(name, path, scope)
        if name in head.classes:
            if self.head(path, f"{scope}.{name}").flags & facts.REPEATED:
                return Class(name, key=MISSING)
            return self.at(path, f"{scope}.{name}")
        inherits = head.superclass or head.interfaces
        if inherits and (found := self.member_class(self.at(path, scope), name)):
            return found
        return self.in_scope(name, path, head.parent)

    def _in_file(self, name: str, path: str) -> Class | None:
        if imported := self.declared(path, facts.IMPORT + name):
            return self.qualified(imported, path)
        if self.declared(path, name):
            return self.at(path, name)
        for owner in self.static_owners(name, path):
            if found := self.member_class(owner, name):
                return found
        if found := self.top_level(self.package(path), name, path) or self._secondary(name, path):
            return found
        for each in self.declared(path, facts.WILDCARDS) or ():
            if found := self.top_level(each, name, path):
                return found
            may_be_class = each.lower() != each
            if may_be_class and (found := self.member_class(self.qualified(each, path), name)):
                return found
        for owner in self.static_wildcards(path):
            if found := self.member_class(owner, name):
                return found
        found = self.top_level("java.lang", name, path)
        return found or (Class(f"java.lang.{name}") if name in IMPLICIT else None)

    def static_owners(self, name: str, path: str) -> list[Class]:
        """The classes from which a file imports static members of this name."""
        owners = self.declared(path, facts.STATIC_IMPORT + name) or ()
        return [self.qualified(it, path) for it in owners]

    def static_wildcards(self, path: str) -> list[Class]:
        owners = self.declared(path, facts.STATIC_WILDCARDS) or ()
        return [self.qualified(it, path) for it in owners]

    def _secondary(self, name: str, path: str) -> Class | None:
        """A class of the same package that lies in a file of another name."""
        if path[0] == LIBRARY or not name[:1].isupper():
            return None
        folders = [dirname(path)]
        if is_in_test_set(path):
            tested = below(module_of(path) or "", f"src/main/java/{in_source_set(path)}")
            folders.append(dirname(tested))
        for folder in folders:
            homes = [it for it, _ in self.lookups.declared_in(folder, name) if it.endswith(".java")]
            homes = [it for it in homes if self.package(it) == self.package(path)]
            if homes:
                return self.at(homes[0], name) if len(homes) == 1 else Class(name, key=MISSING)
        return None

    def assumed(self, name: str, path: str) -> Class:
        """A class that no source shows: a wildcard's from a library, or a generated one."""
        if owners := self.static_owners(name, path):
            return self.nested(owners[0], name)
        own, wildcards = self.package(path), self.declared(path, facts.WILDCARDS) or ()
        local = f"{own}.{name}" if own else name
        names = [f"{it}.{name}" for it in wildcards]
        outside = [f"{it}.{name}" for it in wildcards if not self.is_own_package(it, path)]
        if len(outside) == 1:
            return Class(outside[0], others=tuple(it for it in (*names, local) if it != outside[0]))
        return Class(local, key=MISSING, others=tuple(names))

    def top_level(self, package: str, name: str, path: str) -> Class | None:
        """The class of a package as the file at `path` sees it: the project's, or the library's."""
        homes = self._cached(("java homes", package, name), self._homes, package, name)
        if homes and (homes := visible(self.lookups, path, homes)):
            qualname = f"{package}.{name}" if package else name
            is_clear = len(homes) == 1
            return Class(qualname, homes[0], name) if is_clear else Class(qualname, key=MISSING)
        home = library.path_of_class(package, name)
        return Class(f"{package}.{name}", home, name) if home else None

    def _homes(self, package: str, name: str) -> Sequence[str]:
        declared = self.lookups.declared
        paths = self.lookups.named(f"{name}.java")
        return [it for it in paths if declared(it, facts.PACKAGE) == package and declared(it, name)]

    def qualified(self, name: str, path: str) -> Class:
        """The class with this qualified name."""
        found = self._cached(("java qualified", path, name), self._qualified, name, path)
        return found or Class(name, key=MISSING)

    def _qualified(self, name: str, path: str) -> Class:
        steps = name.split(".")
        at = next((at for at, it in enumerate(steps) if it[:1].isupper()), len(steps) - 1)
        package = ".".join(steps[:at])
        found = self.top_level(package, steps[at], path)
        if found is None and package == self.package(path):
            found = self._secondary(steps[at], path)
        for later in range(at + 1, len(steps)) if found is None else ():  # as in `shop.Model.Pet`
            if found := self.top_level(".".join(steps[:later]), steps[later], path):
                return self._inside(found, steps[later + 1 :])
        if found is None:
            key = MISSING if self.is_own_package(package, path) else ""
            found = Class(".".join(steps[: at + 1]), key=key)
        return self._inside(found, steps[at + 1 :])

    def is_own_package(self, package: str, path: str) -> bool:
        """Whether a package is so close to a file's that it is no library's."""
        if path[0] == LIBRARY:
            return False
        own, other = self.package(path).split("."), package.split(".")
        pairs = enumerate(zip(own, other, strict=False))
        shared = next((at for at, (a, b) in pairs if a != b), min(len(own), len(other)))
        is_sibling = shared >= 2 and shared == len(own) - 1
        if shared == len(own) or shared >= 3 or is_sibling:
            return True
        folder, ending = f"/{dirname(path)}", f"/{'/'.join(own)}"
        root = folder.removesuffix(ending)
        return root != folder and self.lookups.is_folder(f"{root}/{'/'.join(other)}"[1:])

    def _inside(self, outer: Class, names: Sequence[str]) -> Class:
        for name in names:
            outer = self.member_class(outer, name) or Class(
                f"{outer.qualname}.{name}",
                key=MISSING if outer.is_own or outer.is_missing else "",
                others=tuple(f"{it}.{name}" for it in outer.others),
            )
        return outer

    def nested(self, outer: Class, name: str) -> Class:
        return self._inside(outer, [name])

    def member_class(self, owner: Class, name: str) -> Class | None:
        if not owner.path:
            return None
        if name in self.head(owner.path, owner.key).classes:
            return self.at(owner.path, f"{owner.key}.{name}")
        return (self._cached(("java inner", owner), self._inherited, owner) or {}).get(name)

    def _inherited(self, owner: Class) -> dict[str, Class]:
        """The member classes that a class inherits."""
        found: dict[str, Class] = {}
        for base in (it.of for it in self.bases(owner) if it.of.path):
            inherited = self._cached(("java inner", base), self._inherited, base) or {}
            own = {it: f"{base.key}.{it}" for it in self.head(base.path, base.key).classes}
            for name, key in own.items():
                flags = self.head(base.path, key).flags
                is_open = flags & (facts.PUBLIC | facts.PROTECTED) or base.path[0] == LIBRARY
                is_near = self.package(base.path) == self.package(owner.path)
                if not flags & facts.PRIVATE and (is_open or is_near):
                    found.setdefault(name, self.at(base.path, key))
            found = {name: it for name, it in inherited.items() if name not in own} | found
        return found

    # Bases

    def bases(self, of: Class) -> tuple[Instance, ...]:
        """The superclass, then the interfaces. An interface has `Object` last."""
        return (of.path and self._cached(("java bases", of), self._bases, of)) or ()

    def _bases(self, of: Class) -> tuple[Instance, ...]:
        if of.qualname == OBJECT:
            return ()
        path, head = of.path, self.head(of.path, of.key)
        written = (head.superclass, *head.interfaces) if head.superclass else head.interfaces
        types = (self._base(it, of, head) for it in written)
        found = [it for it in types if isinstance(it, Instance) and it.of != of]
        if head.superclass and not (found and self.is_interface(found[0].of)):
            return tuple(found)
        root = self.qualified(f"java.lang.{_IMPLIED.get(head.kind, 'Object')}", path)
        implied = Instance(root, (Instance(of),) if head.kind == "enum" else ())
        return (*found, implied) if self.is_interface(of) else (implied, *found)

    def _base(self, written: Written, of: Class, head: Head) -> Type:
        """A type in a class's header, where its variables are in scope but not its members."""
        if any(it.name == written.name for it in head.parameters):
            found: Type = TypeVariable(written.name, of.path, of.key)
        else:
            found = self.type(Written(written.name), of.path, head.parent)
        if isinstance(found, Instance) and written.arguments:
            found = Instance(found.of, tuple(self._base(it, of, head) for it in written.arguments))
        return _array(found, written.dimensions)

    def is_interface(self, of: Class) -> bool:
        return self.head(of.path, of.key).kind in ("interface", "annotation")


def _array(element: Type, dimensions: int) -> Type:
    for _ in range(min(dimensions, _MAX_DIMENSIONS)):
        element = Array(element)
    return element
