"""Routes that are declared in lists, as Django's and Starlette's are. Internal.

Each variable that holds such a list, and each function that returns one, is a router. A list that
takes in another mounts it, so that a route stays with the file and line of its own call.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import islice
from typing import ClassVar

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.mounts import Mount, Role, Router, unidentified
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import (
    Choice,
    Given,
    Made,
    Member,
    Snippet,
    Value,
)
from recon_tasks.languages.python.linking.values import Class, External, Function, Variable
from recon_tasks.model import UNKNOWN, node_id

MAX_PIECES = 100_000
_SAMPLE = 8  # how many items tell whether a list holds routes


class Lists(ABC):
    """Walks one file's lists of routes."""

    family: ClassVar[str]
    root_name: ClassVar[str] = ""
    """A variable of this name is served even if no other list takes it in."""

    def __init__(self, file: File, found: Findings) -> None:
        self.file, self.found = file, found
        self._lines = {site.slot: site.line for site in file.sites()}
        self._added: set[int] = set()
        self._walked: set[str] = set()
        self._seen: set[tuple[int, str]] = set()
        self._waiting: list[tuple[Snippet, Router, int]] = []
        self._unnamed = 0

    @abstractmethod
    def is_entry(self, call: Made) -> bool:
        """Whether a call makes an entry of a list."""

    @abstractmethod
    def add(self, call: Made, parent: Router, line: int) -> None:
        """Add an entry's routes or mounts."""

    def add_other(self, value: Value, parent: Router, line: int) -> bool:
        """Add what else a framework allows in place of a list. Gives whether `value` was such."""
        return False

    def router(self, path: str, name: str) -> Router:
        role = Role.ROUTER if name == self.root_name else Role.FRAGMENT
        return Router(node_id(path, name), self.family, role, is_test=self.file.names.is_test(path))

    def below(self, parent: Router, prefix: str, namespace: tuple[str, ...] = ()) -> Router:
        """A router for a list that is written in place."""
        self._unnamed += 1
        router = self.router(self.file.path, f"[{self._unnamed}]")
        self.found.mount(router, Mount(parent, prefix, namespace=namespace))
        return router

    def walk_rest(self, *entries: str) -> None:
        """Walk variables and functions. `entries` names the calls that are routes anywhere."""
        file = self.file
        for name, definition in file.definitions.items():
            if name == self.root_name or any(
                map(self._holds_routes, map(file.snippet, definition.returned))
            ):
                self._defined(file.path, name)
        # Outer calls first: they end last, so their slots are later.
        for site in sorted(file.sites(*entries), key=lambda site: -site.slot):
            if site.slot not in self._added and not file.is_test:
                made = file.head(file.snippet(site.slot))
                if isinstance(made, Made) and self.is_entry(made):
                    self.walk(made.snippet, self.router(file.path, UNKNOWN), site.line)

    def _defined(self, path: str, name: str, *, is_function: bool = False) -> Router:
        """The router of a variable or function. One of this file is walked, once."""
        definition = self.file.definitions.get(name) if path == self.file.path else None
        is_function = definition.kind != "variable" if definition else is_function
        router = self.router(path, f"{name}()" if is_function else name)
        if definition and name not in self._walked:
            self._walked.add(name)
            for slot in definition.returned:
                self.walk(self.file.snippet(slot), router, definition.line)
        return router

    def _holds_routes(self, snippet: Snippet) -> bool:
        with self.file.limits as within_limits:
            for value in self.file.options(snippet) if within_limits else ():
                pieces: Sequence[facts.Term] = ()
                match value:
                    case Member(name="urls"):
                        return True
                    case Made() if self.is_entry(value):
                        return True
                    case Made(call=call, snippet=value):
                        pieces = call.arguments[:1]
                    case Snippet(term=facts.Display("list" | "tuple", items)):
                        pieces = items[:_SAMPLE]
                    case Snippet(term=facts.Binary("+", left, right)):
                        pieces = right, left
                    case Snippet(term=facts.Derived(_, base)):
                        pieces = (base,)
                if isinstance(value, Snippet) and any(
                    map(self._holds_routes, map(value.at, pieces))
                ):
                    return True
        return False

    def walk(self, snippet: Snippet | None, parent: Router, line: int) -> None:
        """Add a list, or one of its entries, to `parent`.

        Pieces wait their turn, since a run of `append` nests as deep as it is long.
        """
        if snippet is None:
            return
        if type(snippet.term) is int and not snippet.bound:
            if (
                snippet.term,
                parent.key,
            ) in self._seen:  # both branches of an `if` hold what came before
                return
            self._seen.add((snippet.term, parent.key))
        self._waiting.append((snippet, parent, line))
        if len(self._waiting) == 1:
            for piece, router, at in islice(self._waiting, MAX_PIECES):
                self._walk(self.file.head(piece), router, at)
            self._waiting.clear()

    def _walk(self, value: Value, parent: Router, line: int) -> None:
        file = self.file
        if self.add_other(value, parent, line):
            return
        match value:
            case Choice(options):
                for option in options:
                    self._walk(option, parent, line)
            case Variable(path, name):
                self.found.mount(self._defined(path, name), Mount(parent))
            case Given(function, name):
                self.found.mount(
                    self.router(function.path, f"{function.name}({name})"), Mount(parent)
                )
            case Snippet(term=facts.Binary("+", left, right)):
                self.walk(value.at(left), parent, line)
                self.walk(value.at(right), parent, line)
            case Snippet(term=facts.Display(_, items)):
                for item in items:
                    self.walk(value.at(item), parent, line)
            case Snippet(term=facts.Derived("star" | "many" | "slice", base)):
                self.walk(value.at(base), parent, line)
            case Snippet(term=facts.Literal()):
                pass
            case Made() if self.is_entry(value):
                self._add(value, parent)
            case Made(callee=External("builtins.list" | "builtins.tuple")):
                self.walk(value.argument(0), parent, line)
            case Made(callee=Function(path, name)):
                self.found.mount(self._defined(path, name, is_function=True), Mount(parent))
                for parameter, snippet in file.passed(value).items():
                    if self._holds_routes(snippet):
                        self.walk(snippet, self.router(path, f"{name}({parameter})"), line)
            case Function(path, name):  # a property
                self.found.mount(self._defined(path, name, is_function=True), Mount(parent))
            case Class():
                pass
            case _:
                self.found.mount(unidentified(self.family), Mount(parent))

    def _add(self, entry: Made, parent: Router) -> None:
        slot = entry.snippet.term
        if type(slot) is int and slot in self._lines:
            self._added.add(slot)
            for snippet in self.file.rounds(entry.snippet):
                if isinstance(made := self.file.head(snippet), Made):
                    self.add(made, parent, self._lines[slot])
