"""How a library extends the linker, and what it is handed. Internal.

An `Extension` is made by a file in `frameworks/`. It asks through three things:

| to learn | use |
|---|---|
| this file's definitions and decorators | `Source` |
| what an expression is: a name, string, list or call | `Written` and `Invocation` |
| a class's ancestry, fields and members, in any file | `Resolver` |

It answers through `Output`. All of these record their lookups, so it needs no rule for
updates as long as it keeps nothing between files except through `Lookups.cached`.
"""

from collections import defaultdict
from collections.abc import Callable, Container
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import CALL, DECORATOR, Body, Definition
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.standard import STDLIB
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Module,
    Super,
    Value,
    Variable,
    options,
)
from recon_tasks.languages.python.linking.written import Written
from recon_tasks.model import EntryPoint, Node, external

T = TypeVar("T")


@lru_cache(1 << 14)
def external_node(qualname: str) -> Node:
    package = qualname.partition(".")[0]
    return external("python", qualname, package, stdlib=package in STDLIB)


class Output(Builder):
    """One file's part of the graph while it is being made, and the nodes of Python's values."""

    def __init__(self, resolver: Resolver, path: str) -> None:
        super().__init__(path)
        self.resolver = resolver

    def target(self, value: Value) -> str | None:
        """The id of the node for a value, if it has one. An external's node is added."""
        if type(value) is External:
            node = external_node(value.name)
            self.nodes.setdefault(node.id, node)
            return node.id
        if type(value) is Function or type(value) is Class:
            return value.id
        if type(value) is Variable:
            return value.id if self.resolver.names.is_node(value.path, value.name) else None
        return value.path or None if type(value) is Module else None

    def script(self, it: facts.Script) -> None:
        """Add a console script. Of a function and its fallbacks, it runs the first."""
        resolver = self.resolver
        reference = resolver.follow(resolver.modules.find(self.path, it.module), it.attribute)
        defined = [x for x in options(resolver.read(reference)) if isinstance(x, Function | Class)]
        variables = [x for x in options(reference) if isinstance(x, Variable | Module)]
        if target := next(filter(None, map(self.target, [*defined, *variables])), None):
            self.entry_points.append(EntryPoint("script", it.name, target, it.line, it.line))


class Site(Struct, frozen=True, gc=False):
    """A call, or a decorator of `definition`."""

    definition: Definition
    is_decorator: bool
    line: int
    slot: int
    number: int = 0  # among the file's sites, by definition and then in order of evaluation

    @property
    def span(self) -> tuple[int, int, str]:
        """The lines and docstring of what it declares. A decorator spans its definition too."""
        if self.is_decorator:
            return self.line, self.definition.end_line, self.definition.docstring
        return self.line, self.line, ""


class Source:
    """The file that is being linked."""

    def __init__(self, resolver: Resolver, path: str, body: Body) -> None:
        self.resolver, self.path = resolver, path
        self.module = resolver.modules.name(path)
        self.definitions = body.definitions  # by line, the module first
        self.frame = resolver.frame(path, None, body.slots)
        self.among = body.among
        self.calls: dict[str, list[Site]] = {}  # by the name of the definition that makes them
        self.decorations: dict[str, list[Site]] = {}  # by the name of what they decorate
        self.sites: dict[facts.Term, list[Site]] = {}  # calls and decorators, by the callee's slot
        self._library_callees: list[tuple[facts.Term, str]] | None = None
        self._index_sites()
        self._terms: defaultdict[type, list[Any]] = defaultdict(list)
        for term in body.slots:
            self._terms[type(term)].append(term)
        self.attributes = {it.name for it in self.terms(facts.Attribute)}  # the names after a dot

    def terms(self, form: type[T]) -> list[T]:
        """All the terms of one form in the file's body."""
        return self._terms[form]

    def _index_sites(self) -> None:
        slots, by_callee, number = self.frame.slots, self.sites, 0
        for definition in self.definitions:
            if not definition.sites:
                continue
            calls = self.calls[definition.name] = []
            numbers = iter(definition.sites)
            for kind, line, slot in zip(numbers, numbers, numbers):  # noqa: B905
                if kind == CALL or kind == DECORATOR:  # noqa: SIM109
                    number += 1
                    site = Site(definition, kind != CALL, line, slot, number)
                    callee: facts.Term = slot
                    if type(call := slots[slot]) is facts.Call:
                        callee = call.function
                        if kind == CALL:
                            calls.append(site)
                    if kind != CALL:
                        self.decorations.setdefault(definition.name, []).append(site)
                    if callee in by_callee:
                        by_callee[callee].append(site)
                    else:
                        by_callee[callee] = [site]

    def calls_of(self, names: Container[str]) -> list[tuple[Site, facts.Call, str]]:
        """The calls of some library functions, in order, each with the function's name."""
        if self._library_callees is None:
            callees = zip(self.sites, map(self.frame.refer, self.sites), strict=True)
            self._library_callees = [(at, it.name) for at, it in callees if type(it) is External]
        slots = self.frame.slots
        found = [
            (site, call, name)
            for callee, name in self._library_callees
            if name in names
            for site in self.sites[callee]
            if not site.is_decorator and type(call := slots[site.slot]) is facts.Call
        ]
        return sorted(found, key=lambda it: it[0].number)

    def written(self, expression: facts.Term) -> Written:
        """A slot, or with a string, one of the module's global names."""
        return Written(self.frame, expression)

    def decorators(self, definition: Definition) -> list[tuple[int, Written]]:
        """Each decorator with its line, outermost first."""
        sites = self.decorations.get(definition.name, ())
        return [(it.line, Written(self.frame, it.slot)) for it in sites]


class Extension(NamedTuple):
    """A library's conventions. Give only the hooks that it needs."""

    link: Callable[[Source, Output], None] | None = None
    """Runs for every Python file, after its own nodes and edges are made. Leave early."""

    argument: Callable[[Resolver, Function, str], Value] | None = None
    """The value of an unannotated parameter that the library supplies."""

    attribute: Callable[[Resolver, Instance | Class | Super, str, Value], Value] | None = None
    """A member that no class of the project declares. It is given what was found instead."""

    content: Callable[[Resolver, Variable, Value], Value] | None = None
    """What reading a class's variable gives. It is given what the class holds."""

    result: Callable[[Resolver, Function | External, Callable[[int], Value]], Value] | None = None
    """What a call gives, or None to leave it to the resolver. The callable gives an argument."""

    lacks: Callable[[str, str], bool] | None = None
    """Whether the library's class with this dotted name is known not to have a member."""

    instance: Callable[[Resolver, Class], Value] | None = None
    """What calling a class of the project gives, if that is no instance of it."""
