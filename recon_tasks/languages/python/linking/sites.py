"""From the mentions in a file's body to its edges. Internal."""

from typing import TypeAlias

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Definition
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
from recon_tasks.model import Edge, Unresolved, env_var

_IMPORT_TAGS = {
    "type_only": facts.TYPE_ONLY,
    "deferred": facts.DEFERRED,
    "optional": facts.OPTIONAL,
}
_ENVIRON = External("os.environ")
_ENVIRON_READERS = frozenset(
    ("os.getenv", "os.environ.get", "os.environ.pop", "os.environ.setdefault")
)
_ACCESSORS = ("setter", "getter", "deleter")

_Callee: TypeAlias = tuple[list[str], list[str], str, bool]
"""What a call targets, the variables that it goes through, its name if it stays unresolved, and
whether it reads the environment."""


class Sites:
    def __init__(self, source: Source, output: Output) -> None:
        self._source, self._output = source, output
        self._frame, self._resolver = source.frame, source.resolver
        self._callees: dict[facts.Expr, _Callee] = {}
        self._used: dict[int, list[str]] = {}

    def link(self, definition: Definition) -> None:
        """Add a definition's edges, in the order in which its code is evaluated."""
        id, edges, used = self._output.id(definition.name), self._output.edges, self._used
        numbers = iter(definition.sites)
        for kind, line, slot in zip(numbers, numbers, numbers, strict=True):
            if kind == facts.CALL:
                self._call(id, "calls", line, slot)
            elif kind == facts.USE or kind == facts.OWNER:
                key = slot if kind == facts.USE else -slot
                targets = used.get(key)
                if targets is None:
                    targets = used[key] = self._uses(slot, kind == facts.USE)
                for target in targets:
                    if target != id:
                        edges.append(Edge(id, target, "uses", (line,)))
            elif kind >= facts.IMPORT:
                self._import(kind, line, slot)
            elif kind == facts.BASE:
                self._base(id, line, slot)
            elif kind == facts.DECORATOR:
                self._call(id, "decorated_by", line, slot)
            elif kind == facts.FACTORY:
                self._factory(id, line, slot)
            else:
                self._key(id, line, slot)

    def _uses(self, slot: int, is_last: bool) -> list[str]:
        """Outside the project, only the whole of a library's name counts: not `a` in `a.b`."""
        found = []
        for it in options(self._frame.refer(slot)):
            if type(it) is External:
                if not is_last or it.receiver or it.name.partition(".")[0] in STDLIB:
                    continue
            elif type(it) is Module and not is_last:
                continue
            if target := self._output.target(it):
                found.append(target)
        return found

    def _callee(self, slot: int) -> _Callee:
        call = self._frame.slots[slot]
        function = call.function if type(call) is facts.Call else slot
        found = self._callees.get(function)
        if found is None:
            found = self._callees[function] = self._resolve(function)
        return found

    def _resolve(self, function: facts.Expr) -> _Callee:
        frame, target = self._frame, self._output.target
        inner = frame.expression(function)
        reference = frame.refer(function)
        if reference is None:
            return [], [], self._written(inner), False
        if type(reference) is Function or type(reference) is Class:
            return [reference.id], [], "", False
        through = [id for it in options(reference) if type(it) is Variable and (id := target(it))]
        value = upper_bound(frame.value(inner.value if type(inner) is facts.Quoted else function))
        is_alias = not through or self._is_alias(reference)
        targets, is_builtin, reads_environment = [], False, False
        for it in options(value):
            if type(it) is Instance and type(it.cls) is Class:
                method = self._resolver.attribute(it, "__call__")
                targets += [method.id] if type(method) is Function else []
            elif type(it) is External:
                reads_environment = reads_environment or it.name in _ENVIRON_READERS
                if it.name.startswith("builtins.") or library.shape(it.receiver):
                    is_builtin = True
                elif not through or it in options(reference):
                    targets.append(str(target(it)))
            elif type(it) is Class or (type(it) is Function and is_alias):
                targets.append(it.id)
        if not targets:  # the variable is the project's own name for what is called
            targets, through = through, []
        name = "" if targets or is_builtin else self._written(inner)
        return targets, [it for it in through if it not in targets], name, reads_environment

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

    def _written(self, expression: facts.Expr) -> str:
        match expression:
            case str():
                return expression
            case facts.Attribute(_, name) | facts.Quoted(name) | facts.Earlier(name):
                return name
            case facts.Var(name) | facts.Import(_, name) | facts.Argument(_, name):
                return name.rpartition(".")[2] or "(…)"
        return "(…)"

    def _call(self, id: str, kind: str, line: int, slot: int) -> None:
        targets, through, name, reads_environment = self._callee(slot)
        edges = self._output.edges
        for target in through:
            edges.append(Edge(id, target, "uses", (line,)))
        for target in targets:
            edges.append(Edge(id, target, kind, (line,)))
        if name and (kind == "calls" or name not in _ACCESSORS):
            self._output.unresolved.append(Unresolved(id, kind, name, (line,)))
        if reads_environment and type(call := self._frame.slots[slot]) is facts.Call:
            for key in call.arguments[:1] or [it for name, it in call.keywords if name == "key"]:
                self._read_environment(id, line, key)

    def _factory(self, id: str, line: int, slot: int) -> None:
        for target in self._callee(slot)[0]:
            if not target.startswith("external:"):
                self._output.edge(id, "calls", target, line)

    def _key(self, id: str, line: int, slot: int) -> None:
        index = self._frame.slots[slot]
        if type(index) is facts.Index and self._frame.value(index.base) == _ENVIRON:
            self._read_environment(id, line, index.items[0])

    def _read_environment(self, id: str, line: int, key: facts.Expr) -> None:
        for choice in self._source.term(key).choices():
            if name := choice.text():
                self._output.add(node := env_var(name))
                self._output.edge(id, "reads_env", node.id, line)

    def _base(self, id: str, line: int, slot: int) -> None:
        inner = self._frame.slots[slot]
        values = options(self._frame.value(inner.value if type(inner) is facts.Quoted else slot))
        bases = [it for it in values if isinstance(it, Class | External)]
        for base in bases:
            if base.name != "builtins.object" and (target := self._output.target(base)) != id:
                self._output.edge(id, "inherits", str(target), line)
        for it in options(self._frame.refer(slot)):
            if type(it) is Variable and (target := self._output.target(it)):
                self._output.edge(id, "uses", target, line)
        if not bases:
            name = self._written(
                self._frame.expression(inner.function) if type(inner) is facts.Call else inner
            )
            self._output.unresolved.append(Unresolved(id, "inherits", name, (line,)))

    def _import(self, flags: int, line: int, slot: int) -> None:
        statement, path = self._frame.slots[slot], self._source.path
        assert type(statement) is facts.Import
        module: Value = self._resolver.modules.find(path, statement.module, statement.level)
        written = "." * statement.level + statement.module
        is_missing = module is None
        if type(module) is Module and statement.name:
            module, is_missing = self._source_of(module, statement.name, slot)
            written += f".{statement.name}" if statement.module else statement.name
        if type(module) is Module and module.foreign:
            module = External(module.foreign)
        if (target := self._output.target(module)) and target != path:
            tags = tuple([tag for tag, flag in _IMPORT_TAGS.items() if flags & flag])
            self._output.edges.append(Edge(path, target, "imports", (line,), tags))
        if is_missing:
            self._output.unresolved.append(Unresolved(path, "imports", written, (line,)))

    def _source_of(self, package: Module, name: str, slot: int) -> tuple[Value, bool]:
        """The module that `from package import name` imports, and whether the name is missing."""
        names, found = self._resolver.names, self._frame.refer(slot)
        submodule = self._resolver.modules.submodule(package, name)
        if type(submodule) is Module and (
            found == submodule or getattr(found, "path", None) == submodule.path
        ):
            return submodule, False
        if found is not None or not package.path:
            return package, found is None
        is_provided = names.kind(package.path, name) or names.kind(package.path, "__getattr__")
        return package, not is_provided
