"""Reading `match` statements. Internal."""

from tree_sitter import Node

from recon_tasks.languages.python.extraction.bindings import Bindings
from recon_tasks.languages.python.extraction.names import Names
from recon_tasks.languages.python.extraction.scopes import FUNCTION, Changes, Scopes
from recon_tasks.languages.python.extraction.syntax import IDENTIFIER, children
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import USE, Narrowed


class Patterns:
    def __init__(self, walk: Walk, scopes: Scopes, names: Names, bindings: Bindings) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots = scopes.slots
        self._names, self._bindings = names, bindings

    @reads("match_statement")
    def match(self, node: Node) -> None:
        *subjects, block = children(node)
        values = [self._walk.read(subject) for subject in subjects]
        value = values[0] if len(values) == 1 else 0
        is_name = len(values) == 1 and subjects[0].kind_id == IDENTIFIER
        scope = self._scopes.current
        branches: list[tuple[Changes, bool]] = [({}, False)]
        for case in children(block):
            fork = scope.fork()
            patterns = [child for child in children(case) if child.type == "case_pattern"]
            for pattern in patterns:
                matched = self._pattern(pattern, value if len(patterns) == 1 else 0)
                if is_name and len(patterns) == 1 and matched != value and scope.kind == FUNCTION:
                    scope.set(self._text.name(subjects[0]), matched)
            for child in children(case)[len(patterns) :]:
                self._walk.read(child)
            branches.append(scope.rewind(fork))
        scope.join(branches, self._slots)

    def _pattern(self, node: Node, value: int) -> int:
        """Bind a pattern's names. Gives `value` as narrowed by the match."""
        kind, inner = node.type, children(node)
        if kind == "dotted_name" and len(inner) == 1:
            self._bindings.assign(inner[0], value)
        elif kind == "identifier":
            self._bindings.assign(node, value)
        elif kind == "dotted_name":
            self._dotted(inner)
        elif kind == "class_pattern":
            value = self._slots.add(Narrowed(value, self._dotted(children(inner[0]))))
            for child in inner[1:]:
                keyword = child.children[0] if child.child_count else child
                if keyword.type == "keyword_pattern":
                    name, *rest = children(keyword)
                    for pattern in rest:
                        self._pattern(pattern, self._slots.attribute(value, self._text.name(name)))
                else:
                    self._pattern(child, 0)
        elif kind in ("case_pattern", "as_pattern"):
            for child in inner:
                value = self._pattern(child, value)
        elif kind == "union_pattern":
            value = self._slots.either([self._pattern(child, value) for child in inner] or [value])
        elif kind == "keyword_pattern":
            for child in inner[1:]:
                self._pattern(child, 0)
        elif kind != "string":
            for child in inner:
                self._pattern(child, 0)
        return value

    def _dotted(self, names: list[Node]) -> int:
        slot = self._names.identifier(names[0])
        for name in names[1:]:
            slot = self._slots.attribute(slot, self._text.name(name))
            self._scopes.site(USE, name, slot)
        return slot
