"""One file's facts to its nodes and edges. Internal."""

import msgspec

from recon_tasks.languages import Details, Edge, Links, Lookups, Node, Unresolved, env_var, node_id
from recon_tasks.languages.typescript.facts import (
    IMPLEMENTS,
    MODULE,
    TEST_CASE,
    THROUGH,
    Body,
    Symbol,
)
from recon_tasks.languages.typescript.frameworks import clients, express
from recon_tasks.languages.typescript.linking import members
from recon_tasks.languages.typescript.linking.evaluator import Evaluator, frozen
from recon_tasks.languages.typescript.linking.modules import is_asset, without_suffix
from recon_tasks.languages.typescript.linking.paths import is_test_file
from recon_tasks.languages.typescript.linking.targets import (
    Target,
    called,
    external_node,
    mentioned,
)
from recon_tasks.languages.typescript.linking.values import (
    Context,
    Defined,
    External,
    Module,
    Value,
)

_DECODER = msgspec.msgpack.Decoder(Body)


def link(path: str, content: bytes, lookups: Lookups) -> Links:
    return _File(path, _DECODER.decode(content), Evaluator(lookups)).links()


def locate(path: str, name: str, lookups: Lookups) -> str | None:
    if not lookups.declared(path, MODULE):
        return None
    evaluator = Evaluator(lookups)
    first, *rest = name.split(".")
    found: Value = members.member(evaluator, Module(path), first) or Defined(Context(path), first)
    for part in rest:
        static = members.member(evaluator, found, part)
        is_static = isinstance(static, Defined | Module)
        found = (
            static if is_static else members.member(evaluator, evaluator.instance(found, ()), part)
        )
    return next(filter(None, map(evaluator.id_of, evaluator.aliases(found))), None)


class _File:
    def __init__(self, path: str, body: Body, evaluator: Evaluator) -> None:
        self._path, self._body, self._evaluator = path, body, evaluator
        self._at = Context(path)
        self._is_test = is_test_file(path)
        self._ids: list[str] = []  # for each symbol, the node that its edges start at
        self._nodes: list[Node] = []
        self._edges: list[Edge] = []
        self._unresolved: list[Unresolved] = []

    def links(self) -> Links:
        body = self._body
        for invocation in body.invocations:
            invocation.callee = frozen(invocation.callee)
            invocation.arguments = frozen(invocation.arguments)
        routing = express.Routing(self._evaluator, self._path, body)
        for symbol in body.symbols:
            self._define(symbol, symbol.key in routing.handlers)
        self._imports()
        self._references()
        self._overrides()
        self._edges.sort(key=lambda edge: edge.lines)
        return Links(
            self._nodes,
            self._edges,
            self._unresolved,
            clients.requests(self._evaluator, self._path, body.invocations, self._ids),
            notes=routing.notes,
            pending=routing.routes or None,
        )

    def _define(self, symbol: Symbol, is_handler: bool) -> None:
        path, tags = self._path, [*symbol.tags, *["test"] * self._is_test]
        module = without_suffix(path).replace("/", ".")
        if symbol.kind == "module":
            id, name, qualname, parent = path, without_suffix(path).rpartition("/")[2], module, None
        else:
            id, name, qualname = (
                node_id(path, symbol.name),
                symbol.short_name,
                f"{module}.{symbol.name}",
            )
            parent = self._ids[symbol.parent]
            if symbol.provisional and self._is_test and name.startswith(TEST_CASE):
                tags.append("test_case")
            elif symbol.provisional and not is_handler:
                return self._ids.append(parent)
        details = Details()
        if symbol.decorators:
            details["decorators"] = symbol.decorators
        if symbol.raises:
            details["raises"] = symbol.raises
        self._ids.append(id)
        place = path, symbol.line, symbol.end_line, parent
        text = symbol.signature, symbol.docstring
        self._nodes.append(
            Node(id, symbol.kind, name, qualname, *place, *text, tuple(tags), details or None)
        )

    def _imports(self) -> None:
        for found in self._body.imports:
            module = self._evaluator.modules.resolve(self._path, found.specifier)
            if isinstance(module, External):
                self._edge(self._path, external_node(module), "imports", found.line, *found.tags)
            elif module is not None:
                tags = found.tags or ["type_only"] * self._are_types(module, found.names)
                self._edge(self._path, module.path, "imports", found.line, *tags)
            elif not is_asset(found.specifier):
                self._unresolved.append(
                    Unresolved(self._path, "imports", found.specifier, (found.line,))
                )

    def _are_types(self, module: Module, names: list[str]) -> bool:
        """Whether the compiler erases an import, although it does not say `type`."""
        found = (members.imported(self._evaluator, module, name) for name in names)
        heads = (isinstance(it, Defined) and self._evaluator.head(it).is_type for it in found)
        return bool(names) and all(heads)

    def _references(self) -> None:
        evaluator, terms = self._evaluator, frozen(self._body.terms)
        targets: dict[tuple[int, bool], Target] = {}
        for reference in self._body.references:
            source, kind, line = self._ids[reference.source], reference.kind, reference.line
            is_weak = kind in ("uses", THROUGH)
            key = reference.term, is_weak
            if key not in targets:
                targets[key] = (mentioned if is_weak else called)(
                    evaluator, terms[key[0]], self._at
                )
            target = targets[key]
            if target.alias and target.alias != source:
                self._edge(source, target.alias, "uses", line)
            if target.variable:
                self._edge(source, env_var(target.variable), "reads_env", line)
            elif is_weak:
                is_passed = kind == THROUGH and isinstance(target.node, Node)
                if target.node not in (None, source) and target.node and not is_passed:
                    self._edge(source, target.node, "uses", line)
            elif target.node and kind == IMPLEMENTS:
                self._edge(source, target.node, "inherits", line, IMPLEMENTS)
            elif target.node:
                self._edge(source, target.node, kind, line)
            elif not target.is_builtin:
                kind = "inherits" if kind == IMPLEMENTS else kind
                self._unresolved.append(Unresolved(source, kind, reference.name, (line,)))

    def _overrides(self) -> None:
        evaluator, symbols = self._evaluator, self._body.symbols
        for symbol, id in zip(symbols, self._ids, strict=True):
            owner, name = symbols[symbol.parent], symbol.short_name
            if (
                symbol.kind != "method"
                or symbol.key != f"{owner.key}#{name}"
                or name == "constructor"
            ):
                continue
            typing = evaluator.typing(Defined(self._at, owner.key))
            for base in evaluator.values((*typing.extends, *typing.implements), self._at):
                target = evaluator.id_of(members.in_base(evaluator, base, name))
                if target not in (None, id) and target:
                    self._edge(id, target, "overrides", symbol.line)

    def _edge(self, source: str, target: str | Node, kind: str, line: int, *tags: str) -> None:
        if isinstance(target, Node):
            self._nodes.append(target)
            target = target.id
        self._edges.append(Edge(source, target, kind, (line,), tags))
