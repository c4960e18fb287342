"""One file's facts to its nodes and edges. Internal."""

from operator import attrgetter

import msgspec

from recon_tasks.languages import Links
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, Frameworks
from recon_tasks.languages.typescript.facts import IMPLEMENTS, MODULE, THROUGH, Body, Import
from recon_tasks.languages.typescript.linking import implicit, members, targets
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.modules import is_asset, without_suffix
from recon_tasks.languages.typescript.linking.values import (
    Context,
    Defined,
    External,
    Module,
    Value,
)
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
        self._part.edges.sort(key=attrgetter("lines"))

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
        path, part = self._path, self._part
        for found in self._body.imports:
            tags = tuple(found.tags)
            if found.patterns:
                for target in self._evaluator.modules.matching(path, found.patterns):
                    part.edge(path, "imports", target, found.line, tags=tags)
                continue
            module = self._file.names.module(found.specifier)
            if type(module) is Module:
                tags = tags or ("type_only",) * self._are_types(found)
                part.edge(path, "imports", module.path, found.line, tags=tags)
            elif found.is_tentative:
                continue
            elif type(module) is External:
                target = part.add(targets.external_node(module))
                part.edge(path, "imports", target, found.line, tags=tags)
            elif not is_asset(found.specifier):
                part.unresolved(path, "imports", found.specifier, found.line)

    def _are_types(self, written: Import) -> bool:
        """Whether the compiler erases an import, although it does not say `type`."""
        for name in written.names:
            found = self._file.names.imported(written.specifier, name)
            if type(found) is not Defined or not self._evaluator.declared.head(found).is_type:
                return False
        return bool(written.names)

    def _sites(self) -> None:
        evaluator, names, ids, part = self._evaluator, self._file.names, self._ids, self._part
        mentioned: dict[int, targets.Target] = {}
        called: dict[int, targets.Target] = {}
        for site in self._body.sites:
            kind, index = site.kind, site.term
            if kind in ("uses", THROUGH):
                if names.values[index] is None:
                    continue
                if (target := mentioned.get(index)) is None:
                    target = mentioned[index] = targets.mentioned(evaluator, names, index)
                source, node = ids[site.source], target.node
                if target.alias and target.alias != source:
                    part.edge(source, "uses", target.alias, site.line)
                if isinstance(node, str):
                    if node != source:
                        part.edge(source, "uses", node, site.line)
                elif target.variable:
                    part.edge(source, "reads_env", part.variable(target.variable), site.line)
                elif node and kind != THROUGH:
                    part.edge(source, "uses", part.add(node), site.line)
                continue
            if (target := called.get(index)) is None:
                target = called[index] = targets.called(evaluator, names, index)
            source, node = ids[site.source], target.node
            kind, tags = ("inherits", (IMPLEMENTS,)) if kind == IMPLEMENTS else (kind, ())
            if target.alias and target.alias != source:
                part.edge(source, "uses", target.alias, site.line)
            if node:
                id = node if isinstance(node, str) else part.add(node)
                part.edge(source, kind, id, site.line, tags=tags)
            elif not target.is_builtin:
                part.unresolved(source, kind, site.name, site.line)

    def _overrides(self) -> None:
        evaluator, symbols = self._evaluator, self._body.symbols
        bases: dict[str, tuple[Value, ...]] = {}
        for symbol, id in zip(symbols, self._ids, strict=True):
            if symbol.kind != "method":
                continue
            owner, name = symbols[symbol.parent].key, symbol.short_name
            if symbol.key != f"{owner}#{name}" or name == "constructor":
                continue
            if owner not in bases:
                typing = evaluator.declared.typing(Defined(self._at, owner))
                bases[owner] = evaluator.values((*typing.extends, *typing.implements), self._at)
            for base in bases[owner]:
                target = evaluator.declared.id_of(members.in_base(evaluator, base, name))
                if target not in (None, id) and target:
                    self._part.edge(id, "overrides", target, symbol.line)
