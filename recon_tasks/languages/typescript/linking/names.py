"""What the terms of one file's sites stand for. Internal."""

from recon_tasks.languages.typescript.facts import Entry, Local, Step
from recon_tasks.languages.typescript.linking.calls import callable_in
from recon_tasks.languages.typescript.linking.evaluator import Evaluator
from recon_tasks.languages.typescript.linking.implicit import VIRTUAL_MODULES
from recon_tasks.languages.typescript.linking.members import imported, member
from recon_tasks.languages.typescript.linking.values import (
    Context,
    Defined,
    External,
    Module,
    Value,
)
from recon_tasks.languages.typescript.terms import Declared, Imported, Member, Term


class Names:
    """Evaluates each of `Body.terms` once, for all who ask. Not for use inside `cached`."""

    def __init__(self, entries: list[Entry], at: Context, evaluator: Evaluator) -> None:
        self.entries = entries
        self._at, self._evaluator = at, evaluator
        self._modules: dict[str, Module | External | None] = {}
        self._imported: dict[tuple[str, str], Value] = {}
        self._held: dict[Term, Value] = {}
        self.values = self._evaluate()  # of each entry, as `Evaluator.name` gives it
        self.heads = {  # of those that are definitions, but for plain locals
            index: evaluator.declared.head(value)
            for index, value in enumerate(self.values)
            if type(value) is Defined and type(entries[index]) is not Local
        }

    def _evaluate(self) -> list[Value]:
        evaluator, entries, at = self._evaluator, self.entries, self._at
        found: list[Value] = []
        held: dict[int, Value] = {}  # by the locals
        for entry in entries:
            if type(entry) is Step:
                index = entry.owner
                if index in held:
                    owner = held[index]
                elif type(entries[index]) is Local:
                    owner = held[index] = evaluator.content(found[index])
                else:
                    owner = found[index]
                found.append(None if owner is None else member(evaluator, owner, entry.name))
            elif type(entry) is Local:
                found.append(Defined(at, entry.key))
            elif type(entry) is Imported and entry.specifier not in VIRTUAL_MODULES:
                found.append(self.imported(entry.specifier, entry.name))
            else:
                found.append(evaluator.name(entry, at))
        return found

    def module(self, specifier: str) -> Module | External | None:
        if specifier not in self._modules:
            self._modules[specifier] = self._evaluator.modules.resolve(self._at.path, specifier)
        return self._modules[specifier]

    def imported(self, specifier: str, name: str) -> Value:
        """An export of a module, or for "" the module."""
        if (key := (specifier, name)) not in self._imported:
            module = self.module(specifier)
            self._imported[key] = imported(self._evaluator, module, name) if name else module
        return self._imported[key]

    def held(self, term: Term) -> Value:
        """What any term of the file holds, or for a module what that exports as a whole."""
        if term not in self._held:
            self._held[term] = callable_in(self._evaluator, self._evaluator.name(term, self._at))
        return self._held[term]

    def term(self, index: int) -> Term:
        """An entry as a term of its own."""
        entry = self.entries[index]
        if type(entry) is Step:
            owner = self.term(entry.owner)
            return owner and Member(owner, entry.name)
        return Declared(entry.key) if type(entry) is Local else entry
