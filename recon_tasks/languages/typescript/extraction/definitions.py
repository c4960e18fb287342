"""Walks the declarations of functions and variables. Internal."""

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of, has_token
from recon_tasks.languages.typescript.extraction.functions import walk_function
from recon_tasks.languages.typescript.extraction.outline import Extent
from recon_tasks.languages.typescript.extraction.patterns import bind, is_load, targets
from recon_tasks.languages.typescript.extraction.scopes import Definition, Lazy, Scope, This
from recon_tasks.languages.typescript.extraction.signatures import declared_type, header
from recon_tasks.languages.typescript.extraction.stores import define_store
from recon_tasks.languages.typescript.extraction.syntax import (
    FUNCTIONS,
    arguments_of,
    field,
    holds_functions,
    unwrap,
)
from recon_tasks.languages.typescript.extraction.walker import Handlers, Walker
from recon_tasks.languages.typescript.facts import WHOLE
from recon_tasks.languages.typescript.terms import Each

# The commonest values that are no function, class or object literal, even inside.
_PLAIN = frozenset((
    "await_expression", "member_expression", "new_expression", "binary_expression", "identifier",
    "ternary_expression", "subscript_expression", "string", "template_string", "number", "array",
))  # fmt: skip

HANDLERS = Handlers()


def function_in(walker: Walker, value: Node | None, scope: Scope) -> Node | None:
    """The function that `value` is, casts and wrappers aside."""
    while value is not None and (value := unwrap(value)).type not in FUNCTIONS:
        is_cast = value.type == "as_expression"
        value = children_of(value)[0] if is_cast else walker.outline.wrapped(value, scope)
    return value


def unfrozen(walker: Walker, value: Node) -> Node:
    """Like `unwrap`, and the object inside `Object.freeze(…)` too."""
    value = unwrap(value)
    if value.type == "call_expression" and walker.source.start(value, 14) == "Object.freeze(":
        callee, arguments = field(value, "function"), arguments_of(value)
        if callee and callee.type == "member_expression" and len(arguments) == 1:
            is_whole = walker.source.start(callee, 14) == "Object.freeze"
            return unwrap(arguments[0]) if is_whole else value
    return value


def define_function(
    walker: Walker,
    definition: Definition,
    function: Node,
    at: Extent,
    scope: Scope,
    this: This | None = None,
) -> None:
    """Make `definition` the node of `function`."""
    kind = "method" if this else "function"
    walker.outline.make_node(definition, kind, at, header(walker, function))
    if definition.functions and not definition.functions[0].has_body:
        definition.end_line = walker.source.end_line(at.whole)  # overloads run on to the body
    walk_function(walker, function, scope, definition, this, at.doc_at)


def define_value(
    walker: Walker,
    definition: Definition,
    value: Node | None,
    at: Extent,
    scope: Scope,
    this: This | None = None,
) -> None:
    """Make `definition` the node for `name = value`, of the kind that the value calls for."""
    written = field(at.whole, "type")
    inner = scope.inner(definition)
    if this is not None and definition.parent is this.definition and not this.definition.is_object:
        inner.this = this
    annotation = walker.outline.annotation(written, at.doc_at, "@type", inner)
    definition.annotation = annotation or definition.annotation
    walker.visit(written, inner)
    function = function_in(walker, value, scope)
    if value is not None and definition.annotation is not None:
        walker.outline.contexts[(function or unwrap(value)).id] = definition.annotation
    if value is not None and function is not None:
        define_function(walker, definition, function, at, inner, this)
        walker.visit(value, inner)  # the wrappers: the function itself is not walked twice
        return
    plain = unfrozen(walker, value) if value is not None else None
    if plain is not None and plain.type == "class":
        walker.outline.defined[plain.id] = definition
        walker.doc_starts[plain.id] = at.doc_at
        return walker.visit(value, scope)
    walker.outline.make_node(definition, "variable", at, declared_type(walker, written))
    if plain is not None and plain.type == "object" and not definition.values:
        definition.is_object = True
        walker.outline.defined[plain.id] = definition
    elif plain is not None and plain.type == "call_expression":
        define_store(walker.outline, definition, plain, scope)
    if value is not None:
        definition.values.append(Lazy(value, inner))
        walker.visit(value, inner)


@HANDLERS.of("function_declaration", "generator_function_declaration", "function_signature")
def _function_declaration(walker: Walker, node: Node, scope: Scope) -> None:
    name = field(node, "name")
    text = walker.source.of(name) if name else "default"
    definition = walker.outline.declare("default" if text == "function" else text, scope)
    if text == "function" and scope is walker.outline.top:  # see the gaps in `parsing`
        walker.outline.export("default", Lazy(definition, scope))
    define_function(walker, definition, node, walker.extent(node), scope)


