"""Turns names into terms, and notes which definitions they stand for. Internal."""

from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.extraction.forms import MAX_DEPTH
from recon_tasks.languages.typescript.extraction.scopes import INSTANCE, VALUE, Definition, Scope
from recon_tasks.languages.typescript.terms import Form, Term


class Names:
    """Only a definition that some term names is declared, which leaves out most locals."""

    def __init__(self) -> None:
        self.named: dict[str, Definition] = {}  # by key
        self.undeclared: list[Definition] = []  # grows as terms are made

    def defined(self, definition: Definition) -> Form:
        if definition.term is None:
            if definition.imported is not None and not definition.line:
                definition.term = definition.imported
            else:
                definition.term = terms.Declared(definition.key)
                if definition.key not in self.named:
                    self.named[definition.key] = definition
                    self.undeclared.append(definition)
        return definition.term

    def plain(self, name: str, scope: Scope, spaces: int) -> Form:
        found = scope.find(name, spaces)
        if found is not None:
            return found.term or self.defined(found)
        if name.startswith("import("):  # in a type, masked for the grammar, or in JSDoc
            return terms.Imported(name[8:-2])
        return terms.Free(name)

    def dotted(self, text: str, scope: Scope, spaces: int) -> Form:
        if text.isidentifier():
            return self.plain(text, scope, spaces)
        end = text.find(")") + 1
        first, *rest = text[end:].split(".")
        term = self.plain(text[:end] + first.strip(), scope, spaces | VALUE if rest else spaces)
        for name in rest[:MAX_DEPTH]:
            term = terms.Member(term, name.strip())
        return term

    def first(self, word: str, scope: Scope) -> Term:
        """What starts `a.b.c`."""
        return self.this(word, scope) if word == "this" else self.plain(word, scope, VALUE)

    def this(self, word: str, scope: Scope) -> Term:
        if scope.this is None:
            return None
        definition, side = scope.this
        itself = self.defined(definition)
        if word == "super":
            return terms.Super(definition.key, side == INSTANCE)
        return terms.Self(definition.key) if side == INSTANCE else itself

    def may_be_imported(self, term: Form) -> bool:
        if type(term) is terms.Declared:
            return self.named[term.key].is_loaded
        return type(term) is terms.Imported
