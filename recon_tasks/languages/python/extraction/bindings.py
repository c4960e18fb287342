"""Reading what binds names: assignments, `del` and `global`. Internal."""

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.calls import Calls
from recon_tasks.languages.python.extraction.names import Names
from recon_tasks.languages.python.extraction.outline import Member, Outline
from recon_tasks.languages.python.extraction.scopes import (
    CLASS,
    FUNCTION,
    INLINE,
    MODULE,
    Scope,
    Scopes,
)
from recon_tasks.languages.python.extraction.slots import NAMED
from recon_tasks.languages.python.extraction.syntax import ATTRIBUTE, IDENTIFIER, children
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import Attribute, Call, Display, Either, Var

MAX_ENTRIES = 256
"""A longer display is not copied for each entry that is replaced."""


class Bindings:
    def __init__(
        self, walk: Walk, scopes: Scopes, outline: Outline, names: Names, calls: Calls
    ) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots, self._table = scopes.slots, scopes.slots.table
        self._outline, self._names, self._calls = outline, names, calls

    def store(self, name: str, slot: int) -> None:
        scope = self._scopes.current
        if scope.kind == FUNCTION:
            self._store_local(scope, name, slot)
            return
        scope.set(name, slot)
        if scope.kind != INLINE:
            self._outline.members[scope.prefix + name].stars = len(self._outline.stars)
            if scope.kind == MODULE:
                self._scopes.bound_global(name)

    def _store_local(self, scope: Scope, name: str, slot: int) -> None:
        scope.set(name, slot)
        if name not in scope.foreign:
            scope.history.setdefault(name, []).append(slot)
        elif scope.foreign[name] is self._scopes.module:
            self._outline.assigned_elsewhere.append((name, slot))
        else:
            scope.foreign[name].history.setdefault(name, []).append(slot)
        if slot == self._slots.none:
            scope.blanks.add(name)

    def assign(self, target: Node, value: int, statement: Node | None = None) -> None:
        """Bind a name. In a module or class, an assignment `statement` makes it a node."""
        name, scope = self._text.name(target), self._scopes.current
        if scope.kind == MODULE or scope.kind == CLASS:
            self._assign_member(name, target, value, statement)
            return
        held, holder = self._table[value], scope.prefix
        form = type(held)
        if name in scope.foreign and scope.foreign[name] is self._scopes.module:
            self._scopes.move("=", target, self._slots.shared(name, name), value)
            holder = ""
        if type(held) is Call and not held.holder and scope.kind == FUNCTION:
            held.holder = holder + name
        if name in scope.annotations:
            value = self._slots.add(facts.Typed(scope.annotations[name], value))
        elif form in NAMED or (form is Either and self._slots.is_choice_of_names(value)):
            value = self._slots.add(Either((value,)))  # so that the local is not a further use
        if scope.kind == FUNCTION:
            self._store_local(scope, name, value)
        else:
            scope.set(name, value)

    def _assign_member(self, name: str, target: Node, value: int, statement: Node | None) -> None:
        qualified, held = self._scopes.current.prefix + name, self._table[value]
        if type(held) is Call and not held.holder:
            held.holder = qualified
        if statement is not None:
            self._variable(qualified, target, statement)
        variable = self._slots.add(Var(qualified, value))
        self._scopes.move("=", target, variable, value)
        self.store(name, variable)

    def _variable(self, name: str, target: Node, statement: Node) -> None:
        if name and name not in self._outline.definitions and not name.endswith("."):
            line, end_line = self._text.line(target), self._text.end_line(statement)
            self._outline.definitions[name] = facts.Definition(name, "variable", line, end_line)

    def bind(self, target: Node, value: int, statement: Node | None = None) -> None:
        kind = target.kind_id
        if kind == IDENTIFIER:
            self.assign(target, value, statement)
        elif kind == ATTRIBUTE:
            self._set_attribute(target, value)
        elif kind in syntax.SEQUENCES:
            self._unpack(target, value, statement)
        elif kind == syntax.PARENTHESIZED or target.type == "as_pattern_target":
            for child in children(target):
                self.bind(child, value, statement)
        elif kind == syntax.SUBSCRIPT:
            operands = self._set_item("[]=", target, value)
            if target.named_child_count == 2:
                self._replace_entry(target.named_children[0], operands, value)
        else:
            self._walk.read_children(target)

    def _set_item(self, operation: str, target: Node, value: int = 0) -> list[int]:
        """Gives the slots of the container and its keys."""
        operands = self._walk.read_all(target.named_children)
        if len(operands) > 1 and operands[0]:
            item = self._slots.add(facts.Index(operands[0], tuple(operands[1:])))
            self._scopes.operate(operation, target, item, value)
        return operands

    def _replace_entry(self, table: Node, operands: list[int], value: int) -> None:
        """Read `table[key] = value` as a new display, where one of this scope has that key."""
        if table.kind_id != IDENTIFIER or self._text.name(table) not in self._scopes.current.names:
            return
        at, key = self._slots.at, operands[-1]
        display, literal = at(operands[0]), at(key)
        while type(display) is Var or type(display) is facts.Typed:
            display = at(display.value)
        if type(display) is not Display or type(literal) is not facts.Literal:
            return
        items = list(display.items[: MAX_ENTRIES + 1])
        if len(items) > MAX_ENTRIES or literal.value is None:
            return
        if key in display.keys:
            items[display.keys.index(key)] = value
        elif display.type == "list" and type(index := literal.value) is int:
            is_spread = any(type(at(item)) is facts.Derived for item in items)
            if is_spread or not -len(items) <= index < len(items):
                return
            items[index] = value
        else:
            return
        self.assign(table, self._slots.add(Display(display.type, tuple(items), display.keys)))

    def _unpack(self, target: Node, value: int, statement: Node | None) -> None:
        targets, source = children(target), self._table[value]
        if len(targets) == 1 and target.kind_id == syntax.TUPLE_PATTERN and target.child_count == 3:
            return self.bind(targets[0], value, statement)  # `(a) = b`
        items: tuple[facts.Term, ...] = ()
        if type(source) is Display and source.type in ("tuple", "list"):
            plain = all(type(self._slots.at(item)) is not facts.Derived for item in source.items)
            items = source.items if plain and len(source.items) == len(targets) else ()
        offset = 0
        for position, child in enumerate(targets):
            is_bridged = self._text.letters[child.start_byte - 1 : child.start_byte] == "*"
            if child.kind_id in syntax.STARRED or is_bridged:  # see `bridge_gaps`
                rest = self._slots.add(
                    Display("list", (self._slots.add(facts.Derived("star", value)),))
                )
                offset = len(targets)
                for name in [child] if is_bridged else children(child):
                    self.bind(name, rest, statement)
            elif items:
                self.bind(child, items[position], statement)  # type: ignore[arg-type]
            else:
                index = (self._slots.literal("unpack", position - offset),)
                self.bind(child, value and self._slots.add(facts.Index(value, index)), statement)

    def _set_attribute(self, target: Node, value: int) -> Member | None:
        slot, line = self._names.mention(target)
        attribute = self._table[slot]
        if type(attribute) is not Attribute or not attribute.base:
            return None
        self._scopes.sites += (facts.USE, line, slot)
        self._scopes.move("=", target, slot, value)
        if slot in self._scopes.current.names:
            self._scopes.current.set(slot, slot)  # no longer narrowed
        receiver = self._slots.at(attribute.base)
        if type(receiver) is not facts.Receiver:
            return None
        qualified = f"{receiver.owner}.{attribute.name}"
        member, call = self._outline.members[qualified], self._table[value]
        if type(call) is Call and not call.holder:
            call.holder = qualified
        if value not in member.on_instance and len(member.on_instance) < 16:
            member.on_instance += (value,)
        return member

    @reads("assignment")
    def assignment(self, node: Node) -> int:
        target, right = node.child_by_field_id(syntax.LEFT), node.child_by_field_id(syntax.RIGHT)
        if target is None:
            return self._walk.read_children(node)
        if (annotation := node.child_by_field_id(syntax.TYPE)) is not None:
            return self._annotated(node, target, annotation, right)
        value = 0 if right is None else self._walk.rules[right.kind_id](right)
        if target.kind_id == IDENTIFIER:
            self.assign(target, value, node)
        else:
            self.bind(target, value, node)
        return value

    def _annotated(self, node: Node, target: Node, annotation: Node, right: Node | None) -> int:
        declared, scope = self._walk.annotation(annotation), self._scopes.current
        value = self._walk.annotation(right, self._text.of(annotation).endswith("TypeAlias"))
        member = None
        if target.kind_id == ATTRIBUTE:
            member = self._set_attribute(target, value)
        elif target.kind_id != IDENTIFIER:
            self.bind(target, value, node)
        elif scope.kind == FUNCTION:
            scope.annotations[self._text.name(target)] = declared
            self.assign(target, value)
        else:
            name = scope.prefix + self._text.name(target)
            member = self._outline.members[name]
            if right is not None:
                self.assign(target, value, node)
            self._variable(name, target, node)
            if (variable := self._outline.definitions.get(name)) and variable.kind == "variable":
                variable.signature = variable.signature or f": {self._text.one_line(annotation)}"
        if member is not None and not member.written:
            member.annotation, member.written = declared, self._text.one_line(annotation)
        return value

    @reads("augmented_assignment")
    def augmented(self, node: Node) -> int:
        target = node.child_by_field_id(syntax.LEFT)
        before = self._walk.read(target)
        value = self._walk.read(node.child_by_field_id(syntax.RIGHT))
        operator = (node.child_by_field_id(syntax.OPERATOR) or node).type[:-1]
        self._scopes.operate(f"{operator}=", node, before, value)
        if target is not None and target.kind_id == IDENTIFIER:
            known = operator in facts.OPERATORS
            self.assign(
                target, self._slots.add(facts.Binary(operator, before, value)) if known else 0
            )
        return 0

    @reads("named_expression")
    def walrus(self, node: Node) -> int:
        value, inner = self._walk.read(node.child_by_field_id(syntax.VALUE)), self._scopes.current
        while self._scopes.current.kind == INLINE and self._scopes.current.parent is not None:
            self._scopes.current = self._scopes.current.parent
        self.assign(node.children[0], value)
        self._scopes.current = inner
        return value

    @reads("expression_statement")
    def expression_statement(self, node: Node) -> None:
        # One child is the rule, and to fetch it alone takes a third of the time.
        only = node.child(0) if node.child_count == 1 else None
        for child in node.named_children if only is None else (only,):
            kind = child.kind_id
            if kind == syntax.CALL:
                call = self._table[self._calls.call(child)]
                if type(call) is Call and call.arguments:
                    self._grow_list(child, call)
            elif kind != syntax.STRING or self._text.is_format(child):
                self._walk.rules[kind](child)

    def _grow_list(self, node: Node, call: Call) -> None:
        """Read `names.append(x)` as `names += [x]`, where `names` is a list made in this scope."""
        method = self._slots.at(call.function)
        if type(method) is not Attribute or method.name not in ("append", "extend", "insert"):
            return
        at, names = self._slots.at, self._scopes.current.names
        target = node.children[0].child_by_field_id(syntax.OBJECT) or node
        if target.kind_id != IDENTIFIER or self._text.name(target) not in names:
            return
        current = at(method.base)
        while type(current) is Var or type(current) is Either:
            current = at(current.value if isinstance(current, Var) else current.options[-1])
        is_sum = type(current) is facts.Binary and current.operator in "+|"
        if is_sum or (type(current) is Display and current.type == "list"):
            more = call.arguments[-1]
            if method.name != "extend":
                more = self._slots.add(Display("list", (more,)))
            self.assign(target, self._slots.add(facts.Binary("+", method.base, more)))

    @reads("delete_statement")
    def delete(self, node: Node) -> None:
        for target in children(node):
            for child in children(target) if target.kind_id in syntax.SEQUENCES else (target,):
                if child.kind_id == IDENTIFIER and self._scopes.current.kind == FUNCTION:
                    self.store(self._text.name(child), 0)
                elif child.kind_id == syntax.SUBSCRIPT:
                    self._set_item("del", child)
                else:
                    self._walk.read(child)

    @reads("global_statement", "nonlocal_statement")
    def foreign(self, node: Node) -> None:
        scope = self._scopes.current
        for name in map(self._text.name, children(node)):
            home = self._scopes.module if node.type == "global_statement" else scope.parent
            while home is not None and home.kind != MODULE and name not in home.history:
                home = home.parent
            if home is not None and scope.kind == FUNCTION:
                scope.foreign[name] = home
