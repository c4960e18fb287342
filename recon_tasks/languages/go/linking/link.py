"""One file's facts to its nodes and edges. Internal."""

import re
from functools import lru_cache
from operator import attrgetter

from msgspec.msgpack import Decoder

from recon_tasks.languages.go.facts import Body, Definition, Field, Function
from recon_tasks.languages.go.imports import ENVIRONMENT, is_standard, library_of
from recon_tasks.languages.go.linking import library
from recon_tasks.languages.go.linking.checker import Checker
from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.modules import Elsewhere
from recon_tasks.languages.go.linking.operands import Mode, Operand
from recon_tasks.languages.go.linking.packages import Declared, Packages, home_of, is_test
from recon_tasks.languages.go.terms import (
    Call,
    Imported,
    Index,
    Library,
    Map,
    Member,
    Name,
    Named,
    Pointer,
    Slice,
    Term,
    Text,
    written_name,
)
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, Frameworks
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import EntryPoint, Links, Node, external

_DECODER = Decoder(Body)
_TEST = re.compile(r"(?:Test|Fuzz|Example)(?![a-z])\w*")
_VARIABLE = re.compile(r"\w[\w.-]*")


def link(path: str, content: bytes, lookups: Lookups, frameworks: Frameworks[File]) -> Links:
    file, part = File(path, _DECODER.decode(content), lookups), Builder(path)
    frameworks.link(frameworks.cued(file.cues()), file, Findings(part, is_test=file.home.is_test))
    _Linker(file, part).link()
    return part.links()


def locate(path: str, name: str, lookups: Lookups) -> str | None:
    if (home := home_of(path, lookups)) is None:
        return None
    first, *rest = name.split(".")
    term: Term = Name(first)
    for step in rest:
        term = Member(term, step)
    found = Checker(Packages(home, lookups)).operand(term, home)
    return found.ids[0] if found.variants and not _is_field(found.variants[0]) else None


def _is_field(variant: Declared) -> bool:
    return type(variant.declaration) is Field


def _holder(field: Declared) -> str:
    return field.id.rpartition(".")[0]


@lru_cache(maxsize=10_000)
def _external(path: str, name: str = "") -> Node:
    qualname = f"{path}.{name}" if name else path
    node = external("go", qualname, library_of(path), stdlib=is_standard(path))
    return node if name else node._replace(name=path)


