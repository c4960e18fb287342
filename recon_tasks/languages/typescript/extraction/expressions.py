"""Turns expressions and types into terms, once every name in the file is known. Internal."""

from collections.abc import Iterable

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import parts
from recon_tasks.languages.typescript.extraction import wrappers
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
from recon_tasks.languages.typescript.extraction.names import Names
from recon_tasks.languages.typescript.extraction.outline import Outline
from recon_tasks.languages.typescript.extraction.scopes import (
    TYPE,
    VALUE,
    Definition,
    Function,
    Lazy,
    Role,
    Scope,
)
from recon_tasks.languages.typescript.extraction.syntax import (
    FUNCTIONS,
    arguments_of,
    callee_of,
    unescape,
    unwrap,
)
from recon_tasks.languages.typescript.terms import (
    SPREAD,
    AllOf,
    Await,
    Call,
    Each,
    Entries,
    Form,
    Free,
    Imported,
    Item,
    Items,
    Lambda,
    Member,
    New,
    Signature,
    Term,
    Typed,
)

_ARGUMENT_DEPTH = 12  # what going into a call's arguments costs of MAX_DEPTH
_AROUND_A_TYPE = (
    "type_annotation",
    "parenthesized_type",
    "readonly_type",
    "constraint",
    "optional_type",
)


