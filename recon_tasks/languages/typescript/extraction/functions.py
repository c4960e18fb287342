"""Walks a function: its type parameters, parameters and body. Internal."""

from functools import partial

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of
from recon_tasks.languages.typescript.extraction import scopes
from recon_tasks.languages.typescript.extraction.outline import Extent
from recon_tasks.languages.typescript.extraction.patterns import bind
from recon_tasks.languages.typescript.extraction.scopes import (
    Definition,
    Function,
    Lazy,
    Scope,
    This,
)
from recon_tasks.languages.typescript.extraction.signatures import declared_type
from recon_tasks.languages.typescript.extraction.syntax import FUNCTIONS, field, kinds_in
from recon_tasks.languages.typescript.extraction.walker import Walker, note_result
from recon_tasks.languages.typescript.terms import Parameter

_TYPED = ("required_parameter", "optional_parameter")
_RESULTS = frozenset(("type_annotation", "asserts_annotation", "type_predicate_annotation"))
_PROPERTY_MODIFIERS = frozenset(("accessibility_modifier", "readonly", "override_modifier"))


def walk_function(
    walker: Walker,
    node: Node,
    outer: Scope,
    definition: Definition | None = None,
    this: This | None = None,
    doc_at: int = -1,
) -> Function:
    """Walk anything that has parameters. With a definition, that is the source of its edges."""
    kind, parts = node.type, {child.type: child for child in node.children}
    body = parts.get("statement_block") or field(node, "body")
    function = Function(body is not None, "async" in parts, "*" in parts)
    walker.outline.functions[node.id] = function
    if kind != "arrow_function" and kind in FUNCTIONS:
        own_name = field(node, "name")
        if own_name is not None:
            outer = outer.inner()
            itself = walker.outline.declare(walker.source.of(own_name), outer)
            itself.values.append(Lazy(definition, outer) if definition else None)
    scope = Scope(definition or outer.owner, outer, outer.this, function)
    if kind != "arrow_function" and (this or body is not None):
        scope.this = this
        if (
            definition
            and not this
            and walker.source.is_javascript
            and definition.name[:1].isupper()
        ):
            scope.this = This(definition, scopes.INSTANCE)  # a constructor from before `class`
    if definition is not None:
        definition.functions.append(function)
        if function.is_async:
            definition.tag("async")
        walker.outline.defined[node.id] = definition
    if "type_parameters" in parts:
        function.type_parameters = list(type_parameters(walker, node, scope))

    listed = parts.get("formal_parameters")
    if listed is None and (single := field(node, "parameter")):
        _parameter(walker, single, node, scope, function, doc_at)
    elif listed is not None and listed.named_child_count:
        for parameter in children_of(listed):
            _parameter(walker, parameter, node, scope, function, doc_at)
    returns = None
    if body is None or not _RESULTS.isdisjoint(parts):
        returns = field(node, "return_type") or field(node, "type")
    if returns is not None or doc_at in walker.outline.docs:
        walker.visit(returns, scope)
        function.annotation = walker.outline.annotation(returns, doc_at, "@returns", scope)
    if body is not None:
        optional, walker.optional = walker.optional, False
        if body.type == "statement_block":
            walker.visit_all(body.named_children, scope)
        else:
            note_result(walker, body, scope)
            walker.visit(body, scope)
        walker.optional = optional
    return function


def type_parameters(walker: Walker, node: Node, scope: Scope) -> tuple[Definition, ...]:
    found = []
    for parameter in children_of(field(node, "type_parameters")):
        name, bound = (field(parameter, "name"), field(parameter, "constraint"))
        if name is not None:
            definition = walker.outline.declare(walker.source.of(name), scope, scopes.TYPE)
            definition.kind = "parameter"
            definition.meaning = Lazy(bound, scope, "type") if bound else None
            walker.visit_children(parameter, scope, name)
            found.append(definition)
    return tuple(found)


def _parameter(
    walker: Walker, node: Node, parent: Node, scope: Scope, function: Function, doc_at: int
) -> None:
    kind, pattern = node.type, node
    written = default = None
    parts = kinds_in(node) if kind in _TYPED else []
    if len(parts) == 1:
        pattern = node.children[0]
    elif parts == ["identifier", "type_annotation"]:
        pattern, written = node.children
        walker.visit(written, scope)
    elif kind in _TYPED:
        if (found := field(node, "pattern")) is None:
            return
        pattern, written, default = found, field(node, "type"), field(node, "value")
        walker.visit_children(node, scope, pattern)
        for decorator in node.children_by_field_name("decorator") if "decorator" in parts else ():
            walker.outline.decorators.append((scope.owner, decorator, scope, node))
    shape = pattern.type
    plain = pattern if shape == "identifier" else field(pattern, "left") or pattern
    name = walker.source.of(plain) if plain.type == "identifier" else ""
    annotation = walker.outline.annotation(written, doc_at, name, scope)
    if shape == "this":
        itself = walker.outline.declare("this", scope)
        itself.annotation = annotation
        scope.this = This(itself, scopes.STATIC)
        return
    position = len(function.parameters)
    function.parameters.append(annotation)
    is_rest = shape == "rest_pattern"
    if is_rest:
        function.variadic, pattern = True, children_of(pattern)[0]
    elif default is None and kind not in ("optional_parameter", "assignment_pattern"):
        function.required = position + 1
    value = annotation
    if value is None and not is_rest and parent.id in walker.outline.contexts:
        value = walker.outline.contexts[parent.id].then(partial(Parameter, position=position))
    if default is None and shape != "identifier":
        default = field(pattern, "right")
    fallback = Lazy(default, scope) if default else None
    if value is None and default is not None and default.type == "new_expression":
        value = fallback
    function.names.append(None)
    for definition, written_name, held in bind(walker, pattern, value, scope, scope):
        function.bound.append((definition, written_name, position, scope))
        definition.argument = function, position
        definition.annotation = held
        definition.values.append(None)
        if name:
            function.names[-1], definition.default = definition, fallback
            definition.is_parameter = function in scope.owner.functions[-1:]
    if name and scope.this and not _PROPERTY_MODIFIERS.isdisjoint(parts):
        member = walker.outline.member(scope.this.definition, scopes.INSTANCE, name)
        member.annotation = annotation
        walker.outline.make_node(
            member,
            "variable",
            Extent(pattern, node, node.start_byte),
            declared_type(walker, written),
        )
