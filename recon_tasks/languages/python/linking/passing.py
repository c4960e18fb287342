"""The halves of a file's calls: what each may call, and where its arguments go. Internal.

An argument is put under its position or its keyword, and the callee's file leads both to the
parameter. So a caller need not read the callee's signature, and is not relinked when it changes.
"""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from recon_tasks.languages.kit import channels
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.facts import Definition, Term
from recon_tasks.languages.python.linking.extension import Output, Source
from recon_tasks.languages.python.linking.found import (
    ANY,
    Found,
    Origin,
    as_member,
    places,
    take,
    wrap,
    wrappers,
)
from recon_tasks.languages.python.linking.halves import Halves
from recon_tasks.languages.python.linking.origins import Origins
from recon_tasks.languages.python.linking.values import (
    Class,
    External,
    Function,
    Instance,
    Value,
    Variable,
    options,
)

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

_LIBRARY_METHODS = frozenset((*_ADDERS, "extend", "update", "sub", "subn"))
_LIBRARY_FUNCTIONS = frozenset(
    f"{module}{name}" for name in (*_CALLED_ARGUMENT, "functools.partial")
    for module in ("", "builtins.")
)  # fmt: skip


class _Called(Struct, gc=False):
    """What a callee may run, beyond what its edge says."""

    origins: Sequence[Origin] = ()
    wrappers: str = ""  # the place of what its decorators made of it
    subclasses: str = ""  # the place of those that `cls()` may make
    method: Function | None = None  # if it is bound, since its namesake may delegate to it


class _Takers(Struct, gc=False):
    """Where the arguments of a callee go."""

    functions: Sequence[tuple[str, int]] = ()  # the id of each, and its first argument's position
    methods: Sequence[Origin] = ()  # of objects that only a join can find
    is_library: bool = False  # it may be one that stores or calls an argument


