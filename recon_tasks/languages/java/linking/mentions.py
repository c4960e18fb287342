"""The classes and fields that a file's code names, and what each name means there. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Symbol, Written
from recon_tasks.languages.java.linking.calls import Finder
from recon_tasks.languages.java.linking.members import Field, Members
from recon_tasks.languages.java.linking.types import (
    STRING,
    Array,
    Class,
    Instance,
    Package,
    Static,
    Type,
    bounded,
    substituted,
    unboxed,
)


class Mentions:
    """Each name is read in the symbol that was entered last, and is recorded as its use."""

    def __init__(
        self, path: str, symbols: Sequence[Symbol], members: Members, finder: Finder
    ) -> None:
        self.classes: set[Class] = set()
        self.fields: dict[int, Field] = {}  # by the term that names it
        self.uses: list[tuple[int, str, int]] = []  # symbol, id and line
        self.symbol, self._scope = 0, ""
        self.around: Sequence[Instance] = ()  # the classes that hold the symbol, innermost first
        self._path, self._symbols, self._finder = path, symbols, finder
        self._members, self._names, self._hierarchy = members, members.names, members.hierarchy
        self._holders: dict[int, Sequence[Instance]] = {0: ()}
        self._written: dict[tuple[str, Written], tuple[Type, list[str]]] = {}
        self._simple: dict[tuple[str, str], Field | Type] = {}

    def enter(self, symbol: int) -> None:
        self.symbol, self._scope = symbol, self._symbols[symbol].scope
        self.around = self._classes_around(symbol)

    def _classes_around(self, index: int) -> Sequence[Instance]:
        """The classes that hold a symbol, innermost first. A class holds itself."""
        found = self._holders.get(index)
        if found is None:
            symbol = self._symbols[index]
            found = self._classes_around(symbol.parent)
            if symbol.kind == "class":
                own = self._names.at(self._path, symbol.key)
                found = (Instance(own, self._hierarchy.variables(own)), *found)
            self._holders[index] = found
        return found

    def type(self, written: Written, line: int) -> Type:
        """A type that the code spells out. The project's classes in it are used."""
        found = self._written.get((self._scope, written))
        if found is None:
            type = self._names.type(written, self._path, self._scope)
            classes = _classes_in(type)
            self.classes.update(classes)
            found = type, [id for it in classes if (id := it.id)]
            self._written[self._scope, written] = found
        for id in found[1]:
            self.uses.append((self.symbol, id, line))
        return found[0]

    def is_hidden(self, term: facts.Name) -> bool:
        """Whether a field hides the captured variable of this name."""
        return any(self._members.field(it.of, term.name) for it in self.around[: term.crossed])

    def simple(self, term: facts.Name, position: int) -> Type:
        name = term.name
        key = self._scope, name
        if key in self._simple:
            found = self._simple[key]
        else:
            found = self._finder.field(name, self.around) or self._class_or_package(name)
            self._simple[key] = found
        if isinstance(found, Field):
            return self._field(found, position, term.line)
        return self._static(found.of, term.line) if isinstance(found, Static) else found

    def _class_or_package(self, name: str) -> Type:
        found = self._names.in_scope(name, self._path, self._scope)
        if found is None and _is_like_class(name):
            found = self._names.assumed(name, self._path)
        if isinstance(found, Class):
            return Static(found)
        return Package(name) if name.islower() else None

    def _static(self, of: Class, line: int) -> Static:
        self.classes.add(of)
        if id := of.id:
            self.uses.append((self.symbol, id, line))
        return Static(of)

    def _field(self, field: Field, position: int, line: int) -> Type:
        self.fields[position] = field
        if field.id:
            self.uses.append((self.symbol, field.id, line))
        return field.type

    def selected(self, receiver: Type, term: facts.Select, position: int) -> Type:
        name = term.name
        if isinstance(receiver, Array):
            return "int"
        if isinstance(receiver, Package):
            whole = f"{receiver.name}.{name}"
            if not name[:1].isupper():
                return Package(whole)
            found = self._names.qualified(whole, self._path)
            is_likely = found.path or _is_like_class(name) or receiver.name.startswith("java.")
            return self._static(found, term.line) if is_likely else None
        for type in self._finder.receivers(receiver):
            if field := self._members.field(type.of, name):
                declared = self._field(field, position, term.line)
                return bounded(substituted(declared, self._hierarchy.bindings(type)))
        if isinstance(receiver, Static):
            if inner := self._names.member_class(receiver.of, name):
                return self._static(inner, term.line)
            if _is_like_class(name):
                return Static(self._names.nested(receiver.of, name))
        return None

    def label(self, subject: Type, term: facts.Label, position: int) -> Type:
        """A name after `case` is a constant in scope, or one of the subject's enum."""
        field, plain = None, unboxed(subject)
        if isinstance(plain, Instance) and plain.of.qualname != STRING:
            field = self._members.field(plain.of, term.name)
        elif isinstance(plain, Instance | str):
            field = self._finder.field(term.name, self.around)
        return self._field(field, position, term.line) if field else None

    def this(self, term: facts.This) -> Type:
        this = next(iter(self.around), None)
        if this and term.qualifier:
            named = self._names.named(term.qualifier, self._path, self._scope)
            outer = next((it for it in self.around if it.of == named), None)
            if outer is None and isinstance(named, Class):  # `Interface.super`
                return self._hierarchy.seen_as(this, named.qualname)
            this = outer
        return next(iter(self._names.bases(this.of)), None) if this and term.is_super else this


def _is_like_class(name: str) -> bool:
    return name[:1].isupper() and not name.isupper()


def _classes_in(type: Type) -> list[Class]:
    if isinstance(type, Array):
        return _classes_in(type.element)
    if not isinstance(type, Instance):
        return []
    return [type.of, *[it for each in type.arguments for it in _classes_in(each)]]
