"""Turns expressions and types into terms, once every name in the file is known. Internal."""

from collections.abc import Sequence

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript import terms
from recon_tasks.languages.typescript.extraction import forms, scopes
from recon_tasks.languages.typescript.extraction.forms import MAX_DEPTH, MAX_WIDTH
from recon_tasks.languages.typescript.extraction.guards import MAX_PATH, Guards
from recon_tasks.languages.typescript.extraction.names import Names
from recon_tasks.languages.typescript.extraction.outline import LazyCall, Outline
from recon_tasks.languages.typescript.extraction.scopes import TYPE, VALUE, Lazy, Scope
from recon_tasks.languages.typescript.extraction.syntax import (
    FUNCTIONS,
    arguments_of,
    entry_parts,
    field,
    unescape,
    unwrap,
)
from recon_tasks.languages.typescript.terms import Form, Term

_ARGUMENT_DEPTH = 12  # what going into a call's arguments costs of MAX_DEPTH
_NAMES = ("identifier", "shorthand_property_identifier")
_TERMLESS = frozenset((
    "true", "false", "null", "undefined", "unary_expression", "regex", "jsx_element",
    "jsx_self_closing_element",
))  # fmt: skip
_MAY_BE_DEFINED = FUNCTIONS | {"object", "class", "method_definition"}
_OPERATIONS = frozenset((
    "as_expression", "type_assertion", "subscript_expression", "array",
    "assignment_expression", "sequence_expression", "instantiation_expression",
    "binary_expression", "ternary_expression",
))  # fmt: skip
_PRIMITIVES = {it: terms.Typed(terms.Free(it.title())) for it in ("string", "number", "boolean")}
_AROUND_A_TYPE = ("type_annotation", "parenthesized_type", "readonly_type", "optional_type")