class Passing:
    """Each callee is examined once, however often it is called. Most need no half."""

    def __init__(self, source: Source, output: Output, origins: Origins, halves: Halves) -> None:
        self._frame, self._resolver, self._path = source.frame, source.resolver, source.path
        self._id, self._origins, self._halves = output.id, origins, halves
        self._own_names = {it.name.rpartition(".")[2] for it in source.definitions}
        self._called: dict[Term, _Called | None] = {}
        self._takers: dict[Term, _Takers] = {}
        self._ignoring: set[Term] = set()  # the callees that have no takers
        self._calls, self._definitions = source.calls, source.definitions
        self._decorations, self._written = source.decorations, source.written

    @cached_property
    def _methods(self) -> dict[str, list[str]]:
        """The names of the methods of each class of this file."""
        found: dict[str, list[str]] = {}
        for definition in self._definitions:
            if definition.kind == "method":
                owner, _, name = definition.name.rpartition(".")
                found.setdefault(owner, []).append(name)
        return found

    def link(self, definition: Definition) -> None:
        slots, all_called, ignoring = self._frame.slots, self._called, self._ignoring
        done = set()
        for site in self._calls.get(definition.name, ()):
            call = slots[site.slot]
            assert type(call) is facts.Call
            function = call.function
            if function not in all_called:
                all_called[function] = self._find_called(function)
            if (called := all_called[function]) is not None and function not in done:
                done.add(function)
                self._call(function, called, site.line)
            if function not in ignoring and (call.arguments or call.keywords):
                self._arguments(call, site.line)

    def finish(self) -> None:
        """Lead to each parameter that is used, from its position and from overridden methods."""
        read = self._halves.read()
        start = channels.parameter(self._id("."), "").removesuffix(". ")
        used = {it[len(start) :].rpartition(" ")[0] for it in read if it.startswith(start)}
        for definition in self._definitions if used else ():
            if definition.name in used:
                self._receive(definition, read)

    def _find_called(self, function: Term) -> _Called | None:
        frame, origins = self._frame, self._origins
        reference = frame.refer(function)
        if type(reference) is External:
            return None
        term = frame.expression(function)
        if type(reference) is Function:
            return self._of_function(term, reference)
        if reference is None and type(term) is facts.Attribute:  # subclasses alone may define it
            owners = origins.of(term.base) and places(origins.with_subclasses(term.base))
            return _Called(take(owners, f".{term.name}")) if owners else None
        if type(reference) is Class and type(term) is not facts.Quoted:
            return None
        found, shown = origins.of(function), options(frame.value(function))
        called = _Called([it for it in found if it.held not in shown or it.taken])
        inner = frame.expression(term.value) if type(term) is facts.Quoted else term
        if type(inner) is facts.Receiver and inner.is_class:
            called.subclasses = channels.subclasses(self._id(inner.owner))
        return called

    def _of_function(self, term: Term, function: Function) -> _Called | None:
        is_wrapped = self._resolver.names.may_be_wrapped(function)
        origins: Found = ()
        may_delegate = False
        if type(term) is facts.Attribute:
            is_global = type(it := self._frame.refer(term.base)) is Variable and not it.receiver
            if not is_global and (owners := places(self._origins.of(term.base))):
                origins = take(owners, f".{term.name}")
            may_delegate = function.is_bound and term.name in self._own_names
        if not (is_wrapped or origins or may_delegate):
            return None
        place = wrappers(function.id) if is_wrapped else ""
        return _Called(origins, place, "", function if may_delegate else None)

    def _call(self, function: Term, called: _Called, line: int) -> None:
        halves = self._halves
        if called.wrappers:
            halves.call_place(called.wrappers, line, via="wrapper")
        if called.origins:
            halves.call(called.origins, line)
        if called.subclasses:
            halves.call_place(called.subclasses, line, "__init__")
        if called.method and self._is_delegation(function):
            halves.call([Origin(called.method)], line, "dispatch")

    def _is_delegation(self, function: Term) -> bool:
        """Whether a method calls its namesake on another object, as a tree's node does.

        The edge alone is taken for a call of `super()`, which never leads to an override.
        """
        callee = self._frame.expression(function)
        assert type(callee) is facts.Attribute
        if not self._halves.source.endswith(f".{callee.name}"):
            return False
        owner = self._frame.value(callee.base)
        return type(owner) is Instance and not any(
            it.is_exact for it in self._origins.of(callee.base)
        )

    def _arguments(self, call: facts.Call, line: int) -> None:
        takers = self._takers.get(call.function) or self._find_takers(call.function)
        if takers is None:
            self._ignoring.add(call.function)
            return
        self._takers[call.function] = takers
        if takers.is_library:
            self._library(call, line)
        if takers.functions or takers.methods:
            self._pass(takers, call.arguments, call.keywords, line)

    def _find_takers(self, function: Term) -> _Takers | None:
        callee = self._frame.value(function)
        if callee is not None and type(callee) is not External:
            functions = self._receivers(callee)
            return _Takers(functions, () if functions else self._joined_methods(function))
        term = self._frame.expression(function)
        is_library = type(term) is facts.Attribute and term.name in _LIBRARY_METHODS
        is_library = is_library or (callee is not None and callee.name in _LIBRARY_FUNCTIONS)
        if callee is not None or not self._origins.of(function):
            return _Takers((), (), True) if is_library else None
        functions = self._listed_receivers(function)
        return _Takers(functions, () if functions else self._joined_methods(function), is_library)

    def _pass(
        self,
        takers: _Takers,
        arguments: Sequence[Term],
        keywords: Sequence[tuple[str, Term]],
        line: int,
    ) -> None:
        slots, origins = self._frame.slots, self._origins
        given: list[tuple[int | str, Found]] = []
        for position, argument in enumerate(arguments):
            term = slots[argument] if type(argument) is int else argument
            if type(term) is facts.Literal:
                continue
            if type(term) is facts.Derived and term.operation == "star":
                break
            if found := origins.of(argument):
                given.append((position, found))
        for name, argument in keywords:
            if name != "**" and (found := origins.of(argument)):
                given.append((name, found))
        if not given:
            return
        for method in takers.methods:
            for key, found in given:
                # Of a visitor's many methods, an object of one exact class gets to only one.
                is_kept = _is_declared if method.taken[-1].endswith(ANY) else _is_at_hand
                inside = wrap(filter(is_kept, found), f"{channels.ARGUMENT}{key}")
                self._halves.write(method, line, inside, passed=True)
        for id, first in takers.functions:
            for key, found in given:
                name = str(first + key) if isinstance(key, int) else key
                self._halves.put(channels.parameter(id, name), line, found, passed=True)

    def _joined_methods(self, function: Term) -> Sequence[Origin]:
        """The methods that a callee may be, of objects that only a join can find."""
        if self._frame.refer(function) is not None:
            return ()
        found = self._origins.of(function)
        return [it for it in found if as_member(it) and it.taken[-1][1:] not in _BUILTIN_METHODS]

    def _listed_receivers(self, function: Term) -> list[tuple[str, int]]:
        """`_receivers` for the entries of a long table and the methods of a visitor."""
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
        if type(callee) is Function:
            return [(callee.id, int(callee.is_bound))]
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

    def _library(self, call: facts.Call, line: int) -> None:
        origins, given = self._origins, call.arguments
        callee, method = self._frame.value(call.function), self._frame.expression(call.function)
        if type(method) is facts.Attribute and given:
            if (position := _ADDERS.get(method.name)) is not None and position < len(given):
                key = origins.key(given[0]) if method.name == "setdefault" else ANY
                self._halves.add(method.base, line, wrap(origins.of(given[position]), key))
            elif method.name in ("extend", "update"):
                self._halves.add(method.base, line, wrap(take(origins.of(given[0]), ANY), ANY))
        if type(callee) is not External:
            if type(method) is facts.Attribute and given and method.name in ("sub", "subn"):
                made = self._written(method.base).call()
                if made and made.function.qualname == "re.compile":
                    self._halves.call(origins.of(given[0]), line)
            return
        form = callee.name.removeprefix("builtins.")
        if form == "functools.partial" and given:
            if takers := self._find_takers(given[0]):
                self._pass(takers, given[1:], call.keywords, line)
        elif (where := _CALLED_ARGUMENT.get(form)) is not None:
            named: dict[int | str, Term] = {**dict(enumerate(given)), **dict(call.keywords)}
            self._halves.call(origins.of(named.get(where)), line)

    def decorate(self, definition: Definition) -> None:
        """Hand a definition to each of its decorators, with what those below it return."""
        frame = self._frame
        own = (Class if definition.kind == "class" else Function)(self._path, definition.name)
        given = [Origin(own)]
        for site in reversed(self._decorations.get(definition.name, ())):
            line, slot = site.line, site.slot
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
                self._halves.put(channels.parameter(id, str(position)), line, given, passed=True)
            results = [Origin(channels.result(id)) for id, _ in takers]
            if type(own) is Function:
                self._halves.put(wrappers(own.id), line, results)
                given += results

    def _receive(self, definition: Definition, read: set[str]) -> None:
        self._halves.enter(id := self._id(definition.name))
        header = self._resolver.names.symbol(self._path, definition.name).function
        overridden = self._origins.overridden(definition)
        is_positional = True
        for position, parameter in enumerate(header.parameters if header else ()):
            is_positional = is_positional and not parameter.name.startswith("*")
            if (place := channels.parameter(id, parameter.name)) in read:
                keys = [str(position)] if is_positional else []
                given = [(id, key) for key in keys]
                given += [(base, key) for base in overridden for key in (*keys, parameter.name)]
                found = [Origin(channels.parameter(*it)) for it in given]
                self._halves.put(place, definition.line, found, passed=True)


def _is_at_hand(it: Origin) -> bool:
    """Whether it is a known value or a whole parameter. The rest is far more often data."""
    return not isinstance(it.held, str) or (it.is_in_parameter and not it.taken)


def _is_declared(it: Origin) -> bool:
    return type(it.held) is Instance and it.is_inferred and not it.is_exact
