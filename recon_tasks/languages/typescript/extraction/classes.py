"""Walks what has members: classes, interfaces, aliases, enums, namespaces, objects. Internal."""

import re
from functools import partial

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of, has_token
from recon_tasks.languages.typescript.extraction import definitions, scopes
from recon_tasks.languages.typescript.extraction.functions import type_parameters, walk_function
from recon_tasks.languages.typescript.extraction.outline import Extent
from recon_tasks.languages.typescript.extraction.scopes import Definition, Lazy, Scope, This
from recon_tasks.languages.typescript.extraction.signatures import header
from recon_tasks.languages.typescript.extraction.syntax import (
    callee_of,
    field,
    holds_functions,
    key_of,
    kinds_in,
)
from recon_tasks.languages.typescript.extraction.walker import Handlers, Walker
from recon_tasks.languages.typescript.facts import CALLED, IMPLEMENTS
from recon_tasks.languages.typescript.terms import Member

_METHODS = ("method_definition", "method_signature", "abstract_method_signature")
_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_TAGS = {"static": "static", "abstract": "abstract", "get": "property", "set": "property"}
_MAY_HOLD_FUNCTION = re.compile(r"=>|\)\s*[{:/]").search

HANDLERS = Handlers()


@HANDLERS.of("class", "class_declaration", "abstract_class_declaration")
def _class(walker: Walker, node: Node, outer: Scope) -> None:
    name, body = field(node, "name"), field(node, "body")
    text = walker.source.of(name) if name else "<class>"
    if node.type == "class":
        definition = walker.outline.defined.get(node.id) or walker.outline.define(text, outer.owner)
        definition.in_block |= node.id not in walker.outline.defined
    else:
        definition = walker.outline.declare(text, outer)
    definition.spaces |= scopes.VALUE | scopes.TYPE
    walker.outline.defined[node.id] = definition
    scope = outer.inner(definition)
    scope.names[text] = definition
    definition.type_parameters = type_parameters(walker, node, scope)
    definition.tags = tuple(tag for tag in definition.tags if tag != "interface")
    definition.tag(*["abstract"] * has_token(node, "abstract"))
    walker.outline.make_node(definition, "class", walker.extent(node), _heading(walker, node))
    for child in node.named_children:
        if child.type == "decorator":
            decorate(walker, definition, child, outer)
        elif child.type == "class_heritage":
            _heritage(walker, child, definition, scope)
    _members(walker, body, definition, scope)


def _heading(walker: Walker, node: Node) -> str:
    """The type parameters and bases of a class or interface, as written."""
    return "".join(
        " " * (child.type != "type_parameters") + walker.source.of(child)
        for child in node.named_children
        if child.type in ("type_parameters", "class_heritage", "extends_type_clause")
    )


def _heritage(walker: Walker, node: Node, definition: Definition, scope: Scope) -> None:
    for clause in children_of(node):
        if clause.type == "implements_clause":
            definition.implements += _type_bases(walker, clause, IMPLEMENTS, scope)
            continue
        base = field(clause, "value") if clause.type == "extends_clause" else clause
        if base is not None:
            definition.extends = (Lazy(clause, scope, "base"), *definition.extends)
            if not walker.refer("inherits", base, scope):
                walker.outline.mention("inherits", base, callee_of(base) or base, scope)
            walker.visit(field(clause, "type_arguments") if clause != base else None, scope)


def _type_bases(walker: Walker, clause: Node, kind: str, scope: Scope) -> tuple[Lazy, ...]:
    for base in children_of(clause):
        name = (field(base, "name") if base.type == "generic_type" else None) or base
        walker.outline.mention(kind, name, name, scope, "type name")
        walker.visit(field(base, "type_arguments"), scope)
    return tuple(Lazy(base, scope, "type") for base in children_of(clause))


def decorate(walker: Walker, definition: Definition, decorator: Node, outer: Scope) -> None:
    scope = outer.inner(definition)
    walker.outline.decorators.append((definition, decorator, scope, None))
    for expression in children_of(decorator):
        callee = callee_of(expression) or expression
        if walker.refer("decorated_by", callee, scope):
            definition.decorators += (walker.source.of(callee),)
        walker.visit(field(expression, "arguments"), scope)


