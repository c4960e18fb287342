"""The symbols and declarations of one file, while they are collected. Internal."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from msgspec.msgpack import encode
from msgspec.structs import replace

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import (
    ClassKind,
    Field,
    Head,
    Import,
    Member,
    Method,
    Symbol,
    Written,
)


@dataclass(slots=True)
class Owner:
    """A class whose members are being read."""

    symbol: int
    key: str
    name: str
    kind: ClassKind
    type: Written  # as its own code would name it
    overloads: Counter[str] = field(default_factory=Counter)  # how many methods have each name
    fields: list[Member] = field(default_factory=list)
    methods: list[Member] = field(default_factory=list)
    abstract: list[str] = field(default_factory=list)
    initialized: set[str] = field(default_factory=set)  # the fields that are declared with a value
    lines: dict[str, int] = field(default_factory=dict)  # of each field


class Outline:
    def __init__(self, lines: int) -> None:
        self.imports: list[Import] = []
        self.symbols = [Symbol("module", "", "", 0, "", 1, lines)]
        self.heads: dict[str, Head] = {}
        self.declarations: dict[str, Any] = {}
        self._methods: dict[str, list[Method]] = {}
        self._classes: dict[str, dict[str, None]] = {}
        self._taken: Counter[str] = Counter()

    def key(self, parent: str, name: str) -> str:
        """A key that no other definition has."""
        key = f"{parent}.{name}" if parent else name
        self._taken[key] += 1
        return key if self._taken[key] == 1 else f"{key}#{self._taken[key]}"

    def anonymous_name(self, parent: str, base: str) -> str:
        """As in `Runnable$2`, for the second of that kind in a definition."""
        counted = f"{parent} {base}"
        self._taken[counted] += 1
        return f"{base}${self._taken[counted]}"

    def method_key(self, owner: Owner, name: str, parameters: tuple[Written, ...]) -> str:
        """Overloads are told apart by the simple names of their parameters' types."""
        if owner.overloads[name] > 1:
            types = (it.name.rpartition(".")[2] + "[]" * it.dimensions for it in parameters)
            name = f"{name}({','.join(types)})"
        return self.key(owner.key, name)

    def add(self, symbol: Symbol) -> int:
        self.symbols.append(symbol)
        return len(self.symbols) - 1

    def scope_of(self, index: int) -> str:
        """The key of a symbol that is to hold a class, and so is a scope."""
        symbol = self.symbols[index]
        if symbol.scope != symbol.key:
            self.heads[symbol.key] = Head("code", symbol.scope)
            symbol.scope = symbol.key
        return symbol.key

    def add_class(self, key: str, name: str, head: Head, *, is_named: bool = True) -> None:
        self.heads[key] = head
        siblings = self._classes.setdefault(head.parent, {})
        if name in siblings:
            first = key.rpartition("#")[0]
            self.heads[first] = replace(self.heads[first], flags=facts.REPEATED)
        elif is_named and key.endswith(name):
            siblings[name] = None

    def methods(self, owner: str, name: str) -> list[Method]:
        return self._methods.get(f"{owner}{facts.METHODS}{name}", [])

    def add_method(self, owner: str, name: str, method: Method) -> None:
        self._methods.setdefault(f"{owner}{facts.METHODS}{name}", []).append(method)

    def add_field(self, owner: str, name: str, declared: Field) -> None:
        self.declarations.setdefault(f"{owner}{facts.FIELD}{name}", encode(declared))

    def finished(self) -> dict[str, Any]:
        for key, head in self.heads.items():
            names = tuple(sorted(self._classes.get(key, ())))
            self.declarations[key] = encode(replace(head, classes=names))
        for key, methods in self._methods.items():
            self.declarations[key] = encode(methods)
        return self.declarations
