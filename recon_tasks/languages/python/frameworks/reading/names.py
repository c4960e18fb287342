"""The resolver's answers, as values that a reader works with. Internal."""

from collections.abc import Sequence

from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks import pytest
from recon_tasks.languages.python.frameworks.reading.values import Choice, Snippet, Value
from recon_tasks.languages.python.linking import values
from recon_tasks.languages.python.linking.extension import external_node
from recon_tasks.languages.python.linking.resolver import Resolver
from recon_tasks.languages.python.linking.values import Class, External, Function, Module, Variable
from recon_tasks.model import SEPARATOR

LIBRARIES = frozenset((
    "attr", "attrs", "celery", "click", "django", "fastapi", "flask", "flask_sqlalchemy",
    "pydantic", "pydantic_settings", "rest_framework", "sqlalchemy", "sqlmodel", "starlette",
    "typer",
))  # fmt: skip
"""Packages whose names are recognised inside the project too, as in their own repositories."""

_EXTERNAL = "external:python:"


class ResolvedNames:
    def __init__(self, resolver: Resolver) -> None:
        self.resolver, self._names = resolver, resolver.names
        self.lookups = resolver.lookups
        self.symbol = resolver.names.symbol
        self.fields = resolver.fields
        self.module_name = resolver.modules.name
        self.module = resolver.modules.find
        self.is_test = pytest.is_test_code

    def find(self, path: str, name: str | facts.Import | facts.Earlier) -> Value:
        """What a global name or an import stands for."""
        if isinstance(name, str):
            return _plain(self._names.lookup(path, name))
        if isinstance(name, facts.Import):
            return _plain(self._names.imported(path, name))
        return _plain(self._names.earlier(path, name.name))

    def defines(self, path: str, name: str) -> bool:
        return self._names.is_node(path, name)

    def in_module(self, module: Module, name: str) -> Value:
        return _plain(self._names.attribute(module, name))

    def ancestors(self, cls: Class) -> list[Class | External]:
        """The class and those of its ancestors that are known, in C3 order."""
        return [base for base in self.resolver.classes.mro(cls) if base is not None]

    def bases(self, cls: Class) -> list[Class | External | None]:
        """None for one that an object hands out, such as `db.Model`, or that is unknown."""
        found: list[Class | External | None] = []
        for base in self.resolver.classes.bases(cls):
            is_plain = base is not None and not (type(base) is External and base.receiver)
            found.append(values.bare(base) if base and is_plain else None)
        header = self.symbol(cls.path, cls.name).cls
        for written, base in zip(header.bases if header else (), found, strict=False):
            # An annotation may give the attribute a type that tells less than its owner does.
            if (
                type(written) is facts.Attribute
                and base
                and base.name.rpartition(".")[2] != written.name
            ):
                return [*found, None]
        return found

    def in_class(self, cls: Class, name: str) -> Value:
        """The first that the project defines along the MRO, whatever outside bases come before."""
        found = self._names.nearest(self.resolver.classes.mro(cls), name)
        if found is None:
            return None
        owner, kind = found
        member = f"{owner.name}.{name}"
        if kind == "attribute":
            return Variable(owner.path, member)
        if kind == "property":
            return Function(owner.path, member)
        return _plain(self._names.binding(owner.path, member))

    def decorated_methods(self, cls: Class) -> list[str]:
        """The names of the decorated methods that a class has or inherits, its bases' first."""
        owners = [it for it in reversed(self.ancestors(cls)) if isinstance(it, Class)]
        found = [name for it in owners for name in self._names.decorated(it.path, it.name)]
        return list(dict.fromkeys(found))

    def classes_in(self, path: str) -> Sequence[Class]:
        return [Class(path, name) for name in self.fields(Class(path, ""))]

    def header(self, function: Value) -> facts.FunctionHeader | None:
        if not isinstance(function, Function):
            return None
        return self.symbol(function.path, function.name).function

    def is_bound(self, function: Function) -> bool:
        """Whether callers leave out the first parameter."""
        owner = function.name.rpartition(".")[0]
        is_method = bool(owner) and self._names.kind(function.path, owner) == "class"
        return is_method and self._names.kind(function.path, function.name) != "static"

    def returned(self, path: str, name: str) -> Snippet:
        return Snippet(path, self._names.returned(path, name))

    def address(self, function: Function) -> facts.Term:
        return self._names.address(function.path, function.name)

    def imported(self, path: str, name: str) -> facts.Import | None:
        return self._names.import_of(path, name)

    def methods(self, cls: Class) -> Sequence[str]:
        """The names of a class's own methods that start with a capital."""
        return self.lookups.declared(cls.path, cls.name + facts.CAPITALS) or ()

    def known_as(self, value: Value) -> str:
        """The package and last name of something from a library, as in `django.Model`."""
        if type(value) is External:
            package, _, rest = value.name.partition(".")
            return f"{package}.{rest.rpartition('.')[2]}"
        if type(value) is Class or type(value) is Function or type(value) is Variable:
            library = self.lookups.cached(("library", value.path, 0), self._library, value.path)
            return f"{library}.{value.name}" if library else ""
        return ""

    def _library(self, path: str) -> str:
        package = self.module_name(path).partition(".")[0]
        return package if package in LIBRARIES else ""

    def qualname(self, value: Value) -> str:
        if not isinstance(value, Class | Function | Variable | External):
            return ""
        return self.resolver.qualname(value) or ""

    def id_of(self, value: Value) -> str | None:
        """The id of a value's node, if it has one. Name it in an edge through `with_node`."""
        if isinstance(value, External):
            return _EXTERNAL + value.name
        if isinstance(value, Class | Function | Variable) and self.defines(value.path, value.name):
            return value.id
        return None


def is_id(text: str) -> bool:
    return SEPARATOR in text or text.startswith(_EXTERNAL)


def with_node(part: Builder, id: str) -> str:
    """The id itself. If it is an external's, that node is added."""
    if id.startswith(_EXTERNAL):
        part.add(external_node(id.removeprefix(_EXTERNAL)))
    return id


def _plain(value: values.Value) -> Value:
    if type(value) is Class or type(value) is Function or type(value) is Variable:
        return type(value)(value.path, value.name)
    if type(value) is External:
        return External(value.name)
    if type(value) is values.Union:
        return Choice(tuple(map(_plain, value.options)))
    return value if type(value) is Module else None
