"""Which router a value is, for frameworks whose routers are objects. Internal."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.mounts import (
    NOTHING,
    Mount,
    Needs,
    Role,
    Router,
    alias_notes,
    subclass_note,
    unidentified,
)
from recon_tasks.languages.python import facts
from recon_tasks.languages.python.frameworks.reading.file import File
from recon_tasks.languages.python.frameworks.reading.strings import texts
from recon_tasks.languages.python.frameworks.reading.values import (
    Given,
    Instance,
    Made,
    Member,
    Snippet,
    Value,
)
from recon_tasks.languages.python.frameworks.routes.views import own_method
from recon_tasks.languages.python.linking.values import Class, External, Function
from recon_tasks.model import UNKNOWN, node_id

LIKELY_NAMES = ("app", "application", "api", "router", "bp", "blueprint")
"""Any parameter or result might be a router, so only those that end like this are followed."""


class Family(NamedTuple):
    """Routers that can be mounted in each other."""

    name: str
    roles: Mapping[str, Role]  # by the library name of an instance: `flask.Flask()`
    prefix: str = ""  # the parameter that sets a router's own prefix
    configure: Callable[[File, Made], tuple[str, Needs]] | None = None  # what else its call sets


class Routers:
    """The routers of one family, as one file sees them."""

    def __init__(self, file: File, found: Findings, family: Family) -> None:
        self._file, self._found, self._kind = file, found, family
        self._family, self._roles = family.name, family.roles
        self._has_seen = self._reads_all = False

    def of(self, snippet: Snippet | None) -> list[Router]:
        """Each router that a snippet may be. Some are unsure until `compose`."""
        found = [it for value in self._file.options(snippet) if (it := self.of_value(value))]
        return list(dict.fromkeys(found)) if len(found) > 1 else found

    def of_value(self, value: Value) -> Router | None:
        file = self._file
        if value is None or (type(value) is Snippet and type(value.term) is not facts.Index):
            return None
        if isinstance(value, Member) and value.name == "router":  # an app's own
            return self.of_value(value.owner)
        roles = [self._roles[name] for name in file.known_as(value) if name in self._roles]
        role = min(roles, default=Role.UNSURE)
        self._has_seen = self._has_seen or bool(roles)
        match value:
            case Given(function, name):
                is_other = role == Role.UNSURE and isinstance(file.class_of(value), Class)
                return None if is_other else self._alias(function, name, role)
            case Made(callee=Function() as function):
                return self._alias(function, "", role)
            case Made() if roles:
                return self._made(value, role)
            case Instance() if roles:
                return Router(UNKNOWN, self._family, role, ("" if role == Role.APP else UNKNOWN,))
        return None

    def _made(self, made: Made, role: Role) -> Router:
        file, name = self._file, self._kind.prefix
        init = own_method(file, made.callee, "__init__")
        given = file.passed(made).get(name) if init else None
        prefixes = (
            texts(file, given or file.option(made, name)) if name and role != Role.APP else []
        )
        prefix, needs = self._configure(made)
        prefixes = prefixes if prefixes and not prefix else [prefix]
        return Router(
            self._key(made), self._family, role, tuple(prefixes), needs,
            is_test=file.names.is_test(made.snippet.path), subclass=init.id if init else "",
        )  # fmt: skip

    def _configure(self, call: Made) -> tuple[str, Needs]:
        return self._kind.configure(self._file, call) if self._kind.configure else ("", NOTHING)

    def _note_subclasses(self) -> None:
        """Note what `super().__init__(...)` sets in a subclass of a router."""
        file = self._file
        for site, call in file.calls("__init__"):
            owner, _, method = site.definition.name.rpartition(".")
            if method == "__init__" and file.is_a(Instance(Class(file.path, owner)), *self._roles):
                given = call.keyword(self._kind.prefix)
                value = file.value(given)
                is_passed_on = isinstance(value, Given) and value.name == self._kind.prefix
                prefixes, needs = (
                    [] if is_passed_on else texts(file, given),
                    self._configure(call)[1],
                )
                init = file.defined(site.definition).id
                for prefix in prefixes or [""]:
                    settings = Mount(None, prefix, needs, replaces_prefix=bool(prefixes))
                    self._found.note(subclass_note(self._family, init, settings))

    def _alias(self, function: Function, parameter: str, role: Role) -> Router:
        key, is_test = f"{function.id}({parameter})", self._file.names.is_test(function.path)
        prefix = UNKNOWN if role == Role.ROUTER else ""
        return Router(key, self._family, role, (prefix,), NOTHING, True, is_test)

    def _key(self, made: Made) -> str:
        """The variable that holds a router. Earlier values of the variable are numbered."""
        holder, slot = made.call.holder, made.snippet.term
        if type(slot) is int:
            variable = self._file.definitions.get(holder)
            if variable is None or slot not in variable.returned:
                later = sum(other > slot for other in self._held[holder])
                holder += f"#{later}" if later or not holder else ""
        return node_id(made.snippet.path, holder)

    @cached_property
    def _held(self) -> dict[str, list[int]]:
        held: dict[str, list[int]] = {}
        for slot, term in enumerate(self._file.slots):
            if type(term) is facts.Call:
                held.setdefault(term.holder, []).append(slot)
        return held

    def _shows_routers(self) -> bool:
        packages = {name.partition(".")[0] for name in self._roles}
        return self._has_seen or not packages.isdisjoint(self._file.imported_packages)

    def calls_in_variables(self) -> Iterator[Made]:
        """The calls that may make a router. There are none in a file that shows no sign of one."""
        for holder, slots in self._held.items() if self._shows_routers() else ():
            for slot in slots if holder else ():
                if made := self._file.made(self._file.snippet(slot)):
                    yield made

    def mount(self, parent: Snippet | None, child: Snippet | None, mounts: list[Mount]) -> None:
        """Note `mounts` with their parent filled in. One side may be unreadable."""
        parents, children = self.of(parent), self.of(child)
        if not parents and not children:
            return
        if not children or None in self._file.options(child):
            children.append(unidentified(self._family))
        for outer in parents or [Router(UNKNOWN, self._family, Role.UNSURE)]:
            for inner in children:
                for mount in mounts:
                    self._found.mount(
                        inner, Mount(outer, mount.prefix, mount.needs, mount.replaces_prefix)
                    )

    def mount_at(
        self, parent: Snippet | None, child: Snippet | None, prefix: Snippet | None
    ) -> None:
        """`mount`, under a prefix that replaces the child's own if one is given."""
        mounts = [Mount(None, it, replaces_prefix=True) for it in texts(self._file, prefix)]
        self.mount(parent, child, mounts or [Mount(None)])

    def note_aliases(self) -> None:
        """Note the routers that this file returns, passes to functions or keeps on `self`.

        Call it last. In a file that has shown no router by then, only likely names are read.
        """
        file = self._file
        self._reads_all = self._shows_routers()
        if self._reads_all:
            self._note_subclasses()
            for holder, slots in self._held.items():
                owner, _, name = holder.rpartition(".")
                scope = file.definitions.get(owner)
                for slot in slots if scope and scope.kind == "class" else ():
                    self._note_alias(Function(file.path, owner), name, file.snippet(slot))
        elif not any(it.name in LIKELY_NAMES for it in file.terms(facts.Argument)):
            return
        for definition in file.definitions.values():
            for slot in definition.returned if definition.kind != "variable" else ():
                self._note_alias(Function(file.path, definition.name), "", file.snippet(slot))
        followed: dict[facts.Term, bool] = {}
        for slot, call in enumerate(file.slots):
            if type(call) is facts.Call and self._may_call_own(call):
                for passed in (*call.arguments, *[value for _, value in call.keywords]):
                    if passed not in followed:
                        followed[passed] = bool(self._followed(file.snippet(passed)))
                    if followed[passed]:
                        self._note_call(slot)
                        break

    def _may_call_own(self, call: facts.Call) -> bool:
        """Whether it passes something to what may be a function or class of the project."""
        file = self._file
        if not (call.arguments or call.keywords):
            return False
        if not self._reads_all:  # the names of its arguments are a cheaper test
            return True
        return type(file.head(file.snippet(call.function))) not in (External, Member, type(None))

    def _note_call(self, slot: int) -> None:
        file = self._file
        made = file.made(file.snippet(slot))
        callee = made.callee if made else None
        if isinstance(callee, Class):
            callee = file.names.in_class(callee, "__init__")
        if made and isinstance(callee, Function):
            for name, snippet in file.passed(made).items():
                self._note_alias(callee, name, snippet)

    def _followed(self, snippet: Snippet) -> list[Router]:
        if not self._reads_all and not self._file.last_word(snippet).endswith(LIKELY_NAMES):
            return []
        return [
            router
            for router in self.of(snippet)
            if router.role != Role.UNSURE or router.key.rstrip("()").lower().endswith(LIKELY_NAMES)
        ]

    def _note_alias(self, function: Function, parameter: str, snippet: Snippet) -> None:
        for router in self._followed(snippet):
            alias = self._alias(function, parameter, Role.UNSURE)
            self._found.note(*alias_notes(alias, router, is_test=self._file.is_test))