class Terms:
    """Makes terms. An expression may hold a type and a type an expression, so it makes both."""

    def __init__(self, outline: Outline) -> None:
        self.names = Names()
        self._outline = outline
        self._source = outline.source
        self._depth = 0
        self._labels: dict[tuple[str, Form], dict[int, int]] = {}

    def of(self, lazy: Lazy | None) -> Term:
        if lazy is None:
            return None
        what, scope, role, steps = lazy
        term: Term
        if isinstance(what, Node):
            term = self._written(what, scope, role)
        elif isinstance(what, str):
            term = Typed(self.names.dotted(what.removesuffix("[]"), scope, TYPE | VALUE))
            term = Typed(ARRAY, (term,)) if what.endswith("[]") else term
        else:
            term = self.names.defined(what) if isinstance(what, Definition) else what
        for step in steps:
            term = term and step(term)
        return term

    def _written(self, node: Node, scope: Scope, role: Role) -> Term:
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
                base = self.expression(node.child_by_field_name("value") or node, scope)
                return base and New(base, self.type_arguments(node, scope))
            case "call":
                return self._invocation(node, scope, with_functions=False)

    def agreed(self, values: Iterable[Lazy | None]) -> Term:
        """The one term that all of the values have, `null` and `undefined` aside."""
        terms = {self.of(value) for value in values if not self._is_empty(value)}
        return terms.pop() if len(terms) == 1 else None

    def signature(self, function: Function) -> Signature:
        if function.annotation is not None:
            returns = self.of(function.annotation)
        else:
            results = [r for r in function.returned if not self._is_empty(r)]
            returns = None if function.is_generator else either([self.of(r) for r in results])
            if function.is_async and returns is not None:
                returns = Typed(PROMISE, (Await(returns),))
        for parameter in function.type_parameters:
            self.names.defined(parameter)
        keys = tuple(parameter.key for parameter in function.type_parameters)
        parameters = tuple(map(self.of, function.parameters[:MAX_WIDTH]))
        return Signature(keys, parameters, function.required, function.variadic, returns)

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
            return self.names.plain(self._source.of(node), scope, VALUE)
        if kind == "member_expression":
            name = node.child_by_field_name("property")
            receiver = self.expression(node.child_by_field_name("object"), scope)
            text = self._source.of(name) if name else ""
            if text not in ("then", "catch", "finally"):  # a type: `import("./a").B`
                receiver = loaded(receiver) or receiver
            return member(receiver, text) if text else None
        if kind in ("this", "super"):
            return self.names.this(kind, scope)
        if kind == "call_expression":
            return self._call(node, scope)
        if kind == "new_expression":
            return self._invocation(node, scope)
        if (inner := unwrap(node)) != node:
            return self._expression(inner, scope)
        if node.id in self._outline.defined:
            return self.names.defined(self._outline.defined[node.id])
        if kind in FUNCTIONS or kind == "method_definition":
            return self.function(node)
        if kind in ("string", "template_string"):
            return self._text(node, scope)
        if kind == "object":
            return self._object(node, scope)
        if kind == "number":
            return Typed(Free("Number"))
        if kind == "meta_property":
            return Free(self._source.of(node))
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
            return awaited and (loaded(awaited) or Await(awaited))
        if kind == "subscript_expression":
            whole, name = self.expression(operands[0], scope), self._source.string(operands[-1])
            if name is not None:
                return member(whole, name)
            digits = self._source.of(operands[-1]) if operands[-1].type == "number" else ""
            position = int(digits) if digits.isdecimal() and len(digits) < 4 else None
            return whole and Item(whole, position)
        if kind in ("assignment_expression", "sequence_expression"):
            return self.expression(operands[-1], scope)
        if kind == "instantiation_expression":
            return self.expression(operands[0], scope)
        if kind == "array" and len(operands) <= MAX_WIDTH:
            if any(operand.type == "spread_element" for operand in operands):
                copied = (
                    self.expression(parts(operands[0])[0], scope) if len(operands) == 1 else None
                )
                return copied and Typed(ARRAY, (Each(copied),))
            items = tuple(self.expression(operand, scope) for operand in operands)
            return Items(items) if any(items) else None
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

    def _cast(self, value: Node, written: Node, scope: Scope) -> Term:
        if self._source.of(written) in ("any", "const"):
            return self.expression(value, scope)
        return self.type(written, scope)

    def _call(self, node: Node, scope: Scope) -> Term:
        callee, arguments = callee_of(node), arguments_of(node)
        if callee is None:
            return None
        if callee.type == "import" or (
            callee.type == "identifier" and self._source.of(callee) == "require"
        ):
            specifier = self._source.string(arguments[0]) if arguments else None
            shadow = scope.find("require", VALUE)
            if specifier is not None and callee.type == "import":
                return Typed(PROMISE, (Imported(specifier),))
            if specifier is not None and not (shadow and shadow.kind == "function"):
                return Imported(specifier)
        if (inner := wrappers.wrapped(self._outline, node, scope)) is not None:
            return self.expression(inner, scope)
        if (specifier := wrappers.lazily_loaded(self._outline, node, scope)) is not None:
            return Imported(specifier, "default")
        term = self._invocation(node, scope)
        match term:
            case Call(Member(bound, "bind")) if len(arguments) == 1:
                return bound if arguments[0].type in ("this", "identifier", "null") else None
        written = node.child_by_field_name("function")
        return Await(term) if term and written and written.type == "await_expression" else term

    def _invocation(self, node: Node, scope: Scope, *, with_functions: bool = True) -> Term:
        callee = self.expression(callee_of(node) or node.child_by_field_name("constructor"), scope)
        if callee is None:
            return None
        self._depth += _ARGUMENT_DEPTH
        arguments = self.arguments(arguments_of(node), scope, with_functions=with_functions)
        self._depth -= _ARGUMENT_DEPTH
        label = ""
        if self.names.may_be_imported(callee.owner if isinstance(callee, Member) else callee):
            equals = self._labels.setdefault((scope.owner.key, callee), {})
            label = f"{scope.owner.key} {equals.setdefault(node.id, len(equals))}"
        form = New if node.type == "new_expression" else Call
        return form(callee, self.type_arguments(node, scope), arguments, label)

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
        return Lambda(self.signature(function)) if function else None

    def _text(self, node: Node, scope: Scope) -> Term:
        if node.end_byte - node.start_byte > MAX_TEXT:
            return None
        return joined(
            [
                self.expression(next(iter(parts(piece)), None), scope)
                if piece.type == "template_substitution"
                else unescape(self._source.of(piece))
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
                entries.append((self._source.name(key), value))
        return Entries(tuple(entries))

    def _is_empty(self, value: Lazy | None) -> bool:
        if value is None or value.steps or (node := value.expression) is None:
            return False
        node = unwrap(node)
        while node.type == "assignment_expression":
            node = parts(node)[-1]
        return node.type in EMPTY or (
            node.type == "unary_expression" and self._source.of(node) == "void 0"
        )

    def type_arguments(self, node: Node, scope: Scope) -> tuple[Term, ...]:
        written = parts(node.child_by_field_name("type_arguments"))
        return tuple(self.type(argument, scope) for argument in written[:MAX_WIDTH])

    def type(self, node: Node | None, scope: Scope) -> Term:
        if node is None or self._depth >= MAX_DEPTH:
            return None
        self._depth += 1
        term = self._type(node, parts(node), scope)
        self._depth -= 1
        return term

    def _type(self, node: Node, operands: list[Node], scope: Scope) -> Term:
        kind = node.type
        if kind in ("type_identifier", "nested_type_identifier", "member_expression"):
            return Typed(self.names.dotted(self._source.of(node), scope, TYPE))
        if kind == "this_type":
            return self.names.this("this", scope)
        if kind == "predefined_type":
            name = self._source.of(node)
            return Typed(Free(name.title())) if name in ("string", "number", "boolean") else None
        if not operands:
            return None
        if kind in _AROUND_A_TYPE:
            return self.type(operands[0], scope)
        if kind == "generic_type":
            generic = self.names.dotted(self._source.of(operands[0]), scope, TYPE)
            return Typed(generic, self.type_arguments(node, scope))
        if kind == "array_type":
            return Typed(ARRAY, (self.type(operands[0], scope),))
        if kind == "tuple_type" and all(operand.type != "rest_type" for operand in operands):
            items = [operand.child_by_field_name("type") or operand for operand in operands]
            return Items(tuple(self.type(item, scope) for item in items[:MAX_WIDTH]))
        if kind == "union_type":
            options = [
                o
                for o in operands
                if o.end_byte - o.start_byte > 9 or self._source.of(o) not in EMPTY
            ]
            return either([self.type(option, scope) for option in options])
        if kind == "intersection_type":
            return AllOf(tuple(self.type(operand, scope) for operand in operands))
        if kind == "function_type":
            return self.function(node)
        if kind == "type_query":
            load = operands[0].type == "call_expression"
            return (
                Imported(self._source.string(arguments_of(operands[0])[0]) or "")
                if load and arguments_of(operands[0])
                else self.expression(operands[0], scope)
            )
        if kind == "lookup_type":
            whole = self.type(operands[0], scope)
            key = self._source.string(next(iter(parts(operands[-1])), None))
            return whole and (Item(whole) if key is None else member(whole, key))
        return self._object_type(operands, scope) if kind == "object_type" else None

    def _object_type(self, members: list[Node], scope: Scope) -> Term:
        if [entry.type for entry in members] == ["index_signature"]:
            item = self.type(members[0].child_by_field_name("type"), scope)
            return Typed(Free("Record"), (None, item))
        entries = []
        for entry in members[:MAX_WIDTH]:
            name = entry.child_by_field_name("name")
            if name is not None and entry.type == "method_signature":
                entries.append((self._source.name(name), self.function(entry)))
            elif name is not None and entry.type == "property_signature":
                entries.append(
                    (self._source.name(name), self.type(entry.child_by_field_name("type"), scope))
                )
        return Entries(tuple(entries))
