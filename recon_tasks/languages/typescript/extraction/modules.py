"""Walks imports and exports, ES and CommonJS, and assignments that define something. Internal."""

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import children_of, has_token
from recon_tasks.languages.typescript.extraction import definitions, scopes
from recon_tasks.languages.typescript.extraction.classes import decorate
from recon_tasks.languages.typescript.extraction.outline import Binding, Extent
from recon_tasks.languages.typescript.extraction.patterns import is_load, targets
from recon_tasks.languages.typescript.extraction.scopes import Lazy, Scope, This
from recon_tasks.languages.typescript.extraction.syntax import (
    arguments_of,
    field,
    key_of,
    kinds_in,
    unwrap,
)
from recon_tasks.languages.typescript.extraction.walker import Handlers, Walker
from recon_tasks.languages.typescript.facts import WHOLE
from recon_tasks.languages.typescript.terms import Imported

_NAMES = ("identifier", "member_expression", "shorthand_property_identifier")
_EXPORTS = (["exports"], ["module", "exports"])

HANDLERS = Handlers()


@HANDLERS.of("import_statement")
def _import(walker: Walker, node: Node, scope: Scope) -> None:
    outline, source, parts = walker.outline, walker.source, kinds_in(node)
    is_required = "import_require_clause" in parts
    outline.is_es |= not is_required
    has_clause = is_required or "import_clause" in parts
    clause = children_of(node)[0] if has_clause else None
    specifier = source.string(field(clause if clause and is_required else node, "source"))
    if specifier is None:
        return
    bound: list[Binding] = []
    for piece in children_of(clause):
        if (kind := piece.type) == "named_imports":
            bound += _specifiers(walker, piece)
        elif kind == "identifier":
            bound.append(("" if is_required else "default", source.of(piece), False))
        elif kind == "namespace_import":
            bound += [("", source.of(name), False) for name in children_of(piece)]
    outline.add_statement(specifier, bound, node.start_byte, scope, is_type="type" in parts)


def _specifiers(walker: Walker, clause: Node) -> list[Binding]:
    source, found = walker.source, list[Binding]()
    names = [it.strip() for it in source.of(clause)[1:-1].rstrip().removesuffix(",").split(",")]
    if all(map(str.isidentifier, names)) and not clause.has_error:  # so no node need be made
        return [(name, name, False) for name in names]
    for entry in children_of(clause):
        if (text := source.of(entry)).isidentifier() and not entry.is_error:
            found.append((text, text, False))
        elif (name := field(entry, "name")) is not None:
            alias = source.name(field(entry, "alias") or name)
            found.append((source.name(name), alias, has_token(entry, "type")))
    return found


@HANDLERS.of("import_alias")
def _import_alias(walker: Walker, node: Node, scope: Scope) -> None:
    name, *targets = children_of(node)
    definition = walker.outline.declare(walker.source.of(name), scope, scopes.VALUE | scopes.TYPE)
    definition.values += [Lazy(target, scope, "type name") for target in targets]


@HANDLERS.of("export_statement")
def _export(walker: Walker, node: Node, scope: Scope) -> None:
    if scope is walker.outline.top and not walker.outline.is_es:
        walker.outline.is_es = not has_token(node, "=")
    if (declaration := field(node, "declaration")) is not None:
        return _export_declaration(walker, node, declaration, scope)
    if scope is not walker.outline.top:
        return
    specifier = walker.source.string(field(node, "source"))
    clause = next((c for c in children_of(node) if c.type == "export_clause"), None)
    if specifier is not None:
        _reexport(walker, node, specifier, clause)
    elif clause is not None:
        for entry in children_of(clause):
            if (name := field(entry, "name")) is not None:
                alias = field(entry, "alias") or name
                walker.outline.export(walker.source.name(alias), Lazy(name, scope, "any name"))
    elif not has_token(node, "namespace") and (values := children_of(node)):
        name_given = "default" if has_token(node, "default") else WHOLE
        _export_value(walker, name_given, values[-1], Extent(node, node, node.start_byte), scope)


def _export_declaration(walker: Walker, node: Node, declaration: Node, scope: Scope) -> None:
    if declaration.type == "ambient_declaration" and children_of(declaration):
        declaration = children_of(declaration)[0]
    walker.doc_starts[declaration.id] = node.start_byte
    before = len(walker.outline.definitions)
    walker.visit(declaration, scope)
    parts = kinds_in(node)
    for decorator in node.children_by_field_name("decorator") if "decorator" in parts else ():
        if declaration.id in walker.outline.defined:
            decorate(walker, walker.outline.defined[declaration.id], decorator, scope)
    if scope is not walker.outline.top:
        return
    names = [d.name for d in walker.outline.definitions[before:] if scope.names.get(d.name) is d]
    for piece in (
        declaration,
        *children_of(declaration)[: 0 if field(declaration, "name") else None],
    ):
        if (name := field(piece, "name")) is not None:  # merged with an earlier one
            names.append(walker.source.of(name))
    for text in dict.fromkeys(names):
        if text in scope.names:
            exported = "default" if "default" in parts else text
            walker.outline.export(exported, Lazy(scope.names[text], scope))


