"""Reading the bodies of functions. Internal.

A function's body is read after the scope around it, since it runs later and may see any name that
that scope ever binds.
"""

from collections import deque

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction.imports import Imports
from recon_tasks.languages.python.extraction.outline import Outline
from recon_tasks.languages.python.extraction.scopes import Scope, Scopes
from recon_tasks.languages.python.extraction.walk import Walk
from recon_tasks.languages.python.facts import (
    Argument,
    Call,
    Derived,
    Display,
    FunctionHeader,
    Parameter,
)


class Bodies:
    def __init__(self, walk: Walk, scopes: Scopes, outline: Outline, imports: Imports) -> None:
        self._walk, self._scopes = walk, scopes
        self._slots = scopes.slots
        self._outline, self._imports = outline, imports
        self._waiting: deque[tuple[Scope, FunctionHeader, Node, Node, int]] = deque()

    def defer(self, scope: Scope, header: FunctionHeader, function: Node, body: Node) -> None:
        self._waiting.append((scope, header, function, body, self._imports.flags & facts.TYPE_ONLY))

    def read(self) -> None:
        """Read the deferred bodies, and those of the functions inside them."""
        while self._waiting:
            self._read(*self._waiting.popleft())

    def _read(
        self, scope: Scope, header: FunctionHeader, function: Node, body: Node, flags: int
    ) -> None:
        self._scopes.enter(scope)
        self._imports.flags = facts.IMPORT | facts.DEFERRED | flags
        definition, add = scope.definition, self._slots.add
        for parameter in header.parameters:
            is_receiver = bool(scope.owner) and parameter is header.parameters[0]
            name = parameter.name
            if "*" in name:
                name, slot = name.lstrip("*"), self._variadic(parameter)
                is_receiver = False
            elif parameter.annotation:
                slot = add(facts.Typed(parameter.annotation, add(Argument(definition.name, name))))
                scope.annotations[name] = parameter.annotation  # type: ignore[assignment]
            elif is_receiver:
                slot = self._receiver(scope, header)
            else:
                slot = add(Argument(definition.name, name))
            if type(parameter.default) is int:
                self._scopes.move("default", function, slot, parameter.default)
            if is_receiver:
                scope.receiver = slot
            scope.names[name] = slot
            scope.history.setdefault(name, []).append(slot)
        start = len(self._scopes.sites)
        self._walk.read_children(body)
        scope.finished = True
        if not scope.free.keys().isdisjoint(scope.history):
            self._forget(start, {scope.free[name] for name in scope.free.keys() & scope.history})
        if scope.returned:
            definition.returned += tuple(scope.returned)
        if header.returns is None:
            results = scope.returned
            if scope.yielded:
                items = (add(Derived("many", self._slots.either(scope.yielded))),)
                results = [add(Display("generator", items))]
            self._outline.results.setdefault(definition.name, []).extend(results)

    def _variadic(self, parameter: Parameter) -> int:
        add, kind = self._slots.add, "dict" if parameter.name.startswith("**") else "tuple"
        each = add(facts.Typed(parameter.annotation)) if parameter.annotation else 0
        return add(Display(kind, (add(Derived("many", each)),)))

    def _receiver(self, scope: Scope, header: FunctionHeader) -> int:
        is_class = header.binding in ("classmethod", "static")
        for decorator in scope.definition.decorators:
            is_class = is_class or decorator.endswith("classproperty")
        receiver = facts.Receiver(scope.owner, is_class)
        return self._slots.shared((scope.owner, is_class, None), receiver)

    def _forget(self, start: int, outer: set[int]) -> None:
        """Cut sites loose from names that were taken for outer ones, and then bound here."""
        sites = self._scopes.sites
        for at in range(start + 2, len(sites), 3):
            slot: facts.Term = sites[at]
            name = ""
            while slot not in outer:
                expression = self._slots.at(slot)
                if type(expression) is facts.Attribute:
                    slot, name = expression.base, name or expression.name
                elif type(expression) is Call:
                    slot = expression.function
                elif type(expression) is facts.Quoted:
                    slot, name = expression.value, name or expression.text
                else:
                    break
            else:
                root = self._slots.at(slot)
                unknown = self._slots.attribute(0, name or (root if type(root) is str else ""))
                sites[at] = self._slots.add(Call(unknown)) if sites[at - 2] == facts.CALL else 0
