"""The resolver: what names, attributes and calls stand for, across files. Internal.

It keeps nothing of its own between files. All that it remembers goes through `Lookups.cached`, so
each answer carries the lookups behind it, whichever file asked first.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recon_tasks.languages.lookups import Lookups
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.calls import Calls
from recon_tasks.languages.python.linking.classes import Classes
from recon_tasks.languages.python.linking.frames import Frame
from recon_tasks.languages.python.linking.generics import Generics, instance_of, upper_bound
from recon_tasks.languages.python.linking.modules import Modules
from recon_tasks.languages.python.linking.names import Names
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Module,
    Super,
    TypeVariable,
    Union,
    Value,
    Variable,
    options,
    union,
)
from recon_tasks.languages.python.linking.variables import held_by
from recon_tasks.languages.python.linking.written import Written

if TYPE_CHECKING:
    from recon_tasks.languages.python.linking.extension import Framework


class Resolver:
    def __init__(self, lookups: Lookups, frameworks: Sequence["Framework"]) -> None:
        self.lookups = lookups
        self.argument_hooks = [it.argument for it in frameworks if it.argument]
        self.attribute_hooks = [it.attribute for it in frameworks if it.attribute]
        self.content_hooks = [it.content for it in frameworks if it.content]
        self.result_hooks = [it.result for it in frameworks if it.result]
        self.modules = Modules(lookups)
        self.names: Names = Names(self)
        self.classes = Classes(self)
        self.generics: Generics = Generics(self)
        self.calls = Calls(self)

    def frame(self, path: str, receiver: Value = None) -> Frame:
        return Frame(self, path, receiver)

    def written(self, path: str, expression: facts.Term) -> Written:
        """An expression from the declarations of a file. A string is one of its global names."""
        return Written(Frame(self, path), expression)

    # Names

    def qualname(self, value: Value) -> str | None:
        """The dotted name of a module, definition or external."""
        if type(value) is External:
            return value.name
        if isinstance(value, Class | Function | Variable):
            return f"{self.modules.name(value.path)}.{value.name}"
        return self.modules.name(value.path) if type(value) is Module and value.path else None

    def ancestry(self, value: Value) -> tuple[str, ...]:
        """The qualnames along the MRO of a class, or of an instance's class, externals included."""
        cls = value.cls if type(value) is Instance else value
        if type(cls) is not Class:
            return (cls.name,) if type(cls) is External else ()
        return self.lookups.cached(("ancestry", cls.path, cls.name), self._ancestry, cls) or ()

    def _ancestry(self, cls: Class) -> tuple[str, ...]:
        return tuple([name for base in self.classes.mro(cls) if (name := self.qualname(base))])

    def fields(self, cls: Class) -> Sequence[str]:
        """The names that a class's own body assigns or annotates, in order."""
        return self.lookups.declared(cls.path, cls.name + facts.FIELDS) or ()

    def is_enum(self, cls: Class) -> bool:
        mro = self.classes.mro(cls)
        return any(type(base) is External and base.name in library.ENUMS for base in mro)

    # Attributes

    def attribute(self, base: Value, name: str) -> Value:
        """What `base.name` refers to."""
        if type(base) is Instance or type(base) is Class or type(base) is Super:
            return self.lookups.cached((base, name), self._member, base, name)
        if type(base) is Module:
            return self.names.attribute(base, name)
        if type(base) is External:
            return None if base.receiver else External(f"{base.name}.{name}")
        if type(base) is Union:
            return union([self.attribute(option, name) for option in base.options])
        return self.attribute(upper_bound(base), name) if type(base) is TypeVariable else None

    def follow(self, start: Value, dotted: str) -> Value:
        """What `start.a.b` refers to, for `a.b`."""
        for name in dotted.split("."):
            start = self.attribute(self.read(start), name)
        return start

    def _member(self, base: Instance | Class | Super, name: str) -> Value:
        found: Value
        if isinstance(base, Instance) and type(base.cls) is External:
            found = (
                base.cls if name == "__class__" else External(f"{base.cls.name}.{name}", (), base)
            )
        else:
            found = self.classes.member(base, name)
        if found is None or type(found) is External:
            for hook in self.attribute_hooks:
                found = hook(self, base, name, found)
        return found

    def read(self, reference: Value) -> Value:
        """What a reference holds: a variable's value, and anything else as it is."""
        if type(reference) is Variable:
            return self.lookups.cached(reference, self._read, reference)
        if type(reference) is Union:
            return union([self.read(option) for option in reference.options])
        return reference

    def _read(self, variable: Variable) -> Value:
        found = held_by(self, variable)
        if variable.receiver is not None and found is not None:
            for hook in self.content_hooks:
                found = hook(self, variable, found)
        return found

    def field(self, record: Instance, key: object) -> Value:
        """A field of a `NamedTuple` by its position, or of a `TypedDict` by its name."""
        if type(record.cls) is not Class:
            return None
        forms = {library.short(name) for name in self.ancestry(record)}
        if type(key) is int and "NamedTuple" in forms:
            names = self.fields(record.cls)
            key = names[key] if -len(names) <= key < len(names) else None
        elif "TypedDict" not in forms:
            return None
        return self.read(Variable(record.cls.path, f"{record.cls.name}.{key}", record))

    # Protocols

    def _call(self, instance: Value, method: str) -> Value:
        return self.calls.result(self.read(self.attribute(instance, method)))

    def each(self, iterable: Value, *, is_async: bool = False) -> Value:
        """What iterating gives."""
        found = []
        for it in options(upper_bound(iterable)):
            if type(it) is Class:
                found.append(instance_of(it) if self.is_enum(it) else None)
            elif type(it) is Instance and library.shape(it):
                found.append(library.element(it))
            elif type(it) is Instance:
                for iterator in options(self._call(it, "__aiter__" if is_async else "__iter__")):
                    if type(iterator) is Instance and library.shape(iterator):
                        found.append(library.element(iterator))
                    elif is_async:
                        found.append(self.awaited(self._call(iterator, "__anext__")))
                    else:
                        found.append(self._call(iterator, "__next__"))
        return union(found)

    def awaited(self, awaitable: Value) -> Value:
        return union(
            library.argument(it, -1)
            for it in options(awaitable)
            if type(it) is Instance and library.shape(it) == "awaitable"
        )

    def entered(self, manager: Value, *, is_async: bool) -> Value:
        """What `with manager as name` binds."""
        found = []
        for it in options(upper_bound(manager)):
            # A generator can only be entered if `contextmanager` has wrapped its function.
            if type(it) is Instance and library.shape(it) in ("manager", "iterator"):
                found.append(library.argument(it, 0))
            elif is_async:
                found.append(self.awaited(self._call(it, "__aenter__")))
            else:
                found.append(self._call(it, "__enter__"))
        return union(found)

    def sliced(self, sequence: Value) -> Value:
        found: list[Value] = []
        for it in options(sequence):
            if type(it) is Instance and library.shape(it) == "tuple":
                found.append(Instance(it.cls, (library.element(it), library.ANY_LENGTH)))
            elif library.shape(it) or (type(it) is Instance and it.cls.name == "builtins.str"):
                found.append(it)
        return union(found)
