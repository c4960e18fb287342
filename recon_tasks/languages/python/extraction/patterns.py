"""Reading `match` statements. Internal."""

from tree_sitter import Node

from recon_tasks.languages.python.extraction.flow import Flow
from recon_tasks.languages.python.extraction.reader import reads
from recon_tasks.languages.python.extraction.scopes import FUNCTION, Changes
from recon_tasks.languages.python.extraction.syntax import IDENTIFIER, parts
from recon_tasks.languages.python.facts import USE, Narrowed


class Patterns(Flow):
    @reads("match_statement")
    def match(self, node: Node) -> None:
        *subjects, block = parts(node)
        values = [self.read(subject) for subject in subjects]
        value = values[0] if len(values) == 1 else 0
        is_name = len(values) == 1 and subjects[0].kind_id == IDENTIFIER
        scope = self.scope
        branches: list[tuple[Changes, bool]] = [({}, False)]
        for case in parts(block):
            fork = scope.fork()
            patterns = [part for part in parts(case) if part.type == "case_pattern"]
            for pattern in patterns:
                matched = self._pattern(pattern, value if len(patterns) == 1 else 0)
                if is_name and len(patterns) == 1 and matched != value and scope.kind == FUNCTION:
                    scope.set(self.text.name(subjects[0]), matched)
            for part in parts(case)[len(patterns) :]:
                self.read(part)
            branches.append(scope.rewind(fork))
        scope.join(branches, self.slots)

    def _pattern(self, node: Node, value: int) -> int:
        """Bind a pattern's names. Gives `value` as narrowed by the match."""
        self.descend(node)
        kind, inner = node.type, parts(node)
        if kind == "dotted_name" and len(inner) == 1:
            self.assign(inner[0], value)
        elif kind == "identifier":
            self.assign(node, value)
        elif kind == "dotted_name":
            self._dotted(inner)
        elif kind == "class_pattern":
            value = self.slots.add(Narrowed(value, self._dotted(parts(inner[0]))))
            for part in inner[1:]:
                keyword = part.children[0] if part.child_count else part
                if keyword.type == "keyword_pattern":
                    name, *rest = parts(keyword)
                    for pattern in rest:
                        self._pattern(pattern, self.slots.attribute(value, self.text.name(name)))
                else:
                    self._pattern(part, 0)
        elif kind in ("case_pattern", "as_pattern"):
            for part in inner:
                value = self._pattern(part, value)
        elif kind == "union_pattern":
            value = self.slots.either([self._pattern(part, value) for part in inner] or [value])
        elif kind == "keyword_pattern":
            for part in inner[1:]:
                self._pattern(part, 0)
        elif kind != "string":
            for part in inner:
                self._pattern(part, 0)
        self.depth -= 1
        return value

    def _dotted(self, names: list[Node]) -> int:
        slot = self.identifier(names[0])
        for name in names[1:]:
            slot = self.slots.attribute(slot, self.text.name(name))
            self.site(USE, name, slot)
        return slot