def _members(walker: Walker, body: Node | None, owner: Definition, scope: Scope) -> None:
    decorators: list[Node] = []  # TypeScript's grammar puts a method's before it, not inside
    for node in body.named_children if body else ():
        name = field(node, "name") or field(node, "property")
        if node.type == "decorator":
            decorators.append(node)
        elif name is not None and node.type in (*_METHODS, *_FIELDS):
            _member(walker, node, name, decorators, owner, scope)
            decorators = []
        elif node.type == "call_signature":
            calls = walker.outline.member(owner, scopes.INSTANCE, CALLED)
            calls.kind = "method"
            calls.functions.append(walk_function(walker, node, scope))
        elif node.type == "class_static_block":
            inner = scope.inner(owner)
            inner.this = This(owner, scopes.STATIC)
            walker.visit(node, inner)
        else:
            walker.visit(node, scope)


def _member(
    walker: Walker, node: Node, name: Node, decorators: list[Node], owner: Definition, scope: Scope
) -> None:
    at = Extent(name, node, (decorators[0] if decorators else node).start_byte)
    tokens = " ".join(kinds_in(node)).split()  # `static get` may be one token
    this = This(owner, scopes.STATIC if "static" in tokens or owner.is_object else scopes.INSTANCE)
    definition = walker.outline.member(owner, this.side, _member_name(walker, name, scope))
    if not _TAGS.keys().isdisjoint(tokens):
        definition.tag(*[_TAGS[token] for token in tokens if token in _TAGS])
    own = node.children_by_field_name("decorator") if "decorator" in tokens else ()
    for decorator in (*decorators, *own):
        decorate(walker, definition, decorator, scope)
    if node.type in _METHODS:
        definitions.define_function(walker, definition, node, at, scope, this)
        if "set" in tokens:
            definition.functions.pop()  # a property's type is what its getter returns
        return
    written = children_of(field(node, "type"))
    if node.type == "property_signature" and written and written[0].type == "function_type":
        signature = header(walker, written[0])
        walker.outline.make_node(definition, "method", at, signature)
        walk_function(walker, written[0], scope, definition)
    else:
        value = field(node, "value")
        definitions.define_value(walker, definition, value, at, scope, this)


def _member_name(walker: Walker, name: Node, scope: Scope) -> str:
    if name.type == "computed_property_name":
        walker.visit(name, scope)
    return " ".join(walker.source.name(name).split())[:200] or '""'


@HANDLERS.of("interface_declaration")
def _interface(walker: Walker, node: Node, outer: Scope) -> None:
    name = field(node, "name") or node
    definition = walker.outline.declare(walker.source.of(name), outer, scopes.TYPE)
    scope = outer.inner(definition)
    parameters = type_parameters(walker, node, scope)
    definition.type_parameters = definition.type_parameters or parameters
    if definition.kind == "variable":
        definition.tag("interface")
    walker.outline.make_node(definition, "class", walker.extent(node), _heading(walker, node))
    for clause in children_of(node):
        if clause.type == "extends_type_clause":
            definition.extends += _type_bases(walker, clause, "inherits", scope)
    scope.this = This(definition, scopes.INSTANCE)
    _members(walker, field(node, "body"), definition, scope)


@HANDLERS.of("type_alias_declaration")
def _type_alias(walker: Walker, node: Node, outer: Scope) -> None:
    """The members of `type A = B & { c: C }` are nodes, like those of an interface."""
    name, value = field(node, "name") or node, field(node, "value")
    definition = walker.outline.declare(walker.source.of(name), outer, scopes.TYPE)
    scope = outer.inner(definition)
    definition.type_parameters = type_parameters(walker, node, scope)
    definition.tag("type_alias")
    walker.outline.make_node(definition, "variable", walker.extent(node), _heading(walker, node))
    operands, waiting = [], [value] if value else []
    while waiting:
        piece = waiting.pop()
        if piece.type == "intersection_type":
            waiting.extend(reversed(children_of(piece)))
        else:
            operands.append(piece)
    literals = [p for p in operands if p.type == "object_type" and not _is_indexed(p)]
    if not literals:
        definition.meaning = Lazy(value, scope, "type") if value else None
    imports = len(walker.outline.imports)
    for piece in operands:
        if piece.type == "object_type" and not _is_indexed(piece):
            _members(walker, piece, definition, scope)
        else:
            definition.extends += (Lazy(piece, scope, "type"),) * bool(literals)
            walker.visit(piece, scope)
    for found in walker.outline.imports[imports:]:
        found.tags = ["type_only"]


def _is_indexed(literal: Node) -> bool:
    return all(member.type == "index_signature" for member in children_of(literal))