class Terms:
    """Makes terms. An expression may hold a type and a type an expression, so it makes both."""

    def __init__(self, outline: Outline) -> None:
        self.names = Names()
        self._outline = outline
        self._source = outline.source
        self.guards = Guards(outline)
        self._depth = 0
        self._wholes: dict[tuple[int, scopes.Role], Term] = {}  # what several names take from
        self._labels: dict[tuple[str, Form], dict[int, int]] = {}

    def of(self, lazy: Lazy | None) -> Term:
        if lazy is None:
            return None
        what, scope = lazy.what, lazy.scope
        term: Term
        if isinstance(what, Node):
            if self._depth or (lazy.role == "expression" and not lazy.steps):
                term = self._written(what, scope, lazy.role)
            elif (key := (what.id, lazy.role)) in self._wholes:
                term = self._wholes[key]
            else:
                term = self._wholes[key] = self._written(what, scope, lazy.role)
        elif isinstance(what, str):
            term = terms.Typed(self.names.dotted(what.removesuffix("[]"), scope, TYPE | VALUE))
            term = terms.Typed(forms.ARRAY, (term,)) if what.endswith("[]") else term
        else:
            term = self.names.defined(what) if isinstance(what, scopes.Definition) else what
        for step in lazy.steps:
            term = term and step(term)
        return term

    def _written(self, node: Node, scope: Scope, role: scopes.Role) -> Term:
        match role:
            case "expression":
                return self.expression(node, scope)
            case "type":
                return self.type(node, scope)
            case "type name":
                return self.names.dotted(self._source.of(node), scope, TYPE)
            case "any name":
                return self.names.dotted(self._source.of(node), scope, TYPE | VALUE)
            case "base":
                base = self.expression(field(node, "value") or node, scope)
                return base and terms.New(base, self.type_arguments(node, scope))
        call = self._outline.call_at(node, scope)
        return self._invocation(node, call, scope, with_functions=False) if call else None

    def agreed(self, values: Sequence[Lazy | None]) -> Term:
        """The one term that all of the values have, `null` and `undefined` aside."""
        if len(values) == 1:  # an empty one has no term
            return self.of(values[0])
        found = {self.of(value) for value in values if not self._is_empty(value)}
        return found.pop() if len(found) == 1 else None

    def signature(self, function: scopes.Function) -> terms.Signature:
        if function.annotation is not None:
            returns = self.of(function.annotation)
        else:
            returns = self._result(function.returned) if not function.is_generator else None
            if function.is_async and returns is not None:
                returns = terms.Typed(forms.PROMISE, (terms.Await(returns),))
        for parameter in function.type_parameters:
            self.names.defined(parameter)
        keys = tuple([parameter.key for parameter in function.type_parameters])
        parameters = tuple(map(self.of, function.parameters[:MAX_WIDTH]))
        counts = function.required, function.variadic
        return terms.Signature(keys, parameters, *counts, returns, self._predicate(function))

    def _result(self, returned: list[Lazy]) -> Term:
        options = []
        for value in returned:
            if (term := self.of(value)) is not None:
                options.append(term)
            elif not self._is_empty(value):
                return None  # and the rest need not be made
        return options[0] if len(options) == 1 else forms.either(options)

    def _predicate(self, function: scopes.Function) -> Term:
        written = function.annotation
        if written and isinstance(node := written.what, Node) and node.type.startswith("type_pred"):
            predicate = node if node.type == "type_predicate" else children_of(node)[0]
            first, subject = next(iter(function.names), None), field(predicate, "name")
            if first and subject and first.name == self._source.of(subject):
                return self.type(field(predicate, "type"), written.scope)
        return None

    def expression(self, node: Node | None, scope: Scope) -> Term:
        if node is None or self._depth >= MAX_DEPTH:
            return None
        kind = node.type
        if kind in _NAMES:
            return self.names.plain(self._source.of(node), scope, VALUE)
        if kind == "member_expression" and (text := self._source.dotted(node)):
            return self.dotted(text, node.start_byte, scope)
        if kind == "string":
            return self._string(node, scope)
        self._depth += 1
        if kind == "call_expression":
            term = self._call(node, scope)
        elif kind == "await_expression":
            operands = children_of(node)
            awaited = self.expression(operands[0], scope) if operands else None
            term = awaited and (forms.loaded(awaited) or terms.Await(awaited))
        elif kind == "member_expression":
            term = self._member(node, scope)
        elif kind == "object" and node.id not in self._outline.defined:
            term = self._object(node, scope)
        else:
            term = self._other(node, kind, scope)
        self._depth -= 1
        return term

    def dotted(self, text: str, start: int, scope: Scope) -> Term:
        """The term of what `Source.dotted` gave."""
        path, *rest = text.split(".")
        if self._depth + len(rest) >= MAX_DEPTH:
            return None
        term = self.names.first(path, scope)
        if term is None:
            return None
        if path in self.guards.first_names:
            for name in rest:
                term = terms.Member(self._narrowed(term, path, start, scope), name)
                path = f"{path}.{name}"
        else:
            for name in rest:
                term = terms.Member(term, name)
        return term

    def _member(self, node: Node, scope: Scope) -> Term:
        written, name = field(node, "object"), field(node, "property")
        receiver = self.expression(written, scope)
        if receiver is None or written is None or name is None:
            return None
        text = self._source.of(name)
        if self.guards.first_names and written.type != "call_expression":
            path = self._source.start(written, MAX_PATH + 1)
            receiver = self._narrowed(receiver, path, written.start_byte, scope)
        return forms.member(receiver, text)

    def of_result(self, call: Node, name: str, scope: Scope) -> Term:
        """The term of `a().b`, where that is no part of another."""
        self._depth = 2
        receiver = self._call(call, scope)
        self._depth = 0
        return receiver and forms.member(receiver, name)

    def _other(self, node: Node, kind: str, scope: Scope) -> Term:
        if kind == "number":
            return _PRIMITIVES[kind]
        if kind in _TERMLESS:
            return None
        if kind in _MAY_BE_DEFINED and (defined := self._outline.defined.get(node.id)):
            return self.names.defined(defined)
        if kind in FUNCTIONS or kind == "method_definition":
            return self.function(node)
        if kind in ("this", "super"):
            return self.names.this(kind, scope)
        if kind == "new_expression":
            call = self._outline.call_at(node, scope)
            return self._invocation(node, call, scope) if call else None
        if kind == "template_string":
            return self._text(node, scope)
        if kind == "meta_property":
            return terms.Free(self._source.of(node))
        if (inner := unwrap(node)) is node:
            return self._operation(node, children_of(node), scope) if kind in _OPERATIONS else None
        self._depth -= 1  # parentheses are no level
        term = self.expression(inner, scope)
        self._depth += 1
        return term

    def _narrowed(self, term: Form, path: str, start: int, scope: Scope) -> Form:
        for _, _, test, there in self.guards.around(path, start, scope):
            # What a test is against is not narrowed in turn, so the work stays bounded.
            against = tuple([self._plain(it, there) for it in test.against])
            term = terms.Narrowed(term, test.kind, against, test.holds)
        return term

    def _plain(self, node: Node, scope: Scope) -> Term:
        if node.type == "string":
            return self._string(node, scope)
        text = self._source.start(node, 100)
        return (
            self.names.dotted(text, scope, VALUE) if text.replace(".", "").isidentifier() else None
        )

    def _operation(self, node: Node, operands: list[Node], scope: Scope) -> Term:
        kind = node.type
        if not operands:
            return None
        if kind == "as_expression":
            return self._cast(operands[0], operands[-1], scope)
        if kind == "type_assertion":
            return self._cast(operands[-1], children_of(operands[0])[0], scope)
        if kind == "subscript_expression":
            whole, name = self.expression(operands[0], scope), self._source.string(operands[-1])
            if name is not None:
                return whole and terms.Member(whole, name)
            digits = self._source.of(operands[-1]) if operands[-1].type == "number" else ""
            position = int(digits) if digits.isdecimal() and len(digits) < 4 else None
            return whole and terms.Item(whole, position)
        if kind in ("assignment_expression", "sequence_expression"):
            return self.expression(operands[-1], scope)
        if kind == "instantiation_expression":
            return self.expression(operands[0], scope)
        if kind == "array" and len(operands) <= MAX_WIDTH:
            if any(operand.type == "spread_element" for operand in operands):
                spread = children_of(operands[0])[0] if len(operands) == 1 else None
                copied = self.expression(spread, scope)
                return copied and terms.Typed(forms.ARRAY, (terms.Each(copied),))
            items = tuple(self.expression(operand, scope) for operand in operands)
            return terms.Items(items) if any(items) else None
        operator = field(node, "operator") if kind == "binary_expression" else None
        symbol = operator.type if operator else ""
        if symbol == "+":
            return forms.joined([self.expression(operand, scope) for operand in operands])
        if symbol == "&&":
            return self.expression(operands[-1], scope)
        if symbol in ("??", "||") or kind == "ternary_expression":
            options = [operand for operand in operands[-2:] if operand.type not in forms.EMPTY]
            return forms.either([self.expression(option, scope) for option in options])
        return None

    def _cast(self, value: Node, written: Node, scope: Scope) -> Term:
        if self._source.of(written) in ("any", "const"):
            return self.expression(value, scope)
        return self.type(written, scope)

    def _call(self, node: Node, scope: Scope) -> Term:
        outline, call = self._outline, self._outline.call_at(node, scope)
        if call is None:
            return None
        first = call.arguments[0] if call.arguments else None
        if self._source.may_load and self._source.is_loader(call.callee):
            specifier, shadow = self._source.string(first), scope.find("require", VALUE)
            if specifier is not None and call.callee.type == "import":
                return terms.Typed(forms.PROMISE, (terms.Imported(specifier),))
            if specifier is not None and not (shadow and shadow.kind == "function"):
                return terms.Imported(specifier)
        if outline.may_wrap:
            if (inner := outline.wrapped(node, scope)) is not None:
                return self.expression(inner, scope)
            if (specifier := outline.lazily_loaded(node, scope)) is not None:
                return terms.Imported(specifier, "default")
        if call.dotted == "expect" and outline.is_inert(call.dotted, scope):
            return None  # half of the calls in a test, and its matchers lead nowhere
        term = self._invocation(node, call, scope)
        if term is None:
            return None
        callee = term.callee
        if type(callee) is terms.Member and callee.name == "bind" and len(call.arguments) == 1:
            is_plain = call.arguments[0].type in ("this", "identifier", "null")
            return callee.owner if is_plain else None
        is_awaited = call.written is not call.callee and call.written.type == "await_expression"
        return terms.Await(term) if is_awaited else term

    def callee(self, call: LazyCall, scope: Scope) -> Term:
        if call.dotted:
            return self.dotted(call.dotted, call.callee.start_byte, scope)
        return self.expression(call.callee, scope)

    def _invocation(
        self, node: Node, call: LazyCall, scope: Scope, *, with_functions: bool = True
    ) -> terms.Call | terms.New | None:
        callee = self.callee(call, scope)
        if callee is None:
            return None
        arguments: tuple[Term, ...] = ()
        if call.arguments:
            self._depth += _ARGUMENT_DEPTH
            arguments = self.arguments(call.arguments, scope, with_functions=with_functions)
            self._depth -= _ARGUMENT_DEPTH
        label = ""
        if self.names.may_be_imported(callee.owner if type(callee) is terms.Member else callee):
            equals = self._labels.setdefault((scope.owner.key, callee), {})
            label = f"{scope.owner.key} {equals.setdefault(node.id, len(equals))}"
        form = terms.New if node.type == "new_expression" else terms.Call
        return form(
            callee, self.type_arguments(node, scope) if call.types else (), arguments, label
        )

    def arguments(
        self, nodes: list[Node], scope: Scope, *, with_functions: bool = True
    ) -> tuple[Term, ...]:
        if len(nodes) == 1 and with_functions:
            return (self.expression(nodes[0], scope),)
        found = [
            self.expression(node, scope) if with_functions or node.type not in FUNCTIONS else None
            for node in nodes[: forms.MAX_ARGUMENTS]
        ]
        if len(nodes) > forms.MAX_ARGUMENTS:
            found += [None] * len(nodes[forms.MAX_ARGUMENTS : MAX_WIDTH])
        return tuple(found)

    def function(self, node: Node) -> Term:
        function = self._outline.functions.get(node.id)
        return terms.Lambda(self.signature(function)) if function else None

    def _string(self, node: Node, scope: Scope) -> Term:
        text = self._source.letters[node.start_byte + 1 : node.end_byte - 1]
        if "\\" in text or not text.isascii():
            return self._text(node, scope)
        if " " in text or len(text) + 2 > forms.MAX_TEXT:
            return None
        return terms.Template((text,) if text else ())

    def _text(self, node: Node, scope: Scope) -> Term:
        if node.end_byte - node.start_byte > forms.MAX_TEXT:
            return None
        pieces = [
            self.expression(next(iter(children_of(piece)), None), scope)
            if piece.type == "template_substitution"
            else unescape(self._source.of(piece))
            for piece in children_of(node)
        ]
        return forms.joined(pieces)

    def _object(self, node: Node, scope: Scope) -> Term:
        entries: list[tuple[str, Term]] = [(terms.SPREAD, None)] * (
            node.named_child_count > MAX_WIDTH
        )
        for entry in children_of(node)[-MAX_WIDTH:]:
            key, value = entry_parts(entry)
            if (kind := key.type) == "spread_element":
                entries.append((terms.SPREAD, self.expression(children_of(entry)[0], scope)))
            elif kind == "computed_property_name":
                entries.append((terms.SPREAD, None))
            else:
                entries.append((self._source.name(key), self.expression(value, scope)))
        return terms.Entries(tuple(entries))

    def _is_empty(self, value: Lazy | None) -> bool:
        if value is None or value.steps or (node := value.expression) is None:
            return False
        node = unwrap(node)
        while node.type == "assignment_expression":
            node = children_of(node)[-1]
        return node.type in forms.EMPTY or (
            node.type == "unary_expression" and self._source.of(node) == "void 0"
        )

    def type_arguments(self, node: Node, scope: Scope) -> tuple[Term, ...]:
        written = field(node, "type_arguments")
        return (
            tuple([self.type(it, scope) for it in children_of(written)[:MAX_WIDTH]])
            if written
            else ()
        )

    def type(self, node: Node | None, scope: Scope) -> Term:
        if node is None or self._depth >= MAX_DEPTH:
            return None
        self._depth += 1
        term = self._type(node, scope)
        self._depth -= 1
        return term

    def _type(self, node: Node, scope: Scope) -> Term:
        kind = node.type
        if kind in ("type_identifier", "nested_type_identifier", "member_expression"):
            return terms.Typed(self.names.dotted(self._source.of(node), scope, TYPE))
        if kind == "this_type":
            return self.names.this("this", scope)
        if kind == "predefined_type":
            return _PRIMITIVES.get(self._source.of(node))
        if not (operands := children_of(node)):
            return None
        if kind == "type_annotation" and operands[0].type == "literal_type":  # a discriminant
            literal = operands[0].named_child(0) or node
            return self._string(literal, scope) if literal.type == "string" else None
        if kind in _AROUND_A_TYPE or kind == "constraint":
            return self.type(operands[0], scope)
        if kind == "generic_type":
            generic = self.names.dotted(self._source.of(operands[0]), scope, TYPE)
            return terms.Typed(generic, self.type_arguments(node, scope))
        if kind == "array_type":
            return terms.Typed(forms.ARRAY, (self.type(operands[0], scope),))
        if kind == "tuple_type" and all(operand.type != "rest_type" for operand in operands):
            items = [field(operand, "type") or operand for operand in operands]
            return terms.Items(tuple(self.type(item, scope) for item in items[:MAX_WIDTH]))
        if kind == "union_type":
            options = [it for it in operands if self._source.start(it, 10) not in forms.EMPTY]
            return forms.either([self.type(option, scope) for option in options])
        if kind == "intersection_type":
            return terms.AllOf(tuple(self.type(operand, scope) for operand in operands))
        if kind == "function_type":
            return self.function(node)
        if kind == "type_query":
            if operands[0].type == "call_expression" and (loads := arguments_of(operands[0])):
                return terms.Imported(self._source.string(loads[0]) or "")
            return self.expression(operands[0], scope)
        if kind == "lookup_type":
            whole = self.type(operands[0], scope)
            key = self._source.string(next(iter(children_of(operands[-1])), None))
            return whole and (terms.Item(whole) if key is None else terms.Member(whole, key))
        return self._object_type(operands, scope) if kind == "object_type" else None

    def _object_type(self, members: list[Node], scope: Scope) -> Term:
        if [entry.type for entry in members] == ["index_signature"]:
            item = self.type(field(members[0], "type"), scope)
            return terms.Typed(terms.Free("Record"), (None, item))
        entries = []
        for entry in members[:MAX_WIDTH]:
            name = field(entry, "name")
            if name is not None and entry.type == "method_signature":
                entries.append((self._source.name(name), self.function(entry)))
            elif name is not None and entry.type == "property_signature":
                entries.append((self._source.name(name), self.type(field(entry, "type"), scope)))
        return terms.Entries(tuple(entries))
