"""What Spring MVC and JAX-RS share: inherited annotations, and a handler's models. Internal."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from recon_tasks.languages.java import facts
from recon_tasks.languages.java.facts import Member, Written
from recon_tasks.languages.java.linking.constants import Applied
from recon_tasks.languages.java.linking.file import File
from recon_tasks.languages.java.linking.types import (
    Array,
    Bindings,
    Class,
    Instance,
    substituted,
)
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import Action
from recon_tasks.languages.kit.routing.mounts import Needs, Router
from recon_tasks.languages.kit.text import only
from recon_tasks.model import SEPARATOR, node_id, path_of

Chooses = Callable[[Applied], bool]

VERBS = ("GET", "POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS")

_GUARDS = ("PreAuthorize", "Secured", "RolesAllowed", "DenyAll", "Authenticated")


class Mapped(NamedTuple):
    """A method of a class, with the nearest declaration of it that has a route's annotation."""

    of: Class
    id: str  # of the method that runs
    owner: Class  # of the declaration
    member: Member
    marks: list[Applied]


class Input(NamedTuple):
    name: str
    location: str
    type: Written
    is_required: bool = False


def mapped(file: File, of: Class, chooses: Chooses) -> Iterator[Mapped]:
    seen = set()
    for owner in file.lineage(of):
        for member in file.constants.shape(owner).methods:
            marks = file.annotations(owner, member)
            id = _implementation(file, of, owner, member) if any(map(chooses, marks)) else None
            if id and id not in seen:
                seen.add(id)
                yield Mapped(of, id, owner, member, marks)


def _implementation(file: File, of: Class, owner: Class, member: Member) -> str | None:
    hierarchy, id = file.hierarchy, node_id(owner.path, member.key)
    declared = next((it for it in file.members.own(owner, member.name) if it.id == id), None)
    if declared is None or owner == of:
        return id
    bindings = _bindings(file, of, owner)
    signature = tuple(hierarchy.erased(substituted(it, bindings)) for it in declared.parameters)
    methods = file.members.methods(of, member.name)
    return next((it.id for it in methods if it.signature in (signature, declared.signature)), None)


def _bindings(file: File, of: Class, ancestor: Class) -> Bindings:
    return file.hierarchy.bindings(file.hierarchy.ancestors(of)[ancestor.qualname])


def inherited(file: File, of: Class, chooses: Chooses) -> Applied | None:
    """The nearest such annotation on a class or on what it inherits from."""
    marks = (it for owner in file.lineage(of) for it in file.annotations(owner))
    return next(filter(chooses, marks), None)


def is_concrete(file: File, of: Class) -> bool:
    head = file.names.head(of.path, of.key)
    return head.kind in ("class", "record") and not head.flags & facts.IS_ABSTRACT


def named(file: File, mark: Applied, default: str) -> str:
    return only(file.constants.texts(mark, "value", "name"), default)


def models(file: File, it: Mapped, written: Written | None) -> tuple[str, ...]:
    """The ids of the project's classes in a type: `ResponseEntity<List<Pet>>` has `Pet`."""
    type = file.names.type(written, it.owner.path, it.owner.key)
    found, waiting = [], [substituted(type, _bindings(file, it.of, it.owner))]
    for each in waiting:
        if isinstance(each, Array):
            waiting.append(each.element)
        elif isinstance(each, Instance):
            found += [each.of.id] if each.of.id else []
            waiting += each.arguments
    return tuple(dict.fromkeys(found))


def add_route(
    file: File,
    found: Findings,
    it: Mapped,
    router: Router,
    route: tuple[str, str],
    inputs: list[Input],
) -> None:
    """`route` is its method and path. One that is inherited stands at the class's line."""
    is_here = path_of(it.id) == file.path
    symbol = file.symbols[it.id.rpartition(SEPARATOR)[2] if is_here else it.of.key]
    marks = (*file.annotations(it.of), *it.marks)
    needs = Needs(
        tuple(dict.fromkeys(each.name for each in marks if each.name in _GUARDS)),
        tuple((each.name, each.location, str(each.type)) for each in inputs),
        tuple(
            id for each in inputs if each.location == "body" for id in models(file, it, each.type)
        ),
        tuple(each.name for each in inputs if each.is_required),
    )
    action = Action(route[0], it.id, router.family, needs, models(file, it, it.member.type))
    end, docstring = (symbol.end_line, symbol.docstring) if is_here else (symbol.line, "")
    found.route(router, route[1], action, symbol.line, end, docstring)
