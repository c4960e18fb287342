"""Classes and their members, as symbols and declarations. Internal."""

from collections.abc import Iterator
from weakref import proxy

from msgspec.msgpack import encode
from tree_sitter import Node

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.extraction.code import CLASSES, Coder
from recon_tasks.languages.java.extraction.expressions import EXPRESSIONS
from recon_tasks.languages.java.extraction.lombok import Lombok
from recon_tasks.languages.java.extraction.outline import Outline, Owner
from recon_tasks.languages.java.extraction.statements import STATEMENTS
from recon_tasks.languages.java.extraction.syntax import MAX_DEPTH, Annotated, Source
from recon_tasks.languages.java.facts import (
    Annotation,
    Assign,
    ClassKind,
    Field,
    Head,
    Member,
    Method,
    Name,
    New,
    Parameter,
    Shape,
    Symbol,
    Typed,
    Written,
)
from recon_tasks.languages.kit.syntax import TooDeep, children_of, has_token
from recon_tasks.model import UNKNOWN

_KINDS: dict[str, ClassKind] = dict(
    zip(CLASSES, ("class", "interface", "enum", "record", "annotation"), strict=True)
)
_READERS = {**STATEMENTS, **EXPRESSIONS}
_METHODS = ("method_declaration", "annotation_type_element_declaration")
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_CONSTANT = facts.PUBLIC | facts.STATIC | facts.FINAL
_MAX_SIGNATURE = 120  # of a field, with its value
_TAGS = ((facts.STATIC, "static"), (facts.IS_ABSTRACT, "abstract"), (facts.PRIVATE, "private"))


