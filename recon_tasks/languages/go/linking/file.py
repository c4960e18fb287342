"""What a framework sees of one file. Internal."""

from collections.abc import Iterator
from functools import cached_property

from recon_tasks.languages.go.facts import Body, Definition
from recon_tasks.languages.go.imports import unversioned
from recon_tasks.languages.go.linking.checker import Checker
from recon_tasks.languages.go.linking.library import is_named
from recon_tasks.languages.go.linking.operands import Mode, Operand
from recon_tasks.languages.go.linking.packages import Home, Packages
from recon_tasks.languages.go.linking.texts import Texts
from recon_tasks.languages.go.terms import (
    Address,
    Assigned,
    Basic,
    Call,
    Closure,
    Library,
    Member,
    Result,
    Slot,
    Term,
    Variable,
)
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import Details, node_id

TYPES, STRUCTS = "<types>", "<structs>"
"""The cues of a file that declares a type or a method; of one that declares a struct."""

CLIENTS = "<clients>"
"""The cue of a file that `may_use_grpc`."""

ANY, PATHS = "<any>", "<paths>"
"""The cues of every file; of one that has a string which starts like the path of a URL."""

_STRING = Basic("string")


class File:
    def __init__(self, path: str, body: Body, lookups: Lookups) -> None:
        self.path, self.body, self.lookups = path, body, lookups
        self.home = Home.of(path, body.header)
        self.packages = Packages(self.home, lookups)
        self.checker = Checker(self.packages, body.slots)
        self.row: dict[Term, Term] = {}
        """While a loop over a table is read for one row, what each `variable.field` stands for."""
        self.texts = Texts(self.checker, body, self.row).of
        self.calls = self.checker.calls
        """Each call with what it calls, in order of evaluation."""
        self.details: dict[str, Details] = {}
        """What frameworks add to this file's nodes, by id."""
        self._kept: set[int] = set()

    def cues(self) -> set[str]:
        """Each library whose types it meets, without a version, and those named above."""
        paths = (*self.checker.libraries, *(it.path for it in self.body.imports))
        found = set(map(unversioned, paths))
        found.update([ANY], [CLIENTS] * self.may_use_grpc)
        found.update([TYPES] * bool(self.body.assertions), [PATHS] * self.body.has_paths)
        for it in self.body.definitions:
            if it.kind in ("class", "method"):
                found.update((TYPES, STRUCTS) if "struct" in it.tags else (TYPES,))
        return found

    @cached_property
    def may_use_grpc(self) -> bool:
        """Whether a call has the name of what gRPC's generators make."""
        names = {it.type.name if type(it.type) is Library else it.key for _, it in self.calls}
        return any("Client" in it or it.endswith(("Server", "Handler")) for it in names)

    def operand(self, term: Term) -> Operand:
        return self.checker.operand(term, self.home)

    def library_calls(self, *paths: str) -> Iterator[tuple[Call, str]]:
        """The calls into these libraries, each with a name such as `New` or `Engine.GET`."""
        for call, callee in self.calls:
            if name := library_name(callee, *paths):
                yield call, name

    def origin(self, term: Term) -> Term:
        """The one expression whose value a term has, behind local variables and `&`."""
        while True:
            match term:
                case Slot(index):
                    term = self.body.slots[index]
                case Variable(_, value) | Assigned(_, [value]) if value:
                    term = value
                case Address(inner) | Result(inner, 0):
                    term = inner
                case Member(Slot()) if term in self.row:
                    term = self.row[term]
                case _:
                    return term

    def may_be_text(self, term: Term) -> bool:
        """Whether it is a string, or of a type that only a library knows."""
        type_ = self.operand(term).type
        return type_ == _STRING or (type(type_) is Library and not is_named(type_))

    @cached_property
    def first_values(self) -> dict[Term, Term]:
        """What this file first stores in each variable or field."""
        return {it.target: it.value for it in reversed(self.body.stores)}

    def receiver(self, call: Call) -> Term:
        return call.callee.owner if type(call.callee) is Member else None

    def closure(self, term: Term) -> int:
        """The definition of the closure that a term is, or 0."""
        return found.definition if type(found := self.origin(term)) is Closure else 0

    def functions(self, term: Term) -> list[str]:
        """The ids of the function that a term is, in each variant. A closure becomes a node."""
        if index := self.closure(term):
            self._kept.add(index)
            self.__dict__.pop("ids", None)
            return [self._own_id(self.body.definitions[index])]
        found = self.operand(self.origin(term))
        return found.ids if found.mode is Mode.FUNCTION else []

    def is_node(self, index: int) -> bool:
        return self.body.definitions[index].kind != "closure" or index in self._kept

    @cached_property
    def ids(self) -> list[str]:
        """The id of the node that holds each definition. Closures that are kept change it."""
        found: list[str] = []
        for index, it in enumerate(self.body.definitions):
            found.append(self._own_id(it) if self.is_node(index) else found[it.parent])
        return found

    def _own_id(self, definition: Definition) -> str:
        return node_id(self.path, definition.name) if definition.name else self.path


def library_name(operand: Operand, *paths: str) -> str:
    """The name of a thing in one of these libraries, whatever their version, or ""."""
    thing = operand.type
    if operand.mode is Mode.LIBRARY and type(thing) is Library and unversioned(thing.path) in paths:
        return thing.name
    return ""
