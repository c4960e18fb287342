"""Scopes, and which assignment reaches which use. Internal.

Code is read once, in order. Each scope maps its names to the slots that they hold at the current
point; branches are read from the same start and their results joined.
"""

from collections.abc import Hashable, Sequence

from recon_tasks.languages.python.facts import (
    Attribute,
    ClassHeader,
    Definition,
    Either,
    FunctionHeader,
    Literal,
    Term,
)

MAX_OPTIONS = 16
"""A name that may hold more different things than this is unknown."""

MODULE, CLASS, FUNCTION, INLINE = range(4)
"""The kinds of scope. Comprehensions, lambdas and type parameters are inline."""

Key = str | int
"""A name, or the slot of an attribute or global that `isinstance` has narrowed."""

Changes = dict[Key, int]


class Slots:
    """The table of a file's expressions. Slot 0 is the unknown."""

    def __init__(self) -> None:
        self.table: list[Term] = [None]
        self.known: dict[Hashable, int] = {}
        self.none = self.literal("None")

    def add(self, expression: Term) -> int:
        self.table.append(expression)
        return len(self.table) - 1

    def shared(self, key: Hashable, expression: Term) -> int:
        """The one slot for all expressions with this key."""
        return self.known.get(key) or self._keep(key, expression)

    def attribute(self, base: int, name: str) -> int:
        key = base, name
        return self.known.get(key) or self._keep(key, Attribute(base, name))

    def literal(self, type: str, value: str | int | float | bool | None = None) -> int:
        key = type, value
        return self.known.get(key) or self._keep(key, Literal(type, value))

    def _keep(self, key: Hashable, expression: Term) -> int:
        slot = self.known[key] = len(self.table)
        self.table.append(expression)
        return slot

    def either(self, slots: Sequence[int]) -> int:
        if len(slots) == 1:
            return slots[0]
        options: dict[Term, None] = {}
        for slot in slots:
            expression = self.table[slot]
            if type(expression) is Either and len(expression.options) > 1:
                options.update(dict.fromkeys(expression.options))
            else:
                options[slot] = None
        if len(options) == 1:
            return slots[0]
        return self.add(Either(tuple(options))) if 0 < len(options) <= MAX_OPTIONS else 0


class Member:
    """What has been seen of one name in a module, class or function, towards its `Symbol`."""

    __slots__ = ("annotation", "bound", "cls", "function", "on_instance", "stars", "written")

    def __init__(self) -> None:
        self.bound = 0
        self.function: FunctionHeader | None = None
        self.cls: ClassHeader | None = None
        self.annotation = 0
        self.written = ""
        self.on_instance: tuple[int, ...] = ()
        self.stars = -1  # how many star imports came before its last binding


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
        live = [changes for changes, ended in branches if not ended]
        if not live:
            self.ended = True
        options: dict[Key, list[int]] = {}
        for changes in live:
            for key, slot in changes.items():
                options.setdefault(key, []).append(slot)
        for key, found in options.items():
            if len(found) < len(live):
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
