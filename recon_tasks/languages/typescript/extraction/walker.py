"""Walks statements and expressions, noting scopes and mentions. Internal.

The rest is handed to `calls`, `definitions`, `classes` and `modules`, which call back here.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from tree_sitter import Node

from recon_tasks.languages.kit.syntax import TooDeep, children_of
from recon_tasks.languages.typescript.extraction import jsdoc, references
from recon_tasks.languages.typescript.extraction.callbacks import (
    callees_naming,
)
from recon_tasks.languages.typescript.extraction.outline import (
    SHORTHAND,
    TYPE_USE,
    ChainSite,
    DottedSite,
    Extent,
    Outline,
)
from recon_tasks.languages.typescript.extraction.scopes import TYPE, Lazy, Scope
from recon_tasks.languages.typescript.extraction.syntax import (
    callee_of,
    field,
    holds_functions,
    unwrap,
)
from recon_tasks.languages.typescript.facts import THROUGH

MAX_NESTING = 2000
"""How deep a syntax tree may be. A flat chain, such as `a | b | c` or `else if`, adds little."""

_STRETCH = 100  # how many links of a chain are walked at a time
_BINARY = ("union_type", "intersection_type", "binary_expression")
_LEFT_DEEP = (*_BINARY, "call_expression", "subscript_expression")
_RIGHT_DEEP = ("if_statement", "else_clause", "ternary_expression")
_NAMELESS = frozenset((  # nothing in these is a mention
    "string", "regex", "number", "true", "false", "null", "undefined", "this", "string_fragment",
    "property_identifier", "predefined_type", "jsx_text", "jsx_closing_element",
    "jsx_namespace_name",
))  # fmt: skip

Handler = Callable[["Walker", Node, Scope], None]

_SPACE = re.compile(rb"(?:\s+|//[^\n]*){0,40}")
_MASKED_IMPORT = "import("


class Handlers(dict[str, Handler | None]):
    """What walks each kind of syntax, if anything. Of any other, only the children are walked."""

    def of(self, *kinds: str) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            self.update(dict.fromkeys(kinds, handler))
            return handler

        return add


HANDLERS = Handlers(dict.fromkeys(_NAMELESS))


class Walker:
    """Fills an outline from a syntax tree."""

    def __init__(self, outline: Outline, handlers: Mapping[str, Handler | None]) -> None:
        self.outline = outline
        self.source = outline.source
        self._handlers = handlers
        self.naming = callees_naming(outline.cues)
        self.callbacks: dict[int, str] = {}  # names, by the id of a function's syntax
        self.doc_starts: dict[int, int] = {}  # where the `export` before a declaration starts
        self.optional = False  # inside `try`
        self._depth = 0
        self._walked: set[int] = set()  # the links of long chains that were walked ahead

    def visit(self, node: Node | None, scope: Scope) -> None:
        if node is not None:
            self.visit_all((node,), scope)

    def visit_all(self, nodes: Iterable[Node], scope: Scope) -> None:
        depth, handlers = self._depth, self._handlers
        self._depth = depth + 1
        for node in nodes if depth < _STRETCH else self._deep(nodes, scope):
            if (kind := node.type) not in handlers:
                self.visit_all(node.named_children, scope)
            elif handler := handlers[kind]:
                handler(self, node, scope)
        self._depth = depth

    def _deep(self, nodes: Iterable[Node], scope: Scope) -> Iterator[Node]:
        """Those of the nodes that are left to walk, once their long chains were walked ahead."""
        for node in nodes:
            if node.id not in self._walked:
                if self._depth > MAX_NESTING:
                    raise TooDeep(self.source.line(node))
                self._walk_ahead(node, scope)
                yield node

    def _walk_ahead(self, node: Node, scope: Scope) -> None:
        """Walk a chain that nests to the left in stretches, from its first link on."""
        links: list[Node] = []
        while (before := _link_before(node)) is not None and before.id not in self._walked:
            node = before
            if node.type in _LEFT_DEEP and _property_name(node) is None:
                links.append(node)
        for link in reversed(links[_STRETCH::_STRETCH]):
            self.visit(link, scope)
            self._walked.add(link.id)

    def visit_children(self, node: Node, scope: Scope, skipped: Node | None = None) -> None:
        children = node.named_children
        if skipped is not None and skipped in children:
            children.remove(skipped)
        self.visit_all(children, scope)

    def doc_start(self, node: Node) -> int:
        return self.doc_starts.get(node.id, node.start_byte)

    def extent(self, node: Node) -> Extent:
        return Extent(field(node, "name") or node, node, self.doc_start(node))

    def refer(self, kind: str, node: Node, scope: Scope) -> str:
        """Note `node` as the target of an edge of `kind`, and give its last name if it has one."""
        if dotted := self.source.dotted(node):
            self.outline.mentions.append(DottedSite(kind, dotted, node.start_byte, scope))
            return dotted.rpartition(".")[2]
        return self.refer_in_steps(kind, node, scope)

    def refer_in_steps(self, kind: str, node: Node, scope: Scope) -> str:
        """Like `refer`, for what is more than dotted names."""
        name, receiver = field(node, "property"), field(node, "object")
        if name and receiver and receiver.type == "call_expression":  # the commonest: `a().b`
            self.visit_all((receiver,), scope)
            text = self.source.of(name)
            self.outline.mentions.append(ChainSite(kind, receiver, text, name.start_byte, scope))
            return text
        target = unwrap(node)
        while target.type in ("as_expression", "instantiation_expression"):
            self.visit_children(
                node if node.type == "satisfies_expression" else target,
                scope,
                children_of(target)[0],
            )
            node = target = unwrap(children_of(target)[0])
        named: list[tuple[Node, Node]] = []  # `a.b.c` with `c`, then `a.b` with `b`, and so on
        while not (named and node.type in ("this", "super")):
            if target.type in ("identifier", "super"):
                if self.source.letters.startswith(_MASKED_IMPORT, target.start_byte):
                    self.visit(target, scope)
                else:
                    named.append((target, target))
                break
            name, receiver = _property_name(target), field(target, "object")
            if name is None or receiver is None:
                self.visit(node, scope)
                break
            named.append((target, name))
            node, target = receiver, unwrap(receiver)
        for through, name in reversed(named[1:]):
            self.outline.mention(THROUGH, through, name, scope)
        if not named:
            return self.source.of(target) if target.type == "identifier" else ""
        self.outline.mention(kind, *named[0], scope)
        return self.source.of(named[0][1])


def _property_name(node: Node) -> Node | None:
    """The `b` of `a.b` or of `a["b"]`."""
    if node.type != "subscript_expression":
        return field(node, "property")
    index = field(node, "index")
    return index if index is not None and index.type == "string" else None


def _link_before(node: Node) -> Node | None:
    """The `a` of `a | b`, `a + b`, `a.b`, `a[b]`, `a!` or `a(b)`, which is walked first."""
    if node.type == "call_expression":
        callee = callee_of(node)
        return callee if callee == field(node, "function") else None
    is_link = node.type in _LEFT_DEEP or node.type in ("member_expression", "non_null_expression")
    return node.named_child(0) if is_link and node.named_child_count else None


@HANDLERS.of("program")
def _program(walker: Walker, node: Node, scope: Scope) -> None:
    walker.visit_children(node, scope)
    children = [child for child in node.named_children if child.type != "hash_bang_line"]
    first_code = next((child for child in children if child.type != "comment"), None)
    for comment in children:
        if first_code is None or comment == first_code:
            break
        written = walker.source.of(comment)
        text = jsdoc.text_of(written)
        if written.startswith("/**") and (
            jsdoc.is_about_file(text)
            or first_code.type == "import_statement"
            or walker.source.content.startswith(b"\n\n", comment.end_byte)
        ):
            walker.outline.module.docstring = walker.outline.module.docstring or jsdoc.file_text(
                text
            )


@HANDLERS.of("comment")
def _comment(walker: Walker, node: Node, scope: Scope) -> None:
    content = walker.source.content
    if content.startswith((b"/**", b"///"), node.start_byte):
        references.in_comment(walker.outline, node)
    if content.startswith(b"/**", node.start_byte):
        text = jsdoc.text_of(walker.source.of(node))
        space = _SPACE.match(content, node.end_byte)
        detached = (
            content.startswith(b"\n\n", node.end_byte) and len(walker.outline.definitions) == 1
        )
        if space and not detached and not jsdoc.is_about_file(text):
            walker.outline.docs[space.end()] = text


@HANDLERS.of(*_RIGHT_DEEP)
def _branches(walker: Walker, node: Node, scope: Scope) -> None:
    """A chain of `else if` or `? :` is walked as the flat list that it reads as."""
    pieces = [node]
    while pieces and pieces[-1].type in _RIGHT_DEEP:
        if (node := pieces.pop()).type != "else_clause":
            walker.outline.branches.append((node, scope))
        pieces += node.named_children
    walker.visit_all(pieces, scope)


@HANDLERS.of("statement_block", "for_statement", "switch_body", "conditional_type")
def _block(walker: Walker, node: Node, scope: Scope) -> None:
    walker.visit_all(node.named_children, scope.inner())


@HANDLERS.of("switch_statement")
def _switch(walker: Walker, node: Node, scope: Scope) -> None:
    walker.outline.branches.append((node, scope))
    walker.visit_children(node, scope)


@HANDLERS.of("binary_expression")
def _binary(walker: Walker, node: Node, scope: Scope) -> None:
    operator, operands = field(node, "operator"), node.named_children
    sign = operator.type if operator else ""
    if sign in ("&&", "||"):
        walker.outline.branches.append((node, scope))
    elif sign == ">" and operands[-1].type == "template_string":
        # The grammar reads a tagged template with a type argument, tag<T>`…`, as two comparisons.
        tag, written = field(operands[0], "left"), field(operands[0], "right")
        if tag and written and walker.source.letters[written.start_byte - 1] == "<":
            while tag.type == "await_expression":
                tag = children_of(tag)[-1]
            walker.refer("calls", tag, scope)
            walker.outline.mention("uses", written, written, scope, "type name")
            operands = operands[-1:]
    walker.visit_all(operands, scope)


@HANDLERS.of("try_statement")
def _try(walker: Walker, node: Node, scope: Scope) -> None:
    body = field(node, "body")
    before = walker.optional
    walker.optional = before or field(node, "handler") is not None
    walker.visit(body, scope)
    walker.optional = before
    walker.visit_children(node, scope, body)


@HANDLERS.of("identifier")
def _identifier(walker: Walker, node: Node, scope: Scope) -> None:
    text = walker.source.of(node)
    if "(" in text:
        walker.outline.add_import(text[len(_MASKED_IMPORT) + 1 : -2], node, "type_only")
    else:
        walker.outline.mentions.append(DottedSite("uses", text, node.start_byte, scope))


@HANDLERS.of("shorthand_property_identifier")
def _shorthand(walker: Walker, node: Node, scope: Scope) -> None:
    text = walker.source.of(node)
    walker.outline.mentions.append(DottedSite(SHORTHAND, text, node.start_byte, scope))


@HANDLERS.of("member_expression")
def _member(walker: Walker, node: Node, scope: Scope) -> None:
    if dotted := walker.source.dotted(node):
        walker.outline.mentions.append(DottedSite("uses", dotted, node.start_byte, scope))
    elif field(node, "property") is not None:
        walker.refer_in_steps("uses", node, scope)


@HANDLERS.of("subscript_expression")
def _subscript(walker: Walker, node: Node, scope: Scope) -> None:
    if _property_name(node) is not None:
        walker.refer("uses", node, scope)
    else:
        walker.visit_children(node, scope)


@HANDLERS.of("type_identifier", "nested_type_identifier")
def _type_name(walker: Walker, node: Node, scope: Scope) -> None:
    if (text := walker.source.of(node)).isidentifier():
        return walker.outline.mentions.append(DottedSite(TYPE_USE, text, node.start_byte, scope))
    first = node
    while module := field(first, "module") or field(first, "object"):
        first = module
    if walker.source.letters.startswith(_MASKED_IMPORT, first.start_byte):
        walker.visit(first, scope)
    walker.outline.mention("uses", node, node, scope, "type name")


@HANDLERS.of("type_annotation", "type_arguments", "type_query")
def _type_annotation(walker: Walker, node: Node, scope: Scope) -> None:
    """Imports in a type are never loaded."""
    before = len(walker.outline.imports)
    walker.visit_all(node.named_children, scope)
    for found in walker.outline.imports[before:]:
        found.tags = ["type_only"]


@HANDLERS.of("infer_type", "mapped_type_clause")
def _type_variable(walker: Walker, node: Node, scope: Scope) -> None:
    """`infer U` and `[K in T]` declare a name in the scope of the type around them."""
    name, *rest = children_of(node)
    walker.outline.declare(walker.source.of(name), scope, TYPE).kind = "parameter"
    for child in rest:
        walker.visit(child, scope)


@HANDLERS.of("index_signature")
def _index_signature(walker: Walker, node: Node, scope: Scope) -> None:
    walker.visit_children(node, scope.inner(), field(node, "name"))


@HANDLERS.of("return_statement")
def _return(walker: Walker, node: Node, scope: Scope) -> None:
    children = node.named_children
    for value in children:
        if not value.is_extra:
            note_result(walker, value, scope)
    walker.visit_all(children, scope)


def note_result(walker: Walker, value: Node, scope: Scope) -> None:
    """Note that the function around `scope` returns `value`."""
    if scope.function is not None:
        scope.function.returned.append(Lazy(value, scope))
        plain = unwrap(value)
        if scope.function.annotation is not None:
            walker.outline.contexts[plain.id] = scope.function.annotation
        if holds_functions(plain) and scope.function in scope.owner.functions[-1:]:
            result = walker.outline.defined[plain.id] = walker.outline.define("return", scope.owner)
            result.is_object = True


@HANDLERS.of("throw_statement")
def _throw(walker: Walker, node: Node, scope: Scope) -> None:
    for value in children_of(node):
        error = field(unwrap(value), "constructor")
        if error is not None and error.type in ("identifier", "member_expression"):
            scope.owner.raises["".join(walker.source.of(error).split())] = None
    walker.visit_children(node, scope)


@HANDLERS.of("augmented_assignment_expression", "update_expression")
def _update(walker: Walker, node: Node, scope: Scope) -> None:
    """`x += y` makes `x` unknown, and `x ??= y` is an assignment."""
    target = field(node, "left") or field(node, "argument")
    operator, right = field(node, "operator"), field(node, "right")
    if target is not None:
        assigns = operator is not None and operator.type in ("??=", "||=", "&&=")
        value = Lazy(right, scope) if assigns and right is not None else None
        walker.outline.assignments.append((target, value, scope))
    walker.visit_children(node, scope)


@HANDLERS.of("jsx_opening_element", "jsx_self_closing_element")
def _jsx_tag(walker: Walker, node: Node, scope: Scope) -> None:
    name = field(node, "name")
    scope.owner.has_jsx = True
    if name is not None and name.type != "jsx_namespace_name":
        text = walker.source.of(name)
        if name.type != "identifier" or not ("a" <= text[:1] <= "z" or "-" in text):
            walker.refer("uses", name, scope)
    if node.named_child_count > 1 or name is None:
        walker.visit_children(node, scope, name)
