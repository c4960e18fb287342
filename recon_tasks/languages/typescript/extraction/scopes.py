"""Scopes and definitions, as a walk of one file finds them. Internal.

Names are hoisted, so nothing here is resolved until the walk is over: an expression is kept as
its syntax and its scope.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct, field
from tree_sitter import Node

from recon_tasks.languages.typescript.terms import Form, Imported

VALUE, TYPE = 1, 2
"""The two spaces of names. A class or an import is in both."""

STATIC, INSTANCE, LOCAL = ".", "#", "~"
"""How a definition hangs on its parent. Each is also the separator in its key."""

MAX_STEPS = 16
"""How far into a pattern or an object a value is followed."""


Role: TypeAlias = Literal["expression", "type", "type name", "any name", "base", "call"]
"""What a piece of syntax is taken for."""


class Lazy(Struct, gc=False):
    """Something that becomes a term once every name is known."""

    what: Node | Definition | Imported | str  # a string is a type from JSDoc
    scope: Scope
    role: Role = "expression"
    steps: tuple[Callable[[Form], Form], ...] = ()  # from the whole to the piece that is meant

    def then(self, step: Callable[[Form], Form]) -> Lazy:
        return Lazy(self.what, self.scope, self.role, (*self.steps, step))

    @property
    def expression(self) -> Node | None:
        """The expression that it is, or is a piece of."""
        return self.what if self.role == "expression" and isinstance(self.what, Node) else None


class Function(Struct, eq=False):
    """One signature or body."""

    has_body: bool = False
    is_async: bool = False
    is_generator: bool = False
    type_parameters: list[Definition] = field(default_factory=list)
    parameters: list[Lazy | None] = field(default_factory=list)
    names: list[Definition | None] = field(default_factory=list)  # None for a pattern
    # Each name that the parameters bind, with its syntax, its parameter's position and its scope.
    bound: list[tuple[Definition, Node, int, Scope]] = field(default_factory=list)
    required: int = 0
    variadic: bool = False
    annotation: Lazy | None = None
    returned: list[Lazy] = field(default_factory=list)

    def release(self) -> None:
        """Let go of all that leads back to it."""
        self.annotation = None
        self.parameters.clear()
        self.bound.clear()
        self.returned.clear()


class Definition(Struct, eq=False):
    """A name in a scope, or a member. Declarations that TypeScript merges share one."""

    name: str
    parent: Definition | None
    side: str
    kind: str = "variable"
    spaces: int = 0
    key: str = ""
    node: str = ""  # its name in an id
    index: int = -1  # among the file's symbols, if it is a node
    line: int = 0  # not 0 for a node
    end_line: int = 0
    signature: str = ""
    docstring: str = ""
    provisional: bool = False
    in_block: bool = False  # not directly in its parent's body
    is_object: bool = False  # an object literal whose members are definitions
    has_jsx: bool = False
    is_parameter: bool = False  # of its parent, under a plain name
    is_loaded: bool = False  # it holds a module that is required, or a part of one
    is_replaceable: bool = False  # an object's member that stands before a `...spread`
    relays: bool = False  # it has `formulas.Relays`
    only_holds: bool = False  # it was declared, as what `facts.Local` stands for
    term: Form | None = None  # that stands for it, once one was asked for
    imported: Imported | None = None
    annotation: Lazy | None = None
    meaning: Lazy | None = None
    default: Lazy | None = None  # of a parameter
    argument: tuple[Function, int] | None = None  # the parameter that it is, or is a part of
    spreads: tuple[Lazy | None, ...] = ()
    tags: tuple[str, ...] = ()
    decorators: tuple[str, ...] = ()
    type_parameters: tuple[Definition, ...] = ()
    extends: tuple[Lazy, ...] = ()
    implements: tuple[Lazy, ...] = ()
    values: list[Lazy | None] = field(default_factory=list)  # all that is ever assigned to it
    functions: list[Function] = field(default_factory=list)
    members: dict[str, Definition] = field(default_factory=dict)  # by side and name
    overwritten: dict[str, None] = field(default_factory=dict)  # members assigned to later
    raises: dict[str, None] = field(default_factory=dict)

    def tag(self, *tags: str) -> None:
        self.tags += tuple([tag for tag in tags if tag not in self.tags])

    def release(self) -> None:
        """Let go of all that leads back to it."""
        self.annotation = self.meaning = self.default = self.argument = None
        self.spreads = self.type_parameters = self.extends = self.implements = ()
        self.values.clear()
        self.functions.clear()
        self.members.clear()


class This(NamedTuple):
    """What `this` is: a definition itself, or one of its instances."""

    definition: Definition
    side: str


class Scope(Struct, eq=False):
    """A block, function or module."""

    owner: Definition  # the nearest node: the source of edges
    outer: Scope | None = None
    this: This | None = None
    function: Function | None = None
    hoists_to: Scope | None = None  # where a `var` is declared, unless that is here
    is_top: bool = False  # whether its variables are nodes
    names: dict[str, Definition] = field(default_factory=dict)

    def inner(self, owner: Definition | None = None) -> Scope:
        return Scope(owner or self.owner, self, self.this, self.function, self.hoists_to or self)

    def find(self, name: str, spaces: int) -> Definition | None:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.names and (found := scope.names[name]).spaces & spaces:
                return found
            scope = scope.outer
        return None


def assign_names(definitions: list[Definition]) -> None:
    """Give each definition its key, and each node its name. Parents come before their children.

    Namesakes are numbered, those in blocks last, so that the plain name never depends on them.
    """
    ranks: dict[Definition, int] = {definitions[0]: 0}  # four to each level of nesting
    for it in definitions:
        if it.parent is not None:
            ranks[it] = (ranks[it.parent] | 3) + 1 + it.in_block * 2 + (it.side == STATIC)
    keys: dict[str, int] = {}
    nodes: dict[str, int] = {}
    for definition in sorted(ranks, key=ranks.__getitem__):
        parent = definition.parent
        if parent is None:
            continue
        key = f"{parent.key}{definition.side}{definition.name}" if parent.key else definition.name
        definition.key = _numbered(key, "@", keys)
        if definition.line:
            while parent.parent and (parent.provisional or not parent.line):
                parent = parent.parent
            name = f"{parent.node}.{definition.name}" if parent.node else definition.name
            definition.node = _numbered(name, "#", nodes)


def _numbered(name: str, separator: str, seen: dict[str, int]) -> str:
    while name in seen:
        seen[name] += 1
        name = f"{name}{separator}{seen[name]}"
    seen[name] = 1
    return name
