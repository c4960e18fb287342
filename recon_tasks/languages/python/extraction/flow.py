"""Reading branches, loops and jumps, and joining what they bind. Internal."""

import re

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.bindings import Bindings
from recon_tasks.languages.python.extraction.conditions import Conditions
from recon_tasks.languages.python.extraction.imports import Imports
from recon_tasks.languages.python.extraction.outline import Outline
from recon_tasks.languages.python.extraction.scopes import INLINE, MODULE, Changes, Scopes
from recon_tasks.languages.python.extraction.syntax import children
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import Derived, Display, Either, Narrowed

MAX_CARRIED = 32
"""How many names that start as None are followed round one loop."""

_MAIN = re.compile(r"""__name__\s*==\s*['"]__main__['"]|['"]__main__['"]\s*==\s*__name__""")
_TYPE_CHECKING = re.compile(r"(not\s+)?(?:\w+\.)?TYPE_CHECKING(?(1)$|(?:$|\s+and\s))")
_IMPORT_ERROR = re.compile(r"\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b")
_COMPREHENSIONS = {
    "list_comprehension": "list", "set_comprehension": "set", "dictionary_comprehension": "dict",
    "generator_expression": "generator",
}  # fmt: skip


class Flow:
    def __init__(
        self,
        walk: Walk,
        scopes: Scopes,
        outline: Outline,
        conditions: Conditions,
        bindings: Bindings,
        imports: Imports,
    ) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots, self._table = scopes.slots, scopes.slots.table
        self._main_blocks, self._conditions = outline.main_blocks, conditions
        self._bindings, self._imports = bindings, imports
        self._has_guards = "TYPE_CHECKING" in walk.text.letters or "__main__" in walk.text.letters

    def _branch(self, known: Changes, node: Node | None) -> tuple[Changes, bool]:
        scope = self._scopes.current
        fork = scope.fork()
        if known:
            scope.narrow(known)
        self._walk.read(node)
        return scope.rewind(fork)

    def _forget_narrowing(self, branches: list[tuple[Changes, bool]], narrowed: Changes) -> None:
        """Where several branches go on, what was only narrowed is again what it was."""
        if sum(not ended for _, ended in branches) > 1:
            for changes, _ in branches:
                for key in narrowed.keys() & changes.keys():
                    expression = self._table[changes[key]]
                    if type(expression) is Narrowed and all(
                        type(self._table[other.get(key, 0)]) is Narrowed
                        for other, ended in branches
                        if not ended
                    ):
                        for other, _ in branches:
                            other.pop(key, None)

    @reads("if_statement")
    def if_(self, node: Node) -> None:
        scope, flags = self._scopes.current, self._imports.flags
        branches: list[tuple[Changes, bool]] = []
        failed: Changes = {}
        exhaustive = False
        for clause in (node, *node.named_children[2:]) if node.named_child_count > 2 else (node,):
            if clause is node or clause.kind_id == syntax.ELIF_CLAUSE:
                test = clause.child_by_field_id(syntax.CONDITION)
                holds, fails, _ = self._conditions.given(failed, test)
                if self._has_guards and test is not None:
                    written = self._text.of(syntax.unwrapped(test))
                    branches.append(self._guarded(clause, written, failed | holds))
                else:
                    block = clause.child_by_field_id(syntax.CONSEQUENCE)
                    branches.append(self._branch(failed | holds, block))
                failed = failed | fails
            elif clause.kind_id == syntax.ELSE_CLAUSE:
                branches.append(self._branch(failed, clause.child_by_field_id(syntax.BODY)))
                exhaustive = True
            elif clause.is_error:
                self._walk.read(clause)
        if not exhaustive:
            branches.append((dict(failed), False))
            if failed:
                scope.narrows = scope.narrows or any(type(key) is int for key in failed)
        self._imports.flags = flags
        if failed:
            self._forget_narrowing(branches, failed)
        scope.join(branches, self._slots)

    def _guarded(self, clause: Node, test: str, known: Changes) -> tuple[Changes, bool]:
        """The branch under a test that may be of `TYPE_CHECKING` or of `__main__`."""
        typing, before = _TYPE_CHECKING.match(test), self._imports.flags
        if typing and not typing[1]:
            self._imports.flags |= facts.TYPE_ONLY
        block = clause.child_by_field_id(syntax.CONSEQUENCE)
        branch = self._branch(known, block)
        self._imports.flags = before | (facts.TYPE_ONLY if typing and typing[1] else 0)
        if self._scopes.current.kind == MODULE and block is not None and _MAIN.fullmatch(test):
            self._main_blocks.append((self._text.line(clause), self._text.end_line(block)))
        return branch

    @reads("for_statement", "while_statement")
    def loop(self, node: Node) -> None:
        scope, add = self._scopes.current, self._slots.add
        target = node.child_by_field_id(syntax.LEFT)
        source = self._walk.read(node.child_by_field_id(syntax.RIGHT))
        # In `last = None`, then a loop that sets `last`, each round sees the one before.
        carried = []
        for name in sorted(scope.blanks)[:MAX_CARRIED]:
            if scope.names.get(name) == self._slots.none:
                scope.set(name, slot := add(Either((self._slots.none,))))
                carried.append((name, slot, len(scope.history.get(name, ()))))
        scope.blanks.clear()
        holds = self._conditions.condition(node.child_by_field_id(syntax.CONDITION))[0]
        fork = scope.fork()
        scope.narrow(holds)
        if target is not None:
            self._bind_each(node, target, source)
        self._walk.read(node.child_by_field_id(syntax.BODY))
        changes, _ = scope.rewind(fork)
        for name, slot, count in carried:
            later = scope.history.get(name, [])[count:]
            self._table[slot] = Either((self._slots.either([self._slots.none, *later]),))
            if not later:
                scope.set(name, self._slots.none)
                scope.blanks.add(name)
        scope.join([({}, False), (changes, False)], self._slots)
        if (otherwise := node.child_by_field_name("alternative")) is not None:
            scope.join([({}, False), self._branch({}, otherwise)], self._slots)

    def _bind_each(self, loop: Node, target: Node, source: int) -> None:
        operation = "aiter" if syntax.is_async(loop) else "iter"
        self._scopes.operate("for" if operation == "iter" else "async for", loop, source)
        self._bindings.bind(target, self._slots.derived(operation, source))

    @reads(*_COMPREHENSIONS)
    def comprehension(self, node: Node) -> int:
        outer = self._scopes.current
        inner = outer.inner(INLINE, outer.definition)
        element, *clauses = children(node) or [node]
        for clause in clauses:
            if clause.kind_id == syntax.FOR_IN_CLAUSE and len(found := children(clause)) > 1:
                source = self._walk.read(found[1])  # the first is evaluated in the outer scope
                self._scopes.current = inner
                self._bind_each(clause, found[0], source)
            else:
                for test in children(clause):
                    self._scopes.current.narrow(self._conditions.condition(test)[0])
        keys: tuple[int, ...] = ()
        if element.kind_id == syntax.PAIR:
            keys = (self._slots.add(Derived("many", self._walk.read(element.child(0)))),)
            value = self._walk.read(element.child_by_field_id(syntax.VALUE))
        else:
            value = self._walk.read(element)
        self._scopes.current = outer
        items = (self._slots.add(Derived("many", value)),)
        return self._slots.add(Display(_COMPREHENSIONS[node.type], items, keys))

    @reads("return_statement")
    def return_(self, node: Node) -> None:
        value = self._walk.read_inner(node) if node.child_count > 1 else self._slots.none
        self._scopes.current.returned.append(value)
        self._scopes.move("return", node, 0, value)
        self._scopes.current.ended = True

    @reads("continue_statement")
    def continue_(self, node: Node) -> None:
        self._scopes.current.ended = True

    @reads("raise_statement")
    def raise_(self, node: Node) -> None:
        self._walk.read_children(node)
        self._scopes.current.ended = True
        if node.child_count > 1:
            error = node.children[1]
            if error.kind_id == syntax.CALL:
                error = error.children[0]
            name = self._text.of(error)
            last = name.rpartition(".")[2]
            # `raise error` and `raise self.fail()` name no class.
            is_class = last.lstrip("_")[:1].isupper() and name.replace(".", "").isidentifier()
            if is_class:
                self._scopes.current.definition.raises.append(name)

    @reads("assert_statement")
    def assert_(self, node: Node) -> None:
        test, *message = children(node)
        holds = self._conditions.condition(test)[0]
        for child in message:
            self._walk.read(child)
        self._scopes.current.narrow(holds)

    @reads("try_statement")
    def try_(self, node: Node) -> None:
        scope, flags = self._scopes.current, self._imports.flags
        clauses = children(node)
        handlers = [clause for clause in clauses if clause.kind_id == syntax.EXCEPT_CLAUSE]
        catching = [self._catches_imports(handler) for handler in handlers]
        self._imports.flags |= facts.OPTIONAL if any(catching) else 0
        tried, ended = self._branch({}, clauses[0])
        self._imports.flags = flags
        otherwise = next((it for it in clauses if it.kind_id == syntax.ELSE_CLAUSE), None)
        changes, jumped = self._branch(tried, otherwise)
        branches = [(changes, ended or jumped)]
        partly = {
            key: self._slots.either([scope.names.get(key, slot), slot])
            for key, slot in tried.items()
        }
        for handler, catches in zip(handlers, catching, strict=True):
            # The fallback for a failed import is as optional as that import.
            falls_back = catches and "import" in self._text.of(clauses[0])
            self._imports.flags = flags | (facts.OPTIONAL if falls_back else 0)
            branches.append(self._branch(partly, handler))
        self._imports.flags = flags
        scope.join(branches, self._slots)
        for clause in clauses[1:]:
            if clause.kind_id not in (syntax.EXCEPT_CLAUSE, syntax.ELSE_CLAUSE):
                self._walk.read(clause)

    def _catches_imports(self, handler: Node) -> bool:
        caught = [child for child in children(handler) if child.kind_id != syntax.BLOCK]
        return not caught or any(_IMPORT_ERROR.search(self._text.of(child)) for child in caught)

    @reads("except_clause")
    def except_(self, node: Node) -> None:
        for child in children(node):
            if child.kind_id == syntax.AS_PATTERN:
                classes = self._walk.read(child.children[0])
                is_group = node.children[1].type == "*"
                caught = 0 if is_group else self._slots.derived("caught", classes)
                self._bindings.bind(child.children[-1], caught)
            else:
                self._walk.read(child)

    @reads("with_statement")
    def with_(self, node: Node) -> None:
        operation = "aenter" if syntax.is_async(node) else "enter"
        flags, ended = self._imports.flags, self._scopes.current.ended
        for clause in children(node):
            if clause.kind_id == syntax.BLOCK:
                self._walk.read(clause)
                continue
            for item in children(clause):
                value = syntax.unwrapped(item.children[0]) if item.child_count else item
                if value.kind_id == syntax.AS_PATTERN:
                    manager = self._walk.read(value.children[0])
                    self._bindings.bind(value.children[-1], self._slots.derived(operation, manager))
                else:
                    manager = self._walk.read(value)
                    written = self._text.of(value)
                    if "suppress(" in written and _IMPORT_ERROR.search(written):
                        self._imports.flags |= facts.OPTIONAL
                self._scopes.operate(
                    "with" if operation == "enter" else "async with", item, manager
                )
        self._imports.flags = flags
        self._scopes.current.ended = ended  # the manager may swallow an error
