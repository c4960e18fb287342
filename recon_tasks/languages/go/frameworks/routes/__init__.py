"""The routes of net/http, gin, echo, chi and gorilla/mux. Internal.

Their routers can be mounted in each other, so one pass reads a file's calls in order, and hands
each to the module of its library. `routing` has what those share.
"""

import re

from recon_tasks.languages.go.frameworks.holders import mounts
from recon_tasks.languages.go.frameworks.routes import chi, echo, gin, gorilla, standard
from recon_tasks.languages.go.frameworks.routes.routing import METHODS, Routing
from recon_tasks.languages.go.frameworks.routes.tables import loops
from recon_tasks.languages.go.imports import unversioned
from recon_tasks.languages.go.linking.file import File, library_name
from recon_tasks.languages.go.linking.operands import Mode, Operand
from recon_tasks.languages.go.linking.packages import is_test
from recon_tasks.languages.go.terms import Call, Library, Member
from recon_tasks.languages.kit.builder import Builder
from recon_tasks.languages.kit.framework import Findings, routes_in
from recon_tasks.languages.kit.routing.endpoints import place
from recon_tasks.languages.lookups import Lookups
from recon_tasks.model import SEPARATOR, Parameter

_READERS = {it.PATH: it.read for it in (chi, echo, gin, standard)}
_PARAMETER = re.compile(r"(?<=/)[:*](\w+)|\{([A-Za-z_]\w*)[:.}]")


def link(file: File, found: Findings) -> None:
    routing = Routing(file, found)
    chains = gorilla.Chains(routing)
    tables = [it for it in loops(file) if any(_adds_route(file, call) for call in it.calls)]
    looped = {id(call): loop for loop in tables for call in loop.calls}
    for call, callee in file.calls:
        if (loop := looped.get(id(call))) is None:
            _read(routing, chains, call, callee)
        elif call is loop.calls[-1]:
            chains.finish()
            for row in loop.rows:
                file.row |= {Member(loop.variable, name): it for name, it in row.items()}
                for each in loop.calls:
                    _read(routing, chains, each, file.operand(each.callee))
                chains.finish()
                file.row.clear()
    chains.finish()
    routing.holders.finish()


def _adds_route(file: File, call: Call) -> bool:
    name = library_name(file.operand(call.callee), gorilla.PATH, *_READERS).rpartition(".")
    return name[2].startswith(("Handle", "Add", "Method")) or name[2].upper() in METHODS


def _read(routing: Routing, chains: gorilla.Chains, call: Call, callee: Operand) -> None:
    if callee.mode is not Mode.LIBRARY or type(callee.type) is not Library:
        routing.holders.hand_over(call, callee)
        return
    path, (owner, _, name) = unversioned(callee.type.path), callee.type.name.rpartition(".")
    if path == gorilla.PATH:
        chains.read(call, owner, name)
    elif path in _READERS:
        _READERS[path](routing, call, owner, name)


def compose(pending: bytes, part: Builder, lookups: Lookups) -> None:
    for placed in place(routes_in(pending), mounts(lookups)):
        action = placed.route.action
        joint = "/" if action.framework == gin.NAME else ""
        path = re.sub("//+", "/", "/" + joint.join(placed.pieces))
        parameters = [
            Parameter(name="".join(names), location="path", type="string")
            for names in _PARAMETER.findall(path)
        ]
        id = part.add(placed.endpoint(part.path, path, parameters, is_test=is_test(part.path)))
        if action.handler:
            part.edge(id, "handled_by", action.handler, placed.route.line)
        for guard in (it for it in placed.needs.guards if SEPARATOR in it):
            part.edge(id, "uses", guard, placed.route.line)
