"""Reads what files declare, as the types of `facts.py`. Internal."""

from typing import TypeVar

import msgspec

from recon_tasks.languages import Lookups, node_id
from recon_tasks.languages.typescript import facts, formulas
from recon_tasks.languages.typescript.facts import Export, Formal, Head, Typing
from recon_tasks.languages.typescript.linking.values import Defined, Module, Value

T = TypeVar("T")

_NO_HEAD = Head("", "", None)
_NO_TYPING = Typing()


class Declarations:
    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    def head(self, definition: Defined) -> Head:
        found = self._lookups.declared(definition.at.path, facts.HEAD + definition.key)
        return msgspec.convert(found, Head) if found else _NO_HEAD

    def typing(self, definition: Defined) -> Typing:
        return self._read(definition.at.path, facts.TYPING + definition.key, Typing) or _NO_TYPING

    def export(self, path: str, name: str) -> Export | None:
        return self._read(path, facts.EXPORT + name, Export)

    def parameters(self, function: Defined) -> list[Formal]:
        return self._read(function.at.path, facts.PARAMETERS + function.key, list[Formal]) or []

    def formula(self, path: str, key: str) -> formulas.Held | None:
        """`key` starts with FORMULA or FIELD."""
        return self._read(path, key, formulas.Held)

    def constructor(self, owner: Defined) -> formulas.Constructor | None:
        return self._read(owner.at.path, formulas.CONSTRUCTOR + owner.key, formulas.Constructor)

    def relays(self, function: Defined) -> formulas.Relays | None:
        return self._read(function.at.path, formulas.RELAYS + function.key, formulas.Relays)

    def options(self, path: str) -> list[formulas.Option]:
        return self._read(path, formulas.OPTIONS, list[formulas.Option]) or []

    def decorations(self, type_: Defined) -> list[facts.Decoration]:
        return self._read(type_.at.path, facts.DECORATED + type_.key, list[facts.Decoration]) or []

    def function_names(self, path: str) -> list[str]:
        return str(self._lookups.declared(path, facts.FUNCTIONS) or "").split()

    def id_of(self, value: Value) -> str | None:
        """The id of the project's node that a name stands for."""
        if isinstance(value, Defined) and (node := self.head(value).node):
            return node_id(value.at.path, node)
        return value.path if isinstance(value, Module) else None

    def _read(self, path: str, key: str, type_: type[T]) -> T | None:
        return self._lookups.cached(("ts declared", path, key), self._convert, path, key, type_)

    def _convert(self, path: str, key: str, type_: type[T]) -> T | None:
        found = self._lookups.declared(path, key)
        return None if found is None else msgspec.convert(found, type_)
