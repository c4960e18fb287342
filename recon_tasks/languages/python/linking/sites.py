"""From the mentions in a file's body to its edges. Internal."""

from collections import defaultdict
from functools import cache
from typing import TypeAlias

from recon_tasks.languages.kit.builder import record
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import CALL, OWNER, USE, Call, Definition
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.extension import Output, Source
from recon_tasks.languages.python.linking.generics import upper_bound
from recon_tasks.languages.python.linking.standard import STDLIB
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Module,
    Value,
    Variable,
    options,
)
from recon_tasks.model import Edge

_IMPORT_TAGS = {
    "type_only": facts.TYPE_ONLY,
    "deferred": facts.DEFERRED,
    "optional": facts.OPTIONAL,
}
_ENVIRON = External("os.environ")
_ENVIRON_READERS = frozenset(
    External(f"os.{it}") for it in ("getenv", "environ.get", "environ.pop", "environ.setdefault")
)
_ACCESSORS = ("setter", "getter", "deleter")

_Arrow: TypeAlias = tuple[str, str, bool]
"""An edge without its source: a target, a kind and True; or a name, a kind and False."""


@cache
def _tags(flags: int) -> tuple[str, ...]:
    return tuple(tag for tag, flag in _IMPORT_TAGS.items() if flags & flag)


def _is_builtin(callee: External) -> bool:
    return callee.name.startswith("builtins.") or library.shape(callee.receiver) is not None


