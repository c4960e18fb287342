"""What frameworks see of a Java file, once its terms have types. Internal.

A value is the position of a term. `calls` has every call with its receiver and arguments,
`class_of` gives a value's declared class, `origins` the terms that it comes from through variables
and fields, and `chain` the calls of a fluent chain. `texts.py` gives the strings that it may be. A
class that no source defines, such as a generated one, still has its name in `Class.qualnames`.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Body, Member, Symbol
from recon_tasks.languages.java.layout import is_test_file
from recon_tasks.languages.java.linking.constants import Applied, Constants
from recon_tasks.languages.java.linking.evaluator import Evaluator, Invocation
from recon_tasks.languages.java.linking.members import Members
from recon_tasks.languages.java.linking.settings import Settings
from recon_tasks.languages.java.linking.types import Class, Instance, Static
from recon_tasks.model import SEPARATOR

# Cues
TEST = "(test)"
ANNOTATED = "(annotated)"  # a method has an annotation
DERIVED = "(derived)"  # a class may get its meaning from another file's annotation or class

_MAX_STEPS = 200


class Call(NamedTuple):
    """A call of a method, or with the name CONSTRUCTOR a `new`."""

    value: int  # its result
    source: str  # the id of the definition that holds it
    line: int
    name: str
    receiver: int | None
    arguments: Sequence[int]
    owner: Class | None  # the receiver's declared class, the class that is made, or an import's
    target: str | None  # the id of the project's method


class File:
    def __init__(self, path: str, body: Body, members: Members, evaluator: Evaluator) -> None:
        self.path, self.body, self.terms = path, body, body.terms
        self.members, self.names, self.lookups = members, members.names, members.names.lookups
        self.hierarchy, self.constants = members.hierarchy, Constants(members)
        self.settings = Settings(path, members.names)
        self.evaluator, self.mentions = evaluator, evaluator.mentions
        self.is_test = is_test_file(path)

    def id(self, key: str) -> str:
        return f"{self.path}{SEPARATOR}{key}" if key else self.path

    def source(self, index: int) -> str:
        """The id at which a symbol's calls start. An anonymous class's blocks run where it is."""
        while "anonymous" in (symbol := self.body.symbols[index]).tags:
            index = symbol.parent
        return self.id(symbol.key)

    @cached_property
    def cues(self) -> set[str]:
        """Each start of each name that is imported or used, such as `io` and `io.grpc`; each
        called method, as `name()`; and the last word of each class's name, as `*Grpc`."""
        bases = {it.of for _, of in self.classes for it in self.names.bases(of)}
        names = {it.name for it in self.body.imports}
        names |= {it.qualname for it in self.mentions.classes | bases}
        found = {f"{it.name}()" for it in self.evaluator.invocations}
        for name in names:
            while name and name not in found:
                found.add(name)
                name, _, last = name.rpartition(".")
                found.add(f"*{last[len(last.rstrip(ascii_lowercase)) - 1 :]}")
        annotated = {it.kind for it in self.body.symbols if it.annotations}
        found.update([TEST] * self.is_test, [ANNOTATED] * ("method" in annotated))
        if "class" in annotated or any(it.is_own for it in bases):
            found.add(DERIVED)
        return found

    # Definitions

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """By their keys."""
        return {it.key: it for it in self.body.symbols}

    @cached_property
    def classes(self) -> list[tuple[Symbol, Class]]:
        found = (it for it in self.body.symbols if it.kind == "class")
        return [(it, self.names.at(self.path, it.key)) for it in found]

    def methods(self, of: Class) -> list[Symbol]:
        """Those that one of this file's classes defines."""
        return self._methods.get(of.key, [])

    @cached_property
    def _methods(self) -> dict[str, list[Symbol]]:
        found: dict[str, list[Symbol]] = {}
        for it in self.body.symbols:
            if it.kind == "method":
                found.setdefault(self.body.symbols[it.parent].key, []).append(it)
        return found

    def lineage(self, of: Class) -> list[Class]:
        """A class and all that it inherits from, nearest first, missing ones too."""
        return [it.of for it in self.hierarchy.ancestors(of).values()]

    def annotations(
        self, of: Class, member: Member | facts.Parameter | None = None
    ) -> list[Applied]:
        """Those of any class of the project, or of one of its members."""
        return self.constants.composed(of, (member or self.constants.shape(of)).annotations)

    def annotated(self) -> Iterator[tuple[Class, Member, list[Applied]]]:
        """This file's methods that have annotations."""
        for _, of in self.classes:
            for method in self.constants.shape(of).methods:
                yield of, method, self.annotations(of, method)

    # Values

    @cached_property
    def calls(self) -> list[Call]:
        """In source order."""
        return list(self._calls.values())

    @cached_property
    def _calls(self) -> dict[int, Call]:
        found = sorted(self.evaluator.invocations, key=lambda it: it.term)
        return {it.term: call for it in found if (call := self._call(it))}

    def _call(self, it: Invocation) -> Call | None:
        term, method = self.terms[it.term], it.callee.method
        if not isinstance(term, facts.Call | facts.New | facts.Reference):
            return None
        receiver = None if isinstance(term, facts.New) or term.receiver < 0 else term.receiver
        owner = it.made or (None if receiver is None else self.class_of(receiver))
        owner = owner or it.callee.outside or (method.owner if method else None)
        arguments = () if isinstance(term, facts.Reference) else term.arguments
        source, target = self.source(it.symbol), method.id if method else None
        return Call(it.term, source, it.line, it.name, receiver, arguments, owner, target)

    def class_of(self, value: int) -> Class | None:
        """A value's declared class, or the class that a name such as `Orders` means."""
        type = self.evaluator.types[value]
        return type.of if isinstance(type, Instance | Static) else None

    def holder(self, value: int) -> int | str | None:
        """The local variable's term, or the field's id, that a value is read from."""
        term = self.terms[value]
        if field := self.mentions.fields.get(value):
            return field.id
        if isinstance(term, facts.Name) and term.captured >= 0:
            return term.captured
        return value if isinstance(term, facts.Variable) else None

    @cached_property
    def _assigned(self) -> dict[int | str | None, list[int]]:
        found: dict[int | str | None, list[int]] = {}
        for position, term in enumerate(self.terms):
            if isinstance(term, facts.Assign):
                found.setdefault(self.holder(term.target), []).append(term.value)
            elif isinstance(term, facts.Variable) and term.value >= 0 and not term.is_element:
                found.setdefault(position, []).append(term.value)
        found.pop(None, None)
        return found

    @cached_property
    def _returned(self) -> dict[str | None, list[int]]:
        found: dict[str | None, list[int]] = {}
        id = self.path
        for term in self.terms:
            if isinstance(term, facts.Enter):
                id = self.id(self.body.symbols[term.symbol].key)
            elif isinstance(term, facts.Return):
                found.setdefault(id, []).append(term.value)
        return found

    def results(self, id: str) -> list[int]:
        """What one of this file's methods returns."""
        return self._returned.get(id, [])

    def annotations_at(self, value: int) -> list[Applied]:
        """Those of the field or the parameter that a term is."""
        term, field = self.terms[value], self.mentions.fields.get(value)
        if field is None:
            written = term.annotations if isinstance(term, facts.Variable) else ()
            return list(self.constants.applied(self.classes[0][1], written)) if written else []
        key = (field.id or "").rpartition(SEPARATOR)[2]
        fields = self.constants.shape(field.owner).fields
        member = next((it for it in fields if it.key == key), None)
        return self.annotations(field.owner, member) if member else []

    def origins(self, value: int) -> list[int]:
        """The terms that a value may come from, through this file's variables, fields, casts,
        conditions and the results of its methods. A parameter is its own origin."""
        found, seen, waiting = [], {value}, [value]
        while waiting:
            if len(seen) > _MAX_STEPS:
                return [value]
            term = self.terms[at := waiting.pop()]
            holder, call = self.holder(at), self._calls.get(at)
            before: Sequence[int] = self._assigned.get(holder, ())
            if isinstance(holder, int) and holder != at:
                before = [holder]
            elif isinstance(term, facts.Choice):
                before = term.options
            elif isinstance(term, facts.Typed | facts.Assign) and term.value >= 0:
                before = [term.value]
            elif call and isinstance(term, facts.Call):
                before = self._returned.get(call.target, ())
            found += [] if before else [at]
            waiting += [it for it in reversed(before) if it not in seen]
            seen.update(before)
        return [it for it in found if self.evaluator.types[it] != "null"]

    def call_at(self, value: int) -> Call | None:
        """The call that a term is."""
        return self._calls.get(value)

    def chain(self, value: int | None) -> list[Call]:
        """The calls that make a value, last first: for `c` in `c = A.b().d()`, `d` and then `b`."""
        found: list[Call] = []
        while value is not None and len(found) < _MAX_STEPS:
            origins = self.origins(value)
            if len(origins) != 1 or (call := self.call_at(origins[0])) is None:
                break
            found.append(call)
            value = call.receiver
        return found
