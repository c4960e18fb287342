"""Turns expressions and types into terms, once every name in the file is known. Internal."""

from collections.abc import Iterable
from typing import Any

from tree_sitter import Node

from recon_tasks.languages.typescript.extraction import react
from recon_tasks.languages.typescript.extraction.annotations import type_term
from recon_tasks.languages.typescript.extraction.forms import (
    ARRAY,
    EMPTY,
    MAX_ARGUMENTS,
    MAX_DEPTH,
    MAX_TEXT,
    MAX_WIDTH,
    PROMISE,
    either,
    joined,
    loaded,
    member,
)
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import (
    INSTANCE,
    TYPE,
    VALUE,
    Definition,
    Function,
    Lazy,
    Scope,
)
from recon_tasks.languages.typescript.extraction.syntax import (
    FUNCTIONS,
    arguments_of,
    callee_of,
    parts,
    unescape,
    unwrap,
)
from recon_tasks.languages.typescript.facts import SPREAD, Op, Signature, Term

_ARGUMENT_DEPTH = 12  # what going into a call's arguments costs of MAX_DEPTH


class Terms:
    """Makes terms, and notes which definitions they name."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.source = outline.source
        self._depth = 0
        self._sites: dict[tuple[str, Term], dict[int, int]] = {}
        self.named: dict[str, Definition] = {}  # by key
        self.undeclared: list[Definition] = []  # grows as terms are made

    def of(self, lazy: Lazy | None) -> Term:
        if lazy is None:
            return None
        form, what, scope, steps = lazy
        term: Term
        if form == "expression":
            term = self.expression(what, scope)
        elif form == "type":
            term = self.type(what, scope)
        elif form in ("name", "any name"):
            term = self.dotted(
                self.source.text(what), scope, TYPE if form == "name" else TYPE | VALUE
            )
        elif form == "base":
            base = self.expression(what.child_by_field_name("value") or what, scope)
            term = base and (Op.NEW, base, self.type_arguments(what, scope), (), "")
        elif form == "call":
            term = self._invocation(what, scope, with_functions=False)
        elif form == "jsdoc":
            term = (Op.INSTANCE, self.dotted(what.removesuffix("[]"), scope, TYPE | VALUE), ())
            term = (Op.INSTANCE, ARRAY, (term,)) if what.endswith("[]") else term
        else:
            term = self.defined(what) if form == "definition" else what
        for op, operands in steps:
            term = member(term, *operands) if op == Op.MEMBER else term and (op, term, *operands)
        return term

    def defined(self, definition: Definition) -> Term:
        if definition.imported is not None and not definition.line:
            return definition.imported
        if definition.key not in self.named:
            self.named[definition.key] = definition
            self.undeclared.append(definition)
        return (Op.DEFINED, definition.key)

    def agreed(self, values: Iterable[Lazy | None]) -> Term:
        """The one term that all of the values have, `null` and `undefined` aside."""
        terms = {self.of(value) for value in values if not self._is_empty(value)}
        return terms.pop() if len(terms) == 1 else None

    def signature(self, function: Function) -> tuple[Any, ...]:
        if function.annotation is not None:
            returns = self.of(function.annotation)
        else:
            results = [r for r in function.returned if not self._is_empty(r)]
            returns = None if function.is_generator else either([self.of(r) for r in results])
            if function.is_async and returns is not None:
                returns = (Op.INSTANCE, PROMISE, ((Op.AWAIT, returns),))
        for parameter in function.type_parameters:
            self.defined(parameter)
        keys = tuple(parameter.key for parameter in function.type_parameters)
        parameters = tuple(map(self.of, function.parameters[:MAX_WIDTH]))
        return tuple(Signature(keys, parameters, function.required, function.variadic, returns))

    def expression(self, node: Node | None, scope: Scope) -> Term:
        if node is None or self._depth >= MAX_DEPTH:
            return None
        self._depth += 1
        term = self._expression(node, scope)
        self._depth -= 1
        return term

    def _expression(self, node: Node, scope: Scope) -> Term:
        kind = node.type
        if kind in ("identifier", "shorthand_property_identifier"):
            return self._name(self.source.text(node), scope, VALUE)
        if kind == "member_expression":
            name = node.child_by_field_name("property")
            receiver = self.expression(node.child_by_field_name("object"), scope)
            text = self.source.text(name) if name else ""
            if text not in ("then", "catch", "finally"):  # a type: `import("./a").B`
                receiver = loaded(receiver) or receiver
            return member(receiver, text) if text else None
        if kind in ("this", "super"):
            return self.this(kind, scope)
        if kind == "call_expression":
            return self._call(node, scope)
        if kind == "new_expression":
            return self._invocation(node, scope)
        if (inner := unwrap(node)) != node:
            return self._expression(inner, scope)
        if node.id in self._outline.defined:
            return self.defined(self._outline.defined[node.id])
        if kind in FUNCTIONS or kind == "method_definition":
            return self.function(node)
        if kind in ("string", "template_string"):
            return self._text(node, scope)
        if kind == "object":
            return self._object(node, scope)
        if kind == "number":
            return (Op.INSTANCE, (Op.GLOBAL, "Number"), ())
        if kind == "meta_property":
            return (Op.GLOBAL, self.source.text(node))
        return self._operation(node, parts(node), scope) if node.named_child_count else None

    def _operation(self, node: Node, operands: list[Node], scope: Scope) -> Term:
        kind = node.type
        if not operands:
            return None
        if kind == "as_expression":
            return self._cast(operands[0], operands[-1], scope)
        if kind == "type_assertion":
            return self._cast(operands[-1], parts(operands[0])[0], scope)
        if kind == "await_expression":
            awaited = self.expression(operands[0], scope)
            return awaited and (loaded(awaited) or (Op.AWAIT, awaited))
        if kind == "subscript_expression":
            whole, name = self.expression(operands[0], scope), self.source.string(operands[-1])
            if name is not None:
                return member(whole, name)
            digits = self.source.text(operands[-1]) if operands[-1].type == "number" else ""
            return whole and (
                Op.ITEM,
                whole,
                int(digits) if digits.isdecimal() and len(digits) < 4 else None,
            )
        if kind in ("assignment_expression", "sequence_expression"):
            return self.expression(operands[-1], scope)
        if kind == "instantiation_expression":
            return self.expression(operands[0], scope)
        if kind == "array" and len(operands) <= MAX_WIDTH:
            if any(operand.type == "spread_element" for operand in operands):
                copied = (
                    self.expression(parts(operands[0])[0], scope) if len(operands) == 1 else None
                )
                return copied and (Op.INSTANCE, ARRAY, ((Op.EACH, copied),))
            items = tuple(self.expression(operand, scope) for operand in operands)
            return (Op.TUPLE, items) if any(items) else None
        operator = node.child_by_field_name("operator") if kind == "binary_expression" else None
        symbol = operator.type if operator else ""
        if symbol == "+":
            return joined([self.expression(operand, scope) for operand in operands])
        if symbol == "&&":
            return self.expression(operands[-1], scope)
        if symbol in ("??", "||") or kind == "ternary_expression":
            options = [operand for operand in operands[-2:] if operand.type not in EMPTY]
            return either([self.expression(option, scope) for option in options])
        return None

    def _name(self, name: str, scope: Scope, spaces: int) -> Term:
        found = scope.find(name, spaces)
        if found is not None:
            return self.defined(found)
        if name.startswith("import("):  # in a type, masked for the grammar, or in JSDoc
            return (Op.IMPORT, name[8:-2], "")
        return (Op.GLOBAL, name)

    def dotted(self, text: str, scope: Scope, spaces: int) -> Term:
        end = text.find(")") + 1
        first, *rest = (part.strip() for part in text[end:].split("."))
        term = self._name(text[:end] + first, scope, spaces | VALUE if rest else spaces)
        for name in rest[:MAX_DEPTH]:
            term = member(term, name)
        return term

    def this(self, word: str, scope: Scope) -> Term:
        if scope.this is None:
            return None
        definition, side = scope.this
        itself = self.defined(definition)
        if word == "super":
            return (Op.BASE, definition.key, side == INSTANCE)
        return (Op.THIS, definition.key) if side == INSTANCE else itself

    def _cast(self, value: Node, written: Node, scope: Scope) -> Term:
        if self.source.text(written) in ("any", "const"):
            return self.expression(value, scope)
        return self.type(written, scope)

    def _call(self, node: Node, scope: Scope) -> Term:
        callee, arguments = callee_of(node), arguments_of(node)
        if callee is None:
            return None
        if callee.type == "import" or (
            callee.type == "identifier" and self.source.text(callee) == "require"
        ):
            specifier = self.source.string(arguments[0]) if arguments else None
            shadow = scope.find("require", VALUE)
            if specifier is not None and callee.type == "import":
                return (Op.INSTANCE, PROMISE, ((Op.IMPORT, specifier, ""),))
            if specifier is not None and not (shadow and shadow.kind == "function"):
                return (Op.IMPORT, specifier, "")
        if (inner := react.wrapped(node, scope, self.source)) is not None:
            return self.expression(inner, scope)
        if (specifier := react.lazily_loaded(node, scope, self.source)) is not None:
            return (Op.IMPORT, specifier, "default")
        term = self._invocation(node, scope)
        if term and term[1][0] == Op.MEMBER and term[1][2] == "bind" and len(arguments) == 1:
            bound: Term = term[1][1]
            return bound if arguments[0].type in ("this", "identifier", "null") else None
        written = node.child_by_field_name("function")
        return (Op.AWAIT, term) if term and written and written.type == "await_expression" else term

    def _invocation(self, node: Node, scope: Scope, *, with_functions: bool = True) -> Term:
        callee = self.expression(callee_of(node) or node.child_by_field_name("constructor"), scope)
        if callee is None:
            return None
        self._depth += _ARGUMENT_DEPTH
        arguments = self.arguments(arguments_of(node), scope, with_functions=with_functions)
        self._depth -= _ARGUMENT_DEPTH
        site = ""
        if self._may_be_imported(callee[1] if callee[0] == Op.MEMBER else callee):
            equals = self._sites.setdefault((scope.owner.key, callee), {})
            site = f"{scope.owner.key} {equals.setdefault(node.id, len(equals))}"
        op = Op.NEW if node.type == "new_expression" else Op.CALL
        return (op, callee, self.type_arguments(node, scope), arguments, site)

    def _may_be_imported(self, term: Any) -> bool:
        if term[0] != Op.DEFINED:
            return bool(term[0] == Op.IMPORT)
        return self.named[term[1]].is_loaded

    def arguments(
        self, nodes: list[Node], scope: Scope, *, with_functions: bool = True
    ) -> tuple[Term, ...]:
        return tuple(
            self.expression(node, scope)
            if position < MAX_ARGUMENTS and (with_functions or node.type not in FUNCTIONS)
            else None
            for position, node in enumerate(nodes[:MAX_WIDTH])
        )

    def function(self, node: Node) -> Term:
        function = self._outline.functions.get(node.id)
        return (Op.FUNCTION, (self.signature(function),)) if function else None

    def _text(self, node: Node, scope: Scope) -> Term:
        if node.end_byte - node.start_byte > MAX_TEXT:
            return None
        return joined(
            [
                self.expression(next(iter(parts(piece)), None), scope)
                if piece.type == "template_substitution"
                else unescape(self.source.text(piece))
                for piece in parts(node)
            ]
        )

    def _object(self, node: Node, scope: Scope) -> Term:
        entries: list[tuple[str, Term]] = [(SPREAD, None)] * (node.named_child_count > MAX_WIDTH)
        for entry in parts(node)[-MAX_WIDTH:]:
            key = entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry
            if entry.type == "spread_element":
                entries.append((SPREAD, self.expression(parts(entry)[0], scope)))
            elif key.type == "computed_property_name":
                entries.append((SPREAD, None))
            else:
                value = self.expression(entry.child_by_field_name("value") or entry, scope)
                entries.append((self.source.name(key), value))
        return (Op.SHAPE, tuple(entries))

    def _is_empty(self, value: Lazy | None) -> bool:
        if value is None or value.form != "expression" or value.steps:
            return False
        node = unwrap(value.what)
        while node.type == "assignment_expression":
            node = parts(node)[-1]
        return node.type in EMPTY or (
            node.type == "unary_expression" and self.source.text(node) == "void 0"
        )

    def type_arguments(self, node: Node, scope: Scope) -> tuple[Term, ...]:
        written = parts(node.child_by_field_name("type_arguments"))
        return tuple(self.type(argument, scope) for argument in written[:MAX_WIDTH])

    def type(self, node: Node | None, scope: Scope) -> Term:
        if node is None or self._depth >= MAX_DEPTH:
            return None
        self._depth += 1
        term = type_term(self, node, parts(node), scope)
        self._depth -= 1
        return term
