"""What a call or a name refers to, given the types of its receiver and arguments. Internal."""

from collections.abc import Sequence

from msgspec import Struct

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.linking.members import Field, Members, Method
from recon_tasks.languages.java.linking.overloads import Overloads, takes
from recon_tasks.languages.java.linking.types import (
    OBJECT,
    Array,
    Bindings,
    Class,
    Instance,
    Static,
    Type,
    TypeVariable,
)


class Callee(Struct, gc=False):
    methods: Sequence[Method] = ()  # those that it may be; just one if the call is resolved
    bindings: Bindings = {}  # of the receiver's class
    outside: Class | None = None  # the class of a library, or a missing one, that has the method

    @property
    def method(self) -> Method | None:
        return self.methods[0] if len(self.methods) == 1 else None


NOTHING = Callee()


class Finder:
    """Finds members as code in one file sees them. `around` are its classes, innermost first."""

    def __init__(self, members: Members, path: str) -> None:
        self._members, self._names, self._path = members, members.names, path
        self._hierarchy = members.hierarchy
        self._package = members.names.package(path)
        self.overloads = Overloads(members, path)

    def receivers(self, type: Type) -> Sequence[Instance]:
        if isinstance(type, Instance):
            return (type,)
        if isinstance(type, Static):
            return (Instance(type.of),)
        if isinstance(type, Array):
            return (Instance(self._names.qualified(OBJECT, self._path)),)
        return self._hierarchy.bounds(type) if isinstance(type, TypeVariable) else ()

    def method(
        self, receiver: Type, name: str, arguments: Sequence[Type], around: Sequence[Instance]
    ) -> Callee:
        found = NOTHING
        for type in self.receivers(receiver):
            each = self._of(type, self._members.methods(type.of, name), arguments, around)
            if each.methods and each.methods[0].owner.qualname != OBJECT:
                return each
            found = each if found is NOTHING or each.methods else found
        return found

    def _of(
        self,
        type: Instance,
        methods: Sequence[Method],
        arguments: Sequence[Type],
        around: Sequence[Instance],
    ) -> Callee:
        count = len(arguments)
        methods = [it for it in methods if takes(it, count)]
        unseen, bindings = self._members.unseen_bases(type.of), self._hierarchy.bindings(type)
        if len(methods) > 1:
            methods = [it for it in methods if self._may_use(it, around)] or methods
        if len(methods) > 1 or (unseen and methods):
            methods = self.overloads.choose(methods, arguments, bindings)
        if any(it.owner.is_own for it in methods):
            return Callee(methods, bindings)
        if not type.of.is_own:
            return Callee(methods, bindings, type.of)
        if len(unseen) == 1 and not (methods and methods[0].owner.qualname == "java.lang.Enum"):
            return Callee(methods, bindings, unseen[0])
        return Callee(methods, bindings, methods[0].owner if methods else None)

    def _may_use(self, member: Method, around: Sequence[Instance]) -> bool:
        owner = member.owner
        if member.flags & facts.PUBLIC or not owner.is_own:
            return True
        if member.flags & facts.PRIVATE:
            return owner.path == self._path
        if self._names.package(owner.path) == self._package:
            return True
        ancestors = self._hierarchy.ancestors
        is_heir = any(owner.qualname in ancestors(it.of) for it in around)
        return is_heir and bool(member.flags & facts.PROTECTED)

    def constructor(
        self, type: Instance, arguments: Sequence[Type], around: Sequence[Instance]
    ) -> Callee:
        declared = self._members.own(type.of, facts.CONSTRUCTOR)
        methods = [it for it in declared if takes(it, len(arguments))]
        bindings = self._hierarchy.bindings(type)
        if len(methods) > 1:
            methods = [it for it in methods if self._may_use(it, around)] or methods
        if len(methods) > 1 or not type.of.is_own:
            methods = self.overloads.choose(methods, arguments, bindings)
        return Callee(methods, bindings)

    def unqualified(
        self, name: str, arguments: Sequence[Type], around: Sequence[Instance]
    ) -> Callee:
        """The innermost class that has a method of the name decides, and else the imports."""
        members, unseen = self._members, list[Class]()
        for type in around:
            if methods := members.methods(type.of, name):
                fitting = [it for it in methods if takes(it, len(arguments))]
                if not unseen or self.overloads.choose(fitting, arguments, {}):
                    return self._of(type, methods, arguments, around)
            unseen += members.unseen_bases(type.of)
        named = self._names.static_owners(name, self._path)
        for owners in (named, self._names.static_wildcards(self._path)):
            if found := self._imported(owners, name, arguments, around):
                return found
            outside = [it for owner in owners for it in members.unseen_bases(owner)]
            if owners is named and outside:
                return Callee(outside=outside[0]) if len(outside) == 1 else NOTHING
            unseen += outside
        return Callee(outside=unseen[0]) if len(set(unseen)) == 1 else NOTHING

    def _imported(
        self,
        owners: Sequence[Class],
        name: str,
        arguments: Sequence[Type],
        around: Sequence[Instance],
    ) -> Callee | None:
        found = {
            (it.owner, it.signature): (it, owner)
            for owner in owners
            for it in self._members.methods(owner, name)
            if it.flags & facts.STATIC and takes(it, len(arguments)) and self._may_use(it, around)
        }
        methods = [it for it, _ in found.values()]
        if len(methods) > 1 or len(owners) > 1:
            methods = self.overloads.choose(methods, arguments, {})
        if not methods:
            return None
        owner = found[methods[0].owner, methods[0].signature][1]
        return Callee(methods, {}, None if any(it.owner.is_own for it in methods) else owner)

    def reference(
        self,
        receiver: Type,
        owner: Instance | None,
        name: str,
        given: list[Type] | None,
        around: Sequence[Instance],
    ) -> tuple[Callee, list[Type]]:
        """The method that a reference means, and the arguments that it gets.

        `owner` is the class before `::`, unless that is a value. `given` is None if not known.
        """
        if given is None:
            return self._only(receiver, name, around), []
        if owner and name == facts.CONSTRUCTOR:
            return self.constructor(owner, given, around), given
        bound = self.method(receiver, name, given, around)
        if owner is None or not given:
            return bound, given
        # `Order::total` may also take the receiver as its first argument.
        arguments = owner.arguments or (None,) * len(self._hierarchy.variables(owner.of))
        seen = self._hierarchy.seen_as(given[0], owner.of.qualname) or Instance(owner.of, arguments)
        unbound = self.method(seen, name, given[1:], around)
        static = [it for it in bound.methods if it.flags & facts.STATIC]
        others = [it for it in unbound.methods if not it.flags & facts.STATIC]
        if static and others:
            static = self.overloads.choose(static, given, {})
            others = others if self.overloads.fits(given[0], owner, boxing=False) else []
        if not others:
            return Callee(static, {}, bound.outside), given
        return Callee([*static, *others], unbound.bindings, unbound.outside), given[1:]

    def _only(self, receiver: Type, name: str, around: Sequence[Instance]) -> Callee:
        """The method of a name, if there is just one."""
        type = next(iter(self.receivers(receiver)), None)
        if type is None:
            return NOTHING
        if name == facts.CONSTRUCTOR:
            return Callee(self._members.own(type.of, name))
        methods = self._members.methods(type.of, name)
        if len(methods) != 1:
            return Callee(methods, {}, None if type.of.is_own else type.of)
        return self.method(receiver, name, [None] * len(methods[0].parameters), around)

    def field(self, name: str, around: Sequence[Instance]) -> Field | None:
        """The field that a simple name means."""
        for type in around:
            if found := self._members.field(type.of, name):
                return found
        names = self._names
        for owner in (*names.static_owners(name, self._path), *names.static_wildcards(self._path)):
            found = self._members.field(owner, name)
            if found and found.flags & facts.STATIC and not found.flags & facts.PRIVATE:
                return found
        return None
