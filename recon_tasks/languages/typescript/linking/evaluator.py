"""Finds where a term leads: to a definition, or to a value whose members are known. Internal.

It follows declared types and single assignments. Of control flow it knows only the tests in
`narrowing`, so a value that may be two things leads somewhere only if both lead to the same place.
"""

from collections.abc import Iterable, Mapping

from recon_tasks.languages import Lookups
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.linking import calls, implicit, library, members, values
from recon_tasks.languages.typescript.linking.declarations import Declarations
from recon_tasks.languages.typescript.linking.evaluation import Extension
from recon_tasks.languages.typescript.linking.modules import Modules
from recon_tasks.languages.typescript.linking.narrowing import narrowed
from recon_tasks.languages.typescript.linking.values import Context, Defined, Module, Value
from recon_tasks.languages.typescript.terms import Term

MAX_ALIASES = 50


class Evaluator:
    def __init__(self, lookups: Lookups, extensions: Mapping[str, Extension]) -> None:
        self.lookups = lookups
        self.declared = Declarations(lookups)
        self.modules = Modules(lookups)
        self.extensions = extensions

    def aliases(self, value: Value) -> list[Value]:
        """A name, and in turn each that it is only another name for."""
        chain = [value]
        while len(chain) < MAX_ALIASES:
            if type(value) is Module:
                value = members.whole(self, value)
            elif type(value) is Defined and self.declared.head(value).alias:
                value = self.lookups.cached(("ts alias", value), self._alias, value)
            else:
                break
            if value is None or value in chain:
                break
            chain.append(value)
        return chain

    def _alias(self, definition: Defined) -> Value:
        return self.name(self.declared.head(definition).alias, definition.at)

    def value(self, term: Term, at: Context) -> Value:
        """What a term is. For a variable, that is what it holds."""
        value = None if term is None else self.name(term, at)
        if type(value) is Defined:
            return self.lookups.cached(("ts content", value), self._content, value)
        return value

    def content(self, value: Value) -> Value:
        if type(value) is Defined:
            return self.lookups.cached(("ts content", value), self._content, value)
        return value

    def _content(self, definition: Defined) -> Value:
        typing, at = self.declared.typing(definition), definition.at
        declared = self.value(typing.annotation, at) if typing.annotation else None
        if declared is not None and not _is_vague(declared):
            return declared
        if typing.value is not None:
            return self.value(typing.value, at) or declared
        return declared if self.declared.head(definition).kind in ("variable", "") else definition

    def name(self, term: Term, at: Context) -> Value:
        """Like `value`, but a name gives the definition that it names."""
        if type(term) is terms.Declared:
            return _bound(term.key, at) if at.bound else Defined(at, term.key)
        if type(term) is terms.Typed:
            arguments = self.values(term.arguments, at) if term.arguments else ()
            return self.instance(self.name(term.name, at), arguments)
        if type(term) is terms.Imported:
            return self._imported(term, at.path)
        if type(term) is terms.Member:
            if term.name == "exports" and term.owner == terms.Free("module"):
                return Module(at.path)
            return members.member(self, self.name(term.owner, at), term.name)
        if type(term) is terms.Free:
            if term.name == "exports":
                return Module(at.path)
            return implicit.free(self, term.name, at.path)
        if type(term) is terms.Call or type(term) is terms.New:
            return self.lookups.cached(("ts call", term, at), calls.result, self, term, at)
        if type(term) is terms.Await:
            return library.awaited(self.value(term.promise, at))
        return None if term is None else self._rarer(term, at)

    def _imported(self, term: terms.Imported, path: str) -> Value:
        if term.specifier in implicit.VIRTUAL_MODULES and (
            supplied := implicit.automatic(self, term.name, path, term.specifier)
        ):
            return supplied
        module = self.modules.resolve(path, term.specifier)
        return members.imported(self, module, term.name) if term.name else module

    def _rarer(self, term: terms.Form, at: Context) -> Value:
        match term:
            case terms.Entries():
                return values.Shape(term.entries, at)
            case terms.Self():
                return dict(at.bound).get(f"{term.key}#") or values.Instance(Defined(at, term.key))
            case terms.Lambda():
                return values.Function(term.signature, at)
            case terms.Parameter():
                return calls.parameter(self, self.value(term.function, at), term.position)
            case terms.Argument():
                assert isinstance(term.call, terms.Call | terms.New)
                return calls.expected(self, term.call, term.position, at)
            case terms.Item():
                return library.item(self.value(term.whole, at), term.position)
            case terms.OneOf():
                return values.either(self.value(option, at) for option in term.options)
            case terms.Template():
                found = [it if isinstance(it, str) else self.value(it, at) for it in term.pieces]
                return values.Text(tuple(found))
            case terms.Narrowed():
                return self.lookups.cached(("ts narrowed", term, at), narrowed, self, term, at)
            case terms.Each():
                return library.each(self.value(term.whole, at))
            case terms.Items():
                return values.Row(self.values(term.items, at))
            case terms.AllOf():
                return values.Both(self.values(term.types, at))
            case terms.Super():
                return self._base(Defined(at, term.key), term.of_instances)
        raise AssertionError(term)

    def values(self, many: Iterable[Term], at: Context) -> tuple[Value, ...]:
        return tuple([self.value(term, at) for term in many])

    def _base(self, subclass: Defined, of_instances: bool) -> Value:
        base = self.declared.typing(subclass).superclass
        return self.name(base if of_instances else base.callee, subclass.at) if base else None

    def instance(self, type_: Value, arguments: tuple[Value, ...]) -> Value:
        """A value of the type that a name stands for."""
        if type(type_) is values.Global:
            if type_.name in ("ReturnType", "InstanceType") and arguments:
                return calls.returned(self, arguments[0], is_new=type_.name == "InstanceType")
            return library.builtin(type_.name, arguments)
        if type(type_) is values.External:
            package = self.extensions.get(type_.package)
            if package and (known := package.instance(type_, arguments)):
                return known
            return values.External(type_.package, type_.specifier, type_.stdlib, type_.names, True)
        if type(type_) is Defined or type(type_) is Module:
            key = ("ts instance", type_, arguments)
            return self.lookups.cached(key, self._instance, type_, arguments)
        return type_  # what a type parameter is bound to

    def _instance(self, type_: Defined | Module, arguments: tuple[Value, ...]) -> Value:
        if isinstance(type_, Module):
            whole = self.aliases(type_)[-1]
            return None if isinstance(whole, Module) else self.instance(whole, arguments)
        head, typing = self.declared.head(type_), self.declared.typing(type_)
        at = type_.at.binding(zip(typing.type_parameters, arguments, strict=False))
        if typing.meaning is not None or head.kind == "parameter":
            return self.value(typing.meaning, at)
        if head.alias is not None and head.kind != "class":
            target = self._alias(type_)
            is_type = isinstance(target, Defined | Module | values.External)
            return self.instance(target, arguments) if is_type else None
        return values.Instance(Defined(at, type_.key))


def _is_vague(declared: Value) -> bool:
    """Whether a value may say more than its declared type."""
    if type(declared) is values.Builtin:
        return not any(declared.arguments)
    return type(declared) is values.External


def _bound(key: str, at: Context) -> Value:
    for bound, value in at.bound:
        if bound == key and value is not None:
            return value
    # What stands at the top of a file can't depend on anything that is bound.
    return Defined(at if "~" in key else values.context_of(at.path), key)
