"""The halves of the values that a file passes, stores, returns and calls. Internal.

An argument is put under its position or its keyword, and the callee's file leads both to the
parameter. So a caller need not read the callee's signature, and is not relinked when it changes.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

from recon_tasks.languages.kit import channels
from recon_tasks.languages.kit.builder import record
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Definition, Term
from recon_tasks.languages.python.linking import library
from recon_tasks.languages.python.linking.classes import MAX_ANCESTORS
from recon_tasks.languages.python.linking.extension import Output, Source
from recon_tasks.languages.python.linking.origins import (
    ANY,
    MADE,
    Found,
    Origin,
    Origins,
    as_member,
    places,
    replaced,
    take,
    wrap,
    wrappers,
)
from recon_tasks.languages.python.linking.signatures import is_spread
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Value,
    Variable,
    options,
)
from recon_tasks.model import MEMBER, Call, Flow, Put

_ADDERS = {"append": 0, "appendleft": 0, "add": 0, "insert": 1, "put": 0, "setdefault": 1}
"""The methods that add to a builtin container, with the position of what they add."""

_CALLED_ARGUMENT: dict[str, int | str] = {
    "map": 0, "filter": 0, "sorted": "key", "min": "key", "max": "key", "list.sort": "key",
    "functools.reduce": 0, "itertools.starmap": 0, "itertools.takewhile": 0,
    "itertools.dropwhile": 0, "itertools.filterfalse": 0, "itertools.groupby": 1, "re.sub": 1,
    "re.subn": 1, "re.Pattern.sub": 0, "re.Pattern.subn": 0,
}  # fmt: skip
"""The standard functions that call one of their arguments, with its position or keyword."""

_BUILTIN_METHODS = frozenset((
    *_ADDERS, "get", "pop", "extend", "update", "remove", "discard", "index", "count", "format",
    "join", "split", "replace", "startswith", "endswith", "encode", "decode", "write",
))  # fmt: skip
"""On an object of unknown class these are nearly always a builtin's, which calls no argument."""

_VARIABLE, _PARAMETER = channels.variable(""), channels.parameter("", "").split()[0]