@HANDLERS.of("enum_declaration")
def _enum(walker: Walker, node: Node, outer: Scope) -> None:
    name = field(node, "name") or node
    definition = walker.outline.declare(walker.source.of(name), outer, scopes.VALUE | scopes.TYPE)
    definition.tag("enum")
    walker.outline.make_node(definition, "class", walker.extent(node), "")
    scope = outer.inner(definition)
    scope.is_top = True
    body = field(node, "body")
    for entry in body.named_children if body else ():
        if entry.is_extra or entry.is_error:
            walker.visit(entry, scope)
            continue
        label = field(entry, "name") or entry
        member = walker.outline.declare(_member_name(walker, label, scope), scope)
        value = field(entry, "value")
        definitions.define_value(
            walker, member, value, Extent(label, entry, entry.start_byte), scope
        )


@HANDLERS.of("internal_module", "module")
def _namespace(walker: Walker, node: Node, scope: Scope) -> None:
    name, body = field(node, "name"), field(node, "body")
    if name is None or name.type == "string":  # `declare module "x"` describes another file
        return walker.visit(body, scope)
    for piece in walker.source.of(name).split("."):
        definition = walker.outline.declare(piece.strip(), scope, scopes.VALUE | scopes.TYPE)
        if not definition.line:
            definition.tag("namespace")
            walker.outline.make_node(definition, "class", walker.extent(node), "")
        scope = scope.inner(definition)
        scope.is_top, scope.hoists_to = True, None
        scope.names.update((m.name, m) for m in definition.members.values() if m.spaces)
    if body is not None:
        walker.visit_children(body, scope)


@HANDLERS.of("object")
def _object(walker: Walker, node: Node, scope: Scope) -> None:
    """The functions in an object that is a node are its methods."""
    owner, context = walker.outline.defined.get(node.id), walker.outline.contexts.get(node.id)
    if context and _MAY_HOLD_FUNCTION(walker.source.letters, node.start_byte, node.end_byte):
        _pass_on(walker, node, context)
    if owner is None:
        if walker.outline.actions:
            _define_actions(walker, node, scope)
        return walker.visit_all(node.named_children, scope)
    replaceable = 0
    for entry in node.named_children:
        key = key_of(entry)
        value = field(entry, "value")
        if key is not None and entry.type == "method_definition":
            _member(walker, entry, key, [], owner, scope)
        elif key is not None and value is not None:
            member = walker.outline.member(owner, scopes.STATIC, _member_name(walker, key, scope))
            plain = definitions.unfrozen(walker, value)
            if definitions.function_in(walker, value, scope) or holds_functions(plain):
                at = Extent(key, entry, entry.start_byte)
                definitions.define_value(
                    walker, member, value, at, scope, This(owner, scopes.STATIC)
                )
            else:
                member.values.append(Lazy(value, scope))
                walker.visit(value, scope)
        else:
            if entry.type == "shorthand_property_identifier":
                member = walker.outline.member(owner, scopes.STATIC, walker.source.of(entry))
                member.values.append(Lazy(entry, scope))
            elif entry.type == "spread_element":
                replaceable = len(owner.members)
                owner.spreads += (Lazy(children_of(entry)[0], scope),)
            walker.visit(entry, scope)
    for member in list(owner.members.values())[:replaceable]:
        member.is_replaceable = True
    if replaceable:
        owner.spreads = (None, *owner.spreads)


def _define_actions(walker: Walker, literal: Node, scope: Scope) -> None:
    """Make nodes of the functions among options that a library will call for other code."""
    for entry in literal.named_children:
        key, value = key_of(entry), field(entry, "value")
        is_action = key is not None and walker.source.name(key) in walker.outline.actions
        if key and is_action and (function := definitions.function_in(walker, value, scope)):
            definition = walker.outline.define(walker.source.name(key), scope.owner)
            at = Extent(key, entry, entry.start_byte)
            definitions.define_function(walker, definition, function, at, scope)


def _pass_on(walker: Walker, literal: Node, context: Lazy) -> None:
    """Expect of each function in an object what the object's expected type says of it."""
    for entry in literal.named_children:
        key = key_of(entry)
        if key is not None and len(context.steps) < scopes.MAX_STEPS:
            value = field(entry, "value") or entry
            walker.outline.contexts[value.id] = context.then(
                partial(Member, name=walker.source.name(key))
            )
