"""What syntax makes of a value: `for`, `await`, `with` and slices. Internal."""

from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.calls import Calls
from recon_tasks.languages.python.linking.classes import Classes
from recon_tasks.languages.python.linking.generics import instance_of, upper_bound
from recon_tasks.languages.python.linking.members import Members
from recon_tasks.languages.python.linking.values import Class, Instance, Value, options, union
from recon_tasks.languages.python.linking.variables import Variables


class Protocols:
    def __init__(
        self, classes: Classes, members: Members, variables: Variables, calls: Calls
    ) -> None:
        self._classes, self._members = classes, members
        self._variables, self._calls = variables, calls

    def _call(self, instance: Value, method: str) -> Value:
        return self._calls.result(self._variables.read(self._members.attribute(instance, method)))

    def each(self, iterable: Value, *, is_async: bool = False) -> Value:
        """What iterating gives."""
        found = []
        for it in options(upper_bound(iterable)):
            if type(it) is Class:
                found.append(instance_of(it) if self._classes.is_enum(it) else None)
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
