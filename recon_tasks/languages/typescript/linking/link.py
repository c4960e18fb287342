"""One file's facts to its nodes and edges. Internal."""

import msgspec

from recon_tasks.languages import Links, Node
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, Frameworks
from recon_tasks.languages.typescript.facts import IMPLEMENTS, MODULE, THROUGH, Body
from recon_tasks.languages.typescript.linking import implicit, members, targets
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.modules import is_asset, without_suffix
from recon_tasks.languages.typescript.linking.values import Context, Defined, External, Module
from recon_tasks.languages.typescript.views import TEMPLATE_FILE

_DECODER = msgspec.msgpack.Decoder(Body)


def link(path: str, content: bytes, evaluator: Evaluator, frameworks: Frameworks[File]) -> Links:
    if path.endswith(TEMPLATE_FILE) and not implicit.components_with(evaluator, path):
        return Links()
    file, part = File(path, _DECODER.decode(content), evaluator), Builder(path)
    found = Findings(part, is_test=file.is_test)
    frameworks.link(frameworks.cued(file.cues()), file, found)
    found.note_order()
    _Linker(file, part).link()
    return part.links()


def locate(path: str, name: str, evaluator: Evaluator) -> str | None:
    if not evaluator.lookups.declared(path, MODULE):
        return None
    first, *rest = name.split(".")
    found = members.member(evaluator, Module(path), first)
    found = found or Defined(Context(path), first)
    for step in rest:
        owner, found = found, members.member(evaluator, found, step)
        if not isinstance(found, Defined | Module):
            found = members.member(evaluator, evaluator.instance(owner, ()), step)
    return next(filter(None, map(evaluator.declared.id_of, evaluator.aliases(found))), None)


class _Linker:
    """Adds what the language itself says to a file's part."""

    def __init__(self, file: File, part: Builder) -> None:
        self._file, self._part = file, part
        self._path, self._at, self._body = file.path, file.at, file.body
        self._evaluator = file.evaluator
        self._ids = [file.id_at(index) for index in range(len(file.body.symbols))]

    def link(self) -> None:
        self._definitions()
        self._imports()
        self._sites()
        self._overrides()
        self._part.edges.sort(key=lambda edge: edge.lines)

    def _definitions(self) -> None:
        file, stem = self._file, without_suffix(self._path)
        module = stem.replace("/", ".")
        for symbol in filter(file.is_node, self._body.symbols):
            is_module = symbol.kind == "module"
            tests = ["test"] * file.is_test + ["test_case"] * file.is_test_case(symbol)
            id = self._part.define(
                symbol.name,
                symbol.kind,
                stem.rpartition("/")[2] if is_module else symbol.short_name,
                module if is_module else f"{module}.{symbol.name}",
                symbol.line,
                symbol.end_line,
                None if is_module else self._ids[symbol.parent],
                symbol.signature,
                symbol.docstring,
                (*symbol.tags, *tests),
                symbol.decorators,
                symbol.raises,
            )
            if details := file.details.get(symbol.key):
                self._part.describe(id, details)

    def _imports(self) -> None:
        for found in self._body.imports:
            if found.patterns:
                for path in self._evaluator.modules.matching(self._path, found.patterns):
                    self._edge(self._path, path, "imports", found.line, *found.tags)
                continue
            module = self._evaluator.modules.resolve(self._path, found.specifier)
            if found.is_tentative and not isinstance(module, Module):
                continue
            if isinstance(module, External):
                self._edge(
                    self._path, targets.external_node(module), "imports", found.line, *found.tags
                )
            elif module is not None:
                tags = found.tags or ["type_only"] * self._are_types(module, found.names)
                self._edge(self._path, module.path, "imports", found.line, *tags)
            elif not is_asset(found.specifier):
                self._part.unresolved(self._path, "imports", found.specifier, found.line)

    def _are_types(self, module: Module, names: list[str]) -> bool:
        """Whether the compiler erases an import, although it does not say `type`."""
        found = (members.imported(self._evaluator, module, name) for name in names)
        head = self._evaluator.declared.head
        return bool(names) and all(isinstance(it, Defined) and head(it).is_type for it in found)

    def _sites(self) -> None:
        terms = self._body.terms
        known: dict[tuple[int, bool], targets.Target] = {}
        for site in self._body.sites:
            source, kind, line = self._ids[site.source], site.kind, site.line
            is_weak = kind in ("uses", THROUGH)
            key = site.term, is_weak
            if (target := known.get(key)) is None:
                find = targets.mentioned if is_weak else targets.called
                target = known[key] = find(self._file, terms[site.term])
            if is_weak and not (target.node or target.variable):
                continue
            if target.alias and target.alias != source:
                self._edge(source, target.alias, "uses", line)
            if target.variable:
                self._edge(source, self._part.variable(target.variable), "reads_env", line)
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
                self._part.unresolved(source, kind, site.name, line)

    def _overrides(self) -> None:
        evaluator, symbols = self._evaluator, self._body.symbols
        for symbol, id in zip(symbols, self._ids, strict=True):
            owner, name = symbols[symbol.parent], symbol.short_name
            is_own_method = symbol.kind == "method" and symbol.key == f"{owner.key}#{name}"
            if not is_own_method or name == "constructor":
                continue
            typing = evaluator.declared.typing(Defined(self._at, owner.key))
            for base in evaluator.values((*typing.extends, *typing.implements), self._at):
                target = evaluator.declared.id_of(members.in_base(evaluator, base, name))
                if target not in (None, id) and target:
                    self._edge(id, target, "overrides", symbol.line)

    def _edge(self, source: str, target: str | Node, kind: str, line: int, *tags: str) -> None:
        id = self._part.add(target) if isinstance(target, Node) else target
        self._part.edge(source, kind, id, line, tags=tags)
