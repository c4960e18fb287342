"""Which router a value is, for frameworks whose routers are objects. Internal."""

from collections.abc import Callable, Mapping
from functools import cached_property

from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.findings import Findings
from recon_tasks.languages.python.frameworks.mounts import (
    APP,
    NOTHING,
    ROUTER,
    UNSURE,
    Mount,
    Needs,
    Router,
    alias_notes,
    unidentified,
)
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.values import (
    Given,
    Instance,
    Made,
    Member,
    Term,
    Value,
)
from recon_tasks.languages.python.linking.values import Class, Function
from recon_tasks.model import UNKNOWN, node_id

Configure = Callable[[File, Made], tuple[list[str], Needs]]
"""Gives the prefixes and needs that the call which makes a router sets."""


class Routers:
    """The routers of one family, as one file sees them."""

    def __init__(
        self,
        file: File,
        found: Findings,
        family: str,
        roles: Mapping[str, int],
        configure: Configure,
    ) -> None:
        """`roles` has the role of each class's instances, by its library name: `flask.Flask()`."""
        self._file, self._found = file, found
        self._family, self._roles, self._configure = family, roles, configure

    def of(self, term: Term | None) -> list[Router]:
        """Each router that a term may be. Some are UNSURE until `compose`."""
        found = map(self.of_value, self._file.options(term))
        return list(dict.fromkeys(router for router in found if router))

    def of_value(self, value: Value) -> Router | None:
        file = self._file
        if isinstance(value, Member) and value.name == "router":  # an app's own
            return self.of_value(value.owner)
        roles = [self._roles[name] for name in file.known_as(value) if name in self._roles]
        role = min(roles, default=UNSURE)
        match value:
            case Given(function, name):
                is_other = role == UNSURE and isinstance(file.class_of(value), Class)
                return None if is_other else self._alias(function, name, role)
            case Made(callee=Function() as function):
                return self._alias(function, "", role)
            case Made() if roles:
                prefixes, needs = self._configure(file, value)
                is_test = file.names.is_test(value.term.path)
                key = self._key(value)
                return Router(
                    key, self._family, role, tuple(prefixes or [""]), needs, False, is_test
                )
            case Instance() if roles:
                return Router(UNKNOWN, self._family, role, ("" if role == APP else UNKNOWN,))
        return None

    def _alias(self, function: Function, parameter: str, role: int) -> Router:
        key, is_test = f"{function.id}({parameter})", self._file.names.is_test(function.path)
        prefix = UNKNOWN if role == ROUTER else ""
        return Router(key, self._family, role, (prefix,), NOTHING, True, is_test)

    def _key(self, made: Made) -> str:
        """The variable that holds a router. Earlier values of the variable are numbered."""
        holder, slot = made.call.holder, made.term.expr
        if type(slot) is int:
            variable = self._file.definitions.get(holder)
            if variable is None or slot not in variable.returned:
                later = sum(other > slot for other in self._held[holder])
                holder += f"#{later}" if later or not holder else ""
        return node_id(made.term.path, holder)

    @cached_property
    def _held(self) -> dict[str, list[int]]:
        held: dict[str, list[int]] = {}
        for slot, expression in enumerate(self._file.slots):
            if type(expression) is facts.Call:
                held.setdefault(expression.holder, []).append(slot)
        return held

    def mount(self, parent: Term | None, child: Term | None, mounts: list[Mount]) -> None:
        """Note `mounts` with their parent filled in. One side may be unreadable."""
        parents, children = self.of(parent), self.of(child)
        if not parents and not children:
            return
        if not children or None in self._file.options(child):
            children.append(unidentified(self._family))
        for outer in parents or [Router(UNKNOWN, self._family, UNSURE)]:
            for inner in children:
                for mount in mounts:
                    self._found.mount(
                        inner, Mount(outer, mount.prefix, mount.needs, mount.replaces_prefix)
                    )

    def note_aliases(self) -> None:
        """Note which routers this file returns from functions, and passes to them."""
        file = self._file
        for definition in file.definitions.values():
            if definition.kind in ("function", "method"):
                function = Function(file.path, definition.name)
                for slot in definition.returned:
                    self._note_alias(function, "", file.term(slot))
        for site in file.sites():
            call = file.slots[site.slot]
            if not isinstance(call, facts.Call):
                continue
            passed = (*call.arguments, *[value for _, value in call.keywords])
            if any(self._is_followed(file.term(slot)) for slot in passed):
                made = file.made(file.term(site.slot))
                callee = made.callee if made else None
                if isinstance(callee, Class):
                    callee = file.names.in_class(callee, "__init__")
                if made and isinstance(callee, Function):
                    for name, term in file.passed(made).items():
                        self._note_alias(callee, name, term)

    def _is_followed(self, term: Term) -> list[Router]:
        """The routers in a term. Any parameter might be one, so only likely ones are followed."""
        return [
            router
            for router in self.of(term)
            if router.role != UNSURE or router.key.rstrip("()").lower().endswith(LIKELY_NAMES)
        ]

    def _note_alias(self, function: Function, parameter: str, term: Term) -> None:
        for router in self._is_followed(term):
            alias = self._alias(function, parameter, UNSURE)
            self._found.notes += alias_notes(alias, router, is_test=self._file.is_test)


LIKELY_NAMES = ("app", "application", "api", "router", "bp", "blueprint")
