"""Reading what binds names: assignments and imports. Internal."""

from collections import defaultdict

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.conditions import Conditions
from recon_tasks.languages.python.extraction.expressions import NAMED
from recon_tasks.languages.python.extraction.reader import reads
from recon_tasks.languages.python.extraction.scopes import CLASS, FUNCTION, INLINE, MODULE, Member
from recon_tasks.languages.python.extraction.syntax import ATTRIBUTE, IDENTIFIER, parts
from recon_tasks.languages.python.extraction.text import Text
from recon_tasks.languages.python.facts import (
    USE,
    Attribute,
    Binary,
    Call,
    Definition,
    Derived,
    Display,
    Either,
    Import,
    Index,
    Typed,
    Var,
)


class Bindings(Conditions):
    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.definitions: dict[str, Definition] = {"": self.module.definition}
        self.members: dict[str, Member] = defaultdict(Member)
        self.stars: list[Import] = []
        self.main_blocks: list[tuple[int, int]] = []
        self.assigned_elsewhere: list[tuple[str, int]] = []  # through `global`
        self.import_flags = facts.IMPORT

    def store(self, name: str, slot: int) -> None:
        scope = self.scope
        scope.set(name, slot)
        if scope.kind == FUNCTION:
            home = scope.foreign.get(name, scope)
            if home is self.module:
                self.assigned_elsewhere.append((name, slot))
            else:
                home.history.setdefault(name, []).append(slot)
            if slot == self.slots.none:
                scope.blanks.add(name)
        elif scope.kind != INLINE:
            self.members[scope.prefix + name].stars = len(self.stars)
            if scope.kind == MODULE and name in self.early:
                self.table[self.early.pop(name)] = facts.Earlier(name)

    def assign(self, target: Node, value: int, statement: Node | None = None) -> None:
        """Bind a name. In a module or class, an assignment `statement` makes it a node."""
        name, scope = self.text.name(target), self.scope
        expression = self.table[value]
        if type(expression) is Call and not expression.holder and scope.kind != INLINE:
            is_global = scope.foreign.get(name) is self.module
            expression.holder = name if is_global else scope.prefix + name
        if scope.kind == MODULE or scope.kind == CLASS:
            if statement is not None:
                self._variable(scope.prefix + name, target, statement)
            value = self.slots.add(Var(scope.prefix + name, value))
        elif name in scope.annotations:
            value = self.slots.add(Typed(scope.annotations[name], value))
        elif type(expression) in NAMED or (
            type(expression) is Either and self.is_choice_of_names(value)
        ):
            value = self.slots.add(Either((value,)))  # so that the local is not a further use
        self.store(name, value)

    def _variable(self, name: str, target: Node, statement: Node) -> None:
        if name and name not in self.definitions and not name.endswith("."):
            line, end_line = self.text.line(target), self.text.end_line(statement)
            self.definitions[name] = Definition(name, "variable", line, end_line)

    def bind(self, target: Node, value: int, statement: Node | None = None) -> None:
        kind = target.kind_id
        if kind == IDENTIFIER:
            self.assign(target, value, statement)
        elif kind == ATTRIBUTE:
            self._set_attribute(target, value)
        elif kind in syntax.SEQUENCES:
            self._unpack(target, value, statement)
        elif kind == syntax.PARENTHESIZED or target.type == "as_pattern_target":
            for part in parts(target):
                self.bind(part, value, statement)
        else:
            self.children(target)

    def _unpack(self, target: Node, value: int, statement: Node | None) -> None:
        targets, source = parts(target), self.table[value]
        if len(targets) == 1 and target.kind_id == syntax.TUPLE_PATTERN and target.child_count == 3:
            return self.bind(targets[0], value, statement)  # `(a) = b`
        self.descend(target)
        items: tuple[facts.Term, ...] = ()
        if type(source) is Display and source.type in ("tuple", "list"):
            plain = all(type(self.table[item]) is not Derived for item in source.items)  # type: ignore[index]
            items = source.items if plain and len(source.items) == len(targets) else ()
        offset = 0
        for position, part in enumerate(targets):
            if part.kind_id in syntax.STARRED:
                rest = self.slots.add(Display("list", (self.slots.add(Derived("star", value)),)))
                offset = len(targets)
                for name in parts(part):
                    self.bind(name, rest, statement)
            elif items:
                self.bind(part, items[position], statement)  # type: ignore[arg-type]
            else:
                index = (self.slots.literal("unpack", position - offset),)
                self.bind(part, value and self.slots.add(Index(value, index)), statement)
        self.depth -= 1

    def _set_attribute(self, target: Node, value: int) -> Member | None:
        slot, line = self.mention(target)
        attribute = self.table[slot]
        if type(attribute) is not Attribute or not attribute.base:
            return None
        self.sites += (USE, line, slot)
        if slot in self.scope.names:
            self.scope.set(slot, slot)  # no longer narrowed
        receiver = self.table[attribute.base]  # type: ignore[index]
        if type(receiver) is not facts.Receiver:
            return None
        qualified = f"{receiver.owner}.{attribute.name}"
        member, call = self.members[qualified], self.table[value]
        if type(call) is Call and not call.holder:
            call.holder = qualified
        if value not in member.on_instance and len(member.on_instance) < 16:
            member.on_instance += (value,)
        return member

    @reads("assignment")
    def assignment(self, node: Node) -> int:
        target = node.child_by_field_id(syntax.LEFT)
        annotation = node.child_by_field_id(syntax.TYPE)
        right = node.child_by_field_id(syntax.RIGHT)
        if target is None:
            return self.children(node)
        if annotation is None:
            value = self.read(right)
            self.bind(target, value, node)
            return value
        declared, scope = self.annotation(annotation), self.scope
        value = self.annotation(right, self.text.of(annotation).endswith("TypeAlias"))
        member = None
        if target.kind_id == ATTRIBUTE:
            member = self._set_attribute(target, value)
        elif target.kind_id != IDENTIFIER:
            self.bind(target, value, node)
        elif scope.kind == FUNCTION:
            scope.annotations[self.text.name(target)] = declared
            self.assign(target, value)
        else:
            name = scope.prefix + self.text.name(target)
            member = self.members[name]
            if right is not None:
                self.assign(target, value, node)
            self._variable(name, target, node)
            if (variable := self.definitions.get(name)) and variable.kind == "variable":
                variable.signature = variable.signature or f": {self.text.one_line(annotation)}"
        if member is not None and not member.written:
            member.annotation, member.written = declared, self.text.one_line(annotation)
        return value

    @reads("augmented_assignment")
    def augmented(self, node: Node) -> None:
        target = node.child_by_field_id(syntax.LEFT)
        before, value = self.read(target), self.read(node.child_by_field_id(syntax.RIGHT))
        if target is not None and target.kind_id == IDENTIFIER:
            operator = (node.child_by_field_id(syntax.OPERATOR) or node).type[:-1]
            known = operator in ("+", "%", "/", "|")
            self.assign(target, self.slots.add(Binary(operator, before, value)) if known else 0)

    @reads("named_expression")
    def walrus(self, node: Node) -> int:
        value, inner = self.read(node.child_by_field_id(syntax.VALUE)), self.scope
        while self.scope.kind == INLINE and self.scope.parent is not None:
            self.scope = self.scope.parent
        self.assign(node.children[0], value)
        self.scope = inner
        return value

    @reads("expression_statement")
    def expression_statement(self, node: Node) -> None:
        # One child is the rule, and to fetch it alone takes a third of the time.
        only = node.child(0) if node.child_count == 1 else None
        for child in node.named_children if only is None else (only,):
            kind = child.kind_id
            if kind == syntax.CALL:
                if type(call := self.table[self.call(child)]) is Call and call.arguments:
                    self._grow_list(child, call)
            elif kind != syntax.STRING or self.is_format(child):
                self.read(child)

    def _grow_list(self, node: Node, call: Call) -> None:
        """Read `names.append(x)` as `names += [x]`, where `names` is a list made in this scope."""
        table: list[facts.Term] = self.table
        method = table[call.function]  # type: ignore[index]
        if type(method) is not Attribute or method.name not in ("append", "extend", "insert"):
            return
        target = node.children[0].child_by_field_id(syntax.OBJECT) or node
        if target.kind_id != IDENTIFIER or self.text.name(target) not in self.scope.names:
            return
        current = table[method.base]  # type: ignore[index]
        while type(current) is Var or type(current) is Either:
            current = table[current.value if type(current) is Var else current.options[-1]]  # type: ignore[index,union-attr]
        if type(current) is Binary or (type(current) is Display and current.type == "list"):
            more = call.arguments[-1]
            if method.name != "extend":
                more = self.slots.add(Display("list", (more,)))
            self.assign(target, self.slots.add(Binary("+", method.base, more)))

    @reads("delete_statement")
    def delete(self, node: Node) -> None:
        for target in parts(node):
            for part in parts(target) if target.kind_id in syntax.SEQUENCES else (target,):
                if part.kind_id == IDENTIFIER and self.scope.kind == FUNCTION:
                    self.store(self.text.name(part), 0)
                elif part.kind_id == syntax.SUBSCRIPT:
                    self.children(part)
                else:
                    self.read(part)

    @reads("global_statement", "nonlocal_statement")
    def foreign(self, node: Node) -> None:
        for name in map(self.text.name, parts(node)):
            home = self.module if node.type == "global_statement" else self.scope.parent
            while home is not None and home.kind != MODULE and name not in home.history:
                home = home.parent
            if home is not None and self.scope.kind == FUNCTION:
                self.scope.foreign[name] = home

    @reads("import_statement")
    def import_(self, node: Node) -> None:
        for child in parts(node):
            if child.is_error:
                continue
            module, alias = self._aliased(child)
            slot = self.slots.add(Import(module))
            self.site(self.import_flags, node, slot)
            top = module.partition(".")[0]
            self.store(
                alias or top, slot if alias or top == module else self.slots.add(Import(top))
            )

    @reads("import_from_statement", "future_import_statement")
    def import_from(self, node: Node) -> None:
        names, module, level = parts(node), "__future__", 0
        if node.type == "import_from_statement":
            written = "".join(self.text.name(names.pop(0)).replace("\\", "").split())
            module = written.lstrip(".")
            level = len(written) - len(module)
        for child in names:
            if child.kind_id == syntax.WILDCARD_IMPORT:
                self.stars.append(Import(module, "", level))
                self.site(self.import_flags, node, self.slots.add(self.stars[-1]))
            elif not child.is_error:
                name, alias = self._aliased(child)
                slot = self.slots.add(Import(module, name, level))
                self.site(self.import_flags, node, slot)
                self.store(alias or name, slot)

    def _aliased(self, node: Node) -> tuple[str, str]:
        if node.kind_id != syntax.ALIASED_IMPORT:
            return self.text.dotted(node), ""
        return self.text.dotted(node.children[0]), self.text.name(node.children[-1])
