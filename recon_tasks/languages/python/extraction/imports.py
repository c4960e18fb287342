"""Reading imports. Internal."""

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.bindings import Bindings
from recon_tasks.languages.python.extraction.outline import Outline
from recon_tasks.languages.python.extraction.scopes import Scopes
from recon_tasks.languages.python.extraction.syntax import children
from recon_tasks.languages.python.extraction.text import Text
from recon_tasks.languages.python.extraction.walk import reads
from recon_tasks.languages.python.facts import Import


class Imports:
    def __init__(self, text: Text, scopes: Scopes, outline: Outline, bindings: Bindings) -> None:
        self._text, self._scopes, self._slots = text, scopes, scopes.slots
        self._outline, self._bindings = outline, bindings
        self.flags = facts.IMPORT  # the kind of site that an import is at the point being read

    @reads("import_statement")
    def import_(self, node: Node) -> None:
        for child in children(node):
            if child.is_error:
                continue
            module, alias = self._aliased(child)
            slot = self._slots.add(Import(module))
            self._scopes.site(self.flags, node, slot)
            top = module.partition(".")[0]
            self._bindings.store(
                alias or top, slot if alias or top == module else self._slots.add(Import(top))
            )

    @reads("import_from_statement", "future_import_statement")
    def import_from(self, node: Node) -> None:
        names, module, level = children(node), "__future__", 0
        if node.kind_id == syntax.IMPORT_FROM:
            written = "".join(self._text.name(names.pop(0)).replace("\\", "").split())
            module = written.lstrip(".")
            level = len(written) - len(module)
        scopes, line = self._scopes, self._text.line(node)
        for child in names:
            name = alias = self._text.of(child)
            if child.kind_id == syntax.WILDCARD_IMPORT:
                self._outline.stars.append(Import(module, "", level))
                scopes.sites += (self.flags, line, self._slots.add(self._outline.stars[-1]))
            elif not child.is_error:
                if not (name.isidentifier() and name.isascii()):
                    name, alias = self._aliased(child)
                slot = self._slots.add(Import(module, name, level))
                scopes.sites += (self.flags, line, slot)
                self._bindings.store(alias or name, slot)

    def _aliased(self, node: Node) -> tuple[str, str]:
        if node.kind_id != syntax.ALIASED_IMPORT:
            return self._text.dotted(node), ""
        return self._text.dotted(node.children[0]), self._text.name(node.children[-1])
