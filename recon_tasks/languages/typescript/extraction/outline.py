"""What a walk of one file gathers. Internal."""

from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.extraction import jsdoc
from recon_tasks.languages.typescript.extraction.scopes import (
    LOCAL,
    STATIC,
    VALUE,
    Definition,
    Function,
    Lazy,
    Role,
    Scope,
)
from recon_tasks.languages.typescript.extraction.syntax import Source
from recon_tasks.languages.typescript.facts import Import

MAX_SIGNATURE = 300


class Mention(NamedTuple):
    """A site whose name is not resolved yet."""

    owner: Definition
    kind: str
    target: Lazy
    name: Node  # gives the line, and the name if it stays unresolved


class Call(NamedTuple):
    """A call with arguments, for the frameworks to look at."""

    callee: Node
    name: str  # the last name of the callee
    arguments: list[Node]
    scope: Scope


class Outline:
    """The definitions, mentions, imports and exports of a file."""

    def __init__(self, source: Source, cues: Cues) -> None:
        self.source = source
        self.cues = cues
        self.module = Definition("", None, LOCAL)
        self.module.kind, self.module.line = "module", 1
        self.module.end_line = source.end_line(source.root)
        self.top = Scope(self.module)
        self.definitions = [self.module]
        self.mentions: list[Mention] = []
        self.calls: list[Call] = []
        self.imports: list[Import] = []
        self.exports: dict[str, list[Lazy]] = {}
        self.is_es = False
        self.stars: list[str] = []
        self.assignments: list[tuple[Node, Lazy | None, Scope]] = []
        self.docs: dict[int, str] = {}  # by the offset of what follows the comment
        # By the id of a syntax node:
        self.functions: dict[int, Function] = {}
        self.defined: dict[int, Definition] = {}  # functions, classes and objects that are nodes
        self.contexts: dict[int, Lazy] = {}  # the type that a function is expected to have

    def declare(self, name: str, scope: Scope, spaces: int = VALUE) -> Definition:
        """The definition of `name` in `scope`, made if it is new."""
        definition = scope.names.get(name)
        if definition is None:
            if scope.is_top and scope.owner is not self.module:  # in a namespace
                definition = self.member(scope.owner, STATIC, name)
            else:
                definition = self.define(name, scope.owner)
                definition.in_block = not scope.is_top and (
                    scope.function is None
                    or scope.function not in scope.owner.functions[-1:]
                    or scope.hoists_to is not scope
                )
            scope.names[name] = definition
        definition.spaces |= spaces
        return definition

    def define(self, name: str, parent: Definition, side: str = LOCAL) -> Definition:
        """A new definition that no scope holds."""
        definition = Definition(name, parent, side)
        self.definitions.append(definition)
        return definition

    def member(self, parent: Definition, side: str, name: str) -> Definition:
        found = parent.members.get(side + name)
        if found is None:
            found = parent.members[side + name] = self.define(name, parent, side)
        return found

    def make_node(
        self,
        definition: Definition,
        kind: str,
        first: Node,
        whole: Node,
        doc_at: int,
        signature: str,
    ) -> None:
        """Make a definition a node. Of merged declarations, the first with a value describes it."""
        if not definition.line or (definition.kind == "variable" and kind != "variable"):
            definition.kind = kind
            definition.line = self.source.line(first)
            definition.end_line = self.source.end_line(whole)
            definition.signature = _one_line(signature)
        definition.docstring = definition.docstring or self.docs.get(doc_at, "")

    def doc_type(self, doc_at: int, tag: str, scope: Scope) -> Lazy | None:
        """The type that the JSDoc comment before `doc_at` gives under `tag`."""
        doc = self.docs.get(doc_at)
        written = jsdoc.types_in(doc).get(tag) if doc and "{" in doc else None
        return Lazy(written, scope) if written else None

    def mention(
        self, kind: str, target: Node, name: Node, scope: Scope, role: Role = "expression"
    ) -> None:
        self.mentions.append(Mention(scope.owner, kind, Lazy(target, scope, role), name))

    def add_import(self, specifier: str, at: Node, *tags: str, names: Sequence[str] = ()) -> None:
        self.imports.append(Import(specifier, self.source.line(at), list(tags), list(names)))

    def export(self, name: str, value: Lazy) -> None:
        self.exports.setdefault(name, []).append(value)


def _one_line(text: str) -> str:
    text = " ".join(text[: MAX_SIGNATURE * 20].split())
    for loose, tight in (("( ", "("), (", )", ")"), (" )", ")"), ("< ", "<"), (", >", ">")):
        text = text.replace(loose, tight)
    return text if len(text) <= MAX_SIGNATURE else text[: MAX_SIGNATURE - 1] + "…"
