"""One file's facts to its nodes and edges. Internal."""

from functools import cache

from msgspec.msgpack import Decoder

from recon_tasks.languages import Edge, EntryPoint, Links, Lookups, Node, external
from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Body, Import, Symbol
from recon_tasks.languages.java.linking.evaluator import Evaluator, Invocation
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.members import Members
from recon_tasks.languages.java.linking.names import Names
from recon_tasks.languages.java.linking.types import OBJECT, Class, Instance
from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, Frameworks
from recon_tasks.model import Call, Put

_decode = Decoder(Body).decode
_STANDARD = (
    "java.", "jdk.", "sun.", "javax.crypto", "javax.net", "javax.xml", "javax.sql", "javax.swing",
    "javax.naming", "javax.management", "javax.security.auth", "javax.imageio", "javax.tools",
    "javax.lang", "javax.script", "org.w3c.dom", "org.xml.sax",
)  # fmt: skip
_HOSTS = ("org.apache", "com.google", "com.github", "io.github", "org.eclipse", "com.fasterxml")


def link(path: str, content: bytes, lookups: Lookups, frameworks: Frameworks[File]) -> Links:
    body, members = _decode(content), Members(Names(lookups))
    evaluator = Evaluator(path, body, members)
    evaluator.evaluate()
    file, part = File(path, body, members, evaluator), Builder(path)
    _Linker(file, part).link()
    frameworks.link(frameworks.cued(file.cues), file, Findings(part, is_test=file.is_test))
    part.edges.sort(key=lambda edge: edge.lines)
    return part.links()


@cache
def _external(qualname: str) -> Node:
    steps = qualname.split(".")
    size = 3 if qualname.startswith(_HOSTS) else 1 if steps[0] == "lombok" else 2
    package = ".".join([steps[0], *[it for it in steps[1:size] if it.islower()]])
    return external("java", qualname, package, stdlib=qualname.startswith(_STANDARD))


