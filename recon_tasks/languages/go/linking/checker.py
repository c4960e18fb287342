"""What each term stands for and its type, as far as the project's source shows. Internal.

A checker serves one file, since which variants of a declaration count depends on that file.
"""

from collections.abc import Callable, Sequence
from typing import Any
from weakref import proxy

from msgspec.structs import replace

from recon_tasks.languages.go.facts import Field, Function, Type, Value
from recon_tasks.languages.go.linking import generics, library
from recon_tasks.languages.go.linking.members import Members
from recon_tasks.languages.go.linking.modules import Elsewhere
from recon_tasks.languages.go.linking.operands import NOTHING, Mode, Operand, value_of
from recon_tasks.languages.go.linking.packages import Declared, Home, Packages
from recon_tasks.languages.go.terms import (
    BASIC_TYPES,
    Address,
    Assigned,
    Basic,
    Call,
    Channel,
    Closure,
    Composite,
    Func,
    Imported,
    Index,
    Library,
    Map,
    Member,
    Name,
    Named,
    Operation,
    Parameter,
    Pointer,
    Ranged,
    Result,
    Slice,
    Slot,
    Structure,
    Term,
    Text,
    TypeParameter,
    Variable,
    without_pointer,
)

MAX_DEPTH = 16
"""Through how many declarations a type is followed."""

_BUILTINS = frozenset((
    "append", "cap", "clear", "close", "complex", "copy", "delete", "imag", "len", "make", "max",
    "min", "new", "panic", "print", "println", "real", "recover",
))  # fmt: skip
_TYPES = (Mode.TYPE, Mode.LIBRARY)
_STRING = value_of(Basic("string"))


