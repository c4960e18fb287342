"""A class's fields and methods, with those that it inherits. Internal.

Their types are in terms of the variables of the class that is asked.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.msgpack import Decoder
from msgspec.structs import replace

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.linking import library
from recon_tasks.languages.java.linking.hierarchy import Hierarchy
from recon_tasks.languages.java.linking.names import Names
from recon_tasks.languages.java.linking.types import (
    OBJECT,
    Bindings,
    Class,
    Instance,
    Type,
    TypeVariable,
    bounded,
    substituted,
)
from recon_tasks.model import node_id

_decode_methods = Decoder(list[facts.Method]).decode
_decode_field = Decoder(facts.Field).decode
_OF_OBJECT = {("equals", 1), ("hashCode", 0), ("toString", 0)}


class Method(Struct, frozen=True, gc=False):
    owner: Class
    id: str | None  # None if it has no node
    flags: int
    parameters: tuple[Type, ...]
    result: Type
    variables: tuple[TypeVariable, ...]
    signature: tuple[str, ...]  # its parameters, erased
    declared: tuple[str, ...]  # the same in its owner, which an override may also repeat
    gives_receiver: bool = False


class Field(Struct, frozen=True, gc=False):
    owner: Class
    id: str | None
    flags: int
    type: Type
    constant: tuple[facts.Piece, ...]


class Members:
    def __init__(self, names: Names) -> None:
        self.names, self.hierarchy = names, Hierarchy(names)
        self._cached = names.lookups.cached

    def field(self, of: Class, name: str) -> Field | None:
        return self._cached(("java field", of, name), self._field, of, name) if of.path else None

    def _field(self, of: Class, name: str) -> Field | None:
        names = self.names
        if declared := names.declared(of.path, f"{of.key}{facts.FIELD}{name}"):
            own = _decode_field(declared)
            type = names.type(own.type, of.path, of.key)
            return Field(of, _id(of, own.key), own.flags, type, own.constant)
        for base in names.bases(of):
            found = self.field(base.of, name) if base.of.qualname != OBJECT else None
            if found and self._is_inherited(found, of):
                type = bounded(substituted(found.type, self.hierarchy.bindings(base)))
                return replace(found, type=type)
        return None

    def _is_inherited(self, member: Method | Field, heir: Class) -> bool:
        if member.flags & (facts.PUBLIC | facts.PROTECTED) or not member.owner.is_own:
            return True
        package = self.names.package
        return not member.flags & facts.PRIVATE and package(member.owner.path) == package(heir.path)

    def own(self, of: Class, name: str) -> tuple[Method, ...]:
        """The methods that a class itself declares, or under CONSTRUCTOR its constructors."""
        return (of.path and self._cached(("java own", of, name), self._own, of, name)) or ()

    def _own(self, of: Class, name: str) -> tuple[Method, ...]:
        declared = self.names.declared(of.path, f"{of.key}{facts.METHODS}{name}")
        return tuple(self._method(of, it) for it in _decode_methods(declared)) if declared else ()

    def _method(self, of: Class, it: facts.Method) -> Method:
        names, path, scope = self.names, of.path, it.key if it.variables else of.key
        parameters = tuple([names.type(each, path, scope) for each in it.parameters])
        variables = tuple([TypeVariable(name, path, scope) for name in it.variables])
        is_self, erased = it.result == facts.SELF, tuple(map(self.hierarchy.erased, parameters))
        result = None if is_self else names.type(it.result, path, scope)
        id = _id(of, it.key)
        return Method(of, id, it.flags, parameters, result, variables, erased, erased, is_self)

    def methods(self, of: Class, name: str) -> tuple[Method, ...]:
        """All of one name that a class has. One that is overridden is left out."""
        return (of.path and self._cached(("java methods", of, name), self._methods, of, name)) or ()

    def _methods(self, of: Class, name: str) -> tuple[Method, ...]:
        found = {it.signature: it for it in reversed(self.own(of, name))}
        is_interface = self.names.is_interface(of)
        for it in self.inherited(of, name):
            rival = found.get(it.signature) or found.get(it.declared)
            if is_interface and it.owner.qualname == OBJECT and it.flags & facts.PROTECTED:
                continue
            if rival is None:
                found[it.signature] = it
            elif rival.owner != of and self._replaces(it, rival, is_interface):
                found[rival.signature] = it
        return tuple(found.values())

    def _replaces(self, later: Method, first: Method, in_interface: bool) -> bool:
        """Of two inherited methods, a class's with a body wins, and else the one that overrides."""
        is_in_class = not self.names.is_interface(first.owner)
        if is_in_class and not (first.flags & facts.IS_ABSTRACT or in_interface):
            return False
        if later.owner != first.owner and first.owner.qualname in self.hierarchy.ancestors(
            later.owner
        ):
            return True
        ours, theirs = later.result, first.result
        if isinstance(ours, Instance) and isinstance(theirs, Instance) and ours.of != theirs.of:
            return theirs.of.qualname in self.hierarchy.ancestors(ours.of)
        # Either would do. javac names an interface's before an abstract class's.
        return is_in_class and not in_interface and self.names.is_interface(later.owner)

    def inherited(self, of: Class, name: str) -> Iterator[Method]:
        """What each of a class's direct bases has of this name."""
        for base in self.names.bases(of):
            if methods := self.methods(base.of, name):
                bindings = self.hierarchy.bindings(base)
                kept_back = facts.STATIC * self.names.is_interface(base.of)
                for it in methods:
                    if self._is_inherited(it, of) and not it.flags & kept_back:
                        yield self._bound(it, bindings) if bindings else it

    def _bound(self, it: Method, bindings: Bindings) -> Method:
        parameters = tuple([bounded(substituted(each, bindings)) for each in it.parameters])
        result = bounded(substituted(it.result, bindings))
        erased = tuple(map(self.hierarchy.erased, parameters))
        return replace(it, parameters=parameters, result=result, signature=erased)

    def unseen_bases(self, of: Class) -> tuple[Class, ...]:
        """The nearest ancestors that may have members which can't be seen: itself, if it is one."""
        if not of.is_own:
            return () if of.qualname in library.WHOLE else (of,)
        return self._cached(("java unseen", of), self._unseen_bases, of) or ()

    def _unseen_bases(self, of: Class) -> tuple[Class, ...]:
        bases = self.names.bases(of)
        return tuple(dict.fromkeys(it for base in bases for it in self.unseen_bases(base.of)))

    def single_abstract(self, of: Class) -> Method | None:
        """The method that a lambda of this type implements."""
        return self._cached(("java functional", of), self._single_abstract, of) if of.path else None

    def _single_abstract(self, of: Class) -> Method | None:
        if not self.names.is_interface(of):
            return None
        bases = [it.of for it in self.hierarchy.ancestors(of).values()]
        listed = (self.names.declared(it.path, facts.ABSTRACT + it.key) or () for it in bases)
        found = [
            it
            for name in sorted({name for names in listed for name in names})
            for it in self.methods(of, name)
            if it.flags & facts.IS_ABSTRACT and (name, len(it.parameters)) not in _OF_OBJECT
        ]
        return found[0] if len(found) == 1 else None


def _id(owner: Class, key: str) -> str | None:
    return node_id(owner.path, key) if key and owner.is_own else None
