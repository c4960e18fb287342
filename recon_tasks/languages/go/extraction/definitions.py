"""The top level of a file: its definitions, and what other files may know of them. Internal."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from recon_tasks.languages.go.extraction import types
from recon_tasks.languages.go.extraction.detaching import detached
from recon_tasks.languages.go.extraction.expressions import BODY
from recon_tasks.languages.go.extraction.statements import VALUE, body_of, spread
from recon_tasks.languages.go.extraction.types import NAME, TYPE
from recon_tasks.languages.go.extraction.walker import Walker
from recon_tasks.languages.go.facts import (
    CONTENT,
    MEMBERS,
    Declaration,
    Function,
    Import,
    Kind,
    Listing,
    Store,
    Type,
    Use,
    Value,
)
from recon_tasks.languages.go.imports import ENVIRONMENT, usual_name
from recon_tasks.languages.go.terms import (
    Call,
    Imported,
    Index,
    Name,
    Parameter,
    Slot,
    Structure,
    Term,
    Text,
    TypeParameter,
    without_pointer,
)
from recon_tasks.languages.kit.syntax import children_of

_RECEIVER = re.compile(r"[\s(*]*(\w+)\s*(?:\[(.*)\])?", re.DOTALL)
_SETTING = re.compile(r'(?<!\w)(?:env|envconfig):"([A-Z][A-Z0-9_]*)[",]')
_GROUPS = (
    "import_declaration", "import_spec_list", "type_declaration", "const_declaration",
    "var_declaration", "var_spec_list", "ERROR",
)  # fmt: skip


class Definitions:
    def __init__(self, walker: Walker) -> None:
        self.declarations: dict[str, Declaration] = {}
        self._walker, self._source, self._body = walker, walker.source, walker.body
        self._repeated: tuple[Term, tuple[Term, ...]] = None, ()  # by constants without a value

    def read(self, parent: Node, shared: str = "") -> None:
        """`shared` is the comment above a group, which a lone member takes."""
        walker, is_lone = self._walker, len(children_of(parent)) == 1
        for node, docstring in self._source.documented(parent):
            docstring = docstring or shared * is_lone
            if node.type in _GROUPS:
                if node.type != parent.type:
                    self.read(node, docstring)
                continue
            walker.enter()
            match node.type:
                case "package_clause":
                    self._body.header.package = "".join(map(walker.text, children_of(node)))
                    self._body.definitions[0].docstring = docstring
                case "import_spec":
                    self._import(node)
                case "function_declaration" | "method_declaration":
                    self._function(node, docstring)
                case "type_spec" | "type_alias":
                    self._type(node, docstring)
                case "var_spec" | "const_spec":
                    self._values(node, docstring)
            walker.leave()
            walker.owner = 0

    def _declare(self, key: str, declaration: Declaration) -> None:
        if key not in ("_", "init"):
            self.declarations.setdefault(key, declaration)

    def _import(self, node: Node) -> None:
        literal, written = node.child_by_field_name("path"), node.child_by_field_id(NAME)
        if literal and (path := self._source.string(literal)):
            alias = self._walker.text(written) if written else ""
            self._body.imports.append(Import(path, alias, self._source.line(node)))
            if alias:
                self._walker.imports[alias] = path
            else:
                self._walker.imports.setdefault(usual_name(path), path)

    def _function(self, node: Node, docstring: str) -> None:
        walker, written, body = self._walker, node.child_by_field_id(NAME), self._body
        if written is None:
            return
        receiver = next(iter(children_of(node.child_by_field_name("receiver"))), None)
        name = walker.text(written)
        if receiver:
            name = f"{self._receiver_type(receiver)}.{name}"
        block = node.child_by_field_id(BODY)
        end = block.start_byte if block else node.end_byte
        signature = self._source.signature(written.end_byte, end)
        kind: Kind = "method" if receiver else "function"
        walker.owner = walker.define(name, kind, node, signature, docstring)
        first_slot, first_return = len(body.slots), len(body.returns)
        own = types.parameters(walker, node.child_by_field_name("receiver"))
        bounds = types.type_parameters(walker, node)
        type_ = types.signature(walker, node, declares=True)
        for own_name, own_type in own:
            walker.declare(own_name, walker.slot(Parameter(own_type, walker.owner, -1)))
        body_of(walker, node)
        type_ = replace(type_, bounds=bounds) if bounds else type_
        self._declare(name, Function(type_, self._variable_parameter(first_slot)))
        returns = body.returns[first_return:] if type_.results == (Name("string"),) else ()
        if len(returns) == 1 and returns[0].source == walker.owner:
            text = detached(returns[0].term, body.slots, with_texts=True)
            self._declare(name + CONTENT, Value(None, text))

    def _receiver_type(self, receiver: Node) -> str:
        """Its name. The type parameters after that come into scope."""
        found = _RECEIVER.match(self._walker.text(receiver.child_by_field_id(TYPE) or receiver))
        if found is None:
            return "_"
        for position, name in enumerate(found[2].split(",") if found[2] else ()):
            self._walker.declare(name.strip(), TypeParameter(position, None, found[1]))
        return found[1]

    def _variable_parameter(self, first_slot: int) -> int:
        """The parameter of the function just read that it passes to `os.Getenv`, or -1."""
        slots = self._body.slots
        for term in slots[first_slot:] if "os" in self._walker.imports else ():
            if type(term) is Call and type(term.callee) is Imported and term.callee in ENVIRONMENT:
                match [slots[it.index] for it in term.arguments if type(it) is Slot]:
                    case [Parameter(_, self._walker.owner, position)]:
                        return position
        return -1

    def _type(self, node: Node, docstring: str) -> None:
        walker, written = self._walker, node.child_by_field_id(NAME)
        made_of = node.child_by_field_id(TYPE)
        if written is None or made_of is None:
            return
        name, word = walker.text(written), made_of.type.removesuffix("_type")
        is_alias = node.type == "type_alias"
        has_members = word in ("struct", "interface")
        end = made_of.start_byte + len(word) if has_members else node.end_byte
        signature = self._source.signature(written.end_byte, end)
        walker.owner = walker.define(name, "class", node, signature, docstring)
        self._body.definitions[walker.owner].tags = (word,) * has_members + ("alias",) * is_alias
        bounds = types.type_parameters(walker, node)
        if has_members:
            read = self._interface if word == "interface" else self._struct
            names, embedded = read(name, made_of)
            self._declare(name + MEMBERS, Listing(names))
            type_: Term = Structure(word == "interface", (), (), tuple(embedded))
        else:
            type_ = detached(walker.walk(made_of), self._body.slots, with_texts=False)
        self._declare(name, Type(type_, bounds, is_alias and not has_members))

    def _struct(self, owner: str, struct: Node) -> tuple[list[str], list[Term]]:
        names, embedded = [], []
        for name, field, node in types.fields(self._walker, struct):
            names.append(name)
            self._declare(f"{owner}.{name}", field)
            if field.is_embedded:
                embedded.append(self._embed(field.type, node))
            if field.tags and (found := _SETTING.search(field.tags)):
                line = self._source.line(node)
                self._body.settings.append(Use(Text(found[1]), self._walker.owner, line))
        return names, embedded

    def _interface(self, owner: str, interface: Node) -> tuple[list[str], list[Term]]:
        walker, names, embedded = self._walker, [], []
        outer = walker.owner
        for node, docstring in self._source.documented(interface):
            if written := node.child_by_field_id(NAME):
                names.append(walker.text(written))
                name = f"{owner}.{names[-1]}"
                signature = self._source.signature(written.end_byte, node.end_byte)
                walker.owner = walker.define(name, "method", node, signature, docstring)
                self._body.definitions[walker.owner].tags = ("abstract",)
                self._declare(name, Function(types.signature(walker, node)))
                walker.owner = outer
            else:
                embedded.append(self._embed(walker.walk(node), node))
        return names, embedded

    def _embed(self, type_: Term, node: Node) -> Term:
        base = without_pointer(type_)
        base = base.owner if type(base) is Index else base
        self._walker.unuse(base)
        self._body.bases.append(Use(base, self._walker.owner, self._source.line(node)))
        return type_

    def _values(self, node: Node, docstring: str) -> None:
        walker, body = self._walker, self._body
        names, written = types.names_in(walker, node), node.child_by_field_id(TYPE)
        signature = self._source.signature(written.start_byte, written.end_byte) if written else ""
        owners = [
            0 if name == "_" else walker.define(name, "variable", node, signature, docstring)
            for name in names
        ]
        walker.owner = owners[0] if owners else 0
        type_, terms = walker.walk(written), []
        for position, value_node in enumerate(children_of(node.child_by_field_id(VALUE))):
            walker.owner = owners[position] if position < len(owners) else 0
            terms.append(walker.walk(value_node))
        if node.type == "const_spec":
            self._repeated = (type_, tuple(terms)) if terms else self._repeated
            type_, terms = self._repeated[0], list(self._repeated[1])
        type_ = detached(type_, body.slots, with_texts=False)
        for name, owner, value in zip(names, owners, spread(terms, len(names)), strict=True):
            if name == "_":
                body.assertions += [(type_, value)] if type_ and value else []
                continue
            body.definitions[owner].tags = ("constant",) * (node.type == "const_spec")
            inferred = None if type_ else detached(value, body.slots, with_texts=False)
            self._declare(name, Value(type_, inferred))
            if value:
                body.stores.append(Store(Name(name), value, owner, self._source.line(node)))
                content = detached(value, body.slots, with_texts=True)
                if content != inferred:
                    self._declare(name + CONTENT, Value(None, content))
