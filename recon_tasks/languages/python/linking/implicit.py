"""The special methods that syntax and builtins call. Internal."""

from collections import defaultdict

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Definition, Term
from recon_tasks.languages.python.linking.extension import Output, Source
from recon_tasks.languages.python.linking.found import places, take
from recon_tasks.languages.python.linking.generics import upper_bound
from recon_tasks.languages.python.linking.halves import Halves
from recon_tasks.languages.python.linking.origins import Origins
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    options,
)

_ARITHMETIC = {
    "+": "add", "-": "sub", "*": "mul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
    "@": "matmul", "&": "and", "|": "or", "^": "xor", "<<": "lshift", ">>": "rshift",
}  # fmt: skip
_ORDER = {"<": "lt", ">": "gt", "<=": "le", ">=": "ge"}


def _special(*chains: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(f"__{name}__" for name in chain.split()) for chain in chains)


_METHODS = {
    "[]": _special("getitem"), "[]=": _special("setitem"), "del": _special("delitem"),
    "for": _special("iter getitem"), "async for": _special("aiter"), "await": _special("await"),
    "with": _special("enter", "exit"), "async with": _special("aenter", "aexit"),
    "if": _special("bool len"), "format": _special("format str repr"),
    "-x": _special("neg"), "+x": _special("pos"), "~x": _special("invert"),
    "==": _special("eq"), "!=": _special("ne eq"),
    **{sign: _special(name) for sign, name in (_ARITHMETIC | _ORDER).items()},
    **{f"{sign}=": _special(f"i{name} {name}") for sign, name in _ARITHMETIC.items()},
}  # fmt: skip
"""For each operation, what it calls on its subject: of each chain, the first that the class has."""

_REFLECTED = {
    "==": _special("eq"), "!=": _special("ne eq"),
    "<": _special("gt"), ">": _special("lt"), "<=": _special("ge"), ">=": _special("le"),
    **dict.fromkeys(("in", "not in"), _special("contains iter")),
    **{sign + end: _special(f"r{name}") for sign, name in _ARITHMETIC.items() for end in ("", "=")},
}  # fmt: skip
"""What it calls on its operand, where the subject has no method for it."""

_BUILTINS = {
    "bool": _METHODS["if"], "format": _METHODS["format"], "iter": _METHODS["for"],
    "str": _special("str repr"), "print": _special("str repr"), "int": _special("int index"),
    **{it: _special(it) for it in (
        "len", "repr", "hash", "next", "anext", "aiter", "abs", "float", "bytes", "round",
        "reversed", "dir", "divmod",
    )},
    **dict.fromkeys((
        "list", "tuple", "set", "frozenset", "sorted", "enumerate", "sum", "any", "all", "zip",
    ), _METHODS["for"]),
}  # fmt: skip
_CALLEES = {f"builtins.{name}": name for name in _BUILTINS}
_ADVANCE = {"__iter__": "__next__", "__aiter__": "__anext__"}
_OF_BUILTIN_TYPES = frozenset((facts.Literal, facts.Display, facts.Format))
_ON_ANY_VALUE = ("with", "async with")
"""These are also followed through parameters. The others are mostly on builtin values there."""


class Implicit:
    def __init__(self, source: Source, output: Output, origins: Origins, halves: Halves) -> None:
        self._frame, self._resolver, self._output = source.frame, source.resolver, output
        self._origins, self._halves = origins, halves
        self._found: defaultdict[str, list[int]] = defaultdict(list)
        self._builtins: dict[str, list[tuple[int, Term, str]]] = {}  # by definition
        self._inert: set[Term] = set()  # slots that hold no object of the project
        for site, call, callee in source.calls_of(_CALLEES):
            if call.arguments and self._frame.expression(call.function) == _CALLEES[callee]:
                found = site.line, call.arguments[0], _CALLEES[callee]
                self._builtins.setdefault(site.definition.name, []).append(found)

    def link(self, definition: Definition) -> None:
        frame, inert = self._frame, self._inert
        for line, name, subject, operand in definition.operations:
            is_handled = False
            if chains := _METHODS.get(name):
                owner: Term = subject
                if name in ("[]=", "del") and type(item := frame.slots[subject]) is facts.Index:
                    owner = item.base
                is_handled = owner not in inert and self._call(owner, chains, line, name)
            if operand and not is_handled and (chains := _REFLECTED.get(name)):
                self._call(operand, chains, line, name)
        for line, argument, name in self._builtins.get(definition.name, ()):
            self._call(argument, _BUILTINS[name], line, name)
        if self._found:
            id = self._output.id(definition.name)
            for target, lines in self._found.items():
                self._output.edge(id, "calls", target, *lines, tags=("implicit",))
            self._found.clear()

    def _call(self, slot: Term, chains: tuple[tuple[str, ...], ...], line: int, name: str) -> bool:
        """Whether the value is shown to have such a method."""
        origins, has_method = self._origins, False
        if slot in self._inert or type(self._frame.expression(slot)) in _OF_BUILTIN_TYPES:
            return False
        is_constant = origins.is_constant_elsewhere(self._frame.refer(slot))
        value = None if is_constant else self._frame.value(slot)
        if value is None and not is_constant and name not in _ON_ANY_VALUE:
            return False
        if type(value) is Instance and type(value.cls) is External:
            self._inert.add(slot)
            return False
        value = upper_bound(value)
        if is_constant or (value is None and name in _ON_ANY_VALUE):
            for chain in chains:
                found = take(places(origins.of(slot)), f".{chain[0]}")
                self._halves.call(found, line, "implicit")
        for it in options(value):
            if type(it) is Instance and type(it.cls) is Class:
                for chain in chains:
                    if not (method := self._first(it, chain)):
                        continue
                    if origins.is_protocol(it.cls):  # its method is a stub
                        found = take(places(origins.with_subclasses(slot)), f".{chain[0]}")
                        self._halves.call(found, line, "implicit")
                    else:
                        self._found[method.id].append(line)
                        has_method = True
                        if name != "iter":
                            self._advance(method, line)
        return has_method

    def _first(self, instance: Instance, chain: tuple[str, ...]) -> Function | None:
        for name in chain:
            found = self._resolver.members.attribute(instance, name)
            if type(found) is External and not found.name.startswith("builtins.object."):
                return None  # a library's base may have it
            if type(method := self._resolver.read(found)) is Function:
                return method
        return None

    def _advance(self, method: Function, line: int) -> None:
        """A loop also calls the iterator that it was given."""
        if name := _ADVANCE.get(method.name.rpartition(".")[2]):
            for it in options(self._resolver.result(method)):
                if type(it) is Instance and (found := self._first(it, (name,))):
                    self._found[found.id].append(line)