class Sites:
    def __init__(self, source: Source, output: Output) -> None:
        self._source, self._output = source, output
        self._frame, self._resolver = source.frame, source.resolver
        self._called: dict[facts.Term, list[_Arrow]] = {}  # by the slot of the function
        self._used: dict[int, list[_Arrow]] = {}  # by slot, negative before a dot
        self._found: defaultdict[_Arrow, list[int]] = defaultdict(list)  # one definition's lines

    def link(self, definition: Definition) -> None:
        """Add a definition's edges, in the order in which its code is evaluated."""
        id, slots = self._output.id(definition.name), self._frame.slots
        found: defaultdict[_Arrow, list[int]] = defaultdict(list)
        self._found, called, used = found, self._called, self._used
        numbers = iter(definition.sites)
        for kind, line, slot in zip(numbers, numbers, numbers):  # noqa: B905
            if kind == CALL:
                call = slots[slot]
                arrows = called.get(call.function) if type(call) is Call else None
                for arrow in self._call(slot, line) if arrows is None else arrows:
                    found[arrow].append(line)
            elif kind <= OWNER:
                key = slot if kind == USE else -slot
                arrows = used.get(key)
                if arrows is None:
                    arrows = used[key] = self._uses(slot, kind == USE)
                for arrow in arrows:
                    found[arrow].append(line)
            elif kind >= facts.IMPORT:
                self._import(kind, line, slot)
            elif kind == facts.BASE:
                self._base(id, line, slot)
            elif kind == facts.KEY:
                self._key(line, slot)
            else:
                self._decorator(kind, line, slot)
        found.pop((id, "uses", True), None)
        edges, unresolved = self._output.edges, self._output.unresolved
        for (target, edge_kind, is_resolved), lines in found.items():
            if is_resolved:
                edges.append(record(Edge, (id, target, edge_kind, tuple(lines), ())))
            else:
                unresolved(id, edge_kind, target, *lines)

    def _uses(self, slot: int, is_last: bool) -> list[_Arrow]:
        """Outside the project, only the whole of a library's name counts: not `a` in `a.b`."""
        reference = self._frame.refer(slot)
        if reference is None:
            return []
        if type(reference) is Class or type(reference) is Function:
            return [(reference.id, "uses", True)]
        found = []
        for it in options(reference):
            if type(it) is External:
                if not is_last or it.receiver or it.name.partition(".")[0] in STDLIB:
                    continue
            elif type(it) is Module and not is_last:
                continue
            if target := self._output.target(it):
                found.append((target, "uses", True))
        return found

    def _call(self, slot: int, line: int) -> list[_Arrow]:
        frame, call = self._frame, self._frame.slots[slot]
        function = call.function if type(call) is Call else slot
        reference = frame.refer(function)
        if type(reference) is Function or type(reference) is Class:
            arrows = [(reference.id, "calls", True)]
        elif reference is None:
            arrows = [(self._written(frame.expression(function)), "calls", False)]
        else:
            value = frame.value(function)
            if type(reference) is External and value is reference:
                arrows = self._external(reference)
            else:
                arrows = self._indirect(function, reference)
            if type(call) is Call and not _ENVIRON_READERS.isdisjoint(options(value)):
                for key in call.arguments[:1] or [
                    it for name, it in call.keywords if name == "key"
                ]:
                    self._read_environment(line, key)
                return arrows  # not remembered, since each call has a key of its own
        self._called[function] = arrows
        return arrows

    def _external(self, callee: External) -> list[_Arrow]:
        return [] if _is_builtin(callee) else [(str(self._output.target(callee)), "calls", True)]

    def _indirect(self, function: facts.Term, reference: Value) -> list[_Arrow]:
        """A call of a variable, an instance or one of several things."""
        frame, target = self._frame, self._output.target
        inner = frame.expression(function)
        variables = [it for it in options(reference) if type(it) is Variable and target(it)]
        through = [it.id for it in variables]
        value = upper_bound(frame.value(inner.value if type(inner) is facts.Quoted else function))
        targets, is_builtin = [], False
        for it in options(value):
            if type(it) is Instance and type(it.cls) is Class:
                method = self._resolver.attribute(it, "__call__")
                targets += [method.id] if type(method) is Function else []
            elif type(it) is External:
                if _is_builtin(it):
                    is_builtin = True
                elif not any(self._resolver.read(held) for held in variables):
                    targets.append(str(target(it)))
            elif type(it) is Class or (type(it) is Function and self._is_alias(reference)):
                targets.append(it.id)
        if not targets and not through:
            return [] if is_builtin else [(self._written(inner), "calls", False)]
        targets = targets or through  # the variable is the project's own name for what is called
        used = [(it, "uses", True) for it in through if it not in targets]
        return used + [(it, "calls", True) for it in targets]

    def _is_alias(self, reference: Value) -> bool:
        """False for a function that a call made, as in `shout = wrap(say)`."""
        return not any(
            type(self._resolver.names.symbol(it.path, it.name).value) is facts.Call
            for it in options(reference)
            if type(it) is Variable
        )

    def wrapped(self, variable: Definition) -> None:
        """Lead on from a variable like `shout = wrap(say)`, at which calls end, to the function."""
        for slot in variable.returned:
            call = self._frame.slots[slot]
            for argument in call.arguments[:1] if type(call) is facts.Call else ():
                if type(function := self._frame.refer(argument)) is Function:
                    id = self._output.id(variable.name)
                    self._output.edge(id, "uses", function.id, variable.line)

    def _written(self, expression: facts.Term) -> str:
        if type(expression) is facts.Attribute:  # the commonest, and a pattern is slower
            return expression.name
        match expression:
            case str(name) | facts.Quoted(name) | facts.Earlier(name):
                return name
            case facts.Var(name) | facts.Import(_, name) | facts.Argument(_, name):
                return name.rpartition(".")[2] or "(…)"
        return "(…)"

    def _decorator(self, site: int, line: int, slot: int) -> None:
        for target, kind, is_resolved in self._call(slot, line):
            if site == facts.FACTORY:
                if kind == "calls" and is_resolved and not target.startswith("external:"):
                    self._found[target, kind, True].append(line)
            elif is_resolved or target not in _ACCESSORS:
                kind = "decorated_by" if kind == "calls" else kind
                self._found[target, kind, is_resolved].append(line)

    def _key(self, line: int, slot: int) -> None:
        index = self._frame.slots[slot]
        if type(index) is facts.Index and self._frame.value(index.base) == _ENVIRON:
            self._read_environment(line, index.items[0])

    def _read_environment(self, line: int, key: facts.Term) -> None:
        for choice in self._source.written(key).choices():
            if name := choice.text():
                self._found[self._output.variable(name), "reads_env", True].append(line)

    def _base(self, id: str, line: int, slot: int) -> None:
        frame, target = self._frame, self._output.target
        inner = frame.slots[slot]
        values = options(frame.value(inner.value if type(inner) is facts.Quoted else slot))
        bases = [it for it in values if isinstance(it, Class | External)]
        for base in bases:
            if base != library.OBJECT and (base_id := str(target(base))) != id:
                self._found[base_id, "inherits", True].append(line)
        for it in options(frame.refer(slot)):
            if type(it) is Variable and (alias := target(it)):
                self._found[alias, "uses", True].append(line)
        if not bases:
            named = frame.expression(inner.function) if type(inner) is Call else inner
            self._found[self._written(named), "inherits", False].append(line)

    def _import(self, flags: int, line: int, slot: int) -> None:
        statement, path = self._frame.slots[slot], self._source.path
        assert type(statement) is facts.Import
        module: Value = self._resolver.modules.find(path, statement.module, statement.level)
        is_missing = module is None
        name = statement.name if type(module) is Module else ""
        if type(module) is Module and name:
            module, is_missing = self._source_of(module, name, slot)
        if type(module) is Module and module.foreign:
            module = External(module.foreign)
        if (target := self._output.target(module)) and target != path:
            edges = self._output.edges
            self._output.edge(path, "imports", target, line, tags=_tags(flags))
            if len(edges) > 1 and edges[-2] == edges[-1]:  # one statement imports many names
                edges.pop()
        if is_missing:
            written = "." * statement.level + ".".join(filter(None, (statement.module, name)))
            self._output.unresolved(path, "imports", written, line)

    def _source_of(self, package: Module, name: str, slot: int) -> tuple[Value, bool]:
        """The module that `from package import name` imports, and whether the name is missing."""
        names, found = self._resolver.names, self._frame.refer(slot)
        home = getattr(found, "path", None)
        # A submodule has its name in its path, so most names need no search for one.
        if type(found) is Module or (home and name in home):
            submodule = self._resolver.modules.submodule(package, name)
            if type(submodule) is Module and home == submodule.path:
                return submodule, False
        if found is not None or not package.path:
            return package, found is None
        is_provided = names.kind(package.path, name) or names.kind(package.path, "__getattr__")
        return package, not is_provided
