"""The halves of the values that a file assigns and returns, and of its classes. Internal."""

from functools import cached_property

from recon_tasks.languages.kit import channels
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Definition
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.classes import MAX_ANCESTORS
from recon_tasks.languages.python.linking.extension import Output, Source
from recon_tasks.languages.python.linking.found import ANY, Found, Origin, places, replaced, wrap
from recon_tasks.languages.python.linking.halves import Halves
from recon_tasks.languages.python.linking.origins import Origins
from recon_tasks.languages.python.linking.values import Class, Function, Instance, Variable, options


class Storing:
    def __init__(self, source: Source, output: Output, origins: Origins, halves: Halves) -> None:
        self._frame, self._resolver, self._path = source.frame, source.resolver, source.path
        self._id, self._origins, self._halves = output.id, origins, halves
        self._definitions = source.definitions

    @cached_property
    def _last_values(self) -> set[int]:
        return {slot for it in self._definitions if it.kind == "variable" for slot in it.returned}

    def link(self, definition: Definition) -> None:
        for line, name, subject, operand in definition.operations:
            if name in _MOVES and (found := self._origins.of(operand)):
                _MOVES[name](self, definition, line, subject, found)
        if definition.kind == "class":
            self._add_subclass(Class(self._path, definition.name), definition.line)

    def _set_item(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        item = self._frame.slots[subject]
        assert type(item) is facts.Index
        self._halves.add(item.base, line, wrap(found, self._origins.key(item.items[0])))

    def _assign(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        frame, target = self._frame, self._frame.slots[subject]
        base = frame.expression(target.base) if type(target) is facts.Attribute else None
        if type(target) is facts.Var and target.value and target.value not in self._last_values:
            return  # the variable is bound again
        if type(target) is facts.Var and definition.kind == "class":
            self._set_member(definition.name, target.name.rpartition(".")[2], line, found)
        elif type(target) is facts.Attribute and type(base) is facts.Receiver:
            self._set_member(base.owner, target.name, line, found)
            shown = [it for it in found if it.is_inferred]
            place = channels.inferred(self._id(f"{base.owner}.{target.name}"))
            self._halves.put(place, line, shown)
        elif frame.refer(subject) is None:
            for attribute in self._origins.of(subject):
                self._halves.write(attribute, line, found)
        else:
            for it in options(frame.refer(subject)):
                if type(it) is Variable:
                    self._halves.put(channels.variable(it.id), line, found)

    def _set_member(self, owner: str, name: str, line: int, found: Found) -> None:
        if unseen := [it for it in found if not it.is_inferred]:  # inference shows the others
            self._halves.put(channels.variable(self._id(f"{owner}.{name}")), line, unseen)
        for other in self._origins.inherited(owner, name):
            self._halves.put(replaced(other), line, found)

    def _default(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        for it in places(self._origins.of(subject)):
            self._halves.put(str(it.held), line, found)

    def _yield(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        self._return(definition, line, subject, wrap(found, ANY))

    def _return(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        # A parameter would go back to every caller, and not only to the one that passed it.
        kept = [it for it in found if not it.is_in_parameter]
        if not kept:
            return
        result = channels.result(self._halves.source)
        for id in (self._halves.source, *self._origins.overridden(definition)):
            self._halves.put(channels.result(id), line, kept)
        for it in kept:
            inner = it.held
            if (
                type(inner) is Function
                and inner.id.startswith(f"{self._halves.source}.")
                and not it.within
            ):
                # It may be the decorator that this function makes.
                first, handed = channels.parameter(inner.id, "0"), channels.parameter(result, "0")
                self._halves.put(first, line, [Origin(handed)], passed=True)
                made = Origin(channels.result(inner.id))
                self._halves.put(channels.result(result), line, [made])

    def _add_subclass(self, cls: Class, line: int) -> None:
        bases = self._resolver.classes.bases(cls)
        found = Origin(Instance(cls), is_exact=True), Origin(channels.subclasses(cls.id))
        is_near_root = len(self._resolver.classes.mro(cls)) <= MAX_ANCESTORS
        for base in bases if is_near_root else ():
            if type(base) is Class:
                self._halves.put(channels.subclasses(base.id), line, found)
        if all(base and library.short(base.name) == "NamedTuple" for base in bases):
            self._fill_fields(cls, line, is_record=bool(bases))

    def _fill_fields(self, cls: Class, line: int, *, is_record: bool) -> None:
        """A dataclass or named tuple keeps its arguments in its fields."""
        names = self._resolver.names
        header = names.symbol(cls.path, cls.name).cls
        marks = [self._resolver.written(cls.path, it) for it in header.decorators] if header else []
        called = [call.function if (call := it.call()) else it for it in marks]
        if not (is_record or any(it.qualname == "dataclasses.dataclass" for it in called)):
            return
        written = {
            it: names.symbol(cls.path, f"{cls.name}.{it}").written for it in names.fields(cls)
        }
        fields = [name for name, it in written.items() if it and "ClassVar" not in it]
        for position, name in enumerate(fields):
            given = [Origin(channels.parameter(cls.id, it)) for it in (str(position), name)]
            self._halves.put(channels.variable(f"{cls.id}.{name}"), line, given)


_MOVES = {
    "=": Storing._assign, "[]=": Storing._set_item, "default": Storing._default,
    "return": Storing._return, "yield": Storing._yield,
}  # fmt: skip