class _Linker:
    """Adds what the language itself says to a file's part."""

    def __init__(self, file: File, part: Builder) -> None:
        self._file, self._part, self._body, self._ids = file, part, file.body, file.ids
        self._homes: dict[str, dict[str, None]] = {}  # by folder, the files of what it names
        self._used: dict[Term, list[str]] = {}  # the targets of each name

    def link(self) -> None:
        file, ids = self._file, self._ids
        self._definitions()
        for call, callee in file.calls:
            self._call(call, callee)
        for use in self._body.uses:
            self._use(ids[use.source], use.term, use.line)
        for base in self._body.bases:
            found = file.operand(base.term)
            for target in (targets := self._targets(found)):
                self._part.edge(ids[base.source], "inherits", target, base.line, tags=("embeds",))
            if not targets and found.mode is not Mode.TYPE and (name := written_name(base.term)):
                self._part.unresolved(ids[base.source], "inherits", name, base.line)
        for setting in self._body.settings:
            self._read_variable(ids[setting.source], setting.term, setting.line)
        self._keys()
        self._imports()
        self._part.edges.sort(key=attrgetter("lines"))

    def _definitions(self) -> None:
        file, part, home = self._file, self._part, self._file.home
        package = home.folder.replace("/", ".") or home.package
        stem = file.path.rpartition("/")[2].removesuffix(".go")
        types = {it.name for it in self._body.definitions if it.kind == "class"}
        tests = ("test",) * home.is_test
        for index, it in enumerate(self._body.definitions):
            if not file.is_node(index):
                continue
            owner, _, name = it.name.rpartition(".")
            parent = part.id(owner) if owner in types else self._ids[it.parent] if index else None
            id = part.define(
                it.name,
                "function" if it.kind == "closure" else it.kind,
                name.partition("~")[0] if index else stem,
                f"{package}.{it.name or stem}".removeprefix("."),
                it.line,
                it.end_line,
                parent,
                it.signature,
                it.docstring,
                (*it.tags, *tests, *self._test_tags(it)) if tests else it.tags,
            )
            if details := file.details.get(id):
                part.describe(id, details)
            if it.kind == "function" and not it.parent:
                self._start(id, it)

    def _test_tags(self, it: Definition) -> tuple[str, ...]:
        if it.kind != "function" or not _TEST.fullmatch(it.name):
            return ()
        return ("fixture",) if "testing.M)" in it.signature else ("test_case",)

    def _start(self, id: str, function: Definition) -> None:
        """The functions that Go itself calls. `TestMain` runs around each test."""
        home = self._file.home
        if function.name.partition("~")[0] == "init":
            self._part.edge(home.path, "calls", id, function.line, tags=("implicit",))
        elif home.is_test and self._test_tags(function) == ("test_case",):
            for target in self._file.operand(Name("TestMain")).ids:
                self._part.edge(id, "uses", target, function.line)
        elif function.name == home.package == "main" and not home.is_test:
            name = home.path if home.is_ignored or not home.folder else home.folder
            entry = EntryPoint("main", name, id, function.line, function.end_line)
            self._part.entry_points.append(entry)

    def _targets(self, operand: Operand) -> list[str]:
        """The nodes that a name stands for. A field stands for its struct."""
        if variants := operand.variants:
            if "." not in operand.key:
                for it in variants:
                    self._homes.setdefault(it.home.folder, {})[it.home.path] = None
            return [_holder(it) if _is_field(it) else it.id for it in variants]
        thing = operand.type
        if operand.mode is not Mode.LIBRARY or type(thing) is not Library:
            return []
        is_real = library.is_named(thing) and thing.path not in self._file.checker.missing
        return [self._part.add(_external(thing.path, thing.name))] if is_real else []

    def _use(self, source: str, term: Term, line: int) -> None:
        if type(term) is Member:
            operand = self._file.operand(term)
            targets = self._targets(operand) if operand.variants else []
        elif term in self._used:
            targets = self._used[term]
        else:
            targets = self._used[term] = self._targets(self._file.operand(term))
        for target in targets:
            if target != source:
                self._part.edge(source, "uses", target, line)

    def _call(self, call: Call, callee: Operand) -> None:
        source, term, line = self._ids[call.source], call.callee, call.line
        if callee.mode is Mode.BUILTIN:
            return
        if callee.mode is Mode.TYPE or (type(term) is Index and callee.mode is Mode.VALUE):
            if type(term) is not Pointer:
                self._use(source, term.owner if type(term) is Index else term, line)
            return
        if callee.variants and _is_field(callee.variants[0]):
            self._use(source, term, line)
        elif targets := self._targets(callee):
            for target in targets:
                self._part.edge(source, "calls", target, line)
            self._environment(source, call, callee)
            return
        if closure := self._file.closure(term):
            if self._file.is_node(closure):
                self._part.edge(source, "calls", self._ids[closure], line)
        elif name := written_name(term):
            self._part.unresolved(source, "calls", name, line)

    def _environment(self, source: str, call: Call, callee: Operand) -> None:
        position = 0 if type(call.callee) is Imported and call.callee in ENVIRONMENT else -1
        if callee.variants and type(declared := callee.variants[0].declaration) is Function:
            position = max(position, declared.variable)
        if 0 <= position < len(call.arguments):
            self._read_variable(source, call.arguments[position], call.line)

    def _read_variable(self, source: str, name: Term, line: int) -> None:
        for text in [name.value] if type(name) is Text else self._file.texts(name):
            if _VARIABLE.fullmatch(text):
                self._part.edge(source, "reads_env", self._part.variable(text), line)

    def _keys(self) -> None:
        """In the literal of a named map or array, a key is a constant and not a field."""
        checker = self._file.checker
        for literal, made in checker.literals:
            has_keys = type(made) is Named and any(literal.keys)
            if has_keys and isinstance(checker.members.underlying(made), Map | Slice):
                for key, _ in literal.fields():
                    self._use(self._ids[literal.source], Name(key), literal.line)

    def _imports(self) -> None:
        """A package is no node, so an import leads to the files that declare what it gives."""
        packages, part, home = self._file.packages, self._part, self._file.home
        for it in self._body.imports:
            folder = packages.folder(it.path, home)
            if folder is Elsewhere.LIBRARY:
                targets = [part.add(_external(it.path))]
            elif folder is Elsewhere.MISSING:
                targets = []
            else:
                named = sorted(self._homes.get(folder, ()))
                if folder == home.folder:  # a test of the package from outside
                    named = [path for path in named if not is_test(path)]
                targets = named or [file.path for file in packages.files(folder)]
            for target in targets:
                part.edge(home.path, "imports", target, it.line)
            if not targets:
                part.unresolved(home.path, "imports", it.path, it.line)
