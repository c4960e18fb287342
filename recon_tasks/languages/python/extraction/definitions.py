"""Reading classes, the headers of functions, and type aliases. Internal."""

from collections.abc import Sequence

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.bindings import Bindings
from recon_tasks.languages.python.extraction.bodies import Bodies
from recon_tasks.languages.python.extraction.calls import Calls
from recon_tasks.languages.python.extraction.names import Names
from recon_tasks.languages.python.extraction.outline import Outline
from recon_tasks.languages.python.extraction.scopes import CLASS, FUNCTION, Scope, Scopes
from recon_tasks.languages.python.extraction.syntax import IDENTIFIER, children
from recon_tasks.languages.python.extraction.walk import Walk, reads
from recon_tasks.languages.python.facts import Definition, FunctionHeader, Parameter

_IMPLICIT = {
    "__new__": "static",
    "__init_subclass__": "classmethod",
    "__class_getitem__": "classmethod",
}
_ONLY_SELF = (Parameter("self"),)
_BINDINGS = {
    "staticmethod": "static", "abstractstaticmethod": "static",
    "classmethod": "classmethod", "abstractclassmethod": "classmethod",
    "getter": "property", "setter": "property", "deleter": "property", "reify": "property",
    "declared_attr": "property",
}  # fmt: skip


def _binding(marks: Sequence[str]) -> str:
    """How a method is bound, by the last names of its decorators."""
    for mark in marks:
        if binding := "property" if mark.endswith("property") else _BINDINGS.get(mark):
            return binding
    return ""


