"""The field or method that a selector means, through embedded types. Internal."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from recon_tasks.languages.go.facts import Field, Type
from recon_tasks.languages.go.linking import library
from recon_tasks.languages.go.linking.generics import rebuilt, substituted
from recon_tasks.languages.go.linking.operands import NOTHING, Mode, Operand, value_of
from recon_tasks.languages.go.linking.packages import Declared, Home, Packages
from recon_tasks.languages.go.terms import (
    Basic,
    Library,
    Named,
    Structure,
    Term,
    TypeParameter,
    without_pointer,
)

MAX_DEPTH = 12

_ERROR = Operand(Mode.LIBRARY, Library("builtin", "error.Error"))


class Shape(Struct, gc=False):
    """What a named type is made of."""

    underlying: Term
    lister: Named | None = None  # the declared struct or interface whose members it has


class _Checker(Protocol):
    def type(self, term: Term, home: Home) -> Term: ...
    def declared(self, variants: Sequence[Declared]) -> Operand: ...


class Members:
    def __init__(self, packages: Packages, checker: _Checker) -> None:
        self._packages, self._checker = packages, checker
        self._shapes: dict[Named, Shape] = {}
        self._found: dict[tuple[Term, str, str], Operand] = {}
        self._depth = 0

    def underlying(self, type_: Term) -> Term:
        if type(type_) is TypeParameter:
            type_ = self.underlying(type_.bound)
            is_one_type = type(type_) is Structure and len(type_.embedded) == 1
            return type_.embedded[0] if type(type_) is Structure and is_one_type else type_
        if type(type_) is Named:
            return self.shape(type_).underlying
        return library.underlying(type_) if type(type_) is Library else type_

    def shape(self, type_: Named) -> Shape:
        if (found := self._shapes.get(type_)) is None:
            found = self._shapes[type_] = Shape(None)  # for a type that is made of itself
            if self._depth < MAX_DEPTH:
                self._depth += 1
                found = self._shapes[type_] = self._shape(type_)
                self._depth -= 1
        return found

    def _shape(self, type_: Named) -> Shape:
        variants = self._packages.of_type(type_)
        made_of = [
            (it.declaration.type, self._checker.type(it.declaration.type, it.home))
            for it in variants
            if type(it.declaration) is Type
        ]
        structures = [it for written, it in made_of if type(written) is type(it) is Structure]
        if structures and type(first := structures[0]) is Structure:
            embedded = (part for it in structures if type(it) is Structure for part in it.embedded)
            whole = replace(first, embedded=tuple(dict.fromkeys(embedded)))
            return Shape(substituted(whole, type_.arguments), type_)
        other = substituted(made_of[0][1], type_.arguments) if made_of else None
        return self.shape(other) if type(other) is Named else Shape(self.underlying(other))

    def find(self, owner: Term, name: str, home: Home) -> Operand:
        """A name in lower case means only a member from the package of `home`."""
        owner = without_pointer(owner)
        key = owner, name, "/" if name[:1].isupper() else home.folder
        if (found := self._found.get(key)) is None:
            found = self._found[key] = self._search(*key)
        return found

    def _search(self, owner: Term, name: str, folder: str) -> Operand:
        """The shallowest wins. What no type of the project has, the one library's type must."""
        is_near = type(owner) is Named and folder in ("/", owner.folder)
        if type(owner) is Named and is_near and (own := self._listed(owner, name)):
            return own
        level, seen = [owner], {owner}
        unread: list[Term] = []
        for _ in range(MAX_DEPTH):
            deeper: list[Term] = []
            if found := [it for type_ in level if (it := self._own(type_, name, folder, deeper))]:
                if any(_may_have(it, name) for it in unread):
                    return NOTHING
                # Code that compiles has two at one depth only where variants embed different types.
                return replace(found[0], variants=sum((it.variants for it in found), ()))
            unread += [it for it in level if not isinstance(it, Named | Structure | TypeParameter)]
            level = [it for it in dict.fromkeys(map(without_pointer, deeper)) if it not in seen]
            if not level:
                break
            seen.update(level)
        if name == "Error" and Basic("error") in unread:
            return _ERROR
        match [it for it in unread if type(it) is not Basic]:
            case [Library() as outside] if name[:1].isupper():
                member = library.member(outside, name)
                return Operand(Mode.LIBRARY, member) if member else NOTHING
        return NOTHING

    def _own(self, type_: Term, name: str, folder: str, deeper: list[Term]) -> Operand | None:
        """A member that is not promoted. If there is none, `deeper` gets the embedded types."""
        if type(type_) is TypeParameter:
            deeper.append(_bound_of(type_))
        elif type(type_) is Named:
            if folder in ("/", type_.folder) and (found := self._listed(type_, name)):
                return found
            shape = self.shape(type_)
            lister, type_ = (None if shape.lister == type_ else shape.lister), shape.underlying
            if lister and folder in ("/", lister.folder) and (found := self._listed(lister, name)):
                # `type A B` has the fields of a struct or the methods of an interface.
                is_interface = type(type_) is Structure and type_.is_interface
                if is_interface or type(found.variants[0].declaration) is Field:
                    return found
        if type(type_) is Structure:
            if name in type_.names:
                return value_of(type_.types[type_.names.index(name)])
            deeper += type_.embedded
        return None

    def _listed(self, owner: Named, name: str) -> Operand | None:
        if not (variants := self._packages.of_member(owner, name)):
            return None
        found = self._checker.declared(variants)
        if owner.arguments:
            found = replace(found, type=substituted(found.type, owner.arguments))
        return found if found.variants else None


def _bound_of(parameter: TypeParameter) -> Term:
    """In `P Point[P]`, the inner `P` is written without its bound."""
    bare = TypeParameter(parameter.position)
    return rebuilt(parameter.bound, lambda part: parameter if part == bare else part)


def _may_have(unread: Term, name: str) -> bool:
    """Whether a type whose source is not at hand could hide a deeper member of this name."""
    if type(unread) is Basic:
        return unread.name == "error" and name == "Error"
    if type(unread) is Library and unread.path == "sync":
        return name.endswith(("Lock", "lock")) or name in ("Add", "Done", "Wait", "Do")
    return name[:1].isupper()
