"""The file being linked: its calls and decorators, with their lines. Internal."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import attrgetter

from msgspec.structs import astuple

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.names import ResolvedNames
from recon_tasks.languages.python.frameworks.reading.reader import Reader
from recon_tasks.languages.python.frameworks.reading.values import Made, Snippet, Value
from recon_tasks.languages.python.linking.extension import Output, Site, Source
from recon_tasks.languages.python.linking.origins import Origins
from recon_tasks.languages.python.linking.values import Class, External, Function, Variable

MAX_ROUNDS = 500

_POSITION = attrgetter("line", "slot")

_DEFINED = (Class, Function, External)

_APPLIED = "()"
"""The last name of a callee that is itself the result of a call."""


_Turn = tuple[tuple[int, Snippet], ...]
"""What one turn of a loop binds, by slot."""


class File(Reader):
    """A reader that also knows slots, which only the file being linked has."""

    def __init__(self, source: Source, output: Output) -> None:
        super().__init__(ResolvedNames(source.resolver))
        self.path, self.frame, self.slots = source.path, source.frame, source.frame.slots
        self.definitions = {definition.name: definition for definition in source.definitions}
        self.origins, self._by_callee = Origins(source), source.sites
        self.terms = source.terms
        self._closed: set[int] = set()  # slots with no loop variable or parameter in them
        self.add_script = output.script
        self.is_test = self.names.is_test(self.path)
        self._calls_of: dict[str, list[_Turn]] = {}  # by the name of a function of this file

    def snippet(self, term: facts.Term) -> Snippet:
        return Snippet(self.path, term)

    def opened(self, snippet: Snippet) -> Snippet:
        while type(slot := snippet.term) is int:
            for bound, value in snippet.bound:
                if bound == slot:
                    snippet = value
                    break
            else:
                return Snippet(snippet.path, self.slots[slot], snippet.bound)
        return snippet

    def assigned(self, variable: Variable) -> Snippet | None:
        definition = self.definitions.get(variable.name) if variable.path == self.path else None
        if definition is None or definition.kind != "variable" or not definition.returned:
            return super().assigned(variable)
        return self.snippet(facts.Either(definition.returned))

    @cached_property
    def imported_packages(self) -> set[str]:
        return {it.module.partition(".")[0] for it in self.terms(facts.Import)}

    def last_word(self, snippet: Snippet) -> str:
        """The name that a snippet is written with, or that was given to it, without any lookup."""
        term = self.opened(snippet).term
        if type(term) is facts.Typed:
            term = self.opened(snippet.at(term.value)).term
        if type(term) is facts.Call:
            return term.holder.lower()
        name: str = term if type(term) is str else getattr(term, "name", "")
        return name.lower()

    def defined(self, definition: facts.Definition) -> Class | Function:
        return (Class if definition.kind == "class" else Function)(self.path, definition.name)

    @cached_property
    def _callees(self) -> dict[str, list[facts.Term]]:
        """By the name of the attribute that is called. Other callees are under an empty name."""
        found: dict[str, list[facts.Term]] = {}
        for callee in self._by_callee:
            term = self.slots[callee] if type(callee) is int else callee
            found.setdefault(term.name if type(term) is facts.Attribute else "", []).append(callee)
        return found

    @cached_property
    def _named_callees(self) -> dict[str, list[facts.Term]]:
        """The callees that are no attribute, by the last name of what they resolve to."""
        found: dict[str, list[facts.Term]] = {}
        for callee in self._callees.get("", ()):
            found.setdefault(self._last_name(callee), []).append(callee)
        return found

    def _last_name(self, callee: facts.Term) -> str:
        term = self.slots[callee] if type(callee) is int else callee
        if type(term) is facts.Attribute:
            return term.name
        if type(term) is str and isinstance(named := self.frame.refer(callee), _DEFINED):
            return named.name.rpartition(".")[2]
        value = self.head(self.snippet(callee))
        if isinstance(value, Variable) and not self.names.known_as(value):
            value = self.value(self.snippet(callee))
        if isinstance(value, External | Class | Function | Variable):
            return value.name.rpartition(".")[2]
        return _APPLIED if isinstance(value, Made) else ""

    def method_sites(self, *names: str) -> list[Site]:
        """The calls and decorators of attributes with these names; with none, all sites."""
        callees = self._callees
        return self.sites_of(
            [it for name in callees.keys() & names for it in callees[name]]
            if names
            else self._by_callee
        )

    def sites(self, *names: str) -> list[Site]:
        """As `method_sites`, and also those of plain names, under any alias."""
        if not names:
            return self.method_sites()
        tables = self._named_callees, self._callees
        return self.sites_of(
            [it for table in tables for name in names for it in table.get(name, ())]
        )

    def sites_of(self, callees: Iterable[facts.Term]) -> list[Site]:
        """The calls and decorators of some callees, by line."""
        by = self._by_callee
        return sorted([site for it in callees for site in by.get(it, ())], key=_POSITION)

    def calls(self, *names: str) -> Iterator[tuple[Site, Made]]:
        """Each of `method_sites`, once for each turn of the loops around it."""
        for site in self.method_sites(*names):
            for snippet in self.rounds(self.snippet(site.slot)):
                if isinstance(made := self.head(snippet), Made):
                    yield site, made

    def applications(
        self, decorators: tuple[str, ...], functions: tuple[str, ...] = ()
    ) -> Iterator[tuple[Site, Made, Snippet | None]]:
        """The calls of `functions`, and those of `decorators` whose result is applied.

        Where that is done without `@`, as in `app.get("/")(view)`, the third item is the view.
        """
        for site in self.sites(*decorators, *functions, _APPLIED):
            for snippet in (
                self.rounds(self.snippet(site.slot)) if self._may_apply(site, functions) else ()
            ):
                made = self.head(snippet)
                if not isinstance(made, Made):
                    continue
                if not isinstance(made.callee, Made):
                    yield site, made, None
                elif made.callee.method in decorators and made.call.arguments:
                    yield site, made.callee, made.argument(0)

    def _may_apply(self, site: Site, functions: tuple[str, ...]) -> bool:
        call = self.slots[site.slot]
        if not isinstance(call, facts.Call):
            return False
        return site.is_decorator or self._last_name(call.function) in (*functions, _APPLIED)

    def option(self, call: Made, name: str) -> Snippet | None:
        """A keyword argument. It is unknown if `**options` that can't be read may hold it."""
        given, spread = call.keyword(name), call.keyword("**")
        if given or spread is None:
            return given
        options = self.mapping(spread)
        is_readable = None not in options and (options or self.display(spread))
        return options.get(name) if is_readable else self.snippet(None)

    def line_of(self, cls: Class, name: str) -> int:
        """The line at which a class of this file assigns a name, or else the class's own."""
        return (self.definitions.get(f"{cls.name}.{name}") or self.definitions[cls.name]).line

    def has_keyword(self, site: Site, name: str) -> bool:
        call = self.slots[site.slot]
        return isinstance(call, facts.Call) and any(name == given for given, _ in call.keywords)

    def decorators(self, site: Site) -> list[Snippet]:
        """The decorators below the one at `site`, which are those that it wraps."""
        flat = iter(site.definition.sites)
        slots = [
            slot for kind, _, slot in zip(flat, flat, flat, strict=True) if kind == facts.DECORATOR
        ]
        return [self.snippet(slot) for slot in slots[slots.index(site.slot) + 1 :]]

    def rounds(self, snippet: Snippet) -> list[Snippet]:
        """The snippet once for each turn of the loops around it, where those can be listed.

        A function of this file counts as a loop over the calls that this file makes of it.
        """
        done: list[Snippet] = []
        waiting = [snippet]
        while waiting and len(done) + len(waiting) <= MAX_ROUNDS:
            current = waiting.pop()
            for slot in self._open_slots(current):
                if turns := self._turns(current, slot):
                    waiting += [
                        Snippet(snippet.path, snippet.term, current.bound + it)
                        for it in turns[::-1]
                    ]
                    break
            else:
                done.append(current)
        return [snippet] if waiting else done

    def _open_slots(self, snippet: Snippet) -> Iterator[int]:
        """The loop variables and parameters in a snippet that are not bound yet."""
        seen, is_closed = {slot for slot, _ in snippet.bound}, not snippet.bound
        waiting: list[object] = [snippet.term]
        call = self.opened(snippet).term
        if isinstance(call, facts.Call) and type(call.function) is int:
            # A receiver that is a parameter is no reason to look at calls: other files make some.
            function = self.slots[call.function]
            if isinstance(function, facts.Attribute) and self._parameter(function.base):
                waiting = [call.arguments, call.keywords]
        while waiting:
            piece = waiting.pop()
            if type(piece) is tuple:
                waiting += piece
            elif type(piece) is int and piece not in seen and piece not in self._closed:
                seen.add(piece)
                term = self.slots[piece]
                if type(term) not in _COMPOUND:
                    continue
                is_loop = type(term) is facts.Derived and term.operation == "iter"
                if is_loop or (type(term) in _PARAMETERS and self._parameter(piece)):
                    is_closed = False
                    yield piece
                if not (type(term) is facts.Derived and term.operation == "many"):
                    waiting += astuple(term)  # type: ignore[arg-type]
        if is_closed:
            self._closed |= seen

    def _parameter(self, slot: facts.Term) -> facts.Argument | None:
        term = self.slots[slot] if type(slot) is int else None
        if isinstance(term, facts.Typed) and type(term.value) is int:
            term = self.slots[term.value]
        return term if isinstance(term, facts.Argument) else None

    @cached_property
    def _parameters(self) -> dict[str, list[tuple[int, str]]]:
        found: dict[str, list[tuple[int, str]]] = {}
        for slot, term in enumerate(self.slots):
            if type(term) in _PARAMETERS and (parameter := self._parameter(slot)):
                found.setdefault(parameter.function, []).append((slot, parameter.name))
        return found

    def _turns(self, snippet: Snippet, slot: int) -> list[_Turn]:
        loop = self.slots[slot]
        if isinstance(loop, facts.Derived):
            return [((slot, item),) for item in self.items(snippet.at(loop.base))]
        parameter = self._parameter(slot)
        assert parameter is not None
        name = parameter.function
        if name not in self._calls_of:
            self._calls_of[name] = []  # for functions that call each other
            self._calls_of[name] = self._call_turns(Function(self.path, name))
        return self._calls_of[name]

    def _call_turns(self, function: Function) -> list[_Turn]:
        turns = []
        with self.limits as within_limits:
            sites = self.sites(function.name.rpartition(".")[2]) if within_limits else []
            for site in sites:
                if site.definition.name == function.name:
                    continue
                for call in self.rounds(self.snippet(site.slot)):
                    made = self.head(call)
                    if isinstance(made, Made) and made.callee == function:
                        passed, unknown = self.passed(made), self.snippet(None)
                        slots = self._parameters[function.name]
                        turns.append(tuple([(at, passed.get(name, unknown)) for at, name in slots]))
        return turns

    def passed(self, call: Made) -> dict[str, Snippet]:
        """What each parameter gets in a call of one of the project's functions or classes."""
        function: Value = call.callee
        if isinstance(function, Class):
            function = self.names.in_class(function, "__init__")
        header = self.names.header(function)
        if header is None or not isinstance(function, Function):
            return {}
        is_spread = any(name == "**" for name, _ in call.call.keywords)
        found, is_positional = {}, True
        for position, parameter in enumerate(header.parameters[self.names.is_bound(function) :]):
            is_positional = is_positional and not parameter.name.startswith("*")
            if snippet := call.argument(position if is_positional else None, parameter.name):
                found[parameter.name] = snippet
            elif parameter.has_default and not is_spread:
                found[parameter.name] = Snippet(function.path, parameter.default)
        return found


_PARAMETERS = frozenset((facts.Argument, facts.Typed))
_COMPOUND = _PARAMETERS | {
    facts.Attribute, facts.Call, facts.Index, facts.Display, facts.Format, facts.Binary,
    facts.Either, facts.Derived, facts.Quoted, facts.Var,
}  # fmt: skip