class Definitions:
    def __init__(
        self,
        walk: Walk,
        scopes: Scopes,
        outline: Outline,
        names: Names,
        calls: Calls,
        bindings: Bindings,
        bodies: Bodies,
    ) -> None:
        self._walk, self._text, self._scopes = walk, walk.text, scopes
        self._slots = scopes.slots
        self._outline, self._names, self._calls = outline, names, calls
        self._bindings, self._bodies = bindings, bodies
        self._overloaded: set[str] = set()  # functions of which only overloads have been seen

    def read_module(self, root: Node) -> None:
        module = self._scopes.module
        module.definition.docstring = self._text.docstring(root)
        module.definition.end_line = self._text.end_line(root)
        self._walk.read_children(root)
        self._close(module)
        self._bodies.read()

    def _close(self, scope: Scope) -> None:
        scope.finished = True
        members, prefix = self._outline.members, scope.prefix
        for name, slot in scope.names.items():
            if type(name) is str:
                member = members[prefix + name]
                member.bound = self._slots.either([member.bound, slot]) if member.bound else slot

    def _define(
        self, own: str, node: Node, body: Node | None, kind: str, is_overload: bool
    ) -> tuple[Definition, bool]:
        """The definition, and whether this is the statement that gives it its lines."""
        name = self._scopes.current.prefix + own
        known = self._outline.definitions.get(name)
        if known is not None:
            if known.kind != "variable" and (is_overload or name not in self._overloaded):
                return known, False
            self._overloaded.discard(name)
        if is_overload:
            self._overloaded.add(name)
        definition = Definition(name, kind, self._text.line(node), self._text.end_line(node))
        definition.docstring = self._text.docstring(body or node)
        if known is not None:
            definition.sites = known.sites
        self._outline.definitions[name] = definition
        return definition, True

    @reads("decorated_definition")
    def decorated(self, node: Node) -> None:
        *before, definition = children(node)
        decorators = [
            found[0]
            for child in before
            if child.kind_id == syntax.DECORATOR and (found := children(child))
        ]
        if definition.kind_id == syntax.CLASS_DEFINITION:
            self.class_(definition, decorators)
        elif definition.kind_id == syntax.FUNCTION_DEFINITION:
            self.function(definition, decorators)

    def _written(self, decorators: Sequence[Node]) -> tuple[str, ...]:
        names = []
        for node in decorators:
            while node.kind_id == syntax.CALL:
                node = node.children[0]
            names.append(self._text.one_line(node).partition("(")[0] or "(…)")
        return tuple(names)

    def _decorators(self, decorators: Sequence[Node]) -> tuple[int, ...]:
        slots = []
        for node in decorators:
            if node.kind_id == syntax.CALL:
                slots.append(self._calls.call(node, facts.DECORATOR))
                self._scopes.current.definition.sites += (facts.FACTORY, *self._scopes.sites[-2:])
            else:
                slot, line = self._names.mention(node)
                self._scopes.sites += (facts.DECORATOR, line, slot)
                slots.append(slot)
        return tuple(slots)

    def _type_parameters(self, node: Node | None) -> tuple[str, ...]:
        """Open a scope for `[T, U: Bound]`, if there is such a list."""
        if node is None:
            return ()
        self._scopes.enter_inline().finished = (
            True  # unlike a comprehension, it sees a class's names
        )
        names = []
        for parameter in children(node):
            name, bound = parameter, None
            while name.kind_id != IDENTIFIER and (inner := children(name)):
                name, bound = inner[0], inner[1] if len(inner) > 1 else bound
            names.append(self._text.name(name))
            variable = facts.TypeParameter(names[-1], self._walk.annotation(bound))
            self._bindings.store(variable.name, self._slots.add(variable))
        return tuple(names)

    @reads("class_definition")
    def class_(self, node: Node, decorators: Sequence[Node] = ()) -> None:
        outer, body = self._scopes.current, node.child_by_field_id(syntax.BODY)
        name = self._text.name(node.child_by_field_id(syntax.NAME) or node)
        definition, is_first = self._define(name, node, body, "class", False)
        self._scopes.sites = definition.sites
        header = facts.ClassHeader(decorators=self._decorators(decorators))
        listed = node.child_by_field_id(syntax.TYPE_PARAMETERS)
        header.type_parameters = self._type_parameters(listed)
        arguments = node.child_by_field_id(syntax.SUPERCLASSES)
        for argument in children(arguments) if arguments is not None else ():
            if argument.kind_id == syntax.KEYWORD_ARGUMENT:
                value = self._walk.read(argument.child_by_field_id(syntax.VALUE))
                header.keywords += ((self._text.name(argument.children[0]), value),)
            elif argument.kind_id != syntax.DICTIONARY_SPLAT:
                header.bases += (self._base(argument),)
        member = self._outline.members[definition.name]
        member.cls = member.cls or header
        if is_first:
            definition.decorators = self._written(decorators)
            if arguments is not None and (header.bases or header.keywords):
                definition.signature = self._text.one_line(arguments)
        scope = self._scopes.current.inner(CLASS, definition)
        self._scopes.enter(scope)
        self._walk.read(body)
        self._close(scope)
        self._scopes.enter(outer)
        slot = self._slots.defined(definition.name, is_class=True)
        self._bindings.store(name, slot)

    def _base(self, node: Node) -> int:
        if node.kind_id == syntax.SUBSCRIPT:
            node, *rest = children(node)
            base, line = self._names.mention(node)
            slot = self._slots.add(facts.Index(base, tuple(map(self._walk.annotation, rest))))
        else:
            base, line = self._names.mention(node)
            slot = base
        name = node.child_by_field_id(syntax.MEMBER) or node
        if name.kind_id == IDENTIFIER:
            base = self._slots.add(facts.Quoted(self._text.name(name), base))
        self._scopes.sites += (facts.BASE, line, base)
        return slot

    @reads("function_definition")
    def function(self, node: Node, decorators: Sequence[Node] = ()) -> None:
        outer, body = self._scopes.current, node.child_by_field_id(syntax.BODY)
        written = self._written(decorators) if decorators else ()
        marks = [name.rpartition(".")[2] for name in written] if written else ()
        is_method, is_overload = outer.kind == CLASS, "overload" in marks
        name = self._text.name(node.child_by_field_id(syntax.NAME) or node)
        kind = "method" if is_method else "function"
        definition, is_first = self._define(name, node, body, kind, is_overload)
        self._scopes.sites = definition.sites
        header = FunctionHeader()
        if decorators:
            header.decorators = self._decorators(decorators)
        if (listed := node.child_by_field_id(syntax.TYPE_PARAMETERS)) is not None:
            self._type_parameters(listed)
        signature = ""
        if (parameters := node.child_by_field_id(syntax.PARAMETERS)) is not None:
            signature = self._text.one_line(parameters)
            header.parameters = (
                _ONLY_SELF if signature == "(self)" else self._parameters(parameters)
            )
        if (returns := node.child_by_field_id(syntax.RETURN_TYPE)) is not None:
            header.returns = self._walk.annotation(returns)
            signature += f" -> {self._text.one_line(returns)}"
        header.is_async = self._text.letters[node.start_byte] == "a"
        tags: tuple[str, ...] = ("async",) if header.is_async else ()
        scope = self._scopes.current.inner(FUNCTION, definition)
        if is_method:
            if marks:
                header.binding = _binding(marks)
                tags += (header.binding,) if header.binding else ()
                tags += ("abstract",) if any(mark.startswith("abstract") for mark in marks) else ()
            if name in _IMPLICIT and not header.binding:
                header.binding = _IMPLICIT[name]
            if header.binding != "static" or name == "__new__":
                scope.owner = outer.definition.name
        member = self._outline.members[definition.name]
        if is_first:
            definition.decorators, definition.tags, definition.signature = written, tags, signature
        if is_first or member.function is None:
            member.function = header
        if is_overload:
            overload = FunctionHeader(header.parameters, header.binding, header.returns)
            self._outline.overloads.setdefault(definition.name, []).append(overload)
        if body is not None:
            self._bodies.defer(scope, header, node, body)
        self._scopes.enter(outer)
        self._bindings.store(name, self._slots.defined(definition.name, is_class=False))

    def _parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        parameters = []
        for child in node.named_children if node is not None else ():
            if child.kind_id == IDENTIFIER:
                parameters.append(Parameter(self._text.name(child)))
            elif child.named_child_count and not child.is_error:
                annotation = child.child_by_field_id(syntax.TYPE)
                default = child.child_by_field_id(syntax.VALUE)
                name = child if annotation is None and default is None else child.children[0]
                parameter = Parameter(self._text.name(name).replace(" ", ""))
                if annotation is not None:
                    parameter.annotation = self._walk.annotation(annotation) or None
                    parameter.written = self._text.one_line(annotation)
                if default is not None:
                    parameter.default = self._walk.read(default) or None
                    parameter.has_default = True
                parameters.append(parameter)
        return tuple(parameters)

    @reads("lambda")
    def lambda_(self, node: Node) -> int:
        outer = self._scopes.current
        parameters = self._parameters(node.child_by_field_id(syntax.PARAMETERS))
        self._scopes.enter_inline()
        for parameter in parameters:
            self._bindings.store(parameter.name.lstrip("*"), 0)
        self._walk.read(node.child_by_field_id(syntax.BODY))
        self._scopes.current = outer
        return 0

    @reads("type_alias_statement")
    def type_alias(self, node: Node) -> None:
        left, right = node.child_by_field_id(syntax.LEFT), node.child_by_field_id(syntax.RIGHT)
        target = left.children[0] if left and left.child_count else node
        outer = self._scopes.current
        if target.kind_id == syntax.GENERIC_TYPE:
            self._type_parameters(target.children[-1])
            target = target.children[0]
        if target.kind_id != IDENTIFIER:  # the grammar reads `type(x).y = 1` as an alias
            self._walk.read(right)
            self._set_on_type(target)
            return
        value = self._walk.annotation(right)
        self._scopes.current = outer
        self._bindings.assign(target, value, node)

    def _set_on_type(self, target: Node) -> None:
        while target.kind_id in (syntax.ATTRIBUTE, syntax.SUBSCRIPT, syntax.CALL):
            for child in children(target)[1:] if target.kind_id != syntax.ATTRIBUTE else ():
                self._walk.read(child)
            target = target.children[0]
        if target.type != "type_alias_statement":
            self._walk.read(target)
