"""Scopes, and which assignment reaches which use. Internal.

Code is read once, in order. Each scope maps its names to the slots that they hold at the current
point; branches are read from the same start and their results joined.
"""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct
from tree_sitter import Node

from recon_tasks.languages.python.extraction.slots import Slots
from recon_tasks.languages.python.extraction.walk import Walk
from recon_tasks.languages.python.facts import Definition, Earlier, Format, Literal, Term

MODULE, CLASS, FUNCTION, INLINE = range(4)
"""The kinds of scope. Comprehensions, lambdas and type parameters are inline."""

Key = str | int
"""A name, or the slot of an attribute or global that `isinstance` has narrowed.

Under the negative of a slot is the collection that its value is known to be `in`.
"""

Changes = dict[Key, int]

_SEEN_INSIDE = FUNCTION, INLINE
_PLAIN = frozenset((type(None), Literal, Format))


class Scope(Struct, eq=False):
    """The names of a module, class or function, as they stand at the point being read."""

    kind: int
    definition: Definition  # which owns the sites
    parent: "Scope | None" = None
    prefix: str = ""  # of the names that are defined in it
    is_nested: bool = False  # a function or comprehension lies around it, whose names it may see
    names: dict[Key, int] = {}
    history: dict[str, list[int]] = {}  # all bindings, which is what a closure may see
    annotations: dict[str, int] = {}
    free: dict[str, int] = {}  # names that were found further out
    foreign: "dict[str, Scope]" = {}  # `global` and `nonlocal` names, with their scopes
    narrows: bool = False  # whether `names` may have slots as keys
    finished: bool = False
    ended: bool = False  # the point being read can't be reached
    receiver: int = 0  # the slot of `self` or `cls`
    owner: str = ""  # the class of which this is a method
    yielded: list[int] = []
    returned: list[int] = []
    blanks: set[str] = set()  # names that were bound to None
    _trail: dict[Key, int | None] | None = None

    def inner(self, kind: int, definition: Definition) -> "Scope":
        """A new scope inside this one."""
        prefix = f"{definition.name}." if definition.name else ""
        return Scope(kind, definition, self, prefix, self.is_nested or self.kind in _SEEN_INSIDE)

    def set(self, key: Key, slot: int) -> None:
        if self._trail is not None and key not in self._trail:
            self._trail[key] = self.names.get(key)
        self.names[key] = slot

    def narrow(self, changes: Changes) -> None:
        for key, slot in changes.items():
            self.narrows = self.narrows or type(key) is int
            self.set(key, slot)

    def fork(self) -> tuple[dict[Key, int | None] | None, bool]:
        """Start a branch. Give the result to `rewind`."""
        outer, self._trail = self._trail, {}
        return outer, self.ended

    def rewind(self, fork: tuple[dict[Key, int | None] | None, bool]) -> tuple[Changes, bool]:
        """Undo a branch. Gives what it changed, and whether it ended in a jump."""
        changes, ended = {}, self.ended
        if self._trail:
            names = self.names
            for key, before in self._trail.items():
                changes[key] = names[key]
                if before is None:
                    del names[key]
                else:
                    names[key] = before
        self._trail, self.ended = fork
        return changes, ended

    def join(self, branches: Sequence[tuple[Changes, bool]], slots: Slots) -> None:
        """Continue from the end of any of the branches."""
        options: dict[Key, list[int]] = {}
        jumped = []
        live = 0
        for changes, ended in branches:
            if not ended:
                live += 1
                if changes:
                    for key, slot in changes.items():
                        options.setdefault(key, []).append(slot)
            elif changes:
                jumped.append(changes)
        if not live:
            self.ended = True
        for key, found in options.items():
            if len(found) < live:
                if type(key) is int and key < 0:
                    continue
                before = self.names.get(key, key if type(key) is int else None)
                if before is not None:
                    found.insert(0, before)
            self.set(key, found[0] if len(found) == 1 else slots.either(found))
        # A name bound only before a jump is still this scope's, and must hide any outer one.
        for changes in jumped:
            for key, slot in changes.items():
                if type(key) is str and key not in self.names:
                    self.set(key, slot)


class Scopes:
    """Where reading stands: the scope, the sites being noted, and what each name holds there."""

    def __init__(self, walk: Walk, module: Definition) -> None:
        self._walk, self._text = walk, walk.text
        self.slots = Slots()
        self.module = self.current = Scope(MODULE, module)
        self.sites = module.sites
        self._early: dict[str, int] = {}  # globals that were read before the module bound them

    def enter(self, scope: Scope) -> None:
        self.current, self.sites = scope, scope.definition.sites

    def enter_inline(self) -> Scope:
        self.current = self.current.inner(INLINE, self.current.definition)
        return self.current

    def site(self, kind: int, node: Node, slot: int) -> None:
        self.sites += (kind, bisect_right(self._text.starts, node.start_byte), slot)

    def operate(self, name: str, node: Node, subject: int, operand: int = 0) -> None:
        """Note an `Operation`, unless it is on constants and unknowns alone."""
        table = self.slots.table
        if type(table[subject]) not in _PLAIN or type(table[operand]) not in _PLAIN:
            line = bisect_right(self._text.starts, node.start_byte)
            self.current.definition.operations.append((line, name, subject, operand))

    def move(self, name: str, node: Node, subject: int, operand: int) -> None:
        """Note an `Operation` that matters only for what its operand may be."""
        if type(self.slots.table[operand]) not in _PLAIN:
            line = bisect_right(self._text.starts, node.start_byte)
            self.current.definition.operations.append((line, name, subject, operand))

    def note_among(self, slot: int, key: Term) -> None:
        """Keep the collection that a lookup's key is known to be in, if there is one."""
        if type(key) is int and (keys := self.current.names.get(-key)):
            self.slots.among[slot] = keys

    def bound_global(self, name: str) -> None:
        """The module binds a name. What read it before now meant something else."""
        if name in self._early:
            self.slots.table[self._early.pop(name)] = Earlier(name)

    def find(self, name: str) -> int:
        """The slot that a name holds here."""
        scope = self.current
        if name in scope.names:
            return scope.names[name]
        if name in scope.free:
            return scope.free[name]
        if scope.kind != FUNCTION:
            if scope.kind == CLASS and scope.parent is self.module and name in self.module.names:
                return self.module.names[name]
            return self._find_outside(name)
        # Only the module's names are left for a function that no other holds.
        slot = self._find_outside(name) if scope.is_nested else self.slots.shared(name, name)
        scope.free[name] = slot
        return slot

    def _find_outside(self, name: str) -> int:
        inner = self.current
        sees_class = inner.kind == INLINE and inner.finished
        scope = None if inner.foreign.get(name) is self.module else inner.parent
        while scope is not None and scope.foreign.get(name) is not self.module:
            if scope.kind == FUNCTION and scope.finished:
                if name in scope.history:
                    history = scope.history[name]
                    history[:] = [self.slots.either(history)]
                    return history[0]
            elif scope.kind == MODULE and scope.finished:
                break
            elif name in scope.names and (scope.kind != CLASS or sees_class):
                return scope.names[name]
            scope, sees_class = scope.parent, False
        if self.module.finished or self._walk.quoting or inner.kind == INLINE:
            return self.slots.shared(name, name)
        if name not in self._early:
            self._early[name] = self.slots.add(name)
        return self._early[name]
