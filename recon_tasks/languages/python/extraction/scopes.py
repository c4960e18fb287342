"""Scopes, and which assignment reaches which use. Internal.

Code is read once, in order. Each scope maps its names to the slots that they hold at the current
point; branches are read from the same start and their results joined.
"""

from collections.abc import Sequence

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

_PLAIN = frozenset((type(None), Literal, Format))


class Scope:
    """The names of a module, class or function, as they stand at the point being read."""

    def __init__(self, kind: int, definition: Definition, parent: "Scope | None") -> None:
        self.kind = kind
        self.definition = definition  # which owns the sites
        self.prefix = f"{definition.name}." if definition.name else ""
        self.parent = parent
        # Whether a function or comprehension lies around it, whose names it may see.
        self.is_nested: bool = parent is not None and (
            parent.is_nested or parent.kind in (FUNCTION, INLINE)
        )
        self.names: dict[Key, int] = {}
        self.history: dict[str, list[int]] = {}  # all bindings, which is what a closure may see
        self.annotations: dict[str, int] = {}
        self.free: dict[str, int] = {}  # names that were found further out
        self.foreign: dict[str, Scope] = {}  # `global` and `nonlocal` names, with their scopes
        self.narrows = False  # whether `names` may have slots as keys
        self.finished = False
        self.ended = False  # the point being read can't be reached
        self.receiver = 0  # the slot of `self` or `cls`
        self.owner = ""  # the class of which this is a method
        self.yielded: list[int] = []
        self.returned: list[int] = []
        self.blanks: set[str] = set()  # names that were bound to None
        self._trail: dict[Key, int | None] | None = None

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
        names, changes, ended = self.names, {}, self.ended
        for key, before in (self._trail or {}).items():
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
        live = 0
        for changes, ended in branches:
            if not ended:
                live += 1
                for key, slot in changes.items():
                    options.setdefault(key, []).append(slot)
        if not live:
            self.ended = True
        for key, found in options.items():
            if len(found) < live:
                if type(key) is int and key < 0:
                    continue
                before = self.names.get(key, key if type(key) is int else None)
                if before is not None:
                    found.insert(0, before)
            self.set(key, slots.either(found))
        # A name bound only before a jump is still this scope's, and must hide any outer one.
        for changes, ended in branches:
            if ended:
                for key, slot in changes.items():
                    if type(key) is str and key not in self.names:
                        self.set(key, slot)


class Scopes:
    """Where reading stands: the scope, the sites being noted, and what each name holds there."""

    def __init__(self, walk: Walk, module: Definition) -> None:
        self._walk = walk
        self.slots = Slots()
        self.module = self.current = Scope(MODULE, module, None)
        self.sites = module.sites
        self._early: dict[str, int] = {}  # globals that were read before the module bound them

    def enter(self, scope: Scope) -> None:
        self.current, self.sites = scope, scope.definition.sites

    def enter_inline(self) -> Scope:
        self.current = Scope(INLINE, self.current.definition, self.current)
        return self.current

    def site(self, kind: int, node: Node, slot: int) -> None:
        self.sites += (kind, self._walk.text.line(node), slot)

    def operate(self, name: str, node: Node, subject: int, operand: int = 0) -> None:
        """Note an `Operation`, unless it is on constants and unknowns alone."""
        table = self.slots.table
        if type(table[subject]) not in _PLAIN or type(table[operand]) not in _PLAIN:
            line = self._walk.text.line(node)
            self.current.definition.operations.append((line, name, subject, operand))

    def move(self, name: str, node: Node, subject: int, operand: int) -> None:
        """Note an `Operation` that matters only for what its operand may be."""
        if type(self.slots.table[operand]) not in _PLAIN:
            line = self._walk.text.line(node)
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
        slot = scope.names.get(name)
        if slot is not None:
            return slot
        if scope.kind != FUNCTION:
            return self._find_outside(name)
        slot = scope.free.get(name)
        if slot is None:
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
