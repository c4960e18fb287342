"""Reading classes and functions. Internal.

A function's body is read after the scope around it, since it runs later and may see any name that
that scope ever binds.
"""

from collections import deque
from collections.abc import Sequence

from tree_sitter import Node

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.extraction import syntax
from recon_tasks.languages.python.extraction.patterns import Patterns
from recon_tasks.languages.python.extraction.reader import reads
from recon_tasks.languages.python.extraction.scopes import CLASS, FUNCTION, INLINE, Scope
from recon_tasks.languages.python.extraction.syntax import IDENTIFIER, parts
from recon_tasks.languages.python.extraction.text import Text
from recon_tasks.languages.python.facts import (
    Argument,
    Attribute,
    Call,
    ClassHeader,
    Defined,
    Definition,
    Derived,
    Display,
    FunctionHeader,
    Index,
    Parameter,
    Quoted,
    Receiver,
    Typed,
    TypeParameter,
)

_IMPLICIT = {
    "__new__": "static",
    "__init_subclass__": "classmethod",
    "__class_getitem__": "classmethod",
}
_BINDINGS = {
    "staticmethod": "static", "abstractstaticmethod": "static",
    "classmethod": "classmethod", "abstractclassmethod": "classmethod",
    "getter": "property", "setter": "property", "deleter": "property", "reify": "property",
    "declared_attr": "property",
}  # fmt: skip


def _binding(marks: list[str]) -> str:
    """How a method is bound, by the last names of its decorators."""
    for mark in marks:
        if binding := "property" if mark.endswith("property") else _BINDINGS.get(mark):
            return binding
    return ""