def _reexport(walker: Walker, node: Node, specifier: str, clause: Node | None) -> None:
    def export(name: str, term: Imported) -> None:
        walker.outline.export(name, Lazy(term, walker.outline.top))

    # The word is read from the text, since `export type *` is masked for the grammar.
    only_types = walker.source.of(node).removeprefix("export").lstrip().startswith("type")
    namespace = next((c for c in children_of(node) if c.type == "namespace_export"), None)
    entries = _specifiers(walker, clause) if clause else []
    if clause is not None:
        only_types |= bool(entries) and all(is_type for *_, is_type in entries)
        for name, alias, _ in entries:
            export(alias, Imported(specifier, name))
    elif namespace is not None:
        export(walker.source.name(namespace.children[-1]), Imported(specifier))
    else:
        walker.outline.stars.append(specifier)
    names = [name for name, _, _ in entries]
    walker.outline.add_import(specifier, node, *["type_only"] * only_types, names=names)


def _export_value(walker: Walker, name: str, value: Node, at: Extent, scope: Scope) -> None:
    """Export an expression. Unless it only names something else, it becomes a node."""
    while (
        value.type == "assignment_expression"
        and walker.source.of(children_of(value)[0]) == "exports"
    ):
        value = children_of(value)[-1]
    plain = unwrap(walker.outline.wrapped(unwrap(value), scope) or value)
    if (
        plain.type in (*_NAMES, "assignment_expression", "undefined")
        or is_load(walker, plain)
        or walker.source.start(plain, 5) == "void "
    ):
        walker.outline.export(
            name, Lazy(plain, scope, "any name" if plain.type == "identifier" else "expression")
        )
        walker.visit(value, scope)
        if name == WHOLE and plain.type == "call_expression":
            _export_all(walker, plain)
    elif name == WHOLE and plain.type == "object":
        _export_entries(walker, plain, scope)
    else:
        own = field(plain, "name") if name in (WHOLE, "default") else None
        text = walker.source.of(own) if own else "default" if name == WHOLE else name
        overloaded = scope.names.get("default") if text == "default" else None
        definition = overloaded or walker.outline.define(text, walker.outline.module)
        definition.in_block = True  # a declaration of the same name keeps the plain id
        walker.outline.export(name, Lazy(definition, scope))
        if value.type == "method_definition":
            definitions.define_function(walker, definition, value, at, scope)
        else:
            definitions.define_value(walker, definition, value, at, scope)


def _export_entries(walker: Walker, literal: Node, scope: Scope) -> None:
    for entry in literal.named_children:
        key = key_of(entry)
        if entry.type == "shorthand_property_identifier":
            key = entry
        if key is not None and key.type != "computed_property_name":
            value = field(entry, "value") or entry
            _export_value(
                walker, walker.source.name(key), value, Extent(key, entry, entry.start_byte), scope
            )
            continue
        if entry.type == "spread_element" and is_load(walker, children_of(entry)[0]):
            _export_all(walker, children_of(entry)[0])
        walker.visit(entry, scope)


def _export_all(walker: Walker, load: Node) -> None:
    for argument in arguments_of(load)[:1]:
        if (specifier := walker.source.string(argument)) is not None:
            walker.outline.stars.append(specifier)


@HANDLERS.of("ambient_declaration")
def _statement(walker: Walker, node: Node, scope: Scope) -> None:
    """`declare` and a bare `namespace` keep the comment that stands before them."""
    for child in node.named_children:
        if child.start_byte != node.start_byte:
            walker.doc_starts[child.id] = walker.doc_start(node)
        walker.visit(child, scope)


@HANDLERS.of("assignment_expression")
def _assignment(walker: Walker, node: Node, scope: Scope) -> None:
    left, right = field(node, "left"), field(node, "right")
    if left is None or right is None:
        return walker.visit_children(node, scope)
    if left.type == "member_expression" and _defines(walker, node, left, right, scope):
        return
    for target, value in targets(walker, unwrap(left), Lazy(right, scope), scope):
        walker.outline.assignments.append((target, value, scope))
        if not walker.source.content.startswith(b"process.env", target.start_byte):  # not a read
            walker.visit(target, scope)
    walker.visit(right, scope)


def _defines(walker: Walker, node: Node, left: Node, right: Node, scope: Scope) -> bool:
    """Walk `exports.a = …`, `A.prototype.b = function` and the like. False for any other."""
    *receiver, name = path = _dotted(walker, left)
    if not receiver:
        return False
    first = scope.find(receiver[0], scopes.VALUE)
    at = Extent(field(left, "property") or left, node, node.start_byte)
    if first is None and (path == _EXPORTS[1] or receiver in _EXPORTS):
        exported = WHOLE if path == _EXPORTS[1] else name
        _export_value(walker, exported, right, at, scope)
        return True
    function = definitions.function_in(walker, right, scope)
    if function is None:
        if first and first.line and len(receiver) == 1 and right.type == "assignment_expression":
            walker.outline.member(first, scopes.STATIC, name)  # for `a.b = a.c = function` to fill
        return False
    if receiver == ["this"] and scope.this and _is_constructor(scope):
        this = scope.this
    elif first and first.line and not scope.function and receiver[1:] in ([], ["prototype"]):
        this = This(first, scopes.INSTANCE if receiver[1:] else scopes.STATIC)
    else:
        return False
    if this.side + name in this.definition.members:
        return False
    member = walker.outline.member(this.definition, this.side, name)
    definitions.define_function(walker, member, function, at, scope, this)
    walker.visit(right, scope)
    return True


def _is_constructor(scope: Scope) -> bool:
    return scope.owner.name == "constructor" or scope.this == This(scope.owner, scopes.INSTANCE)


def _dotted(walker: Walker, node: Node) -> list[str]:
    """The names in `a.b.c`, if there are at most three."""
    names: list[str] = []
    while node.type == "member_expression" and len(names) < 2:
        node, *_, name = children_of(node)
        names.insert(0, walker.source.of(name))
    return [walker.source.of(node), *names] if node.type in ("identifier", "this") else [""]
