"""The table of a file's terms. Internal."""

from collections.abc import Hashable, Sequence

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Attribute, Defined, Either, Term

MAX_OPTIONS = 16
"""A name that may hold more different things than this is unknown."""

NAMED = frozenset((str, facts.Import, Defined, facts.Var))
"""Terms that name something, so that mentioning one is a use."""


class Slots:
    """Slot 0 is the unknown."""

    def __init__(self) -> None:
        self.table: list[Term] = [None]
        self.known: dict[Hashable, int] = {}
        self._attributes: dict[tuple[int, str], int] = {}  # apart, since `(0, x) == (False, x)`
        self.among: dict[int, int] = {}  # as in a `Body`
        self.none = self.literal("None")

    def add(self, term: Term) -> int:
        self.table.append(term)
        return len(self.table) - 1

    def shared(self, key: Hashable, term: Term) -> int:
        """The one slot for all terms with this key."""
        slot = self.known.get(key)
        if slot is None:
            slot = self.known[key] = len(self.table)
            self.table.append(term)
        return slot

    def attribute(self, base: int, name: str) -> int:
        slot = self._attributes.get((base, name))
        if slot is None:
            slot = self._attributes[base, name] = len(self.table)
            self.table.append(Attribute(base, name))
        return slot

    def literal(self, type: str, value: str | int | float | bool | None = None) -> int:
        return self.shared((type, value), facts.Literal(type, value))

    def defined(self, name: str, *, is_class: bool) -> int:
        return self.shared((is_class, name), Defined(name, is_class))

    def either(self, slots: Sequence[int]) -> int:
        if len(slots) == 1:
            return slots[0]
        options: dict[Term, None] = {}
        for slot in slots:
            term = self.table[slot]
            if type(term) is Either and len(term.options) > 1:
                options.update(dict.fromkeys(term.options))
            else:
                options[slot] = None
        if len(options) == 1:
            return slots[0]
        return self.add(Either(tuple(options))) if 0 < len(options) <= MAX_OPTIONS else 0

    def derived(self, operation: str, base: int) -> int:
        return self.add(facts.Derived(operation, base)) if base else 0

    def at(self, term: Term) -> Term:
        """What a term's field refers to. In a body that is a slot, which its type can't say."""
        return self.table[term] if type(term) is int else term

    def is_choice_of_names(self, slot: int) -> bool:
        term = self.table[slot]
        return (
            type(term) is Either
            and len(term.options) > 1
            and all(type(self.at(option)) in NAMED for option in term.options)
        )
