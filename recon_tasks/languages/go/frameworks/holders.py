"""Follows routers and commands through parameters, results, fields and variables. Internal.

Each of those holders is an alias in the sense of `kit/routing/mounts.py`. The file that fills one
notes what it put there, and the file that reads it names only the holder.
"""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from recon_tasks.languages.go.frameworks.satisfaction import overridden, type_key
from recon_tasks.languages.go.linking.file import File
from recon_tasks.languages.go.linking.modules import folder_of
from recon_tasks.languages.go.linking.operands import Mode, Operand
from recon_tasks.languages.go.linking.packages import home_of
from recon_tasks.languages.go.terms import Assigned, Call, Parameter, Term
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.mounts import (
    Mount,
    Mounts,
    Needs,
    Role,
    Router,
    alias_notes,
)
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import SEPARATOR

_RESULT, _CONTENT = "result", "content"


class Holders:
    """The things of one family in one file."""

    def __init__(
        self, file: File, found: Findings, family: str, role_of: Callable[[Term], Role | None]
    ) -> None:
        """`role_of` a type is None if it holds no such thing, or else where an empty one stands."""
        self._file, self._found, self._family, self._role_of = file, found, family, role_of
        self._made: dict[int, Router] = {}  # by the identity of the term that makes it
        self._count = 0
        self._guards: dict[str, tuple[str, ...]] = {}

    def make(self, term: Term, prefix: str = "", role: Role = Role.APP) -> Router:
        self._count += 1
        key, is_test = f"{self._file.path} {self._count}", self._file.home.is_test
        router = Router(key, self._family, role, (prefix,), is_test=is_test)
        if term:
            self.equate(term, router)
        return router

    def equate(self, term: Term, router: Router) -> None:
        self._made[id(term)] = router

    def guard(self, router: Router, guards: list[str]) -> None:
        self._guards[router.key] = (*self._guards.get(router.key, ()), *guards)

    def needs(self, router: Router, guards: list[str]) -> Needs:
        """Those that this file has given a router so far, and these."""
        return Needs(tuple(dict.fromkeys((*self._guards.get(router.key, ()), *guards))))

    def held(self, term: Term) -> Router | None:
        file, origin = self._file, self._file.origin(term)
        if made := self._made.get(id(origin)):
            return made
        operand = file.operand(term)
        if (role := self._role_of(operand.type)) is None:
            return None
        match origin:
            case Parameter(_, function, position):
                return self._alias(self._own(function), str(position), role)
            case Call(callee) if (function_ := file.operand(callee)).variants:
                return self._alias(_name(function_), _RESULT, role)
            case Assigned(_, values):
                self.equate(origin, either := replace(self.make(None, "", role), is_alias=True))
                for value in values:
                    self._put(either, self._made.get(id(file.origin(value))))
                return either
            case Call():
                return None
        return self.variable(file.operand(origin))

    def variable(self, operand: Operand) -> Router | None:
        """What a field or a package's variable holds."""
        role = self._role_of(operand.type) if operand.variants else None
        return None if role is None else self._alias(_name(operand), _CONTENT, role)

    def parameter(self, function: Term) -> Router | None:
        """The first parameter of a function that is passed as a value."""
        closure, operand = self._file.closure(function), self._file.operand(function)
        name = self._own(closure) if closure else _name(operand) if operand.variants else ""
        return self._alias(name, "0", Role.FRAGMENT) if name else None

    def hand_over(self, call: Call, callee: Operand) -> None:
        """Note the things that a call passes to a function of the project."""
        closure = self._file.closure(call.callee)
        if not closure and callee.mode is not Mode.FUNCTION:
            return
        for position, argument in enumerate(call.arguments):
            if argument and (router := self.held(argument)):
                name = self._own(closure) if closure else _name(callee)
                self.pass_on(self._alias(name, str(position), router.role), router)

    def pass_on(self, parameter: Router, router: Router) -> None:
        if router.is_alias and router.key in self._guards:  # an alias can have none of its own
            needs, outer = self.needs(router, []), router
            self._found.mount(router := self.make(None), Mount(outer, "", needs))
        self._put(parameter, router)

    def finish(self) -> None:
        """Note the things that the file stores or returns."""
        file = self._file
        for store in file.body.stores:
            if router := self.held(store.value):
                self._put(self.variable(file.operand(store.target)), router)
        for use in file.body.returns:
            if router := self.held(use.term):
                self._put(self._alias(self._own(use.source), _RESULT, router.role), router)
        for literal, made in file.checker.literals:
            for key, value in literal.fields():
                if value and (router := self.held(value)):
                    field = file.checker.members.find(made, key, file.home)
                    self._put(self.variable(field), router)

    def _put(self, holder: Router | None, router: Router | None) -> None:
        if holder and router:
            router = replace(router, needs=self.needs(router, []))
            self._found.note(*alias_notes(holder, router, is_test=self._file.home.is_test))

    def _own(self, definition: int) -> str:
        home, it = self._file.home, self._file.body.definitions[definition]
        name = type_key(home.folder, home.package, it.name)
        return f"{name} in {home.path.rpartition('/')[2]}" if it.parent else name

    def _alias(self, name: str, aspect: str, role: Role) -> Router:
        is_test = self._file.home.is_test
        return Router(f"{aspect} {name}", self._family, role, is_alias=True, is_test=is_test)


def _name(operand: Operand) -> str:
    home = operand.variants[0].home
    return type_key(home.folder, home.package, operand.key)


def mounts(lookups: Lookups) -> Mounts:
    return Mounts(lookups, partial(_through_interfaces, lookups))


def _through_interfaces(lookups: Lookups, key: str) -> Iterator[str]:
    """A method's parameter or result is also that of each interface's method that it stands for."""
    aspect, _, name = key.partition(" ")
    owner, _, method = name.rpartition(".")
    if aspect != _CONTENT and "." in owner.rpartition("/")[2]:
        for id in overridden(owner, lookups).get(method, ()):
            path, _, declared = id.partition(SEPARATOR)
            if home := home_of(path, lookups):
                yield f"{aspect} {type_key(folder_of(path), home.package, declared)}"
