"""What a framework is, and what it is handed. Internal.

A framework is one file in `frameworks/` that makes a `Framework`. It asks through three things:

| to learn | use |
|---|---|
| this file's definitions, decorators and calls | `Source` |
| what an expression is: a name, string, list, call or object | `Term` and `Invocation` |
| a class's ancestry, fields and members, in any file | `Resolver` |

It answers through `Output`. All of these record their lookups, so a framework needs no rule for
updates as long as it keeps nothing between files except through `Lookups.cached`.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Body, Definition
from recon_tasks.languages.python.linking.frames import Frame
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.standard import STDLIB
from recon_tasks.languages.python.linking.terms import Invocation, Term
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Module,
    Super,
    Value,
    Variable,
)
from recon_tasks.model import Details, Edge, EntryPoint, Links, Node, Unresolved, external, node_id


class Output:
    """One file's part of the graph while it is being made."""

    def __init__(self, resolver: Resolver, path: str) -> None:
        self.resolver, self.path = resolver, path
        self.nodes: dict[str, Node] = {}
        self.edges: list[Edge] = []
        self.unresolved: list[Unresolved] = []
        self.entry_points: list[EntryPoint] = []
        self.notes: list[tuple[str, Any]] = []  # topic and value, for any file's `compose`
        self.pending: dict[str, Any] = {}  # by framework's name, for its `compose` of this file

    def id(self, name: str) -> str:
        """The id of one of this file's definitions."""
        return node_id(self.path, name) if name else self.path

    def target(self, value: Value) -> str | None:
        """The id of the node for a value, if it has one. An external's node is added."""
        if type(value) is Function or type(value) is Class:
            return value.id
        if type(value) is External:
            id = f"external:python:{value.name}"
            if id not in self.nodes:
                package = value.name.partition(".")[0]
                self.nodes[id] = external("python", value.name, package, stdlib=package in STDLIB)
            return id
        if type(value) is Variable:
            return value.id if self.resolver.names.is_node(value.path, value.name) else None
        return value.path or None if type(value) is Module else None

    def add(self, node: Node) -> None:
        self.nodes.setdefault(node.id, node)

    def edge(self, source: str, kind: str, target: str, line: int) -> None:
        self.edges.append(Edge(source, target, kind, (line,)))

    def tag(self, id: str, *tags: str) -> None:
        node = self.nodes[id]
        self.nodes[id] = node._replace(tags=tuple(dict.fromkeys((*node.tags, *tags))))

    def describe(self, id: str, details: Details) -> None:
        """Add details to a node that this pass made."""
        node = self.nodes[id]
        self.nodes[id] = node._replace(details={**(node.details or {}), **details})

    def links(self) -> Links:
        nodes, pending = list(self.nodes.values()), self.pending or None
        return Links(nodes, self.edges, self.unresolved, (), self.entry_points, self.notes, pending)


class Site(NamedTuple):
    """A call in this file."""

    owner: Definition  # the function, class or module in whose body it is
    line: int
    call: Invocation


class Source:
    """The file that is being linked."""

    def __init__(self, resolver: Resolver, path: str, body: Body) -> None:
        self.resolver, self.path = resolver, path
        self.module = resolver.modules.name(path)
        self.definitions = body.definitions  # by line, the module first
        self.frame = Frame(resolver, path, None, body.slots)
        self.frame.assigned = {
            it.name: it.returned for it in body.definitions if it.kind == "variable"
        }

    def term(self, expression: facts.Expr) -> Term:
        """A slot, or with a string, one of the module's global names."""
        return Term(self.frame, expression)

    def decorators(self, definition: Definition) -> list[tuple[int, Term]]:
        """Each decorator with its line, outermost first."""
        if not definition.decorators:
            return []
        found = _sites(definition)
        return [(line, self.term(slot)) for kind, line, slot in found if kind == facts.DECORATOR]

    def returned(self, definition: Definition) -> list[Term]:
        """What each `return` of a function gives, or what a variable ends up holding."""
        return [self.term(slot) for slot in definition.returned]

    def calls(self, *names: str) -> list[Site]:
        """The calls of anything with one of these last names, aliases too, by line.

        Decorators are not among them. Check what the function resolves to.
        """
        found = [site for name in names for site in self._calls.get(name, ())]
        found.sort(key=lambda site: site[1:])
        return [
            Site(owner, line, call)
            for owner, line, slot in found
            if (call := self.term(slot).call())
        ]

    @cached_property
    def _calls(self) -> dict[str, list[tuple[Definition, int, int]]]:
        found: dict[str, list[tuple[Definition, int, int]]] = {}
        frame, slots = self.frame, self.frame.slots
        for definition in self.definitions:
            for kind, line, slot in _sites(definition):
                if kind == facts.CALL and type(call := slots[slot]) is facts.Call:
                    function = frame.expression(call.function)
                    name = function.name if type(function) is facts.Attribute else ""
                    if not name:
                        callee = frame.value(call.function)
                        if isinstance(callee, Class | Function | External):
                            name = callee.name.rpartition(".")[2]
                    found.setdefault(name, []).append((definition, line, slot))
        return found

    def line(self, call: Invocation) -> int | None:
        """The line of a call, if it is in this file's body."""
        return self._lines.get(call.term.slot) if call.term.frame is self.frame else None

    @cached_property
    def _lines(self) -> dict[int, int]:
        return {slot: line for it in self.definitions for _, line, slot in _sites(it)}


def _sites(definition: Definition) -> Iterator[tuple[int, int, int]]:
    numbers = iter(definition.sites)
    return zip(numbers, numbers, numbers, strict=True)


class Framework(NamedTuple):
    """A library's conventions. Give only the parts that it needs."""

    name: str

    link: Callable[[Source, Output], None] | None = None
    """Runs for every Python file, after its own nodes and edges are made. Leave early."""

    compose: Callable[[Any, Output], None] | None = None
    """Runs after all files are linked, with what `link` left in `Output.pending[name]`.

    It may read every file's notes, with `output.resolver.lookups.notes(topic)`.
    """

    argument: Callable[[Resolver, Function, str], Value] | None = None
    """The value of an unannotated parameter that the framework supplies."""

    attribute: Callable[[Resolver, Instance | Class | Super, str, Value], Value] | None = None
    """A member that no class of the project declares. It is given what was found instead."""

    content: Callable[[Resolver, Variable, Value], Value] | None = None
    """What reading a class's variable gives. It is given what the class holds."""

    result: Callable[[Resolver, Function | External, Callable[[int], Value]], Value] | None = None
    """What a call gives, or None to leave it to the resolver. The callable gives an argument."""
