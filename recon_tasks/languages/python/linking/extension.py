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

from collections.abc import Callable, Container, Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Body, Definition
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
        if type(value) is Function or type(value) is Class:
            return value.id
        if type(value) is External:
            id = f"external:python:{value.name}"
            if id not in self.nodes:
                self.nodes[id] = external_node(value.name)
            return id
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


CallSite: TypeAlias = tuple[int, facts.Call]
"""A call after its line."""


class Source:
    """The file that is being linked."""

    def __init__(self, resolver: Resolver, path: str, body: Body) -> None:
        self.resolver, self.path = resolver, path
        self.module = resolver.modules.name(path)
        self.definitions = body.definitions  # by line, the module first
        self.frame = resolver.frame(path, None, body.slots)
        self.among = body.among

    @cached_property
    def attributes(self) -> set[str]:
        """The names that stand after a dot anywhere in the file."""
        return {it.name for it in self.frame.slots if type(it) is facts.Attribute}

    @cached_property
    def calls(self) -> dict[str, list[CallSite]]:
        """The calls in each definition that has any, by its name."""
        slots, found = self.frame.slots, {}
        for definition in self.definitions:
            if sites := definition.sites:
                found[definition.name] = [
                    (line, call)
                    for kind, line, slot in zip(sites[::3], sites[1::3], sites[2::3], strict=True)
                    if kind == facts.CALL and type(call := slots[slot]) is facts.Call
                ]
        return found

    @cached_property
    def _callees(self) -> dict[facts.Term, Value]:
        refer = self.frame.refer
        functions = {call.function for calls in self.calls.values() for _, call in calls}
        return {function: refer(function) for function in functions}

    def calls_of(self, names: Container[str]) -> Iterator[tuple[str, int, facts.Call, str]]:
        """The calls of some library functions: the definition, line, call and function's name."""
        wanted = {
            slot: it.name
            for slot, it in self._callees.items()
            if type(it) is External and it.name in names
        }
        for definition, calls in self.calls.items() if wanted else ():
            for line, call in calls:
                if call.function in wanted:
                    yield definition, line, call, wanted[call.function]

    def written(self, expression: facts.Term) -> Written:
        """A slot, or with a string, one of the module's global names."""
        return Written(self.frame, expression)

    def decorators(self, definition: Definition) -> list[tuple[int, Written]]:
        """Each decorator with its line, outermost first."""
        if not definition.decorators:
            return []
        numbers = iter(definition.sites)
        found = zip(numbers, numbers, numbers, strict=True)
        return [(line, self.written(slot)) for kind, line, slot in found if kind == facts.DECORATOR]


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
