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
            if isinstance(value, Module):
                value = members.whole(self, value)
            elif isinstance(value, Defined) and self.declared.head(value).alias:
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
        return self.content(self.name(term, at))

    def content(self, value: Value) -> Value:
        if isinstance(value, Defined):
            return self.lookups.cached(("ts content", value), self._content, value)
        return value

    def _content(self, definition: Defined) -> Value:
        typing, at = self.declared.typing(definition), definition.at
        declared = self.value(typing.annotation, at)
        is_vague = isinstance(declared, values.External) or (
            isinstance(declared, values.Builtin) and not any(declared.arguments)
        )
        if declared is not None and not is_vague:
            return declared
        if typing.value is not None:
            return self.value(typing.value, at) or declared
        return declared if self.declared.head(definition).kind in ("variable", "") else definition

    def name(self, term: Term, at: Context) -> Value:
        """Like `value`, but a name gives the definition that it names."""
        match term:  # the commonest come first, and capture nothing, which is faster
            case None:
                return None
            case terms.Member():
                if term.name == "exports" and term.owner == terms.Free("module"):
                    return Module(at.path)
                return members.member(self, self.name(term.owner, at), term.name)
            case terms.Declared():
                return _defined(term.key, at)
            case terms.Imported():
                if term.specifier in implicit.VIRTUAL_MODULES and (
                    supplied := implicit.automatic(self, term.name, at.path, term.specifier)
                ):
                    return supplied
                module = self.modules.resolve(at.path, term.specifier)
                return members.imported(self, module, term.name) if term.name else module
            case terms.Free():
                if term.name == "exports":
                    return Module(at.path)
                return implicit.free(self, term.name, at.path)
            case terms.Typed():
                return self.instance(self.name(term.name, at), self.values(term.arguments, at))
            case terms.Call() | terms.New():
                return self.lookups.cached(("ts call", term, at), calls.result, self, term, at)
            case terms.Self(key):
                return dict(at.bound).get(f"{key}#") or values.Instance(Defined(at, key))
            case terms.Super(key, of_instances):
                return self._base(Defined(at, key), of_instances)
            case terms.Await(promise):
                return library.awaited(self.value(promise, at))
            case terms.Item(whole, position):
                return library.item(self.value(whole, at), position)
            case terms.Each(whole):
                return library.each(self.value(whole, at))
            case terms.Argument(call, position):
                assert isinstance(call, terms.Call | terms.New)
                return calls.expected(self, call, position, at)
            case terms.Parameter(function, position):
                return calls.parameter(self, self.value(function, at), position)
            case terms.Template(pieces):
                found = (it if isinstance(it, str) else self.value(it, at) for it in pieces)
                return values.Text(tuple(found))
            case terms.OneOf(options):
                return values.either(self.value(option, at) for option in options)
            case terms.AllOf(types):
                return values.Both(self.values(types, at))
            case terms.Items(items):
                return values.Row(self.values(items, at))
            case terms.Entries(entries):
                return values.Shape(entries, at)
            case terms.Narrowed():
                return self.lookups.cached(("ts narrowed", term, at), narrowed, self, term, at)
            case terms.Lambda(signature):
                return values.Function(signature, at)

    def values(self, many: Iterable[Term], at: Context) -> tuple[Value, ...]:
        return tuple([self.value(term, at) for term in many])

    def _base(self, subclass: Defined, of_instances: bool) -> Value:
        base = self.declared.typing(subclass).superclass
        return self.name(base if of_instances else base.callee, subclass.at) if base else None

    def instance(self, type_: Value, arguments: tuple[Value, ...]) -> Value:
        """A value of the type that a name stands for."""
        if isinstance(type_, values.Global):
            if type_.name in ("ReturnType", "InstanceType") and arguments:
                return calls.returned(self, arguments[0], is_new=type_.name == "InstanceType")
            return library.builtin(type_.name, arguments)
        if isinstance(type_, values.External):
            package = self.extensions.get(type_.package)
            if package and (known := package.instance(type_, arguments)):
                return known
            return values.External(type_.package, type_.specifier, type_.stdlib, type_.names, True)
        if isinstance(type_, Defined | Module):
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


def _defined(key: str, at: Context) -> Value:
    if not at.bound:
        return Defined(at, key)
    for bound, value in at.bound:
        if bound == key and value is not None:
            return value
    # What stands at the top of a file can't depend on anything that is bound.
    return Defined(at if "~" in key else Context(at.path), key)
