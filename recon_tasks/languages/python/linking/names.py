"""The names of modules: definitions, imports, star imports and stubs. Internal."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.msgpack import Decoder

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Import, Symbol, Term
from recon_tasks.languages.python.linking.evaluation import Evaluation
from recon_tasks.languages.python.linking.modules import Modules
from recon_tasks.languages.python.linking.standard import BUILTINS
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Module,
    Value,
    Variable,
)

# Decoding is a pure function of the bytes, so remembering it needs no recorded lookup.
_symbol = lru_cache(1 << 15)(Decoder(Symbol).decode)
_term = lru_cache(1 << 15)(Decoder(Term).decode)
_imports = lru_cache(1 << 10)(Decoder(list[Import]).decode)

_NO_SYMBOL = Symbol()
_FUNCTIONS = frozenset(("function", "static", "classmethod"))
_DEFINED = _FUNCTIONS | {"class", "property"}


class Names:
    def __init__(self, lookups: Lookups, modules: Modules, evaluation: Evaluation) -> None:
        self._lookups, self._modules, self._evaluation = lookups, modules, evaluation
        self.declared = lookups.declared
        self.member = lookups.memo(self._member)

    def qualname(self, value: Value) -> str | None:
        """The dotted name of a module, definition or external."""
        if type(value) is External:
            return value.name
        if type(value) is Class or type(value) is Function or type(value) is Variable:
            return f"{self._modules.name(value.path)}.{value.name}"
        return self._modules.name(value.path) if type(value) is Module and value.path else None

    def kind(self, path: str, name: str) -> str | None:
        """The kind of a declared name, as listed in `facts`."""
        declared = self.declared(path, name)
        kind: str | None = declared[0] if type(declared) is list else declared
        return kind

    def nearest(self, classes: Iterable[Value], name: str) -> tuple[Class, str] | None:
        """The first of some classes that declares a member, with the member's kind."""
        for cls in classes:
            if type(cls) is Class and (found := self.declared(cls.path, f"{cls.name}.{name}")):
                return cls, found[0] if type(found) is list else found
        return None

    def declaring(self, classes: Iterable[Value], name: str) -> list[str]:
        """The ids of a member in each of some classes that declares it."""
        declared = self.declared
        return [
            f"{cls.id}.{name}"
            for cls in classes
            if type(cls) is Class and declared(cls.path, f"{cls.name}.{name}")
        ]

    def is_node(self, path: str, name: str) -> bool:
        return self.kind(path, name) not in (None, "attribute", "unlisted")

    def symbol(self, path: str, name: str) -> Symbol:
        content = self.declared(path, name + facts.SYMBOL)
        return _NO_SYMBOL if content is None else _symbol(content)

    def returned(self, path: str, name: str) -> Term:
        """What an unannotated function returns, with just enough in it to infer its type."""
        content = self.declared(path, name + facts.RETURNS)
        term: Term = None if content is None else _term(content)
        return term

    def address(self, path: str, name: str) -> Term:
        """What a function returns, if it may be a URL. Its parameter `n` is the slot `~n`."""
        content = self.declared(path, name + facts.ADDRESS)
        term: Term = None if content is None else _term(content)
        return term

    def import_of(self, path: str, name: str) -> Import | None:
        """The import that binds a global name."""
        declared = self.declared(path, name)
        bound = _term(declared[1]) if type(declared) is list else None
        return bound if type(bound) is Import else None

    def may_be_wrapped(self, function: Function) -> bool:
        return self.declared(function.path, function.name + facts.WRAPPED) is not None

    def decorated(self, path: str, owner: str) -> Sequence[str]:
        """The decorated functions of a class, or with no `owner`, of the module."""
        return self.declared(path, owner + facts.DECORATED) or ()

    def fields(self, cls: Class) -> Sequence[str]:
        """The names that a class's own body assigns or annotates, in order."""
        return self.declared(cls.path, cls.name + facts.FIELDS) or ()

    def imports(self, path: str) -> Sequence[tuple[str, str, int]]:
        """Each name that a module imports with `from`, with that import's module and level."""
        return self.declared(path, facts.IMPORTS) or ()

    def starred_modules(self, path: str, last: int = 0) -> list[Module]:
        """The project's modules among a file's star imports, or among its `last` few."""
        content = self.declared(path, facts.STARS)
        if content is None:
            return []
        found = [self._modules.find(path, it.module, it.level) for it in _imports(content)[-last:]]
        return [module for module in found if type(module) is Module and module.path]

    def stub(self, path: str) -> str | None:
        """The stub beside a source."""
        return f"{path}i" if self._lookups.exists(f"{path}i") else None

    def home(self, path: str, name: str) -> str:
        """The file that holds a definition: for one in a stub, the source, if that has it too."""
        return path[:-1] if path[-1] == "i" and self.kind(path[:-1], name) in _DEFINED else path

    def binding(self, path: str, name: str) -> Value:
        """What a name of a module or class stands for when that scope ends."""
        declared = self.declared(path, name)
        return None if declared is None else self.bound(path, name, declared)

    def bound(self, path: str, name: str, declared: str | tuple[str, bytes, int]) -> Value:
        """`binding`, from what is declared under the name."""
        if type(declared) is not str:
            term = _term(declared[1])
            if type(term) is Import:
                return self.imported(path, term)
            return self._evaluation.frame(path).refer(term)
        if declared != "class" and declared not in _FUNCTIONS:
            return Variable(path, name)
        home = self.home(path, name) if path[-1] == "i" else path
        return Class(home, name) if declared == "class" else Function(home, name)

    def lookup(self, path: str, name: str) -> Value:
        """What a global or builtin name means in the file at `path`."""
        if name in BUILTINS and self.declared(path, name) is None:
            has_stars = self.declared(path, facts.STARS) is not None
            return (self.member(path, name) if has_stars else None) or External(f"builtins.{name}")
        return self.member(path, name)

    def earlier(self, path: str, name: str) -> Value:
        """What a global means before the module binds it."""
        found = self._starred(path, name)
        if found is None and name in BUILTINS:
            return External(f"builtins.{name}")
        return found or self.member(path, name)

    def _member(self, path: str, name: str) -> Value:
        """What a module binds a global name to."""
        declared = self.declared(path, name)
        if declared is None:
            return self._starred(path, name)
        has_later_stars = type(declared) is list and declared[2]
        starred = self._starred(path, name, declared[2]) if has_later_stars else None
        return starred or self.bound(path, name, declared)

    def _starred(self, path: str, name: str, last: int = 0) -> Value:
        """What the file's star imports, or its `last` few, bring in under this name."""
        for module in reversed(self.starred_modules(path, last)):
            found = self.member(module.path, name)
            if found is None and not module.folders:
                continue
            listed, is_whole = self._lookups.cached(
                ("__all__", module.path, None), self._exports, module.path
            ) or (frozenset(), False)
            if name in listed:
                found = found or self._modules.submodule(module, name)
            elif is_whole or name.startswith("_"):
                continue
            if found is not None:
                return found
        return None

    def _exports(self, path: str) -> tuple[frozenset[str | None], bool]:
        """The names in `__all__`, and whether it exists and all of it could be read."""
        if self.kind(path, "__all__") is None:
            return frozenset(), False
        names = frozenset(self._evaluation.strings(path, "__all__"))
        return names, None not in names

    def attribute(self, module: Module, name: str) -> Value:
        found = self.member(module.path, name) if module.path else None
        if found is None:
            found = self._modules.submodule(module, name)
        is_vague = found is None or type(found) is Variable
        if is_vague and module.path and (stub := self.stub(module.path)):
            stated = self.member(stub, name)
            return found if found and type(stated) in (Variable, type(None)) else stated
        return found

    def imported(self, path: str, statement: Import) -> Value:
        module = self._modules.find(path, statement.module, statement.level)
        if module is None or not statement.name:
            return module
        if isinstance(module, External):
            return External(f"{module.name}.{statement.name}")
        if module.path == path:  # `from . import name` in a package's own `__init__.py`
            return self._modules.submodule(module, statement.name) or self.member(
                path, statement.name
            )
        return self.attribute(module, statement.name)
