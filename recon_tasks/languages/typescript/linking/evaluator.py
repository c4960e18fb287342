"""Finds where a term leads: to a definition, or to a value whose members are known. Internal.

It follows declared types and single assignments. It does not follow control flow, so a value that
may be two things leads somewhere only if both lead to the same place.
"""

from typing import Any

from recon_tasks.languages import Lookups, node_id
from recon_tasks.languages.typescript.facts import HEAD, TYPING, Head, Op, Term, Typing
from recon_tasks.languages.typescript.frameworks import react
from recon_tasks.languages.typescript.linking import calls, library, members
from recon_tasks.languages.typescript.linking.modules import Modules
from recon_tasks.languages.typescript.linking.values import (
    Both,
    Builtin,
    Context,
    Defined,
    External,
    Function,
    Global,
    Instance,
    Module,
    Row,
    Shape,
    Text,
    Value,
    either,
)

MAX_ALIASES = 50

_NO_HEAD = Head("", "", None)
_NO_TYPING = Typing()


def frozen(term: Any) -> Any:
    """A term as it was before MessagePack made lists of its tuples."""
    return tuple([frozen(part) for part in term]) if type(term) is list else term


class Evaluator:
    def __init__(self, lookups: Lookups) -> None:
        self.lookups = lookups
        self.modules = Modules(lookups)

    def head(self, definition: Defined) -> Head:
        found = self.lookups.declared(definition.at.path, HEAD + definition.key)
        return Head(found[0], found[1], frozen(found[2]), found[3]) if found else _NO_HEAD

    def typing(self, definition: Defined) -> Typing:
        found = self.declared(definition.at.path, TYPING + definition.key)
        return Typing(*found) if found else _NO_TYPING

    def declared(self, path: str, key: str) -> Any:
        """A declaration that holds terms."""
        return self.lookups.cached(("ts declared", path, key), self._declared, path, key)

    def _declared(self, path: str, key: str) -> Any:
        return frozen(self.lookups.declared(path, key))

    def id_of(self, value: Value) -> str | None:
        """The id of the project's node that a name stands for."""
        if isinstance(value, Defined) and (node := self.head(value).node):
            return node_id(value.at.path, node)
        return value.path if isinstance(value, Module) else None

    def aliases(self, value: Value) -> list[Value]:
        """A name, and in turn each that it is only another name for."""
        chain = [value]
        while len(chain) < MAX_ALIASES:
            if isinstance(value, Module):
                value = members.whole(self, value)
            elif isinstance(value, Defined) and self.head(value).alias:
                value = self.lookups.cached(("ts alias", value), self._alias, value)
            else:
                break
            if value is None or value in chain:
                break
            chain.append(value)
        return chain

    def _alias(self, definition: Defined) -> Value:
        return self.name(self.head(definition).alias, definition.at)

    def value(self, term: Term, at: Context) -> Value:
        """What a term is. For a variable, that is what it holds."""
        return self.content(self.name(term, at))

    def content(self, value: Value) -> Value:
        if isinstance(value, Defined):
            return self.lookups.cached(("ts content", value), self._content, value)
        return value

    def _content(self, definition: Defined) -> Value:
        typing, at = self.typing(definition), definition.at
        declared = self.value(typing.annotation, at)
        is_vague = isinstance(declared, External) or (
            isinstance(declared, Builtin) and not any(declared.arguments)
        )
        if declared is not None and not is_vague:
            return declared
        if typing.value is not None:
            return self.value(typing.value, at) or declared
        return declared if self.head(definition).kind in ("variable", "") else definition

    def name(self, term: Any, at: Context) -> Value:
        """Like `value`, but a name gives the definition that it names."""
        if term is None:
            return None
        match term[0]:
            case Op.DEFINED:
                return _defined(term[1], at)
            case Op.IMPORT:
                module = self.modules.resolve(at.path, term[1])
                return members.imported(self, module, term[2]) if term[2] else module
            case Op.GLOBAL:
                return Module(at.path) if term[1] == "exports" else Global(term[1])
            case Op.MEMBER if term[2] == "exports" and term[1] == (Op.GLOBAL, "module"):
                return Module(at.path)
            case Op.MEMBER:
                return members.member(self, self.name(term[1], at), term[2])
            case Op.CALL | Op.NEW:
                return self.lookups.cached(("ts call", term, at), calls.result, self, term, at)
            case Op.THIS:
                return dict(at.bound).get(f"{term[1]}#") or Instance(Defined(at, term[1]))
            case Op.BASE:
                return self._base(Defined(at, term[1]), term[2])
            case Op.INSTANCE:
                return self.instance(self.name(term[1], at), self.values(term[2], at))
        return self._compound(term, at)

    def values(self, terms: Any, at: Context) -> tuple[Value, ...]:
        return tuple([self.value(term, at) for term in terms])

    def _compound(self, term: Any, at: Context) -> Value:
        match term[0]:
            case Op.AWAIT:
                return library.awaited(self.value(term[1], at))
            case Op.ITEM:
                return library.item(self.value(term[1], at), term[2])
            case Op.EACH:
                return library.each(self.value(term[1], at))
            case Op.ARGUMENT:
                return calls.expected(self, term[1], term[2], at)
            case Op.PARAMETER:
                return calls.parameter(self, self.value(term[1], at), term[2])
            case Op.TEXT:
                return Text(tuple(p if isinstance(p, str) else self.value(p, at) for p in term[1]))
            case Op.EITHER:
                return either(self.value(option, at) for option in term[1])
            case Op.BOTH:
                return Both(self.values(term[1], at))
            case Op.TUPLE:
                return Row(self.values(term[1], at))
            case Op.SHAPE:
                return Shape(term[1], at)
        return Function(term[1], at)

    def _base(self, subclass: Defined, of_instances: bool) -> Value:
        extends = self.typing(subclass).extends
        base: Any = extends[0] if extends else None
        if base is None or base[0] != Op.NEW:
            return None
        return self.name(base if of_instances else base[1], subclass.at)

    def instance(self, type_: Value, arguments: tuple[Value, ...]) -> Value:
        """A value of the type that a name stands for."""
        if isinstance(type_, Global):
            if type_.name in ("ReturnType", "InstanceType") and arguments:
                return calls.returned(self, arguments[0], is_new=type_.name == "InstanceType")
            return library.builtin(type_.name, arguments)
        if isinstance(type_, External):
            if known := react.instance(type_, arguments):
                return known
            return External(type_.package, type_.specifier, type_.stdlib, type_.names, True)
        if isinstance(type_, Defined | Module):
            key = ("ts instance", type_, arguments)
            return self.lookups.cached(key, self._instance, type_, arguments)
        return type_  # what a type parameter is bound to

    def _instance(self, type_: Defined | Module, arguments: tuple[Value, ...]) -> Value:
        if isinstance(type_, Module):
            whole = self.aliases(type_)[-1]
            return None if isinstance(whole, Module) else self.instance(whole, arguments)
        head, typing = self.head(type_), self.typing(type_)
        at = type_.at.binding(zip(typing.type_parameters, arguments, strict=False))
        if typing.meaning is not None or head.kind == "parameter":
            return self.value(typing.meaning, at)
        if head.alias is not None and head.kind != "class":
            target = self._alias(type_)
            return (
                self.instance(target, arguments)
                if isinstance(target, Defined | Module | External)
                else None
            )
        return Instance(Defined(at, type_.key))


def _defined(key: str, at: Context) -> Value:
    if not at.bound:
        return Defined(at, key)
    for bound, value in at.bound:
        if bound == key and value is not None:
            return value
    # What stands at the top of a file can't depend on anything that is bound.
    return Defined(at if "~" in key else Context(at.path), key)