class Checker:
    def __init__(self, packages: Packages, slots: Sequence[Term] = ()) -> None:
        self.packages = packages
        self.libraries: set[str] = set()  # the paths of those that any type came from
        self.missing: set[str] = set()  # those of them that the project should have, but lacks
        self.members = Members(packages, proxy(self))  # a cycle would outlive the file
        self.slots: list[Operand] = []
        self._known: dict[tuple[str, str, str], Operand] = {}
        self._names: dict[tuple[str, str], Operand] = {}
        self._imports: dict[tuple[str, str, str], Operand] = {}
        self._depth = 0
        self.calls: list[tuple[Call, Operand]] = []
        self.literals: list[tuple[Composite, Term]] = []  # each with its type
        home = packages.viewer
        for term in slots:  # each names only earlier ones, so no chain of locals needs recursion
            if type(term) is Call:
                self.calls.append((term, callee := self.operand(term.callee, home)))
                self.slots.append(self._returned(callee, term.arguments, home))
            elif type(term) is Composite:
                self.literals.append((term, made := self.type(term.type, home)))
                self.slots.append(value_of(made))
            elif (found := _RULES[type(term)](self, term, home)).mode is Mode.TYPE:
                self.slots.append(Operand(Mode.TYPE, generics.bounded(found.type)))  # a local type
            else:
                self.slots.append(found)

    def operand(self, term: Term, home: Home) -> Operand:
        return _RULES[type(term)](self, term, home)

    def type(self, term: Term, home: Home) -> Term:
        """The type that a term names, or that its value has."""
        return _RULES[type(term)](self, term, home).type

    def declared(self, variants: Sequence[Declared]) -> Operand:
        """The first variant gives the type."""
        if self._depth >= MAX_DEPTH:
            return NOTHING
        self._depth += 1
        home, key, mode = variants[0].home, variants[0].key, Mode.VALUE
        type_: Term = None
        match variants[0].declaration:
            case Function(written):
                mode, type_ = Mode.FUNCTION, self._function(written, home)
            case Type(written, _, True):
                mode, type_ = Mode.TYPE, generics.bounded(self.type(written, home))
            case Type():
                mode, type_ = Mode.TYPE, Named(home.folder, home.package, key)
            case Value(written, value):
                type_ = self.type(written or value, home)
            case Field(written):
                type_ = self.type(written, home)
        self._depth -= 1
        return Operand(mode, type_, key, tuple(variants))

    def _function(self, written: Func, home: Home) -> Func:
        """Parameters matter only to inference. Unread, their types are no lookups of a caller."""
        results = self._types(written.results, home)
        if not written.bounds:
            return Func((), results)
        parameters, bounds = (self._types(it, home) for it in (written.parameters, written.bounds))
        return Func(parameters, results, written.is_variadic, bounds)

    def _types(self, terms: Sequence[Term], home: Home) -> tuple[Term, ...]:
        return tuple([self.type(it, home) for it in terms])

    def _in_package(self, folder: str, package: str, name: str) -> Operand:
        key = folder, package, name
        if (found := self._known.get(key)) is None:
            found = self._known[key] = NOTHING  # for a declaration that names itself
            if variants := self.packages.find(*key):
                found = self._known[key] = self.declared(variants)
        return found

    def _name(self, term: Name, home: Home) -> Operand:
        name = term.name
        if (found := self._names.get((home.path, name))) is None:
            found = self._in_package(home.folder, home.package, name)
            if found is NOTHING:
                found = self._undeclared(name, home)
            self._names[home.path, name] = found
        return found

    def _undeclared(self, name: str, home: Home) -> Operand:
        if name in BASIC_TYPES or name in _BUILTINS:
            return Operand(Mode.BUILTIN if name in _BUILTINS else Mode.TYPE, Basic(name))
        libraries = []
        for path, alias in self.packages.plain_imports(home):
            folder = self.packages.folder(path, home)
            if isinstance(folder, Elsewhere):
                libraries += [path] * (alias == ".")
            elif alias == ".":
                found = self._in_package(folder, "", name) if name[:1].isupper() else NOTHING
                if found is not NOTHING:
                    return found
            elif any(it.package == name for it in self.packages.files(folder)):
                return Operand(Mode.PACKAGE, Basic(path))
        if len(libraries) == 1 and name[:1].isupper():
            return self._imported(Imported(libraries[0], name), home)
        return NOTHING

    def _imported(self, term: Imported, home: Home) -> Operand:
        key = home.folder, term.path, term.name
        if (found := self._imports.get(key)) is None:
            found = self._imports[key] = self._in_import(term, home)
        return found

    def _in_import(self, term: Imported, home: Home) -> Operand:
        folder = self.packages.folder(term.path, home)
        found = self._in_package(folder, "", term.name) if isinstance(folder, str) else NOTHING
        if found is not NOTHING:
            return found
        if folder is not Elsewhere.LIBRARY:
            self.missing.add(term.path)
        self.libraries.add(term.path)
        return Operand(Mode.LIBRARY, Library(term.path, term.name))

    def _member(self, term: Member, home: Home) -> Operand:
        owner = _RULES[type(term.owner)](self, term.owner, home)
        if owner.mode is Mode.PACKAGE and type(owner.type) is Basic:
            return self._imported(Imported(owner.type.name, term.name), home)
        return self.members.find(owner.type, term.name, home) if owner.type else NOTHING

    def _call(self, term: Call, home: Home) -> Operand:
        return self._returned(self.operand(term.callee, home), term.arguments, home)

    def _returned(self, callee: Operand, arguments: Sequence[Term], home: Home) -> Operand:
        type_ = callee.type
        if type_ is None or callee.mode is Mode.TYPE:
            return value_of(type_)
        if callee.mode is Mode.BUILTIN and type(type_) is Basic:
            if not arguments or type_.name not in ("new", "make", "append", "min", "max"):
                return NOTHING
            first = self.type(arguments[0], home)
            return value_of(Pointer(first) if type_.name == "new" else first)
        function = type_ if type(type_) is Func else self.members.underlying(type_)
        if type(function) is Library:
            is_generic = arguments and library.is_generic(function)
            first = self.type(arguments[0], home) if is_generic else None
            return value_of(library.result(function, first, self.members.underlying(first)))
        if type(function) is not Func or not function.results:
            return NOTHING
        results = function.results
        if function.bounds:
            operands = [self.operand(it, home) for it in arguments]
            is_several = len(operands) == 1 and operands[0].results
            actual = operands[0].results if is_several else [it.type for it in operands]
            found = generics.inferred(function, actual, self.members.underlying)
            results = tuple([generics.substituted(it, found) for it in results])
        return Operand(Mode.VALUE, results[0], results=results if len(results) > 1 else ())

    def _index(self, term: Index, home: Home) -> Operand:
        owner = self.operand(term.owner, home)
        type_ = owner.type
        if owner.mode is Mode.VALUE:
            held = self.members.underlying(without_pointer(type_))
            return value_of(held.element) if isinstance(held, Slice | Map) else NOTHING
        operands = [self.operand(it, home) for it in term.arguments]
        given = tuple([it.type for it in operands])
        if type(type_) is Func and owner.mode is Mode.FUNCTION:
            return replace(owner, type=replace(type_, given=given))
        if type(type_) is Library and not all(it.mode in _TYPES for it in operands):
            return NOTHING  # an element of a library's variable
        if isinstance(type_, Named | Library) and not type_.arguments:
            return replace(owner, type=replace(type_, arguments=given))
        return replace(owner, type=generics.substituted(type_, given))

    def _pointer(self, term: Pointer, home: Home) -> Operand:
        inner = self.operand(term.to, home)
        if inner.mode in _TYPES:
            return Operand(Mode.TYPE, Pointer(inner.type))
        pointer = self.members.underlying(inner.type)
        return value_of(pointer.to) if type(pointer) is Pointer else NOTHING

    def _operation(self, term: Operation, home: Home) -> Operand:
        """An untyped constant takes the type of the other operand."""
        plain = None
        for operand in term.operands:
            type_ = self.type(operand, home)
            if type_ and type(type_) is not Basic:
                return value_of(type_)
            plain = plain or type_
        return value_of(plain)

    def _result(self, term: Result, home: Home) -> Operand:
        whole = self.operand(term.of, home)
        results = whole.results or (whole.type,)
        return value_of(results[term.position]) if term.position < len(results) else NOTHING

    def _ranged(self, term: Ranged, home: Home) -> Operand:
        over = self.operand(term.over, home)
        types: Sequence[Term] = ()
        match self.members.underlying(without_pointer(over.type)):
            case Slice(element):
                types = None, element
            case Map(key, element):
                types = key, element
            case Channel(element):
                types = (element,)
            case Basic(name) if name != "string":
                types = (over.type,)
            case Func(parameters):
                if over.variants and type(declared := over.variants[0].declaration) is Function:
                    parameters = self._types(declared.type.parameters, over.variants[0].home)
                    parameters = () if declared.type.bounds else parameters
                step = self.members.underlying(parameters[0]) if parameters else None
                types = step.parameters if type(step) is Func else ()
                types = [None if type(it) is TypeParameter and it.owner else it for it in types]
        return value_of(types[term.position]) if term.position < len(types) else NOTHING

    def _literal(self, term: Term, home: Home) -> Operand:
        return Operand(Mode.TYPE, generics.rebuilt(term, lambda it: self.type(it, home)))

    def _type_parameter(self, term: TypeParameter, home: Home) -> Operand:
        bound = term.bound
        owners = self.packages.find(home.folder, home.package, term.owner) if term.owner else ()
        for found in owners[:1]:
            if type(found.declaration) is Type and term.position < len(found.declaration.bounds):
                home, bound = found.home, found.declaration.bounds[term.position]
        return Operand(Mode.TYPE, TypeParameter(term.position, self.type(bound, home), term.owner))


_RULES: dict[type, Callable[[Checker, Any, Home], Operand]] = {
    type(None): lambda checker, term, home: NOTHING,
    Text: lambda checker, term, home: _STRING,
    Slot: lambda checker, term, home: checker.slots[term.index],
    Assigned: lambda checker, term, home: checker.slots[term.variable.index],
    Variable: lambda checker, term, home: value_of(checker.type(term.type or term.value, home)),
    Address: lambda checker, term, home: value_of(Pointer(checker.type(term.of, home))),
    **dict.fromkeys(
        (Parameter, Closure, Composite),
        lambda checker, term, home: value_of(checker.type(term.type, home)),
    ),
    **dict.fromkeys((Slice, Map, Channel, Func, Structure), Checker._literal),
    Name: Checker._name,
    Imported: Checker._imported,
    Member: Checker._member,
    Call: Checker._call,
    Index: Checker._index,
    Pointer: Checker._pointer,
    Operation: Checker._operation,
    Result: Checker._result,
    Ranged: Checker._ranged,
    TypeParameter: Checker._type_parameter,
}