class Passing:
    def __init__(self, source: Source, output: Output, origins: Origins) -> None:
        self._frame, self._resolver, self._path = source.frame, source.resolver, source.path
        self._output, self._origins, self._halves = output, origins, output.halves
        self._id = ""  # of the definition that is being linked
        self._own_places = 0
        self._read: set[str] = set()  # the places that this file calls or passes on
        self._callees: dict[Term, Sequence[tuple[str, int]]] = {}
        self._calls = source.calls
        self._plain: set[Term] = set()  # callees that were found to need no half
        self._definitions, self._written = source.definitions, source.written

    @cached_property
    def _last_values(self) -> set[int]:
        return {slot for it in self._definitions if it.kind == "variable" for slot in it.returned}

    @cached_property
    def _methods(self) -> dict[str, list[str]]:
        """The names of the methods of each class of this file."""
        found: dict[str, list[str]] = {}
        for definition in self._definitions:
            if definition.kind == "method":
                owner, _, name = definition.name.rpartition(".")
                found.setdefault(owner, []).append(name)
        return found

    @cached_property
    def _own_names(self) -> set[str]:
        return {it.name.rpartition(".")[2] for it in self._definitions}

    def link(self, definition: Definition) -> None:
        self._id, self._own_places = self._output.id(definition.name), 0
        called = set()
        for line, call in self._calls.get(definition.name, ()):
            if call.function not in called and call.function not in self._plain:
                called.add(call.function)
                count = len(self._halves)
                self._call(call.function, line)
                if len(self._halves) == count and not self._may_delegate(call.function):
                    self._plain.add(call.function)
            if call.arguments or call.keywords:
                self._arguments(call, line)
        for line, name, subject, operand in definition.operations:
            if name in _MOVES and (found := self._origins.of(operand)):
                _MOVES[name](self, definition, line, subject, found)
        if definition.kind == "class":
            self._add_subclass(Class(self._path, definition.name), definition.line)
        if definition.decorators:
            self._decorate(definition)

    def finish(self) -> None:
        """Lead to each parameter that is used, from its position and from overridden methods."""
        for half in self._halves:  # a framework's too
            if not isinstance(half, Put):
                self._read.add(half.origin if isinstance(half, Flow) else half.place)
        used = {it.rpartition(" ")[0] for it in self._read}
        start = channels.parameter(self._output.id("."), "").removesuffix(". ")
        for definition in self._definitions:
            if start + definition.name in used:
                self._receive(definition)

    def put(self, place: str, line: int, found: Iterable[Origin], *, passed: bool = False) -> None:
        for it in found:
            held, taken, within = it.held, it.taken, it.within
            method = taken[-1][1:] if taken and taken[-1][0] == "." else ""
            if taken and isinstance(held, str):
                if not method.endswith(ANY):
                    taken = as_member(Origin(held, taken)) or taken
                elif MADE in taken:
                    continue
                if passed and any(key[0] == MEMBER for key in taken):
                    continue  # far more often data than anything that is called
            keys = " ".join(within)
            if isinstance(held, str):
                if held != place or taken != within:
                    self._read.add(held)
                    flow = place, self._id, line, held, passed, keys, " ".join(taken)
                    self._halves.append(record(Flow, flow))
            elif self._is_stub(held):
                continue
            elif isinstance(held, Instance):
                assert type(held.cls) is Class
                member = method or "__call__"
                put = place, self._id, line, held.cls.id, member, passed, not it.is_exact, keys
                self._halves.append(record(Put, put))
            else:
                is_virtual = type(held) is Function and held.is_bound
                put = place, self._id, line, held.id, method, passed, is_virtual, keys
                self._halves.append(record(Put, put))

    def _is_stub(self, value: Function | Class | Instance) -> bool:
        """Whether it is an instance of a protocol, or a method of one. No object is one."""
        owner = value.receiver if isinstance(value, Function) else value
        cls = owner.cls if type(owner) is Instance else None
        return type(cls) is Class and self._origins.is_protocol(cls)

    def call(self, found: Iterable[Origin], line: int, via: str = "callback") -> None:
        """Call whatever a value may be. Those that are known go through a place of their own."""
        values = []
        for it in found:
            if it.within:
                continue
            if not isinstance(it.held, str):
                values.append(it)
                continue
            has_method = it.taken and it.taken[-1][0] == "." and it.taken[-1] != MADE
            member, taken = (it.taken[-1][1:], it.taken[:-1]) if has_method else ("", it.taken)
            self._read.add(it.held)
            call = it.held, self._id, line, member, via, " ".join(taken)
            self._halves.append(record(Call, call))
        if values:
            self._own_places += 1
            place = channels.variable(f"{self._id} {self._own_places}")
            self.put(place, line, values)
            self._halves.append(Call(place, self._id, line, "", via))

    def _call(self, function: Term, line: int) -> None:
        frame, origins = self._frame, self._origins
        term, reference = frame.expression(function), frame.refer(function)
        if type(reference) is External:
            return
        if type(reference) is Function and self._resolver.names.may_be_wrapped(reference):
            self._halves.append(Call(wrappers(reference.id), self._id, line, via="wrapper"))
        if type(term) is facts.Attribute and (reference is None or type(reference) is Function):
            if reference is None:  # it may be one that only subclasses define
                found = origins.with_subclasses(term.base)
            else:
                is_global = type(it := frame.refer(term.base)) is Variable and not it.receiver
                found = () if is_global else origins.of(term.base)
            self.call(take(places(found), f".{term.name}"), line)
            if type(reference) is Function and self._is_delegation(term, reference):
                self.call([Origin(reference)], line, "dispatch")
            return
        if type(reference) is Function or (
            type(reference) is Class and type(term) is not facts.Quoted
        ):
            return
        found, shown = origins.of(function), options(frame.value(function))
        self.call([it for it in found if it.held not in shown or it.taken], line)
        inner = frame.expression(term.value) if type(term) is facts.Quoted else term
        if type(inner) is facts.Receiver and inner.is_class:
            place = channels.subclasses(self._output.id(inner.owner))
            self._halves.append(Call(place, self._id, line, "__init__"))

    def _may_delegate(self, function: Term) -> bool:
        """Whether this file has a namesake of the callee, in which the call would need a half."""
        term = self._frame.expression(function)
        return type(term) is facts.Attribute and term.name in self._own_names

    def _is_delegation(self, callee: facts.Attribute, method: Function) -> bool:
        """Whether a method calls its namesake on another object, as a tree's node does.

        The edge alone is taken for a call of `super()`, which never leads to an override.
        """
        if not (method.is_bound and self._id.endswith(f".{callee.name}")):
            return False
        owner = self._frame.value(callee.base)
        return type(owner) is Instance and not any(
            it.is_exact for it in self._origins.of(callee.base)
        )

    def _arguments(self, call: facts.Call, line: int) -> None:
        frame = self._frame
        callee = frame.value(call.function)
        if callee is None or type(callee) is External:
            self._library(callee, call, line)
        if type(callee) is not External:
            self._pass(call.function, call.arguments, call.keywords, line)

    def _pass(
        self,
        function: Term,
        arguments: Sequence[Term],
        keywords: Sequence[tuple[str, Term]],
        line: int,
    ) -> None:
        if function not in self._callees:
            self._callees[function] = self._takers(function)
        callees = self._callees[function]
        methods = () if callees else self._joined_methods(function)
        if not (callees or methods):
            return
        given: list[tuple[int | str, Found]] = []
        for position, argument in enumerate(arguments):
            if type(term := self._frame.expression(argument)) is facts.Literal:
                continue
            if is_spread(term):
                break
            if found := self._origins.of(argument):
                given.append((position, found))
        for name, argument in keywords:
            if name != "**" and (found := self._origins.of(argument)):
                given.append((name, found))
        for method in methods:
            for key, found in given:
                # Of a visitor's many methods, an object of one exact class gets to only one.
                is_kept = _is_declared if method.taken[-1].endswith(ANY) else _is_at_hand
                inside = wrap(filter(is_kept, found), f"{channels.ARGUMENT}{key}")
                self._write(method, line, inside, passed=True)
        for id, first in callees:
            for key, found in given:
                name = str(first + key) if isinstance(key, int) else key
                self.put(channels.parameter(id, name), line, found, passed=True)

    def _joined_methods(self, function: Term) -> Sequence[Origin]:
        """The methods that a callee may be, of objects that only a join can find."""
        if self._frame.refer(function) is not None:
            return ()
        found = self._origins.of(function)
        return [it for it in found if as_member(it) and it.taken[-1][1:] not in _BUILTIN_METHODS]

    def _takers(self, function: Term) -> list[tuple[str, int]]:
        """`_receivers`, also for the entries of a long table and the methods of a visitor."""
        if (callee := self._frame.value(function)) is not None:
            return self._receivers(callee)
        found = []
        for it in self._origins.of(function):
            if isinstance(it.held, str) or it.within:
                continue
            if not it.taken:
                found += self._receivers(it.held)
            elif type(it.held) is Instance and not it.taken[-1].endswith(ANY):
                found += self._receivers(self._resolver.attribute(it.held, it.taken[-1][1:]))
            elif type(it.held) is Instance:
                cls = it.held.cls
                if type(cls) is Class and cls.path == self._path:
                    start = it.taken[-1][1:-1]
                    names = [
                        name for name in self._methods.get(cls.name, ()) if name.startswith(start)
                    ]
                    for name in names:
                        found += self._receivers(self._resolver.attribute(it.held, name))
        return found

    def _receivers(self, callee: Value) -> list[tuple[str, int]]:
        """The id of each that gets a call's arguments, and the position of the first of them."""
        found = []
        for it in options(callee):
            function: Value = it
            if type(it) is Class:
                function = self._resolver.attribute(Instance(it), "__init__")
                if type(function) is not Function:
                    found.append((it.id, 0))
            elif type(it) is Instance and type(it.cls) is Class:
                function = self._resolver.attribute(it, "__call__")
            if type(function) is Function:
                found.append((function.id, int(function.is_bound)))
        return found

    def _library(self, callee: External | None, call: facts.Call, line: int) -> None:
        origins, given = self._origins, call.arguments
        method = self._frame.expression(call.function)
        if type(method) is facts.Attribute and given:
            if (position := _ADDERS.get(method.name)) is not None and position < len(given):
                key = origins.key(given[0]) if method.name == "setdefault" else ANY
                self._add(method.base, line, wrap(origins.of(given[position]), key))
            elif method.name in ("extend", "update"):
                self._add(method.base, line, wrap(take(origins.of(given[0]), ANY), ANY))
        if callee is None:
            if type(method) is facts.Attribute and given and method.name in ("sub", "subn"):
                made = self._written(method.base).call()
                if made and made.function.qualname == "re.compile":
                    self.call(origins.of(given[0]), line)
            return
        form = callee.name.removeprefix("builtins.")
        if form == "functools.partial" and given:
            self._pass(given[0], given[1:], call.keywords, line)
        elif (where := _CALLED_ARGUMENT.get(form)) is not None:
            named: dict[int | str, Term] = {**dict(enumerate(given)), **dict(call.keywords)}
            self.call(origins.of(named.get(where)), line)

    def _add(self, container: Term, line: int, found: Found) -> None:
        """Add to a container, if a variable or attribute holds it."""
        for it in self._origins.of(container) if found else ():
            self._write(it, line, found)
            is_home = isinstance(it.held, str) and it.held.startswith(_VARIABLE) and not it.within
            if is_home and not any(key[0] in (".", MEMBER) for key in it.taken):
                inner = found
                for key in reversed(it.taken):
                    inner = wrap(inner, key)
                if not (place := str(it.held)).endswith(replaced("").removeprefix(_VARIABLE)):
                    self.put(place, line, inner)

    def _write(self, member: Origin, line: int, found: Found, *, passed: bool = False) -> None:
        """Put into a member of an object that is in a place, if the origin is one."""
        if found and (keys := as_member(member)):
            self._read.add(place := str(member.held))
            inside = [Origin(it.held, it.taken, keys + it.within, it.is_exact) for it in found]
            self.put(place, line, inside, passed=passed)

    def _set_item(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        item = self._frame.slots[subject]
        assert type(item) is facts.Index
        self._add(item.base, line, wrap(found, self._origins.key(item.items[0])))

    def _assign(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        frame, target = self._frame, self._frame.slots[subject]
        base = frame.expression(target.base) if type(target) is facts.Attribute else None
        if type(target) is facts.Var and target.value and target.value not in self._last_values:
            return  # the variable is bound again
        if type(target) is facts.Var and definition.kind == "class":
            self._set_member(definition.name, target.name.rpartition(".")[2], line, found)
        elif type(target) is facts.Attribute and type(base) is facts.Receiver:
            self._set_member(base.owner, target.name, line, found)
            shown = [it for it in found if _is_inferred(it)]
            self.put(channels.inferred(self._output.id(f"{base.owner}.{target.name}")), line, shown)
        elif frame.refer(subject) is None:
            for attribute in self._origins.of(subject):
                self._write(attribute, line, found)
        else:
            for it in options(frame.refer(subject)):
                if type(it) is Variable:
                    self.put(channels.variable(it.id), line, found)

    def _set_member(self, owner: str, name: str, line: int, found: Found) -> None:
        id = self._output.id(f"{owner}.{name}")
        unseen = [it for it in found if not _is_inferred(it)]
        self.put(channels.variable(id), line, unseen)  # inference shows the others
        for other in self._origins.declaring(Class(self._path, owner), name):
            if other != id:
                self.put(replaced(other), line, found)

    def _default(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        for it in places(self._origins.of(subject)):
            self.put(str(it.held), line, found)

    def _yield(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        self._return(definition, line, subject, wrap(found, ANY))

    def _return(self, definition: Definition, line: int, subject: int, found: Found) -> None:
        # A parameter would go back to every caller, and not only to the one that passed it.
        kept = [it for it in found if not (type(it.held) is str and it.held.startswith(_PARAMETER))]
        result = channels.result(self._id)
        for id in (self._id, *self._overridden(definition)) if kept else ():
            self.put(channels.result(id), line, kept)
        for it in kept:
            inner = it.held
            if type(inner) is Function and inner.id.startswith(f"{self._id}.") and not it.within:
                # It may be the decorator that this function makes.
                first, handed = channels.parameter(inner.id, "0"), channels.parameter(result, "0")
                self.put(first, line, [Origin(handed)], passed=True)
                self.put(channels.result(result), line, [Origin(channels.result(inner.id))])

    def _overridden(self, definition: Definition) -> list[str]:
        owner, _, name = definition.name.rpartition(".")
        if definition.kind != "method" or name in ("__init__", "__new__"):
            return []
        return self._origins.declaring(Class(self._path, owner), name)[1:]

    def _add_subclass(self, cls: Class, line: int) -> None:
        bases = self._resolver.classes.bases(cls)
        found = Origin(Instance(cls), is_exact=True), Origin(channels.subclasses(cls.id))
        is_near_root = len(self._resolver.classes.mro(cls)) <= MAX_ANCESTORS
        for base in bases if is_near_root else ():
            if type(base) is Class:
                self.put(channels.subclasses(base.id), line, found)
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
            self.put(channels.variable(f"{cls.id}.{name}"), line, given)

    def _decorate(self, definition: Definition) -> None:
        """Hand a definition to each of its decorators, with what those below it return."""
        frame = self._frame
        own = (Class if definition.kind == "class" else Function)(self._path, definition.name)
        given = [Origin(own)]
        numbers = iter(definition.sites)
        for kind, line, slot in reversed(list(zip(numbers, numbers, numbers, strict=True))):
            if kind != facts.DECORATOR:
                continue
            call = frame.slots[slot]
            if type(call) is not facts.Call:
                takers = self._receivers(frame.value(slot))
            else:
                self._arguments(call, line)
                factory = frame.value(call.function)
                is_made = type(factory) is Function
                takers = [(channels.result(factory.id), 0)] if is_made else []  # type: ignore[union-attr]
                takers = takers or self._receivers(frame.value(slot))
            for id, position in takers:
                self.put(channels.parameter(id, str(position)), line, given, passed=True)
            results = [Origin(channels.result(id)) for id, _ in takers]
            if type(own) is Function:
                self.put(wrappers(own.id), line, results)
                given += results

    def _receive(self, definition: Definition) -> None:
        self._id = id = self._output.id(definition.name)
        header = self._resolver.names.symbol(self._path, definition.name).function
        overridden = self._overridden(definition)
        is_positional = True
        for position, parameter in enumerate(header.parameters if header else ()):
            is_positional = is_positional and not parameter.name.startswith("*")
            if (place := channels.parameter(id, parameter.name)) in self._read:
                keys = [str(position)] if is_positional else []
                given = [(id, key) for key in keys]
                given += [(base, key) for base in overridden for key in (*keys, parameter.name)]
                found = [Origin(channels.parameter(*it)) for it in given]
                self.put(place, definition.line, found, passed=True)


def _is_inferred(it: Origin) -> bool:
    return not (it.within or it.taken or type(it.held) is str)


def _is_at_hand(it: Origin) -> bool:
    """Whether it is a known value or a whole parameter. The rest is far more often data."""
    return not isinstance(it.held, str) or (it.held.startswith(_PARAMETER) and not it.taken)


def _is_declared(it: Origin) -> bool:
    return type(it.held) is Instance and _is_inferred(it) and not it.is_exact


_MOVES = {
    "=": Passing._assign, "[]=": Passing._set_item, "default": Passing._default,
    "return": Passing._return, "yield": Passing._yield,
}  # fmt: skip
