"""What variables, attributes and properties hold. Internal."""

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python.facts import Symbol
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.calls import Calls
from recon_tasks.languages.python.linking.classes import Classes
from recon_tasks.languages.python.linking.evaluation import Evaluation, Hooks
from recon_tasks.languages.python.linking.generics import Generics, instance_of
from recon_tasks.languages.python.linking.members import Members
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.values import (
    Class,
    Function,
    Instance,
    Union,
    Value,
    Variable,
    options,
    union,
)


class Variables:
    def __init__(
        self,
        lookups: Lookups,
        names: Names,
        classes: Classes,
        members: Members,
        generics: Generics,
        calls: Calls,
        hooks: Hooks,
        evaluation: Evaluation,
    ) -> None:
        self._names, self._classes, self._members = names, classes, members
        self.content = lookups.memo(self._content)
        self._generics, self._calls = generics, calls
        self._hooks, self._evaluation = hooks.content, evaluation

    def follow(self, start: Value, dotted: str) -> Value:
        """What `start.a.b` refers to, for `a.b`."""
        for name in dotted.split("."):
            start = self._members.attribute(self.read(start), name)
        return start

    def read(self, reference: Value) -> Value:
        """What a reference holds: a variable's value, and anything else as it is."""
        if type(reference) is Variable:
            return self.content(reference)
        if type(reference) is Union:
            return union([self.read(option) for option in reference.options])
        return reference

    def _content(self, variable: Variable) -> Value:
        found = self._held_by(variable)
        if variable.receiver is not None and found is not None:
            for hook in self._hooks:
                found = hook(variable, found)
        return found

    def field(self, record: Instance, key: object) -> Value:
        """A field of a `NamedTuple` by its position, or of a `TypedDict` by its name."""
        if type(record.cls) is not Class:
            return None
        forms = {library.short(name) for name in self._classes.ancestry(record)}
        if type(key) is int and "NamedTuple" in forms:
            names = self._names.fields(record.cls)
            key = names[key] if -len(names) <= key < len(names) else None
        elif "TypedDict" not in forms:
            return None
        return self.read(Variable(record.cls.path, f"{record.cls.name}.{key}", record))

    def _held_by(self, variable: Variable) -> Value:
        """An annotation decides. Without one, it is whatever is assigned."""
        path, name, receiver = variable.path, variable.name, variable.receiver
        names = self._names
        cls = receiver.cls if type(receiver) is Instance else receiver
        if type(cls) is not Class:
            symbol = names.symbol(path, name)
            declared = self._declared(variable, symbol)
            return declared or self._evaluation.frame(path).value(symbol.value)
        if names.kind(path, name) == "property":
            return self._calls.result(Function(path, name, receiver, True))
        last = name.rpartition(".")[2]
        assigned: list[Value] = []
        is_settled = False  # by a class's own value, which hides those of its bases
        for base in self._classes.mro(cls):
            if type(base) is not Class or not names.declared(base.path, f"{base.name}.{last}"):
                continue
            member = Variable(base.path, f"{base.name}.{last}", receiver)
            symbol = names.symbol(member.path, member.name)
            if (declared := self._declared(member, symbol)) is not None:
                declared = self._through_descriptor(declared, receiver)
                return self._narrowest(union(assigned), declared)
            if not is_settled:
                if symbol.has_value and last[0] != "_" and self._classes.is_enum(base):
                    return Instance(base)
                frame = self._evaluation.frame(base.path, receiver)
                own = self._through_descriptor(frame.value(symbol.value), receiver)
                assigned.append(own)
                if symbol.on_instance is not None:
                    assigned.append(self._generics.settled(frame.value(symbol.on_instance), member))
                is_settled = symbol.has_value or symbol.function is not None or any(assigned)
        return union(assigned)

    def _declared(self, variable: Variable, symbol: Symbol) -> Value:
        path = variable.path
        if symbol.annotation is None and (stub := self._names.stub(path)):
            path, symbol = stub, self._names.symbol(stub, variable.name)
        if symbol.annotation is None:
            return None
        declared = self._evaluation.frame(path).described(symbol.annotation)
        return self._generics.settled(declared, variable)

    def _narrowest(self, assigned: Value, declared: Value) -> Value:
        """What a subclass assigns, if that is of the project, or else what its base declares."""
        is_own = all(
            isinstance(it, Class | Function) or (type(it) is Instance and type(it.cls) is Class)
            for it in options(assigned)
        )
        if type(assigned) is Instance and type(declared) is Instance:
            is_own = is_own and not self._classes.is_subclass(declared.cls, assigned.cls)
        return assigned if assigned is not None and is_own else declared

    def _through_descriptor(self, value: Value, receiver: Value) -> Value:
        """What reading a value that a class holds gives."""
        if type(value) is Function and not value.is_bound:
            return Function(value.path, value.name, receiver, type(receiver) is Instance)
        if type(value) is not Instance:
            return value
        if type(value.cls) is Class:
            getter = self._members.attribute(value, "__get__")
            if type(getter) is not Function:
                return value
            # A descriptor that gives itself does so for the class, and not for an instance.
            results = options(self._calls.result(getter))
            return union(it for it in results if type(receiver) is Class or it != value)
        wrapped = value.arguments[0] if value.arguments else None
        if value.cls.name == "builtins.staticmethod":
            return wrapped
        if value.cls.name in ("builtins.property", "builtins.classmethod"):
            if type(wrapped) is not Function:
                return None
            if value.cls.name == "builtins.classmethod":
                return Function(wrapped.path, wrapped.name, receiver, True)
            instance = instance_of(receiver) or receiver
            return self._calls.result(Function(wrapped.path, wrapped.name, instance, True))
        return value
