"""NestJS: an endpoint for each route of a controller. Internal.

`link` finds the routes, and notes which module holds what. `compose` follows those notes up to the
applications, whose settings are in `nest_apps`.
"""

import re
from collections.abc import Iterator
from itertools import product

from msgspec import Struct
from msgspec.msgpack import decode, encode

from recon_tasks.languages import Lookups
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings
from recon_tasks.languages.kit.routing.endpoints import ANY, Action, Placed, Route
from recon_tasks.languages.kit.routing.mounts import Needs, Place, Role, Router
from recon_tasks.languages.typescript.cues import Cues
from recon_tasks.languages.typescript.facts import Symbol
from recon_tasks.languages.typescript.frameworks import nest_apps
from recon_tasks.languages.typescript.linking import library
from recon_tasks.languages.typescript.linking.calls import returned
from recon_tasks.languages.typescript.linking.decorators import Applied, applied, lineage
from recon_tasks.languages.typescript.linking.file import File
from recon_tasks.languages.typescript.linking.literals import option, texts
from recon_tasks.languages.typescript.linking.members import inherited
from recon_tasks.languages.typescript.linking.paths import is_test_file
from recon_tasks.languages.typescript.linking.targets import target_of
from recon_tasks.languages.typescript.linking.values import ABSENT, Defined, Instance, Shape, Value
from recon_tasks.languages.typescript.terms import Call, New
from recon_tasks.model import Parameter

_PACKAGE = "@nestjs/common"
_METHODS = {
    **{it: it.upper() for it in ("Get", "Post", "Put", "Patch", "Delete", "Head", "Options")},
    **{"All": ANY, "Sse": "GET", "Search": "SEARCH"},
}
_LOCATIONS = {"Param": "path", "Query": "query", "Headers": "header", "Body": "body"}

CUES = Cues(
    calls=nest_apps.CALLS,
    arguments=frozenset((r"^\w+module$",)),
    composing=frozenset((_PACKAGE,)),
    decorators=frozenset(("Controller", "Module", "UseGuards", "Version", *_METHODS, *_LOCATIONS)),
)


class _Declared(Struct, array_like=True):
    route: Route  # its router is the controller
    versions: list[str]  # none for the application's default


def link(file: File, found: Findings) -> bytes | None:
    nest_apps.note_settings(file, found)
    routes: list[_Declared] = []
    symbols = {symbol.key: symbol for symbol in file.body.symbols}
    for symbol in file.body.symbols:
        if symbol.kind == "class" and symbol.decorators:
            for it in applied(file.evaluator, Defined(file.at, symbol.key), _PACKAGE):
                if it.name == "Module":
                    nest_apps.note_module(file, found, it)
                elif it.name == "Controller":
                    routes += _routes(file, it, symbols)
    return encode(routes) if routes else None


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    addresses = nest_apps.Addresses(lookups, part.path)
    for it in decode(pending, type=list[_Declared]):
        route, action = it.route, it.route.action
        for path in addresses.of(route.router.key, action.method, route.path, it.versions):
            stated = {name: type_ for name, at, type_ in action.needs.parameters if at == "path"}
            parameters = [
                Parameter(name=name, location="path", type=stated.get(name) or "string")
                for name in re.findall(r":(\w+)", path)
            ] + [
                Parameter(name=name, location=location, type=type_)
                for name, location, type_ in action.needs.parameters
                if location != "path"
            ]
            is_test = is_test_file(part.path)
            id = part.add(
                Placed(route, Place()).endpoint(part.path, path, parameters, is_test=is_test)
            )
            if action.handler:
                part.edge(id, "handled_by", action.handler, route.line)
            for model in dict.fromkeys((*action.needs.models, *action.responses)):
                part.edge(id, "uses", model, route.line)


def _routes(file: File, controller: Applied, symbols: dict[str, Symbol]) -> Iterator[_Declared]:
    evaluator, type_ = file.evaluator, controller.owner
    given = controller.argument(evaluator, 0)
    version: Value = ABSENT
    if isinstance(given, Shape | Defined):
        given, version = option(evaluator, given, "path"), option(evaluator, given, "version")
    router = Router(evaluator.declared.id_of(type_) or "", "nest", Role.ROUTER)
    on_class: list[Applied] = []
    on_members: dict[Defined, list[Applied]] = {}
    for owner in reversed(lineage(evaluator, type_)):
        for it in applied(evaluator, owner, _PACKAGE):
            method = Defined(owner.at, f"{owner.key}#{it.on.member}")
            if not it.on.member:
                on_class.append(it)
            elif inherited(evaluator, type_, it.on.member) == method:  # not overridden
                on_members.setdefault(method, []).append(it)
    for method, decorators in on_members.items():
        verb = next((it for it in decorators if it.name in _METHODS), None)
        if verb is None:
            continue
        own = next(
            (it.argument(evaluator, 0) for it in decorators if it.name == "Version"), version
        )
        needs = _needs(file, [*on_class, *decorators])
        responses = _models(file, library.awaited(returned(evaluator, method)))
        handler = evaluator.declared.id_of(method)
        action = Action(_METHODS[verb.name], handler, "nestjs", needs, responses)
        at = symbols[method.key if verb.owner == type_ else type_.key]
        for prefix, path in product(
            texts(given) or [""], texts(verb.argument(evaluator, 0)) or [""]
        ):
            route = Route(router, f"{prefix}/{path}", action, at.line, at.end_line, at.docstring)
            yield _Declared(route, nest_apps.versions(own))


def _needs(file: File, decorators: list[Applied]) -> Needs:
    evaluator, needs = file.evaluator, Needs()
    for it in decorators:
        if it.name == "UseGuards":
            names = (a.callee if isinstance(a, Call | New) else a for a in it.on.arguments)
            nodes = (target_of(evaluator, evaluator.name(a, it.at)).node for a in names)
            needs += Needs(tuple(n if isinstance(n, str) else n.qualname for n in nodes if n))
        elif it.name in _LOCATIONS and it.on.parameter:
            key = "".join(texts(it.argument(evaluator, 0)))
            name = key if re.fullmatch(r"[\w.\[\]-]+", key) else it.on.parameter
            models = _models(file, evaluator.value(it.on.type, it.owner.at))
            needs += Needs((), ((name, _LOCATIONS[it.name], it.on.written),), models)
    return needs


def _models(file: File, value: Value) -> tuple[str, ...]:
    """The class or interface of a value, or of its items."""
    value = library.item(value) or value
    id = file.evaluator.declared.id_of(value.type) if isinstance(value, Instance) else None
    return (id,) if id else ()
