"""Scopes and definitions, as a walk of one file finds them. Internal.

Names are hoisted, so nothing here is resolved until the walk is over: an expression is kept as
its syntax and its scope.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct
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


class Lazy(Struct):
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


@dataclass(slots=True, eq=False)
class Function:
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


class Definition:
    """A name in a scope, or a member. Declarations that TypeScript merges share one."""

    # Most definitions are locals that set few of these, so the defaults live in the class.
    kind = "variable"
    spaces = 0
    key = ""
    node = ""  # its name in an id
    index = -1  # among the file's symbols, if it is a node
    line = 0  # not 0 for a node
    end_line = 0
    signature = ""
    docstring = ""
    provisional = False
    in_block = False  # not directly in its parent's body
    is_object = False  # an object literal whose members are definitions
    has_jsx = False
    is_parameter = False  # of its parent, under a plain name
    is_loaded = False  # it holds a module that is required, or a part of one
    is_replaceable = False  # an object's member that stands before a `...spread`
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

    def __init__(self, name: str, parent: Definition | None, side: str) -> None:
        self.name = name
        self.parent = parent
        self.side = side
        self.values: list[Lazy | None] = []  # all that is ever assigned to it
        self.functions: list[Function] = []
        self.members: dict[str, Definition] = {}  # by side and name
        self.overwritten: dict[str, None] = {}  # the members that are assigned to later
        self.raises: dict[str, None] = {}

    def tag(self, *tags: str) -> None:
        self.tags += tuple(tag for tag in tags if tag not in self.tags)


class This(NamedTuple):
    """What `this` is: a definition itself, or one of its instances."""

    definition: Definition
    side: str


class Scope:
    """A block, function or module."""

    __slots__ = ("function", "hoists_to", "is_top", "names", "outer", "owner", "this")

    def __init__(self, owner: Definition, outer: Scope | None = None) -> None:
        self.outer = outer
        self.owner = owner  # the nearest node: the source of edges
        self.names: dict[str, Definition] = {}
        self.this: This | None = outer.this if outer else None
        self.function: Function | None = outer.function if outer else None
        self.hoists_to: Scope = outer.hoists_to if outer else self
        self.is_top = outer is None  # whether its variables are nodes

    def find(self, name: str, spaces: int) -> Definition | None:
        scope: Scope | None = self
        while scope is not None:
            found = scope.names.get(name)
            if found is not None and found.spaces & spaces:
                return found
            scope = scope.outer
        return None


def assign_names(definitions: list[Definition]) -> None:
    """Give each definition its key, and each node its name. Parents come before their children.

    Namesakes are numbered, those in blocks last, so that the plain name never depends on them.
    """
    depths: dict[Definition | None, int] = {None: 0}
    for definition in definitions:
        depths[definition] = depths[definition.parent] + 1
    keys: Counter[str] = Counter()
    nodes: Counter[str] = Counter()
    for definition in sorted(definitions, key=lambda d: (depths[d], d.in_block, d.side == STATIC)):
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


def _numbered(name: str, separator: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else _numbered(f"{name}{separator}{seen[name]}", separator, seen)