@HANDLERS.of(*FUNCTIONS, "method_definition")
def _function_expression(walker: Walker, node: Node, scope: Scope) -> None:
    if node.id in walker.outline.functions:
        return
    name = walker.callbacks.get(node.id)
    if name is None:
        walk_function(walker, node, scope)
    else:
        definition = walker.outline.define(name, scope.owner)
        definition.provisional = True
        define_function(walker, definition, node, Extent(node, node, -1), scope)


@HANDLERS.of("function_type", "constructor_type", "call_signature")
@HANDLERS.of("construct_signature", "method_signature")
def _signature(walker: Walker, node: Node, scope: Scope) -> None:
    walk_function(walker, node, scope)


@HANDLERS.of("lexical_declaration", "variable_declaration", "using_declaration")
def _variables(walker: Walker, node: Node, scope: Scope) -> None:
    home = (scope.hoists_to or scope) if node.type == "variable_declaration" else scope
    doc_at = walker.doc_start(node)
    for declarator in node.named_children:
        pattern = field(declarator, "name")
        if pattern is None or declarator.type != "variable_declarator":
            walker.visit(declarator, scope)
        else:
            _variable(walker, declarator, pattern, doc_at, scope, home)
            doc_at = -1


def _variable(
    walker: Walker, node: Node, pattern: Node, doc_at: int, scope: Scope, home: Scope
) -> None:
    outline, value, is_name = walker.outline, field(node, "value"), pattern.type == "identifier"
    if is_name and home is outline.top:
        value = _without_export(walker, pattern, value)
    is_loaded = value is not None and is_load(walker, value)
    is_node = home.is_top and not is_loaded
    is_plain = value is None or value.type in _PLAIN
    if is_name and (
        is_node
        or (value and not is_plain and (value.type == "class" or function_in(walker, value, scope)))
    ):
        definition = outline.declare(walker.source.of(pattern), home)
        return define_value(walker, definition, value, Extent(pattern, node, doc_at), scope)
    annotation, written = None, None if value and node.child_count == 3 else field(node, "type")
    if written is not None or doc_at in outline.docs:
        annotation = outline.annotation(written, doc_at, "@type", scope)
        walker.visit(written, scope)
    whole = None
    if value is not None:
        if annotation is not None:
            outline.contexts[unwrap(value).id] = annotation
        if is_name and not is_plain and holds_functions(plain := unfrozen(walker, value)):
            outline.defined[plain.id] = outline.declare(walker.source.of(pattern), home)
            outline.defined[plain.id].is_object = True
        walker.visit(value, scope)
        whole = Lazy(value, scope)
    if not is_name:
        whole, annotation = annotation or whole, None
    for definition, name, held in bind(walker, pattern, whole, scope, home):
        definition.annotation = annotation
        definition.is_loaded = is_loaded
        if value is not None:
            definition.values.append(held)
        if is_node:
            outline.make_node(definition, "variable", Extent(name, node, doc_at), "")


def _without_export(walker: Walker, name: Node, value: Node | None) -> Node | None:
    """The `x` of `var name = module.exports = x`, which exports the variable."""
    while value is not None and value.type == "assignment_expression":
        target = walker.source.of(children_of(value)[0])
        if target == "module.exports":
            walker.outline.export(WHOLE, Lazy(name, walker.outline.top))
        elif target != "exports":
            break
        value = children_of(value)[-1]
    return value


@HANDLERS.of("for_in_statement")
def _for_in(walker: Walker, node: Node, outer: Scope) -> None:
    scope = outer.inner()
    left, right = field(node, "left"), field(node, "right")
    if left is not None:
        item = Lazy(right, outer).then(Each) if right and has_token(node, "of") else None
        keyword = field(node, "kind")
        if keyword is None:
            walker.outline.assignments += [
                (*it, scope) for it in targets(walker, left, item, scope)
            ]
        else:
            home = (scope.hoists_to or scope) if keyword.type == "var" else scope
            for definition, _, held in bind(walker, left, item, scope, home):
                definition.values.append(held)
    walker.visit(right, outer)
    walker.visit(field(node, "body"), scope)


@HANDLERS.of("catch_clause")
def _catch(walker: Walker, node: Node, outer: Scope) -> None:
    scope = outer.inner()
    pattern = field(node, "parameter")
    if pattern is not None:
        for definition, _, _ in bind(walker, pattern, None, scope, scope):
            definition.values.append(None)
    walker.visit_children(node, scope, pattern)


@HANDLERS.of("required_parameter", "optional_parameter", "type_predicate")
def _labelled_element(walker: Walker, node: Node, scope: Scope) -> None:
    """The label in `[name: T]`, or the subject of `name is T`, is not a mention."""
    walker.visit(field(node, "type"), scope)
