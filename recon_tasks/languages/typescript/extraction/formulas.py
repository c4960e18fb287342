"""Turns expressions into formulas, once every name in the file is known. Internal."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node
from xxhash import xxh32_intdigest

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript import formulas as f
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.extraction import scopes, syntax
from recon_tasks.languages.typescript.extraction.forms import MAX_ARGUMENTS, MAX_TEXT, MAX_WIDTH
from recon_tasks.languages.typescript.extraction.names import Names
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import Definition, Function, Lazy, Scope
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, field
from recon_tasks.languages.typescript.formulas import NOTHING, Formula

# These keep the facts linear in the size of the file.
_MAX_STEPS = 300
_MAX_DEPTH = 30
_MAX_CHANGES = 24

_CONSTANTS = {"null": NOTHING, "undefined": NOTHING}
_CONSTANTS |= {"true": f.Constant(True), "false": f.Constant(False)}
_AROUND = (
    "parenthesized_expression", "non_null_expression", "satisfies_expression", "as_expression",
    "await_expression", "template_substitution",
)  # fmt: skip
_SHAPELESS = ("array", "unary_expression", "jsx_element", "jsx_self_closing_element")
_BODIES = (*FUNCTIONS, "function_declaration", "method_definition", "program")
_BRANCHES = ("if_statement", "ternary_expression")
_MAY_NOT_RUN = (
    "for_statement", "for_in_statement", "while_statement", "catch_clause", "switch_default",
    "ternary_expression", "binary_expression", *FUNCTIONS,
)  # fmt: skip
_CONTENTS = ("body", "headers")  # of a request: they are large, and no address is made of them
_AFFIX = re.compile(r"/(\^?)((?:\\[/.]|[\w-])+)[+*?]?(\$?)/g?")
_TRUE, _FALSE = _CONSTANTS["true"], _CONSTANTS["false"]


class Change(NamedTuple):
    """An assignment to a variable, or to one member of it."""

    target: Node
    value: Lazy | None
    scope: Scope
    member: str


class Formulas:
    """Makes formulas. Each public method makes one of bounded size."""

    def __init__(self, outline: Outline, names: Names) -> None:
        self._outline, self._source, self._names = outline, outline.source, names
        self._steps = self._depth = 0
        self.is_relative = False  # the last formula holds a parameter or `this`
        self._first_values: dict[Definition, tuple[Formula, int, bool]] = {}
        self._changes: dict[Definition, list[Change]] = {}
        for target, value, scope in outline.assignments:
            name = field(target, "property")
            variable = field(target, "object") if name else target
            if variable is not None and variable.type == "identifier":
                member = self._source.of(name) if name else ""
                found = scope.find(self._source.of(variable), scopes.VALUE)
                if found and member not in ("search", "hash"):
                    self._changes.setdefault(found, []).append(Change(target, value, scope, member))

    def _start(self) -> None:
        self._steps, self.is_relative = 0, False

    def of(self, value: Lazy | None) -> Formula:
        self._start()
        return self._lazy(value)

    def call(self, callee: Node, arguments: Sequence[Node], scope: Scope) -> f.Applied:
        self._start()
        return f.Applied(self._formula(callee, scope), self._arguments(arguments, scope))

    def routine(self, function: Function) -> f.Routine:
        self._start()
        return self._routine(function)

    def slots(self, function: Function) -> tuple[f.Slot, ...]:
        self._start()
        return self._slots(function)

    def condition(self, node: Node, scope: Scope) -> Formula:
        """The test of the `if` or `? :` that `node` is nearest inside, within its function."""
        self._start()
        for _ in range(_MAX_DEPTH):
            outer = node.parent
            if outer is None or outer.type in _BODIES:
                break
            if outer.type in _BRANCHES and (written := field(outer, "condition")) != node:
                test = self._test(written, None, scope)
                return test if node == field(outer, "consequence") else _negated(test)
            node = outer
        return _TRUE

    def _lazy(self, value: Lazy | None) -> Formula:
        if value is None or (node := value.expression) is None:
            return None
        formula = self._formula(node, value.scope)
        for step in value.steps:
            piece = step(terms.Free(""))
            if formula is None or not isinstance(piece, terms.Member):
                return None
            formula = f.Read(formula, piece.name)
        return formula

    def _formula(self, node: Node | None, scope: Scope) -> Formula:
        self._steps += 1
        if node is None or self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH:
            return None
        kind = node.type
        if kind == "string":
            return self._text(node, scope)
        self._depth += 1
        if kind in ("identifier", "shorthand_property_identifier"):
            formula = self._name(self._source.of(node), node, scope)
        elif kind == "member_expression" and (text := self._source.dotted(node)):
            formula = self._dotted(text, node, scope)
        else:
            formula = self._expression(node, kind, scope)
        self._depth -= 1
        return formula

    def _dotted(self, text: str, node: Node, scope: Scope) -> Formula:
        first, *rest = text.split(".")
        self._steps += len(rest)
        self._depth += len(rest)
        formula = self._this(first, scope) if first == "this" else self._name(first, node, scope)
        self._depth -= len(rest)
        for name in rest if formula is not None else ():
            formula = f.Read(formula, name)
        return formula

    def _this(self, word: str, scope: Scope) -> Formula:
        this = scope.this
        if this is None or this.side != scopes.INSTANCE:
            return f.Named(self._names.this(word, scope))
        self.is_relative = True
        self._names.defined(this.definition)
        return f.This(this.definition.key, word == "super")

    def _expression(self, node: Node, kind: str, scope: Scope) -> Formula:
        if kind in _SHAPELESS:
            return None
        if kind == "member_expression":
            owner, name = self._formula(field(node, "object"), scope), field(node, "property")
            return f.Read(owner, self._source.of(name)) if owner is not None and name else None
        if kind == "template_string":
            return self._text(node, scope)
        if kind in ("call_expression", "new_expression"):
            return self._call(node, scope)
        if kind in ("this", "super"):
            return self._this(kind, scope)
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if kind == "number":
            return self._source.of(node)[:20]
        if kind == "regex":
            found = _AFFIX.fullmatch(self._source.start(node, MAX_TEXT))
            is_affix = found is not None and bool(found[1]) != bool(found[3])
            return (
                f.Affix(syntax.unescape(found[2]), bool(found[1])) if found and is_affix else None
            )
        if kind == "meta_property":
            return f.Named(terms.Free(self._source.of(node)))
        if (defined := self._outline.defined.get(node.id)) and not defined.provisional:
            return f.Named(self._names.defined(defined))
        if kind in FUNCTIONS or kind == "method_definition":
            function = self._outline.functions.get(node.id)
            return self._routine(function) if function else None
        if kind == "object":
            return self._table(node, scope)
        return self._operation(node, kind, scope)

    def _operation(self, node: Node, kind: str, scope: Scope) -> Formula:
        if kind in _AROUND:
            return self._formula(next(iter(children_of(node)), None), scope)
        if kind == "subscript_expression":
            owner = self._formula(field(node, "object"), scope)
            return owner and f.Read(owner, self._formula(field(node, "index"), scope))
        if kind == "ternary_expression":
            yes, no = field(node, "consequence"), field(node, "alternative")
            test = self._test(field(node, "condition"), yes, scope)
            return f.Choice(test, self._formula(yes, scope), self._formula(no, scope))
        operator = field(node, "operator") if kind == "binary_expression" else None
        if operator is None or operator.type not in ("+", "&&", "||", "??"):
            return None
        left, right = field(node, "left"), field(node, "right")
        if operator.type == "&&":
            return f.Choice(self._test(left, right, scope), self._formula(right, scope), _FALSE)
        both = self._formula(left, scope), self._formula(right, scope)
        return f.Joined(both) if operator.type == "+" else f.Fallback(*both, operator.type == "??")

    def _text(self, node: Node, scope: Scope) -> Formula:
        """Only text that could be part of a URL is kept."""
        if node.type == "string" and "\\" not in (whole := self._source.start(node, MAX_TEXT)):
            text, query, _ = whole[1:-1].partition("?")
            return None if " " in text or len(text) >= MAX_TEXT - 2 else text + query
        pieces: list[Formula] = []
        for child in children_of(node)[:MAX_WIDTH]:
            if child.type == "template_substitution":
                pieces.append(self._formula(child, scope))
                continue
            text, query, _ = self._source.start(child, MAX_TEXT).partition("?")
            if " " in text or len(text) >= MAX_TEXT:
                return None
            pieces.append(syntax.unescape(text) + query)
            if query:
                break
        if len(pieces) == 1 and isinstance(pieces[0], str):
            return pieces[0]
        return f.Joined(tuple(pieces)) if pieces else ""

    def _call(self, node: Node, scope: Scope) -> Formula:
        call = self._outline.call_at(node, scope)
        if call is None:
            return None
        callee, arguments = call.callee, call.arguments
        first = arguments[0] if arguments else None
        if self._source.may_load and self._source.is_loader(callee):
            specifier = self._source.string(first)
            return f.Named(terms.Imported(specifier)) if specifier else None
        items = field(callee, "object") if call.name == "join" else None
        if items and items.type == "array" and self._source.of(callee).endswith("].join"):
            between = self._formula(first, scope)
            pieces = [(between, self._formula(it, scope)) for it in children_of(items)[:MAX_WIDTH]]
            return f.Joined(tuple(it for pair in pieces for it in pair)[1:])
        function = self._formula(callee, scope)
        is_new = node.type == "new_expression"
        return function and f.Applied(function, self._arguments(arguments, scope), is_new)

    def _arguments(self, nodes: Sequence[Node], scope: Scope) -> tuple[Formula, ...]:
        found: list[Formula] = []
        for node in nodes[:MAX_ARGUMENTS]:
            if node.type == "spread_element":
                return (*found, *[None] * (MAX_ARGUMENTS - len(found)))
            is_long = node.type in FUNCTIONS and node.end_byte - node.start_byte > 3 * MAX_TEXT
            found.append(None if is_long else self._formula(node, scope))
        return tuple(found)

    def _table(self, node: Node, scope: Scope) -> Formula:
        if node.named_child_count > MAX_WIDTH:
            return None
        entries: list[tuple[str, Formula]] = []
        for entry in children_of(node):
            key, value = syntax.entry_parts(entry)
            if (kind := key.type) == "spread_element":
                entries.append((terms.SPREAD, self._formula(children_of(entry)[0], scope)))
            elif kind == "computed_property_name":
                entries.append((terms.SPREAD, None))
            else:
                name = self._source.name(key)
                entries.append((name, None if name in _CONTENTS else self._formula(value, scope)))
        return f.Table(tuple(entries))

    def _routine(self, function: Function) -> f.Routine:
        result: Formula = None
        returned = function.returned if len(function.returned) <= _MAX_CHANGES else []
        for value in reversed(returned):
            node, formula = value.expression, self._lazy(value)
            if value is not returned[-1] and node is not None:
                formula = f.Choice(self._guard(node, None, value.scope), formula, result)
            result = formula
        return f.Routine(self._slots(function), result)

    def _slots(self, function: Function) -> tuple[f.Slot, ...]:
        slots = []
        for definition, name, position, scope in function.bound[:MAX_WIDTH]:
            member, default = "", self._lazy(definition.default) if definition.default else NOTHING
            if definition is not function.names[position]:
                holder = name.parent
                if holder is not None and holder.type.endswith("assignment_pattern"):
                    default, holder = self._formula(field(holder, "right"), scope), holder.parent
                if holder is None or holder.type == "array_pattern":
                    position = f.REST
                elif holder.type != "rest_pattern":
                    member = self._source.name(field(holder, "key") or name)
            if function.variadic and position == len(function.names) - 1:
                position = f.REST
            is_optional = position >= function.required
            slots.append(f.Slot(definition.key, position, member, default, is_optional))
        return tuple(slots)

    def _name(self, name: str, node: Node, scope: Scope) -> Formula:
        found = scope.find(name, scopes.VALUE)
        if found is None:
            return f.Named(terms.Free(name))
        if found.line or found.imported or found.is_object or found.is_loaded:
            return f.Named(found.term or self._names.defined(found))
        term = found.term or self._names.defined(found)
        changes = self._changes.get(found, ())
        if len(changes) > _MAX_CHANGES:
            return None
        value: Formula = NOTHING
        if found.argument is not None:
            function, position = found.argument
            owner = found.parent
            is_called = bool(owner and function in owner.functions and not owner.provisional)
            has_callers = is_called and not (owner and owner.has_jsx)
            self.is_relative |= has_callers
            value = f.Given(found.key, position >= function.required, has_callers)
        elif len(found.values) > (sum(not it.member for it in changes) if changes else 0):
            value = self._first_value(found)
        for change in changes:
            value = self._changed(value, change, node)
        is_plain = found.argument is not None or type(value) in (str, f.Joined, f.Table)
        return value if is_plain else f.Declaring(value, term)

    def _first_value(self, local: Definition) -> Formula:
        """It is made once, however often it is used, and counts each time."""
        if known := self._first_values.get(local):
            formula, steps, is_relative = known
            self._steps += steps
            self.is_relative |= is_relative
            if self._steps <= _MAX_STEPS and self._depth + steps <= _MAX_DEPTH:
                return formula
            self._steps -= steps
        before, was_relative, self.is_relative = self._steps, self.is_relative, False
        formula = self._lazy(local.values[0])
        steps = self._steps - before
        if self._steps <= _MAX_STEPS // 2 and self._depth + steps <= _MAX_DEPTH:  # no limit was met
            self._first_values[local] = formula, steps, self.is_relative
        self.is_relative |= was_relative
        return formula

    def _changed(self, old: Formula, change: Change, use: Node) -> Formula:
        """What a variable holds at `use`, given one more assignment."""
        if self._steps > _MAX_STEPS:
            return None
        assignment = change.target.parent
        if assignment is None or assignment.end_byte > use.start_byte:
            return old
        guard = self._guard(assignment, use, change.scope)
        if guard == _FALSE:
            return old
        operator = field(assignment, "operator")
        if operator is not None and operator.type == "+=" and not change.member:
            added = self._formula(field(assignment, "right"), change.scope)
            return f.Joined((old, added if guard == _TRUE else f.Choice(guard, added, "")))
        new = self._lazy(change.value)
        if change.member:
            new = f.Table(((terms.SPREAD, old), (change.member, new)))
        elif operator is not None:
            new = new and f.Fallback(old, new, operator.type == "??=")
        if guard != _TRUE and (change.member or operator is not None):
            self._steps *= 2  # `old` stands twice in the result
        if self._steps > _MAX_STEPS:
            return None
        return new if guard == _TRUE else f.Choice(guard, new, old)

    def _guard(self, node: Node, use: Node | None, scope: Scope) -> Formula:
        """The test that `node` has run by the time of `use`, or else in its function."""
        guard: Formula = _TRUE
        for _ in range(_MAX_DEPTH):
            outer = node.parent
            if outer is None or (use is None and outer.type in _BODIES):
                break
            if use is not None and outer.start_byte <= use.start_byte < outer.end_byte:
                is_other_branch = outer.type == "switch_body" or (
                    outer.type == "if_statement" and node == field(outer, "consequence")
                )
                return _FALSE if is_other_branch else guard
            test: Formula = None
            if outer.type == "if_statement":
                test = self._test(field(outer, "condition"), field(outer, "consequence"), scope)
                test = _negated(test) if node.type == "else_clause" else test
            elif outer.type == "switch_case" and outer.parent and outer.parent.parent:
                subject = self._formula(field(outer.parent.parent, "value"), scope)
                test = f.Same(subject, self._formula(field(outer, "value"), scope))
            elif outer.type in _MAY_NOT_RUN:
                test = self._undecided(outer)
            if test is not None:
                guard = test if guard == _TRUE else f.Choice(test, guard, _FALSE)
            node = outer
        return guard

    def _test(self, node: Node | None, guarded: Node | None, scope: Scope) -> Formula:
        """A test for a value that the guarded code goes on to use asks whether it is there."""
        self._steps += 1
        if node is None or self._steps > _MAX_STEPS // 2:
            return node and self._undecided(node)
        node = syntax.unwrap(node)
        operator = field(node, "operator")
        symbol = operator.type if operator else ""
        if symbol == "!":
            return _negated(self._test(field(node, "argument"), None, scope))
        left, right = field(node, "left"), field(node, "right")
        if symbol in ("&&", "||"):
            first, second = self._test(left, guarded, scope), self._test(right, guarded, scope)
            return f.Choice(first, *((second, _FALSE) if symbol == "&&" else (_TRUE, second)))
        if symbol in ("==", "===", "!=", "!=="):
            one, other = self._formula(left, scope), self._formula(right, scope)
            if one is None or other is None:
                return self._undecided(node)
            same = _negated(f.Present(one)) if other == NOTHING else f.Same(one, other)
            return _negated(same) if symbol[0] == "!" else same
        value = self._formula(node, scope)
        if value is None:
            return self._undecided(node)
        is_used = guarded and self._source.of(node) in self._source.start(guarded, MAX_TEXT)
        return f.Present(f.Fallback(value, NOTHING, False)) if is_used else value

    def _undecided(self, node: Node) -> Formula:
        return f.Undecided(xxh32_intdigest(self._source.start(node, MAX_TEXT).encode()))


def _negated(test: Formula) -> Formula:
    return f.Choice(test, _FALSE, _TRUE)
