"""The rules for types, signatures and type parameters. Internal."""

from collections.abc import Iterator

from tree_sitter import Node

from recon_tasks.languages.go.extraction.syntax import GRAMMAR
from recon_tasks.languages.go.extraction.walker import Walker, by_kind
from recon_tasks.languages.go.facts import Field
from recon_tasks.languages.go.terms import (
    BASIC_TYPES,
    Channel,
    Func,
    Imported,
    Index,
    Map,
    Member,
    Name,
    Parameter,
    Pointer,
    Slice,
    Structure,
    Term,
    TypeParameter,
    written_name,
)
from recon_tasks.languages.kit.syntax import children_of

NAME, TYPE = GRAMMAR.field("name"), GRAMMAR.field("type")

_PARAMETERS, _RESULT = GRAMMAR.field("parameters"), GRAMMAR.field("result")
_LIST, _VARIADIC = GRAMMAR.kind("parameter_list"), GRAMMAR.kind("variadic_parameter_declaration")
_BASIC = {name: Name(name) for name in BASIC_TYPES}

Parameters = list[tuple[str, Term]]


def names_in(walker: Walker, node: Node) -> list[str]:
    return [walker.text(it) for it in node.children_by_field_id(NAME) if it.is_named]


def name(walker: Walker, node: Node) -> Term:
    text = walker.text(node)
    return walker.names.get(text) or _BASIC.get(text) or walker.use(Name(text), node)


def inner(walker: Walker, node: Node) -> Term:
    """What is in parentheses or after a sign. A union has no one term."""
    terms = walker.each(node)
    return terms[0] if len(terms) == 1 else None


def parameters(walker: Walker, node: Node | None) -> Parameters:
    found: Parameters = []
    for group in children_of(node):
        type_ = walker.walk(group.child_by_field_id(TYPE))
        type_ = Slice(type_) if group.kind_id == _VARIADIC else type_
        found += [(it, type_) for it in names_in(walker, group) or ("_",)]
    return found


def signature(walker: Walker, node: Node, *, declares: bool = False) -> Func:
    """With `declares`, its parameters and named results come into scope."""
    written, result = node.child_by_field_id(_PARAMETERS), node.child_by_field_id(_RESULT)
    taken = parameters(walker, written)
    if result is None or result.kind_id == _LIST:
        given = parameters(walker, result)
    else:
        given = [("_", walker.walk(result))]
    if declares:
        for position, (name, type_) in enumerate((*taken, *given)):
            if name != "_":
                walker.declare(name, walker.slot(Parameter(type_, walker.owner, position)))
    is_variadic = any(it.kind_id == _VARIADIC for it in children_of(written)[-1:])
    return Func(tuple([it for _, it in taken]), tuple([it for _, it in given]), is_variadic)


def type_parameters(walker: Walker, owner: Node) -> tuple[Term, ...]:
    """Declare them, and give their bounds, in which they stand without bounds."""
    written = owner.child_by_field_name("type_parameters")
    if written is None:
        return ()
    names = [it for group in children_of(written) for it in names_in(walker, group)]
    for position, name in enumerate(names):
        walker.declare(name, TypeParameter(position))
    bounds = [bound for name, bound in parameters(walker, written) if name in names]
    for position, (name, bound) in enumerate(zip(names, bounds, strict=False)):
        walker.declare(name, TypeParameter(position, bound))
    return tuple(bounds)


def fields(walker: Walker, struct: Node) -> Iterator[tuple[str, Field, Node]]:
    for node in (it for listed in children_of(struct) for it in children_of(listed)):
        if (written := node.child_by_field_id(TYPE)) is None:
            continue
        type_, names = walker.walk(written), names_in(walker, node)
        start = written.start_byte if names else node.start_byte
        text = walker.source.signature(start, written.end_byte)
        if not names and text.startswith("*"):
            type_ = Pointer(type_)
        tags = node.child_by_field_name("tag")
        field = Field(type_, text, walker.source.string(tags) if tags else "", not names)
        for name in names or [written_name(type_)]:
            yield name, field, node


def _struct(walker: Walker, node: Node) -> Term:
    found = [(name, field) for name, field, _ in fields(walker, node)]
    embedded = tuple(it.type for _, it in found if it.is_embedded)
    names, types = tuple(name for name, _ in found), tuple(it.type for _, it in found)
    return Structure(False, names, types, embedded)


def _interface(walker: Walker, node: Node) -> Term:
    methods: dict[str, Term] = {}
    embedded = []
    for child in children_of(node):
        if method := child.child_by_field_id(NAME):
            methods[walker.text(method)] = signature(walker, child)
        else:
            embedded.append(walker.walk(child))
    return Structure(True, tuple(methods), tuple(methods.values()), tuple(embedded))


def _qualified(walker: Walker, node: Node) -> Term:
    qualifier, _, name = (it.strip() for it in walker.text(node).partition("."))
    # The grammar takes `a[b.c](d)` for a generic call, so the qualifier may be a variable.
    if local := walker.names.get(qualifier):
        return walker.use(Member(local, name), node)
    if path := walker.imports.get(qualifier):
        return walker.use(Imported(path, name), node)
    return walker.use(Member(walker.use(Name(qualifier), node), name), node)


def _generic(walker: Walker, node: Node) -> Term:
    arguments = walker.each(node.child_by_field_name("type_arguments"))
    return Index(walker.walk(node.child_by_field_id(TYPE)), arguments)


def _slice(walker: Walker, node: Node) -> Term:
    length = node.child_by_field_name("length")
    walker.walk(length)
    element = walker.walk(node.child_by_field_name("element"))
    return Slice(element, walker.text(length)[:40] if length else "")


def _map(walker: Walker, node: Node) -> Term:
    key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
    return Map(walker.walk(key), walker.walk(value))


def _channel(walker: Walker, node: Node) -> Term:
    direction = "".join(it.type for it in node.children if not it.is_named)
    return Channel(inner(walker, node), direction)


RULES = by_kind(
    {
        "type_identifier": name,
        "qualified_type": _qualified,
        "generic_type": _generic,
        "pointer_type": lambda walker, node: Pointer(inner(walker, node)),
        "slice_type array_type implicit_length_array_type": _slice,
        "map_type": _map,
        "channel_type": _channel,
        "function_type": signature,
        "struct_type": _struct,
        "interface_type": _interface,
        "parenthesized_type negated_type type_elem type_constraint": inner,
    }
)
