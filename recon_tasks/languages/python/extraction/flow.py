"""Reading branches, loops and jumps, and joining what they bind. Internal."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.bindings import Bindings
from recon_tasks.languages.python.extraction.reader import reads
from recon_tasks.languages.python.extraction.scopes import INLINE, MODULE, Changes, Scope
from recon_tasks.languages.python.extraction.syntax import parts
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


class Flow(Bindings):
    def _branch(self, known: Changes, nodes: Iterable[Node | None]) -> tuple[Changes, bool]:
        scope = self.scope
        fork = scope.fork()
        if known:
            scope.narrow(known)
        for node in nodes:
            self.read(node)
        return scope.rewind(fork)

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
            for name in sorted(scope.blanks)[:MAX_CARRIED]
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

    @reads(*_COMPREHENSIONS)
    def comprehension(self, node: Node) -> int:
        outer = self.scope
        inner = Scope(INLINE, outer.definition, outer)
        element, *clauses = parts(node) or [node]
        for clause in clauses:
            if clause.kind_id == syntax.FOR_IN_CLAUSE and len(found := parts(clause)) > 1:
                source = self.read(found[1])  # the first is evaluated in the outer scope
                self.scope = inner
                operation = "aiter" if syntax.is_async(clause) else "iter"
                self.bind(found[0], self.derived(operation, source))
            else:
                for test in parts(clause):
                    self.scope.narrow(self.condition(test)[0])
        keys: tuple[int, ...] = ()
        if element.kind_id == syntax.PAIR:
            keys = (self.slots.add(Derived("many", self.read(element.child(0)))),)
            value = self.read(element.child_by_field_id(syntax.VALUE))
        else:
            value = self.read(element)
        self.scope = outer
        items = (self.slots.add(Derived("many", value)),)
        return self.slots.add(Display(_COMPREHENSIONS[node.type], items, keys))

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