class _Linker:
    """Adds what the language itself says to a file's part."""

    def __init__(self, file: File, part: Builder) -> None:
        self._file, self._part, self._path = file, part, file.path
        self._names, self._members, self._symbols = file.names, file.members, file.body.symbols
        self._ids = [file.id(it.key) for it in self._symbols]
        self._sources = [file.source(index) for index in range(len(self._symbols))]

    def link(self) -> None:
        for index, symbol in enumerate(self._symbols):
            self._define(index, symbol)
        for found in self._file.body.imports:
            self._import(found)
        for symbol, of in self._file.classes:
            self._inheritance(symbol, of)
        for invocation in self._file.evaluator.invocations:
            self._invocation(invocation)
        self._implied_constructors()
        self._uses()

    def _define(self, index: int, it: Symbol) -> None:
        part, package = self._part, self._names.package(self._path)
        tags = it.tags + ("test",) * self._file.is_test
        name = it.name if index else self._path.rpartition("/")[2]
        qualname = f"{package}.{it.key or name}".removeprefix(".")
        id = part.define(
            it.key, it.kind, name, qualname, it.line, it.end_line,
            self._ids[it.parent] if index else None, it.signature, it.docstring,
            tags, [name for name, _ in it.annotations], it.raises,
        )  # fmt: skip
        for name, line in it.annotations:
            named = self._names.named(name, self._path, self._symbols[it.parent].scope)
            if isinstance(named, Class) and named.qualname.rpartition(".")[0] != "java.lang":
                self._file.mentions.classes.add(named)
                self._edge(id, "decorated_by", named, line)
        for key in it.uses:
            part.edge(id, "uses", part.id(key), it.line)
        is_main = it.name == "main" and "static" in it.tags and it.kind == "method"
        if is_main and "String" in it.signature and not self._file.is_test:
            name = f"{package}.{self._symbols[it.parent].key}".removeprefix(".")
            part.entry_points.append(EntryPoint("main", name, id, it.line, it.end_line))

    def _edge(self, source: str, kind: str, of: Class, line: int, *tags: str) -> None:
        if of.is_missing:
            self._part.unresolved(source, kind, of.name, line)
        else:
            target = of.id or self._part.add(_external(of.qualname))
            self._part.edge(source, kind, target, line, tags=tags)

    def _import(self, it: Import) -> None:
        names, path, part = self._names, self._path, self._part
        if it.is_wildcard and not it.is_static:
            # A package is many files, of which only those are imported that the code names.
            bases = (base.of for _, of in self._file.classes for base in names.bases(of))
            used = (each for each in (*self._file.mentions.classes, *bases) if each.is_own)
            homes = {each.path for each in used if each.qualname == f"{it.name}.{each.key}"}
            for home in sorted(homes - {path}):
                part.edge(path, "imports", home, it.line)
            is_package = not any(step[:1].isupper() for step in it.name.split("."))
            if is_package and not (homes or names.is_own_package(it.name, path)):
                part.edge(path, "imports", part.add(_external(it.name)), it.line)
            if homes or is_package:
                return
        is_member = it.is_static and not it.is_wildcard
        of = names.qualified(it.name.rpartition(".")[0] if is_member else it.name, path)
        if of.is_missing:
            part.unresolved(path, "imports", it.name, it.line)
        elif not of.is_own:
            part.edge(path, "imports", part.add(_external(of.qualname)), it.line)
        elif of.path != path:
            part.edge(path, "imports", of.path, it.line)

    def _inheritance(self, symbol: Symbol, of: Class) -> None:
        names, id = self._names, self._file.id(of.key)
        head = names.head(of.path, of.key)
        written = {it.name.rpartition(".")[2] for it in head.interfaces}
        for base in names.bases(of):
            if base.of.qualname not in (OBJECT, "java.lang.Enum", "java.lang.Record"):
                is_implemented = base.of.name in written and not names.is_interface(of)
                self._edge(id, "inherits", base.of, symbol.line, *["implements"] * is_implemented)
            for argument in base.arguments:
                if isinstance(argument, Instance) and argument.of.id and argument.of != of:
                    self._part.edge(id, "uses", argument.of.id, symbol.line)
        overriding = self._overrides(of)
        if "anonymous" in symbol.tags:
            self._anonymous(symbol, of, overriding)

    def _overrides(self, of: Class) -> set[str]:
        """Add a class's edges of that kind, and give the ids of the methods that have one."""
        found: set[str] = set()
        if not any(it.of.is_own for it in self._names.bases(of)):
            return found
        for name in dict.fromkeys(it.name for it in self._file.methods(of)):
            inherited = [it for it in self._members.inherited(of, name) if it.id]
            for own in self._members.own(of, name) if inherited else ():
                for it in inherited:
                    is_same = own.signature in (it.signature, it.declared)
                    if is_same and own.id and it.id and not own.flags & facts.STATIC:
                        line = self._part.nodes[own.id].line or 0
                        self._part.edge(own.id, "overrides", it.id, line)
                        found.add(own.id)
        return found

    def _anonymous(self, symbol: Symbol, of: Class, overriding: set[str]) -> None:
        """What it implements for a library is a callback of the code around it, as a lambda is."""
        part, id, source = self._part, self._file.id(of.key), self._sources[symbol.parent]
        part.edge(source, "calls", id, symbol.line)
        for it in self._file.methods(of):
            method, place = part.id(it.key), channels.result(id)
            if method not in overriding and it.signature.startswith(("public", "protected")):
                part.halves.append(Put(place, source, symbol.line, method))
                part.halves.append(Call(place, source, symbol.line))

    def _invocation(self, it: Invocation) -> None:
        part, source, callee = self._part, self._sources[it.symbol], it.callee
        method, term = callee.method, self._file.terms[it.term]
        if it.name == facts.CONSTRUCTOR:
            self._construction(it, source, term)
        elif method and method.id:
            part.edge(source, "calls", method.id, it.line)
        elif callee.outside and not callee.outside.is_missing:
            target = part.add(_external(f"{callee.outside.qualname}.{it.name}"))
            part.edge(source, "calls", target, it.line)
        elif not (method and method.owner.is_own):  # an enum's `values` has no node
            part.unresolved(source, "calls", it.name, it.line)

    def _construction(self, it: Invocation, source: str, term: facts.Term) -> None:
        """`new` calls the class, which leads to its constructor. One of several is named too."""
        id = it.callee.method.id if it.callee.method else None
        is_new = not isinstance(term, facts.Delegate)
        if id and (not is_new or id.endswith(")")):
            self._part.edge(source, "calls", id, it.line)
        if it.made and it.made.is_own and len(it.callee.methods) > 1:
            self._part.unresolved(source, "calls", it.made.name, it.line)
        if it.made is None:
            name = term.type.name if isinstance(term, facts.New) else it.name
            self._part.unresolved(source, "calls", name.rpartition(".")[2], it.line)
        elif isinstance(term, facts.New) and term.anonymous and not id:
            return
        elif is_new or not (it.callee.methods or it.made.qualname == OBJECT):
            self._edge(source, "calls", it.made, it.line)

    def _implied_constructors(self) -> None:
        """A constructor that calls no other calls `super()`, as does a class without any."""
        file, terms = self._file, self._file.terms
        calls = file.evaluator.invocations
        delegating = {
            self._ids[it.symbol] for it in calls if isinstance(terms[it.term], facts.Delegate)
        }
        for symbol, of in file.classes:
            base = next(iter(self._names.bases(of)), None)
            inherited = self._members.own(base.of, facts.CONSTRUCTOR) if base else ()
            target = next((it.id for it in inherited if not it.parameters), None)
            if target and "anonymous" not in symbol.tags:
                for it in [it for it in file.methods(of) if "constructor" in it.tags] or [symbol]:
                    if (id := file.id(it.key)) not in delegating:
                        self._part.edge(id, "calls", target, it.line, tags=("implicit",))

    def _uses(self) -> None:
        ids, lines = self._ids, dict[tuple[int, str], list[int]]()
        for symbol, target, line in self._file.mentions.uses:
            lines.setdefault((symbol, target), []).append(line)
        for (symbol, target), found in lines.items():
            if target != ids[symbol] and target != ids[self._symbols[symbol].parent]:
                self._part.edges.append(Edge(ids[symbol], target, "uses", tuple(sorted({*found}))))
