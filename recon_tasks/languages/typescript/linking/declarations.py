"""Reads what files declare, as the types of `facts.py`. Internal."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeVar

from msgspec import msgpack

from recon_tasks.languages import Lookups, node_id
from recon_tasks.languages.typescript import facts, formulas
from recon_tasks.languages.typescript.facts import Export, Formal, Head, Typing
from recon_tasks.languages.typescript.linking.values import Defined, Module, Value

T = TypeVar("T")

_NO_HEAD = Head("", "", None)
_NO_TYPING = Typing()


def _reader(type_: type[T]) -> Callable[[bytes], T]:
    """Equal bytes give the same object, whichever file declares them."""
    return lru_cache(maxsize=8192)(partial(msgpack.decode, type=type_))


_head, _typing, _export = _reader(Head), _reader(Typing), _reader(Export)
_formals, _decorations = _reader(list[Formal]), _reader(list[facts.Decoration])
_held, _constructor = _reader(formulas.Held), _reader(formulas.Constructor)
_relays, _options = _reader(formulas.Relays), _reader(list[formulas.Option])


class Declarations:
    def __init__(self, lookups: Lookups) -> None:
        self._declared = lookups.declared

    def head(self, definition: Defined) -> Head:
        found = self._declared(definition.at.path, facts.HEAD + definition.key)
        return _head(found) if found else _NO_HEAD

    def typing(self, definition: Defined) -> Typing:
        found = self._declared(definition.at.path, facts.TYPING + definition.key)
        return _typing(found) if found else _NO_TYPING

    def export(self, path: str, name: str) -> Export | None:
        found = self._declared(path, facts.EXPORT + name)
        return _export(found) if found else None

    def parameters(self, function: Defined) -> list[Formal]:
        found = self._declared(function.at.path, facts.PARAMETERS + function.key)
        return _formals(found) if found else []

    def formula(self, path: str, key: str) -> formulas.Held | None:
        """`key` starts with FORMULA or FIELD."""
        found = self._declared(path, key)
        return _held(found) if found else None

    def constructor(self, owner: Defined) -> formulas.Constructor | None:
        found = self._declared(owner.at.path, formulas.CONSTRUCTOR + owner.key)
        return _constructor(found) if found else None

    def relays(self, function: Defined) -> formulas.Relays | None:
        found = self._declared(function.at.path, formulas.RELAYS + function.key)
        return _relays(found) if found else None

    def options(self, path: str) -> list[formulas.Option]:
        found = self._declared(path, formulas.OPTIONS)
        return _options(found) if found else []

    def decorations(self, type_: Defined) -> list[facts.Decoration]:
        found = self._declared(type_.at.path, facts.DECORATED + type_.key)
        return _decorations(found) if found else []

    def function_names(self, path: str) -> list[str]:
        return str(self._declared(path, facts.FUNCTIONS) or "").split()

    def id_of(self, value: Value) -> str | None:
        """The id of the project's node that a name stands for."""
        if type(value) is Defined and (node := self.head(value).node):
            return node_id(value.at.path, node)
        return value.path if type(value) is Module else None