class Definitions(Patterns):
    """The whole reader. After `read_module`, its attributes hold all that the file says."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.results: dict[str, list[int]] = {}  # what each unannotated function returns
        self._waiting: deque[tuple[Scope, FunctionHeader, Node, int]] = deque()
        self._overloaded: set[str] = set()  # functions of which only overloads have been seen

    def read_module(self, root: Node) -> None:
        module = self.module
        module.definition.docstring = self.text.docstring(root)
        module.definition.end_line = self.text.end_line(root)
        self.children(root)
        self._close(module)
        while self._waiting:
            self._function_body(*self._waiting.popleft())

    def _close(self, scope: Scope) -> None:
        scope.finished = True
        for name, slot in scope.names.items():
            if type(name) is str:
                member = self.members[scope.prefix + name]
                member.bound = self.slots.either([member.bound, slot]) if member.bound else slot

    def _define(
        self, node: Node, body: Node | None, kind: str, is_overload: bool
    ) -> tuple[Definition, bool]:
        """The definition, and whether this is the statement that gives it its lines."""
        name = self.scope.prefix + self.text.name(node.child_by_field_id(syntax.NAME) or node)
        known = self.definitions.get(name)
        if known is not None:
            if known.kind != "variable" and (is_overload or name not in self._overloaded):
                return known, False
            self._overloaded.discard(name)
        if is_overload:
            self._overloaded.add(name)
        definition = Definition(name, kind, self.text.line(node), self.text.end_line(node))
        definition.docstring = self.text.docstring(body or node)
        if known is not None:
            definition.sites = known.sites
        self.definitions[name] = definition
        return definition, True

    @reads("decorated_definition")
    def decorated(self, node: Node) -> None:
        *before, definition = parts(node)
        decorators = [
            found[0]
            for part in before
            if part.kind_id == syntax.DECORATOR and (found := parts(part))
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
            names.append(self.text.one_line(node).partition("(")[0] or "(…)")
        return tuple(names)

    def _decorators(self, decorators: Sequence[Node]) -> tuple[int, ...]:
        slots = []
        for node in decorators:
            if node.kind_id == syntax.CALL:
                slots.append(self.call(node, facts.DECORATOR))
                self.scope.definition.sites += (facts.FACTORY, *self.sites[-2:])
            else:
                slot, line = self.mention(node)
                self.sites += (facts.DECORATOR, line, slot)
                slots.append(slot)
        return tuple(slots)

    def _type_parameters(self, node: Node | None) -> tuple[str, ...]:
        """Open a scope for `[T, U: Bound]`, if there is such a list."""
        if node is None:
            return ()
        self.scope = Scope(INLINE, self.scope.definition, self.scope)
        self.scope.finished = True  # unlike a comprehension, it sees a class's names
        names = []
        for parameter in parts(node):
            name, bound = parameter, None
            while name.kind_id != IDENTIFIER and (inner := parts(name)):
                name, bound = inner[0], inner[1] if len(inner) > 1 else bound
            names.append(self.text.name(name))
            self.store(names[-1], self.slots.add(TypeParameter(names[-1], self.annotation(bound))))
        return tuple(names)

    @reads("class_definition")
    def class_(self, node: Node, decorators: Sequence[Node] = ()) -> None:
        outer, body = self.scope, node.child_by_field_id(syntax.BODY)
        definition, is_first = self._define(node, body, "class", False)
        self.sites = definition.sites
        header = ClassHeader(decorators=self._decorators(decorators))
        header.type_parameters = self._type_parameters(
            node.child_by_field_id(syntax.TYPE_PARAMETERS)
        )
        arguments = node.child_by_field_id(syntax.SUPERCLASSES)
        for argument in parts(arguments) if arguments is not None else ():
            if argument.kind_id == syntax.KEYWORD_ARGUMENT:
                value = self.read(argument.child_by_field_id(syntax.VALUE))
                header.keywords += ((self.text.name(argument.children[0]), value),)
            elif argument.kind_id != syntax.DICTIONARY_SPLAT:
                header.bases += (self._base(argument),)
        member = self.members[definition.name]
        member.cls = member.cls or header
        if is_first:
            definition.decorators = self._written(decorators)
            if arguments is not None and (header.bases or header.keywords):
                definition.signature = self.text.one_line(arguments)
        scope = Scope(CLASS, definition, self.scope)
        self.enter(scope)
        self.read(body)
        self._close(scope)
        self.enter(outer)
        slot = self.slots.shared((True, definition.name), Defined(definition.name, True))
        self.store(definition.name[len(outer.prefix) :], slot)

    def _base(self, node: Node) -> int:
        if node.kind_id == syntax.SUBSCRIPT:
            node, *rest = parts(node)
            base, line = self.mention(node)
            slot = self.slots.add(Index(base, tuple([self.annotation(item) for item in rest])))
        else:
            base, line = self.mention(node)
            slot = base
        name = node.child_by_field_id(syntax.MEMBER) or node
        if name.kind_id == IDENTIFIER:
            base = self.slots.add(Quoted(self.text.name(name), base))
        self.sites += (facts.BASE, line, base)
        return slot

    @reads("function_definition")
    def function(self, node: Node, decorators: Sequence[Node] = ()) -> None:
        outer, body = self.scope, node.child_by_field_id(syntax.BODY)
        written = self._written(decorators) if decorators else ()
        marks = [name.rpartition(".")[2] for name in written] if written else []
        is_overload = "overload" in marks
        kind = "method" if outer.kind == CLASS else "function"
        definition, is_first = self._define(node, body, kind, is_overload)
        name = definition.name[len(outer.prefix) :]
        self.sites = definition.sites
        header = FunctionHeader(decorators=self._decorators(decorators) if decorators else ())
        self._type_parameters(node.child_by_field_id(syntax.TYPE_PARAMETERS))
        parameters = node.child_by_field_id(syntax.PARAMETERS)
        returns = node.child_by_field_id(syntax.RETURN_TYPE)
        header.parameters = self._parameters(parameters)
        header.returns = None if returns is None else self.annotation(returns)
        header.is_async = self.text.content.startswith(b"async", node.start_byte)
        tags: tuple[str, ...] = ("async",) if header.is_async else ()
        if outer.kind == CLASS:
            if marks:
                header.binding = _binding(marks)
                tags += (header.binding,) if header.binding else ()
                tags += ("abstract",) if any(mark.startswith("abstract") for mark in marks) else ()
            header.binding = header.binding or _IMPLICIT.get(name, "")
        member = self.members[definition.name]
        if is_first:
            definition.decorators, definition.tags = written, tags
            definition.signature = self.text.one_line(parameters) if parameters is not None else ""
            if returns is not None:
                definition.signature += f" -> {self.text.one_line(returns)}"
        if is_first or member.function is None:
            header.overloads = member.function.overloads if member.function else ()
            member.function = header
        if is_overload:
            overload = FunctionHeader(header.parameters, header.binding, header.returns)
            member.function.overloads += (overload,)
        scope = Scope(FUNCTION, definition, self.scope)
        if outer.kind == CLASS and (header.binding != "static" or name == "__new__"):
            scope.owner = outer.definition.name
        if body is not None:
            self._waiting.append((scope, header, body, self.import_flags & facts.TYPE_ONLY))
        self.enter(outer)
        self.store(name, self.slots.shared((False, definition.name), Defined(definition.name)))

    def _parameters(self, node: Node | None) -> tuple[Parameter, ...]:
        parameters = []
        for child in node.named_children if node is not None else ():
            if child.kind_id == IDENTIFIER:
                parameters.append(Parameter(self.text.name(child)))
            elif child.named_child_count and not child.is_error:
                annotation = child.child_by_field_id(syntax.TYPE)
                default = child.child_by_field_id(syntax.VALUE)
                name = child if annotation is None and default is None else child.children[0]
                parameter = Parameter(self.text.name(name).replace(" ", ""))
                if annotation is not None:
                    parameter.annotation = self.annotation(annotation) or None
                    parameter.written = self.text.one_line(annotation)
                if default is not None:
                    parameter.default, parameter.has_default = self.read(default) or None, True
                parameters.append(parameter)
        return tuple(parameters)

    def _function_body(self, scope: Scope, header: FunctionHeader, body: Node, flags: int) -> None:
        self.enter(scope)
        self.import_flags = facts.IMPORT | facts.DEFERRED | flags
        definition, add = scope.definition, self.slots.add
        for position, parameter in enumerate(header.parameters):
            name = parameter.name.lstrip("*")
            is_receiver = scope.owner and not position
            if name != parameter.name:
                kind = "dict" if parameter.name.startswith("**") else "tuple"
                each = add(Typed(parameter.annotation)) if parameter.annotation else 0
                slot = add(Display(kind, (add(Derived("many", each)),)))
            elif parameter.annotation:
                slot = add(Typed(parameter.annotation, add(Argument(definition.name, name))))
                scope.annotations[name] = parameter.annotation  # type: ignore[assignment]
            elif is_receiver:
                is_class = header.binding in ("classmethod", "static")
                for decorator in definition.decorators:
                    is_class = is_class or decorator.endswith("classproperty")
                receiver = Receiver(scope.owner, is_class)
                slot = self.slots.shared((scope.owner, is_class, None), receiver)
            else:
                slot = add(Argument(definition.name, name))
            if is_receiver and name == parameter.name:
                scope.receiver = slot
            self.store(name, slot)
        start = len(self.sites)
        self.children(body)
        scope.finished = True
        if late := scope.free.keys() & scope.history.keys():
            self._forget(start, {scope.free[name] for name in late})
        definition.returned += tuple(scope.returned)
        if header.returns is None:
            results = scope.returned
            if scope.yielded:
                items = (add(Derived("many", self.slots.either(scope.yielded))),)
                results = [add(Display("generator", items))]
            self.results.setdefault(definition.name, []).extend(results)

    def _forget(self, start: int, outer: set[int]) -> None:
        """Cut sites loose from names that were taken for outer ones, and then bound here."""
        sites, table = self.sites, self.table
        for at in range(start + 2, len(sites), 3):
            slot, name = sites[at], ""
            while slot not in outer:
                expression = table[slot]
                if type(expression) is Attribute:
                    slot, name = expression.base, name or expression.name  # type: ignore[assignment]
                elif type(expression) is Call:
                    slot = expression.function  # type: ignore[assignment]
                elif type(expression) is Quoted:
                    slot, name = expression.value, name or expression.text  # type: ignore[assignment]
                else:
                    break
            else:
                root = table[slot]
                unknown = self.slots.attribute(0, name or (root if type(root) is str else ""))
                sites[at] = self.slots.add(Call(unknown)) if sites[at - 2] == facts.CALL else 0

    @reads("lambda")
    def lambda_(self, node: Node) -> None:
        outer = self.scope
        parameters = self._parameters(node.child_by_field_id(syntax.PARAMETERS))
        self.scope = Scope(INLINE, outer.definition, outer)
        for parameter in parameters:
            self.store(parameter.name.lstrip("*"), 0)
        self.read(node.child_by_field_id(syntax.BODY))
        self.scope = outer

    @reads("type_alias_statement")
    def type_alias(self, node: Node) -> None:
        left, right = node.child_by_field_id(syntax.LEFT), node.child_by_field_id(syntax.RIGHT)
        target, outer = left.children[0] if left and left.child_count else node, self.scope
        if target.kind_id == syntax.GENERIC_TYPE:
            self._type_parameters(target.children[-1])
            target = target.children[0]
        if target.kind_id != IDENTIFIER:  # the grammar reads `type(x).y = 1` as an alias
            self.read(right)
            self._set_on_type(target)
            return
        value = self.annotation(right)
        self.scope = outer
        self.assign(target, value, node)

    def _set_on_type(self, target: Node) -> None:
        while target.kind_id in (syntax.ATTRIBUTE, syntax.SUBSCRIPT, syntax.CALL):
            for part in parts(target)[1:] if target.kind_id != syntax.ATTRIBUTE else ():
                self.read(part)
            target = target.children[0]
        if target.type != "type_alias_statement":
            self.read(target)