class Reader:
    def __init__(self, source: Source, outline: Outline) -> None:
        self.coder = Coder(source, proxy(self), _READERS)  # a circle would keep the tree alive
        self._source, self._outline = source, outline

    def named(self, node: Node, parent: int, doc: Node | None = None, implied: int = 0) -> None:
        source, outline, kind = self._source, self._outline, _KINDS[node.type]
        name, body = source.name(node.child_by_field_name("name")), node.child_by_field_name("body")
        if not name or body is None:
            return
        flags, annotations = source.modifiers(node)
        lists = (it for it in node.children if it.type.endswith("_interfaces"))
        interfaces = [it for each in lists for it in children_of(each.named_children[-1])]
        superclass = children_of(node.child_by_field_name("superclass"))
        head = Head(
            kind,
            outline.scope_of(parent),
            flags | implied,
            source.written(superclass[-1]) if superclass else None,
            tuple(map(source.written, interfaces)),
            source.type_parameters(node),
        )
        key = outline.key(head.parent, name)
        outline.add_class(key, name, head)
        symbol = self._symbol(node, "class", name, key, parent, flags, annotations, doc)
        symbol.scope, symbol.signature = key, source.signature(node, body.start_byte)
        symbol.tags += (kind,) * (kind != "class")
        type = Written(name, tuple(Written(it.name) for it in head.parameters))
        owner = Owner(outline.add(symbol), key, name, kind, type)
        self._members(owner, body, annotations, node.child_by_field_name("parameters"))

    def anonymous(self, body: Node, base: Written, parent: int, line: int) -> str:
        outline = self._outline
        scope = outline.scope_of(parent)
        name = outline.anonymous_name(scope, base.name.rpartition(".")[2])
        key = outline.key(scope, name)
        outline.add_class(key, name, Head("class", scope, 0, base), is_named=False)
        symbol = Symbol("class", name, key, parent, key, line, self._source.end_line(body))
        symbol.signature, symbol.tags = f"new {base}()", ("anonymous",)
        self._members(Owner(outline.add(symbol), key, name, "class", base), body, [], None)
        return key

    def _symbol(
        self,
        node: Node,
        kind: str,
        name: str,
        key: str,
        parent: int,
        flags: int,
        annotations: Annotated,
        doc: Node | None,
    ) -> Symbol:
        source, scope = self._source, self._outline.symbols[parent].scope
        return Symbol(
            kind, name, key, parent, scope, source.line(node), source.end_line(node), "",
            source.javadoc(doc), tuple([tag for flag, tag in _TAGS if flags & flag]),
            tuple([(it.name, line) for it, line in annotations]),
        )  # fmt: skip

    def _members(self, owner: Owner, body: Node, marks: Annotated, header: Node | None) -> None:
        coder, outline = self.coder, self._outline
        around = coder.symbol
        coder.depth += 2
        coder.class_depth += 1
        if coder.depth > MAX_DEPTH:
            raise TooDeep(self._source.line(body))
        members = list(_flattened(body))
        for node in members:
            if node.type in _METHODS or node.type in _CONSTRUCTORS:
                owner.overloads[self._source.name(node.child_by_field_name("name"))] += 1
        components = coder.parameters(header)
        for parameter, line in components:
            self._component(owner, parameter, line, members)
        doc, is_interface = None, owner.kind in ("interface", "annotation")
        for node in members:
            kind = node.type
            if kind in _METHODS or kind in _CONSTRUCTORS:
                self._method(owner, node, doc, components)
            elif kind in ("field_declaration", "constant_declaration"):
                self._fields(owner, node, doc, _CONSTANT * is_interface)
            elif kind == "enum_constant":
                self._enum_constant(owner, node, doc)
            elif kind in CLASSES:
                self.named(node, owner.symbol, doc, facts.PUBLIC * is_interface)
            elif kind in ("block", "static_initializer"):
                coder.enter(owner.symbol)
                coder.function([], node)
            doc = doc if kind == "line_comment" else node
        annotations = _without_lines(marks)
        self._implied(owner, header, components)
        Lombok(outline, owner, annotations).generate()
        shape = Shape(annotations, tuple(owner.fields), tuple(owner.methods))
        outline.declarations[facts.SHAPE + owner.key] = encode(shape)
        if owner.abstract and is_interface:
            outline.declarations[facts.ABSTRACT + owner.key] = sorted(set(owner.abstract))
        coder.depth -= 2
        coder.class_depth -= 1
        coder.enter(around)

    def _implied(
        self, owner: Owner, header: Node | None, components: list[tuple[Parameter, int]]
    ) -> None:
        """The methods that the compiler adds."""
        outline, static = self._outline, facts.PUBLIC | facts.STATIC
        if owner.kind == "enum":
            outline.add_method(owner.key, "values", Method("", static, Written(owner.name, (), 1)))
            by_name = Method("", static, owner.type, (Written("java.lang.String"),))
            outline.add_method(owner.key, "valueOf", by_name)
        elif header is not None:
            types = tuple(it.type for it, _ in components)
            if all(it.parameters != types for it in outline.methods(owner.key, facts.CONSTRUCTOR)):
                canonical = Method("", facts.PUBLIC | _varargs(header), None, types)
                outline.add_method(owner.key, facts.CONSTRUCTOR, canonical)

    def _component(self, owner: Owner, it: Parameter, line: int, members: list[Node]) -> None:
        """A record's field and its accessor are one node."""
        outline = self._outline
        is_written = owner.overloads[it.name] and any(
            self._source.name(node.child_by_field_name("name")) == it.name
            and not children_of(node.child_by_field_name("parameters"))
            for node in members
        )
        key = outline.key(owner.key, f"{it.name}#field" if is_written else it.name)
        kind = "variable" if is_written else "method"
        symbol = Symbol(kind, it.name, key, owner.symbol, owner.key, line, line)
        symbol.signature, symbol.tags = f"{it.type} {it.name}", ("generated",) * (not is_written)
        self.coder.enter(outline.add(symbol))
        self.coder.add(Typed(it.type, line))
        outline.add_field(owner.key, it.name, Field(key, facts.PRIVATE | facts.FINAL, it.type))
        owner.fields.append(Member(it.name, key, facts.FINAL, it.type, it.annotations))
        if not is_written:
            outline.add_method(owner.key, it.name, Method(key, facts.PUBLIC, it.type))
            owner.overloads[it.name] += 1

    def _method(
        self, owner: Owner, node: Node, doc: Node | None, components: list[tuple[Parameter, int]]
    ) -> None:
        source, outline, coder = self._source, self._outline, self.coder
        name, body = source.name(node.child_by_field_name("name")), node.child_by_field_name("body")
        is_constructor = node.type in _CONSTRUCTORS
        if not name or (is_constructor and name != owner.name):
            return
        flags, annotations = source.modifiers(node)
        formals, returned = node.child_by_field_name("parameters"), node.child_by_field_name("type")
        parameters = components if is_constructor and not formals else coder.parameters(formals)
        if parameters and parameters[-1][0].type.dimensions:
            flags |= _varargs(formals)
        if owner.kind in ("interface", "annotation") and not flags & facts.PRIVATE:
            flags |= facts.PUBLIC
            if not (body or flags & facts.STATIC or has_token(node.children[0], "default")):
                flags |= facts.IS_ABSTRACT
                owner.abstract.append(name)
        types = tuple([it.type for it, _ in parameters])
        key = outline.method_key(owner, name, types)
        symbol = self._symbol(node, "method", name, key, owner.symbol, flags, annotations, doc)
        symbol.signature = source.signature(node, body.start_byte if body else node.end_byte)
        is_element = owner.kind == "annotation"
        symbol.tags += ("constructor",) * is_constructor + ("element",) * is_element
        if variables := source.type_parameters(node):
            outline.heads[key], symbol.scope = Head("code", owner.key, parameters=variables), key
        result = None
        if returned is not None:
            dimensions = node.child_by_field_name("dimensions")
            result = source.with_dimensions(source.written(returned), dimensions)
        method = Method(key, flags, result, types, tuple([it.name for it in variables]))
        outline.add_method(owner.key, facts.CONSTRUCTOR if is_constructor else name, method)
        if annotations or any(it.annotations for it, _ in parameters):
            named = tuple([it for it, _ in parameters])
            owner.methods.append(
                Member(name, key, flags, result, _without_lines(annotations), named)
            )
        coder.enter(outline.add(symbol))
        coder.mention(returned)
        if " throws " in symbol.signature.replace(")", " "):
            for thrown in (it for it in node.children if it.type == "throws"):
                for it in thrown.named_children:
                    coder.mention(it)
        coder.function(parameters, body)

    def _fields(self, owner: Owner, node: Node, doc: Node | None, implied: int) -> None:
        source, coder = self._source, self.coder
        flags, annotations = source.modifiers(node)
        shared = source.written(node.child_by_field_name("type"))
        declarators = node.children_by_field_name("declarator")
        start = source.signature(node, declarators[0].start_byte) if declarators else ""
        for declarator in declarators:
            name = source.name(declarator.child_by_field_name("name"))
            value = declarator.child_by_field_name("value")
            type = source.with_dimensions(shared, declarator.child_by_field_name("dimensions"))
            declared = Field(self._field_key(owner, name), flags | implied, type)
            if value is not None and declared.flags & facts.FINAL:
                pieces = tuple(source.pieces(value)) if type.name.endswith("String") else ()
                known = pieces if any(it.text != UNKNOWN for it in pieces) else ()
                declared = Field(declared.key, declared.flags, type, known)
            symbol = self._field(owner, node, name, declared, annotations, doc)
            is_short = declarator.end_byte - declarator.start_byte <= _MAX_SIGNATURE
            rest = source.squeezed(declarator.start_byte, declarator.end_byte) if is_short else name
            symbol.signature = f"{start} {rest}"
            coder.add(Typed(type, source.line(declarator)))
            if value is not None:
                owner.initialized.add(name)
                coder.add(Assign(coder.add(Name(name, symbol.line)), coder.read(value)))

    def _enum_constant(self, owner: Owner, node: Node, doc: Node | None) -> None:
        name = self._source.name(node.child_by_field_name("name"))
        declared = Field(self._field_key(owner, name), _CONSTANT, owner.type)
        symbol = self._field(owner, node, name, declared, self._source.modifiers(node)[1], doc)
        symbol.signature = name
        coder, body = self.coder, node.child_by_field_name("body")
        line = self._source.line(node.child_by_field_name("name") or node)
        arguments = coder.arguments(node)
        anonymous = self.anonymous(body, owner.type, coder.symbol, line) if body else ""
        if arguments or anonymous:
            coder.add(New(owner.type, line, arguments, False, anonymous))

    def _field_key(self, owner: Owner, name: str) -> str:
        return self._outline.key(owner.key, f"{name}#field" if owner.overloads[name] else name)

    def _field(
        self, owner: Owner, node: Node, name: str, it: Field, marks: Annotated, doc: Node | None
    ) -> Symbol:
        symbol = self._symbol(node, "variable", name, it.key, owner.symbol, it.flags, marks, doc)
        self._outline.add_field(owner.key, name, it)
        owner.fields.append(Member(name, it.key, it.flags, it.type, _without_lines(marks)))
        owner.lines[name] = symbol.line
        self.coder.enter(self._outline.add(symbol))
        return symbol


def _flattened(body: Node) -> Iterator[Node]:
    """The members of a class, also those after an enum's constants or inside a syntax error."""
    for child in body.named_children:
        if child.type in ("enum_body_declarations", "ERROR"):
            yield from child.named_children
        else:
            yield child


def _varargs(parameters: Node | None) -> int:
    return facts.VARARGS * any(it.type == "spread_parameter" for it in children_of(parameters))


def _without_lines(annotations: Annotated) -> tuple[Annotation, ...]:
    return tuple([it for it, _ in annotations])
