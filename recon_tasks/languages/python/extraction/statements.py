"""Reading statements: assignments, imports and the flow between them. Internal."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.expressions import NAMED, Expressions, reads
from recon_tasks.languages.python.extraction.scopes import (
    CLASS,
    FUNCTION,
    INLINE,
    MODULE,
    Changes,
    Member,
    Scope,
)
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
    Narrowed,
    Typed,
    Var,
)

_MAIN = re.compile(r"""__name__\s*==\s*['"]__main__['"]|['"]__main__['"]\s*==\s*__name__""")
_TYPE_CHECKING = re.compile(r"(not\s+)?(?:\w+\.)?TYPE_CHECKING(?(1)$|(?:$|\s+and\s))")
_IMPORT_ERROR = re.compile(r"\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b")


class Statements(Expressions):
    """The second third of the reader."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.definitions: dict[str, Definition] = {"": self.module.definition}
        self.members: dict[str, Member] = {}
        self.stars: list[Import] = []
        self.main_blocks: list[tuple[int, int]] = []
        self.assigned_elsewhere: list[tuple[str, int]] = []  # through `global`
        self.import_flags = facts.IMPORT

    def member(self, name: str) -> Member:
        member = self.members.get(name)
        if member is None:
            member = self.members[name] = Member()
        return member

    # Binding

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
            self.member(scope.prefix + name).stars = len(self.stars)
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
        elif type(expression) in NAMED or self.is_choice_of_names(value):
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
        items: tuple[facts.Expr, ...] = ()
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
        slot, name = self.mention(target)
        attribute = self.table[slot]
        if type(attribute) is not Attribute or not attribute.base:
            return None
        self.site(USE, name, slot)
        if slot in self.scope.names:
            self.scope.set(slot, slot)  # no longer narrowed
        receiver = self.table[attribute.base]  # type: ignore[index]
        if type(receiver) is not facts.Receiver:
            return None
        qualified = f"{receiver.owner}.{attribute.name}"
        member, call = self.member(qualified), self.table[value]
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
            member = self.member(name)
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
        for child in node.named_children:
            kind = child.kind_id
            if kind == syntax.CALL:
                self._grow_list(child, self.call(child))
            elif kind != syntax.STRING or "f" in self.text.string(child)[0]:
                self.read(child)

    def _grow_list(self, node: Node, slot: int) -> None:
        """Read `names.append(x)` as `names += [x]`, where `names` is a list made in this scope."""
        table: list[facts.Expr] = self.table
        call = table[slot]
        if type(call) is not Call or not call.arguments:
            return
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

    # Imports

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

    # Flow

    def _branch(self, known: Changes, nodes: Iterable[Node | None]) -> tuple[Changes, bool]:
        scope = self.scope
        fork = scope.fork()
        if known:
            scope.narrow(known)
        for node in nodes:
            self.read(node)
        changes, ended = scope.rewind(fork)
        return changes, ended

    def _join(self, branches: list[tuple[Changes, bool]], narrowed: Changes) -> None:
        """Join branches. Where several go on, what was only narrowed is again what it was."""
        if narrowed and sum(not ended for _, ended in branches) > 1:
            for changes, _ in branches:
                for key in narrowed.keys() & changes.keys():
                    expression = self.table[changes[key]]
                    if type(expression) is Narrowed and all(
                        type(self.table[other.get(key, 0)]) is Narrowed
                        for other, ended in branches
                        if not ended
                    ):
                        for other, _ in branches:
                            other.pop(key, None)
        self.scope.join(branches, self.slots)

    @reads("if_statement")
    def if_(self, node: Node) -> None:
        scope, flags = self.scope, self.import_flags
        branches: list[tuple[Changes, bool]] = []
        failed: Changes = {}
        exhaustive = False
        for clause in (node, *node.named_children[2:]):
            if clause.kind_id == syntax.ELSE_CLAUSE:
                branches.append(self._branch(failed, [clause.child_by_field_id(syntax.BODY)]))
                exhaustive = True
            elif clause is node or clause.kind_id == syntax.ELIF_CLAUSE:
                test = clause.child_by_field_id(syntax.CONDITION)
                holds, fails, _ = self.given(failed, test)
                written = self.text.of(syntax.unwrapped(test)) if test is not None else ""
                typing = _TYPE_CHECKING.match(written) if "TYPE_CHECKING" in written else None
                before = self.import_flags
                if typing and not typing[1]:
                    self.import_flags |= facts.TYPE_ONLY
                block = clause.child_by_field_id(syntax.CONSEQUENCE)
                branches.append(self._branch(failed | holds, [block]))
                self.import_flags = before | (facts.TYPE_ONLY if typing and typing[1] else 0)
                failed = failed | fails
                if scope.kind == MODULE and block is not None and _MAIN.fullmatch(written):
                    self.main_blocks.append((self.text.line(clause), self.text.end_line(block)))
            elif clause.is_error:
                self.read(clause)
        if not exhaustive:
            branches.append((dict(failed), False))
            scope.narrows = scope.narrows or any(type(key) is int for key in failed)
        self.import_flags = flags
        self._join(branches, failed)

    @reads("for_statement", "while_statement")
    def loop(self, node: Node) -> None:
        scope, add = self.scope, self.slots.add
        target = node.child_by_field_id(syntax.LEFT)
        source = self.read(node.child_by_field_id(syntax.RIGHT))
        # In `last = None`, then a loop that sets `last`, each round sees the one before.
        carried = {
            name: add(Either((self.slots.none,)))
            for name in sorted(scope.blanks)
            if scope.names.get(name) == self.slots.none
        }
        scope.blanks.clear()
        scope.narrow(dict(carried.items()))
        counts = {name: len(scope.history.get(name, ())) for name in carried}
        holds = self.condition(node.child_by_field_id(syntax.CONDITION))[0]
        fork = scope.fork()
        scope.narrow(holds)
        if target is not None:
            self.bind(target, self.derived("aiter" if syntax.is_async(node) else "iter", source))
        self.read(node.child_by_field_id(syntax.BODY))
        changes, _ = scope.rewind(fork)
        for name, slot in carried.items():
            later = scope.history.get(name, [])[counts[name] :]
            self.table[slot] = Either((self.slots.either([self.slots.none, *later]),))
            if not later:
                scope.set(name, self.slots.none)
                scope.blanks.add(name)
        scope.join([({}, False), (changes, False)], self.slots)
        if (otherwise := node.child_by_field_name("alternative")) is not None:
            scope.join([({}, False), self._branch({}, [otherwise])], self.slots)

    @reads("return_statement")
    def return_(self, node: Node) -> None:
        self.scope.returned.append(self.inner(node) if node.child_count > 1 else self.slots.none)
        self.scope.ended = True

    @reads("continue_statement")
    def continue_(self, node: Node) -> None:
        self.scope.ended = True

    @reads("raise_statement")
    def raise_(self, node: Node) -> None:
        self.children(node)
        self.scope.ended = True
        if node.child_count > 1:
            error = node.children[1]
            if error.kind_id == syntax.CALL:
                error = error.children[0]
            name, definition = self.text.of(error), self.scope.definition
            last = name.rpartition(".")[2]
            # `raise error` and `raise self.fail()` name no class.
            is_class = last.lstrip("_")[:1].isupper() and name.replace(".", "").isidentifier()
            if is_class and name not in definition.raises:
                definition.raises += (name,)

    @reads("assert_statement")
    def assert_(self, node: Node) -> None:
        test, *message = parts(node)
        holds = self.condition(test)[0]
        for part in message:
            self.read(part)
        self.scope.narrow(holds)

    @reads("try_statement")
    def try_(self, node: Node) -> None:
        scope, flags = self.scope, self.import_flags
        clauses = parts(node)
        handlers = [clause for clause in clauses if clause.kind_id == syntax.EXCEPT_CLAUSE]
        catching = [self._catches_imports(handler) for handler in handlers]
        self.import_flags |= facts.OPTIONAL if any(catching) else 0
        tried, ended = self._branch({}, clauses[:1])
        self.import_flags = flags
        otherwise = [clause for clause in clauses if clause.kind_id == syntax.ELSE_CLAUSE]
        changes, jumped = self._branch(tried, otherwise)
        branches = [(changes, ended or jumped)]
        partly = {
            key: self.slots.either([scope.names.get(key, slot), slot])
            for key, slot in tried.items()
        }
        for handler, catches in zip(handlers, catching, strict=True):
            # The fallback for a failed import is as optional as that import.
            falls_back = catches and "import" in self.text.of(clauses[0])
            self.import_flags = flags | (facts.OPTIONAL if falls_back else 0)
            branches.append(self._branch(partly, [handler]))
        self.import_flags = flags
        scope.join(branches, self.slots)
        for clause in clauses[1:]:
            if clause.kind_id not in (syntax.EXCEPT_CLAUSE, syntax.ELSE_CLAUSE):
                self.read(clause)

    def _catches_imports(self, handler: Node) -> bool:
        caught = [part for part in parts(handler) if part.kind_id != syntax.BLOCK]
        return not caught or any(_IMPORT_ERROR.search(self.text.of(part)) for part in caught)

    @reads("except_clause")
    def except_(self, node: Node) -> None:
        for part in parts(node):
            if part.kind_id == syntax.AS_PATTERN:
                classes = self.read(part.children[0])
                is_group = node.children[1].type == "*"
                self.bind(part.children[-1], 0 if is_group else self.derived("caught", classes))
            else:
                self.read(part)

    @reads("with_statement")
    def with_(self, node: Node) -> None:
        operation = "aenter" if syntax.is_async(node) else "enter"
        flags, ended = self.import_flags, self.scope.ended
        for clause in parts(node):
            if clause.kind_id == syntax.BLOCK:
                self.read(clause)
                continue
            for item in parts(clause):
                value = syntax.unwrapped(item.children[0]) if item.child_count else item
                if value.kind_id == syntax.AS_PATTERN:
                    manager = self.read(value.children[0])
                    self.bind(value.children[-1], self.derived(operation, manager))
                else:
                    self.read(value)
                    written = self.text.of(value)
                    if "suppress(" in written and _IMPORT_ERROR.search(written):
                        self.import_flags |= facts.OPTIONAL
        self.import_flags = flags
        self.scope.ended = ended  # the manager may swallow an error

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

    def enter(self, scope: Scope) -> None:
        self.scope, self.sites = scope, scope.definition.sites
