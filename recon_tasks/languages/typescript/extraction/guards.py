"""Finds the stretches of code in which a test says more about a receiver. Internal."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import VALUE, Scope
from recon_tasks.languages.typescript.extraction.syntax import arguments_of, field, unwrap
from recon_tasks.languages.typescript.terms import INSTANCE_OF, TYPE_GUARD

_PATH = re.compile(r"[\w$#]+(?:\.[\w$#]+){0,4}")
_MAY_TEST = re.compile(r"[(=]|instanceof").search
_EXITS = ("return_statement", "throw_statement", "continue_statement", "break_statement")
_BLOCKS = ("statement_block", "program", "switch_case", "switch_default")
_EQUALS = {"===": True, "==": True, "!==": False, "!=": False}
_MAX_OPERANDS = 6  # how deep a condition is read
_MAX_SEEN = 32  # how many earlier guards of a receiver are looked at
MAX_PATH = 100
_MAX_APPLIED = 4


class Test(NamedTuple):
    subject: Node
    kind: str  # as in `terms.Narrowed`
    against: list[Node]
    holds: bool


class Guard(NamedTuple):
    start: int
    end: int
    test: Test
    scope: Scope


_start = attrgetter("start")


class Guards:
    """A guard counts only if nothing in its stretch assigns to the receiver."""

    def __init__(self, outline: Outline) -> None:
        self._source = outline.source
        self._by_subject: dict[str, list[Guard]] = {}
        assigned: dict[str, list[int]] = {}
        for target, _, _ in outline.assignments if outline.branches else ():
            assigned.setdefault(self._path(target), []).append(target.start_byte)
        for offsets in assigned.values():
            offsets.sort()
        for branch, scope in outline.branches:
            for test, start, end in self._stretches(branch):
                path, since = self._path(test.subject), test.subject.start_byte
                steps = path.split(".")
                places = (assigned.get(".".join(steps[: n + 1]), ()) for n in range(len(steps)))
                if not any(bisect_left(it, since) < bisect_left(it, end) for it in places):
                    self._by_subject.setdefault(path, []).append(Guard(start, end, test, scope))
        self._by_subject.pop("", None)
        for guards in self._by_subject.values():
            guards.sort(key=_start)
        self.first_names = {path.partition(".")[0] for path in self._by_subject}  # of receivers

    def around(self, path: str, at: int, scope: Scope) -> list[Guard]:
        """The guards that hold where a receiver stands, the outermost first."""
        guards = self._by_subject.get(path)
        if guards is None:
            return []
        first = path.partition(".")[0]
        last = bisect_right(guards, at, key=_start)
        return [
            guard
            for guard in guards[max(last - _MAX_SEEN, 0) : last]
            if at < guard.end
            and guard.scope.find(first, VALUE) is scope.find(first, VALUE)
            and (first != "this" or guard.scope.this == scope.this)
        ][-_MAX_APPLIED:]

    def _path(self, node: Node) -> str:
        text = self._source.start(node, MAX_PATH + 1)
        return text if len(text) <= MAX_PATH and _PATH.fullmatch(text) else ""

    def _stretches(self, branch: Node) -> Iterator[tuple[Test, int, int]]:
        if branch.type == "switch_statement":
            yield from self._cases(branch)
            return
        condition = field(branch, "condition") or field(branch, "left")
        if condition is None:
            return
        start, end = condition.start_byte + 1, condition.end_byte  # it may be in parentheses
        if end - start < MAX_PATH and not _MAY_TEST(self._source.letters, start, end):
            return
        if not (tests := self._tests(condition, _MAX_OPERANDS)):
            return
        yes, no = field(branch, "consequence"), field(branch, "alternative")
        if operator := field(branch, "operator"):
            right = field(branch, "right")
            yes, no = (right, None) if operator.type == "&&" else (None, right)
        for test, holds in tests:
            taken, other = (yes, no) if holds else (no, yes)
            if taken is not None:
                yield test, taken.start_byte, taken.end_byte
            if other and branch.type == "if_statement" and _exits(other):
                block = branch.parent
                if block is not None and block.type in _BLOCKS:
                    yield test, branch.end_byte, block.end_byte

    def _tests(self, condition: Node, depth: int) -> list[tuple[Test, bool]]:
        """Each test that a condition implies, with the outcome of the condition that implies it."""
        node = unwrap(condition)
        test = None
        if node.type == "call_expression":
            callee, arguments = field(node, "function"), arguments_of(node)
            if callee and arguments and self._path(arguments[0]) and self._path(callee):
                test = Test(arguments[0], TYPE_GUARD, [callee], True)
        elif depth and (operator := field(node, "operator")):
            sign, operands = operator.type, children_of(node)
            if sign == "!":
                return [(it, not holds) for it, holds in self._tests(operands[0], depth - 1)]
            if sign in ("&&", "||"):
                inner = (it for operand in operands for it in self._tests(operand, depth - 1))
                return [it for it in inner if it[1] == (sign == "&&")]
            if sign == "instanceof":
                test = Test(operands[0], INSTANCE_OF, operands[1:], True)
            elif sign in _EQUALS:
                test = self._tagged(operands[0], operands[1:], _EQUALS[sign])
        return [(test, True), (Test(*test[:3], not test.holds), False)] if test else []

    def _tagged(self, tag: Node, values: list[Node], holds: bool) -> Test | None:
        """The test that `a.kind` is one of the values."""
        subject, name = field(tag, "object"), field(tag, "property")
        if subject and name and all(it.type in ("string", "member_expression") for it in values):
            return Test(subject, self._source.of(name), values, holds)
        return None

    def _cases(self, switch: Node) -> Iterator[tuple[Test, int, int]]:
        tag, reaching = unwrap(field(switch, "value") or switch), list[Node]()
        for case in children_of(field(switch, "body")) if tag.type == "member_expression" else ():
            reaching = [*reaching, field(case, "value") or case]
            if len(reaching) > _MAX_SEEN:
                return
            if test := self._tagged(tag, reaching, True):
                yield test, reaching[-1].end_byte, case.end_byte
            reaching = [] if _exits(case) else reaching


def _exits(node: Node) -> bool:
    """Whether a branch ends by leaving the statements around it."""
    while node.type in ("statement_block", "else_clause", "switch_case", "switch_default"):
        if not (inner := children_of(node)):
            return False
        node = inner[-1]
    return node.type in _EXITS
