"""The state of a walk over one file: the names in scope, and the facts so far. Internal."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TypeAlias

from tree_sitter import Node

from recon_tasks.languages.go.extraction.syntax import GRAMMAR, Source
from recon_tasks.languages.go.facts import Body, Definition, Header, Kind, Use
from recon_tasks.languages.go.terms import Assigned, Slot, Term

MAX_DEPTH = 150

Rule: TypeAlias = Callable[["Walker", Node], Term]


def by_kind(rules: Mapping[str, Rule]) -> dict[int, Rule]:
    """Rules by the numbers of their kinds of node, from names with spaces between."""
    return {GRAMMAR.kind(name): rule for names, rule in rules.items() for name in names.split()}


class Walker:
    def __init__(self, source: Source, rules: Mapping[int, Rule]) -> None:
        self.source, self.text = source, source.of
        self.body = Body(Header("", ""))
        self.owner = 0  # the definition that is being read
        self.imports: dict[str, str] = {}  # paths, by the names that they are known by
        self.names: dict[str, Term] = {}  # the local ones
        self.closures: dict[int, tuple[int, str]] = {}  # by slot: `name := func…`, never changed
        self.called: set[int] = set()  # slots
        self.too_deep: list[int] = []  # lines
        self._rules = rules
        self._depth = 0
        self._hidden: dict[str, Term] = {}  # what the names of this block stood for outside it
        self._changed: dict[str, Term] = {}  # the same, for outer variables that it assigns
        self._outer: list[tuple[dict[str, Term], dict[str, Term]]] = []
        self._taken: Counter[str] = Counter()

    def walk(self, node: Node | None) -> Term:
        """Record what a node does, and give its term if it is an expression or a type."""
        if node is None:
            return None
        rule = self._rules.get(node.kind_id)
        if self._depth >= MAX_DEPTH:
            self.too_deep.append(self.source.line(node))
            return None
        self._depth += 1
        term = None
        if rule:
            term = rule(self, node)
        else:
            for child in node.named_children:
                self.walk(child)
        self._depth -= 1
        return term

    def each(self, node: Node | None) -> tuple[Term, ...]:
        """The terms of a list."""
        if node is None:
            return ()
        walk = self.walk
        return tuple([walk(it) for it in node.named_children if not it.is_extra])

    def slot(self, term: Term) -> Slot:
        slots = self.body.slots
        slots.append(term)
        return Slot(len(slots) - 1)

    def use(self, term: Term, node: Node) -> Term:
        self.body.uses.append(Use(term, self.owner, self.source.line(node)))
        return term

    def unuse(self, term: Term) -> None:
        """Take back the last use if it is of `term`, which turns out to be called or embedded."""
        uses = self.body.uses
        if uses and uses[-1].term is term:
            uses.pop()

    def define(
        self, name: str, kind: Kind, node: Node, signature: str = "", docstring: str = ""
    ) -> int:
        lines = self.source.line(node), self.source.end_line(node)
        definition = Definition(self.unique(name), kind, *lines, self.owner, signature, docstring)
        self.body.definitions.append(definition)
        return len(self.body.definitions) - 1

    def unique(self, name: str) -> str:
        """A file may have many `init`s. Closures are numbered as Go does: `main.func1`."""
        self._taken[name] += 1
        count = self._taken[name]
        if name.rpartition(".")[2] == "func":
            return f"{name}{count}"
        return name if count == 1 else f"{name}~{count}"

    def enter(self) -> None:
        self._outer.append((self._hidden, self._changed))
        self._hidden, self._changed = {}, {}

    def leave(self) -> None:
        """End a block. It may not have run, so what it assigned may also be as before."""
        names, hidden, changed = self.names, self._hidden, self._changed
        self._hidden, self._changed = self._outer.pop()
        for name, before in hidden.items():
            if before is None:
                del names[name]
            else:
                names[name] = before
        for name, before in changed.items():
            after, names[name] = names[name], before
            self.assign(name, before, after)

    def declare(self, name: str, term: Term) -> None:
        self._hidden.setdefault(name, self.names.get(name))
        self.names[name] = term

    def is_declared_here(self, name: str) -> bool:
        return name in self._hidden

    def assign(self, name: str, *values: Term) -> None:
        before = self.names[name]
        if type(before) is Slot:
            self.closures.pop(before.index, None)
            if name not in self._hidden:
                self._changed.setdefault(name, before)
            self.names[name] = self.slot(Assigned(before, values))
