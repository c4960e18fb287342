"""What a walk of one file gathers. Internal."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import final

from msgspec import Struct
from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.extraction import jsdoc, scopes, syntax
from recon_tasks.languages.typescript.extraction.scopes import Definition, Function, Lazy, Scope
from recon_tasks.languages.typescript.extraction.syntax import Source, field
from recon_tasks.languages.typescript.facts import Import
from recon_tasks.languages.typescript.terms import Imported

MAX_SIGNATURE = 300

# Kinds of mention that become a `uses` site: the name of a type, and the `a` of `{ a }`.
TYPE_USE, SHORTHAND = "type use", "shorthand"

_RUNNERS = ("vitest", "@jest/globals", "@playwright/test", "chai", "node:test", "bun:test")

Binding = tuple[str, str, bool]
"""Of `type a as b`: `a`, `b`, and whether it says `type`."""


@final
class DottedSite(Struct, gc=False):
    """A mention of `a` or `a.b.c`, not resolved yet. It is also one of each name on the way."""

    kind: str
    text: str
    start: int
    scope: Scope


@final
class ChainSite(Struct, gc=False):
    """A mention of the `b` of `a().b`."""

    kind: str
    call: Node
    name: str
    start: int  # of the name
    scope: Scope


@final
class LazySite(Struct, gc=False):
    """Any other mention."""

    kind: str
    target: Lazy
    name: Node  # gives the line, and the name if it stays unresolved
    scope: Scope


class LazyCall(Struct, gc=False):
    """A call or a `new`, taken apart once for all that read it."""

    callee: Node
    dotted: str  # the callee's text, if `Source.dotted` gives it
    arguments: list[Node]
    scope: Scope
    types: Node | None
    given: Node | None  # what holds the arguments, or the template after a tag
    written: Node  # the callee, or what the grammar took for it; see `callee_of`
    name: str = ""  # the last name of the callee
    kinds: Sequence[str] = ()  # of the arguments, once it is walked


class Extent(Struct):
    """Where a node is declared."""

    name: Node  # gives the first line
    whole: Node  # gives the last
    doc_at: int  # where its comment would end


class Outline:
    """The definitions, mentions, imports and exports of a file."""

    def __init__(self, source: Source, cues: Cues) -> None:
        self.source = source
        self.cues = cues
        self._wrapping = _packages(cues.wrappers, cues.loaders, cues.stores)
        self._wrapping_names: tuple[str, ...] = ()  # what is imported from those
        self.actions = [key for key in cues.actions if key in source.letters]
        self.module = Definition("", None, scopes.LOCAL)
        self.module.kind, self.module.line = "module", 1
        self.module.end_line = source.end_line(source.root)
        self.top = Scope(self.module, is_top=True)
        self.definitions = [self.module]
        self.mentions: list[DottedSite | ChainSite | LazySite] = []
        self.calls: list[LazyCall] = []  # with arguments
        self.own_calls: list[LazyCall] = []  # of `this` or `super`, without
        self.imports: list[Import] = []
        self.exports: dict[str, list[Lazy]] = {}
        self.is_es = False
        self.may_wrap = False  # it imports a module that has one of the cues' wrappers or loaders
        self.stars: list[str] = []
        self.assignments: list[tuple[Node, Lazy | None, Scope]] = []
        # What each stands on, its scope, and the parameter if it is on one of that function's.
        self.decorators: list[tuple[Definition, Node, Scope, Node | None]] = []
        self.branches: list[tuple[Node, Scope]] = []  # `if`, `switch`, `? :`, `&&` and `||`
        self.docs: dict[int, str] = {}  # by the offset of what follows the comment
        # By the id of a syntax node:
        self.functions: dict[int, Function] = {}
        self._calls: dict[int, LazyCall] = {}
        self.defined: dict[int, Definition] = {}  # functions, classes and objects that are nodes
        self.middleware: dict[int, Node] = {}  # calls around a store's function, and what they wrap
        self.contexts: dict[int, Lazy] = {}  # the type that a function is expected to have

    @cached_property
    def specifiers(self) -> set[str]:
        """Of all imports. Ask once the walk is over."""
        return {it.specifier for it in self.imports}

    def declare(self, name: str, scope: Scope, spaces: int = scopes.VALUE) -> Definition:
        """The definition of `name` in `scope`, made if it is new."""
        definition = scope.names.get(name)
        if definition is None:
            if scope.is_top and scope.owner is not self.module:  # in a namespace
                definition = self.member(scope.owner, scopes.STATIC, name)
            else:
                definition = Definition(name, scope.owner, scopes.LOCAL)
                self.definitions.append(definition)
                definition.in_block = not scope.is_top and (
                    scope.hoists_to is not None or scope.function not in scope.owner.functions[-1:]
                )
            scope.names[name] = definition
        definition.spaces |= spaces
        return definition

    def define(self, name: str, parent: Definition, side: str = scopes.LOCAL) -> Definition:
        """A new definition that no scope holds."""
        definition = Definition(name, parent, side)
        self.definitions.append(definition)
        return definition

    def member(self, parent: Definition, side: str, name: str) -> Definition:
        found = parent.members.get(side + name)
        if found is None:
            found = parent.members[side + name] = self.define(name, parent, side)
        return found

    def make_node(self, definition: Definition, kind: str, at: Extent, signature: str) -> None:
        """Make a definition a node. Of merged declarations, the first with a value describes it."""
        if not definition.line or (definition.kind == "variable" and kind != "variable"):
            definition.kind = kind
            definition.line = self.source.line(at.name)
            definition.end_line = self.source.end_line(at.whole)
            definition.signature = signature and _one_line(signature)
        definition.docstring = definition.docstring or self.docs.get(at.doc_at, "")

    def annotation(self, written: Node | None, doc_at: int, tag: str, scope: Scope) -> Lazy | None:
        """The written type, or else what the JSDoc comment before `doc_at` gives under `tag`."""
        if written is not None:
            return Lazy(written, scope, "type")
        doc = self.docs.get(doc_at)
        named = jsdoc.types_in(doc).get(tag) if doc and "{" in doc else None
        return Lazy(named, scope) if named else None

    def mention(
        self, kind: str, target: Node, name: Node, scope: Scope, role: scopes.Role = "expression"
    ) -> None:
        self.mentions.append(LazySite(kind, Lazy(target, scope, role), name, scope))

    def call_at(self, node: Node, scope: Scope) -> LazyCall | None:
        """The parts of a call or a `new`. None if an error has left it no callee."""
        call = self._calls.get(id := node.id)
        if call is None:
            written = field(node, "function") or field(node, "constructor")
            if written is None:
                return None
            callee, dotted = written, self.source.dotted(written)
            if not dotted and written.type in syntax.OPERATIONS:
                callee = syntax.callee_of(node) or written
                dotted = self.source.dotted(callee)
            given = field(node, "arguments")
            arguments = children_of(given) if given and given.type == "arguments" else []
            types = field(node, "type_arguments") if node.child_count > 2 else None
            call = self._calls[id] = LazyCall(
                callee, dotted, arguments, scope, types, given, written
            )
        return call

    def is_inert(self, name: str, scope: Scope) -> bool:
        """Whether a name is one of `Cues.inert`, and not the project's own."""
        if name not in self.cues.inert:
            return False
        found = scope.find(name, scopes.VALUE)
        return found is None or bool(found.imported and found.imported.specifier in _RUNNERS)

    def release(self) -> None:
        """Cut all cycles, so that the file's tree is freed while the garbage collector is off."""
        for definition in self.definitions:
            definition.release()
        for function in self.functions.values():
            function.release()

    def add_import(self, specifier: str, at: Node, *tags: str, names: Sequence[str] = ()) -> None:
        self.imports.append(Import(specifier, self.source.line(at), list(tags), list(names)))

    def add_statement(
        self, specifier: str, bound: list[Binding], start: int, scope: Scope, *, is_type: bool
    ) -> None:
        """Add an `import` statement, and declare its names."""
        names, only_types = [], bool(bound)
        for name, local, is_type_name in bound:
            definition = self.declare(local, scope, scopes.VALUE | scopes.TYPE)
            definition.imported = Imported(specifier, name)
            names.append(name)
            only_types &= is_type_name
        tags = ["type_only"] if only_types or is_type else []
        line = self.source.line_at(start)
        self.imports.append(Import(specifier, line, tags, [] if "" in names else names))
        if specifier in self._wrapping:
            self.may_wrap = True
            self._wrapping_names += tuple([local for _, local, _ in bound])

    def export(self, name: str, value: Lazy) -> None:
        self.exports.setdefault(name, []).append(value)

    def wrapped(self, node: Node, scope: Scope) -> Node | None:
        """The `x` of a call such as `memo(x)`."""
        if not self.may_wrap:
            return None
        if node.id in self.middleware:
            return self.middleware[node.id]
        is_wrapper = self.called(node, scope) in self.cues.wrappers
        return next(iter(syntax.arguments_of(node)), None) if is_wrapper else None

    def lazily_loaded(self, node: Node, scope: Scope) -> str | None:
        """The specifier in a call such as `lazy(() => import("x"))`."""
        if self.called(node, scope) in self.cues.loaders:
            for loader in syntax.arguments_of(node)[:1]:
                body = syntax.unwrap(field(loader, "body") or loader)
                callee = syntax.callee_of(body)
                if callee is not None and callee.type == "import":
                    return self.source.string(next(iter(syntax.arguments_of(body)), None))
        return None

    def called(self, node: Node, scope: Scope) -> Imported | None:
        """The function that `node` calls as `f` or `module.f`, if its package has a cued one."""
        if node.child_count == 2 and not self.source.letters.startswith(
            self._wrapping_names, node.start_byte
        ):
            return None
        callee = (
            syntax.callee_of(node) if self.may_wrap and node.type == "call_expression" else None
        )
        if callee is None:
            return None
        first, *member = children_of(callee) if callee.type == "member_expression" else [callee]
        found = (
            scope.find(self.source.of(first), scopes.VALUE) if first.type == "identifier" else None
        )
        imported = found.imported if found else None
        if imported and member:
            return Imported(imported.specifier, self.source.of(member[-1]))
        return imported


@cache
def _packages(*functions: frozenset[Imported]) -> frozenset[str]:
    return frozenset(it.specifier for many in functions for it in many)


def _one_line(text: str) -> str:
    text = " ".join(text[: MAX_SIGNATURE * 20].split())
    text = text.replace("( ", "(").replace(", )", ")").replace(" )", ")")
    text = text.replace("< ", "<").replace(", >", ">")
    return text if len(text) <= MAX_SIGNATURE else text[: MAX_SIGNATURE - 1] + "…"
